"""What one written word says about the language of its text, in points."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import groupby

from medwer_engine.language.langid.signs import (
    ENGLISH,
    LATIN,
    UNNAMED,
    signs,
    without_accents,
)
from medwer_engine.language.tables import everyday_words
from medwer_engine.support.memo import Memo

TELLING, LIKELY, HINT = 3, 2, 1

# Points go to an account, and within it to a language or a script.
OWN = "own"  # For a language in Latin letters, and against English.
CAPITALS = "capitals"  # The part of those that comes from words which may be names.
SHARED = "shared"  # English points that do not count against this language.
NATIVE = "native"  # For a language among those of its script.
SCRIPT = "script"  # Words in a script.
COUNT = "count"
# What is counted, besides the points for English.
GRAMMAR = "grammar"  # English function words.
DICTIONARY = "dictionary"  # English words that no table lists, and that others may share.
FAMILIAR = "familiar"  # Fillers, shorthand and the like.
STRANGE = "strange"  # Words that nothing explains.
ODD = "odd"  # Those of them that are spelled as no brand is.
LISTED = "listed"  # Signs of a list of drugs.

Points = tuple[str, str, int]

_TAG = re.compile(r"<[^<>]*>|\[[^][]*\]")
_VOWEL = re.compile("[aeiouy]")
_APOSTROPHES = str.maketrans("’‘`", "'''", "\u200c\u200d\u00ad")
_UNSPACED = {"CJK", "HIRAGANA", "KATAKANA", "THAI", "LAO", "KHMER", "MYANMAR", "TIBETAN"}
_LETTERS_A_WORD = 3  # In the scripts that are written without spaces.
_LONGEST_ENDING = 9
_LONGEST_ABBREVIATION = 4
_SHORTEST_STEM = 2
_SHORTEST_DRUG = 6


def _script_of(character: str) -> str:
    if character.isascii():
        return LATIN if character.isalpha() or character == "'" else ""
    category = unicodedata.category(character)
    if category[0] not in "LM" and category != "Nd":
        return ""
    script = unicodedata.name(character, UNNAMED).split()[0].split("-")[0]
    if script == "VARIATION":
        return ""
    return LATIN if script in ("COMBINING", "MODIFIER") else script


_SCRIPTS = Memo(_script_of)


def _words(token: str) -> Iterator[tuple[str, str]]:
    """The script and text of each word in a run of characters without spaces."""
    if token.endswith("-") and token.isascii():
        return  # Broken off.
    token = unicodedata.normalize("NFKC", _TAG.sub(" ", token)).translate(_APOSTROPHES)
    for script, letters in groupby(token, _SCRIPTS.__getitem__):
        word = "".join(letters).strip("'")
        if script == LATIN and "'" in word and not _is_listed(word.lower()):
            head, _, rest = word.partition("'")
            elided = f"{head.lower()}'" in signs().words and len(rest) > 1
            yield from ((LATIN, f"{head}'"), (LATIN, rest)) if elided else ((LATIN, head),)
        elif script and word and not (script == "GREEK" and _is_symbol(word)):
            yield script, word


def _is_symbol(greek: str) -> bool:
    """As in β-blocker, μg and γδ T cell."""
    return len(greek) <= 2 and greek == without_accents(greek)


def _is_abbreviation(word: str) -> bool:
    return word.isupper() and word.isascii() and 1 < len(word) <= _LONGEST_ABBREVIATION


def _is_listed(word: str) -> bool:
    return word in signs().words or word in signs().english["grammar"]


def _endings(word: str) -> list[str]:
    """Longest first."""
    return [word[-n:] for n in range(min(_LONGEST_ENDING, len(word) - _SHORTEST_STEM), 0, -1)]


def _by_letters(word: str) -> list[str]:
    letters = signs().letters
    return sorted({code for letter in word for code in letters.get(letter, ())})


def _by_ending(word: str) -> tuple[str, ...]:
    return next(filter(None, map(signs().endings.get, _endings(word))), ())


def _native(script: str, word: str) -> Iterator[Points]:
    yield SCRIPT, script, -(-len(word) // _LETTERS_A_WORD) if script in _UNSPACED else 1
    if codes := signs().words.get(word) or _by_letters(word):
        yield from ((NATIVE, code, TELLING) for code in codes)
    else:
        yield from ((NATIVE, code, LIKELY) for code in _by_ending(word))


def _latin(written: str) -> Iterator[Points]:
    word = written.lower().replace("i\u0307", "i")
    tables = signs()
    english, codes = tables.english, tables.words.get(word, ())
    yield SCRIPT, LATIN, 1
    if word in english["grammar"] or word in english["words"]:
        grammar = word in english["grammar"]
        points = TELLING if grammar else LIKELY
        yield COUNT, ENGLISH, points
        yield COUNT, GRAMMAR, grammar
        for code in codes:
            yield SHARED, code, grammar if code in tables.mixing else points
    elif word in english["neutral"] or word in english["units"]:
        yield COUNT, FAMILIAR, word in english["neutral"]
        yield from ((SHARED, code, 0) for code in codes)
    elif word in english["rare"] or _is_abbreviation(written):
        yield from ((OWN, code, HINT) for code in codes)
    elif codes:
        doubtful = word.isascii() and (len(word) <= 2 or word in everyday_words(ENGLISH))
        yield from ((OWN, code, LIKELY if doubtful else TELLING) for code in codes)
    else:
        yield from _unlisted(word, is_name=written[0].isupper())


def _unlisted(word: str, is_name: bool) -> Iterator[Points]:
    english = signs().english
    if not word.isascii():
        borrowed = is_name or without_accents(word) in everyday_words(ENGLISH)
        for code in _by_letters(word) or [UNNAMED]:
            yield OWN, code, HINT if borrowed else TELLING
        return
    if word in everyday_words(ENGLISH):
        # The dictionary's short words are words of most other languages too.
        if len(word) > 3:
            yield COUNT, ENGLISH, HINT
            yield COUNT, DICTIONARY, not is_name
        return
    if not _VOWEL.search(word):
        return
    # The longest ending that any table lists decides.
    for ending in _endings(word):
        if ending in english["neutral endings"] and len(word) >= _SHORTEST_DRUG:
            yield COUNT, LISTED, 1
            return
        if ending in english["endings"]:
            yield COUNT, FAMILIAR, 1
            return
        if codes := signs().endings.get(ending):
            if not is_name:
                yield from ((OWN, code, HINT) for code in codes)
            break
    if not is_name:
        yield COUNT, STRANGE, 1
        yield COUNT, ODD, any(letters in word for letters in english["odd"])


def _evidence(token: str) -> tuple[Points, ...]:
    points: list[Points] = []
    for script, word in _words(token):
        own = list(_latin(word) if script == LATIN else _native(script, word))
        points += own
        if word[0].isupper():
            points += [(CAPITALS, code, count) for account, code, count in own if account == OWN]
    if token.endswith((",", ";")) or token[0].isdigit():
        points.append((COUNT, LISTED, 1))
    return tuple(points)


def _glance(token: str) -> int:
    """A rough score that needs no dictionary. Only plain English adds up to more than nothing."""
    tables, score = signs(), 0
    for script, written in _words(token):
        word = written.lower()
        foreign = word in tables.words
        if script != LATIN:
            score -= 1000
        elif word in tables.english["grammar"] or word in tables.english["words"]:
            score += 1 if foreign else 3
        elif word not in tables.english["neutral"] and word not in tables.english["units"]:
            score -= 15 if foreign or not word.isascii() else 2
    return score


EVIDENCE = Memo(_evidence)
GLANCE = Memo(_glance)
