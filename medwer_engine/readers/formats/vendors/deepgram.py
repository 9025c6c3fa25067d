"""Deepgram. Its `utterances` and `paragraphs` repeat the words of its channels."""

from medwer_engine.corpus.segment import Segment
from medwer_engine.readers.formats.words import if_edited, said, segment_turns, turns_of
from medwer_engine.readers.records import InputRow


def turns(document: InputRow) -> list[Segment] | None:
    match document:
        case {"results": {"channels": [*channels]}}:
            return [
                turn
                for number, channel in enumerate(channels)
                for turn in _channel(channel["alternatives"][0], number, len(channels) > 1)
            ]
    return None


def _channel(best: InputRow, number: int, is_one_of_several: bool) -> list[Segment]:
    words = best.get("words") or []
    has_voices = len({word.get("speaker") for word in words}) > 1

    def speaker(voice: object) -> object:
        if not is_one_of_several:
            return voice
        # Each channel counts its speakers from 0.
        return f"{number}.{voice}" if has_voices else number

    if not words:
        return segment_turns(
            said(best["transcript"], confidence=best.get("confidence"), speaker=speaker(None))
        )
    heard = [
        said(
            word.get("punctuated_word") or word["word"],
            word.get("start"),
            word.get("end"),
            word.get("confidence"),
            speaker(word.get("speaker")),
        )
        for word in words
    ]
    return turns_of(heard, if_edited(best.get("transcript"), heard))
