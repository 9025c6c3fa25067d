"""Runs the detectors over one aligned pair."""

from collections.abc import Sequence
from typing import NamedTuple

from medwer_engine.findings.detectors.answers import Answers, Denials
from medwer_engine.findings.detectors.base import Detector
from medwer_engine.findings.detectors.dates import Dates
from medwer_engine.findings.detectors.descriptors import Descriptors
from medwer_engine.findings.detectors.drugs import Drugs
from medwer_engine.findings.detectors.frequency import Schedules
from medwer_engine.findings.detectors.harms import Harms
from medwer_engine.findings.detectors.laterality import Sides
from medwer_engine.findings.detectors.levels import Letters, Levels
from medwer_engine.findings.detectors.negation import Negations
from medwer_engine.findings.detectors.numbers import Amounts
from medwer_engine.findings.detectors.passages import Passages
from medwer_engine.findings.detectors.pauses import Pauses, moved_pauses
from medwer_engine.findings.detectors.qualifiers import Certainty, Orders, Relatives
from medwer_engine.findings.detectors.relations import Days, Relations, Timings
from medwer_engine.findings.detectors.results import Allergies, Results
from medwer_engine.findings.detectors.shares import Shares
from medwer_engine.findings.detectors.shorthand import Shorthand
from medwer_engine.findings.detectors.speakers import Speakers
from medwer_engine.findings.detectors.terms import Opposites, Terms
from medwer_engine.findings.detectors.units import BareUnits
from medwer_engine.findings.finding import SEVERITIES, Assessment, Finding
from medwer_engine.findings.items import Misattributed
from medwer_engine.findings.mentions import all_hits, mentions, term_changes
from medwer_engine.findings.pair import Pair
from medwer_engine.findings.risk import risk_parts
from medwer_engine.findings.weights import weigh_passages
from medwer_engine.language.language import Language
from medwer_engine.lexicon.search import SearchedText
from medwer_engine.semantic import Alignment
from medwer_engine.support.spans import Mention, Span
from medwer_engine.tokens.kinds import FREE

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
    Shares,
    Denials,
    Answers,
    Negations,
    Pauses,
    Sides,
    Opposites,
    Letters,
    Allergies,
    Results,
    Orders,
    Relations,
    Days,
    Timings,
    Harms,
    Relatives,
    Certainty,
    Terms,
    Descriptors,
    Speakers,
)


class Aligned(NamedTuple):
    """A pair to assess."""

    alignment: Alignment
    ref: SearchedText
    hyp: SearchedText
    misattributed: Sequence[Misattributed] = ()


class _Detectors:
    """One test of a pair's wrong words rules out all the detectors that listen for rare ones."""

    def __init__(self, language: Language) -> None:
        self._all = [(one.listens_for(language), one) for one in _DETECTORS]
        self._words = frozenset[str]().union(*(words or () for words, _ in self._all))

    def run(self, pairs: list[Pair]) -> None:
        unusual = [pair for pair in pairs if pair.touches(self._words)]
        for words, detector in self._all:
            heard = pairs if words is None else [pair for pair in unusual if pair.touches(words)]
            for pair in filter(detector.concerns, heard):
                detector(pair).detect()


def assess(alignment: Alignment, ref: SearchedText, hyp: SearchedText) -> Assessment:
    """The terms, findings and risk of one pair."""
    return assess_all([Aligned(alignment, ref, hyp)], ref.lexicon.language)[0]


def assess_all(aligned: Sequence[Aligned], language: Language) -> list[Assessment]:
    """Takes all through one stage before the next, which keeps each in the CPU's caches."""
    terms = [one.ref.terms for one in aligned]
    wrong = {
        n: Pair(*one, pauses)
        for n, one in enumerate(aligned)
        if (pauses := list(moved_pauses(one.alignment)))
        or one.alignment.errors
        or one.misattributed
    }
    for pair in wrong.values():
        pair.term_changes = term_changes(pair)
    language.part(_Detectors).run([*wrong.values()])
    return [
        _assessed(one.alignment, wrong[n])
        if n in wrong
        else Assessment(all_hits(terms[n], one.alignment.steps), [], 0.0, {})
        for n, one in enumerate(aligned)
    ]


def _assessed(alignment: Alignment, pair: Pair) -> Assessment:
    lost = [at for passage in pair.lost_passages for at in passage.tokens]
    if lost:
        weigh_passages(pair)
    elif not pair.hyp.kinds.strip(FREE):
        lost = pair.ref.spoken(0, len(pair.ref.stems))
    return assessment(alignment, mentions(pair), pair.findings, lost)


def assessment(
    alignment: Alignment, terms: list[Mention], findings: list[Finding], lost: Sequence[int]
) -> Assessment:
    findings.sort(key=_rank)
    parts = risk_parts(alignment, findings)
    return Assessment(terms, findings, round(sum(parts.values(), 0.0), 1), parts, lost or ())


def _rank(finding: Finding) -> tuple[int, Span]:
    return SEVERITIES.index(finding.severity), finding.ref_span
