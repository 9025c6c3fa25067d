"""One number for ranking pairs. It is a triage aid, not a clinical judgement."""

from math import sqrt

from medwer_engine.findings.finding import Finding
from medwer_engine.semantic import ERROR_KINDS, Alignment
from medwer_engine.support.wording import counted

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
