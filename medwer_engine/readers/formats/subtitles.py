"""SRT and WebVTT: the cues of one recording, each as a segment with its line breaks.

Rolling captions, and those highlighted word by word, show their text more than once. Words that
were really repeated must stay, so a file has to show that it is of either kind.
"""

import html
import re
from collections.abc import Iterator, Sequence
from itertools import accumulate, chain, pairwise, starmap

from webvtt import Caption, WebVTT
from webvtt.errors import MalformedCaptionError, MalformedFileError

from medwer_engine.corpus.layout import learn_headers
from medwer_engine.corpus.segment import Segment, Word, in_order, seconds
from medwer_engine.errors import InputError
from medwer_engine.readers.formats.words import segment_turns
from medwer_engine.readers.records import Transcript
from medwer_engine.readers.source import InputFile

_TIME = r"(?:\d{1,3}:)?[0-5]?\d:[0-5]?\d[.,]\d{3}"
_TIMING = re.compile(rf"{_TIME}\s*-->\s*{_TIME}")
_NOT_A_CUE = re.compile(r"(?:WEBVTT|NOTE|STYLE|REGION)(?:\s|$)")
# The library's own `text` takes anything in angle brackets for a tag: "eGFR <30 or >90".
_TAG = re.compile(
    r"<(r[tp])\b[^<>]*>[^<>]*(?:</\1>|(?=</ruby>))"  # How the word before it is pronounced.
    r"|</?(?:[biuc]|ruby|rt|v|lang)(?:\.[^\s<>.]+)*>|<(?:v|lang|font)[.\s][^<>]*>|</font>"
    rf"|<{_TIME}>|\{{\\[^{{}}]*\}}",
    re.IGNORECASE,
)
_VOICE = re.compile(r"<v(?:\.[^\s<>]*)?\s([^<>]*)>", re.IGNORECASE)
_HIGHLIGHT = re.compile(r"<(u|b|font)\b[^<>]*>([^<>]*)</\1>", re.IGNORECASE)
_LABELLED_LINE = re.compile(r"\n(?=[^\n:]{1,60}:\s|>>)")
# Before a number or `ve`, it may be a minus sign.
_DIALOGUE_DASH = re.compile(r"^[-–] ?(?![\s\d.,-]|ve\b)", re.IGNORECASE | re.MULTILINE)
_LOOSE_TIMING = re.compile(r"\d+:[\d:.,]+ *--> *\d+:[\d:.,]+")
_LOOSE_TIME = re.compile(r"\b(\d):(\d\d?):(\d\d?)([.,])(\d{1,3})\b")
_ENTITY = re.compile(r"&#?\w{1,10};")


def read_subtitles(source: InputFile) -> Transcript:
    """What the cues say, once however often it is shown."""
    lines = _trimmed(list(source.lines()))
    if _LOOSE_TIMING.match(next(filter(None, lines), "")):  # No header, and no numbers.
        timings = [(above, line) for above, line in pairwise(["", *lines]) if _is_timing(line)]
        if all(_TIMING.match(line) and not above for above, line in timings):
            lines = ["WEBVTT", "", *(re.sub(r"(:\d\d),(?=\d{3})", r"\1.", line) for line in lines)]
        elif all(_LOOSE_TIMING.fullmatch(line) for _, line in timings):
            # Teams writes 0:0:2.90, and no blank lines. Its layout is learnt as any text's is.
            return Transcript([Segment(_plain("\n".join(lines)).strip())])
    lines = [_padded(line) if _LOOSE_TIMING.fullmatch(line) else line for line in lines]
    captions = _captions(source.name, lines) if any(lines) else []
    _check_nothing_lost(source.name, lines, [line for shown in captions for line in shown.lines])
    cues = kept = [cue for caption in captions for cue in _cues(caption) if cue.text.strip()]
    if not source.options.keep_markup:
        kept = _with_speakers(cues)
        if any(starmap(_moves_on, pairwise(cue for cue in cues if cue.words))):
            return Transcript(in_order(_unhighlighted(cues)), had_markup=True)
        if _is_rolling(kept):
            kept = list(_unrolled(kept))
        kept = list(map(_without_dashes, kept))
    had_markup = list(map(_lines, kept)) != list(map(_lines, cues))
    return Transcript(in_order(chain.from_iterable(map(_turns, kept))), had_markup)


