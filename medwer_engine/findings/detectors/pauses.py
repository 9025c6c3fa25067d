"""Every word is right, but a pause turns a denial round: `No, bleeding` and `No bleeding`."""

from collections.abc import Iterator

from medwer_engine.findings.detectors.base import Detector
from medwer_engine.findings.pair import Pair, Side, facing
from medwer_engine.semantic import Alignment
from medwer_engine.tokens.kinds import NEGATION, UNBROKEN


def moved_pauses(alignment: Alignment) -> Iterator[tuple[int, int]]:
    """The negations that run on into the next word on one side only."""
    ref, hyp, at = alignment.ref, alignment.hyp, -1
    while 0 <= (at := ref.kinds.find(NEGATION, at + 1)) < len(ref.keys) - 1:
        other = facing(alignment.steps, at, at + 1)[0]
        if ref.keys[at : at + 2] == hyp.keys[other : other + 2] and (
            (ref.breaks[at] in UNBROKEN) != (hyp.breaks[other] in UNBROKEN)
        ):
            yield at, other


class Pauses(Detector):
    @staticmethod
    def concerns(pair: Pair) -> object:
        return pair.moved_pauses

    def detect(self) -> None:
        for at, other in self.pair.moved_pauses:
            sides = [(self.ref, at), (self.hyp, other)]
            parted, joined = sides[::-1] if self.ref.runs_on(at) else sides
            is_open = self.ref.is_open(at, at + 2) and self.hyp.is_open(other, other + 2)
            if is_open and _denies_care(*joined) and _stands_apart(*parted):
                said, heard = self.ref.quote(at, at + 2), self.hyp.quote(other, other + 2)
                places = (at, at + 2), (other, other + 2)
                self.report("negation.repunctuated", *places, said=said, heard=heard)


def _denies_care(side: Side, at: int) -> bool:
    """Text without punctuation says nothing either way."""
    if side.clauses.is_unpunctuated(at):
        return False
    if side.is_a("no", at):
        term = at + 1 + (side.is_a("certainty", at + 1) or side.is_a("after no", at + 1))
        return any(one.start == term for one in side.terms_in(term, term + 1))
    return side.is_a("order", at + 1)


def _stands_apart(side: Side, at: int) -> bool:
    """After any negation but `no`, a comma is only a hesitation."""
    return side.clauses.ends_sentence(at) or side.is_a("no", at)
