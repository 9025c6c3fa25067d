"""The shape of a report, whatever its format."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from medwer_tui.view.blocks import Line, Prose, Table
from medwer_tui.view.diff import Diff


@dataclass(frozen=True)
class Passage:
    """Part of a pair, aligned, with what a reader needs to judge it."""

    heading: Line
    context: str
    diff: Diff
    shown: list[range]
    """The columns of `diff` to show; the rest fold."""
    notes: list[Line] = field(default_factory=list)


@dataclass(frozen=True)
class Section:
    title: str
    blocks: Sequence[Table | Prose | Passage]
    lead: str = ""


@dataclass(frozen=True)
class Document:
    title: str
    subtitle: str
    sections: Sequence[Section]
