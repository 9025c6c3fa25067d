"""Lays out the pair under the cursor, in its place in the recording."""

from collections.abc import Sequence
from typing import NamedTuple, cast

from medwer_engine.evaluation.pair_analysis import PairAnalysis, Talk
from medwer_engine.query import Match, matches_in
from medwer_engine.review import Mark
from medwer_tui.app.scene import Scene
from medwer_tui.app.widgets.diff_view import Look, lay_out
from medwer_tui.app.widgets.neighbours import Neighbours
from medwer_tui.view.diff import Diff
from medwer_tui.view.layout import Layout
from medwer_tui.view.timeline import Timeline, row_turns

_MOST_NEIGHBOURS = 100
_TURNS_AROUND = 4
_IN_FULL_UP_TO = 100_000
"""Characters of a recording, over all systems."""


class Subject(NamedTuple):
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
    def is_compared_in_full(self) -> bool:
        return self.unit_size * len(self.scene.evaluation.names) <= _IN_FULL_UP_TO

    def every_pair(self) -> list[PairAnalysis]:
        """By system. Where whole recordings would take seconds, the others' nearest turns do."""
        evaluation, systems = self.scene.evaluation, range(len(self.scene.evaluation.names))
        units, (unit, at) = evaluation.units, evaluation.units.place_of(self.row)
        if self.is_compared_in_full or 1 in (len(systems), len(units.rows(unit))):
            return evaluation.pairs(self.row)
        near = slice(max(0, at - _TURNS_AROUND), at + _TURNS_AROUND + 1)
        talks = (cast(Talk, units.task(unit, system)) for system in systems)
        analysed = evaluation.analyzer.units([Talk(unit, one.rows[near], None) for one in talks])
        pairs = [rows[at - near.start] for rows in analysed]
        pairs[self.scene.system] = self.pair
        return pairs

    def has_pair_of(self, other: "Subject") -> bool:
        return self._replace(finding=None) == other._replace(finding=None)

    @property
    def size(self) -> int:
        shown = (self.scene.evaluation.corpus.systems[system] for system in self.systems)
        return sum(len(one.refs[self.row]) + len(one.hyps[self.row]) for one in shown)

    @property
    def unit(self) -> tuple[object, int]:
        """Names the rows that are analysed together with this one."""
        units = self.scene.evaluation.units
        return self.scene.evaluation, units.place_of(self.row)[0]

    @property
    def unit_size(self) -> int:
        return self.scene.evaluation.units.size(self.unit[1], self.scene.system)


class Aligned(NamedTuple):
    subject: Subject
    look: Look
    pairs: list[PairAnalysis]
    """Of the systems shown."""
    wrapped: Layout
    neighbours: Neighbours
    timeline: Timeline


def align(subject: Subject, look: Look, width: int, earlier: Aligned | None) -> Aligned:
    """What `earlier` has in common with it is not worked out again."""
    scene, row = subject.scene, subject.row
    evaluation, system = scene.evaluation, scene.system
    rows = evaluation.recording_of(row)[1]
    if earlier and earlier.subject.scene is scene and earlier.timeline.rows[0] == rows[0]:
        timeline = earlier.timeline
    else:
        timeline = Timeline(evaluation, system, rows)

    def pairs_at(at: int) -> list[PairAnalysis]:
        return [evaluation.pair(one, at) for one in subject.systems]

    def diff_at(at: int, matches: Sequence[Match] = ()) -> Diff:
        labels = [evaluation.names[one] for one in subject.systems]
        turns = [row_turns(evaluation, one, at) for one in subject.systems]
        sides = [turns[0][0], *(hyp for _, hyp in turns)]
        return Diff(pairs_at(at), labels, look.protocol, matches, sides)

    if earlier and subject.has_pair_of(earlier.subject) and earlier.look.protocol == look.protocol:
        diff = earlier.wrapped.diff
    else:
        diff = diff_at(row, matches_in(subject.pair, scene.query))
        _ = diff.stops  # Found here, so that the screen's thread need not.
    place = rows.index(row)
    has_context = isinstance(evaluation.corpus.fields[row].get("context"), str)
    neighbours = Neighbours(
        rows[max(0, place - _MOST_NEIGHBOURS) : place][::-1],
        rows[place + 1 : place + 1 + _MOST_NEIGHBOURS],
        lambda at: lay_out(diff_at(at), look._replace(folded=False), width, timeline.margin),
        evaluation.preceding(row) if has_context else "",
    )
    wrapped = lay_out(diff, look, width, timeline.margin)
    return Aligned(subject, look, pairs_at(row), wrapped, neighbours, timeline)
