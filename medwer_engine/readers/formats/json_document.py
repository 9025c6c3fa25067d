"""Files that are one JSON document: a table, a recogniser's response, or SegLST."""

from collections.abc import Iterator

from medwer_engine.corpus.fields import field_text
from medwer_engine.corpus.segment import in_order
from medwer_engine.readers.column_names import is_id_column, is_text_column, may_hold_text
from medwer_engine.readers.formats.jsonl import JsonScanner
from medwer_engine.readers.formats.printed_lists import printed_turns
from medwer_engine.readers.formats.segment_lists import listed_turns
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
    """A table as an array, as objects in a row, or as an object of ids or of columns."""
    scanner = JsonScanner(source.name, source.text())
    return batched(source.name, _rows(scanner, source.options))


def _rows(scanner: JsonScanner, options: ReadOptions) -> NumberedRows:
    first = True
    while not scanner.at_end():
        if scanner.take("["):
            yield from _array_rows(scanner)
        else:
            line, row = scanner.line, scanner.row()
            alone = first and scanner.at_end()
            rows = _lone_object(scanner.source, row, options) if alone else [row]
            yield from ((line, row) for row in rows)
        first = False


def _array_rows(scanner: JsonScanner) -> NumberedRows:
    # Row by row, which gives each its line and never holds the interpreter for long.
    closed = scanner.take("]")
    while not closed:
        yield scanner.line, scanner.row()
        closed = scanner.take("]")
        if not closed and not scanner.take(","):
            cause = "it is cut off" if scanner.at_end() else "expecting ',' or ']'"
            raise scanner.fault(f"invalid JSON: {cause}")


def _lone_object(name: str, document: InputRow, options: ReadOptions) -> list[InputRow]:
    """The rows of a file that is a single object."""
    if (text := response(name, document)) is not None:
        # Whisper's has a language. What a vendor's has, an `id` above all, is about the job.
        rest = document.items() if "segments" in document else ()
        return [{k: v for k, v in rest if not isinstance(v, list | dict)} | {"text": text}]
    rows = _unpacked(document, options)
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


def _unpacked(document: InputRow, options: ReadOptions) -> list[InputRow]:
    # Only a sure name: an id such as `ref_001` is a key too.
    names = [name for name in document if not any(map(str.isdigit, name))]
    if any(is_text_column(name, options) or is_id_column(name, options) for name in names):
        return _by_column(document) or [document]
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
    scanner = JsonScanner(source.name, source.text())
    document = scanner.value()
    if not scanner.at_end():
        raise UnknownLayoutError(source.name)
    if transcript := response(source.name, document):
        return transcript
    match document:
        case {"text": str(flat)} | {"transcript": str(flat)}:
            return flat.strip()
        case {"text": None}:
            return None
        case []:
            return ""
        case [{"speaker": _} | {"start": _} | {"role": _}, *_] if turns := listed_turns(document):
            return Transcript(in_order(turns))
    raise UnknownLayoutError(source.name)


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
