"""Which number starts at a place, given the words around it."""

import re
from typing import NamedTuple

from medwer_engine.language.vocabulary import ORDINAL, PART, SCALE, TENS, Value
from medwer_engine.tokens import cardinals
from medwer_engine.tokens.cardinals import below_hundred, counts_something, opens_a_rate, word_at
from medwer_engine.tokens.cursor import Cursor
from medwer_engine.tokens.digits import clock, decimal, ordinal, show, value_of
from medwer_engine.tokens.kinds import DIGITS, JOINED, NUMBER_WORD, NUMERALS, SPACE

_DECIMAL_COMMA = re.compile(r"(\d+),(\d{1,2})|(0),(\d+)")
_FORM_REACH = 4
_CENTURIES = range(17, 22)


class Number(NamedTuple):
    key: str
    stop: int
    readings: tuple[str, ...] = ()


def read_number(cursor: Cursor, start: int) -> Number | None:
    token = cursor.source[start]
    if token.key in cursor.words["point"]:
        return None if cursor.follows(start, "determiner") else _decimal(cursor, "", start)
    if token.kind != DIGITS and (run := _digit_by_digit(cursor, start)):
        return run
    parsed = cardinals.cardinal(cursor, start)
    if parsed is None:
        if token.kind == DIGITS:
            return _written(cursor, start)
        if token.key in cursor.words["oh"] and cursor.has(start + 1, "point"):
            return _decimal(cursor, "0", start + 1)
        word = word_at(cursor, start)
        return Number(ordinal(str(word.value)), start + 1) if word.role == ORDINAL else None
    value, stop = parsed
    if token.after == JOINED and cursor.source[stop].key in cursor.words["thousands"]:
        return Number(show(value * 1000), stop + 1, (f"{token.key} {cursor.source[stop].key}",))
    if value.denominator != 1:
        if token.kind != DIGITS or stop > start + 1:
            part = _fraction_of(cursor, value, stop)
            is_proper = value < 1 and part.stop == start + 2 and word_at(cursor, start).value > 0
            if is_proper and word_at(cursor, start + 1).role == PART:  # two fifths is 2/5
                over = f"{word_at(cursor, start).value} / {word_at(cursor, start + 1).value}"
                return part._replace(readings=(over,))
            return part
        if token.readings and (part := _fraction_of(cursor, value, stop)).stop > stop:
            return part
        return Number(token.key, stop, token.readings)
    number = Number(show(value), stop)
    if token.kind == DIGITS and len(token.key) <= 3:
        # 10 000 is one number, since 000 is none by itself.
        while (
            cursor.source[number.stop - 1].after == SPACE
            and cursor.source[number.stop].key == "000"
        ):
            number = Number(number.key + "000", number.stop + 1)
    if token.kind != DIGITS:
        number = (
            _ordinal(cursor, int(value), stop)
            or _in_pairs(cursor, start, int(value), stop)
            or number
        )
    return _maybe_decimal(cursor, number)


def with_shared_scale(cursor: Cursor, first: Number) -> tuple[str, ...]:
    """The two of `two to three hundred` may be 200."""
    at, low = first.stop + 1, value_of(first.key)
    second = below_hundred(cursor, at) if cursor.runs_on(at - 1) and cursor.runs_on(at) else None
    if not low or second is None or low >= second[0] or not cursor.runs_on(second[1]):
        return ()
    scale = word_at(cursor, second[1])
    return (show(low * scale.value),) if scale.role == SCALE else ()


def _written(cursor: Cursor, at: int) -> Number:
    token = cursor.source[at]
    measure = cursor.measure_after(at + 1)
    comma = _DECIMAL_COMMA.fullmatch(token.key)
    # 2,5 mg is a decimal; 2,3 days is a list.
    if comma and measure and not measure.is_form and measure.key not in cursor.periods:
        return Number(decimal(*filter(None, comma.groups())), at + 1)
    return Number(token.key, at + 1, token.readings)


def _maybe_decimal(cursor: Cursor, number: Number) -> Number:
    point = cursor.past_fillers(number.stop)
    if (
        point is None
        or cursor.source[point].key not in cursor.words["point"]
        or not number.key.isdigit()
    ):
        return number
    return _decimal(cursor, number.key, point) or number


def _decimal(cursor: Cursor, whole: str, point: int) -> Number | None:
    places = cardinals.places(cursor, point)
    if places is None:
        return None
    key, stop = cardinals.with_places(cursor, whole, *places)
    return Number(key, stop)


