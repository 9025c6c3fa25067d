"""The responses of AWS, Azure and Google, for the table in `vendors`."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from operator import attrgetter
from typing import Any

from medwer_engine.corpus.segment import Segment, ending, seconds
from medwer_engine.errors import InputError
from medwer_engine.readers.formats.words import (
    if_edited,
    parse_segment,
    segment_turns,
    turns_of,
    whole_words,
)
from medwer_engine.readers.records import InputRow


def aws_turns(document: InputRow) -> list[Segment] | None:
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


def azure_turns(document: InputRow) -> list[Segment] | None:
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


_CAPITAL = re.compile("[A-Z]")
_TEXT_AND_TIMES = attrgetter("text", "start", "end")


def google_turns(document: InputRow) -> list[Segment] | None:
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
