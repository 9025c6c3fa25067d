"""Which aligned words are given to the wrong speaker."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from medwer_engine.corpus.roles import Role, role_of
from medwer_engine.corpus.segment import Recording, offsets_of
from medwer_engine.findings.items import Misattributed
from medwer_engine.recordings.assignment import MOST_SPEAKERS, cheapest_pairs
from medwer_engine.recordings.cpwer import NOBODY
from medwer_engine.semantic import ERROR_KINDS, Alignment
from medwer_engine.tokens.kinds import FREE
from medwer_engine.tokens.text import Tokens

Numbers = NDArray[np.intp]


class Labels:
    """One side's speakers, numbered."""

    def __init__(self, rows: Sequence[Recording]) -> None:
        self.names = list(dict.fromkeys(t.speaker or NOBODY for turns in rows for t in turns))
        self._numbers = {name: number for number, name in enumerate(self.names)}

    @property
    def name_people(self) -> bool:
        return any(name != NOBODY for name in self.names) and len(self.names) <= MOST_SPEAKERS

    def roles(self) -> dict[str, Role]:
        return {name: role for name in self.names if (role := role_of(name, self.names))}

    def by_token(self, tokens: Tokens, turns: Recording) -> list[int]:
        numbers = [self._numbers[turn.speaker or NOBODY] for turn in turns]
        if len(set(numbers)) <= 1:
            return numbers[:1] * len(tokens)
        places = np.searchsorted(offsets_of(turns), [span[0] for span in tokens.spans], "right")
        return [numbers[place - 1] for place in places.tolist()]


class AlignedWords:
    """The tokens of one alignment that stand for each other, with their speakers."""

    def __init__(self, alignment: Alignment, said: Sequence[int], heard: Sequence[int]) -> None:
        ours: list[int] = []
        theirs: list[int] = []
        misheard: list[int] = []
        for kind, start, stop, first, last, _, _, _ in alignment.steps:
            if start < stop and first < last and kind != "free":
                ours += range(start, stop)
                theirs += range(first, last) if kind == "equal" else [first] * (stop - start)
                misheard += range(start, stop) if kind in ERROR_KINDS else ()
        kinds = np.frombuffer(alignment.ref.kinds.encode(), np.uint8)[ours]
        spoken = ~np.isin(kinds, list(FREE.encode()))
        self.ref: Numbers = np.array(ours, np.intp)[spoken]
        self.hyp: Numbers = np.array(theirs, np.intp)[spoken]
        self.words: Numbers = np.array(alignment.ref.weights, np.intp)[self.ref]
        self.said: Numbers = np.array(said, np.intp)[self.ref]
        self.heard: Numbers = np.array(heard, np.intp)[self.hyp]
        self.is_right = ~np.isin(self.ref, misheard)


class Attribution:
    """Anonymous labels are mapped to fit. Roles on both sides are taken at their word."""

    def __init__(self, said: Labels, heard: Labels, aligned: Sequence[AlignedWords]) -> None:
        self._said = said.names
        shared = np.zeros((len(said.names), len(heard.names)), int)
        for words in aligned:
            np.add.at(shared, (words.said, words.heard), words.words)
        self.fits = np.zeros(shared.shape, bool)
        """For each speaker and label, whether the best mapping joins them."""
        self._heard = list(heard.names)
        ours, theirs = said.roles(), heard.roles()
        for speaker, label in cheapest_pairs(
            range(len(said.names)),
            range(len(heard.names)),
            lambda a, b: 0 if a is None or b is None else -shared[a, b],
        ):
            if speaker is not None and label is not None:
                self.fits[speaker, label] = True
                if heard.names[label] not in theirs and heard.names[label] != said.names[speaker]:
                    self._heard[label] = f"{said.names[speaker]} ({heard.names[label]})"
        self._agrees = self.fits.copy()
        for speaker, name in enumerate(said.names):
            for label, other in enumerate(heard.names):
                if name in ours and other in theirs:
                    self._agrees[speaker, label] = ours[name] == theirs[other]
        half = shared.sum(axis=1) / 2
        is_wrong, cannot_fit = (
            (shared * ~one).sum(axis=1) > half for one in (self._agrees, self.fits)
        )
        fault = "merged" if cannot_fit.any() else "swapped"
        self._faults = [fault * bool(wrong) for wrong in is_wrong]

    def misattributed(self, words: AlignedWords) -> list[Misattributed]:
        """Only words that were heard right: the others have findings of their own."""
        chosen = ~self._agrees[words.said, words.heard] & words.is_right
        columns = (one[chosen].tolist() for one in (words.ref, words.hyp, words.said, words.heard))
        return [
            Misattributed(
                at, at + 1, other, self._said[said], self._heard[heard], self._faults[said]
            )
            for at, other, said, heard in zip(*columns, strict=True)
        ]

    def by_row(self, words: AlignedWords, firsts: Sequence[int]) -> list[tuple[int, int]]:
        """The wrongly attributed and all aligned words, for rows that start at these tokens."""
        rows, size = np.searchsorted(firsts, words.ref, "right") - 1, len(firsts) - 1
        wrong = words.words * ~self.fits[words.said, words.heard]
        sums = (np.bincount(rows, one, size).astype(int).tolist() for one in (wrong, words.words))
        return list(zip(*sums, strict=True))
