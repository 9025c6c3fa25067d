"""The document model: the shape of a report, whatever its format."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from medwer_tui.view.blocks import Line, Prose, Table

Side = TypeVar("Side")
"""A `Line`, or one that is already written in a format."""


@dataclass(frozen=True)
class AlignedText(Generic[Side]):
    """Part of a pair, aligned, with what a reader needs to judge it."""

    heading: Line
    context: str
    sides: Sequence[tuple[str, Side]]
    """Each with its label."""
    notes: Sequence[Line]

    def written(self, write: Callable[[Side], str]) -> "AlignedText[str]":
        """The pair with each side put through `write`."""
        sides = [(label, write(side)) for label, side in self.sides]
        return AlignedText(self.heading, self.context, sides, self.notes)


@dataclass(frozen=True)
class Facts:
    """Lines that each have a label."""

    lines: Sequence[tuple[str, Line]]


@dataclass(frozen=True)
class Example:
    """One finding, in words that need no legend."""

    severity: str
    heading: Line
    place: str
    facts: Facts


@dataclass(frozen=True)
class Blanks:
    """Labelled lines to fill in by hand."""

    labels: Sequence[str]


Block = Table | Prose | AlignedText[Line] | Facts | Example | Blanks


@dataclass(frozen=True)
class Section:
    """Blocks under a title, after the sentence in `lead`."""

    title: str
    blocks: Iterable[Block | str]
    """A string is a block that is already in the document's format."""
    lead: str = ""
    look: str = ""
    """On the first page, `answer` or `failed` sets it in a box."""


@dataclass(frozen=True)
class Document:
    """What each format's writer takes."""

    title: str
    subtitle: str
    body: Sequence[Section]
    first_page: Sequence[Section] = ()
    """It stands alone."""
    detail: Iterable[Section] = ()
    """Folded where the format can fold. Each is made as it is written, and then dropped."""


DETAIL = "Detail"
CODE = "code"
"""The role of a hash, which HTML sets in type of fixed width."""
