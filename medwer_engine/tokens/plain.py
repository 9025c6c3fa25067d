"""Finds the words of a language without tables, by their characters alone."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

from medwer_engine.language.spelling import APOSTROPHES, as_written
from medwer_engine.tokens.kinds import WORD, Meaning
from medwer_engine.tokens.unspaced import CJK_PAUSES

# Over a word's classes of character: a Letter or mark, an ASCII letter, a Digit, a Symbol,
# a Pause that no number spans, or its own punctuation.
_PART = re.compile(
    r"(?:(?<![LAD])[-.,]{1,2}(?=D))?[LAD](?:L|(?<!D)A|(?<!A)D|(?<=D)[^LADSP]D)*(?:-(?![-LAD]))?|S"
)
_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F) if chr(code) not in CJK_PAUSES}
_TO_ASCII = _FULL_WIDTH | str.maketrans("٠١٢٣٤٥٦٧٨٩۰۱۲۳۴۵۶۷۸۹٫٬٪", "01234567890123456789.,%")
# Hamza and madda make other letters, so they stay. So does a tatweel that is typed for a dash.
_HARAKAT_AND_TATWEEL = re.compile(
    "(?<=[\u0620-\u063f\u0641-\u064a\u0653-\u0655\u0671-\u06d5])"
    "[\u0640\u064b-\u0652\u0656-\u0658\u0670]+"
)
_TATWEEL = "\u0640"
_THOUSANDS = re.compile(r"-?\d{1,3}(?:٬\d{3})+(?:[٫.]\d+)?")


def plain_words(chunk: str) -> Iterator[tuple[int, int, str, Meaning]]:
    """Each word's start, end, spelling and meaning. A number keeps its marks."""
    folded = chunk.translate(_TO_ASCII)
    for part in _PART.finditer("".join(map(_class_of, folded))):
        start, end = part.span()
        written = as_written(folded[start:end])
        if (word := _HARAKAT_AND_TATWEEL.sub("", written)) != written:
            # The marks stay, since two sets of them may make two words.
            marked = written.replace(_TATWEEL, "")
            yield start, end, marked, (marked, WORD, (word,))
        elif word:
            # Unlike a comma, the Arabic thousands sign is never a decimal point.
            readings = (word.replace(",", ""),) if _THOUSANDS.fullmatch(chunk, start, end) else ()
            yield start, end, word, (word, WORD, readings)


@lru_cache(4096)
def _class_of(character: str) -> str:
    category = unicodedata.category(character)
    if character in APOSTROPHES or character in "-‐‑‒–−":
        return "'" if character in APOSTROPHES else "-"
    if category[0] == "S" or character in "%‰&#":
        return "S"
    if category[0] in "LMC":
        return "A" if character.isascii() else "L"
    return "D" if category[0] == "N" else "P" if character in CJK_PAUSES else character
