"""Whether a Devanagari word spells an English one: metformin and मेटफॉर्मिन, ECG and ईसीजी.

The English word is cut into spelling groups, and each must give one of the sounds that the tables
allow it there, until both words are used up. Vowels count as much as consonants, since they alone
tell lactose from lactase and symptomatic from asymptomatic.
"""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache, partial

from medwer_engine.language.scripts.readings import (
    Reading,
    as_letters,
    as_word,
    native_endings,
    native_words,
)
from medwer_engine.language.scripts.sounds import fold, openings, word_sounds

# In characters. A longer word, in either script, matches nothing.
LONGEST_WORD = 64

# A hyphen that ends a word is a sign (O-), and so stays.
_UNSOUNDED = re.compile("-(?=.)|[.'’ \u0300-\u036f\u00ad\u200b-\u200d\u2010\u2011]")
_SYLLABLE = re.compile("(?!e[sd]?$)[aeiouy]+|[b-df-hj-np-tv-xz]le[sd]?$")

# First letter of a spelling group -> (the group, a sound of it, that sound's length, what
# must precede the group).
_Moves = dict[str, list[tuple[str, str, int, re.Pattern[str] | None]]]


class Script:
    """How one language writes English words."""

    def __init__(self, folder: str) -> None:
        self.as_word, self.as_letters = as_word(folder), as_letters(folder)
        self.native_words, self.native_endings = native_words(folder), native_endings(folder)
        self.hear = lru_cache(maxsize=1024)(partial(_Heard, self))

    def same_word(self, latin: str, native: str) -> bool:
        """Whether `native` is a way to write the English word or acronym `latin`."""
        if len(latin) > LONGEST_WORD or len(native) > LONGEST_WORD:
            return False
        return _cost(_letters(latin), self.hear(native)) is not None


class LatinIndex:
    """Finds which of many English words a Devanagari word spells."""

    def __init__(self, script: Script, words: Iterable[str]) -> None:
        self._script = script
        self._words: dict[str, list[str]] = {}
        for word in dict.fromkeys(words):
            if len(word) <= LONGEST_WORD:
                self._words.setdefault(_letters(word), []).append(word)
        # A trie, kept flat: each prefix of a word -> the letters that can follow it.
        self._next = following = {"": ""}
        for letters in self._words:
            prefix, last = letters, ""
            while prefix not in following:
                following[prefix] = last
                prefix, last = prefix[:-1], prefix[-1]
            following[prefix] += last

    def find(self, devanagari: str) -> list[str]:
        """The words for which `same_word` holds, the most regular spelling first."""
        if len(devanagari) > LONGEST_WORD:
            return []
        heard = self._script.hear(devanagari)
        candidates = heard.only
        if candidates is None:
            candidates = [*self._reach(heard.as_word), *self._reach(heard.as_letters)]
        ranked = {
            (cost, len(word), word)
            for letters in candidates
            if (cost := _cost(letters, heard)) is not None
            for word in self._words.get(letters, ())
        }
        return [word for _, _, word in sorted(ranked)]

    def _reach(self, lattice: "_Lattice") -> list[str]:
        """The words that could give these sounds if no rule looked at the letters ahead."""
        following = self._next
        pending = [("", 0)]
        seen = set(pending)
        while pending:
            prefix, place = pending.pop()
            moves = lattice[place]
            for letter in following[prefix]:
                for spelling, _, length, before in moves.get(letter, ()):
                    longer = prefix + spelling
                    if (
                        longer in following
                        and (state := (longer, place + length)) not in seen
                        and (before is None or before.search(prefix))
                    ):
                        seen.add(state)
                        pending.append(state)
        end = len(lattice.sounds)
        return [prefix for prefix, place in seen if place == end and prefix in self._words]


class _Lattice(dict[int, _Moves]):
    """For each place in a word's sounds, the spelling groups that could begin there."""

    def __init__(self, sounds: str, reading: Reading) -> None:
        self.sounds = sounds
        self.reading = reading

    def __missing__(self, place: int) -> _Moves:
        ahead = openings(self.sounds, place, self.reading.sound_prefixes)
        self[place] = moves = _moves(self.reading, ahead)
        return moves

    def cost(self, letters: str, allowance: int) -> int | None:
        """The fewest rare sounds with which `letters` give these sounds, within the allowance."""
        reached = {0: {0: 0}}  # letters read -> sounds read -> cost
        for start, letter in enumerate(letters):
            if not reached:
                return None
            for place, spent in reached.pop(start, {}).items():
                for spelling, sound, length, _ in self[place].get(letter, ()):
                    if not letters.startswith(spelling, start):
                        continue
                    cost = self.reading.sounds_at(letters, start, spelling).get(sound)
                    if cost is not None and spent + cost <= allowance:
                        ahead = reached.setdefault(start + len(spelling), {})
                        stop = place + length
                        ahead[stop] = min(spent + cost, ahead.get(stop, allowance))
        return reached.get(len(letters), {}).get(len(self.sounds))


@lru_cache(maxsize=4096)
def _moves(reading: Reading, ahead: tuple[tuple[str, int], ...]) -> _Moves:
    moves: _Moves = {}
    for sound, length in ahead:
        for spelling, before in reading.spellings_of.get(sound, ()):
            moves.setdefault(spelling[0], []).append((spelling, sound, length, before))
    return moves


class _Heard:
    """A Devanagari word, ready to be compared."""

    def __init__(self, script: Script, devanagari: str) -> None:
        folded = fold(devanagari)
        sounds = word_sounds(folded)
        # Where the tables settle the matter, the only English words that this one can be.
        is_open = sounds and not folded.endswith(script.native_endings)
        self.only = script.native_words.get(folded) if is_open else []
        self.as_word = _Lattice(sounds, script.as_word)
        self.as_letters = _Lattice(sounds, script.as_letters)


def _letters(latin: str) -> str:
    if latin.isascii() and latin.isalnum():
        return latin.lower()
    return _UNSOUNDED.sub("", unicodedata.normalize("NFKD", latin).casefold())


def _cost(letters: str, heard: _Heard) -> int | None:
    if heard.only is not None:
        return 0 if letters in heard.only else None
    if heard.as_letters.cost(letters, 0) is not None:
        return 0
    return heard.as_word.cost(letters, _rare_sounds_allowed(letters))


def _rare_sounds_allowed(letters: str) -> int:
    """A short word has too many neighbours for an unusual spelling to be trusted."""
    return min(len(_SYLLABLE.findall(letters)) // 2, 2)
