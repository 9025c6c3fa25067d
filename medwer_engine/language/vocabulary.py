"""The tables, indexed by respelled word."""

import re
from collections import defaultdict
from fractions import Fraction
from typing import NamedTuple

from medwer_engine.language.spelling import respell, respell_phrase
from medwer_engine.language.tables import rows
from medwer_engine.tokens.kinds import FORM, UNIT

Value = int | Fraction

PLAIN, TENS, SCALE, ORDINAL, PART, OFFSET = "", "t", "x", "th", "/", "+"


class NumberWord(NamedTuple):
    value: Value
    role: str
    language: str


class Measure(NamedTuple):
    key: str
    kind: str
    plural: bool = False


def _roles() -> dict[str, frozenset[str]]:
    roles: dict[str, set[str]] = defaultdict(set)
    for row in rows("words"):
        roles[row.left].update(row.items, map(respell_phrase, row.items))
    return {role: frozenset(words) for role, words in roles.items()}


def _number_words() -> dict[str, NumberWord]:
    words = {}
    for row in rows("numbers"):
        value, *marks = row.left.split()
        language = marks.pop() if marks[-1:] == ["en"] else row.language
        entry = NumberWord(
            Fraction(value) if "/" in value else int(value), "".join(marks), language
        )
        words.update(dict.fromkeys(map(respell, row.items), entry))
    return words


def _measures() -> tuple[dict[str, Measure], dict[str, str]]:
    """Everything that can follow a number, and the units that are units anywhere."""
    measures, anywhere = {}, {}
    for row in (*rows("units"), *rows("periods")):
        for item in row.items:
            for spelling in {item.replace("(s)", ""), item.replace("(s)", "s")}:
                phrase = respell_phrase(spelling.lstrip("?"))
                measures[phrase] = Measure(row.left, UNIT)
                if not item.startswith("?"):
                    anywhere[phrase] = row.left
    for row in rows("forms"):
        for item in row.items:
            singular, plural = map(respell, item.split(" / "))
            measures[singular] = Measure(respell(row.left), FORM)
            measures[plural] = Measure(respell(row.left), FORM, plural=True)
    return measures, anywhere


def _readings(table: str) -> dict[str, list[str]]:
    return {respell(item): row.left.split("; ") for row in rows(table) for item in row.items}


def _patterns(table: str) -> dict[str, re.Pattern[str]]:
    patterns: dict[str, list[str]] = defaultdict(list)
    for row in rows(table):
        patterns[row.left] += row.items
    return {name: re.compile("|".join(items)) for name, items in patterns.items()}


ROLES = _roles()
NUMBER_WORDS = _number_words()
MEASURES, UNITS_ANYWHERE = _measures()
MEASURE_PREFIXES = frozenset(
    phrase.rsplit(" ", cut)[0] for phrase in MEASURES for cut in range(1, phrase.count(" ") + 1)
)
PERIODS = frozenset(row.left for row in rows("periods"))
SCHEDULES = _readings("schedules")
UNIT_LETTERS = _readings("unit_letters")
SYMBOLS = {item: row.left.split("; ") for row in rows("symbols") for item in row.items}
CONTRACTIONS = {row.left: tuple(row.items) for row in rows("contractions")}
COMPARATORS = {respell_phrase(item): row.left for row in rows("comparators") for item in row.items}
SOUNDS = _patterns("sounds")
TAGS = _patterns("tags")
