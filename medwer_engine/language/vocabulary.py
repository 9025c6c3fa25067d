"""The parts of quantities, indexed by respelled word."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import NamedTuple

from medwer_engine.language.grammar import Grammar, grammar_of
from medwer_engine.language.spelling import Spelling
from medwer_engine.language.tables import lines

Value = int | Fraction

PLAIN, TENS, SCALE, ORDINAL, PART, OFFSET = "", "t", "x", "th", "/", "+"
ROUND = "h"
"""Hundreds in one word, which a smaller number may follow: இருநூற்று."""
_IN_A_QUANTITY, _AFTER_A_NUMBER = "?", "#"


class NumberWord(NamedTuple):
    """A word of numbers.txt. Its role is its place in the number grammar, such as TENS."""

    value: Value
    role: str
    grammar: Grammar
    doubtful: bool = False
    """Outside a quantity it is another word."""


class Measure(NamedTuple):
    """A unit or a dose form."""

    key: str
    grammar: Grammar
    is_form: bool = False
    plural: bool = False


class Vocabulary:
    """Number words, units, schedules, symbols and the like, from the tables in these folders."""

    def __init__(self, folders: Sequence[str], spelling: Spelling) -> None:
        self._folders, self._spelling = folders, spelling
        self.numbers = self._numbers()
        self.measures: dict[str, Measure] = {}
        """Everything that can follow a number."""
        self.units: dict[str, str] = {}
        """The keys of the words that are units anywhere."""
        self.cased_units: dict[str, str] = {}
        """The keys of the units that only their capitals tell apart: mU and MU."""
        self.period_words: dict[str, str] = {}
        """The keys of the words that are units of time even without a number."""
        self._read_measures()
        self.measure_prefixes = frozenset(
            phrase.rsplit(" ", cut)[0]
            for phrase in self.measures
            for cut in range(1, phrase.count(" ") + 1)
        )
        self.periods = frozenset(line.left for line in lines("periods", folders))
        self.schedules = self._readings("schedules", spelling.respell)
        self.unit_letters = self._readings("unit_letters", spelling.respell)
        self.symbols = self._readings("symbols", str)
        self.contractions = {
            line.left: tuple(line.items) for line in lines("contractions", folders)
        }
        self.comparators = {
            spelling.respell_phrase(item): line.left
            for line in lines("comparators", folders)
            for item in line.items
        }
        self.comparator_words = frozenset(" ".join(self.comparators).split())
        self.sounds = self._patterns("sounds")
        self.tags = self._patterns("tags")

    def _numbers(self) -> dict[str, NumberWord]:
        words = {}
        for line in lines("numbers", self._folders):
            value, *marks = line.left.split()
            code = marks.pop() if marks and marks[-1] in self._folders else line.folder
            number = Fraction(value) if "/" in value else int(value)
            for item in line.items:
                bare = item.lstrip(_IN_A_QUANTITY)
                entry = NumberWord(number, "".join(marks), grammar_of(code), bare != item)
                words[self._spelling.respell(bare)] = entry
        return words

    def _read_measures(self) -> None:
        for table in ("units", "periods"):
            for key, items, folder in lines(table, self._folders):
                for item in items:
                    for written in {item.replace("(s)", ""), item.replace("(s)", "s")}:
                        self._add_unit(written, Measure(key, grammar_of(folder)), table)
        respell = self._spelling.respell
        for key, items, folder in lines("forms", self._folders):
            grammar = grammar_of(folder)
            for item in items:
                for plural, word in enumerate(map(respell, item.split(" / "))):
                    self.measures[word] = Measure(respell(key), grammar, True, plural > 0)

    def _add_unit(self, written: str, measure: Measure, table: str) -> None:
        bare = written.lstrip(_IN_A_QUANTITY + _AFTER_A_NUMBER)
        if bare != bare.lower():
            self.cased_units[bare] = measure.key
            return
        phrase = self._spelling.respell_phrase(bare)
        self.measures[phrase] = measure
        if bare == written:
            self.units[phrase] = measure.key
        if table == "periods" and not written.startswith(_AFTER_A_NUMBER):
            self.period_words[phrase] = measure.key

    def _readings(self, table: str, key: Callable[[str], str]) -> dict[str, list[str]]:
        return {
            key(item): line.left.split("; ")
            for line in lines(table, self._folders)
            for item in line.items
        }

    def _patterns(self, table: str) -> dict[str, re.Pattern[str]]:
        patterns: dict[str, list[str]] = defaultdict(list)
        for line in lines(table, self._folders):
            patterns[line.left] += line.items
        return {name: re.compile("|".join(items)) for name, items in patterns.items()}
