"""The tabs of tallies. Every row opens its utterances."""

from typing import ClassVar, TypeVar

from textual import events
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import VerticalScroll
from textual.geometry import Region

from medwer_engine.evaluation.metrics import HEADLINE
from medwer_engine.query import narrowed
from medwer_engine.tally.changes import changes
from medwer_engine.tally.figures import findings_by_rule
from medwer_engine.tally.reviewed import agreement
from medwer_engine.tally.slices import slice_fields, slices
from medwer_engine.tally.summary import suspect_references
from medwer_engine.tally.terms import confusions, term_grid
from medwer_tui.app.keys import key
from medwer_tui.app.panes.pane import Pane
from medwer_tui.app.scene import Scene
from medwer_tui.app.sources.source import TableSource
from medwer_tui.app.widgets.lines import Lines
from medwer_tui.app.widgets.row_table import RowTable
from medwer_tui.view import comparison_tables as across
from medwer_tui.view.blocks import Line, Table
from medwer_tui.view.breakdown_tables import (
    changed_terms_table,
    outcome_table,
    slice_table,
    term_table,
)
from medwer_tui.view.coverage import covering
from medwer_tui.view.review_tables import agreement_table, own_verdicts
from medwer_tui.view.styles import rich_text
from medwer_tui.view.system_tables import confusion_table, rule_table, system_tables

Prepared = TypeVar("Prepared")

_WORDS_IN_A_TILE = 10
_MOST_CONFUSIONS = 5_000


