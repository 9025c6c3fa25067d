"""The best one-to-one pairing of two sides' speakers. Trying every order explodes with many."""

from collections.abc import Callable, Mapping, Sequence
from typing import TypeVar

import numpy as np
from rapidfuzz.distance import Levenshtein

from medwer_engine.support.codes import Codes

Name = TypeVar("Name")

MOST_SPEAKERS = 200
"""With more labels than this in one recording, they name no people."""


def cheapest_pairs(
    ours: Sequence[Name], theirs: Sequence[Name], cost: Callable[[Name | None, Name | None], int]
) -> list[tuple[Name | None, Name | None]]:
    """Whoever is left over on the longer side is paired with None."""
    from lap import lapjv

    if not (size := max(len(ours), len(theirs))):
        return []
    left, right = ([*names, *[None] * (size - len(names))] for names in (ours, theirs))
    _, partners, _ = lapjv(np.array([[cost(a, b) for b in right] for a in left], float))
    return [(name, right[partner]) for name, partner in zip(left, partners, strict=True)]


def closest_streams(
    said: Mapping[str, Sequence[str]], heard: Mapping[str, Sequence[str]]
) -> list[tuple[str | None, str | None]]:
    """The pairing of speakers with the fewest word edits between their words."""
    # As one character a word, each text is prepared once, not once for every rival.
    codes = Codes()
    ours, theirs = (
        {name: codes.of(words) for name, words in side.items()} for side in (said, heard)
    )
    return cheapest_pairs(
        list(said),
        list(heard),
        lambda a, b: Levenshtein.distance(ours.get(a or "", ""), theirs.get(b or "", "")),
    )
