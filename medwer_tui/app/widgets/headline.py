"""The figures at the top of the explorer, as many as the width allows."""

from medwer_engine.evaluation.metrics import ERROR_RATES
from medwer_engine.support.wording import counted
from medwer_engine.tally.figures import Figures
from medwer_tui.view.blocks import SEVERITY_MARKS, Line, percent
from medwer_tui.view.cells import cell_len, clip

_SHORT = {"medical_wer": "med", "sem_wer": "sem", "kw_wer": "kw"}


def headline(name: str, figures: Figures, total: int, width: int) -> Line:
    """The fullest of several wordings that fits."""
    for detail in range(4, -2, -1):
        line = _worded(name, figures, total, detail)
        if sum(cell_len(text) for text, _ in line) <= width:
            break
    return line


def _worded(name: str, figures: Figures, total: int, detail: int) -> Line:
    gap = "   " if detail > 2 else "  "
    size = counted(total, "utterance" if detail > 1 else "row")
    if figures.utterances != total:
        size = (
            f"{figures.utterances:,} of {size}"
            if detail > 0
            else counted(figures.utterances, "row")
        )
    line = [(clip(name, 30 if detail >= 0 else 12), "title"), (f"  {size}", "muted")]
    for metric in ERROR_RATES[: 5 if detail > 3 else 4]:
        label = metric.label if detail > 1 else _SHORT.get(metric.key, metric.label)
        line += [(f"{gap}{label} ", "muted"), (percent(figures.rates[metric.key].value), "strong")]
    if detail > 3:
        recall = percent(figures.rates["drug_recall"].value)
        line += [(f"{gap}drug recall ", "muted"), (recall, "strong")]
    for severity in ("critical", "major")[: 2 if detail > 2 else 1]:
        found = figures.findings[severity]
        text = f"{gap}{SEVERITY_MARKS[severity]} {found:,}" + f" {severity}" * (detail > 0)
        line.append((text, severity if found else "muted"))
    return line
