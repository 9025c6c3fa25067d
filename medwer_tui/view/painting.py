"""Gives each token of a pair its look: differences, terms and findings."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence

from medwer_engine.evaluation.analysis import PairAnalysis
from medwer_engine.findings import Finding
from medwer_engine.semantic import Step
from medwer_engine.support.spans import Mention, Span
from medwer_tui.view.blocks import SEVERITY_MARKS
from medwer_tui.view.shown_text import ShownText

_LONGEST_UNBROKEN = 4
_STEP_ROLES = {"free": "free", "match": "forgiven", "near": "near"}


def tokens_in(spans: Sequence[Span], span: Span) -> range:
    start = bisect_right(spans, span[0], key=lambda token: token[1])
    stop = bisect_left(spans, span[1], key=lambda token: token[0])
    return range(start, stop if span[0] < span[1] else start)


def finding_tokens(pair: PairAnalysis, finding: Finding) -> tuple[range, range]:
    ref, hyp = pair.semantic.ref.spans, pair.semantic.hyp.spans
    return tokens_in(ref, finding.ref_span), tokens_in(hyp, finding.hyp_span)


def paint(
    pair: PairAnalysis,
    ref: ShownText | None,
    hyp: ShownText,
    steps: Sequence[Step],
    mentions: Sequence[Mention],
    findings: Sequence[Finding],
) -> None:
    """Later marks cover earlier ones: differences, then terms, then the gravest findings."""

    def places(*ranges: tuple[int, int] | None) -> list[tuple[ShownText, int, int]]:
        return [(side, *at) for side, at in zip((ref, hyp), ranges, strict=True) if side and at]

    for mention in mentions:
        for side, start, stop in places(mention.ref, mention.hyp):
            if mention.status == "hit":
                side.paint(start, stop, "term")
                side.keep_together(start, stop)
    for step in steps:
        if step.kind != "equal":
            role = "script" if step.rule == "script" else _STEP_ROLES.get(step.kind, "error")
            for side, start, stop in places(step[1:3], step[3:5]):
                side.paint(start, stop, role)
    bracketed = set()
    for mention in mentions:
        if mention.status != "hit":
            # A lexicon term in another's place has its own mention; a protocol term has none.
            is_term = mention.status == "invented" or (
                mention.status == "replaced" and not mention.type
            )
            hyp_term = mention.hyp if is_term else None
            for side, start, stop in places(mention.ref, hyp_term):
                if (side, start) not in bracketed:
                    bracketed.add((side, start))
                    side.paint(start, stop, "missed")
                    side.keep_together(start, stop)
                    side.enclose(start, stop, "⟦", "⟧")
    serious = [finding for finding in findings if finding.severity != "minor"]
    for finding in sorted(serious, key=lambda finding: finding.severity == "critical"):
        ranges = [(tokens.start, tokens.stop) for tokens in finding_tokens(pair, finding)]
        for side, start, stop in places(*ranges):
            side.paint(start, stop, f"in-{finding.severity}")
            if stop - start <= _LONGEST_UNBROKEN:
                side.keep_together(start, stop)
            if start < stop:
                side.signs[start] = SEVERITY_MARKS[finding.severity]
