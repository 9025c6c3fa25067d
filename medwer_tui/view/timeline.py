"""Who speaks and when: in the tokens, in the margin, and on a bar for the whole recording."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from medwer_engine.corpus.segment import Recording, Segment, offsets_of
from medwer_engine.evaluation.evaluation import Evaluation
from medwer_engine.findings import Finding
from medwer_engine.recordings.timing import Moment, in_time
from medwer_engine.support.spans import Span
from medwer_tui.view.blocks import CURSOR, SEVERITY_MARKS, Fragment, Line
from medwer_tui.view.highlighting import StyledTokens, tokens_in
from medwer_tui.view.widths import cell_len, clip_middle, pad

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


DROPPED = "━"
_CALM = "─"
_LABEL = "whole recording  "
_SAMPLED_ROWS = 30
_NO_FINDING = Finding("term", "minor", "", "", (0, 0), (0, 0), "", "")


def row_turns(evaluation: Evaluation, system: int, row: int) -> tuple[Recording, Recording]:
    """A row's turns in the reference and in a system's hypothesis."""
    corpus = evaluation.corpus
    return corpus.turns.get(row, ()), corpus.systems[system].turns.get(row, ())


def moment_of(evaluation: Evaluation, system: int, row: int, ref: Span, hyp: Span) -> Moment:
    """Who spoke at a place and when, just as a finding there has it."""
    there = _NO_FINDING._replace(ref_span=ref, hyp_span=hyp, hyp=" " if hyp[0] < hyp[1] else "")
    there = in_time(there, *row_turns(evaluation, system, row))
    return Moment(there.speaker, there.start, there.end, there.confidence)


def row_caption(evaluation: Evaluation, system: int, row: int) -> Caption:
    """A row's time and speaker; empty for a row of several turns."""
    own = captions(*row_turns(evaluation, system, row))
    return own[0] if len(own) == 1 else Caption()


def margin_for(evaluation: Evaluation, system: int, rows: Sequence[int]) -> Margin:
    """A margin that fits the captions of the first and last of these rows."""
    sample = [*rows[:_SAMPLED_ROWS], *rows[-_SAMPLED_ROWS:]]
    turns = (row_turns(evaluation, system, row) for row in set(sample))
    return Margin.fitting([caption for ref, hyp in turns for caption in captions(ref, hyp)])


class TimelineBar:
    """A recording as one line with its findings, placed by time or else by text."""

    def __init__(self, evaluation: Evaluation, system: int, rows: Sequence[int]) -> None:
        self.evaluation, self.system, self.rows = evaluation, system, rows
        self.margin = margin_for(evaluation, system, rows)
        last = [
            turn
            for row in rows[-_SAMPLED_ROWS:]
            for turns in row_turns(evaluation, system, row)
            for turn in turns
        ]
        self._seconds = max((turn.end or turn.start or 0 for turn in last), default=0)
        firsts = [turn.words[0] if turn.words else turn for turn in last]
        self.has_confidences = any(first.confidence is not None for first in firsts)
        sizes = np.array([len(evaluation.corpus.refs[row]) + 1 for row in rows])
        self._offsets = dict(zip(rows, (np.cumsum(sizes) - sizes).tolist(), strict=True))
        self._characters = int(sizes.sum())

    def line(self, row: int, ref: Span, hyp: Span, width: int) -> Line:
        """Draws the line, with the cursor at this place of a row."""
        moment = moment_of(self.evaluation, self.system, row, ref, hyp)
        total = clock(self._seconds)
        before = f"{clock(moment.start):>{len(total)}} " if self._seconds else ""
        after = f" {total}" if self._seconds else ""
        if self.has_confidences:
            known = "" if moment.confidence is None else f"confidence {moment.confidence:.2f}"
            after += f"  {known:15}"
        size = max(1, width - len(_LABEL) - len(before) - len(after))

        def cell(place: float) -> int:
            return min(size - 1, int(place * size))

        cells: list[Fragment] = [(_CALM, "muted")] * size
        for first, last, mark in self._marks:
            cells[cell(first) : cell(last) + 1] = [mark] * (cell(last) + 1 - cell(first))
        at = cell(self._reach(row, ref, hyp)[0])
        sign, role = cells[at]
        cells[at] = sign, ("accent" if sign == _CALM else role) + CURSOR
        return [(_LABEL, "muted"), (before, "accent"), *cells, (after, "muted")]

    @cached_property
    def _marks(self) -> list[tuple[float, float, Fragment]]:
        """The gravest last, so that they cover the others."""
        events, marks = self.evaluation.scores[self.system].findings, []
        shown = np.isin(events.rows, self.rows) & ~events.unrated
        for occurrence in np.flatnonzero(shown).tolist():
            finding, site = events.label(occurrence), events.site(occurrence)
            first, last = self._reach(int(events.rows[occurrence]), site[1:3], site[3:5])
            is_dropped = finding.kind == "dropped"
            sign = DROPPED if is_dropped else SEVERITY_MARKS[finding.severity]
            rank = -int(events.severities[occurrence]), not is_dropped
            marks.append((rank, first, last if is_dropped else first, (sign, finding.severity)))
        return [mark[1:] for mark in sorted(marks)]

    def _reach(self, row: int, ref: Span, hyp: Span) -> tuple[float, float]:
        """As fractions of the recording."""
        _, start, end, *_ = moment_of(self.evaluation, self.system, row, ref, hyp)
        if self._seconds and start is not None:
            return start / self._seconds, max(start, end or 0) / self._seconds
        first, last = ((self._offsets[row] + edge) / self._characters for edge in ref)
        return first, last
