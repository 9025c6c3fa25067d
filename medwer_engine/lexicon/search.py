"""The typed lexicon, and the search for its terms in a text."""

import hashlib
import re
from collections.abc import Sequence
from functools import cache, cached_property, lru_cache
from itertools import compress, count
from string import ascii_lowercase
from typing import NamedTuple

from medwer_engine.findings.finding import UNTYPED
from medwer_engine.language import cues
from medwer_engine.language.scripts.matching import LatinIndex
from medwer_engine.language.stems import phrase_stem, word_stem
from medwer_engine.lexicon.entries import Entry, parse_entry, type_by_ending
from medwer_engine.lexicon.user_list import REMOVE, UserEntry
from medwer_engine.semantic import Tokens, tokenise
from medwer_engine.tokens.kinds import HYPHEN, NUMBER, UNBROKEN, WORD

_OWNERS = cues.words("owner")
_PRESCRIBING = cues.words("medication") | cues.words("time of day") | cues.words("taking")
_IDIOM = ""
"""The row of a phrase that hides a term's word: `keep an eye`."""
_DEVANAGARI_WORD = re.compile("[\u0900-\u097f]{4,40}")
_LETTERS = frozenset(ascii_lowercase) - cues.FUNCTION_WORDS
_LONGEST_ACRONYM = 6
_SHORTEST_RARE_NAME = 10
_SHORTEST_DISTINCT_BRAND = 8
_CONTEXT_REACH = 5
_CACHE_SIZE = 50_000


class Term(NamedTuple):
    """An entry found at tokens [start, stop)."""

    start: int
    stop: int
    entry: Entry


def stems_of(tokens: Tokens) -> list[str]:
    """One stem a token. A number's is its value, so `B twelve` is B12."""
    stems = list(map(word_stem, tokens.words))
    kinds, at = tokens.kinds, -1
    if NUMBER in kinds:
        while (at := kinds.find(NUMBER, at + 1)) >= 0:
            stems[at] = tokens.keys[at]
    return stems


@cache
def _bundled_rows() -> dict[str, str]:
    """By key, the rest of each row. Parsing a row only when it is met keeps start-up short."""
    rows = {}
    lines = (cues.LEXICON_DATA / "entries.tsv").read_text(encoding="utf-8").splitlines()
    for line in lines[1:]:
        key, _, row = line.partition("\t")
        rows[key or phrase_stem(row.partition("\t")[0])] = row
    for key, row in list(rows.items()):
        if " " in key and "-" in row.partition("\t")[0]:
            rows.setdefault(key.replace(" ", ""), row)
    return rows | dict.fromkeys(cues.words("idiom"), _IDIOM)


