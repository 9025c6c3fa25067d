"""Which words answer a question, and how plainly."""

from medwer_engine.findings.pair import Side
from medwer_engine.tokens.kinds import FREE, NEGATION, NO_SOUND, YES, YES_SOUND

REACH = 4
_KINDS = {YES: "yes", YES_SOUND: "yes", NO_SOUND: "no"}


def polarity(side: Side, at: int) -> str | None:
    """`yes` or `no` for a word that can be an answer."""
    return _KINDS.get(side.kinds[at]) or ("no" if side.is_a("no", at) else None)


def negates_backwards(side: Side, at: int) -> bool:
    """Where the verb comes last, a negation reaches back over its clause."""
    return side.is_a("negates backwards", at) or (
        side.tokens.language.grammar.negation_follows and not side.stems[at].isascii()
    )


def is_answer(side: Side, at: int) -> bool:
    """Tells the `no` of `no, I don't` from that of `no fever`."""
    if polarity(side, at) is None:
        return False
    if side.kinds[at] != NEGATION:
        return True
    if negates_backwards(side, at) and side.runs_on(at - 1) and not is_aside(side, at - 1):
        return False
    if not side.runs_on(at):
        return True
    following = next(iter(side.spoken(at + 1, at + REACH)), None)
    if following is None or side.kinds[following] == NEGATION:
        return True
    return not side.is_content(following) and not side.is_a("after no", following)


def is_aside(side: Side, at: int) -> bool:
    return side.kinds[at] in FREE or side.is_a("agreement", at) or bool(polarity(side, at))


def is_reply(side: Side, at: int) -> bool:
    """It opens the text or follows a question, with at most other such words between."""
    if _closes_a_question(side, at):
        return True
    for before in range(at - 1, max(-1, at - 1 - REACH), -1):
        if side.clauses.ends_question(before):
            return True
        if not is_aside(side, before):
            return False
    return at <= REACH


def stands_alone(side: Side, at: int) -> bool:
    """Its sentence says nothing more."""
    for after in range(at, min(at + REACH, len(side.stems))):
        if not is_aside(side, after):
            return False
        if side.clauses.ends_sentence(after):
            return True
    return True


def is_plain_yes(side: Side, at: int) -> bool:
    """The whole answer to a closed question. Any other yes may only show that one is listening."""
    if not stands_alone(side, at):
        return False
    words, listening = side.tokens.words, side.tokens.language.written["listening"]
    question = side.clauses.question_before(at, REACH)
    if question is None:
        turn = side.spoken(0, 2 * REACH)
        is_plain = len(turn) <= 2 and not any(side.is_a("agreement", n) for n in turn)
        return _closes_a_question(side, at) or (
            is_plain and not listening.issuperset(words[n] for n in turn)
        )
    if not side.cues["open question"].isdisjoint(side.near(*question, 0)):
        return False
    following = [n for n in side.spoken(at + 1, at + 2 * REACH) if polarity(side, n) != "yes"]
    goes_on = any(polarity(side, n) or side.is_a("subject", n) for n in following[:1])
    return not goes_on or words[at] not in listening


def _closes_a_question(side: Side, at: int) -> bool:
    """The last word of `any allergies yes`, in text without punctuation."""
    if at != len(side.stems) - 1 or not side.clauses.is_unpunctuated(at):
        return False
    return polarity(side, at) == "no" or side.is_a("closed question", 0)
