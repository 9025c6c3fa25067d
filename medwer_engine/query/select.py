"""Applies a query to one system's rows."""

import re
from collections.abc import Callable, Iterable
from difflib import get_close_matches
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from medwer_engine.corpus.fields import index_field
from medwer_engine.errors import InputError
from medwer_engine.evaluation.batch import LanguageEvent, TermEvent
from medwer_engine.evaluation.columns import Column, Events, Mask, SystemScores
from medwer_engine.evaluation.evaluation import Evaluation
from medwer_engine.evaluation.metrics import METRICS, WHY_NOT_MEASURED
from medwer_engine.findings import KINDS
from medwer_engine.query.conditions import (
    any_of,
    compare,
    in_field,
    is_on_speech,
    on_speech,
    text_test,
)
from medwer_engine.query.keys import (
    CHECKED_KEYS,
    COUNT_KEYS,
    EVENT_KEYS,
    FINDING_KEYS,
    STATES,
    TEXT_KEYS,
    choose,
    finding_test,
    fold,
    key_of,
    limit_for,
    needs_tables,
    word_test,
)
from medwer_engine.query.marked import MARK_STATES, MarkTest, note_test, verdict_test
from medwer_engine.query.syntax import Condition, parse
from medwer_engine.review import VERDICTS, Review, Standing
from medwer_engine.review.sample import Sample
from medwer_engine.stats.changes import OUTCOMES, outcomes
from medwer_engine.stats.queue import at_least
from medwer_engine.stats.regressions import new_findings

_PLAIN = re.compile("[a-z0-9 ]+")
_COMPARING = ("new", "changed", *OUTCOMES)
_NO_LANGUAGE = frozenset(("none", "null", "unchecked"))


class Selection(NamedTuple):
    mask: Mask | None
    """Which rows pass; None when the query is empty."""
    findings: Mask | None
    """Which of the system's findings do."""


def select(
    evaluation: Evaluation,
    query: str,
    system: int | str = 0,
    review: Review | None = None,
    baseline: int | str = 0,
    serious: bool = False,
) -> Selection:
    """`baseline` is the system that `is:fixed` and its like compare with.

    With `serious`, unrated and minor findings pass only where they are asked for.
    """
    system, baseline = map(evaluation.system_number, (system, baseline))
    matcher = _Matcher(evaluation, system, review, baseline)
    events, alternatives = matcher.scores.findings, parse(query)
    rows, findings = np.zeros(len(evaluation), bool), np.zeros(len(events.rows), bool)
    for conditions in alternatives or [[]]:
        its_rows, its_findings = matcher.choosing(conditions)
        if serious and not any(map(_lifts_default, conditions)):
            its_findings &= at_least("major", matcher.scores)
        rows |= its_rows
        findings |= its_findings
    return Selection(rows if alternatives else None, findings if alternatives or serious else None)


def asks_for_unrated(query: str) -> bool:
    """Whether it chooses findings in a way that lets unrated ones through."""
    return any(_lifts_default(condition) for conditions in parse(query) for condition in conditions)


def _lifts_default(condition: Condition) -> bool:
    key = key_of(condition)
    is_other = key == "kind" and "other" in choose(condition, KINDS)
    return not condition.negated and (
        is_other or _is_sample(condition) or key in ("severity", "rule")
    )


def asks_for_sample(query: str) -> bool:
    """Whether its findings should come in the order of the sample."""
    return any(_is_sample(condition) for conditions in parse(query) for condition in conditions)


def _is_sample(condition: Condition) -> bool:
    is_state = key_of(condition) == "is" and not condition.negated
    return is_state and "sample" in choose(condition, STATES)


def shared_rows(evaluation: Evaluation, query: str, review: Review | None) -> Mask | None:
    """Those that match for any system, so that all are compared on the same rows."""
    masks = (select(evaluation, query, n, review).mask for n in range(len(evaluation.names)))
    return any_of(mask for mask in masks if mask is not None) if parse(query) else None


def compares_systems(query: str) -> bool:
    """Whether it asks how a system differs from the baseline."""
    return any(
        key_of(condition) == "changed_term"
        or (key_of(condition) == "is" and not choose(condition, STATES).isdisjoint(_COMPARING))
        for conditions in parse(query)
        for condition in conditions
    )


