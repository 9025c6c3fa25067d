"""What several systems heard at one place, and where they outvote the reference."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from medwer_engine.evaluation.analysis import PairAnalysis
from medwer_engine.findings import Finding
from medwer_engine.semantic import ERROR_KINDS, Alignment, Step
from medwer_engine.support.spans import Span
from medwer_engine.tokens.kinds import FREE

FEWEST_VOTERS = 3


class Suspicion(NamedTuple):
    """Most systems have the same other words for these reference tokens."""

    ref_start: int
    ref_stop: int
    steps: dict[int, Step]
    """By system, for those that agree."""


def suspicions(pairs: Sequence[PairAnalysis]) -> list[Suspicion]:
    if len(pairs) < FEWEST_VOTERS or any(pair.ref != pairs[0].ref for pair in pairs):
        return []
    votes: defaultdict[tuple[int, int, tuple[str, ...]], dict[int, Step]] = defaultdict(dict)
    for system, pair in enumerate(pairs):
        for step in pair.semantic.steps:
            if step.kind in ERROR_KINDS:
                heard = tuple(pair.semantic.hyp.keys[step.hyp_start : step.hyp_stop])
                votes[step.ref_start, step.ref_stop, heard][system] = step
    return [
        Suspicion(start, stop, steps)
        for (start, stop, _), steps in sorted(votes.items())
        if 2 * len(steps) > len(pairs)
        and any(_is_telling(pairs[system], step) for system, step in steps.items())
    ]


def disputed(pair: PairAnalysis, system: int, suspect: Sequence[Suspicion]) -> list[bool]:
    """For each finding, whether most systems share most of the errors in it."""
    shared = [place.steps[system] for place in suspect if system in place.steps]
    if not shared:
        return [False] * len(pair.findings)
    errors = [step for step in pair.semantic.steps if step.errors]

    def inside(steps: list[Step], finding: Finding) -> int:
        return sum(step.errors for step in steps if _touches(pair.semantic, step, finding))

    return [
        (agreed := inside(shared, finding)) > 0 and 2 * agreed > inside(errors, finding)
        for finding in pair.findings
    ]


def heard_at(alignment: Alignment, ref_start: int, ref_stop: int) -> Span:
    """The part of the hypothesis that stands for a range of reference tokens."""
    if ref_start == ref_stop:
        # An insertion may have been placed on either side of a filler.
        kinds = alignment.ref.kinds
        ref_start = len(kinds[:ref_start].rstrip(FREE))
        ref_stop = len(kinds) - len(kinds[ref_stop:].lstrip(FREE))
    places = []
    for step in alignment.steps:
        if step.ref_start > ref_stop:
            break
        first, last = max(step.ref_start, ref_start), min(step.ref_stop, ref_stop)
        if step.kind == "equal" and first < last:
            shift = step.hyp_start - step.ref_start
            places.append((first + shift, last + shift))
        elif first < last or (step.kind == "insert" and ref_start <= step.ref_start <= ref_stop):
            places.append((step.hyp_start, step.hyp_stop))
    return alignment.hyp.span(places[0][0], places[-1][1]) if places else (0, 0)


def _is_telling(pair: PairAnalysis, step: Step) -> bool:
    # Recognisers all tidy away stutters and asides, so a shared gap counts only if it matters.
    return step.kind in ("near", "substitute") or any(
        finding.severity != "minor" and _touches(pair.semantic, step, finding)
        for finding in pair.findings
    )


def _touches(alignment: Alignment, step: Step, finding: Finding) -> bool:
    ref = alignment.ref.span(step.ref_start, step.ref_stop)
    hyp = alignment.hyp.span(step.hyp_start, step.hyp_stop)
    return _overlap(ref, finding.ref_span) or _overlap(hyp, finding.hyp_span)


def _overlap(one: Span, other: Span) -> bool:
    return max(one[0], other[0]) < min(one[1], other[1])
