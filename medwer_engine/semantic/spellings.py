"""Matches two ways of writing a word: split or joined, in two scripts, or spelt by sound."""

from collections.abc import Iterator
from itertools import accumulate, pairwise, product
from typing import Protocol

from medwer_engine.language.language import Language
from medwer_engine.language.morphology import Joins
from medwer_engine.language.romanised import RomanisedSpelling
from medwer_engine.language.transliteration import loan_spellings, phonetic_key
from medwer_engine.semantic.steps import Run
from medwer_engine.support.memo import Memo
from medwer_engine.support.spans import Range
from medwer_engine.tokens.kinds import (
    CLAUSE,
    HYPHEN,
    JOINED,
    LINK,
    NEGATION,
    NO_SOUND,
    NUMBER,
    QUESTION,
    SCHEDULE,
    UNBROKEN,
    WORD,
    YES,
    YES_SOUND,
    Token,
)

_LONGEST_COMPOUND = 4
_SHORTEST_DIALLED = 7
_LONGEST_ACRONYM = 12
_MOST_PIECES = 3
_SHORTEST_IN_PIECES = 4
_SHORTEST_LOANWORD = 5
_LONG_WORD = 8
_SHORTEST_HEAD = 2
_LETTERS_A_SLIP = 4
_NOT_BY_SOUND = (NUMBER, NEGATION, NO_SOUND, YES_SOUND, YES)

Spans = dict[str, list[Range]]


class KnownTerms(Protocol):
    """What the aligner asks of a lexicon."""

    def known_term(self, key: str) -> str | None: ...

    def spells_another_term(self, english: str, native: str) -> bool: ...


def compounds(wholes: Run, parts: Run, language: Language) -> Iterator[tuple[Range, Range, str]]:
    """The words of one run that the other has in several parts."""
    if len(parts) < 2:
        return
    words, keys = [token.word for token in parts], [token.key for token in parts]
    for texts in (words, keys) if words != keys else (words,):
        letters = "".join(texts)
        edges = None
        for at, whole in enumerate(wholes):
            for text in (whole.word, whole.key) if whole.word != whole.key else (whole.key,):
                if text not in letters or len(text) < 2 or _is_only_whole(text, letters, texts):
                    continue
                offset = letters.find(text)
                while offset >= 0:
                    edges = edges or {
                        end: n for n, end in enumerate(accumulate(map(len, texts), initial=0))
                    }
                    start, stop = edges.get(offset, len(parts)), edges.get(offset + len(text), 0)
                    if stop - start > 1 and (
                        rule := _compound_rule(whole, parts[start:stop], language)
                    ):
                        yield (at, at + 1), (start, stop), rule
                    offset = letters.find(text, offset + 1)


def _is_only_whole(text: str, letters: str, words: list[str]) -> bool:
    return letters.find(text) == letters.rfind(text) and text in words and "" not in words


def _compound_rule(whole: Token, parts: Run, language: Language) -> str | None:
    if whole.kind == NUMBER:
        # A telephone number that is read out digit by digit is written in any groups.
        dialled = whole.readings and whole.word[0].isalpha() and whole.key.isdigit()
        return "quantity" if dialled and len(whole.key) >= _SHORTEST_DIALLED else None
    if whole.kind in (NO_SOUND, LINK) or not _joins(parts, whole.kind, language):
        return None
    if whole.word in language.words["other-if-hyphenated"]:
        return None
    return "abbreviation" if _is_spelled(parts, language) else "compound"


def _is_spelled(parts: Run, language: Language) -> bool:
    return all(len(part.word) == 1 or part.key in language.words["letter"] for part in parts)


def _joins(parts: Run, kind: str, language: Language) -> bool:
    """Whether writing `parts` as one word of that kind keeps their meaning."""
    if _is_spelled(parts, language):
        # `vitamins B, D` are not taken twice a day.
        parting = QUESTION + CLAUSE if kind == SCHEDULE else QUESTION
        return kind != NEGATION and all(part.after not in parting for part in parts[:-1])
    if len(parts) > _LONGEST_COMPOUND or any(part.after not in UNBROKEN for part in parts[:-1]):
        return False
    if all(part.after in (HYPHEN, JOINED) for part in parts[:-1]):
        return True
    if len(parts) == 2 and _takes_ending(parts[0], parts[1], kind, language):
        return True
    if kind == NEGATION or any(part.kind == NEGATION and part.key != "non" for part in parts):
        return False
    apart = (
        language.words["apart"]
        if len(parts) == 2
        else language.words["reversing"] & language.words["apart"]
    )
    return parts[0].word not in apart and parts[-1].word not in language.words["apart-at-end"]


def _takes_ending(head: Token, ending: Token, kind: str, language: Language) -> bool:
    """मुझ से is मुझसे, and হয় নি is হয়নি."""
    if kind == NEGATION:
        return ending.kind == NEGATION != head.kind and language.is_native(ending.word)
    is_ending = ending.key in language.cues["function"] and ending.kind != NEGATION
    return is_ending and head.key in language.words["joins its ending"]


