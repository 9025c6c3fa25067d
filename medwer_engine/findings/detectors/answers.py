"""A yes or no answer flips or is lost."""

from medwer_engine.findings.changes import Item, changes
from medwer_engine.findings.finding import Severity
from medwer_engine.findings.pair import Pair, Side
from medwer_engine.language import cues
from medwer_engine.tokens.kinds import (
    FREE,
    NEGATION,
    NO_SOUND,
    QUESTION,
    SENTENCE,
    UNBROKEN,
    YES,
    YES_SOUND,
)

_ANSWERS = cues.named("answer")
_AGREEMENT = cues.words("agreement")
_LISTENING = cues.words("listening")
_OPEN_QUESTIONS = cues.words("open question")
_CLOSED_QUESTIONS = cues.words("closed question")
_SUBJECTS = cues.words("subject")
_AFTER_NO = cues.words("after no")
_DENIALS = cues.words("denial")
_BACKWARDS = cues.words("negates backwards")
_KINDS = {YES: "yes", YES_SOUND: "yes", NO_SOUND: "no"}
_NO_WORDS = frozenset(word for word, name in _ANSWERS.items() if name == "no")
_YES_WORDS = frozenset(_ANSWERS) - _NO_WORDS
_REACH = 4
_LONGEST_QUESTION = 12


def polarity(side: Side, at: int) -> str | None:
    """`yes` or `no` for a word that can be an answer."""
    return _KINDS.get(side.kinds[at]) or _ANSWERS.get(side.stems[at])


def is_answer(side: Side, at: int) -> bool:
    """Tells the `no` of `no, I don't` from that of `no fever`."""
    if polarity(side, at) is None:
        return False
    if side.kinds[at] != NEGATION:
        return True
    if side.stems[at] in _BACKWARDS and side.runs_on(at - 1) and not _is_aside(side, at - 1):
        return False
    if not side.runs_on(at):
        return True
    following = next(iter(side.spoken(at + 1, at + _REACH)), None)
    if following is None or side.kinds[following] == NEGATION:
        return True
    return not side.is_content(following) and side.stems[following] not in _AFTER_NO


def _is_aside(side: Side, at: int) -> bool:
    return side.kinds[at] in FREE or side.stems[at] in _AGREEMENT or bool(polarity(side, at))


def _items(side: Side, other: Side) -> list[Item[None]]:
    return [
        Item(at, at + 1, name, "", None)
        for at, (kind, stem) in enumerate(zip(side.kinds, side.stems, strict=True))
        if (name := _KINDS.get(kind) or _ANSWERS.get(stem))
        and (is_answer(side, at) or _is_last_and_faces_yes(side, at, other))
    ]


def _is_last_and_faces_yes(side: Side, at: int, other: Side) -> bool:
    start, stop = side.facing(at, at + 1)
    return not side.runs_on(at) and stop == start + 1 and polarity(other, start) == "yes"


def _denials(pair: Pair, side: Side, other: Side) -> None:
    """`Never.` or `Not really.` against a yes."""
    for at in side.wrong_at:
        if side.stems[at] not in _DENIALS or side.explained[at] or not _is_reply(side, at):
            continue
        is_short = not side.runs_on(at) or not (side.runs_on(at + 1) or side.is_content(at + 1))
        start, stop = side.facing(at, at + 1)
        is_flipped = stop == start + 1 and other.kinds[start] == YES and other.wrong[start]
        is_repeat = _has_beside(side, at, "no", 2) or _is_kept(other, start, stop, "no")
        if is_short and is_flipped and not is_repeat:
            own, facing = (at, at + 1), (start, stop)
            if side is pair.ref:
                pair.report("answer", "critical", own, facing, "no becomes yes")
            else:
                pair.report("answer", "critical", facing, own, "yes becomes no")


def detect(pair: Pair) -> None:
    for side, other in ((pair.ref, pair.hyp), (pair.hyp, pair.ref)):
        if NEGATION in side.wrong_kinds and YES in other.wrong_kinds:
            _denials(pair, side, other)
    if not _may_matter(pair):
        return
    for ref, hyp, _ in changes(pair, _items(pair.ref, pair.hyp), _items(pair.hyp, pair.ref)):
        if (ref and not pair.ref.is_open(*ref.at)) or (hyp and not pair.hyp.is_open(*hyp.at)):
            continue
        if ref and hyp:
            if ref.name != hyp.name:
                _flipped(pair, ref, hyp)
        elif ref and _is_all_there_was(pair, pair.ref, ref):
            pair.report("answer", "major", ref.at, None, f"the answer {ref.name} is lost")
        elif hyp and hyp.name == "no" and _is_invented(pair, hyp):
            pair.report("answer", "major", None, hyp.at, "an answer no that was not given")


def _may_matter(pair: Pair) -> bool:
    """Most errors of this sort are a listener's `yeah`, lost or added."""
    ref = pair.ref
    if pair.touches(_NO_WORDS) or NO_SOUND in pair.kinds_near:
        return True
    if YES not in ref.wrong_kinds and _YES_WORDS.isdisjoint(ref.wrong_stems):
        return False
    return any(polarity(ref, at) and _is_a_plain_yes(ref, at) for at in ref.wrong_at)


def _is_reply(side: Side, at: int) -> bool:
    """It opens the text or follows a question, with at most other such words between."""
    if _closes_a_question(side, at):
        return True
    for before in range(at - 1, max(-1, at - 1 - _REACH), -1):
        if side.breaks[before] == QUESTION:
            return True
        if not _is_aside(side, before):
            return False
    return at <= _REACH


