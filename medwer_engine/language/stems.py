"""One stem for a word's singular and plural, in British and American spelling."""

import re

from medwer_engine.language.spelling import respell
from medwer_engine.support.memo import Memo

_HYPHEN = re.compile(r"(?<=\S)-(?=\S)")
_WORD = re.compile(r"[a-z']+|[0-9]+")

# Without their last letter these are everyday words or other terms.
_PLURAL_ONLY = (
    "aids|hives|piles|shingles|bloods|sats|falls|chills|rigors|stitches|crutches|tums|herpes"
    "|news|caries|rickets|crackles|floaters|yaws|does|lens|diabetes|rabies|mumps|has|was|ors"
)
_ENDINGS = re.compile(
    rf"\b(?P<kept>{_PLURAL_ONLY})\b"
    r"|(?<=[a-z])(?P<possessive>'s|')(?![a-z])"
    r"|(?<=[a-z]{2})(?P<ies>ies?)\b"
    r"|(?<=[a-z]{3})(?P<oses>oses)\b"
    r"|(?P<plural>(?<=ch)es?|(?<=sh|ss)es|(?<=x)es|(?<=[a-z]{3}us)es|(?<=[a-z][a-hj-rtv-z])s)\b"
)
_ENDING_STEMS = {"possessive": "", "ies": "y", "oses": "osis", "plural": ""}
_BRITISH = re.compile(r"[ao](?=e[a-z])|(?<=[a-z]{3}o)u(?=r\b)|(?<=[a-z]{3}[bt])re\b|is(?=e|ation)")
_AMERICAN = {"a": "", "o": "", "u": "", "re": "er", "is": "iz"}


def _ending(found: re.Match[str]) -> str:
    return _ENDING_STEMS.get(found.lastgroup or "", found[0])


def stem(text: str) -> str:
    """The stems of the lower-case words in `text`. Stems are for comparing, not for reading."""
    singular = _ENDINGS.sub(_ending, text)
    return _BRITISH.sub(lambda found: _AMERICAN[found[0]], singular).replace("ph", "f")


def entry_key(text: str) -> str:
    """The stems of an entry in Latin letters, cut into words as a transcript is. Else empty."""
    return stem(" ".join(_WORD.findall(text.lower()))) if text.isascii() else ""


word_stem = Memo[str, str](lambda word: stem(word if word.isascii() else respell(word))).__getitem__
"""The stem of one lower-case word in either script."""


def phrase_stem(phrase: str) -> str:
    return " ".join(map(word_stem, _HYPHEN.sub(" ", phrase.lower()).split()))
