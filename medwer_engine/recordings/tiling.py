"""Matches stretches of a hypothesis with the reference's, letting overlapping turns interleave.

An exact search over all interleavings costs seconds a recording. So the long matches of a plain
alignment stand, and what is left of each turn takes its longest match in the words that it may
reach, longest first. Each speaker's words stay in order, and so do turns that do not overlap.
"""

from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from heapq import heapify, heappop, heappush
from itertools import pairwise

from rapidfuzz.distance import Levenshtein

from medwer_engine.recordings.timeline import Timeline, Windows
from medwer_engine.recordings.words import Words, ends_sentence
from medwer_engine.support.spans import Range
from medwer_engine.tokens.kinds import NEGATION, NUMBER, SCHEDULE

FREE = -1
_SURE = 4
"""Words in a row that do not match by chance."""
_SHORTEST_FOREIGN = 3
_EDGE_REACH = 30
_WIDEST_SEARCH = 200_000
"""Reference words times hypothesis words. A larger hole is garble or loss, and is left."""
_BANDED_FROM = 2_000

Tile = tuple[int, int, int]
"""Where it starts in the reference and in the stream, and its length."""


class Reference:
    """Shared by all the streams of one hypothesis."""

    def __init__(self, words: Words, timeline: Timeline) -> None:
        self.words, self.timeline = words, timeline
        self.claimed = bytearray(len(words.keys))
        self.turn_starts = [0] * (len(words.turns) + 1)
        for turn in words.turn_of:
            self.turn_starts[turn + 1] += 1
        for n in range(len(words.turns)):
            self.turn_starts[n + 1] += self.turn_starts[n]

    def free_runs(self) -> Iterator[Range]:
        """The unclaimed words, cut where turns end."""
        claimed, at = self.claimed, 0
        while (at := claimed.find(0, at)) >= 0:
            end = self.turn_starts[self.words.turn_of[at] + 1]
            stop = claimed.find(1, at, end)
            yield at, (at := end if stop < 0 else stop)


