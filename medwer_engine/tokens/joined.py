"""Stretches of several texts, read as one: the turns of a recording."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from medwer_engine.language.language import Language
from medwer_engine.support.spans import Span
from medwer_engine.tokens.kinds import QUESTION, SENTENCE, TURN
from medwer_engine.tokens.text import Tokens


class Stretch(NamedTuple):
    """Tokens [start, stop) of one text."""

    tokens: Tokens
    start: int
    stop: int
    ends_turn: bool = True

    def characters(self) -> Span:
        """Its offsets, with the punctuation around it, so that slices cover their whole text."""
        tokens, start, stop = self.tokens, self.start, self.stop

        def offset(at: int) -> int:
            return tokens.spans[at][0] if at < len(tokens) else len(tokens.text)

        return offset(start) if start else 0, offset(stop)


class JoinedTokens(Tokens):
    """Slices of several texts read as one, such as a recording's turns. No token spans two."""

    __slots__ = ("firsts", "offsets", "places", "stretches")

    def __init__(self, stretches: Sequence[Stretch], language: Language) -> None:
        self.language, self.stretches = language, stretches
        self.places = [part.characters() for part in stretches]
        """Of each slice, in its own text."""
        texts = [
            part.tokens.text[slice(*at)] for part, at in zip(stretches, self.places, strict=True)
        ]
        self.text = " ".join(texts)
        self.offsets = list(accumulate((len(text) + 1 for text in texts), initial=0))
        self.firsts = list(accumulate((part.stop - part.start for part in stretches), initial=0))
        """Where each slice starts here, in characters and in tokens."""
        self._quantities = self._spans = None
        self.items, self.words, self.keys, self.weights = [], [], [], []
        self.stems = []
        for tokens, start, stop, _ in stretches:
            self.items += tokens.items[start:stop]
            self.words += tokens.words[start:stop]
            self.keys += tokens.keys[start:stop]
            self.weights += tokens.weights[start:stop]
            self.stems += tokens.stems[start:stop]
        self.kinds = "".join([tokens.kinds[start:stop] for tokens, start, stop, _ in stretches])
        breaks = list("".join([tokens.breaks[start:stop] for tokens, start, stop, _ in stretches]))
        for stretch, stop in zip(stretches, self.firsts[1:], strict=True):
            if stretch.ends_turn and stop and breaks[stop - 1] not in (QUESTION, SENTENCE):
                breaks[stop - 1] = TURN
                self.items[stop - 1] = self.items[stop - 1]._replace(after=SENTENCE)
        self.breaks = "".join(breaks)

    def stretch_at(self, token: int) -> int:
        """The index of the slice that holds this token."""
        return bisect_right(self.firsts, token) - 1

    def span(self, start: int, stop: int) -> Span:
        """Only the slices that are asked about work out their offsets."""
        if start < stop:
            return self._span_of(start)[0], self._span_of(stop - 1)[1]
        size = len(self.keys)
        at = self._span_of(start)[0] if start < size else self._span_of(size - 1)[1] if size else 0
        return at, at

    def _span_of(self, token: int) -> Span:
        n = self.stretch_at(token)
        stretch, shift = self.stretches[n], self.offsets[n] - self.places[n][0]
        start, end = stretch.tokens.spans[stretch.start + token - self.firsts[n]]
        return start + shift, end + shift

    def _locate(self) -> list[Span]:
        return list(map(self._span_of, range(len(self.keys))))
