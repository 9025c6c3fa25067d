"""Works out what stands in a row from its judgements, and which of them meet nothing."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from operator import attrgetter
from typing import NamedTuple, TypeVar

from medwer_engine.findings import SERIOUS, SEVERITIES
from medwer_engine.review.anchors import Anchor, WordError
from medwer_engine.review.corrections import corrections_in, is_on_corrected_words
from medwer_engine.review.log import Judgement, Log, gravest
from medwer_engine.review.state import UNMARKED, Mark, RowFinding, Standing, pair_words
from medwer_engine.semantic import ERROR_KINDS
from medwer_engine.support.memo import Memo
from medwer_engine.support.notices import Bearing, Notice
from medwer_engine.support.wording import counted

_CLEARING = ("no_impact", "reference_wrong")
_NOT_OPEN = "its system is not open"
_Slot = tuple[str, str]
_T = TypeVar("_T")


def resolve_row(standing: Standing, row: int, judgements: Iterable[Judgement]) -> None:
    """Brings a row of `standing` up to date with all the judgements on that row."""
    if not standing.covers(row):
        return
    current = _in_force(judgements)
    resolver = _Resolver(standing, row, [entry for entry in current if entry.deed != "correction"])
    for system, marks in enumerate(standing.marks):
        old, new = standing.mark(system, row), resolver.mark(system)
        _put(marks, row, None if new.is_blank else new)
        if standing.is_scored and _verdicts(old) != _verdicts(new):
            verdicts = {rank: own.verdict for rank, own in new.findings.items()}
            standing.evaluation.scores[system].judge(row, verdicts)
            standing.verdict_changes += 1
    corrections, unmet = corrections_in(standing, row, current)
    ref = standing.index.corpus.refs[row]
    unmet += [old for old in resolver.unmet if not is_on_corrected_words(old, ref, corrections)]
    _put(standing.corrections, row, corrections)
    _put(standing.errors, row, resolver.errors)
    _put(standing.unmet, row, unmet)


def _put(by_row: dict[int, _T], row: int, value: _T | None) -> None:
    if value:
        by_row[row] = value
    else:
        by_row.pop(row, None)


def _verdicts(mark: Mark) -> dict[int, object]:
    return {rank: own.verdicts for rank, own in mark.findings.items() if own.verdicts}


def _slot(judgement: Judgement) -> _Slot:
    """A flag is everyone's; each reviewer has a verdict and a note of their own."""
    return judgement.deed, "" if judgement.deed == "flag" else judgement.reviewer


def _in_force(judgements: Iterable[Judgement]) -> list[Judgement]:
    """The last on each thing, oldest first."""
    latest = {}
    for judgement in sorted(judgements, key=attrgetter("order")):
        spot, anchor = judgement.spot, judgement.anchor
        latest[_slot(judgement), spot.ref, anchor.error if anchor else spot.hyp] = judgement
    return sorted(latest.values(), key=attrgetter("order"))