def _padded(timing: str) -> str:
    """Teams writes 00:00:02.090 as 0:0:2.90."""
    return _LOOSE_TIME.sub(lambda at: "{:0>2}:{:0>2}:{:0>2}{}{:0>3}".format(*at.groups()), timing)


def _is_timing(line: str) -> bool:
    return "-->" in line or _is_broken_timing(line)


def _with_speakers(cues: list[Segment]) -> list[Segment]:
    """A name that keeps standing on the first line of a cue, above its speech, is its speaker."""
    text = "".join(f"0:00\n{cue.text}\n" for cue in cues if "\n" in cue.text)
    if 2 * text.count("0:00\n") <= len(cues):
        return cues
    names = {header.speaker for header in learn_headers(text)}
    parted = (cue.text.partition("\n") for cue in cues)
    return [
        cue._replace(text=speech, speaker=name) if speech and name in names else cue
        for cue, (name, _, speech) in zip(cues, parted, strict=True)
    ]


def _without_dashes(cue: Segment) -> Segment:
    """A dash opens each speaker's line, and then one before a number is no minus sign either."""
    text, dashes = _DIALOGUE_DASH.subn("", cue.text)
    if not dashes:
        return cue
    return cue._replace(text=re.sub(r"(?:^|(?<=[.?!]\n))[-–] ", "", text), words=())


def _lines(cue: Segment) -> list[str]:
    return list(filter(None, map(str.strip, cue.text.split("\n"))))


def _turns(cue: Segment, words: Sequence[Segment] = ()) -> Iterator[Segment]:
    # A label after a line break is still at the start of a line.
    for text in _LABELLED_LINE.split("\n".join(_lines(cue))):
        yield from segment_turns(cue._replace(text=text.replace("\n", " ")), words)


def _trimmed(lines: list[str]) -> list[str]:
    """A line of one space inside a cue does not end it, so it becomes an empty tag."""
    trimmed = [line.strip() for line in lines]
    for index, line in enumerate(lines):
        if index and line.isspace() and _TIMING.match(trimmed[index - 1]):
            following = trimmed[index + 1 : index + 3]
            if any(following[:1]) and not any(map(_TIMING.match, following)):
                trimmed[index] = "<c></c>"
    return trimmed


def _cues(caption: Caption) -> Iterator[Segment]:
    """One for each voice in it. A lone highlighted stretch is the cue's only word."""
    start, end = seconds(caption.start) or 0, seconds(caption.end) or 0
    first, *rest = _VOICE.split("\n".join(caption.lines))
    for speaker, text in [(None, first), *zip(rest[::2], rest[1::2], strict=True)]:
        cue = Segment(_plain(text), speaker and _plain(speaker).strip(), start, end)
        if len(marked := list(_HIGHLIGHT.finditer(text))) == 1:
            at = len(_plain(text[: marked[0].start(2)]))
            cue = cue._replace(words=[Word((at, at + len(_plain(marked[0][2]))))])
        yield cue


def _plain(text: str) -> str:
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), _TAG.sub("", text))


def _captions(name: str, lines: list[str]) -> list[Caption]:
    first = next(index for index, line in enumerate(lines) if line)
    kind = "vtt" if lines[first].startswith("WEBVTT") else "srt"
    try:
        # The library refuses an SRT file of under three lines.
        cues = WebVTT.from_buffer([*lines[first:], ""], format=kind)
    except (MalformedFileError, MalformedCaptionError, ValueError):
        # Its messages quote the cue.
        raise InputError(
            f"{name}:{first + 1}: not subtitles: expected WEBVTT, or a cue's number and times"
        ) from None
    return list(cues.captions)


