"""The tables behind cross-script matching."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from medwer_engine.language.scripts.sounds import plain_sounds
from medwer_engine.language.tables import LANGUAGE_DATA, text_lines

_SHARED = "indic"
_LETTER_CLASSES = str.maketrans({"V": "[aeiouy]", "C": "[b-df-hj-np-tv-xz]"})


class Rule(NamedTuple):
    """The sounds of a spelling group between certain letters, each with its cost."""

    before: re.Pattern[str] | None
    after: re.Pattern[str] | None
    sounds: dict[str, int]

    def fits(self, word: str, start: int, stop: int) -> bool:
        return bool(
            (self.after is None or self.after.match(word, stop))
            and (self.before is None or self.before.search(word, 0, start))
        )


class Reading:
    """One way to read Latin letters aloud: as a word, or letter by letter."""

    def __init__(self, rules: dict[str, list[Rule]]) -> None:
        self.rules = rules
        self.spellings_of: dict[str, list[tuple[str, re.Pattern[str] | None]]] = {}
        for spelling, own in rules.items():
            for sound in dict.fromkeys(sound for row in own for sound in row.sounds):
                before = _any_before([row for row in own if sound in row.sounds])
                self.spellings_of.setdefault(sound, []).append((spelling, before))
        self.sound_prefixes = frozenset(
            sound[:stop] for sound in self.spellings_of for stop in range(len(sound) + 1)
        )

    def sounds_at(self, word: str, start: int, spelling: str) -> dict[str, int]:
        """The sounds that `spelling` may have at this place in the word, with their costs."""
        for rule in self.rules[spelling]:
            if rule.fits(word, start, start + len(spelling)):
                return rule.sounds
        return {}


@cache
def as_word() -> Reading:
    rules: dict[str, list[Rule]] = {}
    for spellings, before, after, usual, rare in rows(_SHARED, "script_spellings.tsv", 5):
        rule = Rule(
            re.compile(f"(?:{before.translate(_LETTER_CLASSES)})$") if before else None,
            re.compile(after.translate(_LETTER_CLASSES)) if after else None,
            _sounds(rare, cost=1) | _sounds(usual, cost=0),
        )
        for spelling in spellings.split():
            rules.setdefault(spelling, []).append(rule)
    return Reading(rules)


@cache
def as_letters() -> Reading:
    table = rows(_SHARED, "script_letters.tsv", 2)
    return Reading({letter: [Rule(None, None, _sounds(names, cost=0))] for letter, names in table})


def native_words(folders: Sequence[str]) -> dict[str, list[str]]:
    """Each common native word, with the only English words that it may stand for."""
    table = (row for folder in folders for row in rows(folder, "script_native.tsv", 2))
    return {word: english.split() for word, english in table}


def native_endings(folders: Sequence[str]) -> list[str]:
    """Inflections that no English word ends in."""
    return [ending for folder in folders for (ending,) in rows(folder, "script_endings.tsv", 1)]


def _any_before(rules: list[Rule]) -> re.Pattern[str] | None:
    """What must precede a spelling for any of these rules to fit; None if anything may."""
    patterns = [rule.before.pattern for rule in rules if rule.before]
    return re.compile("|".join(patterns)) if len(patterns) == len(rules) else None


def _sounds(cell: str, cost: int) -> dict[str, int]:
    return {"" if sound == "-" else plain_sounds(sound): cost for sound in cell.split()}


def rows(folder: str, name: str, columns: int) -> Iterator[list[str]]:
    for line in text_lines(LANGUAGE_DATA / folder / name):
        cells = line.split("\t")
        yield cells + [""] * (columns - len(cells))
