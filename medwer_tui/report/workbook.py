"""Findings as a workbook that someone without a terminal can fill in."""

import re
from collections.abc import Iterable, Sequence
from io import BytesIO
from itertools import chain, islice
from math import ceil
from typing import IO, Any

from xlsxwriter import Workbook

from medwer_engine.errors import InputError
from medwer_engine.records import Record
from medwer_engine.records.findings import FINDING_KEYS, MARKS
from medwer_engine.review import VERDICTS
from medwer_engine.support.wording import counted
from medwer_tui.report.records import cell_text

_MOST_ROWS = 100_000
_LONGEST_CELL = 32_000
"""In UTF-16 units, as Excel counts. XlsxWriter drops a rich string of more than 32,767."""
_TALLEST_ROW = 409
_LINE_HEIGHT = 15
_CHARACTER_PIXELS = 7
_INSTRUCTIONS = (
    "Each row is one error by a speech recogniser. Compare the words in ⟦ ⟧; ∅ means no words.",
    "Choose a verdict. no impact: care would not change. minor: it might, without harm. "
    "significant: it could do harm. reference wrong: what is given as said is itself mistaken.",
    "Add a note if you like. You may sort, delete or skip rows, but leave the key as it is. "
    "Save as .xlsx or .csv.",
)
_BLIND = ("id", "previous", "ref_context", "hyp_context", "verdict", "note", "key")
_FIRST = ("system", "id", "severity", "kind", *_BLIND[1:-1], "why")
_BLIND_TITLES = {"previous": "said before", "ref_context": "said", "hyp_context": "heard"}
_WIDTH = 12
_WIDTHS = {"previous": 26, "ref_context": 42, "hyp_context": 42, "verdict": 17, "note": 28}
_WIDTHS |= {"id": 14, "key": 24, "why": 30, "ref": 20, "hyp": 20, "rule": 18, "system": 16}
_NOT_XML = re.compile("[\ufffe\uffff]")
_MARKED = re.compile(f"(.*?)({MARKS[0]}[^{MARKS[1]}]*{MARKS[1]}?)(.*)", re.DOTALL)
_LIKE_AN_ESCAPE = re.compile("_x[0-9A-Fa-f]{4}_")

_WRAPPED = {"text_wrap": True, "valign": "top", "align": "left", "indent": 1}
_HEADER = _WRAPPED | {"bold": True, "font_color": "#FFFFFF", "bg_color": "#1A5FC0"}
_RULED = _WRAPPED | {"bottom": 1, "right": 1, "bottom_color": "#D0D4DA", "right_color": "#D0D4DA"}
_TEXT = _RULED | {"num_format": "@"}
_RED = {"bold": True, "font_color": "#C4182F"}
_TO_FILL = _TEXT | {"bg_color": "#FFF9E0"}
_MUTED = _TEXT | {"font_size": 9, "font_color": "#6A7280"}
_LOOKS = {"text": _TEXT, "number": _RULED, "red": _TEXT | _RED}
_LOOKS |= {"verdict": _TO_FILL, "note": _TO_FILL, "key": _MUTED, "id": _MUTED}


