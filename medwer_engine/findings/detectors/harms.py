"""Self-harm, abuse and limits of care, said in everyday words, are lost or invented."""

from bisect import insort

from medwer_engine.findings.changes import changes, phrases
from medwer_engine.findings.detectors.base import Alone, ItemDetector
from medwer_engine.findings.items import Change, Item, overlapping
from medwer_engine.findings.pair import Pair, Side
from medwer_engine.language.language import Language

_ROLES = "harm", "self-harm verb", "abuse verb"


class Harms(ItemDetector[None]):
    @classmethod
    def listens_for(cls, language: Language) -> frozenset[str]:
        return language.cues["oneself"].union(
            *(language.phrases[role].words - language.cues["function"] for role in _ROLES)
        )

    @staticmethod
    def concerns(pair: Pair) -> object:
        """Most of those words are common, but every phrase has a rare one, or a verb of harm."""
        telling = pair.language.parts[_telling_words]
        return not (telling.isdisjoint(pair.ref.stems) and telling.isdisjoint(pair.hyp.stems))

    def changes(self) -> list[Change[None]]:
        return changes(self.pair, _harms(self.ref), _harms(self.hyp))

    def changed(self, ref: Item[None], hyp: Item[None], echoed: bool) -> None:
        if ref.name != hyp.name:
            self.report("term.harm_changed", ref.at, hyp.at, said=ref.name, heard=hyp.name)

    def alone(self, one: Alone[None]) -> None:
        side, item = one.own, one.item
        around, is_same = one.other.near(*side.facing(*item.at), 1), self.pair.likeness.is_same_word
        lost = [
            at
            for at in range(*item.at)
            if side.wrong[at] and (side.is_content(at) or side.is_a("oneself", at))
        ]
        if not one.echoed and not all(
            any(is_same(side.stems[at], w) for w in around) for at in lost
        ):
            self.report(f"term.harm_{one.event}", *one.places(), what=item.name)


def _harms(side: Side) -> list[Item[None]]:
    found = phrases(side, "harm")
    for verbs, objects in (("self-harm verb", "oneself"), ("abuse verb", "victim")):
        for verb in phrases(side, verbs):
            if _is_done_to(side, verb, objects) and not overlapping(found, *verb.at):
                insort(found, verb._replace(stop=verb.stop + 1))
    return found


def _is_done_to(side: Side, verb: Item[None], objects: str) -> bool:
    """`hits me`, but not `it hurts me` or `hurt her knee`."""
    at = verb.stop
    if not (side.runs_on(at - 1) and side.is_a(objects, at)):
        return False
    is_owner = side.is_a("owner", at) and side.runs_on(at) and side.is_content(at + 1)
    return objects == "oneself" or not (is_owner or side.follows("impersonal", verb.start))


def _telling_words(language: Language) -> frozenset[str]:
    """The last content word of each phrase."""
    function = language.cues["function"]
    return frozenset(
        next((word for word in reversed(phrase.split()) if word not in function), phrase)
        for role in _ROLES
        for phrase in language.cues[role]
    )