def recut(wholes: Run, parts: Run) -> Iterator[tuple[Range, Range]]:
    """The same words, which their context made one token in one run and several in the other."""
    words = [part.word for part in parts]
    for at, whole in enumerate(wholes):
        if " " in whole.word:
            own = whole.word.split()
            for start in range(len(parts) - len(own) + 1):
                stop = start + len(own)
                # `twenty, five` is not 25, and `this point. Five` is not 0.5.
                if words[start:stop] == own and (
                    all(part.after in UNBROKEN for part in parts[start : stop - 1])
                    or not whole.key.replace(".", "").isdigit()
                ):
                    yield (at, at + 1), (start, stop)


class SoundMatcher:
    """Matches a word in two scripts, and two spellings of a borrowed or romanised word."""

    def __init__(self, language: Language, terms: KnownTerms) -> None:
        self._language, self._known_term = language, terms.known_term
        self._same_word = Memo[tuple[str, str], bool](
            lambda words: (
                language.transliterator.same_word(*words) and not terms.spells_another_term(*words)
            )
        )
        """By an English word and a native one: whether that spells it, and no rival term."""
        self._joins = Joins(language.folders)
        self._key_of = Memo(phonetic_key).__getitem__
        spelling = language.spelling
        self._roman = spelling if isinstance(spelling, RomanisedSpelling) else None

    def find(self, ref: Run, hyp: Run) -> Iterator[tuple[Range, Range, str]]:
        """Each match's range in the two runs, and its rule."""
        for left, right in self._across(ref, hyp):
            yield left, right, "script"
        for right, left in self._across(hyp, ref):
            yield left, right, "script"
        yield from self._word_for_word(ref, hyp)
        yield from ((left, right, "compound") for left, right in self._joined(ref, hyp))
        yield from ((left, right, "compound") for right, left in self._joined(hyp, ref))

    def _joined(self, wholes: Run, parts: Run) -> Iterator[tuple[Range, Range]]:
        """One word for two, whose sounds may change where they meet: జ్వరం ఉంది, జ్వరముంది."""
        language = self._language
        places = {whole.key: at for at, whole in enumerate(wholes) if whole.kind == WORD}
        for start, (head, tail) in enumerate(pairwise(parts)):
            if (
                head.after in UNBROKEN
                and len(head.word) >= _SHORTEST_HEAD
                and head.kind == tail.kind == WORD
                and language.is_native(tail.word)
                and head.word not in language.words["apart"]
                and not (tail.word in language.words["apart-at-end"] and self._known_term(head.key))
            ):
                for word in self._joins.of(head.word, tail.word):
                    # टी के is not टीके (vaccines).
                    key = language.spelling.respell(word)
                    if (at := places.get(key)) is not None and (
                        key not in language.listed or key in language.cues["function"]
                    ):
                        yield (at, at + 1), (start, start + 2)

    def _across(self, latin: Run, other: Run) -> Iterator[tuple[Range, Range]]:
        """An English word or compound, and the same in the language's script."""
        language = self._language
        english: Spans = {}
        for start, token in enumerate(latin):
            for stop, word in () if language.is_native(token.word) else self._sounded(latin, start):
                if stop == start + 1 or _joins(latin[start:stop], token.kind, language):
                    english.setdefault(word, []).append((start, stop))
        native: Spans = {}
        pieces: Spans = {}
        for start, token in enumerate(other if english else ()):
            for stop, word in self._sounded(other, start) if language.is_native(token.word) else ():
                parts = other[start:stop]
                if all(part.after == HYPHEN for part in parts[:-1]) or _is_spelled(parts, language):
                    native.setdefault(word, []).append((start, stop))
                elif self._may_be_one_word(parts):
                    pieces.setdefault(word, []).append((start, stop))
        for word, spans in english.items():
            for written in (native | pieces) if len(word) >= _SHORTEST_IN_PIECES else native:
                if self._same_word[word, written]:
                    yield from product(spans, native.get(written) or pieces[written])
        if language.endings.names:
            yield from self._with_endings(latin, english, native)

    def _sounded(self, run: Run, start: int) -> Iterator[tuple[int, str]]:
        """The spans from `start` that can match by sound, each as one word."""
        language = self._language
        word, script = "", language.is_native(run[start].word)
        longest = start + (_MOST_PIECES if script else 2)
        for stop, token in enumerate(run[start : start + _LONGEST_ACRONYM], start + 1):
            if token.kind in _NOT_BY_SOUND or language.is_native(token.word) != script:
                return
            if stop > longest and not _is_spelled(run[start:stop], language):
                return
            word += token.word
            yield stop, word

    def _may_be_one_word(self, parts: Run) -> bool:
        """मल्टी विटामिन, but no run of the language's own words."""
        language = self._language
        is_own = any(part.key in language.cues["function"] for part in parts)
        return not is_own and _joins(parts, WORD, language)

    def _with_endings(
        self, latin: Run, english: Spans, native: Spans
    ) -> Iterator[tuple[Range, Range]]:
        """hospital मध्ये and हॉस्पिटलमध्ये."""
        endings, respell = self._language.endings, self._language.spelling.respell
        for word, spans in english.items():
            for start, stop in spans:
                if stop == len(latin) or latin[stop - 1].after not in UNBROKEN:
                    continue
                if ending := endings.names.get(latin[stop].key):
                    for written, places in native.items():
                        cuts = (
                            cut
                            for cut in endings.cuts(respell(written))
                            if cut.endings == (ending,)
                        )
                        if any(self._same_word[word, cut.base] for cut in cuts):
                            yield from product([(start, stop + 1)], places)

    def _word_for_word(self, ref: Run, hyp: Run) -> Iterator[tuple[Range, Range, str]]:
        is_native = self._language.is_native
        said, heard = (
            [(at, t, is_native(t.word)) for at, t in enumerate(run) if t.kind not in _NOT_BY_SOUND]
            for run in (ref, hyp)
        )
        for (i, a, a_native), (j, b, b_native) in product(said, heard):
            if a.key == b.key:
                continue
            if a_native and b_native:
                is_alike = self._key_of(a.word) == self._key_of(b.word)
                same = is_alike and self._is_one_loanword(a, b)
            elif self._roman is None:
                continue
            elif a_native or b_native:
                same = self._romanises(self._roman, *((b, a) if a_native else (a, b)))
            else:
                same = self._is_loosely(self._roman, a, b)
            if same:
                yield (i, i + 1), (j, j + 1), "spelling" if a_native == b_native else "script"

    def _is_one_loanword(self, a: Token, b: Token) -> bool:
        """हॉस्पिटल and होस्पिटल both spell `hospital`."""
        language, transliterator = self._language, self._language.transliterator
        if min(len(a.word), len(b.word)) < _SHORTEST_LOANWORD:
            return False
        is_neutral = not loan_spellings(a.word).isdisjoint(loan_spellings(b.word))
        ours, theirs = transliterator.acronyms(a.word), transliterator.acronyms(b.word)
        is_acronym = ours & theirs or (is_neutral and (ours or theirs))
        if is_acronym and not language.grammar.few_consonants:
            return True
        # In doubt two words differ, so only a long term may be spelt with other vowels.
        is_borrowed = any(transliterator.looks_borrowed(token.word) for token in (a, b))
        is_close = is_neutral and (is_borrowed or not language.grammar.few_consonants)
        if not (is_close or is_borrowed or len(self._key_of(a.word)) > _SHORTEST_LOANWORD):
            return False
        terms = {
            term for term in map(self._known_term, (a.word, b.word)) if term and term.isascii()
        }
        if len(terms) > 1:
            return False
        if is_close:
            shortest = _SHORTEST_LOANWORD + 1 if is_borrowed else _LONG_WORD
            words = terms or {w for w in language.english.spelt_by(a.word) if len(w) >= shortest}
        else:
            words = {term for term in terms if len(term) >= _LONG_WORD}
        return any(self._both_spell(word, a, b) for word in words)

    def _both_spell(self, english: str, a: Token, b: Token) -> bool:
        return self._same_word[english, a.word] and self._same_word[english, b.word]

    def _romanises(self, roman: RomanisedSpelling, latin: Token, native: Token) -> bool:
        size = len(latin.word)
        if not roman.romanisation.spells(latin.word, native.word, (size + 1) // _LETTERS_A_SLIP):
            return False
        weighty = self._is_weighty(latin), self._is_weighty(native)
        if all(weighty):
            return False
        return not any(weighty) or roman.romanisation.spells(latin.word, native.word)

    def _is_loosely(self, roman: RomanisedSpelling, a: Token, b: Token) -> bool:
        if roman.loose_forms(a.word).isdisjoint(roman.loose_forms(b.word)):
            return False
        if self._is_weighty(a) or self._is_weighty(b):
            return False
        if a.key.isascii() and b.key.isascii():
            return not (roman.is_english(a.word) and roman.is_english(b.word))
        # Two listed words are two words, unless they only hold a sentence together: hai, hain.
        return (
            a.key.isascii() or b.key.isascii() or {a.key, b.key} <= self._language.cues["function"]
        )

    def _is_weighty(self, token: Token) -> bool:
        """A word whose loose spelling could hide a change of meaning."""
        stem = self._language.spelling.stem(token.word)
        return stem in self._language.part(_weighty) or self._known_term(stem) is not None


def _weighty(language: Language) -> frozenset[str]:
    roles = ("side", "opposite", "weak opposite", "time of day")
    words = [word for role in roles for word in language.cues[role]]
    return frozenset(words).union(language.vocabulary.period_words, language.vocabulary.units)