def undecided(evaluation: Evaluation, query: str, system: int, review: Review | None) -> Mask:
    """The unchecked rows that might have matched, had they been checked."""
    rows = _Matcher(evaluation, system, review, baseline=0)
    mask = np.zeros(len(evaluation), bool)
    for conditions in parse(query):
        if any(map(needs_tables, conditions)):
            mask |= rows.meeting(
                condition for condition in conditions if not needs_tables(condition)
            )
    return mask & ~rows.scores.checked


class _Matcher:
    def __init__(
        self, evaluation: Evaluation, system: int, review: Review | None, baseline: int
    ) -> None:
        standing = review.over(evaluation) if review else None
        evaluation = standing.evaluation if standing else evaluation
        self.scores = evaluation.scores[system]
        self._evaluation, self._standing = evaluation, standing
        self._system = system
        self._baseline = baseline
        self._marks = dict(standing.marks[system]) if standing else {}

    def choosing(self, conditions: list[Condition]) -> tuple[Mask, Mask]:
        """The rows and the findings that meet them all."""
        events = self.scores.findings
        rows, findings = np.ones(len(self._evaluation), bool), np.ones(len(events.rows), bool)
        names_a_finding = False
        for condition in conditions:
            its_rows = self.meeting([condition])
            rows &= its_rows
            own = self._findings(condition) if condition.values else None
            findings &= its_rows[events.rows] if own is None else own ^ condition.negated
            names_a_finding |= own is not None and self._describes_a_finding(condition)
        # `kind:drug severity:critical` speaks of one finding, not of two in one row.
        return rows & (events.count(findings) > 0) if names_a_finding else rows, findings

    def _describes_a_finding(self, condition: Condition) -> bool:
        """A row without findings can still be flagged, or have a speaker or a field."""
        key = key_of(condition)
        is_field = key == "confidence" and self._field_name(condition)
        return not (condition.negated or key == "speaker" or is_field or _mark_tests(condition))

    def _findings(self, condition: Condition) -> Mask | None:
        """None for a condition that only a row can meet."""
        key, events = key_of(condition), self.scores.findings
        if is_on_speech(self._evaluation, condition):
            return on_speech(self._evaluation, self._system, condition)[1]
        if condition.operator not in (":", "="):
            return None
        if key in FINDING_KEYS and not condition.negated:
            return events.where(finding_test(condition))
        if key == "is" and (states := choose(condition, STATES)) <= {"disputed", "new", "sample"}:
            return any_of(map(self._finding_state, states))
        if tests := _mark_tests(condition):
            return any_of(test.findings(self._marks, self.scores) for test in tests)
        return None

    def _finding_state(self, name: str) -> Mask:
        if name == "new":
            return new_findings(self._evaluation, self._baseline, self._system)
        if name == "sample":
            standing = self._standing or Standing.without_review(self._evaluation)
            return Sample(standing).mask(self._system)
        return self.scores.findings.where(lambda finding: finding.disputed)

    def meeting(self, conditions: Iterable[Condition]) -> Mask:
        passing = np.ones(len(self._evaluation), bool)
        for condition in conditions:
            match = self._matcher(condition)
            if condition.values:  # Otherwise it is still being typed.
                passing &= match(condition) ^ condition.negated
        return passing

    def _matcher(self, condition: Condition) -> Callable[[Condition], Mask]:
        key = key_of(condition)
        by_text = condition.operator in (":", "=")
        if is_on_speech(self._evaluation, condition):
            return lambda asked: on_speech(self._evaluation, self._system, asked)[0]
        if key in EVENT_KEYS and by_text and not (key in COUNT_KEYS and _are_numbers(condition)):
            return self._events
        if key in (*METRICS, *COUNT_KEYS, "risk"):
            return self._figure
        if by_text and _mark_tests(condition):
            return self._marked
        if by_text and key in ("", *TEXT_KEYS):
            return self._text
        if by_text and key in ("is", *FINDING_KEYS):
            return self._choice
        if by_text and key == "language":
            return self._language
        if self._field_name(condition):
            return self._field
        known = [*METRICS, *COUNT_KEYS, *EVENT_KEYS, *TEXT_KEYS, *FINDING_KEYS]
        known += ["risk", "is", "verdict", "language", "speaker", "confidence"]
        known += self._evaluation.field_names
        if key in known:
            raise InputError(f"'{condition.key}' is not a figure; follow it with a colon")
        near = get_close_matches(key, known, n=1)
        hint = f"did you mean '{near[0]}'?" if near else "put text to find in double quotes"
        raise InputError(f"'{condition.key}' is neither a filter nor an input field; {hint}")

    def _figure(self, condition: Condition) -> Mask:
        key = key_of(condition)
        if key in METRICS:
            if not METRICS[key].is_measured(self.scores.is_of_draft):
                raise InputError(f"{key} {WHY_NOT_MEASURED}")
            column = METRICS[key].per_row(self.scores)
        else:
            column = self.scores.risk if key == "risk" else self.scores[COUNT_KEYS[key]]
        if key in CHECKED_KEYS:
            column = self.scores.where_checked(column)
        return compare(column, condition, partial(limit_for, key))

    def _language(self, condition: Condition) -> Mask:
        """The language that a pair was read in, or the one declared, which may have no tables."""
        named, option = word_test(condition), self._evaluation.settings.language
        found = self.scores.events(LanguageEvent).per_row(lambda event: named(event.code)) > 0
        if not _NO_LANGUAGE.isdisjoint(map(fold, condition.values)):
            found |= ~self.scores.checked
        name = self._evaluation.language_field or ""
        values = (fields.get(name) or option for fields in self._evaluation.corpus.fields)
        declared = index_field(name, values)
        return any_of([found, np.fromiter(map(named, declared.values), bool)[declared.codes]])

    def _events(self, condition: Condition) -> Mask:
        counts = self._count_events(condition, self.scores)
        if key_of(condition) == "changed_term":
            baseline = self._evaluation.scores[self._baseline]
            differs = np.not_equal(counts, self._count_events(condition, baseline))
            return np.logical_and(differs, baseline.checked & self.scores.checked)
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
                known_term = self._evaluation.analyzer.known_term
                names.update(filter(None, (known_term(fold(v)) for v in condition.values)))
        return events.per_row(lambda e: getattr(e, spec.attribute) in names and spec.only(e))

    def _text(self, condition: Condition) -> Mask:
        corpus, key = self._evaluation.corpus, key_of(condition)
        system = corpus.systems[self._system]
        needles = [fold(value) for value in condition.values]
        passes = text_test(condition)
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
        if key in FINDING_KEYS:
            return self.scores.findings.per_row(finding_test(condition)) > 0
        return any_of(map(self._state, choose(condition, STATES)))

    def _state(self, name: str) -> Mask:
        if name in MARK_STATES:
            return MARK_STATES[name].rows(self._marks, self.scores)
        if name in ("new", "sample"):
            return self.scores.findings.count(self._finding_state(name)) > 0
        if name == "correct":
            return ~self.scores["sem_errors"].astype(bool)
        if name in ("suspect", "disputed", "skipped", "unchecked"):
            return self.scores[name] > 0
        changed = outcomes(self._evaluation.scores[self._baseline], self.scores)
        return any_of(changed.values()) if name == "changed" else changed[name]

    def _marked(self, condition: Condition) -> Mask:
        return any_of(test.rows(self._marks, self.scores) for test in _mark_tests(condition))

    def _field_name(self, condition: Condition) -> str | None:
        return self._evaluation.field_named(condition.key.removeprefix("field."))

    def _field(self, condition: Condition) -> Mask:
        index = self._evaluation.field(self._field_name(condition) or "", self._system)
        return in_field(index, condition)


def _are_numbers(condition: Condition) -> bool:
    return all(value.isdigit() for value in condition.values)


def _mark_tests(condition: Condition) -> list[MarkTest]:
    """Empty unless the condition is on the review alone."""
    key = key_of(condition)
    if key == "verdict":
        return [verdict_test(choose(condition, VERDICTS))]
    if key == "note":
        return [note_test(text_test(condition))]
    states = choose(condition, STATES) if key == "is" else set()
    return [MARK_STATES[name] for name in states] if states <= MARK_STATES.keys() else []
