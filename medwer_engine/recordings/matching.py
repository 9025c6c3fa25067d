"""Finds the reference turn of each hypothesis word, letting overlapping turns interleave.

An exact search over all interleavings costs seconds a recording, so this one is greedy. The long
matches of a plain alignment stand. What is left of each turn takes its longest match in the words
that it may reach, longest first. Last, the words that match nothing go to the turns around them.
Each speaker's words stay in order, and so do turns that do not overlap.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from heapq import heapify, heappop, heappush
from itertools import accumulate, islice, pairwise
from math import inf
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from medwer_engine.recordings.words import SENTENCE_ENDS, TurnOrder, Windows, WordSequence
from medwer_engine.support.spans import Range
from medwer_engine.tokens.kinds import NEGATION, NUMBER, SCHEDULE

_NO_MATCH = -1
_SURE = 4
"""Words in a row that do not match by chance."""
_SHORTEST_FOREIGN = 3
_EDGE_REACH = 30
_WIDEST_SEARCH = 200_000
"""Reference words times hypothesis words. A larger hole is garble or loss, and is left."""
_BANDED_FROM = 2_000
_LETTERS_A_WORD = 4
_LONGEST_WEIGHED = 12
_MOST_CLAIMS = 5
_MOST_GAPS = 12
# What it costs, in words, to part two words between turns.
_AT_STOP, _AT_COMMA, _MID_SENTENCE, _AFTER_QUALIFIER, _FOREIGN = 0.1, 0.4, 1.0, 4.0, 1.0

Position = tuple[int, int]
"""A turn of the reference, and a place among all its words."""
SpeakerMap = Mapping[str | None, str | None]
"""For each of the recogniser's labels, the reference's speaker that it fits best."""
_Match = tuple[int, int, int]
"""Where it starts in the reference and in the stream, and its length."""


def match_words(
    ref: WordSequence, order: TurnOrder, hyp: WordSequence, speakers: SpeakerMap, in_blocks: bool
) -> list[Position]:
    """The position of each hypothesis word. `in_blocks` matches each speaker's words apart."""
    sides: list[tuple[Sequence[int], Sequence[int]]]
    if in_blocks:
        said = ref.by_speaker()
        sides = [
            (said[speakers[label]] if label in speakers else [], places)
            for label, places in hyp.by_speaker().items()
        ]
    else:
        sides = [(range(len(ref.keys)), range(len(hyp.keys)))]
    claimed, streams = bytearray(len(ref.keys)), []
    for candidates, places in sides:
        streams.append(_Stream(ref, order, claimed, hyp, places, speakers, in_blocks))
        streams[-1].anchor(candidates)
    if in_blocks or any(order.overlaps):
        for stream in streams:
            stream.fill()
    positions = [(0, 0)] * len(hyp.keys)
    for stream in streams:
        for at, position in zip(stream.places, _positions(stream), strict=True):
            positions[at] = position
    return positions


def _gaps(flags: bytearray, low: int, high: int) -> Iterator[Range]:
    """The runs of zeros between two places."""
    while (low := flags.find(0, low, high)) >= 0:
        stop = flags.find(1, low, high)
        yield low, (low := high if stop < 0 else stop)


