"""Who speaks and when: in a text's tokens, and in the margin beside it."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from medwer_engine.corpus.segment import Recording, Segment, offsets_of
from medwer_engine.support.spans import Span
from medwer_tui.view.cells import cell_len, clip_middle, pad
from medwer_tui.view.shown_text import StyledTokens, tokens_in

LOW_CONFIDENCE = 0.5
_LONGEST_SPEAKER = 10
_ANONYMOUS = re.compile(r"(?:speaker|spk)[-_ ]?0*(\d{1,4})", re.IGNORECASE)


class Caption(NamedTuple):
    """What stands beside a turn."""

    start: float | None = None
    speaker: str | None = None


class Margin(NamedTuple):
    """The widths of the times and speakers beside a transcript."""

    time: int = 0
    speaker: int = 0

    @classmethod
    def fitting(cls, captions: Sequence[Caption]) -> "Margin":
        """The narrowest margin that holds these captions."""
        return cls(
            max((len(clock(caption.start)) for caption in captions), default=0),
            max((cell_len(speaker_name(caption.speaker)) for caption in captions), default=0),
        )

    @property
    def width(self) -> int:
        return sum(part + 1 for part in self if part) + any(self)

    def text(self, caption: Caption) -> str:
        """A caption, padded to the margin's width."""
        time = pad(clock(caption.start), self.time, right=True) + " " if self.time else ""
        return pad(time + speaker_name(caption.speaker), self.width)


def clock(seconds: float | None) -> str:
    """Seconds as `1:05` or `1:02:05`, and None as nothing."""
    if seconds is None:
        return ""
    minutes, rest = divmod(int(seconds), 60)
    hours, minutes = divmod(minutes, 60)
    return f"{hours}:{minutes:02}:{rest:02}" if hours else f"{minutes}:{rest:02}"


def speaker_name(speaker: str | None) -> str:
    """A speaker's label, shortened: `speaker_01` becomes `S1`."""
    if anonymous := _ANONYMOUS.fullmatch(speaker or ""):
        return f"S{anonymous[1]}"
    return clip_middle(speaker or "", _LONGEST_SPEAKER)


def leads(ref: Recording, hyp: Recording) -> bool:
    """Whether the reference's turns are the ones to show, rather than the hypothesis's."""
    return not hyp or any(turn.speaker or turn.start is not None for turn in ref)


def captions(ref: Recording, hyp: Recording) -> list[Caption]:
    """One for each turn shown. A lone turn without a time takes the hypothesis's."""
    if not leads(ref, hyp):
        return [Caption(turn.start) for turn in hyp]
    if len(ref) == 1 and hyp and ref[0].start is None:
        return [Caption(hyp[0].start, ref[0].speaker)]
    return [Caption(turn.start, turn.speaker) for turn in ref]


def first_tokens(spans: Sequence[Span], turns: Recording) -> Iterable[tuple[int, int]]:
    """The number of each turn that has words, and its first token."""
    for number, (turn, offset) in enumerate(zip(turns, offsets_of(turns), strict=True)):
        if tokens := tokens_in(spans, (offset, offset + len(turn.text))):
            yield number, tokens.start


def mark_hypothesis(
    side: StyledTokens, spans: Sequence[Span], turns: Recording, ref: Recording
) -> None:
    """Names each new speaker, and marks the words that the recogniser was unsure of."""
    previous = ref[0] if ref else Segment("")  # The margin already names this speaker.
    for number, token in first_tokens(spans, turns):
        if (turn := turns[number]).speaker and turn.speaker != previous.speaker:
            side.speakers[token] = f"{speaker_name(turn.speaker)}: "
        previous = turn
    for turn, offset in zip(turns, offsets_of(turns), strict=True):
        for (start, end), _, _, confidence in turn.words:
            if confidence is not None and confidence < LOW_CONFIDENCE:
                side.unsure.update(tokens_in(spans, (offset + start, offset + end))[-1:])
