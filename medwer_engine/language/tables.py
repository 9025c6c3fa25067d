"""The language tables: `left = item, item` lines, in one folder a language."""

from collections.abc import Iterator
from typing import NamedTuple

from medwer_engine.support.resources import DATA

LANGUAGES = ("en", "hi")


class Row(NamedTuple):
    left: str
    items: list[str]
    language: str


def rows(table: str, languages: tuple[str, ...] = LANGUAGES) -> Iterator[Row]:
    """The rows of `table` in each language that has it."""
    for language in languages:
        path = DATA / "languages" / language / f"{table}.txt"
        if path.exists():
            for line in path.read_text(encoding="utf-8").splitlines():
                if line and not line.startswith("#"):
                    left, _, right = line.partition(" = ")
                    yield Row(left, right.split(", "), language)
