"""A stretch of speech with its speaker, times and words, from the readers to the screen."""

import math
import re
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from itertools import accumulate
from typing import NamedTuple

from medwer_engine.support.spans import Span


class Word(NamedTuple):
    """A word's place in its segment, and its own times and confidence."""

    span: Span
    """Where it stands in its turn's text."""
    start: float | None = None
    end: float | None = None
    confidence: float | None = None


class Segment(NamedTuple):
    """A turn, a caption or a word. Times are seconds into the recording; confidence is 0 to 1."""

    text: str
    speaker: str | None = None
    start: float | None = None
    end: float | None = None
    confidence: float | None = None
    words: Sequence[Word] = ()


Recording = Sequence[Segment]


def text_of(turns: Iterable[Segment]) -> str:
    """The turns' texts, joined by spaces."""
    return " ".join([turn.text for turn in turns])


def offsets_of(turns: Recording) -> list[int]:
    """Where each turn starts in `text_of(turns)`."""
    return list(accumulate((len(turn.text) + 1 for turn in turns[:-1]), initial=0))[: len(turns)]


def in_order(turns: Iterable[Segment]) -> list[Segment]:
    """The turns that have text, by their start if all have one."""
    spoken = [turn for turn in turns if turn.text]
    if all(turn.start is not None for turn in spoken):
        spoken.sort(key=lambda turn: turn.start or 0)
    return spoken


def part_of(turn: Segment, span: Span) -> Segment:
    """A stretch of a turn's text with its words, whose times it takes where it was cut."""
    first, last = span
    low, high = (bisect_left(turn.words, at, key=lambda word: word.span[0]) for at in span)
    words = [
        word._replace(span=(word.span[0] - first, min(word.span[1], last) - first))
        for word in turn.words[low:high]
    ]
    start = words[0].start if words and first else None
    end = words[-1].end if words and last < len(turn.text) else None
    return turn._replace(
        text=turn.text[first:last],
        start=turn.start if start is None else start,
        end=turn.end if end is None else end,
        words=words or (),
    )


def words_of(turns: Iterable[Segment]) -> list[Segment]:
    """Each word as a segment, with its own times or else those of its turn."""
    words = []
    for turn in turns:
        placed = {word.span[0]: word for word in turn.words}
        for token in re.finditer(r"\S+", turn.text):
            own = placed.get(token.start(), turn)
            timed = turn if own.end is None else own
            words.append(Segment(token[0], turn.speaker, timed.start, timed.end, own.confidence))
    return words


def probability(value: object) -> float | None:
    """A confidence, from a number or its text. One on another scale is unknown."""
    try:
        number = float(value) if isinstance(value, str | int | float) else -1
    except ValueError:
        return None
    return number if 0 <= number <= 1 else None


_CLOCK = re.compile(
    r"(?:(?:(\d{1,3}):)?(\d{1,4}):)?((?:\d{1,15}(?:[.,]\d*)?|\.\d+)(?:e-?\d\d?)?) ?s?"
)


def seconds(value: object, per_second: float = 1) -> float | None:
    """From a number, `12.9`, `12.900s`, `01:12` or `00:01:12,900`; None from anything else."""
    if type(value) is float or type(value) is int:
        return value / per_second if 0 <= value < math.inf else None
    if isinstance(value, float):  # numpy's.
        return seconds(float(value), per_second)
    if isinstance(value, str):
        clock = _CLOCK.fullmatch(value.strip())
        if clock is None:
            return None
        rest = float(clock[3].replace(",", "."))
        if clock[2] and rest >= 60:
            return None
        return (3600 * int(clock[1] or 0) + 60 * int(clock[2] or 0) + rest) / per_second
    return None


def ending(start: float | None, duration: float | None) -> float | None:
    """The end of what starts and lasts so, if both are known."""
    return None if start is None or duration is None else round(start + duration, 6)
