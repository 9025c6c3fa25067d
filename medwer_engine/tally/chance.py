"""What chance leaves open: each rate's interval, and which gaps between systems are real."""

from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np

from medwer_engine.evaluation.columns import Column, Coverage, Mask, coverage
from medwer_engine.evaluation.evaluation import Evaluation
from medwer_engine.evaluation.metrics import METRICS, Metric, Rate
from medwer_engine.support.memo import Memo
from medwer_engine.support.wording import counted
from medwer_engine.tally.flips import FEWEST_UNITS, real_gaps
from medwer_engine.tally.intervals import (
    Interval,
    Moments,
    gap_intervals,
    interval,
    rate_intervals,
)
from medwer_engine.tally.sampling import Sample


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


class _Measured:
    """One metric, for every system."""

    def __init__(self, metric: Metric, evaluation: Evaluation, sample: Sample) -> None:
        self.parts, self.wholes = (
            np.array([sample.sums(scores[name]) for scores in evaluation.scores])
            for name in (metric.numerator, metric.denominator)
        )
        sums = Moments.of(self.parts, self.wholes)
        self.rates = [Rate(int(part), int(whole)).value for part, whole in np.transpose(sums[:2])]
        self.units: list[int] = sums.units.tolist()
        self.intervals = list(map(interval, *rate_intervals(sums, metric.higher_is_better)))
        self.lows, self.highs = gap_intervals(self.parts, self.wholes, metric.higher_is_better)


class Chance:
    def __init__(
        self, evaluation: Evaluation, mask: Mask | None = None, group_by: str | None = None
    ) -> None:
        self.evaluation, self.mask = evaluation, mask
        self.sample = sample = Sample(evaluation, mask, group_by)
        self.resampling = sample.resampling
        self._measured = Memo[str, _Measured](lambda k: _Measured(METRICS[k], evaluation, sample))
        self._coverage = Memo[tuple[int, int], Coverage](
            lambda pair: coverage([evaluation.scores[system] for system in pair], mask)
        )

    def interval(self, system: int, metric: Metric) -> Interval | None:
        return self._measured[metric.key].intervals[system]

    def compare(self, a: int, b: int, metric: Metric) -> Comparison:
        names, measured = self.evaluation.names, self._measured[metric.key]
        first, second = measured.rates[a], measured.rates[b]
        difference = None if first is None or second is None else first - second
        ends = interval(measured.lows[a, b], measured.highs[a, b])
        low, high = ends or (None, None)
        enough = min(measured.units[a], measured.units[b]) >= FEWEST_UNITS
        unchecked, is_blind = self._coverage[a, b] if metric.needs_tables else Coverage(0, False)
        winner = None
        if is_blind:
            difference, low, high, enough = None, None, None, False
            sentence = f"{metric.label}: not checked."
        elif difference is None:
            sentence = f"{metric.label}: there are no {metric.unit} to compare on."
        elif ends is None or not enough:
            sentence = f"{metric.label}: too little data to tell {names[a]} from {names[b]}."
        else:
            size, least, most = (f"{end * metric.per:+.2f}" for end in (difference, *ends))
            unit = "points" if metric.per == 100 else f"per {metric.per:,} {metric.unit}"
            gap = f"{names[a]} minus {names[b]} is {size} {unit} ({least} to {most})"
            if (winner := self.winner(a, b, metric)) is not None:
                verdict = f"{names[winner]} is better, and the gap is real"
            elif ends[0] > 0 or ends[1] < 0:
                verdict = "the gap could be chance, among so many comparisons"
            else:
                verdict = "the gap could be chance"
            sentence = f"{metric.label}: {verdict}; {gap}."
        if unchecked and not is_blind:
            sentence += f" {counted(unchecked, 'row')} not checked."
        return Comparison(
            *(names[a], names[b], metric.key, difference, low, high),
            *(None if winner is None else names[winner], enough, sentence, unchecked, not is_blind),
        )

    def comparisons(self) -> list[Comparison]:
        """Those of speakers only where a system has any."""
        pairs = combinations(range(len(self.evaluation.names)), 2)
        metrics = [m for m in METRICS.values() if not m.needs_speakers or self.ranked(m)]
        return [self.compare(a, b, metric) for a, b in pairs for metric in metrics]

    def winner(self, a: int, b: int, metric: Metric) -> int | None:
        measured = self._measured[metric.key]
        is_higher, is_lower = measured.lows[a, b] > 0, measured.highs[a, b] < 0
        if not (is_higher or is_lower) or not self._real[metric.key][a, b]:
            return None
        return a if is_higher == metric.higher_is_better else b

    def ranked(self, metric: Metric) -> list[int]:
        """The systems that have this rate, the best first."""
        sign, rates = -1 if metric.higher_is_better else 1, self._measured[metric.key].rates
        known = [(sign * rate, system) for system, rate in enumerate(rates) if rate is not None]
        return [system for _, system in sorted(known)]

    def best(self, metric: Metric) -> list[str]:
        """The system with the best rate, and all that cannot be told from it."""
        order = self.ranked(metric)
        return [self.evaluation.names[n] for n in order if self.winner(order[0], n, metric) is None]

    @cached_property
    def _real(self) -> dict[str, Column]:
        measured = [self._measured[key] for key in METRICS]
        real = real_gaps(
            np.array([one.parts for one in measured]), np.array([one.wholes for one in measured])
        )
        enough = [np.minimum.outer(one.units, one.units) >= FEWEST_UNITS for one in measured]
        return dict(zip(METRICS, real & np.array(enough), strict=True))
