"""whisper.cpp. Times are milliseconds."""

from medwer_engine.corpus.segment import Segment
from medwer_engine.readers.formats.words import Said, said, segment_turns, turns_of, whole_words
from medwer_engine.readers.records import InputRow


def turns(document: InputRow) -> list[Segment] | None:
    match document:
        case {"transcription": [{"offsets": _, "text": _}, *_] as parts}:
            segments = list(map(_said, parts))
        case {"transcription": [], "model": _}:
            return []
        case _:
            return None
    # With --max-len 1 the segments are pieces of words, and a word starts with a space.
    if all(" " not in s.text.strip() for s in segments) and any(" " in s.text for s in segments):
        return turns_of(whole_words(segments))
    return [turn for segment in segments for turn in segment_turns(segment)]


def _said(part: InputRow) -> Said:
    speaker = None if part.get("speaker") == "?" else part.get("speaker")
    return said(part["text"], part["offsets"]["from"], part["offsets"]["to"], None, speaker, 1000)
