"""Cuts one written word, such as `(500mg/5ml),`, into tokens, before its context is read."""

import re
import unicodedata

from medwer_engine.language.language import Language
from medwer_engine.language.spelling import APOSTROPHES, INVISIBLE, lower, visible
from medwer_engine.support.memo import Memo
from medwer_engine.support.spans import Span
from medwer_engine.tokens import digits
from medwer_engine.tokens.compounds import CompoundSplitter
from medwer_engine.tokens.kinds import (
    CLAUSE,
    COMPARATOR,
    CUE,
    DIGITS,
    DOUBTFUL,
    FILLER,
    FREE,
    HYPHEN,
    JOINED,
    LINK,
    NEGATION,
    NO_SOUND,
    NUMBER_WORD,
    PUNCTUATION,
    QUERY,
    QUERY_KEY,
    QUESTION,
    RANGE_DASH,
    SCHEDULE,
    SENTENCE,
    SPACE,
    TAG,
    UNIT,
    WORD,
    YES,
    YES_SOUND,
    Meaning,
    Token,
)
from medwer_engine.tokens.plain import plain_words
from medwer_engine.tokens.preprocess import JOINER, TAG_KEYS

_DASHES = "-‐‑‒–−"
OPEN_DASH: Meaning = "-", PUNCTUATION, ()
"""A dash that only the words around it can show to be a sign, a link or a pause."""

_MARKS = "\u0300-\u036f\u0900-\u0903\u093a-\u094f\u0951-\u0957\u0962\u0963\u0981-\u0dff"
_MATH_SYMBOLS = "\u2190-\u2211\u2213-\u2218\u221a-\u22ff\u27f0-\u27ff\u2900-\u2aff\u2610"
"""Arrows, mathematical signs and the empty box. Even unlisted, each says something.

The minus sign is read as a dash, and the bullet is punctuation.
"""
_UNIT_SIGNS = str.maketrans({"º": "°", "˚": "°", "℃": "°c", "℉": "°f", "％": "%", "^": ""})
_POWERS = str.maketrans("23", "²³")
_OWN_BREAKS = CLAUSE + SENTENCE + QUESTION
"""The marks that are written as the break that they make."""
_STOPS = frozenset(".!।॥|")
_LONE_DASH = re.compile(rf"\(?([{_DASHES}])[.,;)]*")

Found = tuple[int, int, str, Meaning]
"""A token's start, end, word and meaning."""
Scanned = tuple[tuple[Token, ...], list[Span]]
"""The tokens of a run of text without spaces, and where each one lies in it."""

_LONGEST_SOUND = 40
_SHORTEST_VERB = 1
_CLITICS = ("'s", "'d", "'ll", "'ve", "'re")


def scan_plainly(chunk: str) -> Scanned:
    """For a language without tables: each word says only itself, and a number keeps its marks."""
    if lone := _LONE_DASH.fullmatch(chunk):
        return _tokens(chunk, [(*lone.span(1), "-", OPEN_DASH)])
    return _tokens(chunk, list(plain_words(chunk)))


def _tokens(chunk: str, found: list[Found]) -> Scanned:
    if not found:
        mark = visible(chunk)
        return (Token(mark, mark, PUNCTUATION, _break(mark), 0),), [(0, len(chunk))]
    tokens, spans = [], []
    if (opening := _break(chunk[: found[0][0]])) != SPACE:
        tokens.append(Token("", "", PUNCTUATION, opening, 0))
        spans.append((0, 0))
    counted = next((n for n, part in enumerate(found) if part[3][1] not in FREE + PUNCTUATION), 0)
    for n, (start, end, word, (key, kind, readings)) in enumerate(found):
        if n + 1 == len(found):
            after = _break(chunk[end:])
        else:
            between = visible(chunk[end : found[n + 1][0]])
            after = JOINED if not between else HYPHEN if between in _DASHES else _break(between)
        weight = int(n == counted and kind != PUNCTUATION)
        tokens.append(Token(word, key, kind, after, weight, readings))
        spans.append((start, end))
    return tuple(tokens), spans


def _break(marks: str) -> str:
    if "?" in marks:
        return QUESTION
    if not _STOPS.isdisjoint(marks):
        return SENTENCE
    pauses = any(c in ",;:…" or unicodedata.category(c) in ("Pd", "Ps", "Pe") for c in marks)
    return CLAUSE if pauses else SPACE


