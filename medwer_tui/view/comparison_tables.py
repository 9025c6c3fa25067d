"""Tallies of whole systems, side by side, as tables."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from medwer_engine.evaluation.metrics import (
    LOST_RATE,
    METRICS,
    NOT_MEASURED,
    RECALLS,
    SPEAKER_RATES,
    Metric,
)
from medwer_engine.stats.sampling import Resampling
from medwer_engine.stats.significance import AS_RAISED, NOT_SETTLED, Comparison
from medwer_engine.stats.summary import SuspectCounts, SystemRates
from medwer_engine.support.wording import counted, joined_by_and
from medwer_tui.view.blocks import (
    SEVERITY_MARKS,
    Bar,
    Cell,
    Column,
    Line,
    Table,
    TableRow,
    bar_cell,
    count_cell,
    percent,
)
from medwer_tui.view.coverage import (
    UNCHECKED_CELL,
    covering,
    in_order,
    lower_bounds,
    metric_cell,
    metric_title,
    severity_cell,
    shown_metrics,
    unchecked_note,
    widest,
    with_speakers,
    with_unchecked_column,
)
from medwer_tui.view.system_tables import (
    CHART,
    SEVERITY_MEANINGS,
    interval_cell,
    metric_query,
    resampling_note,
)

_SHORT_LABELS = {
    "medical_wer": "med-WER",
    "weighted_cer": "wCER",
    "drug_recall": "drugs",
    "serious_rate": "serious/1k",
    "critical_rate": "critical/1k",
    "lost_rate": "lost",
}
# On a narrow screen these leave first.
_OPTIONAL = {"wder": 1, "cp_wer": 2, "weighted_cer": 3, "critical_rate": 5, "lost_rate": 6}
AS_RAISED_NOTE = "not reviewed alike, so verdicts are left out"
STAR = "★"
_STARRED = f"{STAR} best, or too close to tell"

Best = Mapping[str, Sequence[str]]
"""By metric, the systems that cannot be told from the best."""


def table_of_systems(
    title: str,
    systems: Sequence[SystemRates],
    cells: Sequence[Mapping[Column, Cell]],
    note: str = "",
    query: str = "",
) -> Table:
    """A row for each system: its name, then its `cells`. Opening a row applies `query`."""
    names = [system.name for system in systems]
    rows = [
        TableRow([Cell(name, "strong", among=names), *cells[at].values()], query, system=at)
        for at, name in enumerate(names)
    ]
    return Table(title, [Column("system", stretch=1), *cells[0]], rows, note)


def starred_rate(system: SystemRates, metric: Metric, best: Best, role: str = "") -> Cell:
    """A system's rate as a cell, with a star if it is among the best."""
    cell = metric_cell(system.figures, metric, role)
    is_best = system.name in best.get(metric.key, ())
    return cell._replace(text=f"{STAR} {cell.text}", role="good") if is_best else cell


def metric_column(metric: Metric) -> Column:
    """The heading of a metric's column."""
    title = _SHORT_LABELS.get(metric.key, metric.label)
    optional = _OPTIONAL.get(metric.key, 0)
    return Column(title, metric.explained_under(title), numeric=True, optional=optional)


def key_to_titles(metrics: Sequence[Metric]) -> str:
    """What the short headings of these metrics mean."""
    recall = "drugs: share heard; " if RECALLS["drug"] in metrics else ""
    return f"{recall}/1k is per 1,000 words"


def leaderboard(systems: Sequence[SystemRates], best: Best) -> Table:
    """Each system's headline rates, and its findings by severity."""
    notes = [AS_RAISED_NOTE] if any(system.has_verdicts_left_out for system in systems) else []
    systems = [system.as_compared() for system in systems]
    figures = [system.figures for system in systems]
    metrics, best = [*shown_metrics(figures), LOST_RATE], best if len(systems) > 1 else {}
    cells = [
        {
            **{metric_column(metric): starred_rate(system, metric, best) for metric in metrics},
            mark_column("critical"): severity_cell(system.figures, "critical"),
            mark_column("major", 1): severity_cell(system.figures, "major"),
            mark_column("unrated", 3): severity_cell(system.figures, "unrated"),
            mark_column("minor", 4): severity_cell(system.figures, "minor"),
        }
        for system in systems
    ]
    if any(best.values()):
        notes.append(_STARRED)
    note = "; ".join([*notes, key_to_titles(metrics)])
    table = with_unchecked_column(table_of_systems("Leaderboard", systems, cells, note), figures)
    if any(own.unchecked for own in figures):
        rates = [own.rates["sem_wer"].value or 0 for own in figures]
        table = replace(table, rows=sorted(table.rows, key=lambda row: rates[row.system or 0]))
    return lower_bounds(table, figures)


