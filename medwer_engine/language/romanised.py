"""A language in Latin letters, which reads the tables of its own script."""

from collections import defaultdict
from collections.abc import Sequence

from medwer_engine.language.scripts.outline import outline
from medwer_engine.language.scripts.readings import rows
from medwer_engine.language.scripts.romanisation import Romanisation
from medwer_engine.language.spelling import Rewrites, Spelling
from medwer_engine.language.tables import BASE, LANGUAGE_DATA, everyday_words, lines, text_lines
from medwer_engine.language.wordlist import WORD_TABLES, Inflections, listed_phrases, native_phrases

_SHORTEST_GUESSED = 3


class RomanisedSpelling(Spelling):
    """A Latin word's key is the listed word that it spells, if it spells only one.

    An English word keeps its own key, unless variants.txt gives it another.
    """

    def __init__(self, folders: Sequence[str]) -> None:
        super().__init__(folders)
        self.romanisation = Romanisation(folders[-1])
        self._loose = [Rewrites(name, folders) for name in ("roman_loose", "roman_vowels")]
        english = (
            item for one in _ENGLISH_TABLES for line in lines(one, [BASE]) for item in line.items
        )
        self._english = frozenset(item.strip("?#") for item in english)
        self._by_outline: dict[str, list[str]] = defaultdict(list)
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
            for heading in {_heading(word), _heading(word.replace("ड\u093c", "र"))}:
                self._by_outline[heading].append(word)

    def is_english(self, word: str) -> bool:
        return word in everyday_words(BASE) or word in self._english

    def loose_forms(self, word: str) -> set[str]:
        """Two spellings of one word have one of these in common."""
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
        near = self._by_outline.get(_heading(word), ())
        keys = {self.respell(one) for one in near if self.romanisation.spells(word, one)}
        return min(keys) if len({self._meanings.get(one, one) for one in keys}) == 1 else key


_ENGLISH_TABLES = ("units", "periods", "schedules", "words", "cues")


def _heading(word: str) -> str:
    """Nasals are often left unwritten."""
    return outline(outline(word).replace("n", ""))


def _words(folders: Sequence[str]) -> set[str]:
    """Without the English numbers and brands that the script borrows: `van` is not one."""
    words = set(" ".join(listed_phrases((*WORD_TABLES, "variants"), folders)).split())
    inflections = Inflections(folders)
    words.update(
        form for noun in listed_phrases(["terms"], folders) for form in inflections.of(noun)
    )
    for folder in folders:
        words.update(word for word, _ in rows(folder, "script_native.tsv", 2))
        terms = "\n".join(text_lines(LANGUAGE_DATA / folder / "terms.txt"))
        words.difference_update(native_phrases(terms.partition("[drug]")[2].partition("[")[0]))
    for line in lines("numbers", folders):
        if BASE in line.left.split():
            words.difference_update(line.items)
    return words
