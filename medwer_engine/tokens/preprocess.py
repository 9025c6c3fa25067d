"""Rewrites a text, at the same length, before it is cut: masks tags, and fixes typos."""

import re
from collections.abc import Iterable

from medwer_engine.corpus.markup import markup_spans
from medwer_engine.corpus.redaction import REDACTION
from medwer_engine.language.language import Language
from medwer_engine.language.spelling import APOSTROPHES
from medwer_engine.tokens.commands import BREAKS, Commands, tag_key
from medwer_engine.tokens.kinds import REDACTED, SURE_AGAIN, UNHEARD, UNSURE

TAG_KEYS = (
    {"\ufffc": "", "\ufff9": UNHEARD, "\ufffa": UNSURE, "\ufffb": SURE_AGAIN}
    | {chr(0xFDD0 + n): tag_key(mark) for n, mark in enumerate(BREAKS)}
    | {"\ufdef": REDACTED}
)
"""By the character that masks a tag. None of them is ever text."""
_MASKS = {key: mask for mask, key in TAG_KEYS.items()}
_MAY_HOLD_TAGS = re.compile(r"[\[<{(*%:：!#]")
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

JOINER = "\u2060"
"""Invisible, so it can fill the place of a space inside a word."""

_APOSTROPHE = f"[{APOSTROPHES}]"
_SCRIPT = "[\u0900-\u0dff]"
_DANDA = "।"


def mask_tags(text: str, language: Language) -> str:
    """The text with each tag, such as [noise], and each piece of markup as one unbroken word."""
    tags = language.vocabulary.tags
    if not (tags and _MAY_HOLD_TAGS.search(text)):
        return text
    text = REDACTION.sub(lambda mark: _MASKS[REDACTED] * len(mark[0]), _without_markup(text))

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


def _any_of(words: Iterable[str]) -> str:
    return "|".join(map(re.escape, sorted(words, key=lambda word: (-len(word), word)))) or "(?!)"


class TypoFixer:
    """`do n't`, `can 't`, `can t`, `gon na`, `q. day`, प्रात: for प्रातः, and `I` for a danda."""

    def __init__(self, language: Language) -> None:
        written, contractions = language.written, language.vocabulary.contractions
        self._whole = frozenset(contractions).union(
            pronoun + ending for pronoun in written["pronoun"] for ending in written["bare ending"]
        )
        endings = _any_of(ending.lstrip("'") for ending in written["marked ending"])
        bare = _any_of(
            word.lstrip("'") for word in written["bare ending"] | written["split ending"]
        )
        triggers = written["marked ending"] | written["split ending"] | written["dotted"]
        self.triggers = (
            frozenset(word.lstrip("'") for word in triggers) | written["negating ending"]
        )
        """A text in Latin letters has no typo unless one of its keys is among these."""
        # Each pattern opens with a plain character, which is far quicker to seek.
        self._split = re.compile(
            rf" (?i:(?P<marked>n{_APOSTROPHE}t|{_APOSTROPHE} ?(?:{endings}))|{bare})"
            rf"(?![\w{APOSTROPHES}-])"
        )
        self._dotted = re.compile(
            "|".join(
                rf"{word}(?<![\w.]{word})\.(?= [a-z\d]|\d|[a-z]{{3}})" for word in written["dotted"]
            )
        )
        self._meant = dict(language.roles.named("mistyped"))
        self._mistyped = re.compile(f"(?<!{_SCRIPT})(?:{_any_of(self._meant)})")
        self._danda = re.compile(
            rf"((?:{_any_of(written['sentence ending'])}) |{_SCRIPT})I(?=\s*$|\s+(?![a-z']))"
        )

    def fix(self, text: str) -> str:
        """The text with what a keyboard or a word splitter did to it put right."""
        text = self._split.sub(self._joined, text)
        if "." in text:
            text = self._dotted.sub(lambda found: found[0][:-1] + " ", text)
        if not text.isascii():
            text = self._mistyped.sub(lambda found: found[0][:-1] + self._meant[found[0]], text)
            text = self._danda.sub(rf"\1{_DANDA}", text)
        return text

    def _joined(self, found: re.Match[str]) -> str:
        start, ending = found.start(), found[0][1:]
        head = re.split(r"[\W\d]", found.string[max(0, start - 12) : start])[-1]
        if not head:
            return found[0]
        if found["marked"] or (head + ending).lower() in self._whole:
            return found[0].replace(" ", JOINER)
        # The T of `can T cells` is a letter.
        is_ending = ending.islower() or head.isupper()
        return f"'{ending}" if is_ending and f"{head}'{ending}".lower() in self._whole else found[0]
