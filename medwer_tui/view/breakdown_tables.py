"""Tables that break results down by term, by slice, by what changed and by verdict."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product

from medwer_engine.evaluation.columns import Coverage
from medwer_engine.evaluation.metrics import Metric
from medwer_engine.findings import SERIOUS
from medwer_engine.query import condition
from medwer_engine.review import VERDICTS, Orphan
from medwer_engine.stats.changes import OUTCOMES, Changes
from medwer_engine.stats.reviewed import Agreement
from medwer_engine.stats.slices import Slice, SliceFigures, worst_first
from medwer_engine.stats.summary import SystemSummary
from medwer_engine.stats.terms import TermRow, TermTally
from medwer_engine.support.wording import NOT_CHECKED
from medwer_tui.view.blocks import (
    NOTHING,
    SEVERITY_MARKS,
    Cell,
    Column,
    Table,
    TableRow,
    count_cell,
    rate_cell,
)
from medwer_tui.view.comparison_tables import (
    key_to_titles,
    mark_column,
    metric_column,
    table_of_systems,
)
from medwer_tui.view.coverage import (
    LOWER_BOUNDS,
    UNCHECKED_CELL,
    checked_cell,
    covering,
    is_unknown,
    lower_bounds,
    metric_cell,
    severity_cell,
    shown_metrics,
    unchecked_note,
    widest,
    with_unchecked_column,
)
from medwer_tui.view.system_tables import (
    HEARD_AS,
    INVENTED,
    MISSED,
    RECALL,
    SAID,
    heard_as,
    interval_cell,
)
from medwer_tui.view.widths import short_names

_LONGEST_TITLE, _SHORT_TITLE = 24, 9
_EMPTY = Column("empty", "Outputs with no words, where there was speech.", numeric=True)
_SPEAKERS = Column("speakers", "Different people.", numeric=True, short_title="spk")
_HIGHER, _LOWER, _SMALL = "↑", "↓", "*"
_CHANGED = {
    "new": "only in the second, and not cleared",
    "fixed": "only in the first, and not cleared",
}
_WITH_INTERVALS = ("sem_wer", "serious_rate")


def system_columns(names: Sequence[str], explanation: str) -> list[Column]:
    """A numeric column for each system. Its name fills the `{}` in `explanation`."""
    titles = short_names(names, _LONGEST_TITLE), short_names(names, _SHORT_TITLE)
    return [
        Column(title, explanation.format(name), numeric=True, short_title=short)
        for name, title, short in zip(names, *titles, strict=True)
    ]


def term_table(
    grid: Sequence[TermRow],
    names: Sequence[str],
    in_view: int | None,
    coverages: Sequence[Coverage],
    empty: str = "No terms occur here.",
    protocol: bool = False,
) -> Table:
    """Misses by system. With a system in view, also its recall and what it heard instead."""
    rows = []
    is_of_draft = any(own.said and own.recall is None for term in grid for own in term.systems)
    for term in grid:
        said = max(tally.said for tally in term.systems)
        cells = [
            Cell(term.term),
            *([] if protocol else [Cell(term.type, "muted")]),
            count_cell(said),
        ]
        cells += [
            UNCHECKED_CELL if coverage.is_blind else count_cell(tally.missed, "strong")
            for tally, coverage in zip(term.systems, coverages, strict=True)
        ]
        if in_view is None:
            readings = dict.fromkeys(filter(None, (heard_as(t, 2) for t in term.systems)))
            cells.append(Cell("; ".join(readings), "muted"))
        else:
            own = term.systems[in_view]
            figures = [rate_cell(own.recall, digits=0), count_cell(own.invented)]
            cells += [UNCHECKED_CELL] * 2 if coverages[in_view].is_blind else figures
            cells.append(Cell(heard_as(own), "muted"))
        explanation = "   ".join(filter(None, map(_fate, names, term.systems)))
        query = condition("protocol_term" if protocol else "term", term.term)
        rows.append(TableRow(cells, query, explanation))
    columns = [Column("term", stretch=2), *([] if protocol else [Column("type", optional=3)]), SAID]
    misses = system_columns(names, "How often {} missed it.") if len(names) > 1 else [MISSED]
    if in_view is not None:
        if len(names) > 1:
            misses = [
                column._replace(
                    title=f"missed by {column.title}",
                    short_title="missed" if at == in_view else f"missed by {column.short_title}",
                    optional=0 if at == in_view else 5,
                )
                for at, column in enumerate(misses)
            ]
        misses += [RECALL._replace(optional=4), INVENTED._replace(optional=2)]
    columns += misses
    title = "Protocol terms" if protocol else "Lexicon terms"
    columns.append(HEARD_AS._replace(optional=1))
    note = "misses by system" if len(names) > 1 and in_view is None else ""
    table = Table(title, columns, rows, note, empty)
    if is_of_draft:
        table = replace(table, note=f"misses, {LOWER_BOUNDS}")
        table = table.without(lambda column: column.explanation == RECALL.explanation)
    return covering(table, widest(coverages))


def _fate(name: str, tally: TermTally) -> str:
    """What one system made of a term."""
    if not tally.said:
        return f"{name} invented {tally.invented:,}" if tally.invented else ""
    least = "at least " if tally.recall is None else ""  # A draft gives only a lower bound.
    fate = f"{name} missed {least}{tally.missed:,} of {tally.said:,}"
    return f"{fate}: {heard_as(tally)}" if tally.missed else fate


def slice_table(
    field: str,
    slices: Sequence[Slice],
    names: Sequence[str],
    noun: str = "row",
    systems: Sequence[int] = (),
) -> Table:
    """Figures for each value of a field, of the chosen `systems` or else of all."""
    systems = systems or range(len(names))
    slices = worst_first(slices, systems)
    shown = [part.systems[system] for part in slices for system in systems]
    metrics = shown_metrics(shown)
    has_speakers = any(part.speakers is not None for part in slices)
    rows = []
    for part, system in product(slices, systems):
        own, value = part.systems[system], part.value or "(none)"
        cells = [
            Cell(f"{value} {_SMALL}" if part.is_small else value, "" if part.value else "muted")
        ]
        if len(systems) > 1:
            cells.append(Cell(names[system], "muted", among=names))
        cells += [count_cell(own.utterances), count_cell(part.units)]
        if has_speakers:
            cells.append(count_cell(part.speakers or 0))
        cells += [count_cell(own.words), count_cell(own.empty, "notice")]
        cells += [cell for metric in metrics for cell in _slice_cells(own, metric)]
        cells += [severity_cell(own, severity) for severity in SERIOUS]
        about = "   ".join(_counts(own, metric) for metric in metrics)
        rows.append(TableRow(cells, condition(f"field.{field}", part.value), about, system))
    columns = [
        Column(field, stretch=1),
        *([Column("system", stretch=1)] if len(systems) > 1 else []),
        Column(f"{noun}s", numeric=True, optional=6),
        Column("units", "Independent recordings, speakers or rows.", numeric=True, optional=1),
        *([_SPEAKERS] if has_speakers else []),
        Column("words", "Reference words in the slice.", numeric=True, optional=7),
        _EMPTY._replace(optional=1 if any(figures.empty for figures in shown) else 4),
        *(column for metric in metrics for column in _slice_columns(metric)),
        mark_column("critical", optional=3),
        mark_column("major", optional=6),
    ]
    notes = []
    if any(figures.differs for figures in shown):
        notes.append(f"{_HIGHER}{_LOWER} differs from the rest beyond chance")
    if slices and not any(part.speakers or part.is_tested for part in slices):
        notes.append("no speaker is known, so no gap is tested")
    if any(part.is_small for part in slices):
        notes.append(f"{_SMALL} too few speakers or units to test")
    table = Table(
        f"By {field}", columns, rows, "; ".join([*notes, key_to_titles(metrics)]), "No rows."
    )
    return lower_bounds(with_unchecked_column(table, shown), shown)


def _slice_columns(metric: Metric) -> list[Column]:
    column = metric_column(metric)
    if metric.key not in _WITH_INTERVALS:
        return [column if metric.key == "wer" else column._replace(optional=column.optional + 2)]
    about = f"The 95% interval of {metric.label}."
    return [column, Column("interval", about, numeric=True, optional=1)]


def _slice_cells(figures: SliceFigures, metric: Metric) -> list[Cell]:
    cell, interval = metric_cell(figures, metric), figures.intervals[metric.key]
    if metric.key in figures.differs:
        is_worse = metric.key in figures.worse
        mark = _LOWER if is_worse == metric.higher_is_better else _HIGHER
        cell = cell._replace(text=f"{mark} {cell.text}", role="critical" if is_worse else "good")
    return [cell, interval_cell(metric, interval)] if metric.key in _WITH_INTERVALS else [cell]


def _counts(figures: SliceFigures, metric: Metric) -> str:
    if is_unknown(figures, metric):
        return f"{metric.label} {NOT_CHECKED}"
    interval = interval_cell(metric, figures.intervals[metric.key]).text
    return "{} {:,}/{:,} ({})".format(metric.label, *figures.rates[metric.key], interval)


def outcome_table(changes: Changes, noun: str = "row") -> Table:
    """How many rows and findings got better or worse from one system to another."""
    rows = [
        TableRow([Cell(name), count_cell(count), Cell(OUTCOMES[name], "muted")], f"is:{name}")
        for name, count in changes.utterances.items()
    ]
    for name, counts in (("new", changes.new_counts), ("fixed", changes.fixed_counts)):
        for severity in SERIOUS:
            role = severity if name == "new" else "good"
            count = checked_cell(counts, severity, role)
            cells = [Cell(f"{name} {severity}"), count, Cell(_CHANGED[name], "muted")]
            rows.append(TableRow(cells, f"is:new severity:{severity}" if name == "new" else None))
    columns = [Column("outcome"), Column("count", numeric=True), Column("", stretch=1)]
    counted = f"{noun}s, then findings" if changes.utterances else "findings"
    note = "; ".join(filter(None, (counted, unchecked_note(changes.unchecked))))
    return Table(f"From {changes.before} to {changes.after}", columns, rows, note)


def changed_findings_tables(changes: Changes, most: int) -> list[Table]:
    """The new findings and the fixed ones, critical first."""
    tables = []
    for name, listed, counts in (
        ("New", changes.new_findings, changes.new_counts),
        ("Fixed", changes.fixed_findings, changes.fixed_counts),
    ):
        rows = []
        for change in (listed or [])[:most]:
            finding = change.finding
            kind = Cell(f"{SEVERITY_MARKS[finding.severity]} {finding.kind}", finding.severity)
            words = Cell(finding.ref or NOTHING), Cell(finding.hyp or NOTHING)
            rows.append(TableRow([kind, *words, Cell(change.id, "muted")]))
        total = sum((counts or {}).values())
        note = f"the first {len(rows)} of {total:,}" if total > len(rows) else ""
        columns = [Column("kind"), *(Column(title, stretch=1) for title in ("said", "heard", "id"))]
        table = Table(
            f"{name} findings from {changes.before} to {changes.after}", columns, rows, note
        )
        tables.append(covering(table, Coverage(changes.unchecked, counts is None)))
    return tables


def changed_terms_table(changes: Changes, most: int | None = None) -> Table:
    """The terms that only one of two systems misses."""
    rows = [
        TableRow(
            [
                *(Cell(change.term), Cell(change.type, "muted")),
                *(count_cell(change.fixed, "good"), count_cell(change.broken, "critical")),
            ],
            condition("changed_term", change.term),
        )
        for change in (changes.terms or [])[:most]
    ]
    columns = [
        Column("term", stretch=1),
        Column("type"),
        Column("fixed", f"Missed by {changes.before}, but not by {changes.after}.", numeric=True),
        Column("broken", f"Missed by {changes.after}, but not by {changes.before}.", numeric=True),
    ]
    title = f"Terms from {changes.before} to {changes.after}"
    table = Table(title, columns, rows, empty="Both systems miss the same terms.")
    return covering(table, Coverage(changes.unchecked, changes.terms is None))


_JUDGED = {**VERDICTS, "unreviewed": "unreviewed"}
_BY_VERDICT = "Critical and major findings by verdict"
_GRAVEST = "where reviewers differ, the gravest stands"
_MOST_ORPHANS = 200


def verdict_table(systems: Sequence[SystemSummary]) -> Table:
    """Each system's serious findings, by verdict."""
    columns = {name: Column(label, numeric=True) for name, label in _JUDGED.items()}
    counts = (system.review["findings"] for system in systems)
    cells = [{columns[name]: checked_cell(own, name) for name in columns} for own in counts]
    return table_of_systems(_BY_VERDICT, systems, cells, _GRAVEST)


