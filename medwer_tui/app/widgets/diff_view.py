"""The aligned texts, drawn a line at a time, with a cursor that moves between differences."""

from collections.abc import Callable
from typing import ClassVar, NamedTuple

from textual import events
from textual.binding import BindingType
from textual.geometry import Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip

from medwer_tui.app.keys import key
from medwer_tui.app.widgets.lines import strip
from medwer_tui.view.blocks import Line
from medwer_tui.view.cells import pad
from medwer_tui.view.diff import Diff, Stop
from medwer_tui.view.layout import DIVIDER, Layout

_FOLDS_FROM = 80
_WANTED: dict[str, Callable[[Stop], bool]] = {
    "difference": lambda stop: True,
    "error": lambda stop: stop.is_error,
    "match": lambda stop: stop.is_match,
    "finding": lambda stop: stop.finding is not None,
}


class Look(NamedTuple):
    protocol: bool = False
    stacked: bool = False
    folded: bool = True


def lay_out(diff: Diff, look: Look, width: int) -> Layout:
    size = len(diff.columns)
    shown = diff.folded() if look.folded and size > _FOLDS_FROM else [range(size)]
    return Layout(diff, shown, width, look.stacked)


class DiffView(ScrollView, can_focus=True):
    BINDINGS: ClassVar[list[BindingType]] = [
        key("down,j", "scroll_down", "scroll down"),
        key("up,k", "scroll_up", "scroll up"),
    ]

    class Moved(Message):
        pass

    def __init__(self) -> None:
        super().__init__()
        self.wrapped: Layout | None = None
        self._cursor: int | None = None

    @property
    def stop(self) -> Stop | None:
        if self.wrapped is None or self._cursor is None:
            return None
        return self.wrapped.diff.stops[self._cursor]

    def show(self, wrapped: Layout | None, cursor: int | None = None) -> None:
        self.wrapped = wrapped
        self.virtual_size = Size(0, len(wrapped) + self._header if wrapped else 0)
        self.scroll_to(y=0, animate=False, immediate=True, force=True)
        self._place(cursor)

    def step(self, direction: int, wanted: str) -> None:
        stops = self.wrapped.diff.stops if self.wrapped else []
        start = self._cursor if self._cursor is not None else -1 if direction > 0 else 0
        for distance in range(1, len(stops) + 1):
            at = (start + direction * distance) % len(stops)
            if _WANTED[wanted](stops[at]):
                self._place(at)
                return

    def on_resize(self) -> None:
        self._reveal()

    def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        if self.wrapped and offset and offset.y >= self._header:
            y = self.scroll_offset.y + offset.y - self._header
            column = self.wrapped.column_at(offset.x, y)
            hits = [at for at, stop in enumerate(self.wrapped.diff.stops) if column in stop.columns]
            if hits:
                self._place(hits[-1])

    def render_line(self, y: int) -> Strip:
        line: Line = []
        if wrapped := self.wrapped:
            at = self.scroll_offset.y + y - self._header
            if y < self._header:
                ref, hyp = (pad(side.label, wrapped.pane) for side in wrapped.diff.sides)
                line = [(ref + DIVIDER + hyp, "muted")]
            elif at < len(wrapped):
                line = wrapped.line(at, self.stop.columns if self.stop else range(0))
        return strip(line, self.rich_style).crop_extend(0, self.size.width, self.rich_style)

    @property
    def _header(self) -> int:
        return int(self.wrapped is not None and not self.wrapped.stacked)

    def _place(self, cursor: int | None) -> None:
        self._cursor = cursor
        self._reveal()
        self.refresh()
        self.post_message(self.Moved())

    def _reveal(self) -> None:
        if self.wrapped and self.stop:
            lines = self.wrapped.lines_of(self.stop.columns.start)
            room, top = self.size.height - self._header, self.scroll_offset.y
            if lines.start < top or lines.stop > top + room:
                lead = (room - len(lines)) // 2 // len(lines) * len(lines)
                self.scroll_to(
                    y=lines.start - max(lead, 0), animate=False, immediate=True, force=True
                )
