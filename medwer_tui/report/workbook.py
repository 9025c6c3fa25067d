"""Findings as a workbook that someone without a terminal can fill in."""

import re
from collections.abc import Iterable, Sequence
from io import BytesIO
from itertools import chain, islice
from math import ceil
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZipFile

from openpyxl import Workbook
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.styles import Alignment, Border, Color, Font, PatternFill, Side
from openpyxl.utils import get_column_letter
from openpyxl.worksheet._writer import WorksheetWriter
from openpyxl.worksheet.datavalidation import DataValidation
from openpyxl.worksheet.properties import PageSetupProperties
from openpyxl.worksheet.worksheet import Worksheet
from openpyxl.writer.excel import ExcelWriter

from medwer_engine.errors import InputError
from medwer_engine.records import Record
from medwer_engine.records.findings import FINDING_KEYS, MARKS
from medwer_engine.review import VERDICTS
from medwer_engine.support.wording import counted
from medwer_tui.report.rows import cell_text

_MOST_ROWS = 100_000
_LONGEST_CELL = 32_000
_TALLEST_ROW = 409
_LINE_HEIGHT = 15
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
_WIDTHS = {"previous": 26, "ref_context": 42, "hyp_context": 42, "verdict": 17, "note": 28}
_WIDTHS |= {"id": 14, "key": 24, "why": 30, "ref": 20, "hyp": 20, "rule": 18, "system": 16}
_TO_FILL = ("verdict", "note")
_NOT_XML = re.compile("[\ufffe\uffff]")

_FONT = "Calibri"
_WRAPPED = Alignment(wrap_text=True, vertical="top", horizontal="left", indent=1)
_RULE = Side("thin", color="D0D4DA")
_RULED = Border(bottom=_RULE, right=_RULE)
_MUTED = Font(name=_FONT, size=9, color="6A7280")
_MARKED = InlineFont(rFont=_FONT, sz=11, b=True, color=Color("FFC4182F"))
_YELLOW = PatternFill("solid", fgColor="FFF9E0")


class _InMemoryWriter(ExcelWriter):
    """openpyxl would draft each sheet, with its transcripts, in the system's temporary folder."""

    def __init__(self, book: Workbook, archive: ZipFile) -> None:
        super().__init__(book, archive)
        self._zip = archive

    def write_worksheet(self, ws: Any) -> None:
        writer = WorksheetWriter(ws, BytesIO())
        writer.write()
        ws._drawing, ws._rels = None, writer._rels  # type: ignore[attr-defined]
        self._zip.writestr(ws.path[1:], writer.read())
        self.manifest.append(ws)


def write_workbook(
    records: Iterable[Record], blind: bool, unchecked: int, stream: IO[bytes]
) -> int:
    """Gives how many rows it holds."""
    rows = list(islice(records, _MOST_ROWS + 1))
    if len(rows) > _MOST_ROWS:
        raise InputError(f"a workbook takes {_MOST_ROWS:,} findings; use --where, or write .csv")
    columns = _BLIND if blind else tuple(dict.fromkeys(chain(_FIRST, FINDING_KEYS)))
    book = Workbook()
    sheet: Worksheet = book.worksheets[0]
    sheet.title = "Findings"
    caveat = f"Not checked, so not listed: {counted(unchecked, 'pair')} in other languages."
    lines = [*_INSTRUCTIONS, *[caveat] * bool(unchecked)]
    for number, line in enumerate(lines, 1):
        sheet.cell(number, 1, line).font = Font(name=_FONT, size=11, bold=number == 1)
    header = len(lines) + 1
    _head(sheet, header, columns, _BLIND_TITLES if blind else {})
    for number, record in enumerate(rows, header + 1):
        _fill(sheet, number, columns, record | {"verdict": VERDICTS.get(record["verdict"])})
    last = header + max(len(rows), 1)
    choices = DataValidation("list", formula1=f'"{",".join(VERDICTS.values())}"', allow_blank=True)
    choices.showErrorMessage, choices.error = True, f"Choose {', '.join(VERDICTS.values())}."
    letter = get_column_letter(columns.index("verdict") + 1)
    choices.add(f"{letter}{header + 1}:{letter}{last}")
    sheet.add_data_validation(choices)
    sheet.auto_filter.ref = f"A{header}:{get_column_letter(len(columns))}{last}"
    _InMemoryWriter(book, ZipFile(stream, "w", ZIP_DEFLATED)).save()
    return len(rows)


def _head(sheet: Worksheet, row: int, columns: Sequence[str], titles: dict[str, str]) -> None:
    for number, name in enumerate(columns, 1):
        cell = sheet.cell(row, number, titles.get(name, name))
        cell.font = Font(name=_FONT, size=11, bold=True, color="FFFFFF")
        cell.fill, cell.alignment = PatternFill("solid", fgColor="1A5FC0"), _WRAPPED
        sheet.column_dimensions[get_column_letter(number)].width = _WIDTHS.get(name, 12)
    sheet.freeze_panes = f"A{row + 1}"
    sheet.print_title_rows = f"{row}:{row}"
    sheet.page_setup.orientation, sheet.page_setup.fitToHeight = "landscape", 0
    sheet.sheet_properties.pageSetUpPr = PageSetupProperties(fitToPage=True)


def _fill(sheet: Worksheet, row: int, columns: Sequence[str], record: Record) -> None:
    lines = 1
    for number, name in enumerate(columns, 1):
        value, cell = record[name], sheet.cell(row, number)
        cell.alignment, cell.border = _WRAPPED, _RULED
        if name in _TO_FILL:
            cell.fill = _YELLOW
        elif name in ("key", "id"):
            cell.font = _MUTED
        if isinstance(value, float):
            cell.value = value
            continue
        cell.number_format = "@"
        if text := _NOT_XML.sub("\ufffd", cell_text(None if value == {} else value))[
            :_LONGEST_CELL
        ]:
            cell.value = _marked(text) if name.endswith("_context") else text
            cell.data_type = "s"  # Or else a text that starts with = would be a formula.
            lines = max(lines, ceil(len(text) / (_WIDTHS.get(name, 12) - 2)))
    sheet.row_dimensions[row].height = min(_TALLEST_ROW, _LINE_HEIGHT * lines + 6)


def _marked(text: str) -> Any:
    before, opening, rest = text.partition(MARKS[0])
    words, closing, after = rest.partition(MARKS[1])
    parts = before, TextBlock(_MARKED, opening + words + closing), after
    return CellRichText([part for part in parts if part])
