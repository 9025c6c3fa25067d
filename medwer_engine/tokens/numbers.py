"""The number grammar, for any language: which number starts at a place, and where it ends."""

import re
from fractions import Fraction
from typing import NamedTuple

from medwer_engine.language.grammar import Grammar
from medwer_engine.language.vocabulary import (
    OFFSET,
    ORDINAL,
    PART,
    PLAIN,
    ROUND,
    SCALE,
    TENS,
    NumberWord,
    Value,
)
from medwer_engine.tokens.cursor import Cursor
from medwer_engine.tokens.digits import clock, decimal, ordinal, show, value_of
from medwer_engine.tokens.kinds import DIGITS, JOINED, NUMBER_WORD, NUMERALS, SPACE

_DECIMAL_COMMA = re.compile(r"(\d+),(\d{1,2})|(0),(\d+)")
_FORM_REACH = 4
_CENTURIES = range(17, 22)

Parsed = tuple[Value, int]
"""A value, and where its words end."""

_NOT_A_NUMBER = NumberWord(0, "none", Grammar())
_HUNDRED = 100
_MOST_DOSES = 4
_MOST_PLACES = 12


class Number(NamedTuple):
    """A number's key, where its tokens end, and the other keys that it may stand for."""

    key: str
    stop: int
    readings: tuple[str, ...] = ()


def read_number(cursor: Cursor, start: int) -> Number | None:
    """The number, in words or digits, that starts at this token, if any."""
    token = cursor.source[start]
    if token.key in cursor.words["point"]:
        return None if cursor.follows(start, "determiner") else _decimal(cursor, "", start)
    if token.kind != DIGITS and (run := _digit_by_digit(cursor, start)):
        return run
    parsed = _cardinal(cursor, start)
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
    if token.kind != DIGITS:
        whole = int(value)
        number = _ordinal(cursor, whole, stop) or _in_pairs(cursor, start, whole, stop) or number
    elif len(token.key) <= 3:
        # 10 000 is one number, since 000 is none by itself.
        while cursor.source[stop - 1].after == SPACE and cursor.source[stop].key == "000":
            stop += 1
            number = Number(number.key + "000", stop)
    return _maybe_decimal(cursor, number)


def with_shared_scale(cursor: Cursor, first: Number) -> tuple[str, ...]:
    """A number's other reading as the start of a range: 200, in `two to three hundred`."""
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
    if point is None or cursor.source[point].key not in cursor.words["point"]:
        return number
    return (_decimal(cursor, number.key, point) if number.key.isdigit() else None) or number


def _decimal(cursor: Cursor, whole: str, point: int) -> Number | None:
    """A scale word may follow it: one point five lakh."""
    places = _places(cursor, point)
    if places is None:
        return None
    digits, stop = places
    key = decimal(whole, digits)
    scale, value = _scale(cursor, stop), value_of(key)
    if scale and value is not None and len(digits) <= _MOST_PLACES:
        return Number(show(value * scale[0]), scale[1])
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
    fits = word.role == ORDINAL and word.value < room and word.grammar.compound_ordinals
    if not fits or not cursor.runs_on(at):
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
    digits, stop = _digit_run(cursor, start)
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
    if not word_at(cursor, end - 1).grammar.numbers_in_pairs or _counts_something(cursor, end):
        return None
    if word_at(cursor, end).role == SCALE and cursor.runs_on(end):
        return None
    if _counts_strengths(cursor, start, end):
        return None
    key, readings = f"{first}{value:02}", [f"{first} {value}"] if value >= 10 else []
    if (measure := cursor.measure_after(end)) and not opens_a_rate(cursor, end):
        # `five ten minutes` and `twenty thirty milligrams` are rough ranges.
        is_dose = first < 10 or (first < 13 and value >= 50)
        fits = first == 1 if measure.key in cursor.periods else is_dose
        return Number(key, end, tuple(readings)) if fits else None
    if first <= 24 and value < 60:
        time = clock(first, value)
        if cursor.has(end, "clock"):
            return Number(time, end, tuple(readings))
        readings.append(time)
    elif first > 12 and first not in _CENTURIES:
        return None
    return Number(key, end, tuple(readings))


def word_at(cursor: Cursor, at: int | None) -> NumberWord:
    """The number word at this token, or one whose role matches no other."""
    if at is None or cursor.source[at].kind != NUMBER_WORD:
        return _NOT_A_NUMBER
    word = cursor.vocabulary.numbers[cursor.source[at].key]
    return _NOT_A_NUMBER if word.grammar.letters and _is_another_word(cursor, at, word) else word


