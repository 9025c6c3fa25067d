"""The lines above the panes: the headline's figures, the filter and the notices."""

from collections.abc import Sequence

from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.widgets import Input, Static

from medwer_engine.evaluation.metrics import ERROR_RATES, FINDING_RATES, RECALLS, SPEAKER_RATES
from medwer_engine.findings import SERIOUS
from medwer_engine.review.places import Progress
from medwer_engine.stats.figures import Figures
from medwer_engine.support.wording import counted
from medwer_tui.app.scene import Scene
from medwer_tui.app.widgets.base import Lines
from medwer_tui.app.widgets.dialogs import Page
from medwer_tui.view.blocks import SEVERITY_MARKS, Line, percent, width_of
from medwer_tui.view.coverage import NOT_CHECKED, UNCHECKED_CELL, in_order, is_unknown, metric_text
from medwer_tui.view.safe import safe
from medwer_tui.view.widths import cell_len, clip

_SHORT = {"medical_wer": "med", "sem_wer": "sem", "kw_wer": "kw"}
_WHOLE_NAME, _SHORT_NAME, _SHORTEST_NAME = 48, 24, 12
_HINT = "words   wer>0.3   kind:drug   term:insulin   is:flagged   FIELD:value"


def headline(scene: Scene, figures: Figures, width: int) -> Line:
    """The fullest of several wordings that fits. The name takes the room that is left."""
    for detail in range(4, -5, -1):
        line = _worded(scene, figures, detail)
        room = width - width_of(line)
        least = _WHOLE_NAME if detail > 0 else _SHORT_NAME if detail > -3 else _SHORTEST_NAME
        if room >= min(cell_len(scene.name), least):
            break
    return [(scene.short_name(scene.system, max(room, _SHORTEST_NAME)), "title"), *line]


def draft_line(progress: Progress | None, width: int) -> Line:
    """Says that the references are a draft, how far it is settled, and what it cannot see."""
    line: Line = [("Draft  ", "title")]
    if progress:
        counts = f"{progress.settled:,} settled, {progress.left:,} left"
        line.append((f"places: {counts}  ", "strong"))
    blind = "Errors that all systems share are not seen."
    if width_of(line) + len(blind) > width:
        blind = "Errors shared by all are not seen."
    return [*line, (blind, "notice")]


def standing_line(scene: Scene, figures: Figures, width: int) -> Line:
    """The critical and major findings, and what reviewers have made of them."""
    if figures.serious is None:
        return []
    for detail in (2, 1, 0):
        gap = "   " if detail > 1 else "  "
        line: Line = [("■▲", "muted")]
        for name, count in figures.serious.items():
            if name != "cleared" or (count and detail):
                line += [(f"{gap if line[1:] else ' '}{count:,}", "strong"), (f" {name}", "muted")]
        if scene.is_draft:
            line.append((f"{gap}at least", "muted"))
            gap = " " if detail < 2 else gap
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
    metrics = in_order([wer, *speakers, *others[: 5 if detail > 3 else 3]], figures.unchecked > 0)
    metrics = [] if scene.is_draft else metrics[: {-2: 4, -3: 3, -4: 2}.get(detail)]
    for metric in metrics:
        if not is_unknown(figures, metric):
            label = metric.label if detail > 1 else _SHORT.get(metric.key, metric.label)
            rate = percent(figures.rates[metric.key].value)
            line += [(f"{gap}{label} ", "muted"), (rate, "strong")]
    if figures.findings is None:
        what = "terms and findings" if detail > 1 else "findings"
        return [*line, (f"{gap}{what} {NOT_CHECKED}", "notice")]
    shown = list(SERIOUS[: 2 if detail > 2 else 1])
    if figures.findings["unrated"] and not any(figures.findings[name] for name in SERIOUS):
        shown.append("unrated")  # Zeros alone would read as an all-clear.
    for severity in shown:
        found = figures.findings[severity]
        text = f"{gap}{SEVERITY_MARKS[severity]} {found:,}"
        line.append((f"{text} {severity}" if detail > 0 else text, severity if found else "muted"))
    if figures.unchecked:
        words = NOT_CHECKED if detail >= 0 else UNCHECKED_CELL.short
        line.append((f"{gap}{figures.unchecked:,} {words}", "notice"))
    return line


class Notices(Lines):
    """One line for all that a user should know about the input and the review."""

    _notices: Sequence[str] = ()

    def present(self, scene: Scene, is_rescoring: bool, notices: Sequence[str], width: int) -> None:
        """What the figures cover stays in view. Notices come gravest first."""
        self._notices, evaluation, state = notices, scene.evaluation, []
        if (scored := evaluation.scored) is not None:
            state.append(f"Partial figures: {scored.sum():,} of {len(scored):,} scored so far…")
        if is_rescoring:
            state.append("Rescoring…")
        if scene.shortlist:
            state.append(f"Comparing {len(scene.shortlist)} of {len(evaluation.names)} systems (l)")
        line: Line = [(f"{phrase}  ", "title") for phrase in state]
        room = width - width_of(line)
        if cell_len(whole := "  ".join(notices)) > max(room, 0):
            more = f"  ! all {len(notices)} notices" if notices[1:] else "  ! the rest"
            line += [(clip(notices[0], room - len(more)), "notice"), (more, "accent")]
        elif notices:
            line.append((whole, "notice"))
        self.show([line])

    def open(self) -> None:
        """Lists every notice on a page."""
        entries = [(f"{number}.", notice) for number, notice in enumerate(self._notices, 1)]
        self.app.push_screen(Page("Notices", [("", entries or [("", "There are none.")])]))

    def on_click(self) -> None:
        self.open()


class FilterBar(Horizontal):
    """The line in which the filter is typed. It is hidden while there is none."""

    def __init__(self, query: str) -> None:
        super().__init__(id="filter")
        self.display = bool(query)
        self._prompt = Static("/")
        self._input = Input(safe(query), _HINT, compact=True, select_on_focus=False)

    def compose(self) -> ComposeResult:
        yield self._prompt
        yield self._input

    def start_typing(self) -> None:
        """Shows the line and gives it the keys."""
        self.display = True
        self.screen.set_focus(self._input)

    def show(self, query: str) -> None:
        """Shows a query that was not typed."""
        with self._input.prevent(Input.Changed):
            self._input.value = safe(query)
        self._input.action_end()
        self.display = bool(query)

    def show_busy(self, is_busy: bool) -> None:
        """Marks whether the filter is still being applied."""
        self._prompt.update("⋯" if is_busy else "/", layout=False)

    def on_input_submitted(self) -> None:
        self.display = bool(self._input.value)
