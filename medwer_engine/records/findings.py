"""One record for each finding, or for each distinct error without what could sway a reviewer."""

from collections import Counter
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from operator import attrgetter

import numpy as np

from medwer_engine.evaluation.columns import Mask
from medwer_engine.findings.finding import RECORDED
from medwer_engine.records.results import Record
from medwer_engine.review import Standing
from medwer_engine.review.sheet import KEY_SUFFIX
from medwer_engine.support.spans import Span

MARKS = "⟦", "⟧"
BLIND_KEYS = (
    "key",
    "id",
    "previous",
    "ref_context",
    "hyp_context",
    "ref",
    "hyp",
    "verdict",
    "note",
)
FINDING_KEYS = (
    *("key", "system", "id", "recording", *RECORDED, "previous"),
    *("ref_context", "hyp_context", "verdict", "note", "flagged", "stale", "verdicts"),
)
_CONTEXT = 110
_STAND_INS = str.maketrans("".join(MARKS), "[]")


def finding_records(
    standing: Standing, chosen: Sequence[Mask], jobs: int = 1
) -> Generator[Record, None, None]:
    """`chosen` is a mask over each system's findings. They come in the input's order."""
    evaluation = standing.evaluation
    wanted: dict[tuple[int, int], list[int]] = {}
    for system, (scores, mask) in enumerate(zip(evaluation.scores, chosen, strict=True)):
        for occurrence in np.flatnonzero(mask).tolist():
            wanted.setdefault((int(scores.findings.rows[occurrence]), system), []).append(
                occurrence
            )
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
                yield {
                    "key": f"{key}{KEY_SUFFIX}{keys[key]}",
                    "system": own.name,
                    "id": evaluation.corpus.ids[row],
                    "recording": evaluation.recording_of(row)[0],
                    **finding._replace(disputed=events.label(occurrence).disputed).record(),
                    "previous": evaluation.preceding(row) if finding.ref_span[0] < _CONTEXT else "",
                    "ref_context": _in_context(own.refs[row], finding.ref_span),
                    "hyp_context": _in_context(own.hyps[row], finding.hyp_span),
                    **mark.on(index).record(),
                    "stale": mark.is_stale_on(mark.on(index)),
                }


def blind_records(records: Iterator[Record]) -> Generator[Record, None, None]:
    """Within a row they follow the reference, so that their order gives no system away."""
    errors: dict[str, Record] = {}
    rows: dict[str, int] = {}
    for record in records:
        rows.setdefault(record["id"], len(rows))
        errors.setdefault(record["key"].partition(KEY_SUFFIX)[0], record)
    for key in sorted(errors, key=lambda k: (rows[errors[k]["id"]], errors[k]["ref_span"], k)):
        shown = {name: errors[key][name] for name in BLIND_KEYS}
        yield shown | {"key": key, "verdict": "", "note": ""}


def _in_context(text: str, span: Span) -> str:
    start, end = span
    before, after = text[max(0, start - _CONTEXT) : start], text[end : end + _CONTEXT]
    if start > _CONTEXT:
        before = "… " + before.partition(" ")[2]
    if end + _CONTEXT < len(text):
        after = after.rpartition(" ")[0] + " …"
    before, words, after = (part.translate(_STAND_INS) for part in (before, text[start:end], after))
    if not words:
        before, after = (before.rstrip() + " ").lstrip(), (" " + after.lstrip()).rstrip()
    return f"{before}{MARKS[0]}{words or '∅'}{MARKS[1]}{after}"
