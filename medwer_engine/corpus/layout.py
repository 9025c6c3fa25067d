"""A transcript's layout, learnt from all of it: the times and labels that keep opening its turns.

Lines are grouped by shape. A shape is structure if its times run as a recording's do, or its labels
take turns as speakers do. Any other line is speech.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from medwer_engine.corpus.segment import seconds
from medwer_engine.corpus.speakers import (
    VOICE,
    is_conversation,
    is_of_care,
    is_written_as_a_name,
    names_a_speaker,
    role_of,
    speakers_among,
)
from medwer_engine.support.spans import Span

CLOCK = r"(?<!\d)\d{1,3}:(?:\d\d?:\d\d?(?::\d\d)?|\d\d)(?:[.,]\d{1,3})?(?!\d)"
_TIMED_LINE = re.compile(
    r"^(?P<lead>[^\w\n]{0,8}+)(?P<label>[^\n]{0,60}?)(?P<gap>[ \t\[\]*(:|,@–—-]{0,24}+)"
    rf"(?P<times>{CLOCK}(?:[\] \t,→>–[-]{{1,9}}{CLOCK})?)(?: ?[AP]M(?= *[\])\n]))?"
    r"(?P<close>(?: ?[\])])?\**:?\**)(?:[ \t]+[-–|](?=[ \t]))?(?P<alone>[ \t]*$)?",
    re.MULTILINE,
)
_LABEL = r"\**([^\s:：\[\]*#][^\n\t:：\[\]*]{0,59}?)\**"
_ALONE = re.compile(rf"{_LABEL}[ \t]*(?=\n)")
# Of two that fit as often, the later is taken: a name may hold a dash.
_LABEL_SHAPES = (
    re.compile(rf"{_LABEL} [-–—|] "),
    _ALONE,
    re.compile(rf"{_LABEL}\t"),
    re.compile(rf"\[{_LABEL}\]:?"),
    re.compile(rf"{_LABEL} ?[:：](?!\d)\**"),
)
_SENDER = re.compile(r"From +(.+?)(?: +[Tt]o .*)?")
_LINE = re.compile(r"\S.*")
_SPACE = re.compile(r"\s*")
_LONGEST_STEP = 300
"""Seconds from one turn to the next, as a rule."""
_MOST = 0.8
_ENOUGH_TURNS = 6


class TurnHeader(NamedTuple):
    """What opens a turn: a speaker's label, its times, or both."""

    span: Span
    speaker: str | None = None
    times: tuple[float | None, ...] = ()


class Clock(NamedTuple):
    """What a series of times shows of itself."""

    is_precise: bool
    """08:00 may be the hour of a dose. 08:00:25 has seconds."""
    is_from_zero: bool
    is_round: bool
    rises: bool
    step: float

    @classmethod
    def of(cls, written: Sequence[str]) -> "Clock":
        times = [_times(time)[0] or 0 for time in written]
        steps = [after - before for before, after in pairwise(times)] or [0]
        is_precise = all(re.search(r":\d+[:.,]\d", time) for time in written)
        return cls(
            is_precise,
            written[0].startswith(("0:", "00:")),
            all(time % (60 if is_precise else 5) == 0 for time in times),
            # Speakers overlap, so a few times go back.
            sum(step >= 0 for step in steps) >= _MOST * len(steps) and max(steps) > 0,
            median(steps),
        )

    @property
    def runs(self) -> bool:
        """Whether it moves as a recording's clock does, and not as a chart's."""
        is_brisk = self.is_from_zero and self.step < 60
        return self.rises and self.step <= _LONGEST_STEP and (is_brisk or not self.is_round)


def learn_headers(text: str, cues: int = 0) -> list[TurnHeader]:
    """The headers, in order. `cues` is the number of lines, if each is a caption with its times."""
    text = text.replace("\xa0", " ").replace("\r", " ")
    timed = [] if cues else _timed_headers(text)
    if any(header.speaker for header in timed):
        return timed
    labels = _labels(text, timed, cues)
    turns = Counter(label.speaker for label in labels)
    # Above the first time, a name that never speaks again is part of a title.
    start = timed[0].span[0] if timed else 0
    labels = [
        label for label in labels if _skip(text, label.span[1]) >= start or turns[label.speaker] > 1
    ]
    return sorted(timed + labels, key=lambda header: header.span)


