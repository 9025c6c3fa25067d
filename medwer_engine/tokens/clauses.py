"""Where clauses, sentences and questions begin and end, by a text's punctuation."""

from itertools import pairwise

from medwer_engine.support.spans import Range
from medwer_engine.tokens.kinds import CLAUSE, QUESTION, SENTENCE, TURN, UNBROKEN

_ENDS = SENTENCE + QUESTION + TURN
_LONGEST_QUESTION = 12
_PUNCTUATION_REACH = 40


class Clauses:
    """Over `breaks`: one character a token, for what follows it."""

    __slots__ = ("breaks",)

    def __init__(self, breaks: str) -> None:
        self.breaks = breaks

    def runs_on(self, at: int) -> bool:
        """Whether another token follows this one with no punctuation between."""
        return 0 <= at < len(self.breaks) - 1 and self.breaks[at] in UNBROKEN

    def pauses(self, at: int) -> bool:
        """Whether a comma or the like follows this token."""
        return self.breaks[at] == CLAUSE

    def ends_sentence(self, at: int) -> bool:
        """Whether a sentence, a question or a turn ends with this token."""
        return self.breaks[at] in _ENDS

    def ends_question(self, at: int) -> bool:
        """Whether a question ends with this token. Without punctuation, any turn may be one."""
        return self.breaks[at] in (QUESTION, TURN)

    def ends_statement(self, at: int) -> bool:
        """At a full stop, or at the end of a text that has none."""
        return not self.runs_on(at) and self.breaks[at] not in (CLAUSE, QUESTION)

    def has_question(self, start: int, stop: int) -> bool:
        """Whether a question ends within this range."""
        return any(map(self.ends_question, range(start, stop)))

    def is_asked(self, at: int, reach: int) -> bool:
        """Whether the sentence that holds this token soon ends in a question mark."""
        return (
            QUESTION in self.breaks[at : at + reach].replace(TURN, SENTENCE).partition(SENTENCE)[0]
        )

    def question_before(self, at: int, reach: int) -> Range | None:
        """The question that ends shortly before this token."""
        asked = max(self.breaks.rfind(end, max(0, at - reach), at) for end in (QUESTION, TURN))
        if asked < 0:
            return None
        floor = max(0, asked - _LONGEST_QUESTION)
        before = max(floor - 1, *(self.breaks.rfind(end, floor, asked) for end in _ENDS))
        return before + 1, asked + 1

    def sentences(self, start: int, stop: int) -> list[Range]:
        """A range, cut where its sentences end."""
        cuts = [at + 1 for at in range(start, stop - 1) if self.ends_sentence(at)]
        return list(pairwise([start, *cuts, stop]))

    def is_unpunctuated(self, at: int) -> bool:
        """Whether no punctuation stands anywhere near this token."""
        around = self.breaks[max(0, at - _PUNCTUATION_REACH) : at + _PUNCTUATION_REACH]
        return not around.strip(UNBROKEN + TURN)
