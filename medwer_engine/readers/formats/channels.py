"""Speakers or channels that were recognised apart, as one conversation."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise

from medwer_engine.corpus.segment import Segment, in_order, part_of
from medwer_engine.support.spans import Span

_BREATH = 0.4
"""Seconds of silence at which a speaker may give way to another."""
_SLACK = 0.05
_SENTENCE_END = re.compile(r"[.?!。？！।؟][\"'”’)]*$")


def merge_by_time(turns: Iterable[Segment]) -> list[Segment]:
    """Turns by their start, each cut where another speaker comes between its phrases.

    An answer follows its own question, and sentences that overlap stay whole.
    """
    ordered = in_order(turns)
    speakers = {turn.speaker for turn in ordered}
    if len(speakers) < 2 or any(turn.start is None for turn in ordered):
        return ordered
    heard = sorted(
        (part.start, part.end or part.start)
        for turn in ordered
        for part in turn.words or [turn]
        if part.start is not None
    )
    phrases = sorted(
        (start, number, span)
        for number, turn in enumerate(ordered)
        for start, span in _phrases(turn, heard)
    )
    merged = []
    for number, run in groupby(phrases, key=lambda phrase: phrase[1]):
        spans = [span for _, _, span in run]
        merged.append(part_of(ordered[number], (spans[0][0], spans[-1][1])))
    return merged


def _phrases(turn: Segment, heard: Sequence[tuple[float, float]]) -> Iterator[tuple[float, Span]]:
    """The start and the span of each stretch of a turn that nobody may come into."""
    start, first = turn.start or 0, 0
    for before, after in pairwise(turn.words):
        if before.end is None or after.start is None or after.start <= start:
            continue
        if (
            _SENTENCE_END.search(turn.text, *before.span)
            or after.start - before.end >= _BREATH
            or _holds_a_word(before.end, after.start, heard)
        ):
            yield start, (first, after.span[0] - 1)
            start, first = after.start, after.span[0]
    yield start, (first, len(turn.text))


def _holds_a_word(start: float, end: float, heard: Sequence[tuple[float, float]]) -> bool:
    low, high = (bisect_left(heard, (time,)) for time in (start - _SLACK, end))
    return end > start and any(last <= end + _SLACK for _, last in heard[low:high])
