"""What every tab has in common."""

from functools import partial
from typing import ClassVar, Generic, TypeVar

from textual.containers import Vertical
from textual.message import Message

from medwer_tui.app.attended import AttendedApp, now
from medwer_tui.app.background import Latest
from medwer_tui.app.scene import Scene
from medwer_tui.app.widgets.row_table import RowTable

Prepared = TypeVar("Prepared")
Explanation = list[tuple[str, list[tuple[str, str]]]]


class Pane(Vertical, Generic[Prepared]):
    """Works out what a scene looks like in the background, then draws it."""

    TITLE: ClassVar[str]
    app: AttendedApp

    class Wanted(Message):
        """Asks to see one system's rows under a filter."""

        def __init__(self, query: str, system: int) -> None:
            super().__init__()
            self.query = query
            self.system = system

    class Drawn(Message):
        pass

    def __init__(self) -> None:
        super().__init__(id=self.TITLE.lower())
        self.scene: Scene | None = None
        self.drawn: Scene | None = None
        """The scene on the screen, while `scene` may still be in preparation."""
        self.shown_at = 0.0
        self.is_outdated = False
        self._preparing = Latest(self)

    @classmethod
    def title_for(cls, scene: Scene) -> str:
        return cls.TITLE

    @property
    def table(self) -> RowTable:
        """The table that the keys act on."""
        return self.query_one(RowTable)

    @property
    def is_busy(self) -> bool:
        return self._preparing.is_busy

    def show(self, scene: Scene) -> None:
        if self.is_outdated or scene is not self.scene:
            self.scene, self.is_outdated = scene, False
            self._preparing.request(partial(self.prepare, scene), partial(self._draw, scene))

    def _draw(self, scene: Scene, prepared: Prepared) -> None:
        self.drawn = scene
        self.present(prepared)
        self.shown_at = now()
        self.post_message(self.Drawn())

    def start_afresh(self) -> None:
        """For another list of the same scene."""
        self.table.order = None
        if self.scene:
            self.is_outdated = True
            self.show(self.scene)

    def prepare(self, scene: Scene) -> Prepared:
        raise NotImplementedError

    def present(self, prepared: Prepared) -> None:
        raise NotImplementedError

    def take_focus(self) -> None:
        self.screen.set_focus(self.table, scroll_visible=False)

    def redraw(self) -> None:
        """The review or the theme has changed."""

    def explanation(self) -> Explanation:
        table, row = self.table, self.table.current
        columns = [(c.title, c.explanation) for c in table.source.columns if c.explanation]
        own = [(row.cells[0].text, row.explanation)] if row and row.explanation else []
        return [("This row", own), ("Columns", columns)]
