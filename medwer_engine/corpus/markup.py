"""Speaker labels, times and decoder tokens inside a text: finding them, and taking them off."""

import re
from bisect import bisect_right
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from medwer_engine.corpus.segment import Recording, Segment, offsets_of, part_of, seconds
from medwer_engine.corpus.speakers import (
    NAME,
    ROLE,
    VOICE,
    is_a_form,
    is_heading,
    is_initial,
    names_a_speaker,
    role_of,
    speakers_among,
)
from medwer_engine.support.spans import Span

_CLOCK = r"\d{1,3}:\d\d(?::\d\d)?(?:[.,]\d{1,3})?"
_EXACT = r"\d{1,3}:\d\d(?::\d\d)?[.,]\d{3}"
_TIME = rf"(?:{_CLOCK}|\d{{1,5}}\.\d{{1,3}} ?s?)"
_TO = r" ?(?:-{0,2}>|→|[-–]) ?"
# 10.5-11.5 in brackets is a range of values, unless it has an arrow or is in seconds.
_RANGE = rf"(?:{_CLOCK}{_TO}{_CLOCK}|{_TIME} ?(?:-{{1,2}}>|→) ?{_TIME}|{_TIME}(?<=s){_TO}{_TIME})"
_STAMP = rf"[\[(] ?(?:{_RANGE}|{_CLOCK}) ?[\])]"
_BOLD = r"(?:\*\*)?"
_COLON = rf"{_BOLD} ?[:：](?!\d\d\b){_BOLD}"
_TIMED_COLON = rf"(?: {{0,3}}(?:{_STAMP}|{_CLOCK}(?=:\s)))?{_COLON}"

_ANYWHERE = re.compile(
    rf"\[ ?(?P<a>{VOICE}|{ROLE}) ?\](?![,'’])(?:{_COLON})?"
    rf"|<(?i:spk|speaker)[:_ ]?(?P<b>\w{{1,12}})>"
    rf"|(?i:\[speaker[_ ](?:turn|change)\])"
    rf"|(?<!\S){_BOLD}(?P<c>{VOICE}){_TIMED_COLON}"
    rf"|(?P<stamp>\[ ?(?:{_RANGE}|{_CLOCK}) ?\]:?)|(?<!\S){_EXACT} ?--> ?{_EXACT}"
)
_BRACKETED = re.compile(rf"\[\s?(?:\d|(?i:sp[ek])|{ROLE})")
_OPENING = re.compile(
    rf"{_BOLD}(?P<role>{ROLE}){_TIMED_COLON}"
    rf"|(?P<voice>{VOICE}|{ROLE})[ \t]+(?:{_CLOCK}|{_STAMP})[ \t]*(?=\n)"
    rf"|\[(?P<bracketed>{NAME})\]{_COLON}"
    rf"|(?P<stamp>{_STAMP}):?"
    rf"|(?P<clock>{_CLOCK}(?:{_TO}{_CLOCK})?)(?:[ \t]+[-–|])?(?=\s)"
    rf"|{_BOLD}(?P<name>{NAME}){_TIMED_COLON}"
)
_BREAK = re.compile(r"\n\s*+(?:(?:>>|-) )?|(?<=[.?!।…])[\"”']?[ \t]++(?!\n)")
_LEAD = re.compile(r"\s*+(?:(?:>>|-) )?")
_TIMES = re.compile(_TIME)
_PRECISE = re.compile(r"\d:\d\d[:.,]\d|\d ?s")
_LONGEST_STEP = 300
"""Seconds between two times of a running clock."""
_DECODER_TOKEN = re.compile(
    r"(?:\blanguage [A-Z][a-z]+ ?)?<asr_text>|<\|[^\s<>|]{1,40}\|>"
    r"|</?(?:s|sos|eos|bos|sos/eos|pad|blank|blk|eps|sil)>|(?<!\S)!(?:SIL|SENT_START|SENT_END)\b"
)


class Markup(NamedTuple):
    """A speaker's label or a time, and where it stands."""

    span: Span
    speaker: str | None = None
    times: tuple[float | None, ...] = ()
    """The start, and perhaps the end. None is a time that no clock shows."""


class _Opening(NamedTuple):
    """A name and a colon at the start of a line, which may be a label or a heading."""

    name: str
    rest: str
    is_sure: bool


def may_hold_marks(text: str) -> bool:
    """A quick test that is false for most texts without labels or times."""
    if ":" in text or "：" in text or ("<" in text and ("<s" in text or "<S" in text)):
        return True
    return "[" in text and _BRACKETED.search(text) is not None