def _check_nothing_lost(name: str, lines: list[str], spoken: list[str]) -> None:
    """The library passes over a cue that it cannot parse, and text outside any cue."""
    taken = 0
    in_note = False
    for index, line in enumerate(lines):
        starts_block = index == 0 or not lines[index - 1]
        if not line or _TIMING.match(line):
            in_note = False
        elif starts_block and _NOT_A_CUE.match(line) and spoken[taken : taken + 1] != [line]:
            in_note = True
        elif in_note:
            continue
        elif spoken[taken : taken + 1] == [line] and not _is_broken_timing(line):
            taken += 1
        elif not (_precedes_timing(lines, index) and (starts_block or line.isdigit())):
            raise InputError(f"{name}:{index + 1}: broken cue times, or text outside any cue")


def _precedes_timing(lines: list[str], index: int) -> bool:
    return any("-->" in line for line in lines[index + 1 : index + 2])


def _is_broken_timing(line: str) -> bool:
    """An SRT block with a damaged arrow would count as words of the cue before it."""
    return bool(re.match(r"\d\d:\d\d:\d\d[.,]\d", line))


_ADJACENT = 0.5
"""Seconds between two captions, at most."""
_GLIMPSE = 0.1
"""A caption this short only holds the screen while it rolls."""
_STOPS = tuple(".?!।")


def _length(cue: Segment) -> float:
    return (cue.end or 0) - (cue.start or 0)


def _are_adjacent(before: Segment, cue: Segment) -> bool:
    return (cue.start or 0) - (before.end or 0) <= _ADJACENT


def _moves_on(before: Segment, cue: Segment) -> bool:
    """Whether two highlighted cues have one text, and the highlight has moved along it."""
    is_further = before.words[0].span[0] < cue.words[0].span[0]
    return is_further and before.text.split() == cue.text.split()


def _unhighlighted(cues: list[Segment]) -> Iterator[Segment]:
    runs: list[list[Segment]] = []
    last = None
    for cue in cues:
        # Between two words, the text is shown with nothing highlighted.
        is_same = bool(runs) and runs[-1][0].text.split() == cue.text.split()
        is_same = is_same and (bool(cue.words) or _are_adjacent(runs[-1][-1], cue))
        if not is_same or (last and cue.words and not _moves_on(last, cue)):
            runs.append([])
            last = None
        runs[-1].append(cue)
        last = cue if cue.words else last
    for run in runs:
        words = [
            Segment(cue.text[slice(*word.span)], None, cue.start, cue.end)
            for cue in run
            for word in cue.words
        ]
        for cue in [run[0]._replace(end=run[-1].end)] if words else run:
            yield from _turns(cue, words)


def _is_rolling(cues: list[Segment]) -> bool:
    rolls = sum(
        _are_adjacent(before, cue) and 0 < _overlap(before, cue) < len(cue.text.split())
        for before, cue in pairwise(cues)
        if _lines(before) != _lines(cue)
    )
    is_sure = rolls > 1 or any(_length(cue) < _GLIMPSE for cue in cues)
    return rolls > 0 and is_sure and 4 * rolls >= len(cues)


def _unrolled(cues: list[Segment]) -> Iterator[Segment]:
    yield cues[0]
    shown = 0
    for before, cue in pairwise(cues):
        was_new, shown = not shown, _overlap(before, cue)
        if _is_said_again(before, cue, was_new):
            shown = 0
        tokens, lines = cue.text.split(), _lines(cue)
        if shown == len(tokens) and len(set(lines)) == 1 < len(lines) and _length(cue) >= _GLIMPSE:
            shown -= len(lines[-1].split())
        if shown < len(tokens):
            yield cue._replace(text=" ".join(tokens[shown:]))


def _is_said_again(before: Segment, cue: Segment, was_new: bool) -> bool:
    """A line on its own is shown again only while the screen rolls, or its sentence grows."""
    earlier, lines = _lines(before), _lines(cue)
    if len(lines) > 1 or _length(cue) < _GLIMPSE:
        return False
    is_twice = was_new and lines == earlier and lines[0].endswith(_STOPS)
    return is_twice or (not _are_adjacent(before, cue) and lines == earlier[-1:])


def _overlap(before: Segment, cue: Segment) -> int:
    """How many of a cue's first words are the last lines of the one before."""
    ours, theirs = before.text.split(), cue.text.split()
    for start in accumulate((len(line.split()) for line in _lines(before)[:-1]), initial=0):
        if ours[start:] == theirs[: len(ours) - start]:
            return len(ours) - start
    return 0
