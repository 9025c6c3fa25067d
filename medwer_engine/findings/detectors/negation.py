"""A negation is lost, added or moved, and a statement flips."""

from itertools import takewhile
from typing import NamedTuple

from medwer_engine.findings.detectors import Detector
from medwer_engine.findings.detectors.answers import is_answer, negates_backwards
from medwer_engine.findings.pair import Pair, Side
from medwer_engine.support.spans import Range
from medwer_engine.tokens.kinds import FREE, NEGATION

# What a negation governs, the gravest first: a term or a word of care, other words, a question.
_CARE, _ELSEWHERE, _ASKED = _SCOPES = "", "_elsewhere", "_asked"
_LONGEST_SCOPE = 8
_REWORDING_REACH = 4
_MOVE_REACH = 14
_VERB_ROOT = 2
_SURE_SUFFIX = 4


class _Flip(NamedTuple):
    at: int
    words: str
    scope: str
    affirmed: Range | None = None
    """The other side's word, if it is this verb without its negation."""


class Negations(Detector):
    """Judges each wrong negation by the words that it governs."""

    @staticmethod
    def concerns(pair: Pair) -> object:
        is_marked = NEGATION in pair.ref.wrong_kinds or NEGATION in pair.hyp.wrong_kinds
        return is_marked or pair.touches(pair.cues["trailing negation"])

    def detect(self) -> None:
        lost, added = _flips(self.pair, self.ref), _flips(self.pair, self.hyp)
        for at, flip in lost.items():
            place = self.ref.facing(at, at + 1)[0]
            near = range(place - _LONGEST_SCOPE, place + _LONGEST_SCOPE)
            if moved := next((added.pop(n) for n in near if n in added), None):
                rule = "negation.moved" + min(flip.scope, moved.scope, key=_SCOPES.index)
                places = (at, at + 1), (moved.at, moved.at + 1)
                self.report(rule, *places, said=flip.words, heard=moved.words)
            else:
                self.report(
                    f"negation.lost{flip.scope}", (at, at + 1), flip.affirmed, said=flip.words
                )
        for at, flip in added.items():
            self.report(
                f"negation.added{flip.scope}", flip.affirmed, (at, at + 1), heard=flip.words
            )


def _is_negation(side: Side, at: int) -> bool:
    """Whether a token denies, as `not` does, or `free` after a term."""
    if side.is_a("trailing negation", at):
        return side.runs_on(at - 1) and bool(side.terms_in(at - 1, at))
    return side.kinds[at] == NEGATION


def _is_contracted(side: Side, at: int) -> bool:
    return side.tokens.keys[at].endswith(tuple(side.tokens.language.words["negating ending"]))


def _flips(pair: Pair, side: Side) -> dict[int, _Flip]:
    return {
        at: flip
        for at in side.wrong_at
        if _is_negation(side, at) and not side.explained[at] and (flip := _flip(pair, side, at))
    }


def _flip(pair: Pair, side: Side, at: int) -> _Flip | None:
    """What the negation at `at` denies, if the other side has that without it."""
    other = pair.other(side)
    if is_answer(side, at) or _is_tag(side, at):
        return None
    if _is_by_chance(side, at, other):
        return None
    scope = _scope(side, at)
    content = [n for n in scope if side.is_content(n) or side.is_a("care", n)]
    if _is_reworded(pair, side, at, content):
        return None
    if _loses_its_suffix(side, at, other) and not any(_survives(pair, side, n) for n in content):
        affirmed = side.facing(at, at + 1)
        is_care = other.terms_in(*affirmed) or other.is_a("care", affirmed[0])
        return _Flip(at, side.quote(at, at + 1), _CARE if is_care else _ELSEWHERE, affirmed)
    if not content:
        return _bare_flip(side, at, other, scope)
    kept = [n for n in content if _survives(pair, side, n)]
    if not kept or _is_still_negated(other, side.facing(kept[0], kept[0] + 1)[0]):
        return None
    if _is_repeated(pair, side, at, content):
        return None
    terms = [term for n in kept for term in side.terms_in(n, n + 1)]
    if not terms and _is_chat(side, at, scope):
        return None
    start, stop = (terms[0].start, terms[0].stop) if terms else (kept[0], kept[0] + 1)
    is_care = bool(terms) or any(side.is_a("care", n) for n in kept)
    is_plain = content[0] == kept[0] or negates_backwards(side, at)
    is_reversed = is_care and is_plain and not _follows_another(side, at, other)
    is_reversed = is_reversed or _reads_well_without(side, at, other, scope)
    governs = _CARE if is_reversed else _ELSEWHERE
    if side.clauses.is_asked(at, _LONGEST_SCOPE):
        # `No fever?` and `Any fever?` ask the same.
        is_opening = side.tokens.keys[at] == "no" and not side.runs_on(at - 1)
        governs = _ASKED if is_opening else _ELSEWHERE
    return _Flip(at, side.quote(min(at, start), max(at + 1, stop), _LONGEST_SCOPE), governs)


