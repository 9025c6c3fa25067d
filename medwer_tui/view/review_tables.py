"""What reviewers made of the findings, as tables."""

from collections.abc import Sequence

from medwer_engine.evaluation.columns import Coverage
from medwer_engine.review import VERDICTS, Orphan
from medwer_engine.stats.reviewed import Agreement
from medwer_engine.stats.summary import SystemSummary
from medwer_tui.view.blocks import Cell, Column, Table, TableRow, count_cell
from medwer_tui.view.comparison_tables import table_of_systems
from medwer_tui.view.coverage import checked_cell, covering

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
