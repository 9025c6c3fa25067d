"""The findings of a row, as errors that judgements can meet."""

from collections.abc import Sequence
from functools import lru_cache, partial
from typing import NamedTuple

from medwer_engine.evaluation.evaluation import Evaluation
from medwer_engine.evaluation.events import FindingEvent
from medwer_engine.findings import Finding
from medwer_engine.findings.rules import OF_A_RECORDING
from medwer_engine.review.corrections import Correction, corrected
from medwer_engine.review.judgement import Anchor
from medwer_engine.review.twins import digest
from medwer_engine.review.words import Error, Words, words_of
from medwer_engine.semantic import ERROR_KINDS
from medwer_engine.support.spans import Range, Span


class Raised(NamedTuple):
    error: Error
    severity: str
    ref: Range
    hyp: Range
    """The words of the finding in its row."""
    in_row: Error
    """What the row alone shows. It is less than `error` if the finding reaches other rows."""

    def anchor(self, ref: Words) -> Anchor:
        at, size, *_ = self.error
        shown = [self.ref[0] - at, self.ref[1] - at, *self.hyp]
        if self.error != self.in_row:
            shown = [0, 0, 0, 0]  # No words of this row can stand for it.
        return Anchor(self.error, ref.signs(at, at + size), shown, self.severity)


def error_of(
    finding: Finding | FindingEvent, ref: Words, hyp: Words, ref_span: Span, hyp_span: Span
) -> Error:
    """A finding as an error, known by all its words in whichever row they lie."""
    said, heard = finding.particulars.whole_ref, finding.particulars.whole_hyp
    if heard:
        hyp, hyp_span = Words(heard.words), (0, len(heard.words))
    error = Error.of(ref, hyp, ref_span, hyp_span)
    beyond = Words(said.words).items if said else []
    if finding.rule in OF_A_RECORDING:
        beyond = [finding.rule]
    return error._replace(heard=digest([error.heard, *beyond])) if beyond else error


class Findings:
    def __init__(self, evaluation: Evaluation, is_scored: bool) -> None:
        self.evaluation = evaluation
        self.is_scored = is_scored
        self.at = lru_cache(256)(partial(_raised, evaluation, is_scored))
        """In the order of the pair's `findings`."""

    def words(self, system: int, row: int) -> tuple[Words, Words]:
        return _words(self.evaluation, system, row)

    def anchors(self, system: int, row: int) -> list[Anchor]:
        ref = self.words(system, row)[0]
        return [one.anchor(ref) for one in self.at(system, row)]

    def wrong_words(self, system: int, row: int) -> tuple[set[int], set[int]]:
        """Those of each side that the semantic reading takes for errors."""
        alignment = self.evaluation.pair(system, row).semantic
        ref, hyp = self.words(system, row)
        said: set[int] = set()
        heard: set[int] = set()
        for step in alignment.steps:
            if step.kind in ERROR_KINDS:
                said.update(range(*ref.within(alignment.ref.span(step.ref_start, step.ref_stop))))
                heard.update(range(*hyp.within(alignment.hyp.span(step.hyp_start, step.hyp_stop))))
        return said, heard

    def mended_by(self, row: int, span: Span, words: str) -> list[tuple[int, int]]:
        """A system and its finding, for each error that is none once the span reads `words`."""
        ref = words_of(self.evaluation.corpus.refs[row])
        as_typed = Error.of(ref, words_of(words), span, (0, len(words)))
        mended: dict[Error, tuple[int, int]] = {}
        for system in range(len(self.evaluation.names)):
            for index, raised in enumerate(self.at(system, row)):
                if raised.error == as_typed or self._says_the_same(
                    system, row, raised, span, words
                ):
                    mended.setdefault(raised.error, (system, index))
        return list(mended.values())

    def _says_the_same(self, system: int, row: int, raised: Raised, span: Span, words: str) -> bool:
        """Whether the finding's words are the corrected ones in another form: `2` for `two`."""
        ref, hyp = self.words(system, row)
        said, heard = ref.span(*raised.ref), hyp.span(*raised.hyp)
        is_worded_otherwise = ref.items[slice(*raised.ref)] != hyp.items[slice(*raised.hyp)]
        if raised.error != raised.in_row or not is_worded_otherwise or not _touch(said, span):
            return False
        if ref.text != self.evaluation.corpus.refs[row]:
            return False
        text = corrected(ref.text, [Correction(span, words, "")])[0]
        language = {"language": self.evaluation.pair(system, row).language}
        pair = self.evaluation.analyzer.pair(text, hyp.text, language)
        said = min(said[0], span[0]), max(said[1], span[1]) + len(text) - len(ref.text)
        left = [(finding.ref_span, finding.hyp_span) for finding in pair.findings]
        left += [
            (pair.semantic.ref.span(*step[1:3]), pair.semantic.hyp.span(*step[3:5]))
            for step in pair.semantic.steps
            if step.kind in ERROR_KINDS
        ]
        return not any(_overlap(ours, said) or _overlap(theirs, heard) for ours, theirs in left)


def _touch(a: Span, b: Span) -> bool:
    return a[0] <= b[1] and b[0] <= a[1]


def _overlap(a: Span, b: Span) -> bool:
    return a[0] < b[1] and b[0] < a[1]


def _words(evaluation: Evaluation, system: int, row: int) -> tuple[Words, Words]:
    own = evaluation.corpus.systems[system]
    return words_of(own.refs[row]), words_of(own.hyps[row])


def _raised(evaluation: Evaluation, is_scored: bool, system: int, row: int) -> Sequence[Raised]:
    found: Sequence[tuple[Finding | FindingEvent, Span, Span]]
    if is_scored:
        events = evaluation.scores[system].findings
        sites = ((events.label(at), events.site(at)) for at in events.in_row(row))
        found = [(event, site[1:3], site[3:5]) for event, site in sites]
    else:
        findings = evaluation.pair(system, row).findings
        found = [(finding, finding.ref_span, finding.hyp_span) for finding in findings]
    if not found:
        return ()
    ref, hyp = _words(evaluation, system, row)
    return [
        Raised(
            error_of(finding, ref, hyp, said, heard),
            finding.severity,
            ref.within(said),
            hyp.within(heard),
            Error.of(ref, hyp, said, heard),
        )
        for finding, said, heard in found
    ]
