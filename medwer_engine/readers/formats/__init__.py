"""The table of formats. To add one, write a function that takes an `InputFile`, and list it."""

from collections.abc import Iterator
from importlib import import_module
from typing import Literal, NamedTuple

from medwer_engine.readers.records import InputRow, Records, SegmentLine, Transcript, batched
from medwer_engine.readers.source import InputFile


class Format(NamedTuple):
    """How a kind of file is recognised and read. Its shape says what the reader returns.

    - `columns`: `Records` whose rows have the file's own columns.
    - `utterances`: `Records` whose rows have a `text`, and perhaps an `id`.
    - `segments`: a `SegmentLine` for each segment.
    - `recording`: the file's one `Transcript`, or its plain text.
    """

    reader: str
    """`module.function`, imported on demand, so that no run pays for other formats' libraries."""
    shape: Literal["columns", "utterances", "segments", "recording"]
    extensions: tuple[str, ...] = ()
    first_line: str | None = None
    """A pattern that shows the format, whatever the file is called."""


FORMATS = {
    "jsonl": Format("jsonl.read_jsonl", "columns", (".jsonl", ".ndjson")),
    "json": Format("json_document.read_json", "columns", (".json",)),
    "csv": Format("delimited.read_delimited", "columns", (".csv",)),
    "tsv": Format("delimited.read_delimited", "columns", (".tsv",)),
    "xlsx": Format("xlsx.read_xlsx", "columns", (".xlsx", ".xlsm")),
    "icefall": Format("text_lines.read_icefall", "columns"),
    "parquet": Format("parquet.read_parquet", "columns", (".parquet",)),
    "kaldi": Format("text_lines.read_kaldi", "utterances"),
    "trn": Format("nist.read_trn", "utterances", (".trn",)),
    "lines": Format("text_lines.read_lines", "utterances"),
    # Where a folder has one recording in several of these, the first says what its words are.
    "txt": Format("text_lines.read_txt", "recording", (".txt",)),
    "seglst": Format("json_document.read_seglst", "segments", (".seglst",)),
    "whisper": Format("json_document.read_response", "recording", (".json",)),
    "vtt": Format("subtitles.read_subtitles", "recording", (".vtt",), "WEBVTT"),
    "srt": Format("subtitles.read_subtitles", "recording", (".srt",)),
    "whisper-tsv": Format("text_lines.read_whisper_tsv", "recording", (".tsv",)),
    "nlp": Format("text_lines.read_nlp", "recording", (".nlp",), r"(?i)token\|speaker\|"),
    "textgrid": Format(
        "textgrid.read_textgrid", "segments", (".textgrid",), r'\s*File type ?= ?"ooTextFile'
    ),
    "stm": Format("nist.read_stm", "segments", (".stm",)),
    "ctm": Format("nist.read_ctm", "segments", (".ctm",)),
    "docx": Format("docx.read_docx", "recording", (".docx",)),
}


def read_records(source: InputFile, format_name: str) -> Iterator[Records]:
    """The rows of a file in this format. A recording is one row, and so is each segment."""
    known = FORMATS[format_name]
    module, function = known.reader.split(".")
    content = getattr(import_module(f"{__name__}.{module}"), function)(source)
    if known.shape == "recording":
        yield Records(source.name, [1], [{"text": content}])
    elif known.shape == "segments":
        yield from batched(source.name, map(_segment_row, content))
    else:
        yield from content


def _segment_row(found: SegmentLine) -> tuple[int, InputRow]:
    """Its speaker and times become fields, as in a table of segments, for filters and exports."""
    segment = found.segment
    text = Transcript([segment]) if segment.words else segment.text
    fields = {"speaker": segment.speaker, "start": segment.start, "end": segment.end}
    known = {name: value for name, value in fields.items() if value is not None}
    return found.line, {"text": text, "recording": found.recording, **known, **found.fields}
