"""AssemblyAI. Times are milliseconds, and its `id` is the job's."""

from typing import Any

from medwer_engine.corpus.segment import Segment
from medwer_engine.errors import InputError
from medwer_engine.readers.formats.words import Said, said, segment_turns, turns_of
from medwer_engine.readers.records import InputRow

_SHORTEST_MS = 20


def turns(document: InputRow) -> list[Segment] | None:
    if "words" not in document and "audio_url" not in document:
        return None
    words, utterances = document.get("words") or [], document.get("utterances") or []
    if "segments" in document or not isinstance(words, list):
        return None
    if not (_are_its_words(words) if words else "status" in document and "audio_url" in document):
        return None
    if document.get("status") in ("queued", "processing", "error"):
        raise InputError("AssemblyAI's job failed or is not finished, so it holds no transcript")
    if not words and utterances:
        return [turn for part in utterances for turn in segment_turns(_said(part))]
    # With several channels the flat text is not in the order of the words.
    is_one_channel = len({word.get("channel") for word in words}) < 2
    return turns_of(list(map(_said, words)), document.get("text") if is_one_channel else None)


def _are_its_words(words: list[Any]) -> bool:
    """Others have the same keys, in seconds."""
    if not all(
        isinstance(word, dict) and {"text", "start", "end"} <= word.keys() for word in words
    ):
        return False
    lengths = [w["end"] - w["start"] for w in words if type(w["start"]) is type(w["end"]) is int]
    return len(lengths) == len(words) and max(lengths) >= _SHORTEST_MS


def _said(word: InputRow) -> Said:
    speaker = word.get("speaker") or word.get("channel")
    return said(word["text"], word["start"], word["end"], word.get("confidence"), speaker, 1000)
