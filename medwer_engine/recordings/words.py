"""A recording made ready for resegmentation: its written words, and the order of its turns."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate, chain, compress, count
from math import inf

from medwer_engine.corpus.segment import Recording
from medwer_engine.language.language import Language, language_for
from medwer_engine.language.tables import BASE
from medwer_engine.recordings.rows import Piece
from medwer_engine.support.memo import Memo
from medwer_engine.support.spans import Range
from medwer_engine.tokens.kinds import FILLER, TAG
from medwer_engine.tokens.preprocess import mask_tags
from medwer_engine.tokens.tokenizer import Tokens

_CHUNK = re.compile(r"\s*\S+")
SENTENCE_ENDS = tuple('.?!।…"”')
_PUNCTUATION = (*SENTENCE_ENDS, *",;:-–—")
_TICK = 1e-7
"""Keeps turns that start together, or have no length, in the order that they were given."""


class WordSequence:
    """The words of some turns in one list, with keys rough enough for any language.

    `chunks` are all that lies between spaces. The other lists leave out fillers and tags.
    """

    def __init__(self, turns: Recording) -> None:
        english = language_for(BASE)
        self.turns = turns
        by_turn = [_CHUNK.findall(mask_tags(turn.text, english)) for turn in turns]
        self.chunks: list[str] = list(chain.from_iterable(by_turn))
        self._chunk_starts = list(accumulate(map(len, by_turn), initial=0))
        self.chunk_turns = list(chain.from_iterable([n] * len(c) for n, c in enumerate(by_turn)))
        self._edges = list(accumulate(map(len, self.chunks), initial=0))
        keys = list(map(english.part(_keys).__getitem__, self.chunks))
        self.keys = list(filter(None, keys))
        self.chunk_of = list(compress(count(), keys))
        self.turn_of = list(compress(self.chunk_turns, keys))

    @cached_property
    def turn_starts(self) -> list[int]:
        """Where each turn starts in `keys`, and where the last ends."""
        return [bisect_left(self.turn_of, turn) for turn in range(len(self.turns) + 1)]

    def by_speaker(self) -> dict[str | None, list[int]]:
        """The places in `keys` of each speaker's words."""
        places: dict[str | None, list[int]] = {turn.speaker: [] for turn in self.turns}
        own = [places[turn.speaker] for turn in self.turns]
        for at, turn in enumerate(self.turn_of):
            own[turn].append(at)
        return places

    def written(self, at: int) -> str:
        """A word as it was written, with its punctuation."""
        return self.chunks[self.chunk_of[at]].lstrip()

    def tokens(self, at: int) -> Tokens:
        """A word as English reads it, out of its context."""
        return language_for(BASE).part(_tokens)[self.written(at)]

    def runs_on(self, at: int) -> bool:
        """Whether the next word follows in the same turn, with no punctuation between."""
        if not 0 <= at < len(self.keys) - 1 or self.turn_of[at] != self.turn_of[at + 1]:
            return False
        return not self.chunks[self.chunk_of[at]].endswith(_PUNCTUATION)

    def pieces(self, runs: Sequence[Range]) -> list[Piece]:
        """Ranges of chunks as ranges of their turns' characters, cut where a turn ends."""
        pieces, edges = [], self._edges
        for start, stop in runs:
            while start < stop:
                turn = self.chunk_turns[start]
                first, end = self._chunk_starts[turn], min(stop, self._chunk_starts[turn + 1])
                opening = edges[start + 1] - len(self.chunks[start].lstrip())
                pieces.append((turn, opening - edges[first], edges[end] - edges[first]))
                start = end
        return pieces


def _tokens(language: Language) -> Memo[str, Tokens]:
    return Memo(lambda word: Tokens(word, language))


def _keys(language: Language) -> Memo[str, str]:
    def key(chunk: str) -> str:
        tokens = Tokens(chunk, language).items
        return " ".join([token.key for token in tokens if token.kind not in FILLER + TAG])

    return Memo(key)


class TurnOrder:
    """Which turns must follow which. Two people's turns that overlap may come in any order."""

    def __init__(self, turns: Recording) -> None:
        starts: list[float] = []
        ends: list[float] = []
        for start, end in [(turn.start, turn.end) for turn in turns]:
            if start is None:  # It follows the turn before it, and the others keep their times.
                start, end = starts[-1] if starts else 0, None
            if starts and start < starts[-1] - 1:
                starts, ends = list(map(float, range(len(turns)))), [-inf] * len(turns)
                break
            starts.append(max(start, starts[-1] + _TICK) if starts else start)
            ends.append(start if end is None else end)
        # Nobody overlaps their own speech.
        speaks_again: dict[str | None, float] = {}
        for n in reversed(range(len(turns))):
            latest = speaks_again.get(turns[n].speaker, inf)
            ends[n] = max(min(ends[n], latest), starts[n] + _TICK / 2)
            speaks_again[turns[n].speaker] = starts[n]
        self.by_end = sorted(range(len(turns)), key=ends.__getitem__)
        sorted_ends = [ends[n] for n in self.by_end]
        self.first_after = [bisect_left(starts, end) for end in ends]
        """For each turn, the first that starts once it has ended."""
        self.ended_before = [bisect_right(sorted_ends, start) for start in starts]
        """For each turn, how many of `by_end` have ended when it starts."""
        self.overlaps = [
            self.first_after[n] > n + 1 or self.ended_before[n] < n for n in range(len(turns))
        ]


class Windows:
    """For each turn, the hypothesis words that it may take, given what the others have taken."""

    def __init__(self, order: TurnOrder, size: int) -> None:
        self._order = order
        self.low = [0] * len(order.by_end)
        self.high = [size] * len(order.by_end)

    def push_later(self, turn: int, stop: int) -> None:
        """The turns that start after this one's end can take nothing before `stop`."""
        low = self.low
        for n in range(self._order.first_after[turn], len(low)):
            if low[n] >= stop:
                break
            low[n] = stop

    def push_earlier(self, turn: int, start: int) -> None:
        """The turns that end before this one's start can take nothing from `start` on."""
        high, by_end = self.high, self._order.by_end
        for n in reversed(range(self._order.ended_before[turn])):
            if high[by_end[n]] <= start:
                break
            high[by_end[n]] = start
