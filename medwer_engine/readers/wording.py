"""Pieces of messages."""

from collections.abc import Sequence

_LISTED = 5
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
    """An id or a column name, cut short and on one line."""
    return repr(name if len(name) <= _LONGEST_NAME else name[:_LONGEST_NAME] + "…")


def listed(names: Sequence[str]) -> str:
    more = f" and {len(names) - _LISTED:,} more" if len(names) > _LISTED else ""
    return ", ".join(map(quoted, names[:_LISTED])) + more


def type_of(value: object) -> str:
    return _JSON_TYPES.get(type(value), "null")
