"""What a reviewer records about a pair, and what ties it to that pair."""

import hashlib
import zlib
from collections.abc import Iterable
from typing import NamedTuple

from medwer_engine.evaluation.events import identities
from medwer_engine.findings import Finding
from medwer_engine.transcript.corpus import System

VERDICTS = {
    "no_impact": "no impact",
    "minor": "minor",
    "significant": "significant",
    "reference_wrong": "reference wrong",
}
_GRAVEST_FIRST = ("significant", "minor", "reference_wrong", "no_impact")
_SAMPLED_ROWS = 32
_TELLING_LENGTH = 40


class Mark(NamedTuple):
    flagged: bool = False
    verdict: str | None = None
    note: str = ""
    finding_verdicts: tuple[tuple[str, str], ...] = ()
    """By `finding_key`, since a whole recording is one pair. An empty verdict is one still owed."""
    stale: bool = False
    """One of the two texts has been edited since."""

    @property
    def is_blank(self) -> bool:
        return not (self.flagged or self.verdict or self.note or self.finding_verdicts)

    @property
    def owed(self) -> int:
        return sum(not verdict for _, verdict in self.finding_verdicts)

    @property
    def is_reviewed(self) -> bool:
        return self.verdict is not None and not self.owed and not self.stale

    def verdict_on(self, finding: str) -> str | None:
        """The pair's verdict covers its findings until one of them is judged alone."""
        if not self.finding_verdicts:
            return self.verdict
        return dict(self.finding_verdicts).get(finding) or None

    def judged(self, verdict: str | None) -> "Mark":
        """A verdict on the whole pair, which settles what is owed."""
        given = tuple(one for one in self.finding_verdicts if one[1])
        return self._replace(verdict=verdict, finding_verdicts=given)

    def judged_on(self, finding: str, verdict: str | None, serious: Iterable[str]) -> "Mark":
        """The pair takes the gravest verdict once no `serious` finding could make it graver."""
        verdicts = {key: self.verdict_on(key) or "" for key in serious}
        owed = set(verdicts)
        verdicts |= {**dict(self.finding_verdicts), finding: verdict or ""}
        kept = tuple((key, given) for key, given in verdicts.items() if given or key in owed)
        gravest = next((name for name in _GRAVEST_FIRST if name in verdicts.values()), None)
        mark = self._replace(verdict=gravest, finding_verdicts=kept if gravest else ())
        return mark._replace(verdict=None) if mark.owed and gravest != "significant" else mark

    def record(self) -> dict[str, object]:
        return {name: getattr(self, name) for name in ("flagged", "verdict", "note", "stale")}


class PairKey(NamedTuple):
    id: str
    ref_hash: str
    hyp_hash: str


class Output(NamedTuple):
    """Checksums of a system's first rows: enough to know the corpus and the system again."""

    name: str
    refs: str
    hyps: str

    @classmethod
    def of(cls, ids: list[str], system: System) -> "Output":
        def checksums(texts: list[str]) -> str:
            rows = zip(ids[:_SAMPLED_ROWS], texts, strict=False)
            return " ".join(f"{zlib.crc32(' '.join(row).encode()):08x}" for row in rows)

        return cls(system.name, checksums(system.refs), checksums(system.hyps))

    def is_edit_of(self, earlier: "Output", same_ref: bool, shared_text: str) -> bool:
        """Whether a pair that shares an id and one text with an earlier pair is that pair."""
        same, size = _overlap(
            *((self.refs, earlier.refs) if same_ref else (self.hyps, earlier.hyps))
        )
        # Unrelated corpora share ids like 5 and texts like "Okay."
        if 2 * same < size and len(shared_text) < _TELLING_LENGTH:
            return False
        same, size = _overlap(self.hyps, earlier.hyps)
        return not same_ref or self.name == earlier.name or size - same <= max(1, size // 4)


def _overlap(checksums: str, others: str) -> tuple[int, int]:
    ours, theirs = set(checksums.split()), set(others.split())
    return len(ours & theirs), max(len(ours), len(theirs))


def finding_key(kind: str, ref: str, hyp: str, earlier: int) -> str:
    """Names a finding within its pair, from its identity."""
    return f"{kind}:{text_hash(ref)[:8]}:{text_hash(hyp)[:8]}:{earlier}"


def finding_keys(findings: Iterable[Finding]) -> list[str]:
    return [finding_key(*identity) for identity in identities(findings)]


def text_hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:32]
