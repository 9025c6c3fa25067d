"""One system's results for a whole corpus, as columns that numpy can filter and add up."""

from array import array
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from medwer_engine.evaluation.batch import BatchScores, EventLog
from medwer_engine.evaluation.counts import COUNTS
from medwer_engine.evaluation.events import EVENTS, FindingEvent, TermEvent
from medwer_engine.findings import SEVERITIES
from medwer_engine.support.spans import MISSES

Column = NDArray[Any]
Mask = NDArray[np.bool_]
Label = TypeVar("Label")


class Events(Generic[Label]):
    """Things that happened in rows: each distinct label once, and two numbers an occurrence."""

    def __init__(self, size: int) -> None:
        self.labels: list[Label] = []
        self._size = size
        self._numbers: dict[Label, int] = {}
        self._rows = array("i")
        self._codes = array("i")

    @property
    def rows(self) -> Column:
        return np.frombuffer(self._rows, np.intc)

    @property
    def codes(self) -> Column:
        """For each occurrence, its place in `labels`."""
        return np.frombuffer(self._codes, np.intc)

    def extend(self, log: EventLog, batch_rows: Sequence[int]) -> None:
        for label, rows in log.items():
            code = self._numbers.setdefault(label, len(self.labels))
            if code == len(self.labels):
                self.labels.append(label)
            self._rows.extend([batch_rows[row] for row in rows])
            self._codes.extend([code] * len(rows))

    def where(self, test: Callable[[Label], object]) -> Mask:
        """Which occurrences have a label that passes."""
        passes = np.fromiter(map(bool, map(test, self.labels)), bool, len(self.labels))
        return passes[self.codes]

    def per_row(self, test: Callable[[Label], object]) -> Column:
        return np.bincount(self.rows[self.where(test)], minlength=self._size).astype(np.intc)

    def at(self, row: int) -> list[Label]:
        rows, codes = self.by_row
        start, stop = rows.searchsorted(np.array([row, row + 1], np.intc))
        return [self.labels[code] for code in codes[start:stop]]

    @cached_property
    def by_row(self) -> tuple[Column, Column]:
        order = np.argsort(self.rows, kind="stable")
        return self.rows[order], self.codes[order]

    def tally(self, mask: Mask | None = None) -> list[tuple[Label, int]]:
        """How often each label occurs in the chosen rows."""
        codes = self.codes if mask is None else self.codes[mask[self.rows]]
        counts = np.bincount(codes, minlength=len(self.labels)).tolist()
        return [(label, count) for label, count in zip(self.labels, counts, strict=True) if count]


class Coverage(NamedTuple):
    """How far findings, risk, kwWER and recall reach over some rows."""

    unchecked: int
    """Rows in a language without tables."""
    is_blind: bool
    """None was checked, so there is no such figure, not even zero."""


class SystemScores:
    def __init__(self, size: int) -> None:
        self.risk = np.zeros(size)
        self._columns: dict[str, Column] = {name: np.zeros(size, np.intc) for name in COUNTS}
        self._events: dict[type, Events[Any]] = {label_type: Events(size) for label_type in EVENTS}
        self.terms = self.events(TermEvent)
        self.findings = self.events(FindingEvent)

    def fill(self, rows: Sequence[int], batch: BatchScores) -> None:
        places = np.asarray(rows, np.intc)
        self.risk[places] = batch.risks
        for name, counts in batch.counts.items():
            self._columns[name][places] = counts
        for label_type, log in batch.events.items():
            self._events[label_type].extend(log, rows)

    def events(self, label_type: type[Label]) -> Events[Label]:
        return self._events[label_type]

    def __getitem__(self, name: str) -> Column:
        """A count for each row: one of `COUNTS`, a severity, or terms as in `hit:drug`."""
        if name not in self._columns:
            self._columns[name] = self._derive(name)
        return self._columns[name]

    def total(self, name: str, mask: Mask | None = None) -> int:
        return int((self[name] if mask is None else self[name][mask]).sum(dtype=np.int64))

    @property
    def checked(self) -> Mask:
        return np.equal(self["unchecked"], 0)

    def where_checked(self, column: Column) -> Column:
        """With NaN for unchecked rows, which then pass no comparison and sort last."""
        return np.where(self.checked, column, np.nan)

    def _derive(self, name: str) -> Column:
        if name in SEVERITIES:
            return self.findings.per_row(lambda finding: finding.severity == name)
        if name == "disputed":
            return self.findings.per_row(lambda one: one.disputed and one.severity != "minor")
        outcome, _, term_type = name.partition(":")
        statuses = {
            "said": ("hit", *MISSES),
            "hit": ("hit",),
            "missed": MISSES,
            "invented": ("invented",),
        }[outcome]
        return self.terms.per_row(
            lambda event: event.status in statuses and term_type in ("", event.type)
        )


def coverage(systems: Sequence[SystemScores], mask: Mask | None = None) -> Coverage:
    """A row counts as checked only if it was for each of these systems."""
    checked = np.logical_and.reduce([scores.checked for scores in systems])
    chosen = checked if mask is None else checked[mask]
    # A filter on findings leaves no rows of an unchecked corpus, and that is no all-clear.
    telling = chosen if len(chosen) else checked
    return Coverage(int(np.count_nonzero(~chosen)), len(telling) > 0 and not telling.any())
