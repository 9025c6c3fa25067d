"""Gives a turn to each hypothesis word that matches nothing."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import accumulate
from math import inf
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from medwer_engine.recordings.tiling import Stream
from medwer_engine.recordings.words import ends_sentence
from medwer_engine.support.spans import Range

_LETTERS_A_WORD = 4
_LONGEST_WEIGHED = 12
_MOST_CLAIMS = 5
_MOST_GAPS = 12
# What it costs, in words, to part two words between turns.
_AT_COMMA, _MID_SENTENCE, _AFTER_QUALIFIER, _FOREIGN = 0.4, 1.0, 4.0, 1.0


class Claim(NamedTuple):
    """Unmatched words of a turn, perhaps none, that the leftovers may stand for."""

    turn: int
    start: int
    stop: int


def places_of(stream: Stream) -> list[tuple[int, int]]:
    """For each word of the stream, its turn and its place among the reference's words."""
    turn_of, partners = stream.ref.words.turn_of, stream.partners
    places = [(turn_of[at] if at >= 0 else 0, at) for at in partners]
    claims: dict[int, list[Claim]] = defaultdict(list)
    for start, stop in stream.ref.free_runs():
        for (first, _), _ in zip(
            _gaps(stream, *stream.window(start, stop)), range(_MOST_GAPS), strict=False
        ):
            claims[first].append(Claim(turn_of[start], start, stop))
    met: set[Claim] = set()
    for first, last in _gaps(stream, 0, len(partners)):
        rivals = _in_order(stream, first, last, [one for one in claims[first] if one not in met])
        cuts = _cuts(stream, first, last, rivals) if len(rivals) > 1 else [first, last]
        for claim, start, stop in zip(rivals, cuts, cuts[1:], strict=False):
            if start < stop:
                places[start:stop] = [(claim.turn, claim.start - 1)] * (stop - start)
                met.add(claim)
    return places


def _gaps(stream: Stream, low: int, high: int) -> Iterator[Range]:
    while (low := stream.taken.find(0, low, high)) >= 0:
        stop = stream.taken.find(1, low, high)
        yield low, (low := high if stop < 0 else stop)


def _in_order(stream: Stream, first: int, last: int, claims: list[Claim]) -> list[Claim]:
    """The turn that was speaking, any others, then the turn that speaks next."""
    turn_of, partners = stream.ref.words.turn_of, stream.partners
    opening, closing = [], []
    if first:
        at = partners[first - 1]
        own = (one for one in claims if one.start == at + 1 and one.turn == turn_of[at])
        opening = [next(own, Claim(turn_of[at], at + 1, at + 1))]
    if last < len(partners):
        at = partners[last]
        own = (one for one in claims if one.stop == at and one.turn == turn_of[at])
        closing = [next((one for one in own if one not in opening), Claim(turn_of[at], at, at))]
    ends = {one.turn for one in opening + closing}
    others = [one for one in claims if one.turn not in ends]
    if not others and len(ends) == 1:
        return (opening + closing)[:1]
    return opening + others + closing or [Claim(0, 0, 0)]


def _cuts(stream: Stream, first: int, last: int, claims: list[Claim]) -> list[int]:
    """Where each claim's share starts, and where the last one ends."""
    if last - first > _LONGEST_WEIGHED or len(claims) > _MOST_CLAIMS:
        sizes = list(accumulate((one.stop - one.start + 0.01 for one in claims), initial=0.0))
        return [first + round((last - first) * size / sizes[-1]) for size in sizes]
    said, keys = stream.ref.words.keys, stream.keys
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
                if start < stop and stream.is_block and not stream.is_voice_of(start, claim.turn):
                    cost += _FOREIGN
                if cost < best[0]:
                    best = cost, [*cuts, stop], turn
            longer[stop] = best
        paths = longer
    return paths[last][1]


def _parting_cost(stream: Stream, at: int) -> float:
    if not 0 < at < len(stream.places):
        return 0.0
    heard, before, after = stream.heard, stream.places[at - 1], stream.places[at]
    written = heard.written(before)
    if heard.turn_of[before] != heard.turn_of[after]:
        return 0.0
    if not stream.is_block and stream.qualifies_next(before):
        return _AFTER_QUALIFIER
    return 0.1 if ends_sentence(written) else _AT_COMMA if written.endswith(",") else _MID_SENTENCE
