"""How two words are related: opposites, forms of one word, or a word and its misspelling."""

import re
from itertools import permutations

from rapidfuzz import process
from rapidfuzz.distance import OSA

from medwer_engine.language import cues
from medwer_engine.lexicon.entries import everyday_words
from medwer_engine.lexicon.search import Lexicon


def _opposed(role: str) -> frozenset[tuple[str, str]]:
    return frozenset(
        (a, b)
        for line in cues.groups(role)
        for one, other in permutations(line, 2)
        for a in one
        for b in other
    )


WEAK_OPPOSITES = _opposed("weak opposite")
_OPPOSITES = _opposed("opposite")
_NEGATING = cues.words("negating prefix")
_ADJECTIVE = tuple(sorted(cues.words("adjective ending")))
_RIVAL_PREFIXES = [
    rivals for line in cues.groups("rival prefix") for g in line for rivals in permutations(g, 2)
]
_RIVAL_ENDINGS = list(permutations(sorted(cues.words("rival ending")), 2))
_INFLECTIONS = cues.words("inflection")
_SHORTEST_ROOT = 4
_LONGEST_WORD = 40
_SAME_SOUND = str.maketrans({"c": "k", "q": "k", "y": "i", "z": "s", "x": "ks"})
_VOWELS = re.compile("(?<=.)[aeiou]+")
_DOUBLED = re.compile(r"(.)\1|(?<=[rtk])h")


def are_opposites(a: str, b: str) -> bool:
    """For two stems: hyper- and hypo-, regular and irregular, -otomy and -ostomy."""
    if (a, b) in _OPPOSITES:
        return True
    if a[-_SHORTEST_ROOT:] != b[-_SHORTEST_ROOT:] and a[:_SHORTEST_ROOT] != b[:_SHORTEST_ROOT]:
        return False  # No root in common.
    short, long = sorted((a, b), key=len)
    is_adjective = len(short) > _SHORTEST_ROOT + 1 and short.endswith(_ADJECTIVE)
    if is_adjective and long.endswith(short) and long[: -len(short)] in _NEGATING:
        return True
    roots = [(a[len(x) :], b[len(y) :]) for x, y in _RIVAL_PREFIXES if _have(a, x, b, y)]
    roots += [
        (a[: -len(x)], b[: -len(y)]) for x, y in _RIVAL_ENDINGS if a.endswith(x) and b.endswith(y)
    ]
    return any(one == other and len(one) >= _SHORTEST_ROOT for one, other in roots)


def _have(a: str, prefix: str, b: str, rival: str) -> bool:
    return a.startswith(prefix) and b.startswith(rival)


def is_inflection(a: str, b: str) -> bool:
    short, long = sorted((a, b), key=len)
    roots = (short, short.removesuffix("e"), short + short[-1:])
    return len(short) >= _SHORTEST_ROOT and any(
        long.startswith(root) and long[len(root) :] in _INFLECTIONS for root in roots
    )


def is_misspelling(term: str, word: str, written: str, lexicon: Lexicon) -> bool:
    """Whether a reader would take the stem `word` for the stem `term`, and for nothing else."""
    if not _SHORTEST_ROOT < len(term) <= _LONGEST_WORD or are_opposites(term, word):
        return False
    if not term.isascii():
        # Without a Hindi dictionary, only a long word is unlikely to have become another.
        return len(term) >= 7 and OSA.distance(term, word, score_cutoff=1) <= 1
    allowed = 0 if len(term) < 6 else 1 if len(term) < 9 else 2
    if OSA.distance(_sound(term), _sound(word), score_cutoff=allowed) > allowed:
        return False
    if written in everyday_words():
        return False
    distance = OSA.distance(term, word)
    rivals = process.extract(word, lexicon.common_drugs, scorer=OSA.distance, score_cutoff=distance)
    names = [term, *(name for name, _, _ in rivals)]
    meanings = {entry.meaning for name in names if (entry := lexicon.entry(name))}
    return len(meanings) <= 1


def differs_only_in_vowels(a: str, b: str) -> bool:
    """Laxepro and Lexapro."""
    consonants = _VOWELS.sub("", _sound(a))
    return len(consonants) >= _SHORTEST_ROOT and consonants == _VOWELS.sub("", _sound(b))


def _sound(word: str) -> str:
    return _DOUBLED.sub(lambda found: found[1] or "", word.translate(_SAME_SOUND))
