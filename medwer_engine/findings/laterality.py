"""Left and right swap, or a body part loses its side."""

from medwer_engine.findings import cues
from medwer_engine.findings.changes import Item, changes, phrases
from medwer_engine.findings.pair import Pair, Side

_SIDES = cues.named("side")
_SIDE_WORDS = frozenset(_SIDES)
_SIDED = cues.words("sided")
_POSITIONS = cues.words("position")
_OWNERS = cues.words("owner") - _SIDE_WORDS
_OPENERS = _OWNERS | cues.words("article")
_LINKS = cues.words("contrast") | cues.words("auxiliary") | cues.words("side link")
_FARTHEST_PART = 3


def detect(pair: Pair) -> None:
    if not pair.touches(_SIDE_WORDS):
        return
    ref_side, hyp_side = pair.ref, pair.hyp
    for ref, hyp, echoed in changes(pair, phrases(ref_side, _SIDES), phrases(hyp_side, _SIDES)):
        if (ref and not ref_side.is_open(*ref.at)) or (hyp and not hyp_side.is_open(*hyp.at)):
            continue
        is_side = (ref and _names_a_side(ref_side, ref)) or (hyp and _names_a_side(hyp_side, hyp))
        if ref and hyp:
            is_swap = {ref.name, hyp.name} == {"left", "right"}
            if ref.name != hyp.name and (is_side or is_swap):
                why = f"{ref.name} becomes {hyp.name}"
                pair.report("laterality", "critical" if is_side else "major", ref.at, hyp.at, why)
        elif is_side and ref and not (echoed and _is_stutter(ref_side, ref)):
            pair.report("laterality", "major", ref.at, None, f"the side ({ref.name}) is lost")
        elif is_side and hyp and not (echoed and _is_stutter(hyp_side, hyp)) and hyp.name != "both":
            pair.report(
                "laterality", "major", None, hyp.at, f"a side ({hyp.name}) that was not said"
            )


def _names_a_side(side: Side, item: Item[None]) -> bool:
    """`left knee` and `on the right`, but not `right, so`, `right away` or `I left work`."""
    at = item.start
    while side.runs_on(at) and at - item.start < _FARTHEST_PART:
        at += 1
        terms = side.terms_in(at, at + 1)
        if side.stems[at] in _SIDED or any(term.entry.type == "anatomy" for term in terms):
            return True
        if terms and item.name != "both" and _is_owned_or_first(side, item):
            return True
        if side.stems[at] not in _POSITIONS and side.spoken(at, at + 1):
            break
    is_owned = side.runs_on(item.start - 1) and side.stems[item.start - 1] in _OWNERS
    stands_alone = not side.runs_on(item.start) or side.stems[item.stop] in _LINKS
    return is_owned and stands_alone and item.name != "both"


def _is_owned_or_first(side: Side, item: Item[None]) -> bool:
    """Before a term that is no body part: `a left pneumothorax`, but not `all right pain`."""
    return (
        item.name == "left"
        or not side.runs_on(item.start - 1)
        or (side.stems[item.start - 1] in _OPENERS)
    )


def _is_stutter(side: Side, item: Item[None]) -> bool:
    """Said again with no other body part between: `the left, the left knee`."""
    parts = {
        term.entry.meaning
        for term in side.terms_in(item.start - 8, item.stop + 8)
        if term.entry.type == "anatomy"
    }
    return len(parts) <= 1
