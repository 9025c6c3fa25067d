"""Settles the tokens that depend on their neighbours: numbers, units, links and schedules."""

import re

from medwer_engine.language.language import Language
from medwer_engine.tokens.calendar import as_date, as_time
from medwer_engine.tokens.cardinals import below_hundred, fraction, word_at
from medwer_engine.tokens.cursor import Cursor
from medwer_engine.tokens.digits import show, value_of
from medwer_engine.tokens.kinds import (
    CUE,
    DIGITS,
    FILLER,
    HYPHEN,
    JOINED,
    LINK,
    NEGATION,
    NUMBER,
    NUMBER_WORD,
    NUMERALS,
    SCHEDULE,
    SENTENCE,
    UNIT,
    WORD,
    Token,
)
from medwer_engine.tokens.measures import (
    is_number,
    read_after_number,
    read_measure,
    read_per,
    read_rates,
)
from medwer_engine.tokens.numbers import Number, read_number, with_shared_scale
from medwer_engine.tokens.roman import read_roman

UNSETTLED = DIGITS + NUMBER_WORD + CUE + UNIT + SCHEDULE + LINK + NUMBER

_UNSETTLED = re.compile(f"[{UNSETTLED}]")


def settle(source: list[Token], kinds: str, language: Language) -> Cursor:
    cursor = Cursor(source, language)
    for match in _UNSETTLED.finditer(kinds):
        at = match.start()
        if at < cursor.at:
            continue
        token = source[at]
        if token.kind in NUMERALS:
            _quantity(cursor, at)
        elif token.kind == CUE:
            _cue(cursor, at)
        elif token.kind == UNIT:
            if not _article_as_one(cursor, at):
                cursor.emit(at, at + 1, cursor.vocabulary.units.get(token.key, token.key), UNIT)
            read_rates(cursor)
        elif token.key == "per":
            read_per(cursor, at, at + 1)
        else:
            cursor.keep(at + 1)
            if token.kind == NUMBER or token.key.endswith("times"):
                read_rates(cursor)
    return cursor


def _quantity(cursor: Cursor, at: int) -> None:
    source = cursor.source
    start = at
    while (
        start > cursor.at
        and at - start < 2
        and source[start - 1].key in cursor.words["number lead"]
    ):
        if not cursor.runs_on(start):
            break
        start -= 1
    while (number := read_number(cursor, start)) is None or number.stop <= at:
        if start == at:
            key = source[at].key
            cursor.emit(at, at + 1, key, NEGATION if key in cursor.words["negation"] else WORD)
            return
        start += 1
    if date := as_date(cursor, start, number):
        cursor.emit(date[0], date[1].stop, date[1].key, NUMBER)
        return
    number = as_time(cursor, start, number) or number
    key, stop, readings = number
    if start > cursor.at:
        if (currency := cursor.language.names["currency"].get(source[start - 1].key)) and source[
            start - 1
        ].after != ",":
            cursor.emit(start - 1, stop, f"{key} {currency}", NUMBER)
            return
        _before_number(cursor, start)
    if cursor.has(stop, "hourly") or (source[stop].key == "per hour" and cursor.runs_on(stop)):
        cursor.emit(start, stop + 1, f"every {key} hour", SCHEDULE)
        return
    if _and_a_half(cursor, start, number):
        return
    if source[start].key in cursor.measures and stop == start + 1:
        readings = (cursor.measures[source[start].key].key,)  # wait a second
    elif source[start].key in cursor.words["range-or-number"] and stop == start + 1:
        readings = ("to",)
    if _is_rough_range(cursor, start, number):
        readings = (*readings, f"{key} to")
    elif (
        source[stop].key in cursor.words["range"] or source[stop].key in cursor.words["roman-link"]
    ):
        readings = (*readings, *with_shared_scale(cursor, number))
    cursor.emit(start, stop, key, NUMBER, readings)
    # The 1 of HbA1c and the 2 of H2O measure nothing.
    in_name = source[start - 1].after == JOINED and source[start - 1].kind == WORD
    if not (
        in_name
        and len(source[stop].key) == 1
        and source[start - 1].key not in cursor.words["times"]
    ):
        read_after_number(cursor, start)


