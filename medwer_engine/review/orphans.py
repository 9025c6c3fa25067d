"""Judgements that no longer meet a row or a finding."""

from collections.abc import Sequence
from typing import NamedTuple

from medwer_engine.review.format1 import DERIVED, is_on_finding
from medwer_engine.review.judgement import Judgement
from medwer_engine.review.log import Log
from medwer_engine.review.settling import in_force
from medwer_engine.review.standing import Standing
from medwer_engine.support.notices import Bearing, Notice
from medwer_engine.support.wording import counted

_NOT_OPEN = "its system is not open"


class Orphan(NamedTuple):
    id: str
    system: str
    on: str
    deed: str
    value: str
    reviewer: str
    time: str | None
    why: str


def orphans(log: Log, standing: Standing) -> list[Orphan]:
    """Oldest first."""
    by_spot: dict[tuple[str, str], list[Judgement]] = {}
    for one in list(log.rowless.values()):
        by_spot.setdefault(one.spot[:2], []).append(one)
    found = [
        (one, one.spot.id, "its row is not here")
        for judgements in by_spot.values()
        for one in in_force(judgements)
        if one.value and one.old_key != DERIVED
    ]
    ids = standing.evaluation.corpus.ids
    for row, unmet in list(standing.unmet.items()):
        found += [(one, ids[row], _why(log, one)) for one in unmet]
    return [
        Orphan(
            *(name, one.source.system, _subject(one), one.deed, one.value.strip()),
            *(one.reviewer, one.time or None, why),
        )
        for one, name, why in sorted(found, key=lambda item: item[0].order)
    ]


def orphan_notices(found: Sequence[Orphan], remedy: str = "export --orphaned") -> list[Notice]:
    if not found:
        return []
    elsewhere = sum(one.why == _NOT_OPEN for one in found)
    aside = f" ({elsewhere:,} on systems that are not open)" * bool(elsewhere)
    meet, them = ("meets", "it") if len(found) == 1 else ("meet", "them")
    lost = f"{counted(len(found), 'judgement')} no longer {meet} a row or a finding"
    return [Notice(f"{lost}{aside}; {remedy} lists {them}.", Bearing.SCOPE)]


def _subject(judgement: Judgement) -> str:
    if judgement.deed == "correction":
        return "reference"
    return "finding" if judgement.anchor or is_on_finding(judgement) else "row"


def _why(log: Log, judgement: Judgement) -> str:
    if judgement.deed == "correction":
        return "its words are not in the reference"
    kinship = log.rows.sources.kinship(judgement.source)
    return "its finding is not raised" if kinship.named or kinship.alike else _NOT_OPEN
