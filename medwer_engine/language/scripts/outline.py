"""Rough likeness of words, in Latin letters or any Indian script."""

import re
import unicodedata

from medwer_engine.language.scripts.sounds import in_devanagari

_CLASSES = {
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
_CONSONANTS = {letter: name for name, letters in _CLASSES.items() for letter in letters}
_SLIPS = str.maketrans("खघछझठढथधफभशषणळवीूैौॉॅॆॊईऊऐऔऑऎऒ", "कगचजटडतदपबससनलबिुेोोेेोइउएओओएओ", "़्ंँ")
_REPEATS = re.compile(r"(.)\1+")


def outline(text: str) -> str:
    """The classes of its consonants, which all the spellings of a word share."""
    letters = unicodedata.normalize("NFD", in_devanagari(text))
    return _REPEATS.sub(r"\1", "".join([_CONSONANTS.get(letter, "") for letter in letters]))


def without_slips(word: str) -> str:
    """Without what writers often get wrong: vowel length, breath, nasal signs and doubling."""
    letters = unicodedata.normalize("NFD", in_devanagari(word))
    return _REPEATS.sub(r"\1", letters.translate(_SLIPS))