class _Resolver:
    """Which of one row's pairs and findings each verdict, flag and note meets."""

    def __init__(self, standing: Standing, row: int, judgements: list[Judgement]) -> None:
        self._standing, self._index, self._row = standing, standing.index, row
        self._systems = range(len(standing.marks))
        self._raised = Memo[int, set[WordError]](
            lambda system: {finding.error for finding in standing.findings(system, row)}
        )
        on_row = (judgement for judgement in judgements if not judgement.anchor)
        self._on_row = [(entry, self._index.judged_systems(entry, row)) for entry in on_row]
        self._on_errors: defaultdict[WordError, dict[_Slot, Judgement]] = defaultdict(dict)
        self._stale: set[WordError] = set()
        met = {judgement.number for judgement, systems in self._on_row if systems}
        matches = sorted(self._matches(judgements), key=lambda match: match[2].order)
        for error, anchor, judgement, is_redrawn in matches:
            # A finding that was passed with its row needs another look if it has become graver.
            if judgement.anchor or not self._is_graver(error, anchor.severity):
                met.add(judgement.number)
                slots, slot = self._on_errors[error], _slot(judgement)
                if slot not in slots or _overrides(judgement, slots[slot], is_redrawn):
                    slots[slot] = judgement
        self.errors = {error: _mark(slots.values()) for error, slots in self._on_errors.items()}
        self.unmet = [entry for entry in judgements if entry.value and entry.number not in met]

    def mark(self, system: int) -> Mark:
        stale = [entry for entry, systems in self._on_row if systems.get(system) is False]
        fresh = [entry for entry, systems in self._on_row if systems.get(system)]
        given = {_slot(judgement): judgement for judgement in [*stale, *fresh]}.values()
        on_row, findings = _mark(given), self._finding_marks(system)
        verdicts = [entry for entry in given if entry.deed == "verdict" and entry.value]
        verdict, owed = self._verdict(system, [new for new in verdicts if new in fresh], findings)
        old = gravest(entry.value for entry in verdicts if entry not in fresh)
        is_stale = any(own.stale for own in findings.values()) or not (fresh or on_row.is_blank)
        return Mark(
            flagged=on_row.flagged or any(own.flagged for own in findings.values()),
            verdict=verdict or old,
            notes=on_row.notes,
            stale=not verdict and (is_stale or bool(old)),
            owed=owed,
            findings=findings,
            is_row_flagged=on_row.flagged,
        )

    def _verdict(
        self, system: int, on_row: list[Judgement], findings: dict[int, Mark]
    ) -> tuple[str | None, int]:
        """The gravest, once no unjudged finding could make it graver; and how many those are."""
        verdicts = [own.verdict for own in findings.values() if own.verdicts]
        if not verdicts and not on_row:
            return None, 0
        raised = enumerate(self._findings(system))
        serious = {rank: finding.error for rank, finding in raised if finding.severity in SERIOUS}
        verdicts += [old.value for old in on_row if not self._is_overruled(old, serious.values())]
        owed = sum(not findings.get(rank, UNMARKED).verdicts for rank in serious)
        verdict = gravest(verdicts)
        return verdict if not owed or verdict == "significant" else None, owed if verdict else 0

    def _is_overruled(self, on_row: Judgement, serious: Iterable[WordError]) -> bool:
        """Its reviewer has since judged each critical and major finding otherwise."""
        given = [self._on_errors.get(error, {}).get(_slot(on_row)) for error in serious]
        return bool(given) and all(new and new.anchor and new.order > on_row.order for new in given)

    def _finding_marks(self, system: int) -> dict[int, Mark]:
        changed = [
            now
            for judgement in self.unmet
            if judgement.anchor
            and judgement.deed == "verdict"
            and self._index.judged_systems(judgement, self._row).get(system) is False
            and (now := self._locate(judgement.anchor, judgement, system))
        ]
        if not (self.errors or changed or self._stale):
            return {}
        marks = {}
        for rank, finding in enumerate(self._findings(system)):
            mark, (start, stop) = self.errors.get(finding.error, UNMARKED), finding.ref
            is_changed = any(start <= now.at <= stop - now.size for now in changed)
            if not mark.verdicts and (is_changed or finding.error in self._stale):
                mark = mark._replace(stale=True)
            if not mark.is_blank:
                marks[rank] = mark
        return marks

    def _matches(
        self, judgements: list[Judgement]
    ) -> Iterator[tuple[WordError, Anchor, Judgement, bool]]:
        """Each error that an anchor meets, and whether detectors now draw it otherwise."""
        anchors = [(judgement.anchor, judgement) for judgement in judgements if judgement.anchor]
        for judgement, systems in self._on_row:
            covers, spot = judgement.covers, judgement.spot
            if covers and all(systems.values()) and self._index.has_ref(self._row, spot):
                anchors += [(anchor, judgement) for anchor in covers]
        if not anchors:
            return
        for anchor, judgement in anchors:
            for system in self._systems:
                now = self._locate(anchor, judgement, system)
                if now and now in self._raised[system]:
                    yield now, anchor, judgement, False
        for system in self._systems:
            yield from ((*match, True) for match in self._redrawn(anchors, system))
            yield from ((*match, True) for match in self._corrected(anchors, system))
        for anchor, judgement in anchors:
            errors = self._partly_shown(anchor, judgement)
            if judgement.deed == "verdict" and judgement.value in _CLEARING:
                self._stale |= errors  # A part of an error cannot clear the whole.
            else:
                yield from ((error, anchor, judgement, False) for error in errors)

    def _redrawn(
        self, anchors: Sequence[tuple[Anchor, Judgement]], system: int
    ) -> Iterator[tuple[WordError, Anchor, Judgement]]:
        """Findings that detectors now draw otherwise, on words that were judged before.

        A serious one must have no wrong word that its reviewer was not shown.
        """
        shown = [
            (range(now.at + start, now.at + stop), range(first, last), anchor, judgement)
            for anchor, judgement in anchors
            if judgement.spot.hyp == self._index.hashes(self._row)[system][1]
            and (now := self._locate(anchor, judgement, system))
            and now not in self._raised[system]
            for start, stop, first, last in [anchor.shown]
        ]
        if not shown or not (findings := self._findings(system)):
            return
        wrong_said, wrong_heard = self._wrong_words(system)
        for finding in findings:
            said = wrong_said.intersection(range(*finding.ref))
            heard = wrong_heard.intersection(range(*finding.hyp))
            touching = [
                old for old in shown if not (said.isdisjoint(old[0]) and heard.isdisjoint(old[1]))
            ]
            seen_said, seen_heard = ({at for old in touching for at in old[n]} for n in (0, 1))
            is_seen = said <= seen_said and heard <= seen_heard
            for *_, anchor, judgement in touching if finding.error == finding.in_row else ():
                if is_seen or finding.severity not in SERIOUS:
                    yield finding.error, anchor, judgement

    def _corrected(
        self, anchors: Sequence[tuple[Anchor, Judgement]], system: int
    ) -> Iterator[tuple[WordError, Anchor, Judgement]]:
        """Findings that a correction has changed but not ended. No clearing verdict follows."""
        standing, row = self._standing, self._row
        if standing.as_read is None or row not in standing.evaluation.corpus.corrections:
            return
        ref, earlier = standing.as_read.ref(system, row), standing.as_read.findings(system, row)
        ranks = dict(
            zip((old.error for old in earlier), standing.successors(system, row), strict=True)
        )
        for anchor, judgement in anchors:
            old = anchor.find(ref, judgement.spot.ref)
            rank = ranks.get(old) if old else None
            if rank is not None and not (
                judgement.deed == "verdict" and judgement.value in _CLEARING
            ):
                yield self._findings(system)[rank].error, anchor, judgement

    def _wrong_words(self, system: int) -> tuple[set[int], set[int]]:
        """Those of each side that the semantic reading takes for errors."""
        alignment = self._standing.original.pair(system, self._row).semantic
        ref, hyp = pair_words(self._standing.original, system, self._row)
        said: set[int] = set()
        heard: set[int] = set()
        for step in alignment.steps:
            if step.kind in ERROR_KINDS:
                said.update(range(*ref.within(alignment.ref.span(step.ref_start, step.ref_stop))))
                heard.update(range(*hyp.within(alignment.hyp.span(step.hyp_start, step.hyp_stop))))
        return said, heard

    def _partly_shown(self, anchor: Anchor, judgement: Judgement) -> set[WordError]:
        """The judged system's errors that reach other rows, where only this row was judged."""
        match = self._index.match(judgement.source)
        return {
            finding.error
            for system in match.named | match.alike
            for finding in self._findings(system)
            if finding.error != finding.in_row == self._locate(anchor, judgement, system)
        }

    def _is_graver(self, error: WordError, shown: str) -> bool:
        """Than it was shown, for every system that made it."""
        graver = SEVERITIES[: SEVERITIES.index(shown)]
        severities = (
            next((finding.severity for finding in findings if finding.error == error), None)
            for findings in map(self._findings, self._systems)
        )
        return all(severity in graver for severity in severities if severity)

    def _findings(self, system: int) -> Sequence[RowFinding]:
        return self._standing.findings(system, self._row)

    def _locate(self, anchor: Anchor, judgement: Judgement, system: int) -> WordError | None:
        """Where the judged words stand now, whether or not a finding is raised there."""
        return anchor.find(self._standing.ref(system, self._row), judgement.spot.ref)


