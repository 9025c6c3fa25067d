"""The things that detectors compare: terms, quantities, sides, answers."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from operator import itemgetter
from typing import Any, Generic, NamedTuple, TypeVar

from medwer_engine.support.spans import Range

T = TypeVar("T")
Placed = TypeVar("Placed", bound=tuple[Any, ...])

_start, _stop = itemgetter(0), itemgetter(1)


class Item(NamedTuple, Generic[T]):
    """A range of one side's tokens that names one such thing."""

    start: int
    stop: int
    name: str
    """Equal for items that say the same."""
    group: str
    """Equal for items that can take each other's place."""
    about: T

    @property
    def at(self) -> Range:
        return self.start, self.stop


class Change(NamedTuple, Generic[T]):
    """Lost without `hyp`, invented without `ref`. With equal names, respelled or only moved."""

    ref: Item[T] | None
    hyp: Item[T] | None
    echoed: bool = False
    """The other side says the same close by, so this was a repeat or a stutter."""


class Misattributed(NamedTuple):
    """A reference token, and the hypothesis token for it that is given to someone else."""

    ref: int
    stop: int
    hyp: int
    said_by: str
    given_to: str
    fault: str
    """`merged` or `swapped`, if most of this speaker's words share its fate."""
    label: str = ""
    """The recogniser's own name for `given_to`, if it has another."""


def overlapping(placed: Sequence[Placed], start: int, stop: int) -> Sequence[Placed]:
    """Of things in order that each open with their start and stop, those in a range."""
    first = bisect_right(placed, start, key=_stop)
    return placed[first : bisect_left(placed, stop, first, key=_start)]
