"""Parses the tokens that depend on their neighbours: numbers, units, links and schedules."""

import re

from medwer_engine.language.language import Language
from medwer_engine.language.vocabulary import ORDINAL
from medwer_engine.tokens.cursor import Cursor
from medwer_engine.tokens.dates import as_date, as_time
from medwer_engine.tokens.digits import ordinal, show, value_of
from medwer_engine.tokens.kinds import (
    CLAUSE,
    CUE,
    DIGITS,
    FILLER,
    FORM,
    HYPHEN,
    JOINED,
    LINK,
    NEGATION,
    NUMBER,
    NUMBER_WORD,
    NUMERALS,
    RANGE_DASH,
    SCHEDULE,
    SENTENCE,
    UNIT,
    WORD,
    Token,
)
from medwer_engine.tokens.numbers import (
    Number,
    below_hundred,
    fraction,
    opens_a_rate,
    read_number,
    with_shared_scale,
    word_at,
)

UNPARSED = DIGITS + NUMBER_WORD + CUE + UNIT + SCHEDULE + LINK + NUMBER

_UNPARSED = re.compile(f"[{UNPARSED}]")

_LINKS = ("power", "range", "over", "by", "range-or-number", "times")
_MOST_PERIODS = 31
_BARE_TEMPERATURES = 30, 115  # 38 C is a temperature; 3c is a stage and 405c a flat.

_ROMAN = re.compile(r"(x?(?:ix|iv|v?i{0,3}))([abc]?)")
_ROMAN_DIGITS = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")


def parse(source: list[Token], kinds: str, language: Language) -> Cursor:
    """Reads a text's tokens, given their kinds, and gives the cursor that holds the rewrites."""
    cursor = Cursor(source, language)
    for match in _UNPARSED.finditer(kinds):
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
            _rates(cursor)
        elif token.key == "per":
            _per(cursor, at, at + 1)
        else:
            cursor.keep(at + 1)
            if token.kind == NUMBER or token.key.endswith("times"):
                _rates(cursor)
    return cursor


def _quantity(cursor: Cursor, at: int) -> None:
    source = cursor.source
    start = at
    while start > cursor.at and at - start < 2 and cursor.follows(start, "number lead"):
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
    before, after = source[start - 1], source[stop]
    if start > cursor.at:
        currency = cursor.language.names["currency"].get(before.key)
        if currency and before.after != CLAUSE:
            cursor.emit(start - 1, stop, f"{key} {currency}", NUMBER)
            return
        _before_number(cursor, start)
    if cursor.has(stop, "hourly") or (after.key == "per hour" and cursor.runs_on(stop)):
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
    elif after.key in cursor.words["range"] or after.key in cursor.words["roman-link"]:
        readings = (*readings, *with_shared_scale(cursor, number))
    cursor.emit(start, stop, key, NUMBER, readings)
    # The 1 of HbA1c and the 2 of H2O measure nothing.
    in_name = before.after == JOINED and before.kind == WORD
    if not (in_name and len(after.key) == 1 and before.key not in cursor.words["times"]):
        _after_number(cursor, start)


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
        _roman_numeral(cursor, at)
        if cursor.at > at:
            return
    if key in cursor.words["per"] and measure:
        _per(cursor, at, at + 1)
        _rates(cursor)
    elif key in cursor.words["every"] and (_is_number(cursor, at + 1) or measure):
        cursor.emit(at, at + 1, "every", WORD, () if key == "every" else (key,))
        if measure and measure.key in cursor.periods and not _is_number(cursor, at + 1):
            _measure(cursor, at + 1)
    elif key in cursor.words["clipped-okay"]:
        alone = not (cursor.runs_on(at) or cursor.runs_on(at + 1))
        names_a_value = cursor.source[at + 1].kind in NUMERALS
        cursor.emit(at, at + 1, key, WORD, ("okay",) if alone and not names_a_value else ())
    elif key in cursor.words["rough-count"]:
        cursor.emit(at, at + 1, key, WORD)
        if measure and cursor.source[at + 1].kind == FILLER:
            _measure(cursor, at + 1)  # a few mm
    elif key in cursor.words["form-first"]:
        opens = not cursor.runs_on(at)
        cursor.emit(at, at + 1, key, WORD, (cursor.measures[key].key,) if opens else ())
    elif key not in cursor.measures or not _article_as_one(cursor, at):
        cursor.emit(at, at + 1, key, WORD)
        if key in cursor.words["roman"] and cursor.runs_on(at + 1):
            _roman_numeral(cursor, at + 1)


def _article_as_one(cursor: Cursor, at: int) -> bool:
    """`a week` is also 1 week, or per week after `ten cigarettes`. True if `at` was consumed."""
    if at <= cursor.at or not cursor.follows(at, "article"):
        return False
    if _and_a_half(cursor, at - 1, Number("1", at)):
        return True
    counted = at - 2 == cursor.at and cursor.tokens and cursor.tokens[-1].kind == NUMBER
    source = cursor.source
    is_rate = counted and source[at].key in cursor.periods and source[at - 2].word[-1:] == "s"
    cursor.emit(at - 1, at, source[at - 1].key, WORD, ("per",) if is_rate else ("1",))
    return False


