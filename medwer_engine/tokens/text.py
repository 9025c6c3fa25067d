"""The tokens of a text as it was written."""

import re
from bisect import bisect_left
from functools import lru_cache, reduce
from itertools import accumulate
from operator import iadd
from typing import Any, TypeVar

from medwer_engine.language.language import Language
from medwer_engine.support.memo import Memo
from medwer_engine.support.spans import Span
from medwer_engine.tokens.commands import Commands
from medwer_engine.tokens.context import UNSETTLED, settle
from medwer_engine.tokens.cursor import Cursor
from medwer_engine.tokens.kinds import DOUBTFUL, NUMBER, PUNCTUATION, Token
from medwer_engine.tokens.marks import settle_marks
from medwer_engine.tokens.moments import Date, Time, find_moments
from medwer_engine.tokens.quantities import Quantity, find_quantities
from medwer_engine.tokens.scanner import Scanner, scan_plainly
from medwer_engine.tokens.tags import mask_tags
from medwer_engine.tokens.typing_slips import TypingSlips

_WORD, _KEY, _KIND, _AFTER, _WEIGHT, _SHAPE, _STRIDE = range(1, 8)
_CACHE_SIZE = 100_000
_UNFINISHED = re.compile(f"[{UNSETTLED}{PUNCTUATION}{DOUBTFUL}]")
_SURPLUS_SPACE = re.compile(r"(?<!\S)\s+")

_Shape = tuple[int, int, int]
"""The lengths before a token, of it and after it. A word's add up to it and one space."""
_Shared = TypeVar("_Shared", str, _Shape)


class _Chunks:
    """A language's written words, each scanned once."""

    def __init__(self, language: Language) -> None:
        self._scan = Scanner(language).scan if language.code else scan_plainly
        self.slips = TypingSlips(language)
        self.command_words = language.part(Commands).triggers
        self.triggers = self.slips.triggers | self.command_words
        self.tokens = Memo(self._scan_flat).__getitem__

    def _scan_flat(self, chunk: str) -> tuple[Any, ...]:
        tokens, spans = self._scan(chunk)
        flat: list[Any] = []
        at = 0
        for n, (one, (start, end)) in enumerate(zip(tokens, spans, strict=True), 1):
            shape = start - at, end - start, len(chunk) + 1 - end if n == len(tokens) else 0
            flat += _cells(Token(_shared(one.word), _shared(one.key), *one[2:]), _shared(shape))
            at = end
        return tuple(flat)


@lru_cache(_CACHE_SIZE)
def _shared(value: _Shared) -> _Shared:
    """One object for equal values, which then compare by identity and stay in the CPU's cache."""
    return value


def _cells(token: Token, shape: _Shape | None = None) -> tuple[Any, ...]:
    """A token and its fields. With all in one list, a slice gives a field of a whole text."""
    word, key, kind, after, weight, _ = token
    return token, word, key, kind, after, weight, shape


class Tokens:
    """A text's tokens, as parallel sequences. The constants are in `tokens.kinds`.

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
    `quantities` the amounts and schedules, each with its token range.
    """

    __slots__ = (
        "_dropped",
        "_merges",
        "_quantities",
        "_scanned_text",
        "_shapes",
        "_spans",
        "_stems",
        "breaks",
        "items",
        "keys",
        "kinds",
        "language",
        "text",
        "weights",
        "words",
    )

    def __init__(self, text: str, language: Language) -> None:
        self.text, self.language = text, language
        self._stems: list[str] | None = None
        self._quantities: list[Quantity] | None = None
        self._spans: list[Span] | None = None
        self._dropped: set[int] | None = None
        self._merges: dict[int, int] | None = None
        chunks: _Chunks = language.parts[_Chunks]
        text = mask_tags(text, language)
        flat: list[Any] = reduce(iadd, map(chunks.tokens, text.split()), [])
        has_commands = False
        if not (text.isascii() and chunks.triggers.isdisjoint(flat[_KEY::_STRIDE])):
            if language.code and (mended := chunks.slips.mend(text)) != text:
                text, flat = mended, reduce(iadd, map(chunks.tokens, mended.split()), [])
            has_commands = not chunks.command_words.isdisjoint(flat[_KEY::_STRIDE])
        self._scanned_text = text
        self._shapes: list[_Shape] = flat[_SHAPE::_STRIDE]
        kinds = "".join(flat[_KIND::_STRIDE])
        if has_commands or _UNFINISHED.search(kinds):
            items = flat[::_STRIDE]
            has_marks = PUNCTUATION in kinds or DOUBTFUL in kinds
            if has_marks:
                items, self._dropped = settle_marks(items, text, language)
            if has_commands:
                items = language.part(Commands).settle(items)
            if has_marks or has_commands:
                flat = reduce(iadd, map(_cells, items), [])
                kinds = "".join(flat[_KIND::_STRIDE])
            cursor = settle(items, kinds, language)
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
            self._quantities = find_quantities(self.items, self.kinds, self.language)
        return self._quantities

    def moments(self, start: int, stop: int) -> list[Date | Time]:
        """The dates and times in a range."""
        found = find_moments(self.items[start:stop], self.language)
        return [one._replace(start=one.start + start, stop=one.stop + start) for one in found]

    @property
    def stems(self) -> list[str]:
        """One stem a token. A number's is its value, so `B twelve` is B12."""
        if self._stems is None:
            self._stems = stems = list(map(self.language.spelling.stem, self.words))
            at = -1
            while (at := self.kinds.find(NUMBER, at + 1)) >= 0:
                stems[at] = self.keys[at]
        return self._stems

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
        edges = _edges(self._scanned_text, self._shapes)
        spans = list(zip(edges[1::3], edges[2::3], strict=True))
        if self._dropped:
            spans = [span for n, span in enumerate(spans) if n not in self._dropped]
        return _merged(spans, self._merges) if self._merges else spans


def _edges(text: str, shapes: list[_Shape]) -> list[int]:
    """Zero, then where each of the shapes' lengths ends in the text."""
    lengths: list[int] = reduce(iadd, shapes, [])
    edges = list(accumulate(lengths, initial=0))
    if edges[-1] > len(text):
        return edges
    # Each space that the shapes lack goes before the next word.
    befores, surplus = edges[::3], 0
    for match in _SURPLUS_SPACE.finditer(text.rstrip()):
        lengths[3 * bisect_left(befores, match.start() - surplus)] += len(match[0])
        surplus += len(match[0])
    return list(accumulate(lengths, initial=0))


def _merged(spans: list[Span], merges: dict[int, int]) -> list[Span]:
    merged: list[Span] = []
    done = 0
    for at, size in merges.items():
        start = done + at - len(merged)
        merged += spans[done:start]
        done = start + size
        merged.append((spans[start][0], spans[done - 1][1]))
    return merged + spans[done:]


def _rewritten(flat: list[Any], cursor: Cursor) -> list[Any]:
    result: list[Any] = []
    done = 0
    for start, stop, token in cursor.rewrites:
        result += flat[done * _STRIDE : start * _STRIDE]
        result += _cells(token)
        done = stop
    return result + flat[done * _STRIDE :]
