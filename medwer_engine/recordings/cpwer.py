"""cpWER: each speaker's words against those of the label that fits best, as meeteval counts it."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Sequence

from rapidfuzz.distance import Levenshtein

from medwer_engine.corpus.segment import Recording
from medwer_engine.recordings.assignment import closest_streams

NOBODY = "?"
"""The label of a turn that has none, among turns that do."""
# The normaliser would join the words on either side of a tag.
_TAG = re.compile(r"</?\w+/?>")

Normalise = Callable[[str], list[str]]


class Streams:
    """Each speaker's normalised words in order, and the rows that they lie in."""

    def __init__(self, rows: Sequence[Recording], normalise: Normalise) -> None:
        self.words: dict[str, list[str]] = defaultdict(list)
        self.starts: dict[str, list[int]] = defaultdict(list)
        self.rows: dict[str, list[int]] = defaultdict(list)
        self.sizes = [0] * len(rows)
        for row, turns in enumerate(rows):
            for turn in turns:
                name, words = turn.speaker or NOBODY, normalise(_TAG.sub(" ", turn.text))
                if words:
                    self.starts[name].append(len(self.words[name]))
                    self.rows[name].append(row)
                    self.words[name] += words
                    self.sizes[row] += len(words)


def cp_errors(said: Streams, heard: Streams) -> list[int]:
    """By row. An insertion goes with the word before it, an extra speaker with the first row."""
    errors = [0] * len(said.sizes)
    for name, label in closest_streams(said.words, heard.words):
        theirs = heard.words[label] if label else []
        if name is None:
            errors[0] += len(theirs)
            continue
        starts, rows = said.starts[name], said.rows[name]
        for tag, at, *_ in Levenshtein.editops(said.words[name], theirs, score_hint=64).as_list():
            errors[rows[max(0, bisect_right(starts, at - (tag == "insert")) - 1)]] += 1
    return errors
