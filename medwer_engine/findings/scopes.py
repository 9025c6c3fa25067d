"""What a modifier's cue applies to, and when an error in it is harmless."""

from bisect import insort
from collections import defaultdict
from itertools import chain, permutations
from typing import Literal, NamedTuple

from rapidfuzz.distance import OSA

from medwer_engine.findings.changes import phrases
from medwer_engine.findings.detectors.terms import is_acronym
from medwer_engine.findings.mentions import are_forms_of_one_word
from medwer_engine.findings.pair import ECHO_REACH, Item, Pair, Side, overlapping
from medwer_engine.language.language import Language
from medwer_engine.lexicon.likeness import likeness_of_sound
from medwer_engine.lexicon.search import Term
from medwer_engine.support.memo import Memo
from medwer_engine.support.spans import Range
from medwer_engine.tokens.commands import may_be_command
from medwer_engine.tokens.kinds import JOINED, LINK, NEGATION, NUMBER, QUERY, SCHEDULE, WORD

Event = Literal["changed", "lost", "added", "moved"]
QUANTITY, MEDICINE = "a number", "a drug, or a word of medication"
"""The targets that are no type of term."""

_LONGEST_CLAUSE = 8
_DOSING_REACH = 6
_FACING_REACH = 4
_FATE_REACH = 3
_ALIKE = 0.7
_RIVAL_PLACES = (
    *("before a drug", "before a dose", "between drugs", "after a drug"),
    *("before a course", "before a period"),
)
_HARMFUL_VERBS = {"self-harm verb": "oneself", "abuse verb": "victim"}


class WrongCue(NamedTuple):
    """A modifier's word or phrase with a wrong token, and what became of it."""

    role: str
    targets: tuple[str, ...]
    before: int
    after: int
    """These four are its modifier's."""
    event: Event
    pair: Pair
    side: Side
    """The reference if it was changed or lost, and otherwise the hypothesis."""
    item: Item[None]
    counterpart: Item[None] | None
    """The other side's cue, if it was changed or moved."""
    echoed: bool
    """The other side says the same close by."""

    @property
    def other(self) -> Side:
        return self.pair.other(self.side)

    @property
    def facing(self) -> Range:
        return self.side.facing(*self.item.at)

    def across(self) -> "WrongCue":
        """Its counterpart as a cue, or itself if it has none."""
        if self.counterpart is None:
            return self
        return self._replace(side=self.other, item=self.counterpart, counterpart=self.item)


# For any modifier


def nearby(cue: WrongCue) -> str | None:
    """A target within so many tokens of the cue. A modifier without targets needs none."""
    if terms := _terms_near(cue):
        return terms[0].entry.term
    side, targets, window = cue.side, cue.targets, _window(cue)
    has_number = QUANTITY in targets and NUMBER in side.kinds[slice(*window)]
    has_medicine = MEDICINE in targets and side.is_about_medicine(*window, 0)
    return "" if has_number or has_medicine or not targets else None


def in_clause(cue: WrongCue) -> str | None:
    """A term of the cue's clause that both sides have, within so many content words."""
    term = _governed(cue)
    return term.entry.term if term else None


def in_sentence(cue: WrongCue) -> str | None:
    """As `nearby`, but not past either end of the cue's sentence."""
    start, stop = next(
        part for part in cue.side.clauses.sentences(*_window(cue)) if cue.item.start < part[1]
    )
    return nearby(cue._replace(before=cue.item.start - start, after=stop - cue.item.stop))


def has_a_target(pair: Pair) -> bool:
    """Whether the reference has a term or a word of medication anywhere."""
    return bool(pair.ref.terms) or not pair.cues["medication"].isdisjoint(pair.ref.stems)


def is_idle_qualifier(cue: WrongCue) -> bool:
    """It is heard close by. Conversation has many such words, so there it must be garbled."""
    if cue.counterpart or cue.echoed:
        return not cue.counterpart
    said, heard = "".join(cue.side.near(*cue.item.at, 0)), "".join(cue.other.near(*cue.facing, 0))
    is_garbled = any(map(cue.other.is_content, range(*cue.facing)))
    return cue.side.is_talk(cue.item.start) and (
        not is_garbled or likeness_of_sound(said, heard) >= _ALIKE
    )


