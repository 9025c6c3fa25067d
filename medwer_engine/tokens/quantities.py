"""Quantities: the amounts and schedules in a text's tokens, and their values."""

import re
from functools import lru_cache
from itertools import compress
from typing import NamedTuple

from medwer_engine.language.language import Language
from medwer_engine.tokens.kinds import (
    COMPARATOR,
    FILLER,
    FORM,
    JOINED,
    LINK,
    NUMBER,
    QUANTITY_KINDS,
    SCHEDULE,
    UNBROKEN,
    UNIT,
    WORD,
    Token,
)

_PLAIN = re.compile(r"[0-9]{1,12}(\.[0-9]{1,12})?")
_ORDINAL = re.compile(r"(?<=[0-9])(st|nd|rd|th)\b")
_TIMING = re.compile(
    r"(?:(?P<times>\S+) times)? ?(?:(?:per|every) (?:(?P<every>\d\S*) )?(?P<period>.+))?"
)
_SAME_TIMINGS = {"at bedtime": "at night", "every other day": "every 2 day"}


class Figure(NamedTuple):
    """The value of an amount, so that nothing later reads it as text."""

    text: str
    """500, -2.5, 5-10, 120/80, 2nd, 8:30, 1/3, 10^9, `5 march`."""
    cardinal: str
    """The same without ordinal endings."""
    unsigned: str
    size: float | None
    """Of a plain number without a sign."""
    low: str
    """Where a range starts. Empty for any other figure."""


class Timing(NamedTuple):
    """`times` in `every` `period`s, with a count of one left out; or else some other `wording`."""

    times: str = ""
    every: str = ""
    period: str = ""
    wording: str = ""
    """as needed, at night, 1-0-1."""

    @property
    def is_count(self) -> bool:
        """`3 times`, in no period."""
        return bool(self.times) and not self.period

    @property
    def is_ordinal(self) -> bool:
        """`the second time` is no schedule."""
        return _ORDINAL.search(self.times) is not None

    def __str__(self) -> str:
        period = f"every {self.every} {self.period}s" if self.every else f"every {self.period}"
        if not self.times:
            return self.wording or period
        times = "once" if self.times == "1" else f"{self.times} times"
        return f"{times} {period if self.every else f'a {self.period}'}" if self.period else times


@lru_cache(4096)
def figure(text: str) -> Figure:
    """The value that an amount's keys stand for."""
    size = float(text) if _PLAIN.fullmatch(text) else None
    dash = text.find("-", 1)
    return Figure(text, _ORDINAL.sub("", text), text.lstrip("-"), size, text[: max(dash, 0)])


@lru_cache(4096)
def timing(keys: str) -> Timing:
    """The value of a schedule's keys: one for `1 times per day`, `per day` and `every 1 day`."""
    keys = _SAME_TIMINGS.get(keys, keys)
    match = _TIMING.fullmatch(keys)
    if match is None:
        return Timing(wording=keys)
    times, every, period = (part or "" for part in match.groups())
    found = Timing("" if period and times == "1" else times, "" if every == "1" else every, period)
    return Timing(wording="at night") if found == Timing(period="night") else found


_ANY = re.compile(f"[{NUMBER}{SCHEDULE}{UNIT}]")
_RUN = re.compile(
    f"[{QUANTITY_KINDS}]+(?:(?<={NUMBER}){FILLER}+[{UNIT}{FORM}][{QUANTITY_KINDS}]*)*"
)
_CLOCK_RATES = ("millisecond", "second", "minute", "hour")
_VAGUE = frozenset({"1", "1st", "2nd", "0.5", "1 times"})
_LONGEST_BOUND = 5
ONE = figure("1")
_JOINERS = {"to": "-", "/": "/", ":": ":", "by": "x", "times": "x", "^": "^", "plus": "+"}


