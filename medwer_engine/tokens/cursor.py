"""Reads a text's tokens from left to right, and rewrites those that context decides."""

from collections.abc import Container

from medwer_engine.language.language import Language
from medwer_engine.language.vocabulary import Measure
from medwer_engine.tokens.kinds import EDGE, FILLER, TAG, UNBROKEN, Token

_LONGEST_HESITATION = 4
_LONGEST_PHRASE = 5


class Cursor:
    """`source` is read up to `at`; `tokens` is what has been made of that part."""

    def __init__(self, source: list[Token], language: Language) -> None:
        self.language, self.words, self.vocabulary = language, language.words, language.vocabulary
        self.measures, self.periods = self.vocabulary.measures, self.vocabulary.periods
        self.size = len(source)
        # The padding answers every look past either end.
        self.source = source + [EDGE] * 8
        self.at = 0
        self.tokens: list[Token] = []
        self.rewrites: list[tuple[int, int, Token]] = []
        """The ranges of `source` that became a new token."""
        self.merges: dict[int, int] = {}
        """For each token made of several, how many."""

    def keep(self, stop: int) -> None:
        """Take the tokens up to `stop` as they are."""
        if stop > self.at:
            self.tokens += self.source[self.at : stop]
            self.at = stop

    def emit(
        self, start: int, stop: int, key: str, kind: str, readings: tuple[str, ...] = ()
    ) -> None:
        """Make one token of those from `start` to `stop`."""
        self.keep(start)
        word, _, _, after, weight, _ = self.source[start]
        if stop - start > 1:
            parts = [t for t in self.source[start:stop] if t.kind not in (FILLER, TAG)]
            parts = parts or self.source[start:stop]
            word = " ".join([part.word for part in parts])
            weight = sum([part.weight for part in parts])
            after = self.source[stop - 1].after
            self.merges[len(self.tokens)] = stop - start
        token = Token(word, key, kind, after, weight, readings)
        self.tokens.append(token)
        self.rewrites.append((start, stop, token))
        self.at = stop

    def runs_on(self, at: int) -> bool:
        """Whether the token at `at` follows the one before it without punctuation."""
        return self.source[at - 1].after in UNBROKEN and at < self.size

    def has(self, at: int, role: str) -> bool:
        """Whether a word with that role is at `at`, with no punctuation before it."""
        return self.source[at].key in self.words[role] and self.runs_on(at)

    def follows(self, at: int, role: str) -> bool:
        """Whether a word with that role comes just before `at`."""
        return self.source[at - 1].key in self.words[role] and self.runs_on(at)

    def past_fillers(self, at: int, commas: bool = False) -> int | None:
        """Where speech goes on from `at`, or None if punctuation stops it.

        With `commas`, the commas that set off a filler do not stop it.
        """
        source, stop = self.source, at
        if source[at].kind not in (FILLER, TAG):
            return at if self.runs_on(at) else None
        while source[stop].kind in (FILLER, TAG) and stop - at < _LONGEST_HESITATION:
            stop += 1
        if stop >= self.size:
            return None
        allowed = UNBROKEN + "," if commas and stop > at else UNBROKEN
        for before in range(at - 1, stop):
            if source[before].after not in allowed:
                return None
        return stop

    def phrase(self, at: int, phrases: Container[str]) -> int | None:
        """The end of the longest of `phrases` that starts at `at`."""
        found, text = None, ""
        for stop in range(at, at + _LONGEST_PHRASE):
            if not self.runs_on(stop):
                break
            text += self.source[stop].key
            if text in phrases:
                found = stop + 1
            text += " "
        return found

    def measure(self, at: int) -> tuple[Measure, int] | None:
        """The longest unit or dose form that starts at `at`, and its end."""
        source = self.source
        found, text, stop = None, source[at].key.lower(), at + 1
        while True:
            if text in self.measures:
                found = self.measures[text], stop
            # The dot of an abbreviation is no full stop: `fl. oz`, `मि. ग्रा.`
            dotted = source[stop - 1].after == "." and len(text) <= 2
            if text not in self.vocabulary.measure_prefixes or not (dotted or self.runs_on(stop)):
                return found
            text += " " + source[stop].key.lower()
            stop += 1

    def measure_after(self, at: int) -> Measure | None:
        """The unit or dose form that goes with a number ending at `at`."""
        found = self.measure(at) if self.runs_on(at) else None
        return found[0] if found else None
