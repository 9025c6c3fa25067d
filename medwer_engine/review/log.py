"""The judgements of a review, each found again at its row after the files have changed."""

import hashlib
import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from operator import attrgetter
from typing import Literal, NamedTuple, cast

import numpy as np

from medwer_engine.corpus.corpus import Corpus
from medwer_engine.review.anchors import Anchor, Context, Occurrences, digest, text_hash, words_of
from medwer_engine.settings import Rule

VERDICTS = {
    "no_impact": "no impact",
    "minor": "minor",
    "significant": "significant",
    "reference_wrong": "reference wrong",
    "unsure": "can't tell",
}
_GRAVEST_FIRST = ("significant", "minor", "unsure", "reference_wrong", "no_impact")
Deed = Literal["verdict", "flag", "note", "correction", "accept", "withdraw", "undo"]

DISTINCTIVE_LENGTH = 40
"""Unrelated corpora do not share a text of so many characters."""
_SAMPLE = 64
_SKETCH = 12
_SKETCHED_FROM = 240
# Longer texts count alike, so that one shared paragraph does not outweigh all that differs.
_HEAVIEST = 80
_LEAST_SHARED_WEIGHT = 12
_ENOUGH_EVIDENCE = 3
_EDGE = -1


class SampledText(NamedTuple):
    """One text of a corpus, by checksums."""

    id: str
    checksum: int
    length: int
    sketch: Sequence[int]


@dataclass(frozen=True, eq=False)
class Fingerprint:
    """Enough of a system's output and its references to know both again."""

    system: str
    references: str = ""
    """A digest of all ids and references."""
    is_numbered: bool = False
    """The ids only count the rows, so an inserted row changes them."""
    refs: Sequence[SampledText] = ()
    hyps: Sequence[SampledText] = ()
    first_rows: Sequence[Sequence[int]] = ()
    """Kept for `migrate`."""


class RowAnchor(NamedTuple):
    """A row, by its id and by hashes of its texts and of its neighbours."""

    id: str = ""
    ref: str = ""
    hyp: str = ""
    row: int = 0
    checksums: Sequence[int] = ()
    """Of the references before it, in it and after it."""
    sketch: Sequence[int] = ()
    context: Context = Context()
    is_lone_pair: bool = False
    """No other row has both texts."""


class Judgement(NamedTuple):
    """One thing that a reviewer did, as the review file keeps it."""

    deed: Deed
    value: str
    """Empty takes a verdict, flag, note or correction away."""
    source: Fingerprint
    spot: RowAnchor = RowAnchor()
    anchor: Anchor | None = None
    """None if it is on the whole row."""
    covers: Sequence[Anchor] = ()
    """The findings that were shown when a whole row was given its verdict."""
    old_key: str = ""
    """Kept for `migrate`."""
    replaces: int = 0
    """The number of a judgement that this one restates, and whose place in the order it takes."""
    reviewer: str = ""
    time: str = ""
    number: int = 0

    @property
    def order(self) -> int:
        return self.replaces or self.number


def gravest(verdicts: Iterable[str | None]) -> str | None:
    """The gravest of some verdicts, or None if all are blank."""
    return min(filter(None, verdicts), key=_GRAVEST_FIRST.index, default=None)


def checksum(text: str) -> int:
    """A text's CRC-32, which is quick enough to take of every row."""
    return zlib.crc32(text.encode())


def _sketch(text: str) -> list[int]:
    """Knows a long text after edits. It is too sparse and too coarse to give any words back."""
    if len(text) < _SKETCHED_FROM:
        return []
    words = words_of(text).items
    runs = {checksum(" ".join(words[at : at + 4])) for at in range(len(words) - 3)}
    return [run & 0xFFFF for run in sorted(runs)[:_SKETCH]]


def _is_like(earlier: Sequence[int], text: str) -> bool:
    return bool(earlier) and 2 * len(set(earlier).intersection(_sketch(text))) > len(earlier)


def _weight(sample: Sequence[SampledText]) -> int:
    return sum(min(text.length, _HEAVIEST) for text in sample)


