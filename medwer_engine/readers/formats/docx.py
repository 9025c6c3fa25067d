"""A Word document of one recording: lines of text, or a table with a turn in each row."""

import re
from collections.abc import Iterator

from medwer_engine.corpus.fields import END_FIELDS, SPEAKER_FIELDS, START_FIELDS, fields_called
from medwer_engine.corpus.segment import Segment, seconds
from medwer_engine.corpus.speakers import role_of
from medwer_engine.errors import InputError
from medwer_engine.readers.column_names import is_text_column
from medwer_engine.readers.formats.structure import refuse_structure
from medwer_engine.readers.records import Transcript
from medwer_engine.readers.source import InputFile
from medwer_engine.support.notices import Bearing, Notice
from medwer_engine.support.word import WordCell, WordTable, read_blocks
from medwer_engine.support.wording import counted

_SPEAKER = (*SPEAKER_FIELDS, "name", "who", "participant")
_START = (*START_FIELDS, "time", "timestamp", "timecode", "timespan")
_TEXT = ("dialogue", "dialog", "speech", "utterance", "content", "statement", "words")
_TIME = re.compile(r"\d[\d:.,]*")
_ROW_NUMBER = re.compile(r"\d*\.?")
_CUE = re.compile(r"^([\d:.]+) --> ([\d:.]+)$", re.MULTILINE)
_SENTENCE = re.compile(r"\w\w[.?!।。][\"”’']?$")


def read_docx(source: InputFile) -> Transcript | str:
    """The turns of its tables, if they have a header for them, and otherwise its lines."""
    turns: list[Segment] = []
    lines: list[str] = []
    for block in read_blocks(source.stream, source.name):
        if isinstance(block, str):
            lines += block.split("\n")
            continue
        header = next((at for at, row in enumerate(block) if _text_column(source, row)), len(block))
        lines += _row_lines(block[:header])
        if header < len(block):
            turns += _turns(source, block[header], block[header + 1 :])
    filled = [line.strip() for line in lines if line.strip()]
    if turns:
        said = sum(len(turn.text) for turn in turns)
        if any(map(_SENTENCE.search, filled)) or sum(map(len, filled)) > max(said, 500):
            raise InputError(
                f"{source.name}: delete the sentences outside its table of turns, "
                "or move them into it; they may be speech"
            )
        _note_passed_over(source, len(filled), "outside the table of turns")
        return Transcript(turns)
    if cues := _named_cues("\n".join(filled)):
        return Transcript(cues)
    # Meet puts Gemini's notes before the transcript, and marks each with a sign in any language.
    if filled and filled[0].startswith("📝"):
        start = next((at + 1 for at, line in enumerate(lines) if line.startswith("📖")), 0)
        _note_passed_over(source, start, "of meeting notes")
        lines = lines[start:]
    refuse_structure(source.name, [line for line in lines if line.strip()])
    return "\n".join(lines).strip()


def _named_cues(text: str) -> list[Segment]:
    """Teams' older layout: a line of times, a line with a name that recurs, and one of speech."""
    before, *parts = _CUE.split(text)
    cues = []
    for start, end, body in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        name, _, said = body.strip().rpartition("\n")
        if "\n" in name or name.endswith(("?", "!")):
            return []
        cues.append(Segment(said, name or None, seconds(start), seconds(end)))
    names = [cue.speaker for cue in cues if cue.speaker]
    # The first lines of captions seldom recur, and are speech.
    are_names = 2 * len(names) > len(cues) and 2 * len(set(names)) <= len(names)
    return cues if are_names and not before else []


def _note_passed_over(source: InputFile, count: int, which: str) -> None:
    if count:
        text = f"passed over {counted(count, 'line')} {which}."
        source.notices.append(Notice(text, Bearing.SCOPE, file=source.name))


def _row_lines(rows: WordTable) -> Iterator[str]:
    """A line for each row. A column that holds roles holds labels, so it gets their colon."""
    labels = {cell.columns for row in rows for cell in row[:-1] if role_of(cell.text)}
    for row in rows:
        yield "\t".join(
            text.removesuffix(":") + ":" if columns in labels else text
            for text, columns in row
            if text
        )


def _text_column(source: InputFile, row: list[WordCell]) -> WordCell | None:
    """The cell that heads the speech, if this row is the header of a table of turns."""
    found = [c for c in row if is_text_column(c.text, source.options) or _named([c], _TEXT)]
    if len(found) > 1 and all(len(cell.text.split()) <= 2 for cell in row):
        raise InputError(f"{source.name}: save its table as CSV or .xlsx; it has several texts")
    return found[0] if found and _named(row, (*_SPEAKER, *_START)) else None


def _named(header: list[WordCell], names: tuple[str, ...]) -> WordCell | None:
    cells = {cell.text: cell for cell in header}
    return next((cells[name] for name in fields_called(names, cells)), None)


def _turns(source: InputFile, header: list[WordCell], rows: WordTable) -> Iterator[Segment]:
    heads = [_named(header, names) for names in (_SPEAKER, _START, END_FIELDS)]
    text_head = _text_column(source, header)
    speaker = None
    unread = [cell for cell in header if cell not in (*heads, text_head)]
    for row in rows:
        spoken = _under(text_head, row)
        for head in unread if row != header else ():
            cells = (cell for cell in _under(head, row) if cell not in spoken)
            if any(not _ROW_NUMBER.fullmatch(cell.text) for cell in cells):
                raise InputError(
                    f"{source.name}: delete column {head.columns.start + 1} of its table, or move "
                    "its words into the speech; it is neither a speaker nor a time"
                )
        # A cell that is merged across the speech is speech.
        others = [cell for cell in row if cell not in spoken]
        label, start, end = (" ".join(c.text for c in _under(head, others)) for head in heads)
        speaker = label.strip(": ") or speaker
        times = [*map(seconds, _TIME.findall(f"{start} {end}" if start else "")), None, None]
        if row != header and (text := " ".join(cell.text for cell in spoken).strip()):
            yield Segment(text, speaker, times[0], times[1])


def _under(head: WordCell | None, row: list[WordCell]) -> list[WordCell]:
    own = head.columns if head else range(0)
    return [c for c in row if c.columns.start < own.stop and own.start < c.columns.stop]
