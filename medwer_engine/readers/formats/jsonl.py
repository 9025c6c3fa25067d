"""JSON Lines, NeMo manifests included: one object a line."""

import re
from collections.abc import Iterator
from itertools import repeat

import orjson

from medwer_engine.readers.formats.strict_json import Scanner
from medwer_engine.readers.records import InputRow, Records
from medwer_engine.readers.source import Source, split_lines

_COLON_AFTER_KEY = re.compile(r':(?<=["\s]:)')


def read(source: Source) -> Iterator[Records]:
    first = 1
    for block in source.blocks():
        lines = split_lines(block)
        numbers: range | list[int] = range(first, first + len(lines))
        first += len(lines)
        rows = _quick_rows(lines)
        if not all(rows):
            numbers = [number for number, line in zip(numbers, lines, strict=True) if line.strip()]
            lines = list(filter(str.strip, lines))
            rows = _quick_rows(lines)
        # orjson keeps the last of two equal keys. Each key has a colon, so a line with no more
        # colons than its row has keys holds no such pair.
        if not all(rows) or block.count(":") != sum(map(len, rows)):
            for index, colons in enumerate(map(str.count, lines, repeat(":"))):
                line, keys = lines[index], len(rows[index])
                if not keys or (colons != keys and len(_COLON_AFTER_KEY.findall(line)) != keys):
                    rows[index] = _careful_row(Scanner(source.name, line, numbers[index]))
        yield Records(source.name, numbers, rows)


def _quick_rows(lines: list[str]) -> list[InputRow]:
    """The rows, or empty ones if any line needs a closer look."""
    try:
        rows = list(map(orjson.loads, lines))
    except orjson.JSONDecodeError:
        rows = []
    return rows if set(map(type, rows)) == {dict} else [{}] * len(lines)


def _careful_row(scanner: Scanner) -> InputRow:
    row = scanner.row()
    if not scanner.at_end():
        raise scanner.fault("invalid JSON: something follows the row on its line")
    return row
