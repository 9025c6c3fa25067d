"""One spelling for each word, and one stem for its singular and plural."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache, cached_property

from medwer_engine.language.tables import WORD_TABLES, lines, listed_phrases
from medwer_engine.support.memo import Memo

INVISIBLE = "\u00ad\u034f\u061c\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufe00-\ufe0f\ufeff"
APOSTROPHES = "'’‘ʼ`´′"

_LONGEST_WORD = 1_000
"""A longer token is no word, and has no other spelling."""
_INVISIBLE = re.compile(f"[{INVISIBLE}]")
_ACCENTS = re.compile("[\u0300-\u036f]")
# These scripts write some vowel signs in two parts, which may be encoded apart.
_TWO_PART_VOWEL = re.compile("[\u0980-\u0dff]")
_APOSTROPHE = str.maketrans(dict.fromkeys(APOSTROPHES, "'"))
_LIGATURES = str.maketrans({"æ": "ae", "œ": "oe", "ø": "o", "ł": "l"})
_HYPHEN = re.compile(r"(?<=\S)-(?=\S)")
_INNERMOST_GROUP = re.compile(r"\[[^]]*\]|\([^()[]*\)")
_NOT_LITERAL = re.compile(r".(?:[?*]|\{[^}]*\})|[.^$+?]")


class Rewrites:
    """A table of `replacement = pattern, pattern` lines, applied in order."""

    def __init__(self, table: str, folders: Sequence[str]) -> None:
        self._rules = [
            (_shared_literal(line.items), "|".join(line.items), line.left)
            for line in lines(table, folders)
        ]
        self._compiled = Memo[str, re.Pattern[str]](re.compile)

    def apply(self, word: str) -> str:
        """The word as the rules leave it."""
        for literal, pattern, replacement in self._rules:
            # Few words meet any rule, and a plain search shows that ten times sooner.
            if literal in word and (rule := self._compiled[pattern]).search(word):
                word = rule.sub(replacement, word)
        return word


def _shared_literal(patterns: Sequence[str]) -> str:
    shortest, *others = sorted(map(_literal, patterns), key=len)
    while not all(shortest in other for other in others):
        shortest = shortest[:-1]
    return shortest


def _literal(pattern: str) -> str:
    """Letters that every match holds in a row, if any.

    >>> _literal("(col|tum)our"), _literal("(?<=[a-z])ies?$"), _literal("ae|oe")
    ('our', 'ie', '')
    """
    if "\\" in pattern:
        return ""
    groups = 1
    while groups:
        pattern, groups = _INNERMOST_GROUP.subn(".", pattern)
    return "" if "|" in pattern else max(_NOT_LITERAL.split(pattern), key=len)


class Spelling:
    """Gives a word its key and its stem, by the tables in these folders."""

    def __init__(self, folders: Sequence[str]) -> None:
        self._folders = folders
        self._rules = Rewrites("spelling", folders)
        self._endings = Rewrites("stems", folders)
        self.variants = {
            self._by_rule(item): self._by_rule(line.left)
            for line in lines("variants", folders)
            for item in line.items
        }
        self.respell = Memo(self._respell).__getitem__
        """The one spelling that all the variants of a lower-case word share."""
        self.stem = Memo(self._stem).__getitem__
        """Of a lower-case word. Stems are for comparing, not for reading."""

    @cached_property
    def listed(self) -> frozenset[str]:
        """The keys of the words in an Indian script that the tables list."""
        phrases = listed_phrases(WORD_TABLES, self._folders)
        return frozenset(self.respell(phrase) for phrase in phrases if " " not in phrase)

    def _respell(self, word: str) -> str:
        if len(word) > _LONGEST_WORD:
            return word
        word = self._by_rule(word)
        return self.variants.get(word, word)

    def respell_phrase(self, phrase: str) -> str:
        """The keys of a lower-case phrase's words, with a space between."""
        return " ".join(map(self.respell, phrase.split()))

    def stem_phrase(self, phrase: str) -> str:
        """The stems of a phrase's words, which hyphens part too, with a space between."""
        return " ".join(map(self.stem, _HYPHEN.sub(" ", phrase.lower()).split()))

    def _stem(self, word: str) -> str:
        # The singular may be a variant of its own: discs, disc, disk.
        word = self.respell(word.lower())
        singular = self._endings.apply(word) if len(word) <= _LONGEST_WORD else word
        return word if singular == word else self.respell(singular)

    def _by_rule(self, word: str) -> str:
        if not word.isascii():
            word = _ACCENTS.sub("", _encoded_alike(word)).casefold().translate(_LIGATURES)
            word = unicodedata.normalize("NFC", word) if _TWO_PART_VOWEL.search(word) else word
        return self._rules.apply(word)


def lower(written: str) -> str:
    """The word in lower case, with plain apostrophes."""
    return written.lower() if written.isascii() else written.lower().translate(_APOSTROPHE)


def as_written(word: str) -> str:
    """Without its case, and in one of its equivalent encodings. Every accent and mark stays."""
    if word.isascii():
        return word.lower()
    # İ is the one letter whose lower case gains a mark.
    word = unicodedata.normalize("NFC", _encoded_alike(word)).replace("İ", "i")
    return lower(word)


def visible(text: str) -> str:
    """The text without its invisible characters."""
    return _INVISIBLE.sub("", text)


def _encoded_alike(word: str) -> str:
    # Compatibility forms are folded letter by letter, since m² is not m2.
    letters = (unicodedata.normalize("NFKD", c) if _is_letter(c) else c for c in word)
    return visible(_encodings().apply("".join(letters)))


def _is_letter(character: str) -> bool:
    return character.isalpha() or unicodedata.category(character) in ("Nl", "Nd")


@cache
def _encodings() -> Rewrites:
    return Rewrites("encodings", ["."])
