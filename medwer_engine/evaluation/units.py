"""What is analysed together: a row alone, or the rows of one recording."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from medwer_engine.corpus.corpus import Corpus
from medwer_engine.corpus.segment import Recording
from medwer_engine.evaluation.pair_analysis import Talk, Texts
from medwer_engine.evaluation.surroundings import languages_around

ALONE = -1
_LONGEST_TALK = 200_000
"""In characters, about three hours. More rows under one name are judged in parts."""


class Units:
    """A unit goes by its first row."""

    def __init__(self, corpus: Corpus, language_field: str | None) -> None:
        self._corpus, self._language_field = corpus, language_field
        self._around = languages_around(corpus.refs, corpus.recordings)
        self._talks: dict[int, tuple[str, Sequence[int]]] = {}
        self._firsts = np.full(len(corpus), ALONE, np.intc)
        self._places = np.zeros(len(corpus), np.intc)
        for name, rows in corpus.recordings.items():
            for part in [rows] if self._came_whole(name) else self._parts(rows):
                self._add(name, part)
        for row in set().union(*(system.turns for system in corpus.systems)):
            name = corpus.ids[row]
            if self._firsts[row] == ALONE and (self._came_whole(name) or self._has_speakers(row)):
                self._add(name, [row])

    def every(self) -> Sequence[int]:
        if not self._talks:
            return range(len(self._firsts))
        return sorted([*np.flatnonzero(self._firsts == ALONE).tolist(), *self._talks])

    def place_of(self, row: int) -> tuple[int, int]:
        """A row's unit, and its place there."""
        first = int(self._firsts[row])
        return (row, 0) if first == ALONE else (first, int(self._places[row]))

    def rows(self, unit: int) -> Sequence[int]:
        return self._talks[unit][1] if unit in self._talks else (unit,)

    def size(self, unit: int, system: int) -> int:
        own = self._corpus.systems[system]
        return sum([max(len(own.refs[row]), len(own.hyps[row])) for row in self.rows(unit)])

    def sizes(self, chosen: Sequence[int]) -> list[int]:
        """The work that each is, over all systems."""
        return list(self._sizes[np.asarray(chosen, int)].tolist())

    @cached_property
    def _sizes(self) -> NDArray[np.int64]:
        sides = self._corpus.refs, *(system.hyps for system in self._corpus.systems)
        rows = np.max([np.fromiter(map(len, texts), int, len(texts)) for texts in sides], 0)
        owners = np.where(self._firsts == ALONE, np.arange(len(rows)), self._firsts)
        return np.bincount(owners, rows * (len(sides) - 1)).astype(np.int64)

    def rows_of(self, chosen: Sequence[int]) -> Sequence[int]:
        return [row for unit in chosen for row in self.rows(unit)] if self._talks else chosen

    def task(self, unit: int, system: int) -> Texts | Talk:
        """What the analyser is given, whether for scoring, a screen or an export."""
        if unit not in self._talks:
            return self._texts(unit, system)
        name, rows = self._talks[unit]
        whole = self._corpus.systems[system].whole.get(name)
        return Talk(unit, [self._texts(row, system) for row in rows], whole)

    def _texts(self, row: int, system: int) -> Texts:
        corpus = self._corpus
        own, fields = corpus.systems[system], corpus.fields[row]
        if (name := self._language_field) and name != "language":
            fields = {**fields, "language": fields.get(name)}
        ref, said = own.refs[row], corpus.turns.get(row, ())
        if len(said) == 1 and ref is not corpus.refs[row]:  # Chosen among alternatives.
            said = [said[0]._replace(text=ref)]
        return Texts(ref, own.hyps[row], fields, self._around[row], said, own.turns.get(row, ()))

    def _add(self, name: str, rows: Sequence[int]) -> None:
        self._talks[rows[0]] = name, rows
        self._firsts[rows], self._places[rows] = rows[0], range(len(rows))

    def _came_whole(self, name: str) -> bool:
        return any(name in system.whole for system in self._corpus.systems)

    def _has_speakers(self, row: int) -> bool:
        corpus = self._corpus
        return _names_someone(corpus.turns.get(row, ())) and any(
            _names_someone(system.turns.get(row, ())) for system in corpus.systems
        )

    def _parts(self, rows: Sequence[int]) -> Iterator[Sequence[int]]:
        start = filled = 0
        for stop, row in enumerate(rows, 1):
            filled += len(self._corpus.refs[row]) + 1
            if filled >= _LONGEST_TALK or stop == len(rows):
                yield rows[start:stop]
                start, filled = stop, 0


def _names_someone(turns: Recording) -> bool:
    return any(turn.speaker for turn in turns)
