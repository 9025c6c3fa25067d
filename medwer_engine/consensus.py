"""What several systems heard at one place, and where they outvote the reference."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from medwer_engine.analysis import PairAnalysis
from medwer_engine.findings import Finding
from medwer_engine.semantic import ERROR_KINDS, Alignment, Step
from medwer_engine.spans import Span

FEWEST_VOTERS = 3


class Suspicion(NamedTuple):
    """Most systems have the same other words for these reference tokens."""

    ref_start: int
    ref_stop: int
    systems: list[int]
    serious: list[int]
    """The systems among them that have a critical or major finding there."""


def suspicions(pairs: Sequence[PairAnalysis]) -> list[Suspicion]:
    if len(pairs) < FEWEST_VOTERS or any(pair.ref != pairs[0].ref for pair in pairs):
        return []
    votes: defaultdict[tuple[int, int, tuple[str, ...]], dict[int, bool]] = defaultdict(dict)
    for system, pair in enumerate(pairs):
        for step, is_serious in _telling_errors(pair):
            heard = tuple(pair.semantic.hyp.keys[step.hyp_start : step.hyp_stop])
            votes[step.ref_start, step.ref_stop, heard][system] = is_serious
    return sorted(
        Suspicion(start, stop, list(voters), [system for system in voters if voters[system]])
        for (start, stop, _), voters in votes.items()
        if 2 * len(voters) > len(pairs)
    )


def heard_at(alignment: Alignment, ref_start: int, ref_stop: int) -> Span:
    """The part of the hypothesis that stands for a range of reference tokens."""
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


def _telling_errors(pair: PairAnalysis) -> Iterator[tuple[Step, bool]]:
    serious = [finding for finding in pair.findings if finding.severity != "minor"]
    for step in pair.semantic.steps:
        if step.kind in ERROR_KINDS:
            is_serious = bool(serious) and _within(pair.semantic, step, serious)
            # Recognisers all tidy away stutters and asides, so a gap counts only if it matters.
            if is_serious or step.kind in ("near", "substitute"):
                yield step, is_serious


def _within(alignment: Alignment, step: Step, findings: list[Finding]) -> bool:
    ref = alignment.ref.span(step.ref_start, step.ref_stop)
    hyp = alignment.hyp.span(step.hyp_start, step.hyp_stop)
    return any(_overlap(ref, one.ref_span) or _overlap(hyp, one.hyp_span) for one in findings)


def _overlap(one: Span, other: Span) -> bool:
    return max(one[0], other[0]) < min(one[1], other[1])
