"""The tabs that list pairs over an aligned view: the rows, their findings, and a recording."""

from collections.abc import Sequence
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.message import Message

from medwer_engine.findings import SEVERITIES
from medwer_engine.support.wording import counted
from medwer_tui.app.keys import key
from medwer_tui.app.listening import Listener
from medwer_tui.app.panes.pane import Explanation, Pane
from medwer_tui.app.panes.reviewing import Reviewer
from medwer_tui.app.scene import Scene
from medwer_tui.app.sources.findings import FindingSource
from medwer_tui.app.sources.pairs import PairSource
from medwer_tui.app.sources.utterances import ReadingSource, UtteranceSource
from medwer_tui.app.widgets.aligning import Subject
from medwer_tui.app.widgets.detail import Detail
from medwer_tui.app.widgets.dialogs import Page
from medwer_tui.app.widgets.diff_view import Look
from medwer_tui.app.widgets.lines import Lines, tell
from medwer_tui.app.widgets.row_table import RowTable
from medwer_tui.view.blocks import SEVERITY_MARKS, Line
from medwer_tui.view.coverage import unchecked_note
from medwer_tui.view.remarks import pair_figures, quoted, readings

_LONG_RECORDING = 1_500


class PairPane(Pane[tuple[PairSource, list[Line]]]):
    BINDINGS: ClassVar[list[BindingType]] = [
        key("n", "step(1, 'error')", "next error", footer="next"),
        key("N", "step(-1, 'error')", "previous error"),
        key("right", "step(1, 'difference')", "next difference, forgiven or not"),
        key("left", "step(-1, 'difference')", "previous difference"),
        key("right_square_bracket", "step(1, 'finding')", "next finding"),
        key("left_square_bracket", "step(-1, 'finding')", "previous finding"),
        key("m", "step(1, 'match')", "next place that matches the filter"),
        key("f", "screen.review('flag')", "flag or unflag the row, or the finding", footer="flag"),
        key("F", "screen.review('flag_all')", "flag every row of the filter"),
        key("v", "screen.review('judge')", "give a verdict", footer="verdict"),
        key("c", "screen.review('annotate')", "write a note"),
        key("r", "screen.review('correct')", "correct the reference at the cursor"),
        key("a", "screen.review('accept')", "accept the difference as equivalent"),
        key("y", "screen.review('copy')", "copy the pair to the clipboard"),
        key("space", "listen(False)", "play from the cursor, or stop"),
        key("P", "listen(True)", "play the whole row, or stop"),
        key("i", "read", "read the recording in order of time"),
        key("h", "heard", "list what each system heard at the cursor"),
        key("w", "switch('stacked')", "word over word, or side by side"),
        key("p", "switch('protocol')", "the protocol's tokens, or the text"),
        key("z", "switch('folded')", "fold or unfold correct stretches"),
        key("x", "screen.explain", "explain the row's figures"),
    ]

    class Read(Message):
        """Asks to read a row's recording."""

        def __init__(self, row: int) -> None:
            super().__init__()
            self.row = row

    def __init__(self) -> None:
        super().__init__()
        self.detail = Detail()
        self._table = RowTable()
        self._caption = Lines(classes="caption")
        self._look = Look()
        self._reviewer = Reviewer(self, self.detail, self.listed_rows, self.advance)
        self._listener = Listener(self)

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

    def present(self, prepared: tuple[PairSource, list[Line]]) -> None:
        source, caption = prepared
        evaluation, old = source.scene.evaluation, self.subject
        refs = evaluation.corpus.refs[:50]
        self.set_class(any(len(ref) > _LONG_RECORDING for ref in refs), "long")
        self.set_class(bool(evaluation.corpus.recordings), "turns")
        self._caption.show(caption)
        # Another system or a rescoring keeps the row; a new filter or list starts at the top.
        # So does each part of a large corpus, until someone reads along.
        stays = self.app.is_in_use and self.table.order is not None
        stays = stays and old is not None and old.scene.query == source.scene.query
        self.table.show(source, source.index_of(old.row, old.finding) if old and stays else 0)

    def redraw(self) -> None:
        self.table.refresh()
        self.detail.redraw()

    def start_afresh(self) -> None:
        self.drawn = None
        super().start_afresh()

    def was_seen(self, coming: Scene) -> bool:
        """Whether the list was on the screen when the key was pressed, and is there to stay."""
        if self.drawn is None or self.drawn.choices != coming.choices or self.table.is_sorting:
            return False
        return self.app.pressed_at > max(self.shown_at, self.table.sorted_at)

    def advance(self, judged: Subject) -> None:
        """The list may have changed under the dialog, and the cursor left what was judged."""
        if (here := self.subject) and (here.row, here.finding) == (judged.row, judged.finding):
            self._unfold(toggle=False)
            self.table.move_to(self.table.cursor + 1)

    def zoom(self, zoomed: bool) -> None:
        self.set_class(zoomed, "zoomed")
        self.take_focus()

    def take_focus(self) -> None:
        self.screen.set_focus(self.detail.view if self.has_class("zoomed") else self.table)

    def explanation(self) -> Explanation:
        if (subject := self.subject) is None:
            return super().explanation()
        return [
            *pair_figures(subject.pair, subject.scene.evaluation.row_noun),
            *super().explanation(),
        ]

    def on_row_table_moved(self) -> None:
        self._show_detail()

    def _show_detail(self) -> None:
        self.detail.show(self.subject, self._look)

    def on_row_table_chosen(self) -> None:
        source = self.table.source
        if not len(source):
            return
        if isinstance(source, FindingSource) and source.repeats(self.table.cursor) > 1:
            self._unfold(toggle=True)
        else:
            self.zoom(True)

    def _unfold(self, toggle: bool) -> None:
        if isinstance(source := self.table.source, FindingSource):
            self.table.show(source, source.unfold(self.table.cursor, toggle))

    def on_unmount(self) -> None:
        self._listener.stop()

    def action_listen(self, whole: bool) -> None:
        self._show_detail()
        if subject := self.subject:
            self._listener.toggle(subject, None if whole else self.detail.place)

    def action_read(self) -> None:
        if (subject := self.subject) is None:
            return
        if len(subject.scene.evaluation.recording_of(subject.row)[1]) > 1:
            self.post_message(self.Read(subject.row))
        else:
            self._look = self._look._replace(folded=False)
            self._show_detail()
            self.zoom(True)

    async def action_heard(self) -> None:
        self._show_detail()
        subject, place = self.subject, self.detail.place
        if subject is None or place is None or place[0].is_protocol:
            tell(self, "Put the cursor on a difference first, outside the protocol view.", True)
            return
        heard = readings(*place, subject.every_pair(), subject.scene.evaluation.names)
        entries = [(f"{words} ×{len(who)}", ", ".join(who)) for words, who in heard.items()]
        said = f"The reference has: {quoted(place[0].texts(place[1])[0])}"
        await self.app.push_screen(Page("What each system heard", [(said, entries)]))

    def action_step(self, direction: int, wanted: str) -> None:
        self._show_detail()
        self.detail.view.step(direction, wanted)

    def action_switch(self, name: str) -> None:
        self._look = self._look._replace(**{name: not getattr(self._look, name)})
        self._show_detail()

    async def review(self, deed: str) -> None:
        self._show_detail()
        if (subject := self.subject) and (opening := getattr(self._reviewer, deed)(subject)):
            await opening  # The next key must reach the dialog.


