"""Records as JSON, JSON Lines and CSV."""

import csv
import re
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import TextIO

import orjson

from medwer_engine.corpus.fields import field_text
from medwer_engine.records import Record
from medwer_tui.view.safe import safe

# JSON may hold these raw, but a terminal would act on them and a line reader would split at them.
_BETTER_ESCAPED = re.compile("[\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]")
_FORMULA_STARTS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")


def as_json(record: Record, indent: bool = False) -> str:
    text = orjson.dumps(record, option=orjson.OPT_INDENT_2 if indent else None).decode()
    if text.isascii() and "\x7f" not in text:
        return text + "\n"
    return _BETTER_ESCAPED.sub(lambda match: f"\\u{ord(match[0]):04x}", text) + "\n"


def write_jsonl(records: Iterable[Record], stream: TextIO) -> None:
    stream.writelines(map(as_json, records))


def write_table(columns: Sequence[str], rows: Iterable[Sequence[object]], stream: TextIO) -> None:
    stream.write("\ufeff")  # Excel reads UTF-8 only after a byte-order mark.
    csv.writer(stream).writerows(map(_cell, row) for row in chain([columns], rows))


def cell_text(value: object) -> str:
    return safe(value if isinstance(value, str) else field_text(value), one_line=False)


def _guarded(text: str) -> str:
    is_formula = text.lstrip().startswith(_FORMULA_STARTS) or text.startswith(("\t", "\r"))
    return "'" + text if is_formula else text


def _cell(value: object) -> str:
    return field_text(value) if isinstance(value, int | float) else _guarded(cell_text(value))
