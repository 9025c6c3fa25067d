"""In an Indian script, a listed word against an unknown one that sounds much like it."""

from rapidfuzz import process
from rapidfuzz.distance import OSA

from medwer_engine.findings.detectors import Detector
from medwer_engine.findings.mentions import keeps_its_prefix
from medwer_engine.findings.pair import Pair, Side
from medwer_engine.language.language import Language
from medwer_engine.language.transliteration import loose_spelling, phonetic_key
from medwer_engine.support.spans import Range
from medwer_engine.tokens.kinds import NEGATION, NUMBER, UNIT, WORD

_MOST_PIECES = 3
_LONGEST_WORD = 40
_SHORT_WORD = 3
_LETTERS_A_SLIP = 5
_DISTINCT_CONSONANTS = 5
_LIKE_CONSONANTS = str.maketrans("गजडतदबम", "कचटटटपन")


class Misspellings(Detector):
    """With no dictionary, nothing shows if that is a slip or another word, so it is unrated."""

    @staticmethod
    def concerns(pair: Pair) -> object:
        return pair.language.has_native("".join(pair.wrong_stems))

    def detect(self) -> None:
        ref, hyp = self.ref, self.hyp
        # Words that are cut otherwise, and then word for word.
        recut = [edit for edit in self.pair.edits if edit[1] - edit[0] != edit[3] - edit[2]]
        for start, stop, first, last in recut + [step[1:5] for step in self.pair.steps]:
            said, heard = (start, stop), (first, last)
            if not 0 < stop - start <= _MOST_PIECES >= last - first > 0:
                continue
            if ref.is_open(*said) and hyp.is_open(*heard) and self._is_misspelt(said, heard):
                self.pair.report_rewritten("other.alike", said, heard)

    def _is_misspelt(self, said: Range, heard: Range) -> bool:
        ref, hyp = self.ref, self.hyp
        ours, theirs = _letters(ref, said), _letters(hyp, heard)
        if max(len(ours), len(theirs)) > _LONGEST_WORD or self._hides_a_number(said, heard):
            return False
        is_recut = said[1] - said[0] != heard[1] - heard[0]
        a, b = (loose_spelling(text).removesuffix("ा") for text in (ours, theirs))
        if is_recut and a == b:
            return True
        if not keeps_its_prefix(self.pair, ours, theirs):
            return False
        if _is_named(ref, said) and (unknown := _unknown(hyp, heard)):
            return self._sound_alike(ref, said, hyp, heard) and self._is_nearest(ours, unknown)
        # Garble may spell a listed word by chance.
        return (
            _is_named(hyp, heard)
            and bool(_unknown(ref, said))
            and not _is_named(ref, said)
            and self._sound_alike(hyp, heard, ref, said)
        )

    def _hides_a_number(self, said: Range, heard: Range) -> bool:
        """A number that is heard here or next to here is not among the words that were said."""
        ref, hyp = self.ref, self.hyp
        words = " ".join(ref.tokens.words[slice(*said)]).split()
        return (
            any(
                hyp.kinds[at] == NUMBER and hyp.wrong[at] and hyp.tokens.words[at] not in words
                for at in hyp.spoken(heard[0] - 2, heard[1] + 2)
            )
            and NUMBER in ref.kinds[max(0, said[0] - 2) : said[1] + 2]
        )

    def _sound_alike(self, side: Side, own: Range, other: Side, across: Range) -> bool:
        ours, theirs = _letters(side, own), _letters(other, across)
        if ours.isascii() != theirs.isascii():
            a, b = phonetic_key(ours), phonetic_key(theirs)
            return len(a) >= _DISTINCT_CONSONANTS and OSA.distance(a, b) <= 1
        # An ending is all that tells a verb from its negation.
        is_denial = NEGATION in side.kinds[slice(*own)] + other.kinds[slice(*across)]
        if is_denial and not (own[1] == own[0] + 1 and side.stems[own[0]] in self.cues["negation"]):
            return False
        a, b = (loose_spelling(text).translate(_LIKE_CONSONANTS) for text in (ours, theirs))
        if side.kinds[own[0]] == NUMBER and a[:1] != b[:1]:
            return False
        has_its_consonants = len(a) > _SHORT_WORD and phonetic_key(ours) == phonetic_key(theirs)
        slips = len(a) // _LETTERS_A_SLIP + has_its_consonants
        # After its number, even a short unit is known by little.
        is_unit = side.kinds[own[0]] == UNIT and not side.wrong[own[0] - 1]
        return OSA.distance(a, b) <= max(slips, is_unit)

    def _is_nearest(self, word: str, unknown: str) -> bool:
        """No listed word of another meaning is closer: a slip of पचीस is none of पचास."""
        language, loose = self.pair.language, loose_spelling(unknown)
        apart = OSA.distance(loose_spelling(word), loose)
        numbers = language.part(_loose_numbers)
        closer = process.extractOne(loose, [*numbers], scorer=OSA.distance, score_cutoff=1)
        own = language.vocabulary.numbers.get(language.spelling.respell(word))
        return not (own and closer) or closer[1] >= apart or numbers[closer[0]] == own.value


def _letters(side: Side, at: Range) -> str:
    return "".join(side.tokens.words[slice(*at)]).replace(" ", "")


def _is_named(side: Side, at: Range) -> bool:
    """Whether a range holds a word that some rule would name."""
    return bool(side.terms_in(*at)) or any(
        side.kinds[n] != WORD
        or (side.stems[n] in side.tokens.language.listed and side.is_content(n))
        for n in range(*at)
    )


def _unknown(side: Side, at: Range) -> str:
    return next((side.tokens.words[n] for n in range(*at) if side.is_unknown(n)), "")


def _loose_numbers(language: Language) -> dict[str, object]:
    return {
        loose_spelling(word): number.value for word, number in language.vocabulary.numbers.items()
    }
