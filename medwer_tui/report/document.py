"""What a report says, in the order that a safety officer needs it."""

from collections.abc import Sequence
from itertools import groupby
from typing import Any, NamedTuple

from medwer_engine.evaluation.columns import Mask
from medwer_engine.evaluation.evaluation import Evaluation, Place
from medwer_engine.evaluation.metrics import HEADLINE
from medwer_engine.review import Review
from medwer_engine.support.wording import counted
from medwer_engine.tally.queue import FindingQueue, at_least
from medwer_engine.tally.summary import Summary, SystemSummary
from medwer_tui.report.outline import Document, Section
from medwer_tui.report.passages import passage
from medwer_tui.view import comparison_tables as across
from medwer_tui.view.blocks import (
    Line,
    Prose,
    Table,
    percent,
)
from medwer_tui.view.breakdown_tables import (
    changed_terms_table,
    outcome_table,
    slice_table,
    term_table,
)
from medwer_tui.view.coverage import UNCHECKED_CELL, WHY_NOT_CHECKED, if_empty, unchecked_note
from medwer_tui.view.review_tables import (
    SERIOUS_MEANINGS,
    agreement_table,
    marks_table,
    verdict_table,
)
from medwer_tui.view.system_tables import SEVERITY_MEANINGS, resampling_note, system_tables

_CAUTION = (
    "Findings and risk come from fixed rules. They are a triage aid, not a clinical judgement, "
    "and the reference itself can be wrong."
)
_LEGEND = "■ critical, ▲ major, ⟦ ⟧ a missed or invented term, ∅ nothing in that place."


class Depth(NamedTuple):
    """How many of each thing a report lists."""

    passages: int
    worst: int
    words: int
    slices: int


BRIEF = Depth(passages=5, worst=3, words=10, slices=6)
FULL = Depth(passages=200, worst=5, words=15, slices=20)


def report_document(
    evaluation: Evaluation, summary: Summary, review: Review, mask: Mask | None, depth: Depth
) -> Document:
    numbered = list(enumerate(summary.systems))
    sections = [_verdict(summary)]
    if len(numbered) > 1:
        sections.append(_comparison(summary, evaluation.names, depth))
    if any(mask is None or mask[row] for marks in review.marks for row in list(marks)):
        sections.append(_review(evaluation, summary, review, mask, depth))
    sections += [_critical(evaluation, review, mask, depth, *system) for system in numbered]
    for number, system in numbered:
        tables = system_tables(system, summary.resampling, depth.words)
        sections.append(Section(f"Figures: {system.name}", tables))
        worst = [
            passage(evaluation, number, row, review.mark(number, row))
            for row in system.worst_rows[: depth.worst]
        ]
        if worst:
            sections.append(Section(f"Worst utterances: {system.name}", worst, "By risk."))
        if system.figures.unchecked:
            sections.append(_unchecked(evaluation, review, mask, depth, number))
    slices = [
        slice_table(field, parts, evaluation.names)
        for field, parts in summary.slices.items()
        if len(parts) <= depth.slices
    ]
    if slices:
        sections.append(Section("Slices", slices))
    utterances = counted(summary.systems[0].figures.utterances, "utterance")
    subtitle = f"{', '.join(evaluation.names)} · {utterances}"
    return Document(
        "Medical speech recognition report", subtitle, [*sections, _method(summary.settings)]
    )


def export_document(evaluation: Evaluation, places: Sequence[Place], review: Review) -> Document:
    ranked = sorted(places, key=lambda place: -evaluation.scores[place[0]].risk[place[1]])
    passages = [passage(evaluation, *place, review.mark(*place), whole=True) for place in ranked]
    settings = evaluation.provenance()
    sections = [
        Section("Utterances", [*_notices(settings), *passages], f"Highest risk first. {_LEGEND}"),
        _method(settings),
    ]
    subtitle = f"{', '.join(evaluation.names)} · {counted(len(places), 'row')}"
    return Document("Speech recognition errors", subtitle, sections)


def settings_lines(settings: dict[str, Any]) -> list[str]:
    def listed(values: dict[str, Any]) -> str:
        return ", ".join(f"{name} {value}" for name, value in values.items() if value is not None)

    return [
        f"Versions: {listed(settings['versions'])}.",
        f"Options: {listed(settings['options'])}.",
        *(f"SHA-256 of {name}: {value}" for name, value in settings["hashes"].items() if value),
        *(f"Accepted as equivalent: {a} = {b}" for a, b in settings["accepted_equivalences"]),
    ]


def _notices(settings: dict[str, Any]) -> list[Prose]:
    notices = list(settings["notices"])
    if where := settings["options"].get("where"):
        notices.append(f"Only rows that match: {where}")
    if rules := settings["accepted_equivalences"]:
        notices.append(f"{counted(len(rules), 'accepted equivalence')} in force; see Method.")
    return [Prose("", [[(notice, "notice")] for notice in notices])] if notices else []


def _verdict(summary: Summary) -> Section:
    names = [system.name for system in summary.systems]
    lines = across.verdict_lines(names, summary.comparisons)
    lines += map(_standing, summary.systems)
    lines += across.suspect_summary(summary.suspect_references)
    blocks: list[Prose | Table] = [Prose("", lines), *_notices(summary.settings)]
    blocks.append(across.leaderboard(summary.systems, summary.best))
    if len(names) > 1:
        blocks += [across.metric_chart(summary.systems, metric) for metric in HEADLINE]
    return Section("Verdict", blocks, f"{resampling_note(summary.resampling)}.")


