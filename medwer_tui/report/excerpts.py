"""What a report quotes from the transcripts: single findings, and aligned pairs."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Generic, NamedTuple

import numpy as np

from medwer_engine.evaluation.analysis import PairAnalysis
from medwer_engine.evaluation.columns import JUDGED
from medwer_engine.evaluation.evaluation import Evaluation, Place
from medwer_engine.findings import KINDS, SERIOUS
from medwer_engine.findings.finding import Excerpt
from medwer_engine.findings.rules import FINDING_RULES
from medwer_engine.review import VERDICTS, Mark, Review
from medwer_engine.review.state import UNMARKED
from medwer_engine.stats.queue import at_least
from medwer_engine.support.wording import NOT_CHECKED, counted
from medwer_tui.report.data import ReportData
from medwer_tui.report.document import AlignedText, Example, Facts, Side
from medwer_tui.view.blocks import SEVERITY_MARKS, Line, merged
from medwer_tui.view.coverage import unrated_note
from medwer_tui.view.diff import Diff, flowed
from medwer_tui.view.explanations import finding_line, mark_line, unchecked_lines
from medwer_tui.view.timeline import clock, moment_of
from medwer_tui.view.widths import clip, clip_middle, clip_start, short_names

KIND_NAMES = {
    "drug": "drug",
    "number": "dose or number",
    "unit": "unit",
    "frequency": "schedule",
    "negation": "negation",
    "laterality": "left or right",
    "answer": "yes or no",
    "term": "clinical term",
    "history": "whose history",
    "certainty": "certainty",
    "dropped": "missing passage",
    "loop": "repeated passage",
    "invented": "invented speech",
    "speaker": "wrong speaker",
    "other": "other words",
}
_LINE = 101
"""Characters of each side, which print on one line."""
_LONGEST_WORDS = 64
_LONGEST_NAME = 40
_TOO_LITTLE_BEFORE = 20
# Cleared findings are no examples.
_BY_VERDICT = {"significant": 0, "unreviewed": 1, "unsure": 1, "minor": 2}
_RULE_ORDER = {rule: at for at, rule in enumerate(FINDING_RULES)}

BY_RISK = (
    "Worst first, by risk: points for triage, where higher is worse. "
    "■ critical, ▲ major, ⟦ ⟧ a missed or invented term, ∅ nothing in that place."
)

_CONTEXT_COLUMNS = 14
_WHOLE_UP_TO = 70
_PASSAGE_ENDS = 18
_MOST_FINDINGS = 12


class _Candidate(NamedTuple):
    gravity: tuple[int, ...]
    """By dispute, verdict, severity and slightness, then whether the system has fallen behind."""
    is_without_drug: bool
    kind: int
    rule: int
    standing: int
    row: int
    system: int
    occurrence: int


def gravest_examples(data: ReportData, most: int) -> list[Example]:
    """Up to `most` examples. Among those as grave, kinds take turns, and drugs come first."""
    waiting = [found for at in range(len(data.order)) for found in _candidates(data, at, most)]
    kinds: Counter[int] = Counter()
    examples: list[Example] = []
    while waiting and len(examples) < most:
        first = min(waiting, key=lambda found: (found.gravity, kinds[found.kind], found))
        kinds[first.kind] += 1
        examples.append(example(data, first.system, first.occurrence))
        waiting = [found for found in waiting if not _is_alike(data, found, first)]
    return examples


def example(data: ReportData, system: int, occurrence: int) -> Example:
    """One of a system's findings, from its kept event, so that no pair is analysed again."""
    evaluation = data.evaluation
    corpus, events = evaluation.corpus, evaluation.scores[system].findings
    own, row = corpus.systems[system], int(events.rows[occurrence])
    event, site = events.label(occurrence), events.site(occurrence)
    said, heard = site[1:3], site[3:5]
    is_serious = event.severity in SERIOUS
    role = f"in-{event.severity}" if is_serious else "error"
    ref = event.particulars.whole_ref or Excerpt.of(own.refs[row], said)
    hyp = event.particulars.whole_hyp or Excerpt.of(own.hyps[row], heard)
    lines = [
        ("Draft" if corpus.draft else "Said", _in_context(ref, role)),
        ("Written", _in_context(hyp, role)),
    ]
    if len(ref.before) < _TOO_LITTLE_BEFORE and (before := evaluation.preceding(row)):
        lines.insert(0, ("Before", [(clip_start(before, _LINE), "muted")]))
    if review := _review_line(event.disputed, data.standing.mark(system, row).on(site.rank)):
        lines.append(("Review", review))
    grade = event.severity.capitalize() if is_serious else "Missed by the rules"
    title = f"{grade}, {KIND_NAMES[event.kind]}"
    heading = [
        (f"{SEVERITY_MARKS[event.severity]} {title}", event.severity),
        (f": {clip(event.why, _LINE)}", ""),
    ]
    moment = moment_of(evaluation, system, row, said, heard)
    who = " at ".join(filter(None, (moment.speaker, clock(moment.start))))
    place = (clip_middle(part, _LONGEST_NAME) for part in (corpus.ids[row], who) if part)
    name = short_names(evaluation.names, _LONGEST_NAME)[system]
    return Example(event.severity, heading, " · ".join([name, *place]), Facts(lines))


