"""JSON lists of segments: Whisper's `segments` and `words`, and lhotse's `supervisions`."""

import math
from typing import Any

from medwer_engine.corpus.fields import field_text
from medwer_engine.corpus.segment import Segment, ending, in_order, seconds, text_of
from medwer_engine.readers.formats.words import parse_segment, segment_turns, turns_of
from medwer_engine.readers.records import InputRow, Transcript

_TEXT = ("text", "transcript", "content", "utterance", "sentence", "words")
_SPEAKER = ("speaker", "speaker_id", "speaker_label", "role")


def whisper_turns(document: InputRow) -> list[Segment] | None:
    """OpenAI, Whisper, whisperX and Mistral: `segments`, with `words` in them or at the top."""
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
    return segment_turns(Segment(flat, None, parts[0].start, parts[-1].end), words)


def row_transcript(row: InputRow, column: str) -> Transcript | None:
    """A table's text with the `segments` or `words` beside it, if they spell the same."""
    text = row.get(column)
    if not isinstance(text, str):
        return None
    found = in_order(whisper_turns({**row, "text": text}) or ())
    if not (text and found and text_of(found) == text.strip()):
        return None
    # The text stays as it is, with any space around it.
    lead = len(text) - len(text.lstrip())
    words = [w._replace(span=(w.span[0] + lead, w.span[1] + lead)) for w in found[0].words]
    found[0] = found[0]._replace(text=text[:lead] + found[0].text, words=words or ())
    found[-1] = found[-1]._replace(text=found[-1].text + text[len(text.rstrip()) :])
    return Transcript(found)


def listed_turns(parts: object, words: list[Segment] | None = None) -> list[Segment] | None:
    """The turns of a list of objects that each have a text, or None for anything else."""
    if not isinstance(parts, list) or not parts or not all(map(_has_text, parts)):
        return None
    segments = [_segment(part, _text(part), part.get("confidence")) for part in parts]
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


def _segment(part: InputRow, text: object, confidence: object) -> Segment:
    match part.get("timestamp"):
        case [start, end]:
            pass
        case _:
            start, end = _first(part, "start", "start_time"), _first(part, "end", "end_time")
    return parse_segment(text, start, end, confidence, _first(part, *_SPEAKER))


def _words(holder: InputRow) -> list[Segment]:
    words = holder.get("words")
    return [
        _segment(word, text, _first(word, "probability", "score", "confidence"))
        for word in (words if isinstance(words, list) else ())
        if isinstance(word, dict) and isinstance(text := _first(word, "word", "text"), str)
    ]


def _shared_out(words: list[Segment], segments: list[Segment]) -> list[list[Segment]]:
    """Words at the top go to the segment in which they start."""
    shares: list[list[Segment]] = [[] for _ in segments]
    at = 0
    for word in words:
        while at + 1 < len(segments) and (word.start or 0) >= (segments[at + 1].start or math.inf):
            at += 1
        shares[at].append(word)
    return shares


_LIFTED = ("speaker", "language", "gender", "recording_id")


def flatten_cut(row: InputRow) -> None:
    """Give a lhotse cut its supervisions' text, in the order spoken, and what they agree on."""
    parts = row.get("supervisions")
    if "text" in row or not isinstance(parts, list) or not all(isinstance(p, dict) for p in parts):
        return
    row["text"] = None
    if all(isinstance(part.get("text"), str) for part in parts):
        row["text"] = Transcript([_supervision(row, part) for part in sorted(parts, key=_start_of)])
    for name in _LIFTED:
        values = [part.get(name) for part in parts]
        if values and values[0] is not None and values.count(values[0]) == len(values):
            row.setdefault(name, values[0])
    match row.get("recording"):
        case {"id": key, "sources": [{"type": "file", "source": path}, *_]}:
            row.update(recording=key, audio=path)
        case {"id": key}:
            row["recording"] = key
    del row["supervisions"]
    row.pop("features", None)


def _supervision(cut: InputRow, part: InputRow) -> Segment:
    # A supervision's time runs from the start of its cut.
    start = ending(_start_of(cut), seconds(part.get("start")))
    end = ending(start, seconds(part.get("duration")))
    return Segment(part["text"], field_text(part.get("speaker")) or None, start, end)


def _start_of(part: InputRow) -> float:
    start = part.get("start")
    return start if isinstance(start, int | float) else 0