def _standing(system: SystemSummary) -> Line:
    drugs, found = system.figures.rates["drug_recall"], system.figures.findings
    name = (system.name, "strong")
    if found is None:
        return [name, (" was not checked for findings or drug recall.", "notice")]
    line = [
        name,
        (f" has {found['critical']:,} critical and {found['major']:,} major findings", ""),
    ]
    if (serious := system.figures.serious) and serious["raised"]:
        counts = "{raised:,} raised, {disputed:,} disputed, {confirmed:,} confirmed"
        line.append((f" ({counts}, {{cleared:,}} cleared)".format_map(serious), ""))
    if drugs.whole:
        missed = f"{drugs.whole - drugs.part:,} of {counted(drugs.whole, 'drug mention')}"
        line.append((f", and missed {missed} (recall {percent(drugs.value)})", ""))
    if note := unchecked_note(system.figures.unchecked):
        line.append((f"; {note}", "notice"))
    return [*line, (".", "")]


def _unchecked(
    evaluation: Evaluation, review: Review, mask: Mask | None, depth: Depth, number: int
) -> Section:
    scores = evaluation.scores[number]
    errors = scores["sem_errors"] * scores["unchecked"] * (1 if mask is None else mask)
    worst = [row for row in (-errors).argsort(kind="stable")[: depth.worst].tolist() if errors[row]]
    lead = (
        f"{counted(scores.total('unchecked', mask), 'utterance')}, {(errors > 0).sum():,} with "
        "semantic errors. Those with the most follow (export --where is:unchecked has all)."
    )
    passages = [passage(evaluation, number, row, review.mark(number, row)) for row in worst]
    return Section(f"Not checked: {evaluation.names[number]}", passages, lead)


def _critical(
    evaluation: Evaluation,
    review: Review,
    mask: Mask | None,
    depth: Depth,
    number: int,
    system: SystemSummary,
) -> Section:
    def is_critical(finding: Any) -> bool:
        return bool(finding.severity == "critical")

    scores = evaluation.scores[number]
    rows = list(
        dict.fromkeys(FindingQueue(scores, at_least("critical", scores, mask)).rows.tolist())
    )
    passages = [
        passage(evaluation, number, row, review.mark(number, row), is_critical)
        for row in rows[: depth.passages]
    ]
    lead = if_empty("None.", system.figures.coverage)
    if rows and (found := system.figures.findings):
        lead = f"{found['critical']:,} in {counted(len(rows), 'utterance')}"
        if note := unchecked_note(system.figures.unchecked):
            lead += f", with {note}"
        if len(rows) > len(passages):
            lead += f"; the first {len(passages)} follow (export --where severity:critical has all)"
        lead += f". {_LEGEND}"
    return Section(f"Critical findings: {system.name}", passages, lead)


def _review(
    evaluation: Evaluation, summary: Summary, review: Review, mask: Mask | None, depth: Depth
) -> Section:
    marked = [
        (mark.counted_verdict != "significant", not mark.flagged, -scores.risk[row], system, row)
        for system, scores in enumerate(evaluation.scores)
        for row, mark in dict(review.marks[system]).items()
        if not mark.is_blank and (mask is None or mask[row])
    ]
    passages = [
        passage(evaluation, system, row, review.mark(system, row), judged_first=True)
        for *_, system, row in sorted(marked)[: depth.passages]
    ]
    lead = "What the reviewers marked, significant verdicts first."
    if len(marked) > len(passages):
        lead += f" The first {len(passages)} of {len(marked):,} follow; export has all."
    tables = [verdict_table(summary.systems), marks_table(summary.systems)]
    tables += [agreement_table(summary.agreement)] * bool(summary.agreement)
    return Section("Review", [*tables, *passages], lead)


def _comparison(summary: Summary, names: list[str], depth: Depth) -> Section:
    tables = [
        across.gap_table(list(comparisons), summary.resampling)
        for _, comparisons in groupby(summary.comparisons, lambda one: (one.a, one.b))
    ]
    tables.append(across.recall_by_type(summary.systems))
    coverages = [system.figures.coverage for system in summary.systems]
    tables.append(term_table(summary.terms[: 2 * depth.words], names, None, coverages))
    for changes in summary.changes[: len(names) - 1]:
        tables += [outcome_table(changes), changed_terms_table(changes, depth.words)]
    lead = "A gap is called real when its paired 95% interval leaves out zero."
    return Section("Comparison", tables, lead)


def _method(settings: dict[str, Any]) -> Section:
    meanings = [(metric.label, metric.explanation) for metric in HEADLINE]
    meanings += SEVERITY_MEANINGS.items()
    meanings += SERIOUS_MEANINGS.items()
    if settings["unchecked_pairs"]:
        meanings.append((UNCHECKED_CELL.short, WHY_NOT_CHECKED))
    return Section(
        "Method",
        [
            Prose("", [[(f"{name}: ", "strong"), (meaning, "")] for name, meaning in meanings]),
            Prose("Settings", [[(line, "")] for line in settings_lines(settings)]),
        ],
        _CAUTION,
    )
