"""Seeded 95% bootstrap intervals for rates, and paired ones for their differences."""

import zlib
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from medwer_engine.errors import InputError
from medwer_engine.evaluation.columns import Column, Coverage, Mask, coverage
from medwer_engine.evaluation.evaluation import Evaluation
from medwer_engine.evaluation.metrics import METRICS, Metric
from medwer_engine.support.wording import counted

RESAMPLES = 2_000
SEED = 0
FEWEST_UNITS = 5
"""With fewer, resampling says nothing about chance, and no gap is called real."""

UTTERANCE = "utterance"
# Independent units pooled at random have the same sampling variance, and cost far less.
_MOST_BLOCKS = 2_000


@dataclass(frozen=True)
class Resampling:
    unit: str
    units: int
    resamples: int = RESAMPLES
    seed: int = SEED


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


def resampling_field(evaluation: Evaluation, group_by: str | None) -> str | None:
    """The field that names the independent units, or None for single utterances."""
    if group_by is None:
        return evaluation.recording_field
    if name := evaluation.field_named(group_by):
        return name
    if group_by.casefold() in ("id", "none", UTTERANCE):
        return None
    choices = ", ".join([*evaluation.field_names, UTTERANCE])
    raise InputError(f"--group-by: the input has no field '{group_by}'; choose from {choices}")


class Bootstrap:
    """Draws one set of resamples and applies it to every system, so differences are paired."""

    def __init__(
        self, evaluation: Evaluation, mask: Mask | None = None, group_by: str | None = None
    ) -> None:
        self._evaluation = evaluation
        self._mask = mask
        self._rows = slice(None) if mask is None else mask
        field = resampling_field(evaluation, group_by)
        units, places = np.unique(_unit_hashes(evaluation, field)[self._rows], return_inverse=True)
        self.resampling = Resampling(field or UTTERANCE, len(units))
        size = max(1, min(len(units), _MOST_BLOCKS))
        self._blocks = places % size
        # RandomState's stream, unlike Generator's, is the same in every numpy release.
        random = np.random.RandomState(SEED)
        self._weights = np.empty((RESAMPLES, size))
        for weights in self._weights:
            weights[:] = np.bincount(random.randint(size, size=size, dtype="i4"), minlength=size)
        self._drawn: dict[tuple[int, str], Column] = {}

    def interval(self, system: int, metric: Metric) -> tuple[float, float] | None:
        return self._middle(self._draws(system, metric))

    def compare(self, a: int, b: int, metric: Metric) -> Comparison:
        names, scores = self._evaluation.names, self._evaluation.scores
        first, second = (metric.rate(scores[system], self._mask).value for system in (a, b))
        difference = None if first is None or second is None else first - second
        interval = self._middle(self._draws(a, metric) - self._draws(b, metric))
        low, high = interval or (None, None)
        better = None
        enough = interval is not None and self.resampling.units >= FEWEST_UNITS
        unchecked, is_blind = Coverage(0, False)
        if metric.needs_tables:
            unchecked, is_blind = coverage([scores[a], scores[b]], self._mask)
        if is_blind:
            difference, low, high, enough = None, None, None, False
            sentence = f"{metric.label}: not checked."
        elif difference is None:
            sentence = f"{metric.label}: there are no {metric.unit} to compare on."
        elif interval is None or not enough:
            sentence = f"{metric.label}: too little data to tell {names[a]} from {names[b]}."
        else:
            size, least, most = (f"{end * metric.per:+.2f}" for end in (difference, *interval))
            unit = "points" if metric.per == 100 else f"per {metric.per:,} {metric.unit}"
            gap = f"{names[a]} minus {names[b]} is {size} {unit} ({least} to {most})"
            if interval[0] > 0 or interval[1] < 0:
                better = names[a if (interval[0] > 0) == metric.higher_is_better else b]
                sentence = f"{metric.label}: {better} is better, and the gap is real; {gap}."
            else:
                sentence = f"{metric.label}: the gap could be chance; {gap}."
        if unchecked and not is_blind:
            sentence += f" {counted(unchecked, 'row')} not checked."
        return Comparison(
            *(names[a], names[b], metric.key, difference, low, high),
            *(better, enough, sentence, unchecked, not is_blind),
        )

    def comparisons(self) -> list[Comparison]:
        pairs = combinations(range(len(self._evaluation.names)), 2)
        return [self.compare(a, b, metric) for a, b in pairs for metric in METRICS.values()]

    def _draws(self, system: int, metric: Metric) -> Column:
        if (system, metric.key) not in self._drawn:
            scores, size = self._evaluation.scores[system], self._weights.shape[1]
            # Whole numbers throughout, so the sums are exact in whatever order they are added.
            part, whole = (
                self._weights @ np.bincount(self._blocks, scores[name][self._rows], size)
                for name in (metric.numerator, metric.denominator)
            )
            draws = np.divide(part, whole, out=np.full(RESAMPLES, np.nan), where=whole > 0)
            self._drawn[system, metric.key] = draws
        return self._drawn[system, metric.key]

    def _middle(self, draws: Column) -> tuple[float, float] | None:
        draws = draws[~np.isnan(draws)]
        if self.resampling.units < 2 or not len(draws):
            return None
        low, high = np.percentile(draws, [2.5, 97.5]).tolist()
        return low, high


def _unit_hashes(evaluation: Evaluation, field: str | None) -> Column:
    """A number for each row's unit that does not depend on the order of the rows."""

    def hashes(names: list[str]) -> Column:
        encoded = map(str.encode, names)
        numbers = (zlib.crc32(name) << 31 ^ zlib.adler32(name) for name in encoded)
        return np.fromiter(numbers, np.int64, len(names))

    own = hashes(evaluation.corpus.ids)
    if field is None:
        return own
    index = evaluation.field(field)
    named = np.array([bool(value) for value in index.values])[index.codes]
    return np.where(named, hashes(index.values)[index.codes], own)