def _closes_a_question(side: Side, at: int) -> bool:
    """The last word of `any allergies yes`, in text without punctuation."""
    if at != len(side.stems) - 1 or not _is_unpunctuated(side, at):
        return False
    return polarity(side, at) == "no" or side.stems[0] in _CLOSED_QUESTIONS


def _is_unpunctuated(side: Side, at: int) -> bool:
    return not side.breaks[max(0, at - 40) : at + 40].strip(UNBROKEN)


def _stands_alone(side: Side, at: int) -> bool:
    """Its sentence says nothing more."""
    for after in range(at, min(at + _REACH, len(side.stems))):
        if not _is_aside(side, after):
            return False
        if side.breaks[after] in (SENTENCE, QUESTION):
            return True
    return True


def _is_kept(other: Side, start: int, stop: int, name: str) -> bool:
    """Whether the other side gives this answer there anyway: `No, I don't` as `I don't`."""
    first = start
    while first and start - first < _REACH and other.breaks[first - 1] != QUESTION:
        if not _is_aside(other, first - 1):
            break
        first -= 1
    for at in range(first, min(stop + _REACH, len(other.stems))):
        if polarity(other, at) == name or (name == "no" and other.kinds[at] == NEGATION):
            return True
        if name == "yes" and at <= stop and other.stems[at] in _AGREEMENT:
            return True
        if at >= start and other.breaks[at] == QUESTION:
            break
    return False


def _has_beside(side: Side, at: int, name: str, reach: int) -> bool:
    """Another answer `name` close by, with no question between."""
    return any(
        polarity(side, n) == name and QUESTION not in side.breaks[min(n, at) : max(n, at)]
        for n in side.spoken(at - reach, at + reach + 1)
    )


def _flipped(pair: Pair, ref: Item[None], hyp: Item[None]) -> None:
    said, heard = pair.ref, pair.hyp
    is_reply = _is_reply(said, ref.start) or _is_unpunctuated(said, ref.start)
    is_alone = _stands_alone(said, ref.start)
    # Beside other answers, or after the asker's okay, one changed word reverses no reply.
    is_mixed = _has_beside(heard, hyp.start, ref.name, 1) or _has_beside(
        said, ref.start, hyp.name, 2
    )
    is_late = (
        ref.start > 1
        and said.stems[ref.start - 1] in _AGREEMENT
        and said.breaks[ref.start - 1] == SENTENCE
    )
    is_restated = not is_alone and _is_kept(heard, hyp.stop, hyp.stop, ref.name)
    # `Yeah, it's not` and `No, it's not` agree.
    clause = heard.spoken(hyp.stop, hyp.stop + _REACH - 1)
    is_restated |= not is_alone and any(
        heard.kinds[at] == NEGATION and not heard.wrong[at] and not is_answer(heard, at)
        for at in clause
    )
    severity: Severity = "minor"
    if is_reply and not (is_mixed or is_late or is_restated):
        severity = "critical"
    elif is_reply or (is_alone and not is_mixed):
        severity = "major"
    pair.report("answer", severity, ref.at, hyp.at, f"{ref.name} becomes {hyp.name}")


def _is_all_there_was(pair: Pair, side: Side, item: Item[None]) -> bool:
    """A reply that nothing else on the other side stands in for."""
    at = item.start
    if side.kinds[at] == YES_SOUND or not _is_reply(side, at):
        return False
    if item.name == "no" and side.runs_on(at - 1) and polarity(side, at - 1) == "yes":
        return False  # `Yeah no` only takes the turn.
    if item.name == "yes" and not _is_a_plain_yes(side, at):
        return False
    if any(polarity(side, n) == item.name and side.explained[n] for n in side.spoken(at - 2, at)):
        return False
    return not _is_kept(pair.other(side), *side.facing(at, at + 1), item.name)


def _is_invented(pair: Pair, item: Item[None]) -> bool:
    """Unless it is a negation of the reference, out of its place."""
    start, stop = pair.hyp.facing(*item.at)
    near = pair.ref.spoken(start - 2 * _REACH, stop + 2 * _REACH)
    is_moved = any(pair.ref.wrong[at] and pair.ref.kinds[at] == NEGATION for at in near)
    return not is_moved and _is_all_there_was(pair, pair.hyp, item)


def _is_a_plain_yes(side: Side, at: int) -> bool:
    """The whole answer to a closed question. Any other yes may only show that one is listening."""
    if not _stands_alone(side, at):
        return False
    asked = side.breaks.rfind(QUESTION, max(0, at - _REACH), at)
    if asked < 0:
        if _closes_a_question(side, at):
            return True
        turn = [side.stems[n] for n in side.spoken(0, 2 * _REACH)]
        return len(turn) <= 2 and _AGREEMENT.isdisjoint(turn) and not _LISTENING.issuperset(turn)
    floor = max(0, asked - _LONGEST_QUESTION)
    opening = max(
        floor - 1, *(side.breaks.rfind(end, floor, asked) for end in (SENTENCE, QUESTION))
    )
    if not _OPEN_QUESTIONS.isdisjoint(side.stems[opening + 1 : asked + 1]):
        return False
    following = [n for n in side.spoken(at + 1, at + 2 * _REACH) if polarity(side, n) != "yes"]
    goes_on = any(polarity(side, n) or side.stems[n] in _SUBJECTS for n in following[:1])
    return not goes_on or side.stems[at] not in _LISTENING
