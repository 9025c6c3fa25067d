"""What is analysed together: a row alone, or the rows of one recording."""

from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from medwer_engine.corpus.corpus import Corpus
from medwer_engine.corpus.segment import Recording
from medwer_engine.evaluation.pipeline import RecordingPairs, TextPair
from medwer_engine.language.langid import language_of

_ALONE = -1
_LONGEST_RECORDING = 200_000
"""In characters, about three hours. More rows under one name are judged in parts."""
_CORPUS_ROWS = 2_000
_RECORDING_ROWS = 64
# Many recordings share this many rows among them, down to a few each.
_ALL_RECORDINGS_ROWS = 100_000
_FEWEST_ROWS = 4
_CHARACTERS = 500


class Units:
    """A corpus divided into units. Each goes by the number of its first row."""

    def __init__(self, corpus: Corpus, language_field: str | None) -> None:
        self._corpus, self._language_field = corpus, language_field
        self._languages = _default_languages(corpus.refs, corpus.recordings)
        self._recordings: dict[int, tuple[str, Sequence[int]]] = {}
        self._firsts = np.full(len(corpus), _ALONE, np.intc)
        self._places = np.zeros(len(corpus), np.intc)
        for name, rows in corpus.recordings.items():
            for part in [rows] if self._came_whole(name) else self._parts(rows):
                self._add(name, part)
        for row in set().union(*(system.turns for system in corpus.systems)):
            name = corpus.ids[row]
            if self._firsts[row] == _ALONE and (self._came_whole(name) or self._has_speakers(row)):
                self._add(name, [row])

    def over(self, corrected: Corpus) -> "Units":
        """The same units, of a copy of the corpus that has corrections."""
        other = copy(self)
        other._corpus = corrected
        return other

    def every(self) -> Sequence[int]:
        """All the units, in order."""
        if not self._recordings:
            return range(len(self._firsts))
        return sorted([*np.flatnonzero(self._firsts == _ALONE).tolist(), *self._recordings])

    def place_of(self, row: int) -> tuple[int, int]:
        """A row's unit, and its place there."""
        first = int(self._firsts[row])
        return (row, 0) if first == _ALONE else (first, int(self._places[row]))

    def rows(self, unit: int) -> Sequence[int]:
        """A unit's rows, in order."""
        return self._recordings[unit][1] if unit in self._recordings else (unit,)

    def size(self, unit: int, system: int) -> int:
        """A unit's length in characters, for one system."""
        own = self._corpus.systems[system]
        return sum([max(len(own.refs[row]), len(own.hyps[row])) for row in self.rows(unit)])

    def sizes(self, chosen: Sequence[int]) -> list[int]:
        """The work that each is, over all systems."""
        return list(self._sizes[np.asarray(chosen, int)].tolist())

    @cached_property
    def _sizes(self) -> NDArray[np.int64]:
        sides = self._corpus.refs, *(system.hyps for system in self._corpus.systems)
        rows = np.max([np.fromiter(map(len, texts), int, len(texts)) for texts in sides], 0)
        owners = np.where(self._firsts == _ALONE, np.arange(len(rows)), self._firsts)
        return np.bincount(owners, rows * (len(sides) - 1)).astype(np.int64)

    def rows_of(self, chosen: Sequence[int]) -> Sequence[int]:
        """The rows of these units, unit by unit."""
        return [row for unit in chosen for row in self.rows(unit)] if self._recordings else chosen

    def tasks(self, unit: int, systems: Sequence[int]) -> list[TextPair | RecordingPairs]:
        """What the analyser is given for each system, whether to score, show or export it."""
        if unit not in self._recordings:
            return [*self.texts(unit, systems)]
        name, rows = self._recordings[unit]
        by_system = zip(*(self.texts(row, systems) for row in rows), strict=True)
        return [
            RecordingPairs(unit, own, self._corpus.systems[system].whole.get(name))
            for system, own in zip(systems, by_system, strict=True)
        ]

    def texts(self, row: int, systems: Sequence[int]) -> list[TextPair]:
        """One row's pair for each system."""
        corpus, language = self._corpus, self._languages[row]
        fields, turns = corpus.fields[row], corpus.turns.get(row, ())
        if (name := self._language_field) and name != "language":
            fields = {**fields, "language": fields.get(name)}
        pairs = []
        for system in systems:
            own = corpus.systems[system]
            ref, said = own.refs[row], turns
            if len(said) == 1 and ref is not corpus.refs[row]:  # Chosen among alternatives.
                said = [said[0]._replace(text=ref)]
            heard = own.turns.get(row, ())
            pairs.append(TextPair(ref, own.hyps[row], fields, language, said, heard))
        return pairs

    def _add(self, name: str, rows: Sequence[int]) -> None:
        self._recordings[rows[0]] = name, rows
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
            if filled >= _LONGEST_RECORDING or stop == len(rows):
                yield rows[start:stop]
                start, filled = stop, 0


def _names_someone(turns: Recording) -> bool:
    return any(turn.speaker for turn in turns)


def _default_languages(
    refs: Sequence[str], recordings: Mapping[str, Sequence[int]]
) -> list[str | None]:
    """For a row too short to tell, the language of its recording's references, or the corpus's."""

    def sampled(rows: Sequence[int], most: int, otherwise: str | None) -> str | None:
        size = min(len(rows), most)
        picks = (rows[(2 * n + 1) * len(rows) // (2 * size)] for n in range(size))
        return language_of([refs[row][:_CHARACTERS] for row in picks], otherwise)

    overall = sampled(range(len(refs)), _CORPUS_ROWS, "en")
    codes = [overall] * len(refs)
    most = min(_RECORDING_ROWS, max(_FEWEST_ROWS, _ALL_RECORDINGS_ROWS // (len(recordings) or 1)))
    for rows in recordings.values():
        if (own := sampled(rows, most, overall)) != overall:
            for row in rows:
                codes[row] = own
    return codes
