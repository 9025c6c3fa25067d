"""The utterance table: an order over the rows, with cells made when they come into view."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import chain
from typing import NamedTuple

import numpy as np

from medwer_engine.evaluation.columns import Column as Figures
from medwer_engine.evaluation.metrics import METRICS
from medwer_engine.findings import SEVERITIES
from medwer_tui.app.scene import Scene
from medwer_tui.app.sources.pairs import (
    MARKS,
    RISK,
    SPEAKER,
    TIME,
    PairSource,
    caption_cells,
    caption_columns,
    corpus_margin,
    id_column,
    marks_cell,
    risk_cell,
)
from medwer_tui.app.sources.source import Order, sort_figures, sort_texts
from medwer_tui.view.blocks import NOTHING, SEVERITY_MARKS, Cell, Column, TableRow, rate_cell
from medwer_tui.view.coverage import UNCHECKED_CELL
from medwer_tui.view.timeline import row_caption


class Spec(NamedTuple):
    """Nothing here may refer to its source: the cycle would keep every old order and scene."""

    column: Column
    cell: Callable[[int], Cell]
    figures: Callable[[], Figures] | None = None
    """What to sort by; without it, the cell's text."""


class UtteranceSource(PairSource):
    def __init__(self, scene: Scene, order: Order | None) -> None:
        self.scene = scene
        self.empty = f"No {scene.evaluation.row_noun} matches. Esc clears the filter."
        self._specs = self._choose_columns()
        self.columns = [spec.column for spec in self._specs]
        rows = self._choose_rows()
        # Unchecked rows have no risk, so their errors order them.
        errors = scene.scores["sem_errors"] * scene.scores["unchecked"]
        self._by_risk = rows[np.lexsort((-errors[rows], -scene.scores.risk[rows]))]
        self._sort(order or Order(2, descending=True))

    def __len__(self) -> int:
        return len(self._rows)

    def row(self, index: int) -> TableRow:
        row = int(self._rows[index])
        return TableRow([spec.cell(row) for spec in self._specs])

    def pair_at(self, index: int) -> tuple[int, int | None]:
        return int(self._rows[index]), None

    def index_of(self, row: int, finding: int | None = None) -> int:
        return int(np.argmax(self._rows == row)) if len(self) else 0

    def corpus_rows(self) -> list[int]:
        return list(self._rows.tolist())

    def _sort(self, order: Order) -> None:
        spec, rows = self._specs[order.column], self._by_risk
        if spec.figures:
            places = sort_figures(spec.figures()[rows], order.descending)
        else:
            texts = (spec.cell(row).text for row in rows.data)
            places = sort_texts(texts, len(rows), order.descending)
        self.order, self._rows = order, rows[places]

    def _choose_rows(self) -> Figures:
        return self.scene.rows

    def _choose_columns(self) -> list[Spec]:
        scene, scores = self.scene, self.scene.scores
        ids, refs = scene.evaluation.corpus.ids, scene.evaluation.corpus.systems[scene.system].refs
        critical, major, minor = (scores[severity] for severity in SEVERITIES)
        findings = Spec(
            Column("findings", "Kinds of finding, gravest first.", stretch=1, width=24),
            partial(_findings, scene),
            lambda: -(critical * 1e8 + major * 1e4 + minor),
        )
        unchecked, turns = scores["unchecked"], self._turn_specs()
        missed = Spec(
            Column("missed", "Lexicon terms missed.", False, 1, 28, optional=2 * bool(turns)),
            partial(_missed, scene),
        )
        return [
            Spec(MARKS, partial(_marks, scene), partial(_mark_ranks, scene)),
            Spec(id_column(ids), lambda row: Cell(ids[row], "muted")),
            if_checked(
                Spec(RISK, lambda row: risk_cell(scores.risk[row]), lambda: scores.risk), unchecked
            ),
            self._rate("wer", "WER"),
            self._rate("sem_wer", "sem", optional=2),
            self._count("medical_wer", "med", optional=3),
            if_checked(self._count("kw_wer", "kw", optional=4), unchecked),
            if_checked(findings, unchecked),
            if_checked(missed, unchecked),
            *turns,
            Spec(Column("reference", stretch=3, width=400), lambda row: Cell(refs[row] or NOTHING)),
        ]

    def _turn_specs(self) -> list[Spec]:
        """Time and speaker, where rows are turns."""
        evaluation, system = self.scene.evaluation, self.scene.system
        if evaluation.row_noun == "recording":
            return []

        def cells(row: int) -> list[Cell]:
            return caption_cells(row_caption(evaluation, system, row), margin)

        def in_time() -> Figures:
            """Recording by recording. Rows that stand alone follow, as they came."""
            ranks = np.arange(len(evaluation)) + len(evaluation)
            rows = list(chain.from_iterable(evaluation.corpus.recordings.values()))
            ranks[rows] = range(len(rows))
            return ranks

        margin = corpus_margin(self.scene)
        specs = [Spec(TIME, lambda row: cells(row)[0], in_time)] * bool(margin.time)
        specs += [Spec(SPEAKER, lambda row: cells(row)[-1])] * bool(margin.speaker)
        columns = caption_columns(margin)
        return [spec._replace(column=column) for spec, column in zip(specs, columns, strict=True)]

    def _rate(self, key: str, title: str, optional: int = 0) -> Spec:
        metric, scores = METRICS[key], self.scene.scores
        part, whole = scores[metric.numerator], scores[metric.denominator]
        return Spec(
            Column(title, metric.explained_under(title), True, width=4, optional=optional),
            lambda row: _percent_cell(part[row] / whole[row] if whole[row] else None),
            lambda: metric.per_row(scores),
        )

    def _count(self, key: str, title: str, optional: int) -> Spec:
        metric, scores = METRICS[key], self.scene.scores
        part, whole = scores[metric.numerator], scores[metric.denominator]
        width = len(f"{part.max(initial=0)}/{whole.max(initial=0)}")
        column = Column(title, metric.explained_under(title), True, 0, width, optional)
        return Spec(
            column,
            lambda row: Cell(
                f"{part[row]}/{whole[row]}" if part[row] or whole[row] else "–",
                "" if part[row] else "muted",
            ),
            lambda: part,
        )


