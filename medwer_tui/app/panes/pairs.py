"""The tabs that list pairs over an aligned view: utterances, findings and changes."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType

from medwer_engine.tally.changes import changes
from medwer_tui.app.keys import key
from medwer_tui.app.panes.pane import Explanation, Pane
from medwer_tui.app.panes.reviewing import Reviewer
from medwer_tui.app.scene import Scene
from medwer_tui.app.sources.findings import FindingSource
from medwer_tui.app.sources.utterances import ChangeSource, PairSource, UtteranceSource
from medwer_tui.app.widgets.detail import Detail, Subject
from medwer_tui.app.widgets.diff_view import Look
from medwer_tui.app.widgets.lines import Lines
from medwer_tui.app.widgets.row_table import RowTable
from medwer_tui.view.blocks import SEVERITY_MARKS, Line
from medwer_tui.view.coverage import unchecked_note
from medwer_tui.view.remarks import pair_figures

_LONG_RECORDING = 1_500


class PairPane(Pane[tuple[PairSource, Line]]):
    BINDINGS: ClassVar[list[BindingType]] = [
        key("n", "step(1, 'error')", "next error", footer="next"),
        key("N", "step(-1, 'error')", "previous error"),
        key("right", "step(1, 'difference')", "next difference, forgiven or not"),
        key("left", "step(-1, 'difference')", "previous difference"),
        key("right_square_bracket", "step(1, 'finding')", "next finding"),
        key("left_square_bracket", "step(-1, 'finding')", "previous finding"),
        key("m", "step(1, 'match')", "next place that matches the filter"),
        key("f", "review('flag')", "flag or unflag the row, or the finding", footer="flag"),
        key("F", "review('flag_all')", "flag every row of the filter"),
        key("v", "review('judge')", "give a verdict", footer="verdict"),
        key("c", "review('annotate')", "write a note"),
        key("r", "review('correct')", "correct the reference at the cursor"),
        key("a", "review('accept')", "accept the difference as equivalent"),
        key("y", "review('copy')", "copy the pair to the clipboard"),
        key("space", "review('listen')", "play or stop the audio"),
        key("w", "switch('stacked')", "word over word, or side by side"),
        key("p", "switch('protocol')", "the protocol's tokens, or the text"),
        key("z", "switch('folded')", "fold or unfold correct stretches"),
        key("x", "screen.explain", "explain the row's figures"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.detail = Detail()
        self._table = RowTable()
        self._caption = Lines(classes="caption")
        self._look = Look()
        self._reviewer = Reviewer(self, self.detail, self.listed_rows, self.advance)

    def compose(self) -> ComposeResult:
        yield self._caption
        yield self._table
        yield self.detail

    @property
    def table(self) -> RowTable:
        return self._table

    @property
    def subject(self) -> Subject | None:
        source = self.table.source
        if not isinstance(source, PairSource) or not len(source):
            return None
        return Subject(source.scene, *source.pair_at(self.table.cursor), self.systems(source.scene))

    def listed_rows(self) -> list[int]:
        source = self.table.source
        return source.corpus_rows() if isinstance(source, PairSource) else []

    def systems(self, scene: Scene) -> tuple[int, ...]:
        return (scene.system,)

    def present(self, prepared: tuple[PairSource, Line]) -> None:
        source, caption = prepared
        refs, old = source.scene.evaluation.corpus.refs, self.subject
        self.set_class(any(len(ref) > _LONG_RECORDING for ref in refs[:50]), "long")
        self._caption.show([caption])
        # Another system or a rescoring keeps the row; a new filter starts at the top.
        stays = old is not None and old.scene.query == source.scene.query
        self.table.show(source, source.index_of(old.row) if old and stays else 0)

    def redraw(self) -> None:
        self.table.refresh()
        self.detail.redraw()

    def advance(self) -> None:
        self.table.move_to(self.table.cursor + 1)

    def zoom(self, zoomed: bool) -> None:
        self.set_class(zoomed, "zoomed")
        self.take_focus()

    def take_focus(self) -> None:
        self.screen.set_focus(self.detail.view if self.has_class("zoomed") else self.table)

    def explanation(self) -> Explanation:
        if (subject := self.subject) is None:
            return super().explanation()
        return [*pair_figures(subject.pair), *super().explanation()]

    def on_row_table_moved(self) -> None:
        self._show_detail()

    def _show_detail(self) -> None:
        self.detail.show(self.subject, self._look)

    def on_row_table_chosen(self) -> None:
        self.open_row()

    def open_row(self) -> None:
        self.zoom(True)

    def on_unmount(self) -> None:
        self._reviewer.player.stop()

    def action_step(self, direction: int, wanted: str) -> None:
        self._show_detail()
        self.detail.view.step(direction, wanted)

    def action_switch(self, name: str) -> None:
        self._look = self._look._replace(**{name: not getattr(self._look, name)})
        self._show_detail()

    async def action_review(self, deed: str) -> None:
        self._show_detail()
        if (subject := self.subject) and (opening := getattr(self._reviewer, deed)(subject)):
            await opening  # The next key must reach the dialog.


class UtterancesPane(PairPane):
    TITLE = "Utterances"

    def prepare(self, scene: Scene) -> tuple[PairSource, Line]:
        return UtteranceSource(scene, self.table.order), []


class FindingsPane(PairPane):
    TITLE = "Findings"

    def prepare(self, scene: Scene) -> tuple[PairSource, Line]:
        source = FindingSource(scene, self.table.order)
        return source, _progress(source)

    def redraw(self) -> None:
        super().redraw()
        if isinstance(source := self.table.source, FindingSource):
            self._caption.show([_progress(source)])

    def advance(self) -> None:
        self._unfold(toggle=False)
        super().advance()

    def open_row(self) -> None:
        source = self.table.source
        if isinstance(source, FindingSource) and source.repeats(self.table.cursor) > 1:
            self._unfold(toggle=True)
        else:
            super().open_row()

    def _unfold(self, toggle: bool) -> None:
        if isinstance(source := self.table.source, FindingSource):
            self.table.show(source, source.unfold(self.table.cursor, toggle))


class ChangesPane(PairPane):
    TITLE = "Changes"
    BINDINGS: ClassVar[list[BindingType]] = [
        key("b", "screen.next_baseline", "compare with the next system")
    ]

    def systems(self, scene: Scene) -> tuple[int, ...]:
        return scene.before, scene.system

    def prepare(self, scene: Scene) -> tuple[PairSource, Line]:
        tally = changes(scene.evaluation, scene.before, scene.system, scene.mask)
        counts = "  ".join(f"{count:,} {name}" for name, count in tally.utterances.items())
        caption = [(f"{tally.before} → {tally.after}  ", "title"), (counts, "")]
        return ChangeSource(scene, self.table.order), [
            *caption,
            ("   b: baseline", "muted"),
        ]


def _progress(source: FindingSource) -> Line:
    queue, scene = source.queue, source.scene
    unchecked, is_blind = scene.coverages[scene.system]
    if is_blind:
        return []
    done = queue.reviewed()
    line: Line = [("reviewed  ", "muted")]
    for severity, (judged, total) in done.items():
        line += [
            (f"{SEVERITY_MARKS[severity]} ", severity),
            (f"{judged:,}/{total:,} {severity}   ", ""),
        ]
    return [*line, (unchecked_note(unchecked), "notice")]
