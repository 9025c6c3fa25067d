"""Slips of typing, mostly the reference's: a misspelt word, or words run together."""

from rapidfuzz.distance import OSA

from medwer_engine.findings.detectors import Detector
from medwer_engine.findings.mentions import keeps_its_prefix
from medwer_engine.findings.pair import Pair, Side
from medwer_engine.findings.unlisted_terms import GUESSED, dosing_after, is_marked_as_drug
from medwer_engine.lexicon.likeness import keeps_its_consonants, likeness_of_sound, sounds_the_same
from medwer_engine.support.spans import Range
from medwer_engine.tokens.kinds import NEGATION, NUMBER, WORD

_WORD_LENGTHS = range(4, 41)
_LONGEST_EDIT = 8
_ALIKE = 0.8


class Slips(Detector):
    """Explains each wrong word that is in no list, by the words that the other side has there."""

    @staticmethod
    def concerns(pair: Pair) -> object:
        is_changed = pair.ref.wrong_at and pair.hyp.wrong_at
        return is_changed and not pair.language.everyday.issuperset(pair.wrong_stems)

    def detect(self) -> None:
        report = self.pair.report_rewritten
        for start, stop, first, last in self.pair.edits:
            if not 0 < stop - start <= _LONGEST_EDIT >= last - first > 0:
                continue
            for at in _unknown(self.ref, start, stop):
                if parts := self._parts(self.ref.tokens.words[at], self.hyp, first, last):
                    report("other.reference_run_together", (at, at + 1), parts)
                elif heard := self._without_negation(self.ref.tokens.words[at], first, last):
                    said = self.ref.quote(at, at + 1)
                    self.report("negation.lost_elsewhere", (at, at + 1), heard, said=said)
                elif heard := self._spelt_rightly(at):
                    report("other.reference_misspelt", (at, at + 1), heard)
            for at in _unknown(self.hyp, first, last):
                if parts := self._parts(self.hyp.tokens.words[at], self.ref, start, stop):
                    report("other.run_together", parts, (at, at + 1))

    def _parts(self, word: str, side: Side, start: int, stop: int) -> Range | None:
        """The words of a range that spell this one. `a phasic` is not `aphasic`."""
        stem, words = self.pair.language.spelling.stem, side.tokens.words
        for first in range(start, stop - 1):
            rest, at = word, first
            while at < stop - 1 and side.kinds[at] != NUMBER and rest.startswith(words[at]):
                if not side.runs_on(at) or (side.is_a("reversing", at) and side.is_content(at + 1)):
                    break
                rest, at = rest.removeprefix(words[at]), at + 1
                if stem(rest) == side.stems[at] and side.is_open(first, at + 1):
                    return first, at + 1
        return None

    def _without_negation(self, word: str, start: int, stop: int) -> Range | None:
        """The heard word that this one holds beside a negation: `didnot`, `nopain`."""
        for at in range(start, stop):
            heard = self.hyp.tokens.words[at]
            rest = word.removeprefix(heard) if word.startswith(heard) else word.removesuffix(heard)
            if rest in self.cues["negation"] and NEGATION not in self.hyp.kinds[start:stop]:
                return at, at + 1
        return None

    def _spelt_rightly(self, at: int) -> Range | None:
        """What was heard, if it is the word that the reference's typist meant."""
        pair, hyp, (start, stop) = self.pair, self.hyp, self.ref.facing(at, at + 1)
        if stop != start + 1 or hyp.kinds[start] != WORD or hyp.explained[start]:
            return None
        said, heard = self.ref.stems[at], hyp.stems[start]
        if is_marked_as_drug(self.ref, at) or dosing_after(self.ref, at):
            return None
        if not keeps_its_prefix(pair, said, heard) or pair.likeness.are_opposites(said, heard):
            return None
        if terms := hyp.terms_in(start, stop):
            # A near miss of a drug's name may be another drug. The dictionary has the real words
            # that are close to a common term, so this one is none of them.
            entry = terms[0].entry
            is_by_ear = sounds_the_same(said, heard, 1) and OSA.distance(said, heard) > 2
            is_slip = (
                entry.is_common
                and (entry.type != "drug" or entry.note == "class")
                and likeness_of_sound(said, heard) >= _ALIKE
                and keeps_its_consonants(said, heard)
                and (is_by_ear or pair.lexicon.is_nearest(heard, said))
            )
        else:
            is_named = any(
                old and old.start == at and old.about.source == GUESSED
                for old, _, _ in pair.term_changes
            )
            is_slip = (
                heard in pair.language.common
                and not is_named
                and (sounds_the_same(said, heard) or sorted(said) == sorted(heard))
            )
        return (start, stop) if is_slip else None


def _unknown(side: Side, start: int, stop: int) -> list[int]:
    """The open words of a range that neither the dictionary nor the lexicon has."""
    words, everyday = side.tokens.words, side.tokens.language.everyday
    return [
        at
        for at in range(start, stop)
        if words[at] not in everyday
        and side.stems[at] not in everyday
        and len(words[at]) in _WORD_LENGTHS
        and words[at].isascii()
        and words[at].isalpha()
        and not side.explained[at]
        and not side.terms_in(at, at + 1)
    ]
