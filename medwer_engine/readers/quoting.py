"""Quoting names and values from a file in a message, without ever showing speech."""

import re
from collections.abc import Sequence

_LISTED = 5
# Four words, three in a row in lower case, or a sentence's end.
_SPEECH = re.compile(r"(?:\S+\s+){3}\S|[^\W\d_] [a-z']+,? [a-z]{2}|\s\S+[.?!]$|[।。，？]")
_FILE_NAME = re.compile(r"[_\\]|#\d+$|\.\w{3,4}$")
_LONGEST_NAME = 100
_JSON_TYPES = {
    str: "a string",
    int: "a number",
    float: "a number",
    bool: "true or false",
    list: "a list",
    dict: "an object",
}


def as_typed(name: str) -> str:
    """A name that the user gave, cut short and on one line."""
    return repr(name if len(name) <= _LONGEST_NAME else name[:_LONGEST_NAME] + "…")


def quoted(name: str) -> str:
    """A name from a file. A misread table makes names of speech, which no message may hold."""
    is_speech = _SPEECH.search(name[:_LONGEST_NAME]) and not _FILE_NAME.search(name)
    return "(what looks like speech)" if is_speech else as_typed(name)


def listed(names: Sequence[str]) -> str:
    """The first few names, quoted, and how many more there are."""
    more = f" and {len(names) - _LISTED:,} more" if len(names) > _LISTED else ""
    return ", ".join(map(quoted, names[:_LISTED])) + more


def type_of(value: object) -> str:
    """A JSON value's type in words, such as `a number`."""
    return _JSON_TYPES.get(type(value), "null")
