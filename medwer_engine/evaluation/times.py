"""When a span of a reference was said: by its own times, or by those of any timed system."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from math import inf
from operator import attrgetter

from medwer_engine.corpus.segment import Recording
from medwer_engine.evaluation.consensus import heard_at
from medwer_engine.evaluation.evaluation import Evaluation
from medwer_engine.recordings.timing import Stretch, shares, stretch_at
from medwer_engine.semantic import Alignment
from medwer_engine.support.spans import Span, touched

_DRIFT = 2
"""Seconds by which two transcripts on one clock may differ."""


def time_at(evaluation: Evaluation, row: int, span: Span, system: int | None = None) -> Stretch:
    """The best known times of a span. Among equally good systems, `system` is taken."""
    turns = evaluation.corpus.turns.get(row, ())
    own = stretch_at(turns, span)
    if own.is_exact:
        return own
    found = [own]
    for hyp, stretch in _borrowed(evaluation, row, span, system):
        # A system that was given one turn counts from that turn's start, not the recording's.
        first = stretch_at(hyp, (0, 1)).start if len(turns) == 1 else stretch.end
        is_early = first is not None and first < (own.start or 0) - _DRIFT
        if is_early or (stretch.start or 0) > (own.end or inf) + _DRIFT:
            continue
        if stretch.is_exact:
            return stretch
        found.append(stretch)
    return min(found, key=lambda known: (known.length, known.start is None, known.end is None))


def _borrowed(
    evaluation: Evaluation, row: int, span: Span, system: int | None
) -> Iterator[tuple[Recording, Stretch]]:
    """Each timed system's turns, and its times for the span."""
    systems = evaluation.corpus.systems
    ref = evaluation.corpus.refs[row] if system is None else systems[system].refs[row]
    for number in sorted(range(len(systems)), key=lambda number: number != system):
        hyp = systems[number].turns.get(row, ())
        is_timed = any(turn.start is not None or turn.words for turn in hyp)
        if is_timed and systems[number].refs[row] == ref:
            yield hyp, _through(evaluation.pair(number, row).semantic, hyp, span)


def _through(alignment: Alignment, hyp: Recording, span: Span) -> Stretch:
    """Words that the system dropped lie between the nearest that it has right."""
    spans, steps = alignment.ref.spans, alignment.steps
    first, last = touched(spans, span)
    if first >= last:
        first, last = max(0, first - 1), min(len(spans), first + 1)
    low = bisect_right(steps, first, key=attrgetter("ref_stop"))
    high = bisect_left(steps, last, key=attrgetter("ref_start")) - 1
    edges = []
    for at, direction in (low, -1), (high, 1):
        is_dropped = False
        while 0 <= at < len(steps) and steps[at].kind not in ("equal", "match"):
            is_dropped |= steps[at].hyp_start == steps[at].hyp_stop
            at += direction
        edges.append((is_dropped, steps[at] if 0 <= at < len(steps) else None))
    (lacks_start, before), (lacks_end, after) = edges
    if lacks_start:
        first = before.ref_stop - 1 if before else 0
    if lacks_end:
        last = after.ref_start + 1 if after else len(spans)
    heard = heard_at(alignment, first, last)
    if heard[0] == heard[1]:
        return Stretch()
    stretch = stretch_at(hyp, heard)
    if lacks_start or lacks_end:
        start = None if lacks_start and not before else stretch.start
        end = None if lacks_end and not after else stretch.end
        if start is None or end is None or stretch.is_exact:
            return Stretch(start, end, shares(span, alignment.ref.span(first, last)))
    return stretch
