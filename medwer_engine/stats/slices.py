"""Every figure by the values of a field, and which differ from the rest beyond chance."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from medwer_engine.corpus.fields import ANNOTATION_FIELDS, holds_times
from medwer_engine.evaluation.columns import Column, Coverage, Mask, SystemScores
from medwer_engine.evaluation.evaluation import Evaluation
from medwer_engine.evaluation.metrics import METRICS, Rate
from medwer_engine.stats.costs import AGGREGATES
from medwer_engine.stats.figures import COUNTED, Figures, figures_of
from medwer_engine.stats.intervals import Interval, Moments, interval, rate_intervals, student
from medwer_engine.stats.permutation_test import ALPHA
from medwer_engine.stats.sampling import SamplingUnits, people_field
from medwer_engine.stats.significance import reviewed_alike
from medwer_engine.support.wording import counted

MOST_SLICES = 500
FEWEST_TESTED = 5
"""Speakers or units, in a slice and in the rest."""

_NOT_SLICES = (*ANNOTATION_FIELDS, "segments")
_Sums = dict[str, tuple[Moments, Moments]]
"""By metric, each slice's moments and those of the rest."""
_LEAST_FREEDOM = 2
_PROSE_WORDS = 8
_BY_WEIGHT = ("serious_rate", "critical_rate", "sem_wer", "wer", "medical_wer", "drug_recall")


@dataclass(frozen=True)
class SliceFigures(Figures):
    """One system's figures on a slice."""

    units: int
    intervals: dict[str, Interval | None]
    differs: list[str]
    """The metrics on which it differs from the rest beyond chance, for better or worse."""
    worse: list[str]
    empty: int
    """Rows with speech and no output."""


@dataclass(frozen=True)
class Slice:
    """The rows that share a value of a field, and each system's figures on them."""

    value: str
    units: int
    unit: str
    """What `units` counts."""
    speakers: int | None
    """None where no field tells people apart."""
    is_small: bool
    """It has too few speakers or units to stand for others like them, and is not tested."""
    is_tested: bool
    """False also where nothing tells one speaker from another."""
    systems: list[SliceFigures]


def slice_fields(evaluation: Evaluation) -> list[str]:
    """The fields that divide the corpus, coarsest first. Times and prose do not."""
    sizes = {
        name: len(values)
        for name in evaluation.field_names
        if name not in _NOT_SLICES
        and _is_of_the_speech(evaluation, name)
        and len(values := evaluation.field(name).values) > 1
        and not holds_times(name, values)
        and sum(value.count(" ") for value in values) < _PROSE_WORDS * len(values)
    }
    return sorted(sizes, key=sizes.__getitem__)


def _is_of_the_speech(evaluation: Evaluation, name: str) -> bool:
    """One system's latency, or anything else on which the systems differ, is true of no other."""
    if name.casefold() in AGGREGATES:
        return False
    corpus = evaluation.corpus
    if len(corpus.systems) == 1 or any(name in fields for fields in corpus.fields):
        return True
    given = [
        {row: own[name] for row, own in system.fields.items() if name in own}
        for system in corpus.systems
    ]
    return all(own == given[0] for own in given if own)


def slices(
    evaluation: Evaluation,
    field: str,
    mask: Mask | None = None,
    group_by: str | None = None,
    sample: SamplingUnits | None = None,
) -> list[Slice]:
    """Up to the `MOST_SLICES` commonest values, worst first.

    `sample` saves making it from the last two.
    """
    sample = sample or SamplingUnits(evaluation, mask, group_by)
    parts = tested = _Parts(evaluation, field, sample)
    # One person can speak in any number of rows or recordings, so only people are independent.
    if parts.people not in (None, field) and not parts.has_own_units:
        tested = _Parts(evaluation, field, SamplingUnits(evaluation, parts.mask, parts.people))
    moments = [parts.moments(scores) for scores in evaluation.scores]
    by_people = moments if tested is parts else list(map(tested.moments, evaluation.scores))
    tests = sum(int(parts.testable(*sums).sum()) for own in by_people for sums in own.values())
    z = NormalDist().inv_cdf(1 - ALPHA / 2 / max(tests, 1))
    systems = [
        parts.figures(*own, z) for own in zip(evaluation.scores, moments, by_people, strict=True)
    ]
    made = (
        Slice(
            *(value, parts.units[at], sample.noun, parts.speakers[at]),
            *(parts.is_small[at], bool(parts.is_tested[at]), own),
        )
        for at, (value, *own) in enumerate(zip(parts.values, *systems, strict=True))
    )
    return worst_first(made, range(len(systems)))


