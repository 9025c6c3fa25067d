"""Splits compounds that hold several parts of a quantity: पांचसौ, இருபத்தைந்து, महिन्यांपासून."""

import unicodedata

from medwer_engine.language.language import Language
from medwer_engine.language.morphology import standing_alone
from medwer_engine.language.vocabulary import OFFSET, PLAIN, ROUND, SCALE, TENS

_LONGEST_WORD = 40
_SHORTEST_BASE = 3
_AFTER_A_NUMBER = ("times", "counter", "clock")
_FOLLOWERS = {
    OFFSET: (PLAIN, TENS, SCALE),
    PLAIN: (SCALE,),
    TENS: (PLAIN, SCALE),
    SCALE: (PLAIN, TENS, ROUND),
    ROUND: (PLAIN, TENS),
}

Parts = list[tuple[int, str]]
"""Where each part starts, and the word that it is."""


class CompoundSplitter:
    """An ending stays a token, since `in three days` is not `for three days`."""

    def __init__(self, language: Language) -> None:
        self._language, self._endings = language, language.endings
        self._respell, self._numbers = language.spelling.respell, language.vocabulary.numbers
        self._measures = frozenset(
            word
            for phrase in language.vocabulary.measures
            if len(word := phrase.rpartition(" ")[2]) >= _SHORTEST_BASE
        )
        # The letter of the vowel that has no sign is the sixth of every Indian script.
        self._inherent = chr(ord(max(self._numbers)[0]) // 0x80 * 0x80 + 5)
        self._counted = self._measures.union(*map(language.words.__getitem__, _AFTER_A_NUMBER))
        self._openings = frozenset(
            word[:size] for word in self._numbers for size in (1, 2)[len(word) > 2 :]
        )

    def split(self, word: str, is_negated: bool) -> list[tuple[int, int, str]]:
        """The start, end and word of each part. A word that stays whole has none."""
        if len(word) > _LONGEST_WORD or (key := self._respell(word)) in self._language.listed:
            return []
        if is_negated:
            parts = self._denied(key)
        else:
            parts = self._after_latin(key) or self._number(key) or self._with_ending(key)
        starts = [self._place(word, len(key) - at) if at else 0 for at, _ in parts]
        if len(parts) < 2 or starts != sorted(set(starts)):
            return []
        return list(zip(starts, [*starts[1:], len(word)], (part for _, part in parts), strict=True))

    def _denied(self, key: str) -> Parts:
        """A listed word with a whole negation joined on: வலியில்லை, నొప్పిలేదు."""
        for at in range(1, len(key) - _SHORTEST_BASE + 1):
            last = standing_alone(key[at:])
            if last in self._language.words["negation"]:
                # Only a vowel changes the word that it joins.
                bases = self._endings.bases(key[:at]) if last != key[at:] else [key[:at]]
                if base := next(filter(self._language.listed.__contains__, bases), None):
                    return [(0, base), (at, last)]
        return []

    def _after_latin(self, key: str) -> Parts:
        """hospitalకి."""
        at = next((at for at, letter in enumerate(key) if not letter.isascii()), 0)
        is_ending = at and key[at:] in self._endings.names and key[at].isalpha()
        return [(0, key[:at]), (at, key[at:])] if is_ending else []

    def _number(self, key: str, counting: bool = True) -> Parts:
        """Number words, and what they count."""
        if key in self._numbers:
            return [(0, key)]
        if key[:1] not in self._openings and key[:2] not in self._openings:
            return []
        for at in range(1, len(key)):
            last = self._respell(standing_alone(key[at:]))
            if last not in self._numbers and self._inherent + last in self._numbers:
                last = self._inherent + last  # அறுபத்து and அஞ்சு make அறுபத்தஞ்சு.
            is_counted = counting and last in self._counted
            if not is_counted and last not in self._numbers:
                continue
            for base in self._endings.bases(key[:at]):
                if len(base) < len(key) and (parts := self._number(base, counting=False)):
                    roles = _FOLLOWERS.get(self._numbers[parts[-1][1]].role, ())
                    if is_counted or self._numbers[last].role in roles:
                        return [*parts, (at, last)]
        return []

    def _with_ending(self, key: str) -> Parts:
        for base, at, endings in sorted(self._endings.cuts(key), key=lambda cut: -len(cut.base)):
            base = self._respell(base)
            parts = [(0, base)] if base in self._measures else self._number(base)
            if parts and len(base) >= _SHORTEST_BASE:
                return [*parts, (at, "".join(endings))]
            if base in self._language.listed:
                break
        return []

    def _place(self, word: str, left: int) -> int:
        """Where the last letters of its key start in a word. A vowel sign keeps its consonant."""
        at = len(word) - left
        while at > 0 and len(self._respell(word[at:])) < left:
            at -= 1
        while 0 < at < len(word) and unicodedata.category(word[at])[0] in "MC":
            at -= 1
        return max(at, 0)