def may_have_been_said(cue: WrongCue) -> bool:
    """It is added to conversation, where the typist had another word or left a gap."""
    ref, at = cue.other, cue.facing
    return cue.event == "added" and ref.is_talk(at[0]) and (at[0] < at[1] or ref.has_gap(*at))


def is_reworded(cue: WrongCue) -> bool:
    """No word that carries a lost or added cue is wrong, but for its form or spelling."""
    if cue.counterpart:
        return False
    other, (start, stop), language = cue.other, cue.facing, cue.pair.language
    places = range(max(0, start - 1), min(stop + 1, len(other.stems)))
    around = [other.stems[at] for at in places if not may_be_command(other.tokens.items[at])]
    own = keywords(language, cue.role).intersection(cue.side.wrong_in(*cue.item.at))
    return not own or any(
        cue.pair.likeness.is_same_word(word, heard)
        or (heard not in language.everyday and len(word) > 1 and OSA.distance(word, heard) == 1)
        for word in own
        for heard in around
    )


def is_taken_for_granted(cue: WrongCue) -> bool:
    """It says only what a bare term says anyway: sure, present, being taken."""
    return {cue.item.name, cue.across().item.name} <= cue.pair.cues["taken for granted"]


def keywords(language: Language, role: str) -> frozenset[str]:
    """The stems without which a role's phrases say nothing. A role `ROLE word` may add some."""
    return language.part(_keywords)[role]


def all_words(language: Language, role: str) -> frozenset[str]:
    """Every stem of a role's phrases."""
    return language.cue_words[role]


def is_wrong_on_both_sides(role: str, pair: Pair) -> bool:
    """Whether each side has a wrong word of the role's phrases."""
    words = all_words(pair.language, role)
    return not (words.isdisjoint(pair.ref.wrong_stems) or words.isdisjoint(pair.hyp.wrong_stems))


def _keywords(language: Language) -> Memo[str, frozenset[str]]:
    def of(role: str) -> frozenset[str]:
        cues, words = language.cues, all_words(language, role)
        found = (words - cues["function"] - cues["medication"]) | (words & cues[role])
        return found | cues[f"{role} word"] if f"{role} word" in language.roles.known else found

    return Memo(of)


def _window(cue: WrongCue) -> Range:
    return max(0, cue.item.start - cue.before), min(cue.item.stop + cue.after, len(cue.side.stems))


def _terms_near(cue: WrongCue) -> list[Term]:
    near = cue.side.terms_in(*_window(cue))
    return [term for term in near if term.entry.type in cue.targets]


def _governed(cue: WrongCue) -> Term | None:
    """The term after the cue in its clause, or the one that a closing cue follows."""
    side, item = cue.side, cue.item
    at, passed = item.stop - 1, 0
    while side.runs_on(at) and passed < cue.after and at - item.stop < _LONGEST_CLAUSE:
        at += 1
        if term := _kept_term(cue, at):
            return term
        if side.is_a("contrast", at) or side.is_a("new subject", at):
            break
        passed += side.is_content(at) and not side.is_a("medication", at)
    at, passed = item.start - 1, 0
    while side.runs_on(at) and side.is_a("linking verb", at):
        at -= 1
    closes = at < item.start - 1 or not side.runs_on(item.stop - 1)
    while closes and side.runs_on(at) and passed < cue.before:
        if term := _kept_term(cue, at):
            return term
        at, passed = at - 1, passed + 1
    return None


def _kept_term(cue: WrongCue, at: int) -> Term | None:
    terms = (t for t in cue.side.terms_in(at, at + 1) if t.entry.type in cue.targets)
    return next((term for term in terms if not cue.side.is_wrong(term.start, term.stop)), None)


# Shares


