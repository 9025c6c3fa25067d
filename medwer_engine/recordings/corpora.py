"""Reading a corpus with its recordings cut into rows, and the pairs that the protocol scores."""

from collections.abc import Sequence
from pathlib import Path

from medwer_engine import readers
from medwer_engine.corpus.corpus import Corpus, System
from medwer_engine.corpus.segment import text_of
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

    return resegment_corpus(corpus, jobs)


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
