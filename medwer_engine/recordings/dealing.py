"""Shares a hypothesis out among the turns of its reference. Every word lands in exactly one."""

from functools import cached_property
from itertools import groupby, pairwise

from rapidfuzz.distance import LCSseq

from medwer_engine.corpus.segment import Recording
from medwer_engine.recordings.assignment import MOST_SPEAKERS, closest_streams
from medwer_engine.recordings.leftovers import places_of
from medwer_engine.recordings.tiling import Reference, Stream
from medwer_engine.recordings.timeline import Timeline
from medwer_engine.recordings.words import Piece, Words, ends_sentence

_BLOCK_SHARE = 3
"""A hypothesis in blocks changes speaker at most a third as often as the reference."""


class Dealer:
    """One reference recording, prepared once for all systems."""

    def __init__(self, turns: Recording) -> None:
        self._turns = turns
        self._timeline = Timeline(turns)
        self.has_overlap = any(self._timeline.overlaps)

    @cached_property
    def _words(self) -> Words:
        return Words(self._turns)

    def may_be_in_blocks(self, hyp: Recording) -> bool:
        speakers = {turn.speaker for turn in hyp}
        most = max(len(speakers), _stretches(self._turns) // _BLOCK_SHARE)
        return len(speakers) > 1 and _stretches(self._turns) > _stretches(hyp) <= most

    def deal(self, hyp: Recording) -> tuple[list[list[Piece]], bool]:
        """Each turn's pieces of the hypothesis, and whether that came in a block a speaker."""
        said, heard = self._words, Words(hyp)
        ref = Reference(said, self._timeline)
        voices, own_words = self._voices(heard), heard.by_speaker()
        in_blocks = bool(voices) and self.may_be_in_blocks(hyp) and self._fits_better_apart(heard)
        if in_blocks:
            streams = [Stream(ref, heard, places, voices, True) for places in own_words.values()]
            theirs = said.by_speaker()
            for label, stream in zip(own_words, streams, strict=True):
                stream.anchor(theirs[voices[label]] if label in voices else [])
        else:
            streams = [Stream(ref, heard, range(len(heard.keys)), voices, False)]
            streams[0].anchor(range(len(said.keys)))
        if in_blocks or self.has_overlap:
            for stream in streams:
                stream.fill()
        places = [(0, 0)] * len(heard.keys)
        for stream in streams:
            for at, place in zip(stream.places, places_of(stream), strict=True):
                places[at] = place
        runs = _runs(heard, places, len(self._turns), in_blocks)
        return list(map(heard.pieces, runs)), in_blocks

    def _voices(self, heard: Words) -> dict[str | None, str | None]:
        """For each of the recogniser's labels, the reference's speaker that it fits best."""
        if not all(
            1 < len({t.speaker for t in one.turns}) <= MOST_SPEAKERS for one in (self._words, heard)
        ):
            return {}
        said, given = (
            {
                name: [one.keys[at] for at in places]
                for name, places in one.by_speaker().items()
                if name
            }
            for one in (self._words, heard)
        )
        return {label: name for name, label in closest_streams(said, given) if name and label}

    def _fits_better_apart(self, heard: Words) -> bool:
        said = self._words.keys
        apart = sum(
            LCSseq.similarity(said, [heard.keys[at] for at in places])
            for places in heard.by_speaker().values()
        )
        return apart > LCSseq.similarity(said, heard.keys)


def _stretches(turns: Recording) -> int:
    return len(list(groupby(turn.speaker for turn in turns)))


def _runs(
    heard: Words, places: list[tuple[int, int]], turns: int, in_blocks: bool
) -> list[list[tuple[int, int]]]:
    """Each turn's ranges of chunks. A filler goes with its sentence."""
    runs: list[list[tuple[tuple[int, int], int, int]]] = [[] for _ in range(turns)]
    cuts = [at for at in range(1, len(places)) if places[at][0] != places[at - 1][0]]
    if in_blocks:  # Another block's words may belong between two of these.
        cuts = [at for at in range(1, len(places)) if not _follows(places[at - 1], places[at])]
    edges = [0, *(_edge(heard, at) for at in cuts), len(heard.chunks)]
    for at, (start, stop) in zip([0, *cuts], pairwise(edges), strict=True):
        place = places[at] if places else (0, 0)
        runs[place[0]].append((place, start, stop))
    return [_joined(sorted(own) if in_blocks else own) for own in runs]


def _follows(before: tuple[int, int], place: tuple[int, int]) -> bool:
    return before[0] == place[0] and 0 <= place[1] - before[1] <= 1


def _edge(heard: Words, at: int) -> int:
    """The chunk where a turn starts whose first word is at `at`."""
    first, chunks, turns = heard.chunk_of[at], heard.chunks, heard.chunk_turns
    for edge in range(first, heard.chunk_of[at - 1], -1):
        if turns[edge - 1] != turns[edge] or ends_sentence(chunks[edge - 1]):
            return edge
    return heard.chunk_of[at - 1] + 1


def _joined(runs: list[tuple[tuple[int, int], int, int]]) -> list[tuple[int, int]]:
    joined: list[tuple[int, int]] = []
    for _, start, stop in runs:
        joined.append((joined.pop()[0] if joined and joined[-1][1] == start else start, stop))
    return joined
