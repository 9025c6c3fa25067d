"""Choosing among the alternatives of trn and STM, for each system."""

from collections.abc import Sequence

from medwer_engine.corpus.corpus import Corpus, Fields, System
from medwer_engine.corpus.segment import Recording, Segment, text_of
from medwer_engine.errors import InputError
from medwer_engine.readers.pairing.alternatives import (
    closest_reading,
    closest_readings,
    first_reading,
    has_markup,
)
from medwer_engine.readers.pairing.sides import InputSide, without

ALTERNATIVES_FIELD = "text_with_alternatives"
"""Where a table keeps them, beside their first reading."""
_FORMATS = ("trn", "stm")


def check_alternatives(ref: InputSide) -> None:
    """Refuses alternatives that do not parse, or that a row's text has been edited away from."""
    for row, text in _written(ref.table.format, ref.texts, ref.fields).items():
        try:
            reading = first_reading(text)
        except InputError as error:
            raise InputError(f"{ref.where(row)}: {error}") from None
        if text != ref.texts[row] and reading.split() != (ref.texts[row] or "").split():
            raise InputError(
                f"{ref.where(row)}: the text is not the first reading of {ALTERNATIVES_FIELD!r}; "
                "edit both alike, or remove that field"
            )


def choose_alternatives(corpus: Corpus, ref: InputSide, hyps: list[InputSide]) -> None:
    """Give the corpus each reference's first reading, and each system the closest one."""
    marked = corpus.alternatives = _written(ref.table.format, corpus.refs, corpus.fields)
    written = list(corpus.refs) if marked else corpus.refs
    for row, text in marked.items():
        if ALTERNATIVES_FIELD in corpus.fields[row]:
            corpus.fields[row] = without(corpus.fields[row], [ALTERNATIVES_FIELD])
        else:
            corpus.refs[row] = first_reading(text)
        written[row] = text
    for system, side in zip(corpus.systems, hyps, strict=True):
        if side.table.format in _FORMATS:
            _settle_hypotheses(system)
        if not marked:
            continue
        system.refs = list(corpus.refs)
        alone = set(marked)
        for name, turns in system.whole.items():
            rows = corpus.recordings[name]
            if not alone.isdisjoint(rows):
                alone.difference_update(rows)
                readings = closest_readings([written[row] for row in rows], text_of(turns))
                for row, reading in zip(rows, readings, strict=True):
                    system.refs[row] = reading
        for row in alone:
            system.refs[row] = closest_reading(written[row], system.hyps[row])


def _written(format_name: str, texts: Sequence[str | None], rows: list[Fields]) -> dict[int, str]:
    """By row, the references that have alternatives."""
    if format_name not in _FORMATS:
        texts = [fields.get(ALTERNATIVES_FIELD) for fields in rows] if any(rows) else []
    return {
        row: text for row, text in enumerate(texts) if isinstance(text, str) and has_markup(text)
    }


def _settle_hypotheses(system: System) -> None:
    """A recogniser is held to its first reading: `{ 5 / 50 }` must not be right either way."""
    for name, turns in system.whole.items():
        system.whole[name] = _as_heard(turns)
    for row, text in enumerate(system.hyps):
        if has_markup(text):
            known = system.turns.get(row)
            turns = _as_heard(known or [Segment(text)])
            system.hyps[row] = text_of(turns)
            if known:
                system.turns[row] = turns


def _as_heard(turns: Recording) -> Recording:
    try:
        texts = [first_reading(turn.text) for turn in turns]
    except InputError:  # A recogniser may write a brace; it then opens no alternatives.
        return turns
    return [turn._replace(text=text) for turn, text in zip(turns, texts, strict=True) if text]
