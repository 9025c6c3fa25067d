"""Reads clock times and dates from their words."""

import re
from fractions import Fraction

from medwer_engine.language.vocabulary import PART
from medwer_engine.tokens.cardinals import below_hundred, word_at
from medwer_engine.tokens.cursor import Cursor
from medwer_engine.tokens.digits import clock, value_of
from medwer_engine.tokens.kinds import DIGITS
from medwer_engine.tokens.moments import DAY, MONTHS
from medwer_engine.tokens.numbers import Number, read_number

_DOTTED_TIME = re.compile(r"([01]?\d|2[0-3])\.([0-5]\d)")
_MILITARY = re.compile(r"([01]\d|2[0-3])([0-5]\d)")
_O_CLOCK = "o'clock"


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
        return Number(hour, stop) if named else Number(key, stop, (f"{hour} {_O_CLOCK}",))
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
    day = DAY.fullmatch(number.key)
    if day is None:
        return None
    if (
        source[month].key in cursor.words["verb-month"]
        and not day[2]
        and source[start].kind != DIGITS
    ):
        return None
    name = cursor.language.names["month"][cursor.language.spelling.stem(source[month].key)]
    return first, Number(f"{day[1]} {MONTHS[int(name) - 1]}", stop)
