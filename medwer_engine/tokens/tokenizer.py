"""The tokeniser: a text as `Tokens`, by way of preprocess, lexer, punctuation and parser."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import lru_cache, partial, reduce
from itertools import accumulate
from operator import iadd
from typing import Any, NamedTuple

from medwer_engine.language.language import Language
from medwer_engine.support.memo import Memo
from medwer_engine.support.spans import Span
from medwer_engine.tokens.commands import Commands
from medwer_engine.tokens.cursor import Cursor
from medwer_engine.tokens.dates import Date, Time, find_dates_and_times
from medwer_engine.tokens.kinds import (
    DOUBTFUL,
    FILLER,
    FREE,
    NUMBER,
    PUNCTUATION,
    QUESTION,
    SENTENCE,
    TURN,
    Token,
)
from medwer_engine.tokens.lexer import Lexer, scan_plainly
from medwer_engine.tokens.parser import UNPARSED, parse
from medwer_engine.tokens.preprocess import TypoFixer, mask_tags
from medwer_engine.tokens.punctuation import resolve_punctuation
from medwer_engine.tokens.quantities import Quantity, find_quantities
from medwer_engine.tokens.unspaced import has_unspaced, scan_by_character

_WORD, _KEY, _STEM, _WEIGHT, _FLAGS, _STRIDE = range(1, 7)
_TRIGGER = "!"
"""A token's flags are its kind, its break, and this if it may be a typo or end a command."""
_CACHE_SIZE = 100_000
_RECENT_WORDS = 8_192
_UNFINISHED = re.compile(f"[{UNPARSED}{PUNCTUATION}{DOUBTFUL}]")
_FREE = re.compile(f"[{FREE}]")
_NO_SOUND_APART = re.compile(
    r"(?:^|(?<=[.?!]\s)|(?<=\ufffc\s))([Uu]h(?= uh[.!])|[Mm]m(?= mm[.!])) "
)
"""`Uh uh.` as a whole sentence is a no. Among other words it is two fillers."""
_SURPLUS_SPACE = re.compile(r"(?<!\S)\s+")


class _Chunks:
    """A language's written words, each scanned once."""

    def __init__(self, language: Language) -> None:
        scan = Lexer(language).scan if language.code else scan_plainly
        # A word's lengths are asked for soon after its tokens, if at all.
        self._scan = lru_cache(_RECENT_WORDS)(partial(scan_by_character, scan))
        self.typos = TypoFixer(language)
        self.command_words = language.part(Commands).triggers
        self._in_commands = frozenset(" ".join(language.part(Commands).marks).split())
        self.triggers = self.typos.triggers | self.command_words
        self._stem = language.spelling.stem
        self.cells = Memo(self._cells).__getitem__
        self.tokens = Memo(self._scan_flat).__getitem__
        self.lengths = Memo(self._lengths).__getitem__

    def _cells(self, token: Token) -> tuple[Any, ...]:
        """A token and its fields. With all in one list, a slice gives a field of a whole text."""
        word, key, kind, after, weight, readings = token
        word, key = _shared(word), _shared(key)
        stem = key if kind == NUMBER else _shared(self._stem(word))
        if kind == FILLER and key in self._in_commands:
            stem = ""  # No detector may take the `stop` of `full stop` for an order.
        flags = _shared(kind + after + (_TRIGGER if key in self.triggers else " "))
        return Token(word, key, kind, after, weight, readings), word, key, stem, weight, flags

    def _scan_flat(self, chunk: str) -> tuple[Any, ...]:
        return tuple(reduce(iadd, map(self.cells, self._scan(chunk)[0]), []))

    def _lengths(self, chunk: str) -> tuple[int, ...]:
        """Before each token, of it and after it. They add up to the word and one space."""
        lengths: list[int] = []
        at = 0
        for start, end in self._scan(chunk)[1]:
            lengths += start - at, end - start, 0
            at = end
        return *lengths[:-1], len(chunk) + 1 - at


@lru_cache(_CACHE_SIZE)
def _shared(value: str) -> str:
    """One object for equal values, which then compare by identity and stay in the CPU's cache."""
    return value


