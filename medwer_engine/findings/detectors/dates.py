"""One date or time in two forms, which is no change of number."""

from medwer_engine.findings.detectors.base import Detector
from medwer_engine.findings.pair import Pair, Side
from medwer_engine.tokens.kinds import NUMBER
from medwer_engine.tokens.moments import Date, Time

_REACH = 8


class Dates(Detector):
    @staticmethod
    def concerns(pair: Pair) -> object:
        return NUMBER in pair.ref.wrong_kinds and NUMBER in pair.hyp.wrong_kinds

    def detect(self) -> None:
        for start, stop, first, last in self.pair.edits:
            for said in _wrong_moments(self.ref, start, stop):
                for heard in _wrong_moments(self.hyp, first, last):
                    ref, hyp = (said.start, said.stop), (heard.start, heard.stop)
                    if said.is_same(heard) and self.ref.is_open(*ref) and self.hyp.is_open(*hyp):
                        form = "date" if isinstance(said, Date) else "time"
                        self.report(f"number.same_{form}", ref, hyp)


def _wrong_moments(side: Side, start: int, stop: int) -> list[Date | Time]:
    if NUMBER not in side.kinds[start:stop] or stop - start > 2 * _REACH:
        return []
    moments = side.tokens.moments(max(0, start - _REACH), stop + _REACH)
    return [one for one in moments if one.start < stop and start < one.stop]
