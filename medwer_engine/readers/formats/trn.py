"""sclite's trn: `words (id)`. The text keeps its markup until both sides are known."""

import re
from collections.abc import Iterator

from medwer_engine.errors import InputError
from medwer_engine.readers.formats.nist import COMMENT
from medwer_engine.readers.records import InputRow, Records, batched
from medwer_engine.readers.source import Source

# Some decoders put their score after the id.
_ID = re.compile(r"\s*([^\s()]+)(?:\s+-?\d+(?:\.\d+)?)?\s*\)\s*")


def read(source: Source) -> Iterator[Records]:
    return batched(source.name, _rows(source))


def split_id(line: str) -> tuple[str, str] | None:
    """The text and the id, if the line ends with one."""
    text, bracket, rest = line.rpartition("(")
    match = _ID.fullmatch(rest) if bracket else None
    return (text.strip(), match[1]) if match else None


def _rows(source: Source) -> Iterator[tuple[int, InputRow]]:
    for number, line in enumerate(source.lines(), 1):
        if not line.strip() or line.startswith(COMMENT):
            continue
        parts = split_id(line)
        if parts is None:
            raise InputError(
                f"{source.name}:{number}: the line does not end with an (id), as trn lines do; "
                "if the file is not trn, name its format with --format"
            )
        text, key = parts
        yield number, {"id": key, "text": text}
