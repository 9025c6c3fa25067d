"""The main screen: the headline, the tabs and the filter, around whichever pane is open."""

import asyncio
from dataclasses import replace
from functools import partial
from typing import Any, ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.widgets import ContentSwitcher, Footer, Input, Tab, Tabs

from medwer_engine.errors import InputError
from medwer_engine.review import Standing
from medwer_engine.review.places import Places, Progress
from medwer_engine.stats.figures import Figures, figures
from medwer_engine.support.notices import gravest_first
from medwer_tui.app.background import LatestWorker
from medwer_tui.app.export import export, keyterms_offer, write_offer
from medwer_tui.app.help import help_page
from medwer_tui.app.panes.breakdowns import SlicesPane, TermsPane
from medwer_tui.app.panes.dashboards import SummaryPane, SystemsPane
from medwer_tui.app.panes.pairs import (
    ChangesPane,
    FindingsPane,
    PairPane,
    TranscriptPane,
    UtterancesPane,
)
from medwer_tui.app.panes.pane import Pane
from medwer_tui.app.panes.places import PlacesPane
from medwer_tui.app.review_sync import ReviewSync, is_whole, save, save_slowly
from medwer_tui.app.scene import Scene
from medwer_tui.app.sheet_import import import_sheet
from medwer_tui.app.widgets.base import BaseScreen, Lines, key, now, toast
from medwer_tui.app.widgets.dialogs import Menu, Page, Refusal
from medwer_tui.app.widgets.header import FilterBar, Notices, headline
from medwer_tui.app.widgets.system_picker import Role, ask_for_shortlist, ask_for_system
from medwer_tui.job import Job
from medwer_tui.view.blocks import Line
from medwer_tui.view.breakdown_tables import orphan_list
from medwer_tui.view.safe import safe

_Panes = tuple[type[Pane[Any]], ...]
_PANES: _Panes = (UtterancesPane, SummaryPane, FindingsPane, TermsPane, SlicesPane)
_COMPARING_PANES: _Panes = (SystemsPane, ChangesPane)
_ALL_PANES: _Panes = (PlacesPane, *_PANES, *_COMPARING_PANES)
_SECONDS_BETWEEN_REFRESHES = 1
_ALL_TABS_WIDTH = 88


