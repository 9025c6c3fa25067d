"""Sentences that go with the figures, in the order of how much they bear on them."""

from collections.abc import Iterable
from enum import IntEnum, auto


class Bearing(IntEnum):
    ANSWER = auto()
    """The result is not what it would be taken for. A report says so on its first page."""
    UNCHECKED = auto()
    MISLEADING = auto()
    """A figure means little, or may rest on a wrong guess."""
    SCOPE = auto()
    """Something was left out, or scored otherwise than as written."""
    READING = auto()
    """How the files were read. A plain string is such a notice."""

    def notice(self, text: str) -> str:
        notice = _Notice(text)
        notice.bearing = self
        return notice


class _Notice(str):
    __slots__ = ("bearing",)
    bearing: Bearing


def bearing_of(notice: str) -> Bearing:
    return notice.bearing if isinstance(notice, _Notice) else Bearing.READING


def gravest_first(notices: Iterable[str]) -> list[str]:
    return sorted(notices, key=bearing_of)
