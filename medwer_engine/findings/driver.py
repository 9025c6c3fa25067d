"""Runs the detectors over aligned pairs, and gives each pair its risk."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from math import sqrt
from typing import NamedTuple

from medwer_engine.findings.detectors import Detector
from medwer_engine.findings.detectors.amounts import Amounts
from medwer_engine.findings.detectors.answers import Answers, Denials, Replies
from medwer_engine.findings.detectors.codes import Dates, Letters, Levels
from medwer_engine.findings.detectors.drugs import Drugs
from medwer_engine.findings.detectors.misspellings import Misspellings
from medwer_engine.findings.detectors.negation import Negations
from medwer_engine.findings.detectors.passages import Passages, weigh_passages
from medwer_engine.findings.detectors.pauses import Pauses, moved_pauses
from medwer_engine.findings.detectors.redactions import Redactions
from medwer_engine.findings.detectors.schedules import Schedules
from medwer_engine.findings.detectors.slips import Slips
from medwer_engine.findings.detectors.speakers import Speakers
from medwer_engine.findings.detectors.terms import Opposites, Shorthand, Terms
from medwer_engine.findings.detectors.units import BareUnits
from medwer_engine.findings.detectors.words import Words
from medwer_engine.findings.finding import SEVERITIES, Assessment, Finding
from medwer_engine.findings.mentions import all_hits, mentions, term_changes
from medwer_engine.findings.modifiers import MODIFIERS, Modifiers
from medwer_engine.findings.pair import Misattributed, Pair
from medwer_engine.language.language import Language
from medwer_engine.lexicon.search import SearchedText
from medwer_engine.semantic import ERROR_KINDS, Alignment
from medwer_engine.support.spans import Mention, Span
from medwer_engine.support.wording import counted
from medwer_engine.tokens.kinds import FREE

_POINTS = {"critical": 10.0, "major": 3.0, "minor": 0.2}
_LOST_WORD = 2.0
_ADDED_WORD = 0.5

# In order: each leaves alone the tokens that an earlier one has explained.
# Each of the `MODIFIERS` says ahead of which it runs.
_DETECTORS: tuple[type[Detector], ...] = (
    Redactions,
    Passages,
    Slips,
    Misspellings,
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
    Pauses,
    Opposites,
    Letters,
    Terms,
    Replies,
    Speakers,
    Words,
)


class AlignedPair(NamedTuple):
    """A pair to assess."""

    alignment: Alignment
    ref: SearchedText
    hyp: SearchedText
    misattributed: Sequence[Misattributed] = ()


class _Stage(NamedTuple):
    """A detector or a modifier, with its quick tests."""

    words: frozenset[str] | None
    concerns: Callable[[Pair], object] | None
    detector: Callable[[Pair], Detector]


class _Detectors:
    """A detector that listens for certain words sees only the pairs in which one is wrong."""

    def __init__(self, language: Language) -> None:
        self._stages = []
        for detector in _DETECTORS:
            for row in (row for row in MODIFIERS if row.ahead_of is detector):
                words = row.triggers(language, row.role)
                self._stages.append(_Stage(words, row.concerns, partial(Modifiers, row)))
            self._stages.append(_Stage(detector.listens_for(language), detector.concerns, detector))
        self._listening: dict[str, list[int]] = defaultdict(list)
        """By word, the stages that it wakes."""
        for number, stage in enumerate(self._stages):
            for word in stage.words or ():
                self._listening[word].append(number)

    def run(self, pairs: list[Pair]) -> None:
        woken: list[dict[Pair, None]] = [{} for _ in self._stages]
        for pair in pairs:
            for word in pair.wrong_stems:
                for number in self._listening.get(word, ()):
                    woken[number][pair] = None
        for (words, concerns, detector), heard in zip(self._stages, woken, strict=True):
            for pair in filter(concerns, pairs if words is None else heard):
                detector(pair).detect()


def assess(alignment: Alignment, ref: SearchedText, hyp: SearchedText) -> Assessment:
    """The terms, findings and risk of one pair."""
    return assess_all([AlignedPair(alignment, ref, hyp)], ref.lexicon.language)[0]


def assess_all(aligned: Sequence[AlignedPair], language: Language) -> list[Assessment]:
    """Takes all through one stage before the next, which keeps each in the CPU's caches."""
    terms = [given.ref.terms for given in aligned]
    wrong = {
        n: Pair(*given, pauses)
        for n, given in enumerate(aligned)
        if (pauses := list(moved_pauses(given.alignment)))
        or given.alignment.errors
        or given.misattributed
    }
    for pair in wrong.values():
        pair.term_changes = term_changes(pair)
    language.part(_Detectors).run([*wrong.values()])
    return [
        _assessed(given.alignment, wrong[n])
        if n in wrong
        else Assessment(all_hits(terms[n], given.alignment.steps), [], 0.0, {})
        for n, given in enumerate(aligned)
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
    """Sorts the findings in place, and adds the risk that they and the lost words give."""
    findings.sort(key=_rank)
    parts = risk_parts(alignment, findings)
    return Assessment(terms, findings, round(sum(parts.values(), 0.0), 1), parts, lost or ())


def _rank(finding: Finding) -> tuple[int, Span]:
    return SEVERITIES.index(finding.severity), finding.ref_span


def risk_parts(alignment: Alignment, findings: list[Finding]) -> dict[str, float]:
    """The points of a pair's risk, by what gave them. It is for triage, not a clinical judgement.

    Words count by their square root, so that length alone does not outrank a wrong drug.
    """
    ref, hyp = alignment.ref.stems, alignment.hyp.stems
    said: set[str] = set()
    heard: set[str] = set()
    for kind, start, stop, first, last, _, _, _ in alignment.steps:
        if kind in ERROR_KINDS:
            said.update(ref[start:stop])
            heard.update(hyp[first:last])
    # The different wrong content words that the other side has nowhere.
    function = alignment.ref.language.cues["function"]
    said -= function
    heard -= function
    lost, added = len(said and said.difference(hyp)), len(heard and heard.difference(ref))
    severities: list[str] = [finding.severity for finding in findings]
    return dict(_points(lost, added, *map(severities.count, _POINTS)))


@lru_cache(4096)
def _points(lost: int, added: int, *findings: int) -> dict[str, float]:
    parts = {
        counted(count, f"{severity} finding"): round(points * count, 1)
        for (severity, points), count in zip(_POINTS.items(), findings, strict=True)
        if count
    }
    if lost:
        parts[counted(lost, "content word") + " lost"] = round(_LOST_WORD * sqrt(lost), 1)
    if added:
        parts[counted(added, "content word") + " added"] = round(_ADDED_WORD * sqrt(added), 1)
    return parts
