"""JSON lists of segments or words, whatever their keys, and lhotse's `supervisions`."""

import math
import re
from functools import lru_cache
from typing import Any

from medwer_engine.corpus.fields import bare_name, field_text
from medwer_engine.corpus.segment import Segment, ending, in_order, seconds, text_of
from medwer_engine.readers.formats.words import parse_segment, segment_turns, turns_of, whole_words
from medwer_engine.readers.records import InputRow, Transcript

_TIME = "(time|offset|at|ts|timestamp)?(in)?(s|secs?|seconds|ms|millis|milliseconds|ticks)?"
# What a key may hold, by its bare name. In each, the likeliest comes first.
_KEYS = {
    "text": "text transcript content utterance sentence words punctuatedword word display "
    "displaytext transcription full(text|transcript) msg value partial",
    "words": "words result items elements",
    "speaker": "speaker speakerid speakerlabel role (speaker|spk|participant)"
    "(id|name|type|role|tag|index|number)?",
    "channel": "channel(id|index|tag|label|number)?",
    "span": "timestamps? offsets time",
    "start": f"start (audio)?(start|begin){_TIME} offset{_TIME} from ts time(stamp)?",
    "end": f"end (audio)?(end|stop){_TIME} to",
    "duration": f"dur(ation)?{_TIME}",
    "confidence": "probability confidence conf score",
    "final": "(is)?final endofturn",
    "partial": "(is)?(partial|interim)",
    "kind": "messagetype type event message translationstatus",
    "turn": "turn(order|index) resultid",
}
_PARTIAL_KIND = re.compile(r"\S*(partial|interim|hypothesis|delta|recognizing)\S*", re.IGNORECASE)
# The least that a word lasts in nanoseconds, Azure's ticks and milliseconds, and their rates.
_UNITS = ((6e7, 1e9), (2e5, 1e7), (60, 1e3))
_FEWEST_WORDS = 4


@lru_cache(maxsize=256)
def _meanings(keys: tuple[str, ...]) -> list[tuple[str, str]]:
    return [
        (meaning, key)
        for meaning, patterns in _KEYS.items()
        for pattern in patterns.split()
        for key in keys
        if re.fullmatch(pattern, bare_name(key))
    ]


def described(part: object) -> InputRow:
    """What an object says of a stretch of speech, under the names of `_KEYS`."""
    found: InputRow = {}
    if isinstance(part, dict):
        for meaning, key in _meanings(tuple(part)):
            if meaning not in found and (value := _value(meaning, key, part[key])) is not None:
                found[meaning] = value
    if "span" in found:
        found["start"], found["end"] = found.pop("span")
    if "final" in found:
        found["partial"] = not found["final"]
    elif _PARTIAL_KIND.fullmatch(found.get("kind", "")):
        found["partial"] = True
    return found


def _value(meaning: str, key: str, value: Any) -> Any:
    match meaning, value:
        case "text" | "kind", str():
            return value
        case "start" | "end" | "duration", str() | int() | float():
            return seconds(value, 1000 if key.endswith(("ms", "Ms")) else 1)
        case "start" | "end", {"relative": time}:
            return seconds(time)
        case "span", [start, end] | {"from": start, "to": end} | {"start": start, "end": end}:
            return None if isinstance(start, list | dict) else (seconds(start), seconds(end))
        case "words", [dict(), *_]:
            return [word for word in map(described, value) if "text" in word] or None
        case "speaker", dict():
            return value.get("name") or value.get("id")
        case "channel", [number, _]:
            return field_text(number)
        case "speaker" | "channel" | "turn" | "confidence", str() | int() | float():
            return None if value == "?" else value
        case "final" | "partial", bool():
            return value
        case "partial", str():  # Vosk's holds the text.
            return True
    return None


def part_turns(parts: list[InputRow], words: list[Segment] | None = None) -> list[Segment]:
    """The turns of described parts. `words` are those of parts that have none of their own."""
    segments = _segments(parts)
    own = iter(_segments([word for part in parts for word in part.get("words", ())]))
    shares = _shared_out(words or [], segments)
    if are_words(parts):
        return _word_turns(segments, parts)
    return [
        turn
        for part, segment, share in zip(parts, segments, shares, strict=True)
        for turn in segment_turns(segment, [next(own) for _ in part.get("words", ())] or share)
    ]


