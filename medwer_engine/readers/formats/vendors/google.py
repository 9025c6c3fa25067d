"""Google's Speech-to-Text v1 and v2, with the keys of its REST API or of its Python library."""

import re
from collections.abc import Iterator
from typing import Any

from medwer_engine.corpus.segment import Segment, seconds
from medwer_engine.errors import InputError
from medwer_engine.readers.formats.words import Said, said, segment_turns, turns_of
from medwer_engine.readers.records import InputRow

_CAPITAL = re.compile("[A-Z]")


def turns(document: InputRow) -> list[Segment] | None:
    results = _results(document.get("response", document))
    if results is None:
        return None
    channels: dict[object, list[InputRow]] = {}
    for result in results:
        if result.get("alternatives"):
            channels.setdefault(_get(result, "channelTag"), []).append(result)
    return [
        turn
        for channel, own in channels.items()
        for turn in _channel(own, channel if len(channels) > 1 else None)
    ]


def _results(response: Any) -> list[Any] | None:
    match response:
        case {"results": [*results]} if any(map(_is_result, results)):
            return results
        case {"results": {**files}} if files and all("://" in str(uri) for uri in files):
            if len(files) > 1:
                raise InputError("save each recording of Google's batch as a file of its own")
            file: Any = next(iter(files.values()))
            # A batch holds its results twice.
            found: list[Any] = (_get(file, "inlineResult") or file)["transcript"].get("results", [])
            return found
        case {"totalBilledTime": _} | {"total_billed_time": _} if not response.get("results"):
            return []  # Silence.
    return None


def _is_result(result: object) -> bool:
    match result:
        case {"alternatives": [{"transcript": _} | {"words": _}, *_]}:
            return True
    return False


def _channel(results: list[InputRow], channel: object) -> Iterator[Segment]:
    bests = [result["alternatives"][0] for result in results]
    words = [[_word(word) for word in best.get("words", ())] for best in bests]
    # With diarisation the last result repeats every word.
    earlier = [word for own in words[:-1] for word in own]
    if any(word.speaker for word in words[-1]) and (
        not any(word.speaker for word in earlier) or earlier[0][:3] == words[-1][0][:3]
    ):
        yield from turns_of(words[-1])
        return
    for result, best, own in zip(results, bests, words, strict=True):
        end = None if own else _time(_get(result, "resultEndTime", "resultEndOffset"))
        text = best.get("transcript") or " ".join(word.text for word in own)
        # A confidence of 0 is unset.
        yield from segment_turns(
            said(text, None, end, best.get("confidence") or None, channel), own
        )


def _word(word: InputRow) -> Said:
    start = _time(_get(word, "startTime", "startOffset"))
    end = _time(_get(word, "endTime", "endOffset"))
    if start is None and end is not None:
        start = 0  # A zero is left out.
    speaker = _get(word, "speakerLabel", "speakerTag")
    return said(word["word"], start, end, word.get("confidence") or None, speaker)


def _get(part: InputRow, *names: str) -> Any:
    spellings = (*names, *(_CAPITAL.sub(r"_\g<0>", name).lower() for name in names))
    return next(filter(None, map(part.get, spellings)), None)


def _time(value: object) -> float | None:
    if isinstance(value, dict):
        return int(value.get("seconds", 0)) + int(value.get("nanos", 0)) / 1e9
    return seconds(value)
