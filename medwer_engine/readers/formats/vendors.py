"""Recognisers' JSON responses. Each has a function that gives its turns, or None for another's."""

import math
import re
from bisect import bisect_left
from collections.abc import Callable, Iterator
from operator import attrgetter
from typing import Any

from medwer_engine.corpus.segment import Segment, ending, in_order, seconds
from medwer_engine.errors import InputError
from medwer_engine.readers.formats.segment_lists import listed_turns, whisper_turns
from medwer_engine.readers.formats.words import (
    if_edited,
    parse_segment,
    segment_turns,
    turns_of,
    whole_words,
)
from medwer_engine.readers.records import InputRow, Transcript


def _deepgram(document: InputRow) -> list[Segment] | None:
    """Deepgram. Its `utterances` and `paragraphs` repeat the words of its channels."""
    match document:
        case {"results": {"channels": [*channels]}}:
            return [
                turn
                for number, channel in enumerate(channels)
                for turn in _deepgram_channel(channel["alternatives"][0], number, len(channels) > 1)
            ]
    return None


def _deepgram_channel(best: InputRow, number: int, is_one_of_several: bool) -> list[Segment]:
    words = best.get("words") or []
    has_voices = len({word.get("speaker") for word in words}) > 1

    def speaker(voice: object) -> object:
        if not is_one_of_several:
            return voice
        # Each channel counts its speakers from 0.
        return f"{number}.{voice}" if has_voices else number

    if not words:
        return segment_turns(
            parse_segment(
                best["transcript"], confidence=best.get("confidence"), speaker=speaker(None)
            )
        )
    heard = [
        parse_segment(
            word.get("punctuated_word") or word["word"],
            word.get("start"),
            word.get("end"),
            word.get("confidence"),
            speaker(word.get("speaker")),
        )
        for word in words
    ]
    return turns_of(heard, if_edited(best.get("transcript"), heard))


def _aws(document: InputRow) -> list[Segment] | None:
    """AWS Transcribe and Transcribe Medical."""
    match document:
        case {"results": {"transcripts": [*flat]} as results}:
            if not results.get("items"):
                return [Segment(part["transcript"].strip()) for part in flat]
            words = whole_words(_aws_pieces(results))
            # With several channels the flat text is not in the order of the words.
            has_one = len(flat) == 1 and not results.get("channel_labels")
            return turns_of(words, if_edited(flat[0].get("transcript"), words) if has_one else None)
    return None


def _aws_pieces(results: InputRow) -> Iterator[Segment]:
    labels = _aws_labels(results)
    for item in results["items"]:
        best = item["alternatives"][0]
        if item.get("type") == "punctuation":
            yield parse_segment(best["content"])
            continue
        times = item.get("start_time"), item.get("end_time")
        speaker = item.get("speaker_label") or labels.get(times) or item.get("channel_label")
        speaker = speaker or labels.get((*times, best["content"]))
        yield parse_segment(" " + best["content"], *times, best.get("confidence"), speaker)


def _aws_labels(results: InputRow) -> dict[tuple[object, ...], str]:
    """Older files name the speakers and channels only in lists of their own, joined by time."""
    labels: dict[tuple[object, ...], str] = {}
    for channel in (results.get("channel_labels") or {}).get("channels", ()):
        for item in channel["items"]:
            key = item.get("start_time"), item.get("end_time"), item["alternatives"][0]["content"]
            labels[key] = channel["channel_label"]
    for segment in (results.get("speaker_labels") or {}).get("segments", ()):
        for item in segment.get("items", ()):
            labels[item["start_time"], item["end_time"]] = segment["speaker_label"]
    return labels


def _healthscribe(document: InputRow) -> list[Segment] | None:
    """AWS HealthScribe. Its segments have roles, and its items the words' times."""
    match document:
        case {"Conversation": {"TranscriptSegments": [*segments]} as conversation}:
            items = conversation.get("TranscriptItems") or ()
            words = [
                _healthscribe_word(item)
                for item in items
                if item.get("Type", "").upper() != "PUNCTUATION"
            ]
            words.sort(key=_healthscribe_start)
            return [turn for segment in segments for turn in _healthscribe_segment(segment, words)]
    return None


