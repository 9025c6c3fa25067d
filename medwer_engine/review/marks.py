"""What a reviewer records about a pair, and what ties it to that pair."""

import hashlib
import zlib
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from medwer_engine.corpus import System
from medwer_engine.findings import Finding
from medwer_engine.scoring import excerpt

VERDICTS = {
    "no_impact": "no impact",
    "minor": "minor",
    "significant": "significant",
    "reference_wrong": "reference wrong",
}
_GRAVEST_FIRST = ("significant", "minor", "reference_wrong", "no_impact")
_SAMPLED_ROWS = 32


class Mark(NamedTuple):
    flagged: bool = False
    verdict: str | None = None
    note: str = ""
    finding_verdicts: tuple[tuple[str, str], ...] = ()
    """By `finding_key`. A whole recording is one pair, and its findings differ in impact."""
    stale: bool = False
    """One of the two texts has been edited since."""

    @property
    def is_blank(self) -> bool:
        return not (self.flagged or self.verdict or self.note)

    def verdict_on(self, finding: str) -> str | None:
        """The pair's verdict covers its findings until one of them is judged alone."""
        return dict(self.finding_verdicts).get(finding) if self.finding_verdicts else self.verdict

    def judged(self, verdict: str | None, finding: str | None) -> "Mark":
        """With a verdict on the pair, or on one finding; the pair then takes the gravest."""
        if finding is None:
            return self._replace(verdict=verdict)
        verdicts = {**dict(self.finding_verdicts), finding: verdict}
        kept = tuple((key, given) for key, given in verdicts.items() if given)
        gravest = next((name for name in _GRAVEST_FIRST if name in verdicts.values()), None)
        return self._replace(verdict=gravest, finding_verdicts=kept)

    def record(self) -> dict[str, object]:
        return {name: getattr(self, name) for name in ("flagged", "verdict", "note", "stale")}


class PairKey(NamedTuple):
    id: str
    ref_hash: str
    hyp_hash: str


class Output(NamedTuple):
    """Tells an edit of one system's output from another system's output for the same id."""

    name: str
    sample: str

    @classmethod
    def of(cls, system: System) -> "Output":
        sums = (zlib.crc32(hyp.encode()) for hyp in system.hyps[:_SAMPLED_ROWS])
        return cls(system.name, " ".join(f"{checksum:08x}" for checksum in sums))

    def resembles(self, other: "Output") -> bool:
        ours, theirs = self.sample.split(), other.sample.split()
        changed = sum(checksum not in theirs for checksum in ours)
        return self.name == other.name or changed <= max(1, len(ours) // 4)


def finding_key(kind: str, ref: str, hyp: str, earlier: int) -> str:
    """Names a finding within its pair. `earlier` counts the identical ones before it."""
    return f"{kind}:{text_hash(excerpt(ref))[:8]}:{text_hash(excerpt(hyp))[:8]}:{earlier}"


def finding_keys(findings: Iterable[Finding]) -> list[str]:
    seen: Counter[tuple[str, str, str]] = Counter()
    keys = []
    for finding in findings:
        what = finding.kind, excerpt(finding.ref), excerpt(finding.hyp)
        keys.append(finding_key(*what, seen[what]))
        seen[what] += 1
    return keys


def text_hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:32]
