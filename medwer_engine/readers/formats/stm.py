"""NIST's STM: `recording channel speaker start end [<labels>] words`, with trn's alternatives."""

import re
from collections.abc import Iterator

from medwer_engine.corpus.segment import Segment, seconds
from medwer_engine.errors import InputError
from medwer_engine.readers.formats.nist import field_lines, untagged
from medwer_engine.readers.records import InputRow, Records, batched, segment
from medwer_engine.readers.source import Source

_IGNORED = "ignore_time_segment_in_scoring"
# Not <unk> or <UNIN/>, which belong to the text.
_LABELS = re.compile(r"<(?:[^<>]*,[^<>]*|\w{0,2})>")


def read(source: Source) -> Iterator[Records]:
    return batched(source.name, _rows(source))


def _rows(source: Source) -> Iterator[tuple[int, InputRow]]:
    for number, fields in field_lines(source):
        start, end = map(seconds, [*fields, *[""] * 4][3:5])
        if start is None or end is None:
            raise InputError(
                f"{source.name}:{number}: not STM's `recording channel speaker start end words`"
            )
        recording, channel, speaker, _, _, *words = fields
        if words and _LABELS.fullmatch(words[0]):
            del words[0]
        text = untagged(" ".join(words))
        if speaker.lower() == "inter_segment_gap" and not text:
            continue
        row = segment(Segment(text, speaker, start, end), recording, channel=channel)
        yield number, row | {"ignored": True} if _IGNORED in text.lower() else row
