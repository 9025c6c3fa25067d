"""A negation is lost, added or moved, and a statement flips."""

from itertools import takewhile
from typing import NamedTuple

from medwer_engine.findings.detectors.answers import is_answer
from medwer_engine.findings.finding import SEVERITIES, Severity
from medwer_engine.findings.pair import Pair, Side
from medwer_engine.language import cues
from medwer_engine.lexicon.likeness import are_opposites, is_inflection
from medwer_engine.tokens.kinds import CLAUSE, FREE, NEGATION, QUESTION, SENTENCE

_NEGATIONS = cues.words("negation")
_TRAILING = cues.words("trailing negation")
_UNMARKED = _NEGATIONS | _TRAILING
"""The negations that the tokeniser takes for plain words."""
_COPULAS = cues.words("copula")
_CLIPPED = cues.words("clipped negation")
_ALTERNATIVES = cues.words("alternative")
_PRONOUN_OBJECTS = cues.words("object")
_BACKWARDS = cues.words("negates backwards") | _TRAILING
_TAGS = cues.words("tag")
_SUBJECTS = cues.words("subject")
_AUXILIARIES = cues.words("auxiliary")
_CONTRASTS = cues.words("contrast")
_BELIEVING = cues.words("believing")
_CHAT = cues.words("chat")
_CARE = cues.words("care")
_LONGEST_SCOPE = 8
_REWORDING_REACH = 4
_MOVE_REACH = 14


class _Flip(NamedTuple):
    at: int
    words: str
    severity: Severity


def is_negation(side: Side, at: int) -> bool:
    if side.stems[at] in _TRAILING:
        return side.runs_on(at - 1) and bool(side.terms_in(at - 1, at))
    return side.kinds[at] == NEGATION or side.stems[at] in _NEGATIONS


def detect(pair: Pair) -> None:
    if NEGATION not in pair.ref.wrong_kinds + pair.hyp.wrong_kinds and not pair.touches(_UNMARKED):
        return
    lost, added = _flips(pair, pair.ref), _flips(pair, pair.hyp)
    for at, flip in lost.items():
        place = pair.ref.facing(at, at + 1)[0]
        near = range(place - _LONGEST_SCOPE, place + _LONGEST_SCOPE)
        if moved := next((added.pop(n) for n in near if n in added), None):
            severity = min(flip.severity, moved.severity, key=SEVERITIES.index)
            why = f"the negation moves: “{flip.words}” becomes “{moved.words}”"
            pair.report("negation", severity, (at, at + 1), (moved.at, moved.at + 1), why)
        else:
            why = f"the negation is lost, which reverses “{flip.words}”"
            pair.report("negation", flip.severity, (at, at + 1), None, why)
    for at, flip in added.items():
        why = f"a negation that was not said gives “{flip.words}”"
        pair.report("negation", flip.severity, None, (at, at + 1), why)


def _flips(pair: Pair, side: Side) -> dict[int, _Flip]:
    return {
        at: flip
        for at in side.wrong_at
        if is_negation(side, at) and not side.explained[at] and (flip := _flip(pair, side, at))
    }


def _flip(pair: Pair, side: Side, at: int) -> _Flip | None:
    """What the negation at `at` denies, if the other side has that without it."""
    other = pair.other(side)
    if is_answer(side, at) or _is_tag(side, at):
        return None
    scope = _scope(side, at)
    content = [n for n in scope if side.is_content(n) or side.stems[n] in _CARE]
    if _is_reworded(side, at, other, content):
        return None
    if not content:
        return _bare_flip(side, at, other, scope)
    kept = [n for n in content if _survives(side, n, other)]
    if not kept or _is_still_negated(other, side.facing(kept[0], kept[0] + 1)[0]):
        return None
    terms = [term for n in kept for term in side.terms_in(n, n + 1)]
    if not terms and _is_chat(side, at, scope):
        return None
    start, stop = (terms[0].start, terms[0].stop) if terms else (kept[0], kept[0] + 1)
    is_care = bool(terms) or any(side.stems[n] in _CARE for n in kept)
    is_plain = content[0] == kept[0] or side.stems[at] in _BACKWARDS
    is_reversed = is_care and is_plain and not _follows_another(side, at)
    severity: Severity = "critical" if is_reversed else "major"
    if _is_asked(side, at):
        # `No fever?` and `Any fever?` ask the same.
        is_opening = side.stems[at] == "no" and not side.runs_on(at - 1)
        severity = "minor" if is_opening else "major"
    return _Flip(at, side.quote(min(at, start), max(at + 1, stop), _LONGEST_SCOPE), severity)


def _is_chat(side: Side, at: int, scope: list[int]) -> bool:
    nearest = [at + 1, at - 1] if side.stems[at] in _BACKWARDS else scope[:2]
    return any(n in scope and side.stems[n] in _CHAT for n in nearest)


def _is_asked(side: Side, at: int) -> bool:
    ends = side.breaks[at : at + _LONGEST_SCOPE]
    return QUESTION in ends.partition(SENTENCE)[0]


