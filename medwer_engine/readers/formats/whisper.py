"""Whisper's JSON for one recording."""

from collections.abc import Iterator

from medwer_engine.errors import InputError
from medwer_engine.readers.formats.strict_json import Scanner
from medwer_engine.readers.records import Records
from medwer_engine.readers.source import Source


class NoTranscriptError(InputError):
    """Sound JSON of another kind, which a folder may well hold."""


def read(source: Source) -> Iterator[Records]:
    scanner = Scanner(source.name, source.text())
    document = scanner.value()
    text = transcript(document)
    if not scanner.at_end() or (text is None and not _is_null(document)):
        raise NoTranscriptError(f"{source.name}:1: not one object with `text` or `segments`")
    yield Records(source.name, [1], [{"text": text}])


def transcript(document: object) -> str | None:
    match document:
        case {"text": str(text)}:
            return text.strip()
        case {"segments": [*segments]} if all(map(_has_text, segments)):
            return " ".join(segment["text"].strip() for segment in segments)
    return None


def _has_text(segment: object) -> bool:
    return isinstance(segment, dict) and isinstance(segment.get("text"), str)


def _is_null(document: object) -> bool:
    return isinstance(document, dict) and document.get("text", "") is None
