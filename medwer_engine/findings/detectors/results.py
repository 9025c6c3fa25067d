"""A drug loses its allergy, or a test its result."""

from medwer_engine.findings.detectors.base import WordDetector
from medwer_engine.findings.pair import Side
from medwer_engine.tokens.kinds import LINK, NEGATION, NUMBER, SCHEDULE

_REACH = 4


class Allergies(WordDetector):
    """`allergic to penicillin` and `on penicillin`."""

    role, rule = "allergic", "term.allergy"

    def reason(self, side: Side, at: int) -> dict[str, str] | None:
        other, (start, stop) = self.pair.other(side), side.facing(at, at + 1)
        drugs = [term for term in side.terms_in(at - 1, at + 3) if term.entry.type == "drug"]
        if not drugs or side.is_wrong(*drugs[0][:2]):
            return None
        if not self.cues["allergic"].isdisjoint(other.near(start, stop, _REACH)):
            return None
        instead = other.wrong_in(max(0, start - 1), stop + 2)
        is_treated = not self.cues["being treated"].isdisjoint(instead)
        return {"drug": drugs[0].entry.term} if is_treated else None


class Results(WordDetector):
    """A test keeps its name and loses its result: MRSA+, `ER negative`."""

    role, rule = "result sign", "term.result"

    def reason(self, side: Side, at: int) -> dict[str, str] | None:
        result = self.pair.language.names[self.role][side.stems[at]]
        return {"result": result} if self._counts(side, at) else None

    def _counts(self, side: Side, at: int) -> bool:
        other, names = self.pair.other(side), self.pair.language.names["result sign"]
        start, stop = side.facing(at, at + 1)
        for n in other.spoken(start - 2, stop + 2):
            is_denial = other.kinds[n] == NEGATION and names[side.stems[at]] == "negative"
            if other.wrong[n] and (is_denial or names.get(other.stems[n]) == names[side.stems[at]]):
                return False
        if side.runs_on(at) and side.kinds[at + 1] in NUMBER + SCHEDULE:
            return False  # The sign of a number.
        if side.tokens.words[at].isalpha():
            return side is self.ref or bool(side.terms_in(at - 2, at + 3))
        is_grade = side.kinds[at - 1] == NUMBER and not side.terms_in(at - 1, at)  # 2+, not HER2+
        has_name = at > 0 and not side.wrong[at - 1] and not is_grade
        if has_name and side.stems[at] == "-" and not side.is_a("signed", at - 1):
            # After any other word, a recogniser's dash is more often speech broken off.
            has_name = side is self.ref and (
                side.is_content(at - 1) or side.follows("lettered", at - 1)
            )
        # A plus may be `and`.
        is_and = not self.cues["list"].isdisjoint(other.stems[start:stop])
        return has_name and side.kinds[at] == LINK and not is_and
