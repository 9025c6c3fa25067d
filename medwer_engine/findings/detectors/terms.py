"""A clinical term other than a drug is lost, invented or replaced, or turns into its opposite."""

from medwer_engine.findings.changes import Change, Item
from medwer_engine.findings.finding import UNTYPED, Range, Severity
from medwer_engine.findings.mentions import GUESSED, in_place_of, slight_difference
from medwer_engine.findings.pair import Pair, Side
from medwer_engine.language import cues
from medwer_engine.lexicon.entries import Entry
from medwer_engine.lexicon.likeness import WEAK_OPPOSITES, are_opposites
from medwer_engine.tokens.kinds import NUMBER

_MEALS = cues.words("meal")
_PROCEDURE_ENDINGS = tuple(cues.named("rival ending"))
_NOUNS = {"anatomy": "body part", "injury mechanism": "cause of injury", UNTYPED: "term"}
_CONTEXT_REACH = 4
_LONGEST_EDIT = 4


def detect_opposites(pair: Pair) -> None:
    ref, hyp = pair.ref, pair.hyp
    for start, stop, first, last in pair.edits:
        if start == stop or first == last or max(stop - start, last - first) > _LONGEST_EDIT:
            continue
        for said in range(start, stop):
            for heard in range(first, last):
                a, b = ref.stems[said], hyp.stems[heard]
                if are_opposites(a, b) or ((a, b) in WEAK_OPPOSITES and _is_clinical(ref, said)):
                    _opposite(pair, said, heard)


def _is_clinical(side: Side, at: int) -> bool:
    start, stop = max(0, at - _CONTEXT_REACH), at + 1 + _CONTEXT_REACH
    return (
        bool(side.terms_in(start, stop))
        or NUMBER in side.kinds[start:stop]
        or not _MEALS.isdisjoint(side.stems[start:stop])
        or side.is_about_medicine(at, at + 1, _CONTEXT_REACH)
    )


def _opposite(pair: Pair, said: int, heard: int) -> None:
    ref, hyp = _whole_term(pair.ref, said), _whole_term(pair.hyp, heard)
    if pair.ref.is_open(*ref) and pair.hyp.is_open(*hyp):
        a, b = pair.ref.stems[said], pair.hyp.stems[heard]
        is_procedure = a.endswith(_PROCEDURE_ENDINGS) and b.endswith(_PROCEDURE_ENDINGS)
        why = "another procedure" if is_procedure else "the opposite meaning"
        pair.report("term", "critical", ref, hyp, why)


def _whole_term(side: Side, at: int) -> Range:
    return next(((t.start, t.stop) for t in side.terms_in(at, at + 1)), (at, at + 1))


def detect(pair: Pair, found: list[Change[Entry]]) -> None:
    for ref, hyp, echoed in found:
        ref = ref if ref and _is_unexplained(pair.ref, ref) else None
        hyp = hyp if hyp and _is_unexplained(pair.hyp, hyp) else None
        if ref and hyp:
            _exchanged(pair, ref, hyp, echoed)
        elif ref and pair.ref.is_wrong(*ref.at):
            _one_sided(pair, pair.ref, ref, echoed)
        elif hyp and pair.hyp.is_wrong(*hyp.at):
            _one_sided(pair, pair.hyp, hyp, echoed)


def _is_unexplained(side: Side, item: Item[Entry]) -> bool:
    return item.group != "drug" and side.is_open(*item.at)


def _noun(item: Item[Entry]) -> str:
    return _NOUNS.get(item.group, item.group)


def _exchanged(pair: Pair, ref: Item[Entry], hyp: Item[Entry], echoed: bool) -> None:
    severity: Severity = "major"
    if ref.name == hyp.name:
        start, stop = pair.ref.facing(*ref.at)
        if hyp.start >= stop or hyp.stop <= start:
            return  # Only moved.
        is_form = ref.about.term == hyp.about.term
        severity = "minor"
        why = "another form of the same word" if is_form else "another word for the same thing"
    elif slight := _slight(pair, ref, hyp):
        severity, why = "minor", slight
    elif not pair.hyp.is_wrong(*hyp.at) or _is_part(pair.hyp, hyp, pair.ref, ref):
        severity, why = "minor" if echoed else "major", f"part of the {_noun(ref)} is lost"
    elif not pair.ref.is_wrong(*ref.at):
        severity = "minor" if echoed else "major"
        why = f"the {_noun(hyp)} gains a part that was not said"
    elif ref.group == hyp.group:
        # If both words are on both sides close by, the alignment may have paired the wrong ones.
        is_muddle = _is_near(pair.ref, ref, pair.hyp) and _is_near(pair.hyp, hyp, pair.ref)
        severity, why = "major" if is_muddle else "critical", f"another {_noun(ref)}"
    else:
        why = f"the {_noun(ref)} becomes an unrelated term"
    pair.report("term", severity, ref.at, hyp.at, why)


def _is_part(side: Side, item: Item[Entry], other: Side, whole: Item[Entry]) -> bool:
    return set(side.stems[item.start : item.stop]) < set(other.stems[whole.start : whole.stop])


def _is_near(side: Side, item: Item[Entry], other: Side) -> bool:
    start, stop = side.facing(*item.at)
    terms = other.terms_in(start - 2 * _CONTEXT_REACH, stop + 2 * _CONTEXT_REACH)
    return any(term.entry.meaning == item.name for term in terms)


def _slight(pair: Pair, ref: Item[Entry], hyp: Item[Entry]) -> str | None:
    """Two listed words are two terms however alike, so only an unlisted one can be a slip."""
    is_phrase = ref.stop - ref.start > 1 or hyp.stop - hyp.start > 1
    if ref.about.source == GUESSED or (is_phrase and ref.group != hyp.group):
        return slight_difference(pair, pair.hyp, hyp.at, ref.at)
    return None


def _one_sided(pair: Pair, side: Side, item: Item[Entry], echoed: bool) -> None:
    is_lost = side is pair.ref
    other = pair.other(side)
    facing = in_place_of(pair, side, item)
    wrong = [at for at in range(*item.at) if side.wrong[at]]
    severity: Severity = "major"
    if slight := slight_difference(pair, side, item.at, facing):
        severity, why = "minor", slight
    elif len(wrong) < item.stop - item.start and all(_is_article(side, at) for at in wrong):
        return
    elif echoed:
        severity = "minor"
        why = f"a repeat of the {_noun(item)} is {'lost' if is_lost else 'added'}"
    elif not is_lost:
        why = f"this {_noun(item)} was not said"
    else:
        why = f"the {_noun(item)} is {'garbled' if other.spoken(*facing) else 'lost'}"
    ref, hyp = (item.at, facing) if is_lost else (facing, item.at)
    pair.report("term", severity, ref, hyp, why)


def _is_article(side: Side, at: int) -> bool:
    """A function word that opens or links a phrase, unlike the A of hepatitis A."""
    return not side.is_content(at) and side.runs_on(at) and bool(side.terms_in(at + 1, at + 2))