def _healthscribe_segment(segment: InputRow, words: list[Segment]) -> list[Segment]:
    role = (segment.get("ParticipantDetails") or {}).get("ParticipantRole")
    whole = parse_segment(segment["Content"], *_healthscribe_times(segment), speaker=role)
    first, last = (
        bisect_left(words, time or 0, key=_healthscribe_start) for time in (whole.start, whole.end)
    )
    return segment_turns(whole, words[first:last])


def _healthscribe_word(item: InputRow) -> Segment:
    best = item["Alternatives"][0]
    return parse_segment(best["Content"], *_healthscribe_times(item), best.get("Confidence"))


def _healthscribe_times(part: InputRow) -> tuple[object, object]:
    return part.get("BeginAudioTime"), part.get("EndAudioTime")


def _healthscribe_start(word: Segment) -> float:
    return word.start or 0


_AZURE_TICKS = 10_000_000


def _azure(document: InputRow) -> list[Segment] | None:
    """Azure's batch and fast transcription. Their `combined` phrases repeat the others."""
    match document:
        case {"recognizedPhrases": [*phrases]}:
            heard = [(phrase, phrase["nBest"][0]) for phrase in phrases if phrase.get("nBest")]
        case {"phrases": [*phrases], "combinedPhrases": _} | {
            "phrases": [{"offsetMilliseconds": _}, *_] as phrases
        }:
            heard = [(phrase, phrase) for phrase in phrases]
        case _:
            return None
    texts: dict[object, list[str]] = {}
    for phrase, best in heard:
        texts.setdefault(phrase.get("channel"), []).append(_azure_text(best))
    # A stereo file of one microphone says everything twice.
    channels = list({" ".join(texts[channel]): channel for channel in reversed(texts)}.values())
    found = []
    for phrase, best in heard:
        if (channel := phrase.get("channel")) not in channels:
            continue
        speaker = phrase.get("speaker")
        if speaker is None and len(channels) > 1:
            speaker = channel
        words = best.get("displayWords") or best.get("words") or ()
        found += segment_turns(
            parse_segment(
                _azure_text(best), *_azure_times(phrase), best.get("confidence"), speaker
            ),
            [
                parse_segment(_azure_text(word), *_azure_times(word), word.get("confidence"))
                for word in words
            ],
        )
    return found


def _azure_text(part: InputRow) -> Any:
    return part[next((name for name in ("display", "displayText", "word") if name in part), "text")]


def _azure_times(part: InputRow) -> tuple[float | None, float | None]:
    unit, per_second = (
        ("InTicks", _AZURE_TICKS) if "offsetInTicks" in part else ("Milliseconds", 1000)
    )
    start, duration = (
        seconds(part.get(name + unit), per_second) for name in ("offset", "duration")
    )
    return start, ending(start, duration)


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


_CAPITAL = re.compile("[A-Z]")
_TEXT_AND_TIMES = attrgetter("text", "start", "end")


def _google(document: InputRow) -> list[Segment] | None:
    """Google's Speech-to-Text v1 and v2, with the keys of its REST API or of its Python library."""
    results = _google_results(document.get("response", document))
    if results is None:
        return None
    channels: dict[object, list[InputRow]] = {}
    for result in results:
        if result.get("alternatives"):
            channels.setdefault(_google_get(result, "channelTag"), []).append(result)
    return [
        turn
        for channel, own in channels.items()
        for turn in _google_channel(own, channel if len(channels) > 1 else None)
    ]


def _google_results(response: Any) -> list[Any] | None:
    match response:
        case {"results": [*results]} if any(map(_is_google_result, results)):
            return results
        case {"results": {**files}} if files and all("://" in str(uri) for uri in files):
            if len(files) > 1:
                raise InputError("save each recording of Google's batch as a file of its own")
            file: Any = next(iter(files.values()))
            # A batch holds its results twice.
            found: list[Any] = (_google_get(file, "inlineResult") or file)["transcript"].get(
                "results", []
            )
            return found
        case {"totalBilledTime": _} | {"total_billed_time": _} if not response.get("results"):
            return []  # Silence.
    return None


def _is_google_result(result: object) -> bool:
    match result:
        case {"alternatives": [{"transcript": _} | {"words": _}, *_]}:
            return True
    return False


