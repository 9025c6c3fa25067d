"""Shorthand is written out, or the reverse: K, NGT, `bld`, `periph`."""

from itertools import product

from medwer_engine.findings.detectors.base import Detector
from medwer_engine.findings.guesses import GUESSED
from medwer_engine.findings.pair import Pair, Side
from medwer_engine.language.language import Language
from medwer_engine.language.tables import lines
from medwer_engine.support.spans import Range
from medwer_engine.tokens.kinds import NEGATION, NUMBER, WORD

_LONGEST_EDIT = 8
_LONGEST_SHORTHAND = 7
_SHORTEST_CLIPPING = 3
_VOWELS = frozenset("aeiou")


class Shorthand(Detector):
    @staticmethod
    def concerns(pair: Pair) -> object:
        """It only ever takes the place of a finding on a term."""
        return pair.term_changes and pair.ref.wrong_at and pair.hyp.wrong_at

    def detect(self) -> None:
        guessed = any(said and said.about.source == GUESSED for said, *_ in self.pair.term_changes)
        for start, stop, first, last in self.pair.edits:
            if 0 < stop - start <= _LONGEST_EDIT >= last - first > 0:
                if not (
                    self.ref.terms_in(start, stop) or self.hyp.terms_in(first, last) or guessed
                ):
                    continue
                for at in range(start, stop):
                    if full := self._written_out(self.ref, at, (first, last)):
                        self._explain((at, at + 1), full)
                for at in range(first, last):
                    if full := self._written_out(self.hyp, at, (start, stop)):
                        self._explain(full, (at, at + 1))

    def _written_out(self, side: Side, at: int, among: Range) -> Range | None:
        short, other, language = side.tokens.words[at], self.pair.other(side), self.pair.language
        if senses := language.parts[_senses].get(side.stems[at]):
            for start, words in product(range(*among), senses):
                if other.stems[start : start + len(words)] == words:
                    return start, start + len(words)
            return None
        if side.kinds[at] != WORD or not 1 < len(short) <= _LONGEST_SHORTHAND:
            return None
        if not (side.is_open(at, at + 1) and short.isascii() and side.is_content(at)):
            return None
        if short in language.everyday and short.upper() not in side.tokens.text:
            return None
        known = [term.entry for term in side.terms_in(at, at + 1)]
        for start in range(*among):
            stop = self._initials(short, other, start)
            # A name that the recogniser cuts short is garbled, not abbreviated.
            if not stop and side is self.ref and other.wrong[start] and not known:
                stop = start + 1 if _is_clipped(short, other.tokens.words[start]) else 0
            if stop and all(other.wrong[start:stop]) and _is_no_word(side, at):
                # Where the lexicon knows both, it says whether they are one thing.
                whole = [t.entry for t in other.terms_in(start, stop) if t[:2] == (start, stop)]
                if not (known and whole):
                    return start, stop
        return None

    def _initials(self, short: str, side: Side, at: int) -> int:
        """Where the words end whose initials spell `short`, or 0. A long word may give two."""
        start, rest = at, short
        while rest and at < len(side.stems) and (at == start or side.runs_on(at - 1)):
            word = side.tokens.words[at]
            if side.kinds[at] == NUMBER or (side.kinds[at] == NEGATION and word[0] != rest[0]):
                return 0
            if word[:1] == rest[0] and len(word) > 1:
                rest = rest[1:]
                for prefix in self.pair.language.written["clinical opening"]:
                    if rest and word.startswith(prefix + rest[0]):
                        rest = rest[1:]
                        break
            elif at == start or side.is_content(at):
                return 0
            at += 1
        is_enough = at - start > 1 and (len(short) > 2 or side.is_content(start))
        return at if is_enough and not rest else 0

    def _explain(self, ref: Range, hyp: Range) -> None:
        self.report("term.shorthand", ref, hyp)
        self.pair.shorthand += [(self.ref, ref), (self.hyp, hyp)]


def _is_no_word(side: Side, at: int) -> bool:
    if side.tokens.words[at] not in side.tokens.language.everyday:
        return True
    return side.written(at).isupper() and not side.tokens.text.isupper()


def _senses(language: Language) -> dict[str, list[list[str]]]:
    """By shorthand, the stems of what it may stand for, the longest first."""
    stem = language.spelling.stem_phrase
    return {
        stem(line.left): sorted((stem(item).split() for item in line.items), key=len, reverse=True)
        for line in lines("shorthand", language.folders)
    }


def _is_clipped(short: str, word: str) -> bool:
    """`periph` for peripheral, `bld` for blood."""
    if len(short) < _SHORTEST_CLIPPING or len(word) < len(short) + 2:
        return False
    letters = iter(word)
    is_skeleton = _VOWELS.isdisjoint(short[1:]) and all(letter in letters for letter in short)
    return word.startswith(short) or (is_skeleton and word[0] == short[0])
