"""AWS Transcribe and Transcribe Medical."""

from collections.abc import Iterator

from medwer_engine.corpus.segment import Segment
from medwer_engine.readers.formats.words import Said, if_edited, said, turns_of, whole_words
from medwer_engine.readers.records import InputRow


def turns(document: InputRow) -> list[Segment] | None:
    match document:
        case {"results": {"transcripts": [*flat]} as results}:
            if not results.get("items"):
                return [Segment(part["transcript"].strip()) for part in flat]
            words = whole_words(_pieces(results))
            # With several channels the flat text is not in the order of the words.
            has_one = len(flat) == 1 and not results.get("channel_labels")
            return turns_of(words, if_edited(flat[0].get("transcript"), words) if has_one else None)
    return None


def _pieces(results: InputRow) -> Iterator[Said]:
    labels = _labels(results)
    for item in results["items"]:
        best = item["alternatives"][0]
        if item.get("type") == "punctuation":
            yield said(best["content"])
            continue
        times = item.get("start_time"), item.get("end_time")
        speaker = item.get("speaker_label") or labels.get(times) or item.get("channel_label")
        speaker = speaker or labels.get((*times, best["content"]))
        yield said(" " + best["content"], *times, best.get("confidence"), speaker)


def _labels(results: InputRow) -> dict[tuple[object, ...], str]:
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
