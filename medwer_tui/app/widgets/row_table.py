"""A sortable table that draws only the rows in view, and the sources that it draws from."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from textual import events
from textual.binding import BindingType
from textual.geometry import Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip

from medwer_tui.app.background import LatestWorker
from medwer_tui.app.widgets.base import key, now, to_strip
from medwer_tui.view.blocks import Cell, Column, Line, Table, TableRow, rich_text
from medwer_tui.view.widths import cell_len, clip, pad

Places = NDArray[Any]

_KEY_BYTES = 160
_NAMES_STRETCH = 4
"""Systems' names keep their room before optional columns do."""
_DIGITS = re.compile("[0-9]+")
_GAP = 2
_SQUEEZED, _SQUEEZED_STEP = 7, 4
_FAR = 10**9


class Order(NamedTuple):
    """The column that a table is sorted by, and which way."""

    column: int
    descending: bool


class RowSource(ABC):
    """What a `RowTable` draws from: rows on demand, in an order."""

    columns: Sequence[Column]
    empty: str
    order: Order | None = None
    is_sortable = True

    @abstractmethod
    def __len__(self) -> int: ...

    @abstractmethod
    def row(self, index: int) -> TableRow:
        """The row at a place in the present order."""

    @abstractmethod
    def sorted(self, order: Order) -> Self:
        """A copy in another order. This can be slow."""


class TableSource(RowSource):
    """A table whose rows are all made already."""

    def __init__(self, table: Table, order: Order | None = None) -> None:
        self.table = table
        self.empty = table.empty
        self.columns = [
            _measured(column, [row.cells[at] for row in table.rows])
            for at, column in enumerate(table.columns)
        ]
        self._rows = table.rows
        if order and order.column < len(table.columns):
            self.order = order
            places = sort_cells([row.cells[order.column] for row in table.rows], order.descending)
            self._rows = [table.rows[place] for place in places]

    def __len__(self) -> int:
        return len(self._rows)

    def row(self, index: int) -> TableRow:
        return self._rows[index]

    def sorted(self, order: Order) -> Self:
        return type(self)(self.table, order)


def sort_texts(texts: Iterable[str], count: int, descending: bool) -> Places:
    """The texts' places in order: case aside, 9 before 10, and blanks last.

    numpy sorts bytes without holding the interpreter; `sorted` would freeze the screen.
    """
    blank = b"" if descending else b"\xff"
    keys = (_DIGITS.sub(_padded, text[:_KEY_BYTES].casefold()).encode() or blank for text in texts)
    column = np.fromiter(keys, f"S{_KEY_BYTES}", count)  # Growing it would hold up keys, too.
    if not descending:
        return np.argsort(column, kind="stable")
    # Reversing twice keeps ties in their order.
    return len(column) - 1 - np.argsort(column[::-1], kind="stable")[::-1]


def sort_figures(figures: NDArray[Any], descending: bool) -> Places:
    """The figures' places in order. NaN goes last either way."""
    return np.argsort(-figures if descending else figures, kind="stable")


def sort_cells(cells: Sequence[Cell], descending: bool) -> Places:
    """The cells' places in order of figure, then of text."""
    by_text = sort_texts((cell.text for cell in cells), len(cells), descending)
    figures = np.array([np.nan if cell.order is None else cell.order for cell in cells])
    return by_text[sort_figures(figures[by_text], descending)]


def _measured(column: Column, cells: Sequence[Cell]) -> Column:
    width = max(map(Cell.width, cells), default=0)
    if column.title == "system":
        column = column._replace(stretch=_NAMES_STRETCH)
    if not any(cell.short for cell in cells):
        return column._replace(width=width)
    return column._replace(width=width, short_width=max(cell.width(True) for cell in cells))


def _padded(digits: re.Match[str]) -> str:
    return digits[0].zfill(12)


