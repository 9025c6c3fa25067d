"""The pane under a table: one pair aligned, and what is known about the place under the cursor."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple, cast

from textual.app import ComposeResult
from textual.containers import Vertical

from medwer_engine.corpus.fields import field_text
from medwer_engine.evaluation.batch import FindingEvent
from medwer_engine.evaluation.pipeline import PairAnalysis, RecordingPairs
from medwer_engine.query import Match, matches_in
from medwer_engine.review import Mark
from medwer_engine.support.wording import counted
from medwer_tui.app.background import LatestWorker
from medwer_tui.app.scene import Scene
from medwer_tui.app.widgets.base import Lines
from medwer_tui.app.widgets.diff_view import DiffOptions, DiffView, Neighbours, lay_out, word_stop
from medwer_tui.view import explanations
from medwer_tui.view.blocks import Line, rich_text
from medwer_tui.view.diff import Diff, Layout, Stop
from medwer_tui.view.timeline import TimelineBar, row_turns
from medwer_tui.view.widths import clip_middle

_MOST_NEIGHBOURS = 100
_TURNS_AROUND = 4
_IN_FULL_UP_TO = 100_000
"""Characters of a recording, over all systems."""
# In characters. More is aligned in the background.
_ROW_AT_ONCE, _RECORDING_AT_ONCE, _OTHERS_AT_ONCE = 3_000, 20_000, 3_000
_LONG_ROW = 1_500
_LONGEST_FIELD = 24
_LONGEST_NAME = 20


class SelectedPair(NamedTuple):
    """The row under a table's cursor, and the finding in it that is meant, if any."""

    scene: Scene
    row: int
    finding: int | None
    """A place among the pair's findings."""
    systems: tuple[int, ...]
    """Whose hypotheses to show, the one in view last."""

    @property
    def pair(self) -> PairAnalysis:
        return self.scene.evaluation.pair(self.scene.system, self.row)

    @property
    def mark(self) -> Mark:
        return self.scene.standing.mark(self.scene.system, self.row)

    @property
    def event(self) -> FindingEvent | None:
        """The finding, as what stays the same when the row is scored again."""
        findings = self.scene.scores.findings
        return None if self.finding is None else findings.at(self.row)[self.finding]

    def is_rescoring_of(self, other: "SelectedPair") -> bool:
        """Whether it is the same row and finding, scored anew."""
        is_same = (self.row, self.systems, self.event) == (other.row, other.systems, other.event)
        return is_same and self.scene.evaluation is not other.scene.evaluation

    @property
    def is_compared_in_full(self) -> bool:
        return self.unit_size * len(self.scene.evaluation.names) <= _IN_FULL_UP_TO

    def every_pair(self) -> list[PairAnalysis]:
        """By system. Where whole recordings would take seconds, the others' nearest turns do."""
        evaluation, systems = self.scene.evaluation, range(len(self.scene.evaluation.names))
        units, (unit, at) = evaluation.units, evaluation.units.place_of(self.row)
        if self.is_compared_in_full or 1 in (len(systems), len(units.rows(unit))):
            return evaluation.pairs(self.row)
        near = slice(max(0, at - _TURNS_AROUND), at + _TURNS_AROUND + 1)
        talks = cast(list[RecordingPairs], units.tasks(unit, systems))
        analysed = evaluation.analyzer.units(
            [RecordingPairs(unit, talk.rows[near], None) for talk in talks]
        )
        pairs = [rows[at - near.start] for rows in analysed]
        pairs[self.scene.system] = self.pair
        return pairs

    def has_pair_of(self, other: "SelectedPair") -> bool:
        """Whether the two differ in nothing but their finding."""
        return self._replace(finding=None) == other._replace(finding=None)

    @property
    def size(self) -> int:
        shown = (self.scene.evaluation.corpus.systems[system] for system in self.systems)
        return sum(len(texts.refs[self.row]) + len(texts.hyps[self.row]) for texts in shown)

    @property
    def unit(self) -> tuple[object, int]:
        """Names the rows that are analysed together with this one."""
        units = self.scene.evaluation.units
        return self.scene.evaluation, units.place_of(self.row)[0]

    @property
    def unit_size(self) -> int:
        return self.scene.evaluation.units.size(self.unit[1], self.scene.system)


class PairLayout(NamedTuple):
    """A selected pair, wrapped to a width and placed in its recording."""

    selected: SelectedPair
    options: DiffOptions
    pairs: list[PairAnalysis]
    """Of the systems shown."""
    wrapped: Layout
    neighbours: Neighbours
    timeline: TimelineBar


