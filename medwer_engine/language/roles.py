"""Words by the part they play, from words.txt and cues.txt."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain

from medwer_engine.language.tables import lines

_INCLUDE = "@"


class Roles:
    """Lines read `role = item, item` or `role: name = item, item`; `@role` is that role's items."""

    def __init__(self, folders: Sequence[str]) -> None:
        self._lines: dict[str, list[tuple[str, list[list[str]]]]] = defaultdict(list)
        for line in chain(lines("words", folders), lines("cues", folders)):
            role, _, name = line.left.partition(": ")
            groups = [group.split(", ") for group in ", ".join(line.items).split(" | ")]
            self._lines[role].append((name, groups))

    def named(self, role: str) -> Iterator[tuple[str, str]]:
        """Each item as the table writes it, with the name of its line."""
        for name, groups in self._lines.get(role, ()):
            for item in chain.from_iterable(groups):
                if item.startswith(_INCLUDE):
                    yield from ((other, name or own) for other, own in self.named(item[1:]))
                else:
                    yield item, name

    def items(self, role: str) -> list[str]:
        return [item for item, _ in self.named(role)]

    def groups(self, role: str) -> list[list[list[str]]]:
        """For each line, its groups of items, as `|` parts them."""
        return [groups for _, groups in self._lines.get(role, ())]
