"""The typed lexicon, and the search for its terms in a text."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache, cached_property, lru_cache
from itertools import compress, count
from operator import itemgetter
from string import ascii_lowercase
from typing import Any, NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA

from medwer_engine.language.language import Language
from medwer_engine.lexicon import (
    COMMON,
    ENTRIES,
    UNTYPED,
    Entry,
    entry_key,
    native_entries,
    parse_entry,
    type_by_ending,
)
from medwer_engine.lexicon.borrowed import BorrowedTerms
from medwer_engine.lexicon.user_list import REMOVE, UserEntry
from medwer_engine.support.phrases import Index, PhraseMatcher, index_of
from medwer_engine.support.spans import KeywordSpan
from medwer_engine.tokens.commands import may_be_command
from medwer_engine.tokens.kinds import FILLER, HYPHEN, NUMBER, UNBROKEN, WORD
from medwer_engine.tokens.quantities import Amount
from medwer_engine.tokens.tokenizer import Tokens

_LONGEST_ACRONYM = 6
_LONGEST_SHORT_NOUN = 3
_TERM_REACH = 2
_CONTEXT_REACH = 3
_CACHE_SIZE = 50_000
_SHORTEST_INDEXED = 300
_IDIOM = ""
"""The row of a phrase that hides a term's word: `keep an eye`."""


class Term(NamedTuple):
    """An entry found at tokens [start, stop)."""

    start: int
    stop: int
    entry: Entry


