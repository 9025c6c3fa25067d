"""A dialog for choosing among many lines, which narrow as you type."""

from collections.abc import Callable, Collection, Sequence
from functools import partial
from typing import ClassVar, NamedTuple

from textual import events
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.widgets import Input, OptionList

from medwer_tui.app.widgets.dialogs import Dialog
from medwer_tui.app.widgets.lines import Lines
from medwer_tui.view.blocks import Line
from medwer_tui.view.styles import rich_text

_STEPS = {"down": 1, "up": -1, "pagedown": 10, "pageup": -10}


class Choice(NamedTuple):
    number: int
    name: str
    line: Line


class _Typing(Input):
    """Takes the dialog's keys too. Bindings would overtake the letters typed before them."""

    def __init__(self) -> None:
        super().__init__(placeholder="part of a name", compact=True)
        self.deeds: dict[str, Callable[[], None]] = {}

    def on_key(self, event: events.Key) -> None:
        if deed := self.deeds.get(event.key):
            event.stop().prevent_default()
            deed()


class Chooser(Dialog[list[int]]):
    """Gives the number of the line under the cursor."""

    HINT: ClassVar[str] = "type to narrow · enter chooses · esc cancels"

    def __init__(self, title: str, heading: Line, choices: Sequence[Choice], current: int) -> None:
        super().__init__(title, self.HINT)
        self._heading, self._choices, self._current = heading, choices, current
        self._listed: list[Choice] = []
        self._input = _Typing()
        self._input.deeds = {name: partial(self._move, step) for name, step in _STEPS.items()}
        self._input.deeds["enter"] = self._choose
        self._about = Lines()
        self._list = OptionList()
        self._list.can_focus = False

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog chooser"):
            yield self._input
            yield self._about
            yield self._list

    def on_mount(self) -> None:
        self._about.show([self._heading])
        self.on_input_changed()
        self._list.highlighted = [one.number for one in self._listed].index(self._current)

    def on_input_changed(self) -> None:
        words = self._input.value.casefold().split()
        listed = [one for one in self._choices if all(w in one.name.casefold() for w in words)]
        if listed != self._listed:
            self._listed = listed
            self._list.set_options(rich_text(self._line(one)) for one in listed)
            # A whole name is meant as itself, though it may be part of others.
            exact = (at for at, one in enumerate(listed) if [one.name.casefold()] == words)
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


class Ticker(Chooser):
    """Gives the numbers of the ticked lines: none, or at least two."""

    HINT = "space ticks · ^a all listed · enter applies; none is all"

    def __init__(
        self, title: str, heading: Line, choices: Sequence[Choice], ticked: Collection[int]
    ) -> None:
        super().__init__(title, [("    ", ""), *heading], choices, choices[0].number)
        self._ticked = set(ticked)
        self._input.deeds |= {"space": self._tick, "ctrl+a": self._tick_listed}

    def _tick(self) -> None:
        if choice := self._under_cursor():
            self._ticked ^= {choice.number}
            self._redraw()
            self._move(1)
            self._input.select_all()  # The next name typed takes its place.

    def _tick_listed(self) -> None:
        self.on_input_changed()
        listed = {one.number for one in self._listed}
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
