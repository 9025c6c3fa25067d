"""Boils batches of pairs down to counts and labelled events, small enough to keep for millions."""

from array import array
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from medwer_engine.analysis import PairAnalysis, analyzer_for
from medwer_engine.consensus import disputed, suspicions
from medwer_engine.corpus import Fields
from medwer_engine.protocol import ProtocolCounts
from medwer_engine.semantic import Tokens
from medwer_engine.settings import Settings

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
_EDGE_PUNCTUATION = ' .,;:!?"“”…।'


class EventLog(dict[tuple[Any, ...], list[int]]):
    """For each label, the rows where it occurred, once for each time."""

    def __missing__(self, label: tuple[Any, ...]) -> list[int]:
        rows = self[label] = []
        return rows


@dataclass
class BatchScores:
    """One system's results on one batch. Rows count from the start of the batch."""

    counts: "array[int]" = field(default_factory=lambda: array("i"))
    risks: "array[float]" = field(default_factory=lambda: array("d"))
    terms: EventLog = field(default_factory=EventLog)
    protocol_terms: EventLog = field(default_factory=EventLog)
    findings: EventLog = field(default_factory=EventLog)
    confusions: EventLog = field(default_factory=EventLog)
    forgiven: EventLog = field(default_factory=EventLog)
    keywords: EventLog = field(default_factory=EventLog)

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
            for mention in pair.protocol.mentions():
                self.protocol_terms[mention[:4]].append(row)
        for found, doubted in zip(pair.findings, doubts, strict=True):
            label = found.kind, found.severity, excerpt(found.ref), excerpt(found.hyp), found.why
            self.findings[*label, doubted].append(row)
        for category, (errors, total) in keywords.by_category.items():
            self.keywords[category, total, errors].append(row)
        for kind, ref_start, ref_stop, hyp_start, hyp_stop, _, _, rule in semantic.steps:
            if kind == "equal":
                continue
            if kind in ("match", "free"):
                self.forgiven[(rule,)].append(row)
            elif 0 < ref_stop - ref_start <= _LONGEST_CONFUSION >= hyp_stop - hyp_start > 0:
                said = _words(semantic.ref, ref_start, ref_stop)
                self.confusions[said, _words(semantic.hyp, hyp_start, hyp_stop)].append(row)


def excerpt(text: str) -> str:
    return text if len(text) <= _LONGEST_EXCERPT else text[:_LONGEST_EXCERPT] + "…"


def plain_words(text: str) -> str:
    return text.lower().strip(_EDGE_PUNCTUATION)


def score_batch(settings: Settings, rows: Sequence[Row]) -> list[BatchScores]:
    analyse = analyzer_for(settings).pair
    results = [BatchScores() for _ in rows[0][1]]
    for row, (fields, texts) in enumerate(rows):
        pairs = [analyse(ref, hyp, fields) for ref, hyp in texts]
        suspect = suspicions(pairs)
        for system, pair in enumerate(pairs):
            results[system].add(row, pair, len(suspect), disputed(pair, system, suspect))
    return results


def _words(tokens: Tokens, start: int, stop: int) -> str:
    first, last = tokens.span(start, stop)
    return plain_words(excerpt(tokens.text[first:last]))
