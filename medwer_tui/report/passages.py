"""Aligned excerpts of pairs, with their context and their review."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Generic

from medwer_engine.evaluation.analysis import PairAnalysis
from medwer_engine.evaluation.evaluation import Evaluation, Place
from medwer_engine.review import Mark, Review
from medwer_engine.review.marks import UNMARKED
from medwer_engine.support.wording import counted
from medwer_tui.report.outline import Passage, Side
from medwer_tui.view.blocks import Line, merged
from medwer_tui.view.coverage import NOT_CHECKED
from medwer_tui.view.diff import Diff
from medwer_tui.view.layout import flowed
from medwer_tui.view.remarks import finding_line, mark_line, unchecked_lines

LEGEND = "■ critical, ▲ major, ⟦ ⟧ a missed or invented term, ∅ nothing in that place."

_CONTEXT_COLUMNS = 14
_WHOLE_UP_TO = 70
_PASSAGE_ENDS = 18
_MOST_FINDINGS = 12


@dataclass(frozen=True, slots=True)
class Excerpt(Generic[Side]):
    """What a passage takes from its pair's analysis. A worker process can make it."""

    ref: Side
    hyp: Side
    findings: dict[int, Line]
    """By their place in the pair."""
    notes: list[Line]
    risk: str


def passages(
    evaluation: Evaluation, places: Sequence[Place], review: Review
) -> Iterator[Passage[Line]]:
    """Each pair around its findings, the judged ones first."""
    describe: Callable[..., Excerpt[Line]] = partial(excerpt, False, list)
    return with_context(
        evaluation, places, review, evaluation.map_pairs(describe, places), describe
    )


def with_context(
    evaluation: Evaluation,
    places: Sequence[Place],
    review: Review,
    unmarked: Iterable[Excerpt[Side]],
    describe: Callable[..., Excerpt[Side]],
) -> Iterator[Passage[Side]]:
    """`describe` made the `unmarked` excerpts, and makes one again where findings are judged."""
    standing = review.over(evaluation)
    for (system, row), plain in zip(places, unmarked, strict=True):
        mark, name = standing.mark(system, row), evaluation.names[system]
        own = describe(evaluation.pair(system, row), mark) if mark.findings else plain
        events = evaluation.scores[system].findings.at(row) if own.findings else []
        notes = [
            line + [("   disputed", "notice")] * events[rank].disputed
            for rank, line in own.findings.items()
        ]
        notes += own.notes if mark.is_blank else [*own.notes, mark_line(mark)]
        yield Passage(
            [(evaluation.corpus.ids[row], "strong"), (f"  {name}  risk {own.risk}", "muted")],
            evaluation.preceding(row),
            [("reference", own.ref), (name, own.hyp)],
            notes,
        )


def excerpt(
    whole: bool, write: Callable[[Line], Side], pair: PairAnalysis, mark: Mark = UNMARKED
) -> Excerpt[Side]:
    """Around the pair's findings or, with `whole`, around every error."""
    diff = Diff([pair], [""])
    ranks = sorted(range(len(pair.findings)), key=lambda rank: rank not in mark.findings)
    listed = {rank: pair.findings[rank] for rank in ranks[: None if whole else _MOST_FINDINGS]}
    if len(diff.columns) <= _WHOLE_UP_TO:
        shown = [range(len(diff.columns))]
    elif whole:
        shown = diff.folded()
    else:
        stops = [stop for stop in diff.stops if stop.finding in listed.values()] or diff.stops
        places = [stop.columns for stop in stops if stop.is_error][:_MOST_FINDINGS]
        ends = [end for place in places for end in (place[:_PASSAGE_ENDS], place[-1:])]
        shown = diff.around(ends or [range(1)], _CONTEXT_COLUMNS)
    notes = unchecked_lines(pair)
    if rest := len(pair.findings) - len(listed):
        notes.append([(f"and {counted(rest, 'more finding')}", "muted")])
    return Excerpt(
        write(merged(flowed(diff, shown, 0))),
        write(merged(flowed(diff, shown, 1))),
        {rank: finding_line(pair, finding, mark) for rank, finding in listed.items()},
        notes,
        f"{pair.risk:g}" if pair.language else NOT_CHECKED,
    )
