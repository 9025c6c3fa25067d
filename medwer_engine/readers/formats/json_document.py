"""Files that are one JSON document: a table, a recogniser's response, or SegLST."""

from collections.abc import Iterator
from typing import Any

from medwer_engine.corpus.fields import (
    field_text,
)
from medwer_engine.readers.column_names import (
    is_id_column,
    is_text_column,
    may_hold_text,
)
from medwer_engine.readers.formats.json_rows import (
    are_clips,
    are_table_rows,
    refuse_other_tools,
    table_or_recording,
)
from medwer_engine.readers.formats.json_runs import find_transcript, refuse_failed
from medwer_engine.readers.formats.jsonl import JsonScanner, may_be_stream
from medwer_engine.readers.formats.printed_lists import printed_turns
from medwer_engine.readers.formats.segment_lists import described
from medwer_engine.readers.formats.vendors import response
from medwer_engine.readers.formats.words import parse_segment
from medwer_engine.readers.records import (
    BATCH_ROWS,
    InputRow,
    NumberedRows,
    Records,
    SegmentLine,
    Transcript,
    UnknownLayoutError,
    batched,
)
from medwer_engine.readers.source import InputFile, ReadOptions


def read_json(source: InputFile) -> Iterator[Records]:
    """A table, as an array, objects in a row or an object of ids or of columns; or a recording."""
    text = source.text()
    scanner = JsonScanner(source.name, text)
    rows: list[tuple[int, InputRow]] = []
    while not scanner.at_end():
        rows += _array_rows(scanner) if scanner.take("[") else [(scanner.line, scanner.row())]
    if len(rows) == 1 and text.lstrip().startswith("{"):
        line, document = rows[0]
        rows = [(line, row) for row in _lone_object(source, document, may_be_stream(text))]
    else:
        rows = table_or_recording(source, rows, may_be_stream(text))
    return batched(source.name, rows)


def _array_rows(scanner: JsonScanner) -> NumberedRows:
    # Row by row, which gives each its line and never holds the interpreter for long.
    closed = scanner.take("]")
    while not closed:
        yield scanner.line, scanner.row()
        closed = scanner.take("]")
        if not closed and not scanner.take(","):
            cause = "it is cut off" if scanner.at_end() else "expecting ',' or ']'"
            raise scanner.fault(f"invalid JSON: {cause}")


def _lone_object(source: InputFile, document: InputRow, is_stream: bool) -> list[InputRow]:
    """The rows of a file that is a single object."""
    name, options = source.name, source.options
    refuse_other_tools(source, document)
    if (text := response(source, document)) is not None:
        # Whisper's has a language. What a vendor's has, an `id` above all, is about the job.
        rest = document.items() if "segments" in document else ()
        return [{k: v for k, v in rest if not isinstance(v, list | dict)} | {"text": text}]
    rows = _unpacked(document, options)
    if not _holds_table(source, document, rows, is_stream):
        found = find_transcript(source, document, is_stream)
        has_text = any(isinstance(row.get(k), str) for row in rows for k in ("text", "transcript"))
        if isinstance(found, Transcript) or (found is not None and not has_text):
            return [{"text": found}]
    texts = [
        (column, value)
        for row in rows[:BATCH_ROWS]
        for column, value in row.items()
        if value is None or isinstance(value, str) or printed_turns(value) is not None
    ]
    is_table = len(rows) > 1 and any(isinstance(value, str) and " " in value for _, value in texts)
    if rows and not is_table and not any(may_hold_text(column, options) for column, _ in texts):
        raise UnknownLayoutError(name)
    return rows


def _holds_table(
    source: InputFile, document: InputRow, rows: list[InputRow], is_stream: bool
) -> bool:
    if rows == [document]:
        return are_clips(source, rows)
    if len(rows) < 2 or not are_table_rows(source, rows, is_stream):
        return False
    if any(isinstance(value, list) for value in document.values()):
        refuse_failed(source.name, document)
    # An object of ids has a text for each. A response has one, beside facts about it.
    with_text = sum(any(may_hold_text(key, source.options) for key in row) for row in rows)
    return 2 * with_text > len(rows)


