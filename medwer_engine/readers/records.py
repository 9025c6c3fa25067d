"""What formats yield, and the limits that hold for all of them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any, NamedTuple

from medwer_engine.corpus.corpus import NO_FIELDS, Fields
from medwer_engine.corpus.segment import Recording, Segment, text_of
from medwer_engine.errors import InputError

MAX_UTTERANCE_CHARS = 2_000_000
"""About 35 hours of speech."""
MAX_NESTING = 64

BATCH_ROWS = 2_000

InputRow = dict[str, Any]
NumberedRows = Iterator[tuple[int, InputRow]]
"""Each row with the line on which it starts."""


@dataclass(frozen=True, slots=True)
class Transcript:
    """A text of which the segments are known: their speakers, times or words."""

    segments: Recording
    had_markup: bool = False
    """Whether reading it took something off the text, such as repeated captions."""
    notes: Sequence[str] = ()
    """What the user should hear of how it was read."""

    @property
    def text(self) -> str:
        return text_of(self.segments)


class SegmentLine(NamedTuple):
    """A segment from a file that may hold several recordings."""

    line: int
    segment: Segment
    recording: str | None = None
    """None if only the file's name names it."""
    fields: Fields = NO_FIELDS
    """What else the file says of it, such as its channel."""


class UnknownLayoutError(InputError):
    """A JSON file that is neither a table nor a recogniser's response."""

    def __init__(self, name: str) -> None:
        super().__init__(
            f"{name}:1: unknown JSON layout: save the transcript as text, or as `segments` that "
            "each have a `text`; it is neither a table nor a known recogniser's response"
        )


class Records(NamedTuple):
    """Consecutive rows of one file, few enough that work on all of them is brief.

    A row maps column names to plain JSON values. A format without columns of its own
    uses `text` and, if it has ids, `id`. `text` may hold a `Transcript`.
    """

    source: str
    lines: Sequence[int]
    """The line on which each row starts."""
    rows: list[InputRow]


def batched(source: str, numbered_rows: Iterable[tuple[int, InputRow]]) -> Iterator[Records]:
    """A file's rows, each with its line, as batches of `BATCH_ROWS`."""
    remaining = iter(numbered_rows)
    while batch := list(islice(remaining, BATCH_ROWS)):
        yield Records(source, [line for line, _ in batch], [row for _, row in batch])
