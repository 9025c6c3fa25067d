"""Tallies across systems and slices, as tables."""

from collections.abc import Sequence
from dataclasses import replace

from medwer_engine.evaluation.metrics import ERROR_RATES, HEADLINE, METRICS, RECALLS, Metric
from medwer_engine.findings import SEVERITIES
from medwer_engine.query import condition
from medwer_engine.support.wording import counted
from medwer_engine.tally.bootstrap import Comparison, Resampling
from medwer_engine.tally.changes import OUTCOMES, Changes
from medwer_engine.tally.figures import Slice
from medwer_engine.tally.summary import SystemSummary
from medwer_engine.tally.terms import TermRow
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
    rate_cell,
)
from medwer_tui.view.system_tables import (
    CHART,
    HEARD_AS,
    INVENTED,
    MISSED,
    RECALL,
    SAID,
    SEVERITY_MEANINGS,
    heard_as,
    interval_text,
    metric_query,
    resampling_note,
)

_SHORT_LABELS = {"medical_wer": "med-WER", "weighted_cer": "wCER", "drug_recall": "drugs"}
_BEST = "★ "


def metric_column(metric: Metric, optional: int = 0) -> Column:
    title = _SHORT_LABELS.get(metric.key, metric.label.removesuffix(" recall"))
    return Column(title, metric.explained_under(title), numeric=True, optional=optional)


def leaderboard(systems: Sequence[SystemSummary]) -> Table:
    columns = [*map(metric_column, HEADLINE), *map(_mark_column, SEVERITIES, (0, 0, 1))]
    figures = [_ranked_rates(systems, metric) for metric in HEADLINE]
    figures += [
        [count_cell(system.figures.findings[severity], severity) for system in systems]
        for severity in SEVERITIES
    ]
    note = "★ best; drugs is recall"
    return _by_system("Leaderboard", systems, columns, figures, note)


def recall_by_type(systems: Sequence[SystemSummary]) -> Table:
    said = {metric: systems[0].figures.rates[metric.key].whole for metric in RECALLS.values()}
    metrics = [metric for metric, count in said.items() if count]
    # Where there is no room for every type, the rarest go first.
    rarity = sorted(metrics, key=lambda metric: -said[metric])
    columns = [
        Column(
            "all" if metric is RECALLS[""] else metric.label.split()[0],
            metric.explanation,
            numeric=True,
            optional=0 if metric is RECALLS["drug"] else 1 + rarity.index(metric),
        )
        for metric in metrics
    ]
    figures = [_ranked_rates(systems, metric) for metric in metrics]
    table = _by_system("Recall by term type", systems, columns, figures, "", "missed>0")
    totals = TableRow(
        [Cell("times said", "muted"), *(count_cell(said[one], "muted") for one in metrics)]
    )
    return replace(table, rows=[*table.rows, totals] if metrics else [], empty="No terms.")


def verdict_lines(names: Sequence[str], comparisons: Sequence[Comparison]) -> list[Line]:
    """For each two systems, one plain sentence on where they really differ."""
    lines: list[Line] = []
    for a, b in dict.fromkeys((comparison.a, comparison.b) for comparison in comparisons):
        wins: dict[str | None, list[str]] = {name: [] for name in (*names, None)}
        unknown: list[str] = []
        for comparison in _headline(comparisons):
            if (comparison.a, comparison.b) == (a, b):
                label = METRICS[comparison.metric].label
                (wins[comparison.better] if comparison.enough_data else unknown).append(label)
        line: Line = [(f"{a} against {b}: ", "muted")]
        for name in (a, b):
            if wins[name]:
                line += [(name, "strong"), (f" is better on {_listed(wins[name])}. ", "")]
        if wins[None]:
            line.append((f"The gap could be chance in {_listed(wins[None])}. ", ""))
        if unknown:
            line.append((f"There is too little data to compare {_listed(unknown)}.", ""))
        lines.append(line)
    return lines


def suspect_summary(counts: dict[str, int], hint: str = "") -> list[Line]:
    sentence = (
        f"Most systems agree against the reference in {counted(counts['suspect'], 'utterance')}, "
        f"{counts['disputed']:,} of them at a critical or major finding. "
    )
    return [[(sentence, ""), (hint, "muted")]] if counts["suspect"] else []


