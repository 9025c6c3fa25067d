"""What became of each term."""

from rapidfuzz.distance import Indel

from medwer_engine.findings.changes import changes
from medwer_engine.findings.pair import Change, Item, Pair, Side, facing, overlapping
from medwer_engine.findings.unlisted_terms import unlisted_terms
from medwer_engine.lexicon import Entry
from medwer_engine.lexicon.likeness import keeps_its_consonants, likeness_of_sound
from medwer_engine.lexicon.search import Term
from medwer_engine.semantic import Step
from medwer_engine.support.spans import Mention, Range
from medwer_engine.tokens.kinds import HYPHEN, WORD

_LONGEST_GARBLE = 4
_SHORTEST_ROOT = 4
_MOST_PIECES = 3
_SHORTEST_READABLE = 5
_READABLE = 0.8
_RESPELT_LENGTHS = range(8, 61)
_NEARLY_THE_SAME = 0.9


def term_changes(pair: Pair) -> list[Change[Entry]]:
    """What became of each term, listed or not, that has a wrong token."""
    ref, hyp = pair.ref, pair.hyp
    unlisted = unlisted_terms(pair)
    is_touched = unlisted or (
        ref.terms and (pair.touches(pair.cues["name ending"]) or _has_wrong_term(ref))
    )
    if is_touched or (_may_invent_a_term(pair) and _has_wrong_term(hyp)):
        listed = _items(ref)
        unlisted = [item for item in unlisted if not overlapping(listed, *item.at)]
        return changes(pair, sorted(listed + unlisted), _items(hyp))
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
    if len(said) == len(heard) == 1:
        term, word = side.stems[said[0]], other.stems[heard[0]]
        if pair.likeness.is_same_word(term, word) or are_forms_of_one_word(pair, term, word):
            return "inflected"
        if pair.likeness.is_misspelling(term, word, other.tokens.words[heard[0]], pair.lexicon):
            return "misspelt"
    if not (0 < len(said) <= _MOST_PIECES >= len(heard) > 0) or _is_drug(side, said[0]):
        return None
    pieces = [other.tokens.words[at] for at in heard]
    return "misspelt" if _reads_as(pair, [side.stems[at] for at in said], pieces) else None


def is_respelt(pair: Pair, side: Side, item: Item[Entry]) -> bool:
    """Long words that sound all but the same: ventricular peritoneal, ventriculoperitoneal."""
    is_lost = side is pair.ref
    start, stop, first, last = next(e for e in pair.edits if item.start < e[1 if is_lost else 3])
    said, heard = pair.ref.stems[start:stop], pair.hyp.stems[first:last]
    # Real words in a term's place say something else, as `my grain` does.
    other = pair.hyp.tokens.words[first:last] if is_lost else said
    if (pair.language.everyday if is_lost else pair.language.common).issuperset(other):
        return False
    a, b = "".join(said), "".join(heard)
    return (
        max(len(a), len(b)) in _RESPELT_LENGTHS
        and likeness_of_sound(a, b) >= _NEARLY_THE_SAME
        and keeps_its_consonants(a, b)
        and keeps_its_prefix(pair, a, b)
    )


def _is_drug(side: Side, at: int) -> bool:
    terms = side.terms_in(at, at + 1)
    return not terms or terms[0].entry.type == "drug"


def _reads_as(pair: Pair, stems: list[str], pieces: list[str]) -> bool:
    """`de-cubitis` and `edamer` are no words, and sound like one term only."""
    language, term = pair.language, "".join(stems)
    word = language.spelling.stem("".join(pieces))
    are_words = language.everyday.issuperset(piece.partition("'")[0] for piece in pieces)
    if len(pieces) > len(stems) > 1:
        return False
    if are_words or not word.isascii() or not word.isalpha():
        return False
    if len(pieces) > len(stems) and pieces[0] in pair.cues["negating prefix"]:
        return False
    if len(term) < _SHORTEST_READABLE or likeness_of_sound(term, word) < _READABLE:
        return False
    if not (keeps_its_prefix(pair, term, word) and keeps_its_consonants(term, word)):
        return False
    return len(stems) > 1 or pair.lexicon.is_nearest(term, word)


def keeps_its_prefix(pair: Pair, a: str, b: str) -> bool:
    """The start of a word may turn it round, so that must be whole: hypo-, non-, a-."""
    said, heard = (
        max(filter(word.startswith, pair.cues["reversing"]), key=len, default="") for word in (a, b)
    )
    return said == heard


def are_forms_of_one_word(pair: Pair, a: str, b: str) -> bool:
    """A Latin or Greek noun and its adjective or plural: patella, patellar; fistula, fistulae."""
    return a[:_SHORTEST_ROOT] == b[:_SHORTEST_ROOT] and any(
        word.endswith(noun)
        and len(root := word.removesuffix(noun)) >= _SHORTEST_ROOT
        and other.removeprefix(root) in forms
        and other.startswith(root)
        for (noun,), forms in pair.language.roles.groups("word form")
        for word, other in ((a, b), (b, a))
    )


def all_hits(terms: list[Term], steps: list[Step]) -> list[Mention]:
    """The mentions of a reference whose terms were all heard."""
    return [_hit(entry, (at, stop), facing(steps, at, stop)) for at, stop, entry in terms]


def mentions(pair: Pair) -> list[Mention]:
    """Each reference term in order, then the terms that only the hypothesis has."""
    ref, hyp, found = pair.ref, pair.hyp, pair.term_changes
    if not found:
        return all_hits(ref.terms, ref.steps)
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
