"""The things that can happen in a pair any number of times, and how each is read from it."""

from collections.abc import Callable, Sequence
from math import nan
from typing import Any, NamedTuple

from medwer_engine.evaluation.counts import ScoredPair
from medwer_engine.findings.finding import Finding, Particulars
from medwer_engine.support.spans import MISSES, TermStatus

Occurrence = tuple[Any, ...]
"""A row, the fields of a label, and any details."""

_REPLACING = ("near", "substitute")
_LONGEST_CONFUSION = 3
_LONGEST_EXCERPT = 160


class TermEvent(NamedTuple):
    term: str
    type: str
    status: TermStatus
    heard: str

    @property
    def is_miss(self) -> bool:
        return self.status in MISSES


class ProtocolTermEvent(TermEvent):
    """Of an entry in the protocol's list, not in the lexicon."""

    __slots__ = ()


class FindingEvent(NamedTuple):
    kind: str
    severity: str
    rule: str
    ref: str
    hyp: str
    why: str
    disputed: bool
    """Most systems agree with this one here, so the reference may be what is wrong."""
    weight: int
    words: int | None
    particulars: Particulars

    def record(self) -> dict[str, Any]:
        return dict(zip(self._fields[:-1], self, strict=False))


class Site(NamedTuple):
    """Where a finding stands. It is kept apart, so that findings alike still share a label."""

    rank: int
    """Its place among its pair's findings."""
    ref_start: int
    ref_end: int
    hyp_start: int
    hyp_end: int


class Confusion(NamedTuple):
    said: str
    heard: str


class Forgiveness(NamedTuple):
    rule: str


class KeywordEvent(NamedTuple):
    category: str
    keywords: int
    errors: int


class LanguageEvent(NamedTuple):
    """One for each pair that was checked."""

    code: str


def excerpt(text: str) -> str:
    return text if len(text) <= _LONGEST_EXCERPT else text[:_LONGEST_EXCERPT] + "…"


def _terms(batch: Sequence[ScoredPair]) -> list[Occurrence]:
    return [(row, term[:4]) for row, one in enumerate(batch) for term in one.pair.mentions]


def _protocol_terms(batch: Sequence[ScoredPair]) -> list[Occurrence]:
    return [
        (row, outcome)
        for row, one in enumerate(batch)
        if one.treatment != "skipped"
        for outcome in one.pair.protocol.outcomes()
    ]


def _findings(batch: Sequence[ScoredPair]) -> list[Occurrence]:
    """Each with the numbers of its `Site`, its speaker and its confidence."""
    return [
        (
            row,
            _finding_event(finding, one.disputed[rank]),
            (rank, *finding.ref_span, *finding.hyp_span),
            finding.speaker,
            nan if finding.confidence is None else finding.confidence,
        )
        for row, one in enumerate(batch)
        for rank, finding in enumerate(one.pair.findings)
    ]


def _finding_event(finding: Finding, disputed: bool) -> tuple[Any, ...]:
    return (
        *(finding.kind, finding.severity, finding.rule, excerpt(finding.ref), excerpt(finding.hyp)),
        *(finding.why, disputed, finding.weight, finding.words, finding.particulars),
    )


def _confusions(batch: Sequence[ScoredPair]) -> list[Occurrence]:
    return [
        (row, (excerpt(own.ref.phrase(start, stop)), excerpt(own.hyp.phrase(first, last))))
        for row, own in enumerate([one.pair.semantic for one in batch])
        for kind, start, stop, first, last, _, _, _ in own.steps
        if kind in _REPLACING and max(stop - start, last - first) <= _LONGEST_CONFUSION
    ]


def _forgiven(batch: Sequence[ScoredPair]) -> list[Occurrence]:
    return [
        (row, (step.rule,))
        for row, one in enumerate(batch)
        for step in one.pair.semantic.steps
        if step.rule
    ]


def _keywords(batch: Sequence[ScoredPair]) -> list[Occurrence]:
    return [
        (row, (category, keywords, errors))
        for row, one in enumerate(batch)
        for category, (errors, keywords) in one.pair.keywords.by_category.items()
    ]


def _languages(batch: Sequence[ScoredPair]) -> list[Occurrence]:
    return [(row, (one.pair.language,)) for row, one in enumerate(batch) if one.pair.language]


EVENTS: dict[type, Callable[[Sequence[ScoredPair]], list[Occurrence]]] = {
    TermEvent: _terms,
    ProtocolTermEvent: _protocol_terms,
    FindingEvent: _findings,
    Confusion: _confusions,
    Forgiveness: _forgiven,
    KeywordEvent: _keywords,
    LanguageEvent: _languages,
}
"""For each type of label, what gives its occurrences in a batch."""