def share_of(cue: WrongCue) -> str | None:
    """A dose or a period that the other side has with no share or number."""
    side, other, whole = cue.side, cue.other, cue.item.stop
    while side.runs_on(whole - 1) and side.is_a("after a share", whole):
        whole += 1
    if not side.runs_on(whole - 1):
        return None
    start, stop = side.facing(cue.item.start, whole + 1)
    near = other.spoken(start - 1, stop + 1)
    kept = next((at for at in near if other.stems[at] == side.stems[whole]), None)
    if kept is None or any(other.is_a("share", at) or other.kinds[at] == NUMBER for at in near):
        return None
    measure = side.tokens.language.vocabulary.measures.get(side.tokens.keys[whole])
    is_taken = (measure and measure.is_form) or side.is_a("dose", whole)
    # `a week` misleads where a bare `weeks` is only vaguer.
    is_one = other.is_period(kept) and other.follows("article", kept)
    matters = is_taken or (is_one and not other.is_a("moment", kept))
    return side.quote(cue.item.start, whole + 1) if matters else None


# Sides


def sides(pair: Pair, side: Side, role: str) -> list[Item[None]]:
    """L and R are sides only before a body part or against a side, and never as a unit."""
    return [
        item
        for item in phrases(side, role)
        if len(side.stems[item.start]) > 1
        or (side.kinds[item.start] == WORD and _is_before_a_part(side, item.start))
        or (side.kinds[item.start] == WORD and _is_a_heading(side, item))
        or any(
            len(word) > 1 and word in side.cues[role]
            for word in pair.other(side).wrong_in(*side.facing(*item.at))
        )
    ]


def side_of(cue: WrongCue) -> str | None:
    """Left for right counts even where nothing shows them to be sides."""
    is_swap = {cue.item.name, cue.across().item.name} == {"left", "right"}
    return "" if is_swap or names_a_side(cue) else None


def names_a_side(cue: WrongCue) -> bool:
    """Whether the cue or its counterpart is a side of the body."""
    return _is_sided(cue) or (cue.counterpart is not None and _is_sided(cue.across()))


def is_idle_side(cue: WrongCue) -> bool:
    """An added `both`, a stutter, or a side that moved and still says the same."""
    if cue.event == "moved":
        # It is new only if another speaker's `Right.` has landed before a part of the body.
        said = cue.across()
        return _is_sided(said) or any(
            map(said.side.runs_on, (said.item.start - 1, said.item.start))
        )
    is_stutter = cue.echoed and not cue.side.names_several("anatomy", *cue.item.at)
    is_vague = cue.item.name == "both" and not cue.side.is_a("always a side", cue.item.start)
    return not cue.counterpart and (is_stutter or (cue.event == "added" and is_vague))


def _is_sided(cue: WrongCue) -> bool:
    """`left knee` and `on the right`, but not `right, so`, `right away` or `I left work`."""
    side, item = cue.side, cue.item
    if side.is_a("always a side", item.start) or _is_a_heading(side, item):
        return True
    is_owned = side.follows("owner", item.start) and not side.is_a("side", item.start - 1)
    # Before a term that is no body part: `a left pneumothorax`, but not `all right pain`.
    opens = is_owned or side.follows("article", item.start) or not side.runs_on(item.start - 1)
    at = item.start
    while side.runs_on(at) and at - item.start < cue.after:
        at += 1
        terms = side.terms_in(at, at + 1)
        if side.is_a("sided", at) or any(t.entry.type in cue.targets for t in terms):
            return True
        if terms and (item.name == "left" or (opens and item.name == "right")):
            return True
        if not side.is_a("position", at) and side.spoken(at, at + 1):
            break
    stands_alone = not side.runs_on(item.stop - 1) or side.is_a("side link", item.stop)
    # `The right thing` is no side, but `the left` always is.
    return is_owned and (item.name == "left" or (stands_alone and item.name == "right"))


def _is_a_heading(side: Side, item: Item[None]) -> bool:
    """`R: 6/6` and `Left: clear`."""
    start, end = side.tokens.span(*item.at)
    return side.tokens.text.startswith(":", end) and side.tokens.text[start].isupper()


