"""Dates and clock times: parsed from their words, and found among a text's tokens."""

import re
from collections.abc import Iterator
from fractions import Fraction
from itertools import islice
from typing import NamedTuple

from medwer_engine.language.language import Language
from medwer_engine.language.vocabulary import PART
from medwer_engine.tokens.cursor import Cursor
from medwer_engine.tokens.digits import clock, value_of
from medwer_engine.tokens.kinds import DIGITS, FREE, NUMBER, Token
from medwer_engine.tokens.numbers import Number, below_hundred, read_number, word_at

_MONTHS = (
    *("january", "february", "march", "april", "may", "june", "july"),
    *("august", "september", "october", "november", "december"),
)
"""As the keys of dates name them."""
_DAY = re.compile(r"0?([1-9]|[12]\d|3[01])(st|nd|rd|th)?")

_IN_FIGURES = re.compile(r"(\d{1,4})[-/](\d{1,2})[-/](\d{1,4})")
_YEAR = re.compile(r"(?:19|20)?\d\d")
_CLOCK = re.compile(r"([01]?\d|2[0-3])(?::?([0-5]\d))?")
_HALF_DAY = 12

_DOTTED_TIME = re.compile(r"([01]?\d|2[0-3])\.([0-5]\d)")
_MILITARY = re.compile(r"([01]\d|2[0-3])([0-5]\d)")


class Date(NamedTuple):
    """A whole date, in tokens [start, stop)."""

    start: int
    stop: int
    year: str
    """Of two digits or four."""
    days: tuple[tuple[int, int], ...]
    """Its month and day. 03/05 has two readings, the one with the month first leading."""

    def is_same(self, other: "Date | Time") -> bool:
        """Whether the other may be the same day."""
        if not isinstance(other, Date):
            return False
        same_year = self.year.endswith(other.year) or other.year.endswith(self.year)
        if len(self.days) == len(other.days):
            return same_year and self.days == other.days
        return same_year and not set(self.days).isdisjoint(other.days)


class Time(NamedTuple):
    """A time of day, in tokens [start, stop)."""

    start: int
    stop: int
    hour: int
    """From 0 to 23."""
    minute: int

    def is_same(self, other: "Date | Time") -> bool:
        """Whether the other is the same minute of the day."""
        return isinstance(other, Time) and (self.hour, self.minute) == (other.hour, other.minute)


def find_dates_and_times(tokens: list[Token], language: Language) -> list[Date | Time]:
    """Whole dates, and the times that say which half of the day they are in."""
    found: list[Date | Time] = []
    for at, token in enumerate(tokens):
        if token.kind == NUMBER or token.key in language.words["month"]:
            date = _in_figures(at, token) or _in_words(tokens, at, language)
            if value := date or _time(tokens, at, language):
                found.append(value)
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
        if before is not None and _DAY.fullmatch(tokens[before].key):
            start, day = before, tokens[before].key
        elif after:
            day = tokens[after.pop(0)].key
    parts = after[: 2 if after and tokens[after[0]].key in ("19", "20") else 1]
    year = "".join(tokens[n].key for n in parts)
    if not (match := _DAY.fullmatch(day)) or not _YEAR.fullmatch(year):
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
        return Time(at, at + 2, hour % _HALF_DAY + (_HALF_DAY if half == "pm" else 0), minute)
    is_due = len(key) == 4 and at > 0 and tokens[at - 1].key in language.words["at"]
    is_told = hour > _HALF_DAY or tokens[at].word.startswith("0")
    return Time(at, at + 1, hour, minute) if is_told and (":" in key or is_due) else None


def _whole(cursor: Cursor, at: int, below: int) -> tuple[int, int] | None:
    if not cursor.runs_on(at):
        return None
    token = cursor.source[at]
    value, stop = (
        (value_of(token.key), at + 1)
        if token.kind == DIGITS
        else below_hundred(cursor, at) or (None, at)
    )
    return (int(value), stop) if value in range(1, below) and value else None


