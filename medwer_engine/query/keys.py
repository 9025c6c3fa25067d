"""The words that a query may use, and how typed values meet them."""

import unicodedata
from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import cache
from typing import Any

from medwer_engine.corpus.fields import bare_name
from medwer_engine.errors import InputError
from medwer_engine.evaluation.batch import (
    Confusion,
    FindingEvent,
    Forgiveness,
    KeywordEvent,
    ProtocolTermEvent,
    TermEvent,
)
from medwer_engine.evaluation.metrics import ALIASES, METRICS
from medwer_engine.findings import KINDS, SEVERITIES, Finding
from medwer_engine.lexicon import TERM_TYPES
from medwer_engine.query.marked import MARK_STATES
from medwer_engine.query.syntax import Condition, number
from medwer_engine.semantic import RULES
from medwer_engine.stats.changes import OUTCOMES

COUNT_KEYS: dict[str, str] = {
    "errors": "sem_errors",
    "words": "sem_words",
    "missed": "missed:",
    "invented": "invented:",
    **{name: name for name in ("edits", "med_edits", "substitutions", "deletions", "insertions")},
    **{severity: severity for severity in SEVERITIES},
}
STATES = (
    *MARK_STATES,
    "suspect",
    "disputed",
    "skipped",
    "unchecked",
    "correct",
    "changed",
    "new",
    "sample",
    *OUTCOMES,
)
CHECKED_KEYS = ("risk", "med_edits", "missed", "invented", *SEVERITIES)
"""Figures that an unchecked row does not have."""
FINDING_KEYS = ("kind", "severity", "rule")


@dataclass(frozen=True)
class _EventKey:
    label_type: type
    attribute: str
    only: Callable[[Any], object] = bool
    choices: Collection[str] = ()


EVENT_KEYS = {
    "term": _EventKey(TermEvent, "term"),
    "missed": _EventKey(TermEvent, "term", lambda event: event.is_miss),
    "invented": _EventKey(TermEvent, "term", lambda event: event.status == "invented"),
    "changed_term": _EventKey(TermEvent, "term", lambda event: event.is_miss),
    "term_type": _EventKey(TermEvent, "type", choices=TERM_TYPES),
    "missed_type": _EventKey(TermEvent, "type", lambda event: event.is_miss, TERM_TYPES),
    "protocol_term": _EventKey(ProtocolTermEvent, "term"),
    "protocol_missed": _EventKey(ProtocolTermEvent, "term", lambda event: event.status != "hit"),
    "said": _EventKey(Confusion, "said"),
    "heard": _EventKey(Confusion, "heard"),
    "forgiven": _EventKey(Forgiveness, "rule", choices=RULES),
    "keyword_error": _EventKey(KeywordEvent, "category", lambda event: event.errors),
}
TEXT_KEYS = ("id", "ref", "hyp", "system", "note")


def key_of(condition: Condition) -> str:
    """The condition's key under its canonical name."""
    key = condition.key.casefold().replace("-", "_")
    return ALIASES.get(key, key)


def needs_tables(condition: Condition) -> bool:
    """Whether an unchecked row can neither meet the condition nor be said to miss it."""
    key = key_of(condition)
    if key in METRICS:
        return METRICS[key].needs_tables
    if key in EVENT_KEYS:
        return EVENT_KEYS[key].label_type in (TermEvent, ProtocolTermEvent, KeywordEvent)
    if key == "is":
        return not choose(condition, STATES).isdisjoint(("disputed", "disagreed", "new", "sample"))
    return key in (*CHECKED_KEYS, *FINDING_KEYS, "confidence")


def fold(text: str) -> str:
    """The text as queries compare it: in lower case, with plain apostrophes."""
    if text.isascii():
        return text.lower()
    return unicodedata.normalize("NFC", text).casefold().replace("’", "'")


def word_test(condition: Condition) -> Callable[[str], bool]:
    """`=` wants the whole text; a colon, the start of any word in it."""
    needles = [fold(value) for value in condition.values]
    if condition.operator == "=":
        return lambda text: fold(text) in needles
    return lambda text: any(f" {needle}" in f" {fold(text)}" for needle in needles)


def finding_test(condition: Condition) -> Callable[[Finding | FindingEvent], bool]:
    """For a condition on one of `FINDING_KEYS`."""
    key = key_of(condition)
    if key == "rule":
        named = cache(word_test(condition))
        return lambda finding: named(finding.rule)
    names = choose(condition, KINDS if key == "kind" else SEVERITIES)
    return lambda finding: getattr(finding, key) in names


def limit_for(figure: str, typed: str) -> float:
    """What a filter or a gate compares a figure with. `wer>30` surely means 30%, but may not."""
    limit = number(typed)
    if figure in METRICS and METRICS[figure].per == 1000:
        # Half a finding a word is no limit that anyone means, and would let everything pass.
        if limit >= 0.5 and not typed.endswith(("%", "/1000")):
            raise InputError(
                f"{figure}: rates are fractions; write {limit:g}/1000 or {limit / 1000:g}"
            )
    elif figure in (*METRICS, "confidence") and limit > 1 and not typed.endswith("%"):
        raise InputError(f"{figure}: rates are fractions; write {limit:g}% or {limit / 100:g}")
    return limit


def choose(condition: Condition, choices: Collection[str]) -> set[str]:
    """The choices that start with any of the condition's values. An unknown value is refused."""
    chosen = set()
    for value in condition.values:
        started = {choice for choice in choices if bare_name(choice).startswith(bare_name(value))}
        if not started:
            raise InputError(f"{condition.key}: '{value}' is not one of {', '.join(choices)}")
        chosen |= started
    return chosen
