"""What every tab has in common."""

from dataclasses import dataclass
from functools import partial
from typing import ClassVar, Generic, TypeVar

from textual.binding import BindingType
from textual.containers import Vertical
from textual.message import Message

from medwer_engine.query import narrowed
from medwer_tui.app.background import LatestWorker
from medwer_tui.app.scene import Scene
from medwer_tui.app.widgets.base import BaseApp, Lines, key, now
from medwer_tui.app.widgets.row_table import RowTable

Prepared = TypeVar("Prepared")
Explanation = list[tuple[str, list[tuple[str, str]]]]


class Pane(Vertical, Generic[Prepared]):
    """Works out what a scene looks like in the background, then draws it."""

    TITLE: ClassVar[str]
    app: BaseApp

    @dataclass
    class Wanted(Message):
        """Asks to see one system's rows under a filter."""

        query: str
        system: int

    class Drawn(Message):
        """A scene has reached the screen."""

    def __init__(self) -> None:
        super().__init__(id=self.TITLE.lower())
        self.table = RowTable()
        """The table that the keys act on."""
        self.choice = 0
        """How often the next list was asked for, in a tab that has several."""
        self.scene: Scene | None = None
        self.drawn: Scene | None = None
        """The scene on the screen, while `scene` may still be in preparation."""
        self.wanted_system = 0
        """The system last asked for, which `scene` may not have reached."""
        self.shown_at = 0.0
        self.is_outdated = False
        self.worker = LatestWorker(self)

    @classmethod
    def title_for(cls, scene: Scene) -> str:
        """The name on the tab."""
        return cls.TITLE

    def show(self, scene: Scene) -> None:
        """Prepares and draws a scene, unless it is the one shown already."""
        if self.is_outdated or scene is not self.scene:
            self.scene, self.is_outdated = scene, False
            self.worker.request(partial(self.prepare, scene), partial(self._draw, scene))

    def _draw(self, scene: Scene, prepared: Prepared) -> None:
        self.drawn = scene
        self.present(prepared)
        self.shown_at = now()
        self.post_message(self.Drawn())

    def action_other(self) -> None:
        """Shows the next of the tab's lists, in its own order."""
        self.choice += 1
        self.table.order = None
        if self.scene:
            self.is_outdated = True
            self.show(self.scene)

    def prepare(self, scene: Scene) -> Prepared:
        """Works out what to draw. It runs in a thread, and must change no widget."""
        raise NotImplementedError

    def present(self, prepared: Prepared) -> None:
        """Draws what `prepare` gave."""
        raise NotImplementedError

    def take_focus(self) -> None:
        """Gives the keys to the pane's main widget."""
        self.screen.set_focus(self.table, scroll_visible=False)

    def redraw(self) -> None:
        """The review or the theme has changed."""

    def explanation(self) -> Explanation:
        """The sections of the page that `x` opens."""
        table, row = self.table, self.table.current
        columns = [(c.title, c.explanation) for c in table.source.columns if c.explanation]
        own = [(row.cells[0].text, row.explanation)] if row and row.explanation else []
        return [("This row", own), ("Columns", columns)]


class StatsPane(Pane[Prepared]):
    """A tab of statistics. It covers the shortlist, and each line opens its rows."""

    BINDINGS: ClassVar[list[BindingType]] = [
        key("x", "screen.explain", "explain these figures", footer="explain"),
        key("right", "pan(1)", "scroll a wide table to the right"),
        key("left", "pan(-1)", "scroll it to the left"),
    ]

    def action_pan(self, direction: int) -> None:
        self.table.scroll_relative(x=direction * self.table.size.width // 2, animate=False)

    def on_row_table_chosen(self, event: RowTable.Chosen) -> None:
        row, scene = event.row, self.drawn
        if scene and row.query is not None:
            system = scene.system if row.system is None else scene.running[row.system]
            self.post_message(self.Wanted(narrowed(scene.query, row.query), system))

    def on_row_table_moved(self) -> None:
        about = " "
        if self.scene and (row := self.table.current):
            opens = f"Enter opens its {self.scene.evaluation.row_noun}s."
            about = row.explanation or (about if row.query is None else opens)
        self.query_one(".hint", Lines).show([[(about, "muted")]])
