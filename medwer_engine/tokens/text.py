"""The tokens of a text as it was written."""

import re
from collections.abc import Iterable
from functools import lru_cache, reduce
from itertools import accumulate
from operator import iadd
from typing import Any

from medwer_engine.language.vocabulary import MEASURES, ROLES
from medwer_engine.support.memo import Memo
from medwer_engine.support.spans import Span
from medwer_engine.tokens.context import UNSETTLED, settle
from medwer_engine.tokens.cursor import Cursor
from medwer_engine.tokens.kinds import (
    DIGITS,
    LINK,
    NUMBER_WORD,
    PUNCTUATION,
    RANGE_DASH,
    SPACE,
    UNBROKEN,
    Token,
)
from medwer_engine.tokens.quantities import Quantity, find_quantities
from medwer_engine.tokens.scanner import DASHES, MAY_HOLD_TAGS, mask_tags, scan

_WORD, _KEY, _KIND, _AFTER, _WEIGHT, _STRIDE = range(1, 7)
_CACHE_SIZE = 100_000
_UNFINISHED = re.compile(f"[{UNSETTLED}{PUNCTUATION}]")
_SPACED_CHUNK = re.compile(r"\S+\s*")


def _scan_flat(chunk: str) -> list[Any]:
    """A written word's tokens, laid flat."""
    return _flat(Token(_shared(one.word), _shared(one.key), *one[2:]) for one in scan(chunk)[0])


def _measure(spaced_chunk: str) -> list[int]:
    """Three lengths a token, which add up to the chunk's: before it, itself and after it."""
    strides: list[int] = []
    at = 0
    for start, end in scan(spaced_chunk.rstrip())[1]:
        strides += start - at, end - start, 0
        at = end
    strides[-1] = len(spaced_chunk) - at
    return strides


@lru_cache(_CACHE_SIZE)
def _shared(text: str) -> str:
    """One object for equal strings, which then compare by identity and stay in the CPU's cache."""
    return text


def _flat(tokens: Iterable[Token]) -> list[Any]:
    """Each token followed by its fields, so that one slice gives a field of a whole text."""
    return [cell for token in tokens for cell in (token, *token[: _STRIDE - 1])]


_scanned = Memo(_scan_flat).__getitem__
_strides = Memo(_measure).__getitem__


