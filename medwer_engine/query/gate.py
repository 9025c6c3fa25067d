"""`--fail-if`: conditions on a summary that should stop a build.

A gate that cannot be checked must not pass.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from medwer_engine.errors import InputError
from medwer_engine.evaluation.evaluation import Evaluation
from medwer_engine.evaluation.metrics import ALIASES, HEADLINE, METRICS, WHY_NOT_MEASURED
from medwer_engine.findings import SERIOUS, SEVERITIES
from medwer_engine.query.keys import limit_for
from medwer_engine.query.select import undecided
from medwer_engine.query.syntax import COMPARISONS, Condition, parse
from medwer_engine.review import Review
from medwer_engine.stats.changes import Changes
from medwer_engine.stats.draft import left_to_judge
from medwer_engine.stats.permutation_test import FEWEST_UNITS
from medwer_engine.stats.study import GateResult
from medwer_engine.stats.summary import Summary, SystemSummary, unchecked_ids
from medwer_engine.support.wording import counted, joined_by_and

_MOST_LOST = 0.01
_NEW_FIGURES = {f"new_{severity}": severity for severity in SERIOUS}

_PER_THOUSAND = 1_000


class Failure(NamedTuple):
    """Why a gate fails, and for which system. With none, it passes no system."""

    reason: str
    system: str | None = None


@dataclass(frozen=True)
class Threshold:
    figure: str
    operator: str
    limit: float

    @property
    def needs_tables(self) -> bool:
        return self.figure not in METRICS or METRICS[self.figure].needs_tables

    def failures(self, summary: Summary) -> list[Failure]:
        """For each system that fails, or that cannot be measured."""
        if summary.draft:
            reason = (
                f"{self.figure} passes no threshold against a draft, which gives only a lower "
                "bound: errors that all the systems share are not seen."
            )
            return _not_measured([self.figure]) or [Failure(reason)]
        return [
            Failure(f"{system.name}: {self.figure} {fault}", system.name)
            for system in summary.systems
            for fault in self._faults(system, summary)
        ]

    def _faults(self, system: SystemSummary, summary: Summary) -> Iterator[str]:
        figures, value = system.figures, self._value(system)
        unchecked = figures.unchecked if self.needs_tables else 0
        if unchecked:
            yield _not_checked(unchecked, summary.unchecked_ids)
        if value is not None and figures.utterances:
            if COMPARISONS[self.operator](value, self.limit):
                yield f"is {self._shown(value)} {self.operator} {self._shown(self.limit)}."
        elif not unchecked:
            lacking = "speakers" if _needs_speakers(self.figure) else "terms"
            yield f"has no rows or {lacking} to be measured on."

    def why_passed(self, summary: Summary) -> str:
        """What was measured, for a gate with no failures."""
        values = (f"{self._shown(self._value(own) or 0)} for {own.name}" for own in summary.systems)
        return f"{self.figure} is {joined_by_and(list(values))}."

    def _shown(self, value: float) -> str:
        metric = METRICS.get(self.figure)
        if metric and metric.per == _PER_THOUSAND:
            return f"{value * metric.per:.4g} per {metric.per:,} words"
        return f"{100 * value:.4g}%" if metric else f"{value:.6g}"

    def _value(self, system: SystemSummary) -> float | None:
        rate = system.figures.rates.get(self.figure)
        return rate.value if rate else (system.figures.findings or {}).get(self.figure)


class NewFindings(Threshold):
    """On the findings of each later system that the first does not have."""

    def failures(self, summary: Summary) -> list[Failure]:
        if len(summary.systems) < 2:
            return [Failure(f"{self.figure} needs two systems: the baseline, then the candidate.")]
        if summary.draft and (undone := left_to_judge(summary.draft)):
            return [Failure(f"{self.figure} needs a settled draft. {undone}")]
        return [
            Failure(f"{change.after} against {change.before}: {self.figure} {fault}", change.after)
            for change in summary.changes[: len(summary.systems) - 1]
            for fault in self._new_faults(change, summary)
        ]

    def _new_faults(self, change: Changes, summary: Summary) -> Iterator[str]:
        severity = _NEW_FIGURES[self.figure]
        if change.unchecked:
            yield _not_checked(change.unchecked, summary.unchecked_ids)
        elif not summary.systems[0].figures.words:
            yield "has no rows or words to be measured on."
        count = change.new_counts and change.new_counts[severity]
        if count is not None and COMPARISONS[self.operator](count, self.limit):
            listed = (new for new in change.new_findings or () if new.finding.severity == severity)
            ids = list(dict.fromkeys(new.id for new in listed))[:3]
            examples = f", as in {', '.join(ids)}" if ids else ""
            yield (
                f"is {count} {self.operator} {self.limit:g}{examples}"
                ". export --findings --where is:new lists them."
            )

    def why_passed(self, summary: Summary) -> str:
        counts = [
            f"{change.new_counts[_NEW_FIGURES[self.figure]]} for {change.after}"
            for change in summary.changes[: len(summary.systems) - 1]
            if change.new_counts
        ]
        return f"Against {summary.systems[0].name}, {self.figure} is {joined_by_and(counts)}."


@dataclass(frozen=True)
class Regression:
    """A later system is significantly worse than the first, on any of these metrics."""

    metrics: tuple[str, ...]
    are_named: bool
    """Each named metric must be measurable. Of the headline's, one that is will do."""

    @property
    def needs_tables(self) -> bool:
        return any(METRICS[key].needs_tables for key in self.metrics)

    def failures(self, summary: Summary) -> list[Failure]:
        if len(summary.systems) < 2:
            raise InputError("--fail-if worse needs two systems: the baseline, then the candidate")
        metrics = self.metrics
        if summary.draft:
            if not self.are_named:
                metrics = tuple(key for key in METRICS if not METRICS[key].needs_references)
            if unmeasured := _not_measured(metrics):
                return unmeasured
            if undone := left_to_judge(summary.draft):
                return [Failure(f"worse needs a settled draft. {undone}")]
        if summary.resampling.units < FEWEST_UNITS:
            units = f"{summary.resampling.units} {summary.resampling.unit} units"
            reason = f"{units} are too few to compare systems on; {FEWEST_UNITS} are needed."
            return [Failure(reason)]
        return [
            Failure(reason, candidate.name)
            for candidate in summary.systems[1:]
            for reason in self._reasons(candidate, metrics, summary)
        ]

    def _reasons(
        self, candidate: SystemSummary, metrics: Sequence[str], summary: Summary
    ) -> Iterator[str]:
        baseline = summary.systems[0].name
        gaps = [
            gap
            for gap in summary.comparisons
            if (gap.a, gap.b) == (baseline, candidate.name) and gap.metric in metrics
        ]
        if not self.are_named and _leaves_more_empty(candidate, summary.systems[0]):
            empty = counted(candidate.recordings.missing, "recording")
            yield f"{candidate.name} gave no text for {empty}, more than {baseline}."
        must_measure = self.are_named or not any(gap.enough_data for gap in gaps)
        subject = f"{candidate.name} against {baseline}:"
        for key in metrics:
            if not any(gap.metric == key for gap in gaps):
                yield f"{subject} {key} has no speakers to be measured on."
        for gap in gaps:
            if gap.better == baseline:
                yield gap.sentence
            elif gap.unchecked:
                yield f"{subject} {gap.metric} {_not_checked(gap.unchecked, summary.unchecked_ids)}"
            elif must_measure and not gap.enough_data:
                unit = "speakers" if _needs_speakers(gap.metric) else METRICS[gap.metric].unit
                amount = "no" if gap.difference is None else "too few"
                yield f"{subject} {gap.metric} has {amount} {unit} to be measured on."

    def why_passed(self, summary: Summary) -> str:
        on = f" on {joined_by_and(list(self.metrics))}" if self.are_named else ""
        return (
            f"No system did worse than {summary.systems[0].name}{on} by more than chance would "
            "explain. That does not show that they are as good."
        )


