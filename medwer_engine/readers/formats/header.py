"""Finding a table's header row and its delimiter."""

import csv
from typing import NamedTuple

from medwer_engine.readers.column_names import is_id_column, is_text_column
from medwer_engine.readers.options import ReadOptions
from medwer_engine.readers.source import Source

_DELIMITERS = ",\t;|"
_SEARCHED_LINES = 20
_LONGEST_HEADER = 100_000


class Header(NamedTuple):
    line: int
    """0 if the columns have only numbers."""
    delimiter: str
    """Empty in a workbook."""
    cells: list[str]
    known: int
    """How many of the cells name an id or a text column."""
    is_spaced: bool = False
    """Whether a space follows each delimiter, as people type it."""


def find_header(source: Source) -> Header | None:
    """The line near the top that names most known columns, so a title may stand above it."""
    lines = [(n, text) for n, text in source.head[:_SEARCHED_LINES] if len(text) <= _LONGEST_HEADER]
    found = [
        header._replace(delimiter=delimiter)
        for delimiter in _DELIMITERS
        if (
            header := sheet_header(
                [(n, split_cells(t, delimiter)) for n, t in lines], source.options
            )
        )
    ]
    best = max(found, key=_rank, default=None)
    if best:
        text, delimiter = dict(lines)[best.line], best.delimiter
        best = best._replace(is_spaced=text.count(delimiter) == text.count(delimiter + " ") > 0)
    formats = (source.extension[1:], source.options.ref_format, source.options.hyp_format)
    if best and len(best.cells) == 1 and "tsv" in formats:
        return best._replace(delimiter="\t")
    return best


def sheet_header(rows: list[tuple[int, list[str]]], options: ReadOptions) -> Header | None:
    """The same among rows that are already split into cells."""
    if is_numbered(options):
        return None
    found = []
    widest = 0
    for line, cells in rows[:_SEARCHED_LINES]:
        if texts := sum(is_text_column(cell, options) for cell in cells):
            known = texts + sum(is_id_column(cell, options) for cell in cells)
            # One known name below rows that are as full is a row that happens to say `text`.
            if known > 1 or widest < _filled(cells):
                found.append(Header(line, "", cells, known))
        widest = max(widest, _filled(cells))
    return max(found, key=_rank, default=None)


def numbered_header(source: Source) -> Header | None:
    """For a file without a header, whose columns the user gave by number."""
    if not is_numbered(source.options):
        return None
    texts = [text[:_LONGEST_HEADER] for _, text in source.head]
    widths = {d: [len(split_cells(text, d)) for text in texts] for d in _DELIMITERS}
    # Speech holds commas, so they come last.
    delimiter = next((d for d in "\t|;" if min(widths[d]) > 1), ",")
    return Header(0, delimiter, [str(n + 1) for n in range(widths[delimiter][0])], 0)


def split_cells(line: str, delimiter: str) -> list[str]:
    return next(csv.reader([line[:_LONGEST_HEADER]], delimiter=delimiter, skipinitialspace=True))


def is_numbered(options: ReadOptions) -> bool:
    named = options.named_columns
    return bool(named) and all(map(str.isdigit, named))


def _filled(cells: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def _rank(header: Header) -> tuple[int, bool, int]:
    return header.known, _filled(header.cells) > 1, -header.line
