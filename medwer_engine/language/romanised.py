"""Romanised text, such as bukhaar for बुखार, which is read with its own script's tables."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache

from medwer_engine.language.morphology import Inflections
from medwer_engine.language.spelling import Rewrites, Spelling, visible
from medwer_engine.language.tables import (
    BASE,
    LANGUAGE_DATA,
    WORD_TABLES,
    lines,
    listed_phrases,
    native_phrases,
    text_lines,
    tsv_rows,
)
from medwer_engine.language.transliteration import LONGEST_WORD, phonetic_key
from medwer_engine.support.resources import word_list

_SHORTEST_GUESSED = 3
_ENGLISH_TABLES = ("units", "periods", "schedules", "words", "cues")


class Romanisation:
    """How a language's speakers type its letters in Latin ones."""

    def __init__(self, folder: str) -> None:
        self._marks = Rewrites("roman_marks", [folder])
        self._spellings: dict[str, dict[str, int]] = {}
        for letters, usual, rare in tsv_rows(folder, "roman_letters.tsv", 3):
            costs = dict.fromkeys(rare.split(), 1) | dict.fromkeys(usual.split(), 0)
            costs = {spelling.strip("-"): cost for spelling, cost in costs.items()}
            self._spellings.update(dict.fromkeys(letters.split(), costs))
        self._group = re.compile("|".join([*sorted(self._spellings, key=len, reverse=True), "."]))
        self._ways = lru_cache(20_000)(self._ways_to_spell)

    def spells(self, latin: str, native: str, allowance: int = 0) -> bool:
        """Whether `latin` spells `native`, with at most `allowance` letters typed in a rare way."""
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


class RomanisedSpelling(Spelling):
    """A Latin word's key is the listed word that it spells, if it spells only one.

    An English word keeps its own key, unless variants.txt gives it another.
    """

    def __init__(self, folders: Sequence[str]) -> None:
        super().__init__(folders)
        self.romanisation = Romanisation(folders[-1])
        self._loose = [Rewrites(name, folders) for name in ("roman_loose", "roman_vowels")]
        english = (line for table in _ENGLISH_TABLES for line in lines(table, [BASE]))
        self._english = frozenset(item.strip("?#") for line in english for item in line.items)
        self._by_sound: dict[str, list[str]] = defaultdict(list)
        self._meanings = {
            self.respell(item.strip("?#")): line.left
            for table in ("numbers", "units", "periods")
            for line in lines(table, folders)
            for item in line.items
            if not item.isascii()
        }
        """What the spellings of one number or unit share."""
        for word in _words(folders):
            # The flapped ड़ is typed d or r.
            for index_key in {_index_key(word), _index_key(word.replace("ड\u093c", "र"))}:
                self._by_sound[index_key].append(word)

    def is_english(self, word: str) -> bool:
        """Whether English's dictionary or tables have this lower-case word."""
        return word in word_list("everyday", BASE) or word in self._english

    def loose_forms(self, word: str) -> set[str]:
        """A word's rough spellings. Two typings of one word have one of them in common."""
        letters, vowels = self._loose
        return {letters.apply(word), letters.apply(vowels.apply(word))}

    def _respell(self, word: str) -> str:
        key = super()._respell(word)
        is_open = (
            key == word
            and word.isascii()
            and word not in self.variants
            and len(word) >= _SHORTEST_GUESSED
        )
        if not is_open or self.is_english(word):
            return key
        near = self._by_sound.get(_index_key(word), ())
        keys = {self.respell(native) for native in near if self.romanisation.spells(word, native)}
        return min(keys) if len({self._meanings.get(k, k) for k in keys}) == 1 else key


def _index_key(word: str) -> str:
    """Nasals are often left unwritten."""
    return phonetic_key(phonetic_key(word).replace("n", ""))


def _words(folders: Sequence[str]) -> set[str]:
    """Without the English numbers and brands that the script borrows: `van` is not one."""
    words = set(" ".join(listed_phrases((*WORD_TABLES, "variants"), folders)).split())
    inflections = Inflections(folders)
    words.update(
        form for noun in listed_phrases(["terms"], folders) for form in inflections.of(noun)
    )
    for folder in folders:
        words.update(word for word, _ in tsv_rows(folder, "script_native.tsv", 2))
        terms = "\n".join(text_lines(LANGUAGE_DATA / folder / "terms.txt"))
        words.difference_update(native_phrases(terms.partition("[drug]")[2].partition("[")[0]))
    for line in lines("numbers", folders):
        if BASE in line.left.split():
            words.difference_update(line.items)
    return words