def sem_wer_lead(systems: Sequence[SystemRates], best: Best) -> list[Line]:
    """The line that opens the results where some rows have no findings to rank by."""
    figures = {own.name: own.figures for own in systems if own.figures.rates["sem_wer"].whole}
    if not any(own.unchecked for own in figures.values()):
        return []
    name = min(figures, key=lambda name: float(figures[name].rates["sem_wer"]))
    rate = percent(figures[name].rates["sem_wer"].value)
    text = f"{name} has a semantic word error rate of {rate}"
    if len(systems) > 1:
        is_clear = list(best["sem_wer"]) == [name]
        text += ", the lowest" if is_clear else ", the lowest, though the gap could be chance"
    return [[(f"{text}. ", "strong"), ("The standard rate uses an English normaliser.", "notice")]]


def recall_by_type(systems: Sequence[SystemRates], best: Best) -> Table:
    """Each system's recall of each type of term that was said."""
    said = {
        metric: max(system.figures.rates[metric.key].whole for system in systems)
        for metric in RECALLS.values()
    }
    metrics = [metric for metric, count in said.items() if count]
    # Where there is no room for every type, the rarest go first.
    rarity = sorted(metrics, key=lambda metric: -said[metric])
    columns, best = {}, best if len(systems) > 1 else {}
    for term_type, metric in RECALLS.items():
        if said[metric]:
            title = term_type.split()[0] if term_type else "all"
            optional = 0 if term_type == "drug" else 1 + rarity.index(metric)
            columns[metric] = Column(title, metric.explanation, numeric=True, optional=optional)
    cells = [{columns[m]: starred_rate(system, m, best) for m in metrics} for system in systems]
    table = table_of_systems("Recall by term type", systems, cells, query="missed>0")
    counts = (count_cell(said[metric], "muted") for metric in metrics)
    totals = TableRow([Cell("times said", "muted"), *counts])
    table = replace(table, rows=[*table.rows, totals] if metrics else [], empty="No terms.")
    if systems[0].figures.is_of_draft:
        return replace(table, empty="A draft cannot measure recall.")
    return covering(table, widest([system.figures.coverage for system in systems]))


def verdict_lines(names: Sequence[str], comparisons: Sequence[Comparison]) -> list[Line]:
    """For each two systems, one plain sentence on where they differ beyond chance."""
    if any(gap.withheld == NOT_SETTLED for gap in comparisons):
        return []  # The sentence on which is safest says why.
    lines: list[Line] = []
    shown = _headline(comparisons)
    for a, b in dict.fromkeys((comparison.a, comparison.b) for comparison in comparisons):
        wins: dict[str | None, list[str]] = {name: [] for name in (*names, None)}
        unknown: list[str] = []
        unchecked: dict[str, list[str]] = {}
        for comparison in shown:
            if (comparison.a, comparison.b) == (a, b):
                label = METRICS[comparison.metric].label
                if not comparison.checked:
                    unchecked.setdefault("Not checked", []).append(label)
                    continue
                (wins[comparison.better] if comparison.enough_data else unknown).append(label)
                if note := unchecked_note(comparison.unchecked):
                    unchecked.setdefault(note, []).append(label)
        line: Line = [(f"{a} against {b}: ", "muted")]
        for name in (a, b):
            if wins[name]:
                line += [(name, "strong"), (f" is better on {joined_by_and(wins[name])}. ", "")]
        if wins[None]:
            line.append((f"The gap could be chance in {joined_by_and(wins[None])}. ", ""))
        if unknown:
            line.append((f"There is too little data to compare {joined_by_and(unknown)}. ", ""))
        line += [
            (f"{note} for {joined_by_and(labels)}. ", "notice")
            for note, labels in unchecked.items()
        ]
        if any(gap.verdicts_left_out for gap in shown if (gap.a, gap.b) == (a, b)):
            line.append((AS_RAISED, "notice"))
        lines.append(line)
    return lines


def suspect_summary(counts: SuspectCounts, hint: str = "", noun: str = "row") -> list[Line]:
    """A line on where most systems agree against the reference, if they do anywhere."""
    sentence = f"Most systems agree against the reference at {counted(counts['places'], 'place')}"
    if disputed := counts["disputed"]:
        sentence += f"; in {counted(disputed, noun)}, at a critical or major finding"
    return [[(f"{sentence}. ", ""), (hint, "muted")]] if counts["places"] else []


