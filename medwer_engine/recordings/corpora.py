"""Reading a corpus with its recordings cut into rows, and the pairs that the protocol scores."""

from collections.abc import Mapping, MutableMapping, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any, TypeVar

from medwer_engine.corpus.corpus import Corpus, System
from medwer_engine.corpus.fields import RowTurns, speaker_key
from medwer_engine.corpus.segment import Recording, text_of
from medwer_engine.errors import InputError
from medwer_engine.readers import ReadOptions, frames
from medwer_engine.readers.load import load_tables
from medwer_engine.readers.read import check_request, pair_tables
from medwer_engine.support.notices import Notice, fold_alike

_Key = TypeVar("_Key")


def read_corpus(
    files: Sequence[Any] | str | Path | Any, options: ReadOptions | None = None, jobs: int = 1
) -> Corpus:
    """Read one file of pairs, or references and then each system's hypotheses.

    A path may be a file, a folder, a pipe, or `-` for standard input. A pandas DataFrame can
    stand for any file, and a dict of inputs names the systems.
    """
    if isinstance(files, str | PathLike) or frames.is_pandas(files, "DataFrame"):
        files = [files]
    if isinstance(files, Mapping):
        return read_named([(str(name), own) for name, own in files.items()], options, jobs)
    return read_named([(None, own) for own in files], options, jobs)


def read_named(
    inputs: Sequence[tuple[str | None, Any]], options: ReadOptions | None, jobs: int
) -> Corpus:
    """Read paths and DataFrames, each with the name for its one system or None."""
    options, paths, in_memory = options or ReadOptions(), [], {}
    for at, (name, given) in enumerate(inputs):
        if isinstance(given, str | PathLike):
            paths.append(str(given))
        elif frames.is_pandas(given, "DataFrame"):
            paths.append(label := name or _frame_name(at, len(inputs)))
            in_memory[at] = frames.numbered(frames.frame_rows(given, label), label)
        else:
            raise InputError(f"an input must be a path or a DataFrame, not {type(given).__name__}")
    check_request(paths, options)
    notices: list[Notice] = []
    tables = load_tables(paths, options, notices, in_memory=in_memory)
    if not all(table.ids or table.is_segmented for table in tables):
        frames.check_same_order(given for _, given in inputs)
    corpus, sides = pair_tables(list(tables), options, notices)
    for (name, _), table in zip(inputs, tables, strict=True):
        own = [at for at, side in enumerate(sides) if side.table is table]
        if name and len(own) == 1:
            corpus.systems[own[0]].name = name
    if len({system.name for system in corpus.systems}) < len(corpus.systems):
        raise InputError("two systems have one name; give each input a name of its own")
    corpus.notices = fold_alike(corpus.notices)
    return cut_into_rows(corpus, jobs)


def _frame_name(place: int, count: int) -> str:
    if place == 0:
        return "refs" if count > 1 else "table"
    return f"hyps{place}" if count > 2 else "hyps"


def read_columns(
    refs: Any, hyps: Mapping[str, Any], fields: Any, options: ReadOptions | None, jobs: int
) -> Corpus:
    """Read parallel columns, such as pandas Series, as the one table that they make."""
    columns = {f"hyp {number}": texts for number, texts in enumerate(hyps.values(), 1)}
    rows = frames.numbered(frames.joined_rows(refs, columns, fields), "table")
    options = replace(options or ReadOptions(), ref_column="ref", hyp_columns=tuple(columns))
    notices: list[Notice] = []
    tables = load_tables(["table"], options, notices, in_memory={0: rows})
    corpus, _ = pair_tables(tables, options, notices)
    # A field such as `model` may have divided the rows among more systems.
    if len(corpus.systems) == len(hyps):
        for system, name in zip(corpus.systems, hyps, strict=True):
            system.name = str(name)
    corpus.notices = fold_alike(corpus.notices)
    return cut_into_rows(corpus, jobs)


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