class Lexicon:
    """The terms of one language: the bundled ones, changed by the user's `own` entries."""

    def __init__(self, language: Language, own: Sequence[UserEntry] = ()) -> None:
        self.language, self._stem = language, language.spelling.stem_phrase
        self._function = language.cues["function"]
        self._letters = frozenset(ascii_lowercase) - self._function
        self._rows = _lexicon_rows(language, own)
        # Single words are looked up in the rows. They would triple the time to build this.
        self._matcher = PhraseMatcher([key for key in self._rows if " " in key])
        self._phrase_words = self._letters.union(self._matcher.words)
        self._parsed = lru_cache(_CACHE_SIZE)(parse_entry)
        self.is_nearest = lru_cache(_CACHE_SIZE)(self._is_nearest)
        self.may_be_another_drug = lru_cache(_CACHE_SIZE)(self._may_be_another_drug)
        self._rivals = lru_cache(_CACHE_SIZE)(self._find_rivals)

    def entry(self, key: str) -> Entry | None:
        """The entry for a word or phrase in any inflection, spelling or script."""
        row = self._rows.get(self._stem(key))
        if row is None and self.language.is_native(key):
            return match.entry if (match := self._borrowed.find(key)) else None
        return self._parsed(row) if row else None

    def known_term(self, key: str) -> str | None:
        """The name that a word or phrase is counted under, if it is a term."""
        entry = self.entry(key)
        return entry.term if entry else None

    def spells_another_term(self, english: str, native: str) -> bool:
        """Whether a spelling of this term is as much one of another: dysphagia and dysphasia."""
        if row := self._rows.get(self._stem(native)):
            return self._parsed(row).meaning in self._rivals(english).values()
        same_word = self.language.transliterator.same_word
        return any(same_word(rival, native) for rival in self._rivals(english))

    def _find_rivals(self, word: str) -> dict[str, str]:
        """The common terms that are spelt much like this one, with what else they mean."""
        if not (own := self.entry(word)):
            return {}
        return {
            rival.text: rival.meaning
            for _, rival in self._close_to(self._stem(word), 2)
            if rival.meaning != own.meaning and rival.text.isalpha() and rival.term != own.term
        }

    def _is_nearest(self, term: str, word: str) -> bool:
        """Whether no common term of another meaning is spelt as much like `word` as `term` is."""
        own, close = self.entry(term), self._close_to(word, OSA.distance(term, word))
        return all(key == term or (own and own.meaning == rival.meaning) for key, rival in close)

    def _may_be_another_drug(self, term: str, word: str) -> bool:
        """Whether `word` is spelt as much like a common drug as it is like `term`."""
        close = self._close_to(word, OSA.distance(term, word))
        drugs = [key for key, rival in close if rival.type == "drug" and " " not in key]
        return len({entry.meaning for entry in map(self.entry, (term, *drugs)) if entry}) > 1

    def _close_to(self, word: str, edits: int) -> list[tuple[str, Entry]]:
        """Among the common terms, with their keys."""
        lengths = range(len(word) - edits, len(word) + edits + 1)
        keys = [key for length in lengths for key in self._common_keys.get(length, ())]
        found = process.extract(word, keys, scorer=OSA.distance, score_cutoff=edits, limit=None)
        return [(key, self._parsed(self._rows[key])) for key, _, _ in found]

    @cached_property
    def _common_keys(self) -> dict[int, list[str]]:
        """By their length."""
        keys = defaultdict(list)
        for key, row in self._rows.items():
            if row and row.split("\t", 3)[2] in COMMON:
                keys[len(key)].append(key)
        return keys

    def has_any_word(self, stems: set[str]) -> bool:
        """Whether an entry holds one of these stems, function words aside."""
        stems = stems - self._function
        return not (self._phrase_words.isdisjoint(stems) and self._rows.keys().isdisjoint(stems))

    def find(self, tokens: Tokens) -> list[Term]:
        """The terms in order. They never overlap, and the longest phrase wins."""
        stems = tokens.stems
        matches = self._matcher.find_all(stems)
        for at in compress(count(), map(self._rows.__contains__, stems)):
            matches.append((at, at + 1, stems[at]))
        found: list[Term] = []
        floor = len(stems)
        # From the right, and there the longest first.
        for start, stop, key in sorted(matches, key=itemgetter(1), reverse=True):
            if stop <= floor and (stop == start + 1 or self._is_unbroken(tokens, start, stop)):
                floor, row = start, self._rows[key]
                if row and self._is_meant(entry := self._parsed(row), tokens, start, stop - 1):
                    found.append(Term(start, stop, entry))
        found.reverse()
        extra = self._hyphenated(tokens) if HYPHEN in tokens.breaks else []
        if not self._letters.isdisjoint(stems):
            extra += self._spelled(tokens)
        found = _merged(found, extra) if extra else found
        is_native = self.language.has_native(tokens.text)
        return self._in_native_script(tokens, found) if is_native else found

    def _is_unbroken(self, tokens: Tokens, start: int, stop: int) -> bool:
        """A full stop after a letter is an initial's: E. coli."""
        return all(
            tokens.breaks[at] in UNBROKEN or tokens.stems[at] in self._letters
            for at in range(start, stop - 1)
        )

    def _is_meant(self, entry: Entry, tokens: Tokens, start: int, last: int) -> bool:
        token = tokens.items[last]
        if start == last and (token.kind == FILLER or (token.readings and may_be_command(token))):
            return False
        if entry.note == "owned" and token.word.isascii():
            is_owned = start > 0 and tokens.stems[start - 1] in self.language.cues["owner"]
            return is_owned and tokens.breaks[start - 1] in UNBROKEN
        # `im` is I'm far more often than it is IM.
        return start < last or ("'" in tokens.words[last] or "'" not in tokens.keys[last])

    def _hyphenated(self, tokens: Tokens) -> list[Term]:
        """Terms written in two parts: anti-histamine."""
        words, found = tokens.words, []
        at = tokens.breaks.find(HYPHEN)
        while at >= 0:
            if row := self._rows.get(self._stem("".join(words[at : at + 2]))):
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
                        spelt = "".join(words[start : start + size])
                        row = self._rows.get(self._stem(spelt))
                        # The stem of IBS is `ib`, but I B spells no term.
                        if row and (entry := self._parsed(row)).text == spelt.upper():
                            found.append(Term(start, start + size, entry))
                            break
        return found

    def _in_native_script(self, tokens: Tokens, found: list[Term]) -> list[Term]:
        """With the borrowed terms, and without doubtful ones that nothing clinical stands near."""
        sure: list[Term] = []
        doubtful: list[Term] = []
        for term in found:
            (doubtful if self._is_doubtful(term, tokens) else sure).append(term)
        for at, word in enumerate(tokens.words):
            if (
                tokens.kinds[at] == WORD
                and self.language.is_native(word)
                and tokens.stems[at] not in self._function
                and tokens.stems[at] not in self._rows
                and (match := self._borrowed.find(word))
            ):
                (sure if match.is_sure else doubtful).append(Term(at, at + 1, match.entry))
            if entry := self._borrowed.find_phrase(*tokens.words[at : at + 2]):
                sure.append(Term(at, at + 2, entry))
        places = {at for term in sure for at in range(term.start, term.stop)}
        return _merged(sure, [term for term in doubtful if _has_context(tokens, term, places)])

    def _is_doubtful(self, term: Term, tokens: Tokens) -> bool:
        """A word with other senses, or a short one that an ending was cut from: পারি, পা."""
        stem = tokens.stems[term.start]
        if stem.isascii():
            return False
        is_cut = term.stop == term.start + 1 and 0 < len(tokens.keys[term.start]) - len(stem) <= 2
        return term.entry.note == "owned" or (is_cut and len(stem) <= _LONGEST_SHORT_NOUN)

    @cached_property
    def _borrowed(self) -> BorrowedTerms:
        entries = [parse_entry(row) for row in self._rows.values() if row]
        return BorrowedTerms(self.language, entries)


