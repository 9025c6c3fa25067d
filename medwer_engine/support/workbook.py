"""The cells of an .xlsx workbook, as the text that a spreadsheet shows."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing
from datetime import date, datetime, time, timedelta
from typing import IO, Any, NamedTuple

from medwer_engine.errors import InputError

MAX_WORKBOOK_BYTES = 1 << 28
"""Packed, and again unpacked."""
MAX_CELLS = 20_000_000
"""With the empty ones that stand before a filled one."""

# How a cell holds a character that XML cannot, such as a carriage return.
_ESCAPED_CONTROL = re.compile(r"_x(00[01][0-9A-Fa-f])_")
_NUMBER_FORMAT = re.compile(r"(#,##)?#*(0+)(?:\.(0+))?(%)?")
_LITERAL_IN_FORMAT = re.compile(r'"([^"]*)"|\\(.)')
_SIGNIFICANT_DIGITS = 15


class Sheet(NamedTuple):
    title: str
    is_hidden: bool
    rows: list[tuple[int, list[str]]]
    """Those that are not blank, with their numbers."""
    not_text: dict[tuple[int, int], str]
    """By row number and column index, what a cell holds in place of the words once typed."""


def read_sheets(stream: IO[bytes], name: str) -> list[Sheet]:
    """The sheets that are not empty."""
    content = stream.read(MAX_WORKBOOK_BYTES + 1)
    try:
        _check_archive(content, name)
        with warnings.catch_warnings(action="ignore"):  # On styles and the like, left unread.
            return _sheets(content, name)
    except (InputError, MemoryError):
        raise
    except Exception:
        # The library passes on whatever its parsers raise, and their messages may quote a cell.
        raise InputError(f"{name}: not an .xlsx workbook, or a cut-off or damaged one") from None


def read_list(stream: IO[bytes], name: str) -> str:
    """A workbook's one sheet, as a line of tab-separated cells for each row."""
    sheets = [sheet for sheet in read_sheets(stream, name) if not sheet.is_hidden]
    if len(sheets) > 1:
        raise InputError(
            f"{name}: keep the list alone in a workbook; {len(sheets)} sheets are filled"
        )
    lines: list[str] = []
    for sheet in sheets:
        for (number, column), held in sheet.not_text.items():
            # A date may be a title's, or say when an entry was added.
            if held != "a date":
                raise not_text_error(f"{name}:{number}", column, held)
        for number, cells in sheet.rows:
            lines += [""] * (number - 1 - len(lines))
            line = "\t".join(" ".join(cell.split()) for cell in cells)
            # A tab keeps a lone cell from being split at its commas, as a CSV's quotes do.
            lines.append(line + "\t" * (len(cells) == 1 and not set(line).isdisjoint(",;|")))
    return "".join(line + "\n" for line in lines)


def not_text_error(where: str, column: int, held: str) -> InputError:
    from openpyxl.utils import get_column_letter

    return InputError(
        f"{where}: format the cell in column {get_column_letter(column + 1)} as text and type it "
        f"again; it holds {held}"
    )


def unpacked_size(archive: zipfile.ZipFile) -> int:
    """The bytes that its parts declare. zipfile never unpacks more than that."""
    return sum(part.file_size for part in archive.infolist())


def _check_archive(content: bytes, name: str) -> None:
    size = len(content)
    if size <= MAX_WORKBOOK_BYTES:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if not any(part.startswith("xl/") for part in archive.namelist()):
                raise InputError(
                    f"{name}: unpack it, or save it as .xlsx, CSV or text; "
                    "it is a zip archive, or a Word or OpenDocument file"
                )
            size = unpacked_size(archive)
    if size > MAX_WORKBOOK_BYTES:
        raise InputError(
            f"{name}: save it as CSV; it is over the limit of {MAX_WORKBOOK_BYTES:,} bytes "
            "for an unpacked workbook"
        )


