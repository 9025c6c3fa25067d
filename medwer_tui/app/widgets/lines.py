"""Puts styled lines on screen."""

from collections.abc import Iterable, Sequence

from rich.segment import Segment
from rich.style import Style
from rich.text import Text
from textual.strip import Strip
from textual.widget import Widget
from textual.widgets import Static

from medwer_tui.view.blocks import Line
from medwer_tui.view.safe import safe
from medwer_tui.view.styles import STYLES, rich_text


class Lines(Static):
    """A few lines of text. With none, it takes no room."""

    _count = 0

    def show(self, lines: Iterable[Line]) -> None:
        texts = [rich_text(line) for line in lines if line]
        # Laying the screen out again would be most of the cost of moving the cursor.
        same_height = len(texts) == self._count and self.styles.text_wrap == "nowrap"
        self._count, self.display = len(texts), bool(texts)
        self.update(Text("\n").join(texts), layout=self.styles.is_auto_height and not same_height)


def choice_line(names: Sequence[str], chosen: int) -> Line:
    return [
        (f"● {name}  ", "title") if at == chosen else (f"{name}  ", "muted")
        for at, name in enumerate(names)
    ]


def strip(line: Line, base: Style) -> Strip:
    return Strip(Segment(safe(text), base + STYLES[role]) for text, role in line if text)


def tell(widget: Widget, message: str, warning: bool = False) -> None:
    widget.app.clear_notifications()
    widget.notify(safe(message), severity="warning" if warning else "information", markup=False)
