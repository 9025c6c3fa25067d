"""One record for each finding, or for each distinct error without what could sway a reviewer."""

from collections import Counter
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from medwer_engine.evaluation.columns import Mask
from medwer_engine.evaluation.times import time_at
from medwer_engine.findings.finding import CONTEXT, RECORDED, SEVERITIES, Excerpt, Finding
from medwer_engine.findings.rules import FINDING_RULES
from medwer_engine.records.results import Record
from medwer_engine.review import Standing
from medwer_engine.review.sample import Sample, order_of
from medwer_engine.review.sheet import KEY_SUFFIX
from medwer_engine.support.wording import counted

MARKS = "⟦", "⟧"
BLIND_KEYS = (
    *("key", "id", "start", "previous", "ref_context", "hyp_context", "ref", "hyp"),
    *("verdict", "note", "correction"),
)
FINDING_KEYS = (
    *("key", "system", "id", "recording", *RECORDED, "previous"),
    *("ref_context", "hyp_context", "verdict", "note", "flagged", "stale", "verdicts"),
    "correction",
)
_READ_AT_A_GLANCE = 200
"""Characters of a passage. A spreadsheet may show only the start of a longer one."""
_STAND_INS = str.maketrans("".join(MARKS), "[]")


class Located(NamedTuple):
    """A finding's record, and where the finding is."""

    record: Record
    finding: Finding
    system: int
    row: int
    occurrence: int


def located_records(
    standing: Standing, chosen: Sequence[Mask], blind: bool, jobs: int, sample: Sample | None = None
) -> Generator[Located, None, None]:
    """A record for each finding in `chosen`, a mask for each system. A sample keeps its order."""
    with closing(_records(standing, chosen, not blind, jobs)) as records:
        located = _blind(standing, records) if blind else records
        if sample:
            places = [sample.findings(system) for system in range(len(chosen))]
            located = iter(sorted(located, key=lambda own: places[own.system][own.occurrence]))
        yield from located


def _records(
    standing: Standing, chosen: Sequence[Mask], with_times: bool, jobs: int
) -> Generator[Located, None, None]:
    evaluation = standing.evaluation
    wanted: dict[tuple[int, int], list[int]] = {}
    for system, (scores, mask) in enumerate(zip(evaluation.scores, chosen, strict=True)):
        for occurrence in np.flatnonzero(mask).tolist():
            row = int(scores.findings.rows[occurrence])
            wanted.setdefault((row, system), []).append(occurrence)
    places = [(system, row) for row, system in sorted(wanted)]
    keys: Counter[str] = Counter()
    with closing(evaluation.map_pairs(attrgetter("findings"), places, jobs)) as analysed:
        for (system, row), findings in zip(places, analysed, strict=True):
            own, events = evaluation.corpus.systems[system], evaluation.scores[system].findings
            mark = standing.mark(system, row)
            for occurrence in sorted(wanted[row, system], key=lambda at: events.site(at)[1:]):
                index = events.site(occurrence).rank
                finding, key = findings[index], standing.key(system, row, index)
                keys[key] += 1
                if with_times and finding.start is None:
                    when = time_at(evaluation, row, finding.ref_span, system)
                    if when.start is not None:
                        finding = finding._replace(start=when.start, end=when.end)
                record = {
                    "key": f"{key}{KEY_SUFFIX}{keys[key]}",
                    "system": own.name,
                    "id": evaluation.corpus.ids[row],
                    "recording": evaluation.recording_of(row)[0],
                    **finding._replace(disputed=events.label(occurrence).disputed).record(),
                    "previous": evaluation.preceding(row) if finding.ref_span[0] < CONTEXT else "",
                    **_contexts(finding, own.refs[row], own.hyps[row]),
                    **mark.on(index).finding_record(),
                    "stale": mark.is_stale_on(mark.on(index)),
                    "correction": "",
                }
                yield Located(record, finding, system, row, occurrence)


def _blind(standing: Standing, records: Iterable[Located]) -> Iterator[Located]:
    """Each error as the system for which it is gravest made it, with all its words.

    They are shuffled, so that their order gives nothing away, and any top part is a random sample.
    """
    errors: dict[str, Located] = {}
    for place in records:
        key = place.record["key"].partition(KEY_SUFFIX)[0]
        known = errors.setdefault(key, place).finding
        if SEVERITIES.index(place.finding.severity) < SEVERITIES.index(known.severity):
            errors[key] = place
    for key in sorted(errors, key=order_of):
        place = errors[key]
        shown = {name: place.record[name] for name in BLIND_KEYS}
        said, heard = place.finding.whole_words
        shown |= {"key": key, "ref": said, "hyp": heard, "verdict": "", "note": ""}
        # The system's own time could give it away.
        shown["start"] = time_at(standing.evaluation, place.row, place.finding.ref_span).start
        yield place._replace(record=shown)


def _contexts(finding: Finding, ref: str, hyp: str) -> Record:
    """Each side with all that a verdict rests on, since a blind sheet gives no reason."""
    particulars = finding.particulars
    said = marked(particulars.whole_ref or Excerpt.of(ref, finding.ref_span))
    heard = marked(particulars.whole_hyp or Excerpt.of(hyp, finding.hyp_span))
    if finding.kind == "speaker":
        extent = ", throughout the recording" if FINDING_RULES[finding.rule].is_of_recording else ""
        said, heard = (
            f"(Said by {particulars.said}) {said}",
            f"(Given to {particulars.heard}{extent}) {heard}",
        )
    elif len(finding.whole_words[0]) > _READ_AT_A_GLANCE and particulars.passage and finding.weight:
        said = f"({passage_summary(finding).translate(_STAND_INS)}) {said}"
    return {"ref_context": said, "hyp_context": heard}


def passage_summary(finding: Finding) -> str:
    """The length of a lost passage, and each clinical item in it."""
    length = finding.words if finding.kind == "dropped" else len(finding.whole_words[0].split())
    items = "; ".join(dict.fromkeys(finding.particulars.items)) or "none"
    return f"{counted(length or 0, 'word')} in all. Clinical items: {items}."


def marked(excerpt: Excerpt) -> str:
    """An excerpt as one text, with its own words between `MARKS`."""
    before, words, after = (part.translate(_STAND_INS) for part in excerpt)
    if not words:
        before, after = (before.rstrip() + " ").lstrip(), (" " + after.lstrip()).rstrip()
    return f"{before}{MARKS[0]}{words or '∅'}{MARKS[1]}{after}"
