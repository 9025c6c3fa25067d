"""`--fail-if`: conditions on a summary that should stop a build."""

from dataclasses import dataclass

from medwer_engine.errors import InputError
from medwer_engine.evaluation.metrics import ALIASES, HEADLINE, METRICS
from medwer_engine.findings import SEVERITIES
from medwer_engine.query.syntax import COMPARISONS, Condition, number, parse
from medwer_engine.tally.bootstrap import FEWEST_UNITS
from medwer_engine.tally.summary import Summary


@dataclass(frozen=True)
class Threshold:
    figure: str
    operator: str
    limit: float

    def failures(self, summary: Summary) -> list[str]:
        failures = []
        for system in summary.systems:
            rate = system.figures.rates.get(self.figure)
            value = rate.value if rate else system.figures.findings[self.figure]
            if value is None or not system.figures.utterances:
                # A gate that cannot be checked must not pass.
                failures.append(
                    f"{system.name}: {self.figure} has no rows or terms to be measured on."
                )
            elif COMPARISONS[self.operator](value, self.limit):
                failures.append(
                    f"{system.name}: {self.figure} is {value:.6g} {self.operator} {self.limit:g}."
                )
        return failures


@dataclass(frozen=True)
class Regression:
    """A later system is significantly worse than the first, on any of these metrics."""

    metrics: tuple[str, ...]

    def failures(self, summary: Summary) -> list[str]:
        if len(summary.systems) < 2:
            raise InputError("--fail-if worse needs two systems: the baseline, then the candidate")
        if summary.resampling.units < FEWEST_UNITS:
            units = f"{summary.resampling.units} {summary.resampling.unit} units"
            return [f"{units} are too few to compare systems on; {FEWEST_UNITS} are needed."]
        baseline = summary.systems[0].name
        return [
            comparison.sentence
            for comparison in summary.comparisons
            if comparison.a == baseline == comparison.better and comparison.metric in self.metrics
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
        return Regression(tuple(named or (metric.key for metric in HEADLINE)))
    if negated or operator not in COMPARISONS or len(values) != 1:
        raise InputError(
            "--fail-if takes a condition such as medical_wer>0.08, critical>0 or worse"
        )
    figure, limit = _figure(key, (*METRICS, *SEVERITIES)), number(values[0])
    if figure in METRICS and limit > 1 and not values[0].endswith("%"):
        raise InputError(f"--fail-if: rates are fractions; write {limit:g}% or {limit / 100:g}")
    return Threshold(figure, operator, limit)


def _figure(typed: str, choices: tuple[str, ...]) -> str:
    name = typed.casefold().replace("-", "_")
    name = ALIASES.get(name, name)
    if name not in choices:
        raise InputError(f"--fail-if: '{typed}' is not one of {', '.join(choices)}")
    return name
