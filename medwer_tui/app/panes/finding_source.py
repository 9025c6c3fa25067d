"""The findings queue as table rows, with repeats folded under the first of each group."""

import numpy as np

from medwer_engine.evaluation.columns import Mask
from medwer_engine.query.select import asks_for_sample
from medwer_engine.review import Mark
from medwer_engine.review.sample import Sample
from medwer_engine.stats.queue import FindingQueue
from medwer_tui.app.panes.pair_sources import (
    MARKS,
    PairSource,
    caption_cells,
    caption_columns,
    corpus_margin,
    id_column,
    marks_cell,
)
from medwer_tui.app.scene import Scene
from medwer_tui.app.widgets.row_table import Order, sort_cells
from medwer_tui.view.blocks import SEVERITY_MARKS, Cell, Column, TableRow
from medwer_tui.view.coverage import if_empty, unrated_note
from medwer_tui.view.explanations import quoted, reason
from medwer_tui.view.system_tables import SEVERITY_MEANINGS
from medwer_tui.view.timeline import Caption, moment_of

_SEVERITIES = " ".join(
    f"{SEVERITY_MARKS[name]} {name}: {why}" for name, why in SEVERITY_MEANINGS.items()
)


class FindingSource(PairSource):
    """The findings of a scene's system that pass its filter."""

    def __init__(self, scene: Scene, order: Order | None, only: Mask | None = None) -> None:
        """`only` is a mask over the system's findings, which the filter narrows further."""
        self.scene, chosen = scene, scene.selection.findings
        unrated = scene.scores.findings.unrated
        self.unrated = int(np.count_nonzero(unrated if chosen is None else unrated & chosen))
        """How many pass the filter, whether or not they are listed."""
        if only is not None:
            chosen = only if chosen is None else chosen & only
        sample = Sample(scene.standing) if asks_for_sample(scene.query) else None
        places = sample.findings(scene.system) if sample else None
        self.queue = FindingQueue(scene.scores, chosen, places)
        self._margin = corpus_margin(scene)
        empty = "No findings match. Esc clears the filter." if scene.query else "No findings."
        if self.unrated:
            empty = f"No rated findings. {unrated_note(self.unrated)}"
        self.empty = if_empty(empty, scene.coverages[scene.system])
        self.columns = [
            MARKS,
            Column("finding", _SEVERITIES, width=12),
            Column("said", "The reference's words.", stretch=2, width=30),
            Column("heard", "The hypothesis's words.", stretch=2, width=30),
            Column(
                "times",
                "Repeats of the same error. Enter unfolds them.",
                True,
                width=len(f"▸ ×{self.queue.sizes.max(initial=0):,}"),
            ),
            *caption_columns(self._margin),
            Column("why", stretch=2, width=64, optional=2),
            id_column(scene.evaluation.corpus.ids, optional=4),
        ]
        self._unfolded = np.zeros(len(self.queue.firsts), bool)
        self._sort(order or Order(1, descending=False))

    def __len__(self) -> int:
        return len(self._visible)

    def row(self, index: int) -> TableRow:
        return TableRow(self._cells(int(self._visible[index])))

    def pair_at(self, index: int) -> tuple[int, int | None]:
        queued = self.queue[int(self._visible[index])]
        return queued.row, queued.rank

    def index_of(self, row: int, finding: int | None = None) -> int:
        queue = self.queue
        if not (places := np.flatnonzero(queue.rows == row).tolist()):
            return 0
        place = next((at for at in places if queue[at].rank == finding), places[0])
        if place != queue.firsts[group := queue.groups[place]]:
            self._unfolded[group] = True
            self._fold()
        return int(np.argmax(self._visible == place))

    def corpus_rows(self) -> list[int]:
        return list(np.unique(self.queue.rows).tolist())

    def repeats(self, index: int) -> int:
        """How often the error at an index occurs."""
        return self.queue[int(self._visible[index])].repeats

    def unfold(self, index: int, toggle: bool) -> int:
        """Opens or closes the row's group, and gives the index where the cursor belongs."""
        group = self.queue.groups[self._visible[index]]
        self._unfolded[group] = not (toggle and self._unfolded[group])
        if not self._unfolded[group]:
            index -= int(self._visible[index] - self.queue.firsts[group])
        self._fold()
        return index

    def _sort(self, order: Order) -> None:
        queue = self.queue
        if order.column == 1:
            ranks = np.arange(len(queue.firsts)) * (-1 if order.descending else 1)
        else:
            firsts = [self._cells(place)[order.column] for place in queue.firsts.tolist()]
            ranks = np.argsort(sort_cells(firsts, order.descending))
        self.order = order
        self._sequence = np.argsort(ranks[queue.groups], kind="stable")
        self._fold()

    def _fold(self) -> None:
        groups = self.queue.groups[self._sequence]
        is_first = self.queue.firsts[groups] == self._sequence
        self._visible = self._sequence[is_first | self._unfolded[groups]]

    def _caption_cells(self, row: int, rank: int) -> list[Cell]:
        if not self._margin.width:
            return []
        scene, events = self.scene, self.scene.scores.findings
        site = events.site(events.in_row(row)[rank])
        moment = moment_of(scene.evaluation, scene.system, row, site[1:3], site[3:5])
        return caption_cells(Caption(moment.start, moment.speaker), self._margin)

    def _cells(self, place: int) -> list[Cell]:
        scene = self.scene
        row, finding, group, repeats, rank = self.queue[place]
        whole = scene.standing.mark(scene.system, row)
        own = whole.on(rank)
        mark = Mark(whole.flags(own), own.verdict, own.notes, whole.is_stale_on(own))
        marks = marks_cell(mark, "disagreed" if own.is_disagreed else own.verdict, finding.disputed)
        label = Cell(f"{SEVERITY_MARKS[finding.severity]} {finding.kind}", finding.severity)
        times = Cell("", order=repeats)
        if place != self.queue.firsts[group]:
            label = Cell("  └ again", "muted")
        elif repeats > 1:
            times = Cell(f"{'▾' if self._unfolded[group] else '▸'} ×{repeats:,}", "accent", repeats)
        sides = [quoted(finding.ref), quoted(finding.hyp)]
        excerpts = finding.particulars.whole_ref, finding.particulars.whole_hyp
        for side, excerpt in enumerate(excerpts):
            if excerpt:
                sides[side] = f"{quoted(excerpt.words)} (across rows)"
        if finding.kind == "speaker":
            names = finding.particulars.said, finding.particulars.heard
            sides = [f"{name}: {words}" for name, words in zip(names, sides, strict=True)]
        return [
            marks._replace(order=None if mark.is_blank else -mark.flagged),
            label,
            *(*map(Cell, sides), times, *self._caption_cells(row, rank)),
            Cell(reason(finding.why, *sides), "muted"),
            Cell(scene.evaluation.corpus.ids[row], "muted"),
        ]
