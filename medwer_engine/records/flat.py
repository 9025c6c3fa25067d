"""Results as flat dicts of plain values, for a data frame or a training logger."""

from collections.abc import Sequence
from contextlib import closing
from math import isnan
from operator import attrgetter

import numpy as np

from medwer_engine.corpus.fields import field_text
from medwer_engine.errors import InputError
from medwer_engine.evaluation.columns import JUDGED, Column, SystemScores
from medwer_engine.evaluation.evaluation import Evaluation
from medwer_engine.evaluation.metrics import METRICS
from medwer_engine.findings import SEVERITIES
from medwer_engine.query.select import select, shared_rows
from medwer_engine.query.syntax import check_finished
from medwer_engine.records.results import Record
from medwer_engine.review import Review
from medwer_engine.stats.changes import changes
from medwer_engine.stats.figures import figures
from medwer_engine.stats.sampling import SamplingUnits
from medwer_engine.stats.slices import slice_fields, slices

_COUNTS = ("edits", "ref_words", "sem_errors", "sem_words")
_TERM_COUNTS = ("med_edits", "med_ref_words", "keyword_errors", "keywords")
_CHECKED_COUNTS = (*_TERM_COUNTS, *SEVERITIES)


def flat_rows(
    evaluation: Evaluation,
    where: str = "",
    system: int | str | None = None,
    review: Review | None = None,
) -> list[Record]:
    """One for each system and row that matches. What was not measured is None."""
    evaluation, systems = _prepared(evaluation, where, system, review)
    records = []
    for number in systems:
        own, mask = evaluation.corpus.systems[number], select(evaluation, where, number, review)[0]
        rows = np.arange(len(evaluation)) if mask is None else np.flatnonzero(mask)
        columns = {k: _values(v[rows]) for k, v in _columns(evaluation.scores[number]).items()}
        for at, row in enumerate(rows.tolist()):
            record = _place(evaluation, number, row) | {"ref": own.refs[row], "hyp": own.hyps[row]}
            record |= {name: column[at] for name, column in columns.items()}
            if review:
                mark = review.over(evaluation).mark(number, row)
                record |= {"flagged": mark.flagged, "verdict": mark.counted_verdict}
            records.append(record | _fields(evaluation, number, row, record))
    return records


def flat_findings(
    evaluation: Evaluation,
    where: str = "",
    system: int | str | None = None,
    review: Review | None = None,
) -> list[Record]:
    """One for each finding that matches, of any severity. An unchecked row has none."""
    evaluation, systems = _prepared(evaluation, where, system, review)
    wanted: dict[tuple[int, int], list[int]] = {}
    for number in systems:
        events = evaluation.scores[number].findings
        chosen = select(evaluation, where, number, review).findings
        for row, occurrence in np.transpose(events.by_row).tolist():
            if chosen is None or chosen[occurrence]:
                wanted.setdefault((number, row), []).append(occurrence)
    records = []
    with closing(evaluation.map_pairs(attrgetter("findings"), list(wanted))) as analysed:
        for ((number, row), occurrences), findings in zip(wanted.items(), analysed, strict=True):
            scores = evaluation.scores[number]
            for occurrence in occurrences:
                site, verdict = scores.findings.site(occurrence), scores.verdicts[occurrence]
                record = _place(evaluation, number, row) | findings[site.rank].record()
                record |= site._asdict() | {
                    "disputed": scores.findings.label(occurrence).disputed,
                    "verdict": JUDGED[verdict] if verdict else None,
                }
                del record["ref_span"], record["hyp_span"]
                records.append(record | _fields(evaluation, number, row, record))
    return records


def flat_figures(
    evaluation: Evaluation,
    where: str = "",
    system: int | str | None = None,
    review: Review | None = None,
) -> dict[str, float]:
    """Keyed `wer` for one system, and `NAME/wer` for several. What was not measured is left out."""
    evaluation, systems = _prepared(evaluation, where, system, review)
    mask = shared_rows(evaluation, where, review)
    flat: dict[str, float] = {}
    for number in systems:
        own = figures(evaluation.scores[number], mask)
        values: dict[str, float | None] = {"rows": own.utterances, "unchecked": own.unchecked}
        values |= {key: rate.value for key, rate in own.rates.items()}
        if own.utterances:
            values |= own.findings or {}
            new = changes(evaluation, 0, number, mask).new_counts if number else None
            values |= {f"new_{severity}": count for severity, count in (new or {}).items()}
        prefix = f"{evaluation.names[number]}/" if len(systems) > 1 else ""
        flat |= {prefix + key: float(value) for key, value in values.items() if value is not None}
    return flat


def flat_slices(
    evaluation: Evaluation,
    where: str = "",
    system: int | str | None = None,
    review: Review | None = None,
    *,
    field: str | None = None,
) -> list[Record]:
    """One for each system and value of a field, or of every field. The unmeasured is None."""
    evaluation, systems = _prepared(evaluation, where, system, review)
    if field is None:
        names = slice_fields(evaluation)
    elif known := evaluation.field_named(field):
        names = [known]
    else:
        raise InputError(f"the input has no field '{field}'")
    sample = SamplingUnits(evaluation, shared_rows(evaluation, where, review), None)
    records = []
    for name in names:
        for part in slices(evaluation, name, sample=sample):
            for number in systems:
                own = part.systems[number]
                is_tested = part.is_tested and not own.is_of_draft
                records.append(
                    {"system": evaluation.names[number], "field": name, "value": part.value}
                    | {"rows": own.utterances, "unchecked": own.unchecked}
                    | {key: rate.value for key, rate in own.rates.items()}
                    | (own.findings or dict.fromkeys(SEVERITIES))
                    | {"worse": " ".join(own.worse) if is_tested else None}
                )
    return records


def _prepared(
    evaluation: Evaluation, where: str, system: int | str | None, review: Review | None
) -> tuple[Evaluation, Sequence[int]]:
    check_finished(where)
    every = range(len(evaluation.names))
    systems = every if system is None else [evaluation.system_number(system)]
    return review.over(evaluation).evaluation if review else evaluation, systems


def _place(evaluation: Evaluation, system: int, row: int) -> Record:
    return {
        "system": evaluation.names[system],
        "row": row,
        "id": evaluation.corpus.ids[row],
        "recording": evaluation.recording_of(row)[0],
    }


def _columns(scores: SystemScores) -> dict[str, Column]:
    columns = {
        "checked": scores.checked,
        **{name: scores[name] for name in _COUNTS},
        **{name: scores.where_checked(scores[name].astype(object)) for name in _CHECKED_COUNTS},
        "risk": scores.where_checked(scores.risk),
        **{key: metric.per_row(scores) for key, metric in METRICS.items()},
    }
    if scores.is_of_draft:
        columns |= dict.fromkeys((*_COUNTS, *_TERM_COUNTS), np.full(len(scores.risk), np.nan))
    return columns


def _values(column: Column) -> list[float | None]:
    return [None if isnan(value) else value for value in column.tolist()]


def _fields(evaluation: Evaluation, system: int, row: int, record: Record) -> Record:
    """The input's own, under `field.` where a name is taken."""
    given = evaluation.corpus.row_fields(system, row)
    values = ((name, given.get(name)) for name in evaluation.field_names)
    return {
        f"field.{name}" if name in record else name: (
            field_text(value) if isinstance(value, list | dict) else value
        )
        for name, value in values
        if not name == evaluation.corpus.recording_field == "recording"
    }