def _bare_flip(side: Side, at: int, other: Side, scope: list[int]) -> _Flip | None:
    """`I don't.` as `I do.` A false start that runs into another clause flips nothing."""
    last = max([at, *scope])
    is_finished = not side.runs_on(last) and side.breaks[last] not in (CLAUSE, QUESTION)
    if not is_finished or _is_chat(side, at, scope):
        return None
    start, stop = side.facing(at, at + 1)
    follows_verb = side.runs_on(at - 1) and side.stems[at - 1] in _AUXILIARIES | _SUBJECTS
    is_cut_out = follows_verb and start == stop and not side.tokens.keys[at].endswith("n't")
    if is_cut_out and not side.wrong[at - 1] and not side.is_wrong(at + 1, last + 1):
        return _Flip(at, side.quote(at - 1, last + 1), "major")
    if _AUXILIARIES.isdisjoint(other.stems[start:stop]):
        return None
    return _Flip(at, side.quote(at - side.runs_on(at - 1), last + 1), "major")


def _is_tag(side: Side, at: int) -> bool:
    """`isn't it`, `or not` and `है ना` deny nothing."""
    stems = side.stems
    before = stems[at - 1] if side.runs_on(at - 1) else ""
    if stems[at] in _TAGS:
        return not side.runs_on(at) or (
            before in cues.FUNCTION_WORDS
            and stems[at + 1] not in _CARE
            and not side.is_content(at + 1)
        )
    if before == "or" and stems[at] == "not":
        return True
    is_inverted = (
        side.runs_on(at) and stems[at + 1] in _SUBJECTS and side.tokens.keys[at].endswith("n't")
    )
    return (
        is_inverted
        and before not in _SUBJECTS
        and (not before or not side.runs_on(at + 1) or stems[at + 1] != "that")
    )


def _scope(side: Side, at: int) -> list[int]:
    """The tokens that a negation governs, nearest first, as far as its clause goes."""
    if side.stems[at] not in _BACKWARDS:
        return _scope_after(side, at)
    scope: list[int] = []
    before = at - 1
    while side.runs_on(before) and at - before < _LONGEST_SCOPE and not _ends_scope(side, before):
        if scope and side.stems[before] in _COPULAS:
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
        stem, is_filler = side.stems[after], side.kinds[after] in FREE
        # A pause does not end the clause before it has said anything: `not, um, eating`.
        is_pause = side.breaks[after - 1] == CLAUSE and (is_filler or side.kinds[after - 1] in FREE)
        if not side.runs_on(after - 1) and (has_content or not is_pause):
            break
        is_new_clause = stem in _SUBJECTS and stem not in _PRONOUN_OBJECTS and not is_believed
        if is_new_clause or _ends_scope(side, after):
            break
        is_believed = is_believed or stem in _BELIEVING
        has_content = has_content or side.is_content(after)
        if not is_filler:
            scope.append(after)
    return scope


def _ends_scope(side: Side, at: int) -> bool:
    return side.stems[at] in _CONTRASTS or is_negation(side, at)


def _survives(side: Side, at: int, other: Side) -> bool:
    """The word is correct, or is there in another form or a little out of place."""
    if not side.wrong[at]:
        return True
    start, stop = side.facing(at, at + 1)
    words = [other.stems[n] for n in other.spoken(start - 2, stop + 2) if other.wrong[n]]
    return any(word == side.stems[at] or is_inflection(side.stems[at], word) for word in words)


def _follows_another(side: Side, at: int) -> bool:
    """In `no, like, no pain`, losing one of the two leaves it unclear, not reversed."""
    for before in reversed(side.spoken(at - _REWORDING_REACH, at)):
        if is_negation(side, before):
            return not side.wrong[before] and side.breaks[before] not in (SENTENCE, QUESTION)
        if side.is_content(before) or side.stems[before] in _SUBJECTS:
            break
    return False


def _is_reworded(side: Side, at: int, other: Side, content: list[int]) -> bool:
    """The other side has a negation of its own for the same words, here or where they moved to."""
    start, stop = side.facing(at, at + 1)
    if not _CLIPPED.isdisjoint(other.near(start, stop, 1)):
        return True
    head = side.stems[content[0]] if content else None
    if head and any(are_opposites(head, word) for word in other.near(start, stop, 1)):
        return True
    for n in other.spoken(start - _MOVE_REACH, stop + _MOVE_REACH):
        if not (other.wrong[n] and is_negation(other, n)):
            continue
        between = range(n + 1, start) if n < start else range(stop, n)
        is_here = len(between) <= _REWORDING_REACH and not any(
            other.is_content(k) and not other.wrong[k] for k in between
        )
        if is_here or head in [other.stems[k] for k in _scope(other, n)]:
            return True
    return False


def _is_still_negated(side: Side, word: int) -> bool:
    """A negation governs this word directly, as after a stutter, or through an `or`."""
    for at in side.spoken(word - _LONGEST_SCOPE, word + _REWORDING_REACH):
        if is_negation(side, at) and word in _scope(side, at):
            between = range(min(at, word) + 1, max(at, word))
            if not any(map(side.is_content, between)):
                return True
            if not _ALTERNATIVES.isdisjoint(side.stems[n] for n in between):
                return True
    return False
