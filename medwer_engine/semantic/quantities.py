"""Groups tokens into quantities and schedules."""

import re
from typing import NamedTuple

from medwer_engine.semantic.token import (
    COMPARATOR,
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
from medwer_engine.semantic.vocabulary import COMPARATORS, MEASURES, PERIODS, ROLES

_ANY = re.compile(f"[{NUMBER}{SCHEDULE}{UNIT}]")
_RUN = re.compile(f"[{QUANTITY_KINDS}]+(?:_{{1,4}}[{UNIT}{FORM}][{QUANTITY_KINDS}]*)?")
_CLOCK_RATES = ("millisecond", "second", "minute", "hour")
_VAGUE = frozenset({"1", "1st", "2nd", "0.5", "1 times"})
_BOUND_WORDS = frozenset(word for phrase in COMPARATORS for word in phrase.split())
_LONGEST_BOUND = 5
_JOINERS = {"to": "-", "/": "/", ":": ":", "by": "x", "times": "x", "^": "^"}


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
                quantity = _read(tokens, at, end)
                if quantity is None:
                    at += 1
                else:
                    floor = found[-1].stop if found else 0
                    found.append(_in_context(tokens, quantity, floor))
                    at = quantity.stop
    return found


def _read(tokens: list[Token], start: int, end: int) -> Quantity | None:
    def kind(at: int) -> str:
        if at >= end:
            return ""
        unbroken = at == start or tokens[at - 1].after in UNBROKEN or tokens[at].kind in "_u"
        return tokens[at].kind if unbroken else ""

    at, value, unit, form = start, "", "", ""
    if tokens[at].key == "minus" and kind(at + 1) == NUMBER:
        at, value = at + 1, "-"
    if kind(at) == NUMBER:
        at, value = at + 1, value + tokens[at].key
        while True:
            if kind(at) == LINK and tokens[at].key in _JOINERS and kind(at + 1) == NUMBER:
                at, value = at + 2, value + _JOINERS[tokens[at].key] + tokens[at + 1].key
            elif kind(at) == NUMBER and tokens[at].key[0] == "^":
                at, value = at + 1, value + tokens[at].key.replace(" ", "")
            else:
                break
        amount, _, last = value.rpartition(" ")
        if amount and last in MEASURES:
            value, unit = amount, last
    if kind(at) == SCHEDULE and (not value or tokens[at].key == "times"):
        words = [value, tokens[at].key] if value else [tokens[at].key]
        at += 1
        if words[-1].endswith("times"):
            size = 2 if kind(at) == LINK and kind(at + 1) == UNIT else int(kind(at) == SCHEDULE)
            if size and tokens[at].key.startswith("per"):
                words += [token.key for token in tokens[at : at + size]]
                at += size
        return Quantity(start, at, schedule=" ".join(words))
    if not value:
        period = tokens[at + 1].key if kind(at + 1) == UNIT and tokens[at].key == "per" else ""
        if not period and kind(at) == UNIT and at and tokens[at - 1].key == "every":
            return Quantity(at - 1, at + 1, schedule=f"per {tokens[at].key}")
        return Quantity(at, at + 2, schedule=f"per {period}") if period in PERIODS else None
    if kind(at) == "_":
        at = next(n for n in range(at, end) if tokens[n].kind != "_")
        start_of_unit = at
    else:
        start_of_unit = at if kind(at) else -1
    if at == start_of_unit and tokens[at].kind == UNIT:
        at, unit = at + 1, tokens[at].key
    while kind(at) == LINK and tokens[at].key == "per":
        size = 3 if kind(at + 1) == NUMBER else 2
        if kind(at + size - 1) != UNIT:
            break
        if size == 2 and tokens[at + 1].key in PERIODS and tokens[at + 1].key not in _CLOCK_RATES:
            break
        unit = " ".join([unit, *(token.key for token in tokens[at : at + size])]).strip()
        at += size
    if kind(at) == FORM or (at == start_of_unit and tokens[at].kind == FORM):
        at, form = at + 1, tokens[at].key
    return Quantity(start, at, value, unit, form)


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
        if in_name or (token.key in _VAGUE and not token.word[0].isnumeric()):
            return quantity._replace(vague=True)
    return quantity
