"""Turns from a recogniser's words, each of which comes as a `Segment` of its own."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from medwer_engine.corpus.fields import field_text
from medwer_engine.corpus.segment import Segment, Word, probability, seconds, text_of, words_of
from medwer_engine.errors import InputError
from medwer_engine.readers.formats.channels import ChannelTurns, merge_by_time

_PAUSE = 1.5
"""Seconds of silence that end a turn."""
_TOKEN = re.compile(r"\S+")
_PUNCTUATION = re.compile(r"[^\w\u0900-\u0963\u0966-\u0dff]")
# Not the marks of 2.5, 1/2, -3, <5 or 5%, nor the space in `2 5`.
_IDLE_MARKS = re.compile(r"[^\w\u0900-\u0963\u0966-\u0dff<>≤≥%+](?!\d)|(?<!\d)\s")


def parse_segment(
    text: object,
    start: object = None,
    end: object = None,
    confidence: object = None,
    speaker: object = None,
    per_second: float = 1,
) -> Segment:
    """A segment, a word or a piece of one, from values as a file has them."""
    if not isinstance(text, str):
        raise TypeError("a text is not a string")
    times = seconds(start, per_second), seconds(end, per_second)
    return Segment(text, field_text(speaker) or None, *times, probability(confidence))


def whole_words(pieces: Iterable[Segment]) -> list[Segment]:
    """Words from pieces that bring their own spaces. Punctuation adds nothing but its text."""
    words: list[list[Segment]] = []
    is_open = False
    for piece in pieces:
        text = piece.text.strip()
        if text and not _key(text):
            piece = Segment(piece.text, speaker=None if is_open else piece.speaker)
        if text:
            is_same = is_open and piece.speaker in (None, words[-1][0].speaker)
            if not is_same or piece.text[0].isspace():
                words.append([])
            words[-1].append(piece._replace(text=text))
        if piece.text:
            is_open = not piece.text[-1].isspace()
    return [_merged(word) for word in words]


def turns_of(words: Sequence[Segment], text: str | None = None) -> list[Segment]:
    """Cut at each change of speaker and each pause. `text`, if given, is how they are written.

    Speakers who come one after the other, or word against word, are merged by time.
    """
    written = _as_written(words, text)
    if not _are_channels(written, is_written=text is not None):
        return _runs(written)
    return merge_by_time(turn for _, turn in turns_by_speaker(written))


def turns_by_speaker(words: Iterable[Segment]) -> ChannelTurns:
    """Each speaker as a channel, cut only at its own pauses."""
    speakers: dict[str | None, list[Segment]] = {}
    speaker = None
    for word in words:
        speaker = word.speaker or speaker
        speakers.setdefault(speaker, []).append(word)
    return [(name, turn) for name, own in speakers.items() for turn in _runs(own)]


def _are_channels(words: Sequence[Segment], is_written: bool) -> bool:
    """Whether time runs back at a change of speaker, or two talk at once in no written order."""
    timed = [(w.speaker, w.start, w.end or w.start) for w in words if w.start is not None]
    return any(
        speaker != other and (start + end) / 2 < (first if is_written else last)
        for (speaker, first, last), (other, start, end) in pairwise(timed)
    )


def _runs(words: Sequence[Segment]) -> list[Segment]:
    turns = []
    run: list[Segment] = []
    for word in words:
        if run and (word.speaker not in (None, run[0].speaker) or _is_pause(run[-1], word)):
            turns.append(_turn(run))
            word = word._replace(speaker=word.speaker or run[0].speaker)
            run = []
        run.append(word)
    return [*turns, _turn(run)] if run else []


def if_edited(text: object, words: Sequence[Segment]) -> str | None:
    """A response's flat text, if someone has made it say other things than its words."""
    is_edited = isinstance(text, str) and bare(text) not in ("", bare(text_of(words)))
    return str(text) if is_edited else None


def as_edited(turns: list[Segment], text: object) -> list[Segment]:
    """Turns, with any edits that were made only to the flat text which repeats them."""
    edited = if_edited(text, turns)
    return turns_of(words_of(turns), edited) if edited and _repeats(edited, turns) else turns