def _unpacked(document: InputRow, options: ReadOptions) -> list[InputRow]:
    # Only a sure name: an id such as `ref_001` is a key too.
    names = [name for name in document if not any(map(str.isdigit, name))]
    is_row = any(is_text_column(name, options) or is_id_column(name, options) for name in names)
    if is_row and (by_column := _by_column(document)):
        return by_column
    keyed = [value for name, value in document.items() if _is_keyed(name, value, options)]
    if len(keyed) == 1 and not isinstance(document.get("text"), str):
        return _unpacked(keyed[0], options)
    if is_row:
        return [document]
    match document:
        case {"columns": [*header], "data": [*rows]} if _fit(header, rows):
            return [dict(zip(header, row, strict=True)) for row in rows]
    if all(isinstance(value, str | None) for value in document.values()):
        return [{"id": key, "text": text} for key, text in document.items()]
    if all(isinstance(value, dict) for value in document.values()):
        return [{"id": key, **row} for key, row in document.items()]
    arrays = [value for value in document.values() if isinstance(value, list)]
    if len(arrays) == 1 and all(isinstance(row, dict) for row in arrays[0]):
        return arrays[0]
    return [document]


def _is_keyed(name: str, value: object, options: ReadOptions) -> bool:
    """Whether this entry of a wrapper holds a result for each of several ids."""
    if not isinstance(value, dict) or len(value) < 2 or "text" in described(value):
        return False
    if all(isinstance(row, dict) for row in value.values()):
        return all(any(is_text_column(key, options) for key in row) for row in value.values())
    return may_hold_text(name, options) and all(isinstance(v, str | None) for v in value.values())


def _by_column(document: InputRow) -> list[InputRow]:
    """The rows of a table saved column by column, as pandas and Hugging Face's datasets do."""
    columns = list(document.values())
    if all(isinstance(column, dict) and column.keys() == columns[0].keys() for column in columns):
        return [{name: document[name][key] for name in document} for key in columns[0]]
    if all(isinstance(column, list) and len(column) == len(columns[0]) for column in columns):
        return [dict(zip(document, row, strict=True)) for row in zip(*columns, strict=True)]
    return []


def _fit(names: list[object], rows: list[object]) -> bool:
    """Whether these are the parts of pandas' `orient="split"`."""
    return len({name for name in names if isinstance(name, str)}) == len(names) and all(
        isinstance(row, list) and len(row) == len(names) for row in rows
    )


def read_response(source: InputFile) -> Transcript | str | None:
    """A recogniser's JSON for one recording. None is a text that is null."""
    text = source.text()
    scanner = JsonScanner(source.name, text)
    values = [scanner.value()]
    while not scanner.at_end():
        values.append(scanner.value())
    document: Any = values if len(values) > 1 else values[0]
    if transcript := response(source, document):
        return transcript
    is_stream = may_be_stream(text)
    if isinstance(document, list) and document and all(isinstance(row, dict) for row in document):
        if are_clips(source, document):
            raise UnknownLayoutError(source.name)
        has_ids = any(is_id_column(name, source.options) for name in document[0])
        is_stream |= len(values) > 1 and not has_ids
    refuse_other_tools(source, document)
    found = find_transcript(source, document, is_stream)
    if found is None and not (isinstance(document, dict) and document.get("text", "") is None):
        raise UnknownLayoutError(source.name)
    return found


_SEGLST_KEYS = ("session_id", "speaker", "start_time", "end_time", "words")
_RESERVED = ("id", "text", "recording", "start", "end", "ignored")


def read_seglst(source: InputFile) -> Iterator[SegmentLine]:
    """meeteval's SegLST: objects of `session_id`, `speaker`, `start_time`, `end_time`, `words`."""
    scanner = JsonScanner(source.name, source.text())
    while not scanner.at_end():
        rows = _array_rows(scanner) if scanner.take("[") else [(scanner.line, scanner.row())]
        for line, row in rows:
            session, speaker, start, end, words = map(row.get, _SEGLST_KEYS)
            if not isinstance(words, str):
                raise source.error(line, "the segment has no text in 'words'")
            segment = parse_segment(words.strip(), start, end, speaker=speaker)
            others = {name: row[name] for name in row if name not in (*_SEGLST_KEYS, *_RESERVED)}
            yield SegmentLine(line, segment, field_text(session) or None, others)
