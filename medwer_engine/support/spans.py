"""Places in a text, and what became of the terms found there."""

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
