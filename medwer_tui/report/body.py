"""The pages after the first. Every list here has a limit, so that they print on five at most."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from medwer_engine.evaluation.metrics import LOST_RATE
from medwer_engine.stats.significance import Comparison
from medwer_tui.report.examples import KIND_NAMES
from medwer_tui.report.front import MOST_SYSTEMS
from medwer_tui.report.method import method
from medwer_tui.report.outline import Block, Example, Facts, Section
from medwer_tui.report.subject import Subject
from medwer_tui.view import comparison_tables as across
from medwer_tui.view.blocks import Cell, Column, Prose, Table, TableRow, count_cell
from medwer_tui.view.breakdown_tables import slice_table, system_columns, term_table
from medwer_tui.view.cells import clip
from medwer_tui.view.coverage import UNCHECKED_CELL, covering, shown_metrics, widest
from medwer_tui.view.review_tables import agreement_table, verdict_table
from medwer_tui.view.system_tables import KIND_MEANINGS, confusion_table, rates_table

EXAMPLES = 6
LEADERS = 4
"""The systems that are set side by side."""

_WORDS = 10
_FIELDS = 3
_SLICE_ROWS = 14
_AGREEMENTS = 3
_NOT_PRINTED = 5
"""Columns that are this optional."""
_LONGEST_CELL = 44
_LONGEST_SENTENCE = 260


def body(subject: Subject, examples: Sequence[Example]) -> list[Section]:
    sections = [
        _figures(subject),
        _gaps(subject),
        Section("What goes wrong", [_kinds(subject), *_words(subject)], _of_leaders(subject)),
        Section("More examples", examples),
        Section("Who is served worst", list(_fairness(subject))),
        _review(subject),
        *method(subject, is_whole=False),
    ]
    return [section for section in sections if section.blocks]


def gaps_between(subject: Subject, first: int, second: int) -> list[Comparison]:
    pair = {subject.evaluation.names[first], subject.evaluation.names[second]}
    return [one for one in subject.summary.comparisons if one.a in pair and one.b in pair]


def _of_leaders(subject: Subject) -> str:
    rest = len(subject.order) - LEADERS
    return f"For the first {LEADERS} systems; the detail has the other {rest}." * (rest > 0)


def _figures(subject: Subject) -> Section:
    summary, systems = subject.summary, subject.ranked[:MOST_SYSTEMS]
    table = across.leaderboard(systems, summary.best)
    if len(systems) == 1:
        table = rates_table(systems[0], summary.resampling, subject.noun)
    meanings = [
        (metric.label, [(metric.explanation, "")])
        for metric in (*shown_metrics([system.figures for system in systems]), LOST_RATE)
    ]
    lead = "WER is word error rate, and CER character error rate. Lower is better, but for recall."
    return Section("The figures", [replace(table, title=""), Facts(meanings)], lead)


def _gaps(subject: Subject) -> Section:
    first, *others = subject.order[:LEADERS]
    gaps = [gaps_between(subject, first, other) for other in others]
    lines = across.verdict_lines(subject.evaluation.names, [one for own in gaps for one in own])
    blocks: list[Block] = [Prose("", lines)] if lines else []
    blocks += [
        across.gap_table(own, subject.summary.resampling, noun=subject.noun) for own in gaps[:1]
    ]
    lead = (
        "A gap is called real only if it survives a test that holds the chance of any false "
        "winner, over all the measures and systems, to 5%."
    )
    return Section("Which gaps are real", blocks, lead)


def _kinds(subject: Subject) -> Table:
    systems, rows = subject.ranked[:LEADERS], []
    for kind, meaning in KIND_MEANINGS.items():
        counts = [system.findings_by_kind[kind] for system in systems]
        cells = [
            count_cell(own["critical"] + own["major"]) if one.figures.findings else UNCHECKED_CELL
            for one, own in zip(systems, counts, strict=True)
        ]
        if any(cell.order for cell in cells):
            rows.append(
                TableRow([Cell(KIND_NAMES[kind], "strong"), *cells, Cell(meaning, "muted")])
            )
    names = system_columns([system.name for system in systems], "Raised against {}.")
    columns = [Column("kind"), *names, Column("", optional=1)]
    table = Table("Serious errors raised, by kind", columns, rows, empty="None was raised.")
    return covering(table, widest([system.figures.coverage for system in systems]))


def _words(subject: Subject) -> list[Table]:
    leaders, systems = subject.order[:LEADERS], subject.ranked[:LEADERS]
    terms = [
        replace(term, systems=[term.systems[at] for at in leaders])
        for term in subject.summary.terms
    ]
    missed = [term for term in terms if any(tally.missed for tally in term.systems)]
    missed.sort(key=lambda term: -sum(tally.missed for tally in term.systems))
    names, coverages = [one.name for one in systems], [one.figures.coverage for one in systems]
    table = term_table(missed[:_WORDS], names, None, coverages, "No term was missed.")
    tables = [replace(table, title="Most missed terms")]
    tables += [confusion_table(systems[0].confusions[:_WORDS])] * (len(systems) == 1)
    return list(map(_clipped, tables))


def _fairness(subject: Subject) -> Iterator[Block]:
    summary, names = subject.summary, subject.evaluation.names
    leaders, room = subject.order[: LEADERS - 1], _SLICE_ROWS
    fields = [
        (field, parts)
        for field, parts in summary.slices.items()
        if len(parts) > 1
        and parts[0].systems[0].utterances > 1
        and field != subject.evaluation.corpus.recording_field
    ]
    # A real gap must not lose its place to a coarser field.
    fields.sort(key=lambda one: not any(p.systems[at].worse for p in one[1] for at in leaders))
    sentences = [summary.served_worst[field][at] for field, _ in fields[:_FIELDS] for at in leaders]
    if not sentences:
        sentences = ["Not checked: no field, such as accent, divides the speech into groups."]
    yield Prose("", [[(clip(sentence, _LONGEST_SENTENCE), "")] for sentence in sentences])
    for field, parts in fields[: _FIELDS - 1]:
        if (room := room - len(parts)) >= 0:
            table = slice_table(field, parts, names, subject.noun, leaders[:1])
            yield _clipped(replace(table, title=f"{names[leaders[0]]}, by {field}"))


def _review(subject: Subject) -> Section:
    counts = (system.figures.serious for system in subject.ranked)
    is_judged = any(own and own["confirmed"] + own["cleared"] for own in counts)
    tables = [verdict_table(subject.ranked[:LEADERS])] * is_judged
    if agreements := subject.summary.agreement[:_AGREEMENTS]:
        tables.append(_clipped(agreement_table(agreements)))
    return Section("What reviewers found", tables, _of_leaders(subject))


def _clipped(table: Table) -> Table:
    def short(cell: Cell) -> Cell:
        return cell if cell.among else cell._replace(text=clip(cell.text, _LONGEST_CELL))

    kept = [at for at, column in enumerate(table.columns) if column.optional < _NOT_PRINTED]
    rows = [row._replace(cells=[short(row.cells[at]) for at in kept]) for row in table.rows]
    return replace(table, columns=[table.columns[at] for at in kept], rows=rows)
