"""The application: it opens at once, scores behind a progress screen, and ends cleanly."""

import codecs
import gc
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from rich.console import Console
from rich.terminal_theme import TerminalTheme
from textual.app import ComposeResult, SystemCommand
from textual.binding import Binding, BindingType
from textual.screen import Screen
from textual.theme import Theme
from textual.worker import WorkerFailed

from medwer_engine.errors import InputError
from medwer_engine.support.textfile import file_stamp
from medwer_tui.app.background import in_thread, start
from medwer_tui.app.widgets.base import BaseApp, BaseScreen, Lines
from medwer_tui.job import Job
from medwer_tui.view.blocks import DARK, LIGHT

if TYPE_CHECKING:
    from medwer_tui.app.scene import Scene

_BAR = 44
_MOST_NAMED = 5
_MEGABYTE = 10**6


class Explorer(BaseApp):
    """Explores a job's corpus. `on_stage` is called each time that more of it is scored."""

    TITLE = "medwer-tui"
    CSS_PATH = "explorer.tcss"
    ALLOW_SELECT = False
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+c", "interrupt", "quit", show=False, priority=True, system=True)
    ]

    def __init__(self, job: Job, theme: str = "dark", on_stage: Callable[[], object] = int) -> None:
        # Under NO_COLOR, Textual keeps the terminal's own colours only if told so at the start.
        super().__init__(ansi_color=True if "NO_COLOR" in os.environ else None)
        self.job = job
        self._stopped_by: BaseException | None = None
        self._cleanup = ExitStack()
        # Textual prints a crash with its local variables, which hold patient text.
        self.error_console = Console(quiet=True)
        self.ansi_theme_dark, self.ansi_theme_light = DARK, LIGHT
        self.register_theme(_theme("dark", DARK, "#1f2530", panel="#3a4354", cursor="#2a3a55"))
        self.register_theme(_theme("light", LIGHT, "#edeff2", panel="#c3c9d3", cursor="#d6e4f9"))
        self.theme = f"ansi-{theme}" if self.no_color else f"medwer-{theme}"
        self._on_stage = on_stage
        self._progress = ProgressScreen(job.paths)

    @property
    def failure(self) -> BaseException | None:
        """The bad input, interrupt or crash that ended the explorer, if any did."""
        crash = self._exception  # Textual has no public way to learn what it caught.
        return self._stopped_by or (crash.error if isinstance(crash, WorkerFailed) else crash)

    def get_default_screen(self) -> Screen[None]:
        return self._progress

    def on_ready(self) -> None:
        start(self, self._open)

    def on_unmount(self) -> None:
        self._cleanup.close()

    def get_system_commands(self, screen: Screen[object]) -> Iterable[SystemCommand]:
        from medwer_tui.app.help import live_keys

        for key in live_keys(screen):
            run = partial(self.run_action, key.binding.action, key.node)
            yield SystemCommand(key.meaning.capitalize(), f"key: {key.name}", run)
        yield SystemCommand("Change the theme", "dark, light and others", self.action_change_theme)

    def action_command_palette(self) -> None:
        from medwer_tui.app.widgets.dialogs import Palette

        if not isinstance(self.screen, Palette):
            self.push_screen(Palette())

    def search_themes(self) -> None:
        from textual.theme import ThemeProvider

        from medwer_tui.app.widgets.dialogs import Palette

        self.push_screen(Palette(providers=[ThemeProvider], placeholder="Search for themes…"))

    def action_interrupt(self) -> None:
        if self.screen.is_modal:
            self.screen.dismiss(None)
        else:
            self._stopped_by = KeyboardInterrupt()
            self.exit()

    async def _open(self) -> None:
        scenes = self._scenes()
        try:
            scene = await in_thread(partial(next, scenes))
            from medwer_tui.app.workspace import Workspace

            self._progress.timer.stop()
            await self.push_screen(workspace := Workspace(self.job, scene))
            await workspace.has_rows.wait()  # Scoring the rest would slow the first down.
            while scene.is_partial:
                scene = await in_thread(partial(next, scenes))
                workspace.take_in(scene.standing)
        except InputError as error:
            self._stopped_by = error
            self.exit()

    def _scenes(self) -> Iterator["Scene"]:
        """One scene, or for a large corpus several, each with more of it scored."""
        from medwer_engine.evaluation.scoring import in_stages
        from medwer_engine.readers import ReadOptions
        from medwer_engine.stats.sampling import resampling_field
        from medwer_tui.app.scene import Scene

        reading = replace(self.job.reading or ReadOptions(), on_read=self._progress.count_text)
        corpus, settings, review = replace(self.job, reading=reading).read_all()
        review.open()  # An unwritable file must fail now, not at the first flag.
        self._cleanup.callback(review.close)
        self._progress.total = len(corpus)
        for stage, part in enumerate(
            in_stages(corpus, settings, self.job.jobs, self._progress.advance)
        ):
            scene = Scene(review.over(part), review, self.job.group_by, query=self.job.where)
            if not stage:
                resampling_field(scene.evaluation, self.job.group_by)
                scene = scene.first_with_matches()
            self._on_stage()
            yield scene


