"""The rows of any table file, for tables that are not transcripts."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from medwer_engine.errors import InputError
from medwer_engine.readers.column_names import fold
from medwer_engine.readers.formats import FORMATS, read_records
from medwer_engine.readers.formats.delimited import split_cells
from medwer_engine.readers.records import InputRow
from medwer_engine.readers.sniff import choose_format
from medwer_engine.readers.source import ReadOptions, open_source
from medwer_engine.support.notices import Notice


class NamedRow(NamedTuple):
    """A row's cells, and where it stands."""

    source: str
    """The file, and the sheet if it has several."""
    line: int
    cells: InputRow
    """By name in lower case, with `_` for spaces. A blank cell is empty, null or absent."""


def list_cells(line: str) -> list[str]:
    """The cells of one line of a user's list. People part them otherwise from line to line."""
    unquoted = re.sub(r'"[^"]*"|(?<=[0-9]),(?=[0-9])', "", line)
    delimiter = next((mark for mark in "\t;|," if mark in unquoted), "\t")
    return [cell.strip() for cell in split_cells(line, delimiter)]


def table_rows(
    path: str | Path, columns: Sequence[str], notices: list[Notice], encoding: str | None = None
) -> Iterator[NamedRow]:
    """Read CSV, TSV, a workbook, JSON Lines, JSON or Parquet.

    The header is the row that names most of `columns`. What is passed over joins `notices`.
    """
    options = ReadOptions(hyp_columns=tuple(columns), encoding=encoding)
    with open_source(str(path), options, notices) as source:
        format_name = choose_format(source)
        if format_name is None or FORMATS[format_name].shape != "columns":
            raise InputError(f"{source.name}: not a table with the columns {', '.join(columns)}")
        for records in read_records(source, format_name):
            for line, row in zip(records.lines, records.rows, strict=True):
                yield NamedRow(records.source, line, {fold(name): row[name] for name in row})
