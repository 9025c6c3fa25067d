"""The language tables: `left = item, item` lines, in one folder a language."""

import hashlib
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from medwer_engine.support.resources import DATA

LANGUAGE_DATA = DATA / "languages"
BASE = "en"
"""English words are normal inside the other languages, so each builds on its tables."""


class Line(NamedTuple):
    left: str
    items: list[str]
    folder: str


def text_lines(path: Path) -> list[str]:
    """Without blank lines and comments. A table that a language lacks has none."""
    text = path.read_text(encoding="utf-8") if path.exists() else ""
    return [line for line in text.splitlines() if line and line[0] != "#"]


def lines(table: str, folders: Iterable[str]) -> Iterator[Line]:
    for folder in folders:
        for line in text_lines(LANGUAGE_DATA / folder / f"{table}.txt"):
            left, _, right = line.partition(" = ")
            yield Line(left, right.split(", "), folder)


@cache
def everyday_words(*folders: str) -> frozenset[str]:
    paths = (LANGUAGE_DATA / folder / "everyday.txt" for folder in folders)
    return frozenset().union(*map(text_lines, paths))


@cache
def sha256(path: Path) -> str:
    """Of a file, or of every table in a folder, whatever line ends a checkout gave them."""
    files = sorted(path.rglob("*.t??"), key=Path.as_posix) if path.is_dir() else [path]
    texts = (f"{file.name}\n{file.read_text(encoding='utf-8')}" for file in files)
    return hashlib.sha256("".join(texts).encode()).hexdigest()
