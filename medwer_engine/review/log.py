"""The review file's log as one corpus sees it: each judgement at its row."""

from collections import defaultdict
from collections.abc import Iterator
from typing import cast

from medwer_engine.corpus.corpus import Corpus
from medwer_engine.review.judgement import Judgement
from medwer_engine.review.rows import TELLING_LENGTH, Rows
from medwer_engine.review.words import text_hash
from medwer_engine.settings import Rule


class Log:
    def __init__(self, corpus: Corpus, is_shared: bool) -> None:
        """A shared file, as the default one is, serves other corpora too."""
        self.rows = Rows(corpus)
        self.last = 0
        self.by_row: defaultdict[int, dict[int, Judgement]] = defaultdict(dict)
        self.rowless: dict[int, Judgement] = {}
        """This corpus's judgements whose row is gone."""
        self.reviewers: set[str] = set()
        self.rules: tuple[Rule, ...] = ()
        self._on_rules: dict[int, Judgement] = {}
        self._row_of: dict[int, int] = {}
        self._corpus, self._is_shared = corpus, is_shared

    def take_in(self, judgements: list[Judgement]) -> set[int]:
        """Gives the rows whose judgements have changed."""
        changed: set[int | None] = set()
        for one in judgements:
            self.last = one.number
            self.reviewers.add(one.reviewer)
            if one.deed == "undo":
                changed.update(map(self._drop, range(*map(int, one.value.split()))))
            elif one.deed in ("accept", "withdraw"):
                if self._rule_applies(one):
                    self._on_rules[one.number] = one
            elif (row := self.rows.find(one)) is not None:
                self.by_row[row][one.number], self._row_of[one.number] = one, row
                changed.add(row)
            elif self._is_ours(one):
                self.rowless[one.number] = one
            if one.replaces:
                changed.add(self._drop(one.replaces))
        rules: dict[str, bool] = {}
        for one in sorted(self._on_rules.values(), key=lambda one: one.order):
            rules[one.value] = one.deed == "accept"
        self.rules = tuple(cast(Rule, tuple(r.split("\t"))) for r, holds in rules.items() if holds)
        return {row for row in changed if row is not None}

    def of_format_1(self) -> Iterator[tuple[Judgement, int]]:
        for row, judgements in self.by_row.items():
            yield from ((one, row) for one in judgements.values() if one.source.first_rows)
        for one in self._on_rules.values():
            if one.source.first_rows and one.spot.id in self.rows.sources.row_of:
                yield one, self.rows.sources.row_of[one.spot.id]

    def _drop(self, number: int) -> int | None:
        self.rowless.pop(number, None)
        self._on_rules.pop(number, None)
        if (row := self._row_of.pop(number, None)) is not None:
            del self.by_row[row][number]
        return row

    def _is_ours(self, one: Judgement) -> bool:
        return not self._is_shared or self.rows.sources.kinship(one.source).corpus == "same"

    def _rule_applies(self, one: Judgement) -> bool:
        if self._is_ours(one) or self.rows.find(one) is not None:
            return True
        if not one.source.first_rows or (row := self.rows.sources.row_of.get(one.spot.id)) is None:
            return False
        # Format 1 kept nothing of a rule's corpus but the pair where it was accepted.
        return any(
            (
                text_hash(own.refs[row]) == one.spot.ref
                and (text_hash(own.hyps[row]) == one.spot.hyp or not self.rows.sources.is_numbered)
            )
            or (text_hash(own.hyps[row]) == one.spot.hyp and len(own.hyps[row]) >= TELLING_LENGTH)
            for own in self._corpus.systems
        )