def check_gate(
    expression: str, summary: Summary, evaluation: Evaluation, where: str, review: Review
) -> GateResult:
    """The result of one expression, on the summary of the rows that `where` chooses."""
    gates = parse_gate(expression)
    failures = [failure for gate in gates for failure in gate.failures(summary)]
    failures += _filter_failures(gates, evaluation, where, review)
    reasons = [own.reason for own in failures] or [gate.why_passed(summary) for gate in gates]
    blamed = {failure.system for failure in failures}
    failed = [name for name in evaluation.names if name in blamed or None in blamed]
    passing = len(evaluation.names) - len(failed)
    if failed and passing and all(type(gate) is Threshold for gate in gates):
        reasons.append(f"{counted(passing, 'other system')} passed.")
    return GateResult(expression, not failures, " ".join(dict.fromkeys(reasons)), failed)


def _filter_failures(
    gates: Sequence[Threshold | Regression], evaluation: Evaluation, where: str, review: Review
) -> list[Failure]:
    """A filter such as `kind:drug` must not get unchecked rows past a gate by leaving them out."""
    if not any(gate.needs_tables for gate in gates):
        return []
    return [
        Failure(
            f"{name}: the filter {_not_checked(int(rows.sum()), unchecked_ids(evaluation, rows))}",
            name,
        )
        for system, name in enumerate(evaluation.names)
        if (rows := undecided(evaluation, where, system, review)).any()
    ]


