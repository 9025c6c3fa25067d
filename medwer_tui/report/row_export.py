"""Writes chosen rows, in the format that a file's name asks for."""

from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import partial
from itertools import chain
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any, TextIO, TypeVar

import numpy as np

from medwer_engine.corpus.corpus import Corpus
from medwer_engine.evaluation.batch import LanguageEvent, excerpt
from medwer_engine.evaluation.evaluation import Evaluation, Place
from medwer_engine.evaluation.metrics import NOT_MEASURED
from medwer_engine.evaluation.pipeline import PairAnalysis
from medwer_engine.evaluation.scoring import Spool
from medwer_engine.readers.export_rows import CSV_COLUMNS
from medwer_engine.records import Record
from medwer_engine.records.rows import (
    export_records,
    exported_field_names,
    exported_fields,
    packed_record,
)
from medwer_engine.review import Mark, Review
from medwer_engine.support.wording import NOT_CHECKED, counted
from medwer_tui.report.document import Block, Document, Section
from medwer_tui.report.excerpts import BY_RISK, pair_excerpt, with_context
from medwer_tui.report.html import as_html, html_line, html_pair
from medwer_tui.report.markdown import as_markdown, markdown_line, markdown_pair
from medwer_tui.report.records import as_json, open_output, write_csv
from medwer_tui.report.safety_report import caution, notice_lines, settings_lines
from medwer_tui.view.blocks import Prose

Row = TypeVar("Row")

_ROWS_A_STEP = 100
_DESCRIBERS: dict[str, Callable[[PairAnalysis], Any]] = {
    ".jsonl": packed_record,
    ".html": partial(pair_excerpt, True, html_line),
    ".md": partial(pair_excerpt, True, markdown_line),
}
_WRITERS = {".html": (html_pair, as_html), ".md": (markdown_pair, as_markdown)}
_MEDICAL = ("med_edits", "med_ref_words")
_PROTOCOL = ("edits", "ref_words", *_MEDICAL)
_COUNTS = (*_PROTOCOL, "sem_errors", "sem_words", "keyword_errors", "keywords")
_CHECKED = ("risk", "findings", "missed_terms", "keyword_errors", "keywords", *_MEDICAL)


@contextmanager
def spool_for(path: Path | None, corpus: Corpus) -> Iterator[Spool[Any] | None]:
    """Keeps each row as it is scored, for an export of all. They wait beside the output."""
    if path is None or (describe := _DESCRIBERS.get(path.suffix.lower())) is None:
        yield None
        return
    with TemporaryFile(dir=path.resolve().parent) as file:
        yield Spool(corpus, describe, file)


def write_export(
    path: Path | None,
    evaluation: Evaluation,
    places: Sequence[Place],
    review: Review,
    jobs: int,
    on_progress: Callable[[int], object] = int,
    spool: Spool[Any] | None = None,
) -> None:
    """Writes rows; without a path, as JSON Lines to stdout. `on_progress` hears the count."""
    suffix = path.suffix.lower() if path else ".jsonl"
    with open_output(path) as stream:
        if suffix == ".csv":
            _write_table(evaluation, _with_progress(places, on_progress), review, stream)
            return
        describe = _DESCRIBERS[suffix]
        results = spool.read(places) if spool else evaluation.map_pairs(describe, places, jobs)
        with closing(results):
            described = _with_progress(results, on_progress)
            if path is None or suffix == ".jsonl":
                records = export_records(evaluation, places, review, described)
                stream.writelines(map(as_json, records))
                return
            write_pair, write_document = _WRITERS[suffix]
            pairs = with_context(evaluation, places, review, described, describe)
            written = map(write_pair, pairs)
            document = _document(evaluation, places, written, path.resolve().parent)
            stream.writelines(write_document(document))


def _with_progress(rows: Iterable[Row], on_progress: Callable[[int], object]) -> Iterator[Row]:
    for done, row in enumerate(rows):
        if not done % _ROWS_A_STEP:
            on_progress(done)
        yield row


