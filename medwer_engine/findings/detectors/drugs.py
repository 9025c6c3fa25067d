"""A drug is lost, garbled, invented, or becomes another drug."""

from rapidfuzz.distance import Indel

from medwer_engine.findings.detectors import Alone, ItemDetector
from medwer_engine.findings.mentions import in_place_of, slight_difference
from medwer_engine.findings.pair import Change, Item, Pair, Side
from medwer_engine.findings.unlisted_terms import GUESSED, dosing_after, is_marked_as_drug
from medwer_engine.lexicon import FORM, Entry
from medwer_engine.lexicon.likeness import differs_only_in_vowels, sounds_the_same
from medwer_engine.support.spans import Range

_REPEAT_REACH = 4
_ALIKE = 0.75
_CONTEXT_REACH = 8
_NEARLY_THE_SAME = 0.82


class Drugs(ItemDetector[Entry]):
    """Judges each changed term that is a drug on either side."""

    judges_halves = True

    def __init__(self, pair: Pair) -> None:
        super().__init__(pair)
        self._said = {term.entry.meaning for term in pair.ref.terms}
        self._last_reported: dict[tuple[bool, str], int] = {}

    @staticmethod
    def concerns(pair: Pair) -> object:
        return pair.term_changes and any(
            item and item.group == "drug"
            for change in pair.term_changes
            for item in (change.ref, change.hyp)
        )

    def changes(self) -> list[Change[Entry]]:
        return self.pair.term_changes

    def claims(self, side: Side, item: Item[Entry]) -> bool:
        """A drug inside a passage still gets its own finding."""
        return item.group == "drug" and not any(
            own is side and start <= item.start < stop and not side.is_wrong(stop, item.stop)
            for own, (start, stop) in self.pair.rewritten
        )

    def changed(self, ref: Item[Entry], hyp: Item[Entry], echoed: bool) -> None:
        if ref.name != hyp.name:
            self._last_reported[False, hyp.name] = hyp.start
        elif ref.about.term == hyp.about.term:
            return
        forms = " becomes ".join(_form(item.about) or item.name for item in (ref, hyp))
        rule = f"drug.{self._exchange(ref, hyp)}"
        self.report(rule, ref.at, hyp.at, generic=ref.about.meaning, forms=forms)

    def alone(self, lone: Alone[Entry]) -> None:
        item = lone.item
        if lone.is_lost and self.pair.withheld.issuperset(range(*item.at)):
            return
        if lone.instead and lone.instead.about.source == GUESSED:
            lone = lone._replace(instead=None)
        # A drug is named once for a passage, and once for being said twice over.
        in_passage = not lone.own.is_open(*item.at)
        before = self._last_reported.get((lone.is_lost, item.name))
        if before is not None and (in_passage or abs(item.start - before) <= _REPEAT_REACH):
            return
        if in_passage and not lone.is_lost and item.name in self._said:
            return
        self._last_reported[lone.is_lost, item.name] = item.start
        facing = lone.instead.at if lone.instead else in_place_of(self.pair, lone.own, item)
        rule = None if lone.instead else slight_difference(self.pair, lone.own, item.at, facing)
        if rule and lone.is_lost and self._may_be_another(item, facing):
            rule = None
        rule = rule or (self._loss if lone.is_lost else self._invention)(lone, facing)
        self.report(rule if "." in rule else f"drug.{rule}", *lone.places(facing), noun="drug")

    def _exchange(self, ref: Item[Entry], hyp: Item[Entry]) -> str:
        said, heard = ref.about, hyp.about
        if said.meaning == heard.meaning:
            return _same_generic(ref, hyp)
        if said.source == GUESSED:
            if slight := slight_difference(self.pair, self.hyp, hyp.at, ref.at):
                return slight
            if _are_alike(said.text, heard.text.lower()):
                return "unlisted"
        if not self.hyp.is_wrong(*hyp.at):
            return "shortened"
        if not self.ref.is_wrong(*ref.at):
            return "lengthened"
        if hyp.name in self._said and self._is_misspelt_beside(ref, hyp):
            return "muddled"
        if not heard.is_common and self._is_amid_garble(hyp, ref.at):
            return "garbled"
        if (said.note == "class") != (heard.note == "class"):
            return "class_for_drug"
        return "class_swapped" if said.note == "class" else "swapped"

    def _may_be_another(self, item: Item[Entry], facing: Range) -> bool:
        """Brands differ by a letter, and no list has them all: so a near miss may be another."""
        said = self.ref.stems[item.start]
        if item.about.source != GUESSED and not self.pair.language.is_native(said):
            return False
        heard = "".join(self.hyp.stems[slice(*facing)])
        if sounds_the_same(said, heard) or self.pair.likeness.is_same_word(said, heard):
            return False
        return is_marked_as_drug(self.ref, item.start) or bool(dosing_after(self.ref, item.start))

    def _is_misspelt_beside(self, ref: Item[Entry], hyp: Item[Entry]) -> bool:
        beside = self.hyp.spoken(hyp.start - 1, hyp.start) + self.hyp.spoken(hyp.stop, hyp.stop + 1)
        return any(slight_difference(self.pair, self.ref, ref.at, (at, at + 1)) for at in beside)

    def _loss(self, lone: Alone[Entry], facing: Range) -> str:
        if not self.ref.is_open(*lone.item.at):
            return "in_passage"
        if self.hyp.spoken(*facing):
            return "marked" if is_marked_as_drug(self.ref, lone.item.start) else "garbled"
        return _echo(lone) or "lost"

    def _invention(self, lone: Alone[Entry], facing: Range) -> str:
        if rule := _echo(lone):
            return rule
        if lone.item.name in self._said:
            return "misplaced"
        if not lone.instead and self._was_misspelt(facing, lone.item):
            return "unlisted"
        if self.ref.spoken(*facing) and not self._is_near_medicine(lone.item, facing):
            is_everyday = self._is_everyday(lone.item) and not lone.instead
            return "other.term_heard" if is_everyday else "stray"
        if lone.item.about.note == "class":
            return "class_added"
        if self.ref.has_gap(*facing):
            return "in_gap"
        return "misheard" if self._is_amid_garble(lone.item, facing) else "added"

    def _is_amid_garble(self, item: Item[Entry], facing: Range) -> bool:
        """A reader believes a drug that is prescribed or listed, but not one among wrong words."""
        wrong = len(self.ref.spoken(*facing))
        around = len(self.hyp.wrong_in(max(0, item.start - 2), item.stop + 2))
        is_garble = wrong > 0 and wrong + around > 2 * (item.stop - item.start)
        return is_garble and not self._is_prescribed(item)

    def _is_prescribed(self, item: Item[Entry]) -> bool:
        hyp = self.hyp
        return bool(dosing_after(hyp, item.stop - 1)) or hyp.follows("being treated", item.start)

    def _is_everyday(self, item: Item[Entry]) -> bool:
        return self.cues["everyday drug"].issuperset(self.hyp.near(*item.at, 0))

    def _is_near_medicine(self, item: Item[Entry], facing: Range) -> bool:
        ref = self.ref
        if self._is_prescribed(item):
            return True
        if ref.is_about_medicine(*facing, 1 if self._is_everyday(item) else _CONTEXT_REACH):
            return True
        return not self.cues["near a drug"].isdisjoint(ref.near(*facing, _REPEAT_REACH))

    def _was_misspelt(self, at: Range, hyp: Item[Entry]) -> bool:
        """The reference has a word there that reads like this drug."""
        if at[1] - at[0] != 1:
            return False
        said, heard = self.ref.stems[at[0]], self.hyp.stems[hyp.start]
        if self.ref.tokens.words[at[0]] in self.pair.language.everyday:
            return Indel.normalized_similarity(said, heard) >= _NEARLY_THE_SAME
        return _are_alike(said, heard)


def _echo(lone: Alone[Entry]) -> str | None:
    """The rule for a drug that both sides name close by. Among others, it may be a new fact."""
    if lone.echoed and lone.own.is_repeat(*lone.item.at):
        return f"repeat_{lone.event}"
    if lone.is_stutter("drug"):
        return "other.term_again" if lone.is_lost else "other.term_heard"
    return None


def _are_alike(a: str, b: str) -> bool:
    return Indel.normalized_similarity(a, b) >= _ALIKE or differs_only_in_vowels(a, b)


def _form(entry: Entry) -> str:
    return entry.note.removeprefix(FORM) if entry.note.startswith(FORM) else ""


def _same_generic(ref: Item[Entry], hyp: Item[Entry]) -> str:
    """One generic is not one product: Oramorph is not Zomorph, nor Humulin N Humulin R."""
    said, heard = _form(ref.about), _form(hyp.about)
    endings = [item.name.removeprefix(item.about.meaning) for item in (ref, hyp)]
    are_letters = all(len(ending.strip()) == 1 for ending in endings)
    if (said and heard and said != heard) or (are_letters and ref.name != hyp.name):
        return "product"
    return "synonym" if ref.name == hyp.name else "formulation"