class Tokens:
    """A text's tokens, as parallel sequences. The constants are in `tokens.kinds`.

    `keys`    what each token says: American spelling, a number's value, a unit's symbol. Hyphens
              and digits split a word (`x-ray`, `B12`, `500mg`); a spoken number is one token; a
              contraction keeps its apostrophe and a possessive loses it. To get the keys of a
              term, tokenise it.
    `words`   each token as written, in lower case.
    `stems`   one for a word's singular and plural. A number's is its value, so `B twelve` is B12.
              A dictation command has none.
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
        "_size",
        "_spans",
        "breaks",
        "items",
        "keys",
        "kinds",
        "language",
        "stems",
        "text",
        "weights",
        "words",
    )

    def __init__(self, text: str, language: Language) -> None:
        self.text, self.language = text, language
        self._quantities: list[Quantity] | None = None
        self._spans: list[Span] | None = None
        self._size: tuple[int, int] | None = None
        self._dropped: set[int] | None = None
        self._merges: dict[int, int] | None = None
        chunks: _Chunks = language.parts[_Chunks]
        text = mask_tags(text, language)
        if "h uh" in text or "m mm" in text:
            text = _NO_SOUND_APART.sub(r"\1-", text)
        flat: list[Any] = reduce(iadd, map(chunks.tokens, text.split()), [])
        flags = "".join(flat[_FLAGS::_STRIDE])
        has_commands = False
        if _TRIGGER in flags or not text.isascii():
            if language.code and (fixed := chunks.typos.fix(text)) != text:
                text, flat = fixed, reduce(iadd, map(chunks.tokens, fixed.split()), [])
                flags = "".join(flat[_FLAGS::_STRIDE])
            has_commands = not chunks.command_words.isdisjoint(flat[_KEY::_STRIDE])
        self._scanned_text = text
        items, kinds = flat[::_STRIDE], flags[::3]
        if has_commands or _UNFINISHED.search(kinds):
            has_marks = PUNCTUATION in kinds or DOUBTFUL in kinds
            if has_marks:
                items, self._dropped = resolve_punctuation(items, text, language)
            if has_commands:
                items = language.part(Commands).resolve(items)
            if has_marks or has_commands:
                flat = reduce(iadd, map(chunks.cells, items), [])
                kinds = "".join(flat[_FLAGS::_STRIDE])[::3]
            cursor = parse(items, kinds, language)
            self._merges = cursor.merges
            flat = _rewritten(flat, cursor, chunks)
            items, flags = flat[::_STRIDE], "".join(flat[_FLAGS::_STRIDE])
        self.items: list[Token] = items
        self.kinds, self.breaks = flags[::3], flags[1::3]
        self.words: list[str] = flat[_WORD::_STRIDE]
        self.keys: list[str] = flat[_KEY::_STRIDE]
        self.stems: list[str] = flat[_STEM::_STRIDE]
        self.weights: list[int] = flat[_WEIGHT::_STRIDE]

    def __len__(self) -> int:
        return len(self.keys)

    @property
    def size(self) -> tuple[int, int]:
        """Its written words, and its characters with a space between tokens. No free one counts."""
        if self._size is None:
            words, weights = self.words, self.weights
            size, chars, spoken = sum(weights), len("".join(words)), len(words)
            for free in _FREE.finditer(self.kinds):
                at = free.start()
                size, chars, spoken = size - weights[at], chars - len(words[at]), spoken - 1
            spaces = spoken - 1
            if has_unspaced(self.text):
                spaces -= min(sum(map(has_unspaced, words)), spaces)
            self._size = size, max(chars + spaces, 0)
        return self._size

    @property
    def quantities(self) -> list[Quantity]:
        if self._quantities is None:
            self._quantities = find_quantities(self.items, self.kinds, self.language)
        return self._quantities

    def dates_and_times(self, start: int, stop: int) -> list[Date | Time]:
        """The dates and times in a range."""
        found = find_dates_and_times(self.items[start:stop], self.language)
        return [item._replace(start=item.start + start, stop=item.stop + start) for item in found]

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
        edges = _edges(self._scanned_text, self.language.parts[_Chunks])
        spans = list(zip(edges[1::3], edges[2::3], strict=True))
        if self._dropped:
            spans = [span for n, span in enumerate(spans) if n not in self._dropped]
        return _merged(spans, self._merges) if self._merges else spans


def _edges(text: str, chunks: _Chunks) -> list[int]:
    """Zero, then where each of its words' lengths ends in the text."""
    lengths: list[int] = reduce(iadd, map(chunks.lengths, text.split()), [])
    edges = list(accumulate(lengths, initial=0))
    if edges[-1] > len(text):
        return edges
    # Each space that the lengths lack goes before the next word.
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


