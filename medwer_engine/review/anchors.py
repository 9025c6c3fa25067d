"""Finds judged words again in a text that was edited, and never takes a look-alike for them.

Nothing here depends on a tokeniser, an aligner or a detector, which change between releases.
Review files and sheets hold hashes of these words, so how they are split and hashed must never
change, nor the order of a record's fields.
"""

import hashlib
import re
import unicodedata
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

from medwer_engine.support.spans import Range, Span, touched

_LETTERS = r"""[^\s\d.,;:!?"“”‘’'()\[\]…।॥–—-]+"""
_WORD = re.compile(rf"(?:(?<![\w.])-?\.?)?\d+(?:[.,:/]\d+)*|{_LETTERS}(?:['’]{_LETTERS})*")
_CONTEXT_WORDS = 3
_BEFORE, _AFTER = "<", ">"
_DEEPEST = 64
_RIVALS = 3


def text_hash(text: str) -> str:
    """32 hex digits that stand for a whole text."""
    return hashlib.sha256(text.encode()).hexdigest()[:32]


def digest(parts: Iterable[str]) -> str:
    """10 hex digits that stand for a few words."""
    return hashlib.blake2s("\n".join(parts).encode(), digest_size=5).hexdigest()


class Context(NamedTuple):
    """The shortest stretch on each side of a place that no repeat shares, so either can be edited.

    A sign reads `<3:digest`: its side, how far it reaches (0 is the edge), and what is there.
    """

    signs: Sequence[str] = ()
    rivals: Sequence[str] = ()
    """The far sides of the nearest repeats. Cutting out a stretch can give one of them our sign."""
    rank: int = 0
    occurrences: int = 1


class Occurrences:
    """The places that hold the same `size` items: words in a text, or rows in a corpus."""

    def __init__(self, items: Sequence[str], starts: list[int], size: int, least: int) -> None:
        self.starts = starts
        self._items, self._size, self._least = items, size, least
        self._indexes: dict[tuple[str, int], dict[str, list[int]]] = {}

    def context(self, start: int) -> Context:
        """What tells the occurrence at `start` from the others."""
        rank = bisect_left(self.starts, start)
        signs = list(filter(None, (self._sign(start, side) for side in (_BEFORE, _AFTER))))
        if len(self.starts) == 1:
            return Context([sign for sign in signs if not _is_edge(sign)] or signs)
        rivals = [self._sign(at, _BEFORE) for at in self.starts[max(0, rank - _RIVALS) : rank]]
        rivals += [self._sign(at, _AFTER) for at in self.starts[rank + 1 : rank + 1 + _RIVALS]]
        return Context(signs, list(filter(None, rivals)), rank, len(self.starts))

    def find(self, context: Context) -> int | None:
        """The start of the occurrence that has this context, or None if that is in doubt."""
        if not context.signs:  # Amid a long run of repeats, only counting is left.
            return self.starts[context.rank] if len(self.starts) == context.occurrences else None
        matches = [self._matching(sign) for sign in context.signs]
        if len(matches) == 2 and len(both := set(matches[0]) & set(matches[1])) == 1:
            return both.pop()
        taken = {at for sign in context.rivals for at in self._matching(sign)}
        found = [
            (sign, places[0])
            for sign, places in zip(context.signs, matches, strict=True)
            if len(places) == 1 and places[0] not in taken
        ]
        if len(found) == 2:
            found = [(sign, at) for sign, at in found if not _is_edge(sign)]
        return found[0][1] if len(found) == 1 else None

    def _sign(self, start: int, side: str) -> str:
        room = start if side == _BEFORE else len(self._items) - start - self._size
        depth = min(self._least, room)
        while depth <= _DEEPEST:
            sign = self._read(start, side, depth)
            if len(self.starts) == 1 or len(self._matching(sign)) == 1:
                return sign
            depth *= 2
        return ""

    def _read(self, start: int, side: str, depth: int) -> str:
        reach, stop = depth or 1, start + self._size
        cut = slice(max(0, start - reach), start) if side == _BEFORE else slice(stop, stop + reach)
        return f"{side}{depth}:{digest([*self._items[cut], ''])}"

    def _matching(self, sign: str) -> list[int]:
        side, depth = sign[0], int(sign[1:].partition(":")[0])
        if (side, depth) not in self._indexes:
            index = defaultdict(list)
            for start in self.starts:
                index[self._read(start, side, depth)].append(start)
            self._indexes[side, depth] = index
        return self._indexes[side, depth].get(sign, [])


