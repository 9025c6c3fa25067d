"""What reviewers made of the findings, as tables."""

from collections.abc import Sequence

from medwer_engine.evaluation.columns import Coverage
from medwer_engine.review import VERDICTS, Orphan
from medwer_engine.stats.reviewed import Agreement
from medwer_engine.stats.summary import SystemSummary
from medwer_tui.view.blocks import Cell, Column, Table, TableRow, count_cell, name_cell
from medwer_tui.view.coverage import UNCHECKED_CELL, covering

_JUDGED = {**VERDICTS, "unreviewed": "unreviewed"}
_TITLE = "Critical and major findings by verdict"
_GRAVEST = "where reviewers differ, the gravest stands"
_MOST_ORPHANS = 200


def verdict_table(systems: Sequence[SystemSummary]) -> Table:
    rows, names = [], [system.name for system in systems]
    for at, system in enumerate(systems):
        counts = system.review["findings"]
        cells = [count_cell(counts[name]) if counts else UNCHECKED_CELL for name in _JUDGED]
        rows.append(TableRow([name_cell(names, at), *cells]))
    columns = [Column("system"), *(Column(label, numeric=True) for label in _JUDGED.values())]
    return Table(_TITLE, columns, rows, _GRAVEST)


def own_verdicts(counts: dict[str, int] | None, coverage: Coverage) -> Table:
    rows = [
        TableRow(
            [Cell(_JUDGED[name]), count_cell(count)],
            f"severity:critical,major {'verdict' if name in VERDICTS else 'is'}:{name}",
        )
        for name, count in (counts or {}).items()
    ]
    columns = [Column("verdict", stretch=1), Column("findings", numeric=True)]
    return covering(Table(_TITLE, columns, rows, _GRAVEST), coverage)


def marks_table(systems: Sequence[SystemSummary]) -> Table:
    marks = [mark for mark in systems[0].review if mark != "findings"]
    names = [system.name for system in systems]
    rows = [
        TableRow([name_cell(names, at), *(count_cell(one.review[mark]) for mark in marks)])
        for at, one in enumerate(systems)
    ]
    columns = [Column(VERDICTS.get(mark, mark), numeric=True) for mark in marks]
    return Table("Rows by mark", [Column("system"), *columns], rows)


def agreement_table(agreements: Sequence[Agreement]) -> Table:
    rows = [
        TableRow(
            [
                Cell(f"{one.a} and {one.b}"),
                *map(count_cell, (one.findings, one.agreed, one.findings - one.agreed)),
                Cell("–" if one.kappa is None else f"{one.kappa:.2f}", "strong", one.kappa),
            ],
            "is:disagreed",
        )
        for one in agreements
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
    """Under the reason why each meets nothing."""
    sections: dict[str, list[tuple[str, str]]] = {}
    for one in orphans[:_MOST_ORPHANS]:
        value = VERDICTS[one.value] if one.deed == "verdict" else one.value
        what = f"{one.deed} on the {one.on}" + f": {value}" * (one.deed != "flag")
        who = ", ".join(filter(None, (one.system, one.reviewer, (one.time or "")[:10])))
        sections.setdefault(one.why.capitalize(), []).append((one.id, f"{what} ({who})"))
    if rest := len(orphans[_MOST_ORPHANS:]):
        sections["And more"] = [(f"{rest:,}", "e exports them all")]
    return list(sections.items())
