"""One system's results for a whole corpus, as columns that numpy can filter and add up."""

from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Mapping, Sequence
from copy import copy
from functools import cached_property
from itertools import chain, compress, filterfalse
from typing import Any, Generic, NamedTuple, Self, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from medwer_engine.evaluation.batch import (
    COUNTS,
    EVENTS,
    BatchScores,
    EventLog,
    FindingEvent,
    Site,
    TermEvent,
)
from medwer_engine.findings import SERIOUS, SEVERITIES
from medwer_engine.support.spans import MISSES

Column = NDArray[Any]
Mask = NDArray[np.bool_]
Label = TypeVar("Label")

JUDGED = ("unreviewed", "no_impact", "minor", "significant", "reference_wrong", "unsure")
"""What a finding can be to its reviewers."""
_CLEARING = ["no_impact", "reference_wrong"]
_JUDGED_COUNTS = {
    **{f"judged:{name}": [name] for name in JUDGED},
    "confirmed": ["minor", "significant"],
    "cleared": _CLEARING,
    "uncleared": ["unreviewed", "unsure", "minor", "significant"],
}
"""The counts of serious findings, by the verdicts that they take."""
WEIGHTED = {"weighted_serious": SERIOUS, "weighted_critical": SERIOUS[:1]}
"""The numerators of the rates of findings, by the severities that they take."""
_TERM_COUNTS = {
    "said": ("hit", *MISSES),
    "hit": ("hit",),
    "missed": MISSES,
    "invented": ("invented",),
}
"""The counts of terms, by the statuses that they take. A name such as `hit:drug` adds a type."""


class Events(Generic[Label]):
    """Things that happened in rows: each distinct label once, and two numbers an occurrence."""

    def __init__(self, label_type: type[Label], size: int) -> None:
        self.labels: list[Label] = []
        self._label_type, self._size = label_type, size
        self._numbers: dict[object, int] = {}
        self._rows = array("i")
        self._codes = array("i")

    @property
    def rows(self) -> Column:
        return np.frombuffer(self._rows, np.intc)

    @property
    def codes(self) -> Column:
        """For each occurrence, its place in `labels`."""
        return np.frombuffer(self._codes, np.intc)

    def extend(self, log: EventLog, batch_rows: Column) -> None:
        """Adds a batch's occurrences. `batch_rows` are its rows in the corpus."""
        numbers = self._numbers
        for fields in filterfalse(numbers.__contains__, log.labels):
            self.labels.append(label := self._label_type(*fields))
            numbers[label] = len(numbers)
        codes = np.fromiter(map(numbers.__getitem__, log.labels), np.intc)
        self._rows.frombytes(batch_rows.take(log.rows).tobytes())
        self._codes.frombytes(codes.take(log.codes).tobytes())

    def within(self, mask: Mask) -> Self:
        """A copy with only these rows' occurrences, which can be extended."""
        other = type(self)(self._label_type, self._size)
        other.labels, other._numbers = self.labels.copy(), self._numbers.copy()
        chosen = mask[self.rows]
        other._rows.frombytes(self.rows[chosen].tobytes())
        other._codes.frombytes(self.codes[chosen].tobytes())
        return other

    def where(self, test: Callable[[Label], object]) -> Mask:
        """Which occurrences have a label that passes."""
        passes = np.fromiter(map(bool, map(test, self.labels)), bool, len(self.labels))
        return passes[self.codes]

    def per_row(self, test: Callable[[Label], object]) -> Column:
        """How many occurrences each row has whose label passes."""
        return self.count(self.where(test))

    def count(self, chosen: Mask) -> Column:
        """How many of the chosen occurrences each row has."""
        return np.bincount(self.rows[chosen], minlength=self._size).astype(np.intc)

    def label(self, occurrence: int) -> Label:
        """The label of an occurrence."""
        return self.labels[self._codes[occurrence]]

    def at(self, row: int) -> list[Label]:
        """The labels of a row's occurrences."""
        return list(map(self.label, self.in_row(row)))

    def in_row(self, row: int) -> list[int]:
        """A row's occurrences, in order."""
        rows, occurrences = self.by_row
        # numpy's search drops the GIL so often that a thread of such calls starves the screen's.
        start, stop = bisect_left(rows.data, row), bisect_right(rows.data, row)
        return list(occurrences[start:stop].tolist())

    @cached_property
    def by_row(self) -> tuple[Column, Column]:
        """The rows of all occurrences, sorted, and the occurrences in that order."""
        order = self._row_order().astype(np.intc)
        return self.rows[order], order

    def _row_order(self) -> Column:
        return np.argsort(self.rows, kind="stable")

    def tally(self, mask: Mask | None = None) -> list[tuple[Label, int]]:
        """How often each label occurs in the chosen rows."""
        codes = self.codes if mask is None else self.codes[mask[self.rows]]
        counts = np.bincount(codes, minlength=len(self.labels)).tolist()
        return [(label, count) for label, count in zip(self.labels, counts, strict=True) if count]