def check_unedited(turns: list[Segment], text: object) -> None:
    """The flat text of several channels has an order of its own, so an edit has no sure place."""
    if (
        isinstance(text, str)
        and _repeats(text, turns)
        and _letters(text) != _letters(text_of(turns))
    ):
        raise InputError(
            "its full text and its channels say different things, as after an edit; "
            "save the one to be scored as a text file"
        )


def _repeats(text: str, turns: list[Segment]) -> bool:
    """Whether a text is these turns again, and no stub or excerpt."""
    spoken = _letters(text_of(turns))
    return 2 * (_letters(text) & spoken).total() >= spoken.total()


def _letters(text: str) -> Counter[str]:
    return Counter(bare(text).replace(" ", ""))


def bare(text: str) -> str:
    """A text without the capitals, spaces and punctuation that change nothing of what it says."""
    return _IDLE_MARKS.sub("", text.casefold())


def segment_turns(segment: Segment, words: Sequence[Segment] = ()) -> list[Segment]:
    """A segment as one turn; as several if only its words have speakers."""
    if segment.speaker is None and len({word.speaker for word in words} - {None}) > 1:
        return turns_of(words, segment.text)
    turn = _turn(_as_written(words, segment.text)) if words else Segment(segment.text.strip())
    return [
        turn._replace(
            speaker=segment.speaker or turn.speaker,
            start=turn.start if segment.start is None else segment.start,
            end=turn.end if segment.end is None else segment.end,
            confidence=segment.confidence,
        )
    ]


def _is_pause(before: Segment, after: Segment) -> bool:
    return before.end is not None and (after.start or 0) - before.end >= _PAUSE


def _turn(words: Sequence[Segment]) -> Segment:
    if not words:
        return Segment("")
    placed, at = [], 0
    for word in words:
        if (word.start, word.end, word.confidence) != (None, None, None):
            placed.append(Word((at, at + len(word.text)), word.start, word.end, word.confidence))
        at += len(word.text) + 1
    spoken = [word for word in words if _key(word.text)] or words
    speaker = next((word.speaker for word in words if word.speaker), None)
    text = " ".join(word.text for word in words)
    return Segment(text, speaker, *_times(spoken), words=placed or ())


def _times(parts: Sequence[Segment]) -> tuple[float | None, float | None]:
    start = next((part.start for part in parts if part.start is not None), None)
    return start, next((part.end for part in reversed(parts) if part.end is not None), None)


def _merged(pieces: Sequence[Segment]) -> Segment:
    if len(pieces) == 1:
        return pieces[0]
    return Segment(
        "".join(piece.text for piece in pieces),
        pieces[0].speaker,
        *_times(pieces),
        min((piece.confidence for piece in pieces if piece.confidence is not None), default=None),
    )


def _as_written(words: Sequence[Segment], text: str | None) -> list[Segment]:
    words = [word._replace(text=own) for word in words if (own := word.text.strip())]
    if text is None or (tokens := _TOKEN.findall(text)) == [word.text for word in words]:
        return words
    return list(_aligned(words, tokens))


def _aligned(words: list[Segment], tokens: list[str]) -> Iterator[Segment]:
    """The words may lack punctuation, or be the spoken form of `0030` or `$2.05`."""
    from rapidfuzz.distance import Levenshtein

    ours, theirs = list(map(_key, tokens)), [_key(word.text) for word in words]
    token_at = word_at = 0
    for block in Levenshtein.editops(ours, theirs, score_hint=32).as_matching_blocks():
        written, heard = tokens[token_at : block.a], words[word_at : block.b]
        for index, token in enumerate(written):
            first, last = (len(heard) * at // len(written) for at in (index, index + 1))
            own = heard[first : max(last, first + 1)]
            yield _merged(own)._replace(text=token) if own else Segment(token)
        token_at, word_at = block.a + block.size, block.b + block.size
        for token, word in zip(tokens[block.a : token_at], words[block.b : word_at], strict=True):
            yield word._replace(text=token)


def _key(text: str) -> str:
    return _PUNCTUATION.sub("", text.casefold())
