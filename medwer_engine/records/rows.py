"""One record for each exported row: a pair with its results, or a corrected reference."""

from collections.abc import Generator, Iterable, Iterator, Sequence

import orjson

from medwer_engine.corpus.corpus import Corpus
from medwer_engine.corpus.corrections import CorrectedText, with_corrections
from medwer_engine.corpus.fields import TurnFields
from medwer_engine.corpus.segment import Segment
from medwer_engine.evaluation.analysis import PairAnalysis
from medwer_engine.evaluation.evaluation import Evaluation, Place
from medwer_engine.findings import Finding
from medwer_engine.readers.pairing.alternatives import (
    ALTERNATIVES_FIELD,
    has_markup,
    with_first_reading,
)
from medwer_engine.readers.pairing.ignored import IGNORED_FIELD
from medwer_engine.readers.pairing.without_references import DRAFT_FIELD, SETTLED_FIELD
from medwer_engine.records.results import Record
from medwer_engine.review import Review, Standing
from medwer_engine.review.anchors import words_of
from medwer_engine.review.state import error_of

_LONG_PARTS = ("alignment", "terms", "protocol_alignment", "protocol_terms")
# Read again as `language`, a recogniser's own guess would declare the reference's language.
_GUESSED_LANGUAGE = "hyp_language"


def pair_record(pair: PairAnalysis) -> Record:
    """A pair's texts, counts, findings and alignments, with null for what was not checked."""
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
        "findings": [found.record() | {"key": _key_in_row(pair, found)} for found in pair.findings],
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
        record |= dict.fromkeys(("findings", "risk", "risk_parts", "terms", "protocol_terms"))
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
                finding |= mark.on(rank).finding_record()
                finding |= {"key": row_key + finding["key"], "disputed": event.disputed}
        if corpus.draft:
            record |= {"protocol": None, "semantic": None}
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
    guessed = [_GUESSED_LANGUAGE] if is_guessed else []
    marks = [DRAFT_FIELD] if evaluation.corpus.draft else []
    return list(dict.fromkeys([*evaluation.field_names, *guessed, *marks]))


def _key_in_row(pair: PairAnalysis, finding: Finding) -> str:
    ref, hyp = words_of(pair.ref), words_of(pair.hyp)
    return error_of(finding, ref, hyp, (finding.ref_span, finding.hyp_span)).key(ref)


def exported_fields(evaluation: Evaluation, system: int, row: int) -> Record:
    """The input's own fields of a row, as an export names them."""
    corpus, name = evaluation.corpus, evaluation.language_field
    given = dict(corpus.row_fields(system, row))
    if name and name in given and name not in corpus.fields[row]:
        given[_GUESSED_LANGUAGE] = given.pop(name)
    if corpus.draft:  # Or else, opened again, the draft would pass for references.
        given[DRAFT_FIELD] = True
    return given


_OWN = ("id", "text")
_OF_A_STRETCH = ("recording", "channel", "start", "end")


def reference_records(standing: Standing) -> Generator[Record, None, None]:
    """Each row with all that scoring takes from it: turns, alternatives and ignored stretches."""
    as_read, corrections = standing.index.corpus, dict(standing.corrections)
    corpus = with_corrections(as_read, corrections)
    ignored = _ignored_by_row(corpus)
    for row, (name, text) in enumerate(zip(corpus.ids, corpus.refs, strict=True)):
        fields = {f"field.{k}" if k in _OWN else k: v for k, v in corpus.fields[row].items()}
        turns = corpus.turns.get(row, ())
        if turns and turns != [TurnFields(fields).turn(turns[0].text, fields)]:
            fields["segments"] = [_segment(turn) for turn in turns if turn.text.strip()]
        if row in corpus.alternatives:
            written = with_first_reading(corpus.alternatives[row], text)
            fields |= {ALTERNATIVES_FIELD: written} if has_markup(written) else {}
        if row in ignored:
            fields[IGNORED_FIELD] = ignored[row]
        if corpus.draft:
            fields[DRAFT_FIELD] = True
            made = corrections.get(row, [])
            if spans := [*corpus.draft.settled.get(row, ()), *(own.span for own in made)]:
                moved = CorrectedText(as_read.refs[row], made).with_edges
                fields[SETTLED_FIELD] = {"of": len(text), "spans": sorted(map(moved, spans))}
        yield {"id": name, "text": text, **fields}


def _ignored_by_row(corpus: Corpus) -> dict[int, list[Record]]:
    """With its recording's first row, or the file's if all of that recording is ignored."""
    first_rows: dict[str, int] = {}
    for row, fields in enumerate(corpus.fields if corpus.ignored else ()):
        first_rows.setdefault(fields.get("recording", ""), row)
    by_row: dict[int, list[Record]] = {}
    for stretch in corpus.ignored:
        kept = {name: stretch[name] for name in _OF_A_STRETCH if name in stretch}
        by_row.setdefault(first_rows.get(stretch["recording"], 0), []).append(kept)
    return by_row


def _segment(turn: Segment) -> Record:
    return {
        "text": turn.text.strip(),
        "speaker": turn.speaker,
        "start": turn.start,
        "end": turn.end,
    }
