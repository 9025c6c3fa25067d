"""A tail that a recogniser made up in another language must not hide the errors before it."""

from bisect import bisect_left
from dataclasses import replace

from medwer_engine.evaluation.pair_analysis import PairAnalysis, Texts
from medwer_engine.findings import Finding
from medwer_engine.findings.driver import assessment
from medwer_engine.findings.finding import SEVERITIES
from medwer_engine.language.detection.tails import STOPS, tail_start
from medwer_engine.semantic import ERROR_KINDS

_FEWEST_WORDS = 3  # Fewer may be the reference's own last words, garbled.


def without_tail(texts: Texts, pair: PairAnalysis) -> Texts:
    """The same `texts`, unless the hypothesis runs on in another language."""
    alignment, language = pair.semantic, pair.semantic.ref.language
    if pair.language is None or not any(step.kind in ERROR_KINDS for step in alignment.steps[-2:]):
        return texts
    cut = tail_start(texts.hyp, pair.language)
    if cut == len(texts.hyp):
        return texts
    first, size = bisect_left(alignment.hyp.spans, (cut, 0)), len(alignment.hyp)
    # Words that match across scripts are the reference's, and so is all before them.
    matches = [step.hyp_stop for step in alignment.steps if step.kind == "match"]
    if language.grammar.letters and matches and matches[-1] > first:
        first = matches[-1]
        cut, _ = alignment.hyp.span(first, size)
    steps = [step for step in alignment.steps if step.hyp_stop > first]
    wrong = sum(s.hyp_stop - max(first, s.hyp_start) for s in steps if s.kind in ERROR_KINDS)
    is_added = any(step.kind == "insert" for step in steps) or size > len(alignment.ref)
    is_apart = is_added or texts.hyp[:cut].rstrip().endswith(STOPS) or not language.grammar.letters
    if 2 * wrong <= size - first or not (is_apart or wrong >= _FEWEST_WORDS):
        return texts
    return texts._replace(hyp=texts.hyp[:cut], hyp_turns=())


def with_hidden_findings(pair: PairAnalysis, bare: PairAnalysis) -> PairAnalysis:
    """Adds the findings that only `bare`, the pair without its tail, has or has more gravely."""
    hidden = [
        finding
        for finding in bare.findings
        if not any(_stands_for(other, finding) for other in pair.findings)
    ]
    kept = [
        finding
        for finding in pair.findings
        if not any(_stands_for(other, finding) for other in hidden)
    ]
    _, findings, risk, parts, _ = assessment(pair.semantic, pair.mentions, kept + hidden, ())
    return replace(pair, findings=findings, risk=risk, risk_parts=parts)


def _stands_for(finding: Finding, other: Finding) -> bool:
    """Whether it is of the other's kind, at its place, and at least as grave."""
    (start, end), (other_start, other_end) = finding.ref_span, other.ref_span
    return (
        finding.kind == other.kind
        and start <= other_end
        and other_start <= end
        and SEVERITIES.index(finding.severity) <= SEVERITIES.index(other.severity)
    )
