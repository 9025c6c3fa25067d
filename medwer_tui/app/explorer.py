"""The application: it opens at once, scores behind a progress screen, and ends cleanly."""

import codecs
import gc
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, ClassVar

from rich.console import Console
from textual.app import SystemCommand
from textual.binding import Binding, BindingType
from textual.screen import Screen
from textual.worker import WorkerFailed

from medwer_engine.errors import InputError
from medwer_tui.app.attended import AttendedApp
from medwer_tui.app.background import in_thread, start
from medwer_tui.app.loading import LoadingScreen
from medwer_tui.app.themes import THEMES
from medwer_tui.job import Job
from medwer_tui.view.styles import DARK, LIGHT

if TYPE_CHECKING:
    from medwer_tui.app.scene import Scene


class Explorer(AttendedApp):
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
        self.failure: BaseException | None = None
        self.cleanup = ExitStack()
        # Textual prints a crash with its local variables, which hold patient text.
        self.error_console = Console(quiet=True)
        self.ansi_theme_dark, self.ansi_theme_light = DARK, LIGHT
        for own in THEMES:
            self.register_theme(own)
        self.theme = f"ansi-{theme}" if self.no_color else f"medwer-{theme}"
        self._on_stage = on_stage
        self._loading = LoadingScreen(job.paths)

    def get_default_screen(self) -> Screen[None]:
        return self._loading

    def on_ready(self) -> None:
        start(self, self._open)

    def on_unmount(self) -> None:
        self.cleanup.close()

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
            self.failure = KeyboardInterrupt()
            self.exit()

    async def _open(self) -> None:
        scenes = self._scenes()
        try:
            scene = await in_thread(partial(next, scenes))
            from medwer_tui.app.workspace import Workspace

            self._loading.stop()
            await self.push_screen(workspace := Workspace(self.job, scene))
            await workspace.has_rows.wait()  # Scoring the rest would slow the first down.
            while scene.is_partial:
                scene = await in_thread(partial(next, scenes))
                workspace.take_in(scene.standing)
        except InputError as error:
            self.failure = error
            self.exit()

    def _scenes(self) -> Iterator["Scene"]:
        """Of a large corpus, ever more."""
        from medwer_engine.evaluation.progressive import in_stages
        from medwer_engine.readers import ReadOptions
        from medwer_engine.stats.sampling import resampling_field
        from medwer_tui.app.scene import Scene

        reading = replace(self.job.reading or ReadOptions(), on_read=self._loading.count_text)
        corpus, settings, review = replace(self.job, reading=reading).read_all()
        review.open()  # An unwritable file must fail now, not at the first flag.
        self.cleanup.callback(review.close)
        self._loading.total = len(corpus)
        for stage, part in enumerate(
            in_stages(corpus, settings, self.job.jobs, self._loading.advance)
        ):
            scene = Scene(review.over(part), review, self.job.group_by, query=self.job.where)
            if not stage:
                resampling_field(scene.evaluation, self.job.group_by)
                scene = scene.first_with_matches()
            self._on_stage()
            yield scene

    def _handle_exception(self, error: Exception) -> None:
        self.failure = self.failure or (error.error if isinstance(error, WorkerFailed) else error)
        super()._handle_exception(error)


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


@contextmanager
def _drawing_on_stdout() -> Iterator[None]:
    """Textual draws on `sys.__stderr__`, which may be a log. Messages use `sys.stderr`."""
    stderr, vars(sys)["__stderr__"] = sys.__stderr__, sys.stdout
    try:
        yield
    finally:
        vars(sys)["__stderr__"] = stderr


def run_explorer(job: Job, theme: str) -> int:
    # Background threads hand the interpreter back sooner.
    sys.setswitchinterval(0.001)
    _read_keys_in(sys.stdout.encoding)
    explorer = Explorer(job, theme, _shorten_collections)
    with _drawing_on_stdout():
        explorer.run()
    if explorer.failure:
        raise explorer.failure
    return explorer.return_code or 0