class _Checksums:
    """One side of a corpus, searchable by checksum."""

    def __init__(self, ids: list[str], texts: list[str]) -> None:
        self._ids, self._texts = ids, texts
        checksums = np.fromiter(map(checksum, texts), np.uint32, len(texts))
        self._rows = np.argsort(checksums, kind="stable").astype(np.intc)
        self._sorted = checksums[self._rows]
        self.digest = hashlib.sha256(checksums.astype("<u4").tobytes()).hexdigest()[:16]

    def rows_with(self, wanted: int) -> list[int]:
        value = np.uint32(wanted)
        start, stop = self._sorted.searchsorted(value), self._sorted.searchsorted(value, "right")
        return list(self._rows[start:stop].tolist())

    @cached_property
    def sample(self) -> list[SampledText]:
        """The texts with the lowest checksums, which are the same in any order of rows."""
        rows = self._rows[np.unique(self._sorted, return_index=True)[1][:_SAMPLE]].tolist()
        texts = ((self._ids[row], self._texts[row]) for row in rows)
        return [SampledText(name, checksum(text), len(text), _sketch(text)) for name, text in texts]

    def share_of(
        self, earlier: Sequence[SampledText], is_edited: Callable[[SampledText], bool]
    ) -> float:
        """How much of the smaller side the two share: by rows or by length, whichever is less."""
        shared = [text for text in earlier if self.rows_with(text.checksum) or is_edited(text)]
        if len(shared) < 2 and _weight(shared) < _LEAST_SHARED_WEIGHT:
            # Unrelated corpora share texts like "Okay."
            return float(len(shared) == len(earlier) == len(self.sample) == 1)
        smaller = min(earlier, self.comparable(earlier) or earlier, key=len)
        return min(len(shared) / len(smaller), _weight(shared) / max(_weight(smaller), 1))

    def comparable(self, earlier: Sequence[SampledText]) -> list[SampledText]:
        """Ours that the earlier sample would hold. A few rows out of thousands may have none."""
        if len(earlier) < _SAMPLE:
            return self.sample
        return [text for text in self.sample if text.checksum <= earlier[-1].checksum]


class SourceMatch(NamedTuple):
    """Whether a judgement was made on this corpus, and on which of its systems."""

    corpus: Literal["same", "other", "unknown"]
    named: frozenset[int]
    """The systems that have the judged one's name."""
    alike: frozenset[int]
    """Failing that, those with three quarters of its output."""


