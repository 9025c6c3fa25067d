"""Which words answer a question, and whether an answer flips or is lost."""

import re

from medwer_engine.findings.changes import changes
from medwer_engine.findings.detectors import Alone, Detector, ItemDetector
from medwer_engine.findings.pair import ECHO_REACH, Change, Item, Pair, Side
from medwer_engine.lexicon.likeness import likeness_of_sound
from medwer_engine.support.spans import Range
from medwer_engine.tokens.kinds import FREE, NEGATION, NO_SOUND, QUESTION, YES, YES_SOUND

_REACH = 4
_LONGEST_REPLY = 8
_LONGEST_QUESTION = 20
_ALIKE = 0.8
_KINDS = {YES: "yes", YES_SOUND: "yes", NO_SOUND: "no"}
_ANSWERING = re.compile(f"[{NEGATION}{NO_SOUND}{YES}{YES_SOUND}]")


class Denials(Detector):
    """`Never.` or `Not really.` against a yes."""

    @staticmethod
    def concerns(pair: Pair) -> object:
        kinds = pair.ref.wrong_kinds + pair.hyp.wrong_kinds
        return NEGATION in kinds and YES in kinds

    def detect(self) -> None:
        for at in self.ref.wrong_at:
            if facing := _yes_against(self.ref, at, self.hyp):
                self.report("answer.flipped", (at, at + 1), facing, said="no", heard="yes")
        for at in self.hyp.wrong_at:
            if facing := _yes_against(self.hyp, at, self.ref):
                self.report("answer.flipped", facing, (at, at + 1), said="yes", heard="no")