def _is_before_a_part(side: Side, at: int) -> bool:
    is_spelt_out = at > 0 and len(side.stems[at - 1]) == 1 and side.is_content(at - 1)
    if not side.runs_on(at) or side.tokens.breaks[at] == JOINED or is_spelt_out:
        return False
    return (
        any(t.entry.type == "anatomy" and t.start > at for t in side.terms_in(at + 1, at + 2))
        or side.is_a("sided", at + 1)
        or (side.is_a("position", at + 1) and side.is_content(at + 1))
    )


# Allergies, results and descriptors


def is_no_treatment(cue: WrongCue) -> bool:
    """The drug is wrong too, or the other side does not give it as a treatment."""
    other, (start, stop), drug = cue.other, cue.facing, _terms_near(cue)[0]
    return (
        cue.side.is_wrong(drug.start, drug.stop)
        or not other.cues["allergic"].isdisjoint(other.near(start, stop, _FACING_REACH))
        or other.cues["being treated"].isdisjoint(other.wrong_in(max(0, start - 1), stop + 2))
    )


def result_of(cue: WrongCue) -> str | None:
    """A result in words counts if it was said, or is near a term. A sign must follow a name."""
    side, at = cue.side, cue.item.start
    if side.runs_on(at) and side.kinds[at + 1] in NUMBER + SCHEDULE:
        return None  # The sign of a number.
    if side.tokens.words[at].isalpha():
        return "" if cue.event == "lost" else nearby(cue)
    is_grade = side.kinds[at - 1] == NUMBER and not side.terms_in(at - 1, at)  # 2+, not HER2+
    has_name = at > 0 and not side.wrong[at - 1] and not is_grade
    if has_name and side.stems[at] == "-" and not side.is_a("signed", at - 1):
        # After any other word, a recogniser's dash is more often speech broken off.
        is_named = side.is_content(at - 1) or side.follows("lettered", at - 1)
        has_name = cue.event == "lost" and is_named
    # A plus may be `and`.
    is_and = not side.cues["list"].isdisjoint(cue.other.near(*cue.facing, 0))
    return "" if has_name and side.kinds[at] == LINK and not is_and else None


def is_same_result(cue: WrongCue) -> bool:
    """The other side gives the result in another way: `negative` as `no` or `-`."""
    other, (start, stop), result = cue.other, cue.facing, cue.item.name
    names = cue.pair.language.names[cue.role]
    return any(
        names.get(other.stems[at]) == result or (other.kinds[at], result) == (NEGATION, "negative")
        for at in other.spoken(start - 2, stop + 2)
        if other.wrong[at]
    )


def is_beside_a_finding(cue: WrongCue) -> bool:
    """A finding on its neighbour already shows the place."""
    start, stop = cue.item.at
    return not (cue.side.is_open(max(0, start - 1), stop + 1) and cue.other.is_open(*cue.facing))


def is_same_description(cue: WrongCue) -> bool:
    """The other side has the word close by, or another form, spelling or synonym of it here."""
    pair, other, (start, stop) = cue.pair, cue.other, cue.facing
    word = cue.side.stems[cue.item.start]
    wrong = [at for at in other.spoken(start - 1, stop + 1) if other.wrong[at]]
    return word in other.near(start, stop, ECHO_REACH) or any(
        pair.likeness.is_same_word(word, heard)
        or (word.startswith(heard) and heard not in pair.language.everyday)
        or (word, heard) in pair.likeness.synonyms
        or are_forms_of_one_word(pair, word, heard)
        or pair.likeness.is_misspelling(word, heard, written, pair.lexicon)
        for heard, written in ((other.stems[at], other.tokens.words[at]) for at in wrong)
    )


# Relations, days and timings


def may_change_a_relation(pair: Pair) -> bool:
    """Its words are common, but count only where there is medicine or an amount."""
    ref = pair.ref
    return is_wrong_on_both_sides("relation", pair) and (
        ref.is_about_medicine(0, len(ref.stems), 0) or bool(ref.amounts)
    )


