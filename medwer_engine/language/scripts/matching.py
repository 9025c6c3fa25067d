"""Whether a word in an Indian script spells an English one: metformin and मेटफॉर्मिन, ECG and ईसीजी.

The English word is cut into spelling groups, and each must give one of the sounds that the tables
allow it there, until both words are used up. Vowels count as much as consonants, since they alone
tell lactose from lactase and symptomatic from asymptomatic. Every script is first
moved to Devanagari, in which the tables are written.
"""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache, partial

from medwer_engine.language.endings import Endings
from medwer_engine.language.grammar import grammar_of
from medwer_engine.language.scripts.readings import (
    Reading,
    as_letters,
    as_word,
    native_endings,
    native_words,
)
from medwer_engine.language.scripts.sounds import (
    READINGS,
    fold,
    in_devanagari,
    openings,
    word_sounds,
)
from medwer_engine.language.spelling import Rewrites, visible
from medwer_engine.language.tables import lines

# In characters. A longer word, in either script, matches nothing.
LONGEST_WORD = 64
_SHORTEST_INFLECTED = 6
_SHORTEST_UNMARKED = 7
_SHORTEST_ACRONYM = 3

# A hyphen that ends a word is a sign (O-), and so stays.
_UNSOUNDED = re.compile("-(?=.)|[.'’ \u0300-\u036f\u00ad\u200b-\u200d\u2010\u2011]")
_SYLLABLE = re.compile("(?!e[sd]?$)[aeiouy]+|[b-df-hj-np-tv-xz]le[sd]?$")

# First letter of a spelling group -> (the group, a sound of it, that sound's length, what
# must precede the group).
_Moves = dict[str, list[tuple[str, str, int, re.Pattern[str] | None]]]


class Script:
    """How one language writes English words."""

    def __init__(
        self,
        folders: Sequence[str],
        own_words: Iterable[str],
        endings: Endings,
        respell: Callable[[str], str],
    ) -> None:
        self.as_word, self.as_letters = as_word(), as_letters()
        self._endings, self._respell = endings, respell
        self.looks_borrowed = re.compile(grammar_of(folders[-1]).borrowed).search
        self._folds = Rewrites("script_folds", folders)
        self.ways = READINGS | {
            line.left: tuple(sound.strip("-") for sound in line.items)
            for line in lines("script_readings", folders)
        }
        own: dict[str, list[str]] = {word: [] for word in own_words if not word.isascii()}
        self.native_words = {
            fold(word): english for word, english in (own | native_words(folders)).items()
        }
        self.native_endings = tuple(map(fold, native_endings(folders)))
        self.hear = lru_cache(maxsize=1024)(partial(_Heard, self))

    def sounds(self, native: str) -> str:
        # In lower case, a Latin letter of the word's own cannot pass for a fold's mark.
        return word_sounds(fold(self._folds.apply(in_devanagari(visible(native).lower()))))

    def spells_out(self, latin: str, native: str) -> bool:
        """Whether `native` names the letters of an acronym."""
        is_long = len(latin) >= _SHORTEST_ACRONYM
        return is_long and self.hear(native).as_letters.cost(_letters(latin), 0) is not None

    def bases(self, native: str) -> list[str]:
        """What a word may be without its case endings, the longest first."""
        cuts = self._endings.cuts(self._respell(native))
        return sorted({cut.base for cut in cuts}, key=lambda base: (-len(base), base))

    def same_word(self, latin: str, native: str) -> bool:
        """Whether `native` is a way to write the English word or acronym `latin`."""
        if len(latin) > LONGEST_WORD or len(native) > LONGEST_WORD:
            return False
        return _cost(_letters(latin), self.hear(native)) is not None


class LatinIndex:
    """Finds which of many English words a word in the script spells."""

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

    def find(self, native: str) -> list[str]:
        """The words that it spells, or else spells with a case ending."""
        if len(native) > LONGEST_WORD:
            return []
        script = self._script
        if script.hear(native).only is not None:
            return self.spelt_by(native)
        for form in (native, *script.bases(native)):
            # A short word is too easily found in some native one, or in its start.
            shortest = 0 if script.looks_borrowed(form) else _SHORTEST_UNMARKED
            shortest = shortest if form == native else max(shortest, _SHORTEST_INFLECTED)
            found = self.spelt_by(form)
            if found := [
                one for one in found if len(one) >= shortest or script.spells_out(one, form)
            ]:
                return found
        return []

    def spelt_by(self, native: str) -> list[str]:
        """The words for which `same_word` holds, the most regular spelling first."""
        heard = self._script.hear(native)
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

    def __init__(self, sounds: str, reading: Reading, ways: dict[str, tuple[str, ...]]) -> None:
        self.sounds, self.ways = sounds, ways
        self.reading = reading

    def __missing__(self, place: int) -> _Moves:
        ahead = openings(self.sounds, place, self.reading.sound_prefixes, self.ways)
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
    """A word, ready to be compared."""

    def __init__(self, script: Script, native: str) -> None:
        folded, sounds = fold(native), script.sounds(native)
        # Where the tables settle the matter, the only English words that this one can be.
        is_open = sounds and not folded.endswith(script.native_endings)
        self.only = script.native_words.get(folded) if is_open else []
        self.as_word = _Lattice(sounds, script.as_word, script.ways)
        self.as_letters = _Lattice(sounds, script.as_letters, script.ways)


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
