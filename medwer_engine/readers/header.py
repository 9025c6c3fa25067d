"""Finding a table's header row and its delimiter."""

import csv
from typing import NamedTuple

from medwer_engine.readers.columns import fold, is_id_column, is_text_column
from medwer_engine.readers.source import Source

_DELIMITERS = ",\t;|"
_SEARCHED_LINES = 20
_LONGEST_HEADER = 100_000


class Header(NamedTuple):
    line: int
    """0 if the columns have only numbers."""
    delimiter: str
    cells: list[str]
    known: int
    """How many of the cells name an id or a text column."""
    is_spaced: bool = False
    """Whether a space follows each delimiter, as people type it."""


def find_header(source: Source) -> Header | None:
    """The line near the top that names most known columns, so a title may stand above it."""
    best = None
    for line, text in source.head[:_SEARCHED_LINES]:
        if len(text) > _LONGEST_HEADER:
            continue
        for delimiter in _DELIMITERS:
            cells = split_cells(text, delimiter)
            names = list(map(fold, cells))
            texts = sum(is_text_column(name, source.options) for name in names)
            if not texts or all(name.isdigit() or not name for name in names):
                continue
            known = texts + sum(is_id_column(name, source.options) for name in names)
            is_spaced = text.count(delimiter) == text.count(delimiter + " ") > 0
            header = Header(line, delimiter, cells, known, is_spaced)
            if _is_credible(source, header) and (best is None or _rank(header) > _rank(best)):
                best = header
    formats = (source.extension[1:], source.options.ref_format, source.options.hyp_format)
    if best and len(best.cells) == 1 and "tsv" in formats:
        return best._replace(delimiter="\t")
    return best


def numbered_header(source: Source) -> Header | None:
    """For a file without a header, whose columns the user gave by number."""
    if not _is_numbered(source):
        return None
    texts = [text[:_LONGEST_HEADER] for _, text in source.head]
    widths = {d: [len(split_cells(text, d)) for text in texts] for d in _DELIMITERS}
    # Speech holds commas, so they come last.
    delimiter = next((d for d in "\t|;" if min(widths[d]) > 1), ",")
    return Header(0, delimiter, [str(n + 1) for n in range(widths[delimiter][0])], 0)


def split_cells(line: str, delimiter: str) -> list[str]:
    return next(csv.reader([line[:_LONGEST_HEADER]], delimiter=delimiter, skipinitialspace=True))


def _is_numbered(source: Source) -> bool:
    named = source.options.named_columns
    return bool(named) and all(map(str.isdigit, named))


def _filled(cells: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def _rank(header: Header) -> tuple[int, bool]:
    return header.known, _filled(header.cells) > 1


def _is_credible(source: Source, header: Header) -> bool:
    """One known name below rows that are as full is a row that happens to say `text`."""
    if _is_numbered(source):
        return False
    above = (text for line, text in source.head if line < header.line)
    return header.known > 1 or all(
        _filled(split_cells(text, header.delimiter)) < _filled(header.cells) for text in above
    )
