"""The tabs that list pairs over an aligned view: rows, findings, changes and a transcript."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.message import Message

from medwer_engine.evaluation.columns import coverage
from medwer_engine.findings import SERIOUS, SEVERITIES
from medwer_engine.query.select import asks_for_unrated
from medwer_engine.stats.changes import changes
from medwer_engine.stats.regressions import new_findings
from medwer_engine.support.wording import NOT_CHECKED, counted
from medwer_tui.app.panes.finding_source import FindingSource
from medwer_tui.app.panes.pair_sources import (
    ChangeSource,
    PairSource,
    TranscriptSource,
    UtteranceSource,
)
from medwer_tui.app.panes.pane import Explanation, Pane
from medwer_tui.app.panes.review_actions import ReviewActions
from medwer_tui.app.playback import AUDIO_BINDINGS, Audible, Listening
from medwer_tui.app.scene import Scene
from medwer_tui.app.widgets.base import Lines, choice_line, key, toast
from medwer_tui.app.widgets.detail import Detail, SelectedPair
from medwer_tui.app.widgets.dialogs import Page
from medwer_tui.app.widgets.diff_view import DiffOptions
from medwer_tui.view.blocks import SEVERITY_MARKS, Line
from medwer_tui.view.coverage import if_empty, unchecked_note, unrated_note
from medwer_tui.view.explanations import RISK_MEANING, pair_figures, quoted, readings

_LONG_RECORDING = 1_500
_RATED: list[str] = [severity for severity in SEVERITIES if severity != "unrated"]
_LISTS = ("rows", "new", "fixed")
_SHORTEST_NAME, _BESIDE_NAMES = 12, 64


class PairPane(Pane[tuple[PairSource, list[Line]]], Listening):
    """A table of pairs, over the `Detail` of the one under its cursor."""

    BINDINGS: ClassVar[list[BindingType]] = [
        key("n", "step(1, 'error')", "next error", footer="next"),
        key("N", "step(-1, 'error')", "previous error"),
        key("right", "step(1, 'difference')", "next difference, forgiven or not"),
        key("left", "step(-1, 'difference')", "previous difference"),
        key("right_square_bracket", "step(1, 'finding')", "next finding, unrated ones aside"),
        key("left_square_bracket", "step(-1, 'finding')", "previous finding"),
        key("m", "step(1, 'match')", "next place that matches the filter"),
        key("greater_than_sign", "word('step_word', 1)", "next word of the reference"),
        key("less_than_sign", "word('step_word', -1)", "previous word"),
        key("plus", "word('extend', 1)", "take in the next word too"),
        key("underscore", "word('extend', -1)", "leave out the last word"),
        key("f", "screen.review('flag')", "flag or unflag the row, or the finding", footer="flag"),
        key("F", "screen.review('flag_all')", "flag every row of the filter"),
        key("v", "screen.review('judge')", "give a verdict", footer="verdict"),
        key("c", "screen.review('annotate')", "write a note"),
        key("r", "screen.review('correct')", "correct the reference at the cursor"),
        key("a", "screen.review('accept')", "accept the difference as equivalent"),
        key("y", "screen.review('copy')", "copy the pair to the clipboard"),
        *AUDIO_BINDINGS,
        key("i", "read", "read the recording in order of time"),
        key("h", "heard", "list what each system heard at the cursor"),
        key("w", "switch('stacked')", "word over word, or side by side"),
        key("p", "switch('protocol')", "the protocol's tokens, or the text"),
        key("z", "switch('folded')", "fold or unfold correct stretches"),
        key("x", "screen.explain", "explain the row's figures"),
    ]

    @dataclass
    class Read(Message):
        """Asks to read a row's recording."""

        row: int

    def __init__(self) -> None:
        super().__init__()
        self.detail = Detail()
        self._caption = Lines(classes="caption")
        self._options = DiffOptions()

    def compose(self) -> ComposeResult:
        yield self._caption
        yield self.table
        yield self.detail

    @property
    def selected(self) -> SelectedPair | None:
        source = self.table.source
        if not isinstance(source, PairSource) or not len(source):
            return None
        row, finding = source.pair_at(self.table.cursor)
        return SelectedPair(source.scene, row, finding, self.systems(source.scene))

    def listed_rows(self) -> list[int]:
        """The corpus rows that the table lists."""
        source = self.table.source
        return source.corpus_rows() if isinstance(source, PairSource) else []

    def systems(self, scene: Scene) -> tuple[int, ...]:
        """Whose hypotheses the detail shows, the one in view last."""
        return (scene.system,)

    def present(self, prepared: tuple[PairSource, list[Line]]) -> None:
        source, caption = prepared
        evaluation, old = source.scene.evaluation, self.selected
        refs = evaluation.corpus.refs[:50]
        self.set_class(any(len(ref) > _LONG_RECORDING for ref in refs), "long")
        self.set_class(bool(evaluation.corpus.recordings), "turns")
        self._caption.show(caption)
        # Another system or a rescoring keeps the row; a new filter or list starts at the top.
        # So does each part of a large corpus, until someone reads along.
        stays = self.app.pressed_at > 0 and self.table.order is not None
        stays = stays and old is not None and old.scene.query == source.scene.query
        self.table.show(source, self._index_after(old, source) if old and stays else 0)

    def _index_after(self, old: SelectedPair, source: PairSource) -> int:
        """Where a pair is listed now. If a rescoring took it away, the next has its place."""
        if old.scene.choices != source.scene.choices:
            return source.index_of(old.row, old.finding)
        events = source.scene.scores.findings.at(old.row)
        ranks = [rank for rank, event in enumerate(events) if event == old.event]
        finding = old.finding if old.finding in ranks or not ranks else ranks[0]
        index = source.index_of(old.row, finding)
        is_listed = len(source) and source.pair_at(index) == (old.row, finding)
        if is_listed and (ranks or finding is None):
            return index
        return index if old.scene.evaluation is source.scene.evaluation else self.table.cursor

    def redraw(self) -> None:
        self.table.refresh()
        self.detail.redraw()

    def was_seen(self, coming: Scene) -> bool:
        """Whether the list was on the screen when the key was pressed, and is there to stay."""
        if self.drawn is None or self.drawn.choices != coming.choices or self.table.sorter.is_busy:
            return False
        return self.app.pressed_at > max(self.shown_at, self.table.sorted_at)

    def advance(self, judged: SelectedPair) -> bool:
        """Moves on from the pair that was judged. False at the list's end, or if it changed."""
        here = self.selected
        if not here or (here.row, here.finding) != (judged.row, judged.finding):
            return False
        self._unfold(toggle=False)
        following = self.table.cursor + 1
        self.table.move_to(following)
        return self.table.cursor == following

    def zoom(self, zoomed: bool) -> None:
        """Gives the detail the table's room and the keys, or gives them back."""
        self.set_class(zoomed, "zoomed")
        self.take_focus()

    def take_focus(self) -> None:
        self.screen.set_focus(self.detail.view if self.has_class("zoomed") else self.table)

    def explanation(self) -> Explanation:
        if (selected := self.selected) is None:
            return super().explanation()
        scene = selected.scene
        own = pair_figures(selected.pair, scene.evaluation.row_noun, scene.is_draft)
        return [*own, *super().explanation()]

    def on_row_table_moved(self) -> None:
        self._show_detail()

    def _show_detail(self) -> None:
        self.detail.show(self.selected, self._options)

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

    def audible(self) -> Audible | None:
        self._show_detail()
        if (selected := self.selected) is None:
            return None
        scene, place = selected.scene, self.detail.place
        if place:
            span = place[0].spans(place[1])[0]
        elif selected.finding is not None:  # A long row is still being aligned.
            span = selected.pair.findings[selected.finding].ref_span
        else:
            span = None
        return Audible(scene.evaluation, selected.row, span, scene.system)

    def on_diff_view_moved(self) -> None:
        if self._options.folded and self.detail.view.is_cursor_in_a_fold:
            self.action_switch("folded")
        if self.detail.view.wrapped:
            self.cursor_arrived()

    def action_read(self) -> None:
        if (selected := self.selected) is None:
            return
        if len(selected.scene.evaluation.recording_of(selected.row)[1]) > 1:
            self.post_message(self.Read(selected.row))
        else:
            self._options = self._options._replace(folded=False)
            self._show_detail()
            self.zoom(True)

    async def action_heard(self) -> None:
        self._show_detail()
        selected, place = self.selected, self.detail.place
        if selected is None or place is None or place[0].is_protocol:
            toast(self, "Put the cursor on a difference first, outside the protocol view.", True)
            return
        heard = readings(*place, selected.every_pair(), selected.scene.evaluation.names)
        entries = [(f"{words} ×{len(who)}", ", ".join(who)) for words, who in heard.items()]
        said = f"The reference has: {quoted(place[0].texts(place[1])[0])}"
        await self.app.push_screen(Page("What each system heard", [(said, entries)]))

    def action_step(self, direction: int, wanted: str) -> None:
        self._show_detail()
        self.detail.view.step(direction, wanted)

    def action_word(self, move: str, direction: int) -> None:
        self._show_detail()
        getattr(self.detail.view, move)(direction)

    def action_other(self) -> None:
        self.drawn = None
        super().action_other()

    def action_switch(self, name: str) -> None:
        self._options = self._options._replace(**{name: not getattr(self._options, name)})
        self._show_detail()

    async def review(self, action: str) -> None:
        """Runs the method of `ReviewActions` with this name on the selected pair."""
        self._show_detail()
        if pair := self.selected:
            actions = ReviewActions(self, pair, self.detail.place, self.listed_rows, self.advance)
            if opening := getattr(actions, action)():
                await opening  # The next key must reach the dialog.


