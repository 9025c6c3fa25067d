"""What one system fixed and broke, compared with another."""

from collections import Counter
from dataclasses import dataclass

from medwer_engine.evaluation.columns import Mask, SystemScores, coverage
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
    terms: list[TermChange] | None
    """In the rows that were checked for both systems. None if there is no such row."""
    unchecked: int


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
    checked = old.checked & new.checked
    if mask is not None:
        checked &= mask
    old_misses, new_misses = _misses(old, checked), _misses(new, checked)
    unchecked, is_blind = coverage([old, new], mask)
    fixed, broken = (
        Counter(term for term, _ in misses.elements())
        for misses in (old_misses - new_misses, new_misses - old_misses)
    )
    terms = [TermChange(*term, fixed[term], broken[term]) for term in fixed | broken]
    terms.sort(key=lambda change: (-change.fixed - change.broken, change.term))
    return Changes(
        evaluation.names[before],
        evaluation.names[after],
        {
            name: int((rows if mask is None else rows & mask).sum())
            for name, rows in outcomes(old, new).items()
        },
        None if is_blind else terms,
        unchecked,
    )


def _misses(scores: SystemScores, mask: Mask) -> Counter[tuple[tuple[str, str], int]]:
    events = scores.terms
    chosen = events.where(lambda event: event.is_miss) & mask[events.rows]
    places = zip(events.codes[chosen].tolist(), events.rows[chosen].tolist(), strict=True)
    return Counter((events.labels[code][:2], row) for code, row in places)
