"""A word that says how much, though no number: `half the dose`, `a few weeks`."""

from medwer_engine.findings.detectors.base import WordDetector
from medwer_engine.findings.pair import Side
from medwer_engine.tokens.kinds import NUMBER


class Shares(WordDetector):
    role, rule = "share", "number.share"

    def reason(self, side: Side, at: int) -> dict[str, str] | None:
        whole = at + 1
        while side.runs_on(whole - 1) and side.is_a("after a share", whole):
            whole += 1
        if not side.runs_on(whole - 1):
            return None
        other, (start, stop) = self.pair.other(side), side.facing(at, whole + 1)
        near = other.spoken(start - 1, stop + 1)
        if any(other.is_a("share", n) or other.kinds[n] == NUMBER for n in near):
            return None
        kept = [n for n in near if other.stems[n] == side.stems[whole]]
        if kept and (_is_taken(side, whole) or _is_one_period(other, kept[0])):
            return {"words": side.quote(at, whole + 1)}
        return None


def _is_taken(side: Side, at: int) -> bool:
    measure = side.tokens.language.vocabulary.measures.get(side.tokens.keys[at])
    return bool(measure and measure.is_form) or side.is_a("dose", at)


def _is_one_period(side: Side, at: int) -> bool:
    """`a week` misleads where a bare `weeks` is only vaguer."""
    is_period = side.tokens.keys[at] in side.tokens.language.vocabulary.period_words
    return is_period and side.follows("article", at) and not side.is_a("moment", at)