class _Stream:
    """Hypothesis words in the order of time: all of them, or those of one speaker's block."""

    def __init__(
        self,
        ref: WordSequence,
        order: TurnOrder,
        claimed: bytearray,
        hyp: WordSequence,
        places: Sequence[int],
        speakers: SpeakerMap,
        is_block: bool,
    ) -> None:
        self.ref, self.hyp, self.places = ref, hyp, places
        self._order, self._claimed = order, claimed
        """Which reference words have a match, in this stream or another."""
        self._speakers, self.is_block = speakers, is_block
        self.keys = [hyp.keys[at] for at in places]
        self.partners = [_NO_MATCH] * len(places)
        """For each word, the reference word that it matches."""
        self.taken = bytearray(len(places))
        self._matched: dict[int, int] = {}
        """The same the other way round, at the two ends of each match."""
        self._windows = Windows(order, len(places))

    @cached_property
    def _speaker_changes(self) -> set[int]:
        """Where the recogniser's label changes. A match across one would join two people."""
        if not self._speakers or self.is_block:
            return set()
        labels = [self.hyp.turns[turn].speaker for turn in self.hyp.turn_of]
        return {at for at in range(1, len(labels)) if labels[at - 1] != labels[at]}

    @cached_property
    def _words_by_key(self) -> dict[str, list[int]]:
        words: dict[str, list[int]] = {}
        for word, key in enumerate(self.keys):
            words.setdefault(key, []).append(word)
        return words

    def anchor(self, candidates: Sequence[int]) -> None:
        """Takes what is sure in a plain alignment with these reference words."""
        ref, keys = self.ref, self.keys
        said = [ref.keys[at] for at in candidates]
        hint = len(said) // 8 if len(said) > _BANDED_FROM else None
        blocks = Levenshtein.editops(said, keys, score_hint=hint).as_matching_blocks()
        matches: list[_Match] = []
        stop = 0
        for (a, b, size), (_, following, _) in pairwise(blocks):
            before, after = keys[stop:b][-_EDGE_REACH:], keys[b + size : following][:_EDGE_REACH]
            first, stop = b, b + size
            while first < stop:
                at = candidates[a + first - b]
                turn = ref.turn_of[at]
                last = min(stop, first + ref.turn_starts[turn + 1] - at)
                match: _Match | None = at, first, last - first
                if (self.is_block or self._order.overlaps[turn]) and (first == b or last == stop):
                    edges = before if first == b else [], after if last == stop else []
                    match = self._sure_part(at, first, last, *edges)
                if match:
                    matches.append(match)
                first = last
        # In these orders each push stops at once.
        for match in matches:
            self._windows.push_earlier(self._take(match), match[1])
        for at, first, length in reversed(matches):
            self._windows.push_later(ref.turn_of[at], first + length)

    def fill(self) -> None:
        """Gives each unclaimed stretch of the reference its longest match, the longest first."""
        queue = [found for run in self.unclaimed() if (found := self._longest(*run))]
        heapify(queue)
        while queue:
            _, start, stop, match = heappop(queue)
            at, first, length = match
            low, high = self.window(start, stop)
            rest = [(start, stop)]
            is_free = low <= first <= high - length and 1 not in self.taken[first : first + length]
            if is_free and not self._is_torn(match):
                turn = self._take(match)
                self._windows.push_earlier(turn, first)
                self._windows.push_later(turn, first + length)
                rest = [(start, at), (at + length, stop)]
            for run in rest:
                if found := self._longest(*run):
                    heappush(queue, found)

    def unclaimed(self) -> Iterator[Range]:
        """The reference words without a match, cut where turns end."""
        ref = self.ref
        for start, stop in _gaps(self._claimed, 0, len(ref.keys)):
            while start < stop:
                yield start, (start := min(stop, ref.turn_starts[ref.turn_of[start] + 1]))

    def window(self, start: int, stop: int) -> Range:
        """The words that may stand for an unclaimed stretch of one turn."""
        turn = self.ref.turn_of[start]
        low, high = self._windows.low[turn], self._windows.high[turn]
        if start > self.ref.turn_starts[turn] and start - 1 in self._matched:
            low = self._matched[start - 1] + 1
        if stop < self.ref.turn_starts[turn + 1] and stop in self._matched:
            high = self._matched[stop]
        return low, high

    def is_speaker_of(self, word: int, turn: int) -> bool:
        """Whether the recogniser gives this word to that turn's speaker."""
        label = self.hyp.turns[self.hyp.turn_of[self.places[word]]].speaker
        return label is not None and self._speakers.get(label) == self.ref.turns[turn].speaker

    def _sure_part(
        self, at: int, first: int, last: int, before: list[str], after: list[str]
    ) -> _Match | None:
        """In `I (see I) went`, a word at the edge of a match may be the other speaker's."""
        start = first
        while start < last and self.keys[start] in before:
            start += 1
        while start < last and self.keys[last - 1] in after:
            last -= 1
        return (at + start - first, start, last - start) if last - start >= _SURE else None

    def _take(self, match: _Match) -> int:
        at, first, length = match
        self.partners[first : first + length] = range(at, at + length)
        self.taken[first : first + length] = self._claimed[at : at + length] = b"\1" * length
        self._matched[at], self._matched[at + length - 1] = first, first + length - 1
        return self.ref.turn_of[at]

    def _longest(self, start: int, stop: int) -> tuple[float, int, int, _Match] | None:
        if start == stop:
            return None
        low, high = self.window(start, stop)
        first, keys, taken = self.taken.find(0, low, high), self.keys, self.taken
        if first < 0 or (stop - start) * (high - first) > _WIDEST_SEARCH:
            return None
        said, changes = self.ref.keys, self._speaker_changes
        best = None
        for word, at in self._same_words(start, stop, first, high):
            if (
                at > start
                and word > low
                and said[at - 1] == keys[word - 1]
                and not taken[word - 1]
                and word not in changes
            ):
                continue
            most, length = min(stop - at, high - word), 1
            while (
                length < most
                and said[at + length] == keys[word + length]
                and not taken[word + length]
                and word + length not in changes
            ):
                length += 1
            match = at, word, length
            score = self._score(match)
            if score and (best is None or -score < best[0]) and not self._is_torn(match):
                best = -score, start, stop, match
        return best

    def _same_words(self, start: int, stop: int, low: int, high: int) -> list[tuple[int, int]]:
        """The free words of a window, each with an equal word of the reference's stretch."""
        pairs = []
        for at in range(start, stop):
            words = self._words_by_key.get(self.ref.keys[at], [])
            inside = words[bisect_left(words, low) : bisect_left(words, high)]
            pairs += [(word, at) for word in inside if not self.taken[word]]
        return sorted(pairs)

    def _is_torn(self, match: _Match) -> bool:
        """Whether the words belong to another sentence, whose meaning would change without them."""
        at, first, length = match
        ref, hyp, last = self.ref, self.hyp, first + length - 1
        if self.is_block or self.is_speaker_of(first, ref.turn_of[at]):
            return False
        if self.qualifies_next(last) and not ref.runs_on(at + length - 1):
            return True
        is_amount = length < _SURE and any(
            NUMBER in hyp.tokens(n).kinds for n in range(first, last + 1)
        )
        for edge, word, step in ((at, first, -1), (at + length - 1, last, 1)):
            link = min(0, step)
            if not (ref.runs_on(edge + link) and hyp.runs_on(word + link)):
                continue
            other = self.partners[word + step]
            if (
                other in (_NO_MATCH, edge + step)
                and ref.keys[edge + step] == self.keys[word + step]
            ):
                continue
            # A dose goes with the word before it.
            if is_amount and step < 0:
                return True
            # Other words stand in the place of those that their neighbour's turn lacks.
            is_foreign = other != _NO_MATCH and ref.turn_of[other] != ref.turn_of[at]
            if is_foreign and ref.runs_on(other - 1 - link) and not self._claimed[other - step]:
                return True
        return False

    def qualifies_next(self, at: int) -> bool:
        """As in `no chest pain`, `the right knee` and `twice daily`, if there is punctuation."""
        hyp = self.hyp
        if not hyp.runs_on(at):
            return False
        word, following = hyp.tokens(at), hyp.tokens(at + 1)
        cues = word.language.cues
        is_side = word.stems[0] in cues["side"] and hyp.runs_on(at - 1)
        if not (is_side or word.kinds in (NEGATION, SCHEDULE)):
            return False
        if NEGATION in following.kinds or following.stems[0] in cues["function"]:
            return False
        ahead = range(len(hyp.keys))[at:][:_EDGE_REACH]
        return any(hyp.written(n).endswith(SENTENCE_ENDS) for n in ahead)

    def _score(self, match: _Match) -> float:
        """Its length. Neighbours, the speaker's label and punctuation choose among equals."""
        at, first, length = match
        words, last = self.ref, first + length - 1
        is_own = self.is_speaker_of(first, words.turn_of[at])
        if self.is_block and not is_own and length < _SHORTEST_FOREIGN:
            return 0
        neighbours = (self._matched.get(at - 1) == first - 1) + (
            self._matched.get(at + length) == last + 1
        )
        written = self.hyp.written
        alike = (words.written(at) == written(self.places[first])) + (
            words.written(at + length - 1) == written(self.places[last])
        )
        return length + 0.6 * is_own + 0.3 * alike + 0.25 * neighbours


