"""One screen of Markdown for a CI summary. It has no transcript text."""

from collections.abc import Iterator

from medwer_engine.evaluation.metrics import LOST_RATE, METRICS
from medwer_engine.stats.audit import Estimate
from medwer_engine.stats.summary import SystemSummary
from medwer_engine.support.notices import Bearing
from medwer_engine.support.wording import counted
from medwer_tui.report.data import ReportData
from medwer_tui.report.document import Document, Facts, Section
from medwer_tui.report.markdown import as_markdown
from medwer_tui.view.blocks import Cell, Column, Table, count_cell
from medwer_tui.view.comparison_tables import table_of_systems
from medwer_tui.view.costs_and_trends import as_given, trend_tables, with_costs
from medwer_tui.view.coverage import metric_cell, severity_cell, unchecked_note
from medwer_tui.view.widths import clip

_MOST_SYSTEMS = 12
_LONGEST_REASON = 300


def as_brief(data: ReportData) -> str:
    """The gates, which system is safest, and a few figures for each."""
    summary, study = data.summary, data.summary.study
    failed = sum(not gate.passed for gate in summary.gates)
    gates = [
        (
            "Passed" if gate.passed else "FAILED",
            [(f"Fail if {gate.expr}. {clip(gate.reason, _LONGEST_REASON)}", "")],
        )
        for gate in sorted(summary.gates, key=lambda gate: gate.passed)
    ]
    heading = f"Gates: {failed} of {len(gates)} failed" if gates else "No gate was set"
    sections = [
        Section(heading, [Facts(gates)]),
        Section("Result", _tables(data), summary.safest.sentence),
    ]
    title = (study and study.title) or "Speech recognition test"
    return "".join(as_markdown(Document(title, "", sections))).rstrip() + "\n"


def _tables(data: ReportData) -> list[Table]:
    systems = [system.as_compared() for system in data.ranked[:_MOST_SYSTEMS]]
    has_audit = any(system.audit for system in systems)
    cells = [_cells(system, has_audit) for system in systems]
    table = table_of_systems("", systems, cells, " ".join(_notes(data, has_audit)))
    table = with_costs(table, {own.name: data.summary.costs[own.name] for own in systems})
    if not data.summary.in_order:
        return [table]
    moves = trend_tables(data.summary.trends, bool(data.summary.draft))
    return [as_given(table, data.evaluation.names), *moves]


def _cells(system: SystemSummary, has_audit: bool) -> dict[Column, Cell]:
    figures, audit = system.figures, system.audit
    cells = {
        "serious in 1,000 words": metric_cell(figures, METRICS["serious_rate"]),
        "critical raised": severity_cell(figures, "critical"),
        "words lost": metric_cell(figures, LOST_RATE),
        "not delivered": count_cell(system.recordings.missing),
        "WER": metric_cell(figures, METRICS["wer"]),
    }
    if has_audit:
        cells = {
            "could change care": _estimate(audit.significant if audit else None),
            "confirmed errors": _estimate(audit.confirmed if audit else None),
        } | cells
    return {Column(title, numeric=True): cell for title, cell in cells.items()}


def _estimate(own: Estimate | None) -> Cell:
    return Cell(f"{own.estimate:,.0f} ({own.low:,} to {own.high:,})" if own else "no sample")


def _notes(data: ReportData, has_audit: bool) -> Iterator[str]:
    summary, first = data.summary, data.summary.systems[0]
    recordings = counted(first.recordings.total, "recording")
    yield f"Tested on {recordings}, {counted(first.figures.words, 'word')}."
    if where := summary.settings["options"].get("where"):
        yield f"Only rows that match: {where}."
    if summary.draft:
        yield "The references are only the systems' vote, so errors that all share are not seen."
    if unchecked := max(system.figures.unchecked for system in summary.systems):
        yield f"{unchecked_note(unchecked)} for serious errors."
    if has_audit:
        yield "The first two figures are estimated from people's verdicts, with 95% intervals."
    yield "Rules raise the serious and critical errors, and miss some. Few is no all-clear."
    if (rest := len(summary.systems) - _MOST_SYSTEMS) > 0:
        yield f"The full report has {counted(rest, 'more system')}."
    # A notice may quote the input, so they are only counted.
    if notices := sum(notice.bearing is not Bearing.READING for notice in summary.notices):
        yield f"The full report has {counted(notices, 'notice')} to read."