def gap_table(
    comparisons: Sequence[Comparison],
    resampling: Resampling,
    system: int | None = None,
    noun: str = "row",
) -> Table:
    """The differences between one pair of systems."""
    shown = _headline(comparisons)

    def place(difference: float, per: int) -> float:
        """Rates of one unit share a scale."""
        alike = (c for c in shown if METRICS[c.metric].per == per)
        reach = max(abs(end or 0) for c in alike for end in (c.low, c.high, c.difference))
        return 0.5 + difference / (2 * reach or 1)

    rows = []
    for comparison in shown:
        metric, difference = METRICS[comparison.metric], comparison.difference
        cells = [Cell(metric_title(metric)), Cell("–", "muted"), Cell("–", "muted"), Cell("")]
        if difference is not None:
            cells[1] = Cell(f"{difference * metric.per:+.2f}", "strong", difference)
            if (low := comparison.low) is not None and (high := comparison.high) is not None:
                cells[2] = Cell(
                    f"{low * metric.per:+.2f} to {high * metric.per:+.2f}", "muted", low
                )
                point, first, last = (place(end, metric.per) for end in (difference, low, high))
                bar = Bar(point, (first, last), zero=0.5)
                cells[3] = bar_cell(bar, "good" if comparison.better else "muted")
        winner = Cell(comparison.withheld or "unclear", "muted")
        if comparison.better:
            winner = Cell(comparison.better, "good", among=(comparison.a, comparison.b))
        if not comparison.checked:
            winner = UNCHECKED_CELL
        about = "" if comparison.withheld else comparison.sentence
        rows.append(TableRow([*cells, winner], metric_query(metric), about, system))
    columns = [
        Column("metric"),
        Column("points", "The first system's rate minus the second's.", numeric=True),
        Column(
            "interval", "For this metric alone; both systems heard the same speech.", numeric=True
        ),
        CHART,
        Column(
            "better", "Named only if chance, over all the comparisons, would not do.", stretch=1
        ),
    ]
    note = resampling_note(resampling, noun)
    if any(not gap.better and (gap.low or 0) * (gap.high or 0) > 0 for gap in shown):
        note = f"unclear: too near 0 for so many tests; {note}"
    if any(gap.verdicts_left_out for gap in shown):
        note = f"{AS_RAISED_NOTE}; {note}"
    if unchecked := max(gap.unchecked if gap.checked else 0 for gap in shown):
        note = f"terms and findings: {unchecked_note(unchecked)}; {note}"
    return Table(f"{shown[0].a} minus {shown[0].b}", columns, rows, note)


def metric_chart(systems: Sequence[SystemRates], metric: Metric, best: Best) -> Table:
    """Each system's rate on one metric, with its interval and a bar."""
    note = "higher is better" if metric.higher_is_better else "lower is better"
    if any(metric.key in system.compared and system.has_verdicts_left_out for system in systems):
        note = AS_RAISED_NOTE
    systems = [system.as_compared() for system in systems]
    rates = [system.figures.rates[metric.key].value for system in systems]
    intervals = [system.intervals[metric.key] for system in systems]
    top = max([*filter(None, rates), *(ends[1] for ends in intervals if ends), 0]) or 1
    best = best if len(systems) > 1 else {}
    cells = [
        {
            Column("rate", metric.explanation, numeric=True): starred_rate(system, metric, best),
            Column("interval", numeric=True): interval_cell(metric, ends),
            CHART: bar_cell(Bar((rate or 0) / top, ends and (ends[0] / top, ends[1] / top))),
        }
        for system, rate, ends in zip(systems, rates, intervals, strict=True)
    ]
    table = table_of_systems(metric_title(metric), systems, cells, note, metric_query(metric))
    figures = [system.figures for system in systems]
    table = lower_bounds(table, figures)
    return with_unchecked_column(table, figures) if metric.needs_tables else table


def mark_column(severity: str, optional: int = 0) -> Column:
    """The heading of a column of findings of one severity."""
    mark = SEVERITY_MARKS[severity]
    about = f"{severity.capitalize()} findings. {SEVERITY_MEANINGS[severity]}"
    return Column(f"{mark} {severity}", about, numeric=True, optional=optional, short_title=mark)


def _headline(comparisons: Sequence[Comparison]) -> list[Comparison]:
    """In the order of the leaderboard's columns."""
    has_unchecked = any(gap.unchecked for gap in comparisons)
    order = [metric.key for metric in in_order(with_speakers(SPEAKER_RATES), has_unchecked)]
    shown = (
        gap
        for gap in comparisons
        if gap.metric in order
        and gap.withheld != NOT_MEASURED
        and (gap.difference is not None or not METRICS[gap.metric].needs_speakers)
    )
    return sorted(shown, key=lambda gap: order.index(gap.metric))
