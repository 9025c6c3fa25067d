"""Classifies one text by language, from the points that each of its words gives."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache
from itertools import groupby
from typing import NamedTuple

from medwer_engine.language.tables import BASE, LANGUAGE_DATA, text_lines
from medwer_engine.support.memo import Memo
from medwer_engine.support.resources import word_list

ENGLISH = BASE
LATIN = "LATIN"
UNNAMED = "und"  # Some language that the tables do not know.
LANGUAGES = tuple(sorted(path.parent.name for path in LANGUAGE_DATA.glob("*/words.txt")))

_ACCENTS = re.compile("[\u0300-\u036f]")
_SHORTEST_BARE_WORD = 4  # Shorter words collide once their accents are gone.

Index = dict[str, tuple[str, ...]]

STRONG, MEDIUM, WEAK = 3, 2, 1

# Points go to a group of scores, and within it to a language or a script.
OWN = "own"  # For a language in Latin letters, and against English.
CAPITALS = "capitals"  # The part of those that comes from words which may be names.
SHARED = "shared"  # English points that do not count against this language.
NATIVE = "native"  # For a language among those of its script.
SCRIPT = "script"  # Words in a script.
COUNT = "count"
# What is counted, besides the points for English.
GRAMMAR = "grammar"  # English function words.
DICTIONARY = "dictionary"  # English words that no table lists, and that others may share.
FAMILIAR = "familiar"  # Fillers, shorthand and the like.
UNKNOWN = "strange"  # Words that nothing explains.
ODD = "odd"  # Those of them that are spelled as no brand is.
LISTED = "listed"  # Signs of a list of drugs.

Points = tuple[str, str, int]

_TAG = re.compile(r"<[^<>]*>|\[[^][]*\]")
_VOWEL = re.compile("[aeiouy]")
_APOSTROPHES = str.maketrans("’‘`", "'''", "\u200c\u200d\u00ad")
_UNSPACED = {"CJK", "HIRAGANA", "KATAKANA", "THAI", "LAO", "KHMER", "MYANMAR", "TIBETAN"}
_LETTERS_A_WORD = 3  # In the scripts that are written without spaces.
_LONGEST_ENDING = 9
_LONGEST_ACRONYM = 4
_SHORTEST_STEM = 2
_SHORTEST_DRUG = 6

_SURELY_ENGLISH = 8  # About three words.
_FEWEST_UNKNOWN = 4  # Words, for a language that no table knows.
_FEWEST_IN_CAPITALS = 6  # The same, where capitals hide which words are names.
_WORDS_A_QUOTATION = 50  # English may hold a word in another script, and one more in so many.
_WINDOW = 64  # Characters.
_QUICK_WINDOWS, _FULL_WINDOWS = 6, 100
_QUOTED = re.compile(r"""["“‘'«(][^\x00-\x7f“”‘’]+[.,]?["”’'»)]""")

Scores = dict[str, int]


def _without_accents(text: str) -> str:
    return _ACCENTS.sub("", unicodedata.normalize("NFD", text))


class Profiles:
    """The tables of data/languages/langid, indexed so that a word or letter gives its languages."""

    def __init__(self) -> None:
        self.names: dict[str, str] = {}
        self.scripts: Index = {}
        self.words: Index = {}
        self.endings: Index = {}
        self.letters: Index = {}
        self.mixing: set[str] = set()
        self.english: dict[str, set[str]] = {}
        paths = (LANGUAGE_DATA / "langid").glob("*.txt")
        for path in sorted(paths, key=lambda path: (path.stem == "others", path.stem)):
            code = UNNAMED
            for line in text_lines(path):
                if line.startswith("["):
                    code = line.strip("[]")
                    self.names[code.lower()] = code
                else:
                    kind, _, items = unicodedata.normalize("NFC", line).partition(" = ")
                    self._add(code, kind, items)

    def _add(self, code: str, kind: str, line: str) -> None:
        items = set(line.split())
        if kind == "names":
            self.names.update(dict.fromkeys(items, code))
        elif kind == "mixes":
            self.mixing.add(code)
        elif code == ENGLISH:
            self.english.setdefault(kind, set()).update(items)
        else:
            if kind == "words" and _ACCENTS.search(unicodedata.normalize("NFD", line)):
                bare = _without_accents(line).split()
                items.update(word for word in bare if len(word) >= _SHORTEST_BARE_WORD)
            index: Index = self.scripts if kind == "script" else getattr(self, kind)
            alone = (code,)
            known = {item: index[item] for item in items & index.keys()}
            index.update(dict.fromkeys(items, alone))
            for item, codes in known.items():
                index[item] = codes if code in codes else codes + alone


profiles = cache(Profiles)


def _script_of(character: str) -> str:
    if character.isascii():
        return LATIN if character.isalpha() or character == "'" else ""
    category = unicodedata.category(character)
    if category[0] not in "LM" and category != "Nd":
        return ""
    script = unicodedata.name(character, UNNAMED).split()[0].split("-")[0]
    if script == "VARIATION":
        return ""
    return LATIN if script in ("COMBINING", "MODIFIER") else script


_SCRIPTS = Memo(_script_of)


def _words(token: str) -> Iterator[tuple[str, str]]:
    """The script and text of each word in a run of characters without spaces."""
    if token.isascii() and (word := token.rstrip(",.?")).isalpha():
        yield LATIN, word
        return
    if token.endswith("-") and token.isascii():
        return  # Broken off.
    token = unicodedata.normalize("NFKC", _TAG.sub(" ", token)).translate(_APOSTROPHES)
    for script, letters in groupby(token, _SCRIPTS.__getitem__):
        word = "".join(letters).strip("'")
        if script == LATIN and "'" in word and not _is_listed(word.lower()):
            head, _, rest = word.partition("'")
            elided = f"{head.lower()}'" in profiles().words and len(rest) > 1
            yield from ((LATIN, f"{head}'"), (LATIN, rest)) if elided else ((LATIN, head),)
        elif script == "GREEK" and len(word) <= 2 and word == _without_accents(word):
            continue  # A symbol, as in β-blocker, μg and γδ T cell.
        elif script and word:
            yield script, word


def _is_listed(word: str) -> bool:
    return word in profiles().words or word in profiles().english["grammar"]


def _endings(word: str) -> list[str]:
    """Longest first."""
    return [word[-n:] for n in range(min(_LONGEST_ENDING, len(word) - _SHORTEST_STEM), 0, -1)]


def _by_letters(word: str) -> list[str]:
    letters = profiles().letters
    return sorted({code for letter in word for code in letters.get(letter, ())})


def _native(script: str, word: str) -> Iterator[Points]:
    yield SCRIPT, script, -(-len(word) // _LETTERS_A_WORD) if script in _UNSPACED else 1
    if codes := profiles().words.get(word) or _by_letters(word):
        yield from ((NATIVE, code, STRONG) for code in codes)
    else:
        by_ending = next(filter(None, map(profiles().endings.get, _endings(word))), ())
        yield from ((NATIVE, code, MEDIUM) for code in by_ending)


def _latin(written: str) -> Iterator[Points]:
    word = written.lower().replace("i\u0307", "i")
    tables = profiles()
    english, codes = tables.english, tables.words.get(word, ())
    is_acronym = 1 < len(written) <= _LONGEST_ACRONYM and written.isupper() and written.isascii()
    yield SCRIPT, LATIN, 1
    if word in english["grammar"] or word in english["words"]:
        grammar = word in english["grammar"]
        points = STRONG if grammar else MEDIUM
        yield COUNT, ENGLISH, points
        yield COUNT, GRAMMAR, grammar
        for code in codes:
            yield SHARED, code, grammar if code in tables.mixing else points
    elif word in english["neutral"] or word in english["units"]:
        yield COUNT, FAMILIAR, word in english["neutral"]
        yield from ((SHARED, code, 0) for code in codes)
    elif word in english["rare"] or is_acronym:
        yield from ((OWN, code, WEAK) for code in codes)
    elif codes:
        doubtful = word.isascii() and (len(word) <= 2 or word in word_list("everyday", ENGLISH))
        yield from ((OWN, code, MEDIUM if doubtful else STRONG) for code in codes)
    else:
        yield from _unlisted(word, is_name=written[0].isupper())


def _unlisted(word: str, is_name: bool) -> Iterator[Points]:
    english = profiles().english
    if not word.isascii():
        borrowed = is_name or _without_accents(word) in word_list("everyday", ENGLISH)
        for code in _by_letters(word) or [UNNAMED]:
            yield OWN, code, WEAK if borrowed else STRONG
        return
    if word in word_list("everyday", ENGLISH):
        # The dictionary's short words are words of most other languages too.
        if len(word) > 3:
            yield COUNT, ENGLISH, WEAK
            yield COUNT, DICTIONARY, not is_name
        return
    if not _VOWEL.search(word):
        return
    # The longest ending that any table lists decides.
    for ending in _endings(word):
        if ending in english["neutral endings"] and len(word) >= _SHORTEST_DRUG:
            yield COUNT, LISTED, 1
            return
        if ending in english["endings"]:
            yield COUNT, FAMILIAR, 1
            return
        if codes := profiles().endings.get(ending):
            if not is_name:
                yield from ((OWN, code, WEAK) for code in codes)
            break
    if not is_name:
        yield COUNT, UNKNOWN, 1
        yield COUNT, ODD, any(letters in word for letters in english["odd"])


def _evidence(token: str) -> tuple[Points, ...]:
    points: list[Points] = []
    for script, word in _words(token):
        own = list(_latin(word) if script == LATIN else _native(script, word))
        points += own
        if word[0].isupper():
            points += [(CAPITALS, code, count) for group, code, count in own if group == OWN]
    if token.endswith((",", ";")) or token[0].isdigit():
        points.append((COUNT, LISTED, 1))
    return tuple(points)


def _english_score(token: str) -> int:
    """A rough score that needs no dictionary. Only plain English adds up to more than nothing."""
    tables, score = profiles(), 0
    for script, written in _words(token):
        word = written.lower()
        foreign = word in tables.words
        if script != LATIN:
            score -= 1000
        elif word in tables.english["grammar"] or word in tables.english["words"]:
            score += 1 if foreign else 3
        elif word not in tables.english["neutral"] and word not in tables.english["units"]:
            score -= 15 if foreign or not word.isascii() else 2
    return score


_EVIDENCE = Memo(_evidence)
_english_scores = Memo(_english_score).__getitem__


class Prediction(NamedTuple):
    """A text's likeliest language, whether that is sure, and its main script."""

    code: str  # Empty if the text says nothing at all.
    sure: bool
    script: str = LATIN


def _sample(text: str, windows: int) -> list[str]:
    """The words of a text or, if it is long, of stretches spread evenly through it."""
    if len(text) <= windows * _WINDOW:
        return text.split()
    starts = range(0, len(text), len(text) // windows + 1)
    stretches = [text[start : start + _WINDOW].split() for start in starts]
    return [word for words in stretches for word in words[1:-1] or words]


def is_plain_english(text: str) -> bool:
    """A quick test that passes most English, and leaves the rest to `classify`."""
    if len(text) <= _QUICK_WINDOWS * _WINDOW:
        return sum(map(_english_scores, text.split())) > 0
    return text.isascii() and sum(map(_english_scores, _sample(text, _QUICK_WINDOWS))) > 0


def classify(text: str) -> Prediction:
    """The language of one text, with or without tables."""
    return _SHORT_TEXTS[text] if len(text) <= _WINDOW else _classify(text)


def _classify(text: str) -> Prediction:
    scores: dict[str, Scores] = {
        name: {} for name in (OWN, CAPITALS, SHARED, NATIVE, SCRIPT, COUNT)
    }
    # Capitals mark names and abbreviations, unless all are capitals or one opens a sentence.
    in_capitals = text.isupper()
    if in_capitals or (text[1:].islower() and text.count(" ") > 1):
        text = text.lower()
    for token in _sample(text, _FULL_WINDOWS):
        for name, key, points in _EVIDENCE[token]:
            group = scores[name]
            group[key] = group.get(key, 0) + points
    scripts = scores[SCRIPT]
    latin_words = scripts.pop(LATIN, 0)
    latin = _classify_latin(scores, latin_words, in_capitals)
    if not scripts:
        return latin
    script = max(scripts, key=scripts.__getitem__)
    native, native_words = _classify_native(script, scores[NATIVE]), sum(scripts.values())
    if not latin.sure or latin_words <= native_words:
        return native
    if latin.code != ENGLISH:
        return latin
    few = scores[COUNT].get(GRAMMAR) and native_words <= 1 + latin_words // _WORDS_A_QUOTATION
    # A language's common words show that it is being spoken; one with tables reads English too.
    spoken = scores[NATIVE] or native.code in LANGUAGES
    return latin if few and (not spoken or _QUOTED.search(text)) else native


_SHORT_TEXTS = Memo(_classify, limit=20_000)
"""Turns such as `Okay.` recur, and are too short for `is_plain_english`."""


def _classify_native(script: str, points: Scores) -> Prediction:
    default, *others = profiles().scripts.get(script, (UNNAMED,))
    if not others:
        return Prediction(default, True, script)
    rival = max(others, key=lambda code: points.get(code, 0))
    lead = points.get(rival, 0) - points.get(default, 0)
    if lead >= MEDIUM:
        return Prediction(rival, lead >= STRONG, script)
    return Prediction(default, -lead >= STRONG, script)


def _classify_latin(scores: dict[str, Scores], words: int, in_capitals: bool) -> Prediction:
    own, shared, counts = scores[OWN], scores[SHARED], scores[COUNT]
    english, unknown = counts.get(ENGLISH, 0), counts.get(UNKNOWN, 0)
    odd, listed = counts.get(ODD, 0), counts.get(LISTED, 0)
    mixing = profiles().mixing

    def lead(code: str) -> int:
        against = counts.get(GRAMMAR, 0) if code in mixing else english
        # Unknown words, which may be brands, only second a language that has other signs.
        seconded = min(unknown + odd, 2 * own[code], words)
        if own[code] < STRONG:
            seconded = max(0, seconded - listed)
        return own[code] + seconded + shared.get(code, 0) - against

    def is_clear(code: str) -> bool:
        if not in_capitals and (
            own[code] - scores[CAPITALS].get(code, 0) >= MEDIUM
            or unknown + odd > counts.get(FAMILIAR, 0)
        ):
            return True
        # A name or a brand may be any language's word, so those must be most words, or many.
        return own[code] >= min(MEDIUM * words, max(3 * STRONG, words / 2))

    rival = max(own, key=lambda code: (lead(code), own[code]), default="")
    if rival and lead(rival) >= STRONG and is_clear(rival):
        return Prediction(rival, True)
    is_unknown = unknown + odd - listed >= _FEWEST_UNKNOWN and 2 * unknown >= words
    if is_unknown and unknown > english and (unknown >= _FEWEST_IN_CAPITALS or not in_capitals):
        return Prediction(UNNAMED, True)
    if rival and lead(rival) > 0 and own[rival] + shared.get(rival, 0) > english:
        return Prediction(rival, False)
    doubt = max((own.get(code, 0) + shared.get(code, 0) for code in own | shared), default=0)
    if english + counts.get(DICTIONARY, 0) - doubt - unknown >= _SURELY_ENGLISH:
        return Prediction(ENGLISH, True)
    return Prediction(ENGLISH if english or 0 < counts.get(FAMILIAR, 0) == words else "", False)