class UtterancesPane(PairPane):
    """Every row of the filter, the riskiest first."""

    TITLE = "Utterances"

    @classmethod
    def title_for(cls, scene: Scene) -> str:
        return f"{scene.evaluation.row_noun.capitalize()}s"

    def prepare(self, scene: Scene) -> tuple[PairSource, list[Line]]:
        return UtteranceSource(scene, self.table.order, scene.rows), [[(RISK_MEANING, "muted")]]


class FindingsPane(PairPane):
    """The queue of findings, under a count of those reviewed."""

    TITLE = "Findings"
    BINDINGS: ClassVar[list[BindingType]] = [key("o", "other", "unrated findings, or the rest")]

    def prepare(self, scene: Scene) -> tuple[PairSource, list[Line]]:
        unrated = scene.scores.findings.unrated
        only = unrated if self.choice % 2 else None if asks_for_unrated(scene.query) else ~unrated
        source = FindingSource(scene, self.table.order, only)
        if self.choice % 2:
            source.empty = if_empty("No unrated findings.", scene.coverages[scene.system])
        return source, _progress(source, self.choice % 2 == 1)

    def redraw(self) -> None:
        super().redraw()
        if isinstance(source := self.table.source, FindingSource):
            self._caption.show(_progress(source, self.choice % 2 == 1))


