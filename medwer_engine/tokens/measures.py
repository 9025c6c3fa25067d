"""Reads what follows a number: a link to another, a unit, a dose form, a rate."""

from medwer_engine.language.language import Language
from medwer_engine.language.vocabulary import ORDINAL
from medwer_engine.tokens.cardinals import opens_a_rate, word_at
from medwer_engine.tokens.cursor import Cursor
from medwer_engine.tokens.digits import ordinal, value_of
from medwer_engine.tokens.kinds import (
    DIGITS,
    FORM,
    LINK,
    NUMBER,
    NUMERALS,
    RANGE_DASH,
    SCHEDULE,
    UNIT,
    WORD,
)
from medwer_engine.tokens.numbers import read_number

_LINKS = ("range", "over", "by", "power", "range-or-number", "times")
_MOST_PERIODS = 31
_BARE_TEMPERATURES = 30, 115  # 38 C is a temperature; 3c is a stage and 405c a flat.


def read_after_number(cursor: Cursor, start: int) -> None:
    source, at = cursor.source, cursor.at
    if source[at].word == RANGE_DASH and cursor.follows(start, "between"):
        cursor.emit(at, at + 1, source[at].key, LINK, ("and",))
        return
    if source[at].key in cursor.language.part(_link_starts) and _link(cursor, start):
        return
    if source[at].key in cursor.words["temperature"] and cursor.runs_on(at):
        value = value_of(cursor.tokens[-1].key)
        low, high = _BARE_TEMPERATURES
        if value and low <= value <= high and not cursor.measure(at):
            cursor.emit(at, at + 1, f"°{source[at].key}", UNIT)
            return
    if opens_a_rate(cursor, at) and (value_of(cursor.tokens[-1].key) or 0) > _MOST_PERIODS:
        return
    if cursor.has(at, "times"):
        cursor.emit(at, at + 1, "times", SCHEDULE)
    elif not (cursor.runs_on(at) and read_measure(cursor, at)):
        following = cursor.past_fillers(at, commas=True)
        if following is not None and following > at:
            read_measure(cursor, following)
        elif source[at].key in cursor.vocabulary.unit_letters:
            _unit_letter(cursor, at)
        if cursor.at == at and source[at].key == "um" and _may_be_microns(cursor, at):
            cursor.emit(at, at + 1, "um", WORD, ("micron",))
    read_rates(cursor)


def _may_be_microns(cursor: Cursor, at: int) -> bool:
    """`7 um thick`, but not `7, um, days` or `7 um 8`."""
    goes_on = cursor.source[at + 1].kind in NUMERALS and cursor.runs_on(at + 1)
    return cursor.source[at - 1].kind == DIGITS and cursor.runs_on(at) and not goes_on


def _link(cursor: Cursor, start: int) -> bool:
    """The words between two numbers: 5 to 10, 120 over 80, 2 by 3."""
    at = cursor.at
    for role in ("power", *_LINKS):
        stop = cursor.phrase(at, cursor.words[role])
        if stop is None or not is_number(cursor, stop):
            continue
        if role == "power":
            if cursor.tokens[-1].key == "10" and (power := read_number(cursor, stop)):
                cursor.emit(at, power.stop, f"^ {power.key.rstrip('stndrh')}", NUMBER)
                read_rates(cursor)
                return True
        elif role == "times":
            raised = cursor.source[stop + 1].key.startswith("^") or cursor.phrase(
                stop + 1, cursor.words["power"]
            )
            if cursor.source[at].key == "x" or raised:
                cursor.emit(at, stop, "times", LINK, ("by",) * (cursor.source[at].key == "x"))
                return True
        elif role == "over":
            cursor.emit(at, stop, "/", LINK)
            return True
        elif role == "by":
            cursor.emit(at, stop, "by", LINK, ("/",))
            return True
        elif role == "range" or word_at(cursor, start).grammar.two_sounds_like_to:
            cursor.emit(at, stop, "to", LINK, ("2",) * (role != "range"))
            return True
    return False


def read_measure(cursor: Cursor, at: int) -> bool:
    found = cursor.measure(at)
    if found:
        cursor.emit(
            at, found[1], found[0].key, FORM if found[0].is_form else UNIT, _rank(cursor, at)
        )
    return found is not None


def _rank(cursor: Cursor, at: int) -> tuple[str, ...]:
    """The `second` of `three second line drugs` is no unit."""
    word = word_at(cursor, at)
    return (ordinal(str(word.value)),) if word.role == ORDINAL else ()


def _unit_letter(cursor: Cursor, at: int) -> None:
    """The d of `3 d`. The `in` of `2 in the morning` and `1 in 10` is no inch."""
    token = cursor.source[at]
    goes_on = cursor.has(at + 1, "determiner") or is_number(cursor, at + 1)
    if cursor.runs_on(at) and not (goes_on and token.key in cursor.words["dissolved"]):
        cursor.emit(
            at, at + 1, token.key, token.kind, tuple(cursor.vocabulary.unit_letters[token.key])
        )


def read_rates(cursor: Cursor) -> None:
    """What follows a number or a unit: a dose form, `per kilo`, `a day`."""
    while cursor.runs_on(at := cursor.at):
        token, last = cursor.source[at], cursor.tokens[-1]
        if token.key in cursor.words["per"]:
            if not read_per(cursor, at, at + 1):
                return
        elif (stop := cursor.phrase(at, cursor.words["rate link"])) and (
            measure := cursor.measure_after(stop)
        ):
            between_units = (
                last.kind == UNIT and last.key not in cursor.periods and not measure.is_form
            )
            is_period = measure.key in cursor.periods and last.key not in cursor.periods
            is_period = is_period and cursor.phrase(at, cursor.words["each"]) == stop
            if not (between_units or is_period):
                return
            read_per(cursor, at, stop)
        elif token.key in cursor.words["dissolved"] and _is_a_volume(cursor, at + 1):
            if last.kind == UNIT and last.key not in cursor.periods:
                cursor.emit(at, at + 1, "per", LINK, (token.key,))
            return
        elif last.kind == UNIT and (form := cursor.measures.get(token.key)) and form.is_form:
            cursor.emit(at, at + 1, form.key, FORM)
        else:
            return


def _is_a_volume(cursor: Cursor, at: int) -> bool:
    """The end of `250 mg in 5 ml`."""
    number = read_number(cursor, at) if is_number(cursor, at) else None
    measure = cursor.measure_after(number.stop) if number else None
    return measure is not None and measure.key in cursor.words["volume"]


def read_per(cursor: Cursor, start: int, stop: int) -> bool:
    cursor.emit(start, stop, "per", LINK)
    if cursor.source[stop].key in cursor.words["period-letter"] and cursor.runs_on(stop):
        cursor.emit(
            stop, stop + 1, cursor.vocabulary.unit_letters[cursor.source[stop].key][0], UNIT
        )
        return True
    return cursor.runs_on(stop) and read_measure(cursor, stop)


def _link_starts(language: Language) -> frozenset[str]:
    return frozenset(phrase.split()[0] for role in _LINKS for phrase in language.words[role])


def is_number(cursor: Cursor, at: int) -> bool:
    return cursor.source[at].kind in NUMERALS and cursor.runs_on(at)
