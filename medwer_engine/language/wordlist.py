"""The words in a language's own script that its tables list."""

import re
from collections.abc import Iterator, Sequence

from medwer_engine.language.tables import BASE, LANGUAGE_DATA, lines, text_lines

NOUN_TABLES = ("terms", "units", "periods", "forms")
WORD_TABLES = (*NOUN_TABLES, "numbers", "words", "cues", "schedules", "comparators")

_NATIVE_PHRASE = re.compile("[\u0900-\u0dff]+(?:[ -][\u0900-\u0dff]+)*")
_JOINERS = re.compile("[\u200c\u200d]")


def native_phrases(text: str) -> list[str]:
    return _NATIVE_PHRASE.findall(_JOINERS.sub("", text))


def listed_phrases(tables: Sequence[str], folders: Sequence[str]) -> list[str]:
    paths = [LANGUAGE_DATA / f / f"{table}.txt" for f in folders if f != BASE for table in tables]
    return native_phrases("\n".join(line for path in paths for line in text_lines(path)))


class Inflections:
    """The other forms of a noun, from inflections.txt."""

    def __init__(self, folders: Sequence[str]) -> None:
        self._rules = [(re.compile(one.left), one.items) for one in lines("inflections", folders)]

    def of(self, noun: str) -> Iterator[str]:
        for pattern, endings in self._rules if " " not in noun else ():
            if pattern.search(noun):
                yield from (pattern.sub(ending, noun) for ending in endings)
