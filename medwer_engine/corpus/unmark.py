"""Taking labels and times off a text, and keeping their meaning as turns."""

import re
from bisect import bisect_right
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from medwer_engine.corpus.labels import speakers_among
from medwer_engine.corpus.markup import Mark, find_marks, find_openings, may_hold_marks
from medwer_engine.corpus.segment import Recording, Segment, offsets_of, part_of
from medwer_engine.support.spans import Span

_BULLET = re.compile(r"(?:^|\n)[ \t]*+(?:-|>>) \Z")


class Unmarked(NamedTuple):
    turns: list[Segment]
    origins: list[int]
    """Where each turn's text stood in the text as written."""

    def moved(self, spans: Iterable[Span]) -> list[Span]:
        """Where spans of the written text now stand. One that held only markup is gone."""
        offsets = offsets_of(self.turns)

        def place(at: int, is_start: bool) -> int:
            index = bisect_right(self.origins, at) - 1
            if index < 0:
                return 0
            inside, size = at - self.origins[index], len(self.turns[index].text)
            if inside >= size and is_start:
                return offsets[index] + size + 1
            return offsets[index] + min(inside, size)

        places = ((place(start, True), place(end, False)) for start, end in spans)
        return [(start, end) for start, end in places if start < end]


def speaker_names(texts: Iterable[str], cues: int = 0) -> set[str]:
    """The names that keep opening the lines of these texts."""
    openings = [found for text in filter(may_hold_marks, texts) for found in find_openings(text)]
    sure = {opening.name for opening in openings if opening.is_sure}
    if all(opening.name in sure for opening in openings):
        return set()
    return speakers_among([(opening.name, opening.rest) for opening in openings], sure, cues)


def unmark(turns: Recording, names: Collection[str] = ()) -> Unmarked | None:
    """None if there is no markup. `names` are known to be speakers, from other texts."""
    names = {*names, *speaker_names((turn.text for turn in turns), len(turns) * (len(turns) > 1))}
    marks = [find_marks(turn.text, names) if may_hold_marks(turn.text) else [] for turn in turns]
    if not any(marks):
        return None
    has_clock = _is_a_clock([mark for own in marks for mark in own if mark.times])
    result = Unmarked([], [])
    speaker = None
    for turn, own, offset in zip(turns, marks, offsets_of(turns), strict=True):
        # A label holds until the next, over the captions between them.
        speaker = turn.speaker or speaker
        for (first, last), leading in _stretches(turn.text, own):
            part = part_of(turn, (first, last))
            for mark in leading:
                speaker = mark.speaker or (speaker if mark.times else None)
                if mark.times and has_clock:
                    start, end = (*mark.times, None)[:2]
                    part = part._replace(start=start, end=end)
            if part.text:
                result.turns.append(part._replace(speaker=speaker))
                result.origins.append(offset + first)
    return result


def _is_a_clock(marks: list[Mark]) -> bool:
    """Times that go backwards, or that no clock shows, say nothing of where a turn is."""
    starts = [mark.times[0] or 0 for mark in marks]
    return all(None not in mark.times for mark in marks) and starts == sorted(starts)


def _stretches(text: str, marks: list[Mark]) -> Iterator[tuple[Span, list[Mark]]]:
    """Each stretch of speech with the marks that lead to it; the last may be empty."""
    leading: list[Mark] = []
    at = 0
    for mark in (*marks, None):
        piece = text[at : mark.span[0] if mark else None]
        piece = _BULLET.sub("", piece) if mark else piece
        if piece.strip() or mark is None:
            first = at + len(piece) - len(piece.lstrip())
            yield (first, first + len(piece.strip())), leading
            leading = []
        if mark:
            leading.append(mark)
            at = mark.span[1]
