"""The lines above the panes: the headline's figures, the filter and the notices."""

from collections.abc import Sequence

from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.widgets import Input, Static

from medwer_engine.evaluation.metrics import ERROR_RATES, SPEAKER_RATES
from medwer_engine.findings import SERIOUS
from medwer_engine.review.places import Progress
from medwer_engine.stats.figures import Figures
from medwer_engine.support.wording import NOT_CHECKED, counted
from medwer_tui.app.scene import Scene
from medwer_tui.app.widgets.base import Lines
from medwer_tui.app.widgets.dialogs import Page
from medwer_tui.view.blocks import SEVERITY_MARKS, Line, percent, width_of
from medwer_tui.view.coverage import in_order, is_unknown
from medwer_tui.view.safe import safe
from medwer_tui.view.widths import cell_len, clip

_LONGEST_NAME, _SHORT_NAME, _SHORTEST_NAME = 48, 20, 12
_GAP = "  "
_HINT = "words   wer>0.3   kind:drug   term:insulin   is:flagged   FIELD:value"


def headline(scene: Scene, figures: Figures, progress: Progress | None, width: int) -> list[Line]:
    """The system, its findings and their caveats, then as many other figures as fit.

    A caveat is never dropped: where one line is too narrow, it takes a second.
    """
    needed, extras = _findings(scene, figures), _extras(scene, figures, progress)
    size = counted(len(scene.evaluation), scene.evaluation.row_noun)
    if figures.utterances == len(scene.evaluation):
        extras.append((size, "muted"))
    else:
        needed.insert(0, (f"{figures.utterances:,} of {size}", "muted"))
    room = width - width_of(needed) - len(_GAP) * len(needed)
    longest = max(_SHORT_NAME, min(_LONGEST_NAME, width // 4))
    name = scene.short_name(scene.system, min(max(room, _SHORTEST_NAME), longest))
    lines: list[Line] = [[(name, "title")]]
    for at, (text, role) in enumerate([*needed, *extras]):
        if width_of(lines[-1]) + cell_len(_GAP + text) <= width:
            lines[-1].append((_GAP + text, role))
        elif at < len(needed):
            lines.append([(text, role)])
    return lines


def _findings(scene: Scene, figures: Figures) -> Line:
    """The counts of findings, with all that keeps them from reading as an all-clear."""
    parts = [("draft", "notice")] if scene.is_draft else []
    if figures.findings is None:
        return [*parts, (f"terms and findings {NOT_CHECKED}", "notice")]
    for severity in (*SERIOUS, "unrated"):
        found = figures.findings[severity]
        bound = "at least " if scene.is_draft and severity == SERIOUS[0] else ""
        if found or severity in SERIOUS:
            text = f"{bound}{SEVERITY_MARKS[severity]} {found:,} {severity}"
            parts.append((text, severity if found else "muted"))
    if figures.unchecked:
        parts.append((f"{figures.unchecked:,} {NOT_CHECKED}", "notice"))
    return parts


def _extras(scene: Scene, figures: Figures, progress: Progress | None) -> Line:
    """The review's progress and the error rates, the most wanted first."""
    parts = []
    if progress:
        parts.append((f"places: {progress.settled:,} settled, {progress.left:,} left", "strong"))
    serious = figures.serious or {}
    if judged := [
        f"{serious[key]:,} {key}" for key in ("confirmed", "cleared") if serious.get(key)
    ]:
        parts.append((", ".join(judged), "strong"))
    wer, *others = ERROR_RATES
    speakers = [metric for metric in SPEAKER_RATES if figures.rates[metric.key].whole]
    for metric in in_order([wer, *speakers, *others[:2]], figures.unchecked > 0):
        if not scene.is_draft and not is_unknown(figures, metric):
            parts.append((f"{metric.label} {percent(figures.rates[metric.key].value)}", ""))
    return parts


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
            more = f"  ! all {len(notices)} notices" if notices[1:] else " ! more"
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
