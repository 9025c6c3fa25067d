"""Left and right swap, or a body part loses its side."""

from medwer_engine.findings.changes import changes, phrases
from medwer_engine.findings.detectors.base import Alone, ItemDetector
from medwer_engine.findings.items import Change, Item
from medwer_engine.findings.pair import Pair, Side
from medwer_engine.tokens.kinds import JOINED, WORD

_FARTHEST_PART = 3


class Sides(ItemDetector[None]):
    @staticmethod
    def concerns(pair: Pair) -> object:
        return pair.touches(pair.language.phrases["side"].words)

    def changes(self) -> list[Change[None]]:
        return changes(self.pair, _sides(self.ref, self.hyp), _sides(self.hyp, self.ref))

    def changed(self, ref: Item[None], hyp: Item[None], echoed: bool) -> None:
        was_side, is_side = _names_a_side(self.ref, ref), _names_a_side(self.hyp, hyp)
        is_side, is_new = was_side or is_side, is_side and not was_side
        if ref.name == hyp.name:
            # Another speaker's `Right.` has landed before a part of the body.
            if is_new and not (self.ref.runs_on(ref.start - 1) or self.ref.runs_on(ref.start)):
                self.report("laterality.added", None, hyp.at, side=hyp.name)
        elif is_side or {ref.name, hyp.name} == {"left", "right"}:
            rule = "laterality.swapped" if is_side else "laterality.bare"
            self.report(rule, ref.at, hyp.at, said=ref.name, heard=hyp.name)

    def alone(self, one: Alone[None]) -> None:
        matters = (one.is_lost or one.item.name != "both") and not one.is_stutter("anatomy")
        if matters and _names_a_side(one.own, one.item):
            self.report(f"laterality.{one.event}", *one.places(), side=one.item.name)


def _sides(side: Side, other: Side) -> list[Item[None]]:
    """L and R are sides only before a body part or against a side, and never as a unit."""
    return [
        item
        for item in phrases(side, "side")
        if len(side.stems[item.start]) > 1
        or (side.kinds[item.start] == WORD and _is_before_a_part(side, item.start))
        or (side.kinds[item.start] == WORD and _is_a_heading(side, item))
        or any(
            len(word) > 1 and word in side.cues["side"]
            for word in other.wrong_in(*side.facing(*item.at))
        )
    ]


def _is_a_heading(side: Side, item: Item[None]) -> bool:
    """`R: 6/6` and `Left: clear`."""
    start, end = side.tokens.span(*item.at)
    return side.tokens.text.startswith(":", end) and side.tokens.text[start].isupper()


def _is_before_a_part(side: Side, at: int) -> bool:
    if (
        not side.runs_on(at)
        or side.tokens.breaks[at] == JOINED
        or (at and len(side.stems[at - 1]) == 1 and side.is_content(at - 1))
    ):
        return False
    terms = side.terms_in(at + 1, at + 2)
    is_part = any(term.entry.type == "anatomy" and term.start > at for term in terms)
    return (
        is_part
        or side.is_a("sided", at + 1)
        or (side.is_a("position", at + 1) and side.is_content(at + 1))
    )


def _names_a_side(side: Side, item: Item[None]) -> bool:
    """`left knee` and `on the right`, but not `right, so`, `right away` or `I left work`."""
    if side.is_a("sided shorthand", item.start) or _is_a_heading(side, item):
        return True
    is_owned = side.follows("owner", item.start) and not side.is_a("side", item.start - 1)
    # Before a term that is no body part: `a left pneumothorax`, but not `all right pain`.
    opens = is_owned or side.follows("article", item.start) or not side.runs_on(item.start - 1)
    at = item.start
    while side.runs_on(at) and at - item.start < _FARTHEST_PART:
        at += 1
        terms = side.terms_in(at, at + 1)
        if side.is_a("sided", at) or any(term.entry.type == "anatomy" for term in terms):
            return True
        if terms and (item.name == "left" or (opens and item.name == "right")):
            return True
        if not side.is_a("position", at) and side.spoken(at, at + 1):
            break
    stands_alone = not side.runs_on(item.stop - 1) or side.is_a("side link", item.stop)
    # `The right thing` is no side, but `the left` always is.
    return is_owned and (item.name == "left" or (stands_alone and item.name == "right"))
