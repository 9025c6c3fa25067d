"""How many errors people would confirm in the whole corpus, from their verdicts on a sample."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from medwer_engine.evaluation.columns import Column, Mask, coverage
from medwer_engine.findings import SERIOUS
from medwer_engine.review import Standing
from medwer_engine.review.sample import strata, verdicts
from medwer_engine.stats.intervals import student
from medwer_engine.stats.permutation_test import ALPHA, FEWEST_UNITS
from medwer_engine.stats.sampling import SamplingUnits

CONFIRMING = ("minor", "significant")
SIGNIFICANT = ("significant",)


@dataclass(frozen=True)
class Estimate:
    """A count of errors, with its 95% interval."""

    estimate: float
    low: int
    high: int


@dataclass(frozen=True)
class Audit:
    """One system's errors as people judge them."""

    confirmed: Estimate
    significant: Estimate
    missed: Estimate
    """Confirmed, but not raised as serious."""
    sampled: int
    """The verdicts that are a random sample."""
    findings: int
    """All those that it was drawn from."""


class Judged(NamedTuple):
    """A stratum's verdicts and rows, in its order. The first `run` verdicts are a random sample."""

    severity: str
    verdicts: Sequence[str]
    rows: Sequence[int]
    run: int

    def count(self, names: Sequence[str], only_sampled: bool = True) -> int:
        """How many verdicts are one of these."""
        chosen = self.verdicts[: self.run] if only_sampled else self.verdicts
        return sum(map(chosen.count, names))

    def share(self, counted: Sequence[str]) -> float:
        """Of the sample's verdicts that are not unsure."""
        decided = self.run - self.count(["unsure"])
        return self.count(counted) / decided if decided else 0.5

    @property
    def is_picked_over(self) -> bool:
        """Where most of the rest is judged, the run may end just because a grave one was left."""
        return 2 * self.verdicts.count("unreviewed") < len(self.verdicts) - self.run

    def bounds(self, counted: Sequence[str]) -> tuple[int, int]:
        """What all the verdicts leave possible. One outside the sample speaks only for itself."""
        least = self.count(counted, False)
        return least, least + self.count(["unsure", "unreviewed"], False)


def judged_strata(standing: Standing, system: int, mask: Mask | None) -> list[Judged] | None:
    """Of the chosen rows. None unless each stratum has a judged sample."""
    scores = standing.evaluation.scores[system]
    if coverage([scores], mask).is_blind or not standing.errors:
        return None
    judged = []
    for stratum in strata(standing, system):
        given = verdicts(standing, stratum)
        run = given.index("unreviewed") if "unreviewed" in given else len(given)
        kept = [n for n, member in enumerate(stratum.members) if mask is None or mask[member.row]]
        rows = [stratum.members[n].row for n in kept]
        own = Judged(stratum.severity, [given[n] for n in kept], rows, sum(n < run for n in kept))
        if kept and not own.run:
            return None
        judged += [own] if kept else []
    return judged


def audit(judged: Sequence[Judged]) -> Audit:
    """The estimates from one system's strata."""
    return Audit(
        estimate(judged, CONFIRMING),
        estimate(judged, SIGNIFICANT),
        estimate([own for own in judged if own.severity not in SERIOUS], CONFIRMING),
        sum(own.run for own in judged),
        sum(len(own.verdicts) for own in judged),
    )


def estimate(judged: Sequence[Judged], counted: Sequence[str]) -> Estimate:
    """Exact limits for each stratum, joined as Fay and Feuer join weighted counts.

    The upper limit allows for one more error than was seen, in the stratum where that adds most.
    An unsure verdict counts for the upper limit, and not for the lower.
    """
    total = sum(
        np.clip(own.share(counted) * len(own.verdicts), *own.bounds(counted)) for own in judged
    )
    seen = [own.count(counted) for own in judged]
    maybe = [own.count([*counted, "unsure"]) for own in judged]
    least = [_totals(own, k, k) for own, k in zip(judged, seen, strict=True)]
    most = [_totals(own, k, k + own.is_picked_over) for own, k in zip(judged, maybe, strict=True)]
    highs = (
        _quantile([*most[:n], _totals(own, k, k + 1), *most[n + 1 :]], 1 - ALPHA / 2)
        for n, (own, k) in enumerate(zip(judged, maybe, strict=True))
    )
    # Only the total is held to what is known. Holding each stratum would reward picked verdicts.
    floor, ceiling = (sum(own.bounds(counted)[end] for own in judged) for end in (0, 1))
    low, high = np.clip(
        [_quantile(least, ALPHA / 2), max(highs, default=0)], floor, ceiling
    ).tolist()
    return Estimate(round(float(np.clip(total, low, high)), 1), low, high)


def _totals(own: Judged, seen: int, weight: int) -> Column:
    """The chance of each total in a stratum. The unsampled rest is beta-binomial."""
    rest, against = len(own.verdicts) - own.run, own.run + 1 - weight
    if weight and against and rest:
        steps = np.arange(rest)
        odds = (rest - steps) * (steps + weight) / ((steps + 1) * (rest - steps - 1 + against))
        logs = np.concatenate([[0], np.log(odds).cumsum()])
        chances = np.exp(logs - logs.max())
    else:
        chances = np.arange(rest + 1) == (rest if weight else 0)
    return np.concatenate([np.zeros(seen), chances / chances.sum()])


def _quantile(parts: Sequence[Column], level: float) -> int:
    """Of the sum of independent counts."""
    size = sum(map(len, parts)) + 1
    spectrum = reduce(np.multiply, (np.fft.rfft(part, size) for part in parts), np.ones(1))
    return int(np.searchsorted(np.fft.irfft(spectrum, size).cumsum(), level)) if parts else 0


def has_fewer(
    a: Sequence[Judged],
    b: Sequence[Judged],
    counted: Sequence[str],
    units: SamplingUnits,
    size: int,
    tests: int,
) -> bool:
    """Whether `a` has fewer such errors than `b`, beyond the chance of both recordings and samples.

    `size` is the number of rows. Among `tests` such tests of equal systems, one in twenty passes.
    """
    if (count := units.size) < FEWEST_UNITS:
        return False
    ours, our_variance = _by_row(a, [*counted, "unsure"], size)
    theirs, their_variance = _by_row(b, counted, size)
    gaps = units.sums(theirs - ours)
    # Rare errors can all fall to one system, so the spread is at least that of their counts.
    between = max(count * gaps.var(ddof=1), np.abs(gaps).sum())
    needed = student(NormalDist().inv_cdf(1 - ALPHA / tests), np.array(count - 1))
    return bool(gaps.sum() > needed * np.sqrt(between + our_variance + their_variance))


def _by_row(judged: Sequence[Judged], counted: Sequence[str], size: int) -> tuple[Column, float]:
    """The errors to expect in each row, and the variance that sampling adds to their sum."""
    expected, variance = np.zeros(size), 0.0
    for own in judged:
        seen, rest = own.count(counted), len(own.verdicts) - own.run
        sampled = [verdict in counted for verdict in own.verdicts[: own.run]]
        np.add.at(expected, list(own.rows), sampled + [seen / own.run] * rest)
        smoothed = (seen + 1) / (own.run + 2)
        variance += rest * len(own.verdicts) * smoothed * (1 - smoothed) / own.run
    return expected, variance
