"""What became of each term."""

from rapidfuzz.distance import Indel

from medwer_engine.findings.changes import changes
from medwer_engine.findings.items import Change, Item
from medwer_engine.findings.pair import Pair, Side, facing
from medwer_engine.lexicon.entries import UNTYPED, Entry, type_by_ending
from medwer_engine.lexicon.search import SearchedText
from medwer_engine.semantic import Step
from medwer_engine.support.spans import Mention, Range
from medwer_engine.tokens.kinds import HYPHEN, NUMBER, UNIT, WORD

GUESSED = "guessed"
"""The source of a reference word that no list holds, but that has the look or place of a term."""

_SHORTEST_GUESS = 6
_LONGEST_GARBLE = 4


def term_changes(pair: Pair) -> list[Change[Entry]]:
    ref, hyp = pair.ref, pair.hyp
    guessed = []
    if unusual := ref.wrong_stems - pair.cues["function"]:
        # An everyday word is a guess only beside a number or an allergy.
        if NUMBER not in pair.kinds_near and pair.cues["allergy"].isdisjoint(ref.stems):
            unusual = unusual.difference(pair.language.everyday)
        places = [at for at in ref.wrong_at if ref.stems[at] in unusual] if unusual else []
        guessed = [item for at in places if (item := _guess(ref, at))]
    is_touched = guessed or (
        ref.terms and (pair.touches(pair.cues["name ending"]) or _has_wrong_term(ref))
    )
    if is_touched or (_may_invent_a_term(pair) and _has_wrong_term(hyp)):
        return changes(pair, sorted(_items(ref) + guessed), _items(hyp))
    return []


def _may_invent_a_term(pair: Pair) -> bool:
    """Spares most hypotheses the search for terms."""
    hyp = pair.hyp
    if not hyp.wrong_at:
        return False
    if HYPHEN in hyp.tokens.breaks or pair.language.has_native(hyp.tokens.text):
        return True
    # A letter may complete a term, as in vitamin A.
    return pair.lexicon.has_any_word(hyp.wrong_stems) or (
        bool(pair.ref.terms) and any(len(stem) == 1 for stem in hyp.wrong_stems)
    )


def _has_wrong_term(side: Side) -> bool:
    wrong = side.wrong
    return True in [1 in wrong[start:stop] for start, stop, _ in side.terms]


def _items(side: Side) -> list[Item[Entry]]:
    items = []
    for start, stop, entry in side.terms:
        name = entry.meaning
        if entry.type == "drug" and _ends_a_name(side, stop, entry.text[0].isupper()):
            name, stop = f"{name} {side.stems[stop]}", stop + 1
        items.append(Item(start, stop, name, entry.type, entry))
    return items


def _ends_a_name(side: Side, at: int, is_brand: bool) -> bool:
    """The SR of diltiazem SR, the H of Telma H."""
    if not side.runs_on(at - 1) or side.kinds[at] != WORD or side.terms_in(at, at + 1):
        return False
    return (
        side.is_a("name ending" if is_brand else "release", at) and "'" not in side.tokens.words[at]
    )


def _guess(ref: Side, at: int) -> Item[Entry] | None:
    word, stem, language = ref.tokens.words[at], ref.stems[at], ref.tokens.language
    if (
        ref.kinds[at] != WORD
        or not ref.is_content(at)
        or ref.is_a("medication", at)
        or ref.is_a("time of day", at)
    ):
        return None
    last = at + _ends_a_name(ref, at + 1, is_brand=True)
    has_strength = ref.kinds.startswith(NUMBER, last + 1) and ref.runs_on(last)
    follows_form = at > 0 and ref.is_a("prescribed form", at - 1) and _opens_a_line(ref, at - 1)
    if follows_form and has_strength:
        kind: str | None = "drug"  # Many brands are everyday words: Tab. Pan 40.
    elif _is_allergen(ref, at):
        kind = UNTYPED if word in language.everyday else "drug"
    elif len(word) < _SHORTEST_GUESS or "'" in word or word in language.everyday:
        return None
    elif has_strength and ref.kinds.startswith(UNIT, last + 2):
        kind = (
            "drug"
            if ref.tokens.keys[last + 2] in ref.cues["dose unit"]
            else type_by_ending(stem, language)
        )
    else:
        kind = (
            "drug"
            if follows_form and not language.is_native(word)
            else type_by_ending(stem, language)
        )
    if kind is None or ref.terms_in(at, at + 1):
        return None
    return Item(at, at + 1, word, kind, Entry(word, kind, GUESSED, word, word))


