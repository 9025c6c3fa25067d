"""Finds listed phrases among the words of a text, with an Aho-Corasick automaton."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from itertools import accumulate, chain, compress, count, product, repeat
from math import cbrt
from operator import add, itemgetter

import ahocorasick

Found = tuple[int, int, str]
"""Words [start, stop), and the phrase that they make."""
Index = dict[str, list[int]]
"""Where each word of a text stands."""

# The automaton tries a node's children one by one, so it is slow with a letter for each word, and
# slow to build on the words' own letters. So each word is three letters from three small
# alphabets. These share no letter, so a match starts and ends with a word.
_WIDTH = 3


def index_of(words: Iterable[str]) -> Index:
    """The index of a text's words."""
    index: Index = defaultdict(list)
    for at, word in enumerate(words):
        index[word].append(at)
    return index


class PhraseMatcher:
    """Takes phrases with one space between their words.

    >>> PhraseMatcher(["chest", "chest pain", "pain relief"]).find(["chest", "pain", "relief"])
    [(0, 2, 'chest pain')]
    """

    def __init__(self, phrases: Collection[str]) -> None:
        split = [phrase.split(" ") for phrase in phrases] or [[""]]
        words = dict.fromkeys([own[0] for own in split])
        self.first_words = len(words)
        """How many of `words` start a phrase. They come first."""
        words.update(dict.fromkeys(chain.from_iterable(split)))
        size = int(cbrt(len(words))) + 1
        alphabets = (map(chr, range(1 + n * size, 1 + (n + 1) * size)) for n in range(_WIDTH))
        self._letters = dict(zip(words, map("".join, product(*alphabets)), strict=False))
        self.words = list(words)
        """Those that the phrases are made of."""
        self._automaton = ahocorasick.Automaton()
        for phrase, own in zip(phrases, split, strict=False):
            self._automaton.add_word("".join(itemgetter(*own)(self._letters)), phrase)
        self._automaton.make_automaton()

    def find(self, words: Sequence[str], index: Index | None = None) -> list[Found]:
        """The phrases in order, without overlaps: the leftmost wins, then the longest.

        The `index` of the words saves time where many matchers search one text.
        """
        matches = self._occurrences(words, index)
        if len(matches) < 2:
            return matches
        # Not `iter_long`, which can miss a phrase that lies inside the start of a longer one.
        found: list[Found] = []
        for match in sorted(matches, key=lambda match: (match[0], -match[1])):
            if not found or found[-1][1] <= match[0]:
                found.append(match)
        return found

    def find_all(self, words: Sequence[str]) -> list[Found]:
        """Every occurrence, in the order of their ends, and the longest first.

        An item with spaces stands for its words, and a phrase takes all of them or none.
        """
        if " " not in "".join(words):
            return self._occurrences(words)
        if not (matches := self._occurrences(" ".join(words).split(" "))):
            return matches
        spaces = accumulate(map(str.count, words, repeat(" ")), initial=0)
        edges = dict(zip(map(add, spaces, count()), count(), strict=False))
        return [
            (edges[start], edges[stop], phrase)
            for start, stop, phrase in matches
            if start in edges and stop in edges
        ]

    def _occurrences(self, words: Sequence[str], index: Index | None = None) -> list[Found]:
        # Most words are in no phrase. They are left out, and a match across them is dropped.
        places: Iterable[int]
        if index is None:
            letters = list(map(self._letters.get, words))
            text, places = "".join(filter(None, letters)), compress(count(), letters)
        else:
            places = sorted(
                chain.from_iterable(map(index.__getitem__, index.keys() & self._letters))
            )
            text = "".join([self._letters[words[at]] for at in places])
        # An automaton without phrases refuses to search.
        if not (text and self._automaton and (matches := list(self._automaton.iter(text)))):
            return []
        places = list(places)
        found = []
        for end, phrase in matches:
            last, spaces = end // _WIDTH, phrase.count(" ")
            start = places[last - spaces]
            if start + spaces == places[last]:
                found.append((start, start + spaces + 1, phrase))
        return found