class CorpusIndex:
    """Describes a corpus and its rows for a judgement, and finds those that one describes."""

    def __init__(self, corpus: Corpus) -> None:
        self.corpus = corpus
        self.fingerprint = cache(self._fingerprint)
        self.match = cache(self._match)
        self.hashes = lru_cache(64)(self._hashes)
        self._hyps = cache(lambda system: _Checksums(corpus.ids, corpus.systems[system].hyps))
        self._repeats = lru_cache(4096)(self._rows_with_ref)
        self._heard = lru_cache(4096)(self._count_hypotheses)
        self._sketch = lru_cache(64)(_sketch)

    @cached_property
    def is_numbered(self) -> bool:
        ids = self.corpus.ids
        return all(name == str(n) for n, name in enumerate(ids, int(ids[:1] != ["0"])))

    @cached_property
    def row_of(self) -> dict[str, int]:
        return {name: row for row, name in enumerate(self.corpus.ids)}

    def spot(self, system: int, row: int) -> RowAnchor:
        """What a judgement keeps of this pair, to find it again."""
        corpus, own = self.corpus, self.corpus.systems[system]
        checksums = [self._checksum(row + step) for step in (-1, 0, 1)]
        same = self._repeats(checksums[1])
        context = same.context(row) if self.is_numbered else Context(occurrences=len(same.starts))
        return RowAnchor(
            *(corpus.ids[row], text_hash(own.refs[row]), text_hash(own.hyps[row]), row),
            *(checksums, self._sketch(corpus.refs[row]), context),
            is_lone_pair=self._heard(system, checksums[1])[own.hyps[row]] == 1,
        )

    def row_key(self, row: int) -> str:
        """The part of a finding's key that tells its row."""
        if not self.is_numbered:
            return digest([self.corpus.ids[row]])
        ref, same = self.corpus.refs[row], self._repeats(self._checksum(row))
        if len(same.starts) == 1:
            return digest([ref])
        context = same.context(row)
        return digest([ref, *context.signs, f"{context.rank}/{context.occurrences}"])

    def find(self, judgement: Judgement) -> int | None:
        """The row that a judgement is on, or None if it is gone or in another corpus."""
        source, spot = judgement.source, judgement.spot
        if source.references == self._references:
            return spot.row
        row, corpus = self.row_of.get(spot.id), self.match(source).corpus
        if corpus == "same":
            return self._find_changed(judgement, row)
        if corpus == "other" or row is None or self.is_numbered:
            return None
        is_distinctive = len(self.corpus.refs[row]) >= DISTINCTIVE_LENGTH
        return row if is_distinctive and self.has_ref(row, spot) else None

    def judged_systems(self, judgement: Judgement, row: int) -> dict[int, bool]:
        """The systems whose pair in this row was judged, and whether its texts are unchanged."""
        judged, match = judgement.spot[1:3], self.match(judgement.source)
        is_loaded = judged in self.hashes(row)
        return {
            system: hashes == judged
            for system, hashes in enumerate(self.hashes(row))
            if hashes[1] == judged[1]
            or system in match.named
            or (system in match.alike and not is_loaded)
        }

    def has_ref(self, row: int, spot: RowAnchor) -> bool:
        """Whether a system has the judged reference in this row."""
        return any(ref == spot.ref for ref, _ in self.hashes(row))

    def _has_hyp(self, row: int, spot: RowAnchor) -> bool:
        return any(hyp == spot.hyp for _, hyp in self.hashes(row))

    def _fingerprint(self, system: int) -> Fingerprint:
        name, hyps = self.corpus.systems[system].name, self._hyps(system).sample
        return Fingerprint(name, self._references, self.is_numbered, self._refs.sample, hyps)

    def _match(self, source: Fingerprint) -> SourceMatch:
        by_refs, by_hyps = self._shares(source)
        systems = enumerate(self.corpus.systems)
        named = frozenset(n for n, system in systems if system.name == source.system)
        alike = frozenset(n for n, share in enumerate(by_hyps) if share >= 0.75 and not named)
        if source.references == self._references or max([by_refs, *by_hyps]) > 0.5:
            return SourceMatch("same", named, alike)
        is_other = source.references and self._refs.comparable(source.refs)
        return SourceMatch("other" if is_other else "unknown", named, alike)

    def _shares(self, source: Fingerprint) -> tuple[float, list[float]]:
        """How much of it our references hold, and how much each system's output holds."""
        outputs = map(self._hyps, range(len(self.corpus.systems)))
        # Two vendors' outputs for one recording are alike, so only exact ones count.
        by_hyps = [output.share_of(source.hyps, lambda _: False) for output in outputs]
        return self._refs.share_of(source.refs, self._is_edited), by_hyps

    def _is_edited(self, earlier: SampledText) -> bool:
        row = self.row_of.get(earlier.id) if earlier.sketch else None
        return row is not None and _is_like(earlier.sketch, self.corpus.refs[row])

    def _find_changed(self, judgement: Judgement, row: int | None) -> int | None:
        """In the same corpus, with other references. `row` has the judged id."""
        spot = judgement.spot
        if judgement.source.is_numbered and self.is_numbered:
            moved = self._moved(spot)
            return self._edited(judgement, row) if moved is None else moved
        if row is not None and (self.has_ref(row, spot) or self._has_hyp(row, spot)):
            return row
        moved = self._moved(spot) if spot.context.occurrences == 1 else None
        # A row that is gone may have left a look-alike that is new. Its neighbours tell.
        return moved if moved is not None and self._neighbours(moved, spot) else row

    def _moved(self, spot: RowAnchor) -> int | None:
        same = self._repeats(spot.checksums[1])
        if len(same.starts) == 1 == spot.context.occurrences:
            return same.starts[0] if self.has_ref(same.starts[0], spot) else None
        found = same.find(spot.context)
        if found is None and spot.is_lone_pair and len(same.starts) >= spot.context.occurrences:
            rows = [row for row in same.starts if self._has_hyp(row, spot)]
            return rows[0] if len(rows) == 1 else None
        return found

    def _edited(self, judgement: Judgement, numbered: int | None) -> int | None:
        """The row that best bears out a judgement whose reference is gone."""
        spot, refs = judgement.spot, self.corpus.refs
        anchors = [judgement.anchor] if judgement.anchor else judgement.covers
        before, _, after = spot.checksums
        rows = {numbered, *self._rows_by_hyp.get(spot.hyp, [])[:2]}
        for neighbour, step in ((before, 1), (after, -1)):
            if neighbour != _EDGE and len(found := self._repeats(neighbour).starts) == 1:
                rows.add(found[0] + step)
        evidence = Counter(
            {
                row: 3 * _is_like(spot.sketch, refs[row])
                + 2 * any(anchor.find(words_of(refs[row]), spot.ref) for anchor in anchors)
                + 2 * self._has_hyp(row, spot)
                + self._neighbours(row, spot)
                + (row == numbered)
                for row in rows
                # Where a row was deleted, a neighbour or a repeat takes its place.
                if row is not None and self._checksum(row) not in (_EDGE, *spot.checksums)
            }
        ).most_common(2)
        is_clear = len(evidence) == 1 or (len(evidence) == 2 and evidence[0][1] > evidence[1][1])
        return evidence[0][0] if is_clear and evidence[0][1] >= _ENOUGH_EVIDENCE else None

    def _neighbours(self, row: int, spot: RowAnchor) -> int:
        before, _, after = spot.checksums
        return (self._checksum(row - 1) == before) + (self._checksum(row + 1) == after)

    def _checksum(self, row: int) -> int:
        return checksum(self.corpus.refs[row]) if 0 <= row < len(self.corpus) else _EDGE

    def _hashes(self, row: int) -> list[tuple[str, str]]:
        systems = self.corpus.systems
        refs = {ref: text_hash(ref) for ref in {own.refs[row] for own in systems}}
        return [(refs[own.refs[row]], text_hash(own.hyps[row])) for own in systems]

    def _rows_with_ref(self, wanted: int) -> Occurrences:
        return Occurrences(self.corpus.refs, self._refs.rows_with(wanted), size=1, least=1)

    def _count_hypotheses(self, system: int, ref_checksum: int) -> Counter[str]:
        hyps = self.corpus.systems[system].hyps
        return Counter(map(hyps.__getitem__, self._repeats(ref_checksum).starts))

    @cached_property
    def _refs(self) -> _Checksums:
        return _Checksums(self.corpus.ids, self.corpus.refs)

    @cached_property
    def _references(self) -> str:
        return f"{checksum(' '.join(self.corpus.ids)):08x}{self._refs.digest}"

    @cached_property
    def _rows_by_hyp(self) -> dict[str, list[int]]:
        rows: dict[str, list[int]] = {}
        for row in range(len(self.corpus)):
            for text in {system.hyps[row] for system in self.corpus.systems}:
                rows.setdefault(text_hash(text), []).append(row)
        return rows


