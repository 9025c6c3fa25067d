"""Gives anchors to the judgements of format 1, once their texts are at hand."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from medwer_engine.evaluation.evaluation import Evaluation
from medwer_engine.findings import Finding
from medwer_engine.review.format1 import DERIVED, WHOLE_ROW, is_on_finding
from medwer_engine.review.judgement import Anchor, Judgement
from medwer_engine.review.raised import Findings, Raised
from medwer_engine.review.rows import Rows
from medwer_engine.review.words import Error, Words, text_hash
from medwer_engine.support.spans import Span

_LONGEST_EXCERPT = 160
"""Format 1 hashed this much of a finding's words, whatever events keep today."""
_REACH = 8


class Adoption:
    def __init__(self, rows: Rows, findings: Findings) -> None:
        self._rows, self._findings = rows, findings

    def restated(self, old: Judgement, row: int) -> Judgement | None:
        """None while the texts differ from those judged, or its finding cannot be told."""
        for system, own in enumerate(self._findings.evaluation.corpus.systems):
            if (text_hash(own.refs[row]), text_hash(own.hyps[row])) == old.spot[1:3]:
                new = old._replace(
                    source=self._rows.sources.of(system),
                    spot=self._rows.spot(system, row),
                    old_key="",
                    replaces=old.number,
                )
                if is_on_finding(old):
                    anchor = self._anchor(old.old_key, system, row)
                    return new._replace(anchor=anchor) if anchor else None
                if old.old_key == WHOLE_ROW and old.value:
                    return new._replace(covers=self._shown(system, row))
                return new._replace(value="") if old.old_key == DERIVED else new
        return None

    def _shown(self, system: int, row: int) -> list[Anchor]:
        """Nothing says that the reviewer saw what only today's --lexicon raises, or other rows."""
        ref = self._findings.words(system, row)[0]
        raised = self._without_lexicon.at(system, row)
        return [finding._replace(error=finding.in_row).anchor(ref) for finding in raised]

    @cached_property
    def _without_lexicon(self) -> Findings:
        evaluation = self._findings.evaluation
        if not evaluation.settings.lexicon:
            return self._findings
        settings = replace(evaluation.settings, lexicon=())
        return Findings(Evaluation(evaluation.corpus, settings), is_scored=False)

    def _anchor(self, key: str, system: int, row: int) -> Anchor | None:
        kind, said, heard, rank = key.split(":")
        earlier, twins = map(int, rank.split("/"))
        findings = self._findings.evaluation.pair(system, row).findings
        ref, hyp = self._findings.words(system, row)
        places = [
            (one.ref_span, one.hyp_span)
            for one in findings
            if (one.kind, _hash(one.ref), _hash(one.hyp)) == (kind, said, heard)
        ]
        if len(places) < max(twins, earlier + 1):
            places = sorted(set(_near(findings, ref, hyp, said, heard)))
            if len(places) != twins or earlier >= twins:
                return None
        spans = places[earlier]
        error = Error.of(ref, hyp, *spans)
        return Raised(error, "", ref.within(spans[0]), hyp.within(spans[1]), error).anchor(ref)


def _near(
    findings: Sequence[Finding], ref: Words, hyp: Words, said: str, heard: str
) -> Iterator[tuple[Span, Span]]:
    """Where the old finding's words stand, at a finding whose kind or spans have changed since."""
    for finding in findings:
        ref_span = _closest(ref, finding.ref_span, said)
        if ref_span and (hyp_span := _closest(hyp, finding.hyp_span, heard)):
            yield ref_span, hyp_span


def _closest(words: Words, span: Span, wanted: str) -> Span | None:
    start, stop = words.within(span)
    if wanted == _hash(""):
        return span[0], span[0]

    def around(at: int) -> list[int]:
        places = range(max(0, at - _REACH), min(len(words.spans), at + _REACH) + 1)
        return sorted(places, key=lambda place: abs(place - at))

    spans = (
        words.span(first, last)
        for first in around(start)
        for last in around(stop)
        if first < last and first <= stop and start <= last
    )
    return next((one for one in spans if _hash(words.text[slice(*one)]) == wanted), None)


def _hash(text: str) -> str:
    excerpt = text if len(text) <= _LONGEST_EXCERPT else text[:_LONGEST_EXCERPT] + "…"
    return text_hash(excerpt)[:8]
