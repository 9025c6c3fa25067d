"""The one record type that every format yields, and the limits that hold for all of them."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

MAX_UTTERANCE_CHARS = 2_000_000
"""About 35 hours of speech."""
MAX_NESTING = 64

BATCH_ROWS = 2_000

InputRow = dict[str, Any]


class Records(NamedTuple):
    """Consecutive rows of one file, few enough that work on all of them is brief.

    A row maps column names to plain JSON values. A format without columns of its own
    uses `text` and, if it has ids, `id`.
    """

    source: str
    lines: Sequence[int]
    """The line on which each row starts."""
    rows: list[InputRow]


def batched(source: str, numbered_rows: Iterable[tuple[int, InputRow]]) -> Iterator[Records]:
    remaining = iter(numbered_rows)
    while batch := list(islice(remaining, BATCH_ROWS)):
        yield Records(source, [line for line, _ in batch], [row for _, row in batch])
