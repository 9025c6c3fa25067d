"""One character for each distinct word, so that a text is a string to search and compare."""

import sys
from collections.abc import Collection, Iterable
from itertools import count

from medwer_engine.errors import InputError

RESERVED = "\0"
"""No word's code."""

_WORN_AFTER = 100_000


class Codes(dict[str, str]):
    """`codes[word]` is its character. Codes from two of these must never meet."""

    def __init__(self, sought: Collection[str] = ()) -> None:
        """The `sought` words get neighbouring codes, which one quick search finds."""
        _check_room(len(sought))
        super().__init__(zip(sought, map(chr, count(1)), strict=False))
        self._words = dict(zip(self.values(), self, strict=True))
        self._free = count(len(self) + 1)
        self.most = len(self) + _WORN_AFTER
        """With more words than this, take new codes for the next pair."""

    def __missing__(self, word: str) -> str:
        # Each step is atomic, so two threads never give one code to two words.
        _check_room(number := next(self._free))
        self._words[code := chr(number)] = word
        return self.setdefault(word, code)

    def of(self, words: Iterable[str]) -> str:
        return "".join(map(self.__getitem__, words))

    def words(self, coded: str) -> list[str]:
        return list(map(self._words.__getitem__, coded))


def _check_room(number: int) -> None:
    if number > sys.maxunicode:
        raise InputError("over the limit of 1,000,000 different words in a pair and the term list")
