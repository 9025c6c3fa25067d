"""Finds a place again in a sequence that was edited, and never takes a look-alike for it.

It serves words in a text and rows in a corpus. A place is known by the shortest stretch on each
side that no twin shares, so either side can be edited.
"""

import hashlib
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

_BEFORE, _AFTER = "<", ">"
_DEEPEST = 64
_RIVALS = 3


def digest(parts: Iterable[str]) -> str:
    return hashlib.blake2s("\n".join(parts).encode(), digest_size=5).hexdigest()


class Signs(NamedTuple):
    """A sign reads `<3:digest`: its side, how far it reaches (0 is the edge), and what is there."""

    own: Sequence[str] = ()
    rivals: Sequence[str] = ()
    """The far sides of the nearest twins. Cutting out a stretch can give one of them our sign."""
    rank: int = 0
    twins: int = 1


class Twins:
    """The places in `items` that hold the same `size` items."""

    def __init__(self, items: Sequence[str], starts: list[int], size: int, least: int) -> None:
        self.starts = starts
        self._items, self._size, self._least = items, size, least
        self._indexes: dict[tuple[str, int], dict[str, list[int]]] = {}

    def signs(self, start: int) -> Signs:
        rank = bisect_left(self.starts, start)
        own = list(filter(None, (self._sign(start, side) for side in (_BEFORE, _AFTER))))
        if len(self.starts) == 1:
            return Signs([sign for sign in own if not _is_edge(sign)] or own)
        rivals = [self._sign(at, _BEFORE) for at in self.starts[max(0, rank - _RIVALS) : rank]]
        rivals += [self._sign(at, _AFTER) for at in self.starts[rank + 1 : rank + 1 + _RIVALS]]
        return Signs(own, list(filter(None, rivals)), rank, len(self.starts))

    def find(self, signs: Signs) -> int | None:
        if not signs.own:  # Amid a long run of repeats, only counting is left.
            return self.starts[signs.rank] if len(self.starts) == signs.twins else None
        matches = [self._matching(sign) for sign in signs.own]
        if len(matches) == 2 and len(both := set(matches[0]) & set(matches[1])) == 1:
            return both.pop()
        taken = {at for sign in signs.rivals for at in self._matching(sign)}
        found = [
            (sign, places[0])
            for sign, places in zip(signs.own, matches, strict=True)
            if len(places) == 1 and places[0] not in taken
        ]
        if len(found) == 2:
            found = [(sign, at) for sign, at in found if not _is_edge(sign)]
        return found[0][1] if len(found) == 1 else None

    def _sign(self, start: int, side: str) -> str:
        room = start if side == _BEFORE else len(self._items) - start - self._size
        depth = min(self._least, room)
        while depth <= _DEEPEST:
            sign = self._read(start, side, depth)
            if len(self.starts) == 1 or len(self._matching(sign)) == 1:
                return sign
            depth *= 2
        return ""

    def _read(self, start: int, side: str, depth: int) -> str:
        reach, stop = depth or 1, start + self._size
        cut = slice(max(0, start - reach), start) if side == _BEFORE else slice(stop, stop + reach)
        return f"{side}{depth}:{digest([*self._items[cut], ''])}"

    def _matching(self, sign: str) -> list[int]:
        side, depth = sign[0], int(sign[1:].partition(":")[0])
        if (side, depth) not in self._indexes:
            index = defaultdict(list)
            for start in self.starts:
                index[self._read(start, side, depth)].append(start)
            self._indexes[side, depth] = index
        return self._indexes[side, depth].get(sign, [])


def _is_edge(sign: str) -> bool:
    return sign[1] == "0"
