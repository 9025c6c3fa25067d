"""The one record type that every format yields, and the limits that hold for all of them."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple, Self

from medwer_engine.corpus.segment import Recording, Segment, text_of

MAX_UTTERANCE_CHARS = 2_000_000
"""About 35 hours of speech."""
MAX_NESTING = 64

BATCH_ROWS = 2_000

InputRow = dict[str, Any]


class Spoken(str):
    """A text that keeps its turns on the way to the corpus, through steps that see only text."""

    __slots__ = ("had_markup", "turns")
    turns: Recording
    had_markup: bool

    def __new__(cls, turns: Recording, had_markup: bool = False) -> Self:
        spoken = super().__new__(cls, text_of(turns))
        spoken.turns, spoken.had_markup = turns, had_markup
        return spoken

    def __reduce__(self) -> tuple[type[str], tuple[str]]:
        return str, (str(self),)  # One that stays among a row's fields is only text there.


def segment(turn: Segment, recording: str | None = None, **others: object) -> InputRow:
    """A turn as a row. Without a `recording`, the file's name is taken."""
    fields = {"speaker": turn.speaker, "start": turn.start, "end": turn.end, **others}
    row: InputRow = {"text": Spoken([turn]) if turn.words else turn.text, "recording": recording}
    return row | {name: value for name, value in fields.items() if value is not None}


class Records(NamedTuple):
    """Consecutive rows of one file, few enough that work on all of them is brief.

    A row maps column names to plain JSON values. A format without columns of its own
    uses `text` and, if it has ids, `id`. A text may be `Spoken`.
    """

    source: str
    lines: Sequence[int]
    """The line on which each row starts."""
    rows: list[InputRow]


def batched(source: str, numbered_rows: Iterable[tuple[int, InputRow]]) -> Iterator[Records]:
    remaining = iter(numbered_rows)
    while batch := list(islice(remaining, BATCH_ROWS)):
        yield Records(source, [line for line, _ in batch], [row for _, row in batch])