def _after_number(cursor: Cursor, start: int) -> None:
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
    elif not (cursor.runs_on(at) and _measure(cursor, at)):
        following = cursor.past_fillers(at, commas=True)
        if following is not None and following > at:
            _measure(cursor, following)
        elif source[at].key in cursor.vocabulary.unit_letters:
            _unit_letter(cursor, at)
        # `7 um thick` may be microns, but not `7, um, days` or `7 um 8`.
        is_um = cursor.at == at and source[at].key == "um" and cursor.runs_on(at)
        if is_um and source[at - 1].kind == DIGITS and not _is_number(cursor, at + 1):
            cursor.emit(at, at + 1, "um", WORD, ("micron",))
    _rates(cursor)


def _link(cursor: Cursor, start: int) -> bool:
    """The words between two numbers: 5 to 10, 120 over 80, 2 by 3."""
    source, at = cursor.source, cursor.at
    for role in _LINKS:
        stop = cursor.phrase(at, cursor.words[role])
        if stop is None or not _is_number(cursor, stop):
            continue
        if role == "power":
            if cursor.tokens[-1].key == "10" and (power := read_number(cursor, stop)):
                cursor.emit(at, power.stop, f"^ {power.key.rstrip('stndrh')}", NUMBER)
                _rates(cursor)
                return True
        elif role == "times":
            is_x, has_caret = source[at].key == "x", source[stop + 1].key.startswith("^")
            if is_x or has_caret or cursor.phrase(stop + 1, cursor.words["power"]):
                cursor.emit(at, stop, "times", LINK, ("by",) if is_x else ())
                return True
        elif role == "over":
            cursor.emit(at, stop, "/", LINK)
            return True
        elif role == "by":
            cursor.emit(at, stop, "by", LINK, ("/",))
            return True
        elif role == "range" or word_at(cursor, start).grammar.two_sounds_like_to:
            cursor.emit(at, stop, "to", LINK, () if role == "range" else ("2",))
            return True
    return False


def _measure(cursor: Cursor, at: int) -> bool:
    """Emits the unit or dose form at `at`. False if there is none."""
    found = cursor.measure(at)
    if found is None:
        return False
    (measure, stop), word = found, word_at(cursor, at)
    # The `second` of `three second line drugs` is no unit.
    readings = (ordinal(str(word.value)),) if word.role == ORDINAL else ()
    cursor.emit(at, stop, measure.key, FORM if measure.is_form else UNIT, readings)
    return True


def _unit_letter(cursor: Cursor, at: int) -> None:
    """The d of `3 d`. The `in` of `2 in the morning` and `1 in 10` is no inch."""
    token = cursor.source[at]
    goes_on = cursor.has(at + 1, "determiner") or _is_number(cursor, at + 1)
    if cursor.runs_on(at) and not (goes_on and token.key in cursor.words["dissolved"]):
        units = cursor.vocabulary.unit_letters[token.key]
        cursor.emit(at, at + 1, token.key, token.kind, tuple(units))


def _rates(cursor: Cursor) -> None:
    """What follows a number or a unit: a dose form, `per kilo`, `a day`."""
    while cursor.runs_on(at := cursor.at):
        token, last = cursor.source[at], cursor.tokens[-1]
        if token.key in cursor.words["per"]:
            if not _per(cursor, at, at + 1):
                return
        elif (stop := cursor.phrase(at, cursor.words["rate link"])) and (
            measure := cursor.measure_after(stop)
        ):
            after_period = last.key in cursor.periods
            between_units = last.kind == UNIT and not after_period and not measure.is_form
            is_period = measure.key in cursor.periods and not after_period
            is_period = is_period and cursor.phrase(at, cursor.words["each"]) == stop
            if not (between_units or is_period):
                return
            _per(cursor, at, stop)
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
    number = read_number(cursor, at) if _is_number(cursor, at) else None
    measure = cursor.measure_after(number.stop) if number else None
    return measure is not None and measure.key in cursor.words["volume"]


def _per(cursor: Cursor, start: int, stop: int) -> bool:
    cursor.emit(start, stop, "per", LINK)
    if cursor.has(stop, "period-letter"):
        units = cursor.vocabulary.unit_letters[cursor.source[stop].key]
        cursor.emit(stop, stop + 1, units[0], UNIT)
        return True
    return cursor.runs_on(stop) and _measure(cursor, stop)


def _link_starts(language: Language) -> frozenset[str]:
    return frozenset(phrase.split()[0] for role in _LINKS for phrase in language.words[role])


def _is_number(cursor: Cursor, at: int) -> bool:
    return cursor.source[at].kind in NUMERALS and cursor.runs_on(at)


def _roman_numeral(cursor: Cursor, at: int) -> None:
    """stage IV, leads II and III, factor Xa."""
    source = cursor.source
    while (match := _ROMAN.fullmatch(source[at].key)) and match[1]:
        if match[0] == "via" or (match[0] == "i" and cursor.follows(at - 1, "determiner")):
            return  # at this stage I would wait
        tens = match[1].startswith("x")
        value = 10 * tens + _ROMAN_DIGITS.index(match[1][tens:])
        key = f"{value} {match[2]}".strip()
        dashed = source[at].after == HYPHEN
        cursor.emit(at, at + 1, key, NUMBER, (match[0], f"{key} to") if dashed else (match[0],))
        # stage II or III, stage II-III
        if not (dashed or cursor.has(at + 1, "roman-link")):
            return
        at += 1 if dashed else 2
        # `III or IV`, but not `VIII and IV fluids`.
        if source[at].key == "i" or (source[at].key == "iv" and value >= 4):
            return
