"""The references with the reviewers' corrections, as records that open in place of the old."""

from collections.abc import Generator, Sequence
from itertools import pairwise

from medwer_engine.corpus.annotations import keyword_spans
from medwer_engine.corpus.corpus import Corpus, Fields
from medwer_engine.corpus.segment import Recording, offsets_of
from medwer_engine.corpus.structure import TurnFields
from medwer_engine.readers.pairing.alternatives import has_markup, with_first_reading
from medwer_engine.readers.pairing.ignored import IGNORED_FIELD
from medwer_engine.readers.pairing.readings import ALTERNATIVES_FIELD
from medwer_engine.records.results import Record
from medwer_engine.review import Standing
from medwer_engine.review.corrections import corrected
from medwer_engine.support.spans import Span

_OWN = ("id", "text")
_OF_A_STRETCH = ("recording", "channel", "start", "end")
Edits = Sequence[tuple[Span, int]]
"""Each replaced span with its new length, from the end of the text to its start."""


def reference_records(standing: Standing) -> Generator[Record, None, None]:
    """Each row with all that scoring takes from it: turns, alternatives and ignored stretches."""
    corpus = standing.evaluation.corpus
    ignored = _ignored_by_row(corpus)
    for row, (name, old) in enumerate(zip(corpus.ids, corpus.refs, strict=True)):
        text, edits = corrected(old, standing.corrections.get(row, ()))
        fields = {f"field.{k}" if k in _OWN else k: v for k, v in corpus.fields[row].items()}
        turns = corpus.turns.get(row, ())
        if turns and turns != [TurnFields(fields).turn(turns[0].text, fields)]:
            fields["segments"] = _segments(turns, text, edits)
        if edits and fields.get("medical_entities"):
            fields["medical_entities"] = _entities(old, fields, text, edits)
        if row in corpus.alternatives:
            written = with_first_reading(corpus.alternatives[row], text)
            fields |= {ALTERNATIVES_FIELD: written} if has_markup(written) else {}
        if row in ignored:
            fields[IGNORED_FIELD] = ignored[row]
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


def _segments(turns: Recording, text: str, edits: Edits) -> list[Record]:
    starts = [0, *(_moved(offset, edits, False) for offset in offsets_of(turns)[1:]), len(text)]
    return [
        {"text": words, "speaker": turn.speaker, "start": turn.start, "end": turn.end}
        for turn, (start, end) in zip(turns, pairwise(starts), strict=True)
        if (words := text[start:end].strip())
    ]


def _entities(old: str, fields: Fields, text: str, edits: Edits) -> list[list[object]]:
    spans = [
        (_moved(start, edits, False), _moved(end, edits, True), category)
        for start, end, category in keyword_spans(old, fields) or ()
    ]
    return [
        [text[start:end], category, [[start, end]]]
        for start, end, category in spans
        if text[start:end].strip()
    ]


def _moved(offset: int, edits: Edits, is_end: bool) -> int:
    for (start, end), length in edits:
        if offset > end or (offset == end and (start < end or not is_end)):
            offset += length - (end - start)
        elif offset > start:
            offset = start + length * is_end
    return offset
