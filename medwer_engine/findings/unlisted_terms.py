"""Reference words that no list holds, but whose look, place or annotation makes them terms."""

from bisect import bisect_left, bisect_right
from operator import itemgetter

from medwer_engine.findings.pair import Item, Pair, Side
from medwer_engine.lexicon import UNTYPED, Entry, type_by_ending
from medwer_engine.tokens.kinds import FORM, HYPHEN, JOINED, NUMBER, SCHEDULE, UNIT, WORD

GUESSED = "guessed"
"""The source of such an entry."""

_SHORTEST_NAME = 3
_SHORTEST_WORD = 5
_SHORTEST_BY_ENDING = 6
_LONGEST_ACRONYM = 6
_LONGEST_SEARCHED = 20_000
_LONGEST_SUFFIX = 3
_MOST_NAME_PARTS = 2
_LONGEST_LEAD = 3


def unlisted_terms(pair: Pair) -> list[Item[Entry]]:
    """Those among the reference's wrong words, each with an entry made for it."""
    ref = pair.ref
    unusual = ref.wrong_stems - pair.cues["function"]
    # An everyday word counts only beside a number, an allergy or a word of prescribing.
    if not unusual:
        return []
    if not (
        NUMBER in pair.kinds_near
        or ref.text.marked
        or not pair.cues["marks a name"].isdisjoint(ref.stems)
    ):
        unusual = unusual.difference(pair.language.everyday)
    found: list[Item[Entry]] = []
    for at in [at for at in ref.wrong_at if ref.stems[at] in unusual] if unusual else ():
        if ref.kinds[at] != WORD or ref.is_a("no name", at) or "'" in ref.tokens.words[at]:
            continue
        if (kind := _type_of(ref, at)) and not ref.terms_in(at, at + 1):
            word, start = ref.tokens.words[at], at
            if found and found[-1][1::2] == (at, "drug") == (at, kind) and ref.runs_on(at - 1):
                start, word = found[-1].start, f"{found.pop().name} {word}"
            found.append(Item(start, at + 1, word, kind, Entry(word, kind, GUESSED, word, word)))
    return found


def is_marked_as_drug(side: Side, at: int) -> bool:
    """Whether the row's annotation puts this token in a drug's category."""
    if not side.text.marked:
        return False
    start, end = side.tokens.span(at, at + 1)
    stem_phrase, names = side.tokens.language.spelling.stem_phrase, side.cues["drug category"]
    marked = side.text.marked
    return any(
        start < span.end and not names.isdisjoint(stem_phrase(span[2].replace("_", " ")).split())
        for span in marked[: bisect_left(marked, end, key=itemgetter(0))]
    )


def dosing_after(side: Side, at: int) -> str:
    """What follows a name: a `strength` that only a drug has, a dose `form`, an `amount`, or ``."""
    for _ in range(_MOST_NAME_PARTS + 1):
        if not side.runs_on(at):
            break
        at += 1
        if side.kinds[at] == NUMBER and side.tokens.breaks[at - 1] != JOINED:
            return _dosing_from(side, at)
        if side.is_a("dose form", at):
            return "form"
        if (
            side.kinds[at] == SCHEDULE
            and side.tokens.keys[at][0].isdigit()
            and " per " in side.tokens.keys[at]
        ):
            return "amount"
        if side.kinds[at] != NUMBER and not _goes_on_a_name(side, at):
            break
    return ""


def _dosing_from(side: Side, at: int) -> str:
    quantities = side.tokens.quantities
    place = bisect_right(quantities, at, key=itemgetter(1))
    if not (amounts := side.amounts_in(at, at + 1)):
        return "amount" if place < len(quantities) and quantities[place].start == at else ""
    amount = amounts[0]
    unit, _, per = amount.unit.partition(" per ")
    if amount.vague or per in side.cues["assay unit"]:
        return ""
    if unit in side.cues["strength unit"] or (amount.form and not amount.unit):
        return "strength"
    goes_on = side.runs_on(amount.stop - 1)
    if goes_on and (side.kinds[amount.stop] == SCHEDULE or side.is_a("after a dose", amount.stop)):
        return "strength" if not unit or unit in side.cues["dose unit"] or unit == "%" else ""
    return "amount" if unit in side.cues["dose unit"] else ""


def _goes_on_a_name(side: Side, at: int) -> bool:
    """The H of `Telsar H 40`, the Forte of `Nefroliv Forte`."""
    if side.kinds[at] not in WORD + UNIT + FORM:
        return False
    if side.is_a("name ending", at) or side.tokens.breaks[at - 1] == HYPHEN:
        return True
    word, language = side.tokens.words[at], side.tokens.language
    if not side.is_content(at) or side.is_a("no name", at):
        return False
    if language.is_native(word):
        return _is_spelt_out(side, word)
    return (
        len(word) <= _LONGEST_SUFFIX or word not in language.everyday or _is_capitalised(side, at)
    )


def _is_spelt_out(side: Side, word: str) -> bool:
    """एम, डीएसआर."""
    letters = side.tokens.language.words["letter"]
    return not word or any(
        word.startswith(letter) and _is_spelt_out(side, word[len(letter) :])
        for letter in letters
        if len(word) <= 4 * _LONGEST_SUFFIX
    )


