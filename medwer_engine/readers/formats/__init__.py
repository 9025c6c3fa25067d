"""One module a format. Each has `read(source)`, which yields `Records`."""

from collections.abc import Iterator
from importlib import import_module
from typing import Literal, NamedTuple

from medwer_engine.readers.records import Records
from medwer_engine.readers.source import Source


class Format(NamedTuple):
    module: str
    shape: Literal["columns", "utterances", "segments", "recording"]
    """Rows with named columns, one text a line, turns of named recordings, or one text in all."""
    extensions: tuple[str, ...] = ()


KNOWN = {
    "jsonl": Format("jsonl", "columns", (".jsonl", ".ndjson")),
    "json": Format("json_document", "columns", (".json",)),
    "csv": Format("delimited", "columns", (".csv",)),
    "tsv": Format("delimited", "columns", (".tsv",)),
    "xlsx": Format("xlsx", "columns", (".xlsx", ".xlsm")),
    "icefall": Format("icefall", "columns"),
    "parquet": Format("parquet", "columns", (".parquet",)),
    "kaldi": Format("kaldi", "utterances"),
    "trn": Format("trn", "utterances", (".trn",)),
    "lines": Format("lines", "utterances"),
    # Where a folder has one recording in several of these, the first is read.
    "txt": Format("txt", "recording", (".txt",)),
    "seglst": Format("seglst", "segments", (".seglst",)),
    "whisper": Format("whisper", "recording", (".json",)),
    "vtt": Format("subtitles", "recording", (".vtt",)),
    "srt": Format("subtitles", "recording", (".srt",)),
    "whisper-tsv": Format("whisper_tsv", "recording", (".tsv",)),
    "nlp": Format("nlp", "recording", (".nlp",)),
    "textgrid": Format("textgrid", "segments", (".textgrid",)),
    "stm": Format("stm", "segments", (".stm",)),
    "ctm": Format("ctm", "segments", (".ctm",)),
}


def read_records(source: Source, format_name: str) -> Iterator[Records]:
    # Imported on demand, so that no run pays for the libraries of other formats.
    yield from import_module(f"{__name__}.{KNOWN[format_name].module}").read(source)