def _before_number(cursor: Cursor, start: int) -> None:
    before = cursor.source[start - 1]
    if cursor.follows(start, "minus"):
        kind = LINK if before.key == "minus" else WORD
        cursor.emit(start - 1, start, before.key, kind, ("minus",))
    elif before.key == "x" and cursor.runs_on(start):
        cursor.emit(start - 1, start, "times", LINK, ("x", "for"))
    elif (
        before.word in cursor.words["number-sign"]
        and before.after == SENTENCE
        and cursor.source[start].kind == DIGITS
        and cursor.runs_on(start - 1)
    ):
        cursor.emit(start - 1, start, before.key, NEGATION, ("number",))  # bed no. 5


def _and_a_half(cursor: Cursor, start: int, number: Number) -> bool:
    """two weeks and a half."""
    stop = number.stop
    if not cursor.has(stop + 1, "and"):
        return False
    measure, value = cursor.measure_after(stop), value_of(number.key)
    part = fraction(cursor, stop + 2) if cursor.has(stop + 2, "article") else None
    if not (measure and value and part) or cursor.measure_after(part[1]):
        return False
    if cursor.has(part[1], "of") or cursor.has(part[1], "article"):
        return False
    cursor.emit(start, part[1], f"{show(value + part[0])} {measure.key}", NUMBER)
    return True


def _is_rough_range(cursor: Cursor, start: int, number: Number) -> bool:
    """`two, three days` and `दो-तीन गोली` are ranges said without `to`."""
    after = cursor.source[number.stop - 1].after
    second = below_hundred(cursor, number.stop) if after in " -," else None
    if second is None or not number.key.isdigit() or len(number.key) > 2:
        return False
    first = int(number.key)
    if not first < second[0] <= max(2 * first, first + 1):
        return False
    measure = cursor.measure_after(second[1])
    if after == HYPHEN or cursor.has(second[1], "times"):
        return True
    if measure is None:
        return False
    return measure.key in cursor.periods or (
        measure.is_form and word_at(cursor, start).grammar.ranges_of_doses
    )


def _cue(cursor: Cursor, at: int) -> None:
    key = cursor.source[at].key
    measure = cursor.measure_after(at + 1)
    if key in cursor.words["numeral"]:
        read_roman(cursor, at)
        if cursor.at > at:
            return
    if key in cursor.words["per"] and measure:
        read_per(cursor, at, at + 1)
        read_rates(cursor)
    elif key in cursor.words["every"] and (is_number(cursor, at + 1) or measure):
        cursor.emit(at, at + 1, "every", WORD, (key,) * (key != "every"))
        if measure and measure.key in cursor.periods and not is_number(cursor, at + 1):
            read_measure(cursor, at + 1)
    elif key in cursor.words["clipped-okay"]:
        alone = not (cursor.runs_on(at) or cursor.runs_on(at + 1))
        names_a_value = cursor.source[at + 1].kind in NUMERALS
        cursor.emit(at, at + 1, key, WORD, ("okay",) if alone and not names_a_value else ())
    elif key in cursor.words["rough-count"]:
        cursor.emit(at, at + 1, key, WORD)
        if measure and cursor.source[at + 1].kind == FILLER:
            read_measure(cursor, at + 1)  # a few mm
    elif key in cursor.words["form-first"]:
        opens = not cursor.runs_on(at)
        cursor.emit(at, at + 1, key, WORD, (cursor.measures[key].key,) if opens else ())
    elif key not in cursor.measures or not _article_as_one(cursor, at):
        cursor.emit(at, at + 1, key, WORD)
        if key in cursor.words["roman"] and cursor.runs_on(at + 1):
            read_roman(cursor, at + 1)


def _article_as_one(cursor: Cursor, at: int) -> bool:
    """`a week` is also 1 week, or per week after `ten cigarettes`. True if `at` was consumed."""
    if at <= cursor.at or not cursor.follows(at, "article"):
        return False
    if _and_a_half(cursor, at - 1, Number("1", at)):
        return True
    counted = at - 2 == cursor.at and cursor.tokens and cursor.tokens[-1].kind == NUMBER
    is_rate = (
        counted
        and cursor.source[at].key in cursor.periods
        and cursor.source[at - 2].word[-1:] == "s"
    )
    cursor.emit(at - 1, at, cursor.source[at - 1].key, WORD, ("per",) if is_rate else ("1",))
    return False
