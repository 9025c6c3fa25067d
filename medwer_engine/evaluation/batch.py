"""Boils batches of pairs down to counts and labelled events, small enough to keep for millions."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from medwer_engine.evaluation.analysis import PairAnalysis, Texts, analyzer_for
from medwer_engine.evaluation.consensus import disputed, suspicions
from medwer_engine.findings import Finding
from medwer_engine.protocol import ProtocolCounts
from medwer_engine.settings import Settings
from medwer_engine.transcript.corpus import Fields

Row = tuple[Fields, Sequence[tuple[str, str]]]
"""A reference's fields, and each system's pair of texts."""

COUNTS = (
    *ProtocolCounts._fields,
    *("skipped", "whole_words", "unfolded"),
    *("sem_errors", "sem_words", "char_edits", "ref_chars", "keyword_errors", "keywords"),
    "suspect",
)
_SKIPPED = ProtocolCounts(0, 0, 0, 0, 0, 0, 0)
_LONGEST_CONFUSION = 3
_LONGEST_EXCERPT = 160


EventLog = defaultdict[tuple[Any, ...], list[int]]
"""For each label, the rows where it occurred, once for each time."""
_new_log: Callable[[], EventLog] = partial(defaultdict, list)


@dataclass
class BatchScores:
    """One system's results on one batch. Rows count from the start of the batch."""

    counts: "array[int]" = field(default_factory=lambda: array("i"))
    risks: "array[float]" = field(default_factory=lambda: array("d"))
    terms: EventLog = field(default_factory=_new_log)
    protocol_terms: EventLog = field(default_factory=_new_log)
    findings: EventLog = field(default_factory=_new_log)
    confusions: EventLog = field(default_factory=_new_log)
    forgiven: EventLog = field(default_factory=_new_log)
    keywords: EventLog = field(default_factory=_new_log)

    def add(self, row: int, pair: PairAnalysis, suspect: int, doubts: list[bool]) -> None:
        protocol, semantic, keywords = pair.protocol.counts, pair.semantic, pair.keywords
        scored, treatment = protocol is not None, pair.protocol.treatment
        self.counts.extend(protocol or _SKIPPED)
        self.counts.extend(
            (
                *(not scored, scored and treatment == "whole_words"),
                scored and treatment == "unfolded",
                *(semantic.errors, semantic.ref_words, semantic.char_edits, semantic.ref_chars),
                *(keywords.errors, keywords.keywords, suspect),
            )
        )
        self.risks.append(pair.risk)
        for mention in pair.mentions:
            self.terms[mention[:4]].append(row)
        if scored:
            for outcome in pair.protocol.outcomes():
                self.protocol_terms[outcome].append(row)
        if pair.findings:
            labels = zip(pair.findings, identities(pair.findings), doubts, strict=True)
            for found, (kind, ref, hyp, earlier), doubted in labels:
                self.findings[kind, found.severity, ref, hyp, found.why, doubted, earlier].append(
                    row
                )
        for category, (errors, total) in keywords.by_category.items():
            self.keywords[category, total, errors].append(row)
        for kind, ref_start, ref_stop, hyp_start, hyp_stop, _, _, rule in semantic.steps:
            if kind == "equal":
                continue
            if kind in ("match", "free"):
                self.forgiven[(rule,)].append(row)
            elif 0 < ref_stop - ref_start <= _LONGEST_CONFUSION >= hyp_stop - hyp_start > 0:
                said = excerpt(semantic.ref.phrase(ref_start, ref_stop))
                self.confusions[said, excerpt(semantic.hyp.phrase(hyp_start, hyp_stop))].append(row)


def excerpt(text: str) -> str:
    return text if len(text) <= _LONGEST_EXCERPT else text[:_LONGEST_EXCERPT] + "…"


def identities(findings: Iterable[Finding]) -> Iterator[tuple[str, str, str, int]]:
    """Each finding's kind and words, and how many just like it come earlier in its pair."""
    seen: dict[tuple[str, str, str], int] = {}
    for finding in findings:
        what = finding.kind, excerpt(finding.ref), excerpt(finding.hyp)
        seen[what] = seen.get(what, -1) + 1
        yield *what, seen[what]


def score_batch(settings: Settings, rows: Sequence[Row]) -> list[BatchScores]:
    analyzer = analyzer_for(settings)
    by_system = [
        analyzer.pairs([Texts(*texts[system], fields) for fields, texts in rows])
        for system in range(len(rows[0][1]))
    ]
    results = [BatchScores() for _ in by_system]
    for row, pairs in enumerate(zip(*by_system, strict=True)):
        suspect = suspicions(pairs)
        for system, pair in enumerate(pairs):
            results[system].add(row, pair, len(suspect), disputed(pair, system, suspect))
    return results
