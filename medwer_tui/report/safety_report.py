"""The safety report: its order, the pages after the first, and the folded detail."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, combinations
from typing import Any

import numpy as np

from medwer_engine.evaluation.columns import Mask
from medwer_engine.evaluation.evaluation import Evaluation
from medwer_engine.evaluation.metrics import LOST_RATE
from medwer_engine.review import Review
from medwer_engine.stats.queue import FindingQueue, at_least
from medwer_engine.stats.significance import Comparison
from medwer_engine.stats.study import Study
from medwer_engine.stats.summary import Summary
from medwer_engine.support.notices import Notice
from medwer_engine.support.wording import counted
from medwer_tui.report.data import ReportData, by_input
from medwer_tui.report.document import CODE, Block, Document, Facts, Section
from medwer_tui.report.excerpts import BY_RISK, KIND_NAMES, aligned_pairs, example, gravest_examples
from medwer_tui.report.first_page import EXAMPLES, MOST_SYSTEMS, first_page, overflow
from medwer_tui.report.study_facts import extent
from medwer_tui.view import comparison_tables as across
from medwer_tui.view.blocks import Cell, Column, Line, Prose, Table, TableRow, count_cell
from medwer_tui.view.breakdown_tables import (
    agreement_table,
    changed_findings_tables,
    changed_terms_table,
    marks_table,
    outcome_table,
    slice_table,
    system_columns,
    term_table,
    verdict_table,
)
from medwer_tui.view.costs_and_trends import as_given, cost_tables, trend_tables, with_costs
from medwer_tui.view.coverage import (
    UNCHECKED_CELL,
    covering,
    if_empty,
    lower_bounds,
    shown_metrics,
    unchecked_note,
    unrated_note,
    widest,
)
from medwer_tui.view.estimates import estimates_table
from medwer_tui.view.system_tables import (
    KIND_MEANINGS,
    SEVERITY_MEANINGS,
    confusion_table,
    rates_table,
    resampling_note,
    system_tables,
)
from medwer_tui.view.widths import clip, clip_middle

_TITLE = "Medical speech recognition: safety report"
_ELSEWHERE = Section("not shown here", [], "report -o FILE.html has it: every system, in full.")
_KAPPA = "A kappa of 1 is full agreement, and 0 that of chance."
_LEADERS = 4
"""The systems that are set side by side."""

# Every list on the pages after the first has a limit, so that they print on five at most.
_MORE_EXAMPLES = 6
_WORDS = 10
_FIELDS = 3
_SLICE_ROWS = 14
_AGREEMENTS = 3
_MOST_FILES = 50
_MOST_NOTICES = 6
_MOST_SETTINGS = 12
_NOT_PRINTED = 5
"""Columns that are this optional."""
_LONGEST_CELL = 44
_LONGEST_SENTENCE = 320
_LONGEST_LINE = 300
_LONGEST_NAME = 52

# The detail's lists share out one allowance: the most for one system, and for all together.
_DETAIL_CRITICAL = 200, 1_600
_DETAIL_WORST = 5, 40
_DETAIL_WORDS = 15, 240
_FEWEST_WORDS = 5
_DETAIL_REVIEWED = 200
_DETAIL_SLICES = 20
_DETAIL_SLICE_ROWS = 200


def report_document(
    evaluation: Evaluation, summary: Summary, review: Review, mask: Mask | None, has_detail: bool
) -> Document:
    """The report on the rows in `mask`, in the order that a safety officer needs it."""
    data = ReportData(review.over(evaluation), summary, review, mask)
    examples = gravest_examples(data, EXAMPLES + _MORE_EXAMPLES)
    names = evaluation.names
    tested = names[0] if len(names) == 1 else counted(len(names), "system")
    method: list[Block] = [_definitions(data), _notices_and_settings(data, is_whole=False)]
    body = [
        overflow(data),
        _figures(data),
        _gaps(data),
        Section("What goes wrong", [_kinds(data), *_words(data)], _of_leaders(data)),
        Section("More examples", examples[EXAMPLES:]),
        Section("Who is served worst", list(_fairness(data))),
        _review(data),
        Section("Method", method, caution(evaluation)),
        Section("Files", _files(data, is_whole=False)),
    ]
    study = summary.study or Study()
    about = (study.title and _TITLE, study.organisation, study.date, tested, extent(data))
    return Document(
        clip(study.title or _TITLE, _LONGEST_SENTENCE),
        " · ".join(filter(None, about)),
        [_ordered(data, section) for section in body if section.blocks],
        [_ordered(data, section) for section in first_page(data, examples[:EXAMPLES])],
        (_ordered(data, section) for section in _detail(data)) if has_detail else [_ELSEWHERE],
    )


def _ordered(data: ReportData, section: Section) -> Section:
    """Only the tables change their order: the sentences still speak of the safest."""
    if not data.summary.in_order:
        return section
    blocks = [
        as_given(block, data.evaluation.names) if isinstance(block, Table) else block
        for block in section.blocks
    ]
    return replace(section, blocks=blocks)


def caution(evaluation: Evaluation) -> str:
    """What opens the method of a report or an export."""
    doubt = "" if evaluation.corpus.draft else ", and the reference itself can be wrong"
    return (
        "Findings and risk come from fixed rules. "
        f"They are a triage aid, not a clinical judgement{doubt}."
    )


def _gaps_between(data: ReportData, first: int, second: int) -> list[Comparison]:
    pair = {data.evaluation.names[first], data.evaluation.names[second]}
    return [gap for gap in data.summary.comparisons if gap.a in pair and gap.b in pair]


def _of_leaders(data: ReportData) -> str:
    rest = len(data.order) - _LEADERS
    return f"For the first {_LEADERS} systems; the detail has the other {rest}." if rest > 0 else ""


def _figures(data: ReportData) -> Section:
    summary, systems = data.summary, data.ranked[:MOST_SYSTEMS]
    costs = {system.name: summary.costs[system.name] for system in systems}
    table = with_costs(across.leaderboard(systems, summary.best), costs)
    if len(systems) == 1:
        table = rates_table(systems[0], summary.resampling, data.noun)
    meanings = [
        (metric.label, [(metric.explanation, "")])
        for metric in (*shown_metrics([system.figures for system in systems]), LOST_RATE)
    ]
    lead = "WER is word error rate, and CER character error rate. Lower is better, but for recall."
    if summary.draft:
        lead = "Lower is better. A draft cannot measure word error rates or recall."
    moves = trend_tables(summary.trends, bool(summary.draft)) if summary.in_order else []
    tables = [replace(table, title=""), *moves, *cost_tables(costs)]
    return Section("The figures", [*tables, Facts(meanings)], lead)


def _gaps(data: ReportData) -> Section:
    first, *others = data.order[:_LEADERS]
    gaps = [_gaps_between(data, first, other) for other in others]
    lines = across.verdict_lines(data.evaluation.names, [gap for own in gaps for gap in own])
    blocks: list[Block] = [Prose("", lines)] if lines else []
    if not data.is_unsettled:
        blocks += [
            across.gap_table(own, data.summary.resampling, noun=data.noun) for own in gaps[:1]
        ]
    lead = (
        "A system is called better only if the gap is more than chance would explain. Over all "
        "the measures and systems, equal systems get a winner at most one time in twenty."
    )
    return Section("Which gaps are more than chance", blocks, lead)


def _kinds(data: ReportData) -> Table:
    systems, rows = data.ranked[:_LEADERS], []
    for kind, meaning in KIND_MEANINGS.items():
        counts = [system.findings_by_kind[kind] for system in systems]
        cells = [
            count_cell(own["critical"] + own["major"])
            if system.figures.findings
            else UNCHECKED_CELL
            for system, own in zip(systems, counts, strict=True)
        ]
        if any(cell.order for cell in cells):
            rows.append(
                TableRow([Cell(KIND_NAMES[kind], "strong"), *cells, Cell(meaning, "muted")])
            )
    names = system_columns([system.name for system in systems], "Raised against {}.")
    columns = [Column("kind"), *names, Column("", optional=1)]
    unrated = sum((system.figures.findings or {}).get("unrated", 0) for system in systems)
    empty = f"None was raised. {unrated_note(unrated)}".strip()
    table = Table("Serious errors raised, by kind", columns, rows, empty=empty)
    table = lower_bounds(table, [system.figures for system in systems])
    return covering(table, widest([system.figures.coverage for system in systems]))


def _words(data: ReportData) -> list[Table]:
    leaders, systems = data.order[:_LEADERS], data.ranked[:_LEADERS]
    terms = [
        replace(term, systems=[term.systems[at] for at in leaders]) for term in data.summary.terms
    ]
    missed = [term for term in terms if any(tally.missed for tally in term.systems)]
    missed.sort(key=lambda term: -sum(tally.missed for tally in term.systems))
    names = [system.name for system in systems]
    coverages = [system.figures.coverage for system in systems]
    table = term_table(missed[:_WORDS], names, None, coverages, "No term was missed.")
    tables = [replace(table, title="Most missed terms")]
    if len(systems) == 1:
        tables.append(confusion_table(systems[0].confusions[:_WORDS]))
    return list(map(_clipped, tables))


def _fairness(data: ReportData) -> Iterator[Block]:
    summary, names = data.summary, data.evaluation.names
    leaders, room = data.order[: _LEADERS - 1], _SLICE_ROWS
    fields = [
        (field, parts)
        for field, parts in summary.slices.items()
        if len(parts) > 1
        and any(part.systems[0].utterances > 1 for part in parts)
        and field != data.evaluation.corpus.recording_field
    ]
    # A gap beyond chance must not lose its place to a coarser field.
    fields.sort(key=lambda item: not any(p.systems[at].worse for p in item[1] for at in leaders))
    sentences = [summary.served_worst[field][at] for field, _ in fields[:_FIELDS] for at in leaders]
    if not sentences:
        sentences = ["Not checked: no field, such as accent, divides the speech into groups."]
    yield Prose(
        "", [[(clip(sentence, _LONGEST_SENTENCE), "")] for sentence in dict.fromkeys(sentences)]
    )
    for field, parts in fields[: _FIELDS - 1]:
        if (room := room - len(parts)) >= 0:
            table = slice_table(field, parts, names, data.noun, leaders[:1])
            yield _clipped(replace(table, title=f"{names[leaders[0]]}, by {field}"))


def _review(data: ReportData) -> Section:
    counts = (system.figures.serious for system in data.ranked)
    is_judged = any(own and own["confirmed"] + own["cleared"] for own in counts)
    tables = [verdict_table(data.ranked[:_LEADERS])] if is_judged else []
    if agreements := data.summary.agreement[:_AGREEMENTS]:
        tables.append(_clipped(replace(agreement_table(agreements), note=_KAPPA)))
    return Section("What reviewers found", tables, _of_leaders(data))


def _clipped(table: Table) -> Table:
    def short(cell: Cell) -> Cell:
        return cell if cell.among else cell._replace(text=clip(cell.text, _LONGEST_CELL))

    rows = [row._replace(cells=list(map(short, row.cells))) for row in table.rows]
    return replace(table, rows=rows).without_optional(_NOT_PRINTED)


def _detail(data: ReportData) -> Iterator[Section]:
    marks = data.standing.marks
    if any(data.mask is None or data.mask[row] for own in marks for row in list(own)):
        yield _reviewed_rows(data)
    if len(data.order) > 1:
        yield Section("Every system, by every measure", _side_by_side(data))
        yield Section("Two by two", _two_by_two(data))
    if slices := list(_slices(data)):
        yield Section("Slices", slices)
    for number in data.order:
        name, system = data.evaluation.names[number], data.summary.systems[number]
        yield _critical(data, number)
        words = max(_share(data, _DETAIL_WORDS), _FEWEST_WORDS)
        tables = system_tables(system, data.summary.resampling, words, data.noun)
        if system.audit:
            tables.insert(0, estimates_table(system.audit, system.figures))
        yield Section(f"{name}: figures", tables)
        if worst := [(number, row) for row in system.worst_rows[: _share(data, _DETAIL_WORST)]]:
            shown = aligned_pairs(data.evaluation, worst, data.review)
            yield Section(f"{name}: worst {data.noun}s", shown, BY_RISK)
        if system.figures.unchecked:
            yield _unchecked(data, number)
    blocks: list[Block] = [_notices_and_settings(data, is_whole=True), *_files(data, is_whole=True)]
    yield Section("Every notice, setting and file", blocks)


def _share(data: ReportData, allowance: tuple[int, int]) -> int:
    return max(1, min(allowance[0], allowance[1] // len(data.order)))


def _side_by_side(data: ReportData) -> Iterator[Block]:
    systems, summary = data.ranked, data.summary
    yield with_costs(across.leaderboard(systems, summary.best), summary.costs)
    for metric in shown_metrics([system.figures for system in systems]):
        yield across.metric_chart(systems, metric, summary.best)
    if not summary.draft:
        yield across.recall_by_type(systems, summary.best)
    if len(systems) <= 2 * _LEADERS:
        coverages = [system.figures.coverage for system in summary.systems]
        yield term_table(
            summary.terms[: 2 * _DETAIL_WORDS[0]], data.evaluation.names, None, coverages
        )


def _two_by_two(data: ReportData) -> Iterator[Block]:
    """The leaders with each other and the first with all; then changes from the baseline."""
    summary, (first, *others) = data.summary, data.order
    pairs = [*combinations(data.order[:_LEADERS], 2), *((first, other) for other in others)]
    for pair in dict.fromkeys(pairs):
        yield across.gap_table(_gaps_between(data, *pair), summary.resampling, noun=data.noun)
    for changes in summary.changes[: len(others)]:
        yield outcome_table(changes, data.noun)
        yield from changed_findings_tables(changes, _share(data, _DETAIL_WORDS))
        yield changed_terms_table(changes, _share(data, _DETAIL_WORDS))


def _slices(data: ReportData) -> Iterator[Block]:
    for field, parts in data.summary.slices.items():
        sentences = data.summary.served_worst[field]
        lines = dict.fromkeys(sentences[at] for at in data.order)
        yield Prose(f"Who is served worst, by {field}", [[(line, "")] for line in lines])
        if 0 < len(parts) <= _DETAIL_SLICES:
            systems = data.order[: _DETAIL_SLICE_ROWS // len(parts)]
            yield slice_table(field, parts, data.evaluation.names, data.noun, systems)


def _critical(data: ReportData, number: int) -> Section:
    scores, figures = data.evaluation.scores[number], data.summary.systems[number].figures
    queue = FindingQueue(scores, at_least("critical", scores, data.mask))
    first = map(queue.__getitem__, range(min(len(queue), _share(data, _DETAIL_CRITICAL))))
    examples = [example(data, number, scores.findings.in_row(q.row)[q.rank]) for q in first]
    lead = if_empty("None was seen." if figures.is_of_draft else "None.", figures.coverage)
    if examples:
        least = "At least " if figures.is_of_draft else ""
        lead = f"{least}{len(queue):,} in {counted(len(np.unique(queue.rows)), data.noun)}"
        if note := unchecked_note(figures.unchecked):
            lead += f", with {note}"
        if len(queue) > len(examples):
            lead += f"; the first {len(examples)} follow (export --findings has all)"
        lead += "."
    return Section(f"{data.evaluation.names[number]}: critical findings", examples, lead)


def _unchecked(data: ReportData, number: int) -> Section:
    evaluation, mask = data.evaluation, data.mask
    scores = evaluation.scores[number]
    errors = scores["sem_errors"] * scores["unchecked"] * (1 if mask is None else mask)
    worst = (-errors).argsort(kind="stable")[: _share(data, _DETAIL_WORST)].tolist()
    lead = (
        f"{counted(scores.total('unchecked', mask), data.noun)}, {(errors > 0).sum():,} with "
        "semantic errors. Those with the most follow (an export has all)."
    )
    shown = aligned_pairs(evaluation, [(number, row) for row in worst if errors[row]], data.review)
    return Section(f"{evaluation.names[number]}: not checked", shown, lead)


def _reviewed_rows(data: ReportData) -> Section:
    evaluation, review, mask = data.evaluation, data.review, data.mask
    standings = {system: at for at, system in enumerate(data.order)}
    marked = sorted(
        (
            *(mark.counted_verdict != "significant", not mark.flagged, standings[system]),
            *(-scores.risk[row], system, row),
        )
        for system, scores in enumerate(evaluation.scores)
        for row, mark in dict(data.standing.marks[system]).items()
        if not mark.is_blank and (mask is None or mask[row])
    )
    places = [(system, row) for *_, system, row in marked[:_DETAIL_REVIEWED]]
    lead = "What the reviewers marked, significant verdicts first."
    if len(marked) > len(places):
        lead += f" The first {len(places)} of {len(marked):,} follow; export has all."
    tables = [verdict_table(data.ranked), marks_table(data.ranked)]
    return Section("Review", chain(tables, aligned_pairs(evaluation, places, review)), lead)


def _definitions(data: ReportData) -> Facts:
    ranges = f"{resampling_note(data.summary.resampling, data.noun)}."
    meanings = SEVERITY_MEANINGS | {"likely range": ranges}
    return Facts([(name, [(meaning, "")]) for name, meaning in meanings.items()])


def _notices_and_settings(data: ReportData, is_whole: bool) -> Prose:
    notices = notice_lines(data.summary.notices)
    settings: list[Line] = [[(line, "muted")] for line in settings_lines(data.summary.settings)]
    if not is_whole:
        notices, settings = _cut(notices, _MOST_NOTICES), _cut(settings, _MOST_SETTINGS)
    suspects = across.suspect_summary(data.summary.suspect_references, noun=data.noun)
    return Prose("", [*notices, *suspects, *settings])


def _files(data: ReportData, is_whole: bool) -> list[Table]:
    files = data.files
    if not is_whole and len(files) > _MOST_FILES:
        files = by_input(files, data.evaluation.corpus)[:_MOST_FILES]
    rows = [
        TableRow([Cell(clip_middle(name, _LONGEST_NAME)), Cell(digest or "not a file", CODE)])
        for name, digest in files
    ]
    note = "the detail names each" if len(files) < len(data.files) else ""
    return [Table("", [Column("file"), Column("SHA-256 hash")], rows, note)] if rows else []


def settings_lines(settings: dict[str, Any]) -> list[str]:
    """A run's versions, options, hashes and equivalences, from its provenance."""

    def listed(values: dict[str, Any]) -> str:
        return ", ".join(f"{name} {value}" for name, value in values.items() if value is not None)

    return [
        f"Versions: {listed(settings['versions'])}.",
        f"Options: {listed(settings['options'])}.",
        *(f"SHA-256 of {name}: {value}" for name, value in settings["hashes"].items() if value),
        *(f"Accepted as equivalent: {a} = {b}" for a, b in settings["accepted_equivalences"]),
    ]


def notice_lines(notices: Sequence[Notice]) -> list[Line]:
    """Notices as lines that name no folder."""
    return [[(notice.without_folder, "notice")] for notice in notices]


def _cut(lines: Sequence[Line], most: int) -> list[Line]:
    kept = [[(clip(text, _LONGEST_LINE), role) for text, role in line] for line in lines[:most]]
    rest = len(lines) - most
    return [*kept, [(f"The detail has {rest:,} more.", "notice")]] if rest > 0 else kept
