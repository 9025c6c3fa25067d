"""Recognisers' JSON responses. Each has a function that gives its turns, or None for another's."""

import math
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from medwer_engine.corpus.segment import Segment, in_order
from medwer_engine.errors import InputError
from medwer_engine.readers.formats.channels import merge_channels
from medwer_engine.readers.formats.cloud_vendors import (
    aws_turns,
    azure_turns,
    google_turns,
    healthscribe_turns,
)
from medwer_engine.readers.formats.job_records import why_no_transcript
from medwer_engine.readers.formats.segment_lists import listed_turns, whisper_turns
from medwer_engine.readers.formats.words import (
    as_edited,
    check_unedited,
    if_edited,
    parse_segment,
    segment_turns,
    turns_by_speaker,
    turns_of,
    whole_words,
)
from medwer_engine.readers.records import InputRow, Transcript
from medwer_engine.readers.source import InputFile
from medwer_engine.support.notices import Bearing


def _deepgram(document: InputRow) -> Transcript | None:
    """Deepgram. Its `utterances` and `paragraphs` repeat the words of its channels."""
    match document:
        case {"results": {"channels": [*channels]}}:
            return _merged(_deepgram_channel(channel["alternatives"][0]) for channel in channels)
    return None


def _merged(channels: Iterable[list[Segment]]) -> Transcript:
    return merge_channels(
        [(number, turn) for number, own in enumerate(channels) for turn in own or [Segment("")]]
    )


def _deepgram_channel(best: InputRow) -> list[Segment]:
    if not best.get("words"):
        return segment_turns(parse_segment(best["transcript"], confidence=best.get("confidence")))
    heard = [
        parse_segment(
            word.get("punctuated_word") or word["word"],
            *(word.get(name) for name in ("start", "end", "confidence", "speaker")),
        )
        for word in best["words"]
    ]
    return turns_of(heard, if_edited(best.get("transcript"), heard))


def _speechmatics(document: InputRow) -> list[Segment] | None:
    """Speechmatics. An entity holds its spoken and written forms again, which are passed over."""
    match document:
        case {"results": [{"alternatives": [{"content": _}, *_]}, *_] as results}:
            pack = (document.get("metadata") or {}).get("language_pack_info") or {}
            return turns_of(
                whole_words(_speechmatics_pieces(results, pack.get("word_delimiter", " ")))
            )
        case {"results": [], "format": _}:
            return []
    return None


def _speechmatics_pieces(results: list[Any], delimiter: str) -> Iterator[Segment]:
    is_attached = False
    for result in results:
        if not result.get("alternatives"):  # A change of speaker.
            continue
        best = result["alternatives"][0]
        attaches = result.get("attaches_to", "previous" if result["type"] == "punctuation" else "")
        space = "" if is_attached or attaches in ("previous", "both") else delimiter
        is_attached = attaches in ("next", "both")
        speaker = None if best.get("speaker") == "UU" else best.get("speaker")
        times = result.get("start_time"), result.get("end_time")
        yield parse_segment(
            space + best["content"],
            *times,
            best.get("confidence"),
            speaker or result.get("channel"),
        )


_SONIOX_CONTROLS = ("<end>", "<fin>")


def _soniox(document: InputRow) -> list[Segment] | None:
    """Soniox: tokens are pieces of words, and translations are mixed in."""
    match document:
        case {"tokens": [{"text": _}, *_] as tokens} if any("start_ms" in t for t in tokens):
            said = list(filter(_soniox_was_said, tokens))
            flat = document.get("text") if len(said) == len(tokens) else None
            return as_edited(turns_of(whole_words(map(_soniox_piece, said))), flat)
        case {"tokens": [], "text": ""}:
            return []
    return None


def _soniox_was_said(token: InputRow) -> bool:
    return (
        token.get("translation_status") != "translation" and token["text"] not in _SONIOX_CONTROLS
    )


def _soniox_piece(token: InputRow) -> Segment:
    start, end, confidence, speaker = map(
        token.get, ("start_ms", "end_ms", "confidence", "speaker")
    )
    return parse_segment(token["text"], start, end, confidence, speaker, 1000)


def _gladia(document: InputRow) -> Transcript | None:
    """Gladia: a whole job, or only its result."""
    match document.get("result", document):
        case {"transcription": {"utterances": [*utterances]} as transcription}:
            heard = [(part.get("channel"), turn) for part in utterances for turn in _listed(part)]
            flat = transcription.get("full_transcript")
            turns = [turn for _, turn in heard]
            if len({channel for channel, _ in heard}) < 2:
                return _merged([as_edited(turns, flat)])
            check_unedited(turns, flat)
            return merge_channels(heard)
    return None


def _listed(utterance: InputRow) -> list[Segment]:
    turns = listed_turns([utterance])
    if turns is None:
        raise TypeError("an utterance has no text")
    return turns