def worst_first(parts: Iterable[Slice], systems: Sequence[int]) -> list[Slice]:
    """For these systems: those worse beyond chance, then by semWER. Small ones come last."""

    def standing(part: Slice) -> tuple[bool, bool, float]:
        figures = [part.systems[system] for system in systems]
        rates = (own.rates["serious_rate" if own.is_of_draft else "sem_wer"] for own in figures)
        is_worse = any(own.worse for own in figures)
        return part.is_small, not is_worse, -sum(rate.value or 0 for rate in rates)

    return sorted(parts, key=standing)


def served_worst(parts: list[Slice], field: str, names: list[str]) -> list[str]:
    """A sentence for each system, in their order."""
    return [_served_worst(parts, field, system, name) for system, name in enumerate(names)]


class _Parts:
    """A field's commonest values, and last of all the others. A cell is one's rows in one unit."""

    def __init__(self, evaluation: Evaluation, field: str, sample: SamplingUnits) -> None:
        index, self._rows = evaluation.field(field), sample.rows
        self.mask = None if isinstance(sample.rows, slice) else sample.rows
        self._verdicts_of = reviewed_alike(evaluation.scores, self.mask)
        sizes = np.bincount(index.codes[sample.rows], minlength=len(index.values))
        kept = np.argsort(-sizes, kind="stable")[: min(MOST_SLICES, int(np.count_nonzero(sizes)))]
        self.values = [index.values[code] for code in kept]
        self._sizes: list[int] = sizes[kept].tolist()
        places = np.full(len(sizes), len(kept))
        places[kept] = range(len(kept))
        self._codes = places[index.codes[sample.rows]]
        cells, self._cells = np.unique(self._codes * sample.size + sample.blocks, False, True)
        self._owners = cells // sample.size
        self.units: list[int] = self._distinct(sample.units).tolist()
        self.speakers: list[int | None] = [None] * len(kept)
        few = np.array(self.units)
        self.people = people = people_field(evaluation)
        self.has_own_units = sample.field not in (None, evaluation.recording_field)
        """The units are people, or what `--group-by` declares to be independent."""
        if people:
            speakers = self._distinct(evaluation.field(people).codes[sample.rows])
            self.speakers = speakers.tolist()
            few = few if people == field else np.minimum(few, speakers)
        self.is_small: list[bool] = (few < FEWEST_TESTED).tolist()
        self.is_tested = (few >= FEWEST_TESTED) & (bool(people) or self.has_own_units)

    def moments(self, scores: SystemScores) -> _Sums:
        return {key: self._moments(scores, key) for key in METRICS}

    def _moments(self, scores: SystemScores, key: str) -> tuple[Moments, Moments]:
        part, whole = (
            np.bincount(self._cells, column[self._rows], len(self._owners))
            for column in METRICS[key].columns(scores, self._verdicts_of)
        )
        size = len(self.values) + 1
        sums = [np.bincount(self._owners, term, size) for term in Moments.terms(part, whole)]
        return Moments._make(s[:-1] for s in sums), Moments._make(s.sum() - s[:-1] for s in sums)

    def testable(self, own: Moments, rest: Moments) -> Mask:
        are_enough = np.minimum(own.units, rest.units) >= FEWEST_TESTED
        # Where one or two people say nearly everything, the scatter cannot show how people vary.
        are_spread = np.minimum(own.freedom, rest.freedom) >= _LEAST_FREEDOM
        return np.asarray(self.is_tested & are_enough & are_spread)

    def figures(
        self, scores: SystemScores, moments: _Sums, tested: _Sums, z: float
    ) -> list[SliceFigures]:
        counts = {name: self._sums(scores[name]) for name in (*COUNTED, "unchecked", "empty")}
        rates, intervals, signs = {}, {}, {}
        for key, (own, _) in moments.items():
            is_share = METRICS[key].higher_is_better
            rates[key] = list(map(Rate, *(sums.astype(int).tolist() for sums in own[:2])))
            ends = (end.tolist() for end in rate_intervals(own, is_share))
            intervals[key] = list(map(interval, *ends))
            higher = _gaps(*tested[key], z) * self.testable(*tested[key])
            signs[key] = (-higher if is_share else higher).tolist()
        if scores.is_of_draft:
            # Shared errors drop out of a gap between systems, but not of one between slices.
            intervals, signs = {key: [None] * len(self.values) for key in moments}, {}
        basics = (
            figures_of(
                size,
                {key: column[at] for key, column in rates.items()},
                {name: counts[name][at] for name in COUNTED},
                Coverage(unchecked, unchecked == size),
                scores.is_of_draft,
            )
            for at, (size, unchecked) in enumerate(
                zip(self._sizes, counts["unchecked"], strict=True)
            )
        )
        return [
            SliceFigures(
                **vars(basic),
                units=self.units[at],
                intervals={key: column[at] for key, column in intervals.items()},
                differs=[key for key, column in signs.items() if column[at]],
                worse=[key for key, column in signs.items() if column[at] > 0],
                empty=counts["empty"][at],
            )
            for at, basic in enumerate(basics)
        ]

    def _sums(self, column: Column) -> list[int]:
        sums = np.bincount(self._codes, column[self._rows], len(self.values) + 1)
        return list(map(int, sums[:-1]))

    def _distinct(self, numbers: Column) -> Column:
        """How many different ones each slice has."""
        size = len(self.values) + 1
        cells, _ = np.unique_counts(numbers.astype(int) * size + self._codes)
        return np.bincount(cells % size, minlength=size)[:-1]


