"""The fallback: each error in a word with content that no other detector has explained."""

from medwer_engine.findings.detectors import Detector


class Words(Detector):
    """Gives one finding to what is left of each run of errors."""

    def detect(self) -> None:
        ref, hyp = self.ref, self.hyp
        for start, stop, first, last in self.pair.edits:
            said = [n for n in range(start, stop) if ref.is_content(n) and not ref.explained[n]]
            heard = [n for n in range(first, last) if hyp.is_content(n) and not hyp.explained[n]]
            if said:
                rule = "other.changed" if heard else "other.lost"
                self.report(rule, (said[0], said[-1] + 1), None)
            elif heard:
                self.report("other.added", None, (heard[0], heard[-1] + 1))
