"""ElevenLabs Scribe. Sounds, such as laughter, are no words."""

import math

from medwer_engine.corpus.segment import Segment
from medwer_engine.readers.formats.words import Said, if_edited, said, turns_of, whole_words
from medwer_engine.readers.records import InputRow

_TYPES = ("word", "spacing", "audio_event")


def turns(document: InputRow) -> list[Segment] | None:
    match document:
        case {"transcripts": [{"words": _, "text": _}, *_] as channels}:
            return [
                turn
                for number, channel in enumerate(channels)
                for turn in _channel(channel, channel.get("channel_index", number))
            ]
        case {"words": [{"type": kind, "text": _}, *_]} if kind in _TYPES:
            return _channel(document, None)
    return None


def _channel(transcript: InputRow, channel: object) -> list[Segment]:
    words = transcript["words"]
    # Languages that are written without spaces have no spacing.
    is_spaced = " " in transcript.get("text", " ")
    space = " " * (is_spaced and all(word["type"] != "spacing" for word in words))
    heard = whole_words(_piece(word, space, channel) for word in words)
    has_sounds = any(word["type"] == "audio_event" for word in words)  # The flat text names them.
    return turns_of(heard, None if has_sounds else if_edited(transcript.get("text"), heard))


def _piece(word: InputRow, space: str, channel: object) -> Said:
    if word["type"] != "word":
        return Said(" ")
    confidence = None if word.get("logprob") is None else math.exp(word["logprob"])
    speaker = word.get("speaker_id") or word.get("channel_index", channel)
    return said(space + word["text"], word.get("start"), word.get("end"), confidence, speaker)