def relation_of(cue: WrongCue) -> str | None:
    """Both cues stand in a place where they say different things."""
    places = _rival_places(cue)
    return "" if any(_stands(cue, at) and _stands(cue.across(), at) for at in places) else None


def day_of(cue: WrongCue) -> str | None:
    """A changed day counts near anything clinical, but a lost or added one must be a weekday."""
    side, at = cue.side, cue.item.start
    if cue.counterpart:
        return "" if side.is_clinical(at) else None
    return nearby(cue) if side.is_a("weekday", at) and not cue.echoed else None


def is_dosing(cue: WrongCue) -> bool:
    """Whether medicine is spoken of near the cue."""
    return cue.side.is_about_medicine(*cue.item.at, _DOSING_REACH)


def timing_of(cue: WrongCue) -> str | None:
    """Both cues lead to a course of medicine, or to a period near anything clinical."""
    side, at, places = cue.side, cue.item.start, _rival_places(cue)
    # `no tablets in a week` is `no tablets for a week`.
    is_denied = NEGATION in side.kinds[max(0, at - _DOSING_REACH) : at]
    is_course = "before a course" in places and is_dosing(cue) and not is_denied
    matters = is_course or ("before a period" in places and side.is_clinical(at))
    return "" if matters and with_period(cue) and with_period(cue.across()) else None


def with_period(cue: WrongCue) -> str:
    """The words from the cue to the end of the period that it leads to, if it does."""
    side, (start, stop) = cue.side, cue.item.at
    for at in side.spoken(stop, stop + _DOSING_REACH):
        if side.is_period(at) or side.is_a("weekday", at):
            return side.quote(start, at + 1) if side.runs_on(stop - 1) else ""
        if side.kinds[at] != NUMBER and not side.is_a("in a period", at):
            break
    return ""


def _rival_places(cue: WrongCue) -> list[str]:
    return cue.pair.language.part(_rivals).get((cue.item.name, cue.across().item.name), [])


def _rivals(language: Language) -> dict[tuple[str, str], list[str]]:
    """For two cues that say different things, where they do so."""
    places = defaultdict(list)
    for place in _RIVAL_PLACES:
        for names in chain.from_iterable(language.roles.groups(f"rivals {place}")):
            for pair in permutations(names, 2):
                places[pair].append(place)
    return dict(places)


def _stands(cue: WrongCue, place: str) -> bool:
    side, (start, stop) = cue.side, cue.item.at
    if not side.runs_on(stop - 1):
        return False
    if place == "after a drug":
        return side.is_about_medicine(_window(cue)[0], start, 0)
    after = stop + side.is_a("owner", stop)
    is_before_a_drug = side.has_term("drug", after, after + 1)
    if place == "between drugs":
        return is_before_a_drug and side.has_term("drug", start - 1, start)
    doses = side.amounts_in(after, after + 1) if place == "before a dose" else ()
    return is_before_a_drug or any(
        dose.start == after and (dose.form or dose.unit in side.cues["dose unit"]) for dose in doses
    )


# Harms


def harms(pair: Pair, side: Side, role: str) -> list[Item[None]]:
    """The role's phrases, and each verb of harm with the one to whom it is done."""
    found = phrases(side, role)
    for verbs, objects in _HARMFUL_VERBS.items():
        for verb in phrases(side, verbs):
            if _is_done_to(side, verb, objects) and not overlapping(found, *verb.at):
                insort(found, verb._replace(stop=verb.stop + 1))
    return found


def harm_words(language: Language, role: str) -> frozenset[str]:
    """The content words of all that `harms` finds."""
    words = frozenset[str]().union(*(all_words(language, own) for own in (role, *_HARMFUL_VERBS)))
    return (words - language.cues["function"]) | language.cues["oneself"]


def may_tell_of_harm(pair: Pair) -> bool:
    """Most of those words are common, but every phrase has a rare one, or a verb of harm."""
    rare = pair.language.parts[_last_content_words]
    return not (rare.isdisjoint(pair.ref.stems) and rare.isdisjoint(pair.hyp.stems))


