"""One system's results for a whole corpus, as columns that numpy can filter and add up."""

from array import array
from collections.abc import Callable
from functools import cached_property
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from medwer_engine.evaluation.batch import COUNTS, BatchScores, EventLog
from medwer_engine.findings import SEVERITIES
from medwer_engine.support.spans import MISSES, TermStatus

Column = NDArray[Any]
Mask = NDArray[np.bool_]
Label = TypeVar("Label")


class TermEvent(NamedTuple):
    term: str
    type: str
    status: TermStatus
    heard: str

    @property
    def is_miss(self) -> bool:
        return self.status in MISSES


class FindingEvent(NamedTuple):
    kind: str
    severity: str
    ref: str
    hyp: str
    why: str
    disputed: bool
    """Most systems agree with this one here, so the reference may be what is wrong."""
    earlier: int
    """How many identical findings come before it in its pair."""


class Confusion(NamedTuple):
    said: str
    heard: str


class Forgiveness(NamedTuple):
    rule: str


class KeywordEvent(NamedTuple):
    category: str
    keywords: int
    errors: int


class Events(Generic[Label]):
    """Things that happened in rows: each distinct label once, and two numbers an occurrence."""

    def __init__(self, label_type: Callable[..., Label], size: int) -> None:
        self.labels: list[Label] = []
        self._label_type = label_type
        self._size = size
        self._numbers: dict[Any, int] = {}
        self._rows = array("i")
        self._codes = array("i")

    @property
    def rows(self) -> Column:
        return np.frombuffer(self._rows, np.intc)

    @property
    def codes(self) -> Column:
        """For each occurrence, its place in `labels`."""
        return np.frombuffer(self._codes, np.intc)

    def extend(self, log: EventLog, first_row: int) -> None:
        for values, rows in log.items():
            code = self._numbers.get(values)
            if code is None:
                label = self._label_type(*values)
                code = self._numbers[label] = len(self.labels)
                self.labels.append(label)
            self._rows.extend([first_row + row for row in rows])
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


class SystemScores:
    def __init__(self, size: int) -> None:
        self.risk = np.zeros(size)
        self.terms = Events(TermEvent, size)
        self.protocol_terms = Events(TermEvent, size)
        self.findings = Events(FindingEvent, size)
        self.confusions = Events(Confusion, size)
        self.forgiven = Events(Forgiveness, size)
        self.keywords = Events(KeywordEvent, size)
        self._counts = np.zeros((len(COUNTS), size), np.intc)
        self._columns: dict[str, Column] = dict(zip(COUNTS, self._counts, strict=True))

    def fill(self, rows: slice, batch: BatchScores) -> None:
        self._counts[:, rows] = np.frombuffer(batch.counts, np.intc).reshape(-1, len(COUNTS)).T
        self.risk[rows] = batch.risks
        for name in ("terms", "protocol_terms", "findings", "confusions", "forgiven", "keywords"):
            getattr(self, name).extend(getattr(batch, name), rows.start)

    def __getitem__(self, name: str) -> Column:
        """A count for each row: one of `COUNTS`, a severity, or terms as in `hit:drug`."""
        if name not in self._columns:
            self._columns[name] = self._derive(name)
        return self._columns[name]

    def total(self, name: str, mask: Mask | None = None) -> int:
        return int((self[name] if mask is None else self[name][mask]).sum(dtype=np.int64))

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