def gap_table(
    comparisons: Sequence[Comparison], resampling: Resampling, system: int | None = None
) -> Table:
    """The differences between one pair of systems."""
    shown = _headline(comparisons)
    reach = max((abs(end or 0) for c in shown for end in (c.low, c.high, c.difference)), default=0)

    def place(difference: float) -> float:
        return 0.5 + difference / (2 * reach or 1)

    rows = []
    for comparison in shown:
        metric, difference = METRICS[comparison.metric], comparison.difference
        cells = [Cell(metric.label), Cell("–", "muted"), Cell("–", "muted"), Cell("")]
        if difference is not None:
            cells[1] = Cell(f"{difference * 100:+.2f}", "strong", difference)
            if (low := comparison.low) is not None and (high := comparison.high) is not None:
                cells[2] = Cell(f"{low * 100:+.2f} to {high * 100:+.2f}", "muted", low)
                bar = Bar(place(difference), (place(low), place(high)), zero=0.5)
                cells[3] = bar_cell(bar, "good" if comparison.better else "muted")
        winner = Cell(comparison.better, "good") if comparison.better else Cell("unclear", "muted")
        rows.append(TableRow([*cells, winner], metric_query(metric), comparison.sentence, system))
    columns = [
        Column("metric"),
        Column("points", "The first system's rate minus the second's.", numeric=True),
        Column("interval", "Paired: both systems are scored on the same resamples.", numeric=True),
        CHART,
        Column("better", "Named only where the interval leaves out zero.", stretch=1),
    ]
    return Table(f"{shown[0].a} minus {shown[0].b}", columns, rows, resampling_note(resampling))


def metric_chart(systems: Sequence[SystemSummary], metric: Metric) -> Table:
    rates = [system.figures.rates[metric.key].value for system in systems]
    intervals = [system.intervals[metric.key] for system in systems]
    top = max([*filter(None, rates), *(ends[1] for ends in intervals if ends), 0]) or 1
    figures = [
        _ranked_rates(systems, metric),
        [
            Cell(interval_text(interval), "muted", interval and interval[0])
            for interval in intervals
        ],
        [
            bar_cell(Bar((rate or 0) / top, ends and (ends[0] / top, ends[1] / top)))
            for rate, ends in zip(rates, intervals, strict=True)
        ],
    ]
    columns = [Column("rate", metric.explanation, True), Column("interval", numeric=True), CHART]
    note = "higher is better" if metric.higher_is_better else "lower is better"
    return _by_system(metric.label, systems, columns, figures, note, metric_query(metric))


def term_table(
    grid: Sequence[TermRow], names: Sequence[str], in_view: int | None, protocol: bool = False
) -> Table:
    """Misses by system. With a system in view, also its recall and what it heard instead."""
    rows = []
    for term in grid:
        said = term.systems[0].said
        cells = [Cell(term.term), Cell(term.type, "muted"), count_cell(said)]
        cells += [count_cell(tally.missed, "strong") for tally in term.systems]
        if in_view is None:
            readings = dict.fromkeys(filter(None, (heard_as(t, 2) for t in term.systems)))
            cells.append(Cell("; ".join(readings), "muted"))
        else:
            own = term.systems[in_view]
            cells += [rate_cell(own.recall, digits=0), count_cell(own.invented)]
            cells.append(Cell(heard_as(own), "muted"))
        explanation = "   ".join(
            f"{name} {percent(tally.recall, 0)}" + (f": {heard_as(tally)}" if tally.missed else "")
            for name, tally in zip(names, term.systems, strict=True)
        )
        query = condition("protocol_term" if protocol else "term", term.term)
        rows.append(TableRow(cells[:1] + cells[1 + protocol :], query, explanation))
    columns = [Column("term", stretch=1), *([] if protocol else [Column("type", optional=3)]), SAID]
    columns += [
        Column(name, f"How often {name} missed it.", numeric=True, short_title=name[:4])
        if len(names) > 1
        else MISSED
        for name in names
    ]
    if in_view is not None:
        columns += [RECALL._replace(optional=2), INVENTED._replace(optional=4)]
    title = "Protocol terms" if protocol else "Lexicon terms"
    return Table(
        title,
        [*columns, HEARD_AS._replace(optional=1)],
        rows,
        "misses by system",
        "No terms occur here.",
    )