def _overrides(new: Judgement, old: Judgement, is_redrawn: bool) -> bool:
    if old.anchor and old.value and not new.anchor:
        return False  # What was given on a finding outlasts what is given with its row.
    if new.deed == "verdict" and is_redrawn:
        return gravest([new.value, old.value]) == new.value  # Two findings have become one.
    return True


def _mark(judgements: Iterable[Judgement]) -> Mark:
    """From the judgements that stand on one thing, one in each slot."""
    given: defaultdict[str, dict[str, str]] = defaultdict(dict)
    for judgement in judgements:
        if judgement.value:
            given[judgement.deed][judgement.reviewer] = judgement.value
    if not given:
        return UNMARKED
    verdicts = given["verdict"]
    return Mark(bool(given["flag"]), gravest(verdicts.values()), given["note"], verdicts=verdicts)


class Orphan(NamedTuple):
    """A judgement that no longer meets a row or a finding, as it is listed."""

    id: str
    system: str
    on: str
    deed: str
    value: str
    reviewer: str
    time: str | None
    why: str


def orphans(log: Log, standing: Standing) -> list[Orphan]:
    """The log's judgements that meet nothing in `standing`, oldest first."""
    by_spot: dict[tuple[str, str], list[Judgement]] = {}
    for judgement in list(log.rowless.values()):
        by_spot.setdefault(judgement.spot[:2], []).append(judgement)
    rowless = chain.from_iterable(map(_in_force, by_spot.values()))
    found = [(entry, entry.spot.id, "its row is not here") for entry in rowless if entry.value]
    for row, unmet in list(standing.unmet.items()):
        found += [(entry, log.index.corpus.ids[row], _why(log, entry)) for entry in unmet]
    found.sort(key=lambda item: item[0].order)
    return [_orphan(*item) for item in found]


def orphan_notices(found: Sequence[Orphan], remedy: str = "export --orphaned") -> list[Notice]:
    """A notice that counts these orphans, if there are any. `remedy` is what lists them."""
    if not found:
        return []
    elsewhere = sum(orphan.why == _NOT_OPEN for orphan in found)
    aside = f" ({elsewhere:,} on systems that are not open)" if elsewhere else ""
    meet, them = ("meets", "it") if len(found) == 1 else ("meet", "them")
    lost = f"{counted(len(found), 'judgement')} no longer {meet} a row or a finding"
    return [Notice(f"{lost}{aside}; {remedy} lists {them}.", Bearing.SCOPE)]


def _orphan(judgement: Judgement, name: str, why: str) -> Orphan:
    deed, value, time = judgement.deed, judgement.value.strip(), judgement.time or None
    on = "reference" if deed == "correction" else "finding" if judgement.anchor else "row"
    return Orphan(name, judgement.source.system, on, deed, value, judgement.reviewer, time, why)


def _why(log: Log, judgement: Judgement) -> str:
    if judgement.deed == "correction":
        return "its words are not in the reference"
    match = log.index.match(judgement.source)
    return "its finding is not raised" if match.named or match.alike else _NOT_OPEN
