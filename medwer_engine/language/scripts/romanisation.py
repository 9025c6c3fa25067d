"""Whether Latin letters spell a Devanagari word as its speakers type it: bukhaar and बुखार."""

import re
import unicodedata
from functools import lru_cache

from medwer_engine.language.scripts.matching import LONGEST_WORD
from medwer_engine.language.scripts.readings import rows
from medwer_engine.language.spelling import Rewrites, visible


class Romanisation:
    def __init__(self, folder: str) -> None:
        self._marks = Rewrites("roman_marks", [folder])
        self._spellings: dict[str, dict[str, int]] = {}
        for letters, usual, rare in rows(folder, "roman_letters.tsv", 3):
            costs = dict.fromkeys(rare.split(), 1) | dict.fromkeys(usual.split(), 0)
            costs = {spelling.strip("-"): cost for spelling, cost in costs.items()}
            self._spellings.update(dict.fromkeys(letters.split(), costs))
        self._group = re.compile("|".join([*sorted(self._spellings, key=len, reverse=True), "."]))
        self._ways = lru_cache(20_000)(self._ways_to_spell)

    def spells(self, latin: str, native: str, allowance: int = 0) -> bool:
        """`allowance` is how many letters may be spelt in a rare way."""
        if len(latin) > LONGEST_WORD or len(native) > LONGEST_WORD:
            return False
        reached = {0: 0}  # letters read -> cost
        for spellings in self._ways(native):
            ahead: dict[int, int] = {}
            for at, spent in reached.items():
                for spelling, cost in spellings.items():
                    if spent + cost <= allowance and latin.startswith(spelling, at):
                        stop = at + len(spelling)
                        ahead[stop] = min(spent + cost, ahead.get(stop, allowance))
            if not ahead:
                return False
            reached = ahead
        return len(latin) in reached

    def _ways_to_spell(self, native: str) -> list[dict[str, int]]:
        marked = self._marks.apply(unicodedata.normalize("NFD", visible(native)))
        return [self._spellings.get(group, {}) for group in self._group.findall(marked)]
