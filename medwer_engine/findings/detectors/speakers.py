"""Clinical content is heard, but given to the wrong person."""

from collections.abc import Iterator, Sequence

from medwer_engine.findings.detectors import Detector
from medwer_engine.findings.detectors.passages import clinical_items
from medwer_engine.findings.pair import Misattributed, Pair, overlapping

_LONGEST_GAP = 3
"""Fillers and lost words that one misattributed stretch may hold."""
_SWAP_REACH = 30


class Speakers(Detector):
    """Reports each stretch of misattributed words that holds something clinical."""

    @staticmethod
    def concerns(pair: Pair) -> object:
        return pair.misattributed

    def detect(self) -> None:
        reported = False
        for run in _runs(self.pair.misattributed):
            first, last = run[0], run[-1]
            if first.fault and reported:
                continue
            if any(map(self._matters, run)):
                reported = reported or bool(first.fault)
                places = (first.ref, last.ref + 1), (first.hyp, last.hyp + 1)
                rule = f"speaker.{first.fault or 'changed'}"
                label = f" ({first.label})" if first.label else ""
                self.report(rule, *places, said=first.said_by, heard=first.given_to, label=label)

    def _matters(self, word: Misattributed) -> bool:
        return bool(clinical_items(self.ref, word.ref, word.ref + 1)) and not self._has_twin(word)

    def _has_twin(self, word: Misattributed) -> bool:
        """Both said this word at once, and the alignment crossed the two."""
        near = overlapping(self.pair.misattributed, word.ref - _SWAP_REACH, word.ref + _SWAP_REACH)
        keys = self.ref.tokens.keys
        return not word.fault and any(
            other.said_by != word.said_by and keys[other.ref] == keys[word.ref] for other in near
        )


def _runs(words: Sequence[Misattributed]) -> Iterator[list[Misattributed]]:
    run: list[Misattributed] = []
    for word in words:
        if run and (word.ref - run[-1].stop > _LONGEST_GAP or word.said_by != run[-1].said_by):
            yield run
            run = []
        run.append(word)
    yield run
