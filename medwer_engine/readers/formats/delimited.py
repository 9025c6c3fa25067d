"""CSV and TSV, and what workbooks share with them: finding the header, and naming the cells."""

import csv
import io
from collections.abc import Iterable, Iterator
from itertools import chain, islice, zip_longest
from typing import NamedTuple

from medwer_engine.errors import InputError
from medwer_engine.readers.column_names import (
    fold,
    is_id_column,
    is_text_column,
    may_hold_text,
    spoken_columns,
)
from medwer_engine.readers.quoting import quoted
from medwer_engine.readers.records import InputRow, NumberedRows, Records, batched
from medwer_engine.readers.source import InputFile, ReadOptions, split_lines
from medwer_engine.support.notices import Notice
from medwer_engine.support.textfile import MAX_LINE_BYTES
from medwer_engine.support.wording import counted

_DELIMITERS = ",\t;|"
_SEARCHED_LINES = 20
_LONGEST_HEADER = 100_000


class Header(NamedTuple):
    """The row that names a table's columns."""

    line: int
    """0 if the columns have only numbers."""
    delimiter: str
    """Empty in a workbook."""
    cells: list[str]
    known: int
    """How many of the cells name an id or a text column."""
    is_spaced: bool = False
    """Whether a space follows each delimiter, as people type it."""


def find_header(source: InputFile) -> Header | None:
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
        if texts := sum(is_text_column(c, options) for c in cells) or len(spoken_columns(cells)):
            known = texts + sum(is_id_column(cell, options) for cell in cells)
            # One known name below rows that are as full is a row that happens to say `text`.
            if known > 1 or widest < _filled_count(cells):
                found.append(Header(line, "", cells, known))
        widest = max(widest, _filled_count(cells))
    return max(found, key=_rank, default=None)


def numbered_header(source: InputFile) -> Header | None:
    """For a file without a header, whose columns the user gave by number."""
    if not is_numbered(source.options):
        return None
    texts = [text[:_LONGEST_HEADER] for _, text in source.head]
    widths = {d: [len(split_cells(text, d)) for text in texts] for d in _DELIMITERS}
    # Speech holds commas, so they come last.
    delimiter = next((d for d in "\t|;" if min(widths[d]) > 1), ",")
    return Header(0, delimiter, [str(n + 1) for n in range(widths[delimiter][0])], 0)


def split_cells(line: str, delimiter: str) -> list[str]:
    """The cells of one line, to judge whether it is a header."""
    return next(csv.reader([line[:_LONGEST_HEADER]], delimiter=delimiter, skipinitialspace=True))


def is_numbered(options: ReadOptions) -> bool:
    """Whether the user named the columns by number, so that there is no header."""
    named = options.named_columns
    return bool(named) and all(map(str.isdigit, named))


