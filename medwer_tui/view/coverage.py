"""Says what was not checked, wherever a zero or an empty list would pass for an all-clear."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from medwer_engine.evaluation.columns import Coverage
from medwer_engine.evaluation.metrics import HEADLINE, METRICS, NOT_MEASURED, SPEAKER_RATES, Metric
from medwer_engine.stats.figures import Figures
from medwer_engine.support.wording import NOT_CHECKED, counted
from medwer_tui.view.blocks import Cell, Column, Table, count_cell, percent, rate_cell

WHY_NOT_CHECKED = "Not checked: there are no tables for this language."
UNCHECKED_CELL = Cell(NOT_CHECKED, "notice", short="n/c")
AT_LEAST = "≥"
LOWER_BOUNDS = "at least: errors that all the systems share are not seen"


def unchecked_note(rows: int) -> str:
    """`3 rows not checked`, or nothing for none."""
    return f"{counted(rows, 'row')} {NOT_CHECKED}" if rows else ""


def unrated_note(count: int) -> str:
    """What keeps few findings, or none, from reading as an all-clear."""
    return f"No rule could rate {counted(count, 'other error')}." if count else ""


def if_empty(sentence: str, coverage: Coverage) -> str:
    """What to say in place of a list that only checked rows can add to."""
    if coverage.is_blind:
        return WHY_NOT_CHECKED
    if coverage.unchecked:
        return f"{unchecked_note(coverage.unchecked)}. In the others: {sentence}"
    return sentence


def covering(table: Table, coverage: Coverage) -> Table:
    """A table that only checked rows add to, with a note on those that were not."""
    note = NOT_CHECKED if coverage.is_blind else unchecked_note(coverage.unchecked)
    return replace(
        table,
        rows=[] if coverage.is_blind else table.rows,
        note="; ".join(filter(None, (note, table.note))) if table.rows else table.note,
        empty=if_empty(table.empty, coverage),
    )


def widest(coverages: Sequence[Coverage]) -> Coverage:
    """The coverage to state for a table of several systems."""
    unchecked = max(coverage.unchecked for coverage in coverages)
    return Coverage(unchecked, all(coverage.is_blind for coverage in coverages))


def with_unchecked_column(table: Table, figures: Sequence[Figures]) -> Table:
    """Adds how many rows were not checked, if that is some but not all for any of `figures`."""
    if not any(own.unchecked and own.findings is not None for own in figures):
        return table
    about = "Rows in a language without tables. Findings and the figures on terms omit them."
    column = Column(NOT_CHECKED, about, numeric=True, short_title=UNCHECKED_CELL.short)
    rows = [
        row._replace(cells=[*row.cells, count_cell(own.unchecked, "notice")])
        for row, own in zip(table.rows, figures, strict=True)
    ]
    return replace(table, columns=[*table.columns, column], rows=rows)


def shown_metrics(figures: Sequence[Figures]) -> list[Metric]:
    """The headline rates, with those of speakers beside WER where both sides name any."""
    speakers = [m for m in SPEAKER_RATES if any(f.rates[m.key].whole for f in figures)]
    metrics = in_order(with_speakers(speakers), any(own.unchecked for own in figures))
    return [m for m in metrics if all(m.is_measured(own.is_of_draft) for own in figures)]


def lower_bounds(table: Table, figures: Sequence[Figures]) -> Table:
    """A table of findings. Of a draft, it says that they are lower bounds, without intervals."""
    if not any(own.is_of_draft for own in figures):
        return table
    table = table.without(lambda column: column.title in ("interval", "likely range"))
    return replace(table, note="; ".join(filter(None, (LOWER_BOUNDS, table.note))))


def bounded(cell: Cell, figures: Figures) -> Cell:
    """A rate or a count of findings, marked as a lower bound if it is of a draft."""
    is_bound = figures.is_of_draft and cell.order is not None
    return cell._replace(text=AT_LEAST + cell.text) if is_bound else cell


def severity_cell(figures: Figures, severity: str) -> Cell:
    """How many findings have this severity."""
    return bounded(checked_cell(figures.findings, severity, severity), figures)


def in_order(metrics: Sequence[Metric], has_unchecked: bool) -> list[Metric]:
    """With unchecked rows semWER leads, as it alone covers them all without an English reading."""
    return sorted(metrics, key=lambda metric: has_unchecked and metric.key != "sem_wer")


def with_speakers(rates: Sequence[Metric]) -> list[Metric]:
    """The headline metrics, with `rates` after WER."""
    at = HEADLINE.index(METRICS["wer"]) + 1
    return [*HEADLINE[:at], *rates, *HEADLINE[at:]]


def is_unknown(figures: Figures, metric: Metric) -> bool:
    """Whether the metric needs checked rows or real references, and there are none."""
    return not figures.has(metric)


def metric_cell(figures: Figures, metric: Metric, role: str = "") -> Cell:
    """A metric's rate as a cell, or one that says that it was not checked."""
    if not metric.is_measured(figures.is_of_draft):
        return Cell(NOT_MEASURED, "muted", short="–")
    if is_unknown(figures, metric):
        return UNCHECKED_CELL
    rate = figures.rates[metric.key].value
    return bounded(rate_cell(rate, role)._replace(text=metric_text(metric, rate)), figures)


def metric_text(metric: Metric, rate: float | None) -> str:
    """A rate in its metric's unit: a percentage, or so many in 1,000."""
    return percent(rate) if rate is None or metric.per == 100 else f"{rate * metric.per:.2f}"


def metric_title(metric: Metric) -> str:
    """A metric's name, with its unit unless that is the percent sign."""
    return metric.label if metric.per == 100 else f"{metric.key.partition('_')[0]}/1k words"


def checked_cell(counts: Mapping[str, int] | None, key: str, role: str = "") -> Cell:
    """One of `counts` as a cell. They are None where nothing was checked."""
    return UNCHECKED_CELL if counts is None else count_cell(counts[key], role)