class Tokens:
    """A text's tokens, as parallel sequences. The constants are in `semantic.token`.

    `keys`    what each token says: American spelling, a number's value, a unit's symbol. Hyphens
              and digits split a word (`x-ray`, `B12`, `500mg`); a spoken number is one token; a
              contraction keeps its apostrophe and a possessive loses it. To get the keys of a
              term, tokenise it.
    `words`   each token as written, in lower case.
    `kinds`   one character a token, so `NEGATION in tokens.kinds` and regexes work: WORD, NUMBER,
              UNIT, FORM, LINK, COMPARATOR, SCHEDULE, NEGATION, YES, NO_SOUND, and the FREE kinds
              YES_SOUND, FILLER and TAG. The answer `no` is a NEGATION with the key "no".
    `breaks`  one character a token, for what follows it: JOINED, HYPHEN, SPACE, or the
              punctuation CLAUSE, SENTENCE, QUESTION.
    `weights` how many written words start in each token.
    `quantities` the quantities and schedules, each with its token range.
    """

    __slots__ = (
        "_dropped",
        "_merges",
        "_quantities",
        "_scanned_text",
        "_spans",
        "breaks",
        "items",
        "keys",
        "kinds",
        "text",
        "weights",
        "words",
    )

    def __init__(self, text: str) -> None:
        self.text = text
        self._quantities: list[Quantity] | None = None
        self._spans: list[Span] | None = None
        self._dropped: set[int] | None = None
        self._merges: dict[int, int] | None = None
        if MAY_HOLD_TAGS.search(text):
            text = mask_tags(text)
        self._scanned_text = text
        flat: list[Any] = reduce(iadd, map(_scanned, text.split()), [])
        kinds = "".join(flat[_KIND::_STRIDE])
        if _UNFINISHED.search(kinds):
            items = flat[::_STRIDE]
            if PUNCTUATION in kinds:
                items, self._dropped = _without_punctuation(items)
                flat = _flat(items)
                kinds = "".join(flat[_KIND::_STRIDE])
            cursor = settle(items, kinds)
            self._merges = cursor.merges
            flat = _rewritten(flat, cursor)
            kinds = "".join(flat[_KIND::_STRIDE])
        self.items: list[Token] = flat[::_STRIDE]
        self.kinds: str = kinds
        self.words: list[str] = flat[_WORD::_STRIDE]
        self.keys: list[str] = flat[_KEY::_STRIDE]
        self.breaks: str = "".join(flat[_AFTER::_STRIDE])
        self.weights: list[int] = flat[_WEIGHT::_STRIDE]

    def __len__(self) -> int:
        return len(self.keys)

    @property
    def quantities(self) -> list[Quantity]:
        if self._quantities is None:
            self._quantities = find_quantities(self.items, self.kinds)
        return self._quantities

    @property
    def spans(self) -> list[Span]:
        """The character offsets of each token."""
        if self._spans is None:
            self._spans = self._locate()
        return self._spans

    def span(self, start: int, stop: int) -> Span:
        """The character offsets of tokens [start, stop). An empty range gives an empty span."""
        spans = self.spans
        if start < stop:
            return spans[start][0], spans[stop - 1][1]
        at = spans[start][0] if start < len(spans) else spans[-1][1] if spans else 0
        return at, at

    def phrase(self, start: int, stop: int) -> str:
        """The words of a range, in lower case and without punctuation."""
        return " ".join(filter(None, self.words[start:stop]))

    def _locate(self) -> list[Span]:
        text = self._scanned_text
        strides: list[int] = reduce(iadd, map(_strides, _SPACED_CHUNK.findall(text)), [])
        edges = list(accumulate(strides, initial=len(text) - len(text.lstrip())))
        spans = list(zip(edges[1::3], edges[2::3], strict=True))
        if self._dropped:
            spans = [span for n, span in enumerate(spans) if n not in self._dropped]
        if self._merges:
            sizes = [self._merges.get(n, 1) for n in range(len(self.keys))]
            ends = zip(sizes, accumulate(sizes), strict=True)
            spans = [(spans[stop - size][0], spans[stop - 1][1]) for size, stop in ends]
        return spans


def _rewritten(flat: list[Any], cursor: Cursor) -> list[Any]:
    result: list[Any] = []
    done = 0
    for start, stop, token in cursor.rewrites:
        result += flat[done * _STRIDE : start * _STRIDE]
        result.append(token)
        result += token[: _STRIDE - 1]
        done = stop
    return result + flat[done * _STRIDE :]


def _without_punctuation(items: list[Token]) -> tuple[list[Token], set[int]]:
    """Bare punctuation becomes the break after the token before it, or a link: `5 - 10`."""
    kept: list[Token] = []
    dropped = set()
    for n, token in enumerate(items):
        if token.kind != PUNCTUATION:
            kept.append(token)
        elif kept and n + 1 < len(items) and (key := _link(kept[-1], token.key, items[n + 1])):
            kept.append(Token(RANGE_DASH if key == "to" else token.word, key, LINK, SPACE, 0))
        elif kept and n + 1 == len(items) and token.key == "-" and kept[-1].key in ROLES["signed"]:
            kept.append(scan("−")[0][0]._replace(weight=0))  # Rh -
        else:
            dropped.add(n)
            if kept and token.after != SPACE and kept[-1].after in UNBROKEN + ",":
                kept[-1] = kept[-1]._replace(after=token.after)
    return kept, dropped


def _link(before: Token, mark: str, after: Token) -> str | None:
    if len(mark) != 1 or before.after not in UNBROKEN:
        return None
    if before.kind == after.kind == DIGITS:
        return "to" if mark in DASHES else mark if mark == "/" else None
    numbers = (DIGITS, NUMBER_WORD)
    if mark == "/" and before.kind in numbers and after.kind in numbers:
        return "/"
    measured = before.kind in numbers or before.key in MEASURES
    return (
        "per"
        if mark == "/" and measured and (after.key in MEASURES or after.kind in numbers)
        else None
    )


def tokenise(text: str) -> Tokens:
    return Tokens(text)