def _reads_well_without(side: Side, at: int, other: Side, scope: list[int]) -> bool:
    """A statement beside a term is whole but for its negation, so a reader believes it."""
    is_whole = not side.is_wrong(max(0, at - 1), at) and not any(side.wrong[n] for n in scope)
    is_stated = side.follows("auxiliary", at) or side.follows("subject", at)
    return (
        is_whole
        and is_stated
        and not any(map(other.is_content, range(*side.facing(at, at + 1))))
        and bool(side.terms_in(at - _LONGEST_SCOPE, at + _LONGEST_SCOPE))
    )


def _is_by_chance(side: Side, at: int, other: Side) -> bool:
    """A word only ends as a negation does (నగదు, cash), or one turns up amid garble."""
    language, key = side.tokens.language, side.tokens.keys[at]
    if not language.is_native(key):
        return False
    start, stop = side.facing(at, at + 1)
    if key in language.listed:
        if _leaves_a_trace(key, other, start, stop):
            return True
    else:
        suffix = max(filter(key.endswith, language.words["negating suffix"]), key=len, default=key)
        has_its_verb = any(
            other.is_a("affirming", n) or (other.is_content(n) and other.stems[n][0] == key[0])
            for n in range(start, stop)
        )
        if len(suffix) < _SURE_SUFFIX:
            return not has_its_verb
    if _loses_its_suffix(side, at, other):
        return False
    is_replaced = any(map(other.is_content, range(start, stop)))
    return is_replaced and side.is_amid_errors(at, at + 1) and other.is_amid_errors(start, stop)


def _leaves_a_trace(negation: str, side: Side, start: int, stop: int) -> bool:
    """Fast speech cuts a negation short, and joins it to the word before: पूछता नहीं, पूछतानी."""
    clipped = tuple(word for word in side.cues["clipped negation"] if word[0] == negation[0])
    return any(
        side.wrong[at] and side.stems[at].endswith(clipped) and side.is_unknown(at)
        for at in side.spoken(start - 1, stop)
    )


def _loses_its_suffix(side: Side, at: int, other: Side) -> bool:
    """The verb that holds the negation is there without it: வலிக்கவில்லை as வலிக்கிறது."""
    key, (start, stop) = side.tokens.keys[at], side.facing(at, at + 1)
    if not side.tokens.language.grammar.negation_follows:
        return False
    facing = other.spoken(start, stop)
    return any(
        other.tokens.keys[n][:_VERB_ROOT] == key[:_VERB_ROOT] or other.is_a("affirming", n)
        for n in facing
    )


def _is_repeated(pair: Pair, side: Side, at: int, content: list[int]) -> bool:
    """The speaker denies the same thing twice, and the other side keeps one of the denials."""
    other, (start, stop) = pair.other(side), side.facing(at, at + 1)
    # A clause that is whole but for its negation contradicts the other, and is no repeat.
    if not (side.is_wrong(max(0, at - 1), at) or side.is_wrong(at + 1, at + 2)):
        return False
    if other.spoken(start, stop):
        return False
    denied = _meanings(side, content)
    return any(
        _is_negation(other, n)
        and not other.wrong[n]
        and denied <= _meanings(other, _scope(other, n))
        for n in other.spoken(start - _LONGEST_SCOPE, stop + _LONGEST_SCOPE)
    )


