"""Words by the part they play, from words.txt and cues.txt."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain

from medwer_engine.language.tables import LANGUAGE_DATA, lines, text_lines

_INCLUDE = "@"
_OF_A_COMMAND = "after", "before", "beside", "describing", "said of"
"""Each word of `command or speech` may have these roles: `after colon`."""
_Line = tuple[str, list[list[str]]]


class Roles:
    """Lines read `role = item, item` or `role: name = item, item`; `@role` is that role's items.

    roles.txt says which roles exist. Any other raises `ValueError`, whether a table or the code
    names it, while a role that exists may be empty in any language.
    """

    def __init__(self, folders: Sequence[str]) -> None:
        self._lines: dict[str, list[_Line]] = defaultdict(list)
        listed = text_lines(LANGUAGE_DATA / "roles.txt") if folders else []
        self.known = {role for line in listed for role in line.split(", ")}
        included = []
        for line in chain(lines("words", folders), lines("cues", folders)):
            role, _, name = line.left.partition(": ")
            groups = [group.split(", ") for group in ", ".join(line.items).split(" | ")]
            self._lines[role].append((name, groups))
            included += [item[1:] for item in line.items if item.startswith(_INCLUDE)]
        for word in self.items("command or speech"):
            self.known.update(f"{place} {word}" for place in _OF_A_COMMAND)
        for role in chain(self._lines, included):
            self._lines_of(role)

    def named(self, role: str) -> Iterator[tuple[str, str]]:
        """Each item as the table writes it, with the name of its line."""
        for name, groups in self._lines_of(role):
            for item in chain.from_iterable(groups):
                if item.startswith(_INCLUDE):
                    yield from ((other, name or own) for other, own in self.named(item[1:]))
                else:
                    yield item, name

    def items(self, role: str) -> list[str]:
        """A role's items as the tables write them."""
        return [item for item, _ in self.named(role)]

    def groups(self, role: str) -> list[list[list[str]]]:
        """For each line, its groups of items, as `|` parts them."""
        return [groups for _, groups in self._lines_of(role)]

    def _lines_of(self, role: str) -> Sequence[_Line]:
        if self.known and role not in self.known:  # A language without tables knows none.
            raise ValueError(f"data/languages/roles.txt lists no role {role!r}")
        return self._lines.get(role, ())
