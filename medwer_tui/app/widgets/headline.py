"""The figures at the top of the explorer, as many as the width allows."""

from medwer_engine.evaluation.metrics import ERROR_RATES, FINDING_RATES, RECALLS, SPEAKER_RATES
from medwer_engine.stats.figures import Figures
from medwer_engine.support.wording import counted
from medwer_tui.app.scene import Scene
from medwer_tui.view.blocks import SEVERITY_MARKS, Line, percent, width_of
from medwer_tui.view.cells import cell_len
from medwer_tui.view.coverage import NOT_CHECKED, UNCHECKED_CELL, is_unknown, metric_text

_SHORT = {"medical_wer": "med", "sem_wer": "sem", "kw_wer": "kw"}
_WHOLE_NAME, _SHORT_NAME, _SHORTEST_NAME = 48, 24, 12


def headline(scene: Scene, figures: Figures, width: int) -> Line:
    """The fullest of several wordings that fits. The name takes the room that is left."""
    for detail in range(4, -5, -1):
        line = _worded(scene, figures, detail)
        room = width - width_of(line)
        least = _WHOLE_NAME if detail > 0 else _SHORT_NAME if detail > -3 else _SHORTEST_NAME
        if room >= min(cell_len(scene.name), least):
            break
    return [(scene.short_name(scene.system, max(room, _SHORTEST_NAME)), "title"), *line]


def standing_line(figures: Figures, width: int) -> Line:
    """The critical and major findings, and what reviewers have made of them."""
    if figures.serious is None:
        return []
    for detail in (2, 1, 0):
        gap = "   " if detail > 1 else "  "
        line: Line = [("■▲", "muted")]
        for name, count in figures.serious.items():
            if name != "cleared" or (count and detail):
                line += [(f"{gap if line[1:] else ' '}{count:,}", "strong"), (f" {name}", "muted")]
        for metric, mark in zip(FINDING_RATES, ("■▲", "■"), strict=True):
            rate = metric_text(metric, figures.rates[metric.key].value)
            line += [(f"{gap}{metric.label if detail > 1 else mark} ", "muted"), (rate, "strong")]
        line.append((" per 1,000 words" if detail > 1 else " /1k words", "muted"))
        if width_of(line) <= width:
            break
    return line


def _worded(scene: Scene, figures: Figures, detail: int) -> Line:
    total, noun = len(scene.evaluation), scene.evaluation.row_noun
    gap = "   " if detail > 2 else "  "
    noun = "row" if noun == "utterance" and detail <= 1 else noun
    size = counted(total, noun)
    if figures.utterances != total:
        size = (
            f"{figures.utterances:,} of {size}" if detail > 0 else counted(figures.utterances, noun)
        )
    line = [(f"  {size}", "muted")]
    wer, *others = (*ERROR_RATES, RECALLS["drug"])
    speakers = [metric for metric in SPEAKER_RATES if figures.rates[metric.key].whole]
    metrics = [wer, *speakers, *others[: 5 if detail > 3 else 3]]
    metrics = metrics[: {-2: 4, -3: 3, -4: 2}.get(detail)]
    for metric in metrics:
        if not is_unknown(figures, metric):
            label = metric.label if detail > 1 else _SHORT.get(metric.key, metric.label)
            rate = percent(figures.rates[metric.key].value)
            line += [(f"{gap}{label} ", "muted"), (rate, "strong")]
    if figures.findings is None:
        what = "kwWER, recall and findings" if detail > 1 else "findings"
        return [*line, (f"{gap}{what} {NOT_CHECKED}", "notice")]
    for severity in ("critical", "major")[: 2 if detail > 2 else 1]:
        found = figures.findings[severity]
        text = f"{gap}{SEVERITY_MARKS[severity]} {found:,}" + f" {severity}" * (detail > 0)
        line.append((text, severity if found else "muted"))
    if figures.unchecked:
        words = NOT_CHECKED if detail >= 0 else UNCHECKED_CELL.short
        line.append((f"{gap}{figures.unchecked:,} {words}", "notice"))
    return line
