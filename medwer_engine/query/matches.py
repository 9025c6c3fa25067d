"""Where in one pair a query's conditions hold, so that a long recording can open there."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from medwer_engine.evaluation.analysis import PairAnalysis
from medwer_engine.evaluation.batch import TermEvent
from medwer_engine.query.keys import (
    EVENT_KEYS,
    FINDING_KEYS,
    choose,
    finding_test,
    key_of,
    word_test,
)
from medwer_engine.query.syntax import Condition, parse
from medwer_engine.semantic import RULES
from medwer_engine.support.spans import Span

_MOST_PLACES = 500
_NOWHERE = (0, 0)


class Match(NamedTuple):
    ref: Span
    hyp: Span


def matches_in(pair: PairAnalysis, query: str) -> list[Match]:
    """The places in a pair at which the query's conditions hold, without repeats."""
    conditions = (c for part in parse(query) for c in part if c.values and not c.negated)
    places = (place for condition in conditions for place in _places(pair, condition))
    return list(dict.fromkeys(islice(places, _MOST_PLACES)))


def _places(pair: PairAnalysis, condition: Condition) -> Iterator[Match]:
    key = key_of(condition)
    if key in ("", "ref", "hyp"):
        pattern = re.compile(
            "|".join(map(re.escape, filter(None, condition.values))), re.IGNORECASE
        )
        if key != "hyp":
            yield from (Match(match.span(), _NOWHERE) for match in pattern.finditer(pair.ref))
        if key != "ref":
            yield from (Match(_NOWHERE, match.span()) for match in pattern.finditer(pair.hyp))
    elif key in FINDING_KEYS:
        found = filter(finding_test(condition), pair.findings)
        yield from (Match(finding.ref_span, finding.hyp_span) for finding in found)
    elif key in ("said", "forgiven"):
        yield from _steps(pair, condition)
    elif (spec := EVENT_KEYS.get(key)) and issubclass(spec.label_type, TermEvent):
        named = word_test(condition)
        for term in pair.terms if spec.label_type is TermEvent else pair.protocol_terms:
            event = TermEvent(term.term, term.type, term.status, term.heard)
            if spec.only(event) and named(getattr(event, spec.attribute)):
                yield Match(term.ref_span or _NOWHERE, term.hyp_span or _NOWHERE)


def _steps(pair: PairAnalysis, condition: Condition) -> Iterator[Match]:
    rules = choose(condition, RULES) if key_of(condition) == "forgiven" else None
    named, ref, hyp = word_test(condition), pair.semantic.ref, pair.semantic.hyp
    for step in pair.semantic.steps:
        place = Match(
            ref.span(step.ref_start, step.ref_stop), hyp.span(step.hyp_start, step.hyp_stop)
        )
        if rules is None:
            if step.kind in ("near", "substitute") and named(
                ref.phrase(step.ref_start, step.ref_stop)
            ):
                yield place
        elif step.rule in rules:
            yield place
