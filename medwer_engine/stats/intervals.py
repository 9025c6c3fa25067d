"""95% intervals for ratios of counts that come in units, such as errors over words by recording.

They rest on how the units differ, with Student's t for few of them, and are never narrower than
counting alone allows. Everything here works on arrays, an element for each rate.
"""

from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from medwer_engine.evaluation.columns import Column

Interval = tuple[float, float]
Z = NormalDist().inv_cdf(0.975)
_FEWEST_FOR_A_SPREAD = 2
_TINY = 1e-12


class Moments(NamedTuple):
    """Sums over units. They add, so those of all slices but one come by subtraction."""

    part: Column
    whole: Column
    part_squared: Column
    product: Column
    whole_squared: Column
    units: Column

    @staticmethod
    def terms(part: Column, whole: Column) -> tuple[Column, ...]:
        return part, whole, part * part, part * whole, whole * whole, whole > 0

    @classmethod
    def of(cls, part: Column, whole: Column) -> "Moments":
        """With the units along the last axis."""
        return cls._make(term.sum(axis=-1) for term in cls.terms(part, whole))

    @property
    def rate(self) -> Column:
        return np.asarray(self.part / self.whole.clip(_TINY))

    @property
    def freedom(self) -> Column:
        """Degrees of freedom. Units of unequal size count as fewer."""
        return np.asarray(self.whole**2 / self.whole_squared.clip(_TINY) - 1).clip(1)

    @property
    def counting(self) -> Column:
        """The variance of `part`, were each word right or wrong by itself."""
        return np.asarray(self.part * (1 - self.rate).clip(1 / self.whole.clip(1)))

    @property
    def scatter(self) -> Column:
        """The variance of `part`, as the units show it."""
        rate = self.rate
        squares = self.part_squared - 2 * rate * self.product + rate**2 * self.whole_squared
        return np.asarray(squares.clip(0) * (1 + 1 / self.freedom))


def student(z: float, freedom: Column) -> Column:
    """The t that is as rare as z, by Wallace's formula, which errs on the large side."""
    bent = z * (8 * freedom + 3) / (8 * freedom + 1)
    return np.asarray(np.sqrt(freedom * np.expm1(bent**2 / freedom)))


def rate_intervals(sums: Moments, is_share: bool) -> tuple[Column, Column]:
    """Korn and Graubard's way: as for independent counts, but fewer. NaN for a single unit."""
    assumed = sums.part * (1 - sums.rate if is_share else 1)
    variance = np.maximum(sums.scatter, sums.counting)
    clustering = np.where(assumed > 0, variance / assumed.clip(_TINY), 1)
    worth = (Z / student(Z, sums.freedom)) ** 2 / clustering
    part, whole = sums.part * worth, (sums.whole * worth).clip(_TINY)
    low, high = _wilson(part, whole) if is_share else _byar(part, whole)
    unknown = np.where(sums.units < _FEWEST_FOR_A_SPREAD, np.nan, 0)
    return low + unknown, high + unknown


def gap_intervals(parts: Column, wholes: Column, is_share: bool) -> tuple[Column, Column]:
    """From counts by system and unit: for each two systems, the first's rate minus the other's."""
    sums = Moments.of(parts, wholes)
    residues = (parts - sums.rate[:, None] * wholes) / sums.whole.clip(_TINY)[:, None]
    products = residues @ residues.T
    squares = (products.diagonal()[:, None] + products.diagonal() - 2 * products).clip(0)
    freedom = np.minimum.outer(sums.freedom, sums.freedom)
    # One count more, since systems that agree on a rare thing here need not elsewhere.
    unseen = 1 / np.minimum.outer(sums.whole, sums.whole).clip(1) ** 2
    t, variance = student(Z, freedom), squares * (1 + 1 / freedom) + unseen
    reach = t * np.sqrt(variance)
    # A few bad units hint at worse ones, so that side reaches further (Johnson's term for skew).
    thirds = residues**2 @ residues.T
    cubes = np.subtract.outer(thirds.diagonal(), thirds.diagonal()) - 3 * (thirds - thirds.T)
    lean = cubes / variance * (2 * t**2 + 1) / 6
    reach[np.minimum.outer(sums.units, sums.units) < _FEWEST_FOR_A_SPREAD] = np.nan
    gap, most = np.subtract.outer(sums.rate, sums.rate), 1 if is_share else np.inf
    low, high = gap - reach + lean.clip(None, 0), gap + reach + lean.clip(0)
    return low.clip(-most), high.clip(None, most)


def interval(low: float, high: float) -> Interval | None:
    """The two ends, or None where they are NaN."""
    return (float(low), float(high)) if low <= high else None


def _wilson(hits: Column, tries: Column) -> tuple[Column, Column]:
    middle = hits + Z**2 / 2
    reach = Z * np.sqrt((hits * (1 - hits / tries)).clip(0) + Z**2 / 4)
    low, high = ((end / (tries + Z**2)).round(15) for end in (middle - reach, middle + reach))
    return low.clip(0), high.clip(None, 1)


def _byar(count: Column, whole: Column) -> tuple[Column, Column]:
    """Poisson's limits. An error rate may pass 1."""

    def limit(mean: Column, z: float) -> Column:
        return np.asarray(mean * (1 - 1 / (9 * mean) + z / (3 * mean**0.5)).clip(0) ** 3 / whole)

    return limit(count.clip(_TINY), -Z), limit(count + 1, Z)