class ReadingSource(UtteranceSource):
    """Every turn of one recording, in order of time, whatever the filter."""

    is_sortable = False

    def __init__(self, scene: Scene, rows: Sequence[int]) -> None:
        self._in_time = np.array(rows)
        super().__init__(scene, None)

    def _choose_rows(self) -> Figures:
        return self._in_time

    def _sort(self, order: Order) -> None:
        self._rows = self._in_time


def if_checked(spec: Spec, unchecked: Figures) -> Spec:
    """For a column that unchecked rows have nothing in."""
    column, cell, figures = spec
    return Spec(
        column._replace(width=max(column.width, UNCHECKED_CELL.width(shorten=True))),
        lambda row: UNCHECKED_CELL if unchecked[row] else cell(row),
        figures and (lambda: np.where(unchecked, np.nan, figures())),
    )


def _marks(scene: Scene, row: int) -> Cell:
    mark = scene.standing.mark(scene.system, row)
    disagreed = any(one.is_disagreed for one in mark.findings.values())
    verdict = "disagreed" if disagreed else "owed" if mark.owed else mark.verdict
    return marks_cell(mark, verdict, bool(scene.scores["disputed"][row]))


def _mark_ranks(scene: Scene) -> Figures:
    ranks = -(scene.scores["disputed"] > 0).astype(int)
    for row, mark in dict(scene.standing.marks[scene.system]).items():
        ranks[row] -= 8 * mark.flagged + 4 * bool(mark.verdict) + 2 * bool(mark.note)
    return ranks


def _findings(scene: Scene, row: int) -> Cell:
    found = sorted({(SEVERITIES.index(f.severity), f.kind) for f in scene.scores.findings.at(row)})
    if not found:
        return Cell("")
    text = " ".join(f"{SEVERITY_MARKS[SEVERITIES[rank]]} {kind}" for rank, kind in found)
    return Cell(text, SEVERITIES[found[0][0]])


def _missed(scene: Scene, row: int) -> Cell:
    if not scene.scores["missed:"][row]:
        return Cell("")
    missed = [event for event in scene.scores.terms.at(row) if event.is_miss]
    drugs_first = sorted({(event.type != "drug", event.term) for event in missed})
    return Cell(", ".join(term for _, term in drugs_first), "lost")


def _percent_cell(rate: float | None) -> Cell:
    if rate is not None and rate >= 9.995:
        return Cell(f"{min(rate, 999):.0f}×")
    return rate_cell(rate, "" if rate else "muted", digits=0)
