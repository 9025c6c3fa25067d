"""The language around each row, for a pair that is too short to tell by itself."""

from collections.abc import Sequence

import numpy as np

from medwer_engine.language.detection import language_of
from medwer_engine.transcript.fields import FieldIndex

_CORPUS_ROWS = 2_000
_RECORDING_ROWS = 64
# Many recordings share this many rows among them, down to a few each.
_ALL_RECORDINGS_ROWS = 100_000
_FEWEST_ROWS = 4
_CHARACTERS = 500


def languages_around(refs: Sequence[str], recordings: FieldIndex | None) -> list[str | None]:
    """For each row, the language of its recording's references, or else of the corpus's."""

    def sampled(rows: Sequence[int], most: int, otherwise: str | None) -> str | None:
        size = min(len(rows), most)
        picks = (rows[(2 * n + 1) * len(rows) // (2 * size)] for n in range(size))
        return language_of([refs[row][:_CHARACTERS] for row in picks], otherwise)

    overall = sampled(range(len(refs)), _CORPUS_ROWS, "en")
    if recordings is None:
        return [overall] * len(refs)
    most = min(_RECORDING_ROWS, max(_FEWEST_ROWS, _ALL_RECORDINGS_ROWS // len(recordings.values)))
    ends = np.cumsum(np.bincount(recordings.codes))
    members = np.split(np.argsort(recordings.codes, kind="stable"), ends[:-1])
    own = [
        sampled(rows.tolist(), most, overall) if name else overall
        for name, rows in zip(recordings.values, members, strict=True)
    ]
    return [own[code] for code in recordings.codes.tolist()]
