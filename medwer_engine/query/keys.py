"""The words that a query may use, and how typed values meet them."""

import unicodedata
from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any

from medwer_engine.errors import InputError
from medwer_engine.evaluation.events import (
    Confusion,
    Forgiveness,
    KeywordEvent,
    ProtocolTermEvent,
    TermEvent,
)
from medwer_engine.evaluation.metrics import ALIASES
from medwer_engine.findings import KINDS, SEVERITIES, TERM_TYPES
from medwer_engine.query.syntax import Condition
from medwer_engine.review import Mark
from medwer_engine.semantic import RULES
from medwer_engine.tally.changes import OUTCOMES
from medwer_engine.transcript.fields import bare_name

COUNT_KEYS: dict[str, str] = {
    "errors": "sem_errors",
    "words": "sem_words",
    "missed": "missed:",
    "invented": "invented:",
    **{name: name for name in ("edits", "med_edits", "substitutions", "deletions", "insertions")},
    **{severity: severity for severity in SEVERITIES},
}
MARK_STATES: dict[str, Callable[[Mark], object]] = {
    "flagged": lambda mark: mark.flagged,
    "reviewed": lambda mark: mark.is_reviewed,
    "noted": lambda mark: mark.note,
    "marked": lambda mark: not mark.is_blank,
    "stale": lambda mark: mark.stale,
}
STATES = (
    *MARK_STATES,
    "unreviewed",
    "suspect",
    "disputed",
    "skipped",
    "correct",
    "changed",
    *OUTCOMES,
)
FINDING_KEYS = {"kind": KINDS, "severity": SEVERITIES}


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
    key = condition.key.casefold().replace("-", "_")
    return ALIASES.get(key, key)


def fold(text: str) -> str:
    if text.isascii():
        return text.lower()
    return unicodedata.normalize("NFC", text).casefold().replace("’", "'")


def word_test(condition: Condition) -> Callable[[str], bool]:
    """`=` wants the whole text; a colon, the start of any word in it."""
    needles = [fold(value) for value in condition.values]
    if condition.operator == "=":
        return lambda text: fold(text) in needles
    return lambda text: any(f" {needle}" in f" {fold(text)}" for needle in needles)


def choose(condition: Condition, choices: Collection[str]) -> set[str]:
    chosen = set()
    for value in condition.values:
        started = {choice for choice in choices if bare_name(choice).startswith(bare_name(value))}
        if not started:
            raise InputError(f"{condition.key}: '{value}' is not one of {', '.join(choices)}")
        chosen |= started
    return chosen
