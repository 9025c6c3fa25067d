"""CSV and TSV. Cells are text: `None`, `NA` and `007` stay so."""

import csv
import io
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from medwer_engine.errors import InputError
from medwer_engine.readers.formats.cells import Cells, named_rows, no_header_error
from medwer_engine.readers.formats.header import Header, find_header, numbered_header
from medwer_engine.readers.records import Records, batched
from medwer_engine.readers.source import Source, split_lines
from medwer_engine.support.textfile import MAX_LINE_BYTES


def read(source: Source) -> Iterator[Records]:
    if not source.head:
        return iter(())
    header = find_header(source) or numbered_header(source)
    if header is None:
        raise no_header_error(f"{source.name}:{source.head[0][0]}")
    above = sum(line < header.line for line, _ in source.head)
    rows = named_rows(source, source.name, header, _cells(source, header), above)
    return batched(source.name, rows)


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