class Log:
    """A review file's judgements as one corpus sees them, without those that were undone."""

    def __init__(self, index: CorpusIndex, is_shared: bool) -> None:
        """A shared file, as the default one is, serves other corpora too."""
        self.index, self._is_shared = index, is_shared
        self.last = 0
        self.by_row: defaultdict[int, dict[int, Judgement]] = defaultdict(dict)
        self.rowless: dict[int, Judgement] = {}
        """This corpus's judgements whose row is gone."""
        self.reviewers: set[str] = set()
        self.rules: tuple[Rule, ...] = ()
        self._on_rules: dict[int, Judgement] = {}
        self._row_of: dict[int, int] = {}

    def take_in(self, judgements: Iterable[Judgement]) -> set[int]:
        """Adds those saved since `last`, and gives the rows whose judgements have changed."""
        changed: set[int | None] = set()
        for judgement in judgements:
            self.last = number = judgement.number
            self.reviewers.add(judgement.reviewer)
            if judgement.deed == "undo":
                changed.update(map(self._drop, range(*map(int, judgement.value.split()))))
            elif judgement.deed in ("accept", "withdraw"):
                if self._rule_applies(judgement):
                    self._on_rules[number] = judgement
            elif (row := self.index.find(judgement)) is not None:
                self.by_row[row][number], self._row_of[number] = judgement, row
                changed.add(row)
            elif self._is_ours(judgement):
                self.rowless[number] = judgement
            if judgement.replaces:
                changed.add(self._drop(judgement.replaces))
        in_order = sorted(self._on_rules.values(), key=attrgetter("order"))
        rules = {judgement.value: judgement.deed == "accept" for judgement in in_order}
        self.rules = tuple(cast(Rule, tuple(r.split("\t"))) for r, holds in rules.items() if holds)
        return {row for row in changed if row is not None}

    def holds(self, number: int) -> bool:
        """Whether this judgement is on a row or a rule, and has not been undone or replaced."""
        return number in self._row_of or number in self._on_rules

    def _drop(self, number: int) -> int | None:
        self.rowless.pop(number, None)
        self._on_rules.pop(number, None)
        if (row := self._row_of.pop(number, None)) is not None:
            del self.by_row[row][number]
        return row

    def _is_ours(self, judgement: Judgement) -> bool:
        return not self._is_shared or self.index.match(judgement.source).corpus == "same"

    def _rule_applies(self, judgement: Judgement) -> bool:
        return self._is_ours(judgement) or self.index.find(judgement) is not None
