"""The lexicon's entries, and the dictionary that tells an everyday word from a misspelling."""

from functools import cache
from typing import NamedTuple

from medwer_engine.language import cues

_ENDINGS = cues.named("ending")
_ANY_ENDING = tuple(_ENDINGS)
_SHORTEST_ROOT = 3


class Entry(NamedTuple):
    text: str
    type: str
    source: str
    term: str
    """The name that all its inflections are counted under."""
    meaning: str
    """What it shares with its synonyms: for a brand, the generic."""
    note: str = ""
    """`class` for a class of drugs; `owned` for a word that is a term only after my, the..."""


def parse_entry(row: str) -> Entry:
    text, kind, source, term, meaning, note = row.split("\t")
    return Entry(text, kind, source, term or text, meaning or term or text, note)


@cache
def everyday_words() -> frozenset[str]:
    return frozenset((cues.LEXICON_DATA / "everyday.txt").read_text(encoding="utf-8").split())


def type_by_ending(stem: str) -> str | None:
    """The type that a word's ending points to: -olol, -itis, -ectomy."""
    if stem.endswith(_ANY_ENDING):
        for ending, kind in _ENDINGS.items():
            if stem.endswith(ending) and len(stem) >= len(ending) + _SHORTEST_ROOT:
                return kind
    return None
