"""A random sample of the findings that needs no stored state: the first few of each stratum."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from medwer_engine.evaluation.columns import JUDGED, Mask
from medwer_engine.findings import SEVERITIES
from medwer_engine.review.anchors import digest
from medwer_engine.review.state import Standing

USUAL_SIZE = 150
"""About an hour's work."""
SPREADS = {"critical": 0.5, "major": 0.5, "unrated": 0.3, "minor": 0.2}
"""By severity, how much verdicts are expected to vary. This only shares out a sample."""
_GONE = -1


class Member(NamedTuple):
    """A finding in its stratum."""

    order: str
    """A hash of its key, so all systems have an error at about the same depth."""
    row: int
    occurrence: int
    """Among the system's findings as they are shown. Negative if a correction has ended it."""
    as_read: int
    """Among its findings against the references without their corrections."""


class Stratum(NamedTuple):
    """One system's findings of one severity, in their fixed order."""

    system: int
    severity: str
    members: list[Member]


def order_of(key: str) -> str:
    """Where an error comes in any stratum, or in a blind sheet."""
    return digest(["sample", key])


def strata(standing: Standing, system: int) -> list[Stratum]:
    """Those that have any finding. Corrections do not change them, or they would bias the rest."""
    if system not in standing.strata:
        as_read, own = standing.without_corrections(system)
        events, found = as_read.evaluation.scores[own].findings, dict[int, list[Member]]()
        for row in np.unique(events.rows).tolist():
            now = standing.evaluation.scores[system].findings.in_row(row)
            shown = [_GONE if at is None else now[at] for at in standing.successors(system, row)]
            for rank, occurrence in enumerate(events.in_row(row)):
                member = Member(order_of(as_read.key(own, row, rank)), row, shown[rank], occurrence)
                found.setdefault(int(events.severities[occurrence]), []).append(member)
        standing.strata[system] = [
            Stratum(system, SEVERITIES[severity], sorted(found[severity]))
            for severity in sorted(found)
        ]
    return list(standing.strata[system])


def verdicts(standing: Standing, stratum: Stratum) -> list[str]:
    """Each member's, as one of `JUDGED`. If a correction ended it, the reference was wrong."""
    shown = standing.evaluation.scores[stratum.system].verdicts.tolist()
    as_read, own = standing.without_corrections(stratum.system)
    earlier = as_read.evaluation.scores[own].verdicts.tolist()
    return [
        "reference_wrong" if at == _GONE else JUDGED[shown[at] or earlier[read]]
        for _, _, at, read in stratum.members
    ]


class Sample:
    """The first `size` distinct errors of one fixed sequence, so a larger one holds a smaller."""

    def __init__(self, standing: Standing, size: int = USUAL_SIZE) -> None:
        systems = range(len(standing.evaluation.names))
        self._standing = standing
        self._strata = [stratum for system in systems for stratum in strata(standing, system)]
        self.places = places_in_sheet(self._strata, set(islice(drawn(self._strata), size)))
        """By each error's `order`, how far down the sheet it comes."""

    def findings(self, system: int) -> dict[int, float]:
        """A system's findings in the sample, each with its place."""
        return {
            member.occurrence: self.places[member.order]
            for stratum in self._strata
            if stratum.system == system
            for member in stratum.members
            if member.order in self.places and member.occurrence != _GONE
        }

    def mask(self, system: int) -> Mask:
        """Which of a system's findings are in the sample."""
        chosen = np.zeros(len(self._standing.evaluation.scores[system].findings.rows), bool)
        chosen[list(self.findings(system))] = True
        return chosen


def drawn(every: Sequence[Stratum]) -> Iterator[str]:
    """Every other error is critical, while they last. The rest go where they cut variance most."""
    taken: set[str] = set()
    depths = [0] * len(every)
    critical = {
        member.order for own in every if own.severity == "critical" for member in own.members
    }
    critical_taken = 0
    # Each system's error counts as a share of its total, or the worst would take the whole sample.
    totals = Counter[int]()
    for system, severity, members in every:
        totals[system] += round(100 * len(members) * SPREADS[severity])

    def gain(number: int) -> tuple[bool, bool, float, str]:
        (system, severity, members), depth = every[number], depths[number]
        is_due = 2 * (critical_taken + 1) <= len(taken) + 1
        spread = len(members) * SPREADS[severity] / totals[system]
        variance = spread**2 / max(1, depth * (depth + 1))
        # The last part settles a tie, whatever the order of the systems.
        return (severity == "critical") == is_due, not depth, variance, members[depth].order

    while left := [n for n, own in enumerate(every) if depths[n] < len(own.members)]:
        number = max(left, key=gain)
        taken.add(order := every[number].members[depths[number]].order)
        critical_taken += order in critical
        for n in left:
            while depths[n] < len(every[n].members) and every[n].members[depths[n]].order in taken:
                depths[n] += 1
        yield order


def places_in_sheet(every: Sequence[Stratum], chosen: set[str]) -> dict[str, float]:
    """Each stratum is spread evenly from 0 to 1, so a sheet's top half is a sample as well."""
    places: dict[str, float] = {}
    for stratum in every:
        run = next((n for n, own in enumerate(stratum.members) if own.order not in chosen), None)
        for depth, member in enumerate(members := stratum.members[:run]):
            jitter = int(digest([member.order]), 16) / 16**10
            # A stratum's first comes in the top half, even if it has no second.
            place = (depth + jitter) / max(len(members), 1 if depth else 3)
            places[member.order] = min(places.get(member.order, 1), place)
    return places
