"""What is written but not speech: tags such as [noise], speaker labels, times, decoder tokens."""

import re

from medwer_engine.corpus.markup import markup_spans
from medwer_engine.language.language import Language
from medwer_engine.tokens.commands import BREAKS, Commands, tag_key
from medwer_engine.tokens.kinds import SURE_AGAIN, UNHEARD, UNSURE

TAG_KEYS = {"\ufffc": "", "\ufff9": UNHEARD, "\ufffa": UNSURE, "\ufffb": SURE_AGAIN} | {
    chr(0xFDD0 + n): tag_key(mark) for n, mark in enumerate(BREAKS)
}
"""By the character that masks a tag. None of them is ever text."""
_MASKS = {key: mask for mask, key in TAG_KEYS.items()}
_MAY_HOLD_TAGS = re.compile(r"[\[<{(*%:：!]")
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
    """The text, at the same length, with each tag or piece of markup as one unbroken word."""
    tags = language.vocabulary.tags
    if not (tags and _MAY_HOLD_TAGS.search(text)):
        return text
    text = _without_markup(text)

    def mask(match: re.Match[str]) -> str:
        whole = match[0]
        inside = " ".join(re.split(r"[\s_-]+", whole.strip("[]<>{}()*%/., ").lower()))
        mark = language.part(Commands).marks.get(inside)
        # In round brackets, `(colon)` may be the organ.
        if mark and not (whole[0] in "(*" and inside in language.words["command or speech"]):
            return _MASKS[tag_key(mark)] * len(whole)
        if not any(tags[name].fullmatch(inside) for name in _TABLES.get(whole[0], ("any",))):
            return whole
        key = UNHEARD if tags["unheard"].search(inside) else ""
        if inside == "unsure" and whole[0] == "<" and not whole.endswith("/>"):
            key = SURE_AGAIN if whole[1] == "/" else UNSURE
        return _MASKS[key] * len(whole)

    return _BRACKETED.sub(mask, text)


def _without_markup(text: str) -> str:
    parts: list[str] = []
    done = 0
    for start, end in markup_spans(text):
        start = max(start, done)
        parts += text[done:start], _MASKS[""] * (end - start)
        done = max(end, done)
    return "".join(parts) + text[done:] if parts else text
