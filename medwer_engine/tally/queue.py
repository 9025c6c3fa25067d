"""Findings in the order that a reviewer should see them."""

from collections import Counter
from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np

from medwer_engine.evaluation.columns import Column, Mask, SystemScores
from medwer_engine.evaluation.events import FindingEvent
from medwer_engine.evaluation.metrics import Rate
from medwer_engine.findings import KINDS, SEVERITIES
from medwer_engine.review.marks import Mark, finding_key

_EDGE_PUNCTUATION = ' .,;:!?"“”…।'


class Queued(NamedTuple):
    row: int
    finding: FindingEvent
    group: int
    repeats: int
    """How many findings the group holds, this one included."""
    key: str
    """What a verdict on it is kept under."""


class FindingQueue:
    """Ranked by severity, with disputed findings last, then by kind and by the pair's risk.

    Repeats of one error follow the first.
    """

    def __init__(
        self,
        scores: SystemScores,
        mask: Mask | None = None,
        wanted: Callable[[FindingEvent], bool] = bool,
    ) -> None:
        events = scores.findings
        self._labels = events.labels
        chosen = events.where(wanted)
        if mask is not None:
            chosen &= mask[events.rows]
        rows, codes = events.rows[chosen], events.codes[chosen]

        alike: dict[tuple[str, ...], int] = {}
        likeness = [
            alike.setdefault((f.kind, f.severity, _plain(f.ref), _plain(f.hyp)), len(alike))
            for f in self._labels
        ]
        severities = np.array([SEVERITIES.index(f.severity) for f in self._labels], int)[codes]
        kinds = np.array([KINDS.index(f.kind) for f in self._labels], int)[codes]
        earlier = np.array([f.earlier for f in self._labels], int)[codes]
        groups = np.array(likeness, int)[codes]
        worst = np.zeros(len(alike))
        np.maximum.at(worst, groups, scores.risk[rows])
        undisputed = np.zeros(len(alike), bool)
        undisputed[groups[~events.where(lambda finding: finding.disputed)[chosen]]] = True
        by_group = groups, -worst[groups], kinds, ~undisputed[groups], severities
        order = np.lexsort((earlier, rows, -scores.risk[rows], *by_group))

        self.rows: Column = rows[order]
        totals = np.bincount(severities, minlength=len(SEVERITIES)).tolist()
        self._totals = dict(zip(SEVERITIES, totals, strict=True))
        self._codes = codes[order]
        is_first = np.diff(groups[order], prepend=-1) != 0
        self.groups: Column = np.cumsum(is_first) - 1
        self.firsts: Column = np.flatnonzero(is_first)
        """Where each group starts."""
        self.sizes: Column = np.diff(self.firsts, append=len(order))

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, place: int) -> Queued:
        group = int(self.groups[place])
        row, finding = int(self.rows[place]), self._labels[self._codes[place]]
        key = finding_key(finding.kind, finding.ref, finding.hyp, finding.earlier)
        return Queued(row, finding, group, int(self.sizes[group]), key)

    def reviewed(self, marks: Mapping[int, Mark]) -> dict[str, Rate]:
        """For each severity, how many of its findings have a verdict."""
        judged = {
            row: mark
            for row, mark in dict(marks).items()
            if (mark.verdict or mark.finding_verdicts) and not mark.stale
        }
        places = np.flatnonzero(np.isin(self.rows, list(judged))).tolist() if judged else []
        done = Counter(
            one.finding.severity
            for one in map(self.__getitem__, places)
            if judged[one.row].verdict_on(one.key)
        )
        return {name: Rate(done[name], total) for name, total in self._totals.items()}


def _plain(text: str) -> str:
    return text.lower().strip(_EDGE_PUNCTUATION)
