"""The pane under a table: one pair aligned, and what is known about the place under the cursor."""

from functools import partial
from typing import NamedTuple

from textual.app import ComposeResult
from textual.containers import Vertical

from medwer_engine.evaluation.analysis import PairAnalysis
from medwer_engine.query import matching_places
from medwer_engine.review import Mark
from medwer_engine.support.wording import counted
from medwer_engine.transcript.fields import field_text
from medwer_tui.app.background import Latest
from medwer_tui.app.scene import Scene
from medwer_tui.app.widgets.diff_view import DiffView, Look, lay_out
from medwer_tui.app.widgets.lines import Lines
from medwer_tui.view import remarks
from medwer_tui.view.blocks import Line
from medwer_tui.view.cells import clip_middle, clip_start
from medwer_tui.view.diff import Diff, Stop
from medwer_tui.view.layout import Layout
from medwer_tui.view.styles import rich_text

# Longer pairs are aligned in the background.
_ALIGNED_AT_ONCE = 3_000
_LONGEST_FIELD = 24


class Subject(NamedTuple):
    scene: Scene
    row: int
    finding: int | None
    """A place among the pair's findings."""
    systems: tuple[int, ...]
    """Whose hypotheses to show, the one in view last."""

    @property
    def pair(self) -> PairAnalysis:
        return self.scene.evaluation.pairs(self.row)[self.scene.system]


class _Aligned(NamedTuple):
    subject: Subject
    look: Look
    pairs: list[PairAnalysis]
    wrapped: Layout


class Detail(Vertical):
    def __init__(self) -> None:
        super().__init__()
        self.view = DiffView()
        self._preceding = Lines(classes="context")
        self._remarks = Lines(classes="remarks")
        self._wanted: tuple[Subject, Look] | None = None
        self._aligned: _Aligned | None = None
        self._aligning = Latest(self)

    def compose(self) -> ComposeResult:
        yield self._preceding
        yield self.view
        yield self._remarks

    @property
    def place(self) -> tuple[Diff, Stop] | None:
        """The difference under the cursor."""
        wrapped, stop = self.view.wrapped, self.view.stop
        return (wrapped.diff, stop) if wrapped and stop else None

    def show(self, subject: Subject | None, look: Look) -> None:
        wanted = (subject, look) if subject else None
        if wanted != self._wanted:
            self._wanted = wanted
            self._align()

    def on_resize(self) -> None:
        wrapped = self.view.wrapped
        if self._wanted and (wrapped is None or wrapped.width != self._text_width):
            self._align()
        self.redraw()

    def on_diff_view_moved(self) -> None:
        self.redraw()

    def redraw(self) -> None:
        if self._aligned:
            self._remarks.show(self._remark_lines(self._aligned))
        else:
            self._remarks.show([[("Aligning…" if self._wanted else " ", "muted")]])

    @property
    def _text_width(self) -> int:
        return self.size.width - 1

    def _align(self) -> None:
        self._aligning.cancel()
        previous, self._aligned = self._aligned, None
        stop = self.view.stop
        self._introduce()
        if self._wanted is None or not self.size.width:
            self.view.show(None)
            return
        subject, look = self._wanted
        same = previous if previous and previous.subject == subject else None
        work = partial(_align, subject, look, self._text_width, same)
        row, systems = subject.row, subject.scene.evaluation.corpus.systems
        if sum(len(s.refs[row]) + len(s.hyps[row]) for s in systems) <= _ALIGNED_AT_ONCE:
            self._present(stop, work())
        else:
            self.view.show(None)
            self._aligning.request(work, partial(self._present, stop))

    def _present(self, previous: Stop | None, aligned: _Aligned) -> None:
        self._aligned, diff = aligned, aligned.wrapped.diff
        cursor = diff.first_stop
        if aligned.subject.finding is not None:
            finding = diff.pair.findings[aligned.subject.finding]
            found = (at for at, stop in enumerate(diff.stops) if stop.finding == finding)
            cursor = next(found, cursor)
        cursor = next((at for at, stop in enumerate(diff.stops) if stop is previous), cursor)
        self.view.show(aligned.wrapped, cursor)

    def _introduce(self) -> None:
        title: Line = []
        context = ""
        if self._wanted:
            (scene, row, *_), look = self._wanted
            corpus = scene.evaluation.corpus
            values = map(field_text, corpus.row_fields(scene.system, row).values())
            name = corpus.ids[row]
            short = [
                v for v in values if len(v) <= _LONGEST_FIELD and v[:1].isalpha() and v not in name
            ]
            title = [(clip_middle(name, 40), "strong"), *((f" · {v}", "muted") for v in short[:3])]
            title += [(" · protocol view", "notice")] * look.protocol
            context = scene.evaluation.preceding(row)
        self.border_title = rich_text([(" ", ""), *title, (" ", "")] if title else [])
        room = max(self.size.width - 11, 1)
        self._preceding.show(
            [[(f"previous: {clip_start(context, room)}" if context else " ", "muted")]]
        )

    def _remark_lines(self, aligned: _Aligned) -> list[Line]:
        (scene, row, _, systems), _, pairs, wrapped = aligned
        diff, stop = wrapped.diff, self.view.stop
        mark = scene.standing.mark(scene.system, row)
        calm = "No errors." + " → says why each difference is forgiven." * bool(diff.stops)
        lines = [remarks.stop_line(diff, stop, mark) if stop else [(calm, "muted")]]
        lines += [*remarks.unchecked_lines(diff.pair), remarks.mark_line(mark)]
        lines.append(
            remarks.correction_line(diff.pair.ref, scene.standing.corrections.get(row, ()))
        )
        if stop and len(pairs) > 1 and not diff.is_protocol:
            if all(pair.ref == diff.pair.ref for pair in pairs):
                lines += remarks.readings_lines(
                    diff, stop, pairs, scene.evaluation.names, self.size.width
                )
            lines += remarks.suspect_lines(pairs, [diff.reach(stop)])[:1]
        for baseline in systems[:-1]:
            before = pairs[baseline]
            for finding in before.findings[:1]:
                name = scene.evaluation.names[baseline]
                lines.append(
                    [(f"{name} had  ", "muted"), *remarks.finding_line(before, finding, Mark())]
                )
        others = [f for f in diff.pair.findings if not stop or f is not stop.finding]
        room = max(0, (6 if self.screen.has_class("-tall") else 4) - len(list(filter(None, lines))))
        listed = others if len(others) <= room else others[: max(room - 1, 0)]
        lines += [remarks.finding_line(diff.pair, finding, mark) for finding in listed]
        if room and (rest := len(others) - len(listed)):
            lines.append([(f"and {counted(rest, 'more finding')}; ] goes to the next", "muted")])
        return lines


def _align(subject: Subject, look: Look, width: int, earlier: _Aligned | None) -> _Aligned:
    evaluation = subject.scene.evaluation
    pairs = evaluation.pairs(subject.row)
    if earlier and earlier.look.protocol == look.protocol:
        diff = earlier.wrapped.diff
    else:
        matches = matching_places(pairs[subject.scene.system], subject.scene.query)
        labels = [evaluation.names[system] for system in subject.systems]
        diff = Diff([pairs[system] for system in subject.systems], labels, look.protocol, matches)
    return _Aligned(subject, look, pairs, lay_out(diff, look, width))
