"""Writes an output whole or not at all, and never over an input."""

import os
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from medwer_engine.errors import InputError


def check_output(path: Path, inputs: Iterable[str | Path]) -> None:
    """Refuses a path that cannot be written, so that nobody waits for a result to learn it."""
    if path.is_dir():
        raise InputError(f"{path}: is a folder; name a file to write")
    if not path.parent.is_dir():
        raise InputError(f"{path}: cannot be written: there is no folder {path.parent}")
    if not os.access(path if path.exists() else path.parent, os.W_OK):
        raise InputError(f"{path}: cannot be written: permission denied")
    for source in map(Path, inputs):
        if source.resolve() == path.resolve() or (
            path.exists() and source.exists() and path.samefile(source)
        ):
            raise InputError(f"{path}: is an input, and inputs are never overwritten")


@contextmanager
def replace_file(path: Path) -> Iterator[TextIO]:
    """The new file is readable by its owner alone, since it holds transcripts."""
    draft = None
    try:
        target = path.resolve()
        if target.exists() and not target.is_file():
            raise InputError(f"{path}: is not a regular file")
        handle, name = tempfile.mkstemp(dir=target.parent, prefix=".medwer-", suffix=".part")
        draft = Path(name)
        with os.fdopen(handle, "w", encoding="utf-8", newline="") as stream:
            yield stream
            stream.flush()
            os.fsync(handle)
        draft.replace(target)
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror}") from None
    finally:
        if draft:
            draft.unlink(missing_ok=True)


def write_file(path: Path, text: str) -> None:
    """Writes the text through `replace_file`."""
    with replace_file(path) as stream:
        stream.write(text)
