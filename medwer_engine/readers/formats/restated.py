"""Captions that restate their text: highlighted word by word, or rolling up the screen.

Words that were really repeated must stay, so a file has to show that it is of either kind.
"""

from collections.abc import Iterator
from itertools import accumulate, pairwise
from typing import NamedTuple

from medwer_engine.readers.formats.words import Said

_ADJACENT = 0.5
"""Seconds between two captions, at most."""
_GLIMPSE = 0.1
"""A caption this short only holds the screen while it rolls."""
_STOPS = tuple(".?!।")


class Cue(NamedTuple):
    lines: list[str]
    start: float
    end: float
    speaker: str | None = None
    highlight: tuple[int, str] | None = None
    """How much text stands before the one highlighted stretch, and that stretch."""
    words: tuple[Said, ...] = ()

    def tokens(self) -> list[str]:
        return " ".join(self.lines).split()


def said_once(cues: list[Cue]) -> list[Cue]:
    if any(_moves_on(one, two) for one, two in pairwise(c for c in cues if c.highlight)):
        return list(_unhighlighted(cues))
    rolls = sum(
        two.start - one.end <= _ADJACENT and 0 < _overlap(one, two) < len(two.tokens())
        for one, two in pairwise(cues)
        if one.lines != two.lines
    )
    is_sure = rolls > 1 or any(cue.end - cue.start < _GLIMPSE for cue in cues)
    return list(_unrolled(cues)) if rolls and is_sure and 4 * rolls >= len(cues) else cues


def _moves_on(one: Cue, two: Cue) -> bool:
    if one.highlight is None or two.highlight is None:
        return False
    return one.tokens() == two.tokens() and one.highlight[0] < two.highlight[0]


def _unhighlighted(cues: list[Cue]) -> Iterator[Cue]:
    runs: list[list[Cue]] = []
    last = None
    for cue in cues:
        # Between two words, the text is shown with nothing highlighted.
        is_same = bool(runs) and runs[-1][0].tokens() == cue.tokens()
        is_same = is_same and (bool(cue.highlight) or cue.start - runs[-1][-1].end <= _ADJACENT)
        if not is_same or (last and cue.highlight and not _moves_on(last, cue)):
            runs.append([])
            last = None
        runs[-1].append(cue)
        last = cue if cue.highlight else last
    for run in runs:
        words = tuple(Said(cue.highlight[1], cue.start, cue.end) for cue in run if cue.highlight)
        yield from [run[0]._replace(end=run[-1].end, words=words)] if words else run


def _unrolled(cues: list[Cue]) -> Iterator[Cue]:
    yield cues[0]
    shown = 0
    for before, cue in pairwise(cues):
        was_new, shown, tokens = not shown, _overlap(before, cue), cue.tokens()
        if _is_said_again(before, cue, was_new):
            shown = 0
        if shown == len(tokens) and len(set(cue.lines)) == 1 < len(cue.lines):
            shown -= len(cue.lines[-1].split()) * (cue.end - cue.start >= _GLIMPSE)
        if shown < len(tokens):
            yield cue._replace(lines=[" ".join(tokens[shown:])])


def _is_said_again(before: Cue, cue: Cue, was_new: bool) -> bool:
    """A line on its own is restated only while the screen rolls, or its sentence grows."""
    if len(cue.lines) > 1 or cue.end - cue.start < _GLIMPSE:
        return False
    is_twice = was_new and cue.lines == before.lines and cue.lines[0].endswith(_STOPS)
    return is_twice or (cue.start - before.end > _ADJACENT and cue.lines == before.lines[-1:])


def _overlap(before: Cue, cue: Cue) -> int:
    """How many of a cue's first words are the last lines of the one before."""
    ours, theirs = before.tokens(), cue.tokens()
    for start in accumulate((len(line.split()) for line in before.lines[:-1]), initial=0):
        if ours[start:] == theirs[: len(ours) - start]:
            return len(ours) - start
    return 0
