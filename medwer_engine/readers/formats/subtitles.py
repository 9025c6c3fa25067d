"""SRT and WebVTT: the cues of one recording, joined."""

import html
import re
from collections.abc import Iterator

from webvtt import WebVTT
from webvtt.errors import MalformedCaptionError, MalformedFileError

from medwer_engine.errors import InputError
from medwer_engine.readers.records import Records
from medwer_engine.readers.source import Source

_TIME = r"(?:\d{1,3}:)?[0-5]?\d:[0-5]?\d[.,]\d{3}"
_TIMING = re.compile(rf"{_TIME}\s*-->\s*{_TIME}")
_NOT_A_CUE = re.compile(r"(?:WEBVTT|NOTE|STYLE|REGION)(?:\s|$)")
# The library's own `text` takes anything in angle brackets for a tag: "eGFR <30 or >90".
_TAG = re.compile(
    r"</?(?:[biuc]|ruby|rt|v|lang)(?:\.[^\s<>]*)?>|<(?:v|lang|font)[.\s][^<>]*>|</font>"
    rf"|<{_TIME}>|\{{\\[^{{}}]*\}}",
    re.IGNORECASE,
)
_ENTITY = re.compile(r"&#?\w{1,10};")


def read(source: Source) -> Iterator[Records]:
    lines = [line.strip() for line in source.lines()]
    spoken = _cue_lines(source.name, lines) if any(lines) else []
    _check_nothing_lost(source.name, lines, spoken)
    plain = (_ENTITY.sub(lambda m: html.unescape(m[0]), _TAG.sub("", line)) for line in spoken)
    yield Records(source.name, [1], [{"text": " ".join(filter(None, map(str.strip, plain)))}])


def _cue_lines(name: str, lines: list[str]) -> list[str]:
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
    return [line for cue in cues.captions for line in cue.lines]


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
