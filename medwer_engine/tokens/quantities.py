"""Groups tokens into quantities and schedules."""

import re
from typing import NamedTuple

from medwer_engine.language.vocabulary import COMPARATORS, MEASURES, PERIODS, ROLES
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

_ANY = re.compile(f"[{NUMBER}{SCHEDULE}{UNIT}]")
_RUN = re.compile(
    f"[{QUANTITY_KINDS}]+(?:(?<={NUMBER}){FILLER}+[{UNIT}{FORM}][{QUANTITY_KINDS}]*)*"
)
_CLOCK_RATES = ("millisecond", "second", "minute", "hour")
_VAGUE = frozenset({"1", "1st", "2nd", "0.5", "1 times"})
_BOUND_WORDS = frozenset(word for phrase in COMPARATORS for word in phrase.split())
_LONGEST_BOUND = 5
_JOINERS = {"to": "-", "/": "/", ":": ":", "by": "x", "times": "x", "^": "^", "plus": "+"}


class Quantity(NamedTuple):
    """Tokens [start, stop) give either an amount (`value`) or a `schedule`; the other is empty.

    `500 mg twice a day` is two quantities.
    """

    start: int
    stop: int
    value: str = ""
    """500, -2.5, 5-10, 120/80, 2nd, 8:30, 1/3, 10^9, `5 march`."""
    unit: str = ""
    """mg, day, `mg per kg`, `ml per hour`."""
    form: str = ""
    """tablet, puff."""
    comparator: str = ""
    """<, >, ≤ or ≥, whether written as a symbol or in words."""
    schedule: str = ""
    """`2 times per day`, `per week`, `every 6 hour`, `3 times`, 1-0-1, `as needed`."""
    vague: bool = False
    """A lone one, first, second, half or once in words, or digits in a name such as B12."""


def find_quantities(tokens: list[Token], kinds: str) -> list[Quantity]:
    found: list[Quantity] = []
    if _ANY.search(kinds):
        for run in _RUN.finditer(kinds):
            at, end = run.span()
            while at < end:
                quantity = _Run(tokens, at, end).read()
                if quantity is None:
                    at += 1
                else:
                    floor = found[-1].stop if found else 0
                    found.append(_in_context(tokens, quantity, floor))
                    at = quantity.stop
    return found


class _Run:
    """Reads one quantity from `start`, within a run of quantity tokens that stops at `end`."""

    def __init__(self, tokens: list[Token], start: int, end: int) -> None:
        self.tokens, self.start, self.end, self.at = tokens, start, end, start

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
            return Quantity(self.start, self.at, schedule=schedule)
        if not value:
            return self._period()
        amount, _, unit = value.rpartition(" ")
        if amount and unit in MEASURES:  # $5, an hour and a half
            return Quantity(self.start, self.at, amount, unit)
        while self.kind() == FILLER:
            self.at += 1
        unit = self._unit()
        form = self.take() if self.kind() == FORM else ""
        return Quantity(self.start, self.at, value, unit, form)

    def _value(self) -> str:
        signed = self.key() == "minus" and self.kind(1) == NUMBER
        if self.kind(signed) != NUMBER:
            return ""
        self.at += signed
        parts = ["-" * signed, self.take()]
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

    def _period(self) -> Quantity | None:
        """per day, every week."""
        at = self.at
        if self.kind() == UNIT and at and self.tokens[at - 1].key == "every":
            return Quantity(at - 1, at + 1, schedule=f"per {self.key()}")
        if self.key() == "per" and self.key(1) in PERIODS:
            return Quantity(at, at + 2, schedule=self.take(2))
        return None

    def _unit(self) -> str:
        parts = [self.take()] if self.kind() == UNIT else []
        while self.key() == "per":
            size = 3 if self.kind(1) == NUMBER else 2
            is_schedule = self.key(1) in PERIODS and self.key(1) not in _CLOCK_RATES
            if self.kind(size - 1) != UNIT or is_schedule:
                break
            parts.append(self.take(size))
        return " ".join(parts)


def _in_context(tokens: list[Token], quantity: Quantity, floor: int) -> Quantity:
    """Adds what the plain words around a quantity say: every, less than, दिन में."""
    start, stop = quantity.start, quantity.stop
    before = tokens[start - 1] if start > floor and tokens[start - 1].after in UNBROKEN else None
    if before and before.key == "every" and quantity.unit in PERIODS:
        return Quantity(start - 1, stop, schedule=f"every {quantity.value} {quantity.unit}")
    if before and before.key in ROLES["within"] and quantity.schedule.endswith("times"):
        period = MEASURES.get(tokens[start - 2].key) if start - 1 > floor else None
        if period and period.key in PERIODS:
            return Quantity(start - 2, stop, schedule=f"{quantity.schedule} per {period.key}")
    if before and (before.kind == COMPARATOR or before.key in _BOUND_WORDS):
        for first in range(max(floor, start - _LONGEST_BOUND), start):
            if sign := COMPARATORS.get(" ".join(t.key for t in tokens[first:start]) + " _"):
                return quantity._replace(start=first, comparator=sign)
    if stop < len(tokens) and tokens[stop].key in _BOUND_WORDS:
        for last in (stop + 2, stop + 1):
            sign = COMPARATORS.get("_ " + " ".join(t.key for t in tokens[stop:last]))
            if sign and tokens[stop - 1].after in UNBROKEN:
                return quantity._replace(stop=min(last, len(tokens)), comparator=sign)
    if stop == start + 1:
        token = tokens[start]
        in_name = before is not None and before.after == JOINED and before.kind == WORD
        in_words = token.key in _VAGUE and not token.word[0].isnumeric()
        if in_name or in_words or token.word in ROLES["number-or-word"]:
            return quantity._replace(vague=True)
    return quantity