class Lexer:
    """Cuts written words into tokens, by one language's tables."""

    def __init__(self, language: Language) -> None:
        self._words, self._vocabulary = language.words, language.vocabulary
        self._language, self._meanings = language, _Meanings(language)
        self._titles: dict[str, tuple[str, ...]] = {}
        for written, reading in language.roles.named("as written"):
            self._titles[written] = (*self._titles.get(written, ()), reading)
        symbols = self._vocabulary.symbols
        greek = "".join(filter(str.isalpha, symbols))
        numerals = digits.FRACTIONS + digits.SUPERSCRIPTS + digits.SUBSCRIPTS
        letter = rf"[^\W\d_{numerals}{greek}ºʼ]"
        letters = rf"(?:{letter}|[{_MARKS}])(?:{letter}|[{_MARKS}{INVISIBLE}])*"
        symbol = "|".join(
            re.escape(s) for s in sorted(symbols, key=len, reverse=True) if s[-1] not in "e-−"
        )
        number = digits.PATTERN.replace("LETTER", f"(?:{letter}|[{_MARKS}])").replace(
            "ORDINAL_ENDING", "|".join(sorted(language.written["ordinal ending"]))
        )
        self._part = re.compile(
            rf"""(?P<tag>{"+|".join(TAG_KEYS)}+)
            |(?P<digits>{number})
            |(?P<unit>(?i:[°º˚][cf](?![a-z])|[℃℉%％°º˚]|(?<![a-z])[cm]?m(?:[²³]|\^[23])
                |(?:(?<=/)|(?<=\d))[cm]?m[23](?![\w.]\d|\w)))
            |(?P<dotted>(?<![a-zA-Z])[a-zA-Z](?:\.[a-zA-Z](?![a-zA-Z'’]))+\.?)
            |(?P<slashed>(?<![\w/])(?i:[a-z]/[a-km-z])(?![\w/]))
            |(?P<word>{letters}(?:[{APOSTROPHES}]{JOINER}?{letters})*)
            |(?P<query>(?:^|(?<=[(\[,;:/]))\?{{1,2}}(?=[^\W_])|(?<=\()\?(?=\)))
            |(?P<symbol>(?i:[+-]ve\b)|\+/-|{symbol}|[{_MATH_SYMBOLS}]|(?<=\d)\*(?=\d))
            |(?P<link>[{_DASHES}/:⁄]|(?<=\d)['’′—](?=\d))""",
            re.VERBOSE,
        )
        self._compound = re.compile(rf"{letters}(?:[{_DASHES}.॰]{letters})+")
        self._comparators = frozenset(symbols[sign][0] for sign in "<>≤≥")
        self._meaning = Memo(self._find_meaning).__getitem__

    def scan(self, chunk: str) -> Scanned:
        """The tokens of a run of text without spaces, and where each lies in it."""
        written, after = (chunk[:-1], chunk[-1]) if chunk[-1] in _OWN_BREAKS else (chunk, SPACE)
        if written.isascii() and written.isalpha():
            key, kind, readings = self._meaning(written)
            return (Token(self._word(written), key, kind, after, 1, readings),), [(0, len(written))]
        return _tokens(chunk, self._find(chunk))

    def _word(self, written: str) -> str:
        cased = written in self._vocabulary.cased_units
        return written if cased else lower(written).replace(JOINER, "")

    def _find_meaning(self, written: str) -> Meaning:
        key, kind, readings = self._meanings.of(written.replace(JOINER, ""))
        return key, kind, readings + self._titles.get(written, ())

    def _find(self, chunk: str) -> list[Found]:
        found: list[Found] = []
        contractions = self._vocabulary.contractions
        at = 0
        while match := self._part.search(chunk, at):
            start, at = match.span()
            written, group = match[0], match.lastgroup
            word = self._word(written)
            said: Meaning | None
            if group == "word":
                if whole := self._unsplit(chunk, start, bool(found)):
                    start, at, word, said = whole
                elif start and chunk[start - 1] in APOSTROPHES and f"'{word}" in contractions:
                    said = word, WORD, contractions[f"'{word}"] if len(word) > 1 else ()
                elif parts := self._meanings.parts(word):
                    found += [(start + a, start + b, part, said) for a, b, part, said in parts]
                    continue
                else:
                    said = self._meaning(written)
            elif group == "digits":
                said = digits.meaning(visible(word))
            elif group == "dotted":
                word = word.replace(".", "")
                said = self._meanings.of(word.upper())
            elif group == "slashed":
                said = word, WORD, ()
            elif group == "unit":
                said = word.translate(_UNIT_SIGNS).translate(_POWERS), UNIT, ()
            elif group == "query":
                word, said = QUERY, (QUERY_KEY, WORD, ())
            elif group == "symbol":
                word = "×" if word == "*" else word
                said = self._symbol(word)
            elif group == "link":
                said = self._link(chunk, start, found[-1] if found else None)
                word = RANGE_DASH if said and said[0] == "to" else word
            else:
                word, said = "", (TAG_KEYS[written[0]], TAG, ())
            if said:
                found.append((start, at, word, said))
        return found

    def _unsplit(self, chunk: str, start: int, inside: bool) -> Found | None:
        """A word that keeps its hyphens or dots: mm-hmm, a-febrile, मि.ग्रा."""
        match = None if inside else self._compound.match(chunk, start)
        if not match:
            return None
        word, end = lower(match[0]), match.end()
        parts = re.split(f"[{_DASHES}.॰]", word)
        if heard := self._meanings.sound("-".join(parts)):
            return start, end, word, heard
        joined, respell = "".join(parts), self._language.spelling.respell
        if "." in word or "॰" in word:
            spelled = all(respell(part) in self._words["letter"] for part in parts)
            is_unit = respell(joined) in self._vocabulary.measures
            if spelled or (is_unit and self._language.is_native(word)):
                end += chunk.startswith((".", "॰"), end)
                return start, end, joined, self._meanings.of(joined)
        elif len(parts) == 2 and parts[0] == "a" and len(parts[1]) > 2 and parts[1][0] != "a":
            return start, end, joined, self._meanings.of(joined)
        return None

    def _symbol(self, symbol: str) -> Meaning:
        key, *readings = self._vocabulary.symbols.get(symbol, (symbol,))
        kind = COMPARATOR if key in self._comparators else LINK if symbol in "+-⁻±×^" else WORD
        return key, kind, tuple(readings)

    def _link(self, chunk: str, at: int, before: Found | None) -> Meaning | None:
        """A dash, slash or colon, if it says something."""
        mark, rest = chunk[at], chunk[at + 1 : at + 3]
        digit_next = digits.STARTS.match(rest) is not None
        is_last = not rest or not (rest[0].isalpha() or rest[0] in _DASHES)
        if before is None or before[1] != at:
            # Unlike a hyphen, a true minus sign is never punctuation.
            if mark == "−" or (
                mark in _DASHES and chunk[at - 1 : at + 2] in (f"({mark})", f"[{mark}]")
            ):
                return self._symbol("-")
            if mark in _DASHES and digit_next and (at == 0 or chunk[at - 1] not in _DASHES):
                return self._symbol("-")
            if mark in _DASHES and is_last and not at:
                return OPEN_DASH
            return ("per", LINK, ()) if mark == "/" and self._is_measure(chunk, at + 1) else None
        start, _, word, (key, kind, _) = before
        measures = self._vocabulary.measures
        if mark in APOSTROPHES:
            return "ft", UNIT, ()
        if mark == "—":
            return "to", LINK, ()
        if mark == ":":
            return (":", LINK, ("to", "in", "is to")) if kind == DIGITS and digit_next else None
        if mark not in _DASHES:
            if kind == DIGITS and digit_next:
                return "/", LINK, ()
            measured = kind == DIGITS or key in measures
            is_period = rest.rstrip(".,;)") in self._words["period-letter"]
            is_rate = self._is_measure(chunk, at + 1) or (measured and (digit_next or is_period))
            return ("per", LINK, ()) if is_rate else None
        if digit_next:
            if kind in (DIGITS, UNIT) or (key in measures and chunk[start - 1 : start].isdigit()):
                return "to", LINK, ()
            return self._symbol("-") if kind in (COMPARATOR, LINK) or mark == "−" else None
        if kind == DIGITS and rest[:1] in _DASHES and digits.STARTS.match(rest[1:]):
            return "to", LINK, ()
        if not is_last:
            return None
        is_acronym = chunk[start:at].isupper() and word not in self._words["unsigned"]
        signed = (is_acronym and "'" not in word) or kind == LINK or word in ("a", "b")
        return self._symbol("-") if signed or mark == "−" else OPEN_DASH

    def _is_measure(self, chunk: str, at: int) -> bool:
        match = self._part.match(chunk, at)
        if match is None or match.lastgroup not in ("unit", "word"):
            return False
        key = self._language.spelling.respell(lower(match[0]))
        return match.lastgroup == "unit" or key in self._vocabulary.measures


