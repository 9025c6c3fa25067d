"""Systems compared by term, by slice and by what changed, as tables."""

from collections.abc import Sequence

from medwer_engine.evaluation.columns import Coverage
from medwer_engine.evaluation.metrics import HEADLINE
from medwer_engine.findings import SEVERITIES
from medwer_engine.query import condition
from medwer_engine.tally.changes import OUTCOMES, Changes
from medwer_engine.tally.slices import Slice
from medwer_engine.tally.terms import TermRow
from medwer_tui.view.blocks import (
    Cell,
    Column,
    Table,
    TableRow,
    count_cell,
    percent,
    rate_cell,
)
from medwer_tui.view.comparison_tables import KEY_TO_TITLES, mark_column, metric_column
from medwer_tui.view.coverage import (
    NOT_CHECKED,
    UNCHECKED_CELL,
    covering,
    findings_cell,
    is_unknown,
    metric_cell,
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
)


def term_table(
    grid: Sequence[TermRow],
    names: Sequence[str],
    in_view: int | None,
    coverages: Sequence[Coverage] | None,
) -> Table:
    """Misses by system. With a system in view, also its recall and what it heard instead.

    `coverages` is by system, or None for the protocol's terms, which need no tables.
    """
    protocol = coverages is None
    coverages = coverages or [Coverage(0, False)] * len(names)
    rows = []
    for term in grid:
        said = max(tally.said for tally in term.systems)
        cells = [Cell(term.term), Cell(term.type, "muted"), count_cell(said)]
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
    columns.append(HEARD_AS._replace(optional=1))
    table = Table(title, columns, rows, "misses by system", "No terms occur here.")
    return covering(table, widest(coverages))


def slice_table(field: str, slices: Sequence[Slice], names: Sequence[str]) -> Table:
    rows = []
    for part in slices:
        for system, figures in enumerate(part.systems):
            words = figures.rates["sem_wer"].whole
            cells = [Cell(part.value or "(none)", "" if part.value else "muted")]
            cells += [Cell(names[system], "muted")] * (len(names) > 1)
            cells += [count_cell(figures.utterances), count_cell(words)]
            cells += [metric_cell(figures, metric) for metric in HEADLINE]
            cells += [findings_cell(figures, name) for name in SEVERITIES[:2]]
            counts = "   ".join(
                f"{metric.label} {NOT_CHECKED}"
                if is_unknown(figures, metric)
                else "{} {:,}/{:,}".format(metric.label, *figures.rates[metric.key])
                for metric in HEADLINE
            )
            rows.append(TableRow(cells, condition(f"field.{field}", part.value), counts, system))
    columns = [
        Column(field, stretch=1),
        *[Column("system")] * (len(names) > 1),
        Column("rows", "Utterances in the slice.", numeric=True),
        Column("words", "Reference words in the slice.", numeric=True, optional=4),
        *map(metric_column, HEADLINE),
        mark_column("critical"),
        mark_column("major", optional=3),
    ]
    table = Table(f"By {field}", columns, rows, KEY_TO_TITLES, "No rows.")
    return with_unchecked_column(table, [figures for part in slices for figures in part.systems])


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
