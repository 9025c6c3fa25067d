"""What reviewers made of the findings, and how far they agree."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import combinations
from typing import Any

from medwer_engine.evaluation.columns import Mask, SystemScores, coverage
from medwer_engine.review import VERDICTS, Mark, Standing
from medwer_engine.review.sample import strata, verdicts


@dataclass(frozen=True)
class Agreement:
    """How far the reviewers `a` and `b` agree."""

    a: str
    b: str
    findings: int
    """The distinct errors that both judged."""
    agreed: int
    kappa: float | None
    """Cohen's. None if chance alone would have them agree on all, as when they share no error."""


def agreement(standing: Standing, mask: Mask | None = None) -> list[Agreement]:
    """The agreement of each two reviewers, on the errors in the rows of `mask`."""
    names: set[str] = set()
    tables: defaultdict[tuple[str, str], Counter[tuple[str, str]]] = defaultdict(Counter)
    for row, errors in list(standing.errors.items()):
        for mark in errors.values() if mask is None or mask[row] else ():
            names.update(mark.verdicts)
            for a, b in combinations(sorted(mark.verdicts), 2):
                tables[a, b][mark.verdicts[a], mark.verdicts[b]] += 1
    return [_agreement(a, b, tables[a, b]) for a, b in combinations(sorted(names), 2)]


def reviewers(standing: Standing, mask: Mask | None) -> Counter[str]:
    """How many distinct errors each person has judged in the chosen rows."""
    chosen = (own for row, own in list(standing.errors.items()) if mask is None or mask[row])
    return Counter(name for own in chosen for mark in own.values() for name in mark.verdicts)


def unsampled(standing: Standing, system: int, mask: Mask | None) -> list[str]:
    """The severities at which a system still lacks a judged sample of the chosen rows."""
    lacking = []
    for stratum in strata(standing, system):
        kept = [n for n, own in enumerate(stratum.members) if mask is None or mask[own.row]]
        if kept and "unreviewed" in verdicts(standing, stratum)[: kept[0] + 1]:
            lacking.append(stratum.severity)
    return lacking


def review_counts(
    scores: SystemScores, marks: dict[int, Mark], mask: Mask | None
) -> dict[str, Any]:
    """Rows by their mark, and findings by their verdict."""
    chosen = [mark for row, mark in list(marks.items()) if mask is None or mask[row]]
    given = Counter(mark.counted_verdict for mark in chosen)
    return {
        "flagged": sum(mark.flagged for mark in chosen),
        **{verdict: given[verdict] for verdict in VERDICTS},
        "noted": sum(bool(mark.note) for mark in chosen),
        "stale": sum(mark.stale for mark in chosen),
        "findings": findings_by_verdict(scores, mask),
    }


def findings_by_verdict(scores: SystemScores, mask: Mask | None) -> dict[str, int] | None:
    """Of the critical and major ones. None if no row was checked."""
    if coverage([scores], mask).is_blind:
        return None
    return {name: scores.total(f"judged:{name}", mask) for name in (*VERDICTS, "unreviewed")}


def _agreement(a: str, b: str, table: Counter[tuple[str, str]]) -> Agreement:
    total = table.total()
    agreed = sum(table[verdict, verdict] for verdict in VERDICTS)
    first, second = (Counter(pair[side] for pair in table.elements()) for side in (0, 1))
    chance = sum(first[verdict] * second[verdict] for verdict in VERDICTS)
    kappa = (agreed * total - chance) / (total**2 - chance) if total**2 > chance else None
    return Agreement(a, b, total, agreed, kappa)
