"""Morphology: inflected nouns, and words that carry case endings, as கண்ணில் is கண் and இல்."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from medwer_engine.language.roles import Roles
from medwer_engine.language.spelling import Spelling
from medwer_engine.language.tables import NOUN_TABLES, lines, listed_phrases

_LONGEST_ENDING = 12
_SHORTEST_BASE = 2
_LONGEST_SHORT_WORD = 3


class Cut(NamedTuple):
    """One way to read a word as a base and its endings."""

    base: str
    at: int
    """Where the endings start in the word."""
    endings: tuple[str, ...]
    """Each as it is written alone."""


class Endings:
    """From the roles `case ending` and `clitic`, and obliques.txt. Most languages have none."""

    def __init__(self, folders: Sequence[str], roles: Roles, spelling: Spelling) -> None:
        self._cases, self._clitics = (
            {
                spelling.respell(item): group[0]
                for line in roles.groups(role)
                for group in line
                for item in group
            }
            for role in ("case ending", "clitic")
        )
        self.names = self._clitics | self._cases
        """By each way to write an ending, the first of them."""
        self._obliques = [
            (re.compile(f"(?:{'|'.join(line.items)})$"), line.left)
            for line in lines("obliques", folders)
        ]

    def bases(self, oblique: str, before_vowel: bool | None = None) -> Iterator[str]:
        """The words that may take this form before an ending, itself first."""
        yield oblique
        for pattern, ending in self._obliques:
            if not (found := pattern.search(oblique)):
                continue
            # A vowel takes the place of one sign. With no vowel after it, a short word is whole:
            # பல (many) is not பல் (tooth).
            may_be_cut = len(ending) == 1 if before_vowel else len(oblique) > _LONGEST_SHORT_WORD
            if found[0] or before_vowel is None or may_be_cut:
                yield oblique[: found.start()] + found.expand(ending)

    def cuts(self, key: str) -> Iterator[Cut]:
        """Every way to read a word as a base and its endings. A word list must choose."""
        yield from self._cuts(key, self.names)
        for inner, _, clitic in self._cuts(key, self._clitics):
            for base, at, case in self._cuts(inner, self._cases):
                yield Cut(base, at, case + clitic)

    def _cuts(self, key: str, names: dict[str, str]) -> Iterator[Cut]:
        for at in range(max(_SHORTEST_BASE, len(key) - _LONGEST_ENDING), len(key) if names else 0):
            letter = _as_letter(key[at])
            if name := names.get(key[at:]) or names.get(letter + key[at + 1 :]):
                bases = self.bases(key[:at], letter != key[at])
                yield from (Cut(base, at, (name,)) for base in bases)


class InflectedSpelling(Spelling):
    """A word's stem is the listed noun that it is a form of, so no unknown word is cut."""

    def __init__(self, folders: Sequence[str], roles: Roles) -> None:
        super().__init__(folders)
        self._cases = Endings(folders, roles, self)
        nouns = listed_phrases(NOUN_TABLES, folders) + roles.items("takes endings")
        self._nouns = frozenset(self.respell(noun.split()[-1]) for noun in nouns)

    def _stem(self, word: str) -> str:
        key = super()._stem(word)
        if key.isascii() or key in self.listed:
            return key
        bases = [cut.base for cut in self._cases.cuts(key)] + [*self._cases.bases(key, False)][1:]
        known = [base for base in map(self.respell, bases) if base in self.listed]
        # The longest, since a short noun may begin a longer word.
        longest = max(known, key=lambda base: (len(base), base in self._nouns), default=key)
        return longest if longest in self._nouns else key


def standing_alone(part: str) -> str:
    """The end of a word, with an opening vowel sign as the vowel's letter."""
    return _as_letter(part[0]) + part[1:]


@cache
def _as_letter(sign: str) -> str:
    try:
        return unicodedata.lookup(unicodedata.name(sign).replace("VOWEL SIGN", "LETTER"))
    except (KeyError, ValueError):
        return sign


class Joins:
    """The ways in which two words are written as one, from joins.txt."""

    def __init__(self, folders: Sequence[str]) -> None:
        self._rules = [
            (re.compile("|".join(line.items)), line.left) for line in lines("joins", folders)
        ]

    def of(self, head: str, tail: str) -> Iterator[str]:
        """Each word that these two may make."""
        yield head + tail
        for pattern, replacement in self._rules:
            if pattern.search(words := f"{head} {tail}"):
                before, plus, after = pattern.sub(replacement, words).partition("+")
                yield before + (_as_sign(after[0]) + after[1:] if plus else "")


@cache
def _as_sign(letter: str) -> str:
    """The vowel that every consonant has by itself has no sign."""
    try:
        return unicodedata.lookup(unicodedata.name(letter).replace("LETTER", "VOWEL SIGN"))
    except (KeyError, ValueError):
        return ""


class Inflections:
    """The other forms of a noun, from inflections.txt."""

    def __init__(self, folders: Sequence[str]) -> None:
        self._rules = [
            (re.compile(left), items) for left, items, _ in lines("inflections", folders)
        ]

    def of(self, noun: str) -> Iterator[str]:
        """The inflected forms of a noun. A phrase has none."""
        for pattern, endings in self._rules if " " not in noun else ():
            if pattern.search(noun):
                yield from (pattern.sub(ending, noun) for ending in endings)