class TranscriptPane(PairPane):
    """One recording as a transcript. It has no tab, and opens over another pane."""

    TITLE = "Transcript"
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
        """Chooses the recording to show next, by the row to start at."""
        self._rows, self._start = scene.evaluation.recording_of(row)[1], row
        self.drawn, self.is_outdated = None, True

    def prepare(self, scene: Scene) -> tuple[PairSource, list[Line]]:
        name, rows = scene.evaluation.recording_of(self._rows[0])
        about = f"  all {counted(len(rows), 'turn')} in order · ] next finding · esc goes back"
        return TranscriptSource(scene, rows), [[(name or "", "title"), (about, "muted")]]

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
        counts = {"error": ["sem_errors"], "finding": _RATED}.get(wanted)
        if self.detail.view.step(direction, wanted, wrap=not counts) or not counts:
            return
        if selected := self.selected:
            scores, rows = selected.scene.scores, self.listed_rows()
            for at in range(
                self.table.cursor + direction, len(rows) if direction > 0 else -1, direction
            ):
                if any(scores[name][rows[at]] for name in counts):
                    self.table.move_to(at)
                    self._show_detail()
                    self.detail.view.enter(direction, wanted)
                    return
            told = f"There is no {'later' if direction > 0 else 'earlier'} {wanted} here."
            if wanted == "finding" and (unrated := int(scores["unrated"][rows].sum())):
                told += f" {unrated_note(unrated)} n visits them."
            toast(self, told)


