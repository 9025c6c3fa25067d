"""Wraps a diff into lines, both sides in step. Lines are drawn only when asked for."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import zip_longest

from medwer_tui.view.blocks import CURSOR, Line
from medwer_tui.view.cells import cell_len, clip, pad
from medwer_tui.view.diff import Diff
from medwer_tui.view.names import short_names
from medwer_tui.view.shown_text import SPEAKER
from medwer_tui.view.turns import Caption, Margin

DIVIDER = "│ "
_LONGEST_LABEL = 16
_NO_MARGIN = Margin()


def _items(diff: Diff, shown: Sequence[range]) -> Iterator[int]:
    """The columns to show, in order. A negative number stands for that many folded ones."""
    done = 0
    for part in [*shown, range(len(diff.columns), 0)]:
        if part.start > done:
            yield done - part.start
        yield from part
        done = part.stop


def _item_fragments(diff: Diff, side: int, item: int) -> Line:
    return diff.fragments(side, item) if item >= 0 else [(f"⋯ {-item:,} words ⋯ ", "muted")]


def flowed(diff: Diff, shown: Sequence[range], side: int) -> Line:
    """One side as running text, for media that wrap it themselves."""
    return [piece for item in _items(diff, shown) for piece in _item_fragments(diff, side, item)]


class Layout:
    """A diff wrapped to a width: side by side, or stacked word over word."""

    def __init__(
        self,
        diff: Diff,
        shown: Sequence[range],
        width: int,
        stacked: bool,
        margin: Margin = _NO_MARGIN,
    ) -> None:
        """Each turn starts a line, with its time and speaker in the margin."""
        self.diff = diff
        self.width = width
        self.margin = margin
        width -= margin.width
        self.stacked = stacked or len(diff.sides) > 2
        self._labels = short_names([side.label for side in diff.sides], _LONGEST_LABEL)
        self._gutter = max(map(cell_len, self._labels)) + 2 if self.stacked else 0
        self.pane = max(4, width - self._gutter if self.stacked else (width - len(DIVIDER)) // 2)
        self._height = len(diff.sides) + 1 if self.stacked else 1
        self._widths = diff.widths
        if self.stacked:
            self._widths = [self._stacked_widths()]
        self._rows = self._wrap(list(_items(diff, shown)))
        self._starts: list[int] = []
        for row in self._rows:
            first = next((item for item in row if item >= 0), None)
            self._starts.append((self._starts or [0])[-1] if first is None else first)

    def __len__(self) -> int:
        return len(self._rows) * self._height - self.stacked

    def lines_of(self, column: int) -> range:
        """The lines that show a column."""
        row = max(0, bisect_right(self._starts, column) - 1)
        return range(row * self._height, (row + 1) * self._height - self.stacked)

    def reference_lines(self) -> range:
        """The lines that show the reference."""
        return range(0, len(self), self._height)

    def last_top(self, room: int) -> int:
        """How far to scroll at most, so that no hypothesis is cut off from its reference."""
        lines = self.reference_lines()
        return next((y for y in lines if y + room >= len(self)), max(0, len(self) - room))

    def column_at(self, x: int, y: int) -> int | None:
        """The column drawn at a point, if any. A fold is negative."""
        x -= self.margin.width
        side = int(not self.stacked and x >= self.pane)
        x -= self._gutter + side * (self.pane + len(DIVIDER))
        for item in self._rows[y // self._height] if y < len(self) else ():
            x -= self._width(side, item)
            if x < 0:
                return item
        return None

    def line(self, y: int, cursor: range = range(0), is_top: bool = False) -> Line:
        """Draws line `y`. The top line on a screen names its turn, even if that began above."""
        row, side = divmod(y, self._height)
        if side == len(self.diff.sides):
            return []
        caption = Caption() if side else self._caption(row, is_top)
        line = [(self.margin.text(caption), SPEAKER)] if self.margin.width else []
        if self.stacked:
            line.append((pad(self._labels[side], self._gutter), "muted"))
            return line + self._draw(row, side, cursor)
        return [*line, *self._draw(row, 0, cursor), (DIVIDER, "muted"), *self._draw(row, 1, cursor)]

    def _caption(self, row: int, is_top: bool) -> Caption:
        turn = self.diff.turn_at(self._starts[row])
        is_new = not row or turn != self.diff.turn_at(self._starts[row - 1])
        return self.diff.captions[turn] if is_new or is_top else Caption()

    def _stacked_widths(self) -> list[int]:
        """The widest token of each column, with a space even after the 500 of 500mg."""
        widths = [list(own) for own in self.diff.widths]
        for number, side in enumerate(self.diff.sides):
            for at, column in enumerate(self.diff.columns):
                if column[number] >= 0 and not side.tails[column[number]].endswith(" "):
                    widths[number][at] += 1
        return list(map(max, *widths))

    def _width(self, side: int, item: int) -> int:
        if item < 0:
            return len(_item_fragments(self.diff, side, item)[0][0])
        return self._widths[0 if self.stacked else side][item]

    def _wrap(self, sequence: list[int]) -> list[list[int]]:
        rows: list[list[int]] = [[]]
        sides = range(len(self._widths))
        used = [0 for _ in sides]
        turn = None
        for phrase in self._phrases(sequence):
            if phrase[0] >= 0:
                turn, previous = self.diff.turn_at(phrase[0]), turn
                if previous not in (None, turn):
                    rows.append([])
                    used = [0 for _ in sides]
            needs = [sum(self._width(side, item) for item in phrase) for side in sides]
            parts = [(phrase, needs)]
            if max(needs) > self.pane:
                parts = [([item], [self._width(side, item) for side in sides]) for item in phrase]
            for part, needs in parts:
                used = [have + need for have, need in zip(used, needs, strict=True)]
                if max(used) > self.pane and rows[-1]:
                    rows.append([])
                    used = needs
                rows[-1] += part
        return rows

    def _phrases(self, sequence: list[int]) -> Iterator[list[int]]:
        """Runs of columns that should share a line."""
        glued = {
            at
            for number, side in enumerate(self.diff.sides)
            for at, column in enumerate(self.diff.columns)
            if column[number] in side.unbroken
        }
        phrase, turn_at = [], self.diff.turn_at
        for item, following in zip_longest(sequence, sequence[1:]):
            phrase.append(item)
            if item not in glued or following is None or turn_at(item) != turn_at(following):
                yield phrase
                phrase = []

    def _draw(self, row: int, side: int, cursor: range) -> Line:
        line: Line = []
        used = 0
        for item in self._rows[row]:
            start = used
            for text, role in _item_fragments(self.diff, side, item):
                text = clip(text, self.pane - used) if text != " " or used < self.pane else ""
                used += cell_len(text)
                under_cursor = item in cursor and role != SPEAKER and (role or item + 1 in cursor)
                line.append((text, role + CURSOR if under_cursor else role))
            if self.stacked:
                spaces = min(start + self._width(side, item), self.pane) - used
                line.append((" " * spaces, ""))
                used += max(spaces, 0)
        return [*line, (" " * (self.pane - used), "")]