class Answers(ItemDetector[None]):
    """Judges each wrong yes or no."""

    @staticmethod
    def concerns(pair: Pair) -> object:
        """Most errors of this sort are a listener's `yeah`, lost or added."""
        ref = pair.ref
        if pair.touches(pair.cues["no"]) or NO_SOUND in pair.kinds_near:
            return True
        if YES not in ref.wrong_kinds + pair.hyp.wrong_kinds:
            return False
        return (QUESTION in ref.clauses.breaks and ref.terms) or any(
            polarity(ref, at) and is_plain_yes(ref, at) for at in ref.wrong_at
        )

    def changes(self) -> list[Change[None]]:
        return changes(self.pair, _answers(self.ref, self.hyp), _answers(self.hyp, self.ref))

    def changed(self, ref: Item[None], hyp: Item[None], echoed: bool) -> None:
        if ref.name == hyp.name:
            if self._answers_another_question(ref, hyp):
                self.report("answer.lost", ref.at, None, said=ref.name)
            return
        said, heard, at = self.ref, self.hyp, ref.start
        replies = is_reply(said, at) or said.clauses.is_unpunctuated(at)
        is_alone = stands_alone(said, at)
        # Beside other answers, or after the asker's okay, one changed word reverses no reply.
        is_mixed = _has_beside(heard, hyp.start, ref.name, 1) or _has_beside(said, at, hyp.name, 2)
        is_late = at > 1 and said.is_a("agreement", at - 1) and said.clauses.ends_statement(at - 1)
        # `Yeah, it's not` and `No, it's not` agree.
        is_restated = not is_alone and (
            _is_kept(heard, hyp.stop, hyp.stop, ref.name)
            or any(
                heard.kinds[n] == NEGATION and not heard.wrong[n] and not is_answer(heard, n)
                for n in heard.spoken(hyp.stop, hyp.stop + _REACH - 1)
            )
        )
        if replies and not (is_mixed or is_late or is_restated):
            rule = "answer.flipped"
        elif replies or (is_alone and not is_mixed):
            rule = "answer.unclear"
        else:
            rule = "other.answer"
        self.report(rule, ref.at, hyp.at, said=ref.name, heard=hyp.name)

    def alone(self, lone: Alone[None]) -> None:
        side, at, name = lone.own, lone.item.start, lone.item.name
        if not lone.is_lost and name == "no" and self._is_moved(lone.item):
            return
        if _is_all_there_was(lone) and (lone.is_lost or name == "no"):
            is_doubtful = self._is_doubtful(lone)
            # A typist often misses a quiet no, and a recogniser seldom invents one.
            is_gap = not lone.is_lost and self.ref.is_talk(side.facing(at, at + 1)[0])
            rule = "other.answer" if is_doubtful else f"answer.{lone.event}"
            self.report(rule, *lone.places(), said=name, disputed=is_gap and not is_doubtful)
        elif name == "yes" and _is_only_reply(lone):
            self.report("other.answer", *lone.places())

    def _is_doubtful(self, lone: Alone[None]) -> bool:
        """The reply may not rest on this word."""
        side, at = lone.own, lone.item.start
        if lone.is_lost:
            return self._is_asked_again(lone.item) or (side.is_talk(at) and _goes_on(side, at))
        if lone.other.spoken(*side.facing(at, at + 1)) and not side.clauses.pauses(at):
            return False
        if at and polarity(side, at - 1) == "yes":
            return not side.clauses.ends_sentence(at - 1)  # `Yeah, no` only takes the turn.
        return side.is_talk(at) and _goes_on(side, at)

    def _is_asked_again(self, answer: Item[None]) -> bool:
        """The question's last word comes again, with the same answer, and both are heard."""
        ref, at = self.ref, answer.start
        asked = ref.clauses.question_before(at, _REACH) or (at, at)
        topic = [ref.stems[n] for n in range(*asked) if ref.is_content(n)][-1:]
        return any(
            polarity(ref, n) == answer.name
            and not ref.wrong[n]
            and (again := ref.clauses.question_before(n, _REACH))
            and again[0] > at
            and any(ref.stems[k] in topic and not ref.wrong[k] for k in range(*again))
            for n in ref.spoken(at + 1, at + _LONGEST_REPLY + 2 * _REACH)
        )

    def _answers_another_question(self, ref: Item[None], hyp: Item[None]) -> bool:
        """The answer is heard, but across a question: its own lacks it, or that one has two."""
        start, stop = self.ref.facing(*ref.at)
        between = range(min(stop, hyp.stop), max(start, hyp.start))
        crosses = any(self.hyp.tokens.breaks[at] == QUESTION for at in between)
        if not (crosses and is_reply(self.hyp, hyp.start)):
            return False
        is_plain = is_reply(self.ref, ref.start) and (
            ref.name == "no" or is_plain_yes(self.ref, ref.start)
        )
        opposite = "yes" if ref.name == "no" else "no"
        if is_plain and _has_beside(self.hyp, hyp.start, opposite, 1):
            return True
        return _is_all_there_was(Alone(self.ref, self.hyp, ref, True, False, None))

    def _is_moved(self, item: Item[None]) -> bool:
        """A negation of the reference, out of its place."""
        start, stop = self.hyp.facing(*item.at)
        near = self.ref.spoken(start - 2 * _REACH, stop + 2 * _REACH)
        return any(self.ref.wrong[at] and self.ref.kinds[at] == NEGATION for at in near)


