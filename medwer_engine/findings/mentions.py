"""What became of each term."""

from itertools import pairwise

from rapidfuzz.distance import Indel

from medwer_engine.findings.changes import Change, Item, changes
from medwer_engine.findings.finding import UNTYPED, Range
from medwer_engine.findings.pair import Pair, Side
from medwer_engine.language import cues
from medwer_engine.lexicon.entries import Entry, everyday_words, type_by_ending
from medwer_engine.lexicon.likeness import is_inflection, is_misspelling
from medwer_engine.support.spans import Mention
from medwer_engine.tokens.kinds import HYPHEN, NUMBER, QUESTION, SENTENCE, UNIT, WORD

GUESSED = "guessed"
"""The source of a reference word that no list holds, but that has the look or place of a term."""

_PRESCRIBED_FORMS = cues.words("prescribed form")
_DOSE_UNITS = cues.words("dose unit")
_MEDICATION = cues.words("medication") | frozenset(cues.named("time of day"))
_ARTICLES = cues.words("article")
_RELEASES = cues.words("release")
_COMBINATIONS = cues.words("combination")
_NAME_ENDINGS = _RELEASES | _COMBINATIONS
_BEFORE_ALLERGEN = cues.words("before allergen")
_AFTER_ALLERGEN = cues.words("after allergen")
_ALLERGY_WORDS = _AFTER_ALLERGEN | {phrase.split()[0] for phrase in _BEFORE_ALLERGEN}
_SHORTEST_GUESS = 6
_LONGEST_GARBLE = 4


def term_changes(pair: Pair) -> list[Change[Entry]]:
    ref, hyp = pair.ref, pair.hyp
    guessed = []
    if unusual := ref.wrong_stems - cues.FUNCTION_WORDS:
        # An everyday word is a guess only beside a number or an allergy.
        if NUMBER not in pair.kinds_near and _ALLERGY_WORDS.isdisjoint(ref.stems):
            unusual = unusual.difference(everyday_words())
        places = [at for at in ref.wrong_at if ref.stems[at] in unusual] if unusual else []
        guessed = [item for at in places if (item := _guess(ref, at))]
    is_touched = guessed or (ref.terms and (pair.touches(_NAME_ENDINGS) or _has_wrong_term(ref)))
    if is_touched or (_may_invent_a_term(pair) and _has_wrong_term(hyp)):
        return changes(pair, sorted(_items(ref) + guessed), _items(hyp))
    return []


def _may_invent_a_term(pair: Pair) -> bool:
    """Spares most hypotheses the search for terms."""
    hyp = pair.hyp
    if not hyp.wrong_at:
        return False
    if HYPHEN in hyp.breaks or not hyp.tokens.text.isascii():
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
    return side.stems[at] in (_NAME_ENDINGS if is_brand else _RELEASES) and (
        "'" not in side.tokens.words[at]
    )


def _guess(ref: Side, at: int) -> Item[Entry] | None:
    word, stem = ref.tokens.words[at], ref.stems[at]
    if ref.kinds[at] != WORD or not ref.is_content(at) or stem in _MEDICATION:
        return None
    last = at + _ends_a_name(ref, at + 1, is_brand=True)
    has_strength = ref.kinds.startswith(NUMBER, last + 1) and ref.runs_on(last)
    follows_form = at > 0 and ref.stems[at - 1] in _PRESCRIBED_FORMS and _opens_a_line(ref, at - 1)
    if follows_form and has_strength:
        kind: str | None = "drug"  # Many brands are everyday words: Tab. Pan 40.
    elif _is_allergen(ref, at):
        kind = UNTYPED if word in everyday_words() else "drug"
    elif len(word) < _SHORTEST_GUESS or "'" in word or word in everyday_words():
        return None
    elif has_strength and ref.kinds.startswith(UNIT, last + 2):
        kind = "drug" if ref.tokens.keys[last + 2] in _DOSE_UNITS else type_by_ending(stem)
    else:
        kind = "drug" if follows_form and word.isascii() else type_by_ending(stem)
    if kind is None or ref.terms_in(at, at + 1):
        return None
    return Item(at, at + 1, word, kind, Entry(word, kind, GUESSED, word, word))


def _is_allergen(side: Side, at: int) -> bool:
    if side.runs_on(at - 1) and " ".join(side.stems[max(0, at - 2) : at]) in _BEFORE_ALLERGEN:
        return True
    is_named = side.runs_on(at - 1) and side.stems[at - 1] in _ARTICLES
    return is_named and side.runs_on(at) and side.stems[at + 1] in _AFTER_ALLERGEN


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
    cuts = [at + 1 for at in range(start, stop - 1) if side.breaks[at] in (SENTENCE, QUESTION)]
    if not cuts:
        return start, stop
    return max(
        pairwise([start, *cuts, stop]),
        key=lambda part: Indel.normalized_similarity(name, "".join(side.stems[slice(*part)])),
    )


def slight_difference(pair: Pair, side: Side, own: Range, facing: Range) -> str | None:
    """Why a term on `side` is still there to be read on the other, if it is."""
    other = pair.other(side)
    said = [at for at in range(*own) if side.wrong[at]]
    heard = [at for at in range(*facing) if other.wrong[at]]
    if len(said) != 1 or len(heard) != 1:
        return None
    term, word = side.stems[said[0]], other.stems[heard[0]]
    if term == word or is_inflection(term, word):
        return "another form of the same word"
    if is_misspelling(term, word, other.tokens.words[heard[0]], pair.lexicon):
        return "misspelt, but recognisable"
    return None


def mentions(pair: Pair, found: list[Change[Entry]]) -> list[Mention]:
    """Each reference term in order, then the terms that only the hypothesis has."""
    ref, hyp = pair.ref, pair.hyp
    if not found:
        return [
            _hit(entry, (start, stop), ref.facing(start, stop)) for start, stop, entry in ref.terms
        ]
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
