"""Dates and clock times, whichever way they are written."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from medwer_engine.language.language import Language
from medwer_engine.tokens.kinds import FREE, NUMBER, Token

MONTHS = (
    *("january", "february", "march", "april", "may", "june", "july"),
    *("august", "september", "october", "november", "december"),
)
"""As the keys of dates name them."""
DAY = re.compile(r"0?([1-9]|[12]\d|3[01])(st|nd|rd|th)?")

_IN_FIGURES = re.compile(r"(\d{1,4})[-/](\d{1,2})[-/](\d{1,4})")
_YEAR = re.compile(r"(?:19|20)?\d\d")
_CLOCK = re.compile(r"([01]?\d|2[0-3])(?::?([0-5]\d))?")
_HALF_DAY = 12


class Date(NamedTuple):
    start: int
    stop: int
    year: str
    """Of two digits or four."""
    days: tuple[tuple[int, int], ...]
    """Its month and day. 03/05 has two readings, the one with the month first leading."""

    def is_same(self, other: "Date | Time") -> bool:
        if not isinstance(other, Date):
            return False
        same_year = self.year.endswith(other.year) or other.year.endswith(self.year)
        if len(self.days) == len(other.days):
            return same_year and self.days == other.days
        return same_year and not set(self.days).isdisjoint(other.days)


class Time(NamedTuple):
    start: int
    stop: int
    hour: int
    """From 0 to 23."""
    minute: int

    def is_same(self, other: "Date | Time") -> bool:
        return isinstance(other, Time) and (self.hour, self.minute) == (other.hour, other.minute)


def find_moments(tokens: list[Token], language: Language) -> list[Date | Time]:
    """Whole dates, and the times that say which half of the day they are in."""
    found: list[Date | Time] = []
    for at, token in enumerate(tokens):
        if token.kind == NUMBER or token.key in language.words["month"]:
            date = _in_figures(at, token) or _in_words(tokens, at, language)
            if moment := date or _time(tokens, at, language):
                found.append(moment)
    return found


def _in_figures(at: int, token: Token) -> Date | None:
    if not (match := _IN_FIGURES.fullmatch(token.key)):
        return None
    first, second, third = match.groups()
    if len(first) == 4:
        return Date(at, at + 1, first, ((int(second), int(third)),))
    return Date(at, at + 1, third, ((int(first), int(second)), (int(second), int(first))))


def _in_words(tokens: list[Token], at: int, language: Language) -> Date | None:
    """`the 23rd of July, um, 1995`. Pauses may part the day from the month, and cut the year."""
    day, _, name = tokens[at].key.rpartition(" ")
    month = language.names["month"].get(language.spelling.stem(name))
    if month is None:
        return None
    start, after = at, list(islice(_numbers(tokens, at, 1, language), 3))
    if not day:
        before = next(_numbers(tokens, at, -1, language), None)
        if before is not None and DAY.fullmatch(tokens[before].key):
            start, day = before, tokens[before].key
        elif after:
            day = tokens[after.pop(0)].key
    parts = after[: 2 if after and tokens[after[0]].key in ("19", "20") else 1]
    year = "".join(tokens[n].key for n in parts)
    if not (match := DAY.fullmatch(day)) or not _YEAR.fullmatch(year):
        return None
    return Date(start, parts[-1] + 1, year, ((int(month), int(match[1])),))


def _numbers(tokens: list[Token], at: int, step: int, language: Language) -> Iterator[int]:
    """The numbers next to `at` in one direction, past fillers and small words."""
    while 0 <= (at := at + step) < len(tokens):
        if tokens[at].kind == NUMBER:
            yield at
        elif tokens[at].kind not in FREE and tokens[at].key not in language.words["in a date"]:
            return


def _time(tokens: list[Token], at: int, language: Language) -> Time | None:
    if not (match := _CLOCK.fullmatch(key := tokens[at].key)):
        return None
    hour, minute = int(match[1]), int(match[2] or 0)
    half = tokens[at + 1].key if at + 1 < len(tokens) else ""
    if half in ("am", "pm") and 1 <= hour <= _HALF_DAY:
        return Time(at, at + 2, hour % _HALF_DAY + _HALF_DAY * (half == "pm"), minute)
    is_due = len(key) == 4 and at > 0 and tokens[at - 1].key in language.words["at"]
    is_told = hour > _HALF_DAY or tokens[at].word.startswith("0")
    return Time(at, at + 1, hour, minute) if is_told and (":" in key or is_due) else None