def _candidates(data: ReportData, standing: int, most: int) -> Iterator[_Candidate]:
    """One system's gravest of each kind."""
    system = data.order[standing]
    scores = data.evaluation.scores[system]
    events = scores.findings
    verdicts = np.array([_BY_VERDICT.get(name, -1) for name in JUDGED])[scores.verdicts]
    is_significant = (verdicts == 0) & (True if data.mask is None else data.mask[events.rows])
    is_standing = at_least("major", scores, data.mask) & (verdicts >= 0)
    chosen = np.flatnonzero(is_standing | is_significant)
    labels = [
        (
            label.disputed,
            label.particulars.is_slight,
            KINDS.index(label.kind),
            _RULE_ORDER[label.rule],
        )
        for label in events.labels
    ]
    disputed, slight, kinds, rules = np.array(labels, int).reshape(-1, 4)[events.codes[chosen]].T
    rows = events.rows[chosen]
    # A verdict from the text alone takes the reference on trust, so it ends no dispute.
    for at in np.flatnonzero(scores.verdicts[chosen]).tolist():
        mark = data.standing.mark(system, int(rows[at])).on(int(events.ranks[chosen[at]]))
        disputed[at] |= "reference_wrong" in mark.verdicts.values()
    in_doubt = verdicts[chosen] > 0
    gravity = disputed, verdicts[chosen], events.severities[chosen], slight * in_doubt
    no_drug = scores["said:drug"][rows] == 0
    order = np.lexsort((-scores.risk[rows], rules, no_drug, *gravity[::-1]))
    is_behind = data.ranked[standing].name not in data.summary.safest.names
    for kind in np.unique(kinds).tolist():
        for at in order[kinds[order] == kind][:most].tolist():
            yield _Candidate(
                (*(int(column[at]) for column in gravity), is_behind),
                *(bool(no_drug[at]), kind, int(rules[at]), standing),
                *(int(rows[at]), system, int(chosen[at])),
            )


def _is_alike(data: ReportData, *two: _Candidate) -> bool:
    """The same words of the reference, or the same error in other words."""
    events = [(data.evaluation.scores[found.system].findings, found.occurrence) for found in two]
    a, b = (own.site(at) for own, at in events)
    if two[0].row == two[1].row and a.ref_start <= b.ref_end and b.ref_start <= a.ref_end:
        return True
    first, second = (own.label(at) for own, at in events)
    return (first.ref, first.hyp) == (second.ref, second.hyp)


