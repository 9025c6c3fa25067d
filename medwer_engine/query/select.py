"""Applies a query to one system's rows."""

import unicodedata
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any, NamedTuple

import numpy as np

from medwer_engine.errors import InputError
from medwer_engine.evaluation import Evaluation
from medwer_engine.fields import bare_name
from medwer_engine.findings import KINDS, SEVERITIES, TERM_TYPES
from medwer_engine.metrics import ALIASES, METRICS
from medwer_engine.query.syntax import COMPARISONS, Condition, number, parse
from medwer_engine.review import VERDICTS, Mark, Review
from medwer_engine.scores import Column, Events, FindingEvent, Mask, SystemScores
from medwer_engine.semantic import RULES
from medwer_engine.tally.changes import OUTCOMES, outcomes

_COUNTS: dict[str, str] = {
    "errors": "sem_errors",
    "words": "sem_words",
    "missed": "missed:",
    "invented": "invented:",
    **{name: name for name in ("edits", "med_edits", "substitutions", "deletions", "insertions")},
    **{severity: severity for severity in SEVERITIES},
}
_MARK_STATES: dict[str, Callable[[Mark], object]] = {
    "flagged": lambda mark: mark.flagged,
    "reviewed": lambda mark: mark.verdict and not mark.stale,
    "noted": lambda mark: mark.note,
    "marked": lambda mark: not mark.is_blank,
    "stale": lambda mark: mark.stale,
}
_STATES = (
    *_MARK_STATES,
    "unreviewed",
    "suspect",
    "disputed",
    "skipped",
    "correct",
    "changed",
    *OUTCOMES,
)
_FINDING_KEYS = {"kind": KINDS, "severity": SEVERITIES}


@dataclass(frozen=True)
class _EventKey:
    events: str
    attribute: str
    only: Callable[[Any], object] = bool
    choices: Collection[str] = ()


_EVENT_KEYS = {
    "term": _EventKey("terms", "term"),
    "missed": _EventKey("terms", "term", lambda event: event.is_miss),
    "invented": _EventKey("terms", "term", lambda event: event.status == "invented"),
    "changed_term": _EventKey("terms", "term", lambda event: event.is_miss),
    "term_type": _EventKey("terms", "type", choices=TERM_TYPES),
    "missed_type": _EventKey("terms", "type", lambda event: event.is_miss, TERM_TYPES),
    "protocol_term": _EventKey("protocol_terms", "term"),
    "protocol_missed": _EventKey("protocol_terms", "term", lambda event: event.status != "hit"),
    "said": _EventKey("confusions", "said"),
    "heard": _EventKey("confusions", "heard"),
    "forgiven": _EventKey("forgiven", "rule", choices=RULES),
    "keyword_error": _EventKey("keywords", "category", lambda event: event.errors),
}
_TEXT_KEYS = ("id", "ref", "hyp", "system", "note")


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
    rows = _Rows(evaluation, system, review, baseline)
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


