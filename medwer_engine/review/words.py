"""Words and errors as a review knows them.

Nothing here depends on a tokeniser, an aligner or a detector, which change between releases.
Review files and sheets hold hashes of these words, so the way they are split must never change.
"""

import hashlib
import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections import defaultdict
from functools import cached_property, lru_cache
from typing import NamedTuple

from medwer_engine.review.twins import Signs, Twins, digest
from medwer_engine.support.spans import Range, Span

_LETTERS = r"""[^\s\d.,;:!?"“”‘’'()\[\]…।॥–—-]+"""
_WORD = re.compile(rf"(?:(?<![\w.])-?\.?)?\d+(?:[.,:/]\d+)*|{_LETTERS}(?:['’]{_LETTERS})*")
_CONTEXT = 3


def text_hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:32]


class Words:
    """A text without its case and punctuation."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.spans = [match.span() for match in _WORD.finditer(text)]
        self.items = [text[start:end].casefold() for start, end in self.spans]
        if not text.isascii():
            self.items = [unicodedata.normalize("NFC", w).replace("’", "'") for w in self.items]
        self._starts: dict[int, dict[str, list[int]]] = {}
        self._twins: dict[tuple[int, str], Twins] = {}

    @cached_property
    def hash(self) -> str:
        return text_hash(self.text)

    def within(self, span: Span) -> Range:
        """The words that a span touches, or the place between two."""
        start = bisect_right(self.spans, span[0], key=lambda word: word[1])
        stop = bisect_left(self.spans, span[1], key=lambda word: word[0])
        return start, max(start, stop) if span[0] < span[1] else start

    def span(self, start: int, stop: int) -> Span:
        if start < stop:
            return self.spans[start][0], self.spans[stop - 1][1]
        at = self.spans[start][0] if start < len(self.spans) else len(self.text)
        return at, at

    def signs(self, start: int, stop: int) -> Signs:
        return self.twins(stop - start, digest(self.items[start:stop])).signs(start)

    def twins(self, size: int, said: str) -> Twins:
        """Every run of `size` words that has the digest `said`."""
        if size not in self._starts:
            starts = defaultdict(list)
            for at in range(len(self.items) - size + 1):
                starts[digest(self.items[at : at + size])].append(at)
            self._starts[size] = starts
        if (size, said) not in self._twins:
            found = self._starts[size].get(said, [])
            self._twins[size, said] = Twins(self.items, found, size, _CONTEXT)
        return self._twins[size, said]

    def place_name(self, start: int, stop: int) -> str:
        """Outlives edits elsewhere, unless the text repeats the words around the place."""
        before, after = (
            self.items[max(0, start - _CONTEXT) : start],
            self.items[stop : stop + _CONTEXT],
        )
        around = f" {' '.join([*before, *self.items[start:stop], *after])} "
        if self._joined.find(around) != self._joined.rfind(around):
            return f"{self.hash} {start}"
        return f"{len(before)}{around}"

    @cached_property
    def _joined(self) -> str:
        return f" {' '.join(self.items)} "


words_of = lru_cache(maxsize=64)(Words)


class Error(NamedTuple):
    """The words that differ in a finding, and where. Equal for all systems that made it."""

    at: int
    size: int
    said: str
    heard: str
    """Digests of the two sides."""

    @classmethod
    def of(cls, ref: Words, hyp: Words, ref_span: Span, hyp_span: Span) -> "Error":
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

    def name(self, ref: Words) -> str:
        """The part of a finding's key that tells it from the others in its row."""
        place = ref.place_name(self.at, self.at + self.size)
        return digest([place, self.said, self.heard])
