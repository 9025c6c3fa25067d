"""Findings in the order that a reviewer should see them."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from medwer_engine.evaluation.batch import FindingEvent
from medwer_engine.evaluation.columns import Column, Mask, SystemScores
from medwer_engine.evaluation.metrics import Rate
from medwer_engine.findings import FINDING_RULES, KINDS, SEVERITIES

_EDGE_PUNCTUATION = ' .,;:!?"“”…।'
_RULE_PLACES = {name: place for place, name in enumerate(FINDING_RULES)}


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

    Unrated ones go by rule instead of kind. Repeats of one error follow the first.
    """

    def __init__(
        self,
        scores: SystemScores,
        chosen: Mask | None = None,
        places: Mapping[int, float] | None = None,
    ) -> None:
        """`chosen` is a mask over the findings. A sample's `places` give its order instead."""
        self._scores, events = scores, scores.findings
        if chosen is None:
            chosen = np.ones(len(events.rows), bool)
        rows = events.rows[chosen]
        used, codes = np.unique(events.codes[chosen], return_inverse=True)
        labels = [events.labels[code] for code in used.tolist()]

        alike: dict[tuple[int, str, str, str], int] = {}
        likeness = [
            alike.setdefault((_place(f), f.severity, _plain(f.ref), _plain(f.hyp)), len(alike))
            for f in labels
        ]
        severities = events.severities[chosen]
        kinds = np.array([_place(f) for f in labels], int)[codes]
        groups = np.array(likeness, int)[codes]
        worst = np.zeros(len(alike))
        np.maximum.at(worst, groups, scores.risk[rows])
        undisputed = np.zeros(len(alike), bool)
        undisputed[groups[~np.array([f.disputed for f in labels], bool)[codes]]] = True
        by_group = groups, -worst[groups], kinds, ~undisputed[groups], severities
        order = np.lexsort((events.ranks[chosen], rows, -scores.risk[rows], *by_group))
        if places is not None:
            groups = np.arange(len(rows))
            order = np.argsort([places.get(at, 1) for at in np.flatnonzero(chosen).tolist()])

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


def _place(finding: FindingEvent) -> int:
    """Among those of its severity. The unrated rules are listed from the likeliest to mislead."""
    if finding.severity == "unrated":
        return _RULE_PLACES[finding.rule]
    return KINDS.index(finding.kind)


def _plain(text: str) -> str:
    return text.lower().strip(_EDGE_PUNCTUATION)