def _lay_out_pair(
    selected: SelectedPair, options: DiffOptions, width: int, earlier: PairLayout | None
) -> PairLayout:
    """What `earlier` has in common with it is not worked out again."""
    scene, row = selected.scene, selected.row
    evaluation, system = scene.evaluation, scene.system
    rows = evaluation.recording_of(row)[1]
    if earlier and earlier.selected.scene is scene and earlier.timeline.rows[0] == rows[0]:
        timeline = earlier.timeline
    else:
        timeline = TimelineBar(evaluation, system, rows)

    def pairs_at(at: int) -> list[PairAnalysis]:
        return [evaluation.pair(shown, at) for shown in selected.systems]

    def diff_at(at: int, matches: Sequence[Match] = ()) -> Diff:
        labels = [evaluation.names[shown] for shown in selected.systems]
        turns = [row_turns(evaluation, shown, at) for shown in selected.systems]
        sides = [turns[0][0], *(hyp for _, hyp in turns)]
        return Diff(pairs_at(at), labels, options.protocol, matches, sides)

    if (
        earlier
        and selected.has_pair_of(earlier.selected)
        and earlier.options.protocol == options.protocol
    ):
        diff = earlier.wrapped.diff
    else:
        diff = diff_at(row, matches_in(selected.pair, scene.query))
        _ = diff.stops  # Found here, so that the screen's thread need not.
    place = rows.index(row)
    has_context = isinstance(evaluation.corpus.fields[row].get("context"), str)

    def neighbour(at: int) -> Layout:
        return lay_out(diff_at(at), options._replace(folded=False), width, timeline.margin)

    neighbours = Neighbours(
        map(neighbour, rows[max(0, place - _MOST_NEIGHBOURS) : place][::-1]),
        map(neighbour, rows[place + 1 : place + 1 + _MOST_NEIGHBOURS]),
        evaluation.preceding(row) if has_context else "",
    )
    wrapped = lay_out(diff, options, width, timeline.margin)
    return PairLayout(selected, options, pairs_at(row), wrapped, neighbours, timeline)


