"""The cells under a header, of a CSV or of a sheet, to rows with named columns."""

from collections.abc import Iterator
from itertools import zip_longest

from medwer_engine.errors import InputError
from medwer_engine.readers.column_names import fold, is_id_column, is_text_column, may_hold_text
from medwer_engine.readers.formats.header import Header
from medwer_engine.readers.records import InputRow
from medwer_engine.readers.source import Source
from medwer_engine.readers.wording import quoted
from medwer_engine.support.notices import Notice
from medwer_engine.support.wording import counted

Cells = Iterator[tuple[int, list[str]]]

_TOTALS = ("total", "totals", "sum", "average", "mean")


def no_header_error(where: str) -> InputError:
    return InputError(
        f"{where}: name the columns with --id-column, --ref-column and --hyp-column, by number "
        "from 1 if there is no header; no header row names a text column, such as text, ref or hyp"
    )


def named_rows(
    source: Source, name: str, header: Header, body: Cells, lines_above: int
) -> Iterator[tuple[int, InputRow]]:
    if lines_above:
        source.notices.append(
            Notice(f"passed over {counted(lines_above, 'line')} above the header.", file=name)
        )
    names = _column_names(name, header)
    options = source.options
    texts = [column for column in names if is_text_column(column, options)]
    others = [n for n in names if not may_hold_text(n, options) and not is_id_column(n, options)]
    for line, cells in _filled(body, len(names)):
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


def _filled(rows: Cells, width: int) -> Cells:
    """Without blank rows, except in a lone column, where they keep the others in place."""
    blank: list[int] = []
    for line, cells in rows:
        if any(map(str.strip, cells)) or (width == 1 and cells):
            yield from ((number, [""]) for number in blank)
            blank.clear()
            yield line, cells
        elif width == 1:
            blank.append(line)
