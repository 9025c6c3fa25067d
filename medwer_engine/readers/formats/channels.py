"""Speakers or channels that were recognised apart, as one conversation."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, groupby, pairwise

from medwer_engine.corpus.segment import Segment, in_order, part_of, words_of
from medwer_engine.readers.records import Transcript
from medwer_engine.support.spans import Span
from medwer_engine.support.wording import counted

ChannelTurns = list[tuple[object, Segment]]
"""Each turn after the name of its channel, in the file's order. A silent one has an empty turn."""

_BREATH = 0.4
"""Seconds of silence at which a speaker may give way to another."""
_SLACK = 0.05
_SENTENCE_END = re.compile(r"[.?!。？！।؟][\"'”’)]*$")
_NEAR_EQUAL = 2 / 3
_FEWEST_UNTIMED = 8
"""Without times, fewer equal words than these may be one speaker repeating another."""


def merge_channels(heard: ChannelTurns) -> Transcript:
    """One conversation from any number of channels."""
    kept, notes = distinct_channels(heard)
    return Transcript(merge_by_time(turn for _, turn in kept), notes=notes)


def distinct_channels(heard: ChannelTurns) -> tuple[ChannelTurns, list[str]]:
    """The turns with no speaker on two channels, and a note for each copy that is left out."""
    channels: dict[object, list[Segment]] = {}
    for channel, turn in heard:
        channels.setdefault(channel, []).append(turn)
    notes = []
    for first, second in combinations(list(channels), 2):
        if first in channels and second in channels:
            differing = _differences_of_copy(channels[first], channels[second])
            if differing is not None:
                del channels[second]
                but = f" but for {counted(differing, 'word')}" if differing else ""
                notes.append(f"channel {second} repeats channel {first}{but}, and is left out.")
    kept = [(channel, turn) for channel, turn in heard if channel in channels]
    voices = {name: {turn.speaker for turn in own if turn.text} for name, own in channels.items()}
    labels = [speaker for own in voices.values() for speaker in own]
    if len(channels) > 1 and (None in labels or len(set(labels)) < len(labels)):
        for at, (channel, turn) in enumerate(kept):
            # Each channel counts its speakers afresh.
            has_voices = turn.speaker and len(voices[channel] - {None}) > 1
            speaker = f"{channel}.{turn.speaker}" if has_voices else str(channel)
            kept[at] = channel, turn._replace(speaker=speaker)
    return kept, notes


def _differences_of_copy(first: list[Segment], second: list[Segment]) -> int | None:
    """How many words differ, if two channels mostly say the same words at the same times."""
    from rapidfuzz.distance import LCSseq

    ours, theirs = words_of(first), words_of(second)
    keys = ([word.text.strip(".,?!").casefold() for word in own] for own in (ours, theirs))
    most = max(len(ours), len(theirs))
    same = sum(
        _may_coincide(ours[block.a + at], theirs[block.b + at], most)
        for block in LCSseq.editops(*keys).as_matching_blocks()
        for at in range(block.size)
    )
    return most - same if same and same >= _NEAR_EQUAL * most else None


def _may_coincide(ours: Segment, theirs: Segment, words: int) -> bool:
    if not (ours.end and theirs.end):
        return words >= _FEWEST_UNTIMED
    if ours.start is None or theirs.start is None:
        return abs(ours.end - theirs.end) < _BREATH
    return ours.start == theirs.start or max(ours.start, theirs.start) < min(ours.end, theirs.end)


def merge_by_time(turns: Iterable[Segment]) -> list[Segment]:
    """Turns by their start, each cut where another speaker comes between its phrases.

    An answer follows its own question, and sentences that overlap stay whole.
    """
    ordered = in_order(turns)
    if len({turn.speaker for turn in ordered}) < 2:
        return ordered
    if any(turn.start is None for turn in ordered):
        has_ends = all(turn.end for turn in ordered)
        return sorted(ordered, key=lambda turn: turn.end or 0) if has_ends else ordered
    heard = sorted(
        (word.start, word.end or word.start) for word in words_of(ordered) if word.start is not None
    )
    phrases = sorted(
        (start, number, span)
        for number, turn in enumerate(ordered)
        for start, span in _phrases(turn, heard)
    )
    merged = []
    for number, run in groupby(phrases, key=lambda phrase: phrase[1]):
        spans = [span for _, _, span in run]
        merged.append(part_of(ordered[number], (spans[0][0], spans[-1][1])))
    return merged


def _phrases(turn: Segment, heard: Sequence[tuple[float, float]]) -> Iterator[tuple[float, Span]]:
    """The start and the span of each stretch of a turn that nobody may come into."""
    start, first = turn.start or 0, 0
    for before, after in pairwise(turn.words):
        if before.end is None or after.start is None or after.start <= start:
            continue
        if (
            _SENTENCE_END.search(turn.text, *before.span)
            or after.start - before.end >= _BREATH
            or _holds_a_word(before.end, after.start, heard)
        ):
            yield start, (first, after.span[0] - 1)
            start, first = after.start, after.span[0]
    yield start, (first, len(turn.text))


def _holds_a_word(start: float, end: float, heard: Sequence[tuple[float, float]]) -> bool:
    low, high = (bisect_left(heard, (time,)) for time in (start - _SLACK, end))
    return end > start and any(last <= end + _SLACK for _, last in heard[low:high])
