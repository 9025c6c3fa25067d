"""The aligned texts, drawn a line at a time, with a cursor that moves between differences."""

from collections.abc import Callable, Iterable, Sequence
from typing import ClassVar, NamedTuple

from textual import events
from textual.binding import BindingType
from textual.geometry import Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip

from medwer_tui.app.widgets.base import key, to_strip
from medwer_tui.view.blocks import Line
from medwer_tui.view.diff import DIVIDER, Diff, Layout, Stop
from medwer_tui.view.timeline import Margin
from medwer_tui.view.widths import clip_middle, clip_start, pad

_QUIET = {"": "muted", "term": "muted", "accent": "muted", "forgiven": "muted"}
_CONTEXT_LABEL = "previous: "
_FOLDS_FROM = 80
_WANTED: dict[str, Callable[[Stop], bool]] = {
    "difference": lambda stop: True,
    "error": lambda stop: stop.is_error,
    "match": lambda stop: stop.is_match,
    "finding": lambda stop: stop.is_rated,
}


class Neighbours:
    """The turns before and after a pair, which fill the room that it leaves."""

    def __init__(
        self, before: Iterable[Layout] = (), after: Iterable[Layout] = (), context: str = ""
    ) -> None:
        """Turns come nearest first, and are taken lazily. A `context` replaces those before."""
        self._context = context
        self._layouts = iter(() if context else before), iter(after)
        self._lines: list[list[tuple[Layout, int]]] = [[], []]

    def around(self, own: int, room: int, width: int) -> tuple[list[Line], list[Line]]:
        """The lines above and below `own` lines. An answer keeps its question however long."""
        spare = max(room - own, 1 if room > 2 else 0)
        most_above = len(self._taken(0, spare)) or bool(self._context and spare)
        above = min(most_above, max((spare + 1) // 2, spare - len(self._taken(1, spare))))
        below = _drawn(self._taken(1, spare - above))
        if self._context and above:
            shown = clip_start(self._context, max(width - len(_CONTEXT_LABEL), 1))
            return [[(_CONTEXT_LABEL + shown, "muted")]], below
        return _drawn(self._taken(0, above)[::-1]), below

    def _taken(self, side: int, count: int) -> list[tuple[Layout, int]]:
        lines = self._lines[side]
        while len(lines) < count and (layout := next(self._layouts[side], None)) is not None:
            lines += [(layout, y) for y in layout.reference_lines()[:: 1 if side else -1]]
        return lines[:count]


def _drawn(lines: Sequence[tuple[Layout, int]]) -> list[Line]:
    return [
        [(text, _QUIET.get(role, role)) for text, role in layout.line(y, is_top=not at)]
        for at, (layout, y) in enumerate(lines)
    ]


class DiffOptions(NamedTuple):
    """How a pair is shown: as the protocol's tokens, word over word, with stretches folded."""

    protocol: bool = False
    stacked: bool = False
    folded: bool = True


def lay_out(diff: Diff, options: DiffOptions, width: int, margin: Margin) -> Layout:
    """Wraps a diff to a width. Only a long one is folded."""
    size = len(diff.columns)
    shown = diff.folded() if options.folded and size > _FOLDS_FROM else [range(size)]
    return Layout(diff, shown, width, options.stacked, margin)


def word_stop(diff: Diff, start: int, stop: int) -> Stop | None:
    """A cursor on a range of the reference's tokens, if there are any. A difference is itself."""
    own = [at for at, column in enumerate(diff.columns) if max(0, start) <= column[0] < stop]
    if not own:
        return None
    columns = range(own[0], own[-1] + 1)
    heard = [diff.columns[at][-1] for at in columns if diff.columns[at][-1] >= 0] or [0, -1]
    ref = range(max(0, start), diff.columns[own[-1]][0] + 1)
    words = Stop(columns, ref, range(heard[0], heard[-1] + 1), is_error=False)
    return next((known for known in diff.stops if known.columns == columns), words)


class DiffView(ScrollView, can_focus=True):
    """Draws a `Layout`, with a cursor on one of its differences."""

    BINDINGS: ClassVar[list[BindingType]] = [
        key("down,j", "scroll_down", "scroll down"),
        key("up,k", "scroll_up", "scroll up"),
    ]

    class Moved(Message):
        """The cursor was placed."""

    def __init__(self) -> None:
        super().__init__()
        self.wrapped: Layout | None = None
        self.stop: Stop | None = None
        """Under the cursor: one of the diff's stops, or else words of the reference."""
        self._neighbours = Neighbours()
        self._above: list[Line] = []
        self._below: list[Line] = []
        """Lines that stay where they are while the pair scrolls."""

    def show(
        self, wrapped: Layout | None, cursor: Stop | None = None, around: Neighbours | None = None
    ) -> None:
        """Replaces the text."""
        self.wrapped, self._neighbours = wrapped, around or Neighbours()
        self._share_room()
        self.scroll_to(y=0, animate=False, immediate=True, force=True)
        self._place(cursor)

    def step(self, direction: int, wanted: str, wrap: bool = True) -> bool:
        """Goes to the next stop of the wanted kind, and says whether there was one."""
        stops = self.wrapped.diff.stops if self.wrapped else []
        if self.stop is None:
            start = -1 if direction > 0 else len(stops)
        elif self.stop in stops:
            start = stops.index(self.stop)
        else:
            start = sum(stop.columns.start < self.stop.columns.start for stop in stops)
            start -= direction > 0
        for distance in range(1, len(stops) + 1):
            laps, at = divmod(start + direction * distance, len(stops))
            if _WANTED[wanted](stops[at]) and (wrap or not laps):
                self._place(stops[at])
                return True
        return False

    def step_word(self, direction: int) -> None:
        """Goes to the next word of the reference, whether or not it differs."""
        if self.wrapped:
            diff, at = self.wrapped.diff, 0
            if self.stop:
                reach = diff.reach(self.stop)
                # From a difference of several words, each of them is visited.
                is_inside = len(reach) > 1 or not reach
                at = reach.start + (-1 if direction < 0 else 0 if is_inside else 1)
            self._place(word_stop(diff, at, at + 1) or self.stop)

    def extend(self, words: int) -> None:
        """Takes in more words of the reference after the cursor, or fewer."""
        if self.wrapped and self.stop:
            reach = self.wrapped.diff.reach(self.stop)
            stop = max(reach.start + 1, reach.stop + words)
            self._place(word_stop(self.wrapped.diff, reach.start, stop) or self.stop)

    @property
    def is_cursor_in_a_fold(self) -> bool:
        """Whether folding would hide any of its words."""
        if not self.wrapped or not self.stop or len(self.wrapped.diff.columns) <= _FOLDS_FROM:
            return False
        columns, shown = self.stop.columns, self.wrapped.diff.folded()
        return not any(part.start <= columns.start and columns.stop <= part.stop for part in shown)

    def enter(self, direction: int, wanted: str) -> None:
        """Goes to the first such place, coming from one end."""
        self._place(None)
        self.step(direction, wanted)

    def on_resize(self) -> None:
        self._share_room()
        self._reveal()

    def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        if self.wrapped and offset and offset.y >= len(self._above):
            y = self.scroll_offset.y + offset.y - len(self._above)
            column = self.wrapped.column_at(offset.x, y)
            if column is not None and column >= 0:
                diff = self.wrapped.diff
                hits = [stop for stop in diff.stops if column in stop.columns]
                word = diff.columns[column][0]
                self._place(hits[-1] if hits else word_stop(diff, word, word + 1) or self.stop)

    def render_line(self, y: int) -> Strip:
        line: Line = []
        top = len(self._above)
        if y < top:
            line = self._above[y]
        elif wrapped := self.wrapped:
            at = self.scroll_offset.y + y - top
            if at < len(wrapped):
                line = wrapped.line(at, self.stop.columns if self.stop else range(0), y == top)
            elif at - len(wrapped) < len(self._below):
                line = self._below[at - len(wrapped)]
        return to_strip(line, self.rich_style).crop_extend(0, self.size.width, self.rich_style)

    def _share_room(self) -> None:
        self._above, self._below, size = [], [], 0
        if (wrapped := self.wrapped) is not None:
            header = [] if wrapped.stacked else [_header(wrapped)]
            size, room = len(wrapped), self.size.height - len(header)
            above, self._below = self._neighbours.around(size, room, wrapped.width)
            self._above, room = header + above, room - len(above)
            size = wrapped.last_top(room) + room
        self.virtual_size = Size(0, size + len(self._above))

    def _place(self, cursor: Stop | None) -> None:
        self.stop = cursor
        self._reveal()
        self.refresh()
        self.post_message(self.Moved())

    def _reveal(self) -> None:
        if self.wrapped and self.stop:
            lines = self.wrapped.lines_of(self.stop.columns.start)
            room, top = self.size.height - len(self._above), self.scroll_offset.y
            if lines.start < top or lines.stop > top + room:
                step = self.wrapped.reference_lines().step
                lead = (room - len(lines)) // 2 // step * step
                self.scroll_to(
                    y=lines.start - max(lead, 0), animate=False, immediate=True, force=True
                )


def _header(wrapped: Layout) -> Line:
    names = (
        pad(clip_middle(side.label, wrapped.pane), wrapped.pane) for side in wrapped.diff.sides
    )
    return [(" " * wrapped.margin.width + DIVIDER.join(names), "muted")]
