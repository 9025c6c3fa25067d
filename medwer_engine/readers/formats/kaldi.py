"""Kaldi text: `id words`, an id alone being an empty utterance."""

from collections.abc import Iterator

from medwer_engine.readers.records import InputRow, Records, batched
from medwer_engine.readers.source import Source


def read(source: Source) -> Iterator[Records]:
    return batched(source.name, _rows(source))


def _rows(source: Source) -> Iterator[tuple[int, InputRow]]:
    for number, line in enumerate(source.lines(), 1):
        if parts := line.split(None, 1):
            yield number, {"id": parts[0], "text": parts[1] if len(parts) > 1 else ""}