def _progress(source: FindingSource, only_unrated: bool) -> list[Line]:
    queue, scene = source.queue, source.scene
    unchecked, is_blind = scene.coverages[scene.system]
    if is_blind:
        return []
    done = queue.reviewed()
    line: Line = [("reviewed  ", "muted")]
    for severity in ["unrated"] if only_unrated else _RATED:
        judged, total = done[severity]
        line += [
            (f"{SEVERITY_MARKS[severity]} ", severity),
            (f"{judged:,}/{total:,} {severity}   ", ""),
        ]
    line.append((unchecked_note(unchecked), "notice"))
    about = f"{source.unrated:,} unrated, which may or may not matter: press o to list them"
    if only_unrated:
        about = "No rule could rate these; the likeliest to mislead come first. o goes back"
    hint: Line = [(f"{SEVERITY_MARKS['unrated']} ", "unrated"), (about, "")]
    return [line, hint] if only_unrated or source.unrated else [line]


class ChangesPane(PairPane):
    """What the system in view fixed and broke, compared with a baseline."""

    TITLE = "Changes"
    BINDINGS: ClassVar[list[BindingType]] = [
        key("b", "screen.system(1, 'baseline')", "compare with another system"),
        key("o", "other", "list the rows, the new findings or the fixed ones"),
    ]

    def systems(self, scene: Scene) -> tuple[int, ...]:
        return scene.before, scene.system

    def prepare(self, scene: Scene) -> tuple[PairSource, list[Line]]:
        evaluation, choice = scene.evaluation, self.choice % len(_LISTS)
        # A fixed finding is the baseline's, so it is listed and judged from that side.
        swapped = replace(scene, system=scene.before, baseline=scene.system).selected()
        unchecked = coverage([scene.scores, swapped.scores], scene.mask)
        lists, labels = [], [f"{evaluation.row_noun}s"]
        for name, side in zip(_LISTS[1:], (scene, swapped), strict=True):
            only = new_findings(evaluation, side.before, side.system)
            source = FindingSource(side, self.table.order if _LISTS[choice] == name else None, only)
            source.empty = if_empty(f"No {name} findings. Unrated ones are left out.", unchecked)
            lists.append(source)
            labels.append(
                f"{name} findings {NOT_CHECKED if unchecked.is_blind else _serious_counts(source)}"
            )
        tally = changes(evaluation, scene.before, scene.system, scene.mask)
        room = max(_SHORTEST_NAME, (self.app.size.width - _BESIDE_NAMES) // 2)
        names = (scene.short_name(system, room) for system in self.systems(scene))
        counts = "  ".join(f"{count:,} {name}" for name, count in tally.utterances.items())
        note = "" if unchecked.is_blind else unchecked_note(unchecked.unchecked)
        return lists[choice - 1] if choice else ChangeSource(scene, self.table.order), [
            [(" → ".join(names), "title"), (f"  {counts}", ""), ("   b: baseline", "muted")],
            [*choice_line(labels, choice), (note and f"{note}   ", "notice"), ("o: next", "muted")],
        ]


def _serious_counts(source: FindingSource) -> str:
    totals = source.queue.reviewed()
    return " ".join(f"{SEVERITY_MARKS[name]} {totals[name].whole:,}" for name in SERIOUS)
