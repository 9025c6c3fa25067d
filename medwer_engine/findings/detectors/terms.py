"""A clinical term other than a drug is lost, invented or replaced, or turns into its opposite."""

from collections.abc import Sequence

from rapidfuzz.distance import Indel

from medwer_engine.findings.detectors.base import Alone, Detector, ItemDetector
from medwer_engine.findings.guesses import GUESSED
from medwer_engine.findings.items import Change, Item
from medwer_engine.findings.measures import is_clinical
from medwer_engine.findings.mentions import are_forms_of_one_word, in_place_of, slight_difference
from medwer_engine.findings.pair import Pair, Side
from medwer_engine.lexicon.entries import UNTYPED, Entry
from medwer_engine.semantic.commands import is_misheard_command
from medwer_engine.support.spans import Range
from medwer_engine.tokens.commands import is_command, may_be_command
from medwer_engine.tokens.kinds import NEGATION

_NOUNS = {"anatomy": "body part", "injury mechanism": "cause of injury", UNTYPED: "term"}
_CONTEXT_REACH = 4
_LONGEST_EDIT = 4
_FEWEST_LETTERS = 4
_CONDITIONS = "symptom", "diagnosis"


class Opposites(Detector):
    @staticmethod
    def concerns(pair: Pair) -> object:
        return pair.ref.wrong_at and pair.hyp.wrong_at

    def detect(self) -> None:
        ref, hyp, likeness = self.ref, self.hyp, self.pair.likeness
        for start, stop, first, last in self.pair.edits:
            if min(stop - start, last - first) > _LONGEST_EDIT:
                continue
            for said in _ends(start, stop):
                for heard in _ends(first, last):
                    words = ref.stems[said], hyp.stems[heard]
                    is_opposite = likeness.are_opposites(*words)
                    if is_opposite and self._is_reworded(said, heard):
                        self.report("term.synonym", _whole_term(ref, said), _whole_term(hyp, heard))
                    elif (is_opposite and not self._is_recut(words, heard)) or (
                        words in likeness.weak_opposites and is_clinical(ref, said)
                    ):
                        self._opposed(_whole_term(ref, said), _whole_term(hyp, heard), words)

    def _is_reworded(self, said: int, heard: int) -> bool:
        """`not visualized` and `nonvisualized` say the same."""
        words = self.ref.stems[said], self.hyp.stems[heard]
        side, at = (self.ref, said) if len(words[0]) < len(words[1]) else (self.hyp, heard)
        before = at - 1 - side.follows("article", at)
        is_denied = before >= 0 and side.kinds[before] == NEGATION and side.wrong[before]
        is_prefixed = (
            max(words, key=len).removesuffix(side.stems[at]) in self.cues["negating prefix"]
        )
        return bool(is_denied) and is_prefixed and side.is_open(before, at + 1)

    def _is_recut(self, words: tuple[str, str], heard: int) -> bool:
        """`within testinal`: the start went to the word before, and what is left is no word."""
        said, rest = words
        is_word = rest in self.pair.language.everyday or self.hyp.terms_in(heard, heard + 1)
        start = said.removesuffix(rest)
        return (
            not is_word
            and heard > 0
            and start != said
            and self.hyp.stems[heard - 1].endswith(start)
        )

    def _opposed(self, ref: Range, hyp: Range, words: tuple[str, str]) -> None:
        is_heard = self.hyp.is_open(*hyp) or self.pair.is_in_added_passage(hyp[0])
        if is_heard and self.ref.is_open(*ref):
            is_procedure = all(word.endswith(tuple(self.cues["rival ending"])) for word in words)
            self.report("term.procedure" if is_procedure else "term.opposite", ref, hyp)


