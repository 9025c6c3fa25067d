"""Runs the detectors over one aligned pair."""

from medwer_engine.findings import (
    amounts,
    answers,
    drugs,
    frequency,
    laterality,
    negation,
    passages,
    terms,
)
from medwer_engine.findings.kinds import SEVERITIES, Assessment
from medwer_engine.findings.lexicon import Lexicon
from medwer_engine.findings.mentions import mentions, term_changes
from medwer_engine.findings.pair import Pair
from medwer_engine.findings.risk import risk_parts
from medwer_engine.semantic import Alignment

# In order: each leaves alone the tokens that an earlier one has explained.
_DETECTORS = (
    frequency.detect,
    amounts.detect,
    answers.detect,
    negation.detect,
    laterality.detect,
    terms.detect_opposites,
)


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
    terms.detect(pair, changed_terms)
    pair.findings.sort(key=lambda finding: (SEVERITIES.index(finding.severity), finding.ref_span))
    parts = risk_parts(pair)
    risk = round(sum(parts.values(), 0.0), 1)
    return Assessment(mentions(pair, changed_terms), pair.findings, risk, parts)
