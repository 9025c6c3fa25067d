"""The language around each row, for a pair that is too short to tell by itself."""

from collections.abc import Mapping, Sequence

from medwer_engine.language.langid import language_of

_CORPUS_ROWS = 2_000
_RECORDING_ROWS = 64
# Many recordings share this many rows among them, down to a few each.
_ALL_RECORDINGS_ROWS = 100_000
_FEWEST_ROWS = 4
_CHARACTERS = 500


def languages_around(
    refs: Sequence[str], recordings: Mapping[str, Sequence[int]]
) -> list[str | None]:
    """For each row, the language of its recording's references, or else of the corpus's."""

    def sampled(rows: Sequence[int], most: int, otherwise: str | None) -> str | None:
        size = min(len(rows), most)
        picks = (rows[(2 * n + 1) * len(rows) // (2 * size)] for n in range(size))
        return language_of([refs[row][:_CHARACTERS] for row in picks], otherwise)

    overall = sampled(range(len(refs)), _CORPUS_ROWS, "en")
    around = [overall] * len(refs)
    most = min(_RECORDING_ROWS, max(_FEWEST_ROWS, _ALL_RECORDINGS_ROWS // (len(recordings) or 1)))
    for rows in recordings.values():
        if (own := sampled(rows, most, overall)) != overall:
            for row in rows:
                around[row] = own
    return around
