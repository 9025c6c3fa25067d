"""The tabs that show many small tables: the summary, and the systems side by side."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest
from typing import ClassVar, NamedTuple

from textual import events
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import VerticalScroll
from textual.message import Message

from medwer_engine.evaluation.metrics import FINDING_RATES, HEADLINE, METRICS, SPEAKER_RATES
from medwer_engine.stats.audit import audit
from medwer_engine.stats.changes import changes
from medwer_engine.stats.reviewed import agreement, findings_by_verdict
from medwer_engine.stats.safest import safest
from medwer_engine.stats.significance import Significance
from medwer_engine.stats.summary import (
    suspect_references,
    system_rates,
    system_tallies,
)
from medwer_tui.app.panes.pane import Explanation, StatsPane
from medwer_tui.app.scene import Scene
from medwer_tui.app.widgets.base import Lines, key
from medwer_tui.app.widgets.row_table import RowTable, TableSource
from medwer_tui.view import comparison_tables as across
from medwer_tui.view.blocks import Line, Table, plain, rich_text
from medwer_tui.view.breakdown_tables import agreement_table, outcome_table, own_verdicts
from medwer_tui.view.costs_and_trends import with_costs_and_trends
from medwer_tui.view.coverage import shown_metrics
from medwer_tui.view.estimates import estimates_table
from medwer_tui.view.system_tables import system_tables

_WORDS_IN_A_TILE = 10
_LEAST_TILE = 6
_SERIOUS_KEY = "Serious findings are the ■ critical and ▲ major ones."
_RATES_KEY = "WER: words wrong; semWER: form aside; med-WER: medical terms; kwWER: keywords."


class _Prepared(NamedTuple):
    tables: list[Table]
    lead: Sequence[Line] = ()
    more: Sequence[Line] = ()
    """Lines that a short screen leaves to `x`."""


class _Dashboard(StatsPane[_Prepared]):
    """Small tables as tiles, in as many columns as fit."""

    MOST_TILES: ClassVar[int]
    TILE_WIDTH: ClassVar[int]
    MOST_ABREAST: ClassVar[int]
    WIDE: ClassVar[tuple[int, ...]] = ()
    """The tiles that have a row to themselves."""

    def __init__(self) -> None:
        super().__init__()
        self._tiles = [self.table, *(RowTable() for _ in range(1, self.MOST_TILES))]
        for tile in self._tiles:
            tile.add_class("tile")
            tile.display = tile is self.table
        self._prepared = _Prepared([])
        self._lead, self._more = Lines(classes="lead"), Lines(classes="lead")
        self._grid = VerticalScroll(classes="tiles", can_focus=False)

    def compose(self) -> ComposeResult:
        yield self._lead
        yield self._more
        with self._grid:
            yield from self._tiles
        yield Lines(classes="hint")

    def explanation(self) -> Explanation:
        lines = (*self._prepared.lead, *self._prepared.more)
        sentences = [("·", plain(line)) for line in lines]
        return [("In short", sentences), *super().explanation()]

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        self.table = self._tiles[self._grid.children.index(event.widget)]
        self.table.move_to(self.table.cursor)

    def present(self, prepared: _Prepared) -> None:
        self._prepared = prepared
        self._lead.show(prepared.lead)
        for tile, table in zip_longest(self._tiles, prepared.tables):
            tile.display = table is not None
            if table:
                tile.border_title = rich_text([(table.title, "strong")])
                tile.border_subtitle = rich_text([(table.note, "")])
                tile.show(TableSource(table, tile.order), tile.cursor)
        self.on_resize()

    def on_resize(self) -> None:
        self._more.show(self._prepared.more if self.screen.has_class("-tall") else ())
        self._arrange()
        self.call_after_refresh(self._arrange)  # The lines above decide how much room is left.

    def _arrange(self) -> None:
        abreast = max(1, min(self.MOST_ABREAST, self.size.width // self.TILE_WIDTH))
        rows: list[int] = []
        filled = 0
        for at, tile in enumerate(self._tiles[: len(self._prepared.tables)]):
            span = abreast if at in self.WIDE else 1
            tile.set_styles(column_span=span)
            # A tall table scrolls in its tile, under its own titles.
            height = min(max(len(tile.source), 1) + 3, max(self._grid.size.height, _LEAST_TILE))
            rows.append(max(height, rows.pop()) if filled % abreast else height)
            filled += span
        self._grid.set_styles(grid_size_columns=abreast, grid_rows=rows or [4])

    def on_row_table_left(self, event: RowTable.Left) -> None:
        at = self._tiles.index(self.table) + event.step
        if 0 <= at < len(self._prepared.tables):
            self.table = self._tiles[at]
            self.take_focus()
            self.table.move_to(0 if event.step > 0 else len(self.table.source))

    def on_row_table_moved(self) -> None:
        self._grid.scroll_to_region(self.table.virtual_region, animate=False)


class SummaryPane(_Dashboard):
    """The rates, findings and verdicts of the system in view."""

    TITLE = "Summary"
    MOST_TILES, TILE_WIDTH, MOST_ABREAST = 13, 64, 3

    def prepare(self, scene: Scene) -> _Prepared:
        scene = scene.compared
        significance, noun = scene.significance, scene.evaluation.row_noun
        tallies = system_tallies(significance, scene.system)
        tables = system_tables(tallies, significance.resampling, _WORDS_IN_A_TILE, noun)
        tables[2:2] = (
            own_verdicts(findings_by_verdict(scene.scores, scene.mask), tallies.figures.coverage),
            agreement_table(agreement(scene.standing, scene.mask)),
        )
        if (judged := significance.samples[scene.system]) is not None:
            tables.insert(0, estimates_table(audit(judged), tallies.figures))
        return _Prepared(tables)


class SystemsPane(_Dashboard):
    """The systems ranked, and the one under the cursor against its baseline."""

    TITLE = "Systems"
    MOST_TILES, TILE_WIDTH, MOST_ABREAST = 6 + len(HEADLINE) + len(SPEAKER_RATES), 80, 2
    WIDE = (0, 3)
    BINDINGS: ClassVar[list[BindingType]] = [
        key("b", "screen.system(1, 'baseline')", "compare with another system"),
        key("l", "screen.shortlist", "narrow to a shortlist of systems", footer="shortlist"),
    ]
    _pointed: int | None = None

    @dataclass
    class Pointed(Message):
        """The leaderboard's cursor was moved to another system."""

        system: int

    def _system_at(self, index: int) -> int | None:
        source = self._tiles[0].source
        system = source.row(index).system if index < len(source) else None
        return None if system is None or not self.drawn else self.drawn.running[system]

    def present(self, prepared: _Prepared) -> None:
        super().present(prepared)
        board = self._tiles[0]
        for index in range(len(board.source)):
            if self._system_at(index) == self.wanted_system:
                board.move_to(index)
        self._pointed = self._system_at(board.cursor)

    def on_row_table_moved(self) -> None:
        system = self._system_at(self._tiles[0].cursor)
        if system is not None and system != self._pointed:
            self._pointed = self.wanted_system = system
            self.post_message(self.Pointed(system))

    def prepare(self, scene: Scene) -> _Prepared:
        scene = scene.compared
        evaluation, significance = scene.evaluation, scene.significance
        noun = evaluation.row_noun
        verdict, (leaderboard, *others) = scene.keep(
            "systems", lambda: _of_all_systems(significance)
        )
        metrics = (*HEADLINE, *SPEAKER_RATES)
        gaps = [significance.compare(scene.system, scene.before, metric) for metric in metrics]
        gap = across.gap_table(gaps, significance.resampling, None, noun)
        gap = replace(gap, title=f"{gap.title} (b: baseline)")
        outcomes = outcome_table(changes(evaluation, scene.before, scene.system, scene.mask), noun)
        doubts = suspect_references(evaluation, scene.mask)
        hint = "is:disputed finds those." if doubts["disputed"] else ""
        meanings = _SERIOUS_KEY if scene.is_draft else f"{_RATES_KEY} {_SERIOUS_KEY}"
        rows = [row._replace(explanation=meanings) for row in leaderboard.rows]
        leaderboard = replace(leaderboard, title="Leaderboard (tab: next table)", rows=rows)
        job, tables = self.app.job, [leaderboard, gap, outcomes, *others]  # type: ignore[attr-defined]
        return _Prepared(
            with_costs_and_trends(tables, significance, job.study, job.in_order),
            verdict,
            [
                *across.verdict_lines(evaluation.names, gaps),
                *across.suspect_summary(doubts, hint, noun),
            ],
        )


def _of_all_systems(significance: Significance) -> tuple[list[Line], list[Table]]:
    """What stays the same whichever system is in view."""
    systems = [
        system_rates(significance, system) for system in range(len(significance.evaluation.names))
    ]
    best = {key: significance.best(metric) for key, metric in METRICS.items()}
    safest_first = significance.ranked(FINDING_RATES[0])
    lead = across.sem_wer_lead(systems, best)
    return [*lead, [(safest(significance).sentence, "strong")]], [
        _ranked(across.leaderboard(systems, best), [] if lead else safest_first),
        _ranked(across.recall_by_type(systems, best), safest_first),
        *(
            _ranked(across.metric_chart(systems, metric, best), significance.ranked(metric))
            for metric in shown_metrics([system.figures for system in systems])
        ),
    ]


def _ranked(table: Table, order: list[int]) -> Table:
    places: dict[int | None, int] = {system: place for place, system in enumerate(order)}
    return replace(
        table, rows=sorted(table.rows, key=lambda row: places.get(row.system, len(order)))
    )