def _in_context(excerpt: Excerpt, role: str) -> Line:
    text, start = "".join(excerpt), len(excerpt.before)
    end = start + len(excerpt.words)
    words = clip_middle(text[start:end], _LONGEST_WORDS) or "[nothing]"
    room = _LINE - len(words) - len("…  …")
    ahead = max(room // 2, room - (len(text) - end))
    before = text[max(0, start - ahead) : start]
    if start > ahead:
        before = "… " + before.partition(" ")[2]
    after = text[end : end + room - len(before)]
    if end + len(after) < len(text):
        after = after.rpartition(" ")[0] + " …"
    if start == end:
        before, after = (before.rstrip() + " ").lstrip(), (" " + after.lstrip()).rstrip()
    return [(before, ""), (words, role), (after, "")]


def _review_line(is_disputed: bool, mark: Mark) -> Line:
    is_disputed = is_disputed or "reference_wrong" in mark.verdicts.values()
    parts = [
        ("Disputed: the reference may be what is wrong.", is_disputed),
        (f"Verdict: {VERDICTS.get(mark.verdict or '')}.", mark.verdict),
        (clip(mark.note, _LINE), mark.note),
    ]
    text = " ".join(text for text, present in parts if present)
    return [(text, "notice")] if text else []


@dataclass(frozen=True, slots=True)
class PairExcerpt(Generic[Side]):
    """What an `AlignedPair` takes from the analysis. A worker process can make it."""

    ref: Side
    hyp: Side
    findings: dict[int, Line]
    """By their place in the pair."""
    notes: list[Line]
    risk: str


def aligned_pairs(
    evaluation: Evaluation, places: Sequence[Place], review: Review
) -> Iterator[AlignedText[Line]]:
    """Each pair around its findings, the judged ones first."""
    describe: Callable[..., PairExcerpt[Line]] = partial(pair_excerpt, False, list)
    return with_context(
        evaluation, places, review, evaluation.map_pairs(describe, places), describe
    )


def with_context(
    evaluation: Evaluation,
    places: Sequence[Place],
    review: Review,
    unmarked: Iterable[PairExcerpt[Side]],
    describe: Callable[..., PairExcerpt[Side]],
) -> Iterator[AlignedText[Side]]:
    """Adds to each place's excerpt its id, its review and the row before.

    `describe` made the `unmarked` excerpts, and makes one again where findings are judged.
    """
    standing = review.over(evaluation)
    for (system, row), plain in zip(places, unmarked, strict=True):
        mark, name = standing.mark(system, row), evaluation.names[system]
        own = describe(evaluation.pair(system, row), mark) if mark.findings else plain
        events = evaluation.scores[system].findings.at(row) if own.findings else []
        notes = [
            [*line, ("   disputed", "notice")] if events[rank].disputed else line
            for rank, line in own.findings.items()
        ]
        notes += own.notes if mark.is_blank else [*own.notes, mark_line(mark)]
        yield AlignedText(
            [(evaluation.corpus.ids[row], "strong"), (f"  {name}  risk {own.risk}", "muted")],
            evaluation.preceding(row),
            [("draft" if evaluation.corpus.draft else "reference", own.ref), (name, own.hyp)],
            notes,
        )


def pair_excerpt(
    whole: bool, write: Callable[[Line], Side], pair: PairAnalysis, mark: Mark = UNMARKED
) -> PairExcerpt[Side]:
    """A pair around its findings or, with `whole`, around every error."""
    diff = Diff([pair], [""])
    rated = (rank for rank, finding in enumerate(pair.findings) if finding.severity != "unrated")
    ranks = sorted({*rated, *mark.findings}, key=lambda rank: (rank not in mark.findings, rank))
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
    if rest := len(ranks) - len(listed):
        notes.append([(f"and {counted(rest, 'more finding')}", "muted")])
    if unrated := len(pair.findings) - len(ranks):
        notes.append([(unrated_note(unrated), "unrated")])
    return PairExcerpt(
        write(merged(flowed(diff, shown, 0))),
        write(merged(flowed(diff, shown, 1))),
        {rank: finding_line(pair, finding, mark) for rank, finding in listed.items()},
        notes,
        f"{pair.risk:g}" if pair.language else NOT_CHECKED,
    )
