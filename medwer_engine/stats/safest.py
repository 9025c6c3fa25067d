"""Which system is safest on this evidence, in plain words."""

from dataclasses import dataclass
from math import ceil
from statistics import NormalDist

from medwer_engine.evaluation.columns import coverage
from medwer_engine.evaluation.metrics import FINDING_RATES, LOST_RATE
from medwer_engine.stats.draft import left_to_settle
from medwer_engine.stats.intervals import Z
from medwer_engine.stats.permutation_test import ALPHA, FEWEST_UNITS
from medwer_engine.stats.significance import AS_RAISED, NO_WINNER, Significance
from medwer_engine.support.wording import counted, joined_by_and

_POWER = 0.8
_HOPELESS = 50
"""Times the present data."""
_MOST_NAMED = 4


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
    """A winner has really fewer serious or critical errors than each other system, and not more.

    Nor does it lose really more words: a lone word that is lost is less grave than a wrong one.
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

    def beats(a: int, b: int) -> list[bool]:
        writes_less = significance.winner(a, b, LOST_RATE) == b
        return [significance.winner(a, b, rate) == a and not writes_less for rate in FINDING_RATES]

    def is_beaten(system: int) -> bool:
        return any(any(beats(other, system)) and not any(beats(system, other)) for other in order)

    left = [system for system in order if not is_beaten(system)] or order
    if len(left) == 1:
        left += [other for other in order if other != left[0] and not any(beats(left[0], other))]
    unchecked = coverage(evaluation.scores, significance.mask).unchecked
    caveat = f" This leaves out {counted(unchecked, 'row')} not checked." if unchecked else ""
    if any(significance.leaves_out_verdicts(FINDING_RATES[0], (left[0], other)) for other in order):
        caveat += f" {AS_RAISED}"
    if significance.draft:
        caveat += " Errors that all the systems share are not seen."
    chosen = [names[system] for system in left]
    if len(left) == 1:
        wins = [beats(left[0], other) for other in order if other != left[0]]
        serious, critical = map(all, zip(*wins, strict=True))
        errors = "serious" if serious else "critical" if critical else "serious or fewer critical"
        others = names[1 - left[0]] if len(names) == 2 else "each of the others"
        why = f"it made fewer {errors} errors than {others}, by more than chance would explain"
        headline = f"{chosen[0]} is the safest on this evidence: {why}."
        return Safest(chosen, True, headline, caveat.lstrip())
    needed, advice = _more_data(significance, *left[:2])
    if any(beats(*left[:2])):
        needed, advice = None, "One makes fewer serious errors, and another fewer critical ones."
    out = len(names) - len(left)
    rest = f" {counted(out, 'other system')} did really worse." if out else ""
    headline = f"This test cannot tell which of {_listed(chosen)} is safest."
    return Safest(chosen, False, headline, f"{rest} {advice}{caveat}".lstrip(), needed)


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
    return needed, f"To tell {pair} would take about {counted(needed, noun)}; there are {units:,}."


def _listed(names: list[str]) -> str:
    if len(names) > _MOST_NAMED:
        names = [*names[: _MOST_NAMED - 1], f"{len(names) - _MOST_NAMED + 1} more"]
    return joined_by_and(names)
