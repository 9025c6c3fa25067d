"""The other forms of a noun."""

import re
from collections.abc import Iterator, Sequence

from medwer_engine.language.tables import lines


class Inflections:
    """The other forms of a noun, from inflections.txt."""

    def __init__(self, folders: Sequence[str]) -> None:
        self._rules = [
            (re.compile(left), items) for left, items, _ in lines("inflections", folders)
        ]

    def of(self, noun: str) -> Iterator[str]:
        """The inflected forms of a noun. A phrase has none."""
        for pattern, endings in self._rules if " " not in noun else ():
            if pattern.search(noun):
                yield from (pattern.sub(ending, noun) for ending in endings)
