"""Choosing among the alternatives of trn and STM, for each system."""

from medwer_engine.errors import InputError
from medwer_engine.readers.joining.alternatives import (
    closest_reading,
    closest_readings,
    first_reading,
    has_markup,
    parse,
)
from medwer_engine.readers.joining.sides import Transcripts
from medwer_engine.transcript.corpus import Corpus, System
from medwer_engine.transcript.recording import Recording, Turn, text_of

_FORMATS = ("trn", "stm")


def check_alternatives(ref: Transcripts) -> None:
    for row, text in enumerate(ref.texts if ref.table.format in _FORMATS else ()):
        if text and has_markup(text):
            try:
                parse(text)
            except InputError as error:
                raise InputError(f"{ref.where(row)}: {error}") from None


def choose_alternatives(corpus: Corpus, ref: Transcripts, hyps: list[Transcripts]) -> None:
    marked = set()
    if ref.table.format in _FORMATS:
        marked = {row for row, text in enumerate(corpus.refs) if has_markup(text)}
    written = list(corpus.refs) if marked else corpus.refs
    for row in marked:
        corpus.refs[row] = first_reading(written[row])
    for system, side in zip(corpus.systems, hyps, strict=True):
        if side.table.format in _FORMATS:
            _settle_hypotheses(corpus, system)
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


def _settle_hypotheses(corpus: Corpus, system: System) -> None:
    for name, turns in system.whole.items():
        ref = " ".join(corpus.refs[row] for row in corpus.recordings[name])
        system.whole[name] = _as_heard(turns, ref)
    for row, text in enumerate(system.hyps):
        if has_markup(text):
            known = system.turns.get(row)
            turns = _as_heard(known or [Turn(text)], corpus.refs[row])
            system.hyps[row] = text_of(turns)
            if known:
                system.turns[row] = turns


def _as_heard(turns: Recording, ref: str) -> Recording:
    if not any(has_markup(turn.text) for turn in turns):
        return turns
    try:
        texts = closest_readings([turn.text for turn in turns], ref)
    except InputError:  # A recogniser may write a brace; it then opens no alternatives.
        return turns
    return [turn._replace(text=text) for turn, text in zip(turns, texts, strict=True) if text]
