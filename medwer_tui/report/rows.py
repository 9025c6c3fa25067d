"""Exported rows as JSON Lines and CSV, and the report as JSON."""

import csv
import re
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import TextIO

import orjson

from medwer_engine.readers.export_rows import CSV_COLUMNS
from medwer_engine.records import Record
from medwer_engine.support.spans import MISSES
from medwer_engine.transcript.fields import field_text
from medwer_tui.report.method import settings_lines
from medwer_tui.view.coverage import NOT_CHECKED
from medwer_tui.view.safe import safe

# JSON may hold these raw, but a terminal would act on them and a line reader would split at them.
_BETTER_ESCAPED = re.compile("[\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]")
_FORMULA_STARTS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")
_CHECKED_COLUMNS = ("risk", "findings", "missed_terms", "keyword_errors", "keywords")


def as_json(record: Record, indent: bool = False) -> str:
    text = orjson.dumps(record, option=orjson.OPT_INDENT_2 if indent else None).decode()
    return _BETTER_ESCAPED.sub(lambda match: f"\\u{ord(match[0]):04x}", text) + "\n"


def write_jsonl(records: Iterable[Record], stream: TextIO) -> None:
    stream.writelines(map(as_json, records))


def write_table(columns: Sequence[str], rows: Iterable[Sequence[object]], stream: TextIO) -> None:
    stream.write("\ufeff")  # Excel reads UTF-8 only after a byte-order mark.
    csv.writer(stream).writerows(map(_cell, row) for row in chain([columns], rows))


def write_csv(records: Iterable[Record], field_names: Sequence[str], stream: TextIO) -> None:
    own_names = (
        f"field.{name}" if name.casefold() in CSV_COLUMNS else name for name in field_names
    )
    rows = (
        [*map(_flatten(record).get, CSV_COLUMNS), *map(record["fields"].get, field_names)]
        for record in records
    )
    write_table([*CSV_COLUMNS, *own_names], rows, stream)


def cell_text(value: object) -> str:
    return safe(value if isinstance(value, str) else field_text(value), one_line=False)


def _guarded(text: str) -> str:
    is_formula = text.lstrip().startswith(_FORMULA_STARTS) or text.startswith(("\t", "\r"))
    return "'" + text if is_formula else text


def _flatten(record: Record) -> Record:
    semantic, settings = record["semantic"], record["settings"]
    findings = (
        "{severity} {kind}: {ref} → {hyp} ({why}; {rule})".format_map(finding)
        + (f" [{finding['verdict']}]" if finding["verdict"] else "")
        for finding in record["findings"] or ()
    )
    missed = (term["term"] for term in record["terms"] or () if term["status"] in MISSES)
    flat = {
        **record,
        **semantic,
        "sem_errors": semantic["errors"],
        "sem_words": semantic["ref_words"],
        "ref_words": None,
        **(record["protocol"] or {}),
        **record["review"],
        "findings": "; ".join(findings),
        "missed_terms": "; ".join(missed),
        "settings": " ".join([*settings_lines(settings), *settings["notices"]]),
    }
    return flat if record["language"] else flat | dict.fromkeys(_CHECKED_COLUMNS, NOT_CHECKED)


def _cell(value: object) -> str:
    return field_text(value) if isinstance(value, int | float) else _guarded(cell_text(value))