def timed_lines(text: str) -> list[list[re.Match[str]]]:
    """The lines that open with a time, or with a name and a time, by their shape."""
    shapes = defaultdict(list)
    for line in _TIMED_LINE.finditer(text):
        label, gap = _label(line), re.sub(r"\s\s+|\t", "  ", line["gap"])
        is_set_off = ("]" in gap or "  " in gap) and not re.search(r"[:?!]|\.$", label)
        if not label or is_set_off or is_written_as_a_name(label):
            kind = "name" if label else bool(line["label"])
            shapes[line["lead"].strip(), kind, gap, line["close"]].append(line)
    return list(shapes.values())


def _label(line: re.Match[str]) -> str:
    """A row's number or a date is no label."""
    return line["label"].strip() if any(map(str.isalpha, line["label"])) else ""


def _times(written: str) -> tuple[float | None, ...]:
    # A fourth number counts frames.
    return tuple(seconds(":".join(time.split(":")[:3])) for time in re.findall(CLOCK, written))


def _timed_headers(text: str) -> list[TurnHeader]:
    lines, bare = [], []
    for shape in timed_lines(text):
        # `Pain Clinic` is a speaker where it heads turns as the others do.
        shape = [line for line in shape if not _is_all_of_care(_label(line))]
        alone = [line for line in shape if line["alone"] is not None]
        shape = alone if 2 * len(alone) > len(shape) else shape
        if shape and _is_layout(text, shape):
            lines += shape
        else:
            bare += [line for line in alone if not line["label"]]
    if not lines:
        return []
    # A turn that goes on, or whose speaker is unknown, has only a time.
    lines = sorted(lines + bare, key=re.Match.start)
    turns = Counter(map(_label, lines))
    headers = [
        TurnHeader(line.span(), _label(line) or None, _times(line["times"])) for line in lines
    ]
    starts = [0, *(header.times[0] or 0 for header in headers)]
    starts.append(starts[-2] + _LONGEST_STEP if len(lines) > 1 else starts[-1])
    return [
        header
        for at, (line, header) in enumerate(zip(lines, headers, strict=True))
        # "10:30" may be an answer, if it is out of step with the times around it.
        if starts[at] <= starts[at + 1] <= starts[at + 2]
        or starts[at] > starts[at + 2]
        or turns[header.speaker or "?"] > 1
        or line["times"].count(":") > 1
    ]


def _is_all_of_care(label: str) -> bool:
    words = [word for word in label.split() if word[0].isalpha()]
    return is_of_care(label) and all(map(is_of_care, words))


def _is_layout(text: str, lines: list[re.Match[str]]) -> bool:
    clock = Clock.of([line["times"] for line in lines])
    ends = [*(line.start() for line in lines[1:]), len(text)]
    speech = [text[line.end() : end].strip() for line, end in zip(lines, ends, strict=True)]
    labels = Counter(map(_label, lines))
    is_named, is_alone = "" not in labels, lines[0]["alone"] is not None
    if 2 * sum(map(bool, speech)) <= len(lines):
        return False
    if is_named and is_alone and ":" not in lines[0]["gap"] and all(map(_is_sure, labels)):
        return True
    if not is_named and clock.is_precise and "-->" in lines[0]["times"]:
        return True
    # A short recording has one header. No chart writes 00:00:00, or 0:02 after a person.
    if len(lines) == 1 and is_alone and clock.is_from_zero and ":" not in lines[0]["gap"]:
        if not is_named:
            return _times(lines[0]["times"])[0] == 0
        is_timer = clock.is_precise or not clock.is_round or lines[0]["times"] == "0:00"
        return is_timer and any(map(names_a_speaker, _label(lines[0]).split()))
    is_talk = is_conversation(speech)
    if is_named:
        recur = len(labels) < len(lines) or (len(lines) < 5 and is_talk)
        if not recur or not (any(map(names_a_speaker, labels)) or (is_talk and is_alone)):
            return False
    if clock.is_from_zero and len(lines) > 1 and (clock.is_precise or is_alone or is_named):
        return clock.rises or not is_named
    if not clock.runs or 2 * lines[0].start() > len(text):
        return False
    if clock.is_precise or len(lines) < 3:
        return clock.is_precise
    if clock.is_from_zero:
        return is_talk or (clock.step < 60 and not clock.is_round)
    return is_talk and (is_alone or bool(lines[0]["close"])) and ":" not in lines[0]["gap"]


