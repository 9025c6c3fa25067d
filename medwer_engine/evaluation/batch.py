"""Reduces batches of pairs to counts and labelled events, small enough to keep for millions."""

import pickle
from array import array
from collections.abc import Callable, Sequence
from itertools import count
from math import nan
from operator import attrgetter
from typing import Any, NamedTuple

from medwer_engine.evaluation.analysis import analyze, analyzer_for
from medwer_engine.evaluation.consensus import disputed, suspicions
from medwer_engine.evaluation.pipeline import PairAnalysis, RecordingPairs, SpeakerCounts, TextPair
from medwer_engine.findings.finding import Finding, Particulars
from medwer_engine.protocol import ProtocolCounts
from medwer_engine.protocol.indic import is_across_scripts
from medwer_engine.settings import Settings
from medwer_engine.support.spans import MISSES, TermStatus
from medwer_engine.tokens.unspaced import has_unspaced

Occurrence = tuple[Any, ...]
"""A row, the fields of a label, and any details."""

_REPLACING = ("near", "substitute")
_LONGEST_CONFUSION = 3
_LONGEST_EXCERPT = 160


class ScoredPair(NamedTuple):
    """A pair's analysis, and what the other systems make of it."""

    pair: PairAnalysis
    protocol: ProtocolCounts
    """All zero if the protocol skips the pair."""
    treatment: str
    """The protocol's, or `skipped`."""
    suspect: int
    """At how many places most systems agree against the reference."""
    disputed: list[bool]
    """For each finding, whether it is at such a place."""


COUNTS: dict[str, Callable[[ScoredPair], int]] = {
    **{name: attrgetter(f"protocol.{name}") for name in ProtocolCounts._fields},
    "med_edits": lambda scored: scored.protocol.med_edits or 0,
    "med_ref_words": lambda scored: scored.protocol.med_ref_words or 0,
    "skipped": lambda scored: scored.treatment == "skipped",
    "whole_words": lambda scored: scored.treatment == "whole_words",
    "unfolded": lambda scored: scored.treatment == "unfolded",
    "across_scripts": lambda scored: is_across_scripts(scored.pair.ref, scored.pair.hyp),
    "by_character": lambda scored: has_unspaced(scored.pair.ref) or has_unspaced(scored.pair.hyp),
    "sem_errors": attrgetter("pair.semantic.errors"),
    "sem_words": attrgetter("pair.semantic.ref_words"),
    "lost_words": attrgetter("pair.lost_words"),
    "char_edits": attrgetter("pair.semantic.char_edits"),
    "ref_chars": attrgetter("pair.semantic.ref_chars"),
    "keyword_errors": attrgetter("pair.keywords.errors"),
    "keywords": attrgetter("pair.keywords.keywords"),
    **{name: attrgetter(f"pair.speakers.{name}") for name in SpeakerCounts._fields},
    "empty": lambda scored: not scored.pair.hyp.strip() and scored.pair.semantic.errors > 0,
    "has_output": lambda scored: bool(scored.pair.hyp.strip()),
    "suspect": attrgetter("suspect"),
    "unchecked": lambda scored: scored.pair.language is None,
}
"""The numbers that are kept for every pair, each under the name that metrics and filters use."""


class TermEvent(NamedTuple):
    """What became of one occurrence of a lexicon term."""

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
    """A finding without its place, so that findings alike share one."""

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
        """The fields as JSON values, without the particulars."""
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
    """A few words, and what was heard in their place."""

    said: str
    heard: str


class Forgiveness(NamedTuple):
    """A difference that semWER let pass, by the rule that did."""

    rule: str


class KeywordEvent(NamedTuple):
    """The counts of kwWER in one category of one pair."""

    category: str
    keywords: int
    errors: int


class LanguageEvent(NamedTuple):
    """One for each pair that was checked."""

    code: str


def excerpt(text: str) -> str:
    """A text, cut short if it is long."""
    return text if len(text) <= _LONGEST_EXCERPT else text[:_LONGEST_EXCERPT] + "…"


def _terms(batch: Sequence[ScoredPair]) -> list[Occurrence]:
    return [(row, term[:4]) for row, scored in enumerate(batch) for term in scored.pair.mentions]


def _protocol_terms(batch: Sequence[ScoredPair]) -> list[Occurrence]:
    return [
        (row, outcome)
        for row, scored in enumerate(batch)
        if scored.treatment != "skipped" and scored.pair.language
        for outcome in scored.pair.protocol.outcomes()
    ]