def parse_gate(expression: str) -> list[Threshold | Regression]:
    """Each gate in an expression. One that holds is enough to fail."""
    alternatives = parse(expression)
    if not alternatives or any(len(conditions) > 1 for conditions in alternatives):
        raise InputError(f"--fail-if: '{expression}' must be one condition, or several with 'or'")
    return [_gate(conditions[0]) for conditions in alternatives]


def _gate(condition: Condition) -> Threshold | Regression:
    key, operator, values, negated = condition
    if not negated and (key or values[0]).casefold() == "worse":
        named = [_figure(value, tuple(METRICS)) for value in values] if key else []
        return Regression(tuple(named or (metric.key for metric in HEADLINE)), bool(named))
    if negated or operator not in COMPARISONS or len(values) != 1:
        raise InputError(
            "--fail-if takes a condition such as medical_wer>0.08, new_critical>0 or worse"
        )
    figure = _figure(key, (*METRICS, *SEVERITIES, *_NEW_FIGURES))
    gate = NewFindings if figure in _NEW_FIGURES else Threshold
    return gate(figure, operator, limit_for(figure, values[0]))


def _leaves_more_empty(candidate: SystemSummary, baseline: SystemSummary) -> bool:
    """Empty output needs no test: five files of ten would pass any as chance."""
    lost, before = (float(own.figures.rates["lost_rate"]) for own in (candidate, baseline))
    return candidate.recordings.missing > baseline.recordings.missing and lost > before + _MOST_LOST


def _not_measured(figures: Sequence[str]) -> list[Failure]:
    """For each of these that a draft does not have."""
    lacking = (key for key in figures if key in METRICS and METRICS[key].needs_references)
    return [Failure(f"{key} {WHY_NOT_MEASURED}.") for key in lacking]


def _needs_speakers(figure: str) -> bool:
    return figure in METRICS and METRICS[figure].needs_speakers


def _not_checked(rows: int, ids: list[str]) -> str:
    named = ", ".join(ids) + (" and more" if rows > len(ids) else "")
    return (
        f"was not checked in {counted(rows, 'row')}, in a language without tables: {named}. "
        "If that is mistaken, give --language."
    )


def _figure(typed: str, choices: tuple[str, ...]) -> str:
    name = typed.casefold().replace("-", "_")
    name = ALIASES.get(name, name)
    if name not in choices:
        raise InputError(f"--fail-if: '{typed}' is not one of {', '.join(choices)}")
    return name
