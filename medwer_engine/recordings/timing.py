"""Who spoke a stretch of a row, when, and how sure the recogniser was."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from math import inf
from typing import NamedTuple

from medwer_engine.corpus.segment import Recording, Segment, Word, offsets_of
from medwer_engine.findings import Finding
from medwer_engine.support.spans import Span


class Moment(NamedTuple):
    """The speaker, times and confidence of a stretch of text, as far as they are known."""

    speaker: str | None = None
    start: float | None = None
    end: float | None = None
    confidence: float | None = None
    is_exact: bool = False
    """The times are those of the words, not only of their turns."""


class Stretch(NamedTuple):
    """The times between which a span was said, as far as they are known."""

    start: float | None = None
    end: float | None = None
    shares: tuple[float, float] = (0, 1)
    """Where the span starts and ends in the text of that time, from 0 to 1."""
    is_exact: bool = False

    @property
    def length(self) -> float:
        return inf if self.start is None or self.end is None else self.end - self.start


def shares(span: Span, whole: Span) -> tuple[float, float]:
    """Where a span starts and ends in a longer one, from 0 to 1."""
    size = max(1, whole[1] - whole[0])
    return max(0, span[0] - whole[0]) / size, min(size, span[1] - whole[0]) / size


def stretch_at(turns: Recording, span: Span) -> Stretch:
    """The times of a span's words, or else of the nearest timed turns around it."""
    if not turns:
        return Stretch()
    moment = moment_at(turns, span)
    if moment.is_exact:
        return Stretch(moment.start, moment.end or moment.start, is_exact=True)
    offsets = offsets_of(turns)
    first = max(0, bisect_right(offsets, span[0]) - 1)
    last = max(first, bisect_left(offsets, span[1]) - 1)
    while first and turns[first].start is None:
        first -= 1
    end = moment.end if turns[last].end is not None else None
    while end is None and last + 1 < len(turns):
        if (end := turns[last + 1].start) is None:
            last += 1
    whole = offsets[first], offsets[last] + len(turns[last].text)
    return Stretch(turns[first].start, end, shares(span, whole))


def moment_at(turns: Recording, span: Span) -> Moment:
    """The moment of a span of the turns' text. An empty span has its neighbours' times."""
    parts = list(_parts(turns, span))
    if not parts:
        return Moment()
    timed = [word for _, words in parts for word in words if word.start is not None]
    spanned: list[Word] | list[Segment] = timed or [turn for turn, _ in parts]
    scores = [w.confidence for _, words in parts for w in words if w.confidence is not None]
    scores = scores or [turn.confidence for turn, _ in parts if turn.confidence is not None]
    return Moment(
        parts[0][0].speaker,
        min((part.start for part in spanned if part.start is not None), default=None),
        max((part.end for part in spanned if part.end is not None), default=None),
        min(scores, default=None) if span[0] < span[1] else None,
        bool(timed),
    )


def in_time(finding: Finding, ref: Recording, hyp: Recording) -> Finding:
    """The finding with the reference's speaker, and the most exact times of either side."""
    said, heard = moment_at(ref, finding.ref_span), moment_at(hyp, finding.hyp_span)
    by_words = heard.is_exact and (finding.hyp or not said.is_exact)
    when = heard if by_words or said.start is None else said
    return finding._replace(
        speaker=said.speaker or heard.speaker,
        start=when.start,
        end=when.end,
        confidence=heard.confidence,
    )


def _parts(turns: Recording, span: Span) -> Iterator[tuple[Segment, Sequence[Word]]]:
    offsets = offsets_of(turns)
    first = max(0, bisect_right(offsets, span[0]) - 1)
    for n in range(first, min(len(turns), max(first + 1, bisect_left(offsets, span[1])))):
        words, start, end = turns[n].words, span[0] - offsets[n], span[1] - offsets[n]
        low = bisect_right(words, start, key=lambda word: word.span[1])
        high = bisect_left(words, end, key=lambda word: word.span[0])
        yield turns[n], words[low:high] if start < end else words[max(0, low - 1) : high + 1]
