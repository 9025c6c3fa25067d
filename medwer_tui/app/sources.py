"""What a table widget draws from: rows on demand, in an order."""

import heapq
import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from itertools import count, islice
from typing import Any, NamedTuple, Self

from medwer_tui.view.blocks import Cell, Column, Row, Table
from medwer_tui.view.cells import cell_len

_RUN = 5_000
_DIGITS = re.compile("[0-9]+")


class Order(NamedTuple):
    column: int
    descending: bool


class Source(ABC):
    columns: Sequence[Column]
    empty: str
    order: Order | None = None

    @abstractmethod
    def __len__(self) -> int: ...

    @abstractmethod
    def row(self, index: int) -> Row: ...

    @abstractmethod
    def sorted(self, order: Order) -> Self:
        """A copy in another order. This can be slow."""


class TableSource(Source):
    def __init__(self, table: Table, order: Order | None = None) -> None:
        self.table = table
        self.empty = table.empty
        self.columns = [
            column._replace(width=max((cell_len(r.cells[at].text) for r in table.rows), default=0))
            for at, column in enumerate(table.columns)
        ]
        self._rows = table.rows
        if order and order.column < len(table.columns):
            self.order = order
            places = sort_cells((row.cells[order.column] for row in table.rows), order.descending)
            self._rows = [table.rows[place] for place in places]

    def __len__(self) -> int:
        return len(self._rows)

    def row(self, index: int) -> Row:
        return self._rows[index]

    def sorted(self, order: Order) -> Self:
        return type(self)(self.table, order)


def text_key(text: str) -> str:
    """Ignores case, and puts 9 before 10."""
    return _DIGITS.sub(lambda digits: digits[0].zfill(12), text[:200].casefold())


def sort_cells(cells: Iterable[Cell], descending: bool) -> list[int]:
    """The cells' places in order, with those that have no figure last."""
    last = -1 if descending else 1
    keys = ((last, text_key(c.text)) if c.order is None else (0, c.order) for c in cells)
    return sort_places(keys, descending)


def sort_places(keys: Iterable[Any], descending: bool) -> list[int]:
    """Sorts in short runs and merges them, since one long sort would freeze the screen."""
    step = -1 if descending else 1  # Ties keep their order either way.
    numbered = zip(keys, count(0, step), strict=False)
    runs = iter(lambda: sorted(islice(numbered, _RUN), reverse=descending), [])
    return [place * step for _, place in heapq.merge(*runs, reverse=descending)]
