"""Every drug and dose is right, but not how they stand to each other, or when."""

from collections import defaultdict
from itertools import chain, permutations

from medwer_engine.findings.changes import changes, phrases
from medwer_engine.findings.detectors.base import Alone, ItemDetector
from medwer_engine.findings.items import Change, Item
from medwer_engine.findings.measures import is_clinical
from medwer_engine.findings.pair import Pair, Side
from medwer_engine.language.language import Language
from medwer_engine.support.spans import Range
from medwer_engine.tokens.kinds import NEGATION, NUMBER

_REACH = 6
_PLACES = (
    *("before a drug", "before a dose", "between drugs", "after a drug"),
    *("before a course", "before a period"),
)


class Relations(ItemDetector[None]):
    """`reduce by 10 mg` and `reduce to 10 mg`; `instead of warfarin` and `as well as warfarin`."""

    @staticmethod
    def concerns(pair: Pair) -> object:
        words = pair.language.phrases["relation"].words
        if words.isdisjoint(pair.ref.wrong_stems) or words.isdisjoint(pair.hyp.wrong_stems):
            return False
        return pair.ref.is_about_medicine(0, len(pair.ref.stems), 0) or pair.ref.amounts

    def changes(self) -> list[Change[None]]:
        return changes(self.pair, phrases(self.ref, "relation"), phrases(self.hyp, "relation"))

    def changed(self, ref: Item[None], hyp: Item[None], echoed: bool) -> None:
        places = self.pair.language.part(_rivals).get((ref.name, hyp.name), ())
        if any(_governs(self.ref, ref, at) and _governs(self.hyp, hyp, at) for at in places):
            self.report("drug.relation", ref.at, hyp.at, said=ref.name, heard=hyp.name)

    def alone(self, one: Alone[None]) -> None:
        """These words are lost and added all the time."""


class Days(ItemDetector[None]):
    @classmethod
    def listens_for(cls, language: Language) -> frozenset[str]:
        return language.cues["weekday"]

    def changes(self) -> list[Change[None]]:
        return changes(self.pair, phrases(self.ref, "day"), phrases(self.hyp, "day"))

    def changed(self, ref: Item[None], hyp: Item[None], echoed: bool) -> None:
        if ref.name != hyp.name and is_clinical(self.ref, ref.start):
            is_dosing = self.ref.is_about_medicine(*ref.at, _REACH)
            rule = "frequency.dosing_day" if is_dosing else "frequency.day"
            self.report(rule, ref.at, hyp.at, said=ref.name, heard=hyp.name)

    def alone(self, one: Alone[None]) -> None:
        side, item = one.own, one.item
        is_named = side.is_a("weekday", item.start) and not one.echoed
        if is_named and side.is_about_medicine(*item.at, _REACH // 2):
            self.report(f"frequency.{one.event}", *one.places(), what="day", timing=item.name)


class Timings(ItemDetector[None]):
    """`stop it for five days` and `stop it in five days`; `next week` and `last week`."""

    @staticmethod
    def concerns(pair: Pair) -> object:
        words = pair.language.phrases["timing"].words
        return not (
            words.isdisjoint(pair.ref.wrong_stems) or words.isdisjoint(pair.hyp.wrong_stems)
        )

    def changes(self) -> list[Change[None]]:
        return changes(self.pair, phrases(self.ref, "timing"), phrases(self.hyp, "timing"))

    def changed(self, ref: Item[None], hyp: Item[None], echoed: bool) -> None:
        side, places = self.ref, self.pair.language.part(_rivals).get((ref.name, hyp.name), ())
        # `no tablets in a week` is `no tablets for a week`.
        is_denied = NEGATION in side.kinds[max(0, ref.start - _REACH) : ref.start]
        is_dosing = side.is_about_medicine(*ref.at, _REACH) and not is_denied
        matters = ("before a course" in places and is_dosing) or (
            "before a period" in places and is_clinical(side, ref.start)
        )
        said, heard = _with_period(side, ref), _with_period(self.hyp, hyp)
        if matters and said and heard:
            words = {"said": side.quote(*said), "heard": self.hyp.quote(*heard)}
            self.report("frequency.day", ref.at, hyp.at, **words)

    def alone(self, one: Alone[None]) -> None:
        """These words are lost and added all the time."""


def _with_period(side: Side, item: Item[None]) -> Range | None:
    """From the item to the end of the period that it leads to, if it does."""
    periods = side.tokens.language.vocabulary.period_words
    for at in side.spoken(item.stop, item.stop + _REACH):
        if side.tokens.keys[at] in periods or side.is_a("weekday", at):
            return (item.start, at + 1) if side.runs_on(item.stop - 1) else None
        if side.kinds[at] != NUMBER and not side.is_a("in a period", at):
            break
    return None


def _rivals(language: Language) -> dict[tuple[str, str], list[str]]:
    """For two relations that say different things, where they do so."""
    places = defaultdict(list)
    for place in _PLACES:
        for names in chain.from_iterable(language.roles.groups(f"rivals {place}")):
            for pair in permutations(names, 2):
                places[pair].append(place)
    return dict(places)


def _governs(side: Side, item: Item[None], place: str) -> bool:
    def has_drug(start: int, stop: int) -> bool:
        return any(term.entry.type == "drug" for term in side.terms_in(start, stop))

    if not side.runs_on(item.stop - 1):
        return False
    follows = item.stop + side.is_a("owner", item.stop)
    if place == "after a drug":
        return side.is_about_medicine(max(0, item.start - _REACH), item.start, 0)
    if place == "between drugs":
        return has_drug(item.start - 1, item.start) and has_drug(follows, follows + 1)
    doses = side.amounts_in(follows, follows + 1) if place == "before a dose" else ()
    return has_drug(follows, follows + 1) or any(
        dose.start == follows and (dose.form or dose.unit in side.cues["dose unit"])
        for dose in doses
    )