class UtterancesPane(PairPane):
    TITLE = "Utterances"

    @classmethod
    def title_for(cls, scene: Scene) -> str:
        return f"{scene.evaluation.row_noun.capitalize()}s"

    def prepare(self, scene: Scene) -> tuple[PairSource, list[Line]]:
        return UtteranceSource(scene, self.table.order), []


class FindingsPane(PairPane):
    TITLE = "Findings"

    def prepare(self, scene: Scene) -> tuple[PairSource, list[Line]]:
        source = FindingSource(scene, self.table.order)
        return source, [_progress(source)]

    def redraw(self) -> None:
        super().redraw()
        if isinstance(source := self.table.source, FindingSource):
            self._caption.show([_progress(source)])


class ReadingPane(PairPane):
    """One recording as a transcript. It has no tab, and opens over another pane."""

    TITLE = "Reading"
    BINDINGS: ClassVar[list[BindingType]] = [
        key("pagedown", "page(1)", "page down"),
        key("pageup", "page(-1)", "page up"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.add_class("zoomed")
        self._rows: Sequence[int] = ()
        self._start: int | None = None

    def start_at(self, scene: Scene, row: int) -> None:
        self._rows, self._start = scene.evaluation.recording_of(row)[1], row
        self.drawn, self.is_outdated = None, True

    def prepare(self, scene: Scene) -> tuple[PairSource, list[Line]]:
        name, rows = scene.evaluation.recording_of(self._rows[0])
        about = f"  all {counted(len(rows), 'turn')} in order · ] next finding · esc goes back"
        return ReadingSource(scene, rows), [[(name or "", "title"), (about, "muted")]]

    def present(self, prepared: tuple[PairSource, list[Line]]) -> None:
        (source, caption), start = prepared, self._start
        self._caption.show(caption)
        self.table.show(source, self.table.cursor if start is None else source.index_of(start))
        self._start = None

    def take_focus(self) -> None:
        self.screen.set_focus(self.table)

    def action_page(self, step: int) -> None:
        """Through a long turn first."""
        view = self.detail.view
        if view.scroll_offset.y == (view.max_scroll_y if step > 0 else 0):
            self.table.move_to(self.table.cursor + step * max(1, view.size.height // 3))
        else:
            view.scroll_relative(y=step * max(1, view.size.height - 3), animate=False)

    def action_step(self, direction: int, wanted: str) -> None:
        """Errors and findings are followed from turn to turn."""
        self._show_detail()
        counts = {"error": ["sem_errors"], "finding": SEVERITIES}.get(wanted)
        if self.detail.view.step(direction, wanted, wrap=not counts) or not counts:
            return
        if subject := self.subject:
            scores, rows = subject.scene.scores, self.listed_rows()
            for at in range(
                self.table.cursor + direction, len(rows) if direction > 0 else -1, direction
            ):
                if any(scores[name][rows[at]] for name in counts):
                    self.table.move_to(at)
                    self._show_detail()
                    self.detail.view.enter(direction, wanted)
                    return
            tell(self, f"There is no {'later' if direction > 0 else 'earlier'} {wanted} here.")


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
