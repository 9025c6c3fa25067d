"""Azure's batch and fast transcription. Their `combined` phrases repeat the others."""

from typing import Any

from medwer_engine.corpus.segment import Segment, ending, seconds
from medwer_engine.readers.formats.words import said, segment_turns
from medwer_engine.readers.records import InputRow

_TICKS = 10_000_000


def turns(document: InputRow) -> list[Segment] | None:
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
        texts.setdefault(phrase.get("channel"), []).append(_text(best))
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
            said(_text(best), *_times(phrase), best.get("confidence"), speaker),
            [said(_text(word), *_times(word), word.get("confidence")) for word in words],
        )
    return found


def _text(part: InputRow) -> Any:
    return part[next((name for name in ("display", "displayText", "word") if name in part), "text")]


def _times(part: InputRow) -> tuple[float | None, float | None]:
    unit, per_second = ("InTicks", _TICKS) if "offsetInTicks" in part else ("Milliseconds", 1000)
    start, duration = (
        seconds(part.get(name + unit), per_second) for name in ("offset", "duration")
    )
    return start, ending(start, duration)
