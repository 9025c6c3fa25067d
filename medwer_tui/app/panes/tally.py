"""What the tabs of tallies share. Each covers the shortlist, and each line opens its rows."""

from typing import ClassVar

from textual.binding import BindingType

from medwer_engine.query import narrowed
from medwer_tui.app.keys import key
from medwer_tui.app.panes.pane import Pane, Prepared
from medwer_tui.app.widgets.lines import Lines
from medwer_tui.app.widgets.row_table import RowTable


class TallyPane(Pane[Prepared]):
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
