"""Every tally of an evaluation in one typed object: the source of every report."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations
from typing import Any, Self, TypedDict

import numpy as np

from medwer_engine.evaluation.batch import FindingEvent, ProtocolTermEvent, TermEvent
from medwer_engine.evaluation.columns import Mask, coverage
from medwer_engine.evaluation.evaluation import Evaluation
from medwer_engine.evaluation.metrics import FINDING_RATES, METRICS, Rate
from medwer_engine.review import Mark, Review, Standing, orphan_notices
from medwer_engine.review.places import Progress
from medwer_engine.stats import figures as tally
from medwer_engine.stats.audit import Audit, audit
from medwer_engine.stats.changes import Changes, changes
from medwer_engine.stats.costs import Costs, row_costs, with_stated
from medwer_engine.stats.draft import left_to_settle
from medwer_engine.stats.intervals import Interval
from medwer_engine.stats.queue import FindingQueue, at_least
from medwer_engine.stats.reviewed import Agreement, agreement, review_counts
from medwer_engine.stats.safest import Safest, safest
from medwer_engine.stats.sampling import Resampling
from medwer_engine.stats.significance import Comparison, Significance, reviewed_alike
from medwer_engine.stats.slices import Slice, served_worst, slice_fields, slices
from medwer_engine.stats.study import GateResult, Study
from medwer_engine.stats.terms import (
    ConfusionTally,
    TermRow,
    TermTally,
    confusions,
    term_grid,
    term_tallies,
    type_tallies,
)
from medwer_engine.stats.trends import Trend, trends
from medwer_engine.support.notices import Bearing, Notice, gravest_first

TOP_CONFUSIONS = 200
TOP_FINDINGS = 200
_WORST_ROWS = 10
_NAMED_ROWS = 3
_PROTOCOL_COUNTS = ("substitutions", "deletions", "insertions", "skipped")


@dataclass(frozen=True)
class TopFinding:
    row: int
    id: str
    finding: FindingEvent
    repeats: int
    risk: float
    verdict: str | None
    review: Mark


@dataclass(frozen=True)
class RankedRate:
    rate: Rate
    interval: Interval | None


@dataclass(frozen=True)
class SystemRates:
    """All that comparing systems takes, and quick to make."""

    name: str
    figures: tally.Figures
    intervals: dict[str, Interval | None]
    compared: dict[str, RankedRate]
    """The rates of findings, with only the verdicts that all the systems were given alike."""

    def as_compared(self) -> Self:
        """For a table that sets it beside the others."""
        rates = self.figures.rates | {key: own.rate for key, own in self.compared.items()}
        intervals = self.intervals | {key: own.interval for key, own in self.compared.items()}
        return replace(self, figures=replace(self.figures, rates=rates), intervals=intervals)

    @property
    def has_verdicts_left_out(self) -> bool:
        return any(own.rate != self.figures.rates[key] for key, own in self.compared.items())


@dataclass(frozen=True)
class SystemTallies(SystemRates):
    recordings: tally.RecordingCounts
    compared_recordings: tally.RecordingCounts
    """With the verdicts of `compared`."""
    protocol: dict[str, int]
    wer_histogram: list[tally.Band]
    findings_by_kind: dict[str, dict[str, int]]
    findings_by_rule: dict[str, dict[str, int]]
    terms_by_type: dict[str, TermTally]
    missed_terms: list[TermTally]
    missed_protocol_terms: list[TermTally]
    keywords_by_category: dict[str, Rate]
    forgiven: dict[str, int]
    confusions: list[ConfusionTally]


@dataclass(frozen=True)
class SystemSummary(SystemTallies):
    top_findings: list[TopFinding]
    """The head of the queue, minor findings aside."""
    worst_rows: list[int]
    review: dict[str, Any]
    audit: Audit | None
    """People's verdicts on a sample, as counts in the corpus. None until each stratum has some."""
    row_costs: Costs
    """Without the study's, which `Summary.costs` adds."""


class SuspectCounts(TypedDict):
    places: int
    """Where most systems agree against the reference."""
    suspect: int
    """The rows that have any."""
    disputed: int | None
    """Those where they do so at a finding. None if none of them was checked."""


@dataclass(frozen=True)
class Summary:
    settings: dict[str, Any]
    notices: list[Notice]
    """`settings` has them as text."""
    draft: Progress | None
    resampling: Resampling
    systems: list[SystemSummary]
    comparisons: list[Comparison]
    best: dict[str, list[str]]
    """By metric, the systems that cannot be told from the best."""
    safest: Safest
    changes: list[Changes]
    suspect_references: SuspectCounts
    terms: list[TermRow]
    protocol_terms: list[TermRow]
    slices: dict[str, list[Slice]]
    served_worst: dict[str, list[str]]
    """By field, a sentence for each system."""
    agreement: list[Agreement]
    orphaned_judgements: int
    unchecked_ids: list[str]
    """The first few rows that were not checked."""
    trends: list[Trend]
    """From the first system given to the last."""
    study: Study | None = None
    gates: Sequence[GateResult] = ()
    in_order: bool = False
    """Whether the systems' order means something, so that outputs keep it and show `trends`."""

    @cached_property
    def costs(self) -> dict[str, Costs]:
        """By system, its speed and cost."""
        return {own.name: with_stated(own.row_costs, own.name, self.study) for own in self.systems}