def markup_spans(text: str) -> list[Span]:
    """The markup that is unmistakable in one text, in order."""
    spans = [mark.span for mark in _find_marks(text)] if may_hold_marks(text) else []
    if "<" in text or "!S" in text:
        spans = sorted(spans + [token.span() for token in _DECODER_TOKEN.finditer(text)])
    return spans


def _find_marks(text: str, names: Collection[str] = ()) -> list[Markup]:
    """The labels and times, in order. `names` are known to be speakers."""
    found = list(_candidates(text))
    openings = list(_openings(text, found))
    is_form = is_a_form([(opening.name, opening.rest) for opening in openings])
    clocks = [match for match, opens_line in found if opens_line and match.lastgroup == "clock"]
    # 08:00 and 12:00 may be the hours of doses. A recording's clock starts near zero.
    is_timed = len(clocks) > 1 and _is_running_clock(clocks)
    running = _running_stamps(text, found)
    label_ends = {_skip(text, match.end()) for match, _ in found if _label(match)}
    marks: list[Markup] = []
    for match, opens_line in reversed(found):
        kind, label = _kind(match), _label(match)
        leads_on = bool(marks and marks[-1].speaker) and _touches(text, match, marks[-1])
        if kind == "name":
            is_mark = label in names and (opens_line or is_initial(label or ""))
        elif kind == "clock":
            is_mark = opens_line and (is_timed or leads_on)
        elif kind == "stamp":
            opens_turn = opens_line or leads_on
            is_square = match[0][0] == "["
            is_timestamp = match.start() in running or match.start() in label_ends
            is_mark = opens_turn or (
                is_square and (is_timestamp or bool(_PRECISE.search(match[0])))
            )
        elif kind == "a" and len(label_ends) == 1 and role_of(label or ""):
            is_mark = opens_line or not _follows_a_word(text, match)  # "Ask the [nurse] first."
        else:
            is_mark = not (is_form if kind == "role" else is_heading(label or ""))
        if is_mark:
            marks.append(Markup(match.span(), label, _times(match)))
    return marks[::-1]


def _candidates(text: str) -> Iterator[tuple[re.Match[str], bool]]:
    """What has the shape of markup, in order, and whether it opens its line."""
    text = text.replace("\xa0", " ")
    found = {match.start(): match for match in _ANYWHERE.finditer(text)}
    starts = {_skip(text, 0): True} | {m.end(): "\n" in m[0] for m in _BREAK.finditer(text)}
    done = 0
    for at in sorted(found.keys() | starts.keys()):
        opens_line = starts.get(at, False)
        while at >= done and (match := found.get(at) or _OPENING.match(text, at)):
            yield match, opens_line
            done = match.end()
            if _label(match):
                # After a label, a name and a colon are a heading: "Doctor: Warfarin: stop it."
                stamp = _OPENING.match(text, at := _skip(text, done))
                if not stamp or stamp.lastgroup != "stamp":
                    break
            else:
                at = _skip(text, done)
                opens_line = opens_line or "\n" in text[done:at]


def _openings(text: str, found: list[tuple[re.Match[str], bool]]) -> Iterator[_Opening]:
    labelled = [(match, opens_line) for match, opens_line in found if _label(match)]
    ends = [*(match.start() for match, _ in labelled[1:]), len(text)]
    for (match, opens_line), end in zip(labelled, ends, strict=False):
        name, is_sure = _label(match) or "", _kind(match) != "name"
        if is_sure or opens_line or is_initial(name) or is_heading(name):
            yield _Opening(name, text[match.end() : end], is_sure)


def _skip(text: str, at: int) -> int:
    lead = _LEAD.match(text, at)
    return lead.end() if lead else at


def _label(match: re.Match[str]) -> str | None:
    return None if match.lastgroup in (None, "stamp", "clock") else match[match.lastgroup or 0]


def _kind(match: re.Match[str]) -> str | None:
    """Brackets do not make a speaker of `[Stop]:`."""
    is_doubtful = match.lastgroup == "bracketed" and not names_a_speaker(match["bracketed"])
    return "name" if is_doubtful else match.lastgroup


def _times(match: re.Match[str]) -> tuple[float | None, ...]:
    return tuple(map(seconds, _TIMES.findall(match[0])))


def _follows_a_word(text: str, match: re.Match[str]) -> bool:
    return text[: match.start()].rstrip()[-1:].isalnum()


