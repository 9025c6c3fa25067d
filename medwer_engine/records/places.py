"""One record for each place of a draft."""

from collections.abc import Iterator

from medwer_engine.evaluation.places import DraftPlace
from medwer_engine.evaluation.times import time_at
from medwer_engine.findings.finding import Excerpt
from medwer_engine.records.findings import marked
from medwer_engine.records.results import Record
from medwer_engine.review.places import Places

PLACE_KEYS = (
    *("key", "id", "ref", "ref_span", "context", "readings", "severity", "start", "end"),
    *("settled", "settled_as", "correction"),
)


def place_records(places: Places) -> list[Record]:
    """The gravest first. They are made a recording at a time, so that each is analysed once."""
    in_order = sorted(places.all, key=lambda place: place[:2])
    records = dict(zip(in_order, _records(places, in_order), strict=True))
    return [records[place] for place in places.all]


def _records(places: Places, chosen: list[DraftPlace]) -> Iterator[Record]:
    evaluation = places.evaluation
    for place in chosen:
        row, span, settled = place.row, place.span, places.settled_as(place)
        when = time_at(evaluation, row, span)
        yield {
            "key": places.key(place),
            "id": evaluation.corpus.ids[row],
            "ref": places.words(row, span),
            "ref_span": span,
            "context": marked(Excerpt.of(evaluation.corpus.refs[row], span)),
            "readings": places.readings(row, span),
            "severity": place.severity,
            "start": when.start,
            "end": when.end,
            "settled": settled is not None,
            "settled_as": settled,
            "correction": "",
        }
