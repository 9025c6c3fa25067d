"""Systems alone: the first stands in for the references, until a draft is voted."""

from collections.abc import Sequence
from dataclasses import replace

from medwer_engine.corpus.corpus import Corpus, Draft
from medwer_engine.errors import InputError
from medwer_engine.readers.column_names import names_systems
from medwer_engine.readers.pairing.sides import without
from medwer_engine.readers.table import InputTable

DRAFT_FIELD, SETTLED_FIELD = "draft", "settled_spans"
_TRUE = ("true", "1", "yes")


def stand_in(tables: Sequence[InputTable]) -> InputTable:
    """The first system's table as a table of references, for the others' rows to meet."""
    for table in tables:
        if table.own_reference:
            column = table.chooser.listed([table.own_reference])
            raise InputError(
                f"{table.name}: it has references in {column}; give it without --hyps to use them"
            )
    first = tables[0]
    column = next(iter(first.columns.hyps))
    # A table with a row for each system repeats its ids.
    firsts = {key: row for row, key in reversed(list(enumerate(first.ids)))}
    is_long = first.ids and any(map(names_systems, first.field_names()))
    rows = sorted(firsts.values()) if is_long else range(len(first))
    known = first.transcripts.get(column, {})
    return replace(
        first,
        columns=first.columns._replace(ref=column, hyps={}),
        notices=[],
        ids=[first.ids[row] for row in rows] if first.ids else [],
        texts={column: [first.texts[column][row] for row in rows]},
        transcripts={column: {at: known[row] for at, row in enumerate(rows) if row in known}},
        fields=[first.fields[row] for row in rows],
    )


def take_draft_marks(corpus: Corpus) -> None:
    """A draft that was exported is still one, even if only some of its rows say so."""
    marks = (fields.get(DRAFT_FIELD) for fields in corpus.fields if DRAFT_FIELD in fields)
    if not any(str(mark).lower() in _TRUE for mark in marks):
        return
    corpus.draft = Draft()
    for row, fields in enumerate(corpus.fields):
        match fields.get(SETTLED_FIELD):
            case {"of": int(length), "spans": list(spans)} if length == len(corpus.refs[row]):
                corpus.draft.settled[row] = [(span[0], span[1]) for span in spans if _is_span(span)]
        corpus.fields[row] = without(fields, (DRAFT_FIELD, SETTLED_FIELD))


def _is_span(value: object) -> bool:
    return isinstance(value, list) and list(map(type, value)) == [int, int]