class Stream:
    """Hypothesis words in the order of time: all of them, or those of one speaker's block."""

    def __init__(
        self,
        ref: Reference,
        heard: Words,
        places: Sequence[int],
        voices: Mapping[str | None, str | None],
        is_block: bool,
    ) -> None:
        self.ref, self.heard, self.places = ref, heard, places
        self._voices, self.is_block = voices, is_block
        self.keys = [heard.keys[at] for at in places]
        self.partners = [FREE] * len(places)
        """For each word, the reference word that it matches."""
        self.taken = bytearray(len(places))
        self._matched: dict[int, int] = {}
        """The same the other way round, at the two ends of each tile."""
        self._windows = Windows(ref.timeline, len(places))

    @cached_property
    def _handovers(self) -> set[int]:
        """Where the recogniser's label changes. A match across one would join two people."""
        if not self._voices or self.is_block:
            return set()
        labels = [self.heard.turns[turn].speaker for turn in self.heard.turn_of]
        return {at for at, (one, other) in enumerate(pairwise(labels), 1) if one != other}

    @cached_property
    def _words_by_key(self) -> dict[str, list[int]]:
        words: dict[str, list[int]] = {}
        for word, key in enumerate(self.keys):
            words.setdefault(key, []).append(word)
        return words

    def anchor(self, candidates: Sequence[int]) -> None:
        """Takes what is sure in a plain alignment with these reference words."""
        ref, keys = self.ref, self.keys
        said = [ref.words.keys[at] for at in candidates]
        hint = len(said) // 8 if len(said) > _BANDED_FROM else None
        blocks = Levenshtein.editops(said, keys, score_hint=hint).as_matching_blocks()
        tiles: list[Tile] = []
        before = 0
        for (a, b, size), (_, following, _) in pairwise(blocks):
            stop, gaps = (
                b + size,
                (keys[before:b][-_EDGE_REACH:], keys[b + size : following][:_EDGE_REACH]),
            )
            before, first = stop, b
            while first < stop:
                at = candidates[a + first - b]
                turn = ref.words.turn_of[at]
                last = min(stop, first + ref.turn_starts[turn + 1] - at)
                tile: Tile | None = at, first, last - first
                if (self.is_block or ref.timeline.overlaps[turn]) and (first == b or last == stop):
                    tile = self._sure_part(
                        at, first, last, gaps[0] * (first == b), gaps[1] * (last == stop)
                    )
                if tile:
                    tiles.append(tile)
                first = last
        # In these orders each push stops at once.
        for tile in tiles:
            self._windows.push_earlier(self._lay(tile), tile[1])
        for at, first, length in reversed(tiles):
            self._windows.push_later(ref.words.turn_of[at], first + length)

    def fill(self) -> None:
        """Gives each unclaimed stretch of the reference its longest match, the longest first."""
        queue = [found for run in self.ref.free_runs() if (found := self._longest(*run))]
        heapify(queue)
        while queue:
            _, start, stop, tile = heappop(queue)
            at, first, length = tile
            low, high = self.window(start, stop)
            rest = [(start, stop)]
            is_free = low <= first <= high - length and 1 not in self.taken[first : first + length]
            if is_free and not self._is_torn(tile):
                turn = self._lay(tile)
                self._windows.push_earlier(turn, first)
                self._windows.push_later(turn, first + length)
                rest = [(start, at), (at + length, stop)]
            for run in rest:
                if found := self._longest(*run):
                    heappush(queue, found)

    def window(self, start: int, stop: int) -> Range:
        """The words that may stand for an unclaimed stretch of one turn."""
        turn = self.ref.words.turn_of[start]
        low, high = self._windows.low[turn], self._windows.high[turn]
        if start > self.ref.turn_starts[turn] and start - 1 in self._matched:
            low = self._matched[start - 1] + 1
        if stop < self.ref.turn_starts[turn + 1] and stop in self._matched:
            high = self._matched[stop]
        return low, high

    def is_voice_of(self, word: int, turn: int) -> bool:
        """Whether the recogniser gives this word to that turn's speaker."""
        label = self.heard.turns[self.heard.turn_of[self.places[word]]].speaker
        return label is not None and self._voices.get(label) == self.ref.words.turns[turn].speaker

    def _sure_part(
        self, at: int, first: int, last: int, before: list[str], after: list[str]
    ) -> Tile | None:
        """In `I (see I) went`, a word at the edge of a match may be the other speaker's."""
        start = first
        while start < last and self.keys[start] in before:
            start += 1
        while start < last and self.keys[last - 1] in after:
            last -= 1
        return (at + start - first, start, last - start) if last - start >= _SURE else None

    def _lay(self, tile: Tile) -> int:
        at, first, length = tile
        self.partners[first : first + length] = range(at, at + length)
        self.taken[first : first + length] = self.ref.claimed[at : at + length] = b"\1" * length
        self._matched[at], self._matched[at + length - 1] = first, first + length - 1
        return self.ref.words.turn_of[at]

    def _longest(self, start: int, stop: int) -> tuple[float, int, int, Tile] | None:
        if start == stop:
            return None
        low, high = self.window(start, stop)
        first, keys, taken = self.taken.find(0, low, high), self.keys, self.taken
        if first < 0 or (stop - start) * (high - first) > _WIDEST_SEARCH:
            return None
        said, handovers = self.ref.words.keys, self._handovers
        best = None
        for word, at in self._same_words(start, stop, first, high):
            if (
                at > start
                and word > low
                and said[at - 1] == keys[word - 1]
                and not taken[word - 1]
                and word not in handovers
            ):
                continue
            most, length = min(stop - at, high - word), 1
            while (
                length < most
                and said[at + length] == keys[word + length]
                and not taken[word + length]
                and word + length not in handovers
            ):
                length += 1
            tile = at, word, length
            worth = self._worth(tile)
            if worth and (best is None or -worth < best[0]) and not self._is_torn(tile):
                best = -worth, start, stop, tile
        return best

    def _same_words(self, start: int, stop: int, low: int, high: int) -> list[tuple[int, int]]:
        """The free words of a window, each with an equal word of the reference's stretch."""
        pairs = []
        for at in range(start, stop):
            words = self._words_by_key.get(self.ref.words.keys[at], [])
            inside = words[bisect_left(words, low) : bisect_left(words, high)]
            pairs += [(word, at) for word in inside if not self.taken[word]]
        return sorted(pairs)

    def _is_torn(self, tile: Tile) -> bool:
        """Whether the words belong to another sentence, whose meaning would change without them."""
        at, first, length = tile
        said, heard, last = self.ref.words, self.heard, first + length - 1
        if self.is_block or self.is_voice_of(first, said.turn_of[at]):
            return False
        if self.qualifies_next(last) and not said.runs_on(at + length - 1):
            return True
        is_amount = length < _SURE and any(
            NUMBER in heard.tokens(n).kinds for n in range(first, last + 1)
        )
        for edge, word, step in ((at, first, -1), (at + length - 1, last, 1)):
            link = min(0, step)
            if not (said.runs_on(edge + link) and heard.runs_on(word + link)):
                continue
            other = self.partners[word + step]
            if other in (FREE, edge + step) and said.keys[edge + step] == self.keys[word + step]:
                continue
            # A dose goes with the word before it.
            if is_amount and step < 0:
                return True
            # Other words stand in the place of those that their neighbour's turn lacks.
            is_foreign = other != FREE and said.turn_of[other] != said.turn_of[at]
            if is_foreign and said.runs_on(other - 1 - link) and not self.ref.claimed[other - step]:
                return True
        return False

    def qualifies_next(self, at: int) -> bool:
        """As in `no chest pain`, `the right knee` and `twice daily`, if there is punctuation."""
        heard = self.heard
        if not heard.runs_on(at):
            return False
        word, following = heard.tokens(at), heard.tokens(at + 1)
        cues = word.language.cues
        is_side = word.stems[0] in cues["side"] and heard.runs_on(at - 1)
        if not (is_side or word.kinds in (NEGATION, SCHEDULE)):
            return False
        if NEGATION in following.kinds or following.stems[0] in cues["function"]:
            return False
        return any(
            ends_sentence(heard.written(n)) for n in range(len(heard.keys))[at:][:_EDGE_REACH]
        )

    def _worth(self, tile: Tile) -> float:
        """Its length. Neighbours, the speaker's label and punctuation choose among equals."""
        at, first, length = tile
        words, last = self.ref.words, first + length - 1
        is_own = self.is_voice_of(first, words.turn_of[at])
        if self.is_block and not is_own and length < _SHORTEST_FOREIGN:
            return 0
        neighbours = (self._matched.get(at - 1) == first - 1) + (
            self._matched.get(at + length) == last + 1
        )
        written = self.heard.written
        alike = (words.written(at) == written(self.places[first])) + (
            words.written(at + length - 1) == written(self.places[last])
        )
        return length + 0.6 * is_own + 0.3 * alike + 0.25 * neighbours