class FindingEvents(Events[FindingEvent]):
    """With each occurrence's `Site`. Within a row they come in the order of its findings."""

    def __init__(self, label_type: type[FindingEvent], size: int) -> None:
        super().__init__(label_type, size)
        self.speakers: list[str | None] = []
        self._sites = array("i")
        self._confidences = array("d")

    def extend(self, log: EventLog, batch_rows: Column) -> None:
        super().extend(log, batch_rows)
        sites, speakers, confidences = log.details or ((), (), ())
        self._sites.extend(chain.from_iterable(sites))
        self.speakers += speakers
        self._confidences.extend(confidences)

    def within(self, mask: Mask) -> Self:
        other, chosen = super().within(mask), mask[self.rows]
        sites = np.frombuffer(self._sites, np.intc).reshape(-1, len(Site._fields))
        other._sites.frombytes(sites[chosen].tobytes())
        other._confidences.frombytes(self.confidences[chosen].tobytes())
        other.speakers = list(compress(self.speakers, chosen.tolist()))
        return other

    def site(self, occurrence: int) -> Site:
        """Where an occurrence stands in its pair."""
        width = len(Site._fields)
        return Site._make(self._sites[occurrence * width : (occurrence + 1) * width])

    @property
    def ranks(self) -> Column:
        return np.frombuffer(self._sites, np.intc)[:: len(Site._fields)]

    @property
    def confidences(self) -> Column:
        """NaN where the recogniser gave none."""
        return np.frombuffer(self._confidences, np.double)

    @cached_property
    def severities(self) -> Column:
        """For each occurrence, its place in `SEVERITIES`."""
        return np.array([SEVERITIES.index(f.severity) for f in self.labels], np.int8)[self.codes]

    @property
    def unrated(self) -> Mask:
        return np.equal(self.severities, SEVERITIES.index("unrated"))

    @cached_property
    def weights(self) -> Column:
        return np.array([finding.weight for finding in self.labels], np.intc)[self.codes]

    @cached_property
    def passages(self) -> Column:
        return np.array([f.particulars.passage for f in self.labels], np.int64)[self.codes]

    def _row_order(self) -> Column:
        return np.lexsort((self.ranks, self.rows))


class Coverage(NamedTuple):
    """How far findings, risk, medical-WER, kwWER and recall reach over some rows."""

    unchecked: int
    """Rows in a language without tables."""
    is_blind: bool
    """None was checked, so there is no such figure, not even zero."""


