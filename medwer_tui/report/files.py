"""The inputs by name and hash. No path leaves the machine in a report."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from medwer_engine.corpus.corpus import Corpus
from medwer_engine.support.textfile import file_stamp, shown_path
from medwer_engine.support.wording import counted


class File(NamedTuple):
    name: str
    sha256: str | None
    """None where what was read cannot be read again: a pipe, or a file edited since."""


def input_files(corpus: Corpus) -> list[File]:
    """Files of one name are told apart by their folder's."""
    paths = [Path(source) for source in corpus.sources]
    uses = Counter(path.name for path in set(paths))
    files = []
    for source, path in zip(corpus.sources, paths, strict=True):
        folder = shown_path(path.absolute().parent.name)
        name = f"{folder}/" * (uses[path.name] > 1) + shown_path(path.name)
        if file_stamp(source) != corpus.stamps.get(source):
            files.append(File(f"{name} (changed since it was read)", None))
            continue
        digest = None if source == "-" else _sha256(path)
        files.append(File(name if digest or not name.isdigit() else "a pipe", digest))
    return files


def by_input(files: Sequence[File], corpus: Corpus) -> list[File]:
    """One for each input, the references first. A folder's files stand together."""
    remaining, merged = iter(files), []
    for path, read in corpus.inputs:
        own = list(islice(remaining, len(read)))
        folder = shown_path(Path(path).resolve().name)
        merged.append(own[0] if read == [path] else together(own, f" in {folder}/"))
    return merged


def together(files: Sequence[File], where: str = "") -> File:
    """Their hash is that of their hashes, sorted, one a line."""
    hashes = sorted(file.sha256 for file in files if file.sha256)
    is_known = len(hashes) == len(files)
    return File(counted(len(files), "file") + where, _of_lines(hashes) if is_known else None)


def _sha256(path: Path) -> str | None:
    try:
        if not path.is_file():
            return None
        with path.open("rb") as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()
    except OSError:
        return None


def _of_lines(lines: Sequence[str]) -> str:
    return hashlib.sha256("".join(f"{line}\n" for line in lines).encode()).hexdigest()
