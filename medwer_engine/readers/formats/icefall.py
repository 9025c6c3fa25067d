"""icefall's `recogs-*.txt`: `id:<TAB>ref=[words]`, then `id:<TAB>hyp=[words]`."""

import re
from collections.abc import Iterator

from medwer_engine.errors import InputError
from medwer_engine.readers.formats.printed_lists import printed_strings
from medwer_engine.readers.records import InputRow, Records, batched
from medwer_engine.readers.source import Source

LINE = re.compile(r"(\S+):\s+(ref|hyp|timestamp_ref|timestamp_hyp)=(.*)")


def read(source: Source) -> Iterator[Records]:
    return batched(source.name, _rows(source))


def _rows(source: Source) -> Iterator[tuple[int, InputRow]]:
    first = 0
    row: InputRow = {}
    for number, line in enumerate(source.lines(), 1):
        if not line.strip():
            continue
        parts = LINE.fullmatch(line.strip())
        if parts is None:
            raise InputError(f"{source.name}:{number}: not icefall's `id: ref=` or `id: hyp=`")
        key, side, text = parts.groups()
        if side.startswith("timestamp"):
            continue
        if row.get("id") != key or side in row:
            if row:
                yield first, row
            first, row = number, {"id": key}
        words = printed_strings(text)
        if words is None and text.startswith(("['", '["')):
            raise InputError(f"{source.name}:{number}: the list of words is cut off")
        row[side] = text if words is None else " ".join(words)
    if row:
        yield first, row
