"""Writes reports and exports, in the format that a file's name asks for."""

from collections.abc import Callable, Sequence
from contextlib import closing
from pathlib import Path

import numpy as np

from medwer_engine.evaluation.columns import Mask
from medwer_engine.evaluation.evaluation import Evaluation, Place
from medwer_engine.query import select
from medwer_engine.records import export_records, exported_field_names, summary_record
from medwer_engine.review import Review
from medwer_engine.semantic import format_glm
from medwer_engine.settings import Rule
from medwer_engine.support.output_file import replace_file, write_file
from medwer_engine.tally.summary import Summary, summarize
from medwer_tui.report.document import BRIEF, FULL, export_document, report_document
from medwer_tui.report.html import as_html
from medwer_tui.report.markdown import as_markdown
from medwer_tui.report.outline import Document
from medwer_tui.report.rows import as_json, write_csv, write_jsonl
from medwer_tui.report.terminal import as_svg, as_text
from medwer_tui.view.safe import safe

_WRITERS: dict[str, Callable[[Document], str]] = {
    ".html": as_html,
    ".svg": as_svg,
    ".txt": as_text,
    ".md": as_markdown,
}


def summarize_where(
    evaluation: Evaluation, review: Review, where: str, group_by: str | None
) -> tuple[Summary, Mask | None]:
    """Keeps a row that matches for any system, so that all are compared on the same rows."""
    masks = [select(evaluation, where, n, review).mask for n in range(len(evaluation.names))]
    mask = None if masks[0] is None else np.logical_or.reduce(np.array(masks))
    summary = summarize(evaluation, mask, group_by, review)
    summary.settings["options"] |= {"where": where or None, "group_by": summary.resampling.unit}
    return summary, mask


def write_report(
    path: Path, evaluation: Evaluation, summary: Summary, review: Review, mask: Mask | None
) -> None:
    suffix = path.suffix.lower()
    if suffix == ".json":
        text = as_json(summary_record(summary), indent=True)
    else:
        depth = BRIEF if suffix == ".svg" else FULL
        text = _WRITERS[suffix](report_document(evaluation, summary, review, mask, depth))
    write_file(path, text)


def rules_text(rules: Sequence[Rule]) -> str:
    return safe(format_glm(rules), one_line=False)


def write_rules(path: Path, rules: Sequence[Rule]) -> None:
    write_file(path, rules_text(rules))


def places_where(evaluation: Evaluation, review: Review, query: str) -> list[Place]:
    """Every system's matching rows, in the order of the input."""
    chosen = np.ones((len(evaluation), len(evaluation.names)), bool)
    for system in range(len(evaluation.names)):
        if (mask := select(evaluation, query, system, review).mask) is not None:
            chosen[:, system] = mask
    return [(system, row) for row, system in np.argwhere(chosen).tolist()]


def write_export(
    path: Path, evaluation: Evaluation, places: Sequence[Place], review: Review, jobs: int
) -> None:
    suffix = path.suffix.lower()
    records = export_records(evaluation, places, review, jobs)
    with closing(records), replace_file(path) as stream:
        if suffix == ".jsonl":
            write_jsonl(records, stream)
        elif suffix == ".csv":
            write_csv(records, exported_field_names(evaluation), stream)
        else:
            stream.write(_WRITERS[suffix](export_document(evaluation, places, review)))
