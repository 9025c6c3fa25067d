"""Soniox: tokens are pieces of words, and translations are mixed in."""

from medwer_engine.corpus.segment import Segment
from medwer_engine.readers.formats.words import Said, said, turns_of, whole_words
from medwer_engine.readers.records import InputRow

_CONTROLS = ("<end>", "<fin>")


def turns(document: InputRow) -> list[Segment] | None:
    match document:
        case {"tokens": [{"text": _}, *_] as tokens} if any("start_ms" in t for t in tokens):
            return turns_of(whole_words(_piece(token) for token in tokens if _was_said(token)))
    return None


def _was_said(token: InputRow) -> bool:
    return token.get("translation_status") != "translation" and token["text"] not in _CONTROLS


def _piece(token: InputRow) -> Said:
    start, end, confidence, speaker = map(
        token.get, ("start_ms", "end_ms", "confidence", "speaker")
    )
    return said(token["text"], start, end, confidence, speaker, 1000)
