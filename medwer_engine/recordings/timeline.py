"""Which turns must follow which. Two people's turns that overlap may come in any order."""

from bisect import bisect_left, bisect_right
from math import inf

from medwer_engine.corpus.segment import Recording

_TICK = 1e-7
"""Keeps turns that start together, or have no length, in the order that they were given."""


class Timeline:
    def __init__(self, turns: Recording) -> None:
        times = [(turn.start, turn.end) for turn in turns]
        starts: list[float] = []
        ends: list[float] = []
        for start, end in times:
            if start is None or end is None or (starts and start < starts[-1] - 1):
                starts, ends = list(map(float, range(len(turns)))), [-inf] * len(turns)
                break
            starts.append(max(start, starts[-1] + _TICK) if starts else start)
            ends.append(end)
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

    def __init__(self, timeline: Timeline, size: int) -> None:
        self._timeline = timeline
        self.low = [0] * len(timeline.by_end)
        self.high = [size] * len(timeline.by_end)

    def push_later(self, turn: int, stop: int) -> None:
        """The turns that start after this one's end can take nothing before `stop`."""
        low = self.low
        for n in range(self._timeline.first_after[turn], len(low)):
            if low[n] >= stop:
                break
            low[n] = stop

    def push_earlier(self, turn: int, start: int) -> None:
        high, by_end = self.high, self._timeline.by_end
        for n in reversed(range(self._timeline.ended_before[turn])):
            if high[by_end[n]] <= start:
                break
            high[by_end[n]] = start
