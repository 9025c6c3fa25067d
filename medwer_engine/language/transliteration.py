"""Transliteration: whether a word in an Indian script spells an English one, as मेटफॉर्मिन does.

The English word is cut into spelling groups, and each must give one of the sounds that the tables
allow it there, until both words are used up. Vowels count as much as consonants, since they alone
tell lactose from lactase and symptomatic from asymptomatic. Every script is first
moved to Devanagari, in which the tables are written.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Sequence
from functools import cache, lru_cache, partial
from typing import NamedTuple

from medwer_engine.language.grammar import grammar_of
from medwer_engine.language.morphology import Endings
from medwer_engine.language.spelling import Rewrites, visible
from medwer_engine.language.tables import lines, tsv_rows
from medwer_engine.support.memo import Memo

Alternatives = dict[str, tuple[str, ...]]

# Sounds that the spelling leaves open get a mark of their own, with each way to read it.
_INHERENT, _Y_GLIDE, _W_GLIDE, _NASAL, _ANY_I, _ANY_U = "aywmiu"
AMBIGUOUS_SOUNDS: Alternatives = {
    _INHERENT: ("अ", ""),
    _Y_GLIDE: ("य", ""),
    _W_GLIDE: ("व", ""),
    _NASAL: ("न", "म"),
    _ANY_I: ("इ", "ई"),
    _ANY_U: ("उ", "ऊ"),
}

_UNWRITTEN = "\u093c\u200b\u200c\u200d\u00ad\u2060\ufeff.\u0970- "
_FOLD = str.maketrans("ँ", "ं", _UNWRITTEN)
_VOWEL_SIGNS = str.maketrans(
    dict(zip("ािीुूेैोौॉॅॆॊऍऎऒॲणङञषळ", "आइईउऊएऐओऔऑऐएओऐएओऐनननशल", strict=True))
    | {"ृ": "रइ", "ऋ": "रइ", "्": "", "ः": "ह"}
)

# Keyboards without ऑ leave it in two pieces.
_PIECEMEAL = (("ाॅ", "ॉ"), ("आॅ", "ऑ"), ("अॉ", "ऑ"))

# Unicode lays out all these scripts alike.
_TO_DEVANAGARI = {point: 0x0900 + point % 0x80 for point in range(0x0980, 0x0D80)}

_WORD = re.compile("[\u0901-\u094d\u0972A-Z]+")
_BARE_CONSONANT = re.compile("([क-ह])(?![ा-्A-Z])(?=.)")
_DOUBLED = re.compile(r"([क-ह])\1|ं(?=[ंनम])|च(?=छ)|[टत](?=थ)")
_MARKS = (
    # Hindi sounds the inherent vowel of a word's first and last syllables.
    (re.compile(f"(?<=^.){_INHERENT}|{_INHERENT}(?=.$)"), "अ"),
    # इंटर is "inter" inside a word too, never "intra".
    (re.compile(f"(?<=[कगटडतदपफब]){_INHERENT}(?=र[अ{_INHERENT}])"), "अ"),
    (re.compile("(?<=[इईएऐओ])य(?=.)|(?<=आ)य(?=[इई])"), _Y_GLIDE),
    (re.compile(f"(?<=[उऊ])व(?=[{_INHERENT}अआइईए])"), _W_GLIDE),
    (re.compile("ं(?=[पफबभवस]|$)"), _NASAL),
    (re.compile("ं"), "न"),
)
_SYLLABLE = re.compile(f"[अआइईउऊएऐओऔऑA-Z{_INHERENT}]")
_ANY_LENGTH = str.maketrans("इईउऊ", 2 * _ANY_I + 2 * _ANY_U)


def in_devanagari(word: str) -> str:
    """A word of any Indian script, letter for letter in Devanagari."""
    return unicodedata.normalize("NFC", word).translate(_TO_DEVANAGARI)


def fold(word: str) -> str:
    """The word without nukta, joiners and abbreviation dots, and with bindi for chandrabindu."""
    word = unicodedata.normalize("NFD", word).translate(_FOLD)
    for pieces, whole in _PIECEMEAL:
        word = word.replace(pieces, whole)
    return word


def plain_sounds(written: str) -> str:
    """Sounds as the tables write them, with no inherent vowels."""
    return fold(written).translate(_VOWEL_SIGNS)


def word_sounds(folded: str) -> str:
    """A folded word as bare consonants and full vowels, one letter each, with open sounds marked.

    A language's folds may put a capital Latin letter for a vowel that can be read in several ways.
    A word with any other letter that is not Devanagari has no sounds.
    """
    if not _WORD.fullmatch(folded):
        return ""
    sounds = _BARE_CONSONANT.sub(rf"\1{_INHERENT}", folded).translate(_VOWEL_SIGNS)
    sounds = _DOUBLED.sub(r"\1", sounds)
    for pattern, mark in _MARKS:
        sounds = pattern.sub(mark, sounds)
    # Length tells फिट from फीट, but longer words and final vowels are written either way.
    if len(_SYLLABLE.findall(sounds)) > 1:
        return sounds.translate(_ANY_LENGTH)
    return sounds[:-1] + sounds[-1:].translate(_ANY_LENGTH)


def openings(
    sounds: str, start: int, prefixes: Container[str], alternatives: Alternatives
) -> tuple[tuple[str, int], ...]:
    """Each of `prefixes` that can be read at `start`, with the length it takes up."""
    found = [("", 0)]
    heads = [""]
    for stop in range(start, len(sounds)):
        readings = alternatives.get(sounds[stop]) or sounds[stop]
        heads = [head + sound for head in heads for sound in readings if head + sound in prefixes]
        if not heads:
            break
        found += [(head, stop + 1 - start) for head in heads]
    return tuple(found)


_CONSONANT_CLASSES = {
    "k": "कखkq",
    "g": "गघg",
    "c": "चछc",
    "j": "जझjz",
    "t": "टठतथt",
    "d": "डढदधd",
    "p": "पफpf",
    "b": "बभb",
    "n": "ङञणनमंँnm",
    "r": "रऋृr",
    "l": "लळl",
    "s": "शषसs",
    "ks": "x",
}
_CONSONANTS = {letter: name for name, letters in _CONSONANT_CLASSES.items() for letter in letters}
_LOOSE_LETTERS = str.maketrans("खघछझठढथधफभशषणळवीूैौॉॅॆॊईऊऐऔऑऎऒ", "कगचजटडतदपबससनलबिुेोोेेोइउएओओएओ", "़्ंँ")
_REPEATS = re.compile(r"(.)\1+")


def phonetic_key(text: str) -> str:
    """The classes of a text's consonants, in any script, which all a word's spellings share."""
    letters = unicodedata.normalize("NFD", in_devanagari(text))
    return _REPEATS.sub(r"\1", "".join([_CONSONANTS.get(letter, "") for letter in letters]))


def loose_spelling(word: str) -> str:
    """A word without what writers often get wrong: vowel length, breath, nasals and doubling."""
    letters = unicodedata.normalize("NFD", in_devanagari(word))
    return _REPEATS.sub(r"\1", letters.translate(_LOOSE_LETTERS))


_NEUTRAL_LETTERS = str.maketrans("ीूईऊॅॆऍऎॲॊऒशषं", "िुइउेेएएएोओससन", "़्")
# Only in Devanagari are these no diphthongs.
_OPEN_VOWELS = str.maketrans("ैऐौऔ", "ेएोओ")
_GLIDE = re.compile("(?<=[ािुेो])(यि|य(?=[क-ह]))|(?<=ि)य(?=ा)")


def loan_spellings(word: str) -> set[str]:
    """A word without what varies in writing English. Other vowels tell native words apart."""
    letters = fold(in_devanagari(word.translate(_OPEN_VOWELS)).replace("्या", "े"))
    letters = _REPEATS.sub(r"\1", _GLIDE.sub("इ", letters.translate(_NEUTRAL_LETTERS)))
    return {letters.replace("ॉ", sign).replace("ऑ", full) for sign, full in ("ोओ", "ाआ")}


_SHARED = "indic"
_LETTER_CLASSES = str.maketrans({"V": "[aeiouy]", "C": "[b-df-hj-np-tv-xz]"})

# In characters. A longer word, in either script, matches nothing.
LONGEST_WORD = 64
_SHORTEST_ACRONYM = 3
_MOST_ACRONYMS = 32

# A hyphen that ends a word is a sign (O-), and so stays.
_UNSOUNDED = re.compile("-(?=.)|[.'’ \u0300-\u036f\u00ad\u200b-\u200d\u2010\u2011]")
_ENGLISH_SYLLABLE = re.compile("(?!e[sd]?$)[aeiouy]+|[b-df-hj-np-tv-xz]le[sd]?$")

_KEPT_STEPS = 10_000
_Reached = tuple[frozenset[str], ...]
"""The prefixes of English words that give the sounds up to a place, and up to the next few."""


class _Moves:
    """The spelling groups that could give the sounds ahead. Equal sounds share one of these."""

    def __init__(self, model: "LetterToSound", ahead: tuple[tuple[str, int], ...]) -> None:
        self.by_letter: dict[str, list[tuple[str, str, int, re.Pattern[str] | None]]] = {}
        """By a group's first letter: the group, its sound, that one's length, what must precede."""
        for sound, length in ahead:
            for spelling, before in model.spellings_of.get(sound, ()):
                self.by_letter.setdefault(spelling[0], []).append((spelling, sound, length, before))


_moves = lru_cache(maxsize=4096)(_Moves)


class SoundRule(NamedTuple):
    """The sounds of a spelling group between certain letters, each with its cost."""

    before: re.Pattern[str] | None
    after: re.Pattern[str] | None
    sounds: dict[str, int]

    def fits(self, word: str, start: int, stop: int) -> bool:
        """Whether the letters around word[start:stop] are those that the rule asks for."""
        return bool(
            (self.after is None or self.after.match(word, stop))
            and (self.before is None or self.before.search(word, 0, start))
        )


class LetterToSound:
    """One way to read Latin letters aloud: as a word, or letter by letter."""

    def __init__(self, rules: dict[str, list[SoundRule]]) -> None:
        self.rules = rules
        self.spellings_of: dict[str, list[tuple[str, re.Pattern[str] | None]]] = {}
        for spelling, own in rules.items():
            for sound in dict.fromkeys(sound for row in own for sound in row.sounds):
                before = _any_before([row for row in own if sound in row.sounds])
                self.spellings_of.setdefault(sound, []).append((spelling, before))
        self.sound_prefixes = frozenset(
            sound[:stop] for sound in self.spellings_of for stop in range(len(sound) + 1)
        )

    def sounds_at(self, word: str, start: int, spelling: str) -> dict[str, int]:
        """The sounds that `spelling` may have at this place in the word, with their costs."""
        for rule in self.rules[spelling]:
            if rule.fits(word, start, start + len(spelling)):
                return rule.sounds
        return {}


@cache
def word_rules() -> LetterToSound:
    """How Latin letters sound when read as a word."""
    rules: dict[str, list[SoundRule]] = {}
    for spellings, before, after, usual, rare in tsv_rows(_SHARED, "script_spellings.tsv", 5):
        rule = SoundRule(
            re.compile(f"(?:{before.translate(_LETTER_CLASSES)})$") if before else None,
            re.compile(after.translate(_LETTER_CLASSES)) if after else None,
            _sounds(rare, cost=1) | _sounds(usual, cost=0),
        )
        for spelling in spellings.split():
            rules.setdefault(spelling, []).append(rule)
    return LetterToSound(rules)


@cache
def acronym_rules() -> LetterToSound:
    """How Latin letters sound when named one by one: ECG and ईसीजी."""
    table = tsv_rows(_SHARED, "script_letters.tsv", 2)
    rules = {letter: [SoundRule(None, None, _sounds(names, cost=0))] for letter, names in table}
    return LetterToSound(rules)


def _any_before(rules: list[SoundRule]) -> re.Pattern[str] | None:
    """What must precede a spelling for any of these rules to fit; None if anything may."""
    patterns = [rule.before.pattern for rule in rules if rule.before]
    return re.compile("|".join(patterns)) if len(patterns) == len(rules) else None


def _sounds(cell: str, cost: int) -> dict[str, int]:
    return {"" if sound == "-" else plain_sounds(sound): cost for sound in cell.split()}


class Transliterator:
    """How one language writes English words."""

    def __init__(
        self,
        folders: Sequence[str],
        own_words: Iterable[str],
        endings: Endings,
        respell: Callable[[str], str],
    ) -> None:
        self._endings, self._respell = endings, respell
        self.looks_borrowed = re.compile(grammar_of(folders[-1]).borrowed).search
        self._folds = Rewrites("script_folds", folders)
        self.alternatives = AMBIGUOUS_SOUNDS | {
            line.left: tuple(sound.strip("-") for sound in line.items)
            for line in lines("script_readings", folders)
        }
        own: dict[str, list[str]] = {word: [] for word in own_words if not word.isascii()}
        inflections = []
        for folder in folders:
            for word, english in tsv_rows(folder, "script_native.tsv", 2):
                own[word] = english.split()
            inflections += [ending for (ending,) in tsv_rows(folder, "script_endings.tsv", 1)]
        self.native_endings = tuple(map(fold, inflections))
        """Inflections that no English word ends in."""
        self.native_words = {fold(word): english for word, english in own.items()}
        """Each common native word, with the only English words that it may stand for."""
        self.pronounce = lru_cache(maxsize=1024)(partial(_Pronunciation, self))

    def sounds(self, native: str) -> str:
        """The sounds of a word in the language's script."""
        # In lower case, a Latin letter of the word's own cannot pass for a fold's mark.
        return word_sounds(fold(self._folds.apply(in_devanagari(visible(native).lower()))))

    def spells_out(self, latin: str, native: str) -> bool:
        """Whether `native` names the letters of an acronym."""
        is_long = len(latin) >= _SHORTEST_ACRONYM
        return is_long and self.pronounce(native).as_letters.cost(_letters(latin), 0) is not None

    def acronyms(self, native: str) -> set[str]:
        """Each run of three letters or more whose names give this word."""
        spoken = self.pronounce(native)
        if spoken.only is not None or len(native) > LONGEST_WORD:
            return set()
        lattice = spoken.as_letters
        reached: defaultdict[int, set[str]] = defaultdict(set, {0: {""}})
        for place in range(len(lattice.sounds)):
            for letter, moves in lattice[place].by_letter.items() if reached[place] else ():
                for _, _, length, _ in moves:
                    known = sorted(reached[place])[:_MOST_ACRONYMS]
                    reached[place + length].update(letters + letter for letters in known)
        found = reached[len(lattice.sounds)]
        return {letters for letters in found if len(letters) >= _SHORTEST_ACRONYM}

    def bases(self, native: str) -> list[str]:
        """What a word may be without its case endings, the longest first."""
        cuts = self._endings.cuts(self._respell(native))
        return sorted({cut.base for cut in cuts}, key=lambda base: (-len(base), base))

    def same_word(self, latin: str, native: str) -> bool:
        """Whether `native` is a way to write the English word or acronym `latin`."""
        if len(latin) > LONGEST_WORD or len(native) > LONGEST_WORD:
            return False
        return self.pronounce(native).cost(_letters(latin)) is not None


