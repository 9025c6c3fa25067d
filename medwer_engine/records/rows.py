"""One record for each exported row."""

from collections.abc import Iterable, Iterator, Sequence

import orjson

from medwer_engine.evaluation.analysis import PairAnalysis
from medwer_engine.evaluation.evaluation import Evaluation, Place
from medwer_engine.findings import Finding
from medwer_engine.records.results import Record
from medwer_engine.review import Review
from medwer_engine.review.raised import error_of
from medwer_engine.review.words import words_of

_LONG_PARTS = ("alignment", "terms", "protocol_alignment", "protocol_terms")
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


def packed_record(pair: PairAnalysis) -> Record:
    """With its long parts as JSON already, so that a worker process does that work."""
    record = pair_record(pair)
    return record | {name: orjson.dumps(record[name]) for name in _LONG_PARTS}


def export_records(
    evaluation: Evaluation, places: Sequence[Place], review: Review, packed: Iterable[Record]
) -> Iterator[Record]:
    """For orjson to write. `packed` holds each place's `packed_record`."""
    standing, corpus = review.over(evaluation), evaluation.corpus
    provenance = orjson.Fragment(orjson.dumps(evaluation.provenance()))
    for (system, row), record in zip(places, packed, strict=True):
        mark = standing.mark(system, row)
        if findings := record["findings"]:
            events, row_key = evaluation.scores[system].findings.at(row), standing.row_key(row)
            for rank, (finding, event) in enumerate(zip(findings, events, strict=True)):
                finding |= mark.on(rank).record()
                finding |= {"key": row_key + finding["key"], "disputed": event.disputed}
        for name in _LONG_PARTS:
            record[name] = orjson.Fragment(record[name])
        yield {
            "id": corpus.ids[row],
            "system": evaluation.names[system],
            "recording": evaluation.recording_of(row)[0],
            **record,
            "review": mark.record(),
            "fields": exported_fields(evaluation, system, row),
            "settings": provenance,
        }


def exported_field_names(evaluation: Evaluation) -> list[str]:
    """Every key that the `fields` of an exported row may have."""
    own = (fields for system in evaluation.corpus.systems for fields in system.fields.values())
    is_guessed = any(evaluation.language_field in fields for fields in own)
    return list(dict.fromkeys([*evaluation.field_names, *[_GUESSED_LANGUAGE] * is_guessed]))


def _key_in_row(pair: PairAnalysis, finding: Finding) -> str:
    ref, hyp = words_of(pair.ref), words_of(pair.hyp)
    return error_of(finding, ref, hyp, finding.ref_span, finding.hyp_span).name(ref)


def exported_fields(evaluation: Evaluation, system: int, row: int) -> Record:
    corpus, name = evaluation.corpus, evaluation.language_field
    given = dict(corpus.row_fields(system, row))
    if name and name in given and name not in corpus.fields[row]:
        given[_GUESSED_LANGUAGE] = given.pop(name)
    return given
