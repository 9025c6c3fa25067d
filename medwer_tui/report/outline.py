"""The shape of a report, whatever its format."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from medwer_tui.view.blocks import Line, Prose, Table

Side = TypeVar("Side")
"""A `Line`, or one that is already written in a format."""


@dataclass(frozen=True)
class Passage(Generic[Side]):
    """Part of a pair, aligned, with what a reader needs to judge it."""

    heading: Line
    context: str
    sides: Sequence[tuple[str, Side]]
    """Each with its label."""
    notes: Sequence[Line]

    def written(self, write: Callable[[Side], str]) -> "Passage[str]":
        sides = [(label, write(side)) for label, side in self.sides]
        return Passage(self.heading, self.context, sides, self.notes)


@dataclass(frozen=True)
class Facts:
    """Lines that each have a label."""

    lines: Sequence[tuple[str, Line]]


@dataclass(frozen=True)
class Example:
    """One finding, in words that need no legend."""

    heading: Line
    place: str
    facts: Facts


@dataclass(frozen=True)
class Blanks:
    """To fill in by hand."""

    labels: Sequence[str]


Block = Table | Prose | Passage[Line] | Facts | Example | Blanks


@dataclass(frozen=True)
class Section:
    title: str
    blocks: Iterable[Block | str]
    """A string is a block that is already in the document's format."""
    lead: str = ""


@dataclass(frozen=True)
class Document:
    title: str
    subtitle: str
    body: Sequence[Section]
    front: Sequence[Section] = ()
    """A first page that stands alone."""
    detail: Iterable[Section] = ()
    """Folded where the format can fold. Each is made as it is written, and then dropped."""


DETAIL = "Detail"
CODE = "code"
"""The role of a hash, which HTML sets in type of fixed width."""
