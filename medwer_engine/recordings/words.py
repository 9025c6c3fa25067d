"""A recording as a flat list of written words, with keys rough enough for any language."""

import re
from collections.abc import Sequence
from itertools import accumulate, chain, compress, count
from typing import NamedTuple

from medwer_engine.corpus.segment import Recording
from medwer_engine.language.language import Language, language_for
from medwer_engine.language.tables import BASE
from medwer_engine.support.memo import Memo
from medwer_engine.tokens.kinds import FILLER, TAG
from medwer_engine.tokens.tags import mask_tags
from medwer_engine.tokens.text import Tokens

_CHUNK = re.compile(r"\s*\S+")
_STOPS = tuple('.?!।…"”')
_PUNCTUATION = (*_STOPS, *",;:-–—")


class Piece(NamedTuple):
    """Characters [start, end) of one turn."""

    turn: int
    start: int
    end: int


class Words:
    """`chunks` are all that lies between spaces. The other lists leave out fillers and tags."""

    def __init__(self, turns: Recording) -> None:
        english = language_for(BASE)
        self.turns = turns
        by_turn = [_CHUNK.findall(mask_tags(turn.text, english)) for turn in turns]
        self.chunks: list[str] = list(chain.from_iterable(by_turn))
        self.chunk_starts = list(accumulate(map(len, by_turn), initial=0))
        self.chunk_turns = list(chain.from_iterable([n] * len(c) for n, c in enumerate(by_turn)))
        self._edges = list(accumulate(map(len, self.chunks), initial=0))
        keys = list(map(english.part(_keys).__getitem__, self.chunks))
        self.keys = list(filter(None, keys))
        self.chunk_of = list(compress(count(), keys))
        self.turn_of = list(compress(self.chunk_turns, keys))

    def by_speaker(self) -> dict[str | None, list[int]]:
        """The places in `keys` of each speaker's words."""
        places: dict[str | None, list[int]] = {turn.speaker: [] for turn in self.turns}
        own = [places[turn.speaker] for turn in self.turns]
        for at, turn in enumerate(self.turn_of):
            own[turn].append(at)
        return places

    def written(self, at: int) -> str:
        return self.chunks[self.chunk_of[at]].lstrip()

    def tokens(self, at: int) -> Tokens:
        """A word as English reads it, out of its context."""
        return language_for(BASE).part(_tokens)[self.written(at)]

    def runs_on(self, at: int) -> bool:
        """Whether the next word follows in the same turn, with no punctuation between."""
        if not 0 <= at < len(self.keys) - 1 or self.turn_of[at] != self.turn_of[at + 1]:
            return False
        return not self.chunks[self.chunk_of[at]].endswith(_PUNCTUATION)

    def pieces(self, runs: Sequence[tuple[int, int]]) -> list[Piece]:
        """Ranges of chunks, cut where a turn ends."""
        pieces, edges = [], self._edges
        for start, stop in runs:
            while start < stop:
                turn = self.chunk_turns[start]
                first, end = self.chunk_starts[turn], min(stop, self.chunk_starts[turn + 1])
                opening = edges[start + 1] - len(self.chunks[start].lstrip())
                pieces.append(Piece(turn, opening - edges[first], edges[end] - edges[first]))
                start = end
        return pieces


def ends_sentence(chunk: str) -> bool:
    return chunk.endswith(_STOPS)


def _tokens(language: Language) -> Memo[str, Tokens]:
    return Memo(lambda word: Tokens(word, language))


def _keys(language: Language) -> Memo[str, str]:
    def key(chunk: str) -> str:
        tokens = Tokens(chunk, language)
        return " ".join([one.key for one in tokens.items if one.kind not in FILLER + TAG])

    return Memo(key)
