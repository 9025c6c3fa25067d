"""What chance leaves open: each rate's interval, and which gaps between systems are real."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, combinations_with_replacement

import numpy as np

from medwer_engine.evaluation.columns import (
    WEIGHTED,
    Column,
    Coverage,
    Mask,
    SystemScores,
    coverage,
)
from medwer_engine.evaluation.evaluation import Evaluation
from medwer_engine.evaluation.metrics import FINDING_RATES, METRICS, NOT_MEASURED, Metric, Rate
from medwer_engine.findings import SERIOUS
from medwer_engine.review import Standing
from medwer_engine.stats.audit import CONFIRMING, SIGNIFICANT, Judged, has_fewer, judged_strata
from medwer_engine.stats.draft import draft_progress
from medwer_engine.stats.intervals import (
    Interval,
    Moments,
    gap_intervals,
    interval,
    rate_intervals,
)
from medwer_engine.stats.permutation_test import FEWEST_UNITS, real_gaps
from medwer_engine.stats.sampling import SamplingUnits
from medwer_engine.support.memo import Memo
from medwer_engine.support.wording import counted

Severities = tuple[str, ...]
"""Those whose verdicts count in a figure."""
NOT_SETTLED = "not settled"
NO_WINNER = "No winner is named until every place is settled."
AS_RAISED = "Verdicts are left out where the systems were not reviewed alike."


@dataclass(frozen=True)
class Comparison:
    a: str
    b: str
    metric: str
    difference: float | None
    """a minus b."""
    low: float | None
    high: float | None
    better: str | None
    """The better system, if the gap is real."""
    enough_data: bool
    sentence: str
    unchecked: int
    """Rows that this metric leaves out, for either system."""
    checked: bool
    """False if it leaves out every row."""
    verdicts_left_out: bool
    """Reviewers cleared findings that still count here, as the two were not reviewed alike."""
    withheld: str | None
    """Why a draft names no better system: `NOT_MEASURED` or `NOT_SETTLED`."""


def reviewed_alike(systems: Sequence[SystemScores], mask: Mask | None) -> Severities:
    """The severities whose verdicts count where all these systems stand side by side."""
    return _alike([_wholly_reviewed(scores, mask) for scores in systems])


def _alike(reviewed: Sequence[set[str]]) -> Severities:
    """A system that stands alone keeps all its verdicts."""
    return tuple(s for s in SERIOUS if len(reviewed) < 2 or all(s in own for own in reviewed))


def _wholly_reviewed(scores: SystemScores, mask: Mask | None) -> set[str]:
    return set[str](SERIOUS) - _severities(scores, "judged:unreviewed", mask)


def _severities(scores: SystemScores, judged: str, mask: Mask | None) -> set[str]:
    """Those of which the chosen rows have such a finding."""
    chosen = scores.judged(judged)
    if mask is not None:
        chosen &= mask[scores.findings.rows]
    # A plain `np.unique` would import `numpy.ma`, which slows a small report.
    return {SERIOUS[at] for at in np.flatnonzero(np.bincount(scores.findings.severities[chosen]))}


class _Measured:
    """One metric, for every system."""

    def __init__(
        self, metric: Metric, verdicts_of: Severities, evaluation: Evaluation, sample: SamplingUnits
    ) -> None:
        columns = [metric.columns(own, verdicts_of) for own in evaluation.scores]
        self.parts = np.array([sample.sums(part) for part, _ in columns])
        self.wholes = np.array([sample.sums(whole) for _, whole in columns])
        sums = Moments.of(self.parts, self.wholes)
        self.rates = [Rate(int(part), int(whole)) for part, whole in np.transpose(sums[:2])]
        self.units: list[int] = sums.units.tolist()
        self.intervals = list(map(interval, *rate_intervals(sums, metric.higher_is_better)))
        if evaluation.corpus.draft:  # The true rate may lie above any interval of a lower bound.
            self.intervals = [None] * len(columns)
        self.lows, self.highs = gap_intervals(self.parts, self.wholes, metric.higher_is_better)


class Significance:
    """Compares like with like: verdicts count at a severity that is wholly reviewed for both."""

    def __init__(
        self,
        evaluation: Evaluation,
        mask: Mask | None = None,
        group_by: str | None = None,
        standing: Standing | None = None,
    ) -> None:
        self._standing = standing
        self.evaluation, self.mask = evaluation, mask
        self.draft = draft_progress(evaluation)
        self.is_settled = not self.draft or (not self.draft.left and evaluation.scored is None)
        """Until a draft is, in every row, the vote favours whichever systems are alike."""
        self.metrics = [m for m in METRICS.values() if m.is_measured(bool(self.draft))]
        self.sample = sample = SamplingUnits(evaluation, mask, group_by)
        self.resampling = sample.resampling
        self._measured = Memo[tuple[Metric, Severities], _Measured](
            lambda key: _Measured(*key, evaluation, sample)
        )
        self._systems = range(len(evaluation.names))
        self._reviewed = [_wholly_reviewed(scores, mask) for scores in evaluation.scores]
        self._cleared = [_severities(scores, "cleared", mask) for scores in evaluation.scores]
        self._coverage = Memo[tuple[int, int], Coverage](
            lambda pair: coverage([evaluation.scores[system] for system in pair], mask)
        )

    @cached_property
    def samples(self) -> list[list[Judged] | None]:
        """For each system, its strata if each has a judged sample."""
        standing = self._standing
        return [judged_strata(standing, n, self.mask) if standing else None for n in self._systems]

    def has_fewer_judged(self, a: int, b: int) -> list[bool]:
        """Whether the samples show that `a` has fewer confirmed errors, and significant ones."""
        ours, theirs, size = self.samples[a] or (), self.samples[b] or (), len(self._systems)
        tests = 2 * size * (size - 1)
        return [
            has_fewer(ours, theirs, counted, self.sample, len(self.evaluation), tests)
            for counted in (CONFIRMING, SIGNIFICANT)
        ]

    def interval(self, system: int, metric: Metric) -> Interval | None:
        """Of the system's own rate, with all its verdicts."""
        return self._measured[metric, self._verdicts_of(metric, ())].intervals[system]

    def ranked_by(self, system: int, metric: Metric) -> tuple[Rate, Interval | None]:
        """The rate that stands beside all the other systems', and its interval."""
        measured = self._among(metric, self._systems)
        return measured.rates[system], measured.intervals[system]

    def leaves_out_verdicts(self, metric: Metric, systems: Iterable[int]) -> bool:
        """Whether a finding that reviewers cleared still counts when these are compared."""
        systems = list(systems)
        ignored = set(self._verdicts_of(metric, ())) - set(self._verdicts_of(metric, systems))
        return any(ignored & self._cleared[system] for system in systems)

    def compare(self, a: int, b: int, metric: Metric) -> Comparison:
        """The gap between two systems on one metric, with its interval and a sentence."""
        names, measured = self.evaluation.names, self._among(metric, (a, b))
        first, second = measured.rates[a].value, measured.rates[b].value
        difference = None if first is None or second is None else first - second
        ends = interval(measured.lows[a, b], measured.highs[a, b])
        low, high = ends or (None, None)
        enough = min(measured.units[a], measured.units[b]) >= FEWEST_UNITS
        unchecked, is_blind = self._coverage[a, b] if metric.needs_tables else Coverage(0, False)
        winner, withheld = None, None
        if metric not in self.metrics:
            withheld, sentence = NOT_MEASURED, f"{metric.label}: {NOT_MEASURED}."
        elif is_blind:
            difference, low, high, enough = None, None, None, False
            sentence = f"{metric.label}: not checked."
        elif not self.is_settled:
            withheld, low, high = NOT_SETTLED, None, None
            sentence = f"{metric.label}: {NOT_SETTLED}. {NO_WINNER}"
        elif difference is None:
            sentence = f"{metric.label}: there are no {metric.unit} to compare on."
        elif ends is None or not enough:
            sentence = f"{metric.label}: too little data to tell {names[a]} from {names[b]}."
        else:
            size, least, most = (f"{end * metric.per:+.2f}" for end in (difference, *ends))
            unit = "points" if metric.per == 100 else f"per {metric.per:,} {metric.unit}"
            gap = f"{names[a]} minus {names[b]} is {size} {unit} ({least} to {most})"
            if (winner := self.winner(a, b, metric)) is not None:
                verdict = f"{names[winner]} is better, by more than chance would explain"
            elif ends[0] > 0 or ends[1] < 0:
                verdict = "the gap could be chance, among so many comparisons"
            else:
                verdict = "the gap could be chance"
            sentence = f"{metric.label}: {verdict}; {gap}."
        if unchecked and not is_blind:
            sentence += f" {counted(unchecked, 'row')} not checked."
        if is_as_raised := self.leaves_out_verdicts(metric, (a, b)):
            sentence += f" {AS_RAISED}"
        return Comparison(
            *(names[a], names[b], metric.key, difference, low, high),
            *(None if winner is None else names[winner], enough, sentence, unchecked, not is_blind),
            is_as_raised,
            withheld,
        )

    def comparisons(self) -> list[Comparison]:
        """Those of speakers only where a system has any."""
        pairs = combinations(self._systems, 2)
        metrics = [m for m in self.metrics if not m.needs_speakers or self.ranked(m)]
        return [self.compare(a, b, metric) for a, b in pairs for metric in metrics]

    def winner(self, a: int, b: int, metric: Metric) -> int | None:
        """The better of two systems, or None if their gap could be chance."""
        key = metric, self._verdicts_of(metric, (a, b))
        measured = self._measured[key]
        is_higher, is_lower = measured.lows[a, b] > 0, measured.highs[a, b] < 0
        if not self.is_settled or not (is_higher or is_lower) or not self._real[key][a, b]:
            return None
        return a if is_higher == metric.higher_is_better else b

    def ranked(self, metric: Metric) -> list[int]:
        """The systems that have this rate, the best first unless a draft is unsettled."""
        sign = -1 if metric.higher_is_better else 1
        rates = [rate.value for rate in self._among(metric, self._systems).rates]
        known = [(sign * rate, system) for system, rate in enumerate(rates) if rate is not None]
        return [system for _, system in (sorted(known) if self.is_settled else known)]

    def best(self, metric: Metric) -> list[str]:
        """The system with the best rate, and all that cannot be told from it."""
        order = self.ranked(metric) if self.is_settled else []
        # Between two that were both reviewed, the verdicts may overturn that order.
        unbeaten = (a for a in order if all(self.winner(a, b, metric) != b for b in order))
        leader = next(unbeaten, order[0] if order else 0)
        return [self.evaluation.names[n] for n in order if self.winner(leader, n, metric) is None]

    def _verdicts_of(self, metric: Metric, systems: Iterable[int]) -> Severities:
        if metric not in FINDING_RATES:
            return ()
        alike = _alike([self._reviewed[system] for system in systems])
        return tuple(severity for severity in WEIGHTED[metric.numerator] if severity in alike)

    def _among(self, metric: Metric, systems: Iterable[int]) -> _Measured:
        return self._measured[metric, self._verdicts_of(metric, systems)]

    @cached_property
    def _real(self) -> dict[tuple[Metric, Severities], Column]:
        size = len(self._systems)
        tested = Memo[tuple[Metric, Severities], Mask](lambda _: np.zeros((size, size), bool))
        for metric in self.metrics:
            for a, b in combinations_with_replacement(self._systems, 2):
                tested[metric, self._verdicts_of(metric, (a, b))][a, b] = True
        measured = [self._measured[key] for key in tested]
        real = real_gaps(
            np.array([own.parts for own in measured]),
            np.array([own.wholes for own in measured]),
            np.array(list(tested.values())),
        )
        enough = [np.minimum.outer(own.units, own.units) >= FEWEST_UNITS for own in measured]
        return dict(zip(tested, real & np.array(enough), strict=True))
