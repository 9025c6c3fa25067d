"""Sentences that go with the figures, in the order of how much they bear on them."""

import re
from collections.abc import Iterable
from enum import IntEnum, auto
from pathlib import PurePath
from typing import NamedTuple

_MANY = 3
_NAME = r"""(?<!\w)(?:'[^']*'|"[^"]*")"""
# Lists of quoted names, and counts with the plural that they bring.
_PARTICULARS = re.compile(rf"{_NAME}(?:, {_NAME})*(?: and [\d,]+ more)?|(?<= )\d[\d,]*(?= )|s\b")


class Bearing(IntEnum):
    ANSWER = auto()
    """The result is not what it would be taken for. A report says so on its first page."""
    UNCHECKED = auto()
    MISLEADING = auto()
    """A figure means little, or may rest on a wrong guess."""
    SCOPE = auto()
    """Something was left out, or scored otherwise than as written."""
    READING = auto()
    """How the files were read. It bears on no figure, so it stays off a report's first page."""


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


def fold_alike(notices: Iterable[Notice], keep_particulars: bool = False) -> list[Notice]:
    """The notices, with one for many that say the same of how files were read.

    Those that differ only in names and counts are alike too, unless `keep_particulars`.
    """
    groups: dict[Notice | str, list[Notice]] = {}
    for notice in notices:
        wording = notice.text if keep_particulars else _PARTICULARS.sub("", notice.text)
        is_foldable = notice.bearing is Bearing.READING
        groups.setdefault(wording if is_foldable else notice, []).append(notice)
    return [
        notice
        for alike in groups.values()
        for notice in (alike if len(alike) < _MANY else [_as_one(alike)])
    ]


def _as_one(alike: list[Notice]) -> Notice:
    first, *others = alike
    places = f"{len(others):,} other places"
    if all(notice.text == first.text for notice in others):
        rest = f"The same in {places}."
    else:
        rest = f"Likewise in {places}, which 'medwer-tui inspect' lists."
    return first._replace(text=f"{first.text} {rest}")