class LatinIndex:
    """Finds which of many English words a word in the script spells."""

    def __init__(self, transliterator: Transliterator, words: Iterable[str]) -> None:
        self._transliterator = transliterator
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
        self._steps = Memo(self._step, _KEPT_STEPS)
        """Words that start alike share their first steps, which cost the most."""

    def spelt_by(self, native: str) -> list[str]:
        """The words for which `same_word` holds, the most regular spelling first."""
        spoken = self._transliterator.pronounce(native)
        candidates = spoken.only
        if candidates is None:
            candidates = [*self._candidates(spoken.as_word), *self._candidates(spoken.as_letters)]
        ranked = {
            (cost, len(word), word)
            for letters in candidates
            if (cost := spoken.cost(letters)) is not None
            for word in self._words.get(letters, ())
        }
        return [word for _, _, word in sorted(ranked)]

    def _candidates(self, lattice: "_Lattice") -> list[str]:
        """The words that could give these sounds if no rule looked at the letters ahead."""
        reached: _Reached = (frozenset([""]),)
        for place in range(len(lattice.sounds) + 1):
            if not reached:
                return []
            words, reached = self._steps[reached, lattice[place]]
        return words

    def _step(self, start: tuple[_Reached, _Moves]) -> tuple[list[str], _Reached]:
        """The words that end at one place, and what is reached from the next place on."""
        (known, moves), following = start, self._next
        reached = defaultdict(set, enumerate(map(set, known)))
        pending = list(known[0])
        for prefix in pending:
            for letter in following[prefix]:
                for spelling, _, length, before in moves.by_letter.get(letter, ()):
                    longer = prefix + spelling
                    if (
                        longer in following
                        and longer not in reached[length]
                        and (before is None or before.search(prefix))
                    ):
                        reached[length].add(longer)
                        if not length:  # Silent letters lead on from this same place.
                            pending.append(longer)
        farthest = max((length for length in reached if reached[length]), default=0)
        return [*filter(self._words.__contains__, pending)], tuple(
            frozenset(reached[n + 1]) for n in range(farthest)
        )


