"""How a condition meets texts, numbers, speakers and confidences."""

from collections.abc import Callable, Iterable, Sequence
from itertools import compress

import numpy as np

from medwer_engine.corpus.fields import FieldIndex
from medwer_engine.errors import InputError
from medwer_engine.evaluation.columns import Column, Mask
from medwer_engine.evaluation.evaluation import Evaluation
from medwer_engine.query.keys import fold, key_of, limit_for, word_test
from medwer_engine.query.syntax import COMPARISONS, Condition, number, parse
from medwer_engine.support.notices import Bearing, Notice


def any_of(masks: Iterable[Mask]) -> Mask:
    """True where any of the masks is."""
    return np.asarray(np.logical_or.reduce(list(masks)), bool)


def compare(column: Column, condition: Condition, read: Callable[[str], float] = number) -> Mask:
    """Where the figures meet the condition. `read` turns a typed value into a number."""
    holds = COMPARISONS.get(condition.operator, COMPARISONS["="])
    return any_of(holds(column, read(value)) for value in condition.values)


def in_field(index: FieldIndex, condition: Condition) -> Mask:
    """The rows whose input field meets the condition, as text or as a number."""
    if condition.operator in (":", "="):
        return among(index.values, condition)[index.codes]
    return compare(np.array(list(map(_as_number, index.values))), condition)[index.codes]


def among(values: Sequence[str], condition: Condition) -> Mask:
    """A whole value wins, so that `session:1` does not also find 10 and 11."""

    def whole_or_started(single: Condition) -> Mask:
        whole = np.fromiter(map(word_test(single._replace(operator="=")), values), bool)
        return whole if whole.any() else np.fromiter(map(word_test(single), values), bool)

    return any_of(
        whole_or_started(condition._replace(values=(value,))) for value in condition.values
    )


def text_test(condition: Condition) -> Callable[[str], bool]:
    """`=` wants the whole text; a colon, any part of it."""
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


def is_on_speech(evaluation: Evaluation, condition: Condition) -> bool:
    """An input field called `speaker` is a field like any other."""
    if key_of(condition) == "speaker":
        return condition.operator in (":", "=") and not evaluation.field_named("speaker")
    return key_of(condition) == "confidence"


def on_speech(evaluation: Evaluation, system: int, condition: Condition) -> tuple[Mask, Mask]:
    """The rows that meet it, and the findings."""
    return (_speaker if key_of(condition) == "speaker" else _confidence)(
        evaluation, system, condition
    )


def filter_notices(evaluation: Evaluation, query: str) -> list[Notice]:
    """For a report, whose figures would pass for one speaker's."""
    conditions = (
        condition for part in parse(query) for condition in part if key_of(condition) == "speaker"
    )
    if not any(is_on_speech(evaluation, condition) for condition in conditions):
        return []
    sides = evaluation.corpus.turns, *(system.turns for system in evaluation.corpus.systems)
    speakers = ({turn.speaker for turn in turns} for side in sides for turns in side.values())
    notice = Notice(
        "speaker: keeps whole rows, so these figures hold the other speakers' words too.",
        Bearing.ANSWER,
    )
    return [notice] if any(len(own) > 1 for own in speakers) else []


def _speaker(evaluation: Evaluation, system: int, condition: Condition) -> tuple[Mask, Mask]:
    corpus, events = evaluation.corpus, evaluation.scores[system].findings
    rows: dict[str, list[int]] = {}
    for side in corpus.turns, corpus.systems[system].turns:
        if not rows:
            for row, turns in side.items():
                for name in filter(None, {turn.speaker for turn in turns}):
                    rows.setdefault(name, []).append(row)
    if not rows and not any(system.turns for system in corpus.systems):
        raise InputError("speaker: the input names no speakers")
    named = set(compress(rows, among(list(rows), condition)))
    found = np.zeros(len(corpus), bool)
    found[[row for name in named for row in rows[name]]] = True
    return found, np.fromiter(map(named.__contains__, events.speakers), bool)


def _confidence(evaluation: Evaluation, system: int, condition: Condition) -> tuple[Mask, Mask]:
    events = evaluation.scores[system].findings
    if field := evaluation.field_named("confidence"):
        rows = in_field(evaluation.field(field, system), condition)
        if condition.operator in (":", "="):
            return rows, rows[events.rows]
        own = compare(events.confidences, condition)
        findings = np.where(np.isnan(events.confidences), rows[events.rows], own)
        return rows | (events.count(findings) > 0), findings
    if np.isnan(events.confidences).all() and not _has_confidences(evaluation):
        raise InputError("confidence: no hypothesis comes with confidences")
    findings = compare(events.confidences, condition, lambda typed: limit_for("confidence", typed))
    return events.count(findings) > 0, findings


def _has_confidences(evaluation: Evaluation) -> bool:
    return any(
        turn.confidence is not None or any(word.confidence is not None for word in turn.words)
        for system in evaluation.corpus.systems
        for turns in system.turns.values()
        for turn in turns
    )
