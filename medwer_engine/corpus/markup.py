"""Speaker labels, times and decoder tokens inside a text: finding them, and taking them off.

The patterns here are those that show in a single utterance. `layout` learns the rest.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from medwer_engine.corpus.segment import Recording, Segment, offsets_of, part_of, seconds
from medwer_engine.corpus.speakers import (
    NAME,
    ROLE,
    VOICE,
    is_a_form,
    is_heading,
    is_initial,
    is_of_care,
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

_ANYWHERE = (
    rf"\[ ?(?P<a>{VOICE}|{ROLE}) ?\](?![,'’])(?:{_COLON})?"
    rf"|<(?i:spk|speaker)[:_ ]?(?P<b>\w{{1,12}})>"
    rf"|(?i:\[speaker[_ ](?:turn|change)\]|\(speaker \?\))|\((?P<d>{VOICE})\):?"
    rf"|(?<!\S){_BOLD}(?P<c>{VOICE}){_TIMED_COLON}"
    rf"|(?P<stamp>\[ ?(?:{_RANGE}|{_CLOCK}) ?\]:?)|(?<!\S){_EXACT} ?--> ?{_EXACT}"
)
_BRACKETED = re.compile(rf"\[\s?(?:\d|(?i:sp[ek])|{ROLE})|\((?i:sp[ek])")
_RUN_ON = re.compile(r"\[(\d{1,5}\.\d{1,3})\](?:\[(S\d{1,3})\])?")
_OPENING = (
    rf"{_BOLD}(?P<role>{ROLE}){_TIMED_COLON}"
    r"|>>++(?!\d)"
    rf"|\[(?P<bracketed>{NAME})\]{_COLON}"
    rf"|(?P<stamp>{_STAMP}):?"
    rf"|(?P<clock>{_CLOCK}(?:{_TO}{_CLOCK})?)(?:[ \t]+[-–|])?(?=\s)"
    rf"|{_BOLD}(?P<name>{NAME}){_TIMED_COLON}"
)
_BREAK = re.compile(r"\n\s*+(?:- )?|(?<=[.?!।…])[\"”']?[ \t]++(?!\n)")
_LEAD = re.compile(r"\s*+(?:- )?")
_HEAD = re.compile(
    r"^[ \t]*+([^\n:：\t\]]{1,60}?)(?:[:：\t\]]| [-–—|] |(?<![.?!]) *\r?$)", re.MULTILINE
)
_A_TIME = re.compile(r"\d:\d|\d\.\d+s?\W{1,6}\d+\.\d")
_TIMES = re.compile(_TIME)
_PRECISE = re.compile(r"\d:\d\d[:.,]\d|\d ?s")
_CHART_ENTRY = re.compile(r"[\[(][012]?\d:(?:00|15|30|45)[\])]:? +(\w+)")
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
    is_unspoken: bool = False
    """Whether it is a title or a footer, which starts no turn."""


class _Opening(NamedTuple):
    """A name and a colon at the start of a line, which may be a label or a heading."""

    name: str
    rest: str
    is_sure: bool


MARK_SIGNS = ":：<>[("
"""A text for which `may_hold_marks` is true has one of these."""


def may_hold_marks(text: str) -> bool:
    """A quick test that is false for most texts without labels or times."""
    if ":" in text or "：" in text or ("<" in text and ("<s" in text or "<S" in text)):
        return True
    if ">" in text and ">>" in text:
        return True
    return ("[" in text or "(" in text) and _BRACKETED.search(text) is not None


def may_have_layout(text: str) -> bool:
    """A quick test that is false for most prose: no two lines open alike, and none has a time."""
    if "\n" not in text:
        return False
    heads = [head for head in _HEAD.findall(text) if head]
    return len(set(heads)) < len(heads) or _A_TIME.search(text) is not None


def markup_spans(text: str) -> list[Span]:
    """The markup that is unmistakable in one text, in order."""
    spans = []
    if may_hold_marks(text):
        spans = [mark.span for mark in _merged(learnt_marks(text), _find_marks(text))]
    if "<" in text or "!S" in text:
        spans = sorted(spans + [token.span() for token in _DECODER_TOKEN.finditer(text)])
    return spans


def learnt_marks(text: str, cues: int = 0) -> list[Markup]:
    """The headers that recur in a text. `cues` is the number of its lines, if they are captions."""
    if "][S" in text and any(speaker for _, speaker in _RUN_ON.findall(text)):
        return [Markup(at.span(), at[2], (seconds(at[1]),)) for at in _RUN_ON.finditer(text)]
    if not may_have_layout(text):
        return []
    from medwer_engine.corpus.layout import learn_headers

    return [Markup(*header) for header in learn_headers(text, cues)]


def _merged(first: Sequence[Markup], others: Iterable[Markup]) -> list[Markup]:
    """Both in order, without those of `others` that overlap one of the `first`."""
    starts = [mark.span[0] for mark in first]
    merged = list(first)
    for mark in others:
        before = bisect_left(starts, mark.span[1])
        if not before or first[before - 1].span[1] <= mark.span[0]:
            merged.append(mark)
    return sorted(merged, key=lambda mark: mark.span)


def _find_marks(text: str, names: Collection[str] = ()) -> list[Markup]:
    """The labels and times, in order. `names` are known to be speakers."""
    found = list(_candidates(text))
    openings = list(_openings(text, found))
    is_form = is_a_form([(opening.name, opening.rest) for opening in openings])
    is_chart = _is_a_chart(text, found)
    running = _running_stamps(text, found)
    label_ends = {_skip(text, match.end()) for match, _ in found if _label(match)}
    marks: list[Markup] = []
    for match, opens_line in reversed(found):
        kind, label = _kind(match), _label(match)
        leads_on = bool(marks and marks[-1].speaker) and _touches(text, match, marks[-1])
        if kind == "name":
            is_mark = label in names and (opens_line or is_initial(label or ""))
        elif kind == "clock":
            is_mark = opens_line and leads_on
        elif kind == "stamp":
            opens_turn = (opens_line and not is_chart) or leads_on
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
    # Not compiled at import, since they are slow to compile and most inputs need neither.
    anywhere, opening = re.compile(_ANYWHERE), re.compile(_OPENING)
    found = {match.start(): match for match in anywhere.finditer(text)}
    starts = {_skip(text, 0): True} | {m.end(): "\n" in m[0] for m in _BREAK.finditer(text)}
    done = 0
    for at in sorted(found.keys() | starts.keys()):
        opens_line = starts.get(at, False)
        while at >= done and (match := found.get(at) or opening.match(text, at)):
            yield match, opens_line
            done = match.end()
            if _label(match):
                # After a label, a name and a colon are a heading: "Doctor: Warfarin: stop it."
                stamp = opening.match(text, at := _skip(text, done))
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


def _is_a_chart(text: str, found: list[tuple[re.Match[str], bool]]) -> bool:
    """Whether the times that open lines are round hours, each before an order or a drug."""
    stamps = [match for match, opens_line in found if opens_line and match.lastgroup == "stamp"]
    entries = [_CHART_ENTRY.match(text, stamp.start()) for stamp in stamps]
    return len(stamps) > 1 and all(entry and is_of_care(entry[1]) for entry in entries)


_BULLET = re.compile(r"(?:^|\n)[ \t]*+- \Z")


class Stripped(NamedTuple):
    """The turns that are left of a text without its markup."""

    turns: list[Segment]
    origins: list[int]
    """Where each turn's text stood in the text as written."""
    dropped: int = 0
    """How many lines were a title or a footer."""
    has_preface: bool = False
    """Whether text that stands above the first header was kept."""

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
    text = "\n".join(turn.text for turn in turns)
    learnt = learnt_marks(text, cues) if not cues or may_hold_marks(text) else []
    unspoken = _unspoken(text, learnt) if learnt and not cues else []
    marks = list(_marks_by_turn(turns, _merged(learnt, unspoken), names))
    if not any(marks):
        return None
    has_clock = _is_a_clock([mark for own in marks for mark in own if mark.times])
    result = Stripped([], [], len(unspoken))
    speaker = None
    for turn, own, offset in zip(turns, marks, offsets_of(turns), strict=True):
        # A label holds until the next, over the captions between them.
        speaker = turn.speaker or speaker
        for (first, last), leading in _stretches(turn.text, own):
            part = part_of(turn, (first, last))
            for mark in leading:
                speaker = mark.speaker or (
                    speaker if mark.times or mark.is_unspoken else turn.speaker
                )
                if mark.times and has_clock:
                    start, end = (*mark.times, None)[:2]
                    part = part._replace(start=start, end=end)
            if part.text:
                result.turns.append(part._replace(speaker=speaker))
                result.origins.append(offset + first)
    is_export = bool(unspoken) or any(mark.times for mark in learnt[:1])
    if is_export and result.turns and result.origins[0] < learnt[0].span[0]:
        return result._replace(has_preface=result.turns[0].speaker is None)
    return result


def _unspoken(text: str, headers: list[Markup]) -> list[Markup]:
    from medwer_engine.corpus.titles import titles_and_footers

    speakers = {header.speaker for header in headers if header.speaker}
    spans = titles_and_footers(text, headers[0].span, speakers)
    lines = _merged(headers, (Markup(span, is_unspoken=True) for span in spans))
    return [mark for mark in lines if mark.is_unspoken]


def _marks_by_turn(
    turns: Recording, learnt: list[Markup], names: Collection[str]
) -> Iterator[list[Markup]]:
    starts = [mark.span[0] for mark in learnt]
    for turn, at in zip(turns, offsets_of(turns), strict=True):
        own = learnt[bisect_left(starts, at) : bisect_left(starts, at + len(turn.text))]
        own = [mark._replace(span=(mark.span[0] - at, mark.span[1] - at)) for mark in own]
        yield _merged(own, _find_marks(turn.text, names) if may_hold_marks(turn.text) else [])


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
