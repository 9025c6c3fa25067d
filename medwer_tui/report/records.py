"""Writes records as JSON, JSON Lines and CSV."""

import csv
import re
import sys
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager, nullcontext
from itertools import chain
from pathlib import Path
from typing import TextIO

import orjson

from medwer_engine.corpus.fields import field_text
from medwer_engine.records import Record
from medwer_engine.support.output_file import replace_file
from medwer_tui.view.safe import safe

# JSON may hold these raw, but a terminal would act on them and a line reader would split at them.
_BETTER_ESCAPED = re.compile("[\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]")
_FORMULA_STARTS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")


def open_output(path: Path | None) -> AbstractContextManager[TextIO]:
    """A stream that replaces the file once it is whole; without a path, stdout."""
    return replace_file(path) if path else nullcontext(sys.stdout)


def as_json(record: Record, indent: bool = False) -> str:
    """A record as JSON, with a line break at the end."""
    text = orjson.dumps(record, option=orjson.OPT_INDENT_2 if indent else None).decode()
    if text.isascii() and "\x7f" not in text:
        return text + "\n"
    return _BETTER_ESCAPED.sub(lambda match: f"\\u{ord(match[0]):04x}", text) + "\n"


def write_csv(columns: Sequence[str], rows: Iterable[Sequence[object]], stream: TextIO) -> None:
    """Writes a header and rows, so that a spreadsheet takes no text for a formula."""
    stream.write("\ufeff")  # Excel reads UTF-8 only after a byte-order mark.
    csv.writer(stream).writerows(map(_cell, row) for row in chain([columns], rows))


def cell_text(value: object) -> str:
    """Any value as the text of a spreadsheet's cell."""
    return safe(value if isinstance(value, str) else field_text(value), one_line=False)


def _cell(value: object) -> str:
    if isinstance(value, int | float):
        return field_text(value)
    text = cell_text(value)
    is_formula = text.lstrip().startswith(_FORMULA_STARTS) or text.startswith(("\t", "\r"))
    return "'" + text if is_formula else text