_ELEVENLABS_TYPES = ("word", "spacing", "audio_event")


def _elevenlabs(document: InputRow) -> Transcript | None:
    """ElevenLabs Scribe. Sounds, such as laughter, are no words."""
    match document:
        case {"transcripts": [{"words": _, "text": _}, *_] as channels}:
            return _merged(map(_elevenlabs_channel, channels))
        case {"words": [{"type": kind, "text": _}, *_]} if kind in _ELEVENLABS_TYPES:
            return _merged([_elevenlabs_channel(document)])
    return None


def _elevenlabs_channel(transcript: InputRow) -> list[Segment]:
    words = transcript["words"]
    # Languages that are written without spaces have no spacing.
    is_spaced = " " in transcript.get("text", " ")
    space = " " if is_spaced and all(word["type"] != "spacing" for word in words) else ""
    heard = whole_words(_elevenlabs_piece(word, space) for word in words)
    flat = transcript.get("text", "")
    for word in words:
        if word["type"] == "audio_event":
            flat = flat.replace(word["text"], " ", 1)
    return turns_of(heard, if_edited(flat, heard))


def _elevenlabs_piece(word: InputRow, space: str) -> Segment:
    if word["type"] != "word":
        return Segment(" ")
    confidence = None if word.get("logprob") is None else math.exp(word["logprob"])
    speaker = word.get("speaker_id") or word.get("channel_index")
    return parse_segment(
        space + word["text"], word.get("start"), word.get("end"), confidence, speaker
    )


_ASSEMBLYAI_SHORTEST_MS = 20


def _assemblyai(document: InputRow) -> Transcript | list[Segment] | None:
    """AssemblyAI. Times are milliseconds, and its `id` is the job's."""
    if "words" not in document and "audio_url" not in document:
        return None
    words, utterances = document.get("words") or [], document.get("utterances") or []
    if "segments" in document or not isinstance(words, list):
        return None
    is_job = {"status", "audio_url", "text"} <= document.keys()
    if not (_are_assemblyai_words(words) if words else is_job):
        return None
    if document.get("status") in ("queued", "processing", "error"):
        raise InputError("AssemblyAI's job failed or is not finished, so it holds no transcript")
    if not words and utterances:
        return [turn for part in utterances for turn in segment_turns(_assemblyai_segment(part))]
    heard = list(map(_assemblyai_segment, words))
    if len({word.get("channel") for word in words}) < 2:
        return turns_of(heard, document.get("text"))
    check_unedited(heard, document.get("text"))
    return merge_channels(turns_by_speaker(heard))


def _are_assemblyai_words(words: list[Any]) -> bool:
    """Others have the same keys, in seconds."""
    if not all(
        isinstance(word, dict) and {"text", "start", "end"} <= word.keys() for word in words
    ):
        return False
    lengths = [w["end"] - w["start"] for w in words if type(w["start"]) is type(w["end"]) is int]
    return len(lengths) == len(words) and max(lengths) >= _ASSEMBLYAI_SHORTEST_MS


def _assemblyai_segment(word: InputRow) -> Segment:
    speaker = word.get("speaker") or word.get("channel")
    return parse_segment(
        word["text"], word["start"], word["end"], word.get("confidence"), speaker, 1000
    )


# The first that knows a document reads it, so the loosest layout comes last.
VENDORS: dict[str, Callable[[InputRow], Transcript | list[Segment] | None]] = {
    "Deepgram": _deepgram,
    "AWS Transcribe": aws_turns,
    "AWS HealthScribe": healthscribe_turns,
    "Azure": azure_turns,
    "Speechmatics": _speechmatics,
    "Google": google_turns,
    "Soniox": _soniox,
    "Gladia": _gladia,
    "ElevenLabs": _elevenlabs,
    "AssemblyAI": _assemblyai,
    "Whisper": whisper_turns,
}


def response(source: InputFile, document: object) -> Transcript | None:
    """The transcript in a file's document, or None if it is no vendor's response."""
    if not isinstance(document, dict):
        return None
    try:
        transcript = _transcript(document)
        if not (transcript and transcript.segments) and (cause := why_no_transcript(document)):
            raise InputError(cause)
    except InputError as error:
        raise source.error(1, str(error)) from None
    for note in transcript.notes if transcript else ():
        source.note(note, Bearing.SCOPE)
    return transcript


def _transcript(document: InputRow) -> Transcript | None:
    for vendor, read in VENDORS.items():
        try:
            found = read(document)
        except InputError:
            raise
        except (LookupError, TypeError, AttributeError, ValueError, OverflowError):
            raise InputError(
                f"unknown JSON layout: it starts like a response of {vendor}, "
                "but a part is absent or of another type"
            ) from None
        if found is not None:
            return Transcript(in_order(found)) if isinstance(found, list) else found
    return None
