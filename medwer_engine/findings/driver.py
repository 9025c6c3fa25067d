"""Runs the detectors over one aligned pair."""

from collections.abc import Sequence

from medwer_engine.findings.detectors.answers import Answers, Denials
from medwer_engine.findings.detectors.base import Detector
from medwer_engine.findings.detectors.dates import Dates
from medwer_engine.findings.detectors.drugs import Drugs
from medwer_engine.findings.detectors.frequency import Schedules
from medwer_engine.findings.detectors.harms import Harms
from medwer_engine.findings.detectors.laterality import Sides
from medwer_engine.findings.detectors.levels import Letters, Levels
from medwer_engine.findings.detectors.negation import Negations
from medwer_engine.findings.detectors.numbers import Amounts
from medwer_engine.findings.detectors.passages import Passages
from medwer_engine.findings.detectors.qualifiers import Certainty, Orders, Relatives
from medwer_engine.findings.detectors.results import Allergies, Results
from medwer_engine.findings.detectors.shorthand import Shorthand
from medwer_engine.findings.detectors.speakers import Speakers
from medwer_engine.findings.detectors.terms import Opposites, Terms
from medwer_engine.findings.detectors.units import BareUnits
from medwer_engine.findings.finding import SEVERITIES, Assessment, Finding
from medwer_engine.findings.items import Misattributed
from medwer_engine.findings.mentions import all_hits, mentions, term_changes
from medwer_engine.findings.pair import Pair
from medwer_engine.findings.risk import risk_parts
from medwer_engine.lexicon.search import SearchedText
from medwer_engine.semantic import Alignment
from medwer_engine.support.spans import Mention, Span

# In order: each leaves alone the tokens that an earlier one has explained.
_DETECTORS: tuple[type[Detector], ...] = (
    Passages,
    Shorthand,
    Drugs,
    Schedules,
    Dates,
    Levels,
    Amounts,
    BareUnits,
    Denials,
    Answers,
    Negations,
    Sides,
    Opposites,
    Letters,
    Allergies,
    Results,
    Orders,
    Harms,
    Relatives,
    Certainty,
    Terms,
    Speakers,
)
_TESTED = [(detector.concerns, detector) for detector in _DETECTORS]


def assess(
    alignment: Alignment,
    ref: SearchedText,
    hyp: SearchedText,
    misattributed: Sequence[Misattributed] = (),
) -> Assessment:
    """The terms, findings and risk of one pair."""
    if not (alignment.errors or misattributed):
        return Assessment(all_hits(ref, alignment.steps), [], 0.0, {})
    pair = Pair(alignment, ref, hyp)
    pair.term_changes, pair.misattributed = term_changes(pair), list(misattributed)
    for concerns, detector in _TESTED:
        if concerns(pair):
            detector(pair).detect()
    return assessment(alignment, mentions(pair), pair.findings)


def assessment(alignment: Alignment, terms: list[Mention], findings: list[Finding]) -> Assessment:
    findings.sort(key=_rank)
    parts = risk_parts(alignment, findings)
    return Assessment(terms, findings, round(sum(parts.values(), 0.0), 1), parts)


def _rank(finding: Finding) -> tuple[int, Span]:
    return SEVERITIES.index(finding.severity), finding.ref_span
