"""One number for ranking pairs. It is a triage aid, not a clinical judgement."""

from math import sqrt

from medwer_engine.findings.pair import Pair, Side
from medwer_engine.support.wording import counted

_POINTS = {"critical": 10.0, "major": 3.0, "minor": 0.2}
_LOST_WORD = 2.0
_ADDED_WORD = 0.5


def risk_parts(pair: Pair) -> dict[str, float]:
    """Words count by their square root, so that length alone does not outrank a wrong drug."""
    parts = {}
    if pair.findings:
        severities: list[str] = [finding.severity for finding in pair.findings]
        for severity, points in _POINTS.items():
            if count := severities.count(severity):
                parts[counted(count, f"{severity} finding")] = round(points * count, 1)
    if lost := _absent(pair.ref, pair.hyp):
        parts[counted(lost, "content word") + " lost"] = round(_LOST_WORD * sqrt(lost), 1)
    if added := _absent(pair.hyp, pair.ref):
        parts[counted(added, "content word") + " added"] = round(_ADDED_WORD * sqrt(added), 1)
    return parts


def _absent(side: Side, other: Side) -> int:
    """How many different wrong content words the other side has nowhere."""
    content = side.wrong_stems - side.cues["function"]
    return len(content.difference(other.stems)) if content else 0