class RowTable(ScrollView, can_focus=True):
    """Shows a `RowSource`. Textual's `DataTable` would have to hold every row."""

    COMPONENT_CLASSES: ClassVar[set[str]] = {"row-table--cursor", "row-table--header"}
    BINDINGS: ClassVar[list[BindingType]] = [
        key("down,j", "move(1)", "next row"),
        key("up,k", "move(-1)", "previous row"),
        key("pagedown", "page(1)", "page down"),
        key("pageup", "page(-1)", "page up"),
        key("home,g", f"move({-_FAR})", "first row"),
        key("end,G", f"move({_FAR})", "last row"),
        key("enter", "choose", "open the row"),
        key("s", "sort_next", "sort by the next column", footer="sort"),
        key("S", "sort_reverse", "reverse the sort"),
    ]

    class Moved(Message):
        """The cursor was placed, perhaps on the same row."""

    @dataclass
    class Chosen(Message):
        """Enter or a double click opened a row."""

        row: TableRow

    @dataclass
    class Left(Message):
        """The cursor was pushed past the first or the last row."""

        step: int

    def __init__(self) -> None:
        super().__init__()
        self.source: RowSource = TableSource(Table("", [], [], empty="Counting…"))
        self.cursor = 0
        self.order: Order | None = None
        """The order last asked for, which the source may not have reached yet."""
        self.sorted_at = 0.0
        self._widths: dict[int, int] = {}
        self.sorter = LatestWorker(self)

    @property
    def current(self) -> TableRow | None:
        return self.source.row(self.cursor) if len(self.source) else None

    def show(self, source: RowSource, cursor: int = 0) -> None:
        """Replaces the rows, and puts the cursor at an index."""
        self.sorter.cancel()
        self.source, self.order = source, source.order
        self._fit()
        self.move_to(cursor)
        if not source.is_sortable:
            self.refresh_bindings()
        self.refresh()

    def move_to(self, index: int) -> None:
        """Puts the cursor on the row nearest to an index, and scrolls to it."""
        self.refresh_line(self.cursor + 1)
        self.cursor = max(0, min(index, len(self.source) - 1))
        self.refresh_line(self.cursor + 1)
        self._reveal_cursor()
        self.post_message(self.Moved())

    def sort_by(self, column: int) -> None:
        """Sorts in the background. The same column again reverses the order."""
        if self.order and self.order.column == column:
            self.order = Order(column, not self.order.descending)
        else:
            self.order = Order(column, self.source.columns[column].numeric)
        self.sorter.request(partial(self.source.sorted, self.order), self._show_sorted)
        self.refresh()

    def _show_sorted(self, source: RowSource) -> None:
        self.show(source)
        self.sorted_at = now()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return self.source.is_sortable or not action.startswith("sort")

    def action_move(self, step: int) -> None:
        if abs(step) == 1 and not 0 <= self.cursor + step < len(self.source):
            self.post_message(self.Left(step))
        else:
            self.move_to(self.cursor + step)

    def action_page(self, step: int) -> None:
        self.move_to(self.cursor + step * self._page)

    def action_choose(self) -> None:
        if row := self.current:
            self.post_message(self.Chosen(row))

    def action_sort_next(self) -> None:
        if shown := list(self._widths):
            later = [at for at in shown if self.order and at > self.order.column]
            self.sort_by((later or shown)[0])

    def action_sort_reverse(self) -> None:
        if self._widths:
            self.sort_by(self.order.column if self.order else min(self._widths))

    def on_resize(self) -> None:
        self._fit()
        self._reveal_cursor()

    def on_click(self, event: events.Click) -> None:
        if (offset := event.get_content_offset(self)) is None:
            return
        if offset.y == 0:
            if (column := self._column_at(offset.x)) is not None:
                self.sort_by(column)
        elif (index := self.scroll_offset.y + offset.y - 1) < len(self.source):
            self.move_to(index)
            if event.chain > 1:
                self.action_choose()

    def on_mouse_move(self, event: events.MouseMove) -> None:
        offset = event.get_content_offset(self)
        column = self._column_at(offset.x) if offset and offset.y == 0 else None
        about = "" if column is None else self.source.columns[column].explanation
        self.tooltip = rich_text([(about, "")]) if about else None

    def render_line(self, y: int) -> Strip:
        index, style = self.scroll_offset.y + y - 1, self.rich_style
        line: Line = []
        if y == 0:
            style = self.get_component_rich_style("row-table--header")
            line = self._header()
        elif index < len(self.source):
            is_current = index == self.cursor and (self.has_focus or not self.has_class("tile"))
            if is_current:
                style = self.get_component_rich_style("row-table--cursor")
            line = self._line("▌" if is_current else " ", self.source.row(index).cells)
        elif index == 0:
            line = [(f" {self.source.empty}", "muted")]
        left = self.scroll_offset.x
        return to_strip(line, style).crop_extend(left, left + self.size.width, style)

    @property
    def _page(self) -> int:
        return max(1, self.scrollable_content_region.height - 1)

    def _reveal_cursor(self) -> None:
        top = min(max(self.scroll_offset.y, self.cursor - self._page + 1), self.cursor)
        self.scroll_to(y=top, animate=False, immediate=True, force=True)

    def _fit(self) -> None:
        room = self.size.width - 2
        self._widths = _column_widths(self.source.columns, room)
        width = 1 + _total(self._widths) if self.size.width else 0
        self.virtual_size = Size(width, max(1, len(self.source)) + 1)

    def _header(self) -> Line:
        """The sort arrow stands in the gap after its column, and takes no room."""
        line, order = [(" ", "")], self.source.order
        for at, width in self._widths.items():
            column = self.source.columns[at]
            name = (
                column.title
                if cell_len(column.title) <= width
                else column.short_title or column.title
            )
            arrow = ("▾" if order.descending else "▴") if order and order.column == at else ""
            if self.order and self.order != order and self.order.column == at:
                arrow = "⋯"
            title = pad(name, width, right=True) if column.numeric else clip(name, width)
            line.append((pad(title + arrow, width + _GAP), "strong" if arrow else ""))
        return line

    def _line(self, marker: str, cells: Sequence[Cell]) -> Line:
        line = [(marker, "accent")]
        for at, width in self._widths.items():
            column, (text, role) = self.source.columns[at], cells[at].fragment(width)
            text = column.shorten(text, width)
            line += [(pad(text, width, right=column.numeric), role), (" " * _GAP, "")]
        return line

    def _column_at(self, x: int) -> int | None:
        x += self.scroll_offset.x
        for at, width in self._widths.items():
            x -= width + _GAP
            if x < 0:
                return at
        return None


