"""The references with the reviewers' corrections, as records that open in place of the old."""

from collections.abc import Generator, Sequence

from medwer_engine.records.results import Record
from medwer_engine.review import Standing
from medwer_engine.review.corrections import corrected
from medwer_engine.support.spans import Span
from medwer_engine.transcript.annotations import keyword_spans

_OWN = ("id", "text")


def reference_records(standing: Standing) -> Generator[Record, None, None]:
    corpus = standing.evaluation.corpus
    recordings = {row: name for name, rows in corpus.recordings.items() for row in rows}
    for row, (name, old) in enumerate(zip(corpus.ids, corpus.refs, strict=True)):
        text, edits = corrected(old, standing.corrections.get(row, ()))
        fields = {f"field.{k}" if k in _OWN else k: v for k, v in corpus.fields[row].items()}
        if row in recordings:
            fields.setdefault("recording", recordings[row])
        if len(turns := corpus.turns.get(row, ())) == 1:
            known = {key: getattr(turns[0], key) for key in ("speaker", "start", "end")}
            fields = {key: value for key, value in known.items() if value is not None} | fields
        if edits and fields.get("medical_entities"):
            spans = [
                (_moved(start, edits, False), _moved(end, edits, True), category)
                for start, end, category in keyword_spans(old, fields) or ()
            ]
            fields["medical_entities"] = [
                [text[start:end], category, [[start, end]]]
                for start, end, category in spans
                if text[start:end].strip()
            ]
        yield {"id": name, "text": text, **fields}


def _moved(offset: int, edits: Sequence[tuple[Span, int]], is_end: bool) -> int:
    """`edits` run from the end of the text to its start."""
    for (start, end), length in edits:
        if offset > end or (offset == end and (start < end or not is_end)):
            offset += length - (end - start)
        elif offset > start:
            offset = start + length * is_end
    return offset
