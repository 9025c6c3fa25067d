"""A recording as any format gives it: turns, with whatever is known of their speakers and times."""

from collections.abc import Iterable, Sequence
from itertools import accumulate
from typing import NamedTuple

from medwer_engine.support.spans import Span


class Word(NamedTuple):
    span: Span
    """Where it stands in its turn's text."""
    start: float | None = None
    end: float | None = None
    confidence: float | None = None


class Turn(NamedTuple):
    """Times are seconds from the start of the recording, and confidences run from 0 to 1."""

    text: str
    speaker: str | None = None
    start: float | None = None
    end: float | None = None
    confidence: float | None = None
    words: Sequence[Word] = ()


Recording = Sequence[Turn]


def text_of(turns: Iterable[Turn]) -> str:
    return " ".join([turn.text for turn in turns])


def offsets_of(turns: Recording) -> list[int]:
    """Where each turn starts in `text_of(turns)`."""
    return list(accumulate((len(turn.text) + 1 for turn in turns[:-1]), initial=0))[: len(turns)]
