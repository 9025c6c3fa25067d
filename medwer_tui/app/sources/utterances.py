"""The utterance table: an order over the rows, with cells made when they come into view."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from copy import copy
from itertools import chain
from typing import NamedTuple, Self

import numpy as np

from medwer_engine.evaluation.columns import Column as Figures
from medwer_engine.evaluation.metrics import METRICS
from medwer_engine.findings import SEVERITIES
from medwer_engine.review import Mark
from medwer_tui.app.scene import Scene
from medwer_tui.app.sources.source import Order, Source, sort_figures, sort_texts
from medwer_tui.view.blocks import NOTHING, SEVERITY_MARKS, Cell, Column, TableRow, rate_cell
from medwer_tui.view.cells import cell_len
from medwer_tui.view.coverage import UNCHECKED_CELL
from medwer_tui.view.remarks import FLAG
from medwer_tui.view.timeline import margin_for, row_caption
from medwer_tui.view.turns import Caption, Margin, clock, speaker_name

MARKS = Column(
    FLAG,
    f"{FLAG} flagged. Verdicts: ✓ no impact, ~ minor, ! significant, R reference wrong. "
    "≠ reviewers disagree. … findings still to judge. ✎ a note. ↺ stale. "
    "? most systems agree against the reference at a finding.",
    width=3,
)
RISK = Column("risk", "Points for findings and lost content; a triage aid.", True, width=4)
TIME = Column("time", "From the start of the recording.", optional=1)
SPEAKER = Column("speaker", "As the reference has it.", optional=1)
_VERDICT_MARKS = {
    "no_impact": "✓",
    "minor": "~",
    "significant": "!",
    "reference_wrong": "R",
    "owed": "…",
    "disagreed": "≠",
}
_SAMPLED_IDS = 1_000
_SAMPLED_TURNS = 60


class PairSource(Source):
    """Rows that each stand for a pair, which the detail pane can show."""

    scene: Scene

    def sorted(self, order: Order) -> Self:
        other = copy(self)
        other._sort(order)
        return other

    @abstractmethod
    def _sort(self, order: Order) -> None: ...

    @abstractmethod
    def pair_at(self, index: int) -> tuple[int, int | None]:
        """The corpus row, and the place in it of the finding that is meant, if one is."""

    @abstractmethod
    def index_of(self, row: int) -> int: ...

    @abstractmethod
    def corpus_rows(self) -> list[int]: ...


class Spec(NamedTuple):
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

    def index_of(self, row: int) -> int:
        return int(np.argmax(self._rows == row)) if len(self) else 0

    def corpus_rows(self) -> list[int]:
        return list(self._rows.tolist())

    def _sort(self, order: Order) -> None:
        spec, rows = self._specs[order.column], self._by_risk
        if spec.figures:
            places = sort_figures(spec.figures()[rows], order.descending)
        else:
            places = sort_texts((spec.cell(row).text for row in rows), order.descending)
        self.order, self._rows = order, rows[places]

    def _choose_rows(self) -> Figures:
        return self.scene.rows

    def _choose_columns(self) -> list[Spec]:
        scene, scores = self.scene, self.scene.scores
        ids, refs = scene.evaluation.corpus.ids, scene.evaluation.corpus.systems[scene.system].refs
        critical, major, minor = (scores[severity] for severity in SEVERITIES)
        findings = Spec(
            Column("findings", "Kinds of finding, gravest first.", stretch=1, width=24),
            self._findings,
            lambda: -(critical * 1e8 + major * 1e4 + minor),
        )
        missed = Spec(Column("missed", "Lexicon terms missed.", stretch=1, width=28), self._missed)
        unchecked, turns = scores["unchecked"], self._turn_specs()
        missed = missed._replace(column=missed.column._replace(optional=2 * bool(turns)))
        return [
            Spec(MARKS, self._marks, self._mark_ranks),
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

    def _marks(self, row: int) -> Cell:
        mark = self.scene.standing.mark(self.scene.system, row)
        disagreed = any(one.is_disagreed for one in mark.findings.values())
        verdict = "disagreed" if disagreed else "owed" if mark.owed else mark.verdict
        return marks_cell(mark, verdict, bool(self.scene.scores["disputed"][row]))

    def _mark_ranks(self) -> Figures:
        ranks = -(self.scene.scores["disputed"] > 0).astype(int)
        for row, mark in dict(self.scene.standing.marks[self.scene.system]).items():
            ranks[row] -= 8 * mark.flagged + 4 * bool(mark.verdict) + 2 * bool(mark.note)
        return ranks

    def _findings(self, row: int) -> Cell:
        found = sorted(
            {(SEVERITIES.index(f.severity), f.kind) for f in self.scene.scores.findings.at(row)}
        )
        if not found:
            return Cell("")
        text = " ".join(f"{SEVERITY_MARKS[SEVERITIES[rank]]} {kind}" for rank, kind in found)
        return Cell(text, SEVERITIES[found[0][0]])

    def _missed(self, row: int) -> Cell:
        if not self.scene.scores["missed:"][row]:
            return Cell("")
        missed = [event for event in self.scene.scores.terms.at(row) if event.is_miss]
        drugs_first = sorted({(event.type != "drug", event.term) for event in missed})
        return Cell(", ".join(term for _, term in drugs_first), "lost")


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


def corpus_margin(scene: Scene) -> Margin:
    size = len(scene.evaluation)
    return margin_for(scene.evaluation, scene.system, range(0, size, size // _SAMPLED_TURNS + 1))


def caption_columns(margin: Margin) -> list[Column]:
    columns = zip((TIME, SPEAKER), margin, strict=True)
    # A sample of times may miss the longest.
    return [one._replace(width=max(width, len("00:00"))) for one, width in columns if width]


def caption_cells(caption: Caption, margin: Margin) -> list[Cell]:
    time = Cell(f"{clock(caption.start):>5}", "muted", caption.start)
    speaker = Cell(speaker_name(caption.speaker), "muted")
    return [cell for cell, width in zip((time, speaker), margin, strict=True) if width]


def id_column(ids: list[str], optional: int = 0) -> Column:
    sample = ids[:_SAMPLED_IDS] + ids[-_SAMPLED_IDS:]
    width = min(40, max(map(cell_len, sample), default=0))
    return Column("id", stretch=1, width=width, optional=optional, is_name=True)


def risk_cell(risk: float) -> Cell:
    return Cell(f"{risk:.{1 if risk < 99.95 else 0}f}", "" if risk else "muted", risk)


def marks_cell(mark: Mark, verdict: str | None, disputed: bool) -> Cell:
    aside = "↺" if mark.stale else "✎" if mark.note else " "
    judged = _VERDICT_MARKS.get(verdict or "", "?" if disputed else " ")
    return Cell(
        (FLAG if mark.flagged else " ") + judged + aside, "muted" if mark.is_blank else "title"
    )


def if_checked(spec: Spec, unchecked: Figures) -> Spec:
    """For a column that unchecked rows have nothing in."""
    column, cell, figures = spec
    return Spec(
        column._replace(width=max(column.width, UNCHECKED_CELL.width(shorten=True))),
        lambda row: UNCHECKED_CELL if unchecked[row] else cell(row),
        figures and (lambda: np.where(unchecked, np.nan, figures())),
    )


def _percent_cell(rate: float | None) -> Cell:
    if rate is not None and rate >= 9.995:
        return Cell(f"{min(rate, 999):.0f}×")
    return rate_cell(rate, "" if rate else "muted", digits=0)
