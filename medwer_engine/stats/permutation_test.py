"""A paired test of every two systems on every metric, which allows for how many there are.

If two systems are equal, either of them is as likely to be ahead in any one unit. So the units'
signs are flipped at random, and a gap is real if it beats the largest that the flips give, among
it and all smaller gaps (Westfall and Young's step-down method).
"""

from itertools import combinations

import numpy as np

from medwer_engine.evaluation.columns import Column, Mask

ALPHA = 0.05
FLIPS = 2_048
SEED = 0
FEWEST_UNITS = 6
"""Of five, all fall the same way by chance more often than one time in twenty."""

_AT_ONCE = 256
_TIE = 1e-9


def real_gaps(parts: Column, wholes: Column, tested: Mask) -> Mask:
    """From counts by metric, system and unit: by metric and two systems, whether they differ.

    `tested` has the shape of the result, and says which gaps are asked about.
    """
    metrics, systems, units = parts.shape
    real = np.zeros((metrics, systems, systems), bool)
    if systems < 2:
        return real
    first, second = np.array(list(combinations(range(systems), 2))).T
    pooled, spread, gap = np.zeros((3, metrics, len(first)))
    for metric, (part, whole) in enumerate(zip(parts, wholes, strict=True)):
        errors, sizes = part.sum(axis=1), whole.sum(axis=1)
        pooled[metric] = (errors[first] + errors[second]) / (sizes[first] + sizes[second]).clip(1)
        # Less what a difference in size accounts for. Swapping the two only turns its sign.
        ahead = (
            part[first] - part[second] - pooled[metric, :, None] * (whole[first] - whole[second])
        )
        spread[metric] = np.linalg.norm(ahead, axis=1) * (sizes[first] * sizes[second] > 0)
        gap[metric] = abs(ahead.sum(axis=1))
    metric_of, pair_of = np.nonzero((spread > _TIE) & tested[:, first, second])
    sizes = gap[metric_of, pair_of] / spread[metric_of, pair_of]
    order = np.argsort(sizes, kind="stable")
    signs = _signs(units)
    flipped_parts, flipped_wholes = parts @ signs, wholes @ signs
    largest, chances = np.zeros(signs.shape[1]), np.ones(len(order))
    for start in range(0, len(order), _AT_ONCE):
        some = order[start : start + _AT_ONCE]
        m, p = metric_of[some], pair_of[some]
        flipped = flipped_parts[m, first[p]] - flipped_parts[m, second[p]]
        flipped -= pooled[m, p, None] * (flipped_wholes[m, first[p]] - flipped_wholes[m, second[p]])
        flipped = abs(flipped) / spread[m, p, None]
        flipped[0] = np.maximum(flipped[0], largest)
        flipped = np.maximum.accumulate(flipped)
        largest = flipped[-1]
        chances[start : start + len(some)] = (flipped >= sizes[some, None] - _TIE).mean(axis=1)
    passed = order[np.maximum.accumulate(chances[::-1])[::-1] <= ALPHA]
    real[metric_of[passed], first[pair_of[passed]], second[pair_of[passed]]] = True
    return real | real.transpose(0, 2, 1)


def _signs(units: int) -> Column:
    """A column for each flip, the first of which flips nothing. All of them, if they are few."""
    if 2 ** (units - 1) <= FLIPS:
        bits = np.arange(2 ** (units - 1)) >> np.arange(units)[:, None] & 1
    else:
        # RandomState's stream, unlike Generator's, is the same in every numpy release.
        bits = np.random.RandomState(SEED).randint(2, size=(units, FLIPS), dtype="i1")
        bits[:, 0] = 0
    return 1.0 - 2 * bits
