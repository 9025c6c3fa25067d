"""Pieces of sentences that every part uses."""

from collections.abc import Sequence

NOT_CHECKED = "not checked"


def counted(count: int, noun: str) -> str:
    """As in `1 row` and `2,000 rows`."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def joined_by_and(words: Sequence[str]) -> str:
    """As in `a, b and c`."""
    return " and ".join(filter(None, [", ".join(words[:-1]), words[-1]]))
