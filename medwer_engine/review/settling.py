"""Works out one row's marks from its judgements."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from medwer_engine.review.format1 import DERIVED, is_on_finding
from medwer_engine.review.judgement import CLEARING, Judgement, gravest
from medwer_engine.review.marks import FindingMark, Mark
from medwer_engine.review.meeting import Meeting
from medwer_engine.review.words import Error


class _Said(NamedTuple):
    judgement: Judgement
    is_redrawn: bool = False

    @property
    def is_alone(self) -> bool:
        """It was given on a finding, not with its row."""
        return self.judgement.anchor is not None


def in_force(judgements: Iterable[Judgement]) -> list[Judgement]:
    """The last on each thing, oldest first."""
    latest = {
        (
            *_voice(one),
            one.spot.ref,
            one.anchor.error if one.anchor else (one.spot.hyp, is_on_finding(one) and one.old_key),
        ): one
        for one in sorted(judgements, key=lambda one: one.order)
    }
    return sorted(latest.values(), key=lambda one: one.order)


class Settlement:
    def __init__(self, meeting: Meeting, judgements: list[Judgement]) -> None:
        self._meeting = meeting
        self._on_rows = [
            (one, meeting.fits(one)) for one in judgements if not (one.anchor or is_on_finding(one))
        ]
        self._met = {one.number for one, fits in self._on_rows if fits}
        self._on_errors: defaultdict[Error, dict[tuple[str, str], _Said]] = defaultdict(dict)
        self._stale: set[Error] = set()
        self._hear(judgements)
        self.errors = {error: _finding_mark(said) for error, said in self._on_errors.items()}
        self.unmet = [
            one
            for one in judgements
            if one.value and one.number not in self._met and one.old_key != DERIVED
        ]

    def mark(self, system: int) -> Mark:
        own: dict[tuple[str, str], Judgement] = {}
        for wanted in ("stale", "exact"):
            own |= {_voice(one): one for one, fits in self._on_rows if fits.get(system) == wanted}
        fresh = {one.number for one, fits in self._on_rows if fits.get(system) == "exact"}
        given = [one for one in own.values() if one.value]
        verdicts = [one for one in given if one.deed == "verdict"]
        findings = self._finding_marks(system)
        verdict, owed = self._verdict(system, [v for v in verdicts if v.number in fresh], findings)
        is_stale = any(one.stale for one in findings.values()) or (bool(given) and not fresh)
        if verdict:
            is_stale = False
        elif old := gravest(one.value for one in verdicts if one.number not in fresh):
            verdict, is_stale = old, True
        is_row_flagged = any(one.deed == "flag" for one in given)
        return Mark(
            is_row_flagged or any(f.flagged for f in findings.values()),
            verdict,
            {one.reviewer: one.value for one in given if one.deed == "note"},
            is_stale,
            owed,
            findings,
            is_row_flagged,
        )

    def _verdict(
        self, system: int, on_row: list[Judgement], findings: dict[int, FindingMark]
    ) -> tuple[str | None, int]:
        """The gravest, once no unjudged finding could make it graver; and how many those are."""
        verdicts = [one.verdict for one in findings.values() if one.verdicts]
        if not verdicts and not on_row:
            return None, 0
        raised = enumerate(self._meeting.raised(system))
        serious = {index: one.error for index, one in raised if one.severity != "minor"}
        verdicts += [one.value for one in on_row if not self._is_overruled(one, serious.values())]
        owed = sum(index not in findings or not findings[index].verdicts for index in serious)
        verdict = gravest(verdicts)
        return verdict if not owed or verdict == "significant" else None, owed if verdict else 0

    def _is_overruled(self, on_row: Judgement, serious: Iterable[Error]) -> bool:
        """Its reviewer has since judged each critical and major finding otherwise."""
        said = [self._on_errors.get(error, {}).get(_voice(on_row)) for error in serious]
        return bool(said) and all(
            one and one.is_alone and one.judgement.order > on_row.order for one in said
        )

    def _finding_marks(self, system: int) -> dict[int, FindingMark]:
        changed = [
            now
            for one in self.unmet
            if one.anchor
            and one.deed == "verdict"
            and self._meeting.fits(one).get(system) == "stale"
            and (now := self._meeting.error(one.anchor, one, system))
        ]
        marks = {}
        for index, raised in enumerate(
            self._meeting.raised(system) if self.errors or changed or self._stale else ()
        ):
            mark = self.errors.get(raised.error, FindingMark())
            start, stop = raised.ref
            is_changed = any(start <= now.at <= stop - now.size for now in changed)
            if not mark.verdicts and (is_changed or raised.error in self._stale):
                mark = mark._replace(stale=True)
            if not mark.is_blank:
                marks[index] = mark
        return marks

    def _hear(self, judgements: list[Judgement]) -> None:
        meeting = self._meeting
        anchors = [(one.anchor, one) for one in judgements if one.anchor]
        for one, fits in self._on_rows:
            if one.covers and "stale" not in fits.values() and meeting.has_ref(one):
                anchors += [(anchor, one) for anchor in one.covers]
        heard = [
            (error, anchor, _Said(one))
            for anchor, one in anchors
            for error in meeting.same_errors(anchor, one)
        ]
        heard += [(error, by, _Said(one, True)) for error, by, one in meeting.redrawn(anchors)]
        for anchor, judgement in anchors:
            errors = meeting.partly_shown(anchor, judgement)
            if judgement.deed == "verdict" and judgement.value in CLEARING:
                self._stale |= errors  # A part of an error cannot clear the whole.
            else:
                heard += [(error, anchor, _Said(judgement)) for error in errors]
        for error, anchor, said in sorted(heard, key=lambda one: one[2].judgement.order):
            # A finding that was passed with its row needs another look if it has become graver.
            if said.is_alone or not meeting.is_graver(error, anchor.severity):
                self._met.add(said.judgement.number)
                voices, voice = self._on_errors[error], _voice(said.judgement)
                if voice not in voices or _overrides(said, voices[voice]):
                    voices[voice] = said


def _voice(judgement: Judgement) -> tuple[str, str]:
    """A flag is everyone's; each reviewer has a verdict and a note of their own."""
    return judgement.deed, "" if judgement.deed == "flag" else judgement.reviewer


def _overrides(later: _Said, earlier: _Said) -> bool:
    new, old = later.judgement, earlier.judgement
    if earlier.is_alone and old.value and not later.is_alone:
        return False
    if new.deed == "verdict" and later.is_redrawn:
        return gravest([new.value, old.value]) == new.value  # Two findings have become one.
    return True


def _finding_mark(voices: dict[tuple[str, str], _Said]) -> FindingMark:
    def values(wanted: str) -> dict[str, str]:
        return {
            reviewer: said.judgement.value
            for (deed, reviewer), said in voices.items()
            if deed == wanted and said.judgement.value
        }

    return FindingMark(values("verdict"), values("note"), bool(values("flag")))
