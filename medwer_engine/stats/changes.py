"""What one system fixed and broke, compared with another."""

from dataclasses import dataclass
from math import comb
from weakref import WeakKeyDictionary

import numpy as np

from medwer_engine.evaluation.batch import FindingEvent, TermEvent
from medwer_engine.evaluation.columns import Column, Events, Mask, SystemScores, coverage
from medwer_engine.evaluation.evaluation import Evaluation
from medwer_engine.findings import SERIOUS
from medwer_engine.stats.regressions import new_findings

OUTCOMES = {
    "fixed": "had errors, and now has none",
    "better": "has fewer serious findings, or as many and fewer errors",
    "worse": "has more serious findings, or as many and more errors",
    "broken": "had no error, and now has some",
}
_LISTED_IN_ALL = 6_000
"""Shared among all pairs of systems."""
_FEWEST_LISTED = 5

_Misses = tuple[list[tuple[str, str]], Column, Column]
"""The missed terms with their types; then each miss's place among them, and its row."""
_MISSES: WeakKeyDictionary[Events[TermEvent], _Misses] = WeakKeyDictionary()


@dataclass(frozen=True)
class TermChange:
    term: str
    type: str
    fixed: int
    broken: int


@dataclass(frozen=True)
class ChangedFinding:
    row: int
    id: str
    finding: FindingEvent


@dataclass(frozen=True)
class Changes:
    """What needs tables covers the rows checked for both systems, and is None without any."""

    before: str
    after: str
    utterances: dict[str, int]
    """By outcome. A draft cannot tell which rows are right, and has none."""
    terms: list[TermChange] | None
    unchecked: int
    new_counts: dict[str, int] | None
    fixed_counts: dict[str, int] | None
    """How many findings, `critical` and `major`."""
    most_listed: int
    """Where the two lists stop. The critical findings come first."""
    new_findings: list[ChangedFinding] | None
    fixed_findings: list[ChangedFinding] | None


def outcomes(before: SystemScores, after: SystemScores) -> dict[str, Mask]:
    """Judged by each row's critical findings, then its major ones, then its errors.

    While a row has findings without a verdict, the verdicts can close a gap but not open one.
    """
    checked = before.checked & after.checked
    shift = after["sem_errors"] - before["sem_errors"]
    is_reviewed = before["judged:unreviewed"] + after["judged:unreviewed"] == 0
    for name in ("weighted_serious", "weighted_critical"):
        as_raised = after.column(name, ()) - before.column(name, ())
        as_judged = after[name] - before[name]
        graver = np.where(checked & (is_reviewed | (as_raised * as_judged > 0)), as_judged, 0)
        shift = np.where(graver, graver, shift)
    was_right, is_right = (own["sem_errors"] + own["uncleared"] == 0 for own in (before, after))
    return {
        "fixed": (shift < 0) & is_right,
        "better": (shift < 0) & ~is_right,
        "worse": (shift > 0) & ~was_right,
        "broken": (shift > 0) & was_right,
    }


def changes(
    evaluation: Evaluation, before: int | str, after: int | str, mask: Mask | None = None
) -> Changes:
    """How system `after` differs from `before` in the chosen rows. Each is a name or a number."""
    before, after = map(evaluation.system_number, (before, after))
    old, new = evaluation.scores[before], evaluation.scores[after]
    rows = np.ones(len(evaluation), bool) if mask is None else mask
    names = evaluation.names[before], evaluation.names[after]
    tally = {name: int((its & rows).sum()) for name, its in outcomes(old, new).items()}
    if evaluation.corpus.draft:
        tally = {}
    unchecked, is_blind = coverage([old, new], mask)
    most = max(_FEWEST_LISTED, _LISTED_IN_ALL // max(1, comb(len(evaluation.names), 2)))
    if is_blind:
        return Changes(*names, tally, None, unchecked, None, None, most, None, None)
    new_counts, added = _findings(evaluation, before, after, rows, most)
    fixed_counts, fixed = _findings(evaluation, after, before, rows, most)
    terms = _terms(old, new, rows & old.checked & new.checked)
    return Changes(*names, tally, terms, unchecked, new_counts, fixed_counts, most, added, fixed)


def _findings(
    evaluation: Evaluation, before: int, after: int, rows: Mask, most: int
) -> tuple[dict[str, int], list[ChangedFinding]]:
    events = evaluation.scores[after].findings
    chosen = np.flatnonzero(new_findings(evaluation, before, after) & rows[events.rows])
    severities, places = events.severities[chosen], events.rows[chosen]
    order = np.lexsort((events.ranks[chosen], places, severities))[:most]
    listed = [
        ChangedFinding(row, evaluation.corpus.ids[row], events.label(occurrence))
        for row, occurrence in zip(places[order].tolist(), chosen[order].tolist(), strict=True)
    ]
    counts = np.bincount(severities, minlength=2).tolist()
    return dict(zip(SERIOUS, counts, strict=True)), listed


def _terms(old: SystemScores, new: SystemScores, rows: Mask) -> list[TermChange]:
    numbers: dict[tuple[str, str], int] = {}
    misses = []
    for terms, codes, places in map(_misses, (old.terms, new.terms)):
        shared = np.array([numbers.setdefault(term, len(numbers)) for term in terms], np.int64)
        misses.append((shared[codes] * len(rows) + places)[rows[places]])
    cells, of_miss = np.unique(np.concatenate(misses), return_inverse=True)
    shifts = np.bincount(of_miss, np.repeat([-1, 1], list(map(len, misses))), len(cells))
    fixed, broken = (
        np.bincount(cells // len(rows), np.maximum(sign * shifts, 0), len(numbers)).astype(int)
        for sign in (-1, 1)
    )
    counts = zip(numbers, fixed.tolist(), broken.tolist(), strict=True)
    found = [TermChange(*term, ours, theirs) for term, ours, theirs in counts if ours or theirs]
    return sorted(found, key=lambda change: (-change.fixed - change.broken, change.term))


def _misses(events: Events[TermEvent]) -> _Misses:
    if events not in _MISSES:
        chosen = events.where(lambda event: event.is_miss)
        labels, codes = np.unique(events.codes[chosen], return_inverse=True)
        terms = [events.labels[label][:2] for label in labels.tolist()]
        _MISSES[events] = terms, codes, events.rows[chosen]
    return _MISSES[events]
