"""What a report keeps folded. Its lists share out one allowance, however many systems there are."""

from collections.abc import Iterator
from itertools import chain, combinations

import numpy as np

from medwer_engine.stats.queue import FindingQueue, at_least
from medwer_engine.support.wording import counted
from medwer_tui.report.body import LEADERS, gaps_between
from medwer_tui.report.examples import example
from medwer_tui.report.method import method
from medwer_tui.report.outline import Block, Section
from medwer_tui.report.passages import LEGEND, passages
from medwer_tui.report.subject import Subject
from medwer_tui.view import comparison_tables as across
from medwer_tui.view.blocks import Prose
from medwer_tui.view.breakdown_tables import (
    changed_findings_tables,
    changed_terms_table,
    outcome_table,
    slice_table,
    term_table,
)
from medwer_tui.view.coverage import if_empty, shown_metrics, unchecked_note
from medwer_tui.view.review_tables import marks_table, verdict_table
from medwer_tui.view.system_tables import system_tables

# The most for one system, and for all together.
_CRITICAL = 200, 1_600
_WORST = 5, 40
_WORDS = 15, 240
_FEWEST_WORDS = 5
_REVIEWED = 200
_SLICES = 20
_SLICE_ROWS = 200


def detail(subject: Subject) -> Iterator[Section]:
    marks = subject.standing.marks
    if any(subject.mask is None or subject.mask[row] for own in marks for row in list(own)):
        yield _review(subject)
    if len(subject.order) > 1:
        yield Section("Every system, by every measure", _side_by_side(subject))
        yield Section("Two by two", _two_by_two(subject))
    if slices := list(_slices(subject)):
        yield Section("Slices", slices)
    for number in subject.order:
        name, system = subject.evaluation.names[number], subject.summary.systems[number]
        yield _critical(subject, number)
        words = max(_share(subject, _WORDS), _FEWEST_WORDS)
        tables = system_tables(system, subject.summary.resampling, words, subject.noun)
        yield Section(f"{name}: figures", tables)
        if worst := [(number, row) for row in system.worst_rows[: _share(subject, _WORST)]]:
            shown = passages(subject.evaluation, worst, subject.review)
            yield Section(f"{name}: worst {subject.noun}s", shown, f"By risk. {LEGEND}")
        if system.figures.unchecked:
            yield _unchecked(subject, number)
    blocks = [block for part in method(subject, is_whole=True) for block in part.blocks]
    yield Section("Every notice, setting and file", blocks[1:])


def _share(subject: Subject, allowance: tuple[int, int]) -> int:
    return max(1, min(allowance[0], allowance[1] // len(subject.order)))


def _side_by_side(subject: Subject) -> Iterator[Block]:
    systems, summary = subject.ranked, subject.summary
    yield across.leaderboard(systems, summary.best)
    for metric in shown_metrics([system.figures for system in systems]):
        yield across.metric_chart(systems, metric, summary.best)
    yield across.recall_by_type(systems, summary.best)
    if len(systems) <= 2 * LEADERS:
        coverages = [system.figures.coverage for system in summary.systems]
        yield term_table(summary.terms[: 2 * _WORDS[0]], subject.evaluation.names, None, coverages)


def _two_by_two(subject: Subject) -> Iterator[Block]:
    """The leaders with each other and the first with all; then changes from the baseline."""
    summary, (first, *others) = subject.summary, subject.order
    pairs = [*combinations(subject.order[:LEADERS], 2), *((first, other) for other in others)]
    for pair in dict.fromkeys(pairs):
        yield across.gap_table(gaps_between(subject, *pair), summary.resampling, noun=subject.noun)
    for changes in summary.changes[: len(others)]:
        yield outcome_table(changes, subject.noun)
        yield from changed_findings_tables(changes, _share(subject, _WORDS))
        yield changed_terms_table(changes, _share(subject, _WORDS))


def _slices(subject: Subject) -> Iterator[Block]:
    for field, parts in subject.summary.slices.items():
        sentences = subject.summary.served_worst[field]
        yield Prose(
            f"Who is served worst, by {field}", [[(sentences[at], "")] for at in subject.order]
        )
        if 0 < len(parts) <= _SLICES:
            systems = subject.order[: _SLICE_ROWS // len(parts)]
            yield slice_table(field, parts, subject.evaluation.names, subject.noun, systems)


def _critical(subject: Subject, number: int) -> Section:
    scores, figures = subject.evaluation.scores[number], subject.summary.systems[number].figures
    queue = FindingQueue(scores, at_least("critical", scores, subject.mask))
    first = map(queue.__getitem__, range(min(len(queue), _share(subject, _CRITICAL))))
    examples = [example(subject, number, scores.findings.in_row(q.row)[q.rank]) for q in first]
    lead = if_empty("None.", figures.coverage)
    if examples:
        lead = f"{len(queue):,} in {counted(len(np.unique(queue.rows)), subject.noun)}"
        if note := unchecked_note(figures.unchecked):
            lead += f", with {note}"
        if len(queue) > len(examples):
            lead += f"; the first {len(examples)} follow (export --findings has all)"
        lead += "."
    return Section(f"{subject.evaluation.names[number]}: critical findings", examples, lead)


def _unchecked(subject: Subject, number: int) -> Section:
    evaluation, mask = subject.evaluation, subject.mask
    scores = evaluation.scores[number]
    errors = scores["sem_errors"] * scores["unchecked"] * (1 if mask is None else mask)
    worst = (-errors).argsort(kind="stable")[: _share(subject, _WORST)].tolist()
    lead = (
        f"{counted(scores.total('unchecked', mask), subject.noun)}, {(errors > 0).sum():,} with "
        "semantic errors. Those with the most follow (export --where is:unchecked has all)."
    )
    shown = passages(evaluation, [(number, row) for row in worst if errors[row]], subject.review)
    return Section(f"{evaluation.names[number]}: not checked", shown, lead)


def _review(subject: Subject) -> Section:
    evaluation, review, mask = subject.evaluation, subject.review, subject.mask
    standings = {system: at for at, system in enumerate(subject.order)}
    marked = sorted(
        (
            *(mark.counted_verdict != "significant", not mark.flagged, standings[system]),
            *(-scores.risk[row], system, row),
        )
        for system, scores in enumerate(evaluation.scores)
        for row, mark in dict(subject.standing.marks[system]).items()
        if not mark.is_blank and (mask is None or mask[row])
    )
    places = [(system, row) for *_, system, row in marked[:_REVIEWED]]
    lead = "What the reviewers marked, significant verdicts first."
    if len(marked) > len(places):
        lead += f" The first {len(places)} of {len(marked):,} follow; export has all."
    tables = [verdict_table(subject.ranked), marks_table(subject.ranked)]
    return Section("Review", chain(tables, passages(evaluation, places, review)), lead)
