"""What NIST's STM and CTM share: lines of fields, times, and sclite's tags on words."""

import re
from collections.abc import Iterator

from medwer_engine.readers.source import Source

COMMENT = ";;"
_TAGS = re.compile(r"(?<=[^\s\\]);[^\s{}]+")


def field_lines(source: Source) -> Iterator[tuple[int, list[str]]]:
    for number, line in enumerate(source.lines(), 1):
        if (fields := line.split()) and not fields[0].startswith(COMMENT):
            yield number, fields


def untagged(text: str) -> str:
    r"""`word;tag` is `word`, and `\;` is a semicolon."""
    return _TAGS.sub("", text).replace("\\;", ";") if ";" in text else text
