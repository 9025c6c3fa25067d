"""The findings of a row, as errors that judgements can meet."""

from collections.abc import Sequence
from functools import lru_cache, partial
from typing import NamedTuple

from medwer_engine.evaluation.evaluation import Evaluation
from medwer_engine.review.judgement import Anchor
from medwer_engine.review.words import Error, Words, words_of
from medwer_engine.semantic import ERROR_KINDS
from medwer_engine.support.spans import Range, Span


class Raised(NamedTuple):
    error: Error
    severity: str
    ref: Range
    hyp: Range
    """The words of the whole finding."""

    def anchor(self, ref: Words) -> Anchor:
        at, size, *_ = self.error
        shown = [self.ref[0] - at, self.ref[1] - at, *self.hyp]
        return Anchor(self.error, ref.signs(at, at + size), shown, self.severity)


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
        """A system and its finding, if an error is none once the span reads `words`."""
        ref = words_of(self.evaluation.corpus.refs[row])
        mended = Error.of(ref, words_of(words), span, (0, len(words)))
        return [
            (system, index)
            for system in range(len(self.evaluation.names))
            for index, one in enumerate(self.at(system, row))
            if one.error == mended
        ][:1]


def _words(evaluation: Evaluation, system: int, row: int) -> tuple[Words, Words]:
    own = evaluation.corpus.systems[system]
    return words_of(own.refs[row]), words_of(own.hyps[row])


def _raised(evaluation: Evaluation, is_scored: bool, system: int, row: int) -> Sequence[Raised]:
    if is_scored:
        events = evaluation.scores[system].findings
        sites = ((events.label(at), events.site(at)) for at in events.in_row(row))
        found = [(event.severity, site[1:3], site[3:5]) for event, site in sites]
    else:
        findings = evaluation.pair(system, row).findings
        found = [(one.severity, one.ref_span, one.hyp_span) for one in findings]
    if not found:
        return ()
    ref, hyp = _words(evaluation, system, row)
    return [
        Raised(Error.of(ref, hyp, said, heard), severity, ref.within(said), hyp.within(heard))
        for severity, said, heard in found
    ]
