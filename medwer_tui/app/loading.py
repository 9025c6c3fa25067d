"""The first screen: what is being read, and how far that and the scoring have come."""

from collections.abc import Sequence
from pathlib import Path
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from medwer_engine.support.textfile import file_stamp
from medwer_tui.app.widgets.lines import Lines
from medwer_tui.app.widgets.steady import SteadyScreen

_BAR = 44
_MOST_NAMED = 5
_MEGABYTE = 10**6


class LoadingScreen(SteadyScreen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("q", "app.quit", "quit")]

    def __init__(self, paths: Sequence[str]) -> None:
        super().__init__()
        self.total = 0
        self._done = self._read = 0
        self._bytes = _size_of(paths)
        self._names = [Path(path).name for path in paths]
        if len(paths) > _MOST_NAMED:
            self._names[_MOST_NAMED - 1 :] = [f"and {len(paths) - _MOST_NAMED + 1:,} more"]

    def compose(self) -> ComposeResult:
        yield Lines()

    def on_mount(self) -> None:
        self._draw()
        self._timer = self.set_interval(0.2, self._draw)

    def stop(self) -> None:
        self._timer.stop()

    def count_text(self, characters: int) -> None:
        """This and `advance` are safe to call from any thread."""
        self._read += characters

    def advance(self, done: int) -> None:
        self._done = done

    def _progress(self) -> tuple[str, float]:
        if self.total:
            return f"Scoring {self._done:,} of {self.total:,}", self._done / self.total
        read, size = self._read // _MEGABYTE, self._bytes // _MEGABYTE
        if not read:
            return "Reading", 0
        if not size:
            return f"Reading: {read:,} MB", 0
        return (f"Reading {read:,} of {size:,} MB", read / size) if read < size else ("Pairing", 1)

    def _draw(self) -> None:
        stage, share = self._progress()
        filled = int(_BAR * share)
        self.query_one(Lines).show(
            [
                [("medwer-tui", "title")],
                [("  ".join(self._names), "muted")],
                [("━" * filled, "accent"), ("─" * (_BAR - filled), "muted")],
                [(f"{stage:<{_BAR - 6}}", ""), ("q", "accent"), (" quit", "muted")],
            ]
        )


def _size_of(paths: Sequence[str]) -> int:
    """0 where the text's cannot be told beforehand: that of a folder, a pipe or a gzip file."""
    stamps = [None if path.lower().endswith(".gz") else file_stamp(path) for path in paths]
    return sum(stamp[0] for stamp in stamps if stamp) if all(stamps) else 0
