"""How a condition meets plain texts and numbers."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np

from medwer_engine.evaluation.columns import Column, Mask
from medwer_engine.query.keys import fold, word_test
from medwer_engine.query.syntax import COMPARISONS, Condition, number
from medwer_engine.transcript.fields import FieldIndex


def any_of(masks: Iterable[Mask]) -> Mask:
    return np.asarray(np.logical_or.reduce(list(masks)), bool)


def compare(column: Column, condition: Condition, read: Callable[[str], float] = number) -> Mask:
    holds = COMPARISONS.get(condition.operator, COMPARISONS["="])
    return any_of(holds(column, read(value)) for value in condition.values)


def in_field(index: FieldIndex, condition: Condition) -> Mask:
    if condition.operator in (":", "="):
        return among(index.values, condition)[index.codes]
    return compare(np.array(list(map(_as_number, index.values))), condition)[index.codes]


def among(values: Sequence[str], condition: Condition) -> Mask:
    """A whole value wins, so that `session:1` does not also find 10 and 11."""

    def whole_or_started(one: Condition) -> Mask:
        whole = np.fromiter(map(word_test(one._replace(operator="=")), values), bool)
        return whole if whole.any() else np.fromiter(map(word_test(one), values), bool)

    return any_of(whole_or_started(condition._replace(values=(one,))) for one in condition.values)


def text_test(condition: Condition) -> Callable[[str], bool]:
    needles = [fold(value) for value in condition.values]

    def passes(text: str) -> bool:
        text = fold(text)
        if condition.operator == "=":
            return text in needles
        return needles[0] in text if len(needles) == 1 else any(n in text for n in needles)

    return passes


def _as_number(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        return np.nan
