"""Which language a text is in. None stands for one that has no tables."""

import re
from collections.abc import Iterable

_DEVANAGARI = re.compile("[\u0900-\u097f]")
_OTHER_SCRIPT = re.compile("[\u0400-\u08ff\u0980-\u1dff\u3040-\ud7ff]")


def language_of(texts: Iterable[str], otherwise: str | None = "en") -> str | None:
    """The language of most of these texts, or `otherwise` if they do not tell."""
    text = " ".join(texts)
    if _OTHER_SCRIPT.search(text):
        return None
    return "hi" if _DEVANAGARI.search(text) else otherwise


def pair_language(ref: str, hyp: str, declared: object, around: str | None) -> str | None:
    """`declared` is a field's value or an option; `around` is for a pair too short to tell."""
    if isinstance(declared, str) and declared:
        return declared if declared in ("en", "hi") else None
    return language_of([ref, hyp], around)
