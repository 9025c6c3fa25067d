"""Puts right, at the same length, what a keyboard or a word splitter has done to a text."""

import re
from collections.abc import Iterable

from medwer_engine.language.language import Language
from medwer_engine.language.spelling import APOSTROPHES

JOINER = "\u2060"
"""Invisible, so it can fill the place of a space inside a word."""

_APOSTROPHE = f"[{APOSTROPHES}]"
_SCRIPT = "[\u0900-\u0dff]"
_DANDA = "।"


def _any_of(words: Iterable[str]) -> str:
    return "|".join(map(re.escape, sorted(words, key=lambda word: (-len(word), word)))) or "(?!)"


class TypingSlips:
    """`do n't`, `can 't`, `can t`, `gon na`, `q. day`, प्रात: for प्रातः, and `I` for a danda."""

    def __init__(self, language: Language) -> None:
        written, contractions = language.written, language.vocabulary.contractions
        self._whole = frozenset(contractions).union(
            pronoun + ending for pronoun in written["pronoun"] for ending in written["bare ending"]
        )
        endings = _any_of(ending.lstrip("'") for ending in written["marked ending"])
        bare = _any_of(
            word.lstrip("'") for word in written["bare ending"] | written["split ending"]
        )
        signs = written["marked ending"] | written["split ending"] | written["dotted"]
        self.triggers = frozenset(word.lstrip("'") for word in signs) | written["negating ending"]
        """A text in Latin letters has no slip unless one of its keys is among these."""
        # Each pattern opens with a plain character, which is far quicker to seek.
        self._split = re.compile(
            rf" (?i:(?P<marked>n{_APOSTROPHE}t|{_APOSTROPHE} ?(?:{endings}))|{bare})"
            rf"(?![\w{APOSTROPHES}-])"
        )
        self._dotted = re.compile(
            "|".join(
                rf"{word}(?<![\w.]{word})\.(?= [a-z\d]|\d|[a-z]{{3}})" for word in written["dotted"]
            )
        )
        self._meant = dict(language.roles.named("mistyped"))
        self._mistyped = re.compile(f"(?<!{_SCRIPT})(?:{_any_of(self._meant)})")
        self._danda = re.compile(
            rf"((?:{_any_of(written['sentence ending'])}) |{_SCRIPT})I(?=\s*$|\s+(?![a-z']))"
        )

    def mend(self, text: str) -> str:
        text = self._split.sub(self._joined, text)
        if "." in text:
            text = self._dotted.sub(lambda found: found[0][:-1] + " ", text)
        if not text.isascii():
            text = self._mistyped.sub(lambda found: found[0][:-1] + self._meant[found[0]], text)
            text = self._danda.sub(rf"\1{_DANDA}", text)
        return text

    def _joined(self, found: re.Match[str]) -> str:
        start, ending = found.start(), found[0][1:]
        head = re.split(r"[\W\d]", found.string[max(0, start - 12) : start])[-1]
        if not head:
            return found[0]
        if found["marked"] or (head + ending).lower() in self._whole:
            return found[0].replace(" ", JOINER)
        # The T of `can T cells` is a letter.
        is_ending = ending.islower() or head.isupper()
        return f"'{ending}" if is_ending and f"{head}'{ending}".lower() in self._whole else found[0]