def _is_edge(sign: str) -> bool:
    return sign[1] == "0"


class PlainWords:
    """A text without its case and punctuation."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.spans = [match.span() for match in _WORD.finditer(text)]
        self.items = [text[start:end].casefold() for start, end in self.spans]
        if not text.isascii():
            self.items = [unicodedata.normalize("NFC", w).replace("’", "'") for w in self.items]
        self._starts: dict[int, dict[str, list[int]]] = {}
        self._occurrences: dict[tuple[int, str], Occurrences] = {}

    @cached_property
    def hash(self) -> str:
        return text_hash(self.text)

    def within(self, span: Span) -> Range:
        """The words that a span touches, or the place between two."""
        return touched(self.spans, span)

    def span(self, start: int, stop: int) -> Span:
        """The characters of a range of words."""
        if start < stop:
            return self.spans[start][0], self.spans[stop - 1][1]
        at = self.spans[start][0] if start < len(self.spans) else len(self.text)
        return at, at

    def context(self, start: int, stop: int) -> Context:
        """What tells a range of words from its repeats."""
        return self.occurrences(stop - start, digest(self.items[start:stop])).context(start)

    def occurrences(self, size: int, said: str) -> Occurrences:
        """Every run of `size` words that has the digest `said`."""
        if size not in self._starts:
            starts = defaultdict(list)
            for at in range(len(self.items) - size + 1):
                starts[digest(self.items[at : at + size])].append(at)
            self._starts[size] = starts
        if (size, said) not in self._occurrences:
            found = self._starts[size].get(said, [])
            self._occurrences[size, said] = Occurrences(self.items, found, size, _CONTEXT_WORDS)
        return self._occurrences[size, said]

    def place_name(self, start: int, stop: int) -> str:
        """Outlives edits elsewhere, unless the text repeats the words around the place."""
        first = max(0, start - _CONTEXT_WORDS)
        around = f" {' '.join(self.items[first : stop + _CONTEXT_WORDS])} "
        if self._joined.find(around) != self._joined.rfind(around):
            return f"{self.hash} {start}"
        return f"{start - first}{around}"

    @cached_property
    def _joined(self) -> str:
        return f" {' '.join(self.items)} "


words_of = lru_cache(maxsize=64)(PlainWords)


class WordError(NamedTuple):
    """The words that differ in a finding, and where. Equal for all systems that made it."""

    at: int
    size: int
    said: str
    heard: str
    """Digests of the two sides."""

    @classmethod
    def of(cls, ref: PlainWords, hyp: PlainWords, ref_span: Span, hyp_span: Span) -> "WordError":
        """The error between two spans, without the words that they share at either end."""
        (start, stop), (first, last) = ref.within(ref_span), hyp.within(hyp_span)
        if ref.items[start:stop] == hyp.items[first:last]:
            # Only punctuation differs, as in "No, pain".
            heard = digest([hyp.text[slice(*hyp_span)].casefold(), ""])
            return cls(start, stop - start, digest(ref.items[start:stop]), heard)
        while start < stop and first < last and ref.items[start] == hyp.items[first]:
            start, first = start + 1, first + 1
        while start < stop and first < last and ref.items[stop - 1] == hyp.items[last - 1]:
            stop, last = stop - 1, last - 1
        said, heard = digest(ref.items[start:stop]), digest(hyp.items[first:last])
        return cls(start, stop - start, said, heard)

    def key(self, ref: PlainWords) -> str:
        """The part of a finding's key that tells it from the others in its row."""
        return digest([ref.place_name(self.at, self.at + self.size), self.said, self.heard])


class Anchor(NamedTuple):
    """An error, or words to correct, at a place in a reference."""

    error: WordError
    context: Context
    shown: Sequence[int] = ()
    """The finding's two ends in the reference, counted from the error, then in the hypothesis."""
    severity: str = ""
    """As it was shown."""

    def find(self, ref: PlainWords, judged_ref: str) -> WordError | None:
        """The same error in `ref`, which may have been edited since its hash was `judged_ref`."""
        at, size, said, _ = self.error
        # The hash is of the reference as it was read, but corrections may have been shown.
        if ref.hash == judged_ref and digest(ref.items[at : at + size]) == said:
            return self.error
        found = ref.occurrences(size, said).find(self.context)
        return None if found is None else self.error._replace(at=found)
