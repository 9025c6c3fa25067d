"""AWS HealthScribe. Its segments have roles, and its items the words' times."""

from bisect import bisect_left

from medwer_engine.corpus.segment import Segment
from medwer_engine.readers.formats.words import Said, said, segment_turns
from medwer_engine.readers.records import InputRow


def turns(document: InputRow) -> list[Segment] | None:
    match document:
        case {"Conversation": {"TranscriptSegments": [*segments]} as conversation}:
            items = conversation.get("TranscriptItems") or ()
            words = [_word(item) for item in items if item.get("Type", "").upper() != "PUNCTUATION"]
            words.sort(key=_start)
            return [turn for segment in segments for turn in _segment(segment, words)]
    return None


def _segment(segment: InputRow, words: list[Said]) -> list[Segment]:
    role = (segment.get("ParticipantDetails") or {}).get("ParticipantRole")
    whole = said(segment["Content"], *_times(segment), speaker=role)
    first, last = (bisect_left(words, time or 0, key=_start) for time in (whole.start, whole.end))
    return segment_turns(whole, words[first:last])


def _word(item: InputRow) -> Said:
    best = item["Alternatives"][0]
    return said(best["Content"], *_times(item), best.get("Confidence"))


def _times(part: InputRow) -> tuple[object, object]:
    return part.get("BeginAudioTime"), part.get("EndAudioTime")


def _start(word: Said) -> float:
    return word.start or 0
