"""NIST's CTM: `recording channel start duration word [confidence]`."""

from collections.abc import Iterator

from medwer_engine.corpus.segment import ending, in_order, seconds
from medwer_engine.errors import InputError
from medwer_engine.readers.formats.nist import field_lines, untagged
from medwer_engine.readers.formats.words import Said, said, turns_of
from medwer_engine.readers.records import Records, batched, segment
from medwer_engine.readers.source import Source
from medwer_engine.support.notices import Notice
from medwer_engine.support.wording import counted

_FIELDS = range(5, 9)
"""RT's form adds a type and a speaker."""


def read(source: Source) -> Iterator[Records]:
    recordings: dict[str, dict[str, list[Said]]] = {}
    lines: dict[str, int] = {}
    for number, recording, channel, word in _words(source):
        lines.setdefault(recording, number)
        recordings.setdefault(recording, {}).setdefault(channel, []).append(word)
    # One channel says nothing of who speaks.
    by_channel = any(len(channels) > 1 for channels in recordings.values())
    for recording, channels in recordings.items():
        rows = []
        for channel, words in channels.items():
            words.sort(key=lambda word: word.start or 0)
            for turn in in_order(turns_of(words)):
                turn = turn._replace(speaker=turn.speaker or (channel if by_channel else None))
                rows.append(segment(turn, recording, channel=channel))
        rows.sort(key=lambda row: row["start"])
        yield from batched(source.name, ((lines[recording], row) for row in rows))


def _words(source: Source) -> Iterator[tuple[int, str, str, Said]]:
    choices = 0
    is_later_choice = False
    for number, fields in field_lines(source):
        text = fields[4] if len(fields) in _FIELDS else ""
        if text.upper() in ("<ALT_BEGIN>", "<ALT>", "<ALT_END>"):
            is_later_choice = text.upper() == "<ALT>"
            choices += text.upper() == "<ALT_BEGIN>"
            continue
        start, duration = map(seconds, fields[2:4]) if text else (None, None)
        confidence, _, speaker = [*fields[5:], "NA", "", ""][:3]
        is_number = confidence in ("NA", "<NA>") or seconds(confidence.lstrip("-")) is not None
        if start is None or duration is None or not is_number:
            raise InputError(
                f"{source.name}:{number}: not CTM's `recording channel start duration word`"
            )
        if not is_later_choice and text != "@":
            known = None if speaker.lower() in ("na", "<na>", "unknown", "null") else speaker
            word = said(untagged(text), start, ending(start, duration), confidence, known)
            yield number, fields[0], fields[1], word
    if choices:
        source.notices.append(
            Notice(f"took the first alternative in {counted(choices, 'place')}.", file=source.name)
        )
