"""Tables of the systems' speed and cost, and of their trend in the order given."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from medwer_engine.evaluation.metrics import HEADLINE, LOST_RATE, METRICS, SPEAKER_RATES
from medwer_engine.stats.costs import AGGREGATES, FROM_STUDY, Cost, Costs, row_costs, with_stated
from medwer_engine.stats.significance import Significance
from medwer_engine.stats.study import Study
from medwer_engine.stats.trends import Trend, trends
from medwer_tui.view.blocks import Cell, Column, Table, TableRow
from medwer_tui.view.comparison_tables import AS_RAISED_NOTE
from medwer_tui.view.coverage import (
    AT_LEAST,
    LOWER_BOUNDS,
    metric_text,
    metric_title,
    unchecked_note,
)
from medwer_tui.view.system_tables import metric_query

_SPARKS = "▁▂▃▄▅▆▇█"


def with_costs(table: Table, costs: Mapping[str, Costs]) -> Table:
    """A table of systems, with a column for each figure of speed or cost that any has."""
    keys = [key for key in AGGREGATES if any(key in own for own in costs.values())]
    columns = []
    for key in keys:
        is_stated = all(own[key].aggregate == FROM_STUDY for own in costs.values() if key in own)
        title = key if is_stated else f"{AGGREGATES[key]} {key}"
        about = f"The {AGGREGATES[key]} of the rows' {key}, or the study's figure, in your unit."
        columns.append(Column(title, about, numeric=True, optional=1))
    rows = []
    for row in table.rows:
        own = costs[row.cells[0].text]
        rows.append(row._replace(cells=[*row.cells, *(_cost_cell(own.get(key)) for key in keys)]))
    return replace(table, columns=[*table.columns, *columns], rows=rows)


def cost_tables(costs: Mapping[str, Costs]) -> list[Table]:
    """Speed and cost by themselves, since a narrow leaderboard drops them. Nothing without any."""
    rows = [TableRow([Cell(name, "strong", among=list(costs))]) for name in costs]
    note = "in the input's own units; brackets say if only some rows give a number"
    table = with_costs(Table("Speed and cost", [Column("system", stretch=1)], rows, note), costs)
    columns = [column._replace(optional=0) for column in table.columns]
    return [replace(table, columns=columns)] if any(costs.values()) else []


def _cost_cell(cost: Cost | None) -> Cell:
    if cost is None:
        return Cell("–", "muted")
    text = "no number"
    if cost.value is not None:
        text = f"{cost.value:,.0f}" if cost.value >= 1000 else f"{cost.value:.4g}"
    if cost.aggregate == FROM_STUDY:
        return Cell(f"{text} (study)", "", cost.value)
    if cost.rows != cost.of_rows:
        text = f"≥{text}" if cost.aggregate == "total" and cost.value is not None else text
        return Cell(f"{text} ({cost.rows:,} of {cost.of_rows:,})", "notice", cost.value)
    return Cell(text, "", cost.value)


def as_given(table: Table, names: Sequence[str]) -> Table:
    """A table with its systems in the order of `names`. Any other table stays as it is."""
    if not table.columns or table.columns[0].title != "system":
        return table
    places = {name: place for place, name in enumerate(names)}
    rows = sorted(table.rows, key=lambda row: places.get(row.cells[0].text, len(names)))
    return replace(table, rows=rows)


def trend_tables(found: Sequence[Trend], is_of_draft: bool) -> list[Table]:
    """Each headline rate from the first system to the last. Nothing without a trend."""
    rows, bound = [], AT_LEAST if is_of_draft else ""
    for trend in found:
        metric, gap = METRICS[trend.metric], trend.change
        if metric not in (*HEADLINE, *SPEAKER_RATES, LOST_RATE):
            continue
        verdict = Cell(gap.withheld or "could be chance", "muted")
        if gap.better:
            verdict = Cell("better", "good") if gap.better == gap.a else Cell("worse", "critical")
        elif not gap.withheld and not gap.enough_data:
            verdict = Cell("too little data", "muted")
        ends = [
            Cell("–" if rate is None else bound + metric_text(metric, rate), "", rate)
            for rate in (trend.values[0], trend.values[-1])
        ]
        change = "–" if gap.difference is None else f"{gap.difference * metric.per:+.2f}"
        cells = [Cell(metric_title(metric)), *ends, Cell(change, "strong", gap.difference), verdict]
        cells.append(Cell(_sparkline(trend.values), "accent"))
        rows.append(TableRow(cells, metric_query(metric), gap.sentence))
    columns = [
        Column("metric"),
        *(Column(title, numeric=True) for title in ("first", "last", "change")),
        Column("last is", "Better or worse only if chance would not explain the change."),
        Column("trend", "A bar for each system, from the lowest rate to the highest.", optional=1),
    ]
    notes = [LOWER_BOUNDS] if is_of_draft else []
    if unchecked := max((trend.change.unchecked for trend in found), default=0):
        notes.append(f"terms and findings: {unchecked_note(unchecked)}")
    if any(trend.change.verdicts_left_out for trend in found):
        notes.append(AS_RAISED_NOTE)
    note = "; ".join([*notes, "only first against last is tested"])
    return [Table("Trend, in the order given", columns, rows, note)] if rows else []


def _sparkline(values: Sequence[float | None]) -> str:
    known = [value for value in values if value is not None]
    low = min(known)
    step = (max(known) - low) / (len(_SPARKS) - 1) or 1
    return "".join("?" if rate is None else _SPARKS[round((rate - low) / step)] for rate in values)


def with_costs_and_trends(
    tables: Sequence[Table], significance: Significance, study: Study | None, keeps_order: bool
) -> list[Table]:
    """The explorer's tables of systems, the leaderboard first, with speed, cost and trends."""
    evaluation = significance.evaluation
    costs = {
        name: with_stated(row_costs(evaluation, number, significance.mask), name, study)
        for number, name in enumerate(evaluation.names)
    }
    moves = trend_tables(trends(significance), bool(significance.draft)) if keeps_order else []
    shown = [with_costs(tables[0], costs), *moves, *cost_tables(costs), *tables[1:]]
    return [as_given(table, evaluation.names) for table in shown] if keeps_order else shown
