"""The phrase matcher against a scan that tries every span."""

import doctest
import pickle
import random
from itertools import combinations

import pytest

from medwer_engine.support import phrases
from medwer_engine.support.phrases import PhraseMatcher, index_of

# Words inside other words, an empty one, a lone surrogate, and characters beyond the BMP.
WORDS = ["a", "b", "ab", "aa", "", "\0", "दर्द", "\ud83d", "💊", "𝛃a"]


def every_occurrence(listed, words):
    spans = sorted(combinations(range(len(words) + 1), 2), key=lambda span: span[::-1])
    found = [(start, stop, " ".join(words[start:stop])) for start, stop in spans]
    return [match for match in found if match[2] in listed]


def leftmost_longest(listed, words):
    found, start = [], 0
    while start < len(words):
        stops = range(start + 1, len(words) + 1)
        stop = max((n for n in stops if " ".join(words[start:n]) in listed), default=0)
        if stop:
            found.append((start, stop, " ".join(words[start:stop])))
        start = max(stop, start + 1)
    return found


@pytest.mark.parametrize("seed", range(5))
def test_it_finds_what_a_naive_scan_finds(seed):
    draw = random.Random(seed)
    for _ in range(200):
        known = draw.sample(WORDS, draw.randint(1, 4))

        def phrase(longest, words=known):
            return " ".join(draw.choices(words, k=draw.randint(1, longest)))

        listed = {phrase(4): None for _ in range(draw.randrange(9))}
        matcher = PhraseMatcher(listed)
        words = draw.choices([*known, *known, "other"], k=draw.randrange(14))
        assert matcher.find(words) == leftmost_longest(listed, words)
        assert matcher.find(words, index_of(words)) == leftmost_longest(listed, words)
        assert matcher.find_all(words) == every_occurrence(listed, words)
        items = [phrase(2) for _ in range(draw.randrange(8))]
        assert matcher.find_all(items) == every_occurrence(listed, items)


@pytest.mark.parametrize("size", [1, 7, 8, 9, 27, 28, 1000, 1001])
def test_each_word_of_a_list_of_any_size_is_told_apart(size):
    words = list(map(str, range(size)))
    assert PhraseMatcher(words).find(words) == [(n, n + 1, str(n)) for n in range(size)]


def test_a_phrase_inside_the_start_of_a_longer_one_is_found():
    matcher = PhraseMatcher(["acute chest pain syndrome", "chest"])
    assert matcher.find(["acute", "chest", "pain"]) == [(1, 2, "chest")]


@pytest.mark.parametrize("listed", [[], ["chest pain", "💊"]])
def test_it_can_be_sent_to_a_worker(listed):
    words = ["💊", "", "chest", "pain"]
    sent = pickle.loads(pickle.dumps(PhraseMatcher(listed)))
    assert sent.find(words) == leftmost_longest(listed, words)


def test_its_example_runs():
    assert doctest.testmod(phrases) == (0, 1)
