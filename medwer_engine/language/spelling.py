"""One spelling for each word: no case, accents or invisible marks, and no regional variants."""

import re
import unicodedata

from medwer_engine.language.tables import rows

INVISIBLE = "\u00ad\u034f\u061c\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufe00-\ufe0f\ufeff"
APOSTROPHES = "'’‘ʼ`´′"

_DROPPED = re.compile(f"[{INVISIBLE}\u0300-\u036f\u093c]")
_APOSTROPHE = str.maketrans(dict.fromkeys(APOSTROPHES, "'"))
_LIGATURES = str.maketrans({"æ": "ae", "œ": "oe", "ø": "o", "ł": "l"})
_DEVANAGARI = re.compile("[\u0900-\u097f]")


class _Rules:
    def __init__(self, language: str) -> None:
        self._rules = [
            (re.compile("|".join(row.items)), row.left) for row in rows("spelling", (language,))
        ]
        # Few words meet any rule, and one search finds that out.
        self._any = re.compile("|".join(pattern.pattern for pattern, _ in self._rules))

    def apply(self, word: str) -> str:
        if self._any.search(word):
            for pattern, replacement in self._rules:
                if pattern.search(word):
                    word = pattern.sub(replacement, word)
        return word


_ENGLISH = _Rules("en")
_HINDI = _Rules("hi")


def is_devanagari(word: str) -> bool:
    return _DEVANAGARI.match(word) is not None


def lower(written: str) -> str:
    """The word in lower case, with plain apostrophes."""
    return written.lower() if written.isascii() else written.lower().translate(_APOSTROPHE)


def _is_letter(character: str) -> bool:
    return character.isalpha() or unicodedata.category(character) == "Nl"


def _by_rule(word: str) -> str:
    if not word.isascii():
        # Compatibility forms are folded one by one, since m² is not m2.
        word = "".join(unicodedata.normalize("NFKD", c) if _is_letter(c) else c for c in word)
        word = _DROPPED.sub("", word).casefold().translate(_LIGATURES)
        if is_devanagari(word):
            return _HINDI.apply(word)
    return _ENGLISH.apply(word)


_VARIANTS = {_by_rule(item): _by_rule(row.left) for row in rows("variants") for item in row.items}


def respell(word: str) -> str:
    """The one spelling that all the variants of a lower-case word share."""
    word = _by_rule(word)
    return _VARIANTS.get(word, word)


def respell_phrase(phrase: str) -> str:
    return " ".join(map(respell, phrase.split()))
