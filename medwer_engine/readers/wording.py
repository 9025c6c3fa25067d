"""Pieces of messages."""

import re
from collections.abc import Callable, Sequence

_LISTED = 5
_SPACES_IN_SPEECH = 3
_ID_SIGN = re.compile(r"[_/\\#]|\.\w{3,4}$")
_LONGEST_NAME = 100
_JSON_TYPES = {
    str: "a string",
    int: "a number",
    float: "a number",
    bool: "true or false",
    list: "a list",
    dict: "an object",
}


def quoted(name: str) -> str:
    """A name, cut short and on one line."""
    return repr(name if len(name) <= _LONGEST_NAME else name[:_LONGEST_NAME] + "…")


def quoted_id(key: str) -> str:
    """Swapped columns make ids of speech, which no message may hold."""
    is_speech = key.count(" ") >= _SPACES_IN_SPEECH and not _ID_SIGN.search(key)
    return "(what looks like speech)" if is_speech else quoted(key)


def listed(names: Sequence[str], quote: Callable[[str], str] = quoted) -> str:
    more = f" and {len(names) - _LISTED:,} more" if len(names) > _LISTED else ""
    return ", ".join(map(quote, names[:_LISTED])) + more


def type_of(value: object) -> str:
    return _JSON_TYPES.get(type(value), "null")