def own_verdicts(counts: dict[str, int] | None, coverage: Coverage) -> Table:
    """One system's serious findings, from their counts by verdict."""
    rows = [
        TableRow(
            [Cell(_JUDGED[name]), count_cell(count)],
            f"severity:critical,major {'verdict' if name in VERDICTS else 'is'}:{name}",
        )
        for name, count in (counts or {}).items()
    ]
    columns = [Column("verdict", stretch=1), Column("findings", numeric=True)]
    return covering(Table(_BY_VERDICT, columns, rows, _GRAVEST), coverage)


def marks_table(systems: Sequence[SystemSummary]) -> Table:
    """Each system's rows, by how reviewers marked them."""
    marks = [mark for mark in systems[0].review if mark != "findings"]
    columns = {mark: Column(VERDICTS.get(mark, mark), numeric=True) for mark in marks}
    cells = [{columns[mark]: count_cell(own.review[mark]) for mark in marks} for own in systems]
    return table_of_systems("Rows by mark", systems, cells)


def agreement_table(agreements: Sequence[Agreement]) -> Table:
    """How far each two reviewers agree."""
    rows = [
        TableRow(
            [
                Cell(f"{pair.a} and {pair.b}"),
                *map(count_cell, (pair.findings, pair.agreed, pair.findings - pair.agreed)),
                Cell("–" if pair.kappa is None else f"{pair.kappa:.2f}", "strong", pair.kappa),
            ],
            "is:disagreed",
        )
        for pair in agreements
    ]
    columns = [
        Column("reviewers", stretch=1),
        Column("both judged", "Distinct errors, over all systems.", numeric=True),
        Column("agreed", numeric=True),
        Column("differed", numeric=True),
        Column("kappa", "Cohen's kappa: 1 is full agreement, and 0 that of chance.", numeric=True),
    ]
    note = "is:disagreed finds the differences" if rows else ""
    return Table("Agreement", columns, rows, note, "It needs two reviewers' verdicts on findings.")


def orphan_list(orphans: Sequence[Orphan]) -> list[tuple[str, list[tuple[str, str]]]]:
    """Judgements that meet nothing, as ids and descriptions under each reason."""
    sections: dict[str, list[tuple[str, str]]] = {}
    for orphan in orphans[:_MOST_ORPHANS]:
        value = VERDICTS[orphan.value] if orphan.deed == "verdict" else orphan.value
        what = f"{orphan.deed} on the {orphan.on}" + ("" if orphan.deed == "flag" else f": {value}")
        who = ", ".join(filter(None, (orphan.system, orphan.reviewer, (orphan.time or "")[:10])))
        sections.setdefault(orphan.why.capitalize(), []).append((orphan.id, f"{what} ({who})"))
    if rest := len(orphans[_MOST_ORPHANS:]):
        sections["And more"] = [(f"{rest:,}", "e exports them all")]
    return list(sections.items())
