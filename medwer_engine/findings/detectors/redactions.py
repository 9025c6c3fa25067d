"""Words that the recogniser withheld, which are not known to be wrong."""

from medwer_engine.findings.detectors import Detector
from medwer_engine.findings.detectors.answers import is_answer
from medwer_engine.findings.pair import Pair, Side, overlapping
from medwer_engine.tokens.kinds import FREE, NEGATION, REDACTED, TAG

_LONGEST_ENTITY = 12
"""Words that one mark such as [ADDRESS] may stand for."""


class Redactions(Detector):
    """Explains the words that are gone at a mark, unless more is gone than it could hide."""

    @staticmethod
    def concerns(pair: Pair) -> object:
        return TAG in pair.hyp.kinds and REDACTED in pair.hyp.tokens.keys

    def detect(self) -> None:
        ref = self.ref
        for start, stop, first, last in self.pair.edits:
            marks = self._marks(first, last)
            if not marks or _turns_sense(ref, start, stop) or _turns_sense(self.hyp, first, last):
                continue
            said = ref.spoken(start, stop)
            gone = [at for at in said if not self.hyp.spoken(*ref.facing(at, at + 1))]
            for at in self._hidden(gone, marks):
                ref.explained[at] = 1
                self.pair.withheld.add(at)

    def _hidden(self, gone: list[int], marks: list[str]) -> list[int]:
        """Each mark hides one term or quantity at most, and nothing around a drug."""
        room = sum(1 if mark.startswith("#") else _LONGEST_ENTITY for mark in marks)
        if not 0 < len(gone) <= room:
            return []
        ref, stretch = self.ref, (gone[0], gone[-1] + 1)
        items = [term[:2] for term in ref.terms_in(*stretch)]
        items += [each[:2] for each in ref.amounts_in(*stretch) if each.unit or each.form]
        items += [each[:2] for each in overlapping(ref.schedules, *stretch)]
        if len(items) > len(marks):
            return []
        others = [at for at in gone if not any(start <= at < stop for start, stop in items)]
        is_spent = len(items) == len(marks) and ref.has_term("drug", *stretch)
        return [] if is_spent and others else gone

    def _marks(self, first: int, last: int) -> list[str]:
        """The marks in a range of the hypothesis, or parted from it only by fillers."""
        hyp = self.hyp
        while first and hyp.kinds[first - 1] in FREE:
            first -= 1
        while last < len(hyp.kinds) and hyp.kinds[last] in FREE:
            last += 1
        return [hyp.written(at) for at in range(first, last) if hyp.tokens.keys[at] == REDACTED]


def _turns_sense(side: Side, start: int, stop: int) -> bool:
    """Whether a range holds a negation, an answer, a side or an order, which no mark excuses."""
    return any(
        side.kinds[at] == NEGATION
        or is_answer(side, at)
        or side.is_a("side", at)
        or side.is_a("order", at)
        for at in range(start, stop)
    )
