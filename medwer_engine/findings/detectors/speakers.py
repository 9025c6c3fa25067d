"""Clinical content is heard, but given to the wrong person."""

from collections.abc import Iterator, Sequence

from medwer_engine.findings.detectors.base import Detector
from medwer_engine.findings.items import Misattributed, overlapping
from medwer_engine.findings.pair import Pair, Side
from medwer_engine.findings.replies import is_answer, is_plain_yes, is_reply, polarity
from medwer_engine.tokens.kinds import NEGATION, YES

_LONGEST_GAP = 3
"""Fillers and lost words that one misattributed stretch may hold."""
_SWAP_REACH = 30


class Speakers(Detector):
    @staticmethod
    def concerns(pair: Pair) -> object:
        return pair.misattributed

    def detect(self) -> None:
        reported = False
        for run in _runs(self.pair.misattributed):
            first, last = run[0], run[-1]
            if first.fault and reported:
                continue
            if any(_is_clinical(self.ref, one.ref) and not self._has_twin(one) for one in run):
                reported = reported or bool(first.fault)
                places = (first.ref, last.ref + 1), (first.hyp, last.hyp + 1)
                rule = f"speaker.{first.fault or 'changed'}"
                self.report(rule, *places, said=first.said_by, heard=first.given_to)

    def _has_twin(self, word: Misattributed) -> bool:
        """Both said this word at once, and the alignment crossed the two."""
        near = overlapping(self.pair.misattributed, word.ref - _SWAP_REACH, word.ref + _SWAP_REACH)
        keys = self.ref.tokens.keys
        return not word.fault and any(
            other.said_by != word.said_by and keys[other.ref] == keys[word.ref] for other in near
        )


def _runs(words: Sequence[Misattributed]) -> Iterator[list[Misattributed]]:
    run: list[Misattributed] = []
    for word in words:
        if run and (word.ref - run[-1].stop > _LONGEST_GAP or word.said_by != run[-1].said_by):
            yield run
            run = []
        run.append(word)
    yield run


def _is_clinical(side: Side, at: int) -> bool:
    """A term, a quantity, a negation, or an answer that is more than a sign of listening."""
    if side.terms_in(at, at + 1):
        return True
    if any(not one.vague for one in overlapping(side.tokens.quantities, at, at + 1)):
        return True
    if is_answer(side, at):
        is_plain = polarity(side, at) == "no" or (side.kinds[at] == YES and is_plain_yes(side, at))
        return is_plain and is_reply(side, at)
    return side.kinds[at] == NEGATION