def _filled_count(cells: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def _rank(header: Header) -> tuple[int, bool, int]:
    return header.known, _filled_count(header.cells) > 1, -header.line


Cells = Iterator[tuple[int, list[str]]]

_TOTALS = ("total", "totals", "sum", "average", "mean")


def no_header_error(where: str) -> InputError:
    """The error for a table in which no row names a text column."""
    return InputError(
        f"{where}: name the columns with --id-column, --ref-column and --hyp-column, by number "
        "from 1 if there is no header; no header row names a text column, such as text, ref or hyp"
    )


def named_rows(
    source: InputFile, name: str, header: Header, body: Cells, lines_above: int
) -> NumberedRows:
    """The cells under a header as rows, without blank ones, repeated headers and totals."""
    if lines_above:
        source.notices.append(
            Notice(f"passed over {counted(lines_above, 'line')} above the header.", file=name)
        )
    names = _column_names(name, header)
    options = source.options
    texts = [column for column in names if is_text_column(column, options)]
    others = [n for n in names if not may_hold_text(n, options) and not is_id_column(n, options)]
    others = [name for name in others if name not in spoken_columns(names)]
    for line, cells in _filled_rows(body, len(names)):
        if header.line and cells == header.cells:
            source.notices.append(Notice("passed over a repeated header.", file=f"{name}:{line}"))
            continue
        if len(cells) > len(names) and any(map(str.strip, cells[len(names) :])):
            raise InputError(
                f"{name}:{line}: the row has {len(cells)} cells for "
                f"{counted(len(names), 'column')}; put a text that holds "
                f"{header.delimiter!r} in double quotes"
            )
        row: InputRow = dict(zip_longest(names, cells[: len(names)]))
        if cells[0].lower() in _TOTALS and not any(map(row.get, texts)):
            source.notices.append(Notice("passed over a row of totals.", file=f"{name}:{line}"))
            continue
        for column in others:
            if not row[column] or row[column].isspace():
                del row[column]
        yield line, row


def _column_names(name: str, header: Header) -> list[str]:
    cells = [cell.strip() for cell in header.cells]
    # Under a CSV's nameless last columns, a cell is a text split at a comma. A sheet splits none.
    while header.delimiter and not cells[-1]:
        cells.pop()
    names = [cell or f"column {number}" for number, cell in enumerate(cells, 1)]
    seen = set()
    for column in names:
        if fold(column) in seen:
            raise InputError(f"{name}:{header.line}: duplicate column {quoted(column)}")
        seen.add(fold(column))
    return names


def _filled_rows(rows: Cells, width: int) -> Cells:
    """Without blank rows, except in a lone column, where they keep the others in place."""
    blank: list[int] = []
    for line, cells in rows:
        if any(map(str.strip, cells)) or (width == 1 and cells):
            yield from ((number, [""]) for number in blank)
            blank.clear()
            yield line, cells
        elif width == 1:
            blank.append(line)


def read_delimited(source: InputFile) -> Iterator[Records]:
    """CSV and TSV. Cells are text: `None`, `NA` and `007` stay so."""
    if not source.head:
        return iter(())
    header = find_header(source) or numbered_header(source)
    if header is None:
        raise no_header_error(f"{source.name}:{source.head[0][0]}")
    above = sum(line < header.line for line, _ in source.head)
    rows = named_rows(source, source.name, header, _cells(source, header), above)
    return batched(source.name, rows)


def _cells(source: InputFile, header: Header) -> Cells:
    if header.delimiter == "\t" and _is_one_row_a_line(source, header):
        for line, text in islice(enumerate(source.lines(), 1), header.line, None):
            yield line, [_unquoted(cell) for cell in text.split("\t")] if text else []
        return
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_BYTES))
    reader = csv.reader(
        islice(_lines_with_ends(source.blocks()), header.line, None),
        delimiter=header.delimiter,
        skipinitialspace=header.is_spaced,
        strict=True,
    )
    line = header.line + 1
    try:
        for cells in reader:
            yield line, cells
            line = header.line + reader.line_num + 1
    except csv.Error:
        raise source.error(
            line, 'a quoted cell is cut off, or holds a double quote that is not written as ""'
        ) from None


def _lines_with_ends(blocks: Iterable[str]) -> Iterator[str]:
    for block in blocks:
        yield from io.StringIO(block.replace("\r\r\n", "\r\n"), newline="")


def _is_one_row_a_line(source: InputFile, header: Header) -> bool:
    """Many TSV writers quote nothing, and a stray quote must not swallow the rows after it."""
    lines = islice(chain.from_iterable(map(split_lines, source.preview())), header.line, None)
    tabs = len(header.cells) - 1
    return all(
        line.count("\t") == tabs or (line.count("\t") < tabs and '"' not in line) for line in lines
    )


def _unquoted(cell: str) -> str:
    if len(cell) > 1 and cell[0] == cell[-1] == '"' and '"' not in cell[1:-1].replace('""', ""):
        return cell[1:-1].replace('""', '"')
    return cell
