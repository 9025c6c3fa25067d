"""What the app and its widgets build on: keys, styled lines, toasts and the clock."""

from collections.abc import Iterable, Sequence

from rich.segment import Segment
from rich.style import Style
from rich.text import Text
from textual import events
from textual.app import App
from textual.binding import Binding
from textual.message import Message
from textual.screen import Screen, ScreenResultType
from textual.strip import Strip
from textual.widget import Widget
from textual.widgets import Static

from medwer_tui.view.blocks import STYLES, Line, rich_text
from medwer_tui.view.safe import safe


def key(keys: str, action: str, meaning: str, footer: str = "") -> Binding:
    """Declares a key for the help and the palette, and for the footer if it has a name there."""
    # With priority, a key's action runs before the next key is read. Otherwise quick typing
    # after `/` would be taken for commands, and `f` could overtake the `j` before it.
    return Binding(keys, action, footer or meaning, bool(footer), priority=True, tooltip=meaning)


class BaseApp(App[None]):
    """An application that knows when it was last used."""

    pressed_at = 0.0
    """When the key or click that is being handled arrived. It may have waited since."""

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key | events.MouseDown):
            self.pressed_at = max(self.pressed_at, event.time)
        await super().on_event(event)


class BaseScreen(Screen[ScreenResultType]):
    """A screen whose layout comes to rest after a resize."""

    def on_resize(self, event: events.Resize) -> None:
        # Each layout at a new size sends the screen another Resize, so two different sizes
        # in its queue would bring each other back for ever.
        if event.size != self.app.size:
            event.stop().prevent_default()


class Lines(Static):
    """A few lines of text. With none, it takes no room."""

    _count = 0

    def show(self, lines: Iterable[Line]) -> None:
        """Replaces the text with those of the lines that are not empty."""
        texts = [rich_text(line) for line in lines if line]
        # Laying the screen out again would be most of the cost of moving the cursor.
        same_height = len(texts) == self._count and self.styles.text_wrap == "nowrap"
        self._count, self.display = len(texts), bool(texts)
        self.update(Text("\n").join(texts), layout=self.styles.is_auto_height and not same_height)


def choice_line(names: Sequence[str], chosen: int) -> Line:
    """The names in a row, with the chosen one marked."""
    return [
        (f"● {name}  ", "title") if at == chosen else (f"{name}  ", "muted")
        for at, name in enumerate(names)
    ]


def to_strip(line: Line, base: Style) -> Strip:
    """A line as Textual draws it, over a base style."""
    return Strip(Segment(safe(text), base + STYLES[role]) for text, role in line if text)


def toast(widget: Widget, message: str, warning: bool = False) -> None:
    """Shows a message, in place of any earlier one."""
    widget.app.clear_notifications()
    widget.notify(safe(message), severity="warning" if warning else "information", markup=False)


def now() -> float:
    """The time by the clock that Textual stamps keys with."""
    return Message().time