class Amount(NamedTuple):
    """How much of something, in tokens [start, stop)."""

    start: int
    stop: int
    value: Figure
    unit: str = ""
    """mg, day, `mg per kg`, `ml per hour`."""
    form: str = ""
    """tablet, puff."""
    comparator: str = ""
    """<, >, ≤ or ≥, whether written as a symbol or in words."""
    vague: bool = False
    """A lone one, first, second or half in words, or digits in a name such as B12."""


class Schedule(NamedTuple):
    """How often or when, in tokens [start, stop)."""

    start: int
    stop: int
    timing: Timing
    comparator: str = ""
    vague: bool = False
    """A lone `once`."""


Quantity = Amount | Schedule
"""`500 mg twice a day` is one of each."""


def find_quantities(tokens: list[Token], kinds: str, language: Language) -> list[Quantity]:
    """The amounts and schedules among tokens of these kinds, in order."""
    found: list[Quantity] = []
    if _ANY.search(kinds):
        for run in _RUN.finditer(kinds):
            at, end = run.span()
            while at < end:
                quantity = _Run(tokens, at, end, language).read()
                if quantity is None:
                    at += 1
                else:
                    floor = found[-1].stop if found else 0
                    found.append(_in_context(tokens, quantity, floor, language))
                    at = quantity.stop
    return found


def with_singles(
    tokens: list[Token], keys: list[str], found: list[Quantity], language: Language
) -> list[Amount]:
    """The amounts among `found`, and between them those of one, as in `less than a week`."""
    quantities: list[Quantity] = []
    is_article = language.words["article"].__contains__
    for following in (*found, None):
        floor = quantities[-1].stop if quantities else 0
        stop = following.start if following else len(tokens)
        for at in compress(range(floor, stop - 1), map(is_article, keys[floor:stop])):
            if at >= floor and _is_single(tokens, at, language):
                measure = language.vocabulary.measures[tokens[at + 1].key]
                unit, form = ("", measure.key) if measure.is_form else (measure.key, "")
                single = Amount(at, at + 2, ONE, unit, form)
                quantities.append(_in_context(tokens, single, floor, language))
                floor = quantities[-1].stop
        quantities += [following] if following else []
    return [quantity for quantity in quantities if isinstance(quantity, Amount)]


def _is_single(tokens: list[Token], article: int, language: Language) -> bool:
    """Not the `a day` of `ten cigarettes a day`, which reads as `per`."""
    _, _, _, after, _, readings = tokens[article]
    key, vocabulary = tokens[article + 1].key, language.vocabulary
    if readings:
        return ONE.text in readings and key in vocabulary.measures
    return after in UNBROKEN and key in vocabulary.period_words


