"""What the reference's own marks of doubt do to a finding."""

from medwer_engine.support.spans import Range
from medwer_engine.tokens.kinds import FREE, SURE_AGAIN, UNHEARD, UNSURE
from medwer_engine.tokens.text import Tokens

MOST_UNJUDGED = 8
"""Words that one unintelligible mark may stand for."""
_LONGEST_DOUBT = 60


def unheard_marks(ref: Tokens, start: int, stop: int) -> int:
    """How many unintelligible marks lie in a range, or are parted from it only by fillers."""
    kinds = ref.kinds
    while start and kinds[start - 1] in FREE:
        start -= 1
    while stop < len(kinds) and kinds[stop] in FREE:
        stop += 1
    return ref.keys[start:stop].count(UNHEARD)


def is_unsure(ref: Tokens, at: Range) -> bool:
    """Whether the transcriber doubted most of these words, or the place where there are none."""
    start, stop = at
    doubted = spoken = 0
    inside = False
    for n in range(max(0, start - _LONGEST_DOUBT), stop):
        if ref.keys[n] in (UNSURE, SURE_AGAIN):
            inside = ref.keys[n] == UNSURE
        elif n >= start and ref.kinds[n] not in FREE:
            spoken, doubted = spoken + 1, doubted + inside
    return 2 * doubted >= spoken if spoken else inside