class Detail(Vertical):
    """A timeline, the aligned texts, and remarks on the difference under the cursor."""

    def __init__(self) -> None:
        super().__init__()
        self.view = DiffView()
        self._timeline = Lines(classes="timeline")
        self._remarks = Lines(classes="remarks")
        self._wanted: tuple[SelectedPair, DiffOptions] | None = None
        self._aligned: PairLayout | None = None
        self._left: tuple[SelectedPair, int] | None = None
        """The pair that was shown before, and where in its reference the cursor was."""
        self._pairs: list[PairAnalysis] = []
        """Every system's, once they are known."""
        self._analysed: object = None
        """The recording that was last compared."""
        self._aligning, self._comparing = LatestWorker(self), LatestWorker(self)

    def compose(self) -> ComposeResult:
        yield self._timeline
        yield self.view
        yield self._remarks

    @property
    def place(self) -> tuple[Diff, Stop] | None:
        """The difference under the cursor."""
        wrapped, stop = self.view.wrapped, self.view.stop
        return (wrapped.diff, stop) if wrapped and stop else None

    def show(self, selected: SelectedPair | None, options: DiffOptions) -> None:
        """Shows a pair, or nothing. A long one is aligned in the background."""
        wanted = (selected, options) if selected else None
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
        """Writes the timeline and the remarks again."""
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
        if previous:
            self._left = stop and (previous.selected, previous.wrapped.diff.spans(stop)[0][0])
        self._introduce()
        if self._wanted is None or not self.size.width:
            self.view.show(None)
            return
        selected, options = self._wanted
        if previous and previous.selected != selected:
            stop = None
            is_laid_out = (previous.options, previous.wrapped.width) == (options, self._text_width)
            if is_laid_out and selected.has_pair_of(previous.selected):
                self._present(None, previous._replace(selected=selected))
                return
        if previous and previous.options.protocol != options.protocol:
            stop = None
        work = partial(_lay_out_pair, selected, options, self._text_width, previous)
        is_near = selected.unit == self._analysed or selected.unit_size <= _RECORDING_AT_ONCE
        if selected.size <= _ROW_AT_ONCE and is_near:
            self._present(stop, work())
        else:
            self.view.show(None)
            self._aligning.request(work, partial(self._present, stop))

    def _present(self, previous: Stop | None, aligned: PairLayout) -> None:
        self._aligned, selected = aligned, aligned.selected
        self.view.show(aligned.wrapped, previous or self._cursor(aligned), aligned.neighbours)
        self._left = None  # It would keep an old scene's scores in memory.

        def keep(pairs: list[PairAnalysis]) -> None:
            self._pairs, self._analysed = pairs, selected.unit
            self.redraw()

        others = selected.unit_size * (len(selected.scene.evaluation.names) - len(selected.systems))
        is_at_hand = selected.unit == self._analysed and selected.is_compared_in_full
        if is_at_hand or others <= _OTHERS_AT_ONCE:
            keep(selected.every_pair())
        else:
            self._comparing.request(selected.every_pair, keep)

    def _cursor(self, aligned: PairLayout) -> Stop | None:
        """At the finding that is meant, or the gravest place. A rescoring leaves it be."""
        diff, selected = aligned.wrapped.diff, aligned.selected
        stops = [] if diff.first_stop is None else [diff.stops[diff.first_stop]]
        if selected.finding is not None:
            finding = diff.pair.findings[selected.finding]
            stops[:0] = (stop for stop in diff.stops if stop.finding == finding)
        if self._left and selected.is_rescoring_of(self._left[0]):
            spans, offset = diff.ref_tokens.spans, self._left[1]
            there = [stop for stop in [*stops, *diff.stops] if diff.spans(stop)[0][0] == offset]
            at = min(sum(end <= offset for _, end in spans), len(spans) - 1)
            return there[0] if there else word_stop(diff, at, at + 1)
        return stops[0] if stops else None

    def _introduce(self) -> None:
        title: Line = []
        if self._wanted:
            (scene, row, *_), options = self._wanted
            corpus = scene.evaluation.corpus
            values = map(field_text, corpus.row_fields(scene.system, row).values())
            name = corpus.ids[row]
            short = [
                v for v in values if len(v) <= _LONGEST_FIELD and v[:1].isalpha() and v not in name
            ]
            title = [(clip_middle(name, 40), "strong"), *((f" · {v}", "muted") for v in short[:3])]
            if options.protocol:
                title.append((" · protocol view", "notice"))
        self.border_title = rich_text([(" ", ""), *title, (" ", "")] if title else [])

    def _timeline_line(self, aligned: PairLayout) -> Line:
        timeline, diff, stop = aligned.timeline, aligned.wrapped.diff, self.view.stop
        is_long = len(diff.captions) > 1 or len(diff.pair.ref) > _LONG_ROW
        if len(timeline.rows) == 1 and not is_long and not timeline.has_confidences:
            return []
        ref, hyp = diff.spans(stop) if stop else ((0, 0), (0, 0))
        return timeline.line(aligned.selected.row, ref, hyp, self._text_width)

    def _remark_lines(self, aligned: PairLayout) -> list[Line]:
        (scene, row, _, systems), pairs = aligned.selected, self._pairs
        diff, stop, names = aligned.wrapped.diff, self.view.stop, scene.evaluation.names
        mark = aligned.selected.mark
        calm = "No errors. → says why each difference is forgiven." if diff.stops else "No errors."
        lines = [explanations.stop_line(diff, stop, mark) if stop else [(calm, "muted")]]
        if stop and stop not in diff.stops:
            words = explanations.quoted(diff.texts(stop)[0])
            lines = [[(words, "strong"), (": r corrects it; + takes in the next word", "")]]
        lines += [*explanations.unchecked_lines(diff.pair), explanations.mark_line(mark)]
        lines.append(
            explanations.correction_line(
                scene.review.corpus.refs[row], scene.standing.corrections.get(row, ())
            )
        )
        if stop and len(names) > 1 and not diff.is_protocol:
            if pairs:
                heard = explanations.readings(diff, stop, pairs, names)
                lines.append(explanations.readings_line(heard, self.size.width))
                lines += explanations.suspect_lines(pairs, [diff.reach(stop)])[:1]
            else:
                lines.append([("heard  ⋯", "muted")])
        for baseline, before in zip(systems[:-1], aligned.pairs, strict=False):
            here = diff.spans(stop)[0][0] if stop else 0
            known = [f for f in before.findings if f.severity != "unrated"] or before.findings
            for finding in sorted(known, key=lambda f: abs(f.ref_span[0] - here))[:1]:
                had = (f"{scene.short_name(baseline, _LONGEST_NAME)} had  ", "muted")
                lines.append([had, *explanations.finding_line(before, finding, Mark(), False)])
        others = [f for f in diff.pair.findings if not stop or f is not stop.finding]
        room = max(0, (6 if self.screen.has_class("-tall") else 4) - len(list(filter(None, lines))))
        rated = [finding for finding in others if finding.severity != "unrated"]
        listed = others if len(others) <= room else rated[: max(room - 1, 0)]
        lines += [explanations.finding_line(diff.pair, finding, mark, False) for finding in listed]
        if room and len(listed) < len(others):
            rest, unrated = len(rated) - len(listed), len(others) - len(rated)
            more = [f"{counted(rest, 'more finding')}; ] goes to the next"] if rest else []
            more += [f"{unrated:,} unrated; n visits every error"] if unrated else []
            lines.append([(f"and {' · '.join(more)}", "muted")])
        return lines
