"""Applies a query to one system's rows."""

import re
from collections.abc import Callable, Iterable, Sequence
from difflib import get_close_matches
from typing import Any, NamedTuple

import numpy as np

from medwer_engine.errors import InputError
from medwer_engine.evaluation.columns import Column, Events, Mask, SystemScores
from medwer_engine.evaluation.evaluation import Evaluation
from medwer_engine.evaluation.events import FindingEvent, TermEvent
from medwer_engine.evaluation.metrics import METRICS
from medwer_engine.query.keys import (
    COUNT_KEYS,
    EVENT_KEYS,
    FINDING_KEYS,
    MARK_STATES,
    STATES,
    TEXT_KEYS,
    choose,
    fold,
    key_of,
    word_test,
)
from medwer_engine.query.syntax import COMPARISONS, Condition, number, parse
from medwer_engine.review import VERDICTS, Mark, Review
from medwer_engine.tally.changes import outcomes

_PLAIN = re.compile("[a-z0-9 ]+")


class Selection(NamedTuple):
    mask: Mask | None
    """Which rows pass; None when the query is empty."""
    wants: Callable[[FindingEvent], bool]
    """Whether a finding is of a kind and severity that the query asks for."""


def select(
    evaluation: Evaluation,
    query: str,
    system: int = 0,
    review: Review | None = None,
    baseline: int = 0,
) -> Selection:
    """`baseline` is the system that `is:fixed` and its like compare with."""
    rows = _Matcher(evaluation, system, review, baseline)
    alternatives = parse(query)
    tests = [_finding_test(conditions) for conditions in alternatives]
    mask = np.zeros(len(evaluation), bool)
    for conditions, test in zip(alternatives, tests, strict=True):
        passing = np.ones(len(evaluation), bool)
        for condition in conditions:
            found = rows.matching(condition)
            if found is not None:
                passing &= ~found if condition.negated else found
        if test:
            # `kind:drug severity:critical` speaks of one finding, not of two in one row.
            passing &= rows.scores.findings.per_row(test) > 0
        mask |= passing
    return Selection(
        mask if alternatives else None,
        lambda finding: not tests or any(test is None or test(finding) for test in tests),
    )


