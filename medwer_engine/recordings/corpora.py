"""Reading a corpus with its recordings cut into rows, and the pairs that the protocol scores."""

from collections.abc import MutableMapping, Sequence
from pathlib import Path
from typing import Any

from medwer_engine import readers
from medwer_engine.corpus.corpus import Corpus, System
from medwer_engine.corpus.fields import RowTurns, speaker_key
from medwer_engine.corpus.segment import Recording, text_of
from medwer_engine.readers import ReadOptions


def read_corpus(
    files: Sequence[str | Path] | str | Path, options: ReadOptions | None = None, jobs: int = 1
) -> Corpus:
    """Read one file of pairs, or references and then each system's hypotheses.

    A path may be a file, a folder, a pipe, or `-` for standard input.
    """
    corpus = readers.pair_inputs(files, options or ReadOptions())
    if not corpus.turns and not any(system.whole for system in corpus.systems):
        return corpus
    from medwer_engine.recordings.resegment import resegment_corpus

    _unify_speakers(corpus.turns)
    for system in corpus.systems:
        _unify_speakers(system.turns)
        _unify_speakers(system.whole)
    return resegment_corpus(corpus, jobs)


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