def _type_of(ref: Side, at: int) -> str | None:
    word, language = ref.tokens.words[at], ref.tokens.language
    is_everyday = word in language.everyday or ref.stems[at] in language.everyday
    if is_marked_as_drug(ref, at):
        return "drug"
    if _is_allergen(ref, at):
        return UNTYPED if is_everyday else "drug"
    if (
        is_everyday
        and not _may_be_capitalised(ref, at)
        and not (at and ref.is_a("prescribed form", at - 1))
    ):
        return None
    dosing, lead = dosing_after(ref, at), _lead(ref, at)
    if lead == "form" and ref.runs_on(at) and ref.kinds[at + 1] == NUMBER:
        return "drug"  # Many brands are everyday words: Tab. Pan 40.
    if language.is_native(word):
        is_long = len(word) >= _SHORTEST_BY_ENDING and not _is_spelt_out(ref, word)
        return "drug" if is_long and dosing else None
    if is_everyday:
        if not (dosing or lead in ("form", "sure")) or len(word) < _SHORTEST_NAME:
            return None
        is_named = _is_capitalised(ref, at) and (
            ref.runs_on(at - 1) or lead == "form" or (dosing == "strength" and _has_a_form(ref, at))
        )
        return "drug" if is_named and (dosing != "amount" or lead) else None
    is_long = len(word) >= _SHORTEST_BY_ENDING
    by_ending = type_by_ending(ref.stems[at], language) if is_long else None
    if ref.follows("title", at) or ref.tokens.breaks[at] == JOINED or len(word) < 2:
        return by_ending
    if len(word) >= _SHORTEST_NAME and (dosing == "strength" or lead in ("form", "sure")):
        return "drug" if dosing or not by_ending else by_ending
    if len(word) >= _SHORTEST_WORD and not by_ending and (dosing or lead or _is_listed(ref, at)):
        return "drug"
    return by_ending or (UNTYPED if _looks_clinical(ref, at) else None)


def _may_be_capitalised(side: Side, at: int) -> bool:
    """Spares most words the search for their place in the text, if that is short to read."""
    word, text = side.tokens.words[at], side.tokens.text
    if len(text) > _LONGEST_SEARCHED:
        return not side.written(at)[0].islower()
    return word.capitalize() in text or word.upper() in text


def _has_a_form(side: Side, at: int) -> bool:
    return not side.cues["dose form"].isdisjoint(side.stems[at + 1 : at + 3 + _MOST_NAME_PARTS])


def _lead(side: Side, at: int) -> str:
    """What comes before a name: a dose `form`, or `sure` or `likely` words of prescribing."""
    if at and side.is_a("prescribed form", at - 1) and _opens_a_line(side, at - 1):
        return "form"
    if not side.runs_on(at - 1):
        return ""
    if side.is_a("owner", at - 1) or side.is_a("drug object", at - 1):
        at -= 1
    names = side.tokens.language.names["before a drug"]
    for start in range(max(0, at - _LONGEST_LEAD), at):
        if name := names.get(" ".join(side.stems[start:at])):
            return name
    return ""


def _is_listed(side: Side, at: int) -> bool:
    """Next in a list to a known drug: `aspirin and Zorvasta`."""
    before = at - 1 - (at > 0 and side.is_a("list", at - 1))
    after = at + 1 + (at + 1 < len(side.stems) and side.is_a("list", at + 1))
    return any(
        term.entry.type == "drug" and (size > 1 or side.clauses.pauses(min(n, at)))
        for n, size in ((before, at - before), (after, after - at))
        if n >= 0
        for term in side.terms_in(n, n + 1)
    )


def _looks_clinical(side: Side, at: int) -> bool:
    """An acronym, or a word built of medicine's Greek and Latin parts."""
    word, written = side.tokens.words[at], side.written(at)
    if written.isupper():
        is_short = _SHORTEST_NAME <= len(word) <= _LONGEST_ACRONYM
        return is_short and not side.tokens.text.isupper()
    parts = side.tokens.language.written
    return len(word) > _SHORTEST_BY_ENDING and (
        word.startswith(tuple(parts["clinical opening"]))
        or (word.endswith(tuple(parts["clinical ending"])) and not _is_capitalised(side, at))
    )


def _is_capitalised(side: Side, at: int) -> bool:
    return side.written(at)[0].isupper() and not side.tokens.text.isupper()


def _is_allergen(side: Side, at: int) -> bool:
    before = " ".join(side.stems[max(0, at - 2) : at])
    if side.runs_on(at - 1) and before in side.cues["before allergen"]:
        return True
    return side.follows("article", at) and side.runs_on(at) and side.is_a("after allergen", at + 1)


def _opens_a_line(side: Side, at: int) -> bool:
    """`Tab. Pan 40`, but not `one tablet every 4 hours`, or the last word of a sentence."""
    if side.clauses.ends_sentence(at) and not side.is_a("clipped form", at):
        return False
    return not side.runs_on(at - 1) or (side.kinds[at - 1] == WORD and side.is_content(at - 1))
