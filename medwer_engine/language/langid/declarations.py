"""The language that a field or an option names, as people write it."""

import re
from functools import lru_cache

from medwer_engine.language.langid.signs import ENGLISH, UNNAMED, signs

HINGLISH = "hinglish"  # Hindi with English, in either script.

_UNDECLARED = {
    *("", "auto", "automatic", "detect", "auto detect", "unknown", "unk", "und", "undefined"),
    *("undetermined", "unspecified", "mixed", "mix", "mul", "multi", "multilingual", "zxx"),
    *("code mixed", "code switched", "null", "none", "nan", "na", "n a"),
}
_ROMANISED = {"latn", "latin", "roman", "romanised", "romanized"}
_WORD = re.compile(r"[^\x00-@\[-`{-\x7f]+")
_REGION = re.compile(r"(?<=[a-z])[-_](?!HI\b|EN\b)[A-Z]{2}\b")


def declared_code(declared: object) -> str | None:
    """None if it leaves the language to the text."""
    return _named(declared) if isinstance(declared, str) else None


@lru_cache(maxsize=1024)
def _named(declared: str) -> str | None:
    words = _WORD.findall(_REGION.sub("", declared.strip()).lower())
    if " ".join(words) in _UNDECLARED:
        return None
    if HINGLISH in words:
        return HINGLISH
    names = signs().names
    # `US English` names English; `xx-en` does not.
    if words[0] not in names and not any(len(word) > 3 and word in names for word in words):
        return UNNAMED
    codes = [names[word] for word in words if word in names]
    others = [code for code in codes if code != ENGLISH]
    if not others:
        return ENGLISH
    if codes[0] == ENGLISH and others != ["hi"]:
        return None  # `en-es` may be a mixture or a region.
    return others[0] if _ROMANISED.isdisjoint(words) else f"{others[0]}-Latn"
