"""One file of a folder: read as it would be alone, and taken for a recording."""

import re
from typing import NamedTuple

from medwer_engine.corpus.fields import TurnFields, field_text, has_repeats, recording_names
from medwer_engine.corpus.segment import Recording, Segment, in_order
from medwer_engine.errors import InputError
from medwer_engine.readers.column_names import fold, is_id_column, may_hold_text, names_systems
from medwer_engine.readers.columns import ColumnChooser, InputRole, Sample
from medwer_engine.readers.formats import FORMATS, read_records
from medwer_engine.readers.records import InputRow, Records, Transcript
from medwer_engine.readers.sniff import check_speech, choose_format
from medwer_engine.readers.source import ReadOptions, open_source
from medwer_engine.readers.table import InputTable, collect, read_milliseconds
from medwer_engine.support.notices import Notice

_DIGITS = re.compile(r"\d+")


class RecordingFile(NamedTuple):
    """A file's rows: one for its whole recording, or one for each segment."""

    path: str
    format: str
    is_whole: bool
    batches: list[Records]
    notices: list[Notice]
    has_ids: bool = False

    def turns(self) -> Recording:
        """What it says, with any speakers and times."""
        turns: list[Segment] = []
        for row in (row for records in self.batches for row in records.rows):
            if isinstance(text := row.get("text"), Transcript):
                turns += text.segments
            else:
                turns.append(TurnFields(row).turn(text or "", row))
        return turns


def read_recording(
    path: str, given: str | None, role: InputRole | None, options: ReadOptions
) -> RecordingFile:
    """Read a file in the `given` format, or in the one that it shows."""
    notices: list[Notice] = []
    with open_source(path, options, notices) as source:
        name = choose_format(source, "txt" if given == "lines" else given) or "txt"
        check_speech(source, name)
        batches = list(read_records(source, name))
    if FORMATS[name].shape in ("recording", "segments"):
        return RecordingFile(path, name, FORMATS[name].shape == "recording", batches, notices)
    rows = [row for records in batches for row in records.rows]
    if name == "json" and not _is_table(rows, options):
        return read_recording(path, "whisper", role, options)
    if not rows:
        return RecordingFile(path, name, True, [Records(source.name, [1], [{"text": ""}])], notices)
    lines = [line for records in batches for line in records.lines]
    role = role or own_role(Records(source.name, lines, rows), options)
    table = collect(path, name, batches, role, options, None, notices)
    rows = _segment_rows(table)
    file = RecordingFile(
        path, name, False, [Records(source.name, lines, rows)], notices, bool(table.ids)
    )
    if (
        name != "json"
        or (table.has_nulls and len(rows) > 1)
        or any(row["recording"] for row in rows)
    ):
        return file
    text = rows[0]["text"] if len(rows) == 1 else Transcript(in_order(file.turns()))
    return file._replace(is_whole=True, batches=[Records(source.name, [1], [{"text": text}])])


def _is_table(rows: list[InputRow], options: ReadOptions) -> bool:
    """Not an object of ids and texts, which here is as likely a job's settings or its status."""
    if not rows or (rows[0].keys() == {"id", "text"} and isinstance(rows[0]["id"], str)):
        return False
    return any(may_hold_text(name, options) for name in rows[0])


def _segment_rows(table: InputTable) -> list[InputRow]:
    """A table's rows as those of a file of segments."""
    (column, texts), *others = table.texts.items()
    names = table.field_names()
    if others:
        raise InputError(f"{table.name}: choose one system with --hyp-column; it holds several")
    if not _are_turns(table):
        raise InputError(
            f"{table.name}: name this file itself, or join such files into one; a table in a "
            "folder is one system's turns in order, and this holds other utterances or systems"
        )
    if not table.ids and read_milliseconds(table.fields, texts):
        table.note("'start' and 'end' are read as milliseconds.")
    recording = next((name for name in recording_names(names) if _divides(table, name)), None)
    described, rows = TurnFields(names), []
    unread = {"ignored", *table.chooser.texts, *table.chooser.unread_texts([column])}
    dropped = {n for n in names if fold(n) in unread or is_id_column(n, table.chooser.options)}
    dropped.update(filter(None, (described.speaker, described.start, described.end)))
    for at, (text, fields) in enumerate(zip(texts, table.fields, strict=True)):
        row = {name: value for name, value in fields.items() if name not in dropped}
        # The folder's other files may have other names for these.
        turn = described.turn("", fields)
        usual = {"speaker": turn.speaker, "start": turn.start, "end": turn.end}
        row |= {name: value for name, value in usual.items() if value is not None}
        row["text"] = table.transcripts[column].get(at, text)
        row["recording"] = field_text(fields.get(recording)) or None if recording else None
        rows.append(row)
    return rows


def _are_turns(table: InputTable) -> bool:
    """Whether the rows are one system's, and their times or ids give their order."""
    names = table.field_names()
    if any(names_systems(name) and _divides(table, name) for name in names):
        return False
    if len(set(map(TurnFields(names).start_of, table.fields))) > 1:
        return True
    # Ids that do more than number the turns name utterances, which must meet their own references.
    are_numbers = all(map(str.isdigit, table.ids)) or len(set(table.ids)) == 1
    is_talk = bool(TurnFields(names).speaker) and not table.is_keyed_by_path
    return (are_numbers or is_talk) and table.ids == sorted(table.ids, key=natural_order)


def _divides(table: InputTable, name: str) -> bool:
    values = {field_text(fields.get(name)) for fields in table.fields} - {""}
    return len(values) > 1 and has_repeats(table.fields, name)


def own_role(first: Records, options: ReadOptions) -> InputRole:
    """The side that a table holds, where no other input says. Of both, the references."""
    try:
        ColumnChooser(first.source, Sample(first.rows), options).choose("ref")
    except InputError:
        return "hyp"
    return "ref"


def natural_order(name: str) -> tuple[str, str]:
    """A key by which `v2` comes before `v10`."""
    return _DIGITS.sub(lambda digits: digits[0].zfill(20), name), name
