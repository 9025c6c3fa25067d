"""Reduces batches of pairs to counts and labelled events, small enough to keep for millions."""

import pickle
from array import array
from collections.abc import Callable, Sequence
from itertools import count
from typing import Any, NamedTuple

from medwer_engine.evaluation.analysis import analyze, analyzer_for
from medwer_engine.evaluation.consensus import disputed, suspicions
from medwer_engine.evaluation.events import COUNTS, EVENTS, Occurrence, ScoredPair
from medwer_engine.evaluation.pair_analysis import PairAnalysis, Talk, Texts
from medwer_engine.protocol import ProtocolCounts
from medwer_engine.settings import Settings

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
    drafts: list[bytes]
    """For each row, if they were asked for."""


def prepare_worker() -> None:
    """Loads the lists in a worker that has no batch yet."""
    analyze("take aspirin", "take a spin")


def score_batch(
    settings: Settings,
    systems: int,
    tasks: Sequence[Texts | Talk],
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
