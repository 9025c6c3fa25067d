"""The pane under a table: one pair aligned, and what is known about the place under the cursor."""

from functools import partial

from textual.app import ComposeResult
from textual.containers import Vertical

from medwer_engine.corpus.fields import field_text
from medwer_engine.evaluation.pair_analysis import PairAnalysis
from medwer_engine.review import Mark
from medwer_engine.support.wording import counted
from medwer_tui.app.background import Latest
from medwer_tui.app.widgets.aligning import Aligned, Subject, align
from medwer_tui.app.widgets.diff_view import DiffView, Look
from medwer_tui.app.widgets.lines import Lines
from medwer_tui.view import remarks
from medwer_tui.view.blocks import Line
from medwer_tui.view.cells import clip_middle
from medwer_tui.view.diff import Diff, Stop
from medwer_tui.view.styles import rich_text

# In characters. More is aligned in the background.
_ROW_AT_ONCE, _RECORDING_AT_ONCE, _OTHERS_AT_ONCE = 3_000, 20_000, 3_000
_LONG_ROW = 1_500
_LONGEST_FIELD = 24
_LONGEST_NAME = 20


class Detail(Vertical):
    def __init__(self) -> None:
        super().__init__()
        self.view = DiffView()
        self._timeline = Lines(classes="timeline")
        self._remarks = Lines(classes="remarks")
        self._wanted: tuple[Subject, Look] | None = None
        self._aligned: Aligned | None = None
        self._pairs: list[PairAnalysis] = []
        """Every system's, once they are known."""
        self._analysed: object = None
        """The recording that was last compared."""
        self._aligning, self._comparing = Latest(self), Latest(self)

    def compose(self) -> ComposeResult:
        yield self._timeline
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
        aligned = self._aligned
        waiting = [("Aligning…" if self._wanted else " ", "muted")]
        self._remarks.show(self._remark_lines(aligned) if aligned else [waiting])
        self._timeline.show([(aligned and self._timeline_line(aligned)) or [(" ", "")]])

    @property
    def _text_width(self) -> int:
        return self.size.width - 1

    def _align(self) -> None:
        self._aligning.cancel()
        self._comparing.cancel()
        previous, self._aligned, self._pairs = self._aligned, None, []
        stop = self.view.stop
        self._introduce()
        if self._wanted is None or not self.size.width:
            self.view.show(None)
            return
        subject, look = self._wanted
        if previous and previous.subject != subject:
            stop = None
            is_laid_out = (previous.look, previous.wrapped.width) == (look, self._text_width)
            if is_laid_out and subject.has_pair_of(previous.subject):
                self._present(None, previous._replace(subject=subject))
                return
        work = partial(align, subject, look, self._text_width, previous)
        is_near = subject.unit == self._analysed or subject.unit_size <= _RECORDING_AT_ONCE
        if subject.size <= _ROW_AT_ONCE and is_near:
            self._present(stop, work())
        else:
            self.view.show(None)
            self._aligning.request(work, partial(self._present, stop))

    def _present(self, previous: Stop | None, aligned: Aligned) -> None:
        self._aligned, diff, subject = aligned, aligned.wrapped.diff, aligned.subject
        cursor = diff.first_stop
        if subject.finding is not None:
            finding = diff.pair.findings[subject.finding]
            found = (at for at, stop in enumerate(diff.stops) if stop.finding == finding)
            cursor = next(found, cursor)
        cursor = next((at for at, stop in enumerate(diff.stops) if stop is previous), cursor)
        self.view.show(aligned.wrapped, cursor, aligned.neighbours)

        def keep(pairs: list[PairAnalysis]) -> None:
            self._pairs, self._analysed = pairs, subject.unit
            self.redraw()

        others = subject.unit_size * (len(subject.scene.evaluation.names) - len(subject.systems))
        is_at_hand = subject.unit == self._analysed and subject.is_compared_in_full
        if is_at_hand or others <= _OTHERS_AT_ONCE:
            keep(subject.every_pair())
        else:
            self._comparing.request(subject.every_pair, keep)

    def _introduce(self) -> None:
        title: Line = []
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
        self.border_title = rich_text([(" ", ""), *title, (" ", "")] if title else [])

    def _timeline_line(self, aligned: Aligned) -> Line:
        timeline, diff, stop = aligned.timeline, aligned.wrapped.diff, self.view.stop
        is_long = len(diff.captions) > 1 or len(diff.pair.ref) > _LONG_ROW
        if len(timeline.rows) == 1 and not is_long and not timeline.has_confidences:
            return []
        ref, hyp = diff.spans(stop) if stop else ((0, 0), (0, 0))
        return timeline.line(aligned.subject.row, ref, hyp, self._text_width)

    def _remark_lines(self, aligned: Aligned) -> list[Line]:
        (scene, row, _, systems), pairs = aligned.subject, self._pairs
        diff, stop, names = aligned.wrapped.diff, self.view.stop, scene.evaluation.names
        mark = aligned.subject.mark
        calm = "No errors." + " → says why each difference is forgiven." * bool(diff.stops)
        lines = [remarks.stop_line(diff, stop, mark) if stop else [(calm, "muted")]]
        lines += [*remarks.unchecked_lines(diff.pair), remarks.mark_line(mark)]
        lines.append(
            remarks.correction_line(diff.pair.ref, scene.standing.corrections.get(row, ()))
        )
        if stop and len(names) > 1 and not diff.is_protocol:
            if pairs:
                heard = remarks.readings(diff, stop, pairs, names)
                lines.append(remarks.readings_line(heard, self.size.width))
                lines += remarks.suspect_lines(pairs, [diff.reach(stop)])[:1]
            else:
                lines.append([("heard  ⋯", "muted")])
        for baseline, before in zip(systems[:-1], aligned.pairs, strict=False):
            here = diff.spans(stop)[0][0] if stop else 0
            for finding in sorted(before.findings, key=lambda f: abs(f.ref_span[0] - here))[:1]:
                had = (f"{scene.short_name(baseline, _LONGEST_NAME)} had  ", "muted")
                lines.append([had, *remarks.finding_line(before, finding, Mark())])
        others = [f for f in diff.pair.findings if not stop or f is not stop.finding]
        room = max(0, (6 if self.screen.has_class("-tall") else 4) - len(list(filter(None, lines))))
        listed = others if len(others) <= room else others[: max(room - 1, 0)]
        lines += [remarks.finding_line(diff.pair, finding, mark) for finding in listed]
        if room and (rest := len(others) - len(listed)):
            lines.append([(f"and {counted(rest, 'more finding')}; ] goes to the next", "muted")])
        return lines
