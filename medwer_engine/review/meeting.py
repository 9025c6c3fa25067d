"""Which of one row's pairs and findings each judgement meets."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import Literal

from medwer_engine.findings import SEVERITIES
from medwer_engine.review.judgement import Anchor, Judgement
from medwer_engine.review.raised import Findings, Raised
from medwer_engine.review.sources import Sources
from medwer_engine.review.words import Error, text_hash, words_of

Fit = Literal["exact", "stale"]


class Meeting:
    def __init__(self, findings: Findings, sources: Sources, row: int) -> None:
        self._findings, self._sources, self._row = findings, sources, row
        self._systems = systems = findings.evaluation.corpus.systems
        hashed = cache(text_hash)
        self._hashes = [(hashed(one.refs[row]), hashed(one.hyps[row])) for one in systems]
        self._errors: dict[int, set[Error]] = {}

    def raised(self, system: int) -> Sequence[Raised]:
        return self._findings.at(system, self._row)

    def fits(self, judgement: Judgement) -> dict[int, Fit]:
        """The systems whose pair was judged, as it is now or as it was."""
        judged, kinship = judgement.spot[1:3], self._sources.kinship(judgement.source)
        is_loaded = judged in self._hashes
        return {
            system: "exact" if hashes == judged else "stale"
            for system, hashes in enumerate(self._hashes)
            if hashes[1] == judged[1]
            or system in kinship.named
            or (system in kinship.alike and not is_loaded)
        }

    def has_ref(self, judgement: Judgement) -> bool:
        return any(ref == judgement.spot.ref for ref, _ in self._hashes)

    def error(self, anchor: Anchor, judgement: Judgement, system: int) -> Error | None:
        """Where the judged words stand now, whether or not a finding is raised there."""
        return anchor.find(words_of(self._systems[system].refs[self._row]), judgement.spot.ref)

    def same_errors(self, anchor: Anchor, judgement: Judgement) -> set[Error]:
        found = {
            system: self.error(anchor, judgement, system) for system in range(len(self._systems))
        }
        return {one for system, one in found.items() if one and one in self._raised_errors(system)}

    def partly_shown(self, anchor: Anchor, judgement: Judgement) -> set[Error]:
        """The judged system's errors that reach other rows, where only this row was judged."""
        kinship = self._sources.kinship(judgement.source)
        return {
            raised.error
            for system in kinship.named | kinship.alike
            for raised in self.raised(system)
            if raised.error != raised.in_row == self.error(anchor, judgement, system)
        }

    def redrawn(
        self, anchors: Sequence[tuple[Anchor, Judgement]]
    ) -> Iterator[tuple[Error, Anchor, Judgement]]:
        """Findings that detectors now draw otherwise: all their wrong words were judged before."""
        for system, (_, hyp) in enumerate(self._hashes):
            shown = [
                (range(now.at + start, now.at + stop), range(first, last), anchor, judgement)
                for anchor, judgement in anchors
                if judgement.spot.hyp == hyp
                and (now := self.error(anchor, judgement, system))
                and now not in self._raised_errors(system)
                for start, stop, first, last in [anchor.shown]
            ]
            if not shown or not self.raised(system):
                continue
            wrong_said, wrong_heard = self._findings.wrong_words(system, self._row)
            for finding in self.raised(system):
                said = wrong_said.intersection(range(*finding.ref))
                heard = wrong_heard.intersection(range(*finding.hyp))
                touching = [
                    one
                    for one in shown
                    if not (said.isdisjoint(one[0]) and heard.isdisjoint(one[1]))
                ]
                seen_said, seen_heard = ({at for one in touching for at in one[n]} for n in (0, 1))
                if said <= seen_said and heard <= seen_heard and finding.error == finding.in_row:
                    yield from ((finding.error, *one[2:]) for one in touching)

    def is_graver(self, error: Error, shown: str) -> bool:
        """Than it was shown, for every system that made it."""
        graver = SEVERITIES[: SEVERITIES.index(shown)]
        gravest = (
            next((one.severity for one in self.raised(system) if one.error == error), None)
            for system in range(len(self._systems))
        )
        return all(severity in graver for severity in gravest if severity)

    def _raised_errors(self, system: int) -> set[Error]:
        if system not in self._errors:
            self._errors[system] = {one.error for one in self.raised(system)}
        return self._errors[system]