class Replies(Detector):
    """All that was said in reply to a question is lost or garbled, whatever its words."""

    @staticmethod
    def concerns(pair: Pair) -> object:
        asked = pair.ref.clauses.breaks.find(QUESTION)
        return asked >= 0 and 1 in pair.ref.wrong[asked + 1 :]

    def detect(self) -> None:
        ref, hyp = self.ref, self.hyp
        for start, stop, first, last in self.pair.edits:
            if self.cues["function"].issuperset(ref.stems[start:stop]):
                continue
            if not (asked := ref.clauses.question_before(start, _REACH)):
                continue
            words = [at for at in range(start, stop) if ref.is_content(at)]
            if NEGATION in ref.kinds[start:stop] and NEGATION in hyp.kinds[first:last]:
                continue
            if not (words and self._is_whole_reply(asked, words) and ref.is_open(start, stop)):
                continue
            said, heard = ("".join(side) for side in (ref.stems[start:stop], hyp.stems[first:last]))
            is_elsewhere = not {ref.stems[at] for at in words}.isdisjoint(
                hyp.near(first, last, ECHO_REACH)
            )
            if not is_elsewhere and likeness_of_sound(said, heard) < _ALIKE:
                fate = "garbled" if hyp.spoken(first, last) else "lost"
                self.report("answer.reply_lost", (start, stop), (first, last), fate=fate)

    def _is_whole_reply(self, asked: Range, words: list[int]) -> bool:
        """These are all the words with content of a statement between two turns of the asker."""
        ref, end = self.ref, words[-1]
        while ref.runs_on(end) or ref.clauses.pauses(end):
            end += 1
            if end == len(ref.stems) or end - asked[1] > _LONGEST_REPLY or ref.is_content(end):
                return False
        if ref.clauses.ends_question(end) or any(map(ref.is_content, range(asked[1], words[0]))):
            return False
        if any(polarity(ref, at) and not ref.wrong[at] for at in range(asked[1], end + 1)):
            return False
        topic = ref.near(*asked, 0)
        return (
            any(map(ref.is_content, range(*asked)))
            and self.cues["outside care"].isdisjoint(topic)
            and not self.cues["courtesy"].issuperset(ref.stems[at] for at in words)
            and (not ref.is_talk(end) or (_is_about_care(ref, asked) and not _goes_on(ref, end)))
        )


def _is_only_reply(lone: Alone[None]) -> bool:
    """Any yes to a question about a term, where the other side has no answer."""
    side, at = lone.own, lone.item.start
    asked = side.clauses.question_before(at, _REACH) if side.kinds[at] == YES else None
    if not (asked and side.terms_in(*asked) and is_reply(side, at)):
        return False
    start, stop = side.facing(at, at + 1)
    return not any(polarity(lone.other, n) for n in lone.other.spoken(start - 2, stop + _REACH))


def _is_about_care(side: Side, question: Range) -> bool:
    return bool(side.terms_in(*question)) or not side.cues["care"].isdisjoint(
        side.near(*question, 0)
    )


def _goes_on(side: Side, at: int) -> bool:
    """More of the reply follows, and not the asker's okay or next question."""
    for after in side.spoken(at + 1, at + 2 * _REACH):
        if polarity(side, after):
            if polarity(side, after) != polarity(side, at) and not side.wrong[after]:
                return True
        elif side.is_a("agreement", after):
            return False
        elif not side.wrong[after] and side.stems[after] not in side.cues["courtesy"]:
            return not side.clauses.is_asked(after, _LONGEST_QUESTION)
    return False


def _answers(side: Side, other: Side) -> list[Item[None]]:
    return [
        Item(at, at + 1, name, "", None)
        for at in map(re.Match.start, _ANSWERING.finditer(side.kinds))
        if (name := polarity(side, at))
        and (is_answer(side, at) or _is_last_and_faces_yes(side, at, other))
    ]


def _is_last_and_faces_yes(side: Side, at: int, other: Side) -> bool:
    start, stop = side.facing(at, at + 1)
    return not side.runs_on(at) and stop == start + 1 and polarity(other, start) == "yes"


def _yes_against(side: Side, at: int, other: Side) -> tuple[int, int] | None:
    if not side.is_a("denial", at) or side.explained[at] or not is_reply(side, at):
        return None
    is_short = not side.runs_on(at) or not (side.runs_on(at + 1) or side.is_content(at + 1))
    start, stop = side.facing(at, at + 1)
    is_flipped = stop == start + 1 and other.kinds[start] == YES and other.wrong[start]
    is_repeat = _has_beside(side, at, "no", 2) or _is_kept(other, start, stop, "no")
    return (start, stop) if is_short and is_flipped and not is_repeat else None