class _TallyPane(Pane[Prepared]):
    BINDINGS: ClassVar[list[BindingType]] = [
        key("x", "screen.explain", "explain these figures", footer="explain"),
        key("right", "pan(1)", "scroll a wide table to the right"),
        key("left", "pan(-1)", "scroll it to the left"),
    ]

    def action_pan(self, direction: int) -> None:
        self.table.scroll_relative(x=direction * self.table.size.width // 2, animate=False)

    def on_row_table_chosen(self, event: RowTable.Chosen) -> None:
        row = event.row
        if self.scene and row.query is not None:
            system = self.scene.system if row.system is None else row.system
            query = narrowed(self.scene.query, row.query)
            self.post_message(self.Wanted(query, system))

    def on_row_table_moved(self) -> None:
        row = self.table.current
        about = (
            (row.explanation or "Enter opens its utterances." * (row.query is not None) + " ")
            if row
            else " "
        )
        self.query_one(".hint", Lines).show([[(about, "muted")]])


class _Board(_TallyPane[tuple[list[Line], list[Table]]]):
    """Many small tables, in as many columns as fit."""

    TILES: ClassVar[int]
    TILE_WIDTH: ClassVar[int]

    def __init__(self) -> None:
        super().__init__()
        self._tiles = [RowTable().add_class("tile") for _ in range(self.TILES)]
        self._current = 0
        self._lead = Lines(classes="lead")
        self._grid = VerticalScroll(classes="tiles", can_focus=False)

    def compose(self) -> ComposeResult:
        yield self._lead
        with self._grid:
            yield from self._tiles
        yield Lines(classes="hint")

    @property
    def table(self) -> RowTable:
        return self._tiles[self._current]

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        self._current = self._grid.children.index(event.widget)
        self.table.move_to(self.table.cursor)

    def present(self, prepared: tuple[list[Line], list[Table]]) -> None:
        lead, tables = prepared
        self._lead.show(lead)
        for tile, table in zip(self._tiles, tables, strict=True):
            tile.border_title = rich_text([(table.title, "strong")])
            tile.border_subtitle = rich_text([(table.note, "")])
            tile.show(TableSource(table, tile.order), tile.cursor)
        self.on_resize()

    def on_resize(self) -> None:
        abreast = max(1, min(3, self.size.width // self.TILE_WIDTH))
        heights = [max(len(tile.source), 1) + 3 for tile in self._tiles]
        rows = [max(heights[at : at + abreast]) for at in range(0, len(heights), abreast)]
        self._grid.set_styles(grid_size_columns=abreast, grid_rows=rows)

    def on_row_table_left(self, event: RowTable.Left) -> None:
        at = self._current + event.step
        if 0 <= at < len(self._tiles):
            self._current = at
            self.take_focus()
            self.table.move_to(0 if event.step > 0 else len(self.table.source))

    def on_row_table_moved(self) -> None:
        tile = self.table
        place = tile.virtual_region
        if place.height > self._grid.size.height:
            place = Region(place.x, place.y + tile.cursor, 1, 4)
        self._grid.scroll_to_region(place, animate=False)


class SummaryPane(_Board):
    TITLE = "Summary"
    TILES, TILE_WIDTH = 12, 64

    def prepare(self, scene: Scene) -> tuple[list[Line], list[Table]]:
        summary = scene.summary(scene.system)
        tables = system_tables(summary, scene.bootstrap.resampling, _WORDS_IN_A_TILE)
        tables[2:2] = own_verdicts(summary), agreement_table(agreement(scene.standing, scene.mask))
        return [], tables


class SystemsPane(_Board):
    TITLE = "Systems"
    TILES, TILE_WIDTH = 4 + len(HEADLINE), 80
    BINDINGS: ClassVar[list[BindingType]] = [
        key("b", "screen.next_baseline", "compare with the next system", footer="baseline")
    ]

    def prepare(self, scene: Scene) -> tuple[list[Line], list[Table]]:
        evaluation, bootstrap = scene.evaluation, scene.bootstrap
        systems = [scene.summary(system) for system in range(len(evaluation.names))]
        gaps = [bootstrap.compare(scene.system, scene.before, metric) for metric in HEADLINE]
        lead = across.verdict_lines(evaluation.names, gaps)
        return lead + across.suspect_summary(
            suspect_references(evaluation, scene.mask), "Filter by is:suspect or is:disputed."
        ), [
            across.leaderboard(systems),
            across.gap_table(gaps, bootstrap.resampling),
            across.recall_by_type(systems),
            outcome_table(changes(evaluation, scene.before, scene.system, scene.mask)),
            *(across.metric_chart(systems, metric) for metric in HEADLINE),
        ]


class _Sheet(_TallyPane[tuple[list[str], TableSource]]):
    """One long table, chosen from several."""

    BINDINGS: ClassVar[list[BindingType]] = [
        key("o", "other", "show the next list", footer="other list")
    ]

    def __init__(self) -> None:
        super().__init__()
        self._choice = 0

    def compose(self) -> ComposeResult:
        yield Lines(classes="caption")
        yield RowTable()
        yield Lines(classes="hint")

    def choices(self, scene: Scene) -> list[str]:
        raise NotImplementedError

    def build(self, scene: Scene, choice: str) -> Table:
        raise NotImplementedError

    def prepare(self, scene: Scene) -> tuple[list[str], TableSource]:
        choices = self.choices(scene)
        table = Table("", [], [], empty="The input has no field, such as speaker, to slice by.")
        if choices:
            table = self.build(scene, choices[self._choice % len(choices)])
        return choices, TableSource(table, self.table.order)

    def present(self, prepared: tuple[list[str], TableSource]) -> None:
        choices, source = prepared
        caption: Line = [
            (f"● {name}   ", "title")
            if at == self._choice % len(choices)
            else (f"{name}   ", "muted")
            for at, name in enumerate(choices)
        ]
        note = f"│ {source.table.note}" if source.table.note else ""
        self.query_one(".caption", Lines).show([[*caption, (note, "muted")]])
        self.table.show(source)

    def action_other(self) -> None:
        self._choice += 1
        self.table.order = None
        if self.scene:
            self.is_outdated = True
            self.show(self.scene)


class TermsPane(_Sheet):
    TITLE = "Terms"

    def choices(self, scene: Scene) -> list[str]:
        changed = ["changed"] * (len(scene.evaluation.names) > 1)
        return ["lexicon", "confusions", *changed, "protocol", "rules"]

    def build(self, scene: Scene, choice: str) -> Table:
        evaluation, mask = scene.evaluation, scene.mask
        if choice == "confusions":
            return confusion_table(confusions(scene.scores, mask, _MOST_CONFUSIONS))
        if choice == "changed":
            return changed_terms_table(changes(evaluation, scene.before, scene.system, mask))
        if choice == "rules":
            table = rule_table(findings_by_rule(scene.scores, mask))
            return covering(table, scene.coverages[scene.system])
        protocol = choice == "protocol"
        grid = term_grid(evaluation, mask, protocol)
        return term_table(
            grid, evaluation.names, scene.system, None if protocol else scene.coverages
        )


class SlicesPane(_Sheet):
    TITLE = "Slices"

    def choices(self, scene: Scene) -> list[str]:
        return slice_fields(scene.evaluation)

    def build(self, scene: Scene, choice: str) -> Table:
        parts = slices(scene.evaluation, choice, scene.mask)
        return slice_table(choice, parts, scene.evaluation.names)
