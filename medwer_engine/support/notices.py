"""Sentences that go with the figures, in the order of how much they bear on them."""

from collections.abc import Iterable
from enum import IntEnum, auto
from pathlib import PurePath
from typing import NamedTuple


class Bearing(IntEnum):
    ANSWER = auto()
    """The result is not what it would be taken for. A report says so on its first page."""
    UNCHECKED = auto()
    MISLEADING = auto()
    """A figure means little, or may rest on a wrong guess."""
    SCOPE = auto()
    """Something was left out, or scored otherwise than as written."""
    READING = auto()
    """How the files were read."""


class Notice(NamedTuple):
    """`text` names any file by its `file_name`, so that a report need show no folder."""

    text: str
    bearing: Bearing = Bearing.READING
    file: str = ""
    """The path that it is about, as it was typed, and perhaps `:LINE`."""

    def __str__(self) -> str:
        return f"{self.file}: {self.text}" if self.file else self.text

    @property
    def without_folder(self) -> str:
        return str(self._replace(file=file_name(self.file)))


def file_name(path: str) -> str:
    """The last part of a path, with or without a closing slash."""
    return PurePath(path).name or path


def gravest_first(notices: Iterable[Notice]) -> list[Notice]:
    """The notices by their bearing, and otherwise in the order given."""
    return sorted(notices, key=lambda notice: notice.bearing)