class ProgressScreen(BaseScreen[None]):
    """The first screen: what is being read, and how far that and the scoring have come."""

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
        self.timer = self.set_interval(0.2, self._draw)

    def count_text(self, characters: int) -> None:
        """Adds to the text that was read. Safe to call from any thread."""
        self._read += characters

    def advance(self, done: int) -> None:
        """Sets how many rows are scored. Safe to call from any thread."""
        self._done = done

    def _stage(self) -> tuple[str, float]:
        if self.total:
            return f"Scoring {self._done:,} of {self.total:,}", self._done / self.total
        read, size = self._read // _MEGABYTE, self._bytes // _MEGABYTE
        if not read:
            return "Reading", 0
        if not size:
            return f"Reading: {read:,} MB", 0
        return (f"Reading {read:,} of {size:,} MB", read / size) if read < size else ("Pairing", 1)

    def _draw(self) -> None:
        stage, share = self._stage()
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


def _theme(name: str, colours: TerminalTheme, surface: str, panel: str, cursor: str) -> Theme:
    red, green, yellow, blue = ("#" + bytes(colours.ansi_colors[n]).hex() for n in range(1, 5))
    return Theme(
        name=f"medwer-{name}",
        dark=name == "dark",
        primary=blue,
        accent=blue,
        error=red,
        success=green,
        warning=yellow,
        foreground=colours.foreground_color.hex,
        background=colours.background_color.hex,
        surface=surface,
        panel=panel,
        variables={
            "block-cursor-background": cursor,
            "block-cursor-foreground": colours.foreground_color.hex,
            "block-cursor-text-style": "none",
            "footer-background": surface,
            "footer-key-foreground": blue,
            "scrollbar": panel,
            "scrollbar-background": colours.background_color.hex,
        },
    )


def _shorten_collections() -> None:
    """Keys wait while the collector runs, so it leaves the scores out and runs in small steps."""
    gc.freeze()
    gc.set_threshold(5_000, 10, 1_000)


def _read_keys_in(encoding: str) -> None:
    """Textual takes keys for UTF-8, ends at the first that is not, and offers no hook."""
    if sys.platform != "win32":
        from textual.drivers import linux_driver

        decoder = partial(codecs.getincrementaldecoder(encoding), "replace")
        vars(linux_driver)["getincrementaldecoder"] = lambda _: decoder


def run_explorer(job: Job, theme: str) -> int:
    """Runs the explorer on the terminal. Gives its exit status, or raises its `failure`."""
    # Background threads hand the interpreter back sooner.
    sys.setswitchinterval(0.001)
    _read_keys_in(sys.stdout.encoding)
    explorer = Explorer(job, theme, _shorten_collections)
    # Textual draws on `sys.__stderr__`, which may be a log. Messages use `sys.stderr`.
    stderr, vars(sys)["__stderr__"] = sys.__stderr__, sys.stdout
    try:
        explorer.run()
    finally:
        vars(sys)["__stderr__"] = stderr
    if explorer.failure:
        raise explorer.failure
    return explorer.return_code or 0
