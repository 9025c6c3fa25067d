"""A negation is lost, added or moved, and a statement flips."""

from typing import NamedTuple

from medwer_engine.findings import cues
from medwer_engine.findings.answers import is_answer
from medwer_engine.findings.kinds import Range, Severity
from medwer_engine.findings.likeness import are_opposites, is_inflection
from medwer_engine.findings.pair import Pair, Side
from medwer_engine.semantic.token import FREE, NEGATION, QUESTION, SENTENCE

_NEGATIONS = cues.words("negation")
_BACKWARDS = cues.words("negates backwards")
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
    side: Side
    at: int
    about: str
    severity: Severity


def is_negation(side: Side, at: int) -> bool:
    return side.kinds[at] == NEGATION or side.stems[at] in _NEGATIONS


def detect(pair: Pair) -> None:
    ref, hyp = pair.ref, pair.hyp
    if NEGATION not in ref.kinds and NEGATION not in hyp.kinds and not pair.touches(_NEGATIONS):
        return
    lost, added = (
        {
            at: flip
            for at in side.wrong_at
            if (side.kinds[at] == NEGATION or side.stems[at] in _NEGATIONS)
            and not side.explained[at]
            and (flip := _flip(pair, side, at))
        }
        for side in (ref, hyp)
    )
    for at, flip in lost.items():
        place = ref.facing(at, at + 1)[0]
        near = range(place - _LONGEST_SCOPE, place + _LONGEST_SCOPE)
        if moved := next((added.pop(n) for n in near if n in added), None):
            severity = min(flip.severity, moved.severity)
            why = f"the negation moves from “{flip.about}” to “{moved.about}”"
            pair.report("negation", severity, (at, at + 1), (moved.at, moved.at + 1), why)
        else:
            why = f"a negation is lost, so “{flip.about}” is affirmed"
            pair.report("negation", flip.severity, (at, at + 1), None, why)
    for at, flip in added.items():
        why = f"a negation is added, so “{flip.about}” is denied"
        pair.report("negation", flip.severity, None, (at, at + 1), why)


def _flip(pair: Pair, side: Side, at: int) -> _Flip | None:
    """What the negation at `at` denies, if the other side has that without it."""
    other = pair.other(side)
    if is_answer(side, at) or _is_tag(side, at):
        return None
    scope = _scope(side, at)
    content = [n for n in scope if side.is_content(n) or side.stems[n] in _CARE]
    if _is_reworded(side, at, other, content) or _is_repeated(side, at, scope):
        return None
    kept = [n for n in content if _survives(side, n, other)]
    if not content:
        return _bare_flip(side, at, other, scope)
    if not kept:
        return None
    terms = [term for n in kept for term in side.terms_in(n, n + 1)]
    opening = (
        [side.stems[n] for n in scope[:2]]
        if side.stems[at] not in _BACKWARDS
        else side.near(at, at + 1, 1)
    )
    if not terms and not _CHAT.isdisjoint(opening):
        return None
    about: Range = (terms[0].start, terms[0].stop) if terms else (kept[0], kept[0] + 1)
    is_care = bool(terms) or any(side.stems[n] in _CARE for n in kept)
    is_asked = side.breaks[max(at, scope[-1])] == QUESTION
    is_plain = content[0] == kept[0] or side.stems[at] in _BACKWARDS
    severity: Severity = "critical" if is_care and is_plain and not is_asked else "major"
    return _Flip(side, at, side.quote(*about), severity)


def _bare_flip(side: Side, at: int, other: Side, scope: list[int]) -> _Flip | None:
    """`I don't.` as `I do.` A false start that runs into another clause flips nothing."""
    last = max([at, *scope])
    is_finished = last == len(side.stems) - 1 or side.breaks[last] == SENTENCE
    if not is_finished or not _CHAT.isdisjoint(side.stems[n] for n in scope):
        return None
    start, stop = side.facing(at, at + 1)
    is_kept = not _AUXILIARIES.isdisjoint(other.stems[start:stop]) or (
        at > 0
        and not side.wrong[at - 1]
        and not side.is_wrong(at + 1, last + 1)
        and start == stop
        and side.runs_on(at - 1)
    )
    if not is_kept:
        return None
    return _Flip(side, at, other.quote(max(0, start - 1), stop + last - at), "major")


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
    stems, scope = side.stems, []
    if stems[at] in _BACKWARDS:
        before = at - 1
        while (
            side.runs_on(before) and at - before < _LONGEST_SCOPE and not _ends_scope(side, before)
        ):
            scope.append(before)
            before -= 1
    after, is_believed, has_content = at, False, False
    while after - at < _LONGEST_SCOPE and after + 1 < len(stems):
        # A pause does not end the clause before it has said anything: `no, um, fever`.
        is_pause = side.breaks[after] not in (SENTENCE, QUESTION) and not has_content
        if not side.runs_on(after) and not (
            is_pause and side.kinds[after : after + 2].strip(FREE) != side.kinds[after : after + 2]
        ):
            break
        after += 1
        is_new_clause = (
            stems[after] in _SUBJECTS
            and not is_believed
            and stems[after] not in ("it", "that", "there", "you")
        )
        if _ends_scope(side, after) or is_new_clause:
            break
        is_believed = is_believed or stems[after] in _BELIEVING
        has_content = has_content or side.is_content(after)
        if side.kinds[after] not in FREE:
            scope.append(after)
    return scope


def _ends_scope(side: Side, at: int) -> bool:
    return side.stems[at] in _CONTRASTS or is_negation(side, at)


def _survives(side: Side, at: int, other: Side) -> bool:
    if not side.wrong[at]:
        return True
    stem = side.stems[at]
    return any(
        stem == word or is_inflection(stem, word)
        for word in other.near(*side.facing(at, at + 1), 2)
    )


def _is_reworded(side: Side, at: int, other: Side, content: list[int]) -> bool:
    """The other side has a negation of its own for the same words, here or where they moved to."""
    start, stop = side.facing(at, at + 1)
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


def _is_repeated(side: Side, at: int, scope: list[int]) -> bool:
    """A stutter or a restart: a correct negation close by governs the same words."""
    own = {side.stems[n] for n in scope if side.is_content(n)}
    for n in side.spoken(at - _LONGEST_SCOPE, at + _LONGEST_SCOPE):
        if n == at or side.wrong[n] or not is_negation(side, n):
            continue
        between = range(min(n, at) + 1, max(n, at))
        if QUESTION in side.breaks[min(n, at) : max(n, at)]:
            continue
        if not any(map(side.is_content, between)):
            # `No, I don't smoke` as `No, I smoke` is no stutter.
            if not is_answer(side, n) or n == at - 1:
                return True
        elif (
            own
            and own <= {side.stems[k] for k in _scope(side, n)}
            and not any(not side.wrong[k] and side.is_content(k) for k in scope)
        ):
            return True
    return False
