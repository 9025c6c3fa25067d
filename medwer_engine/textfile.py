"""Bytes to text, for every file that a user supplies."""

import os
from pathlib import Path

from medwer_engine.errors import InputError


def read_text(path: str | os.PathLike[str]) -> str:
    """The text of a file saved as UTF-8, UTF-16 or Windows-1252."""
    from charset_normalizer import from_bytes

    try:
        raw = Path(path).read_bytes()
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    best = from_bytes(raw, cp_isolation=["utf_8", "utf_16", "cp1252"]).best()
    if best is None:
        raise InputError(f"{path}: not a text file")
    return str(best)
