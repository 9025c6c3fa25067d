"""Cuts one written word, such as `(500mg/5ml),`, into tokens."""

import re
import unicodedata

from medwer_engine.language.spelling import APOSTROPHES, INVISIBLE, lower, respell
from medwer_engine.language.vocabulary import CONTRACTIONS, MEASURES, ROLES, SYMBOLS, TAGS
from medwer_engine.support.spans import Span
from medwer_engine.tokens import digits
from medwer_engine.tokens.kinds import (
    CLAUSE,
    COMPARATOR,
    DIGITS,
    FREE,
    HYPHEN,
    JOINED,
    LINK,
    PUNCTUATION,
    QUESTION,
    RANGE_DASH,
    SENTENCE,
    SPACE,
    TAG,
    UNIT,
    WORD,
    Token,
)
from medwer_engine.tokens.words import Meaning, meaning, sound

_TAG_MASK = "\ufffc"
_BRACKETED = re.compile(
    r"\[[^][]{1,48}\]|<[^<>]{1,48}>|\{[^{}]{1,48}\}|\(\(?[^()]{1,48}\)\)?|\*[^*]{1,48}\*"
    r"|%(?i:hesitation)"
)
_TAG_TABLES = {
    "[": ("any", "square"),
    "<": ("any", "square"),
    "{": ("any", "square", "curly"),
    "(": ("any", "round"),
    "*": ("any", "round"),
}
MAY_HOLD_TAGS = re.compile(r"[\[<{(*%]")

DASHES = "-‐‑‒–−"
_MARKS = "\u0300-\u036f\u0900-\u0903\u093a-\u094f\u0951-\u0957\u0962\u0963\u0981-\u0dff"
_GREEK = "".join(symbol for symbol in SYMBOLS if symbol.isalpha())
_LETTER = rf"[^\W\d_{digits.FRACTIONS}{digits.SUPERSCRIPTS}{digits.SUBSCRIPTS}{_GREEK}ºʼ]"
_LETTERS = rf"(?:{_LETTER}|[{_MARKS}])(?:{_LETTER}|[{_MARKS}{INVISIBLE}])*"
_SYMBOL = "|".join(
    re.escape(s) for s in sorted(SYMBOLS, key=len, reverse=True) if s[-1] not in "e-−"
)
_PART = re.compile(
    rf"""(?P<tag>{_TAG_MASK}+)
    |(?P<digits>{digits.PATTERN})
    |(?P<unit>(?i:[°º˚][cf](?![a-z])|[℃℉%％°º˚]|(?<![a-z])[cm]?m(?:[²³]|\^[23])
        |(?:(?<=/)|(?<=\d))[cm]?m[23](?![\w.]\d|\w)))
    |(?P<dotted>(?<![a-zA-Z])[a-zA-Z](?:\.[a-zA-Z](?![a-zA-Z'’]))+\.?)
    |(?P<slashed>(?<![\w/])(?i:[a-z]/[a-km-z])(?![\w/]))
    |(?P<word>{_LETTERS}(?:[{APOSTROPHES}]{_LETTERS})*)
    |(?P<symbol>(?i:[+-]ve\b)|\+/-|{_SYMBOL})
    |(?P<link>[{DASHES}/:⁄]|(?<=\d)['’′—](?=\d))""",
    re.VERBOSE,
)
_COMPOUND = re.compile(rf"{_LETTERS}(?:[{DASHES}.॰]{_LETTERS})+")
_INVISIBLE = re.compile(f"[{INVISIBLE}]")
_UNIT_SIGNS = str.maketrans({"º": "°", "˚": "°", "℃": "°c", "℉": "°f", "％": "%", "^": ""})
_POWERS = str.maketrans("23", "²³")
_COMPARATORS = frozenset(SYMBOLS[sign][0] for sign in "<>≤≥")
_STOPS = frozenset(".!।॥|")

Found = tuple[int, int, str, Meaning]
"""A token's start, end, word and meaning."""


def mask_tags(text: str) -> str:
    """The text, at the same length, with each non-speech tag turned into one unbroken word."""
    return _BRACKETED.sub(_mask, text)


def _mask(match: re.Match[str]) -> str:
    whole = match[0]
    inside = " ".join(re.split(r"[\s_-]+", whole.strip("[]<>{}()*%/. ").lower()))
    is_tag = any(TAGS[name].fullmatch(inside) for name in _TAG_TABLES.get(whole[0], ("any",)))
    return _TAG_MASK * len(whole) if is_tag else whole


def scan(chunk: str) -> tuple[tuple[Token, ...], list[Span]]:
    """The tokens of a run of text without spaces, and where each one lies in it."""
    if chunk.isascii() and chunk.isalpha():
        key, kind, readings = meaning(chunk)
        return (Token(chunk.lower(), key, kind, SPACE, 1, readings),), [(0, len(chunk))]
    found = _find(chunk)
    if not found:
        mark = _INVISIBLE.sub("", chunk)
        return (Token(mark, mark, PUNCTUATION, _break(mark), 0),), [(0, len(chunk))]
    tokens, spans = [], []
    if (opening := _break(chunk[: found[0][0]])) != SPACE:
        tokens.append(Token("", "", PUNCTUATION, opening, 0))
        spans.append((0, 0))
    counted = next((n for n, part in enumerate(found) if part[3][1] not in FREE), 0)
    for n, (start, end, word, (key, kind, readings)) in enumerate(found):
        if n + 1 == len(found):
            after = _break(chunk[end:])
        else:
            between = _INVISIBLE.sub("", chunk[end : found[n + 1][0]])
            after = JOINED if not between else HYPHEN if between in DASHES else _break(between)
        tokens.append(Token(word, key, kind, after, int(n == counted), readings))
        spans.append((start, end))
    return tuple(tokens), spans