class Terms(ItemDetector[Entry]):
    judges_halves = True

    @staticmethod
    def concerns(pair: Pair) -> object:
        return pair.term_changes or pair.touches(pair.language.words["organ or command"])

    def detect(self) -> None:
        super().detect()
        # The lexicon passes over a word that may be a command. Without dictation it is none.
        ref, language = self.ref, self.pair.language
        organs = language.words["organ or command"]
        lost = [at for at in ref.wrong_at if ref.stems[at] in organs and ref.is_open(at, at + 1)]
        if lost and not any(is_command(token, language) for token in ref.tokens.items):
            for at in lost:
                if may_be_command(ref.tokens.items[at]):
                    self.report("term.lost", (at, at + 1), None, noun=_NOUNS["anatomy"])

    def changes(self) -> list[Change[Entry]]:
        return self.pair.term_changes

    def claims(self, side: Side, item: Item[Entry]) -> bool:
        return item.group != "drug" and side.is_open(*item.at)

    def changed(self, ref: Item[Entry], hyp: Item[Entry], echoed: bool) -> None:
        repeat, named = "repeat_" * echoed, ref
        if ref.name == hyp.name:
            start, stop = self.ref.facing(*ref.at)
            if hyp.start >= stop or hyp.stop <= start:
                return  # Only moved.
            rule = "inflected" if ref.about.term == hyp.about.term else "synonym"
        elif slight := self._slight(ref, hyp):
            rule = slight
        elif not self.hyp.is_wrong(*hyp.at) or self._is_part(hyp, ref):
            rule = self._slight_part(self.ref, ref) or f"{repeat}shortened"
        elif not self.ref.is_wrong(*ref.at):
            rule, named = self._slight_part(self.hyp, hyp) or f"{repeat}lengthened", hyp
        elif self._is_a_piece(hyp, ref):
            rule = "garbled"
        elif ref.group != hyp.group:
            rule = "unrelated"
        else:
            # If both words are on both sides close by, the alignment may have paired wrong ones.
            is_muddle = _is_near(self.ref, ref, self.hyp) and _is_near(self.hyp, hyp, self.ref)
            # A condition that was said close by anyway is no new fact.
            is_muddle = is_muddle or (
                hyp.group in _CONDITIONS and _is_near(self.hyp, hyp, self.ref)
            )
            rule = "muddled" if is_muddle else "swapped"
        self.report(f"term.{rule}", ref.at, hyp.at, noun=_NOUNS.get(named.group, named.group))

    def alone(self, one: Alone[Entry]) -> None:
        side, item = one.own, one.item
        wrong = [at for at in range(*item.at) if side.wrong[at]]
        if not wrong:
            return
        facing = in_place_of(self.pair, side, item)
        if not one.is_lost and is_misheard_command(
            side.tokens, item.start, self.ref.tokens, *facing
        ):
            return
        if slight := slight_difference(self.pair, side, item.at, facing):
            rule = slight
        elif len(wrong) < item.stop - item.start and all(_is_article(side, at) for at in wrong):
            return
        elif not one.is_lost and self._is_by_chance(item, facing):
            rule = "stray"
        elif one.echoed:
            rule = f"repeat_{one.event}"
        else:
            rule = "garbled" if one.is_lost and one.other.spoken(*facing) else one.event
        self.report(f"term.{rule}", *one.places(facing), noun=_NOUNS.get(item.group, item.group))

    def _slight_part(self, side: Side, whole: Item[Entry]) -> str | None:
        """The rest of a phrase is there too, misspelt or without its `of`: `nasal canula`."""
        wrong = [at for at in range(*whole.at) if side.wrong[at]]
        if all(side.is_a("of", at) or side.is_a("the", at) for at in wrong):
            return "inflected"
        return slight_difference(self.pair, side, whole.at, in_place_of(self.pair, side, whole))

    def _is_a_piece(self, hyp: Item[Entry], ref: Item[Entry]) -> bool:
        """The term was cut into words, of which one happens to be a term: `limit for vascular`."""
        start, stop = in_place_of(self.pair, self.ref, ref)
        rest = [at for at in range(start, stop) if not hyp.start <= at < hyp.stop]
        if not any(self.hyp.wrong[at] and self.hyp.is_content(at) for at in rest):
            return False
        said = "".join(self.ref.near(*ref.at, 0))
        whole, piece = ("".join(self.hyp.near(*at, 0)) for at in ((start, stop), hyp.at))
        return Indel.similarity(said, whole) > Indel.similarity(said, piece) + _FEWEST_LETTERS

    def _is_by_chance(self, item: Item[Entry], facing: Range) -> bool:
        """Garble often spells an everyday part of the body, which alone asserts nothing."""
        words = self.hyp.tokens.words[item.start : item.stop]
        is_everyday = item.group == "anatomy" and self.pair.language.everyday.issuperset(words)
        is_placed = self.hyp.follows("owner", item.start) or self.hyp.follows("side", item.start)
        return is_everyday and not is_placed and bool(self.ref.spoken(*facing))

    def _is_part(self, hyp: Item[Entry], ref: Item[Entry]) -> bool:
        return set(self.hyp.near(*hyp.at, 0)) < set(self.ref.near(*ref.at, 0))

    def _slight(self, ref: Item[Entry], hyp: Item[Entry]) -> str | None:
        """Two listed words are two terms however alike, so only an unlisted one can be a slip."""
        said, heard = self.ref.wrong_in(*ref.at), self.hyp.wrong_in(*hyp.at)
        if len(said) == len(heard) == 1 and are_forms_of_one_word(self.pair, said[0], heard[0]):
            return "inflected"
        is_phrase = ref.stop - ref.start > 1 or hyp.stop - hyp.start > 1
        if ref.about.source == GUESSED or (is_phrase and ref.group != hyp.group):
            return slight_difference(self.pair, self.hyp, hyp.at, ref.at)
        return None


def _ends(start: int, stop: int) -> Sequence[int]:
    """A run of errors, or only its ends if it is long: a passage may lie beside a wrong word."""
    if stop - start <= _LONGEST_EDIT:
        return range(start, stop)
    return start, start + 1, stop - 2, stop - 1


def _whole_term(side: Side, at: int) -> Range:
    return next(((t.start, t.stop) for t in side.terms_in(at, at + 1)), (at, at + 1))


def _is_near(side: Side, item: Item[Entry], other: Side) -> bool:
    start, stop = side.facing(*item.at)
    terms = other.terms_in(start - 2 * _CONTEXT_REACH, stop + 2 * _CONTEXT_REACH)
    return any(term.entry.meaning == item.name for term in terms)


def _is_article(side: Side, at: int) -> bool:
    """A function word that opens or links a phrase, unlike the A of hepatitis A."""
    return not side.is_content(at) and side.runs_on(at) and bool(side.terms_in(at + 1, at + 2))
