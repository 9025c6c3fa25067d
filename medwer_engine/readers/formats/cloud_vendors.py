"""The responses of AWS, Azure and Google, for the table in `vendors`."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from typing import Any

from medwer_engine.corpus.segment import Segment, ending, seconds, text_of
from medwer_engine.errors import InputError
from medwer_engine.readers.formats.channels import ChannelTurns, merge_channels
from medwer_engine.readers.formats.job_records import SERVICE_ERROR
from medwer_engine.readers.formats.words import (
    as_edited,
    bare,
    check_unedited,
    if_edited,
    parse_segment,
    segment_turns,
    turns_by_speaker,
    turns_of,
    whole_words,
)
from medwer_engine.readers.records import InputRow, Transcript


def aws_turns(document: InputRow) -> Transcript | list[Segment] | None:
    """AWS Transcribe and Transcribe Medical."""
    match document:
        case {"results": {"transcripts": [*parts]} as results}:
            flat = " ".join(part.get("transcript", "") for part in parts)
            if not results.get("items"):
                return [Segment(part["transcript"].strip()) for part in parts]
            words = whole_words(_aws_pieces(results))
            if not results.get("channel_labels"):
                return turns_of(words, if_edited(flat, words))
            check_unedited(words, flat)
            return merge_channels(turns_by_speaker(words))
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


def healthscribe_turns(document: InputRow) -> list[Segment] | None:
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


def azure_turns(document: InputRow) -> Transcript | None:
    """Azure's batch and fast transcription. Their `combined` phrases repeat the others."""
    match document:
        case {"recognizedPhrases": [*phrases]}:
            if any(phrase.get("recognitionStatus") in ("Failure", "Error") for phrase in phrases):
                raise InputError("transcribe it again; Azure failed on a phrase, which is missing")
            bests = [(phrase, phrase["nBest"][0]) for phrase in phrases if phrase.get("nBest")]
        case {"phrases": [*phrases], "combinedPhrases": _} | {
            "phrases": [{"offsetMilliseconds": _}, *_] as phrases
        }:
            bests = [(phrase, phrase) for phrase in phrases]
        case _:
            return None
    channels: dict[object, list[Segment]] = {}
    for phrase, best in bests:
        channels.setdefault(phrase.get("channel"), []).extend(_azure_phrase(phrase, best))
    combined = document.get("combinedRecognizedPhrases") or document.get("combinedPhrases") or ()
    flat = {part.get("channel"): part.get("display") or part.get("text") for part in combined}
    return merge_channels(
        [(name, turn) for name, own in channels.items() for turn in as_edited(own, flat.get(name))]
    )


def _azure_phrase(phrase: InputRow, best: InputRow) -> list[Segment]:
    words = [
        parse_segment(_azure_text(word), *_azure_times(word), word.get("confidence"))
        for word in best.get("displayWords") or best.get("words") or ()
    ]
    whole = parse_segment(
        _azure_text(best), *_azure_times(phrase), best.get("confidence"), phrase.get("speaker")
    )
    return segment_turns(whole, words)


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


_CAPITAL = re.compile("[A-Z]")
_SAME_TEXT = 0.7


def google_turns(document: InputRow) -> Transcript | None:
    """Google's Speech-to-Text v1 and v2, with the keys of its REST API or of its Python library."""
    results = _google_results(document.get("response", document))
    if results is None:
        return None
    heard: ChannelTurns = []
    for result in _google_finals([result for result in results if result.get("alternatives")]):
        channel, best = _google_get(result, "channelTag"), result["alternatives"][0]
        words = [_google_word(word) for word in best.get("words") or ()]
        text = best.get("transcript") or ""
        earlier = [turn for name, turn in heard if name == channel] if _has_voices(words) else []
        if earlier and _says_all_again(earlier, words, text):
            heard = [(name, turn) for name, turn in heard if name != channel]
            is_summary = len(words) == len(text_of(earlier).split())
            turns = turns_of(words, if_edited(text_of(earlier), words) if is_summary else None)
        else:
            end = _google_time(_google_get(result, "resultEndTime", "resultEndOffset"))
            if any(word.end for word in words):
                end = None
            # A confidence of 0 is unset.
            whole = parse_segment(text or text_of(words), None, end, best.get("confidence") or None)
            turns = segment_turns(whole, words)
        heard += [(channel, turn) for turn in turns if turn.text]
    return merge_channels(heard)


def _google_results(response: Any) -> list[Any] | None:
    match response:
        case {"results": [*results]} if any(map(_is_google_result, results)):
            return results
        case {"results": {**files}} if files and all("://" in str(uri) for uri in files):
            if len(files) > 1:
                raise InputError("save each recording of Google's batch as a file of its own")
            file: Any = next(iter(files.values()))
            if any((file.get("error") or {}).values()):
                raise InputError(SERVICE_ERROR)
            # A batch holds its results twice.
            found: list[Any] = (_google_get(file, "inlineResult") or file)["transcript"].get(
                "results", []
            )
            return found
        case dict() if not response.get("results"):
            bill = response["metadata"] if isinstance(response.get("metadata"), dict) else {}
            if _google_get(response, "totalBilledTime") or _google_get(bill, "totalBilledDuration"):
                return []  # Silence.
    return None


def _is_google_result(result: object) -> bool:
    match result:
        case {"alternatives": [{"transcript": _} | {"words": _}, *_]}:
            return True
    return isinstance(result, dict) and bool(
        _google_get(result, "resultEndTime", "resultEndOffset")
    )


def _google_finals(results: list[InputRow]) -> list[InputRow]:
    """A stream's guesses give way to its final results. Its JSON may leave out a `false`."""
    if not any(result.keys() & {"isFinal", "is_final", "stability"} for result in results):
        return results
    if not _google_get(results[-1], "isFinal"):
        raise InputError("save the stream to its end; its last result is an interim one")
    return [result for result in results if _google_get(result, "isFinal")]


def _has_voices(parts: list[Segment]) -> bool:
    return any(part.speaker for part in parts)


def _says_all_again(earlier: list[Segment], words: list[Segment], text: str) -> bool:
    """With diarisation, a result's words may start again from the first of the recording."""
    from rapidfuzz.distance import Indel

    said, again = bare(text_of(earlier)), bare(text_of(words))
    if Indel.normalized_similarity(said, again[: len(said)]) < _SAME_TEXT:
        return False
    if words[0].end and earlier[0].words and earlier[0].words[0].end:
        return (words[0].start or 0) <= (earlier[0].start or 0)
    return not _has_voices(earlier) or len(again) - len(bare(text)) >= _SAME_TEXT * len(said)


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