class Lexicon:
    """The bundled terms, changed by the user's own entries."""

    def __init__(self, own: Sequence[UserEntry] = ()) -> None:
        self._rows = dict(_bundled_rows())
        for entry in own:
            self._apply(entry)
        # Phrases are sought from their last word, which is rarer than their first.
        self._tails = set(self._rows)
        for key in self._rows:
            while " " in key:
                key = key.partition(" ")[2]
                self._tails.add(key)
        self._words = _LETTERS.union(" ".join(self._rows).split()) - cues.FUNCTION_WORDS
        self._parsed = lru_cache(_CACHE_SIZE)(parse_entry)
        self._by_sound = lru_cache(_CACHE_SIZE)(self._sounded)

    @cached_property
    def sha256(self) -> str:
        """Of the bundled files that decide a finding."""
        folder = cues.LEXICON_DATA
        paths = [
            folder / "entries.tsv",
            folder / "everyday.txt",
            *sorted(folder.glob("cues/*.txt")),
        ]
        texts = "".join(path.read_text(encoding="utf-8") for path in paths)
        return hashlib.sha256(texts.encode()).hexdigest()

    def entry(self, key: str) -> Entry | None:
        """The entry for a word or phrase in any inflection or spelling, or in Devanagari."""
        row = self._rows.get(phrase_stem(key))
        if row is None and _DEVANAGARI_WORD.fullmatch(key):
            return self._by_sound(key)
        return self._parsed(row) if row else None

    def known_term(self, key: str) -> str | None:
        entry = self.entry(key)
        return entry.term if entry else None

    @cached_property
    def common_drugs(self) -> list[str]:
        """The one-word drug names that a reader could take a misspelling for."""
        marks = ("\tdrug\tsupplement\t", "\tdrug\tuser\t")
        return [k for k, row in self._rows.items() if " " not in k and any(m in row for m in marks)]

    def has_any_word(self, stems: set[str]) -> bool:
        """Whether an entry holds one of these stems, function words aside."""
        return not self._words.isdisjoint(stems)

    def find(self, tokens: Tokens, stems: Sequence[str]) -> list[Term]:
        """The terms in order. They never overlap, and the longest phrase wins."""
        tails = self._tails
        found: list[Term] = []
        floor = len(stems)
        for last in reversed([*compress(count(), map(tails.__contains__, stems))]):
            if last >= floor:
                continue
            key = stems[last]
            start, row, at = last, self._rows.get(key), last
            # A full stop after a letter is an initial's: E. coli.
            while at and (tokens.breaks[at - 1] in UNBROKEN or stems[at - 1] in _LETTERS):
                at -= 1
                key = f"{stems[at]} {key}"
                if key not in tails:
                    break
                if key in self._rows:
                    start, row = at, self._rows[key]
            if row is not None:
                floor = start
                if row and self._is_meant(entry := self._parsed(row), tokens, stems, start, last):
                    found.append(Term(start, last + 1, entry))
        found.reverse()
        extra = self._hyphenated(tokens) if HYPHEN in tokens.breaks else []
        if not _LETTERS.isdisjoint(stems):
            extra += self._spelled(tokens)
        if not tokens.text.isascii():
            extra += self._in_devanagari(tokens, stems)
        return _merged(found, extra) if extra else found

    @staticmethod
    def _is_meant(
        entry: Entry, tokens: Tokens, stems: Sequence[str], start: int, last: int
    ) -> bool:
        if entry.note == "owned":
            return (
                start > 0 and stems[start - 1] in _OWNERS and tokens.breaks[start - 1] in UNBROKEN
            )
        # `im` is I'm far more often than it is IM.
        return start < last or ("'" in tokens.words[last] or "'" not in tokens.keys[last])

    def _hyphenated(self, tokens: Tokens) -> list[Term]:
        """Terms written in two parts: anti-histamine."""
        words, found = tokens.words, []
        at = tokens.breaks.find(HYPHEN)
        while at >= 0:
            if row := self._rows.get(word_stem("".join(words[at : at + 2]))):
                found.append(Term(at, min(at + 2, len(words)), self._parsed(row)))
            at = tokens.breaks.find(HYPHEN, at + 1)
        return found

    def _spelled(self, tokens: Tokens) -> list[Term]:
        """Acronyms given letter by letter: E C G."""
        words, found = tokens.words, []
        letters = [at for at, word in enumerate(words) if len(word) == 1]
        for n in range(len(letters) - 1):
            start = letters[n]
            if letters[n + 1] == start + 1:
                for size in range(min(_LONGEST_ACRONYM, len(letters) - n), 1, -1):
                    if letters[n + size - 1] == start + size - 1:
                        row = self._rows.get(word_stem("".join(words[start : start + size])))
                        if row and (entry := self._parsed(row)).text.isupper():
                            found.append(Term(start, start + size, entry))
                            break
        return found

    def _in_devanagari(self, tokens: Tokens, stems: Sequence[str]) -> list[Term]:
        return [
            Term(at, at + 1, entry)
            for at, word in enumerate(tokens.words)
            if tokens.kinds[at] == WORD
            and _DEVANAGARI_WORD.fullmatch(word)
            and stems[at] not in cues.FUNCTION_WORDS
            and (entry := self._by_sound(word))
            and (not _is_short_brand(entry) or _is_prescribed(tokens, stems, at))
        ]

    @cached_property
    def _sounds(self) -> tuple[LatinIndex, dict[str, Entry]]:
        """Drugs, and the commoner other terms. A short or rare name sounds like some Hindi word."""
        names = {}
        for row in filter(None, self._rows.values()):
            entry = parse_entry(row)
            name = entry.text.lower().replace("-", "")
            if name.isascii() and name.isalpha() and entry.note != "owned":
                if entry.source in ("supplement", "user"):
                    wanted = len(name) >= 4 or entry.text.isupper()
                else:
                    is_distinct = len(name) >= _SHORTEST_RARE_NAME or type_by_ending(name)
                    wanted = entry.type == "drug" and bool(is_distinct)
                if wanted:
                    names[name] = entry
        return LatinIndex(names), names

    def _sounded(self, word: str) -> Entry | None:
        index, names = self._sounds
        entries = [names[name] for name in index.find(word)]
        common = [entry for entry in entries if entry.source in ("supplement", "user")]
        return next(iter(common or entries), None)

    def _apply(self, own: UserEntry) -> None:
        tokens = tokenise(own.text)
        stems = stems_of(tokens)
        if own.type == REMOVE:
            self._remove(" ".join(stems))
            return
        text, kind = own.text, own.type
        strength = next((q for q in tokens.quantities if q.start and q.unit), None)
        if strength and kind in ("drug", ""):
            # A formulary lists strengths, but the name is what gets misheard.
            stems, kind = stems[: strength.start], "drug"
            text = text[: tokens.span(0, strength.start)[1]]
        key = " ".join(stems)
        known = parse_entry(row) if (row := self._rows.get(key)) else None
        kind = kind or (known.type if known else type_by_ending(key) or UNTYPED)
        generic = self._rows.get(phrase_stem(own.generic))
        meaning = parse_entry(generic).meaning if generic else " ".join(own.generic.split())
        term = known.term if known else text
        meaning = meaning or (known.meaning if known else "")
        note = "class" if known and known.note == "class" else ""
        self._rows[key] = "\t".join((text, kind, "user", term, meaning, note))

    def _remove(self, key: str) -> None:
        """Removes the entry with all its inflections."""
        if row := self._rows.get(key):
            term = parse_entry(row).term
            for other in [k for k, row in self._rows.items() if term in row]:
                if parse_entry(self._rows[other]).term == term:
                    del self._rows[other]


def _is_short_brand(entry: Entry) -> bool:
    """Such a name sounds like some Hindi word, loanword or person's name."""
    is_brand = entry.type == "drug" and entry.text[0].isupper() and entry.source != "user"
    return is_brand and len(entry.text) < _SHORTEST_DISTINCT_BRAND


def _is_prescribed(tokens: Tokens, stems: Sequence[str], at: int) -> bool:
    """Whether a strength follows the word, or the words around it speak of medicine."""
    around = stems[max(0, at - _CONTEXT_REACH) : at + 1 + _CONTEXT_REACH]
    return tokens.kinds.startswith(NUMBER, at + 1) or not _PRESCRIBING.isdisjoint(around)


def _merged(found: list[Term], extra: list[Term]) -> list[Term]:
    """Both lists in order. Of two that overlap, the earlier stays, then the longer."""
    merged: list[Term] = []
    for term in sorted(found + extra, key=lambda term: (term.start, -term.stop)):
        if not merged or merged[-1].stop <= term.start:
            merged.append(term)
    return merged
