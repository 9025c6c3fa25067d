"""A pair as HTML, for a notebook. Every text is escaped."""

from collections.abc import Iterable, Sequence
from html import escape

from medwer_engine.findings import Finding
from medwer_engine.semantic.steps import ERROR_KINDS, Alignment
from medwer_engine.support.wording import NOT_CHECKED
from medwer_engine.tokens.tokenizer import Tokens

CAUTION = "Findings come from fixed rules, which miss some errors. Few, or none, is no all-clear."


def pair_html(ref: str, hyp: str, semantic: Alignment, findings: list[Finding] | None) -> str:
    """Both texts with their errors marked, and the findings, which are None if not checked."""
    wrong = [step for step in semantic.steps if step.kind in ERROR_KINDS]
    said = _marked(ref, semantic.ref, [(step.ref_start, step.ref_stop) for step in wrong])
    heard = _marked(hyp, semantic.hyp, [(step.hyp_start, step.hyp_stop) for step in wrong])
    texts = f"<p><b>Reference:</b> {said}<br><b>Hypothesis:</b> {heard}</p>"
    if findings is None:
        return f"{texts}<p>Findings: {NOT_CHECKED}, as there are no tables for this language.</p>"
    rows = [(found.severity, found.ref, found.hyp, found.why) for found in findings]
    titles = ("severity", "reference", "hypothesis", "reason")
    return f"{texts}{html_table(titles, rows) if rows else '<p>No findings.</p>'}<p>{CAUTION}</p>"


def _marked(text: str, tokens: Tokens, ranges: Iterable[tuple[int, int]]) -> str:
    parts, done = [], 0
    for start, end in (tokens.span(first, stop) for first, stop in ranges if first < stop):
        # Several tokens can come from one written word.
        if (start := max(start, done)) < end:
            parts.append(f"{escape(text[done:start])}<mark>{escape(text[start:end])}</mark>")
            done = end
    return "".join(parts) + escape(text[done:])


def html_table(titles: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """A table of plain texts."""
    head = "".join(f"<th>{escape(title)}</th>" for title in titles)
    body = ("".join(f"<td>{escape(cell)}</td>" for cell in row) for row in rows)
    return f"<table>{''.join(f'<tr>{row}</tr>' for row in (head, *body))}</table>"