def _rewritten(flat: list[Any], cursor: Cursor, chunks: _Chunks) -> list[Any]:
    if not cursor.merges:  # Nothing moves, so nothing need be copied.
        for start, stop, token in cursor.rewrites:
            flat[start * _STRIDE : stop * _STRIDE] = chunks.cells(token)
        return flat
    result: list[Any] = []
    done = 0
    for start, stop, token in cursor.rewrites:
        result += flat[done * _STRIDE : start * _STRIDE]
        result += chunks.cells(token)
        done = stop
    result += flat[done * _STRIDE :]
    return result


class TokenSlice(NamedTuple):
    """Tokens [start, stop) of one text."""

    tokens: Tokens
    start: int
    stop: int
    ends_turn: bool = True

    def characters(self) -> Span:
        """Its offsets, with the punctuation around it, so that slices cover their whole text."""
        tokens, start, stop = self.tokens, self.start, self.stop

        def offset(at: int) -> int:
            return tokens.spans[at][0] if at < len(tokens) else len(tokens.text)

        return offset(start) if start else 0, offset(stop)


class JoinedTokens(Tokens):
    """Slices of several texts read as one, such as a recording's turns. No token spans two."""

    __slots__ = ("firsts", "offsets", "places", "slices")

    def __init__(self, slices: Sequence[TokenSlice], language: Language) -> None:
        self.language, self.slices = language, slices
        self.places = [part.characters() for part in slices]
        """Of each slice, in its own text."""
        texts = [part.tokens.text[slice(*at)] for part, at in zip(slices, self.places, strict=True)]
        self.text = " ".join(texts)
        self.offsets = list(accumulate((len(text) + 1 for text in texts), initial=0))
        self.firsts = list(accumulate((part.stop - part.start for part in slices), initial=0))
        """Where each slice starts here, in characters and in tokens."""
        self._quantities = self._spans = self._size = None
        self.items, self.words, self.keys, self.weights = [], [], [], []
        self.stems = []
        for tokens, start, stop, _ in slices:
            self.items += tokens.items[start:stop]
            self.words += tokens.words[start:stop]
            self.keys += tokens.keys[start:stop]
            self.weights += tokens.weights[start:stop]
            self.stems += tokens.stems[start:stop]
        self.kinds = "".join([tokens.kinds[start:stop] for tokens, start, stop, _ in slices])
        breaks = list("".join([tokens.breaks[start:stop] for tokens, start, stop, _ in slices]))
        for part, stop in zip(slices, self.firsts[1:], strict=True):
            if part.ends_turn and stop and breaks[stop - 1] not in (QUESTION, SENTENCE):
                breaks[stop - 1] = TURN
                self.items[stop - 1] = self.items[stop - 1]._replace(after=SENTENCE)
        self.breaks = "".join(breaks)

    def slice_at(self, token: int) -> int:
        """The index of the slice that holds this token."""
        return bisect_right(self.firsts, token) - 1

    def span(self, start: int, stop: int) -> Span:
        """Only the slices that are asked about work out their offsets."""
        if start < stop:
            return self._span_of(start)[0], self._span_of(stop - 1)[1]
        size = len(self.keys)
        at = self._span_of(start)[0] if start < size else self._span_of(size - 1)[1] if size else 0
        return at, at

    def _span_of(self, token: int) -> Span:
        n = self.slice_at(token)
        part, shift = self.slices[n], self.offsets[n] - self.places[n][0]
        start, end = part.tokens.spans[part.start + token - self.firsts[n]]
        return start + shift, end + shift

    def _locate(self) -> list[Span]:
        return list(map(self._span_of, range(len(self.keys))))
