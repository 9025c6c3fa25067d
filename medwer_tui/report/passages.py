"""Aligned excerpts of pairs, with their context and their review."""

from collections.abc import Callable

from medwer_engine.evaluation.evaluation import Evaluation
from medwer_engine.findings import Finding
from medwer_engine.review import Mark
from medwer_engine.support.wording import counted
from medwer_tui.report.outline import Passage
from medwer_tui.view.coverage import NOT_CHECKED
from medwer_tui.view.diff import Diff
from medwer_tui.view.remarks import finding_line, mark_line, suspect_lines, unchecked_lines

_CONTEXT_COLUMNS = 14
_WHOLE_UP_TO = 70
_PASSAGE_ENDS = 18
_MOST_FINDINGS = 12
_MOST_SUSPICIONS = 4


def passage(
    evaluation: Evaluation,
    system: int,
    row: int,
    mark: Mark,
    wanted: Callable[[Finding], bool] = bool,
    whole: bool = False,
    judged_first: bool = False,
) -> Passage:
    """The pair around its wanted findings. With `whole`, around every error."""
    pairs = evaluation.pairs(row)
    pair, name = pairs[system], evaluation.names[system]
    diff = Diff([pair], [name])
    findings = list(filter(wanted, pair.findings))
    if judged_first:
        judged = [pair.findings[rank] for rank in sorted(mark.findings)]
        findings = list(dict.fromkeys([*judged, *findings]))
    listed = findings if whole else findings[:_MOST_FINDINGS]
    stops = [stop for stop in diff.stops if stop.finding in listed]
    if len(diff.columns) <= _WHOLE_UP_TO:
        shown = [range(len(diff.columns))]
    elif whole:
        shown = diff.folded()
    else:
        places = [stop.columns for stop in stops or diff.stops if stop.is_error][:_MOST_FINDINGS]
        ends = [end for place in places for end in (place[:_PASSAGE_ENDS], place[-1:])]
        shown = diff.around(ends or [range(1)], _CONTEXT_COLUMNS)
    notes = [*unchecked_lines(pair), *(finding_line(pair, finding, mark) for finding in listed)]
    if len(findings) > len(listed):
        notes.append([(f"and {counted(len(findings) - len(listed), 'more finding')}", "muted")])
    notes += suspect_lines(pairs, list(map(diff.reach, stops)))[:_MOST_SUSPICIONS]
    if not mark.is_blank:
        notes.append(mark_line(mark))
    risk = f"{pair.risk:g}" if pair.language else NOT_CHECKED
    heading = [(evaluation.corpus.ids[row], "strong"), (f"  {name}  risk {risk}", "muted")]
    return Passage(heading, evaluation.preceding(row), diff, shown, notes)