def _fraction_of(cursor: Cursor, value: Value, stop: int) -> Number:
    """`half a tablet` and `a quarter of a tablet` take their small words with them."""
    if value < 1:
        article = stop + cursor.has(stop, "of")
        if cursor.has(article, "article"):
            scale = word_at(cursor, article + 1)
            if scale.role == SCALE:
                return Number(show(value * scale.value), article + 2)
            if cursor.measure_after(article + 1):
                stop = article + 1
    return Number(show(value), stop)


def _ordinal(cursor: Cursor, value: int, stop: int) -> Number | None:
    """twenty first, one hundred and third."""
    last = word_at(cursor, stop - 1)
    at = stop + (last.role == SCALE and cursor.has(stop, "and"))
    word = word_at(cursor, at)
    room = 10 if last.role == TENS else 100 if last.role == SCALE else 0
    if word.role != ORDINAL or word.value >= room or not cursor.runs_on(at):
        return None
    if not word.grammar.compound_ordinals:
        return None
    key = ordinal(str(value + word.value))
    if measure := cursor.measures.get(cursor.source[at].key):
        # A thirty second pause, or the thirty second week.
        return Number(key, at + 1, (f"{value} {measure.key}",))
    return Number(key, at + 1)


def _counts_strengths(cursor: Cursor, start: int, stop: int) -> bool:
    """Whether the first number counts doses of a strength: two twenty milligram capsules."""
    found = cursor.measure(stop) if cursor.runs_on(stop) else None
    if found is None or found[0].is_form:
        return False
    for at in range(found[1], found[1] + _FORM_REACH):
        token = cursor.source[at]
        if not cursor.runs_on(at) or token.kind in NUMERALS:
            break
        if (form := cursor.measures.get(token.key)) and form.is_form:
            return form.plural or cursor.follows(start, "giving") or form.grammar.singular_counts
    return False


def _digit_by_digit(cursor: Cursor, start: int) -> Number | None:
    if cursor.at < start and cursor.source[start - 1].kind == NUMBER_WORD and cursor.runs_on(start):
        return None
    digits, stop = cardinals.digit_run(cursor, start)
    if len(digits) < 2:
        return None
    # The last digit may start a number of its own: `one two five hundred`.
    if word_at(cursor, stop).role in (SCALE, PART) and cursor.runs_on(stop):
        digits, stop = digits[:-1], stop - 1
    source = cursor.source
    if source[start].key in cursor.words["oh"] and len(digits) < 3:
        return None  # oh, two weeks
    if len(digits) < (2 if digits[0] == "0" else 3):
        return None
    if len(digits) <= 4 and _counts_strengths(cursor, start, stop) and digits[1] != "0":
        return None
    readings = [" ".join(digits)]
    if source[start].key in cursor.words["oh"]:
        readings.append(f"{source[start].key} {readings[0][2:]}")
    if len(digits) == 3 and digits[1] == "0" and not cursor.measure_after(stop):
        readings.append(clock(int(digits[0]), int(digits[1:])))
    return _maybe_decimal(cursor, Number(digits, stop, tuple(readings)))


def _in_pairs(cursor: Cursor, start: int, first: int, stop: int) -> Number | None:
    """six fifty, twenty nineteen, eight thirty, nineteen oh five."""
    if not 0 < first < 100 or not cursor.runs_on(stop):
        return None
    if not word_at(cursor, start).grammar.numbers_in_pairs:
        return None
    if cursor.has(stop, "oh") and cursor.runs_on(stop + 1):
        second = below_hundred(cursor, stop + 1)
        if second is None or not 0 < second[0] < 10:
            return None
    else:
        second = below_hundred(cursor, stop)
        if second is None or second[0] < 10:
            return None
    value, end = int(second[0]), second[1]
    if not word_at(cursor, end - 1).grammar.numbers_in_pairs or counts_something(cursor, end):
        return None
    if word_at(cursor, end).role == SCALE and cursor.runs_on(end):
        return None
    if _counts_strengths(cursor, start, end):
        return None
    key, readings = f"{first}{value:02}", [f"{first} {value}"] if value >= 10 else []
    if (measure := cursor.measure_after(end)) and not opens_a_rate(cursor, end):
        # `five ten minutes` and `twenty thirty milligrams` are rough ranges.
        fits = (
            first == 1
            if measure.key in cursor.periods
            else first < 10 or (first < 13 and value >= 50)
        )
        return Number(key, end, tuple(readings)) if fits else None
    if first <= 24 and value < 60:
        time = clock(first, value)
        if cursor.has(end, "clock"):
            return Number(time, end, tuple(readings))
        readings.append(time)
    elif first > 12 and first not in _CENTURIES:
        return None
    return Number(key, end, tuple(readings))
