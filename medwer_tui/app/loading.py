"""The first screen: what is being read, and how far the scoring has come."""

from collections.abc import Sequence
from pathlib import Path
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.screen import Screen

from medwer_tui.app.widgets.lines import Lines

_BAR = 44


class LoadingScreen(Screen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("q", "app.quit", "quit")]

    def __init__(self, paths: Sequence[str]) -> None:
        super().__init__()
        self.total = 0
        self._done = 0
        self._names = "  ".join(Path(path).name for path in paths)

    def compose(self) -> ComposeResult:
        yield Lines()

    def on_mount(self) -> None:
        self._draw()
        self._timer = self.set_interval(0.2, self._draw)

    def on_screen_suspend(self) -> None:
        if self._done:
            self._timer.stop()

    def advance(self, done: int) -> None:
        """Safe to call from any thread."""
        self._done = done

    def _draw(self) -> None:
        filled = _BAR * self._done // (self.total or 1)
        stage = f"Scoring {self._done:,} of {self.total:,}" if self.total else "Reading"
        self.query_one(Lines).show(
            [
                [("medwer-tui", "title")],
                [(self._names, "muted")],
                [("━" * filled, "accent"), ("─" * (_BAR - filled), "muted")],
                [(f"{stage:<{_BAR - 6}}", ""), ("q", "accent"), (" quit", "muted")],
            ]
        )