def slice_table(field: str, slices: Sequence[Slice], names: Sequence[str]) -> Table:
    rows = []
    for part in slices:
        for system, figures in enumerate(part.systems):
            words = figures.rates["sem_wer"].whole
            cells = [Cell(part.value or "(none)", "" if part.value else "muted")]
            cells += [Cell(names[system], "muted")] * (len(names) > 1)
            cells += [count_cell(figures.utterances), count_cell(words)]
            cells += [rate_cell(figures.rates[metric.key].value) for metric in HEADLINE]
            cells += [count_cell(figures.findings[name], name) for name in SEVERITIES[:2]]
            counts = "   ".join(
                "{} {:,}/{:,}".format(metric.label, *figures.rates[metric.key])
                for metric in HEADLINE
            )
            rows.append(TableRow(cells, condition(f"field.{field}", part.value), counts, system))
    columns = [
        Column(field, stretch=1),
        *[Column("system")] * (len(names) > 1),
        Column("rows", "Utterances in the slice.", numeric=True),
        Column("words", "Reference words in the slice.", numeric=True, optional=4),
        *(metric_column(metric, 2 * (metric is ERROR_RATES[-1])) for metric in HEADLINE),
        _mark_column("critical"),
        _mark_column("major", optional=3),
    ]
    return Table(f"By {field}", columns, rows, "drugs is recall", "No rows.")


def outcome_table(changes: Changes) -> Table:
    rows = [
        TableRow([Cell(name), count_cell(count), Cell(OUTCOMES[name], "muted")], f"is:{name}")
        for name, count in changes.utterances.items()
    ]
    columns = [Column("outcome"), Column("utterances", numeric=True), Column("", stretch=1)]
    return Table(f"From {changes.before} to {changes.after}", columns, rows)


def changed_terms_table(changes: Changes, most: int | None = None) -> Table:
    rows = [
        TableRow(
            [
                *(Cell(change.term), Cell(change.type, "muted")),
                *(count_cell(change.fixed, "good"), count_cell(change.broken, "critical")),
            ],
            condition("changed_term", change.term),
        )
        for change in changes.terms[:most]
    ]
    columns = [
        Column("term", stretch=1),
        Column("type"),
        Column("fixed", f"Missed by {changes.before}, but not by {changes.after}.", numeric=True),
        Column("broken", f"Missed by {changes.after}, but not by {changes.before}.", numeric=True),
    ]
    title = f"Terms from {changes.before} to {changes.after}"
    return Table(title, columns, rows, empty="Both systems miss the same terms.")


def _mark_column(severity: str, optional: int = 0) -> Column:
    mark = SEVERITY_MARKS[severity]
    about = f"{severity.capitalize()} findings. {SEVERITY_MEANINGS[severity]}"
    return Column(f"{mark} {severity}", about, numeric=True, optional=optional, short_title=mark)


def _headline(comparisons: Sequence[Comparison]) -> list[Comparison]:
    return [comparison for comparison in comparisons if METRICS[comparison.metric] in HEADLINE]


def _listed(words: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), words[-1]]))


def _ranked_rates(systems: Sequence[SystemSummary], metric: Metric) -> list[Cell]:
    rates = [system.figures.rates[metric.key].value for system in systems]
    known = {rate for rate in rates if rate is not None}
    best = (max if metric.higher_is_better else min)(known) if len(known) > 1 else -1
    return [
        Cell(_BEST + percent(rate), "good", rate) if rate == best else rate_cell(rate)
        for rate in rates
    ]


def _by_system(
    title: str,
    systems: Sequence[SystemSummary],
    columns: list[Column],
    figures: list[list[Cell]],
    note: str,
    query: str = "",
) -> Table:
    rows = [
        TableRow([Cell(system.name, "strong"), *cells], query, system=number)
        for number, (system, *cells) in enumerate(zip(systems, *figures, strict=True))
    ]
    return Table(title, [Column("system", stretch=1), *columns], rows, note)
