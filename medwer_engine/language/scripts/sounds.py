"""A spelling as a string of sounds."""

import re
import unicodedata
from collections.abc import Container

Alternatives = dict[str, tuple[str, ...]]

# Sounds that the spelling leaves open get a mark of their own, with each way to read it.
_INHERENT, _Y_GLIDE, _W_GLIDE, _NASAL, _ANY_I, _ANY_U = "aywmiu"
AMBIGUOUS_SOUNDS: Alternatives = {
    _INHERENT: ("अ", ""),
    _Y_GLIDE: ("य", ""),
    _W_GLIDE: ("व", ""),
    _NASAL: ("न", "म"),
    _ANY_I: ("इ", "ई"),
    _ANY_U: ("उ", "ऊ"),
}

_UNWRITTEN = "\u093c\u200b\u200c\u200d\u00ad\u2060\ufeff.\u0970- "
_FOLD = str.maketrans("ँ", "ं", _UNWRITTEN)
_VOWEL_SIGNS = str.maketrans(
    dict(zip("ािीुूेैोौॉॅॆॊऍऎऒॲणङञषळ", "आइईउऊएऐओऔऑऐएओऐएओऐनननशल", strict=True))
    | {"ृ": "रइ", "ऋ": "रइ", "्": "", "ः": "ह"}
)

# Keyboards without ऑ leave it in two pieces.
_PIECEMEAL = (("ाॅ", "ॉ"), ("आॅ", "ऑ"), ("अॉ", "ऑ"))

# Unicode lays out all these scripts alike.
_TO_DEVANAGARI = {point: 0x0900 + point % 0x80 for point in range(0x0980, 0x0D80)}

_WORD = re.compile("[\u0901-\u094d\u0972A-Z]+")
_BARE_CONSONANT = re.compile("([क-ह])(?![ा-्A-Z])(?=.)")
_DOUBLED = re.compile(r"([क-ह])\1|ं(?=[ंनम])|च(?=छ)|[टत](?=थ)")
_MARKS = (
    # Hindi sounds the inherent vowel of a word's first and last syllables.
    (re.compile(f"(?<=^.){_INHERENT}|{_INHERENT}(?=.$)"), "अ"),
    # इंटर is "inter" inside a word too, never "intra".
    (re.compile(f"(?<=[कगटडतदपफब]){_INHERENT}(?=र[अ{_INHERENT}])"), "अ"),
    (re.compile("(?<=[इईएऐओ])य(?=.)|(?<=आ)य(?=[इई])"), _Y_GLIDE),
    (re.compile(f"(?<=[उऊ])व(?=[{_INHERENT}अआइईए])"), _W_GLIDE),
    (re.compile("ं(?=[पफबभवस]|$)"), _NASAL),
    (re.compile("ं"), "न"),
)
_SYLLABLE = re.compile(f"[अआइईउऊएऐओऔऑA-Z{_INHERENT}]")
_ANY_LENGTH = str.maketrans("इईउऊ", 2 * _ANY_I + 2 * _ANY_U)


def in_devanagari(word: str) -> str:
    """A word of any Indian script, letter for letter in Devanagari."""
    return unicodedata.normalize("NFC", word).translate(_TO_DEVANAGARI)


def fold(word: str) -> str:
    """The word without nukta, joiners and abbreviation dots, and with bindi for chandrabindu."""
    word = unicodedata.normalize("NFD", word).translate(_FOLD)
    for pieces, whole in _PIECEMEAL:
        word = word.replace(pieces, whole)
    return word


def plain_sounds(written: str) -> str:
    """Sounds as the tables write them, with no inherent vowels."""
    return fold(written).translate(_VOWEL_SIGNS)


def word_sounds(folded: str) -> str:
    """A folded word as bare consonants and full vowels, one letter each, with open sounds marked.

    A language's folds may put a capital Latin letter for a vowel that can be read in several ways.
    A word with any other letter that is not Devanagari has no sounds.
    """
    if not _WORD.fullmatch(folded):
        return ""
    sounds = _BARE_CONSONANT.sub(rf"\1{_INHERENT}", folded).translate(_VOWEL_SIGNS)
    sounds = _DOUBLED.sub(r"\1", sounds)
    for pattern, mark in _MARKS:
        sounds = pattern.sub(mark, sounds)
    # Length tells फिट from फीट, but longer words and final vowels are written either way.
    if len(_SYLLABLE.findall(sounds)) > 1:
        return sounds.translate(_ANY_LENGTH)
    return sounds[:-1] + sounds[-1:].translate(_ANY_LENGTH)


def openings(
    sounds: str, start: int, prefixes: Container[str], alternatives: Alternatives
) -> tuple[tuple[str, int], ...]:
    """Each of `prefixes` that can be read at `start`, with the length it takes up."""
    found = [("", 0)]
    heads = [""]
    for stop in range(start, len(sounds)):
        readings = alternatives.get(sounds[stop]) or sounds[stop]
        heads = [head + sound for head in heads for sound in readings if head + sound in prefixes]
        if not heads:
            break
        found += [(head, stop + 1 - start) for head in heads]
    return tuple(found)