def _meanings(side: Side, scope: list[int]) -> set[str]:
    """What a negation denies, with a term under the name that its synonyms share."""
    return {
        next((term.entry.meaning for term in side.terms_in(n, n + 1)), side.stems[n])
        for n in scope
        if side.is_content(n)
    }


def _is_chat(side: Side, at: int, scope: list[int]) -> bool:
    nearest = [at + 1, at - 1] if negates_backwards(side, at) else scope[:2]
    if scope and side.is_a("care", scope[0]):
        return False
    return any(n in scope and side.is_a("chat", n) for n in nearest)


def _bare_flip(side: Side, at: int, other: Side, scope: list[int]) -> _Flip | None:
    """`I don't.` as `I do.` A false start that runs into another clause flips nothing."""
    last = max([at, *scope])
    if not side.clauses.ends_statement(last) or _is_chat(side, at, scope):
        return None
    start, stop = side.facing(at, at + 1)
    follows_verb = side.follows("auxiliary", at) or side.follows("subject", at)
    is_cut_out = follows_verb and start == stop and not _is_contracted(side, at)
    if is_cut_out and not side.wrong[at - 1] and not side.is_wrong(at + 1, last + 1):
        return _Flip(at, side.quote(at - 1, last + 1), _ELSEWHERE)
    if side.cues["auxiliary"].isdisjoint(other.stems[start:stop]):
        return None
    return _Flip(at, side.quote(at - side.runs_on(at - 1), last + 1), _ELSEWHERE)


def _is_tag(side: Side, at: int) -> bool:
    """`isn't it`, `or not` and `है ना` deny nothing."""
    if side.is_a("negation or conjunction", at) and side.runs_on(at - 1) and side.runs_on(at):
        return not side.terms_in(at - 1, at)
    if side.is_a("tag", at):
        return not side.runs_on(at) or _is_conversational(side, at)
    if side.follows("before tag", at) and side.is_a("tag after", at):
        return not (
            side.runs_on(at) and (side.terms_in(at + 1, at + 2) or side.is_a("care", at + 1))
        )
    if not (side.runs_on(at) and side.is_a("subject", at + 1) and _is_contracted(side, at)):
        return False
    goes_on = side.runs_on(at - 1) and side.runs_on(at + 1) and side.is_a("demonstrative", at + 1)
    return not (goes_on or side.follows("subject", at))


def _is_conversational(side: Side, at: int) -> bool:
    """ना denies before a verb and in ना … ना. After another word it only holds the floor."""
    written = side.tokens.language.written
    after = at + 1
    is_verb = side.is_a("verb", after) or (
        side.is_content(after)
        and not side.terms_in(after, after + 1)
        and side.stems[after].endswith(tuple(written["verb ending"]))
    )
    others = (n for n in side.spoken(at - _LONGEST_SCOPE, at + _LONGEST_SCOPE) if n != at)
    is_paired = any(side.is_a("tag", n) and side.runs_on(n) for n in others)
    if side.follows("copula", at) and not is_paired and not side.is_content(after):
        return True
    if is_verb or side.is_a("after denying tag", after):
        return False
    if is_paired or not side.runs_on(at - 1) or side.tokens.words[at] in written["formal tag"]:
        return side.follows("function", at) and not side.is_content(after)
    return True


def _scope(side: Side, at: int) -> list[int]:
    """The tokens that a negation governs, nearest first, as far as its clause goes."""
    # In ना बुखार है ना खांसी, each denies the term after it.
    opens = side.is_a("tag", at) and side.runs_on(at) and side.terms_in(at + 1, at + 2)
    if opens or not negates_backwards(side, at):
        return _scope_after(side, at)
    scope: list[int] = []
    before = at - 1
    while side.runs_on(before) and at - before < _LONGEST_SCOPE and not _ends_scope(side, before):
        if scope and side.is_a("copula", before):
            break
        scope.append(before)
        before -= 1
    # The verb follows, but a term that follows belongs to the next clause.
    has_object = any(map(side.is_content, scope))
    after = _scope_after(side, at)
    return scope + list(takewhile(lambda n: not (has_object and side.terms_in(n, n + 1)), after))


