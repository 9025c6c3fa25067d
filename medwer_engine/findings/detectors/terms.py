"""A clinical term other than a drug is lost, invented or replaced, or turns into its opposite."""

from medwer_engine.findings.detectors.base import Alone, Detector, ItemDetector
from medwer_engine.findings.items import Change, Item
from medwer_engine.findings.mentions import GUESSED, in_place_of, slight_difference
from medwer_engine.findings.pair import Pair, Side
from medwer_engine.lexicon.entries import UNTYPED, Entry
from medwer_engine.support.spans import Range
from medwer_engine.tokens.kinds import NUMBER

_NOUNS = {"anatomy": "body part", "injury mechanism": "cause of injury", UNTYPED: "term"}
_CONTEXT_REACH = 4
_LONGEST_EDIT = 4


class Opposites(Detector):
    @staticmethod
    def concerns(pair: Pair) -> object:
        return pair.ref.wrong_at and pair.hyp.wrong_at

    def detect(self) -> None:
        ref, hyp, likeness = self.ref, self.hyp, self.pair.likeness
        for start, stop, first, last in self.pair.edits:
            if not (0 < stop - start <= _LONGEST_EDIT >= last - first > 0):
                continue
            for said in range(start, stop):
                for heard in range(first, last):
                    words = ref.stems[said], hyp.stems[heard]
                    if likeness.are_opposites(*words) or (
                        words in likeness.weak_opposites and _is_clinical(ref, said)
                    ):
                        self._opposed(_whole_term(ref, said), _whole_term(hyp, heard), words)

    def _opposed(self, ref: Range, hyp: Range, words: tuple[str, str]) -> None:
        if self.ref.is_open(*ref) and self.hyp.is_open(*hyp):
            is_procedure = all(word.endswith(tuple(self.cues["rival ending"])) for word in words)
            self.report("term.procedure" if is_procedure else "term.opposite", ref, hyp)


class Terms(ItemDetector[Entry]):
    judges_halves = True

    @staticmethod
    def concerns(pair: Pair) -> object:
        return pair.term_changes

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
            rule = f"{repeat}shortened"
        elif not self.ref.is_wrong(*ref.at):
            rule, named = f"{repeat}lengthened", hyp
        elif ref.group != hyp.group:
            rule = "unrelated"
        else:
            # If both words are on both sides close by, the alignment may have paired wrong ones.
            is_muddle = _is_near(self.ref, ref, self.hyp) and _is_near(self.hyp, hyp, self.ref)
            rule = "muddled" if is_muddle else "swapped"
        self.report(f"term.{rule}", ref.at, hyp.at, noun=_NOUNS.get(named.group, named.group))

    def alone(self, one: Alone[Entry]) -> None:
        side, item = one.own, one.item
        wrong = [at for at in range(*item.at) if side.wrong[at]]
        if not wrong:
            return
        facing = in_place_of(self.pair, side, item)
        if slight := slight_difference(self.pair, side, item.at, facing):
            rule = slight
        elif len(wrong) < item.stop - item.start and all(_is_article(side, at) for at in wrong):
            return
        elif one.echoed:
            rule = f"repeat_{one.event}"
        else:
            rule = "garbled" if one.is_lost and one.other.spoken(*facing) else one.event
        self.report(f"term.{rule}", *one.places(facing), noun=_NOUNS.get(item.group, item.group))

    def _is_part(self, hyp: Item[Entry], ref: Item[Entry]) -> bool:
        return set(self.hyp.near(*hyp.at, 0)) < set(self.ref.near(*ref.at, 0))

    def _slight(self, ref: Item[Entry], hyp: Item[Entry]) -> str | None:
        """Two listed words are two terms however alike, so only an unlisted one can be a slip."""
        is_phrase = ref.stop - ref.start > 1 or hyp.stop - hyp.start > 1
        if ref.about.source == GUESSED or (is_phrase and ref.group != hyp.group):
            return slight_difference(self.pair, self.hyp, hyp.at, ref.at)
        return None


def _is_clinical(side: Side, at: int) -> bool:
    start, stop = max(0, at - _CONTEXT_REACH), at + 1 + _CONTEXT_REACH
    return (
        bool(side.terms_in(start, stop))
        or NUMBER in side.kinds[start:stop]
        or not side.cues["meal"].isdisjoint(side.stems[start:stop])
        or side.is_about_medicine(at, at + 1, _CONTEXT_REACH)
    )


def _whole_term(side: Side, at: int) -> Range:
    return next(((t.start, t.stop) for t in side.terms_in(at, at + 1)), (at, at + 1))


def _is_near(side: Side, item: Item[Entry], other: Side) -> bool:
    start, stop = side.facing(*item.at)
    terms = other.terms_in(start - 2 * _CONTEXT_REACH, stop + 2 * _CONTEXT_REACH)
    return any(term.entry.meaning == item.name for term in terms)


def _is_article(side: Side, at: int) -> bool:
    """A function word that opens or links a phrase, unlike the A of hepatitis A."""
    return not side.is_content(at) and side.runs_on(at) and bool(side.terms_in(at + 1, at + 2))
