"""Which system is safest on this evidence, in plain words."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from math import ceil
from statistics import NormalDist

from medwer_engine.evaluation.columns import coverage
from medwer_engine.evaluation.metrics import FINDING_RATES, LOST_RATE
from medwer_engine.stats.audit import CONFIRMING, estimate
from medwer_engine.stats.draft import left_to_settle
from medwer_engine.stats.intervals import Z
from medwer_engine.stats.permutation_test import ALPHA, FEWEST_UNITS
from medwer_engine.stats.significance import AS_RAISED, NO_WINNER, Significance
from medwer_engine.support.wording import counted, joined_by_and

_POWER = 0.8
_HOPELESS = 50
"""Times the present data."""
_MOST_NAMED = 4
_MOST_WORSE = 12
_Test = Callable[[int, int], list[bool]]


@dataclass(frozen=True)
class Safest:
    names: list[str]
    """The winner, or those that cannot be told apart, the fewest serious errors first."""
    is_decided: bool
    headline: str
    """The answer, in one sentence."""
    remainder: str = ""
    """The sentences that qualify it."""
    units_needed: int | None = None
    """In all, to tell the first two apart four times in five, if their gap stays as it is."""

    @property
    def sentence(self) -> str:
        return f"{self.headline} {self.remainder}".rstrip()


def safest(significance: Significance) -> Safest:
    """Beyond chance, a winner has fewer serious or critical errors than each other, and not more.

    Nor does it lose more words: a lone word that is lost is less grave than a wrong one.
    """
    evaluation, order = significance.evaluation, significance.ranked(FINDING_RATES[0])
    names = evaluation.names
    if len(names) == 1:
        return Safest(names, False, "One system was tested, so there is none to compare it with.")
    if significance.draft and not significance.is_settled:
        return Safest(names, False, NO_WINNER, left_to_settle(significance.draft))
    if len(order) < len(names):
        why = "there is no speech that could be checked for clinical errors in every system"
        return Safest(names, False, f"This test cannot tell which system is safest: {why}.")

    def raises_fewer(a: int, b: int) -> list[bool]:
        return [significance.winner(a, b, rate) == a for rate in FINDING_RATES]

    def is_judged_fewer(a: int, b: int) -> list[bool]:
        are_sampled = samples[a] is not None and samples[b] is not None
        return significance.has_fewer_judged(a, b) if are_sampled else raises_fewer(a, b)

    samples = significance.samples
    beats, left = _contest(significance, order, raises_fewer)
    if is_by_verdicts := all(samples[system] is not None for system in left) and (
        sum(own is not None for own in samples) > 1
    ):
        by_rules = left
        beats, left = _contest(significance, order, is_judged_fewer)
        # Too few verdicts must not bring back a system that both they and the rules rank lower.
        counts = {n: estimate(samples[n] or (), CONFIRMING).estimate for n in {*left, *by_rules}}
        bar = max(counts[system] for system in by_rules)
        left = [n for at, n in enumerate(left) if at < 2 or n in by_rules or counts[n] <= bar]
    unchecked = coverage(evaluation.scores, significance.mask).unchecked
    caveat = f" This leaves out {counted(unchecked, 'row')} not checked." if unchecked else ""
    if is_by_verdicts:
        caveat += " This rests on people's verdicts on a sample."
    elif any(
        significance.leaves_out_verdicts(FINDING_RATES[0], (left[0], other)) for other in order
    ):
        caveat += f" {AS_RAISED}"
    if significance.draft:
        caveat += " Errors that all the systems share are not seen."
        if significance.draft.unclear:
            caveat += f" Nor are any at {counted(significance.draft.unclear, 'unclear place')}."
    first, second = ("confirmed", "significant") if is_by_verdicts else ("serious", "critical")
    chosen = [names[system] for system in left]
    if len(left) == 1:
        wins = [beats(left[0], other) for other in order if other != left[0]]
        serious, critical = map(all, zip(*wins, strict=True))
        errors = first if serious else second if critical else f"{first} or fewer {second}"
        others = names[1 - left[0]] if len(names) == 2 else "each of the others"
        why = f"it made fewer {errors} errors than {others}, by more than chance would explain"
        headline = f"{chosen[0]} is the safest on this evidence: {why}."
        return Safest(chosen, True, headline, caveat.lstrip())
    needed, advice = _more_data(significance, *left[:2])
    if any(beats(*left[:2])):
        needed, advice = None, f"One makes fewer {first} errors, and another fewer {second} ones."
    elif is_by_verdicts:
        needed, advice = None, "More verdicts or more recordings may tell them apart."
    if worse := [names[system] for system in order if system not in left]:
        advice = f"{_listed(worse, _MOST_WORSE)} did worse, by more than chance explains. {advice}"
    headline = f"This test cannot tell which of {_listed(chosen, _MOST_NAMED)} is safest."
    return Safest(chosen, False, headline, advice + caveat, needed)


def _contest(
    significance: Significance, order: list[int], has_fewer: _Test
) -> tuple[_Test, list[int]]:
    """Who beats whom at each of two gravities, and the systems that are left in the running."""

    @cache
    def beats(a: int, b: int) -> list[bool]:
        writes_less = significance.winner(a, b, LOST_RATE) == b
        return [is_fewer and not writes_less for is_fewer in has_fewer(a, b)]

    def is_beaten(system: int) -> bool:
        return any(any(beats(other, system)) and not any(beats(system, other)) for other in order)

    left = [system for system in order if not is_beaten(system)] or order
    if len(left) == 1:
        left += [other for other in order if other != left[0] and not any(beats(left[0], other))]
    return beats, left


def _more_data(significance: Significance, a: int, b: int) -> tuple[int | None, str]:
    units, noun = significance.resampling.units, significance.sample.noun
    gap = significance.compare(a, b, FINDING_RATES[0])
    if not gap.enough_data or gap.difference is None or gap.low is None or gap.high is None:
        least = counted(FEWEST_UNITS, noun)
        return FEWEST_UNITS, f"No gap can be shown on fewer than {least}, and most take far more."
    systems, rare = len(significance.evaluation.names), NormalDist().inv_cdf
    tests = len(significance.metrics) * systems * (systems - 1) / 2
    reach = (gap.high - gap.low) / 2 * (rare(1 - ALPHA / tests / 2) + rare(_POWER)) / Z
    pair = f"{gap.a} from {gap.b}"
    if reach**2 > _HOPELESS * gap.difference**2:
        return None, f"Even {_HOPELESS} times as much data would hardly tell {pair}."
    needed = max(units * (reach / gap.difference) ** 2, units * 1.2)
    step = 10 ** max(0, len(str(int(needed))) - 2)
    needed = ceil(needed / step) * step
    # The gap itself is too uncertain for that number to stand on a page.
    return needed, f"To tell {pair} would take more than these {counted(units, noun)}."


def _listed(names: list[str], most: int) -> str:
    if len(names) > most:
        names = [*names[: most - 1], f"{len(names) - most + 1} more"]
    return joined_by_and(names)
