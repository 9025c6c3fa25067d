"""The tables of pairs: an order over the rows, with cells made when they come into view."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from copy import copy
from functools import lru_cache, partial
from itertools import chain
from typing import NamedTuple, Self

import numpy as np

from medwer_engine.evaluation.columns import Column as Figures
from medwer_engine.evaluation.columns import Mask
from medwer_engine.evaluation.metrics import METRICS
from medwer_engine.findings import SEVERITIES
from medwer_engine.review import Mark
from medwer_engine.stats.changes import outcomes
from medwer_tui.app.scene import Scene
from medwer_tui.app.widgets.row_table import Order, RowSource, sort_figures, sort_texts
from medwer_tui.view.blocks import NOTHING, SEVERITY_MARKS, Cell, Column, TableRow, rate_cell
from medwer_tui.view.coverage import UNCHECKED_CELL
from medwer_tui.view.explanations import FLAG, RISK_MEANING
from medwer_tui.view.timeline import Caption, Margin, clock, margin_for, row_caption, speaker_name
from medwer_tui.view.widths import ShortIds, cell_len

MARKS = Column(
    FLAG,
    f"{FLAG} flagged. Verdicts: ✓ no impact, ~ minor, ! significant, R reference wrong. "
    "≠ reviewers disagree. … findings still to judge. ✎ a note. ↺ stale. "
    "? disputed: the reference may be what is wrong.",
    width=3,
)
_RISK = Column("risk", RISK_MEANING, True, width=4)
TIME = Column("time", "From the start of the recording.", optional=1)
SPEAKER = Column("speaker", "As the reference has it.", optional=1)
_REFERENCE = Column("reference", stretch=3, width=400)
_VERDICT_MARKS = {
    "no_impact": "✓",
    "minor": "~",
    "significant": "!",
    "reference_wrong": "R",
    "unsure": "¿",
    "owed": "…",
    "disagreed": "≠",
}
_SAMPLED_IDS = 1_000
_NARROWEST_ID = 11
_SAMPLED_TURNS = 60


class PairSource(RowSource):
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
    def index_of(self, row: int, finding: int | None = None) -> int:
        """Where a pair is listed, at that finding if it can be; or else 0."""

    @abstractmethod
    def corpus_rows(self) -> list[int]:
        """Each corpus row that is listed, once."""


def corpus_margin(scene: Scene) -> Margin:
    """The widths of times and speakers, from a sample of the rows."""
    size = len(scene.evaluation)
    return margin_for(scene.evaluation, scene.system, range(0, size, size // _SAMPLED_TURNS + 1))


def caption_columns(margin: Margin) -> list[Column]:
    """The columns for time and speaker, of those that have a width."""
    columns = zip((TIME, SPEAKER), margin, strict=True)
    # A sample of times may miss the longest.
    return [column._replace(width=max(width, len("00:00"))) for column, width in columns if width]


def caption_cells(caption: Caption, margin: Margin) -> list[Cell]:
    """The cells under `caption_columns`."""
    time = Cell(f"{clock(caption.start):>5}", "muted", caption.start)
    speaker = Cell(speaker_name(caption.speaker), "muted")
    return [cell for cell, width in zip((time, speaker), margin, strict=True) if width]


def id_column(ids: list[str], optional: int = 0) -> Column:
    """A column as wide as a sample of the ids, which keeps their distinct parts when cut."""
    # Neighbours are the likeliest to look alike once cut.
    sample = (*ids[:: len(ids) // _SAMPLED_IDS + 1], *ids[-_SAMPLED_IDS // 10 :])
    width = min(40, max(map(cell_len, sample), default=0))
    shorten, least = _id_cutting(sample, width)
    return Column("id", stretch=1, width=width, optional=optional, shorten=shorten, least=least)


@lru_cache(maxsize=1)
def _id_cutting(sample: tuple[str, ...], widest: int) -> tuple[ShortIds, int]:
    """How to cut ids, and the narrowest column in which they still differ."""
    distinct = list(dict.fromkeys(sample))
    shorten = ShortIds(distinct)
    checked = {*distinct[::10], *sample[-_SAMPLED_IDS // 10 :]}
    for width in range(_NARROWEST_ID, widest):
        if len({shorten(name, width) for name in checked}) == len(checked):
            return shorten, width
    return shorten, widest


def _risk_cell(risk: float) -> Cell:
    """A risk, in four characters."""
    return Cell(f"{risk:.{1 if risk < 99.95 else 0}f}", "" if risk else "muted", risk)


def marks_cell(mark: Mark, verdict: str | None, disputed: bool) -> Cell:
    """Three marks: the flag, the verdict or a dispute, and a note or staleness."""
    aside = "↺" if mark.stale else "✎" if mark.note else " "
    judged = _VERDICT_MARKS.get(verdict or "", "?" if disputed else " ")
    return Cell(
        (FLAG if mark.flagged else " ") + judged + aside, "muted" if mark.is_blank else "title"
    )


class ColumnSpec(NamedTuple):
    """A column and its cells. It must not refer to its source: the cycle would keep old scenes."""

    column: Column
    cell: Callable[[int], Cell]
    figures: Callable[[], Figures] | None = None
    """What to sort by; without it, the cell's text."""


