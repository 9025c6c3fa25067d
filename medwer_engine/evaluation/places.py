"""The places of a draft: where the systems' readings differ enough that someone must listen."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from medwer_engine.corpus.corpus import Corpus
from medwer_engine.evaluation.batch import FindingEvent
from medwer_engine.evaluation.columns import SystemScores
from medwer_engine.findings import SERIOUS
from medwer_engine.support.notices import Bearing, Notice
from medwer_engine.support.spans import Span

_WORD = re.compile(r"\w")
_LONGEST_OPENING = 80
_MOST = 0.6
_FEWEST_TO_BLAME = 20


class DraftPlace(NamedTuple):
    """A span of the draft as it was voted, with the gravest finding there."""

    row: int
    span: Span
    severity: str
    rule: str
    systems: frozenset[int]
    """Those whose findings make it a place."""


def find_places(corpus: Corpus, scores: Sequence[SystemScores]) -> list[DraftPlace]:
    """The voters' serious findings against the draft, joined where they touch. Gravest first."""
    if corpus.draft is None:
        return []
    refs, voters = corpus.refs, corpus.draft.voters([system.name for system in corpus.systems])
    by_row: defaultdict[int, list[DraftPlace]] = defaultdict(list)
    # What an exported draft had settled stays a place, even if no finding is left there.
    for row, spans in corpus.draft.settled.items():
        by_row[row] += [DraftPlace(row, span, "major", "", frozenset()) for span in spans]
    for system in voters:
        events = scores[system].findings
        for at in np.flatnonzero(events.where(_needs_listening)).tolist():
            event, row = events.label(at), int(events.rows[at])
            severity = "critical" if event.severity == "critical" else "major"
            span = events.site(at)[1:3]
            # With two voters, the other may have made the passage up, so all of it is in doubt.
            if event.kind == "dropped" and len(voters) > 2:
                span = _opening(refs[row], span)
            by_row[row].append(DraftPlace(row, span, severity, event.rule, frozenset([system])))
    places: list[DraftPlace] = []
    for row in sorted(by_row):
        for place in sorted(by_row[row], key=lambda place: place[:4]):
            before = places[-1].span[1] if places and places[-1].row == row else None
            if before is not None and not _WORD.search(refs[row], before, place.span[0]):
                place = _joined(places.pop(), place)
            places.append(place)
    return sorted(places, key=lambda place: place.severity != "critical")


def _needs_listening(finding: FindingEvent) -> bool:
    # A term that only one system heard is unrated, but it may be the draft that lost it.
    return finding.severity in SERIOUS or finding.rule == "other.term_heard"


def _opening(ref: str, span: Span) -> Span:
    """A lost passage's start stands for it. The whole would hide the places within it."""
    start, end = span
    cut = ref.rfind(" ", start, start + _LONGEST_OPENING)
    return (start, cut) if end - start > _LONGEST_OPENING and cut > start else span


def _joined(first: DraftPlace, second: DraftPlace) -> DraftPlace:
    graver = second if second.severity == "critical" != first.severity else first
    start, end = first.span
    span = start, max(end, second.span[1]) if second.span[0] < second.span[1] else end
    return graver._replace(span=span, systems=first.systems | second.systems)


def outlier_notices(
    places: Sequence[DraftPlace], names: Sequence[str], voters: int
) -> list[Notice]:
    """Names a system that alone makes most of the places, if two voters would be left."""
    alone = Counter(min(place.systems) for place in places if len(place.systems) == 1)
    return [
        Notice(
            f"{names[system]} alone causes {count:,} of the {len(places):,} places. To score it "
            f"without giving it a vote, add --leave-out {names[system]}.",
            Bearing.ANSWER,
        )
        for system, count in alone.most_common(1)
        if voters > 2 and count >= max(_FEWEST_TO_BLAME, _MOST * len(places))
    ]
