"""Places in a text, and what became of the terms found there."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from operator import itemgetter
from typing import Literal, NamedTuple

Span = tuple[int, int]
"""Character offsets into the original text, end exclusive."""

Range = tuple[int, int]
"""Tokens [start, stop)."""

TermStatus = Literal["hit", "replaced", "missed", "invented"]
MISSES: tuple[TermStatus, ...] = ("missed", "replaced")


class KeywordSpan(NamedTuple):
    start: int
    end: int
    category: str


class TermSpan(NamedTuple):
    """One occurrence of a term. `heard` is what the hypothesis has in its place."""

    term: str
    type: str
    status: TermStatus
    heard: str
    ref_span: Span | None
    hyp_span: Span | None


class Mention(NamedTuple):
    """A `TermSpan` placed by token ranges, which cost nothing to keep."""

    term: str
    type: str
    status: TermStatus
    heard: str
    ref: Range | None
    hyp: Range | None


def touched(spans: Sequence[Span], span: Span) -> Range:
    """Which of some words, given by their spans, a span touches; or the place between two."""
    start = bisect_right(spans, span[0], key=itemgetter(1))
    stop = bisect_left(spans, span[1], key=itemgetter(0)) if span[0] < span[1] else start
    return start, max(start, stop)
