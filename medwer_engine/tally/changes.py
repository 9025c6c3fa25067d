"""What one system fixed and broke, compared with another."""

from collections import Counter
from dataclasses import dataclass

from medwer_engine.evaluation.columns import Mask, SystemScores
from medwer_engine.evaluation.evaluation import Evaluation

OUTCOMES = {
    "fixed": "had errors, and now has none",
    "better": "has fewer errors, but still some",
    "worse": "had errors, and now has more",
    "broken": "had no error, and now has some",
}


@dataclass(frozen=True)
class TermChange:
    term: str
    type: str
    fixed: int
    broken: int


@dataclass(frozen=True)
class Changes:
    before: str
    after: str
    utterances: dict[str, int]
    """By outcome."""
    terms: list[TermChange]


def outcomes(before: SystemScores, after: SystemScores) -> dict[str, Mask]:
    """Judged by each utterance's semantic errors."""
    old, new = before["sem_errors"], after["sem_errors"]
    return {
        "fixed": (old > 0) & (new == 0),
        "better": (new < old) & (new > 0),
        "worse": (new > old) & (old > 0),
        "broken": (old == 0) & (new > 0),
    }


def changes(evaluation: Evaluation, before: int, after: int, mask: Mask | None = None) -> Changes:
    old, new = evaluation.scores[before], evaluation.scores[after]
    old_misses, new_misses = _misses(old, mask), _misses(new, mask)
    fixed, broken = (
        Counter(term for term, _ in misses.elements())
        for misses in (old_misses - new_misses, new_misses - old_misses)
    )
    terms = [TermChange(*term, fixed[term], broken[term]) for term in fixed | broken]
    return Changes(
        evaluation.names[before],
        evaluation.names[after],
        {
            name: int((rows if mask is None else rows & mask).sum())
            for name, rows in outcomes(old, new).items()
        },
        sorted(terms, key=lambda change: (-change.fixed - change.broken, change.term)),
    )


def _misses(scores: SystemScores, mask: Mask | None) -> Counter[tuple[tuple[str, str], int]]:
    events = scores.terms
    chosen = events.where(lambda event: event.is_miss)
    if mask is not None:
        chosen &= mask[events.rows]
    places = zip(events.codes[chosen].tolist(), events.rows[chosen].tolist(), strict=True)
    return Counter((events.labels[code][:2], row) for code, row in places)