def _write_table(
    evaluation: Evaluation, places: Iterable[Place], review: Review, stream: TextIO
) -> None:
    """All comes from the kept counts and events, so no pair is analysed again."""
    standing, names = review.over(evaluation), exported_field_names(evaluation)
    provenance = evaluation.provenance()
    settings = " ".join([*settings_lines(provenance), *provenance["notices"]])
    # An input field of this name is the same column.
    added = [] if evaluation.field_named("recording") else ["recording"]

    def cells(system: int, row: int) -> list[object]:
        own = _csv_record(evaluation, system, row, standing.mark(system, row))
        own["settings"] = settings
        fields = exported_fields(evaluation, system, row)
        recording = [evaluation.recording_of(row)[0] for _ in added]
        return [*map(own.get, CSV_COLUMNS), *map(fields.get, names), *recording]

    titles = (f"field.{name}" if name.casefold() in CSV_COLUMNS else name for name in names)
    write_csv([*CSV_COLUMNS, *titles, *added], (cells(*place) for place in places), stream)


def _csv_record(evaluation: Evaluation, system: int, row: int, mark: Mark) -> Record:
    scores, own = evaluation.scores[system], evaluation.corpus.systems[system]
    record: Record = {name: scores[name].item(row) for name in _COUNTS} | mark.record()
    record |= {"id": evaluation.corpus.ids[row], "system": own.name}
    record |= {"ref": own.refs[row], "hyp": own.hyps[row]}
    if scores["skipped"][row]:
        record |= dict.fromkeys(_PROTOCOL)
    if scores.is_of_draft:
        record |= dict.fromkeys(_COUNTS, NOT_MEASURED)
    if scores["unchecked"][row]:
        return record | dict.fromkeys(_CHECKED, NOT_CHECKED)
    findings = []
    for rank, occurrence in enumerate(scores.findings.in_row(row)):
        event, site = scores.findings.label(occurrence), scores.findings.site(occurrence)
        ref = _whole(event.ref, record["ref"][site.ref_start : site.ref_end])
        hyp = _whole(event.hyp, record["hyp"][site.hyp_start : site.hyp_end])
        verdict = f" [{given}]" if (given := mark.on(rank).verdict) else ""
        flag = " [flagged]" if mark.on(rank).flagged else ""
        reason = f"({event.why}; {event.rule})"
        findings.append(f"{event.severity} {event.kind}: {ref} → {hyp} {reason}{verdict}{flag}")
    return record | {
        "language": scores.events(LanguageEvent).at(row)[0].code,
        "risk": scores.risk.item(row),
        "findings": "; ".join(findings),
        "missed_terms": "; ".join(sorted(use.term for use in scores.terms.at(row) if use.is_miss)),
    }


def _whole(kept: str, spanned: str) -> str:
    """An event keeps only the start of a long passage."""
    return spanned if excerpt(spanned) == kept else kept


def _document(
    evaluation: Evaluation, places: Sequence[Place], written: Iterable[str], folder: Path
) -> Document:
    """The highest risk first, in memory that does not grow. `written` has each place's pair."""
    notices = notice_lines(evaluation.notices())
    risks = np.fromiter((evaluation.scores[system].risk[row] for system, row in places), float)
    ranked = _reordered(written, np.argsort(-risks, kind="stable"), folder)
    rows: Iterable[Block | str] = chain([Prose("", notices)] if notices else [], ranked)
    method = Prose("", [[(line, "muted")] for line in settings_lines(evaluation.provenance())])
    return Document(
        "Speech recognition errors",
        f"{', '.join(evaluation.names)} · {counted(len(places), 'row')}",
        [
            Section(f"{evaluation.row_noun.capitalize()}s", rows, BY_RISK),
            Section("Method", [method], caution(evaluation)),
        ],
    )


def _reordered(texts: Iterable[str], order: Iterable[int], folder: Path) -> Iterator[str]:
    """A recording is analysed once, so its rows wait in a nameless file beside the output."""
    with TemporaryFile(dir=folder) as draft:
        ends = array("q", [0])
        for text in texts:
            ends.append(ends[-1] + draft.write(text.encode()))
        for at in order:
            draft.seek(ends[at])
            yield draft.read(ends[at + 1] - ends[at]).decode()
