"""The words that the detectors listen for, from data/lexicon/cues/, as stems."""

from collections import defaultdict

from medwer_engine.language.stems import phrase_stem
from medwer_engine.support.resources import DATA

LEXICON_DATA = DATA / "lexicon"


def _read() -> dict[str, list[tuple[str, str]]]:
    """By role: each line's name and items."""
    table = defaultdict(list)
    for path in sorted((LEXICON_DATA / "cues").glob("*.txt")):
        for line in path.read_text(encoding="utf-8").splitlines():
            if line and not line.startswith("#"):
                left, _, items = line.partition(" = ")
                role, _, name = left.partition(": ")
                table[role].append((name, items))
    return dict(table)


_TABLE = _read()


def named(role: str) -> dict[str, str]:
    """Each item's stems, with the name of its line."""
    return {phrase_stem(item): name for name, items in _TABLE[role] for item in items.split(", ")}


def words(role: str) -> frozenset[str]:
    return frozenset(named(role))


def groups(role: str) -> list[list[tuple[str, ...]]]:
    """For each line, its groups of items, as `|` parts them."""
    return [
        [tuple(map(phrase_stem, group.split(", "))) for group in items.split(" | ")]
        for _, items in _TABLE[role]
    ]


FUNCTION_WORDS = words("function")
