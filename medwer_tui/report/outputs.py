"""Writes a report, findings or other records, in the format that a file's name asks for."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import numpy as np

from medwer_engine.evaluation.columns import Mask
from medwer_engine.evaluation.evaluation import Evaluation, Place
from medwer_engine.query import select
from medwer_engine.query.conditions import filter_notices
from medwer_engine.query.gate import check_gate
from medwer_engine.query.select import shared_rows
from medwer_engine.records import Record, summary_record
from medwer_engine.records.findings import BLIND_KEYS, FINDING_KEYS, located_records
from medwer_engine.review import Orphan, Review, Standing
from medwer_engine.review.sample import Sample
from medwer_engine.review.sheet import check_not_filled_in
from medwer_engine.semantic import format_glm
from medwer_engine.settings import Rule
from medwer_engine.stats.study import Study
from medwer_engine.stats.summary import Summary, summarize
from medwer_engine.support.output_file import replace_file, write_file
from medwer_tui.job import JUNIT_SUFFIX
from medwer_tui.report.records import as_json, open_output, write_csv
from medwer_tui.view.safe import safe


def summarize_where(
    evaluation: Evaluation,
    review: Review,
    where: str,
    group_by: str | None,
    study: Study | None = None,
    fail_if: Sequence[str] = (),
) -> tuple[Summary, Mask | None]:
    """The summary of the rows that match a filter, with its gates checked, and their mask."""
    mask = shared_rows(evaluation, where, review)
    summary = summarize(evaluation, mask, group_by, review, filter_notices(evaluation, where))
    summary.settings["options"] |= {"where": where or None, "group_by": summary.resampling.unit}
    gates = [check_gate(gate, summary, evaluation, where, review) for gate in fail_if]
    return replace(summary, study=study, gates=gates), mask


def write_report(
    path: Path, evaluation: Evaluation, summary: Summary, review: Review, mask: Mask | None
) -> None:
    """Writes the safety report; to a .json file the summary, and to a .xml file the gates."""
    suffix = path.suffix.lower()
    if suffix == ".json":
        write_file(path, as_json(summary_record(summary), indent=True))
        return
    if suffix == JUNIT_SUFFIX:
        from medwer_tui.report.junit import as_junit

        write_file(path, as_junit(summary))
        return
    # The pages load Rich, which a JSON report does without.
    from medwer_tui.report.html import as_html
    from medwer_tui.report.markdown import as_markdown
    from medwer_tui.report.safety_report import report_document
    from medwer_tui.report.terminal import as_svg, as_text

    document = report_document(evaluation, summary, review, mask, has_detail=suffix != ".svg")
    with replace_file(path) as stream:
        if suffix in (".html", ".md"):
            stream.writelines((as_html if suffix == ".html" else as_markdown)(document))
        else:
            stream.write((as_svg if suffix == ".svg" else as_text)(document))


def write_rules(path: Path | None, rules: Sequence[Rule]) -> None:
    """Writes equivalences as a GLM; without a path, to stdout."""
    with open_output(path) as stream:
        stream.write(safe(format_glm(rules), one_line=False))


def places_where(evaluation: Evaluation, review: Review, query: str) -> list[Place]:
    """Every system's matching rows, in the order of the input."""
    chosen = np.ones((len(evaluation), len(evaluation.names)), bool)
    for system in range(len(evaluation.names)):
        if (mask := select(evaluation, query, system, review).mask) is not None:
            chosen[:, system] = mask
    return [(system, row) for row, system in np.argwhere(chosen).tolist()]


def findings_where(
    evaluation: Evaluation, review: Review, query: str, baseline: int = 0
) -> list[Mask]:
    """Every system's matching findings: critical and major, unless the query asks for others."""
    systems = range(len(evaluation.names))
    chosen = (
        select(evaluation, query, n, review, baseline, serious=True).findings for n in systems
    )
    return [mask for mask in chosen if mask is not None]


def write_findings(
    path: Path | None,
    standing: Standing,
    chosen: Sequence[Mask],
    blind: bool,
    jobs: int,
    clips: Path | None = None,
    sample: Sample | None = None,
) -> int:
    """Writes the findings in each system's `chosen` mask, and gives how many there were.

    Each one's audio is cut into the folder `clips`, if there is one.
    """
    from medwer_tui.audio import CLIP_KEYS, clip_cells

    if path:
        check_not_filled_in(path, standing)
    with closing(located_records(standing, chosen, blind, jobs, sample)) as located:
        records: Iterable[Record] = (place.record for place in located)
        extra = CLIP_KEYS if clips else ()
        if clips:
            places = list(located)
            spans = [(place.row, place.finding.ref_span, place.system) for place in places]
            cells = clip_cells(standing.evaluation, spans, clips, path, blind)
            records = (place.record | own for place, own in zip(places, cells, strict=True))
        if path is None or path.suffix.lower() != ".xlsx":
            return write_records(path, records, (*(BLIND_KEYS if blind else FINDING_KEYS), *extra))
        from medwer_tui.report.workbook import write_workbook

        with replace_file(path) as stream:
            return write_workbook(records, blind, standing.evaluation, stream.buffer, bool(clips))


def write_orphans(path: Path | None, review: Review) -> int:
    """Writes the judgements that meet no row or finding, and gives how many there were."""
    return write_records(path, map(Orphan._asdict, review.orphans()), Orphan._fields)


def write_records(path: Path | None, records: Iterable[Record], columns: Sequence[str] = ()) -> int:
    """As CSV or JSON Lines; without a path, to stdout. Gives how many there were."""
    size = 0

    def counting() -> Iterator[Record]:
        nonlocal size
        for record in records:
            size += 1
            yield record

    with open_output(path) as stream:
        if path and path.suffix.lower() == ".csv":
            write_csv(columns, ([row[name] for name in columns] for row in counting()), stream)
        else:
            stream.writelines(map(as_json, counting()))
    return size
