"""SRT and WebVTT: the cues of one recording."""

import html
import re
from collections.abc import Iterator

from webvtt import Caption, WebVTT
from webvtt.errors import MalformedCaptionError, MalformedFileError

from medwer_engine.corpus.segment import in_order, seconds
from medwer_engine.errors import InputError
from medwer_engine.readers.formats.restated import Cue, said_once
from medwer_engine.readers.formats.words import Said, segment_turns
from medwer_engine.readers.records import Records, Spoken
from medwer_engine.readers.source import Source

_TIME = r"(?:\d{1,3}:)?[0-5]?\d:[0-5]?\d[.,]\d{3}"
_TIMING = re.compile(rf"{_TIME}\s*-->\s*{_TIME}")
_NOT_A_CUE = re.compile(r"(?:WEBVTT|NOTE|STYLE|REGION)(?:\s|$)")
# The library's own `text` takes anything in angle brackets for a tag: "eGFR <30 or >90".
_TAG = re.compile(
    r"</?(?:[biuc]|ruby|rt|v|lang)(?:\.[^\s<>.]+)*>|<(?:v|lang|font)[.\s][^<>]*>|</font>"
    rf"|<{_TIME}>|\{{\\[^{{}}]*\}}",
    re.IGNORECASE,
)
_VOICE = re.compile(r"<v(?:\.[^\s<>]*)?\s([^<>]*)>", re.IGNORECASE)
_HIGHLIGHT = re.compile(r"<(u|b|font)\b[^<>]*>([^<>]*)</\1>", re.IGNORECASE)
_LABELLED_LINE = re.compile(r"\n(?=[^\n:]{1,40}:\s)")
_ENTITY = re.compile(r"&#?\w{1,10};")


def read(source: Source) -> Iterator[Records]:
    lines = _trimmed(list(source.lines()))
    captions = _captions(source.name, lines) if any(lines) else []
    _check_nothing_lost(source.name, lines, [line for one in captions for line in one.lines])
    cues = [cue for caption in captions for cue in _cues(caption) if cue.lines]
    kept = cues if source.options.keep_markup else said_once(cues)
    turns = [
        turn
        for cue in kept
        # A label after a line break is still at the start of a line.
        for text in _LABELLED_LINE.split("\n".join(cue.lines))
        for turn in segment_turns(
            Said(text.replace("\n", " "), cue.start, cue.end, speaker=cue.speaker), cue.words
        )
    ]
    yield Records(source.name, [1], [{"text": Spoken(in_order(turns), had_markup=kept != cues)}])


def _trimmed(lines: list[str]) -> list[str]:
    """A line of one space inside a cue does not end it, so it becomes an empty tag."""
    trimmed = [line.strip() for line in lines]
    for index, line in enumerate(lines):
        if index and line.isspace() and _TIMING.match(trimmed[index - 1]):
            following = trimmed[index + 1 : index + 3]
            if any(following[:1]) and not any(map(_TIMING.match, following)):
                trimmed[index] = "<c></c>"
    return trimmed


def _cues(caption: Caption) -> Iterator[Cue]:
    """One for each voice in it."""
    start, end = seconds(caption.start) or 0, seconds(caption.end) or 0
    first, *rest = _VOICE.split("\n".join(caption.lines))
    for speaker, text in [(None, first), *zip(rest[::2], rest[1::2], strict=True)]:
        lines = list(filter(None, map(str.strip, _plain(text).split("\n"))))
        marked = list(_HIGHLIGHT.finditer(text))
        highlight = None
        if len(marked) == 1:
            highlight = len(_plain(text[: marked[0].start()])), _plain(marked[0][2])
        yield Cue(lines, start, end, speaker and _plain(speaker).strip(), highlight)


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
