"""What several systems heard at one place, and where they outvote the reference."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from operator import attrgetter
from typing import NamedTuple

from medwer_engine.evaluation.pipeline import PairAnalysis
from medwer_engine.findings import Finding
from medwer_engine.findings.pair import overlapping
from medwer_engine.findings.rules import FINDING_RULES
from medwer_engine.semantic import ERROR_KINDS, Alignment, Step
from medwer_engine.support.spans import Span
from medwer_engine.tokens.kinds import FREE

_FEWEST_VOTERS = 3
_TERM_REACH = 6


class Suspicion(NamedTuple):
    """Most systems have the same other words for these reference tokens."""

    ref_start: int
    ref_stop: int
    steps: dict[int, Step]
    """By system, for those that agree."""


def suspicions(pairs: Sequence[PairAnalysis]) -> list[Suspicion]:
    """The places where most systems outvote the reference, given each one's pair for a row."""
    if len(pairs) < _FEWEST_VOTERS or any(pair.ref != pairs[0].ref for pair in pairs):
        return []
    votes: defaultdict[tuple[int, int, tuple[str, ...]], dict[int, Step]] = defaultdict(dict)
    for system, pair in enumerate(pairs):
        for at, step in enumerate(pair.semantic.steps):
            if step.kind in ERROR_KINDS:
                votes[step.ref_start, step.ref_stop, _heard_for(pair.semantic, at)][system] = step
    serious = [[finding for finding in pair.findings if finding.is_serious] for pair in pairs]
    found = [
        Suspicion(start, stop, steps)
        for (start, stop, _), steps in votes.items()
        if 2 * len(steps) > len(pairs)
        and any(_is_evidence(pairs[n].semantic, step, serious[n]) for n, step in steps.items())
    ]
    return sorted(found + list(_shared_terms(pairs, found)), key=lambda place: place[:2])


def _heard_for(alignment: Alignment, at: int) -> tuple[str, ...]:
    """A step's words. For a gap, an empty one and any garble beside it, which put it there."""
    steps, keys = alignment.steps, alignment.hyp.keys
    if steps[at].kind != "delete":
        return tuple(keys[steps[at].hyp_start : steps[at].hyp_stop])
    wrong = [step for step in steps[max(0, at - 1) : at + 2] if step.kind in ERROR_KINDS]
    return "", *keys[wrong[0].hyp_start : wrong[-1].hyp_stop]


def _shared_terms(pairs: Sequence[PairAnalysis], known: list[Suspicion]) -> Iterator[Suspicion]:
    """Terms that most systems have and the reference lacks, whatever each heard around them."""
    places: defaultdict[str, list[tuple[Step, int]]] = defaultdict(list)
    for system, pair in enumerate(pairs):
        steps = pair.semantic.steps
        for term, _, status, _, _, heard in pair.mentions:
            if status == "invented" and heard:
                first = bisect_right(steps, heard[0], key=attrgetter("hyp_stop"))
                ahead = steps[first : first + _TERM_REACH]
                if step := next((step for step in ahead if step.kind in ERROR_KINDS), None):
                    places[term].append((step, system))
    settled = {vote for place in known for vote in place.steps.items()}
    for votes in places.values():
        groups: list[list[tuple[Step, int]]] = []
        for step, system in sorted(votes, key=lambda vote: vote[0].ref_start):
            if not groups or step.ref_start - groups[-1][-1][0].ref_stop > _TERM_REACH:
                groups.append([])
            groups[-1].append((step, system))
        for group in groups:
            voters = {system: step for step, system in reversed(group)}
            if 2 * len(voters) > len(pairs) and not settled.issuperset(voters.items()):
                stop = max(step.ref_stop for step, _ in group)
                yield Suspicion(group[0][0].ref_start, stop, voters)


def disputed(pair: PairAnalysis, system: int, suspect: Sequence[Suspicion]) -> list[bool]:
    """For each finding, whether the reference doubts it, or most systems share most of it."""
    places = [place for place in suspect if system in place.steps]
    if not places or not pair.findings:
        return [finding.disputed for finding in pair.findings]
    semantic, shared = pair.semantic, {place.steps[system] for place in places}
    errors = [step for step in semantic.steps if step.errors]
    said = [(*semantic.ref.span(step.ref_start, step.ref_stop), step) for step in errors]
    heard = [(*semantic.hyp.span(step.hyp_start, step.hyp_stop), step) for step in errors]

    def is_shared(finding: Finding) -> bool:
        inside = _steps_in(said, finding.ref_span) | _steps_in(heard, finding.hyp_span)
        agreed = sum(step.errors for step in inside if step in shared)
        if finding.kind in ("drug", "term") and FINDING_RULES[finding.rule].is_addition:
            # The words around an added term differ, and a system may have it twice.
            word = finding.hyp.lower().partition(" ")[0]
            return agreed > 0 or any(
                place.ref_start <= step.ref_start <= place.ref_stop
                and word in semantic.hyp.phrase(*place.steps[system][3:5]).split()
                for place in places
                for step in inside
            )
        return 2 * agreed > sum(step.errors for step in inside)

    return [finding.disputed or is_shared(finding) for finding in pair.findings]


def heard_at(alignment: Alignment, ref_start: int, ref_stop: int) -> Span:
    """The part of the hypothesis that stands for a range of reference tokens."""
    if ref_start == ref_stop:
        # An insertion may have been placed on either side of a filler.
        kinds = alignment.ref.kinds
        ref_start = len(kinds[:ref_start].rstrip(FREE))
        ref_stop = len(kinds) - len(kinds[ref_stop:].lstrip(FREE))
    places, steps = [], alignment.steps
    for at in range(bisect_left(steps, ref_start, key=attrgetter("ref_stop")), len(steps)):
        step = steps[at]
        if step.ref_start > ref_stop:
            break
        first, last = max(step.ref_start, ref_start), min(step.ref_stop, ref_stop)
        if step.kind == "equal" and first < last:
            shift = step.hyp_start - step.ref_start
            places.append((first + shift, last + shift))
        elif first < last or (step.kind == "insert" and ref_start <= step.ref_start <= ref_stop):
            places.append((step.hyp_start, step.hyp_stop))
    return alignment.hyp.span(places[0][0], places[-1][1]) if places else (0, 0)


def _is_evidence(alignment: Alignment, step: Step, serious: Sequence[Finding]) -> bool:
    # Recognisers all tidy away stutters and asides, so a shared gap counts only if it matters.
    if step.kind in ("near", "substitute"):
        return True
    ref = alignment.ref.span(step.ref_start, step.ref_stop)
    hyp = alignment.hyp.span(step.hyp_start, step.hyp_stop)
    return any(_overlap(ref, own.ref_span) or _overlap(hyp, own.hyp_span) for own in serious)


def _steps_in(placed: Sequence[tuple[int, int, Step]], span: Span) -> set[Step]:
    return {step for start, end, step in overlapping(placed, *span) if _overlap((start, end), span)}


def _overlap(span: Span, other: Span) -> bool:
    return max(span[0], other[0]) < min(span[1], other[1])
