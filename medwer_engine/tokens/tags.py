"""Non-speech tags, such as [noise]."""

import re

from medwer_engine.language.language import Language

TAG_MASK = "\ufffc"
_MAY_HOLD_TAGS = re.compile(r"[\[<{(*%]")
_BRACKETED = re.compile(
    r"\[[^][]{1,48}\]|<[^<>]{1,48}>|\{[^{}]{1,48}\}|\(\(?[^()]{1,48}\)\)?|\*[^*]{1,48}\*"
    r"|%(?i:hesitation)"
)
_TABLES = {
    "[": ("any", "square"),
    "<": ("any", "square"),
    "{": ("any", "square", "curly"),
    "(": ("any", "round"),
    "*": ("any", "round"),
}


def mask_tags(text: str, language: Language) -> str:
    """The text, at the same length, with each tag turned into one unbroken word."""
    tags = language.vocabulary.tags
    if not (tags and _MAY_HOLD_TAGS.search(text)):
        return text

    def mask(match: re.Match[str]) -> str:
        whole = match[0]
        inside = " ".join(re.split(r"[\s_-]+", whole.strip("[]<>{}()*%/. ").lower()))
        is_tag = any(tags[name].fullmatch(inside) for name in _TABLES.get(whole[0], ("any",)))
        return TAG_MASK * len(whole) if is_tag else whole

    return _BRACKETED.sub(mask, text)
