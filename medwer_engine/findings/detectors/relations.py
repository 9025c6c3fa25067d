"""Every drug and dose is right, but not how they stand to each other, or on which day."""

from collections import defaultdict
from itertools import chain, permutations

from medwer_engine.findings.changes import changes, phrases
from medwer_engine.findings.detectors.base import Alone, ItemDetector
from medwer_engine.findings.items import Change, Item
from medwer_engine.findings.measures import is_clinical
from medwer_engine.findings.pair import Pair, Side
from medwer_engine.language.language import Language

_REACH = 6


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


def _rivals(language: Language) -> dict[tuple[str, str], list[str]]:
    """For two relations that say different things, where they do so."""
    places = defaultdict(list)
    for place in ("before a drug", "before a dose", "between drugs", "after a drug"):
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
