"""A date in figures against the same date in words, which is no change of number."""

import re

from medwer_engine.findings.pair import Pair, Side
from medwer_engine.language import cues
from medwer_engine.tokens.kinds import NUMBER

_MONTHS = cues.named("month")
_IN_FIGURES = re.compile("[0-9]+/[0-9]+/[0-9]+")
_DIGITS = re.compile("[0-9]+")
_CENTURIES = (["19"], ["20"])
_REACH = 6


def detect(pair: Pair) -> None:
    for side in (pair.ref, pair.hyp):
        if NUMBER in side.wrong_kinds and "/" in side.tokens.text:
            for at in side.wrong_at:
                if not side.explained[at] and _IN_FIGURES.fullmatch(side.stems[at]):
                    _compare(pair, side, at)


def _compare(pair: Pair, side: Side, at: int) -> None:
    """`the 23rd of July, um, 1995` against 07/23/1995."""
    other = pair.other(side)
    start, stop = side.facing(at, at + 1)
    places = [
        n
        for n in other.spoken(start - _REACH, stop + _REACH)
        if other.wrong[n] and (other.kinds[n] == NUMBER or other.stems[n] in _MONTHS)
    ]
    words = " ".join(other.stems[n] for n in places).split()
    if _MONTHS.keys().isdisjoint(words):
        return
    said = _parts(" ".join(_MONTHS.get(word, word) for word in words))
    # A pause may cut the year in two: nineteen, eighty two.
    if len(said) == 4 and said[2:3] in _CENTURIES:
        del said[2]
    if sorted(said) == sorted(_parts(side.stems[at])):
        own, spoken = (at, at + 1), (places[0], places[-1] + 1)
        ref, hyp = (own, spoken) if side is pair.ref else (spoken, own)
        pair.report("number", "minor", ref, hyp, "the same date, written another way")


def _parts(date: str) -> list[str]:
    return [number[-2:].lstrip("0") for number in _DIGITS.findall(date)]
