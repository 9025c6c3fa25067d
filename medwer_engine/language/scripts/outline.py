"""Rough likeness of words, in Latin letters or any Indian script."""

import re
import unicodedata

from medwer_engine.language.scripts.sounds import in_devanagari

_CONSONANT_CLASSES = {
    "k": "कखkq",
    "g": "गघg",
    "c": "चछc",
    "j": "जझjz",
    "t": "टठतथt",
    "d": "डढदधd",
    "p": "पफpf",
    "b": "बभb",
    "n": "ङञणनमंँnm",
    "r": "रऋृr",
    "l": "लळl",
    "s": "शषसs",
    "ks": "x",
}
_CONSONANTS = {letter: name for name, letters in _CONSONANT_CLASSES.items() for letter in letters}
_LOOSE_LETTERS = str.maketrans("खघछझठढथधफभशषणळवीूैौॉॅॆॊईऊऐऔऑऎऒ", "कगचजटडतदपबससनलबिुेोोेेोइउएओओएओ", "़्ंँ")
_REPEATS = re.compile(r"(.)\1+")


def outline(text: str) -> str:
    """The classes of a text's consonants, in any script, which all a word's spellings share."""
    letters = unicodedata.normalize("NFD", in_devanagari(text))
    return _REPEATS.sub(r"\1", "".join([_CONSONANTS.get(letter, "") for letter in letters]))


def without_slips(word: str) -> str:
    """A word without what writers often get wrong: vowel length, breath, nasals and doubling."""
    letters = unicodedata.normalize("NFD", in_devanagari(word))
    return _REPEATS.sub(r"\1", letters.translate(_LOOSE_LETTERS))
