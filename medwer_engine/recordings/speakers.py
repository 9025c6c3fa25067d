"""Who said what: the best mapping of a recogniser's labels to speakers, cpWER and WDER."""

import re
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Levenshtein

from medwer_engine.corpus.segment import Recording, Segment, offsets_of
from medwer_engine.corpus.speakers import Role, role_of
from medwer_engine.findings.pair import Misattributed
from medwer_engine.recordings.rows import JoinedRows, Piece, RowMap
from medwer_engine.semantic import ERROR_KINDS, Alignment
from medwer_engine.support.codes import Codes
from medwer_engine.tokens.kinds import FREE
from medwer_engine.tokens.tokenizer import Tokens

_Name = TypeVar("_Name")
_Numbers = NDArray[np.intp]

MOST_SPEAKERS = 200
"""With more labels than this in one recording, they name no people."""
_NOBODY = "?"
"""The label of a turn that has none, among turns that do."""
# The normaliser would join the words on either side of a tag.
_TAG = re.compile(r"</?\w+/?>")


def _assign(
    ours: Sequence[_Name],
    theirs: Sequence[_Name],
    cost: Callable[[_Name | None, _Name | None], int],
) -> list[tuple[_Name | None, _Name | None]]:
    """The cheapest one-to-one pairing. Whoever is left over is paired with None."""
    from lap import lapjv  # Trying every order explodes with many speakers.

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
    return _assign(
        list(said),
        list(heard),
        lambda a, b: Levenshtein.distance(ours.get(a or "", ""), theirs.get(b or "", "")),
    )


class Streams:
    """Each speaker's normalised words in order, given each row's turns."""

    def __init__(self, rows: Sequence[Recording], normalise: Callable[[str], list[str]]) -> None:
        self.words: dict[str, list[str]] = defaultdict(list)
        self.pieces: dict[str, list[Piece]] = defaultdict(list)
        self.sizes = [0] * len(rows)
        for row, turns in enumerate(rows):
            for turn in turns:
                name, words = turn.speaker or _NOBODY, normalise(_TAG.sub(" ", turn.text))
                if words:
                    self.words[name] += words
                    self.pieces[name].append((row, self.sizes[row], self.sizes[row] + len(words)))
                    self.sizes[row] += len(words)


def cp_errors(said: Streams, heard: Streams) -> list[int]:
    """Each row's cpWER errors, as meeteval counts them. An extra speaker's go to the first row."""
    errors = [0] * len(said.sizes)
    for name, label in closest_streams(said.words, heard.words):
        theirs = heard.words[label] if label else []
        if name is None:
            errors[0] += len(theirs)
            continue
        rows = RowMap(said.pieces[name])
        for edit in Levenshtein.editops(said.words[name], theirs, score_hint=64).as_list():
            errors[rows.row_of_edit(edit)] += 1
    return errors


class SpeakerLabels:
    """One side's speakers, numbered."""

    def __init__(self, rows: Sequence[Recording]) -> None:
        self.names = list(dict.fromkeys(t.speaker or _NOBODY for turns in rows for t in turns))
        self._numbers = {name: number for number, name in enumerate(self.names)}

    @property
    def name_people(self) -> bool:
        """Whether there are labels, and few enough to be people."""
        return any(name != _NOBODY for name in self.names) and len(self.names) <= MOST_SPEAKERS

    def roles(self) -> dict[str, Role]:
        """The role of each speaker whose name tells it."""
        return {name: role for name in self.names if (role := role_of(name, self.names))}

    def by_token(self, side: JoinedRows, turns: Sequence[Recording]) -> list[int]:
        """The number of each joined token's speaker, given each row's turns."""
        rows = list(map(self._in_row, side.rows, turns))
        return [n for row, start, stop in side.token_map.pieces for n in rows[row][start:stop]]

    def _in_row(self, tokens: Tokens, turns: Recording) -> list[int]:
        if not tokens:
            return []
        numbers = [self._numbers[turn.speaker or _NOBODY] for turn in turns or [Segment("")]]
        if len(set(numbers)) == 1:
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
        self.ref: _Numbers = np.array(ours, np.intp)[spoken]
        self.hyp: _Numbers = np.array(theirs, np.intp)[spoken]
        self.words: _Numbers = np.array(alignment.ref.weights, np.intp)[self.ref]
        self.said: _Numbers = np.array(said, np.intp)[self.ref]
        self.heard: _Numbers = np.array(heard, np.intp)[self.hyp]
        self.is_right = ~np.isin(self.ref, misheard)


class Attribution:
    """Whose words each label has. Anonymous labels are mapped to fit; roles count as given."""

    def __init__(
        self, said: SpeakerLabels, heard: SpeakerLabels, aligned: Sequence[AlignedWords]
    ) -> None:
        self._said = said.names
        shared = np.zeros((len(said.names), len(heard.names)), int)
        for words in aligned:
            np.add.at(shared, (words.said, words.heard), words.words)
        self._fits = np.zeros(shared.shape, bool)
        """For each speaker and label, whether the best mapping joins them."""
        self._heard = list(heard.names)
        self._labels = [""] * len(heard.names)
        """The recogniser's own, where `_heard` has a speaker's name in its place."""
        ours, theirs = said.roles(), heard.roles()
        for speaker, label in _assign(
            range(len(said.names)),
            range(len(heard.names)),
            lambda a, b: 0 if a is None or b is None else -shared[a, b],
        ):
            if speaker is not None and label is not None:
                self._fits[speaker, label] = True
                if heard.names[label] not in theirs and heard.names[label] != said.names[speaker]:
                    self._heard[label], self._labels[label] = (
                        said.names[speaker],
                        heard.names[label],
                    )
        self._agrees = self._fits.copy()
        for speaker, name in enumerate(said.names):
            for label, other in enumerate(heard.names):
                if name in ours and other in theirs:
                    self._agrees[speaker, label] = ours[name] == theirs[other]
        half = shared.sum(axis=1) / 2
        is_wrong = (shared * ~self._agrees).sum(axis=1) > half
        fault = "merged" if ((shared * ~self._fits).sum(axis=1) > half).any() else "swapped"
        self._faults = [fault if wrong else "" for wrong in is_wrong]

    def misattributed(self, words: AlignedWords) -> list[Misattributed]:
        """The words with the wrong speaker, if heard right: others have findings of their own."""
        chosen = ~self._agrees[words.said, words.heard] & words.is_right
        columns = np.array([words.ref, words.hyp, words.said, words.heard])[:, chosen].tolist()
        return [
            Misattributed(
                at,
                at + 1,
                other,
                self._said[said],
                self._heard[heard],
                self._faults[said],
                self._labels[heard],
            )
            for at, other, said, heard in zip(*columns, strict=True)
        ]

    def wder_counts(self, words: AlignedWords, rows: RowMap) -> list[tuple[int, int]]:
        """For each row, how many words have the wrong speaker, and how many are aligned."""
        wrong = rows.totals(words.ref, words.words * ~self._fits[words.said, words.heard])
        return list(zip(wrong, rows.totals(words.ref, words.words), strict=True))
