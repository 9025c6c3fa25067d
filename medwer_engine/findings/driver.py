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
from medwer_engine.language.language import Language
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


class _Choice:
    """One test of a pair's wrong words rules out all the detectors that listen for rare ones."""

    def __init__(self, language: Language) -> None:
        self._all = [(one.listens_for(language), one) for one in _DETECTORS]
        self._words = frozenset[str]().union(*(words or () for words, _ in self._all))
        self._usual = [one for words, one in self._all if words is None]

    def detectors(self, pair: Pair) -> list[type[Detector]]:
        if self._words.isdisjoint(pair.wrong_stems):
            return self._usual
        return [one for words, one in self._all if words is None or pair.touches(words)]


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
    for detector in pair.language.parts[_Choice].detectors(pair):
        if detector.concerns(pair):
            detector(pair).detect()
    return assessment(alignment, mentions(pair), pair.findings)


def assessment(alignment: Alignment, terms: list[Mention], findings: list[Finding]) -> Assessment:
    findings.sort(key=_rank)
    parts = risk_parts(alignment, findings)
    return Assessment(terms, findings, round(sum(parts.values(), 0.0), 1), parts)


def _rank(finding: Finding) -> tuple[int, Span]:
    return SEVERITIES.index(finding.severity), finding.ref_span
