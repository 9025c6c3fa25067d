"""The shape of a report, whatever its format."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from medwer_tui.view.blocks import Line, Prose, Table


@dataclass(frozen=True)
class Passage:
    """Part of a pair, aligned, with what a reader needs to judge it."""

    heading: Line
    context: str
    sides: Sequence[tuple[str, Line]]
    """Each with its label."""
    notes: Sequence[Line]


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


Block = Table | Prose | Passage | Facts | Example | Blanks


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