def _column_widths(columns: Sequence[Column], room: int) -> dict[int, int]:
    """Widths by column. Text is squeezed, then short forms stand in, then optional columns go."""
    wanted = [max(column.width, cell_len(column.title)) for column in columns]
    widths = {
        at: min(wanted[at], max(column.least, _SQUEEZED + _SQUEEZED_STEP * column.stretch))
        if column.stretch
        else wanted[at]
        for at, column in enumerate(columns)
    }
    if _total(widths) > room:
        for at, column in enumerate(columns):
            if column.short_title or column.short_width:
                title = column.short_title or column.title
                widths[at] = max(column.short_width or column.width, cell_len(title))
    for at in sorted(widths, key=lambda at: -columns[at].optional):
        if columns[at].optional and _total(widths) > room:
            del widths[at]
    for at in sorted(widths, key=lambda at: -widths[at]):
        if columns[at].stretch and (excess := _total(widths) - room) > 0:
            least = max(columns[at].least, _SQUEEZED + _SQUEEZED_STEP)
            widths[at] = max(widths[at] - excess, min(widths[at], least))
    spare = room - _total(widths)
    while spare > 0 and (hungry := [at for at in widths if widths[at] < wanted[at]]):
        for at in hungry:
            given = min(columns[at].stretch or 1, wanted[at] - widths[at], spare)
            widths[at] += given
            spare -= given
    return widths


def _total(widths: dict[int, int]) -> int:
    return sum(widths.values()) + _GAP * (len(widths) - 1)
