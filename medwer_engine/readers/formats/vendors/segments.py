"""OpenAI, Whisper, whisperX and Mistral: `segments`, with `words` in them or at the top."""

import math
from typing import Any

from medwer_engine.corpus.segment import Segment, in_order, text_of
from medwer_engine.readers.formats.words import Said, said, segment_turns, turns_of
from medwer_engine.readers.records import InputRow, Spoken

_TEXT = ("text", "transcript", "content", "utterance", "sentence", "words")
_SPEAKER = ("speaker", "speaker_id", "speaker_label", "role")


def turns(document: InputRow) -> list[Segment] | None:
    flat = document.get("text")
    flat = flat if isinstance(flat, str) else None
    words = _words(document)
    listed: Any = document.get("segments") or document.get("chunks")
    parts = listed_turns(listed, words)
    if parts is None:
        if words:
            return turns_of(words, flat)
        return [Segment((flat or "").strip())] if document.get("segments") == [] else None
    # With speakers, the flat text may hold their labels.
    if not flat or any(turn.speaker for turn in parts) or text_of(parts).split() == flat.split():
        return parts
    words = words or [word for part in listed for word in _words(part)]
    return segment_turns(Said(flat, parts[0].start, parts[-1].end), words)


def keep_turns(row: InputRow, column: str) -> None:
    """Give a table's text the `segments` or `words` beside it, if they spell the same."""
    text = row.get(column)
    found = in_order(turns({**row, "text": text}) or ()) if type(text) is str else []
    if text and found and text_of(found) == text.strip():
        # The text stays as it is, with any space around it.
        lead = len(text) - len(text.lstrip())
        words = [w._replace(span=(w.span[0] + lead, w.span[1] + lead)) for w in found[0].words]
        found[0] = found[0]._replace(text=text[:lead] + found[0].text, words=words or ())
        found[-1] = found[-1]._replace(text=found[-1].text + text[len(text.rstrip()) :])
        row[column] = Spoken(found)


def listed_turns(parts: object, words: list[Said] | None = None) -> list[Segment] | None:
    """The turns of a list of objects that each have a text, or None for anything else."""
    if not isinstance(parts, list) or not parts or not all(map(_has_text, parts)):
        return None
    segments = [_said(part, _text(part), part.get("confidence")) for part in parts]
    shares = _shared_out(words or [], segments)
    return [
        turn
        for part, segment, share in zip(parts, segments, shares, strict=True)
        for turn in segment_turns(segment, _words(part) or share)
    ]


def _has_text(part: object) -> bool:
    return isinstance(part, dict) and _text(part) is not None


def _text(part: InputRow) -> str | None:
    return next((part[name] for name in _TEXT if isinstance(part.get(name), str)), None)


def _first(part: InputRow, *names: str) -> Any:
    return next((part[name] for name in names if part.get(name) is not None), None)


def _said(part: InputRow, text: object, confidence: object) -> Said:
    match part.get("timestamp"):
        case [start, end]:
            pass
        case _:
            start, end = _first(part, "start", "start_time"), _first(part, "end", "end_time")
    return said(text, start, end, confidence, _first(part, *_SPEAKER))


def _words(holder: InputRow) -> list[Said]:
    words = holder.get("words")
    return [
        _said(word, text, _first(word, "probability", "score", "confidence"))
        for word in (words if isinstance(words, list) else ())
        if isinstance(word, dict) and isinstance(text := _first(word, "word", "text"), str)
    ]


def _shared_out(words: list[Said], segments: list[Said]) -> list[list[Said]]:
    """Words at the top go to the segment in which they start."""
    shares: list[list[Said]] = [[] for _ in segments]
    at = 0
    for word in words:
        while at + 1 < len(segments) and (word.start or 0) >= (segments[at + 1].start or math.inf):
            at += 1
        shares[at].append(word)
    return shares