class SystemScores:
    """One system's counts, events, risks and verdicts, for every row."""

    is_of_draft = False
    """They were scored against the systems' own vote."""

    def __init__(self, size: int, is_of_draft: bool = False) -> None:
        self.is_of_draft = is_of_draft
        self.risk = np.zeros(size)
        self._columns: dict[str, Column] = {name: np.zeros(size, np.intc) for name in COUNTS}
        self._events: dict[type, Events[Any]] = {kind: Events(kind, size) for kind in EVENTS}
        self._events[FindingEvent] = FindingEvents(FindingEvent, size)
        self._verdicts: Column | None = None
        self._judged_columns: dict[str, Column] = {}
        self._term_rows: dict[str, Column] = {}

    def within(self, mask: Mask) -> "SystemScores":
        """A copy in which the other rows are still to be scored."""
        other = SystemScores(0, self.is_of_draft)
        other.risk = self.risk * mask
        other._columns = {name: self._columns[name] * mask for name in COUNTS}
        other._events = {kind: events.within(mask) for kind, events in self._events.items()}
        return other

    @property
    def terms(self) -> Events[TermEvent]:
        return self._events[TermEvent]

    @property
    def findings(self) -> FindingEvents:
        return cast(FindingEvents, self._events[FindingEvent])

    def unjudged_copy(self) -> "SystemScores":
        """Shares all but the verdicts, so that a review leaves these scores as they are."""
        other = copy(self)
        other._verdicts, other._judged_columns = None, {}
        return other

    @property
    def verdicts(self) -> Column:
        """For each finding, its place in `JUDGED`."""
        if self._verdicts is None:
            self._verdicts = np.zeros(len(self.findings.rows), np.int8)
        return self._verdicts

    def judge(self, row: int, verdicts: Mapping[int, str | None]) -> None:
        """Sets the verdicts of a row's findings, by their place in it."""
        for rank, occurrence in enumerate(self.findings.in_row(row)):
            self.verdicts[occurrence] = JUDGED.index(verdicts.get(rank) or "unreviewed")
        self._judged_columns = {}

    def fill(self, rows: Sequence[int], batch: BatchScores) -> None:
        """Stores a batch's results in these rows."""
        places = np.asarray(rows, np.intc)
        if self.is_of_draft:
            batch = _undisputed(batch)
        self.risk[places] = batch.risks
        for name, counts in batch.counts.items():
            if any(counts):  # A column that stays zero takes no memory.
                self._columns[name][places] = counts
        for label_type, log in batch.events.items():
            self._events[label_type].extend(log, places)

    def events(self, label_type: type[Label]) -> Events[Label]:
        """All the events of one type."""
        return self._events[label_type]

    def __getitem__(self, name: str) -> Column:
        """A count for each row: of `COUNTS`, of findings, or of terms as in `hit:drug`."""
        is_judged = name in _JUDGED_COUNTS or name in WEIGHTED
        columns = self._judged_columns if is_judged else self._columns
        if name not in columns:
            columns[name] = self._derive(name)
        return columns[name]

    def total(self, name: str, mask: Mask | None = None) -> int:
        """The sum of a count over the chosen rows, or over all."""
        # These change with every verdict, so no column is made.
        if name in _JUDGED_COUNTS or name in WEIGHTED:
            counts = self.judged(name) if name in _JUDGED_COUNTS else self._weights(name, SERIOUS)
            return int((counts if mask is None else counts[mask[self.findings.rows]]).sum())
        if (rows := self._rows_of_terms(name)) is not None:
            return len(rows) if mask is None else int(np.count_nonzero(mask[rows]))
        return int((self[name] if mask is None else self[name][mask]).sum(dtype=np.int64))

    @property
    def checked(self) -> Mask:
        return np.equal(self["unchecked"], 0)

    def where_checked(self, column: Column) -> Column:
        """With NaN for unchecked rows, which then pass no comparison and sort last."""
        return np.where(self.checked, column, np.nan)

    def are_cleared(self, occurrences: Column) -> Mask:
        """Which of these findings, of any severity, reviewers have cleared."""
        return np.isin(self.verdicts[occurrences], list(map(JUDGED.index, _CLEARING)))

    def judged(self, name: str) -> Mask:
        """Which findings count as `uncleared`, `confirmed` and so on."""
        counts = np.array([verdict in _JUDGED_COUNTS[name] for verdict in JUDGED])
        return np.asarray(counts[self.verdicts] & (self.findings.severities < len(SERIOUS)))

    def column(self, name: str, verdicts_of: Sequence[str] = SERIOUS) -> Column:
        """`self[name]`, but a rate of findings heeds only the verdicts at these severities."""
        size = len(self.risk)
        if name in WEIGHTED:
            weights = self._weights(name, verdicts_of)
            return np.bincount(self.findings.rows, weights, size).astype(np.intc)
        if (rows := self._rows_of_terms(name)) is not None:
            return np.bincount(rows, minlength=size).astype(np.intc)
        return self[name]

    def _rows_of_terms(self, name: str) -> Column | None:
        """If this is a count of terms, the row of each. Its column would be nearly all zeros."""
        outcome, _, term_type = name.partition(":")
        if (statuses := _TERM_COUNTS.get(outcome)) is None:
            return None
        if name not in self._term_rows:
            chosen = self.terms.where(lambda t: t.status in statuses and term_type in ("", t.type))
            self._term_rows[name] = self.terms.rows[chosen]
        return self._term_rows[name]

    def _weights(self, name: str, verdicts_of: Sequence[str]) -> Column:
        events = self.findings
        is_heeded = np.array([severity in verdicts_of for severity in SEVERITIES])
        cleared = self.judged("cleared") & is_heeded[events.severities]
        weights = events.weights
        if len(passages := events.passages[cleared & (weights > 0) & (events.passages > 0)]):
            # What stood in a cleared passage counts for itself again.
            weights = np.maximum(weights, np.isin(events.passages, passages))
        return np.where(~cleared & (events.severities < len(WEIGHTED[name])), weights, 0)

    def _derive(self, name: str) -> Column:
        if name in WEIGHTED or name.partition(":")[0] in _TERM_COUNTS:
            return self.column(name)
        if name in SEVERITIES:
            return self.findings.count(self.findings.severities == SEVERITIES.index(name))
        if name in _JUDGED_COUNTS:
            return self.findings.count(self.judged(name))
        if name == "checked_words":
            return self["sem_words"] * self.checked
        if name == "disputed":
            return self.findings.per_row(lambda event: event.disputed and event.severity in SERIOUS)
        raise KeyError(name)


def _undisputed(batch: BatchScores) -> BatchScores:
    """The systems have had their vote on a draft. Where most differ from it, a listener won."""
    log = batch.events[FindingEvent]
    labels = [FindingEvent(*fields)._replace(disputed=False) for fields in log.labels]
    return batch._replace(
        counts={name: counts for name, counts in batch.counts.items() if name != "suspect"},
        events={**batch.events, FindingEvent: log._replace(labels=[*labels])},
    )


def coverage(systems: Sequence[SystemScores], mask: Mask | None = None) -> Coverage:
    """Of the chosen rows. One counts as checked only if it was for each of these systems."""
    checked = np.logical_and.reduce([scores.checked for scores in systems])
    chosen = checked if mask is None else checked[mask]
    # A filter on findings leaves no rows of an unchecked corpus, and that is no all-clear.
    deciding = chosen if len(chosen) else checked
    return Coverage(int(np.count_nonzero(~chosen)), len(deciding) > 0 and not deciding.any())
