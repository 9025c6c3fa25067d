"""Finds a row's audio file, by its fields or else by its name."""

import filecmp
import os
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

import numpy as np

from medwer_engine.corpus.corpus import Corpus, Fields
from medwer_engine.corpus.fields import AUDIO_FIELDS, AUDIO_SUFFIXES, PATH_FIELDS, fields_called
from medwer_engine.errors import InputError
from medwer_engine.evaluation.evaluation import Evaluation

_FIELDS = (*AUDIO_FIELDS, "audio_path", "audio_file", *PATH_FIELDS)


class AudioFile(NamedTuple):
    """A file, with all the rows that it holds, in order."""

    path: Path
    rows: Sequence[int]
    fields: Fields
    """Of the row that was asked for."""


def find_audio(evaluation: Evaluation, row: int, system: int | None = None) -> AudioFile:
    """A row's file. Raises InputError if there is none, or if it could be another."""
    corpus = evaluation.corpus
    recording, rows = evaluation.recording_of(row)
    own = corpus.row_fields(system or 0, row)
    names = [(recording, rows), (corpus.ids[row], [row])]
    for number in sorted(range(len(corpus.systems)), key=lambda number: number != system):
        fields = corpus.row_fields(number, row)
        for name in fields_called(_FIELDS, corpus.fields[row]) + fields_called(_FIELDS, fields):
            value = fields[name].get("path") if isinstance(fields[name], dict) else fields[name]
            if not isinstance(value, str) or not value:
                continue
            index = evaluation.field(name, number)
            sharing: Sequence[int] = np.flatnonzero(index.codes == index.codes[row]).tolist()
            sharing = rows if set(sharing) == set(rows) else sharing
            if _is_audio(value) or (name in AUDIO_FIELDS and _at_path(corpus, value)):
                return AudioFile(_named_file(corpus, value, index.values), sharing, fields)
            if PureWindowsPath(value).name == value:
                names.append((value, sharing))
    if len(rows) == len(corpus):
        names += [(Path(source).stem, rows) for source in corpus.sources]
    for label, held in names:
        if label and _is_audio(label):
            return AudioFile(
                _named_file(corpus, label, [*corpus.recordings, *corpus.ids]), held, own
            )
        if label and (path := _by_stem(corpus, label)):
            if label.isdigit() and corpus.ids[0] == "1" and _by_stem(corpus, "0"):
                raise InputError("The audio files count from 0 and the rows from 1; give them ids.")
            return AudioFile(path, held, own)
    raise InputError(
        f"No audio file is named {recording or corpus.ids[row]}. "
        "Put it beside the transcripts, or name its folder with --audio."
    )


def _is_audio(name: str) -> bool:
    return name.lower().endswith(AUDIO_SUFFIXES)


def _named_file(corpus: Corpus, named: str, others: Iterable[str]) -> Path:
    """The file at a path. One that has moved is found by its stem, if no other path has that."""
    if path := _at_path(corpus, named):
        return path
    stem = PureWindowsPath(named).stem
    if path := _by_stem(corpus, stem):
        ending = f"{stem.casefold()}."
        alike = {other.casefold() for other in others if ending in other.casefold()}
        if sum(PureWindowsPath(other).stem == stem.casefold() for other in alike) <= 1:
            return path
        raise InputError(f"There is no file at {named}, and {path} may be another row's.")
    raise InputError(f"There is no local audio file at {named}. Name its folder with --audio.")


def _at_path(corpus: Corpus, named: str) -> Path | None:
    if named.startswith(("//", "\\\\")):  # Even looking would reach another machine.
        return None
    for roots in [corpus.audio_folder], [corpus.audio_root], _input_folders(corpus):
        # An absolute path cannot be taken for an option or a URL.
        paths = (Path(root, named).absolute() for root in roots if root is not None)
        if path := _only(list(filter(os.path.isfile, paths))):
            return path
    return None


def _by_stem(corpus: Corpus, stem: str) -> Path | None:
    given = _tree(Path(corpus.audio_folder).absolute()) if corpus.audio_folder else []
    for folders in given, _input_folders(corpus):
        paths = [path for folder in folders for path in _listing(folder)[0].get(_key(stem), ())]
        if path := _only([path for path in paths if path.stem == stem] or paths):
            return path
    return None


def _only(paths: Sequence[Path]) -> Path | None:
    """The first, unless another differs from it."""
    for other in paths[1:]:
        try:
            is_copy = other.samefile(paths[0]) or filecmp.cmp(other, paths[0], shallow=False)
        except OSError:
            is_copy = False
        if not is_copy:
            raise InputError(
                f"Two files could be this audio: {paths[0]} and {other}. "
                "Move one away, or name a folder with only the right one with --audio."
            )
    return paths[0] if paths else None


def _input_folders(corpus: Corpus) -> list[Path]:
    paths = [Path(path).absolute() for path, _ in corpus.inputs if path != "-"]
    inside = [path for path in paths if path.is_dir()]
    return list(dict.fromkeys([*inside, *(path.parent for path in paths)]))


def _tree(folder: Path) -> list[Path]:
    return [folder, *(below for child in _listing(folder)[1] for below in _tree(child))]


def _key(stem: str) -> str:
    return unicodedata.normalize("NFC", stem).casefold()


def _listing(folder: Path) -> tuple[dict[str, list[Path]], list[Path]]:
    """A folder's audio files by stem, and its folders."""
    try:
        return _listed(folder, folder.stat().st_mtime_ns)
    except OSError:
        return {}, []


@lru_cache(maxsize=4096)
def _listed(folder: Path, _changed: int) -> tuple[dict[str, list[Path]], list[Path]]:
    files: dict[str, list[Path]] = {}
    folders = []
    for path in sorted(folder.glob("[!.]*")):
        if _is_audio(path.name) and path.is_file():
            files.setdefault(_key(path.stem), []).append(path)
        elif path.is_dir() and not path.is_symlink():
            folders.append(path)
    return files, folders
