"""Whether a judgement was made on this corpus, and on which of its systems."""

import hashlib
import zlib
from collections.abc import Callable, Sequence
from functools import cache, cached_property
from itertools import chain
from typing import Literal, NamedTuple

import numpy as np

from medwer_engine.corpus.corpus import Corpus
from medwer_engine.review.judgement import Sampled, Source
from medwer_engine.review.words import words_of

_SAMPLE = 64
_SKETCH = 12
_SKETCHED_FROM = 240
# Longer texts count alike, so that one shared paragraph does not outweigh all that differs.
_HEAVIEST = 80
_LEAST_EVIDENCE = 12
_FORMAT_1_ROWS = 32


def checksum(text: str) -> int:
    return zlib.crc32(text.encode())


def sketch(text: str) -> list[int]:
    """Knows a long text after edits. It is too sparse and too coarse to give any words back."""
    if len(text) < _SKETCHED_FROM:
        return []
    words = words_of(text).items
    runs = {checksum(" ".join(words[at : at + 4])) for at in range(len(words) - 3)}
    return [run & 0xFFFF for run in sorted(runs)[:_SKETCH]]


def is_like(earlier: Sequence[int], text: str) -> bool:
    return bool(earlier) and 2 * len(set(earlier).intersection(sketch(text))) > len(earlier)


class Texts:
    """One side of a corpus, searchable by checksum."""

    def __init__(self, ids: list[str], texts: list[str]) -> None:
        self.texts = texts
        self._ids = ids
        checksums = np.fromiter(map(checksum, texts), np.uint32, len(texts))
        self._rows = np.argsort(checksums, kind="stable").astype(np.intc)
        self._sorted = checksums[self._rows]
        self.digest = hashlib.sha256(checksums.astype("<u4").tobytes()).hexdigest()[:16]

    def rows_with(self, wanted: int) -> list[int]:
        value = np.uint32(wanted)
        start, stop = self._sorted.searchsorted(value), self._sorted.searchsorted(value, "right")
        return list(self._rows[start:stop].tolist())

    @cached_property
    def sample(self) -> list[Sampled]:
        """The texts with the lowest checksums, which are the same in any order of rows."""
        rows = self._rows[np.unique(self._sorted, return_index=True)[1][:_SAMPLE]].tolist()
        texts = ((self._ids[row], self.texts[row]) for row in rows)
        return [Sampled(name, checksum(text), len(text), sketch(text)) for name, text in texts]

    def share_of(self, earlier: Sequence[Sampled], is_edited: Callable[[Sampled], bool]) -> float:
        """How much of the smaller side the two share: by rows or by length, whichever is less."""
        shared = [one for one in earlier if self.rows_with(one.checksum) or is_edited(one)]
        ours = self._comparable(earlier)
        if len(shared) < 2 and _weight(shared) < _LEAST_EVIDENCE:
            # Unrelated corpora share texts like "Okay."
            return float(len(shared) == len(earlier) == len(self.sample) == 1)
        smaller = min(earlier, ours or earlier, key=len)
        return min(len(shared) / len(smaller), _weight(shared) / max(_weight(smaller), 1))

    def is_comparable(self, earlier: Sequence[Sampled]) -> bool:
        """A few rows out of thousands may have none in the sample."""
        return bool(self._comparable(earlier))

    def _comparable(self, earlier: Sequence[Sampled]) -> list[Sampled]:
        if len(earlier) < _SAMPLE:
            return self.sample
        return [one for one in self.sample if one.checksum <= earlier[-1].checksum]


class Kinship(NamedTuple):
    corpus: Literal["same", "other", "unknown"]
    named: frozenset[int]
    """The systems that have the judged one's name."""
    alike: frozenset[int]
    """Failing that, those with three quarters of its output."""


class Sources:
    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self.hyps = cache(lambda system: Texts(corpus.ids, corpus.systems[system].hyps))
        self.of = cache(self._describe)
        self.kinship = cache(self._compare)

    @cached_property
    def refs(self) -> Texts:
        return Texts(self._corpus.ids, self._corpus.refs)

    @cached_property
    def references(self) -> str:
        return f"{checksum(' '.join(self._corpus.ids)):08x}{self.refs.digest}"

    @cached_property
    def is_numbered(self) -> bool:
        ids = self._corpus.ids
        return all(name == str(n) for n, name in enumerate(ids, int(ids[:1] != ["0"])))

    @cached_property
    def row_of(self) -> dict[str, int]:
        return {name: row for row, name in enumerate(self._corpus.ids)}

    def _describe(self, system: int) -> Source:
        name, hyps = self._corpus.systems[system].name, self.hyps(system).sample
        return Source(name, self.references, self.is_numbered, self.refs.sample, hyps)

    def _compare(self, source: Source) -> Kinship:
        systems = self._corpus.systems
        if source.first_rows:
            by_refs = self._share_of_first(source.first_rows[0], self._corpus.refs)
            by_hyps = [self._share_of_first(source.first_rows[1], one.hyps) for one in systems]
        else:
            by_refs = self.refs.share_of(source.refs, self._is_edited)
            # Two vendors' outputs for one recording are alike, so only exact ones count.
            by_hyps = [
                self.hyps(n).share_of(source.hyps, lambda _: False) for n in range(len(systems))
            ]
        named = frozenset(n for n, one in enumerate(systems) if one.name == source.system)
        alike = frozenset(n for n, share in enumerate(by_hyps) if share >= 0.75 and not named)
        if source.references == self.references or max([by_refs, *by_hyps]) > 0.5:
            return Kinship("same", named, alike)
        is_other = not source.first_rows and self.refs.is_comparable(source.refs)
        return Kinship("other" if is_other else "unknown", named, alike)

    def _is_edited(self, earlier: Sampled) -> bool:
        row = self.row_of.get(earlier.id) if earlier.sketch else None
        return row is not None and is_like(earlier.sketch, self._corpus.refs[row])

    def _share_of_first(self, earlier: Sequence[int], texts: list[str]) -> float:
        rows = zip(self._corpus.ids, texts, strict=True)
        moved = texts[: 4 * _FORMAT_1_ROWS] if self.is_numbered else []
        renumbered = ((str(n + 1), text) for n in range(_FORMAT_1_ROWS) for text in moved)
        shared = set(earlier).intersection(map(checksum, map(" ".join, chain(rows, renumbered))))
        if len(shared) == 1 and max(len(earlier), len(texts)) > 1:
            return 0
        return len(shared) / max(1, min(len(earlier), len(texts)))


def _weight(sample: Sequence[Sampled]) -> int:
    return sum(min(one.length, _HEAVIEST) for one in sample)