class SearchedText:
    """A text's tokens and, once asked for, its terms. All systems share a reference's."""

    __slots__ = ("_index", "_terms", "cues", "lexicon", "marked", "tokens")

    def __init__(
        self, tokens: Tokens, lexicon: Lexicon, marked: Sequence[KeywordSpan] = ()
    ) -> None:
        self.tokens, self.lexicon = tokens, lexicon
        self._terms: list[Term] | None = None
        self._index: Index | None = None
        self.cues: dict[str, list[Any]] = {}
        """By role, the cues that detectors have found in it."""
        self.marked = marked
        """What the row's annotation marks in the text."""

    @property
    def index(self) -> Index | None:
        """Of its stems, if it is long enough to repay one."""
        if self._index is None and len(self.tokens.stems) > _SHORTEST_INDEXED:
            self._index = index_of(self.tokens.stems)
        return self._index

    @property
    def terms(self) -> list[Term]:
        if self._terms is None:
            self._terms = self.lexicon.find(self.tokens)
        return self._terms


def _has_context(tokens: Tokens, term: Term, sure: set[int]) -> bool:
    """A drug has a strength or words of prescribing near. Any other has a sure term or a side."""
    cues, (start, stop, entry) = tokens.language.cues, term
    if entry.type == "drug":
        around = tokens.stems[max(0, start - _CONTEXT_REACH) : stop + _CONTEXT_REACH]
        is_borrowed = tokens.language.transliterator.looks_borrowed(tokens.words[start])
        signs = cues["prescribing" if is_borrowed else "medication"]
        return tokens.kinds.startswith(NUMBER, stop) or not signs.isdisjoint(around)
    near = range(max(0, start - _TERM_REACH), min(len(tokens), stop + _TERM_REACH))
    return any(
        at in sure or tokens.stems[at] in cues["side"] or tokens.stems[at] in cues["of the body"]
        for at in near
    )


def _merged(found: list[Term], extra: list[Term]) -> list[Term]:
    """Both lists in order. Of two that overlap, the earlier stays, then the longer."""
    merged: list[Term] = []
    for term in sorted(found + extra, key=lambda term: (term.start, -term.stop)):
        if not merged or merged[-1].stop <= term.start:
            merged.append(term)
    return merged


def _lexicon_rows(language: Language, own: Sequence[UserEntry]) -> dict[str, str]:
    """The bundled terms and a language's own, changed by the user's entries."""
    if not language.code:
        return {}
    rows = _bundled_rows() | dict.fromkeys(language.cues["idiom"], _IDIOM)
    for native in native_entries(language):
        rows.setdefault(entry_key(native.text, language), "\t".join(native))
    for entry in own:
        _apply(rows, entry, language)
    return rows


@cache
def _bundled_rows() -> dict[str, str]:
    """By key, the rest of each row. Parsing a row only when it is met keeps start-up short."""
    lines = ENTRIES.read_text(encoding="utf-8").splitlines()[1:]
    rows = {key: row for key, _, row in (line.partition("\t") for line in lines)}
    for key, row in list(rows.items()):
        if " " in key and "-" in row.partition("\t")[0]:
            rows.setdefault(key.replace(" ", ""), row)
    return rows


def _apply(rows: dict[str, str], own: UserEntry, language: Language) -> None:
    tokens = Tokens(own.text, language)
    stems = tokens.stems
    if own.type == REMOVE:
        _remove(rows, " ".join(stems))
        return
    text, kind = own.text, own.type
    amounts = (amount for amount in tokens.quantities if isinstance(amount, Amount))
    strength = next((amount for amount in amounts if amount.start and amount.unit), None)
    if strength and kind in ("drug", ""):
        # A formulary lists strengths, but the name is what gets misheard.
        stems, kind = stems[: strength.start], "drug"
        text = text[: tokens.span(0, strength.start)[1]]
    key = " ".join(stems)
    known = parse_entry(row) if (row := rows.get(key)) else None
    kind = kind or (known.type if known else type_by_ending(key, language) or UNTYPED)
    generic = rows.get(language.spelling.stem_phrase(own.generic))
    meaning = parse_entry(generic).meaning if generic else " ".join(own.generic.split())
    term = known.term if known else text
    meaning = meaning or (known.meaning if known else "")
    note = known.note if known and known.note != "owned" else ""
    rows[key] = "\t".join((text, kind, "user", term, meaning, note))


def _remove(rows: dict[str, str], key: str) -> None:
    """Removes the entry with all its inflections."""
    if row := rows.get(key):
        term = parse_entry(row).term
        for other in [k for k, row in rows.items() if term in row]:
            if parse_entry(rows[other]).term == term:
                del rows[other]
