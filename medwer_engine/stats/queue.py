"""Findings in the order that a reviewer should see them."""

from typing import NamedTuple

import numpy as np

from medwer_engine.evaluation.batch import FindingEvent
from medwer_engine.evaluation.columns import Column, Mask, SystemScores
from medwer_engine.evaluation.metrics import Rate
from medwer_engine.findings import KINDS, SEVERITIES

_EDGE_PUNCTUATION = ' .,;:!?"“”…।'


class Queued(NamedTuple):
    row: int
    finding: FindingEvent
    group: int
    repeats: int
    """How many findings the group holds, this one included."""
    rank: int
    """Its place among its pair's findings."""


class FindingQueue:
    """Ranked by severity, with disputed findings last, then by kind and by the pair's risk.

    Repeats of one error follow the first.
    """

    def __init__(self, scores: SystemScores, chosen: Mask | None = None) -> None:
        """`chosen` is a mask over the findings."""
        self._scores, events = scores, scores.findings
        self._labels = events.labels
        if chosen is None:
            chosen = np.ones(len(events.rows), bool)
        rows, codes = events.rows[chosen], events.codes[chosen]

        alike: dict[tuple[str, ...], int] = {}
        likeness = [
            alike.setdefault((f.kind, f.severity, _plain(f.ref), _plain(f.hyp)), len(alike))
            for f in self._labels
        ]
        severities = events.severities[chosen]
        kinds = np.array([KINDS.index(f.kind) for f in self._labels], int)[codes]
        groups = np.array(likeness, int)[codes]
        worst = np.zeros(len(alike))
        np.maximum.at(worst, groups, scores.risk[rows])
        undisputed = np.zeros(len(alike), bool)
        undisputed[groups[~events.where(lambda finding: finding.disputed)[chosen]]] = True
        by_group = groups, -worst[groups], kinds, ~undisputed[groups], severities
        order = np.lexsort((events.ranks[chosen], rows, -scores.risk[rows], *by_group))

        self.rows: Column = rows[order]
        self._totals = np.bincount(severities, minlength=len(SEVERITIES)).tolist()
        self._occurrences = np.flatnonzero(chosen)[order]
        self._severities = severities[order]
        is_first = np.diff(groups[order], prepend=-1) != 0
        self.groups: Column = np.cumsum(is_first) - 1
        self.firsts: Column = np.flatnonzero(is_first)
        """Where each group starts."""
        self.sizes: Column = np.diff(self.firsts, append=len(order))

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, place: int) -> Queued:
        group = int(self.groups[place])
        events, occurrence = self._scores.findings, int(self._occurrences[place])
        finding, rank = events.label(occurrence), events.site(occurrence).rank
        return Queued(int(self.rows[place]), finding, group, int(self.sizes[group]), rank)

    def reviewed(self) -> dict[str, Rate]:
        """For each severity, how many of its findings have a verdict."""
        judged = self._severities[self._scores.verdicts[self._occurrences] > 0]
        done = np.bincount(judged, minlength=len(SEVERITIES)).tolist()
        return dict(zip(SEVERITIES, map(Rate, done, self._totals), strict=True))


def at_least(severity: str, scores: SystemScores, rows: Mask | None = None) -> Mask:
    """The findings in these rows that are this grave, or graver."""
    chosen: Mask = scores.findings.severities <= SEVERITIES.index(severity)
    return chosen if rows is None else chosen & rows[scores.findings.rows]


def _plain(text: str) -> str:
    return text.lower().strip(_EDGE_PUNCTUATION)
