"""Findings as examples. They come from the kept events, so no pair is analysed again."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from medwer_engine.evaluation.columns import JUDGED
from medwer_engine.findings import KINDS
from medwer_engine.findings.finding import Excerpt
from medwer_engine.findings.rules import FINDING_RULES
from medwer_engine.review import VERDICTS, FindingMark
from medwer_engine.stats.queue import at_least
from medwer_tui.report.outline import Example, Facts
from medwer_tui.report.subject import Subject
from medwer_tui.view.blocks import SEVERITY_MARKS, Line
from medwer_tui.view.cells import clip, clip_middle, clip_start
from medwer_tui.view.names import short_names
from medwer_tui.view.timeline import moment_of
from medwer_tui.view.turns import clock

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
}
_LINE = 101
"""Characters of each side, which print on one line."""
_LONGEST_WORDS = 64
_LONGEST_NAME = 40
_TOO_LITTLE_BEFORE = 20
# Cleared findings are no examples.
_BY_VERDICT = {"significant": 0, "unreviewed": 1, "minor": 2}
_RULE_ORDER = {rule: at for at, rule in enumerate(FINDING_RULES)}


class _Candidate(NamedTuple):
    gravity: tuple[int, ...]
    """By verdict, dispute, severity and slightness, then whether the system has fallen behind."""
    is_without_drug: bool
    kind: int
    rule: int
    standing: int
    row: int
    system: int
    occurrence: int


def gravest(subject: Subject, most: int) -> list[Example]:
    """Among findings as grave, the kinds take turns, and rows that name a drug come first."""
    waiting = [one for at in range(len(subject.order)) for one in _candidates(subject, at, most)]
    kinds: Counter[int] = Counter()
    examples: list[Example] = []
    while waiting and len(examples) < most:
        first = min(waiting, key=lambda one: (one.gravity, kinds[one.kind], one))
        kinds[first.kind] += 1
        examples.append(example(subject, first.system, first.occurrence))
        waiting = [one for one in waiting if not _is_alike(subject, one, first)]
    return examples


def example(subject: Subject, system: int, occurrence: int) -> Example:
    evaluation = subject.evaluation
    corpus, events = evaluation.corpus, evaluation.scores[system].findings
    own, row = corpus.systems[system], int(events.rows[occurrence])
    event, site = events.label(occurrence), events.site(occurrence)
    said, heard = site[1:3], site[3:5]
    role = f"in-{event.severity}"
    ref = event.particulars.whole_ref or Excerpt.of(own.refs[row], said)
    hyp = event.particulars.whole_hyp or Excerpt.of(own.hyps[row], heard)
    lines = [("Said", _excerpt(ref, role)), ("Written", _excerpt(hyp, role))]
    if len(ref.before) < _TOO_LITTLE_BEFORE and (before := evaluation.preceding(row)):
        lines.insert(0, ("Before", [(clip_start(before, _LINE), "muted")]))
    if remarks := _remarks(event.disputed, subject.standing.mark(system, row).on(site.rank)):
        lines.append(("Review", remarks))
    title = f"{event.severity.capitalize()}, {KIND_NAMES[event.kind]}"
    heading = [
        (f"{SEVERITY_MARKS[event.severity]} {title}", event.severity),
        (f": {clip(event.why, _LINE)}", ""),
    ]
    moment = moment_of(evaluation, system, row, said, heard)
    who = " at ".join(filter(None, (moment.speaker, clock(moment.start))))
    place = (clip_middle(part, _LONGEST_NAME) for part in (corpus.ids[row], who) if part)
    name = short_names(evaluation.names, _LONGEST_NAME)[system]
    return Example(heading, " · ".join([name, *place]), Facts(lines))


def _candidates(subject: Subject, standing: int, most: int) -> Iterator[_Candidate]:
    """One system's gravest of each kind."""
    system = subject.order[standing]
    scores = subject.evaluation.scores[system]
    events = scores.findings
    verdicts = np.array([_BY_VERDICT.get(name, -1) for name in JUDGED])[scores.verdicts]
    chosen = np.flatnonzero(at_least("major", scores, subject.mask) & (verdicts >= 0))
    labels = [
        (one.disputed, one.particulars.is_slight, KINDS.index(one.kind), _RULE_ORDER[one.rule])
        for one in events.labels
    ]
    disputed, slight, kinds, rules = np.array(labels, int).reshape(-1, 4)[events.codes[chosen]].T
    in_doubt = verdicts[chosen] > 0
    gravity = verdicts[chosen], disputed * in_doubt, events.severities[chosen], slight * in_doubt
    rows = events.rows[chosen]
    no_drug = scores["said:drug"][rows] == 0
    order = np.lexsort((-scores.risk[rows], rules, no_drug, *gravity[::-1]))
    is_behind = subject.ranked[standing].name not in subject.summary.safest.names
    for kind in np.unique(kinds).tolist():
        for at in order[kinds[order] == kind][:most].tolist():
            yield _Candidate(
                (*(int(column[at]) for column in gravity), is_behind),
                *(bool(no_drug[at]), kind, int(rules[at]), standing),
                *(int(rows[at]), system, int(chosen[at])),
            )


def _is_alike(subject: Subject, *two: _Candidate) -> bool:
    """The same words of the reference, or the same error in other words."""
    events = [(subject.evaluation.scores[one.system].findings, one.occurrence) for one in two]
    a, b = (own.site(at) for own, at in events)
    if two[0].row == two[1].row and a.ref_start <= b.ref_end and b.ref_start <= a.ref_end:
        return True
    first, second = (own.label(at) for own, at in events)
    return (first.ref, first.hyp) == (second.ref, second.hyp)


def _excerpt(excerpt: Excerpt, role: str) -> Line:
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


def _remarks(is_disputed: bool, mark: FindingMark) -> Line:
    parts = [
        ("Disputed: the reference may be what is wrong.", is_disputed and not mark.verdict),
        (f"Verdict: {VERDICTS.get(mark.verdict or '')}.", mark.verdict),
        (clip(mark.note, _LINE), mark.note),
    ]
    text = " ".join(text for text, present in parts if present)
    return [(text, "notice")] if text else []