def _google_channel(results: list[InputRow], channel: object) -> Iterator[Segment]:
    bests = [result["alternatives"][0] for result in results]
    words = [[_google_word(word) for word in best.get("words", ())] for best in bests]
    # With diarisation the last result repeats every word.
    earlier = [word for own in words[:-1] for word in own]
    if any(word.speaker for word in words[-1]) and (
        not any(word.speaker for word in earlier)
        or _TEXT_AND_TIMES(earlier[0]) == _TEXT_AND_TIMES(words[-1][0])
    ):
        yield from turns_of(words[-1])
        return
    for result, best, own in zip(results, bests, words, strict=True):
        end = None if own else _google_time(_google_get(result, "resultEndTime", "resultEndOffset"))
        text = best.get("transcript") or " ".join(word.text for word in own)
        # A confidence of 0 is unset.
        yield from segment_turns(
            parse_segment(text, None, end, best.get("confidence") or None, channel), own
        )


def _google_word(word: InputRow) -> Segment:
    start = _google_time(_google_get(word, "startTime", "startOffset"))
    end = _google_time(_google_get(word, "endTime", "endOffset"))
    if start is None and end is not None:
        start = 0  # A zero is left out.
    speaker = _google_get(word, "speakerLabel", "speakerTag")
    return parse_segment(word["word"], start, end, word.get("confidence") or None, speaker)


def _google_get(part: InputRow, *names: str) -> Any:
    spellings = (*names, *(_CAPITAL.sub(r"_\g<0>", name).lower() for name in names))
    return next(filter(None, map(part.get, spellings)), None)


def _google_time(value: object) -> float | None:
    if isinstance(value, dict):
        return int(value.get("seconds", 0)) + int(value.get("nanos", 0)) / 1e9
    return seconds(value)


def _rev(document: InputRow) -> list[Segment] | None:
    """Rev: monologues, whose spaces and punctuation are elements too."""
    match document:
        case {"monologues": [*monologues]}:
            return [
                turn for part in monologues for turn in turns_of(whole_words(_rev_pieces(part)))
            ]
    return None


def _rev_pieces(monologue: InputRow) -> Iterator[Segment]:
    follows_word = False
    for element in monologue["elements"]:
        is_word = element.get("type") != "punct"
        # With skip_punctuation there are no spaces.
        text = (" " if is_word and follows_word else "") + element["value"]
        follows_word = is_word
        times = element.get("ts"), element.get("end_ts")
        yield parse_segment(text, *times, element.get("confidence"), monologue.get("speaker"))


_SONIOX_CONTROLS = ("<end>", "<fin>")


def _soniox(document: InputRow) -> list[Segment] | None:
    """Soniox: tokens are pieces of words, and translations are mixed in."""
    match document:
        case {"tokens": [{"text": _}, *_] as tokens} if any("start_ms" in t for t in tokens):
            return turns_of(
                whole_words(_soniox_piece(token) for token in tokens if _soniox_was_said(token))
            )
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


def _gladia(document: InputRow) -> list[Segment] | None:
    """Gladia: a whole job, or only its result."""
    match document.get("result", document):
        case {"transcription": {"utterances": [*utterances]}}:
            if len({part.get("channel") for part in utterances}) > 1:
                utterances = [{"speaker": part.get("channel"), **part} for part in utterances]
            return listed_turns(utterances) if utterances else []
    return None


def _whisper_cpp(document: InputRow) -> list[Segment] | None:
    """whisper.cpp. Times are milliseconds."""
    match document:
        case {"transcription": [{"offsets": _, "text": _}, *_] as parts}:
            segments = list(map(_whisper_cpp_segment, parts))
        case {"transcription": [], "model": _}:
            return []
        case _:
            return None
    # With --max-len 1 the segments are pieces of words, and a word starts with a space.
    if all(" " not in s.text.strip() for s in segments) and any(" " in s.text for s in segments):
        return turns_of(whole_words(segments))
    return [turn for segment in segments for turn in segment_turns(segment)]


def _whisper_cpp_segment(part: InputRow) -> Segment:
    speaker = None if part.get("speaker") == "?" else part.get("speaker")
    return parse_segment(
        part["text"], part["offsets"]["from"], part["offsets"]["to"], None, speaker, 1000
    )


