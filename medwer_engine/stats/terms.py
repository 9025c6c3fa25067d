"""What became of each term, and which words are confused most."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from medwer_engine.evaluation.batch import Confusion, ProtocolTermEvent, TermEvent
from medwer_engine.evaluation.columns import Mask, SystemScores


@dataclass
class TermTally:
    """One term, or one type of term, in one system's output."""

    term: str
    type: str
    said: int = 0
    missed: int = 0
    invented: int = 0
    recall: float | None = None
    heard_as: dict[str, int] = field(default_factory=dict)
    """What stood in its place, commonest first. The empty string is nothing at all."""

    def add(self, event: TermEvent, count: int, is_of_draft: bool) -> None:
        if event.status == "invented":
            self.invented += count
            return
        self.said += count
        if event.is_miss:
            self.missed += count
        self.recall = None if is_of_draft else (self.said - self.missed) / self.said


@dataclass(frozen=True)
class TermRow:
    term: str
    type: str
    systems: list[TermTally]


@dataclass(frozen=True)
class ConfusionTally:
    said: str
    heard: str
    count: int


def term_tallies(
    scores: SystemScores, kind: type[Any], mask: Mask | None = None
) -> list[TermTally]:
    """Of the terms whose events are of this `kind`, the most missed first."""
    tallies: dict[str, TermTally] = {}
    for event, count in sorted(
        scores.events(kind).tally(mask), key=lambda item: (-item[1], item[0])
    ):
        tally = tallies.setdefault(event.term, TermTally(event.term, event.type))
        tally.add(event, count, scores.is_of_draft)
        if event.is_miss:
            tally.heard_as[event.heard] = tally.heard_as.get(event.heard, 0) + count
    return sorted(tallies.values(), key=lambda t: (-t.missed, -t.invented, -t.said, t.term))


def type_tallies(scores: SystemScores, mask: Mask | None = None) -> dict[str, TermTally]:
    """One tally for each type of term, drugs first."""
    tallies: dict[str, TermTally] = {}
    for event, count in scores.terms.tally(mask):
        tallies.setdefault(event.type, TermTally("", event.type)).add(
            event, count, scores.is_of_draft
        )
    return dict(sorted(tallies.items(), key=lambda item: (item[0] != "drug", item[0])))


def term_grid(
    systems: Sequence[SystemScores], mask: Mask | None = None, protocol: bool = False
) -> list[TermRow]:
    """Every term by every system, from the lexicon or from the protocol's list."""
    columns = [
        {
            tally.term: tally
            for tally in term_tallies(s, ProtocolTermEvent if protocol else TermEvent, mask)
        }
        for s in systems
    ]
    types = {term: tally.type for column in columns for term, tally in column.items()}
    rows = [
        TermRow(term, kind, [column.get(term) or TermTally(term, kind) for column in columns])
        for term, kind in types.items()
    ]
    return sorted(rows, key=lambda row: (-sum(tally.missed for tally in row.systems), row.term))


def confusions(
    scores: SystemScores, mask: Mask | None = None, most: int | None = None
) -> list[ConfusionTally]:
    """Substitutions of up to three words, commonest first."""
    counts = Counter(dict(scores.events(Confusion).tally(mask)))
    return [ConfusionTally(*confusion, count) for confusion, count in counts.most_common(most)]
