"""Left and right swap, or a body part loses its side."""

from medwer_engine.findings.changes import Item, Phrases, changes, phrases
from medwer_engine.findings.pair import Pair, Side
from medwer_engine.language import cues
from medwer_engine.tokens.kinds import WORD

_SIDES = Phrases("side")
_SIDE_WORDS = _SIDES.words
_SIDED = cues.words("sided")
_POSITIONS = cues.words("position")
_OWNERS = cues.words("owner") - _SIDE_WORDS
_OPENERS = _OWNERS | cues.words("article")
_LINKS = cues.words("contrast") | cues.words("auxiliary") | cues.words("side link")
_FARTHEST_PART = 3


def detect(pair: Pair) -> None:
    if not pair.touches(_SIDE_WORDS):
        return
    for ref, hyp, echoed in changes(pair, _sides(pair.ref), _sides(pair.hyp)):
        if (ref and not pair.ref.is_open(*ref.at)) or (hyp and not pair.hyp.is_open(*hyp.at)):
            continue
        if ref and hyp:
            _exchanged(pair, ref, hyp)
        elif ref and _matters(pair.ref, ref, echoed):
            pair.report("laterality", "major", ref.at, None, f"the side ({ref.name}) is lost")
        elif hyp and hyp.name != "both" and _matters(pair.hyp, hyp, echoed):
            why = f"a side ({hyp.name}) that was not said"
            pair.report("laterality", "major", None, hyp.at, why)


def _sides(side: Side) -> list[Item[None]]:
    """L and R are sides only straight before a body part, and never as a unit."""
    return [
        item
        for item in phrases(side, _SIDES)
        if len(side.stems[item.start]) > 1
        or (side.kinds[item.start] == WORD and _is_before_a_part(side, item.start))
    ]


def _is_before_a_part(side: Side, at: int) -> bool:
    terms = side.terms_in(at + 1, at + 2) if side.runs_on(at) else []
    return any(term.entry.type == "anatomy" and term.start > at for term in terms)


def _exchanged(pair: Pair, ref: Item[None], hyp: Item[None]) -> None:
    is_side = _names_a_side(pair.ref, ref) or _names_a_side(pair.hyp, hyp)
    is_swap = {ref.name, hyp.name} == {"left", "right"}
    if ref.name != hyp.name and (is_side or is_swap):
        why = f"{ref.name} becomes {hyp.name}"
        pair.report("laterality", "critical" if is_side else "major", ref.at, hyp.at, why)


def _matters(side: Side, item: Item[None], echoed: bool) -> bool:
    is_stutter = echoed and not side.names_several("anatomy", *item.at)
    return not is_stutter and _names_a_side(side, item)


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
    # `The right thing` is no side, but `the left` always is.
    return is_owned and (item.name == "left" or (stands_alone and item.name == "right"))


def _is_owned_or_first(side: Side, item: Item[None]) -> bool:
    """Before a term that is no body part: `a left pneumothorax`, but not `all right pain`."""
    return (
        item.name == "left"
        or not side.runs_on(item.start - 1)
        or (side.stems[item.start - 1] in _OPENERS)
    )