class _Rows:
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
        key = _key(condition)
        by_text = condition.operator in (":", "=")
        if key in _EVENT_KEYS and by_text and not (key in _COUNTS and _are_numbers(condition)):
            return self._events
        if key in (*METRICS, *_COUNTS, "risk"):
            return self._figure
        if by_text and key in ("", *_TEXT_KEYS):
            return self._text
        if by_text and key in ("is", "verdict", *_FINDING_KEYS):
            return self._choice
        if self._field_name(condition):
            return self._field
        known = [*METRICS, *_COUNTS, *_EVENT_KEYS, *_TEXT_KEYS, *_FINDING_KEYS]
        known += ["risk", "is", "verdict", *self._evaluation.field_names]
        if key in known:
            raise InputError(f"'{condition.key}' is not a figure; follow it with a colon")
        near = get_close_matches(key, known, n=1)
        hint = f"did you mean '{near[0]}'?" if near else "put text to find in double quotes"
        raise InputError(f"'{condition.key}' is neither a filter nor an input field; {hint}")

    def _figure(self, condition: Condition) -> Mask:
        key = _key(condition)
        if key in METRICS:
            return _compare(METRICS[key].per_row(self.scores), condition)
        return _compare(self.scores.risk if key == "risk" else self.scores[_COUNTS[key]], condition)

    def _events(self, condition: Condition) -> Mask:
        counts = self._count_events(condition, self.scores)
        if _key(condition) == "changed_term":
            before = self._count_events(condition, self._evaluation.scores[self._baseline])
            return np.not_equal(counts, before)
        return counts > 0

    def _count_events(self, condition: Condition, scores: SystemScores) -> Column:
        spec = _EVENT_KEYS[_key(condition)]
        events: Events[Any] = getattr(scores, spec.events)
        if spec.choices:
            names = _choose(condition, spec.choices)
        else:
            present = {getattr(label, spec.attribute) for label in events.labels}
            names = set(filter(_word_test(condition), present))
            if spec.events == "terms":
                known_term = self._evaluation.analyzer.lexicon.known_term
                names.update(filter(None, (known_term(_fold(v)) for v in condition.values)))
        return events.per_row(lambda e: getattr(e, spec.attribute) in names and spec.only(e))

    def _text(self, condition: Condition) -> Mask:
        corpus, key = self._evaluation.corpus, _key(condition)
        system = corpus.systems[self._system]
        needles = [_fold(value) for value in condition.values]

        def passes(text: str) -> bool:
            text = _fold(text)
            if condition.operator == "=":
                return text in needles
            return needles[0] in text if len(needles) == 1 else any(n in text for n in needles)

        if key == "note":
            return self._marked(lambda mark: passes(mark.note))
        if key == "system":
            return np.full(len(corpus), passes(system.name))
        columns = {"id": corpus.ids, "ref": system.refs, "hyp": system.hyps}
        found = np.zeros(len(corpus), bool)
        for texts in [columns[key]] if key else columns.values():
            found |= np.fromiter(map(passes, texts), bool, len(corpus))
        return found

    def _choice(self, condition: Condition) -> Mask:
        key = _key(condition)
        if key == "verdict":
            verdicts = _choose(condition, VERDICTS)
            return self._marked(lambda mark: mark.verdict in verdicts)
        if key in _FINDING_KEYS:
            names = _choose(condition, _FINDING_KEYS[key])
            return self.scores.findings.per_row(lambda finding: getattr(finding, key) in names) > 0
        return _any(map(self._state, _choose(condition, _STATES)))

    def _state(self, name: str) -> Mask:
        if name in _MARK_STATES:
            return self._marked(_MARK_STATES[name])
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


def _key(condition: Condition) -> str:
    key = condition.key.casefold().replace("-", "_")
    return ALIASES.get(key, key)


def _fold(text: str) -> str:
    if text.isascii():
        return text.lower()
    return unicodedata.normalize("NFC", text).casefold().replace("’", "'")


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


def _word_test(condition: Condition) -> Callable[[str], bool]:
    """`=` wants the whole text; a colon, the start of any word in it."""
    needles = [_fold(value) for value in condition.values]
    if condition.operator == "=":
        return lambda text: _fold(text) in needles
    return lambda text: any(f" {needle}" in f" {_fold(text)}" for needle in needles)


def _whole_or_started(values: Sequence[str], condition: Condition) -> Mask:
    whole = np.fromiter(map(_word_test(condition._replace(operator="=")), values), bool)
    return whole if whole.any() else np.fromiter(map(_word_test(condition), values), bool)


def _choose(condition: Condition, choices: Collection[str]) -> set[str]:
    chosen = set()
    for value in condition.values:
        started = {choice for choice in choices if bare_name(choice).startswith(bare_name(value))}
        if not started:
            raise InputError(f"{condition.key}: '{value}' is not one of {', '.join(choices)}")
        chosen |= started
    return chosen


def _finding_test(conditions: list[Condition]) -> Callable[[FindingEvent], bool] | None:
    wanted = [
        (key, _choose(condition, _FINDING_KEYS[key]))
        for condition in conditions
        if (key := _key(condition)) in _FINDING_KEYS and condition.values and not condition.negated
    ]
    if not wanted:
        return None
    return lambda finding: all(getattr(finding, key) in names for key, names in wanted)