class _Claim(NamedTuple):
    """Unmatched words of a turn, perhaps none, that unmatched hypothesis words may stand for."""

    turn: int
    start: int
    stop: int


def _positions(stream: _Stream) -> list[Position]:
    """Each word's position. Those that match nothing are divided among the claims on them."""
    turn_of, partners = stream.ref.turn_of, stream.partners
    positions = [(turn_of[at] if at >= 0 else 0, at) for at in partners]
    claims: dict[int, list[_Claim]] = defaultdict(list)
    for start, stop in stream.unclaimed():
        for first, _ in islice(_gaps(stream.taken, *stream.window(start, stop)), _MOST_GAPS):
            claims[first].append(_Claim(turn_of[start], start, stop))
    met: set[_Claim] = set()
    for first, last in _gaps(stream.taken, 0, len(partners)):
        unmet = [claim for claim in claims[first] if claim not in met]
        rivals = _in_order(stream, first, last, unmet)
        cuts = _cuts(stream, first, last, rivals) if len(rivals) > 1 else [first, last]
        for claim, start, stop in zip(rivals, cuts, cuts[1:], strict=False):
            if start < stop:
                positions[start:stop] = [(claim.turn, claim.start - 1)] * (stop - start)
                met.add(claim)
    return positions


def _in_order(stream: _Stream, first: int, last: int, claims: list[_Claim]) -> list[_Claim]:
    """The turn that was speaking, any others, then the turn that speaks next."""
    turn_of, partners = stream.ref.turn_of, stream.partners
    opening, closing = [], []
    if first:
        at = partners[first - 1]
        own = (claim for claim in claims if claim.start == at + 1 and claim.turn == turn_of[at])
        opening = [next(own, _Claim(turn_of[at], at + 1, at + 1))]
    if last < len(partners):
        at = partners[last]
        own = (claim for claim in claims if claim.stop == at and claim.turn == turn_of[at])
        unused = (claim for claim in own if claim not in opening)
        closing = [next(unused, _Claim(turn_of[at], at, at))]
    ends = {claim.turn for claim in opening + closing}
    others = [claim for claim in claims if claim.turn not in ends]
    if not others and len(ends) == 1:
        return (opening + closing)[:1]
    return opening + others + closing or [_Claim(0, 0, 0)]