def as_time(cursor: Cursor, start: int, number: Number) -> Number | None:
    """The clock time that starts with `number`, if it is one."""
    key, stop, readings = number
    if (key == "0" or len(key) == 4) and (military := _military(cursor, start, number)):
        return military
    plain = key.isdigit() and "." not in cursor.source[start].word
    if plain and cursor.source[stop].key not in cursor.words["after minutes"]:
        return None
    named = cursor.has(stop, "clock")
    if key.endswith(":00"):
        hour = key[:-3]
        return Number(hour, stop) if named else Number(key, stop, (f"{hour} o'clock",))
    expected = cursor.follows(start, "at") and not cursor.measure_after(stop)
    if (named or expected) and (dotted := _DOTTED_TIME.fullmatch(cursor.source[start].word)):
        time = clock(int(dotted[1]), int(dotted[2]))
        if not named:
            return Number(key, stop, (time,))
        return Number(time.removesuffix(":00"), stop)
    value = value_of(key)
    if value is None:
        return None
    if named and value.denominator in (2, 4) and word_at(cursor, start).grammar.fractional_hours:
        return Number(clock(int(value) or 12, int(value % 1 * 60)), stop, (key, *readings))
    if cursor.has(stop, "past-the-hour") and (minute := _whole(cursor, stop + 1, 60)):
        end = minute[1] + cursor.has(minute[1], "minutes")
        time = clock(int(value), minute[0])
        return Number(time, end, tuple(f"{time} {word}" for word in sorted(cursor.words["clock"])))
    in_parts = word_at(cursor, stop - 1).role == PART and value in (Fraction(1, 2), Fraction(1, 4))
    minutes = int(value * 60) if in_parts else value
    if minutes not in range(1, 31):
        return None
    return _around_the_hour(cursor, number, int(minutes), in_parts, cursor.follows(start, "at"))


def _military(cursor: Cursor, start: int, number: Number) -> Number | None:
    """0600, at 1800, zero six hundred."""
    key, stop, readings = number
    if key == "0" and (rest := cursor.runs_on(stop) and read_number(cursor, stop)):
        is_spoken = cursor.source[start].kind != DIGITS and len(rest.key) == 3
        if not (is_spoken and _MILITARY.fullmatch(key + rest.key)):
            return None
        key, stop, readings = key + rest.key, rest.stop, (f"0 {rest.key}",)
    if len(key) != 4 or not (match := _MILITARY.fullmatch(key)):
        return None
    measure = cursor.measure_after(stop)
    is_due = measure.key == "hour" if measure else key[0] == "0" or cursor.follows(start, "at")
    if not is_due:
        return None
    spoken = [f"{word} {key[1:]}" for word in sorted(cursor.words["oh"]) if key[0] == "0"]
    return Number(key, stop, (*readings, clock(int(match[1]), int(match[2])), *spoken))


def _around_the_hour(
    cursor: Cursor, number: Number, minutes: int, in_parts: bool, expected: bool
) -> Number | None:
    """half past eight, ten to nine, at half eight."""
    link = number.stop + cursor.has(number.stop, "minutes")
    past, before = cursor.has(link, "past"), cursor.has(link, "before")
    hour = _whole(cursor, link + (past or before), 13)
    if hour is None or cursor.measure_after(hour[1]) or cursor.has(hour[1], "times"):
        return None
    if past and (in_parts or minutes % 5 == 0 or link > number.stop):
        return Number(clock(hour[0], minutes), hour[1])
    if before:
        time = clock(hour[0] - 1 or 12, 60 - minutes)
        if (in_parts and minutes == 15) or link > number.stop:
            return Number(time, hour[1])
        # `five to ten` is a range, unless it runs backwards where a time is due.
        if minutes % 5 == 0 and minutes > hour[0] and expected:
            return Number(f"{minutes} to {hour[0]}", hour[1], (time,))
    elif not past and in_parts and minutes == 30 and expected:
        return Number(clock(hour[0], 30), hour[1])
    return None


def as_date(cursor: Cursor, start: int, number: Number) -> tuple[int, Number] | None:
    """A day with its month, in either order, and where it starts: the fifth of May, May 5."""
    source, stop = cursor.source, number.stop
    month = stop + cursor.has(stop, "of")
    first = start - (cursor.follows(start, "the") and start > cursor.at)
    if cursor.has(month, "month"):
        stop = month + 1
    elif cursor.follows(first, "month") and first > cursor.at and not cursor.measure_after(stop):
        month = first = first - 1
    else:
        return None
    day = _DAY.fullmatch(number.key)
    if day is None:
        return None
    word = source[month].key
    if word in cursor.words["verb-month"] and not day[2] and source[start].kind != DIGITS:
        return None
    name = cursor.language.names["month"][cursor.language.spelling.stem(word)]
    return first, Number(f"{day[1]} {_MONTHS[int(name) - 1]}", stop)
