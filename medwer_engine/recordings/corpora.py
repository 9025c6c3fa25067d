"""Reading a corpus with its recordings cut into rows, and the pairs that the protocol scores."""

from collections.abc import Mapping, MutableMapping, Sequence
from pathlib import Path
from typing import Any, TypeVar

from medwer_engine import readers
from medwer_engine.corpus.corpus import Corpus, System
from medwer_engine.corpus.fields import RowTurns, speaker_key
from medwer_engine.corpus.segment import Recording, text_of
from medwer_engine.readers import ReadOptions

_Key = TypeVar("_Key")


def read_corpus(
    files: Sequence[str | Path] | str | Path, options: ReadOptions | None = None, jobs: int = 1
) -> Corpus:
    """Read one file of pairs, or references and then each system's hypotheses.

    A path may be a file, a folder, a pipe, or `-` for standard input.
    """
    return cut_into_rows(readers.pair_inputs(files, options or ReadOptions()), jobs)


def cut_into_rows(corpus: Corpus, jobs: int) -> Corpus:
    """Gives each row of a paired corpus its words from the hypotheses that came whole."""
    if not corpus.turns and not any(system.whole for system in corpus.systems):
        return corpus
    from medwer_engine.recordings.resegment import resegment_corpus

    _unify_speakers(corpus.turns)
    for system in corpus.systems:
        _unify_speakers(system.turns)
        _unify_speakers(system.whole)
    resegment_corpus(corpus, jobs)
    # A draft's speakers are one system's guess, so they can test no system's.
    for system in corpus.systems if corpus.draft else ():
        system.turns, system.whole = _unlabelled(system.turns), _unlabelled(system.whole)
    return corpus


def _unlabelled(side: Mapping[_Key, Recording]) -> dict[_Key, Recording]:
    return {key: [turn._replace(speaker=None) for turn in turns] for key, turns in side.items()}


def _unify_speakers(side: MutableMapping[Any, Recording]) -> None:
    """Give each speaker the first spelling of their name."""
    if isinstance(side, RowTurns):
        names = side.speakers()
    else:
        names = [turn.speaker for turns in side.values() for turn in turns]
    first: dict[str, str] = {}
    usual = {n: first.setdefault(speaker_key(n), n) for n in dict.fromkeys(names) if n}
    if len(first) < len(usual):
        for key, turns in list(side.items()):
            side[key] = [turn._replace(speaker=usual.get(turn.speaker or "")) for turn in turns]


def protocol_pairs(corpus: Corpus, system: System) -> tuple[list[str], list[str]]:
    """What the protocol scores: each recording that came whole, and every other row."""
    if not system.whole:
        return system.refs, system.hyps
    turns = [corpus.recordings[name] for name in system.whole]
    alone = sorted(set(range(len(corpus))).difference(*turns))
    return (
        [" ".join([system.refs[row] for row in rows]) for rows in [*turns, *zip(alone)]],
        [*map(text_of, system.whole.values()), *(system.hyps[row] for row in alone)],
    )
