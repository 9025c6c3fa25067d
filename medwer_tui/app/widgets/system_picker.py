"""Asks which system to view, compare with or shortlist, in a list that narrows as you type."""

from collections.abc import Callable, Collection, Iterable, Sequence
from functools import partial
from math import inf
from typing import ClassVar, Literal, NamedTuple

from textual import events
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.widget import Widget
from textual.widgets import Input, OptionList

from medwer_engine.evaluation.metrics import FINDING_RATES, METRICS
from medwer_tui.app.scene import FEW_SYSTEMS, Scene
from medwer_tui.app.widgets.base import Lines
from medwer_tui.app.widgets.dialogs import Dialog
from medwer_tui.view.blocks import Line, rich_text
from medwer_tui.view.coverage import metric_text
from medwer_tui.view.widths import cell_len, pad, short_names

Role = Literal["system", "baseline"]

_STEPS = {"down": 1, "up": -1, "pagedown": 10, "pageup": -10}
_FIGURES = {"serious/1k": FINDING_RATES[0], "critical/1k": FINDING_RATES[1], "WER": METRICS["wer"]}
_UNCHECKED_FIGURES = {"semWER": METRICS["sem_wer"], "serious/1k": FINDING_RATES[0]}
_FIGURE_WIDTH = 12
_DIALOG_WIDTH, _DIALOG_FRAME = 80, 11


class Choice(NamedTuple):
    """A system's number, the name that is searched, and the line that is shown."""

    number: int
    name: str
    line: Line


class _SearchInput(Input):
    """Takes the dialog's keys too. Bindings would overtake the letters typed before them."""

    def __init__(self) -> None:
        super().__init__(placeholder="part of a name", compact=True)
        self.actions: dict[str, Callable[[], None]] = {}

    def on_key(self, event: events.Key) -> None:
        if action := self.actions.get(event.key):
            event.stop().prevent_default()
            action()


class Picker(Dialog[list[int]]):
    """Gives the number of the line under the cursor."""

    HINT: ClassVar[str] = "type to narrow · enter chooses · esc cancels"

    def __init__(self, title: str, heading: Line, choices: Sequence[Choice], current: int) -> None:
        super().__init__(title, self.HINT)
        self._heading, self._choices, self._current = heading, choices, current
        self._listed: list[Choice] = []
        self._input = _SearchInput()
        self._input.actions = {name: partial(self._move, step) for name, step in _STEPS.items()}
        self._input.actions["enter"] = self._choose
        self._about = Lines()
        self._list = OptionList()
        self._list.can_focus = False

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog picker"):
            yield self._input
            yield self._about
            yield self._list

    def on_mount(self) -> None:
        self._about.show([self._heading])
        self.on_input_changed()
        self._list.highlighted = [choice.number for choice in self._listed].index(self._current)

    def on_input_changed(self) -> None:
        words = self._input.value.casefold().split()
        listed = [
            choice for choice in self._choices if all(w in choice.name.casefold() for w in words)
        ]
        if listed != self._listed:
            self._listed = listed
            self._list.set_options(rich_text(self._line(choice)) for choice in listed)
            # A whole name is meant as itself, though it may be part of others.
            exact = (at for at, choice in enumerate(listed) if [choice.name.casefold()] == words)
            self._list.highlighted = next(exact, 0) if listed else None

    def on_option_list_option_selected(self) -> None:
        self._clicked()

    def _move(self, step: int) -> None:
        if self._under_cursor():
            at = (self._list.highlighted or 0) + step
            self._list.highlighted = max(0, min(at, len(self._listed) - 1))

    def _choose(self) -> None:
        if choice := self._under_cursor():
            self.dismiss([choice.number])

    def _clicked(self) -> None:
        self._choose()

    def _under_cursor(self) -> Choice | None:
        self.on_input_changed()  # A key can overtake the news of those typed before it.
        return self._listed[self._list.highlighted or 0] if self._listed else None

    def _line(self, choice: Choice) -> Line:
        return choice.line


