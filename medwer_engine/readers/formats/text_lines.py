"""Small formats of plain text, most of them with an utterance or a word to a line."""

import re
from collections.abc import Iterator

from medwer_engine.corpus.segment import Segment, in_order, seconds
from medwer_engine.readers.formats.printed_lists import printed_strings
from medwer_engine.readers.formats.words import parse_segment, turns_of
from medwer_engine.readers.records import InputRow, NumberedRows, Records, Transcript, batched
from medwer_engine.readers.source import InputFile, split_lines


def read_txt(source: InputFile) -> str:
    """A text file that is one recording."""
    return source.text().strip()


def read_lines(source: InputFile) -> Iterator[Records]:
    """Plain lines: one utterance a line, an empty line being an empty utterance."""
    first = 1
    for lines in map(split_lines, source.blocks()):
        rows = [{"text": line} for line in lines]
        yield Records(source.name, range(first, first + len(rows)), rows)
        first += len(rows)


def read_kaldi(source: InputFile) -> Iterator[Records]:
    """Kaldi text: `id words`, an id alone being an empty utterance."""
    lines = ((number, line.split(None, 1)) for number, line in source.filled_lines())
    rows = ((number, {"id": parts[0], "text": "".join(parts[1:])}) for number, parts in lines)
    return batched(source.name, rows)


ICEFALL_LINE = re.compile(r"(\S+):\s+(ref|hyp|timestamp_ref|timestamp_hyp)=(.*)")


def read_icefall(source: InputFile) -> Iterator[Records]:
    """icefall's `recogs-*.txt`: `id:<TAB>ref=[words]`, then `id:<TAB>hyp=[words]`."""
    return batched(source.name, _icefall_rows(source))


def _icefall_rows(source: InputFile) -> NumberedRows:
    first = 0
    row: InputRow = {}
    for number, line in source.filled_lines():
        parts = ICEFALL_LINE.fullmatch(line.strip())
        if parts is None:
            raise source.error(number, "not icefall's `id: ref=` or `id: hyp=`")
        key, side, text = parts.groups()
        if side.startswith("timestamp"):
            continue
        if row.get("id") != key or side in row:
            if row:
                yield first, row
            first, row = number, {"id": key}
        words = printed_strings(text)
        if words is None and text.startswith(("['", '["')):
            raise source.error(number, "the list of words is cut off")
        row[side] = text if words is None else " ".join(words)
    if row:
        yield first, row


def read_whisper_tsv(source: InputFile) -> Transcript:
    """Whisper's TSV: `start`, `end` in milliseconds and `text`, of one recording."""
    turns = []
    for number, line in enumerate(source.lines(), 1):
        if line.lower().split() in ([], ["start", "end", "text"]):
            continue
        first, last, text = [*line.split("\t", 2), "", ""][:3]
        start, end = seconds(first, 1000), seconds(last, 1000)
        if start is None or end is None:
            raise source.error(number, "not Whisper's `start`, `end` and `text`")
        turns.append(Segment(text.strip(), None, start, end))
    return Transcript(in_order(turns))


def read_nlp(source: InputFile) -> Transcript:
    """Rev's NLP: one token a line, under `token|speaker|ts|endTs|punctuation|...`."""
    names: list[str] = []
    words = []
    for number, line in enumerate(source.lines(), 1):
        if not line.strip("| \t"):
            continue
        cells = [cell.strip() for cell in line.split("|")]
        if not names and "token" in (header := [cell.lower() for cell in cells]):
            names = header
        elif len(cells) != len(names):
            raise source.error(
                number,
                "not Rev's nlp: expected a cell for each name "
                "in a header such as token|speaker|ts|endTs|punctuation",
            )
        elif [cell.lower() for cell in cells] != names:
            row = dict(zip(names, cells, strict=True))
            text = row.get("prepunctuation", "") + row["token"] + row.get("punctuation", "")
            times = row.get("ts"), row.get("endts")
            words.append(parse_segment(text, *times, row.get("confidence"), row.get("speaker")))
    return Transcript(turns_of(words))
