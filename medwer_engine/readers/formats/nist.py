"""NIST's trn, STM and CTM, as sclite reads them."""

import re
from collections.abc import Iterator

from medwer_engine.corpus.segment import Segment, ending, seconds
from medwer_engine.readers.formats.channels import distinct_channels, merge_by_time
from medwer_engine.readers.formats.words import parse_segment, turns_of
from medwer_engine.readers.records import InputRow, NumberedRows, Records, SegmentLine, batched
from medwer_engine.readers.source import InputFile
from medwer_engine.support.notices import Bearing
from medwer_engine.support.wording import counted

COMMENT = ";;"
_TAGS = re.compile(r"(?<=[^\s\\]);[^\s{}]+")


def _field_lines(source: InputFile) -> Iterator[tuple[int, list[str]]]:
    for number, line in enumerate(source.lines(), 1):
        if (fields := line.split()) and not fields[0].startswith(COMMENT):
            yield number, fields


def _untagged(text: str) -> str:
    r"""`word;tag` is `word`, and `\;` is a semicolon."""
    return _TAGS.sub("", text).replace("\\;", ";") if ";" in text else text


# Some decoders put their score after the id.
_TRN_ID = re.compile(r"\s*([^\s()]+)(?:\s+-?\d+(?:\.\d+)?)?\s*\)\s*")


def read_trn(source: InputFile) -> Iterator[Records]:
    """sclite's trn: `words (id)`. The text keeps its markup until both sides are known."""
    return batched(source.name, _trn_rows(source))


def split_id(line: str) -> tuple[str, str] | None:
    """The text and the id, if the line ends with one."""
    text, bracket, rest = line.rpartition("(")
    match = _TRN_ID.fullmatch(rest) if bracket else None
    return (text.strip(), match[1]) if match else None


def _trn_rows(source: InputFile) -> NumberedRows:
    for number, line in source.filled_lines():
        if line.startswith(COMMENT):
            continue
        parts = split_id(line)
        if parts is None:
            raise source.error(
                number,
                "the line does not end with an (id), as trn lines do; "
                "give it one, or join it to the line that it belongs to",
            )
        text, key = parts
        yield number, {"id": key, "text": text}


_IGNORED = "ignore_time_segment_in_scoring"
# Not <unk> or <UNIN/>, which belong to the text.
_STM_LABELS = re.compile(r"<(?:[^<>]*,[^<>]*|\w{0,2}|(?:fe)?male)>")
_DECLARED_LABEL = re.compile(r'^;;\s*LABEL\s+"([^"]+)"', re.MULTILINE)


def read_stm(source: InputFile) -> Iterator[SegmentLine]:
    """`recording channel speaker start end [<labels>] words`, with trn's alternatives."""
    declared = {
        f"<{name}>" for block in source.preview() for name in _DECLARED_LABEL.findall(block)
    }
    for number, fields in _field_lines(source):
        start, end = map(seconds, [*fields, *[""] * 4][3:5])
        if start is None or end is None:
            raise source.error(number, "not STM's `recording channel speaker start end words`")
        recording, channel, speaker, _, _, *words = fields
        if words and (words[0] in declared or _STM_LABELS.fullmatch(words[0])):
            del words[0]
        text = _untagged(" ".join(words))
        if speaker.lower() == "inter_segment_gap" and not text:
            continue
        others: InputRow = {"channel": channel}
        if _IGNORED in text.lower():
            others["ignored"] = True
        yield SegmentLine(number, Segment(text, speaker, start, end), recording, others)


_CTM_FIELDS = range(5, 9)
"""RT's form adds a type and a speaker."""


def read_ctm(source: InputFile) -> Iterator[SegmentLine]:
    """`recording channel start duration word [confidence]`."""
    recordings: dict[str, dict[str, list[Segment]]] = {}
    lines: dict[str, int] = {}
    for number, recording, channel, word in _ctm_words(source):
        lines.setdefault(recording, number)
        recordings.setdefault(recording, {}).setdefault(channel, []).append(word)
    # One channel says nothing of who speaks.
    by_channel = any(len(channels) > 1 for channels in recordings.values())
    for recording, channels in recordings.items():
        heard, notes = distinct_channels(
            [
                (channel, turn)
                for channel, words in channels.items()
                for turn in turns_of(sorted(words, key=lambda word: word.start or 0))
            ]
        )
        for note in notes:
            source.note(note)
        channel_of = {turn.speaker: str(channel) for channel, turn in heard}
        for turn in merge_by_time(turn for _, turn in heard):
            channel = channel_of[turn.speaker]
            if by_channel and not notes:
                turn = turn._replace(speaker=turn.speaker or channel)
            yield SegmentLine(lines[recording], turn, recording, {"channel": channel})


def _ctm_words(source: InputFile) -> Iterator[tuple[int, str, str, Segment]]:
    choices = 0
    is_later_choice = False
    for number, fields in _field_lines(source):
        text = fields[4] if len(fields) in _CTM_FIELDS else ""
        if text.upper() in ("<ALT_BEGIN>", "<ALT>", "<ALT_END>"):
            is_later_choice = text.upper() == "<ALT>"
            choices += text.upper() == "<ALT_BEGIN>"
            continue
        start, duration = map(seconds, fields[2:4]) if text else (None, None)
        confidence, _, speaker = [*fields[5:], "NA", "", ""][:3]
        is_number = confidence in ("NA", "<NA>") or seconds(confidence.lstrip("-")) is not None
        if start is None or duration is None or not is_number:
            raise source.error(number, "not CTM's `recording channel start duration word`")
        if not is_later_choice and text != "@":
            known = None if speaker.lower() in ("na", "<na>", "unknown", "null") else speaker
            word = parse_segment(_untagged(text), start, ending(start, duration), confidence, known)
            yield number, fields[0], fields[1], word
    if choices:
        source.note(f"took the first alternative in {counted(choices, 'place')}.", Bearing.SCOPE)