def _is_allergen(side: Side, at: int) -> bool:
    if (
        side.runs_on(at - 1)
        and " ".join(side.stems[max(0, at - 2) : at]) in side.cues["before allergen"]
    ):
        return True
    return side.follows("article", at) and side.runs_on(at) and side.is_a("after allergen", at + 1)


def _opens_a_line(side: Side, at: int) -> bool:
    """`Tab. Pan 40`, but not `one tablet every 4 hours`."""
    return not side.runs_on(at - 1) or (side.kinds[at - 1] == WORD and side.is_content(at - 1))


def in_place_of(pair: Pair, side: Side, item: Item[Entry]) -> Range:
    """The other side's words for a term. Long names get cut in pieces: `a pixie ban`."""
    other = pair.other(side)
    start, stop = side.facing(item.start, item.stop)
    if start < stop:
        if not side.is_wrong(max(0, item.start - 1), item.start):
            first = start
            while first and start - first < _LONGEST_GARBLE and other.wrong[first - 1]:
                first -= 1
            start = first if start - first < _LONGEST_GARBLE else start
        if not side.is_wrong(item.stop, item.stop + 1):
            last = stop
            while last - stop < _LONGEST_GARBLE and other.is_wrong(last, last + 1):
                last += 1
            stop = last if last - stop < _LONGEST_GARBLE else stop
    return _within_a_sentence(other, start, stop, "".join(side.stems[item.start : item.stop]))


def _within_a_sentence(side: Side, start: int, stop: int, name: str) -> Range:
    """Of words that run past a full stop, the sentence's worth that is most like `name`."""
    return max(
        side.clauses.sentences(start, stop),
        key=lambda part: Indel.normalized_similarity(name, "".join(side.stems[slice(*part)])),
    )


def slight_difference(pair: Pair, side: Side, own: Range, across: Range) -> str | None:
    """`inflected` or `misspelt`, if a term on `side` is still there to be read on the other."""
    other = pair.other(side)
    said = [at for at in range(*own) if side.wrong[at]]
    heard = [at for at in range(*across) if other.wrong[at]]
    if len(said) != 1 or len(heard) != 1:
        return None
    term, word = side.stems[said[0]], other.stems[heard[0]]
    if pair.likeness.is_same_word(term, word):
        return "inflected"
    if pair.likeness.is_misspelling(term, word, other.tokens.words[heard[0]], pair.lexicon):
        return "misspelt"
    return None


def all_hits(ref: SearchedText, steps: list[Step]) -> list[Mention]:
    return [_hit(entry, (at, stop), facing(steps, at, stop)) for at, stop, entry in ref.terms]


def mentions(pair: Pair) -> list[Mention]:
    """Each reference term in order, then the terms that only the hypothesis has."""
    ref, hyp, found = pair.ref, pair.hyp, pair.term_changes
    if not found:
        return all_hits(ref.text, ref.steps)
    by_start = {change.ref.start: change for change in found if change.ref}
    listed = []
    for start, stop, entry in ref.terms:
        change = by_start.get(start)
        if change is None or change.ref is None or not ref.is_wrong(start, stop):
            listed.append(_hit(entry, (start, stop), ref.facing(start, stop)))
            continue
        at = change.hyp.at if change.hyp else in_place_of(pair, ref, change.ref)
        if change.hyp and change.hyp.about.term == entry.term:
            listed.append(_hit(entry, (start, stop), at))
        elif hyp.spoken(*at):
            listed.append(
                Mention(entry.term, entry.type, "replaced", hyp.quote(*at), (start, stop), at)
            )
        else:
            listed.append(Mention(entry.term, entry.type, "missed", "", (start, stop), None))
    invented = [
        heard
        for said, heard, _ in found
        if heard and hyp.is_wrong(*heard.at) and not (said and said.about.term == heard.about.term)
    ]
    for heard in sorted(invented):
        entry = heard.about
        listed.append(
            Mention(entry.term, entry.type, "invented", hyp.quote(*heard.at), None, heard.at)
        )
    return listed


def _hit(entry: Entry, ref: Range, hyp: Range) -> Mention:
    return Mention(entry.term, entry.type, "hit", "", ref, hyp)