def is_same_harm(cue: WrongCue) -> bool:
    """A lost or added harm is a repeat, or the other side has each of its words that matter."""
    side, around = cue.side, cue.other.near(*cue.facing, 1)
    is_there = all(
        any(cue.pair.likeness.is_same_word(side.stems[at], word) for word in around)
        for at in range(*cue.item.at)
        if side.wrong[at] and (side.is_content(at) or side.is_a("oneself", at))
    )
    return not cue.counterpart and (cue.echoed or is_there)


def _last_content_words(language: Language) -> frozenset[str]:
    function = language.cues["function"]
    return frozenset(
        next((word for word in reversed(phrase.split()) if word not in function), phrase)
        for role in ("harm", *_HARMFUL_VERBS)
        for phrase in language.cues[role]
    )


def _is_done_to(side: Side, verb: Item[None], objects: str) -> bool:
    """`hits me`, but not `it hurts me` or `hurt her knee`."""
    at = verb.stop
    if not (side.runs_on(at - 1) and side.is_a(objects, at)):
        return False
    is_owner = side.is_a("owner", at) and side.runs_on(at) and side.is_content(at + 1)
    return objects == "oneself" or not (is_owner or side.follows("impersonal", verb.start))


# Relatives and certainty


def history_of(cue: WrongCue) -> str | None:
    """A relative has a condition, or a fate: `her aunt died`."""
    side, (start, stop) = cue.side, cue.item.at
    is_told = not side.cues["fate"].isdisjoint(side.stems[stop : stop + _FATE_REACH])
    # Breast cancer in her mother.
    at = start - 1 - side.follows("owner", start)
    is_in = at > 0 and side.is_a("in a relative", at) and _kept_term(cue, at - 1)
    return "" if is_in or (is_told and side.runs_on(stop - 1)) else in_clause(cue)


def faces_the_patient(cue: WrongCue) -> bool:
    """The other side names the patient in the relative's place, or has a bare `history`."""
    start, stop = cue.facing
    wrong = cue.other.wrong_in(max(0, start - 1), stop + 1)
    is_bare = cue.item.name == "family" and not wrong and bool(cue.other.near(start, stop, 1))
    return is_bare or not cue.pair.cues["patient"].isdisjoint(wrong)


def certainty_of(cue: WrongCue) -> str | None:
    """What the cue, or else its counterpart, is sure or unsure of."""
    return _subject(cue) or _subject(cue.across())


def is_idle_certainty(cue: WrongCue) -> bool:
    """A lost or added cue says nothing new, or is only a manner of speaking."""
    if cue.counterpart:
        return False
    side, other, at, (start, stop) = cue.side, cue.other, cue.item.start, cue.facing
    kind = term.entry.type if (term := _governed(cue)) else None
    is_mark = side.tokens.words[at] == QUERY
    if is_taken_for_granted(cue) or (kind == "drug" and cue.event == "added" and not is_mark):
        return True
    return cue.item.name in side.cues["doubt"] and (
        (kind == "symptom" and side.is_a("certainty word", at))
        or not side.cues["hedge"].isdisjoint(other.near(start, stop, 1))
        or (is_mark and other.clauses.is_asked(start, _FACING_REACH))
    )


def is_reversal(cue: WrongCue) -> bool:
    """Whether the two cues contradict each other: `confirmed` and `ruled out`."""
    said, heard = cue.item.name, cue.across().item.name
    return not cue.pair.cues["reversal"].isdisjoint((f"{said} {heard}", f"{heard} {said}"))


def _subject(cue: WrongCue) -> str | None:
    """The term, or else an acronym. A leading question mark doubts whatever follows it."""
    if term := in_clause(cue):
        return term
    side, (start, at) = cue.side, cue.item.at
    is_mark = side.tokens.words[start] == QUERY
    if is_mark and not side.runs_on(start):
        at = start - 1  # PE (?)
    elif not side.runs_on(at - 1):
        return None
    if at < 0 or side.wrong[at] or not (is_mark or is_acronym(side, at)):
        return None
    return side.written(at)