class _Matcher:
    def __init__(
        self, evaluation: Evaluation, system: int, review: Review | None, baseline: int
    ) -> None:
        self.scores = evaluation.scores[system]
        self._evaluation = evaluation
        self._system = system
        self._baseline = baseline
        self._marks = dict(review.marks[system]) if review else {}

    def matching(self, condition: Condition) -> Mask | None:
        """None for a condition whose value has not been typed yet."""
        match = self._matcher(condition)
        return match(condition) if condition.values else None

    def _matcher(self, condition: Condition) -> Callable[[Condition], Mask]:
        key = key_of(condition)
        by_text = condition.operator in (":", "=")
        if key in EVENT_KEYS and by_text and not (key in COUNT_KEYS and _are_numbers(condition)):
            return self._events
        if key in (*METRICS, *COUNT_KEYS, "risk"):
            return self._figure
        if by_text and key in ("", *TEXT_KEYS):
            return self._text
        if by_text and key in ("is", "verdict", *FINDING_KEYS):
            return self._choice
        if self._field_name(condition):
            return self._field
        known = [*METRICS, *COUNT_KEYS, *EVENT_KEYS, *TEXT_KEYS, *FINDING_KEYS]
        known += ["risk", "is", "verdict", *self._evaluation.field_names]
        if key in known:
            raise InputError(f"'{condition.key}' is not a figure; follow it with a colon")
        near = get_close_matches(key, known, n=1)
        hint = f"did you mean '{near[0]}'?" if near else "put text to find in double quotes"
        raise InputError(f"'{condition.key}' is neither a filter nor an input field; {hint}")

    def _figure(self, condition: Condition) -> Mask:
        key = key_of(condition)
        if key in METRICS:
            return _compare(METRICS[key].per_row(self.scores), condition)
        return _compare(
            self.scores.risk if key == "risk" else self.scores[COUNT_KEYS[key]], condition
        )

    def _events(self, condition: Condition) -> Mask:
        counts = self._count_events(condition, self.scores)
        if key_of(condition) == "changed_term":
            before = self._count_events(condition, self._evaluation.scores[self._baseline])
            return np.not_equal(counts, before)
        return counts > 0

    def _count_events(self, condition: Condition, scores: SystemScores) -> Column:
        spec = EVENT_KEYS[key_of(condition)]
        events: Events[Any] = scores.events(spec.label_type)
        if spec.choices:
            names = choose(condition, spec.choices)
        else:
            present = {getattr(label, spec.attribute) for label in events.labels}
            names = set(filter(word_test(condition), present))
            if spec.label_type is TermEvent:
                known_term = self._evaluation.analyzer.lexicon.known_term
                names.update(filter(None, (known_term(fold(v)) for v in condition.values)))
        return events.per_row(lambda e: getattr(e, spec.attribute) in names and spec.only(e))

    def _text(self, condition: Condition) -> Mask:
        corpus, key = self._evaluation.corpus, key_of(condition)
        system = corpus.systems[self._system]
        needles = [fold(value) for value in condition.values]

        def passes(text: str) -> bool:
            text = fold(text)
            if condition.operator == "=":
                return text in needles
            return needles[0] in text if len(needles) == 1 else any(n in text for n in needles)

        if key == "note":
            return self._marked(lambda mark: passes(mark.note))
        if key == "system":
            return np.full(len(corpus), passes(system.name))
        columns = {"id": corpus.ids, "ref": system.refs, "hyp": system.hyps}
        found = np.zeros(len(corpus), bool)
        # Most searches are for one plain word, which needs none of the folding.
        needle = needles[0]
        is_plain = condition.operator == ":" and len(needles) == 1 and _PLAIN.fullmatch(needle)
        for texts in [columns[key]] if key else columns.values():
            hits = (needle in text.lower() for text in texts) if is_plain else map(passes, texts)
            found |= np.fromiter(hits, bool, len(corpus))
        return found

    def _choice(self, condition: Condition) -> Mask:
        key = key_of(condition)
        if key == "verdict":
            verdicts = choose(condition, VERDICTS)
            return self._marked(lambda mark: mark.verdict in verdicts)
        if key in FINDING_KEYS:
            names = choose(condition, FINDING_KEYS[key])
            return self.scores.findings.per_row(lambda finding: getattr(finding, key) in names) > 0
        return _any(map(self._state, choose(condition, STATES)))

    def _state(self, name: str) -> Mask:
        if name in MARK_STATES:
            return self._marked(MARK_STATES[name])
        if name == "unreviewed":
            return ~self._state("reviewed")
        if name == "correct":
            return ~self.scores["sem_errors"].astype(bool)
        if name in ("suspect", "disputed", "skipped"):
            return self.scores[name] > 0
        changed = outcomes(self._evaluation.scores[self._baseline], self.scores)
        return _any(changed.values()) if name == "changed" else changed[name]

    def _marked(self, test: Callable[[Mark], object]) -> Mask:
        found = np.zeros(len(self._evaluation), bool)
        found[[row for row, mark in self._marks.items() if test(mark)]] = True
        return found

    def _field_name(self, condition: Condition) -> str | None:
        return self._evaluation.field_named(condition.key.removeprefix("field."))

    def _field(self, condition: Condition) -> Mask:
        index = self._evaluation.field(self._field_name(condition) or "", self._system)
        if condition.operator in (":", "="):
            # A whole value wins, so that `session:1` does not also find 10 and 11.
            found = _any(
                _whole_or_started(index.values, condition._replace(values=(value,)))
                for value in condition.values
            )
        else:
            found = _compare(np.array([_as_number(value) for value in index.values]), condition)
        return found[index.codes]


def _any(masks: Iterable[Mask]) -> Mask:
    return np.asarray(np.logical_or.reduce(list(masks)), bool)


def _as_number(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        return np.nan


def _are_numbers(condition: Condition) -> bool:
    return all(value.isdigit() for value in condition.values)


def _compare(column: Column, condition: Condition) -> Mask:
    holds = COMPARISONS.get(condition.operator, COMPARISONS["="])
    return _any(holds(column, number(value)) for value in condition.values)


def _whole_or_started(values: Sequence[str], condition: Condition) -> Mask:
    whole = np.fromiter(map(word_test(condition._replace(operator="=")), values), bool)
    return whole if whole.any() else np.fromiter(map(word_test(condition), values), bool)


def _finding_test(conditions: list[Condition]) -> Callable[[FindingEvent], bool] | None:
    wanted: list[tuple[str, set[Any]]] = [
        (key, choose(condition, FINDING_KEYS[key]))
        for condition in conditions
        if (key := key_of(condition)) in FINDING_KEYS and condition.values and not condition.negated
    ]
    wanted += [
        ("disputed", {not condition.negated})
        for condition in conditions
        if key_of(condition) == "is" and choose(condition, STATES) == {"disputed"}
    ]
    if all(names == {False} for _, names in wanted):
        return None
    return lambda finding: all(getattr(finding, key) in names for key, names in wanted)
