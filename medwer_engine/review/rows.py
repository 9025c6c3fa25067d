"""Describes a row so that it can be found again, and finds it after the files have changed."""

from collections import Counter
from functools import cache, lru_cache

from medwer_engine.corpus.corpus import Corpus
from medwer_engine.review.judgement import Judgement, Spot
from medwer_engine.review.sources import Sources, checksum, is_like, sketch
from medwer_engine.review.twins import Signs, Twins, digest
from medwer_engine.review.words import text_hash, words_of

TELLING_LENGTH = 40
"""Unrelated corpora do not share a text of so many characters."""
_EDGE = -1
_ENOUGH_EVIDENCE = 3


class Rows:
    def __init__(self, corpus: Corpus) -> None:
        self.sources = Sources(corpus)
        self._corpus = corpus
        self._twins = lru_cache(4096)(self._twins_with)
        self._heard = lru_cache(4096)(self._count_hypotheses)
        self._sketch = lru_cache(64)(sketch)
        self._rows_by_hyp = cache(self._index_hypotheses)

    def spot(self, system: int, row: int) -> Spot:
        corpus, own = self._corpus, self._corpus.systems[system]
        checksums = [self._checksum(row + step) for step in (-1, 0, 1)]
        twins = self._twins(checksums[1])
        signs = twins.signs(row) if self.sources.is_numbered else Signs(twins=len(twins.starts))
        return Spot(
            *(corpus.ids[row], text_hash(own.refs[row]), text_hash(own.hyps[row]), row),
            *(checksums, self._sketch(corpus.refs[row]), signs),
            is_lone_pair=self._heard(system, checksums[1])[own.hyps[row]] == 1,
        )

    def name(self, row: int) -> str:
        """The part of a finding's key that tells its row."""
        if not self.sources.is_numbered:
            return digest([self._corpus.ids[row]])
        ref, twins = self._corpus.refs[row], self._twins(self._checksum(row))
        if len(twins.starts) == 1:
            return digest([ref])
        signs = twins.signs(row)
        return digest([ref, *signs.own, f"{signs.rank}/{signs.twins}"])

    def find(self, judgement: Judgement) -> int | None:
        source, spot = judgement.source, judgement.spot
        if source.references == self.sources.references:
            return spot.row
        kinship = self.sources.kinship(source).corpus
        if kinship == "other":
            return None
        row = self.sources.row_of.get(spot.id)
        is_intact = row is not None and self._has_ref(row, spot)
        if kinship == "unknown":
            is_telling = row is not None and len(self._corpus.refs[row]) >= TELLING_LENGTH
            return row if is_intact and is_telling and not self.sources.is_numbered else None
        if source.first_rows:
            return self._find_format_1(spot, row)
        if source.is_numbered and self.sources.is_numbered:
            moved = self._moved(spot)
            return self._edited(judgement, row) if moved is None else moved
        if is_intact or (row is not None and self._has_hyp(row, spot)):
            return row
        moved = self._moved(spot) if spot.signs.twins == 1 else None
        # A row that is gone may have left a look-alike that is new. Its neighbours tell.
        return moved if moved is not None and self._neighbours(moved, spot) else row

    def _moved(self, spot: Spot) -> int | None:
        twins = self._twins(spot.checksums[1])
        if len(twins.starts) == 1 == spot.signs.twins:
            return twins.starts[0] if self._has_ref(twins.starts[0], spot) else None
        if spot.is_lone_pair and len(twins.starts) >= spot.signs.twins:
            same = [row for row in twins.starts if self._has_hyp(row, spot)]
            if len(same) == 1 and twins.find(spot.signs) is None:
                return same[0]
        return twins.find(spot.signs)

    def _edited(self, judgement: Judgement, numbered: int | None) -> int | None:
        """The row that best bears out a judgement whose reference is gone."""
        spot, refs = judgement.spot, self._corpus.refs
        anchors = [judgement.anchor] if judgement.anchor else judgement.covers
        before, _, after = spot.checksums
        rows = {numbered, *self._rows_by_hyp().get(spot.hyp, [])[:2]}
        for neighbour, step in ((before, 1), (after, -1)):
            if neighbour != _EDGE and len(found := self._twins(neighbour).starts) == 1:
                rows.add(found[0] + step)
        evidence = Counter(
            {
                row: 3 * is_like(spot.sketch, refs[row])
                + 2 * any(one.find(words_of(refs[row]), spot.ref) for one in anchors)
                + 2 * self._has_hyp(row, spot)
                + self._neighbours(row, spot)
                + (row == numbered)
                for row in rows
                # Where a row was deleted, a neighbour or a twin takes its place.
                if row is not None and self._checksum(row) not in (_EDGE, *spot.checksums)
            }
        ).most_common(2)
        is_clear = len(evidence) == 1 or (len(evidence) == 2 and evidence[0][1] > evidence[1][1])
        return evidence[0][0] if is_clear and evidence[0][1] >= _ENOUGH_EVIDENCE else None

    def _find_format_1(self, spot: Spot, row: int | None) -> int | None:
        """It kept only the id and the hashes of the two texts."""
        shared = 0 if row is None else self._has_ref(row, spot) + self._has_hyp(row, spot)
        if not shared and self.sources.is_numbered:
            same = [at for at in self._rows_by_hyp().get(spot.hyp, []) if self._has_ref(at, spot)]
            if len(same) == 1:
                return same[0]
        return row if shared else None

    def _neighbours(self, row: int, spot: Spot) -> int:
        before, _, after = spot.checksums
        return (self._checksum(row - 1) == before) + (self._checksum(row + 1) == after)

    def _checksum(self, row: int) -> int:
        return checksum(self._corpus.refs[row]) if 0 <= row < len(self._corpus) else _EDGE

    def _has_ref(self, row: int, spot: Spot) -> bool:
        refs = {system.refs[row] for system in self._corpus.systems}
        return spot.ref in map(text_hash, refs)

    def _has_hyp(self, row: int, spot: Spot) -> bool:
        return any(text_hash(system.hyps[row]) == spot.hyp for system in self._corpus.systems)

    def _twins_with(self, wanted: int) -> Twins:
        return Twins(self._corpus.refs, self.sources.refs.rows_with(wanted), size=1, least=1)

    def _count_hypotheses(self, system: int, wanted: int) -> Counter[str]:
        return Counter(
            map(self._corpus.systems[system].hyps.__getitem__, self._twins(wanted).starts)
        )

    def _index_hypotheses(self) -> dict[str, list[int]]:
        rows: dict[str, list[int]] = {}
        for row in range(len(self._corpus)):
            for text in {system.hyps[row] for system in self._corpus.systems}:
                rows.setdefault(text_hash(text), []).append(row)
        return rows