def write_workbook(
    records: Iterable[Record], blind: bool, unchecked: int, stream: IO[bytes]
) -> int:
    """Writes findings, with a caveat if any pairs are `unchecked`. Gives how many it holds."""
    rows = list(islice(records, _MOST_ROWS + 1))
    if len(rows) > _MOST_ROWS:
        raise InputError(f"a workbook takes {_MOST_ROWS:,} findings; use --where, or write .csv")
    columns = _BLIND if blind else tuple(dict.fromkeys(chain(_FIRST, FINDING_KEYS)))
    lines = list(_INSTRUCTIONS)
    if unchecked:
        lines.append(
            f"Not checked, so not listed: {counted(unchecked, 'pair')} in other languages."
        )
    # Without in_memory, the transcripts would be drafted in the system's temporary folder.
    book = Workbook(content := BytesIO(), {"in_memory": True, "use_zip64": True})
    sheet = book.add_worksheet("Findings")
    for row, line in enumerate(lines):
        sheet.write_string(row, 0, line, book.add_format({"bold": row == 0}))
    header = len(lines)
    for at, name in enumerate(columns):
        title = _BLIND_TITLES.get(name, name) if blind else name
        sheet.write_string(header, at, title, book.add_format(_HEADER))
    _lay_out(sheet, columns, header, header + max(len(rows), 1))
    formats = {name: book.add_format(look) for name, look in _LOOKS.items()}
    for row, record in enumerate(rows, header + 1):
        _fill(sheet, row, columns, record | {"verdict": VERDICTS.get(record["verdict"])}, formats)
    book.close()
    stream.write(content.getbuffer())
    return len(rows)


def _lay_out(sheet: Any, columns: Sequence[str], header: int, last: int) -> None:
    for at, name in enumerate(columns):
        sheet.set_column_pixels(at, at, _WIDTHS.get(name, _WIDTH) * _CHARACTER_PIXELS)
    verdicts, at = list(VERDICTS.values()), columns.index("verdict")
    choices = {
        "validate": "list",
        "source": verdicts,
        "error_message": f"Choose {', '.join(verdicts)}.",
    }
    sheet.data_validation(header + 1, at, last, at, choices)
    sheet.autofilter(header, 0, last, len(columns) - 1)
    sheet.freeze_panes(header + 1, 0)
    sheet.repeat_rows(header)
    sheet.set_landscape()
    sheet.fit_to_pages(1, 0)
    sheet.set_margins(left=0.75, right=0.75, top=1, bottom=1)


def _fill(sheet: Any, row: int, columns: Sequence[str], record: Record, formats: Record) -> None:
    """Never by `write`, which would take some texts for formulas or links."""
    lines = 1
    for at, name in enumerate(columns):
        value, look = record[name], formats.get(name, formats["text"])
        if isinstance(value, float):
            status = sheet.write_number(row, at, value, formats["number"])
        elif text := _fitted(value):
            if name.endswith("_context"):
                status = _write_context(sheet, row, at, text, formats)
            else:
                status = sheet.write_string(row, at, text, look)
            lines = max(lines, ceil(len(text) / (_WIDTHS.get(name, _WIDTH) - 2)))
        else:
            status = sheet.write_blank(row, at, None, look)
        if status:  # XlsxWriter does not raise when it leaves a cell out.
            raise RuntimeError(f"XlsxWriter refused a cell of '{name}', with status {status}")
    sheet.set_row(row, min(_TALLEST_ROW, _LINE_HEIGHT * lines + 6))


def _fitted(value: object) -> str:
    """A value's text, cut with an ellipsis if a cell cannot hold it."""
    text = _NOT_XML.sub("\ufffd", cell_text(None if value == {} else value))
    # In a rich string XlsxWriter escapes twice, and a carriage return would show as _x000D_.
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    units = text.encode("utf-16-le")
    if len(units) <= 2 * _LONGEST_CELL:
        return text
    return units[: 2 * (_LONGEST_CELL - 1)].decode("utf-16-le", "ignore") + "…"


def _write_context(sheet: Any, row: int, at: int, text: str, formats: Record) -> Any:
    """With the marked words in red. Gives XlsxWriter's status."""
    parts = _MARKED.fullmatch(text)
    if not parts or _LIKE_AN_ESCAPE.search(text):  # A rich string would garble the latter.
        return sheet.write_string(row, at, text, formats["text"])
    before, words, after = parts.groups()
    # A rich string takes no empty fragment, and no lone one.
    if not (before or after):
        return sheet.write_string(row, at, words, formats["red"])
    fragments = filter(None, (before, formats["red"], words, after))
    return sheet.write_rich_string(row, at, *fragments, formats["text"])