def _gaps(own: Moments, rest: Moments, z: float) -> Column:
    """The sign of each gap that is beyond chance.

    It must stand out from the slice's own scatter, which one disastrous unit does not, and from
    everyone's, which a run of luck with a rare error does not.
    """
    gap, everyone = own.rate - rest.rate, Moments._make(map(np.add, own, rest))
    sizes = own.whole.clip(1), rest.whole.clip(1)
    variances = [side.scatter / size**2 for side, size in zip((own, rest), sizes, strict=True)]
    welch = sum(variances) ** 2 / (
        variances[0] ** 2 / own.freedom + variances[1] ** 2 / rest.freedom
    ).clip(1e-300)
    a_word = np.maximum(own.scatter + rest.scatter, everyone.counting) / everyone.whole.clip(1)
    reach = np.maximum(
        student(z, welch.clip(FEWEST_TESTED - 1)) * np.sqrt(sum(variances)),
        z * np.sqrt(a_word * (1 / sizes[0] + 1 / sizes[1])),
    )
    return np.where(abs(gap) > reach, np.sign(gap), 0)


def _served_worst(parts: list[Slice], field: str, system: int, name: str) -> str:
    if any(part.systems[system].is_of_draft for part in parts):
        return (
            f"By {field}, a draft cannot show who is served worst: all the systems may fail alike."
        )
    for key in dict.fromkeys((*_BY_WEIGHT, *METRICS)):
        if worse := [part for part in parts if key in part.systems[system].worse]:
            worst = _worst(worse, system, key)
            more = f" The same holds for {counted(len(worse) - 1, 'other')}." if worse[1:] else ""
            return (
                f"{name} serves {_named(worst, field)} worst: {_against(parts, worst, system, key)}"
                f", a gap that chance would not explain.{more}"
            )
    known = [part for part in parts if part.systems[system].rates["sem_wer"].whole]
    if len(known) < 2:
        return f"{name}: there is nothing to compare by {field}."
    small = sum(part.is_small for part in known)
    unjudged = f" Too small to judge: {small:,} of {len(known):,} groups." if small else ""
    if not any(part.speakers or part.is_tested for part in parts):
        unjudged += " No field names the speakers, so no gap is tested."
    if small == len(known):
        return f"{name}: no group by {field} is large enough to say who is served worst.{unjudged}"
    worst = _worst([part for part in known if not part.is_small], system, "sem_wer")
    if float(worst.systems[system].rates["sem_wer"]) <= float(
        _rest(parts, worst, system, "sem_wer")
    ):
        return f"{name}: by {field}, no large enough group does worse than the rest.{unjudged}"
    doubt = "the gap could be chance" if worst.is_tested else "that may be down to a few people"
    return (
        f"{name} does worst on {_named(worst, field)}: {_against(parts, worst, system, 'sem_wer')}"
        f", but {doubt}.{unjudged}"
    )


def _worst(parts: list[Slice], system: int, key: str) -> Slice:
    sign = -1 if METRICS[key].higher_is_better else 1
    return max(parts, key=lambda part: sign * float(part.systems[system].rates[key]))


def _named(part: Slice, field: str) -> str:
    return f"{field} '{part.value}'" if part.value else f"rows with no {field}"


def _rest(parts: list[Slice], part: Slice, system: int, key: str) -> Rate:
    others = (other.systems[system].rates[key] for other in parts if other is not part)
    return Rate(*map(sum, zip(*others, strict=True)))


def _against(parts: list[Slice], part: Slice, system: int, key: str) -> str:
    metric, rest = METRICS[key], _rest(parts, part, system, key)
    own, other = (f"{float(r) * metric.per:.1f}" for r in (part.systems[system].rates[key], rest))
    if metric.per == 100:
        return f"{metric.label} {own}% against {other}% for the rest"
    errors = metric.label.removesuffix(" rate")
    return f"{own} {errors} errors in {metric.per:,} words against {other} for the rest"
