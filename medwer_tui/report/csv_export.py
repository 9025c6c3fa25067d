"""Exported rows as CSV. All comes from the kept counts and events, so no pair is analysed again."""

from collections.abc import Iterable
from typing import TextIO

from medwer_engine.evaluation.evaluation import Evaluation, Place
from medwer_engine.evaluation.events import LanguageEvent, excerpt
from medwer_engine.readers.export_rows import CSV_COLUMNS
from medwer_engine.records import Record
from medwer_engine.records.rows import exported_field_names, exported_fields
from medwer_engine.review import Mark, Review
from medwer_tui.report.method import settings_lines
from medwer_tui.report.rows import write_table
from medwer_tui.view.coverage import NOT_CHECKED

_PROTOCOL = ("edits", "ref_words", "med_edits", "med_ref_words")
_COUNTS = (*_PROTOCOL, "sem_errors", "sem_words", "keyword_errors", "keywords")
_CHECKED = ("risk", "findings", "missed_terms", "keyword_errors", "keywords")


def write_csv(
    evaluation: Evaluation, places: Iterable[Place], review: Review, stream: TextIO
) -> None:
    standing, names = review.over(evaluation), exported_field_names(evaluation)
    provenance = evaluation.provenance()
    settings = " ".join([*settings_lines(provenance), *provenance["notices"]])
    # An input field of this name is the same column.
    added = [] if evaluation.field_named("recording") else ["recording"]

    def cells(system: int, row: int) -> list[object]:
        own = _own(evaluation, system, row, standing.mark(system, row)) | {"settings": settings}
        fields = exported_fields(evaluation, system, row)
        recording = [evaluation.recording_of(row)[0] for _ in added]
        return [*map(own.get, CSV_COLUMNS), *map(fields.get, names), *recording]

    titles = (f"field.{name}" if name.casefold() in CSV_COLUMNS else name for name in names)
    write_table([*CSV_COLUMNS, *titles, *added], (cells(*place) for place in places), stream)


def _own(evaluation: Evaluation, system: int, row: int, mark: Mark) -> Record:
    scores, own = evaluation.scores[system], evaluation.corpus.systems[system]
    record: Record = {name: scores[name].item(row) for name in _COUNTS} | mark.record()
    record |= {"id": evaluation.corpus.ids[row], "system": own.name}
    record |= {"ref": own.refs[row], "hyp": own.hyps[row]}
    if scores["skipped"][row]:
        record |= dict.fromkeys(_PROTOCOL)
    if scores["unchecked"][row]:
        return record | dict.fromkeys(_CHECKED, NOT_CHECKED)
    findings = []
    for rank, occurrence in enumerate(scores.findings.in_row(row)):
        one, site = scores.findings.label(occurrence), scores.findings.site(occurrence)
        ref = _whole(one.ref, record["ref"][site.ref_start : site.ref_end])
        hyp = _whole(one.hyp, record["hyp"][site.hyp_start : site.hyp_end])
        verdict = f" [{given}]" if (given := mark.on(rank).verdict) else ""
        findings.append(
            f"{one.severity} {one.kind}: {ref} → {hyp} ({one.why}; {one.rule}){verdict}"
        )
    return record | {
        "language": scores.events(LanguageEvent).at(row)[0].code,
        "risk": scores.risk.item(row),
        "findings": "; ".join(findings),
        "missed_terms": "; ".join(sorted(one.term for one in scores.terms.at(row) if one.is_miss)),
    }


def _whole(kept: str, spanned: str) -> str:
    """An event keeps only the start of a long passage."""
    return spanned if excerpt(spanned) == kept else kept