def summarize(
    evaluation: Evaluation,
    mask: Mask | None = None,
    group_by: str | None = None,
    review: Review | None = None,
    own_notices: Sequence[Notice] = (),
) -> Summary:
    """Every tally of the rows that `mask` chooses, with the review's verdicts applied."""
    standing = review.over(evaluation) if review else None
    evaluation = standing.evaluation if standing else evaluation
    orphaned = review.orphans() if review else []
    significance = Significance(evaluation, mask, group_by, standing)
    notices = [*own_notices, *evaluation.notices(), *orphan_notices(orphaned)]
    if (draft := significance.draft) and draft.left:
        notices.append(Notice(left_to_settle(draft), Bearing.MISLEADING))
    notices = gravest_first(notices)
    systems = range(len(evaluation.names))
    sliced = {
        name: slices(evaluation, name, sample=significance.sample)
        for name in slice_fields(evaluation)
    }
    return Summary(
        evaluation.provenance() | {"notices": list(map(str, notices))},
        notices,
        draft,
        significance.resampling,
        [_summary(significance, system, standing) for system in systems],
        significance.comparisons(),
        {key: significance.best(metric) for key, metric in METRICS.items()},
        safest(significance),
        [changes(evaluation, *pair, mask) for pair in combinations(systems, 2)],
        suspect_references(evaluation, mask),
        term_grid(evaluation.scores, mask),
        term_grid(evaluation.scores, mask, protocol=True),
        sliced,
        {name: served_worst(parts, name, evaluation.names) for name, parts in sliced.items()},
        agreement(standing, mask) if standing else [],
        len(orphaned),
        unchecked_ids(evaluation, mask),
        trends(significance),
    )


def system_rates(significance: Significance, system: int) -> SystemRates:
    """Of the rows that `significance` was weighed on."""
    return SystemRates(
        significance.evaluation.names[system],
        tally.figures(significance.evaluation.scores[system], significance.mask),
        {key: significance.interval(system, metric) for key, metric in METRICS.items()},
        {
            metric.key: RankedRate(*significance.ranked_by(system, metric))
            for metric in FINDING_RATES
        },
    )


def system_tallies(significance: Significance, system: int) -> SystemTallies:
    """One system's rates with all its breakdowns, but nothing of the review."""
    scores, mask = significance.evaluation.scores[system], significance.mask
    evaluation = significance.evaluation
    alike = reviewed_alike(evaluation.scores, mask)
    missed, missed_in_protocol = (
        [term for term in term_tallies(scores, kind, mask) if term.missed or term.invented]
        for kind in (TermEvent, ProtocolTermEvent)
    )
    return SystemTallies(
        **vars(system_rates(significance, system)),
        recordings=tally.recording_counts(evaluation, system, mask),
        compared_recordings=tally.recording_counts(evaluation, system, mask, alike),
        protocol={
            name: scores.total(name, mask) for name in _PROTOCOL_COUNTS if not scores.is_of_draft
        },
        wer_histogram=[] if scores.is_of_draft else tally.wer_histogram(scores, mask),
        findings_by_kind=tally.findings_by_kind(scores, mask),
        findings_by_rule=tally.findings_by_rule(scores, mask),
        terms_by_type=type_tallies(scores, mask),
        missed_terms=missed,
        missed_protocol_terms=missed_in_protocol,
        keywords_by_category={} if scores.is_of_draft else tally.keywords_by_category(scores, mask),
        forgiven=tally.forgiven_by_rule(scores, mask),
        confusions=confusions(scores, mask, TOP_CONFUSIONS),
    )


def unchecked_ids(evaluation: Evaluation, mask: Mask | None) -> list[str]:
    """Of the first few chosen rows that were not checked for some system."""
    unchecked = np.any([scores["unchecked"] for scores in evaluation.scores], axis=0)
    rows = np.flatnonzero(unchecked if mask is None else unchecked & mask)[:_NAMED_ROWS]
    return [evaluation.corpus.ids[row] for row in rows.tolist()]


def suspect_references(evaluation: Evaluation, mask: Mask | None = None) -> SuspectCounts:
    """Counts of the chosen rows in which most systems agree against the reference."""

    def rows(name: str) -> Mask:
        found = np.asarray(np.any([scores[name] for scores in evaluation.scores], axis=0))
        return found if mask is None else found & mask

    suspect = rows("suspect")
    is_blind = all(coverage([scores], suspect).is_blind for scores in evaluation.scores)
    disputed = None if is_blind else int(rows("disputed").sum())
    places = np.max([scores["suspect"] for scores in evaluation.scores], axis=0)[suspect].sum()
    return {"places": int(places), "suspect": int(suspect.sum()), "disputed": disputed}


def _summary(significance: Significance, system: int, standing: Standing | None) -> SystemSummary:
    scores, mask = significance.evaluation.scores[system], significance.mask
    marks = dict(standing.marks[system]) if standing else {}
    risk = scores.risk if mask is None else np.where(mask, scores.risk, 0)
    worst = np.argsort(-risk, kind="stable")[:_WORST_ROWS].tolist()
    return SystemSummary(
        **vars(system_tallies(significance, system)),
        top_findings=_top_findings(significance.evaluation, system, mask, marks),
        worst_rows=[row for row in worst if risk[row] > 0],
        review=review_counts(scores, marks, mask),
        audit=None if (judged := significance.samples[system]) is None else audit(judged),
        row_costs=row_costs(significance.evaluation, system, mask),
    )


def _top_findings(
    evaluation: Evaluation, system: int, mask: Mask | None, marks: dict[int, Mark]
) -> list[TopFinding]:
    scores = evaluation.scores[system]
    queue = FindingQueue(scores, at_least("major", scores, mask))
    return [
        TopFinding(
            row,
            evaluation.corpus.ids[row],
            finding,
            repeats,
            float(scores.risk[row]),
            marks.get(row, Mark()).on(rank).verdict,
            marks.get(row, Mark()),
        )
        for row, finding, _, repeats, rank in map(
            queue.__getitem__, range(min(len(queue), TOP_FINDINGS))
        )
    ]