def _is_sure(label: str) -> bool:
    return bool(re.fullmatch(VOICE, label) or (" " not in label and role_of(label)))


def _labels(text: str, timed: list[TurnHeader], cues: int) -> list[TurnHeader]:
    """The labels of the shape that opens most turns: after their times, above them, or untimed."""
    opening = {_skip(text, header.span[0]) for header in timed}
    after = [_skip(text, header.span[1]) for header in timed]
    lines = [line.start() for line in _LINE.finditer(text)]
    above = {line for line, below in pairwise(lines) if below in opening} - opening - set(after)
    anywhere = sorted({*lines, *after} - opening)
    places = [(anywhere, shape, False) for shape in _LABEL_SHAPES if not (cues and shape is _ALONE)]
    if timed:
        places += [(after, shape, True) for shape in _LABEL_SHAPES]
        places.append((sorted(above), _ALONE, True))
    best: list[TurnHeader] = []
    for starts, shape, is_timed in places:
        found = [label for at in starts if at not in opening and (label := shape.match(text, at))]
        if shape is _ALONE and (starts is after or not is_timed):
            # With no speech below it, it is the speech.
            ends = {*opening, len(text)}
            found = [label for label in found if _skip(text, label.end()) not in ends]
        labels = list(_speakers(text, found, is_timed, cues))
        share = _MOST * len(timed) if is_timed else min(len(starts) / 5, _ENOUGH_TURNS)
        if len(labels) >= max(share, 2, len(best)):
            best = labels
    return best


def _speakers(
    text: str, found: list[re.Match[str]], is_timed: bool, cues: int
) -> Iterator[TurnHeader]:
    named = []
    for label in found:
        sender = _SENDER.fullmatch(label[1]) if is_timed else None
        name = (sender or label)[1].strip()
        # On a line of its own, "Okay" is written as a name is.
        is_doubtful = label.re is _ALONE and not (is_timed or " " in name or _is_sure(name))
        if not is_doubtful and is_written_as_a_name(name):
            named.append((name, label))
    turns = Counter(name for name, _ in named)
    if not named or (len(turns) == len(named) and not is_timed):
        return
    ends = [*(label.start() for _, label in named[1:]), len(text)]
    lines = [(name, text[at.end() : end]) for (name, at), end in zip(named, ends, strict=True)]
    names = speakers_among(lines, set(), cues)
    is_talk = is_conversation([speech for _, speech in lines])
    is_shown = bool(names) or (is_timed and (is_talk or 2 * len(turns) <= len(named)))
    # Among roles, or before a number, a name that comes once may be a product's.
    has_names = not all(map(_is_sure, names or turns))
    for name, speech in lines:
        is_likely = turns[name] > 1 or (has_names and not speech.lstrip()[:1].isdigit())
        is_person = (is_timed or " " in name) and is_likely and names_a_speaker(name)
        if is_person or (is_timed and (_is_sure(name) or (is_talk and turns[name] > 1))):
            names.add(name)
        if re.fullmatch(VOICE, name):
            names.add(name)
            is_shown = True
    for name, label in named:
        is_speech = _is_all_of_care if label.re is _ALONE else is_of_care
        if is_shown and name in names and not is_speech(name):
            yield TurnHeader(label.span(), name)


def _skip(text: str, at: int) -> int:
    space = _SPACE.match(text, at)
    return space.end() if space else at