def _scope_after(side: Side, at: int) -> list[int]:
    scope = []
    is_believed = has_content = False
    for after in range(at + 1, min(at + 1 + _LONGEST_SCOPE, len(side.stems))):
        is_filler = side.kinds[after] in FREE
        # A pause does not end the clause before it has said anything: `not, um, eating`.
        is_pause = side.clauses.pauses(after - 1) and (is_filler or side.kinds[after - 1] in FREE)
        if not side.runs_on(after - 1) and (has_content or not is_pause):
            break
        is_subject = side.is_a("subject", after) and not side.is_a("object", after)
        if (is_subject and not is_believed) or _ends_scope(side, after):
            break
        is_believed = is_believed or side.is_a("believing", after)
        has_content = has_content or side.is_content(after)
        if not is_filler:
            scope.append(after)
    return scope


def _ends_scope(side: Side, at: int) -> bool:
    return side.is_a("contrast", at) or _is_negation(side, at)


def _survives(pair: Pair, side: Side, at: int) -> bool:
    """The word is correct, or is there in another form or a little out of place."""
    if not side.wrong[at]:
        return True
    other, (start, stop) = pair.other(side), side.facing(at, at + 1)
    words = [other.stems[n] for n in other.spoken(start - 2, stop + 2) if other.wrong[n]]
    return any(pair.likeness.is_same_word(side.stems[at], word) for word in words)


def _follows_another(side: Side, at: int, other: Side) -> bool:
    """In `no, like, no pain`, losing one of the two leaves it unclear, not reversed."""
    start = side.facing(at, at + 1)[0]
    if start and _is_negation(other, start - 1) and other.clauses.pauses(start - 1):
        return True
    for before in reversed(side.spoken(at - _REWORDING_REACH, at)):
        if side.clauses.ends_sentence(before):
            break
        if _is_negation(side, before):
            return not side.wrong[before]
        if side.is_content(before) or side.is_a("subject", before):
            break
    return False


def _is_reworded(pair: Pair, side: Side, at: int, content: list[int]) -> bool:
    """The other side has a negation of its own for the same words, here or where they moved to."""
    other, (start, stop) = pair.other(side), side.facing(at, at + 1)
    if not side.cues["clipped negation"].isdisjoint(other.near(start, stop, 1)):
        return True
    head = side.stems[content[0]] if content else None
    stand_ins = side.cues["denying word"].intersection(other.wrong_in(max(0, start - 1), stop + 1))
    if stand_ins and not any(side.wrong[n] for n in content[:1]):
        return True
    near = other.near(start, stop, 1 + (side.runs_on(at) and side.is_a("article", at + 1)))
    if head and any(pair.likeness.are_opposites(head, word) for word in near):
        return True
    for n in other.spoken(start - _MOVE_REACH, stop + _MOVE_REACH):
        # The answer of `No, I am` denies nothing that follows, so it is not `I am not`.
        if not (other.wrong[n] and _is_negation(other, n)) or (content and _is_set_off(other, n)):
            continue
        between = range(n + 1, start) if n < start else range(stop, n)
        is_here = len(between) <= _REWORDING_REACH and not any(
            other.is_content(k) and not other.wrong[k] for k in between
        )
        # The same verb in another statement is not these words, moved.
        heads = [k for k in _scope(other, n) if other.stems[k] == head]
        if is_here or any(_is_same_or_moved(side, content[0], other, k) for k in heads):
            return True
    return False


def _is_same_or_moved(side: Side, at: int, other: Side, word: int) -> bool:
    return bool(side.wrong[at] or other.wrong[word]) or word in range(*side.facing(at, at + 1))


def _is_set_off(side: Side, at: int) -> bool:
    return is_answer(side, at) and (not side.runs_on(at) or side.is_a("subject", at + 1))


def _is_still_negated(side: Side, word: int) -> bool:
    """A negation governs this word directly, as after a stutter, or through an `or`."""
    for at in side.spoken(word - _LONGEST_SCOPE, word + _REWORDING_REACH):
        if _is_negation(side, at) and word in _scope(side, at):
            between = range(min(at, word) + 1, max(at, word))
            if not any(map(side.is_content, between)):
                return True
            if any(side.is_a("alternative", n) for n in between):
                return True
    return False
