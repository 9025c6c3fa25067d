"""A word that says how, where or how soon (`elevated`, `distal`, `urgent`) is lost or added."""

from medwer_engine.findings.detectors.base import WordDetector
from medwer_engine.findings.mentions import are_forms_of_one_word
from medwer_engine.findings.pair import ECHO_REACH, Side
from medwer_engine.tokens.kinds import NUMBER

_CONTEXT_REACH = 5


class Descriptors(WordDetector):
    role, rule = "descriptor", "term.descriptor"

    def reason(self, side: Side, at: int) -> dict[str, str] | None:
        return {"word": side.tokens.words[at]} if self._counts(side, at) else None

    def _counts(self, side: Side, at: int) -> bool:
        other, (start, stop) = self.pair.other(side), side.facing(at, at + 1)
        # A finding on its neighbour already shows the place.
        if not (side.is_open(max(0, at - 1), at + 2) and other.is_open(start, stop)):
            return False
        word, reach = side.stems[at], (max(0, at - _CONTEXT_REACH), at + 1 + _CONTEXT_REACH)
        is_clinical = side.terms_in(*reach) or NUMBER in side.kinds[slice(*reach)]
        if not (is_clinical or side.is_about_medicine(at, at + 1, _CONTEXT_REACH)):
            return False
        if word in other.near(start, stop, ECHO_REACH):
            return False
        return not any(
            other.wrong[n] and self._reads_alike(word, other, n)
            for n in other.spoken(start - 1, stop + 1)
        )

    def _reads_alike(self, word: str, side: Side, at: int) -> bool:
        likeness, heard = self.pair.likeness, side.stems[at]
        return (
            likeness.is_same_word(word, heard)
            or (word.startswith(heard) and heard not in self.pair.language.everyday)
            or (word, heard) in likeness.synonyms
            or are_forms_of_one_word(self.pair, word, heard)
            or likeness.is_misspelling(word, heard, side.tokens.words[at], self.pair.lexicon)
        )