class UtteranceSource(PairSource):
    """Lists corpus rows, the riskiest first unless `order` says otherwise."""

    def __init__(self, scene: Scene, order: Order | None, rows: Figures) -> None:
        self.scene = scene
        self.empty = f"No {scene.evaluation.row_noun} matches. Esc clears the filter."
        self._specs = self._choose_columns()
        self.columns = [spec.column for spec in self._specs]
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

    def _choose_columns(self) -> list[ColumnSpec]:
        scene, scores = self.scene, self.scene.scores
        ids, refs = scene.evaluation.corpus.ids, scene.evaluation.corpus.systems[scene.system].refs
        critical, major, unrated, minor = (scores[severity] for severity in SEVERITIES)
        findings = ColumnSpec(
            Column("findings", "Kinds, gravest first; ◇ counts the unrated.", stretch=1, width=24),
            partial(_findings, scene),
            lambda: -(critical * 1e12 + major * 1e8 + unrated * 1e4 + minor),
        )
        unchecked, turns = scores["unchecked"], self._turn_specs()
        missed = Column("missed", "Lexicon terms missed.", False, 1, 28, optional=2 if turns else 0)
        risk = ColumnSpec(_RISK, lambda row: _risk_cell(scores.risk[row]), lambda: scores.risk)
        rates = ("wer", "WER"), ("sem_wer", "semWER")
        first, second = reversed(rates) if unchecked.any() else rates
        measures = [
            self._rate(*first),
            self._rate(*second, optional=2),
            _if_checked(self._count("medical_wer", "term errors", optional=3), unchecked),
            _if_checked(self._count("kw_wer", "keyword errors", optional=4), unchecked),
        ]
        return [
            ColumnSpec(MARKS, partial(_marks, scene), partial(_mark_ranks, scene)),
            ColumnSpec(id_column(ids), lambda row: Cell(ids[row], "muted")),
            _if_checked(risk, unchecked),
            *([] if scene.is_draft else measures),
            _if_checked(findings, unchecked),
            _if_checked(ColumnSpec(missed, partial(_missed, scene)), unchecked),
            *turns,
            ColumnSpec(_REFERENCE, lambda row: Cell(refs[row] or NOTHING)),
        ]

    def _turn_specs(self) -> list[ColumnSpec]:
        """Time and speaker, where rows are turns."""
        evaluation, system = self.scene.evaluation, self.scene.system
        if evaluation.row_noun == "recording":
            return []

        def cell(at: int, row: int) -> Cell:
            return caption_cells(row_caption(evaluation, system, row), margin)[at]

        def in_time() -> Figures:
            """Recording by recording. Rows that stand alone follow, as they came."""
            ranks = np.arange(len(evaluation)) + len(evaluation)
            rows = list(chain.from_iterable(evaluation.corpus.recordings.values()))
            ranks[rows] = range(len(rows))
            return ranks

        margin = corpus_margin(self.scene)
        return [
            ColumnSpec(column, partial(cell, at), in_time if column.title == TIME.title else None)
            for at, column in enumerate(caption_columns(margin))
        ]

    def _rate(self, key: str, title: str, optional: int = 0) -> ColumnSpec:
        metric, scores = METRICS[key], self.scene.scores
        part, whole = scores[metric.numerator], scores[metric.denominator]
        return ColumnSpec(
            Column(title, metric.explained_under(title), True, width=4, optional=optional),
            lambda row: _percent_cell(part[row] / whole[row] if whole[row] else None),
            lambda: metric.per_row(scores),
        )

    def _count(self, key: str, title: str, optional: int) -> ColumnSpec:
        metric, scores = METRICS[key], self.scene.scores
        part, whole = scores[metric.numerator], scores[metric.denominator]
        width = len(f"{part.max(initial=0)}/{whole.max(initial=0)}")
        column = Column(title, metric.explained_under(title), True, 0, width, optional)
        return ColumnSpec(
            column,
            lambda row: Cell(
                f"{part[row]}/{whole[row]}" if part[row] or whole[row] else "–",
                "" if part[row] else "muted",
            ),
            lambda: part,
        )


