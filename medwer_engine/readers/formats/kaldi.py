"""Kaldi text: `id words`, an id alone being an empty utterance."""

from collections.abc import Iterator

from medwer_engine.readers.records import Records, Row, batched
from medwer_engine.readers.source import Source


def read(source: Source) -> Iterator[Records]:
    return batched(source.name, _rows(source))


def _rows(source: Source) -> Iterator[tuple[int, Row]]:
    for number, line in enumerate(source.lines(), 1):
        if parts := line.split(None, 1):
            yield number, {"id": parts[0], "text": parts[1] if len(parts) > 1 else ""}
