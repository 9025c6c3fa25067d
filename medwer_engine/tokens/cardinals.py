"""The grammar of one spoken number, in any language."""

from fractions import Fraction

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
from medwer_engine.tokens.digits import decimal, show, value_of
from medwer_engine.tokens.kinds import DIGITS, NUMBER_WORD

Parsed = tuple[Value, int]
"""A value, and where its words end."""

_NOT_A_NUMBER = NumberWord(0, "none", Grammar())
_HUNDRED = 100
_MOST_DOSES = 4
_MOST_PLACES = 12


def word_at(cursor: Cursor, at: int | None) -> NumberWord:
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


def counts_something(cursor: Cursor, at: int) -> bool:
    """Whether a number that ends at `at` counts times or doses."""
    measure = cursor.measure_after(at)
    return cursor.has(at, "times") or (measure is not None and measure.is_form)


def opens_a_rate(cursor: Cursor, at: int) -> bool:
    """दिन में तीन बार, whose day a strength before it does not count."""
    found = cursor.measure(at)
    if found is None or found[0].key not in cursor.periods or not cursor.has(found[1], "within"):
        return False
    count = cardinal(cursor, found[1] + 1) if cursor.runs_on(found[1] + 1) else None
    return count is not None and cursor.has(count[1], "times")


def below_hundred(cursor: Cursor, at: int) -> Parsed | None:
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
    """half, a quarter, three quarters, one third, एक चौथाई."""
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
            cursor.source[at - 1].after == " " and value > 9 and counts_something(cursor, at + 1)
        )
        part = (written, at + 1) if written and written < 1 and not apart else None
    return (value + part[0], part[1]) if part else whole


def _rest(cursor: Cursor, at: int) -> tuple[int | None, bool]:
    """Where a number may go on after a scale word, and whether `and` leads there."""
    following = cursor.past_fillers(at)
    if following is not None and cursor.source[following].key in cursor.words["and"]:
        return cursor.past_fillers(following + 1, commas=True), True
    return following, False


def _scale(cursor: Cursor, at: int, first: bool = False) -> Parsed | None:
    following = at if first else cursor.past_fillers(at)
    word = word_at(cursor, following)
    return (word.value, following + 1) if following is not None and word.role == SCALE else None


def cardinal(cursor: Cursor, start: int) -> Parsed | None:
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
    start, joined = _rest(cursor, at)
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
    elif tail[0] < 10 and not joined and counts_something(cursor, tail[1]):
        return None  # five hundred, two times a day
    # `one hundred two hundred` is two numbers.
    return None if tail[0] >= limit or (scale and scale[0] == limit) else tail


def digit_run(cursor: Cursor, start: int) -> tuple[str, int]:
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


def places(cursor: Cursor, point: int) -> tuple[str, int] | None:
    """The decimal places after the word `point`, and where they end."""
    start = cursor.past_fillers(point + 1, commas=True)
    if start is None:
        return None
    token = cursor.source[start]
    if token.kind == DIGITS:
        return (token.key, start + 1) if token.key.isdigit() else None
    digits, stop = digit_run(cursor, start)
    if not digits:
        pair = below_hundred(cursor, start)
        return (str(pair[0]), pair[1]) if pair and pair[0].denominator == 1 else None
    if len(digits) > 1 and digits[-1] in "1234" and counts_something(cursor, stop):
        # `two point five, one tablet`; but `zero point two five tablets` is whole.
        return digits[:-1], stop - 1
    lone_oh = stop == start + 1 and token.key in cursor.words["oh"] and point == cursor.at
    return None if lone_oh else (digits, stop)


def with_places(cursor: Cursor, whole: str, digits: str, stop: int) -> tuple[str, int]:
    """The key and the end of a decimal, which a scale word may follow: one point five lakh."""
    key = decimal(whole, digits)
    scale, value = _scale(cursor, stop), value_of(key)
    if scale and value is not None and len(digits) <= _MOST_PLACES:
        return show(value * scale[0]), scale[1]
    return key, stop
