"""The tab of what the system in view fixed and broke, compared with a baseline."""

from dataclasses import replace
from typing import ClassVar

from textual.binding import BindingType

from medwer_engine.evaluation.columns import coverage
from medwer_engine.stats.changes import changes
from medwer_engine.stats.regressions import new_findings
from medwer_tui.app.keys import key
from medwer_tui.app.panes.pairs import PairPane
from medwer_tui.app.scene import Scene
from medwer_tui.app.sources.changes import ChangeSource
from medwer_tui.app.sources.findings import FindingSource
from medwer_tui.app.sources.pairs import PairSource
from medwer_tui.app.widgets.lines import choice_line
from medwer_tui.view.blocks import SEVERITY_MARKS, Line
from medwer_tui.view.coverage import NOT_CHECKED, if_empty, unchecked_note

_LISTS = ("rows", "new", "fixed")
_SHORTEST_NAME, _BESIDE_NAMES = 12, 64


class ChangesPane(PairPane):
    TITLE = "Changes"
    BINDINGS: ClassVar[list[BindingType]] = [
        key("b", "screen.baseline", "compare with another system"),
        key("o", "other", "list the rows, the new findings or the fixed ones"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self._choice = 0

    def systems(self, scene: Scene) -> tuple[int, ...]:
        return scene.before, scene.system

    def prepare(self, scene: Scene) -> tuple[PairSource, list[Line]]:
        evaluation, choice = scene.evaluation, self._choice
        # A fixed finding is the baseline's, so it is listed and judged from that side.
        swapped = replace(scene, system=scene.before, baseline=scene.system).selected()
        unchecked = coverage([scene.scores, swapped.scores], scene.mask)
        lists, labels = [], [f"{evaluation.row_noun}s"]
        for name, side in zip(_LISTS[1:], (scene, swapped), strict=True):
            only = new_findings(evaluation, side.before, side.system)
            source = FindingSource(side, self.table.order if _LISTS[choice] == name else None, only)
            source.empty = if_empty(f"No {name} findings.", unchecked)
            lists.append(source)
            labels.append(
                f"{name} findings {NOT_CHECKED if unchecked.is_blind else _tally(source)}"
            )
        tally = changes(evaluation, scene.before, scene.system, scene.mask)
        room = max(_SHORTEST_NAME, (self.app.size.width - _BESIDE_NAMES) // 2)
        names = (scene.short_name(one, room) for one in self.systems(scene))
        counts = "  ".join(f"{count:,} {name}" for name, count in tally.utterances.items())
        note = "" if unchecked.is_blind else unchecked_note(unchecked.unchecked)
        return lists[choice - 1] if choice else ChangeSource(scene, self.table.order), [
            [(" → ".join(names), "title"), (f"  {counts}", ""), ("   b: baseline", "muted")],
            [*choice_line(labels, choice), (note and f"{note}   ", "notice"), ("o: next", "muted")],
        ]

    def action_other(self) -> None:
        self._choice = (self._choice + 1) % len(_LISTS)
        self.start_afresh()


def _tally(source: FindingSource) -> str:
    totals = source.queue.reviewed()
    return " ".join(
        f"{SEVERITY_MARKS[name]} {totals[name].whole:,}" for name in ("critical", "major")
    )
