"""One record for an exported row, and one for a report."""

from collections.abc import Generator, Sequence
from contextlib import closing
from dataclasses import fields, is_dataclass
from typing import Any

from medwer_engine.evaluation.analysis import PairAnalysis
from medwer_engine.evaluation.evaluation import Evaluation, Place
from medwer_engine.evaluation.events import FindingEvent
from medwer_engine.evaluation.metrics import METRICS, Rate
from medwer_engine.findings import Finding
from medwer_engine.review import Mark, Review
from medwer_engine.review.words import Error, words_of
from medwer_engine.tally.figures import Figures
from medwer_engine.tally.summary import Summary

Record = dict[str, Any]

_CHECKED_TALLIES = (
    *("findings_by_kind", "findings_by_rule", "top_findings", "worst_rows"),
    *("terms_by_type", "missed_terms", "keywords_by_category"),
)
# Read again as `language`, a recogniser's own guess would declare the reference's language.
_GUESSED_LANGUAGE = "hyp_language"


def pair_record(pair: PairAnalysis) -> Record:
    protocol, semantic, counts = pair.protocol, pair.semantic, pair.protocol.counts
    record: Record = {
        "ref": pair.ref,
        "hyp": pair.hyp,
        "language": pair.language,
        "protocol": counts and counts._asdict(),
        "semantic": {
            "errors": semantic.errors,
            "ref_words": semantic.ref_words,
            "keyword_errors": pair.keywords.errors,
            "keywords": pair.keywords.keywords,
            "char_edits": semantic.char_edits,
            "ref_chars": semantic.ref_chars,
        },
        "findings": [{**one.record(), "key": _key_in_row(pair, one)} for one in pair.findings],
        "risk": pair.risk,
        "risk_parts": pair.risk_parts,
        "alignment": [
            {
                "type": step.kind,
                "ref_span": semantic.ref.span(step.ref_start, step.ref_stop),
                "hyp_span": semantic.hyp.span(step.hyp_start, step.hyp_stop),
                "errors": step.errors,
                "cer": step.cer,
                "rule": step.rule or None,
            }
            for step in semantic.steps
        ],
        "terms": [term._asdict() for term in pair.terms],
        "protocol_treatment": protocol.treatment,
        "protocol_alignment": [
            {
                "type": "substitute" if tag == "replace" else tag,
                "ref_span": protocol.ref.span(ref_start, ref_stop),
                "hyp_span": protocol.hyp.span(hyp_start, hyp_stop),
            }
            for tag, ref_start, ref_stop, hyp_start, hyp_stop in protocol.opcodes.as_list()
        ],
        "protocol_terms": [term._asdict() for term in pair.protocol_terms],
    }
    if pair.language is None:
        record |= dict.fromkeys(("findings", "risk", "risk_parts", "terms"))
        record["semantic"] |= dict.fromkeys(("keyword_errors", "keywords"))
    return record


def export_records(
    evaluation: Evaluation, places: Sequence[Place], review: Review, jobs: int = 1
) -> Generator[Record, None, None]:
    standing = review.over(evaluation)
    corpus, provenance = evaluation.corpus, evaluation.provenance()

    with closing(evaluation.map_pairs(pair_record, places, jobs)) as records:
        for (system, row), record in zip(places, records, strict=True):
            mark, events = standing.mark(system, row), evaluation.scores[system].findings
            for rank, event in enumerate(events.at(row)):
                finding = record["findings"][rank]
                finding |= mark.on(rank).record()
                finding |= {
                    "key": standing.row_key(row) + finding["key"],
                    "disputed": event.disputed,
                }
            yield {
                "id": corpus.ids[row],
                "system": evaluation.names[system],
                "recording": evaluation.recording_of(row)[0],
                **record,
                "review": mark.record(),
                "fields": exported_fields(evaluation, system, row),
                "settings": provenance,
            }


def summary_record(summary: Summary) -> Record:
    """With null, not zero or an empty list, for what was not checked."""
    record: Record = _plain(summary)
    for number, system in enumerate(record["systems"]):
        if system["findings"] is None:
            system |= dict.fromkeys(_CHECKED_TALLIES)
            for term in record["terms"]:
                term["systems"][number] = None
    if all(system["findings"] is None for system in record["systems"]):
        record["terms"] = None
    return record


def exported_field_names(evaluation: Evaluation) -> list[str]:
    """Every key that the `fields` of an exported row may have."""
    own = (fields for system in evaluation.corpus.systems for fields in system.fields.values())
    is_guessed = any(evaluation.language_field in fields for fields in own)
    return list(dict.fromkeys([*evaluation.field_names, *[_GUESSED_LANGUAGE] * is_guessed]))


def _key_in_row(pair: PairAnalysis, finding: Finding) -> str:
    ref, hyp = words_of(pair.ref), words_of(pair.hyp)
    return Error.of(ref, hyp, finding.ref_span, finding.hyp_span).name(ref)


def exported_fields(evaluation: Evaluation, system: int, row: int) -> Record:
    corpus, name = evaluation.corpus, evaluation.language_field
    given = dict(corpus.row_fields(system, row))
    if name and name in given and name not in corpus.fields[row]:
        given[_GUESSED_LANGUAGE] = given.pop(name)
    return given


def _plain(value: Any) -> Any:
    if isinstance(value, Figures):
        unknown = [key for key, metric in METRICS.items() if metric.needs_tables]
        counts = {key: rate._asdict() for key, rate in value.rates.items()}
        return {
            "utterances": value.utterances,
            "unchecked": value.unchecked,
            **{key: rate.value for key, rate in value.rates.items()},
            "counts": counts | dict.fromkeys(unknown) if value.findings is None else counts,
            "findings": value.findings,
            "serious": value.serious,
            **{one.name: getattr(value, one.name) for one in fields(value)[len(fields(Figures)) :]},
        }
    if isinstance(value, Mark | FindingEvent):
        return value.record()
    if isinstance(value, Rate):
        return {**value._asdict(), "rate": value.value}
    if is_dataclass(value):
        record = {field.name: _plain(getattr(value, field.name)) for field in fields(value)}
        # A system's figures, and a finding's words, stand beside its name or id.
        inner = record.pop("figures", {}) | record.pop("finding", {})
        return record | inner
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(_plain, value))
    return value._asdict() if hasattr(value, "_asdict") else value