def _break(marks: str) -> str:
    if "?" in marks:
        return QUESTION
    if not _STOPS.isdisjoint(marks):
        return SENTENCE
    pauses = any(c in ",;:…" or unicodedata.category(c) in ("Pd", "Ps", "Pe") for c in marks)
    return CLAUSE if pauses else SPACE


def _find(chunk: str) -> list[Found]:
    found: list[Found] = []
    at = 0
    while match := _PART.search(chunk, at):
        start, at = match.span()
        written, group = match[0], match.lastgroup
        word = lower(written)
        said: Meaning | None
        if group == "word":
            if whole := _unsplit(chunk, start, bool(found)):
                start, at, word, said = whole
            elif start and chunk[start - 1] in APOSTROPHES and f"'{word}" in CONTRACTIONS:
                said = word, WORD, CONTRACTIONS[f"'{word}"] if len(word) > 1 else ()
            else:
                said = meaning(written)
        elif group == "digits":
            said = digits.meaning(_INVISIBLE.sub("", word))
        elif group == "dotted":
            word = word.replace(".", "")
            said = meaning(word.upper())
        elif group == "slashed":
            said = word, WORD, ()
        elif group == "unit":
            said = word.translate(_UNIT_SIGNS).translate(_POWERS), UNIT, ()
        elif group == "symbol":
            said = _symbol(word)
        elif group == "link":
            said = _link(chunk, start, found[-1] if found else None)
            word = RANGE_DASH if said and said[0] == "to" else word
        else:
            word, said = "", ("", TAG, ())
        if said:
            found.append((start, at, word, said))
    return found


def _unsplit(chunk: str, start: int, inside: bool) -> Found | None:
    """A word that keeps its hyphens or dots: mm-hmm, a-febrile, मि.ग्रा."""
    match = None if inside else _COMPOUND.match(chunk, start)
    if not match:
        return None
    word, end = lower(match[0]), match.end()
    parts = re.split(f"[{DASHES}.॰]", word)
    if heard := sound("-".join(parts)):
        return start, end, word, heard
    joined = "".join(parts)
    if "." in word or "॰" in word:
        spelled = all(respell(part) in ROLES["letter"] for part in parts)
        if spelled or (not word.isascii() and respell(joined) in MEASURES):
            return start, end + chunk.startswith((".", "॰"), end), joined, meaning(joined)
    elif len(parts) == 2 and parts[0] == "a" and len(parts[1]) > 2 and parts[1][0] != "a":
        return start, end, joined, meaning(joined)
    return None


def _symbol(symbol: str) -> Meaning:
    key, *readings = SYMBOLS[symbol]
    kind = COMPARATOR if key in _COMPARATORS else LINK if symbol in "+-±×^" else WORD
    return key, kind, tuple(readings)


def _link(chunk: str, at: int, before: Found | None) -> Meaning | None:
    """A dash, slash or colon, if it says something."""
    mark, rest = chunk[at], chunk[at + 1 : at + 3]
    digit_next = digits.STARTS.match(rest) is not None
    if before is None or before[1] != at:
        if chunk == "−":  # Unlike a hyphen, a true minus sign is never punctuation.
            return _symbol("-")
        if mark in DASHES and digit_next and (at == 0 or chunk[at - 1] not in DASHES):
            return _symbol("-")
        return ("per", LINK, ()) if mark == "/" and _is_measure(chunk, at + 1) else None
    start, _, word, (key, kind, _) = before
    if mark in APOSTROPHES:
        return "ft", UNIT, ()
    if mark == "—":
        return "to", LINK, ()
    if mark == ":":
        return (":", LINK, ("to", "in", "is to")) if kind == DIGITS and digit_next else None
    if mark not in DASHES:
        if kind == DIGITS and digit_next:
            return "/", LINK, ()
        measured = kind == DIGITS or key in MEASURES
        is_period = rest.rstrip(".,;)") in ROLES["period-letter"]
        is_rate = _is_measure(chunk, at + 1) or (measured and (digit_next or is_period))
        return ("per", LINK, ()) if is_rate else None
    if digit_next:
        if kind in (DIGITS, UNIT) or (key in MEASURES and chunk[start - 1 : start].isdigit()):
            return "to", LINK, ()
        return _symbol("-") if kind in (COMPARATOR, LINK) or mark == "−" else None
    if kind == DIGITS and rest[:1] in DASHES and digits.STARTS.match(rest[1:]):
        return "to", LINK, ()
    if rest[:1].isalpha() or (rest and rest[0] in DASHES):
        return None
    capitals = chunk[start:at].isupper() and word not in ROLES["unsigned"] and "'" not in word
    signed = capitals or kind in (DIGITS, LINK) or key in ROLES["signed"] or word in ("a", "b")
    return _symbol("-") if signed or mark == "−" else None


def _is_measure(chunk: str, at: int) -> bool:
    match = _PART.match(chunk, at)
    if match is None or match.lastgroup not in ("unit", "word"):
        return False
    return match.lastgroup == "unit" or respell(lower(match[0])) in MEASURES
