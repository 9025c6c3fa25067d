"""One language: its tables, cues, spelling, stems, grammar and memos."""

import re
from collections.abc import Callable
from functools import cache, cached_property
from typing import Any, TypeVar

from medwer_engine.language.grammar import Grammar, grammar_of
from medwer_engine.language.morphology import Endings, InflectedSpelling
from medwer_engine.language.roles import Roles
from medwer_engine.language.romanised import RomanisedSpelling
from medwer_engine.language.spelling import Spelling
from medwer_engine.language.tables import BASE
from medwer_engine.language.transliteration import LatinIndex, Transliterator
from medwer_engine.language.vocabulary import Vocabulary
from medwer_engine.support.memo import Memo
from medwer_engine.support.resources import word_list

Part = TypeVar("Part")


class Language:
    """With no code, a language without tables: it knows no word, and forgives none."""

    def __init__(self, code: str | None) -> None:
        self.code = code
        self.grammar = grammar_of(code) if code else Grammar()
        self.folders = list(dict.fromkeys([BASE, *self.grammar.builds_on, code])) if code else []
        self.roles = roles = Roles(self.folders)
        self.spelling = spelling = self._spelling()
        self.vocabulary = Vocabulary(self.folders, spelling)
        self.written = Memo[str, frozenset[str]](lambda role: frozenset(roles.items(role)))
        """By role: its words as the tables write them."""
        self.words = Memo[str, frozenset[str]](
            lambda role: self.written[role].union(map(spelling.respell_phrase, self.written[role]))
        )
        """By role: the same, and their keys."""
        self.names = Memo[str, dict[str, str]](
            lambda role: {spelling.stem_phrase(item): name for item, name in roles.named(role)}
        )
        """By role: the stems of its words, each with the name of its line."""
        self.cues = Memo[str, frozenset[str]](lambda role: frozenset(self.names[role]))
        """By role: the stems of its words."""
        self.cue_words = Memo[str, frozenset[str]](
            lambda role: frozenset(" ".join(self.names[role]).split())
        )
        """By role: the single stems that its words and phrases are made of."""
        self.parts = Memo[Callable[[Language], Any], Any](lambda build: build(self))
        self._letters = re.compile(f"[{self.grammar.letters}]" if self.grammar.letters else "(?!)")

    def part(self, build: Callable[["Language"], Part]) -> Part:
        """What `build` makes of this language, made once: a lexer, an index, a memo."""
        built: Part = self.parts[build]
        return built

    def is_native(self, word: str) -> bool:
        """Whether a word is in the language's own script, rather than in Latin letters."""
        return self._letters.match(word) is not None

    def has_native(self, text: str) -> bool:
        """Whether a text has a letter of the language's own script."""
        return not text.isascii() and self._letters.search(text) is not None

    @cached_property
    def transliterator(self) -> Transliterator:
        function_words, respell = self.written["function"], self.spelling.respell
        return Transliterator(self.folders, function_words, self.endings, respell)

    @cached_property
    def english(self) -> LatinIndex:
        """The dictionary's words, to be found by their spelling in the language's script."""
        return LatinIndex(self.transliterator, self.everyday)

    @cached_property
    def endings(self) -> Endings:
        return Endings(self.folders, self.roles, self.spelling)

    @cached_property
    def listed(self) -> frozenset[str]:
        """The keys of the words in its own script that the tables list."""
        return self.spelling.listed

    @cached_property
    def everyday(self) -> frozenset[str]:
        """The words of a dictionary, to tell a misspelling from another word."""
        return word_list("everyday", *self.folders)

    @cached_property
    def common(self) -> frozenset[str]:
        """The stems of its most frequent words."""
        return word_list("common", *self.folders)

    def _spelling(self) -> Spelling:
        if self.grammar.romanised:
            return RomanisedSpelling(self.folders)
        if self.grammar.case_endings:
            return InflectedSpelling(self.folders, self.roles)
        return Spelling(self.folders)


@cache
def language_for(code: str | None) -> Language:
    """The language with this code. Its tables are read when it first occurs."""
    return Language(code)
