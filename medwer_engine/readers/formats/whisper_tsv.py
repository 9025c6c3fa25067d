"""Whisper's TSV: `start`, `end` in milliseconds and `text`, of one recording."""

from collections.abc import Iterator

from medwer_engine.corpus.segment import Segment, in_order, seconds
from medwer_engine.errors import InputError
from medwer_engine.readers.records import Records, Spoken
from medwer_engine.readers.source import Source


def read(source: Source) -> Iterator[Records]:
    turns = []
    for number, line in enumerate(source.lines(), 1):
        if line.lower().split() in ([], ["start", "end", "text"]):
            continue
        first, last, text = [*line.split("\t", 2), "", ""][:3]
        start, end = seconds(first, 1000), seconds(last, 1000)
        if start is None or end is None:
            raise InputError(f"{source.name}:{number}: not Whisper's `start`, `end` and `text`")
        turns.append(Segment(text.strip(), None, start, end))
    yield Records(source.name, [1], [{"text": Spoken(in_order(turns))}])