def _is_kept(other: Side, start: int, stop: int, name: str) -> bool:
    """Whether the other side gives this answer there anyway: `No, I don't` as `I don't`."""
    first = start
    while first and start - first < _REACH and not other.clauses.ends_question(first - 1):
        if not is_aside(other, first - 1):
            break
        first -= 1
    for at in range(first, min(stop + _REACH, len(other.stems))):
        is_denial = other.kinds[at] == NEGATION or other.is_a("clipped negation", at)
        if polarity(other, at) == name or (name == "no" and is_denial):
            return True
        # A right `okay` is the asker's, and no answer.
        if name == "yes" and at <= stop and other.is_a("agreement", at) and other.wrong[at]:
            return True
        if at >= start and other.clauses.ends_question(at):
            break
    return False


def _has_beside(side: Side, at: int, name: str, reach: int) -> bool:
    """Another answer `name` close by, with no question between."""
    return any(
        polarity(side, n) == name and not side.clauses.has_question(min(n, at), max(n, at))
        for n in side.spoken(at - reach, at + reach + 1)
    )


def _is_all_there_was(lone: Alone[None]) -> bool:
    """A reply that nothing else on the other side stands in for."""
    side, at, name = lone.own, lone.item.start, lone.item.name
    if side.kinds[at] == YES_SOUND or not is_reply(side, at):
        return False
    if name == "no" and side.runs_on(at - 1) and polarity(side, at - 1) == "yes":
        return False  # `Yeah no` only takes the turn.
    if name == "yes" and not is_plain_yes(side, at):
        return False
    if any(polarity(side, n) == name and side.explained[n] for n in side.spoken(at - 2, at)):
        return False
    return not _is_kept(lone.other, *side.facing(at, at + 1), name)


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
    following = next(iter(side.spoken(at + 1, at + _REACH)), None)
    if following is None or side.kinds[following] == NEGATION:
        return True
    return not side.is_content(following) and not side.is_a("after no", following)


def is_aside(side: Side, at: int) -> bool:
    """Whether a token is a filler, a word of agreement, or a yes or no."""
    return side.kinds[at] in FREE or side.is_a("agreement", at) or bool(polarity(side, at))


def is_reply(side: Side, at: int) -> bool:
    """It opens the text or follows a question, with at most other such words between."""
    if _closes_a_question(side, at):
        return True
    for before in range(at - 1, max(-1, at - 1 - _REACH), -1):
        if side.clauses.ends_question(before):
            return True
        if not is_aside(side, before):
            return False
    return at <= _REACH


def stands_alone(side: Side, at: int) -> bool:
    """Its sentence says nothing more."""
    for after in range(at, min(at + _REACH, len(side.stems))):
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
    question = side.clauses.question_before(at, _REACH)
    if question is None:
        turn = side.spoken(0, 2 * _REACH)
        is_plain = len(turn) <= 2 and not any(side.is_a("agreement", n) for n in turn)
        if not words[at].isascii() and (len(turn) > 1 or YES_SOUND in side.kinds[: 2 * _REACH]):
            is_plain = is_plain and len({side.kinds[n] for n in turn}) > 1  # हां हां only listens.
        return _closes_a_question(side, at) or (
            is_plain and not listening.issuperset(words[n] for n in turn)
        )
    if not side.cues["open question"].isdisjoint(side.near(*question, 0)):
        return False
    following = [n for n in side.spoken(at + 1, at + 2 * _REACH) if polarity(side, n) != "yes"]
    goes_on = any(polarity(side, n) or side.is_a("subject", n) for n in following[:1])
    return not goes_on or words[at] not in listening


def _closes_a_question(side: Side, at: int) -> bool:
    """The last word of `any allergies yes`, in text without punctuation."""
    if at != len(side.stems) - 1 or not side.clauses.is_unpunctuated(at):
        return False
    return polarity(side, at) == "no" or side.is_a("closed question", 0)