def _running_stamps(text: str, found: list[tuple[re.Match[str], bool]]) -> set[int]:
    """Where the times inside lines stand, if they rise in small steps as a recording's do."""
    inside: set[int] = set()
    opening, now = 0, None
    for match, opens_line in found:
        if match.lastgroup != "stamp" or (time := _times(match)[0]) is None:
            continue
        if opens_line:
            opening, now = opening + 1, time
        elif not text.startswith(tuple(".,;?!"), match.end()) and (
            time < 60 if now is None else 0 <= time - now <= _LONGEST_STEP
        ):
            inside.add(match.start())
            now = time
    # One time inside a line is speech where the others all open theirs.
    return inside if len(inside) > 1 or opening == 1 else set()


def _touches(text: str, match: re.Match[str], mark: Markup) -> bool:
    return _skip(text, match.end()) == mark.span[0]


def _is_running_clock(clocks: list[re.Match[str]]) -> bool:
    first = clocks[0]
    is_alone = first.string.startswith("\n", first.end())
    is_precise = len(re.findall(r"\d+", _TIMES.findall(first[0])[0])) > 2
    return first[0].startswith(("0:", "00:")) and (is_alone or is_precise)


_BULLET = re.compile(r"(?:^|\n)[ \t]*+(?:-|>>) \Z")


class Stripped(NamedTuple):
    """The turns that are left of a text without its markup."""

    turns: list[Segment]
    origins: list[int]
    """Where each turn's text stood in the text as written."""

    def moved(self, spans: Iterable[Span]) -> list[Span]:
        """Where spans of the written text now stand. One that held only markup is gone."""
        offsets = offsets_of(self.turns)

        def place(at: int, is_start: bool) -> int:
            index = bisect_right(self.origins, at) - 1
            if index < 0:
                return 0
            inside, size = at - self.origins[index], len(self.turns[index].text)
            if inside >= size and is_start:
                return offsets[index] + size + 1
            return offsets[index] + min(inside, size)

        places = ((place(start, True), place(end, False)) for start, end in spans)
        return [(start, end) for start, end in places if start < end]


def speaker_names(texts: Iterable[str], cues: int = 0) -> set[str]:
    """The names that keep opening the lines of these texts."""
    marked = filter(may_hold_marks, texts)
    openings = [found for text in marked for found in _openings(text, list(_candidates(text)))]
    sure = {opening.name for opening in openings if opening.is_sure}
    if all(opening.name in sure for opening in openings):
        return set()
    return speakers_among([(opening.name, opening.rest) for opening in openings], sure, cues)


def strip_markup(turns: Recording, names: Collection[str] = ()) -> Stripped | None:
    """The turns that labels and times show, or None if there are none. `names` are speakers."""
    cues = len(turns) if len(turns) > 1 else 0
    names = {*names, *speaker_names((turn.text for turn in turns), cues)}
    marks = [_find_marks(turn.text, names) if may_hold_marks(turn.text) else [] for turn in turns]
    if not any(marks):
        return None
    has_clock = _is_a_clock([mark for own in marks for mark in own if mark.times])
    result = Stripped([], [])
    speaker = None
    for turn, own, offset in zip(turns, marks, offsets_of(turns), strict=True):
        # A label holds until the next, over the captions between them.
        speaker = turn.speaker or speaker
        for (first, last), leading in _stretches(turn.text, own):
            part = part_of(turn, (first, last))
            for mark in leading:
                speaker = mark.speaker or (speaker if mark.times else None)
                if mark.times and has_clock:
                    start, end = (*mark.times, None)[:2]
                    part = part._replace(start=start, end=end)
            if part.text:
                result.turns.append(part._replace(speaker=speaker))
                result.origins.append(offset + first)
    return result


def _is_a_clock(marks: list[Markup]) -> bool:
    """Times that go backwards, or that no clock shows, say nothing of where a turn is."""
    starts = [mark.times[0] or 0 for mark in marks]
    return all(None not in mark.times for mark in marks) and starts == sorted(starts)


def _stretches(text: str, marks: list[Markup]) -> Iterator[tuple[Span, list[Markup]]]:
    """Each stretch of speech with the marks that lead to it; the last may be empty."""
    leading: list[Markup] = []
    at = 0
    for mark in (*marks, None):
        piece = text[at : mark.span[0] if mark else None]
        piece = _BULLET.sub("", piece) if mark else piece
        if piece.strip() or mark is None:
            first = at + len(piece) - len(piece.lstrip())
            yield (first, first + len(piece.strip())), leading
            leading = []
        if mark:
            leading.append(mark)
            at = mark.span[1]
