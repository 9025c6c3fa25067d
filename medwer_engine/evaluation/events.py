"""The things that can happen in a pair any number of times, and how each is read from it."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import Any, NamedTuple

from medwer_engine.evaluation.counts import ScoredPair
from medwer_engine.findings.finding import Particulars
from medwer_engine.semantic import ERROR_KINDS
from medwer_engine.support.spans import MISSES, TermStatus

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


def _terms(batch: Sequence[ScoredPair]) -> Iterator[tuple[int, TermEvent]]:
    for row, scored in enumerate(batch):
        for one in scored.pair.mentions:
            yield row, TermEvent(one.term, one.type, one.status, one.heard)


def _protocol_terms(batch: Sequence[ScoredPair]) -> Iterator[tuple[int, ProtocolTermEvent]]:
    for row, scored in enumerate(batch):
        if scored.treatment != "skipped":
            for outcome in scored.pair.protocol.outcomes():
                yield row, ProtocolTermEvent(*outcome)


def _findings(batch: Sequence[ScoredPair]) -> Iterator[tuple[int, tuple[Any, ...]]]:
    """Each with the numbers of its `Site`, its speaker and its confidence."""
    for row, scored in enumerate(batch):
        for rank, one in enumerate(scored.pair.findings):
            words, disputed = (excerpt(one.ref), excerpt(one.hyp)), scored.disputed[rank]
            event = FindingEvent(
                one.kind, one.severity, one.rule, *words, one.why, disputed, one.particulars
            )
            yield row, (event, (rank, *one.ref_span, *one.hyp_span), one.speaker, one.confidence)


def _confusions(batch: Sequence[ScoredPair]) -> Iterator[tuple[int, Confusion]]:
    for row, scored in enumerate(batch):
        semantic = scored.pair.semantic
        for step in semantic.steps:
            if (
                step.kind in ERROR_KINDS
                and 0 < step.ref_stop - step.ref_start <= _LONGEST_CONFUSION
                and 0 < step.hyp_stop - step.hyp_start <= _LONGEST_CONFUSION
            ):
                said = semantic.ref.phrase(step.ref_start, step.ref_stop)
                heard = semantic.hyp.phrase(step.hyp_start, step.hyp_stop)
                yield row, Confusion(excerpt(said), excerpt(heard))


def _forgiven(batch: Sequence[ScoredPair]) -> Iterator[tuple[int, Forgiveness]]:
    label = cache(Forgiveness)
    for row, scored in enumerate(batch):
        for step in scored.pair.semantic.steps:
            if step.kind in ("match", "free"):
                yield row, label(step.rule)


def _keywords(batch: Sequence[ScoredPair]) -> Iterator[tuple[int, KeywordEvent]]:
    for row, scored in enumerate(batch):
        for category, (errors, keywords) in scored.pair.keywords.by_category.items():
            yield row, KeywordEvent(category, keywords, errors)


def _languages(batch: Sequence[ScoredPair]) -> Iterator[tuple[int, LanguageEvent]]:
    label = cache(LanguageEvent)
    for row, scored in enumerate(batch):
        if code := scored.pair.language:
            yield row, label(code)


EVENTS: dict[type, Callable[[Sequence[ScoredPair]], Iterator[tuple[int, Any]]]] = {
    TermEvent: _terms,
    ProtocolTermEvent: _protocol_terms,
    FindingEvent: _findings,
    Confusion: _confusions,
    Forgiveness: _forgiven,
    KeywordEvent: _keywords,
    LanguageEvent: _languages,
}
"""For each type of label, what gives its occurrences in a batch, with their rows."""