class TranscriptSource(UtteranceSource):
    """Every turn of one recording, in order of time, whatever the filter."""

    is_sortable = False

    def __init__(self, scene: Scene, rows: Sequence[int]) -> None:
        self._in_time = np.array(rows)
        super().__init__(scene, None, self._in_time)

    def _sort(self, order: Order) -> None:
        self._rows = self._in_time


def _if_checked(spec: ColumnSpec, unchecked: Figures) -> ColumnSpec:
    """For a column that unchecked rows have nothing in."""
    column, cell, figures = spec
    return ColumnSpec(
        column._replace(width=max(column.width, UNCHECKED_CELL.width(shorten=True))),
        lambda row: UNCHECKED_CELL if unchecked[row] else cell(row),
        figures and (lambda: np.where(unchecked, np.nan, figures())),
    )


def _marks(scene: Scene, row: int) -> Cell:
    mark = scene.standing.mark(scene.system, row)
    disagreed = any(own.is_disagreed for own in mark.findings.values())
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
    named = [(SEVERITIES[rank], kind) for rank, kind in found]
    parts = [f"{SEVERITY_MARKS[name]} {kind}" for name, kind in named if name != "unrated"]
    if unrated := scene.scores["unrated"][row]:
        parts.append(f"{SEVERITY_MARKS['unrated']} {unrated:,}")
    return Cell(" ".join(parts), named[0][0])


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


class ChangeSource(UtteranceSource):
    """The rows in which the system in view does better or worse than the baseline."""

    def __init__(self, scene: Scene, order: Order | None) -> None:
        self._before = scene.evaluation.scores[scene.before]
        self._outcomes = outcomes(self._before, scene.scores)
        rows, differs = scene.rows, np.logical_or.reduce(list(self._outcomes.values()))
        super().__init__(scene, order, rows.compress(differs[rows]))
        self.empty = f"No {scene.evaluation.row_noun} differs in its errors."

    def _choose_columns(self) -> list[ColumnSpec]:
        marks, ids, *others = super()._choose_columns()
        missed, *rest = others[[spec.column.title for spec in others].index("missed") :]
        before, after = self._before["sem_errors"], self.scene.scores["sem_errors"]
        shift = self.scene.scores.risk - self._before.risk
        risk = ColumnSpec(
            Column("added risk", f"It sorts by size, up or down. {RISK_MEANING}", True, width=6),
            lambda row: Cell(f"{shift[row]:+.1f}", "" if shift[row] else "muted"),
            lambda: np.abs(shift),
        )

        judged = [
            ColumnSpec(
                Column("outcome", "Judged by findings, then by semantic errors."),
                partial(_outcome, self._outcomes),
            ),
            ColumnSpec(
                Column("errors", "Semantic errors, before and after.", True, width=9),
                lambda row: Cell(f"{before[row]} → {after[row]}"),
                lambda: after - before,
            ),
        ]
        return [
            marks,
            ids,
            _if_checked(risk, self._before["unchecked"] | self.scene.scores["unchecked"]),
            *([] if self.scene.is_draft else judged),  # A draft cannot tell which row is right.
            missed._replace(column=missed.column._replace(optional=2)),
            *rest,
        ]


def _outcome(outcomes: dict[str, Mask], row: int) -> Cell:
    name = next(name for name, rows in outcomes.items() if rows[row])
    return Cell(name, "good" if name in ("fixed", "better") else "critical")