_ELEVENLABS_TYPES = ("word", "spacing", "audio_event")


def _elevenlabs(document: InputRow) -> list[Segment] | None:
    """ElevenLabs Scribe. Sounds, such as laughter, are no words."""
    match document:
        case {"transcripts": [{"words": _, "text": _}, *_] as channels}:
            return [
                turn
                for number, channel in enumerate(channels)
                for turn in _elevenlabs_channel(channel, channel.get("channel_index", number))
            ]
        case {"words": [{"type": kind, "text": _}, *_]} if kind in _ELEVENLABS_TYPES:
            return _elevenlabs_channel(document, None)
    return None


def _elevenlabs_channel(transcript: InputRow, channel: object) -> list[Segment]:
    words = transcript["words"]
    # Languages that are written without spaces have no spacing.
    is_spaced = " " in transcript.get("text", " ")
    space = " " if is_spaced and all(word["type"] != "spacing" for word in words) else ""
    heard = whole_words(_elevenlabs_piece(word, space, channel) for word in words)
    has_sounds = any(word["type"] == "audio_event" for word in words)  # The flat text names them.
    return turns_of(heard, None if has_sounds else if_edited(transcript.get("text"), heard))


def _elevenlabs_piece(word: InputRow, space: str, channel: object) -> Segment:
    if word["type"] != "word":
        return Segment(" ")
    confidence = None if word.get("logprob") is None else math.exp(word["logprob"])
    speaker = word.get("speaker_id") or word.get("channel_index", channel)
    return parse_segment(
        space + word["text"], word.get("start"), word.get("end"), confidence, speaker
    )


_ASSEMBLYAI_SHORTEST_MS = 20


def _assemblyai(document: InputRow) -> list[Segment] | None:
    """AssemblyAI. Times are milliseconds, and its `id` is the job's."""
    if "words" not in document and "audio_url" not in document:
        return None
    words, utterances = document.get("words") or [], document.get("utterances") or []
    if "segments" in document or not isinstance(words, list):
        return None
    if not (
        _are_assemblyai_words(words) if words else "status" in document and "audio_url" in document
    ):
        return None
    if document.get("status") in ("queued", "processing", "error"):
        raise InputError("AssemblyAI's job failed or is not finished, so it holds no transcript")
    if not words and utterances:
        return [turn for part in utterances for turn in segment_turns(_assemblyai_segment(part))]
    # With several channels the flat text is not in the order of the words.
    is_one_channel = len({word.get("channel") for word in words}) < 2
    return turns_of(
        list(map(_assemblyai_segment, words)), document.get("text") if is_one_channel else None
    )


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
VENDORS: dict[str, Callable[[InputRow], list[Segment] | None]] = {
    "Deepgram": _deepgram,
    "AWS Transcribe": _aws,
    "AWS HealthScribe": _healthscribe,
    "Azure": _azure,
    "Speechmatics": _speechmatics,
    "Google": _google,
    "Rev": _rev,
    "Soniox": _soniox,
    "Gladia": _gladia,
    "whisper.cpp": _whisper_cpp,
    "ElevenLabs": _elevenlabs,
    "AssemblyAI": _assemblyai,
    "Whisper": whisper_turns,
}
_ERROR_KEYS = frozenset({"error", "err_code", "err_msg", "request_id", "message", "code"})


def response(name: str, document: object) -> Transcript | None:
    """The transcript in the document of file `name`, or None if it is no vendor's response."""
    if not isinstance(document, dict):
        return None
    for vendor, read_turns in VENDORS.items():
        try:
            turns = read_turns(document)
        except InputError as error:
            raise InputError(f"{name}:1: {error}") from None
        except (LookupError, TypeError, AttributeError, ValueError, OverflowError):
            raise InputError(
                f"{name}:1: unknown JSON layout: it starts like a response of {vendor}, "
                "but a part is absent or of another type"
            ) from None
        if turns is not None:
            return Transcript(in_order(turns))
    if _ERROR_KEYS.issuperset(document) and ("err_code" in document or "error" in document):
        raise InputError(f"{name}:1: transcribe it again; it holds a service's error, not its text")
    return None
