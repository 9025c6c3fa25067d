"""Turns a typed query into conditions. Any prefix of a good query parses, for typing live."""

import re
from collections.abc import Callable
from itertools import chain
from operator import eq, ge, gt, le, lt
from typing import Any, NamedTuple

from medwer_engine.errors import InputError

LONGEST_QUERY = 2_000
COMPARISONS: dict[str, Callable[[Any, Any], Any]] = {">": gt, ">=": ge, "<": lt, "<=": le, "=": eq}

_QUOTED = r'"(?:[^"]|"")*"?'
_CONDITION = re.compile(
    rf"""(?P<negated>-(?=[^\s\d]))?
    (?:(?P<key>[^\W\d][^\s:<>=!"]*|{_QUOTED})
       (?::|\s*(?P<operator>[<>!=]=|[<>=]))\s*)?
    (?P<value>(?:{_QUOTED}|[^\s"])*)""",
    re.VERBOSE,
)
_PIECE = re.compile(rf'{_QUOTED}|[^,"]+|,')
_NUMBER = re.compile(r"(-?(?:\d+\.?\d*|\.\d+))\s*(%|/1000|)")
_EXPONENTS = {"": 0, "%": -2, "/1000": -3}
_PLAIN = re.compile(r"[^\W\d][\w.-]*")
_TYPOGRAPHY = re.compile(r'"[^"]*"|["“”][^"“”]*["“”]?|[≥≤]')
_SIGNS = {"≥": ">=", "≤": "<="}


class Condition(NamedTuple):
    key: str
    """Empty for plain words."""
    operator: str
    values: tuple[str, ...]
    """Any one of them will do."""
    negated: bool


def parse(query: str) -> list[list[Condition]]:
    """Alternatives separated by `or`, each a list of conditions that must all hold."""
    alternatives = (
        [found for found in map(_condition, matches) if found.values or found.key]
        for matches in _alternatives(query)
    )
    return list(filter(None, alternatives))


def check_finished(query: str) -> None:
    """For a query that will not be typed any further."""
    for key, operator, values, _ in chain.from_iterable(parse(query)):
        if not values:
            raise InputError(f"'{key}{operator}' needs a value after it")


def narrowed(query: str, extra: str) -> str:
    """The query for rows that match both."""
    ours, theirs = ([[m[0] for m in part] for part in _alternatives(q)] for q in (query, extra))
    return " or ".join(" ".join(dict.fromkeys(own + other)) for own in ours for other in theirs)


def condition(key: str, value: str) -> str:
    """The query for rows whose `key` is exactly `value`."""
    return f"{_quote(key)}={_quote(value)}"


def number(text: str) -> float:
    """A figure as typed: `0.3`, `.3`, `30%` or `300/1000`."""
    match = _NUMBER.fullmatch(text.strip())
    if not match:
        raise InputError(f"'{text}' is not a number; write it like 0.3 or 30%")
    return float(f"{match[1]}e{_EXPONENTS[match[2]]}")


def _alternatives(query: str) -> list[list[re.Match[str]]]:
    if len(query) > LONGEST_QUERY:
        raise InputError(f"a query may be at most {LONGEST_QUERY:,} characters long")
    alternatives: list[list[re.Match[str]]] = [[]]
    for match in _CONDITION.finditer(_TYPOGRAPHY.sub(_in_ascii, query)):
        word = match[0].casefold()
        if word == "or" and alternatives[-1]:
            alternatives.append([])
        elif word and (word != "and" or not alternatives[-1]):
            alternatives[-1].append(match)
    return list(filter(None, alternatives)) or [[]]


def _in_ascii(match: re.Match[str]) -> str:
    """Typographic signs and quotes count as syntax only outside quotes."""
    return _SIGNS.get(match[0]) or re.sub(r"\A[“”]|[“”]\Z", '"', match[0])


def _condition(match: re.Match[str]) -> Condition:
    key, operator = _unquote(match["key"] or ""), match["operator"] or ":"
    negated = bool(match["negated"]) != (operator == "!=")
    operator = "=" if operator in ("!=", "==") else operator
    # Commas list alternatives after a key, but belong to plain words and to numbers.
    splits = bool(key) and operator in (":", "=")
    values: list[str | None] = [None]
    for piece in _PIECE.findall(match["value"]):
        if piece == "," and splits:
            values.append(None)
        else:
            values[-1] = (values[-1] or "") + _unquote(piece)
    kept = tuple(value for value in values if value or (value is not None and key))
    return Condition(key, operator, kept, negated)


def _quote(text: str) -> str:
    return text if _PLAIN.fullmatch(text) else '"' + text.replace('"', '""') + '"'


def _unquote(text: str) -> str:
    if not text.startswith('"'):
        return text
    return text[1 : -1 if text.count('"') % 2 == 0 else None].replace('""', '"')