class Workspace(BaseScreen[None]):
    """Holds the scene. Each choice makes a new one in the background, for the open pane."""

    VERTICAL_BREAKPOINTS = [(0, "-short"), (34, "-tall")]  # noqa: RUF012
    AUTO_FOCUS = "RowTable"
    BINDINGS: ClassVar[list[BindingType]] = [
        *(
            key(
                str(number),
                f"open({number})",
                "open the rows" if pane is UtterancesPane else f"open the {pane.TITLE} tab",
            )
            for number, pane in enumerate(_ALL_PANES)
        ),
        key("slash", "filter", "filter as you type", footer="filter"),
        key("escape", "back", "go back, or clear the filter"),
        key("t", "system(1)", "view the next system, or choose among many", footer="system"),
        key("T", "system(-1)", "view the previous system"),
        key("l", "shortlist", "narrow to a shortlist of systems"),
        key("exclamation_mark", "notices", "read the notices"),
        key("u", "undo", "undo the last change to the review"),
        key("A", "rules", "list or withdraw accepted equivalences"),
        key("O", "orphans", "list judgements that meet no row or finding"),
        key("e", "export", "export rows or the report", footer="export"),
        key("I", "import", "import a filled-in sheet"),
        key("question_mark", "help", "explain the marks and the keys", footer="help"),
        key("q", "app.quit", "quit", footer="quit"),
    ]

    def __init__(self, job: Job, scene: Scene) -> None:
        super().__init__()
        self.scene = scene
        self.has_rows = asyncio.Event()
        self._job = job
        self._wanted = scene
        panes = (*_PANES, *_COMPARING_PANES) if len(scene.evaluation.names) > 1 else _PANES
        self._panes: dict[int, Pane[Any]] = {0: PlacesPane()} if scene.is_draft else {}
        """By the digit that opens each."""
        self._panes |= {number: pane() for number, pane in enumerate(panes, 1)}
        self.pane = self._tab = self._panes[min(self._panes)]
        self._progress: Progress | None = None
        self._transcript = TranscriptPane()
        self._opening = asyncio.Lock()
        self._figures: Figures | None = None
        self._trail: list[tuple[Pane[Any], Scene]] = []
        """Where each opened row of statistics came from, for Esc."""
        self._filter = FilterBar(scene.query)
        self._notices = Notices(id="notices")
        self._filtering, self._recounting = LatestWorker(self), LatestWorker(self)
        self._warming, self._counting = LatestWorker(self), LatestWorker(self)
        self._sync = ReviewSync(self, scene.review, scene.evaluation, job.jobs)
        self._verdicts = scene.standing.verdict_changes

    def compose(self) -> ComposeResult:
        yield Lines(id="headline")
        titles = {number: pane.title_for(self.scene) for number, pane in self._panes.items()}
        tabs = Tabs(*(Tab(f"{n} {title}", id=f"tab-{n}") for n, title in titles.items()))
        tabs.can_focus = False
        yield tabs
        yield self._filter
        yield Lines(id="problem")
        yield self._notices
        yield ContentSwitcher(self.pane, initial=self.pane.id)
        yield Footer(compact=True, show_command_palette=False)

    def on_mount(self) -> None:
        self.query_one("#problem", Lines).show([])
        self._change()
        self._rescore()
        self.set_interval(_SECONDS_BETWEEN_REFRESHES, self._sync.take_in_other_reviewers)
        self.app.theme_changed_signal.subscribe(self, lambda _: self._change())

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "open":
            return parameters[0] in self._panes
        return len(self.scene.evaluation.names) > {"system": 1, "shortlist": 2}.get(action, 0)

    # The scene

    def take_in(self, standing: Standing) -> None:
        """More has been scored. Parts that overtook each other would leave a slow tab blank."""
        if standing.evaluation.scored is not None and (
            self._filtering.is_busy or self.pane.worker.is_busy
        ):
            return
        self._change(standing=standing)
        self._sync.recount_orphans()
        self._rescore()

    def _change(self, **changes: Any) -> None:
        self._wanted = replace(self._wanted, **changes)
        for pane in self._panes.values():
            pane.wanted_system = self._wanted.system
        self._filter.show_busy(True)
        self._filtering.request(partial(_select, self._wanted, self.scene), self._present)

    def _present(self, result: tuple[Scene, Figures] | InputError) -> None:
        self._filter.show_busy(False)
        problem: Line = []
        if isinstance(result, InputError):
            problem = [(str(result), "notice")]
        else:
            self.scene, self._figures = result
            self._wanted = self.scene
        self.query_one("#problem", Lines).show([problem])
        self._draw_header()
        self.pane.show(self.scene)
        self._count_places()

    def _count_places(self) -> None:
        def show(progress: Progress) -> None:
            self._progress = progress
            self._draw_header()

        if (scene := self.scene).is_draft and not scene.is_partial:
            self._counting.request(lambda: Places(scene.standing).progress(), show)

    def on_pane_drawn(self) -> None:
        def begin_other_work() -> None:
            self.has_rows.set()
            self._warming.request(self.scene.warm_up, bool)

        self.call_after_refresh(begin_other_work)

    def _draw_header(self) -> None:
        scene, evaluation, width = self.scene, self.scene.evaluation, self.size.width - 2
        if figures := self._figures:
            self.query_one("#headline", Lines).show(headline(scene, figures, self._progress, width))
        notices = [*map(str, gravest_first([*evaluation.notices(), *self._sync.notices()]))]
        self._notices.present(scene, self._sync.is_rescoring(scene.standing), notices, width)

    def on_resize(self, event: events.Resize) -> None:
        self.set_class(self.scene.is_draft and event.size.width < _ALL_TABS_WIDTH, "-crowded")
        self._draw_header()

    async def action_system(self, step: int, role: Role = "system") -> None:
        await ask_for_system(self, self._wanted, role, step, self._change)

    def on_systems_pane_pointed(self, event: SystemsPane.Pointed) -> None:
        if event.system in self._wanted.running:
            self._change(system=event.system)

    async def action_shortlist(self) -> None:
        self._trail.clear()
        await ask_for_shortlist(self, self._wanted, self._change)

    # Tabs

    async def action_open(self, number: int) -> None:
        await self._open(self._panes[number])

    async def on_tabs_tab_activated(self) -> None:
        pane = self._panes[int(self.query_one(Tabs).active.removeprefix("tab-"))]
        if pane is not self._tab:
            await self._open(pane)

    async def on_pair_pane_read(self, event: PairPane.Read) -> None:
        self._transcript.start_at(self.scene, event.row)
        await self._open(self._transcript)

    async def on_pane_wanted(self, event: Pane.Wanted) -> None:
        self._trail.append((self.pane, self._wanted))
        await self._go(self._panes[1], event.query, event.system)

    async def _go(self, pane: Pane[Any], query: str, system: int) -> None:
        self._filter.show(query)
        self._change(query=query, system=system)
        await self._open(pane)

    async def _open(self, pane: Pane[Any]) -> None:
        if pane is self.pane:
            return
        switcher = self.query_one(ContentSwitcher)
        # A pane becomes the open one only once it is mounted, since results arrive meanwhile.
        async with self._opening:
            if not pane.is_mounted:
                await switcher.add_content(pane)
        self.pane = pane
        if pane is not self._transcript:
            self._tab = pane
            number = next(number for number, own in self._panes.items() if own is pane)
            self.query_one(Tabs).active = f"tab-{number}"
        switcher.current = pane.id
        pane.shown_at = now()
        if not self._filtering.is_busy:
            pane.show(self.scene)
        pane.redraw()
        pane.take_focus()

    # The filter

    async def action_filter(self) -> None:
        await self._open(self._tab)
        self._filter.start_typing()

    def on_input_changed(self, event: Input.Changed) -> None:
        if event.value != safe(self._wanted.query):
            self._trail.clear()
            self._change(query=event.value)

    def on_input_submitted(self) -> None:
        self._change()  # Marks may have changed since is:flagged was applied.
        self.pane.take_focus()

    async def action_back(self) -> None:
        if self.pane is self._transcript:
            await self._open(self._tab)
        elif isinstance(self.pane, PairPane) and self.pane.has_class("zoomed"):
            self.pane.zoom(False)
        elif self._trail:
            pane, scene = self._trail.pop()
            await self._go(pane, scene.query, scene.system)
        else:
            await self._go(self.pane, "", self._wanted.system)
        self.pane.take_focus()

    # The review

    async def action_review(self, action: str) -> None:
        if not isinstance(self.pane, PairPane):
            return
        if self.pane.was_seen(self._wanted if self._filtering.is_busy else self.scene):
            await self.pane.review(action)
        else:
            why = "The list was changing when you pressed that key. Look, then press it again."
            await self.app.push_screen(Refusal(why))

    def on_review_changed(self) -> None:
        self.pane.redraw()
        self._count_places()
        scene = self.scene
        if scene.standing.verdict_changes != self._verdicts:
            self._verdicts = scene.standing.verdict_changes
            self._recounting.request(partial(_recount, scene), self._present_counts)
        self._rescore()

    def _rescore(self) -> None:
        shown = self._wanted.standing
        if self._sync.rescore(shown, lambda new: self._change(standing=new)):
            self._draw_header()

    def _present_counts(self, result: tuple[Scene, Figures]) -> None:
        """The lists of pairs keep their rows, which would otherwise leave under the cursor."""
        if result[0] is self.scene:
            self._figures = result[1]
            self._draw_header()
            for pane in self._panes.values():
                if not isinstance(pane, PairPane) and pane.scene:
                    pane.is_outdated = True
            self.pane.show(self.scene)

    def action_orphans(self) -> None:
        self._sync.recount_orphans()
        if orphans := self._sync.orphans:
            self.app.push_screen(Page("Judgements that meet nothing", orphan_list(orphans)))
        else:
            toast(self, "Every judgement meets its row or finding.")
        self._draw_header()

    def action_undo(self) -> None:
        def undo() -> str:
            undone = self.scene.review.undo()
            return f"Undid the last {undone}." if undone else "Nothing to undo."

        save_slowly(self, undo)

    def action_rules(self) -> None:
        review = self.scene.review
        if not (rules := review.rules):
            toast(self, "No equivalence is accepted yet. Press a on an error to accept one.")
            return

        def chosen(choice: int | None) -> None:
            if choice is not None:
                save(self, partial(review.withdraw, rules[choice]))

        menu = Menu("Withdraw an accepted equivalence", [" = ".join(rule) for rule in rules])
        self.app.push_screen(menu, chosen)

    def action_notices(self) -> None:
        self._notices.open()

    def action_export(self) -> None:
        if is_whole(self, self.scene):
            self.run_worker(export(self, self._job, self.scene.compared))

    def action_import(self) -> None:
        if is_whole(self, self.scene):
            self.run_worker(import_sheet(self, self.scene), name="import")

    def action_keyterms(self) -> None:
        if is_whole(self, self.scene):
            offer = keyterms_offer(self._job, self.scene)
            self.run_worker(write_offer(self, self._job, self.scene, offer), name="export")

    def action_help(self) -> None:
        self.app.push_screen(help_page(self, isinstance(self.pane, PlacesPane)))

    def action_explain(self) -> None:
        self.app.push_screen(Page("What these figures mean", self.pane.explanation()))


def _select(scene: Scene, earlier: Scene) -> tuple[Scene, Figures] | InputError:
    try:
        scene = scene.selected(earlier)
    except InputError as error:
        return error
    return _recount(scene)


def _recount(scene: Scene) -> tuple[Scene, Figures]:
    return scene, figures(scene.scores, scene.mask)