class _Run:
    """Reads one quantity from `start`, within a run of quantity tokens that stops at `end`."""

    def __init__(self, tokens: list[Token], start: int, end: int, language: Language) -> None:
        self.tokens, self.start, self.end, self.at = tokens, start, end, start
        self.vocabulary = language.vocabulary

    def kind(self, ahead: int = 0) -> str:
        """The kind of a token to come, or nothing if punctuation parts it from the quantity."""
        at = self.at + ahead
        if at >= self.end:
            return ""
        kind, before = self.tokens[at].kind, self.tokens[at - 1]
        joined = at == self.start or before.after in UNBROKEN
        return kind if joined or FILLER in (kind, before.kind) else ""

    def key(self, ahead: int = 0) -> str:
        return self.tokens[self.at + ahead].key if self.kind(ahead) else ""

    def take(self, count: int = 1) -> str:
        self.at += count
        return " ".join([token.key for token in self.tokens[self.at - count : self.at]])

    def read(self) -> Quantity | None:
        value = self._value()
        if self.kind() == SCHEDULE and (not value or self.key() == "times"):
            schedule = f"{value} {self.take()}".lstrip()
            if schedule.endswith("times") and self.key().startswith("per"):
                schedule += " " + self.take(1 + (self.kind() == LINK and self.kind(1) == UNIT))
            return Schedule(self.start, self.at, timing(schedule))
        if not value:
            return self._period()
        amount, _, unit = value.rpartition(" ")
        if amount and unit in self.vocabulary.measures:  # $5, an hour and a half
            return Amount(self.start, self.at, figure(amount), unit)
        while self.kind() == FILLER:
            self.at += 1
        unit = self._unit()
        form = self.take() if self.kind() == FORM else ""
        return Amount(self.start, self.at, figure(value), unit, form)

    def _value(self) -> str:
        signed = self.key() == "minus" and self.kind(1) == NUMBER
        if self.kind(signed) != NUMBER:
            return ""
        self.at += signed
        parts = ["-" if signed else "", self.take()]
        while True:
            if self.kind() == LINK and self.key() in _JOINERS and self.kind(1) == NUMBER:
                parts += [_JOINERS[self.take()], self.take()]
            elif self.kind() == LINK and self.key() == "plus":
                self.at += 1
                parts.append("+")
            elif self.kind() == NUMBER and self.key().startswith("^"):
                parts.append(self.take().replace(" ", ""))
            else:
                return "".join(parts)

    def _period(self) -> Schedule | None:
        """per day, every week."""
        at = self.at
        if self.kind() == UNIT and at and self.tokens[at - 1].key == "every":
            return Schedule(at - 1, at + 1, timing(f"per {self.key()}"))
        if self.key() == "per" and self.key(1) in self.vocabulary.periods:
            return Schedule(at, at + 2, timing(self.take(2)))
        return None

    def _unit(self) -> str:
        parts = [self.take()] if self.kind() == UNIT else []
        while self.key() == "per":
            size = 3 if self.kind(1) == NUMBER else 2
            is_schedule = self.key(1) in self.vocabulary.periods and self.key(1) not in _CLOCK_RATES
            if self.kind(size - 1) != UNIT or is_schedule:
                break
            parts.append(self.take(size))
        return " ".join(parts)


def _in_context(
    tokens: list[Token], quantity: Quantity, floor: int, language: Language
) -> Quantity:
    """Adds what the plain words around a quantity say: every, less than, दिन में."""
    start, stop, vocabulary = quantity.start, quantity.stop, language.vocabulary
    before = tokens[start - 1] if start > floor and tokens[start - 1].after in UNBROKEN else None
    if isinstance(quantity, Amount):
        if before and before.key == "every" and quantity.unit in vocabulary.periods:
            return Schedule(start - 1, stop, timing(f"every {quantity.value.text} {quantity.unit}"))
    elif before and before.key in language.words["within"] and quantity.timing.is_count:
        period = vocabulary.measures.get(tokens[start - 2].key) if start - 1 > floor else None
        if period and period.key in vocabulary.periods:
            rate = timing(f"{quantity.timing.times} times per {period.key}")
            return Schedule(start - 2, stop, rate)
    if before and (before.kind == COMPARATOR or before.key in vocabulary.comparator_words):
        for first in range(max(floor, start - _LONGEST_BOUND), start):
            phrase = " ".join(token.key for token in tokens[first:start])
            if sign := vocabulary.comparators.get(f"{phrase} _"):
                return quantity._replace(start=first, comparator=sign)
    if stop < len(tokens) and tokens[stop].key in vocabulary.comparator_words:
        for last in (stop + 2, stop + 1):
            sign = vocabulary.comparators.get("_ " + " ".join(t.key for t in tokens[stop:last]))
            if sign and tokens[stop - 1].after in UNBROKEN:
                return quantity._replace(stop=min(last, len(tokens)), comparator=sign)
    if stop == start + 1:
        token = tokens[start]
        in_name = before is not None and before.after == JOINED and before.kind == WORD
        in_words = token.key in _VAGUE and not token.word[0].isnumeric()
        if in_name or in_words or token.word in language.words["number-or-word"]:
            return quantity._replace(vague=True)
    return quantity
