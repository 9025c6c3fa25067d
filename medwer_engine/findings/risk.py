"""How much errors count: a pair's risk, and a lost passage's weight in the rates.

Risk ranks pairs. It is a triage aid, not a clinical judgement.
"""

from bisect import bisect_right
from math import ceil, sqrt
from zlib import crc32

from medwer_engine.findings.detectors.answers import is_answer, is_plain_yes, is_reply, polarity
from medwer_engine.findings.finding import SEVERITIES, Finding
from medwer_engine.findings.items import overlapping
from medwer_engine.findings.pair import Pair, Side
from medwer_engine.findings.rules import FINDING_RULES
from medwer_engine.semantic import ERROR_KINDS, Alignment
from medwer_engine.support.spans import Range
from medwer_engine.support.wording import counted
from medwer_engine.tokens.kinds import NEGATION, YES

_POINTS = {"critical": 10.0, "major": 3.0, "minor": 0.2}
_LOST_WORD = 2.0
_ADDED_WORD = 0.5


def risk_parts(alignment: Alignment, findings: list[Finding]) -> dict[str, float]:
    """Words count by their square root, so that length alone does not outrank a wrong drug."""
    parts = {}
    if findings:
        severities: list[str] = [finding.severity for finding in findings]
        for severity, points in _POINTS.items():
            if count := severities.count(severity):
                parts[counted(count, f"{severity} finding")] = round(points * count, 1)
    ref, hyp = alignment.ref.stems, alignment.hyp.stems
    said: set[str] = set()
    heard: set[str] = set()
    for kind, start, stop, first, last, _, _, _ in alignment.steps:
        if kind in ERROR_KINDS:
            said.update(ref[start:stop])
            heard.update(hyp[first:last])
    # The different wrong content words that the other side has nowhere.
    function = alignment.ref.language.cues["function"]
    if (said := said - function) and (lost := len(said.difference(hyp))):
        parts[counted(lost, "content word") + " lost"] = round(_LOST_WORD * sqrt(lost), 1)
    if (heard := heard - function) and (added := len(heard.difference(ref))):
        parts[counted(added, "content word") + " added"] = round(_ADDED_WORD * sqrt(added), 1)
    return parts


WORDS_A_COUNT = 20
_LONGEST_ITEM = 8
"""In tokens, as shown."""


def clinical_items(side: Side, start: int, stop: int) -> list[Range]:
    """The terms, quantities, negations and answers in a range, in order and without overlap."""
    found = [(term.start, term.stop) for term in side.terms_in(start, stop)]
    found += [q[:2] for q in overlapping(side.tokens.quantities, start, stop) if not q.vague]
    found += [(at, at + 1) for at in range(start, stop) if _denies_or_answers(side, at)]
    items: list[Range] = []
    for item in sorted(found, key=lambda item: (item[0], -item[1])):
        if not items or items[-1][1] <= item[0]:
            items.append(item)
    return items


def weigh_passages(pair: Pair) -> None:
    """Gives each lost passage its weight, so that writing less does not score better.

    The findings that this weight includes lose their own.
    """
    findings, passages = pair.findings, pair.lost_passages
    starts = [findings[passage.finding].ref_span[0] for passage in passages]
    inside: list[list[int]] = [[] for _ in passages]
    for index, finding in enumerate(findings):
        at = bisect_right(starts, finding.ref_span[0]) - 1
        if at >= 0 and _is_within(finding, findings[passages[at].finding]):
            inside[at].append(index)

    ref = pair.ref
    for passage, inner in zip(passages, inside, strict=True):
        whole, lost = findings[passage.finding], passage.tokens
        items = [at for at in clinical_items(ref, lost[0], lost[-1] + 1) if ref.is_wrong(*at)]
        name = crc32(whole.ref.encode()) | 1
        # A graver finding counts for itself, or it would leave the rate of critical ones.
        counted = [index for index in inner if not _is_graver(findings[index], whole)]
        weight = max(len(items), len(inner), ceil(ref.word_count(lost) / WORDS_A_COUNT))
        for index in counted:
            particulars = findings[index].particulars._replace(passage=name)
            findings[index] = findings[index]._replace(weight=0, particulars=particulars)
        shown = tuple(ref.quote(*item, most=_LONGEST_ITEM) for item in items)
        findings[passage.finding] = whole._replace(
            weight=max(1, weight - len(inner) + len(counted)),
            particulars=whole.particulars._replace(passage=name, items=shown),
        )


def _denies_or_answers(side: Side, at: int) -> bool:
    """A negation, or an answer that is more than a sign of listening."""
    if not is_answer(side, at):
        return side.kinds[at] == NEGATION
    is_plain = polarity(side, at) == "no" or (side.kinds[at] == YES and is_plain_yes(side, at))
    return is_plain and is_reply(side, at)


def _is_within(finding: Finding, passage: Finding) -> bool:
    """Whether this is a serious finding on some of the passage's own words."""
    is_serious = finding.severity != "minor" and not FINDING_RULES[finding.rule].is_addition
    return is_serious and finding is not passage and finding.ref_span[0] < passage.ref_span[1]


def _is_graver(finding: Finding, other: Finding) -> bool:
    return SEVERITIES.index(finding.severity) < SEVERITIES.index(other.severity)