class _Lattice(dict[int, _Moves]):
    """For each place in a word's sounds, the spelling groups that could begin there."""

    def __init__(self, sounds: str, model: LetterToSound, alternatives: Alternatives) -> None:
        self.sounds, self.model, self.alternatives = sounds, model, alternatives

    def __missing__(self, place: int) -> _Moves:
        ahead = openings(self.sounds, place, self.model.sound_prefixes, self.alternatives)
        self[place] = moves = _moves(self.model, ahead)
        return moves

    def cost(self, letters: str, allowance: int) -> int | None:
        """The fewest rare sounds with which `letters` give these sounds, within the allowance."""
        reached = {0: {0: 0}}  # letters read -> sounds read -> cost
        for start, letter in enumerate(letters):
            if not reached:
                return None
            for place, spent in reached.pop(start, {}).items():
                for spelling, sound, length, _ in self[place].by_letter.get(letter, ()):
                    if not letters.startswith(spelling, start):
                        continue
                    cost = self.model.sounds_at(letters, start, spelling).get(sound)
                    if cost is not None and spent + cost <= allowance:
                        ahead = reached.setdefault(start + len(spelling), {})
                        stop = place + length
                        ahead[stop] = min(spent + cost, ahead.get(stop, allowance))
        return reached.get(len(letters), {}).get(len(self.sounds))


class _Pronunciation:
    """A native word's sounds, ready to be compared."""

    def __init__(self, transliterator: Transliterator, native: str) -> None:
        folded, sounds = fold(native), transliterator.sounds(native)
        # Where the tables settle the matter, the only English words that this one can be.
        is_open = sounds and not folded.endswith(transliterator.native_endings)
        self.only = transliterator.native_words.get(folded) if is_open else []
        self.as_word = _Lattice(sounds, word_rules(), transliterator.alternatives)
        self.as_letters = _Lattice(sounds, acronym_rules(), transliterator.alternatives)

    def cost(self, letters: str) -> int | None:
        """How many rare sounds an English word needs to be this one, or None if it cannot be."""
        if self.only is not None:
            return 0 if letters in self.only else None
        if self.as_letters.cost(letters, 0) is not None:
            return 0
        # A short word has too many neighbours for an unusual spelling to be trusted.
        return self.as_word.cost(letters, min(len(_ENGLISH_SYLLABLE.findall(letters)) // 2, 2))


def _letters(latin: str) -> str:
    if latin.isascii() and latin.isalnum():
        return latin.lower()
    return _UNSOUNDED.sub("", unicodedata.normalize("NFKD", latin).casefold())