def _is_another_word(cursor: Cursor, at: int, word: NumberWord) -> bool:
    """নয় is nine before a unit and else `not`, and the do of `do you` is not two."""
    numbers, phrases = cursor.vocabulary.numbers, cursor.words["no number"]
    key = cursor.source[at].key
    before = cursor.source[at - 1].key if cursor.runs_on(at) else ""
    after = cursor.source[at + 1].key if cursor.runs_on(at + 1) else ""
    if f"{before} {key}" in phrases or f"{key} {after}" in phrases:
        return True
    if not word.doubtful:
        return False
    if word.role == SCALE:
        return before not in numbers and not before.isdigit()
    measure, links = cursor.measure_after(at + 1), cursor.words["beside a number"]
    return not (
        (measure and (word.value < 1 or not measure.is_form))
        or numbers.get(before, _NOT_A_NUMBER).role in (SCALE, ROUND, OFFSET)
        or numbers.get(after, _NOT_A_NUMBER).role == SCALE
        or after in links
        or before in cursor.words["point"]
    )


def _counts_something(cursor: Cursor, at: int) -> bool:
    """Whether a number that ends at `at` counts times or doses."""
    measure = cursor.measure_after(at)
    return cursor.has(at, "times") or (measure is not None and measure.is_form)


def opens_a_rate(cursor: Cursor, at: int) -> bool:
    """Whether a rate starts at `at`: दिन में तीन बार, whose day no number before it counts."""
    found = cursor.measure(at)
    if found is None or found[0].key not in cursor.periods or not cursor.has(found[1], "within"):
        return False
    count = _cardinal(cursor, found[1] + 1) if cursor.runs_on(found[1] + 1) else None
    return count is not None and cursor.has(count[1], "times")


def below_hundred(cursor: Cursor, at: int) -> Parsed | None:
    """The value and end of the number words at `at`, if they make less than a hundred."""
    word = word_at(cursor, at)
    if word.role == TENS:
        following = cursor.past_fillers(at + 1)
        digit = word_at(cursor, following)
        fits = digit.role == PLAIN and digit.grammar is word.grammar and 1 <= digit.value <= 9
        if following and fits and not _starts_dosing(cursor, at, following):
            return word.value + digit.value, following + 1
        return word.value, at + 1
    return (word.value, at + 1) if word.role == PLAIN else None


def _starts_dosing(cursor: Cursor, tens: int, digit: int) -> bool:
    """Whether the digit after a strength such as `fifty` belongs to the dosing instead."""
    value = word_at(cursor, digit).value
    if value > _MOST_DOSES:
        return False
    if cursor.has(digit + 1, "times"):  # six fifty two times a day
        return cursor.source[tens - 1].kind == NUMBER_WORD and cursor.runs_on(tens)
    if form := cursor.measure_after(digit + 1):  # forty one tablet
        return value == 1 and form.is_form and not form.plural
    pattern = [word_at(cursor, at) for at in range(digit, digit + 4)]  # fifty one zero one
    return [word.role == PLAIN and word.value <= 2 for word in pattern] == [True] * 3 + [False]


def _multiplier(cursor: Cursor, at: int) -> Parsed | None:
    """What can stand before a scale word: five, 1.5, a, साढ़े तीन, two and a half."""
    token, word = cursor.source[at], word_at(cursor, at)
    following = word_at(cursor, at + 1) if cursor.runs_on(at + 1) else _NOT_A_NUMBER
    if word.role == OFFSET:
        base = _plain(cursor, at + 1) if cursor.runs_on(at + 1) else None
        if base and base[0] >= 1 and base[0].denominator == 1:
            return base[0] + word.value, base[1]
        return None if word.value == Fraction(1, 2) else (1 + word.value, at + 1)
    if word.role == SCALE:
        return 1, at
    if word.role == ROUND:
        tail = _tail(cursor, at + 1, _HUNDRED)
        return (word.value + tail[0], tail[1]) if tail else (word.value, at + 1)
    if token.key in cursor.words["article"]:
        return (1, at + 1) if following.role == SCALE else fraction(cursor, at)
    return fraction(cursor, at) or _with_fraction(cursor, _plain(cursor, at))


def _plain(cursor: Cursor, at: int) -> Parsed | None:
    if cursor.source[at].kind != DIGITS:
        return below_hundred(cursor, at)
    value = value_of(cursor.source[at].key)
    return None if value is None else (value, at + 1)


def fraction(cursor: Cursor, at: int) -> Parsed | None:
    """The value and end of a fraction at `at`: half, three quarters, one third, एक चौथाई."""
    word = word_at(cursor, at)
    if word.role == PART:
        return Fraction(1, word.value), at + 1
    part = word_at(cursor, at + 1)
    if part.role not in (PART, ORDINAL) or not cursor.runs_on(at + 1):
        return None
    article = cursor.source[at].key in cursor.words["article"]
    count = 1 if article else word.value if word.role == PLAIN else 0
    if not 1 <= count < part.value:
        return None
    if part.role == ORDINAL:
        # `a third dose` and `one second` are no fractions.
        named = (
            part.grammar.ordinal_fractions and part.value > 2 and (count == 1 or part.value == 4)
        )
        if not named or (article and not cursor.has(at + 2, "of")):
            return None
    return Fraction(count) / part.value, at + 2


