"""What an export takes from each pair, made while the pair is scored and kept out of memory."""

import pickle
from collections.abc import Callable, Generator, Iterable, Sequence
from typing import IO, Generic

import numpy as np

from medwer_engine.corpus.corpus import Corpus
from medwer_engine.evaluation.evaluation import Place, Result
from medwer_engine.evaluation.pair_analysis import PairAnalysis


class Drafts(Generic[Result]):
    """What an export takes from each pair, made while the pair is scored and kept out of memory.

    `file` holds transcripts and is unpickled, so it must be one that has no name.
    """

    def __init__(
        self, corpus: Corpus, describe: Callable[[PairAnalysis], Result], file: IO[bytes]
    ) -> None:
        self.describe, self._file = describe, file
        self._starts = np.zeros((len(corpus.systems), len(corpus)), np.int64)
        self._sizes = np.zeros_like(self._starts)

    def add(self, system: int, rows: Sequence[int], drafts: Sequence[bytes]) -> None:
        """Stores the pickled drafts of one system's rows."""
        self._sizes[system, rows] = sizes = np.fromiter(map(len, drafts), np.int64)
        self._starts[system, rows] = self._file.tell() + sizes.cumsum() - sizes
        self._file.writelines(drafts)

    def read(self, places: Iterable[Place]) -> Generator[Result, None, None]:
        """The draft of each place, in order."""
        for place in places:
            self._file.seek(self._starts.item(place))
            yield pickle.loads(self._file.read(self._sizes.item(place)))
