"""Plain lines: one utterance a line, an empty line being an empty utterance."""

from collections.abc import Iterator

from medwer_engine.readers.records import Records
from medwer_engine.readers.source import Source, split_lines


def read(source: Source) -> Iterator[Records]:
    first = 1
    for lines in map(split_lines, source.blocks()):
        rows = [{"text": line} for line in lines]
        yield Records(source.name, range(first, first + len(rows)), rows)
        first += len(rows)
