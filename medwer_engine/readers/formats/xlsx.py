"""Workbooks. Every visible sheet that holds a table is read like a CSV."""

from collections.abc import Iterator

from medwer_engine.errors import InputError
from medwer_engine.readers.column_names import fold, may_hold_text
from medwer_engine.readers.formats.delimited import (
    Cells,
    Header,
    is_numbered,
    named_rows,
    no_header_error,
    sheet_header,
)
from medwer_engine.readers.quoting import listed
from medwer_engine.readers.records import Records, batched
from medwer_engine.readers.source import InputFile
from medwer_engine.support.wording import counted
from medwer_engine.support.workbook import Sheet, not_text_error, read_sheets


def read_xlsx(source: InputFile) -> Iterator[Records]:
    """The rows of every such sheet, with its title as a field if there are several."""
    sheets = read_sheets(source.stream, source.name)
    tables = [(sheet, header) for sheet in sheets if (header := _header(source, sheet))]
    if sheets and not tables:
        raise no_header_error(f"{source.name}:{sheets[0].rows[0][0]}")
    titles = [sheet.title for sheet, _ in tables]
    if others := [sheet.title for sheet in sheets if sheet.title not in titles]:
        source.note(
            f"passed over {counted(len(others), 'sheet')}, hidden or without a "
            f"text column: {listed(others)}."
        )
    if len({_text_names(source, header) for _, header in tables}) > 1:
        raise InputError(
            f"{source.name}: save each sheet that you want as a file of its own, or hide the "
            f"others; {listed(titles)} have different text columns"
        )
    if len(tables) > 1:
        source.note(f"read {len(tables)} sheets: {listed(titles)}.")
    for sheet, header in tables:
        name = f"{source.name}[{sheet.title}]" if len(sheets) > 1 else source.name
        _check_texts(source, name, sheet, header)
        above = sum(line < header.line for line, _ in sheet.rows)
        rows = named_rows(source, name, header, _cells(sheet, header), above)
        if len(tables) > 1:
            rows = ((line, {"sheet": sheet.title, **row}) for line, row in rows)
        yield from batched(name, rows)


def _header(source: InputFile, sheet: Sheet) -> Header | None:
    if sheet.is_hidden:
        return None
    width = max(len(cells) for _, cells in sheet.rows)
    if is_numbered(source.options):
        return Header(0, "", [str(number + 1) for number in range(width)], 0)
    header = sheet_header(sheet.rows, source.options)
    return header and header._replace(cells=_padded(header.cells, width))


def _padded(cells: list[str], width: int) -> list[str]:
    return cells + [""] * (width - len(cells))


def _cells(sheet: Sheet, header: Header) -> Cells:
    """A sheet stores no blank cell or row, where a CSV saved from it would."""
    last = header.line
    for line, cells in sheet.rows:
        if line > header.line:
            yield from ((blank, []) for blank in range(last + 1, line))
            yield line, _padded(cells, len(header.cells))
            last = line


def _text_names(source: InputFile, header: Header) -> frozenset[str]:
    return frozenset(fold(cell) for cell in header.cells if may_hold_text(cell, source.options))


def _check_texts(source: InputFile, name: str, sheet: Sheet, header: Header) -> None:
    for (line, column), held in sheet.not_text.items():
        title = "".join(header.cells[column : column + 1])
        if line > header.line and may_hold_text(title, source.options):
            raise not_text_error(f"{name}:{line}", column, held)
