"""A run as HTML, for a notebook. Every text is escaped."""

from collections.abc import Iterable, Sequence
from html import escape

from medwer_engine.evaluation.columns import SystemScores, coverage
from medwer_engine.evaluation.metrics import HEADLINE, NOT_MEASURED, Metric
from medwer_engine.evaluation.pair_html import CAUTION, html_table
from medwer_engine.findings import SEVERITIES
from medwer_engine.support.wording import NOT_CHECKED


def run_html(names: Sequence[str], systems: Sequence[SystemScores], notes: Iterable[str]) -> str:
    """Each system's headline rates and findings, above the notes."""
    labels = [m.label if m.per == 100 else f"{m.label} per {m.per:,} words" for m in HEADLINE]
    rows = [
        [name, *(_rate(metric, scores) for metric in HEADLINE), *_counts(scores)]
        for name, scores in zip(names, systems, strict=True)
    ]
    paragraphs = "".join(f"<p>{escape(note)}</p>" for note in (*notes, CAUTION))
    return html_table(["system", *labels, *SEVERITIES], rows) + paragraphs


def _rate(metric: Metric, scores: SystemScores) -> str:
    if not metric.is_measured(scores.is_of_draft):
        return NOT_MEASURED
    if metric.needs_tables and coverage([scores], None).is_blind:
        return NOT_CHECKED
    if (rate := metric.rate(scores).value) is None:
        return "–"
    return _bounded(f"{rate:.1%}" if metric.per == 100 else f"{rate * metric.per:.2f}", scores)


def _counts(scores: SystemScores) -> list[str]:
    if coverage([scores], None).is_blind:
        return [NOT_CHECKED] * len(SEVERITIES)
    return [_bounded(f"{scores.total(severity):,}", scores) for severity in SEVERITIES]


def _bounded(figure: str, scores: SystemScores) -> str:
    return f"at least {figure}" if scores.is_of_draft else figure