def _findings(batch: Sequence[ScoredPair]) -> list[Occurrence]:
    """Each with the numbers of its `Site`, its speaker and its confidence."""
    return [
        (
            row,
            _finding_event(finding, scored.disputed[rank]),
            (rank, *finding.ref_span, *finding.hyp_span),
            finding.speaker,
            nan if finding.confidence is None else finding.confidence,
        )
        for row, scored in enumerate(batch)
        for rank, finding in enumerate(scored.pair.findings)
    ]


def _finding_event(finding: Finding, disputed: bool) -> tuple[Any, ...]:
    return (
        *(finding.kind, finding.severity, finding.rule, excerpt(finding.ref), excerpt(finding.hyp)),
        *(finding.why, disputed, finding.weight, finding.words, finding.particulars),
    )


def _confusions(batch: Sequence[ScoredPair]) -> list[Occurrence]:
    return [
        (row, (excerpt(own.ref.phrase(start, stop)), excerpt(own.hyp.phrase(first, last))))
        for row, own in enumerate([scored.pair.semantic for scored in batch])
        for kind, start, stop, first, last, _, _, _ in own.steps
        if kind in _REPLACING and max(stop - start, last - first) <= _LONGEST_CONFUSION
    ]


def _forgiven(batch: Sequence[ScoredPair]) -> list[Occurrence]:
    return [
        (row, (step.rule,))
        for row, scored in enumerate(batch)
        for step in scored.pair.semantic.steps
        if step.rule
    ]


def _keywords(batch: Sequence[ScoredPair]) -> list[Occurrence]:
    return [
        (row, (category, keywords, errors))
        for row, scored in enumerate(batch)
        for category, (errors, keywords) in scored.pair.keywords.by_category.items()
    ]


def _languages(batch: Sequence[ScoredPair]) -> list[Occurrence]:
    return [
        (row, (scored.pair.language,)) for row, scored in enumerate(batch) if scored.pair.language
    ]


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


_Describe = Callable[[PairAnalysis], object]
_SKIPPED = ProtocolCounts._make(0 for _ in ProtocolCounts._fields)


class EventLog(NamedTuple):
    """The occurrences of one type of event, as columns."""

    labels: list[tuple[Any, ...]]
    """Each once, as plain tuples, which cost far less to send between processes."""
    rows: "array[int]"
    codes: "array[int]"
    """Places in `labels`."""
    details: list[tuple[Any, ...]]
    """A column for each thing that an occurrence has besides."""


class BatchScores(NamedTuple):
    """One system's results on one batch. Rows count from the start of the batch."""

    counts: "dict[str, array[int]]"
    risks: "array[float]"
    events: dict[type, EventLog]
    described: list[bytes]
    """For each row, if they were asked for."""


def prepare_worker() -> None:
    """Loads the lists in a worker that has no batch yet."""
    analyze("take aspirin", "take a spin")


def score_batch(
    settings: Settings,
    systems: int,
    tasks: Sequence[TextPair | RecordingPairs],
    describe: _Describe | None = None,
) -> list[BatchScores]:
    """Each system's scores. `tasks` holds every system's for the first unit, then the second's."""
    analyses = analyzer_for(settings).units(tasks)
    scored: list[ScoredPair] = []
    for start in range(0, len(analyses), systems):
        for pairs in zip(*analyses[start : start + systems], strict=True):
            suspect = suspicions(pairs)
            for system, pair in enumerate(pairs):
                counts, doubted = pair.protocol.counts, disputed(pair, system, suspect)
                how = pair.protocol.treatment if counts else "skipped"
                scored.append(ScoredPair(pair, counts or _SKIPPED, how, len(suspect), doubted))
    return [_batch_scores(scored[system::systems], describe) for system in range(systems)]


def _batch_scores(batch: Sequence[ScoredPair], describe: _Describe | None) -> BatchScores:
    return BatchScores(
        {name: array("i", map(read, batch)) for name, read in COUNTS.items()},
        array("d", [scored.pair.risk for scored in batch]),
        {label_type: _log(read(batch)) for label_type, read in EVENTS.items()},
        [pickle.dumps(describe(scored.pair)) for scored in batch] if describe else [],
    )


def _log(occurrences: list[Occurrence]) -> EventLog:
    rows, labels, *details = zip(*occurrences, strict=True) if occurrences else ((), ())
    codes = dict(zip(dict.fromkeys(labels), count(), strict=False))
    return EventLog([*codes], array("i", rows), array("i", map(codes.__getitem__, labels)), details)
