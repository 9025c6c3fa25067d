"""What a table widget draws from: rows on demand, in an order."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from medwer_tui.view.blocks import Cell, Column, Table, TableRow

Places = NDArray[Any]

_KEY_BYTES = 160
_NAMES_STRETCH = 4
"""Systems' names keep their room before optional columns do."""
_DIGITS = re.compile("[0-9]+")


class Order(NamedTuple):
    column: int
    descending: bool


class Source(ABC):
    columns: Sequence[Column]
    empty: str
    order: Order | None = None
    is_sortable = True

    @abstractmethod
    def __len__(self) -> int: ...

    @abstractmethod
    def row(self, index: int) -> TableRow: ...

    @abstractmethod
    def sorted(self, order: Order) -> Self:
        """A copy in another order. This can be slow."""


class TableSource(Source):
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
    """NaN goes last either way."""
    return np.argsort(-figures if descending else figures, kind="stable")


def sort_cells(cells: Sequence[Cell], descending: bool) -> Places:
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
