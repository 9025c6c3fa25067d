"""meeteval's SegLST: an array of `session_id`, `speaker`, `start_time`, `end_time`, `words`."""

from collections.abc import Iterator

from medwer_engine.corpus.fields import field_text
from medwer_engine.corpus.segment import Segment, seconds
from medwer_engine.errors import InputError
from medwer_engine.readers.formats.json_document import array_rows
from medwer_engine.readers.formats.strict_json import Scanner
from medwer_engine.readers.records import InputRow, Records, batched, segment
from medwer_engine.readers.source import Source

_TAKEN = ("session_id", "speaker", "start_time", "end_time", "words")
_RESERVED = ("id", "text", "recording", "start", "end", "ignored")


def read(source: Source) -> Iterator[Records]:
    return batched(source.name, _rows(Scanner(source.name, source.text())))


def _rows(scanner: Scanner) -> Iterator[tuple[int, InputRow]]:
    while not scanner.at_end():
        rows = array_rows(scanner) if scanner.take("[") else [(scanner.line, scanner.row())]
        for line, row in rows:
            session, speaker, start, end, words = map(row.get, _TAKEN)
            if not isinstance(words, str):
                raise InputError(f"{scanner.source}:{line}: the segment has no text in 'words'")
            turn = Segment(words.strip(), field_text(speaker) or None, seconds(start), seconds(end))
            others = {name: row[name] for name in row if name not in (*_TAKEN, *_RESERVED)}
            yield line, segment(turn, field_text(session) or None) | others
