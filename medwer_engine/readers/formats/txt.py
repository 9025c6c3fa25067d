"""A text file that is one recording."""

from collections.abc import Iterator

from medwer_engine.readers.records import Records
from medwer_engine.readers.source import Source


def read(source: Source) -> Iterator[Records]:
    yield Records(source.name, [1], [{"text": source.text().strip()}])