class _Meanings:
    """What one word says by itself."""

    def __init__(self, language: Language) -> None:
        self._words, self._respell = language.words, language.spelling.respell
        self._vocabulary = vocabulary = language.vocabulary
        contractions = vocabulary.contractions
        self._clitics = {key: contractions[key] for key in _CLITICS}
        self._contracted = {
            pronoun + ending: tuple(f"{pronoun} {verb}" for verb in verbs)
            for pronoun in self._words["pronoun"]
            for ending, verbs in self._clitics.items()
        } | {key: readings for key, readings in contractions.items() if key not in _CLITICS}
        # Text without punctuation has dont and youre; but `were` is a word of its own.
        self._restored = {
            bare: key
            for key in self._contracted
            if (bare := key.replace("'", "")) not in self._words["homograph"] and key[0] != "'"
        } | {"cannot": "can't"}
        self._negating = tuple(self._words["negating ending"])
        self._language = language
        self._suffixes = tuple(self._words["negating suffix"])
        self._cues = self._words["quantity cue"].union(
            word for word, unit in vocabulary.measures.items() if word == unit.key and len(word) > 2
        )

    def sound(self, word: str) -> Meaning | None:
        """The meaning of a filler or an answering sound, which may hold a hyphen."""
        if len(word) > _LONGEST_SOUND:
            return None
        sounds = self._vocabulary.sounds
        if sounds["no"].fullmatch(word):
            return "uh-uh", NO_SOUND, ("no",)
        if sounds["yes"].fullmatch(word):
            return "mm-hmm", YES_SOUND, tuple(sorted(self._words["yes"]))
        return (word, FILLER, ()) if sounds["filler"].fullmatch(word) else None

    def parts(self, word: str) -> list[tuple[int, int, str, Meaning]]:
        """For a word that is several tokens, the start, end, word and meaning of each."""
        if not self._language.has_native(word):
            return []
        parts = self._language.part(CompoundSplitter).split(
            word, self._is_negated(self._respell(word))
        )
        return [(start, end, part, self.of(part)) for start, end, part in parts]

    def _is_negated(self, key: str) -> bool:
        """A verb with its negation: வரவில்லை. A listed word only happens to end so."""
        language = self._language
        is_suffixed = key[_SHORTEST_VERB:].endswith(self._suffixes)
        return is_suffixed and language.spelling.stem(key) not in language.listed

    def of(self, written: str) -> Meaning:
        """The key, kind and other readings of a word as it was written."""
        word, words, vocabulary = lower(written), self._words, self._vocabulary
        if written in vocabulary.cased_units:
            return vocabulary.cased_units[written], UNIT, ()
        if word in words["capitals"] and written.isupper():
            return written, WORD, ()
        if heard := self.sound(word):
            if heard[1] == FILLER and (written.isupper() or word in words["doubtful filler"]):
                return word.upper(), DOUBTFUL, ()
            return heard
        key = self._respell(word)
        key = self._restored.get(key, key)
        if self._suffixes and self._is_negated(key):
            return key, NEGATION, ()
        if key in self._contracted or (key in words["negation"] and key not in vocabulary.numbers):
            negates = key.endswith(self._negating) or key in words["negation"]
            return key, NEGATION if negates else WORD, self._contracted.get(key, ())
        if "'" in key and key not in words["clock"]:
            return self._with_clitic(key)
        if schedule := vocabulary.schedules.get(key):
            return schedule[0], SCHEDULE, tuple(schedule[1:])
        if key in vocabulary.numbers:
            return key, NUMBER_WORD, ()
        if key in vocabulary.units:
            return key, UNIT, ()
        if key in words["yes"]:
            return key, YES, ()
        return key, CUE if key in self._cues else WORD, ()

    def _with_clitic(self, key: str) -> Meaning:
        stem, _, ending = key.rpartition("'")
        stem = self._respell(stem)
        readings = [
            f"{head} {verb}"
            for head in (stem, *self._contracted.get(stem, ()))
            for verb in self._clitics.get(f"'{ending}", ())
        ]
        kind = NEGATION if any(ending in key for ending in self._negating) else WORD
        return self._respell(stem + ending) if ending == "s" else key, kind, tuple(readings)