def _sheets(content: bytes, name: str) -> list[Sheet]:
    from openpyxl import load_workbook

    def opened(results: bool) -> Any:
        return load_workbook(
            io.BytesIO(content), read_only=True, data_only=results, keep_links=False
        )

    sheets = []
    size = 0
    with closing(opened(results=False)) as book:
        for page in book.worksheets:
            sheet = Sheet(page.title, page.sheet_state != "visible", [], {})
            results = None
            for number, row in _numbered_rows(page):
                if (size := size + max(len(row), 1)) > MAX_CELLS:
                    raise InputError(f"{name}: over the limit of {MAX_CELLS:,} cells")
                formulas = {at for at, cell in enumerate(row) if cell.data_type == "f"}
                if formulas:
                    # The library gives formulas or their results, so only these cost a second pass.
                    results = results or _numbered_rows(opened(results=True)[page.title])
                    row = next(cells for at, cells in results if at == number)
                _add_row(sheet, number, row, formulas)
            if sheet.rows:
                sheets.append(sheet)
    return sheets


def _numbered_rows(page: Any) -> Iterator[tuple[int, Any]]:
    page.reset_dimensions()  # Some writers declare too few rows, and the rest would be lost.
    return enumerate(page.iter_rows(), 1)


def _add_row(sheet: Sheet, number: int, row: Any, formulas: set[int]) -> None:
    cells = list(map(_shown, row))
    for at, cell in enumerate(row):
        if cell.data_type == "e":
            sheet.not_text[number, at] = "a spreadsheet error"
        elif isinstance(cell.value, date):
            sheet.not_text[number, at] = "a date"
        elif at in formulas and cell.value is None and cell.data_type != "str":
            sheet.not_text[number, at] = "a formula that was never worked out"
    while cells and not cells[-1].strip():
        cells.pop()
    if cells:
        sheet.rows.append((number, cells))


def _shown(cell: Any) -> str:
    match value := cell.value:
        case str():
            return _ESCAPED_CONTROL.sub(lambda code: chr(int(code[1], 16)), value)
        case None:
            return ""
        case bool():
            return str(value).upper()
        case datetime():
            return value.isoformat(" ").removesuffix(" 00:00:00")
        case time() | timedelta():
            return _clock(value, cell.number_format.lower())
        case int() | float():
            return _number(value, cell.number_format)
    return str(value)


def _clock(value: time | timedelta, pattern: str) -> str:
    if isinstance(value, time):
        value = datetime.combine(date.min, value) - datetime.min
    minutes, seconds = divmod(round(value.total_seconds()), 60)
    hours, minutes = divmod(minutes, 60)
    half = ""
    if "am/pm" in pattern:
        hours, half = (hours - 1) % 12 + 1, " AM" if hours < 12 else " PM"
    width = 2 if "hh" in pattern else 1
    return f"{hours:0{width}}:{minutes:02}" + (f":{seconds:02}" if seconds else "") + half


def _number(value: float, pattern: str) -> str:
    """With the zeros, percent sign and unit of its format, but never rounded."""
    pattern = pattern.partition(";")[0]
    unit = "".join(map("".join, _LITERAL_IN_FORMAT.findall(pattern.lstrip("#,0.%"))))
    parts = _NUMBER_FORMAT.fullmatch(_LITERAL_IN_FORMAT.sub("", pattern).strip())
    grouped, zeros, places, percent = parts.groups("") if parts else ("",) * 4
    value *= 100 if percent else 1
    digits = str(value) if isinstance(value, int) else f"{value:.{_SIGNIFICANT_DIGITS}g}"
    if not parts or "e" in digits:
        return digits + percent
    whole, _, fraction = digits.partition(".")
    whole = f"{int(whole):,}" if grouped and abs(value) >= 1 else whole.zfill(len(zeros))
    fraction = fraction.ljust(len(places), "0")
    shown = f"{whole}.{fraction}{percent}" if fraction else whole + percent
    return shown + unit if pattern.startswith(("#", "0")) else shown
