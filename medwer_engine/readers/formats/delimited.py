"""CSV and TSV. Cells are text: `None`, `NA` and `007` stay so."""

import csv
import io
from collections.abc import Iterable, Iterator
from itertools import chain, islice, zip_longest

from medwer_engine.errors import InputError
from medwer_engine.readers.columns import fold, is_id_column, is_text_column
from medwer_engine.readers.header import Header, find_header, numbered_header
from medwer_engine.readers.records import InputRow, Records, batched
from medwer_engine.readers.source import Source, split_lines
from medwer_engine.readers.wording import quoted
from medwer_engine.support.textfile import MAX_LINE_BYTES
from medwer_engine.support.wording import counted

Cells = Iterator[tuple[int, list[str]]]

_TOTALS = ("total", "totals", "sum", "average", "mean")


def read(source: Source) -> Iterator[Records]:
    if not source.head:
        return iter(())
    header = find_header(source) or numbered_header(source)
    if header is None:
        raise InputError(
            f"{source.name}:{source.head[0][0]}: no header row names a text column, such as text, "
            "ref or hyp; name the columns with --id-column, --ref-column and --hyp-column, "
            "by number from 1 if there is no header"
        )
    if above := sum(line < header.line for line, _ in source.head):
        source.notices.append(
            f"{source.name}: passed over {counted(above, 'line')} above the header."
        )
    return batched(source.name, _rows(source, header))


def _rows(source: Source, header: Header) -> Iterator[tuple[int, InputRow]]:
    names = _column_names(source, header)
    options = source.options
    folded = {name: fold(name) for name in names}
    others = [
        name
        for name in names
        if not is_text_column(folded[name], options) and not is_id_column(folded[name], options)
    ]
    texts = [name for name in names if is_text_column(folded[name], options)]
    for line, cells in _filled(_cells(source, header), len(names)):
        if header.line and cells == header.cells:
            source.notices.append(f"{source.name}:{line}: passed over a repeated header.")
            continue
        if len(cells) > len(names) and any(map(str.strip, cells[len(names) :])):
            raise InputError(
                f"{source.name}:{line}: the row has {len(cells)} cells for "
                f"{counted(len(names), 'column')}; put a text that holds "
                f"{header.delimiter!r} in double quotes"
            )
        row: InputRow = dict(zip_longest(names, cells[: len(names)]))
        if cells[0].lower() in _TOTALS and not any(map(row.get, texts)):
            source.notices.append(f"{source.name}:{line}: passed over a row of totals.")
            continue
        for name in others:
            if not row[name] or row[name].isspace():
                del row[name]
        yield line, row


def _column_names(source: Source, header: Header) -> list[str]:
    cells = [cell.strip() for cell in header.cells]
    while not cells[-1]:
        cells.pop()
    names = [cell or f"column {number}" for number, cell in enumerate(cells, 1)]
    seen = set()
    for name in names:
        if fold(name) in seen:
            raise InputError(f"{source.name}:{header.line}: duplicate column {quoted(name)}")
        seen.add(fold(name))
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


def _cells(source: Source, header: Header) -> Cells:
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
        raise InputError(
            f"{source.name}:{line}: a quoted cell is cut off, "
            'or holds a double quote that is not written as ""'
        ) from None


def _lines_with_ends(blocks: Iterable[str]) -> Iterator[str]:
    for block in blocks:
        yield from io.StringIO(block.replace("\r\r\n", "\r\n"), newline="")


def _is_one_row_a_line(source: Source, header: Header) -> bool:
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
