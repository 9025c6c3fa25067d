"""How two stems are related: opposites, forms of one word, or a word and its misspelling."""

import re
from functools import lru_cache
from itertools import chain, permutations, product

from rapidfuzz.distance import OSA, Indel

from medwer_engine.language.language import Language
from medwer_engine.language.romanised import RomanisedSpelling
from medwer_engine.language.transliteration import fold, loose_spelling
from medwer_engine.lexicon.search import Lexicon

_SHORTEST_ROOT = 4
_SHORTEST_NATIVE = 3
_LONGEST_WORD = 40
_CACHE_SIZE = 20_000
_SAME_SOUND = str.maketrans({"c": "k", "q": "k", "y": "i", "z": "s", "x": "ks"})
_VOWELS = re.compile("(?<=.)[aeiou]+")
_DOUBLED = re.compile(r"(.)\1|(?<=[rtk])h")


class Likeness:
    """The relations between two stems that need a language's tables."""

    def __init__(self, language: Language) -> None:
        cues, stem = language.cues, language.spelling.stem_phrase
        self.opposites, self.weak_opposites = (
            frozenset(
                (stem(a), stem(b))
                for line in language.roles.groups(role)
                for group, other in permutations(line, 2)
                for a, b in product(group, other)
            )
            for role in ("opposite", "weak opposite")
        )
        self.synonyms = frozenset(
            pair
            for group in chain.from_iterable(language.roles.groups("opposite"))
            for pair in permutations(map(stem, group), 2)
        )
        """Words on one side of an opposition."""
        self._negating = cues["negating prefix"]
        self._unprefixed = cues["no prefix"]
        self._adjective_endings = tuple(cues["adjective ending"])
        self._rival_prefixes: dict[str, list[tuple[str, str]]] = {}
        """By the first letter of each."""
        for group in chain.from_iterable(language.roles.groups("rival prefix")):
            for a, b in permutations(map(stem, group), 2):
                self._rival_prefixes.setdefault(a[0] + b[0], []).append((a, b))
        self._rival_endings = list(permutations(cues["rival ending"], 2))
        self._inflections = cues["inflection"]

    def are_opposites(self, a: str, b: str) -> bool:
        """hyper- and hypo-, regular and irregular, -otomy and -ostomy."""
        if (a, b) in self.opposites:
            return True
        if a[-_SHORTEST_ROOT:] != b[-_SHORTEST_ROOT:] and a[:_SHORTEST_ROOT] != b[:_SHORTEST_ROOT]:
            return False  # No root in common.
        short, long = sorted((a, b), key=len)
        is_adjective = len(short) > _SHORTEST_ROOT + 1 and short.endswith(self._adjective_endings)
        if is_adjective and long.endswith(short) and long[: -len(short)] in self._negating:
            return long not in self._unprefixed
        roots = [
            (a[len(x) :], b[len(y) :])
            for x, y in self._rival_prefixes.get(a[:1] + b[:1], ())
            if a.startswith(x) and b.startswith(y)
        ]
        roots += [
            (a[: -len(x)], b[: -len(y)])
            for x, y in self._rival_endings
            if a.endswith(x) and b.endswith(y)
        ]
        return any(root == other and len(root) >= _SHORTEST_ROOT for root, other in roots)

    def is_same_word(self, a: str, b: str) -> bool:
        """Equal, or one is an inflection of the other."""
        short, long = sorted((a, b), key=len)
        roots = (short, short.removesuffix("e"), short + short[-1:])
        return a == b or (
            len(short) >= _SHORTEST_ROOT
            and any(long.startswith(r) and long[len(r) :] in self._inflections for r in roots)
        )

    def is_misspelling(self, term: str, word: str, written: str, lexicon: Lexicon) -> bool:
        """Whether a reader would take `word` for `term`, and for nothing else."""
        if len(term) > _LONGEST_WORD or self.are_opposites(term, word):
            return False
        if lexicon.language.is_native(term):
            return _is_native_misspelling(term, word, written, lexicon.language)
        if len(term) <= _SHORTEST_ROOT:
            return False
        allowed = 0 if len(term) < 6 else 1 if len(term) < 9 else 2
        if OSA.distance(_sound(term), _sound(word), score_cutoff=allowed) > allowed:
            return False
        if written in lexicon.language.everyday or not keeps_its_consonants(term, word):
            return False
        word = word if "ph" in term else word.replace("ph", "f")
        if _sound(term)[0] != _sound(word)[0] or lexicon.may_be_another_drug(term, word):
            return False
        entry = lexicon.entry(term)
        return (entry is not None and entry.type == "drug") or lexicon.is_nearest(term, word)


def _is_native_misspelling(term: str, word: str, written: str, language: Language) -> bool:
    spelling = language.spelling
    if word in language.listed or fold(written) in language.transliterator.native_words:
        return False
    if isinstance(spelling, RomanisedSpelling) and word.isascii():
        return not spelling.is_english(word) and spelling.romanisation.spells(word, term, 1)
    # With a case ending, the misspelt word has no listed stem.
    for form in (word, *language.transliterator.bases(word)):
        if len(term) >= _SHORTEST_NATIVE and loose_spelling(term) == loose_spelling(form):
            return True
    # Without a dictionary, only a long word is unlikely to have become another.
    return len(term) >= 7 and OSA.distance(term, word, score_cutoff=1) <= 1


def differs_only_in_vowels(a: str, b: str) -> bool:
    """Laxepro and Lexapro."""
    consonants = _VOWELS.sub("", _sound(a))
    return len(consonants) >= _SHORTEST_ROOT and consonants == _VOWELS.sub("", _sound(b))


def keeps_its_consonants(a: str, b: str) -> bool:
    """All but one: a reader passes over wrong vowels, but hypofibroidism is not hypothyroidism."""
    return OSA.distance(_VOWELS.sub("", _sound(a)), _VOWELS.sub("", _sound(b))) <= 1


def likeness_of_sound(a: str, b: str) -> float:
    """From 0 to 1. A wrong vowel counts for half as much as a wrong consonant."""
    a, b = _sound(a), _sound(b)
    blurred = Indel.normalized_similarity(_VOWELS.sub("a", a), _VOWELS.sub("a", b))
    return (Indel.normalized_similarity(a, b) + blurred) / 2


def sounds_the_same(a: str, b: str, slips: int = 0) -> bool:
    """Shortec and Shortek."""
    return OSA.distance(_sound(a), _sound(b), score_cutoff=slips) <= slips


@lru_cache(_CACHE_SIZE)
def _sound(word: str) -> str:
    return _DOUBLED.sub(
        lambda found: found[1] or "", word.replace("ph", "f").translate(_SAME_SOUND)
    )
