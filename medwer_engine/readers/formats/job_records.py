"""What a service sends in place of a transcript: an error, or the record of a job."""

import re

from medwer_engine.readers.column_names import is_text_column
from medwer_engine.readers.records import InputRow
from medwer_engine.readers.source import ReadOptions

SERVICE_ERROR = "transcribe it again; it holds a service's error, not its text"
_ERROR_KEY = re.compile(r"(?i)errors?|err(?:or)?_?(?:code|msg|message|type)|failure_?(?:reason)?")
_FAILED = re.compile(r"(?i)error|fail(?:ed|ure)|rejected|cancell?ed|expired")
_UNFINISHED = re.compile(r"(?i)queued|pending|processing|running|in[ _]?progress|not_?started")
_CREATED_KEY = re.compile(r"(?i)creat(?:ed|ion)_?(?:at|on|(?:date)?time)")


def why_no_transcript(document: InputRow) -> str | None:
    """The cause for refusing a document that tells of a failure or a job, and has no text."""
    # A null text is for --missing to settle.
    if document.get("text", "") is None or _holds_text(document):
        return None
    inner = [value for value in document.values() if isinstance(value, dict)]
    # A job may come in a wrapper; several objects are rows.
    for record in [document, *inner] if len(inner) == 1 else [document]:
        states = [str(value) for key, value in record.items() if key.lower().endswith("status")]
        has_error = any(value and _ERROR_KEY.fullmatch(key) for key, value in record.items())
        if has_error or any(map(_FAILED.fullmatch, states)):
            return SERVICE_ERROR
        is_record = any(map(_CREATED_KEY.fullmatch, record)) and not _names_a_text(record)
        if (states and is_record) or any(map(_UNFINISHED.fullmatch, states)):
            return "download the finished job's transcript; this is only the record of the job"
    return None


def _names_a_text(record: InputRow) -> bool:
    return any(is_text_column(key, ReadOptions()) for key in record)


def _holds_text(record: InputRow) -> bool:
    for key, value in record.items():
        if _ERROR_KEY.fullmatch(key) or not value:
            continue
        if isinstance(value, dict):
            if _holds_text(value):
                return True
        elif is_text_column(key, ReadOptions()) or _is_rows(value):
            return True
    return False


def _is_rows(value: object) -> bool:
    return isinstance(value, list) and isinstance(value[0], dict | list)