def _with_fraction(cursor: Cursor, whole: Parsed | None) -> Parsed | None:
    """two and a half, 1½, 1 1/2."""
    if whole is None or whole[0].denominator != 1:
        return whole
    value, stop = whole
    joined = cursor.has(stop, "and") and cursor.runs_on(stop + 1)
    at = stop + joined
    token = cursor.source[at]
    part = fraction(cursor, at) if joined else None
    if token.kind == DIGITS and token.readings and cursor.runs_on(at) and value < _HUNDRED:
        written = value_of(token.key)
        # In `Dolo 20 1/2 tablet` the half counts tablets.
        apart = (
            cursor.source[at - 1].after == " " and value > 9 and _counts_something(cursor, at + 1)
        )
        part = (written, at + 1) if written and written < 1 and not apart else None
    return (value + part[0], part[1]) if part else whole


def _scale(cursor: Cursor, at: int, first: bool = False) -> Parsed | None:
    following = at if first else cursor.past_fillers(at)
    word = word_at(cursor, following)
    return (word.value, following + 1) if following is not None and word.role == SCALE else None


def _cardinal(cursor: Cursor, start: int) -> Parsed | None:
    """The longest well-formed number at `start`, without its decimal places."""
    head = _multiplier(cursor, start)
    if head is None:
        return None
    scale = _scale(cursor, head[1], first=head[1] == start)
    value, stop = head if scale is None or not head[0] else _scaled(cursor, head, scale, None)
    # A counter adds nothing to its number: দুটো.
    return value, stop + cursor.has(stop, "counter")


def _scaled(cursor: Cursor, head: Parsed, scale: Parsed, limit: Value | None) -> Parsed:
    """`head` times `scale`, with what follows of the number while it stays below `limit`."""
    value, stop = head[0] * scale[0], scale[1]
    while True:
        if scale[0] >= _HUNDRED and (tail := _tail(cursor, stop, scale[0])):
            value, stop = value + tail[0], tail[1]
        larger = _scale(cursor, stop)
        if larger is None or larger[0] <= scale[0] or (limit and larger[0] >= limit):
            return value, stop
        scale = larger
        value, stop = value * scale[0], scale[1]


def _tail(cursor: Cursor, at: int, limit: Value) -> Parsed | None:
    """The smaller part of a number, after its scale word `limit`."""
    start, joined = cursor.past_fillers(at), False
    if start is not None and cursor.source[start].key in cursor.words["and"]:
        start, joined = cursor.past_fillers(start + 1, commas=True), True
    word = word_at(cursor, start)
    is_bare = word.role == SCALE and word.grammar.bare_hundreds and word.value < limit
    if start is None or not (is_bare or word.role in (PLAIN, TENS, OFFSET, ROUND)):
        return None
    scale_word = word_at(cursor, at - 1)
    if word.grammar is not scale_word.grammar and limit <= 1000:
        return None
    tail = _multiplier(cursor, start)
    if tail is None or not tail[0]:
        return None
    scale = _scale(cursor, tail[1])
    if scale and scale[0] < limit:
        tail = _scaled(cursor, tail, scale, limit)
        scale = _scale(cursor, tail[1])
    elif word.role == OFFSET or word.value.denominator != 1:
        return None
    elif tail[0] < 10 and not joined and _counts_something(cursor, tail[1]):
        return None  # five hundred, two times a day
    # `one hundred two hundred` is two numbers.
    return None if tail[0] >= limit or (scale and scale[0] == limit) else tail


def _digit_run(cursor: Cursor, start: int) -> tuple[str, int]:
    """Digits read out one by one from `start`, and where they end."""
    source, digits, at = cursor.source, [], start
    grammar = None
    while at == start or cursor.runs_on(at):
        key = source[at].key
        repeat = 2 if key in cursor.words["double"] else 3 if key in cursor.words["triple"] else 1
        here = at + (repeat > 1)
        word = word_at(cursor, here)
        if repeat > 1 and not cursor.runs_on(here):
            break
        if source[here].key in cursor.words["oh"]:
            digits.append("0" * repeat)
        elif word.role == PLAIN and word.value in range(10):
            if word.value and (grammar := grammar or word.grammar) is not word.grammar:
                break
            digits.append(str(word.value) * repeat)
        else:
            break
        at = here + 1
    return "".join(digits), at


def _places(cursor: Cursor, point: int) -> tuple[str, int] | None:
    """The decimal places after the word `point`, and where they end."""
    start = cursor.past_fillers(point + 1, commas=True)
    if start is None:
        return None
    token = cursor.source[start]
    if token.kind == DIGITS:
        return (token.key, start + 1) if token.key.isdigit() else None
    digits, stop = _digit_run(cursor, start)
    if not digits:
        pair = below_hundred(cursor, start)
        return (str(pair[0]), pair[1]) if pair and pair[0].denominator == 1 else None
    if len(digits) > 1 and digits[-1] in "1234" and _counts_something(cursor, stop):
        # `two point five, one tablet`; but `zero point two five tablets` is whole.
        return digits[:-1], stop - 1
    lone_oh = stop == start + 1 and token.key in cursor.words["oh"] and point == cursor.at
    return None if lone_oh else (digits, stop)