def are_words(parts: list[InputRow]) -> bool:
    """Whether each part is a timed word or a piece of one, and so no turn."""
    phrases = sum(" " in part["text"].strip() or "words" in part for part in parts)
    is_timed = any(part.get("start") is not None for part in parts)
    return is_timed and len(parts) >= _FEWEST_WORDS and 10 * phrases < len(parts)


def _word_turns(pieces: list[Segment], parts: list[InputRow]) -> list[Segment]:
    # Pieces of words bring their own spaces. Whole words may not.
    has_spaces = 4 * sum(piece.text != piece.text.strip() for piece in pieces) > len(pieces)
    lists: dict[object, list[Segment]] = {}
    for piece, part in zip(pieces, parts, strict=True):
        space = "" if has_spaces or not piece.text.strip(".,;:?!") else " "
        own = lists.setdefault((part.get("list"), part.get("channel")), [])
        own.append(piece._replace(text=space + piece.text))
    return [turn for own in lists.values() for turn in turns_of(whole_words(own))]


def _segments(parts: list[InputRow]) -> list[Segment]:
    """Times are in the unit at which the words go at the pace of speech."""
    starts = [part.get("start") for part in parts]
    ends = [part.get("end", ending(part.get("start"), part.get("duration"))) for part in parts]
    paces = sorted(
        (stop - start) / max(len(part["text"].split()), len(part["text"]) / 10, 1)
        for part, start, end, after in zip(parts, starts, ends, [*starts[1:], None], strict=False)
        if start is not None and (stop := end or after) and stop > start
    )
    rate = next((rate for least, rate in _UNITS if paces and paces[len(paces) // 2] >= least), 1)
    return [
        parse_segment(part["text"], start, end, part.get("confidence"), part.get("speaker"), rate)
        for part, start, end in zip(parts, starts, ends, strict=True)
    ]


def listed_turns(parts: object, words: list[Segment] | None = None) -> list[Segment] | None:
    """The turns of a list of objects that each have a final text, or None for anything else."""
    found = list(map(described, parts)) if isinstance(parts, list) else []
    if not found or any("text" not in part or part.get("partial") for part in found):
        return None
    return part_turns(found, words)


def whisper_turns(document: InputRow) -> list[Segment] | None:
    """OpenAI, Whisper, whisperX and Mistral: `segments`, with `words` in them or at the top."""
    for key, value in document.items():
        if isinstance(value, list) and value and key not in ("segments", "words", "word_segments"):
            first = described(value[0])
            if "text" in first and ("start" in first or "speaker" in first):
                return None  # Which list to read is for `json_runs` to say.
    return _whisper_turns(document)


def _whisper_turns(document: InputRow) -> list[Segment] | None:
    flat = document.get("text")
    flat = flat if isinstance(flat, str) else None
    words = _words(document)
    listed: Any = document.get("segments")
    parts = listed_turns(listed, words)
    if parts is None:
        if words:
            return turns_of(words, flat)
        return [Segment(flat.strip())] if listed == [] and flat is not None else None
    # With speakers, the flat text may hold their labels.
    if not flat or any(turn.speaker for turn in parts) or text_of(parts).split() == flat.split():
        return parts
    words = words or [word for part in listed for word in _words(part)]
    return (
        segment_turns(Segment(flat, None, parts[0].start, parts[-1].end), words) if parts else None
    )


def _words(holder: InputRow) -> list[Segment]:
    words = described({"words": holder.get("words")}).get("words", ())
    return _segments([word for word in words if not word.get("partial")])


def row_transcript(row: InputRow, column: str) -> Transcript | None:
    """A table's text with the `segments` or `words` beside it, if they spell the same."""
    text = row.get(column)
    if not isinstance(text, str):
        return None
    found = in_order(_whisper_turns({**row, "text": text}) or ())
    if not (text and found and text_of(found) == text.strip()):
        return None
    # The text stays as it is, with any space around it.
    lead = len(text) - len(text.lstrip())
    words = [w._replace(span=(w.span[0] + lead, w.span[1] + lead)) for w in found[0].words]
    found[0] = found[0]._replace(text=text[:lead] + found[0].text, words=words or ())
    found[-1] = found[-1]._replace(text=found[-1].text + text[len(text.rstrip()) :])
    return Transcript(found)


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
