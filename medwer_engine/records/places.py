"""One record for each place of a draft."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import closing
from functools import partial

from medwer_engine.evaluation.pipeline import PairAnalysis
from medwer_engine.evaluation.places import DraftPlace
from medwer_engine.evaluation.times import time_at
from medwer_engine.findings.finding import Excerpt
from medwer_engine.records.findings import marked
from medwer_engine.records.results import Record
from medwer_engine.review.places import Places, reading
from medwer_engine.support.spans import Span

PLACE_KEYS = (
    *("key", "id", "ref", "ref_span", "context", "readings", "severity", "start", "end"),
    *("settled", "settled_as", "correction"),
)


def place_records(places: Places, jobs: int) -> list[Record]:
    """The gravest first. They are made a recording at a time, so that each is analysed once."""
    in_order = sorted(places.all, key=lambda place: place[:2])
    records = dict(zip(in_order, _records(places, in_order, jobs), strict=True))
    return [records[place] for place in places.all]


def _readings(places: Places, jobs: int) -> dict[tuple[int, Span], dict[str, str]]:
    """By row and span, each system's words."""
    evaluation = places.evaluation
    spans: dict[str, set[Span]] = defaultdict(set)
    for place in places.all:
        spans[evaluation.corpus.refs[place.row]].add(place.span)
    rows = sorted({place.row for place in places.all})
    pairs = [(system, row) for row in rows for system in range(len(evaluation.names))]
    readings: dict[tuple[int, Span], dict[str, str]] = defaultdict(dict)
    with closing(evaluation.map_pairs(partial(_heard, spans), pairs, jobs)) as described:
        for (system, row), heard in zip(pairs, described, strict=True):
            for span, words in heard.items():
                readings[row, span][evaluation.names[system]] = words
    return readings


def _heard(spans: Mapping[str, set[Span]], pair: PairAnalysis) -> dict[Span, str]:
    return {span: reading(pair, span) for span in spans[pair.ref]}


def _records(places: Places, chosen: list[DraftPlace], jobs: int) -> Iterator[Record]:
    evaluation, readings = places.evaluation, _readings(places, jobs)
    for place in chosen:
        row, span, settled = place.row, place.span, places.settled_as(place)
        when = time_at(evaluation, row, span)
        yield {
            "key": places.key(place),
            "id": evaluation.corpus.ids[row],
            "ref": places.words(row, span),
            "ref_span": span,
            "context": marked(Excerpt.of(evaluation.corpus.refs[row], span)),
            "readings": readings[row, span],
            "severity": place.severity,
            "start": when.start,
            "end": when.end,
            "settled": settled is not None,
            "settled_as": settled,
            "correction": "",
        }
