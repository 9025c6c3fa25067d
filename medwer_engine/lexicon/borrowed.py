"""English terms that are written in an Indian script, and how sure each such match is."""

from collections.abc import Sequence
from functools import lru_cache, partial
from typing import NamedTuple

from medwer_engine.language.language import Language
from medwer_engine.language.transliteration import LatinIndex, phonetic_key
from medwer_engine.lexicon import Entry, type_by_ending

_LENGTHS = range(4, 41)
_SHORTEST_RARE_NAME = 10
_SHORTEST_DISTINCT_BRAND = 8
_SHORTEST_DISTINCT_DRUG = 7
_FEWEST_CONSONANTS = 3
_DISTINCT_CONSONANTS = 5
_CACHE_SIZE = 50_000


class Borrowed(NamedTuple):
    """A term that a word spells."""

    entry: Entry
    is_sure: bool
    """It is unlikely to be any other word. Otherwise only the words around it can tell."""


class BorrowedTerms:
    """Drugs, and the commoner other terms. A short or rare name sounds like some other word."""

    def __init__(self, language: Language, entries: Sequence[Entry]) -> None:
        self._language, self._transliterator = language, language.transliterator
        self._entries = {
            name: entry
            for entry in entries
            if (name := entry.text.lower().replace("-", "")).isalpha()
            and not language.is_native(name)
            and _is_sought(name, entry, language)
        }
        for variant, usual in language.spelling.variants.items():
            if entry := self._entries.get(usual) or self._entries.get(variant):
                self._entries |= dict.fromkeys((variant, usual), entry)
        self._index = LatinIndex(self._transliterator, self._entries)
        self._by_head: dict[str, list[Entry]] = {}
        for entry in entries:
            words = entry.text.lower().split()
            if entry.is_common and len(words) == 2 and all(map(_is_english_word, words)):
                self._by_head.setdefault(words[0], []).append(entry)
        self._heads = LatinIndex(self._transliterator, self._by_head)
        self._phrases = lru_cache(_CACHE_SIZE)(self._opened_by)
        self.find = lru_cache(_CACHE_SIZE)(self._find)

    def _find(self, word: str) -> Borrowed | None:
        """The term that a word spells, with or without a case ending."""
        if len(word) not in _LENGTHS:
            return None
        is_listed = self._transliterator.pronounce(word).only is not None
        for form in (word, *(() if is_listed else self._transliterator.bases(word))):
            if names := self._index.spelt_by(form):
                # A common term comes before a rare one.
                name = min(names, key=lambda name: not self._entries[name].is_common)
                if found := self._weighed(name, form, form != word):
                    return found
        return None

    def find_phrase(self, first: str, second: str = "") -> Entry | None:
        """The term of two words that these spell, each its own: हार्ट फेलियर."""
        for entry in self._phrases(first) if second and not first.isascii() else ():
            spells = partial(self._transliterator.same_word, entry.text.lower().partition(" ")[2])
            if any(map(spells, (second, *self._transliterator.bases(second)))):
                return entry
        return None

    def _opened_by(self, word: str) -> list[Entry]:
        heads = self._heads.spelt_by(word) if len(word) in _LENGTHS else ()
        return [entry for head in heads for entry in self._by_head[head]]

    def _weighed(self, name: str, form: str, is_inflected: bool) -> Borrowed | None:
        """The more consonants a word has, the less likely it is to spell a term by chance."""
        entry, transliterator = self._entries[name], self._transliterator
        if transliterator.spells_out(name, form):
            return Borrowed(entry, len(transliterator.acronyms(form)) == 1)
        consonants = len(phonetic_key(form))
        is_borrowed = bool(transliterator.looks_borrowed(form))
        is_name = entry.text[0].isupper() and entry.source != "user"
        if entry.type == "drug" and not is_name and len(name) >= _SHORTEST_DISTINCT_DRUG:
            is_regular = entry.is_common and not transliterator.pronounce(form).cost(name)
            is_distinct = consonants > _FEWEST_CONSONANTS and (is_regular or is_borrowed)
            rivals = self._rivals(name, form) if is_distinct else ()
            return Borrowed(entry, is_distinct and self._language.common.isdisjoint(rivals))
        # Cutting an ending gives many more forms to try, and so many more chance matches.
        consonants -= is_inflected + self._language.grammar.few_consonants
        if not is_borrowed:
            if consonants >= _DISTINCT_CONSONANTS and entry.is_common:
                return Borrowed(entry, True)
            is_possible = consonants >= _FEWEST_CONSONANTS + (not is_name) and not is_inflected
            return Borrowed(entry, False) if is_possible else None
        has_rival = bool(self._rivals(name, form))
        if is_inflected and (has_rival or consonants < _FEWEST_CONSONANTS - 1):
            return None
        is_short_brand = is_name and len(name) < _SHORTEST_DISTINCT_BRAND
        return Borrowed(
            entry, consonants >= _FEWEST_CONSONANTS and not (has_rival or is_short_brand)
        )

    def _rivals(self, name: str, form: str) -> list[str]:
        """The other English words that it spells as well: `panel` beside penile."""
        cost, meaning = self._transliterator.pronounce(form).cost, self._entries[name].meaning
        stem = self._language.spelling.stem
        return [
            rival
            for rival in self._language.english.spelt_by(form)
            if ((cost(rival) or 0) <= (cost(name) or 0) or rival in self._language.common)
            and stem(rival) != stem(name)
            and (rival not in self._entries or self._entries[rival].meaning != meaning)
        ]


def _is_english_word(word: str) -> bool:
    return word.isascii() and word.isalpha() and len(word) in _LENGTHS


def _is_sought(name: str, entry: Entry, language: Language) -> bool:
    if entry.note == "owned":
        return False
    if entry.is_common:
        return len(name) >= _LENGTHS.start or entry.text.isupper()
    is_distinct = len(name) >= _SHORTEST_RARE_NAME or type_by_ending(name, language)
    return entry.type == "drug" and bool(is_distinct)
