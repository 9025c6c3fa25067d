"""The headline figures of one system, for a whole corpus or for a slice of it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from medwer_engine.evaluation.batch import Forgiveness, KeywordEvent
from medwer_engine.evaluation.columns import (
    WEIGHTED,
    Column,
    Coverage,
    Mask,
    SystemScores,
    coverage,
)
from medwer_engine.evaluation.evaluation import Evaluation
from medwer_engine.evaluation.metrics import METRICS, Metric, Rate
from medwer_engine.findings import KINDS, SERIOUS, SEVERITIES

_SERIOUS = ("disputed", "confirmed", "cleared")
COUNTED = (*SEVERITIES, *_SERIOUS, "sem_words")


@dataclass(frozen=True)
class Figures:
    utterances: int
    rates: dict[str, Rate]
    findings: dict[str, int] | None
    """By severity. None if no row was checked."""
    unchecked: int
    serious: dict[str, int] | None
    """Critical and major findings: `raised`, and of those `disputed`, `confirmed`, `cleared`."""
    words: int
    is_of_draft: bool
    """Its findings are then lower bounds, and most of its rates are not measured."""

    @property
    def coverage(self) -> Coverage:
        return Coverage(self.unchecked, self.findings is None)

    def has(self, metric: Metric) -> bool:
        """Whether the metric is measured, and has checked rows if it needs any."""
        is_blind = metric.needs_tables and self.findings is None
        return metric.is_measured(self.is_of_draft) and not is_blind


@dataclass(frozen=True)
class RecordingCounts:
    """A row that names no recording is one. What needs findings is None if none was checked."""

    total: int
    missing: int
    """They have speech, and the system gave no text for any of it."""
    with_critical: int | None
    with_serious: int | None
    """With such a finding that nobody has cleared."""
    worst: str | None
    """The one that adds most to `serious_rate`."""


@dataclass(frozen=True)
class Band:
    """Utterances whose WER is above `low` and at most `high`."""

    low: float | None
    high: float | None
    utterances: int


def figures(scores: SystemScores, mask: Mask | None = None) -> Figures:
    """One system's rates and counts of findings in the chosen rows."""
    size = len(scores.risk) if mask is None else int(mask.sum())
    rates = {key: metric.rate(scores, mask) for key, metric in METRICS.items()}
    counts = {name: scores.total(name, mask) for name in COUNTED}
    return figures_of(size, rates, counts, coverage([scores], mask), scores.is_of_draft)


def figures_of(
    size: int, rates: dict[str, Rate], counts: dict[str, int], reach: Coverage, is_of_draft: bool
) -> Figures:
    """Figures from sums that are already made, with no counts where nothing was checked."""
    if reach.is_blind:
        return Figures(size, rates, None, reach.unchecked, None, counts["sem_words"], is_of_draft)
    serious = {"raised": counts["critical"] + counts["major"]}
    serious |= {name: counts[name] for name in _SERIOUS}
    findings: dict[str, int] = {name: counts[name] for name in SEVERITIES}
    return Figures(
        size, rates, findings, reach.unchecked, serious, counts["sem_words"], is_of_draft
    )


def first_rows(evaluation: Evaluation) -> Column:
    """For each row, the first of its recording. A row that names none is its own."""
    firsts = np.arange(len(evaluation))
    for rows in evaluation.corpus.recordings.values():
        firsts[rows] = rows[0]
    return firsts


def recording_counts(
    evaluation: Evaluation, system: int, mask: Mask | None, verdicts_of: Sequence[str] = SERIOUS
) -> RecordingCounts:
    """How one system's errors are spread over the recordings that have any of the chosen rows."""
    scores = evaluation.scores[system]
    recordings = first_rows(evaluation)
    chosen = slice(None) if mask is None else mask

    def sums(column: Column) -> Column:
        return np.bincount(recordings[chosen], column[chosen], len(evaluation))

    total = int(np.count_nonzero(np.bincount(recordings[chosen])))
    missing = int(np.count_nonzero(sums(scores["sem_words"])[sums(scores["has_output"]) == 0]))
    if coverage([scores], mask).is_blind:
        return RecordingCounts(total, missing, None, None, None)
    serious, critical = (sums(scores.column(name, verdicts_of)) for name in WEIGHTED)
    worst = None
    if serious.any():
        row = int(np.where(serious == serious.max(), critical, -1).argmax())
        worst = evaluation.recording_of(row)[0] or evaluation.corpus.ids[row]
    with_critical, with_serious = (int(np.count_nonzero(own)) for own in (critical, serious))
    return RecordingCounts(total, missing, with_critical, with_serious, worst)


def wer_histogram(scores: SystemScores, mask: Mask | None = None) -> list[Band]:
    """How many of the chosen rows fall in each band of WER."""
    edges = [0, 0.05, 0.1, 0.15, 0.2, 0.3, 0.5, 1]
    rates = METRICS["wer"].per_row(scores)[slice(None) if mask is None else mask]
    counts = np.bincount(np.searchsorted(edges, rates[~np.isnan(rates)]), minlength=len(edges) + 1)
    bounds = zip([None, *edges], [*edges, None], counts.tolist(), strict=True)
    return [Band(*band) for band in bounds]


def findings_by_kind(scores: SystemScores, mask: Mask | None = None) -> dict[str, dict[str, int]]:
    """For every kind of finding, the count at each severity."""
    counts: dict[str, dict[str, int]] = {kind: dict.fromkeys(SEVERITIES, 0) for kind in KINDS}
    for finding, count in scores.findings.tally(mask):
        counts[finding.kind][finding.severity] += count
    return counts


def findings_by_rule(scores: SystemScores, mask: Mask | None = None) -> dict[str, dict[str, int]]:
    """The rules that raised any, those with the most of the gravest first."""
    counts: dict[str, dict[str, int]] = {}
    for finding, count in scores.findings.tally(mask):
        counts.setdefault(finding.rule, dict.fromkeys(SEVERITIES, 0))[finding.severity] += count
    return dict(sorted(counts.items(), key=lambda item: ([-n for n in item[1].values()], item[0])))


def keywords_by_category(scores: SystemScores, mask: Mask | None = None) -> dict[str, Rate]:
    """Keyword WER for each category, the largest category first."""
    errors: Counter[str] = Counter()
    keywords: Counter[str] = Counter()
    for event, count in scores.events(KeywordEvent).tally(mask):
        errors[event.category] += count * event.errors
        keywords[event.category] += count * event.keywords
    return {name: Rate(errors[name], total) for name, total in keywords.most_common()}


def forgiven_by_rule(scores: SystemScores, mask: Mask | None = None) -> dict[str, int]:
    """How many differences each rule forgave, the commonest first."""
    counts = Counter({event.rule: count for event, count in scores.events(Forgiveness).tally(mask)})
    return dict(counts.most_common())
