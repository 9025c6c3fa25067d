"""Runs the detectors over one aligned pair."""

from medwer_engine.findings.detectors import (
    answers,
    drugs,
    frequency,
    laterality,
    negation,
    numbers,
    passages,
    terms,
    units,
)
from medwer_engine.findings.finding import SEVERITIES, Assessment, Finding
from medwer_engine.findings.mentions import mentions, term_changes
from medwer_engine.findings.pair import Pair
from medwer_engine.findings.risk import risk_parts
from medwer_engine.lexicon.search import Lexicon
from medwer_engine.semantic import Alignment
from medwer_engine.support.spans import Span

# In order: each leaves alone the tokens that an earlier one has explained.
_DETECTORS = (
    frequency.detect,
    numbers.detect,
    units.detect,
    answers.detect,
    negation.detect,
    laterality.detect,
    terms.detect_opposites,
)


def _rank(finding: Finding) -> tuple[int, Span]:
    return SEVERITIES.index(finding.severity), finding.ref_span


def assess(alignment: Alignment, lexicon: Lexicon) -> Assessment:
    """The terms, findings and risk of one pair."""
    pair = Pair(alignment, lexicon)
    if not pair.edits:
        return Assessment(mentions(pair, []), [], 0.0, {})
    changed_terms = term_changes(pair)
    passages.detect(pair)
    if changed_terms:
        drugs.detect(pair, changed_terms)
    for detect in _DETECTORS:
        detect(pair)
    if changed_terms:
        terms.detect(pair, changed_terms)
    pair.findings.sort(key=_rank)
    parts = risk_parts(pair)
    risk = round(sum(parts.values(), 0.0), 1)
    return Assessment(mentions(pair, changed_terms), pair.findings, risk, parts)