class Checklist(Picker):
    """Gives the numbers of the ticked lines: none, or at least two."""

    HINT = "space ticks · ^a all listed · enter applies; none is all"

    def __init__(
        self, title: str, heading: Line, choices: Sequence[Choice], ticked: Collection[int]
    ) -> None:
        super().__init__(title, [("    ", ""), *heading], choices, choices[0].number)
        self._ticked = set(ticked)
        self._input.actions |= {"space": self._tick, "ctrl+a": self._tick_listed}

    def _tick(self) -> None:
        if choice := self._under_cursor():
            self._ticked ^= {choice.number}
            self._redraw()
            self._move(1)
            self._input.select_all()  # The next name typed takes its place.

    def _tick_listed(self) -> None:
        self.on_input_changed()
        listed = {choice.number for choice in self._listed}
        self._ticked = self._ticked - listed if listed <= self._ticked else self._ticked | listed
        self._redraw()
        self._input.select_all()

    def _choose(self) -> None:
        if len(self._ticked) == 1:
            self._about.show([[("A shortlist needs two systems or more.", "notice")]])
        else:
            self.dismiss(sorted(self._ticked))

    def _clicked(self) -> None:
        self._tick()

    def _redraw(self) -> None:
        self._about.show([self._heading])
        self.query_one(".dialog").border_title = rich_text(
            [(self._title, "strong"), (f": {len(self._ticked)} ticked", "")]
        )
        for at, choice in enumerate(self._listed):
            self._list.replace_option_prompt_at_index(at, rich_text(self._line(choice)))

    def _line(self, choice: Choice) -> Line:
        return [
            ("[✓] ", "good") if choice.number in self._ticked else ("[ ] ", "muted"),
            *choice.line,
        ]


async def ask_for_system(
    widget: Widget, scene: Scene, role: Role, step: int, change: Callable[..., None]
) -> None:
    """Calls `change` with another system in a role: a step on, or of many the user's pick."""
    systems = [system for system in scene.running if role == "system" or system != scene.system]
    current = scene.system if role == "system" else scene.before
    if len(scene.running) <= FEW_SYSTEMS or step < 0:
        change(**{role: systems[(systems.index(current) + step) % len(systems)]})
        return
    title = "View a system" if role == "system" else f"Compare {scene.name} with"
    picker = Picker(title, *_choices(scene, systems, widget.size.width), current)

    def apply(chosen: list[int] | None) -> None:
        if chosen:
            change(**{role: chosen[0]})

    await widget.app.push_screen(picker, apply)


async def ask_for_shortlist(widget: Widget, scene: Scene, change: Callable[..., None]) -> None:
    """Calls `change` with the shortlist that the user ticks, and a system on it."""
    every = range(len(scene.evaluation.names))

    def apply(chosen: list[int] | None) -> None:
        if chosen is not None:
            system = chosen[0] if chosen and scene.system not in chosen else scene.system
            change(shortlist=tuple(chosen) if len(chosen) < len(every) else (), system=system)

    checklist = Checklist("Shortlist", *_choices(scene, every, widget.size.width), scene.shortlist)
    await widget.app.push_screen(checklist, apply)


def _choices(scene: Scene, systems: Iterable[int], width: int) -> tuple[Line, list[Choice]]:
    """A heading, and the systems by their first figure in the rows that the filter leaves."""
    names, scores = scene.evaluation.names, scene.evaluation.scores
    shown = _UNCHECKED_FIGURES if scene.evaluation.unchecked_pairs() else _FIGURES
    if scene.is_draft:
        shown = {title: metric for title, metric in _FIGURES.items() if metric in FINDING_RATES}
    room = min(width, _DIALOG_WIDTH) - _DIALOG_FRAME - _FIGURE_WIDTH * len(shown)
    short = short_names(names, max(room, _FIGURE_WIDTH))
    longest = max(map(cell_len, short))
    rates = {
        system: [metric.rate(scores[system], scene.mask).value for metric in shown.values()]
        for system in systems
    }

    def figures(texts: Iterable[str]) -> str:
        return "".join(pad(text, _FIGURE_WIDTH, right=True) for text in texts)

    def choice(system: int) -> Choice:
        name = pad(short[system], longest), "title" if system == scene.system else ""
        own = figures(map(metric_text, shown.values(), rates[system]))
        return Choice(system, names[system], [name, (own, "")])

    order = sorted(
        rates, key=lambda system: [inf if rate is None else rate for rate in rates[system]]
    )
    heading = pad("at least" if scene.is_draft else "", longest, right=True) + figures(shown)
    return [(heading, "muted")], list(map(choice, order))
