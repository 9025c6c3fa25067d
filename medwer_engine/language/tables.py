"""The language tables: `left = item, item` lines, in one folder a language."""

import hashlib
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from medwer_engine.support.resources import DATA

LANGUAGE_DATA = DATA / "languages"
BASE = "en"
"""English words are normal inside the other languages, so each builds on its tables."""
NOUN_TABLES = ("terms", "units", "periods", "forms")
WORD_TABLES = (*NOUN_TABLES, "numbers", "words", "cues", "schedules", "comparators")

_NATIVE_PHRASE = re.compile("[\u0900-\u0dff]+(?:[ -][\u0900-\u0dff]+)*")
_JOINERS = re.compile("[\u200c\u200d]")


class Line(NamedTuple):
    """One `left = item, item` line, and the language folder that it came from."""

    left: str
    items: list[str]
    folder: str


def text_lines(path: Path) -> list[str]:
    """A file's lines, without blanks and comments. A table that a language lacks has none."""
    text = path.read_text(encoding="utf-8") if path.exists() else ""
    return [line for line in text.splitlines() if line and line[0] != "#"]


def lines(table: str, folders: Iterable[str]) -> Iterator[Line]:
    """The lines of `table`.txt in each of these folders, in order."""
    for folder in folders:
        for line in text_lines(LANGUAGE_DATA / folder / f"{table}.txt"):
            left, _, right = line.partition(" = ")
            yield Line(left, right.split(", "), folder)


def tsv_rows(folder: str, name: str, columns: int) -> Iterator[list[str]]:
    """The rows of a language's tab-separated table, each padded to so many columns."""
    for line in text_lines(LANGUAGE_DATA / folder / name):
        cells = line.split("\t")
        yield cells + [""] * (columns - len(cells))


def native_phrases(text: str) -> list[str]:
    """The phrases of a text that are in an Indian script."""
    return _NATIVE_PHRASE.findall(_JOINERS.sub("", text))


def listed_phrases(tables: Sequence[str], folders: Sequence[str]) -> list[str]:
    """The phrases in an Indian script that these tables hold."""
    paths = [LANGUAGE_DATA / f / f"{table}.txt" for f in folders if f != BASE for table in tables]
    return native_phrases("\n".join(line for path in paths for line in text_lines(path)))


@cache
def sha256(path: Path) -> str:
    """The hash of a file, or of a folder's tables, whatever line ends a checkout gave them."""
    files = sorted(path.rglob("*.t??"), key=Path.as_posix) if path.is_dir() else [path]
    content = b"".join(b"%s\n%s" % (file.name.encode(), file.read_bytes()) for file in files)
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()
