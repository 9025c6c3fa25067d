"""Findings or other records as a workbook that someone without a terminal can fill in."""

import re
from collections.abc import Iterable, Mapping, Sequence
from io import BytesIO
from itertools import chain, islice
from math import ceil
from typing import IO, Any, NamedTuple

from xlsxwriter import Workbook
from xlsxwriter.utility import xl_rowcol_to_cell

from medwer_engine.errors import InputError
from medwer_engine.records import Record
from medwer_engine.records.findings import FINDING_KEYS, MARKS
from medwer_engine.review import VERDICTS
from medwer_engine.support.wording import counted
from medwer_tui.audio import CLIP_KEYS
from medwer_tui.report.records import cell_text

_MOST_ROWS = 100_000
_MOST_LINKS = 65_530
_IN_A_LINK = str.maketrans({"%": "%25", "#": "%23", " ": "%20"})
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
_WIDTHS |= {"clip": 9, "clip_note": 18}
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
_LOOKS |= {"link": _RULED | {"font_color": "#1A5FC0", "underline": 1}, "key": _MUTED, "id": _MUTED}


class Sheet(NamedTuple):
    """The layout of a workbook. Columns go by their keys in its records."""

    name: str
    instructions: Sequence[str]
    columns: Sequence[str]
    to_fill: Sequence[str]
    titles: Mapping[str, str] = {}
    widths: Mapping[str, int] = {}
    """In characters."""
    choices: Mapping[str, Sequence[str]] = {}
    """For a column, the few plain words that it may hold."""
    suggested: str | None = None
    """A column whose drop-down lists its record's `suggestions`, and which allows typing."""
    links: Sequence[str] = ()
    """Columns that hold the path of a clip, from the workbook's folder."""

    def width(self, column: str) -> int:
        return self.widths.get(column) or _WIDTHS.get(column, _WIDTH)


def write_workbook(
    records: Iterable[Record],
    blind: bool,
    unchecked: int,
    stream: IO[bytes],
    has_clips: bool = False,
) -> int:
    """Writes findings, with a caveat if any pairs are `unchecked`. Gives how many it holds."""
    columns = list(_BLIND if blind else dict.fromkeys(chain(_FIRST, FINDING_KEYS)))
    if has_clips:
        at = columns.index("verdict")
        columns[at:at] = CLIP_KEYS
    lines = list(_INSTRUCTIONS)
    if unchecked:
        lines.append(
            f"Not checked, so not listed: {counted(unchecked, 'pair')} in other languages."
        )
    layout = Sheet(
        "Findings",
        lines,
        columns,
        to_fill=("verdict", "note"),
        titles=_BLIND_TITLES if blind else {},
        choices={"verdict": list(VERDICTS.values())},
        links=("clip",),
    )
    worded = (record | {"verdict": VERDICTS.get(record["verdict"])} for record in records)
    return write_sheet(layout, worded, stream)


def write_sheet(layout: Sheet, records: Iterable[Record], stream: IO[bytes]) -> int:
    """Writes a row for each record, and gives how many there were."""
    most = _MOST_LINKS if set(layout.links) & set(layout.columns) else _MOST_ROWS
    rows = list(islice(records, most + 1))
    if len(rows) > most:
        noun = layout.name.lower()
        raise InputError(f"a workbook takes {most:,} {noun}; use --where, or write .csv")
    # Suggestions stand in hidden cells of their own row, so that they are sorted with it.
    # A list within the validation could hold no comma, and only 255 characters.
    size = max((len(row["suggestions"]) for row in rows if layout.suggested), default=0)
    hidden = [f"choice {number + 1}" for number in range(size)]
    columns = [*layout.columns, *hidden]
    # Without in_memory, the transcripts would be drafted in the system's temporary folder.
    book = Workbook(content := BytesIO(), {"in_memory": True, "use_zip64": True})
    sheet = book.add_worksheet(layout.name)
    for row, line in enumerate(layout.instructions):
        sheet.write_string(row, 0, line, book.add_format({"bold": row == 0}))
    header = len(layout.instructions)
    for at, name in enumerate(columns):
        sheet.write_string(header, at, layout.titles.get(name, name), book.add_format(_HEADER))
        pixels = layout.width(name) * _CHARACTER_PIXELS
        sheet.set_column_pixels(at, at, pixels, None, {"hidden": name in hidden})
    _lay_out(sheet, layout, len(columns), header, header + max(len(rows), 1))
    looks = _LOOKS | dict.fromkeys(layout.to_fill, _TO_FILL)
    formats = {name: book.add_format(look) for name, look in looks.items()}
    for row, record in enumerate(rows, header + 1):
        _fill(sheet, row, layout, record, formats)
        for at, text in enumerate(record["suggestions"] if hidden else (), len(layout.columns)):
            sheet.write_string(row, at, _fitted(text), formats["text"])
    book.close()
    stream.write(content.getbuffer())
    return len(rows)


def _lay_out(sheet: Any, layout: Sheet, size: int, header: int, last: int) -> None:
    lists: dict[str, Record] = {
        name: {"source": list(words), "error_message": f"Choose {', '.join(words)}."}
        for name, words in layout.choices.items()
    }
    if layout.suggested and size > len(layout.columns):
        ends = (
            xl_rowcol_to_cell(header + 1, at, col_abs=True)
            for at in (len(layout.columns), size - 1)
        )
        lists[layout.suggested] = {"source": "=" + ":".join(ends), "show_error": False}
    for name, options in lists.items():
        at = layout.columns.index(name)
        sheet.data_validation(header + 1, at, last, at, {"validate": "list", **options})
    sheet.autofilter(header, 0, last, size - 1)
    sheet.freeze_panes(header + 1, 0)
    sheet.repeat_rows(header)
    sheet.set_landscape()
    sheet.fit_to_pages(1, 0)
    sheet.set_margins(left=0.75, right=0.75, top=1, bottom=1)


def _fill(sheet: Any, row: int, layout: Sheet, record: Record, formats: Record) -> None:
    """Never by `write`, which would take some texts for formulas or links."""
    lines = 1
    for at, name in enumerate(layout.columns):
        value, look = record[name], formats.get(name, formats["text"])
        if isinstance(value, float):
            status = sheet.write_number(row, at, value, formats["number"])
        elif value and name in layout.links:
            link = f"external:{value.translate(_IN_A_LINK)}"
            status = sheet.write_url(row, at, link, formats["link"], "▶ play")
        elif text := _fitted(value):
            if name.endswith("context"):
                status = _write_context(sheet, row, at, text, formats)
            else:
                status = sheet.write_string(row, at, text, look)
            width = layout.width(name) - 2
            lines = max(lines, sum(ceil(len(line) / width) for line in text.split("\n")))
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
