"""Speed and cost, as a system's own rows or the study give them. Their units are the user's."""

from dataclasses import dataclass
from math import fsum, inf
from statistics import median

from medwer_engine.corpus.corpus import NO_FIELDS
from medwer_engine.corpus.fields import field_text
from medwer_engine.evaluation.columns import Mask
from medwer_engine.evaluation.evaluation import Evaluation
from medwer_engine.stats.study import Study

AGGREGATES = {"latency": "median", "rtf": "median", "cost": "total"}
FROM_STUDY = "study"


@dataclass(frozen=True)
class Cost:
    """One system's `latency`, `rtf` or `cost`."""

    value: float | None
    """None if no chosen row has a number."""
    aggregate: str
    """`median` or `total` of the rows, or `study`."""
    rows: int | None = None
    """How many have a number."""
    of_rows: int | None = None


Costs = dict[str, Cost]


def row_costs(evaluation: Evaluation, system: int, mask: Mask | None) -> Costs:
    """From the fields of the system's hypotheses, in the chosen rows."""
    costs = {}
    for key, aggregate in AGGREGATES.items():
        names = [name for name in evaluation.field_names if name.strip().casefold() == key]
        if not names or not any(values := _own_values(evaluation, system, names)):
            continue
        chosen = [value for row, value in enumerate(values) if mask is None or mask[row]]
        numbers = [number for number in map(_number, chosen) if number is not None]
        combine = fsum if aggregate == "total" else median
        value = combine(numbers) if numbers else None
        costs[key] = Cost(value, aggregate, len(numbers), len(chosen))
    return costs


def with_stated(costs: Costs, name: str, study: Study | None) -> Costs:
    """Adds the study's figures for this system, where its rows give none."""
    stated = study.systems.get(name, {}) if study else {}
    return costs | {
        key: Cost(float(stated[key]), FROM_STUDY)
        for key in AGGREGATES
        if key in stated and (key not in costs or costs[key].value is None)
    }


def _own_values(evaluation: Evaluation, system: int, names: list[str]) -> list[str]:
    """A field's text in each row, or nothing if it is the references' or a copy of theirs."""
    corpus = evaluation.corpus
    rows = [corpus.systems[system].fields.get(row, NO_FIELDS) for row in range(len(corpus))]
    own, shared = (
        [max(field_text(fields.get(name)) for name in names) for fields in side]
        for side in (rows, corpus.fields)
    )
    if corpus.reference_column and len(corpus.inputs) == 1:
        # A table of both sides files under the reference whatever its systems agree on in a row.
        is_alone = len(evaluation.as_read.names) == 1
        if is_alone or any(own):
            return [ours or theirs for ours, theirs in zip(own, shared, strict=True)]
    pairs = zip(own, shared, strict=True)
    is_copy = all(ours == theirs for ours, theirs in pairs if ours)
    return [] if is_copy and not corpus.draft else own


def _number(text: str) -> float | None:
    try:
        return number if 0 <= (number := float(text)) < inf else None
    except ValueError:
        return None