def _cuts(stream: _Stream, first: int, last: int, claims: list[_Claim]) -> list[int]:
    """Where each claim's share starts, and where the last one ends."""
    if last - first > _LONGEST_WEIGHED or len(claims) > _MOST_CLAIMS:
        sizes = list(accumulate((claim.stop - claim.start + 0.01 for claim in claims), initial=0.0))
        return [first + round((last - first) * size / sizes[-1]) for size in sizes]
    said, keys = stream.ref.keys, stream.keys
    parting = {at: _parting_cost(stream, at) for at in range(first, last + 1)}
    # By where the words so far end: their cost, the cuts, and the turn that has the last word.
    paths = {first: (0.0, [first], claims[0].turn)}
    for claim in claims:
        wanted, is_last = " ".join(said[claim.start : claim.stop]), claim is claims[-1]
        longer = {}
        for stop in [last] if is_last else range(first, last + 1):
            best = inf, [first], claim.turn
            for start, (cost, cuts, turn) in paths.items():
                if start > stop:
                    break
                cost += Levenshtein.distance(wanted, " ".join(keys[start:stop])) / _LETTERS_A_WORD
                if start < stop or is_last:
                    cost, turn = cost + parting[start] * (turn != claim.turn), claim.turn
                if start < stop and stream.is_block and not stream.is_speaker_of(start, claim.turn):
                    cost += _FOREIGN
                if cost < best[0]:
                    best = cost, [*cuts, stop], turn
            longer[stop] = best
        paths = longer
    return paths[last][1]


def _parting_cost(stream: _Stream, at: int) -> float:
    if not 0 < at < len(stream.places):
        return 0.0
    hyp, before, after = stream.hyp, stream.places[at - 1], stream.places[at]
    written = hyp.written(before)
    if hyp.turn_of[before] != hyp.turn_of[after]:
        return 0.0
    if not stream.is_block and stream.qualifies_next(before):
        return _AFTER_QUALIFIER
    if written.endswith(SENTENCE_ENDS):
        return _AT_STOP
    return _AT_COMMA if written.endswith(",") else _MID_SENTENCE
