"""The pieces that screens and reports are made of, and how each role of text looks."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from rich.style import Style
from rich.terminal_theme import TerminalTheme
from rich.text import Text

from medwer_tui.view.safe import safe
from medwer_tui.view.widths import cell_len, clip, short_names

Fragment = tuple[str, str]
"""Text and its role, a key of `STYLES`."""
Line = list[Fragment]

CURSOR = " cursor"
"""Added to a role for text under the cursor."""
_BAR_WIDTH = 20
SEVERITY_MARKS = {"critical": "■", "major": "▲", "unrated": "◇", "minor": "·"}
NOTHING = "∅"


class Bar(NamedTuple):
    """A chart in a cell. All places are fractions of its width."""

    value: float
    interval: tuple[float, float] | None = None
    zero: float | None = None
    """Set for a difference, which is drawn as a point beside a zero line."""

    def as_text(self) -> str:
        """The chart in box-drawing characters."""
        if self.zero is None:
            full, half = divmod(max(round(self.value * _BAR_WIDTH * 2), self.value > 0), 2)
            return "━" * full + "╸" * half
        low, high = self.interval or (self.value, self.value)
        first, last, zero, point = (
            round(place * (_BAR_WIDTH - 1)) for place in (low, high, self.zero, self.value)
        )
        cells = ["─" if first <= at <= last else " " for at in range(_BAR_WIDTH)]
        cells[zero] = "┼" if low <= self.zero <= high else "│"
        cells[point] = "●"
        return "".join(cells)


class Cell(NamedTuple):
    """A table's cell: its text, and a role for its look."""

    text: str
    role: str = ""
    order: float | None = None
    """What a numeric column sorts by."""
    bar: Bar | None = None
    short: str = ""
    """For a column too narrow for the text."""
    among: Sequence[str] = ()
    """For a system's name: all the names, from which it must differ however it is cut."""

    def width(self, shorten: bool = False) -> int:
        """The width of the text or, with `shorten`, of its short form."""
        return cell_len((shorten and self.short) or self.text)

    def fragment(self, room: int) -> Fragment:
        """The form of the text that suits a column `room` wide."""
        if self.among:
            return short_names(self.among, room)[self.among.index(self.text)], self.role
        return self.short if self.short and self.width() > room else self.text, self.role


class Column(NamedTuple):
    """A table's column: its heading, and how it gives way on a narrow screen."""

    title: str
    explanation: str = ""
    numeric: bool = False
    stretch: int = 0
    """The column's share of spare width. A stretching column can also be squeezed."""
    width: int = 0
    """The width it would like, where the rows are too many to measure."""
    optional: int = 0
    """Columns leave a narrow screen in falling order of this; 0 always stays."""
    shorten: Callable[[str, int], str] = clip
    """Cuts a cell's text to a width."""
    short_title: str = ""
    """For a narrow screen."""
    short_width: int = 0
    """The width of its cells' short forms, if any has one."""
    least: int = 0
    """The width below which it is never squeezed."""


class TableRow(NamedTuple):
    """A row's cells, and what the explorer does with it."""

    cells: Sequence[Cell]
    query: str | None = None
    """The filter that opens the row's utterances."""
    explanation: str = ""
    system: int | None = None
    """The system that the row is about, if it is not the one in view."""


@dataclass(frozen=True)
class Table:
    """A table to show. `note` stands under its rows, and `empty` in their place."""

    title: str
    columns: Sequence[Column]
    rows: Sequence[TableRow]
    note: str = ""
    empty: str = "None."

    def without_optional(self, least: int) -> "Table":
        """The table without the columns whose `optional` is `least` or more."""
        return self.without(lambda column: column.optional >= least)

    def without(self, is_unwanted: Callable[[Column], bool]) -> "Table":
        """The table without some of its columns."""
        kept = [at for at, column in enumerate(self.columns) if not is_unwanted(column)]
        rows = [row._replace(cells=[row.cells[at] for at in kept]) for row in self.rows]
        return replace(self, columns=[self.columns[at] for at in kept], rows=rows)


@dataclass(frozen=True)
class Prose:
    """Paragraphs, under a title that may be empty."""

    title: str
    lines: Sequence[Line]


def merged(line: Line) -> Line:
    """The line with neighbours of one role as one fragment."""
    runs = groupby(line, itemgetter(1))
    return [("".join([text for text, _ in fragments]), role) for role, fragments in runs]


def plain(line: Line) -> str:
    """A line's text, without its roles."""
    return "".join(text for text, _ in line)


def width_of(line: Line) -> int:
    """A line's width in terminal cells."""
    return cell_len(plain(line))


def percent(rate: float | None, digits: int = 1) -> str:
    """A fraction as a percentage, or a dash for None."""
    return "–" if rate is None else f"{rate:.{digits}%}"


def rate_cell(rate: float | None, role: str = "", digits: int = 1) -> Cell:
    """A fraction as a cell that shows a percentage."""
    return Cell(percent(rate, digits), "muted" if rate is None else role, rate)


def count_cell(number: int, role: str = "") -> Cell:
    """A count as a cell, which is muted if it is zero."""
    return Cell(f"{number:,}", role if number else "muted", number)


def bar_cell(bar: Bar, role: str = "accent") -> Cell:
    """A chart as a cell."""
    return Cell(bar.as_text(), role, bar.value, bar)


# Every colour comes with a mark or a style of its own.
STYLES = {
    role: Style.parse(style)
    for role, style in {
        "": "none",
        "muted": "dim",
        "strong": "bold",
        "accent": "blue",
        "title": "bold blue",
        "good": "bold green",
        "notice": "yellow",
        "critical": "bold red",
        "major": "bold bright_yellow",
        "unrated": "cyan",
        "minor": "yellow",
        "term": "italic cyan",
        "lost": "magenta",
        "free": "dim",
        "forgiven": "italic green",
        "script": "italic underline green",
        "near": "italic underline yellow",
        "error": "underline yellow",
        "missed": "bold underline magenta",
        "in-critical": "bold underline red",
        "in-major": "bold underline bright_yellow",
    }.items()
}
STYLES |= {role + CURSOR: style + Style(reverse=True, dim=False) for role, style in STYLES.items()}


def _theme(background: str, foreground: str, colours: str) -> TerminalTheme:
    def rgb(code: str) -> tuple[int, int, int]:
        red, green, blue = bytes.fromhex(code)
        return red, green, blue

    *normal, orange = map(rgb, colours.split())
    return TerminalTheme(
        rgb(background), rgb(foreground), normal, [*normal[:3], orange, *normal[4:]]
    )


# The eight terminal colours, then the orange that stands in for bright yellow.
DARK = _theme("161a22", "d7dce5", "161a22 ff7080 8fcf9a e2c97e 7fb2f5 d99cf2 79cdd6 d7dce5 ffa657")
LIGHT = _theme("fcfcfa", "23272f", "23272f c4182f 23753a 806200 1a5fc0 8f35ad 0b7180 fcfcfa b84e00")


def rich_text(line: Iterable[Fragment]) -> Text:
    """A line as Rich text. Nothing reaches Rich or Textual otherwise, so none is read as markup."""
    return Text.assemble(*((safe(text), STYLES[role]) for text, role in line))
