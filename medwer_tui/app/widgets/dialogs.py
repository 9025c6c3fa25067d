"""The kinds of dialog (choose, type, read, be refused), and the command palette."""

from collections.abc import Callable, Sequence
from typing import ClassVar, TypeVar

from rich.console import RenderableType
from rich.table import Table
from textual import events
from textual.app import ComposeResult
from textual.await_complete import AwaitComplete
from textual.binding import BindingType
from textual.command import CommandList, CommandPalette
from textual.containers import Vertical, VerticalScroll
from textual.screen import ModalScreen
from textual.widgets import Input, OptionList, Static

from medwer_engine.errors import InputError
from medwer_tui.app.widgets.base import BaseScreen, key
from medwer_tui.view.blocks import rich_text
from medwer_tui.view.safe import safe

Answer = TypeVar("Answer")

_KEYS = "1234567890ab"


class _Popup(BaseScreen[Answer | None]):
    def dismiss(self, result: Answer | None = None) -> AwaitComplete:
        # Quick keys can close it twice, and Textual would close the screen under it as well.
        return super().dismiss(result) if self.app.screen is self else AwaitComplete()


class Dialog(ModalScreen[Answer | None], _Popup[Answer]):
    """A titled box that gives an answer, or None after Esc or a click outside it."""

    BINDINGS: ClassVar[list[BindingType]] = [key("escape", "dismiss(None)", "close")]

    def __init__(self, title: str, hint: str) -> None:
        super().__init__()
        self._title = title
        self._hint = hint

    def on_mount(self) -> None:
        self.focus_next()
        box = self.query_one(".dialog")
        box.border_title = rich_text([(self._title, "strong")])
        box.border_subtitle = rich_text([(self._hint, "")])

    def on_click(self, event: events.Click) -> None:
        if event.widget is self:
            self.dismiss(None)


class Menu(Dialog[int]):
    """Gives the index of the chosen line."""

    BINDINGS: ClassVar[list[BindingType]] = [
        key(name, f"choose({index})", "choose") for index, name in enumerate(_KEYS)
    ]

    def __init__(self, title: str, choices: Sequence[str]) -> None:
        super().__init__(title, "its key or enter · esc cancels")
        self._choices = choices

    def compose(self) -> ComposeResult:
        lines = (
            rich_text([(f"{_KEYS[at : at + 1]:3}", "accent"), (choice, "")])
            for at, choice in enumerate(self._choices)
        )
        with Vertical(classes="dialog"):
            yield OptionList(*lines)

    def action_choose(self, index: int) -> None:
        if index < len(self._choices):
            self.dismiss(index)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.dismiss(event.option_index)


class Prompt(Dialog[str]):
    """Gives the line that was typed."""

    BINDINGS: ClassVar[list[BindingType]] = [
        key("down", "offer(1)", "start from the next offer"),
        key("up", "offer(-1)", "start from the previous offer"),
    ]

    def __init__(
        self,
        title: str,
        value: str,
        about: str = "",
        replace: bool = False,
        keep: Callable[[str], object] = str,
        offers: Sequence[str] = (),
    ) -> None:
        """If `keep` cannot save what was typed, the dialog stays open with it.

        `offers` are the lines to start from, of which `value` is the first.
        """
        super().__init__(title, "enter saves · esc cancels")
        self._input = Input(safe(value), compact=True, select_on_focus=replace)
        self._about = Static(rich_text([(about, "muted")]), classes="about")
        self._about.display = bool(about)
        self._keep = keep
        self._offers, self._offered = offers, 0

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog"):
            yield self._input
            yield self._about

    def action_offer(self, step: int) -> None:
        if self._offers:
            self._offered = (self._offered + step) % len(self._offers)
            self._input.value = safe(self._offers[self._offered])
            self._input.action_end()

    def on_input_submitted(self, event: Input.Submitted) -> None:
        if self.app.screen is not self:
            return
        try:
            self._keep(event.value.strip())
        except InputError as error:
            self._about.update(rich_text([(f"Not saved: {error} Enter tries again.", "notice")]))
            self._about.display = True
        else:
            self.dismiss(event.value.strip())


class Page(Dialog[None]):
    """Text to read."""

    BINDINGS: ClassVar[list[BindingType]] = [
        key("q,x,question_mark,enter", "dismiss(None)", "close")
    ]

    def __init__(
        self, title: str, sections: Sequence[tuple[str, Sequence[tuple[str, str]]]]
    ) -> None:
        """Each section is a heading over names and what they mean."""
        super().__init__(title, "↑↓ scroll · esc closes")
        self._sections = sections

    def compose(self) -> ComposeResult:
        with VerticalScroll(classes="dialog page"):
            for heading, entries in self._sections:
                if entries:
                    if heading:
                        yield Static(rich_text([(heading, "strong")]), classes="heading")
                    yield Static(_definitions(entries))


class Refusal(Dialog[None]):
    """Takes the keys meant for a dialog that did not open, which would otherwise be commands."""

    BINDINGS: ClassVar[list[BindingType]] = [key("enter", "dismiss(None)", "close")]

    def __init__(self, why: str) -> None:
        super().__init__("Nothing was done", "enter or esc closes")
        self._why = why

    def compose(self) -> ComposeResult:
        yield Static(rich_text([(self._why, "notice")]), classes="dialog")


class Palette(CommandPalette, _Popup[None]):
    """Textual's command palette, made safe against quick keys."""

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        # Textual pages through the list by its lines, which it lacks until it is drawn.
        lists = self.query(CommandList)
        return action != "command_list" or any(box.scrollable_content_region for box in lists)


def _definitions(entries: Sequence[tuple[str, str]]) -> RenderableType:
    grid = Table.grid(padding=(0, 2))
    least = min(12, 4 * max(len(name) for name, _ in entries))
    grid.add_column(min_width=least, max_width=26, overflow="fold")
    grid.add_column(overflow="fold")
    for name, meaning in entries:
        grid.add_row(rich_text([(name, "accent")]), rich_text([(meaning, "")]))
    return grid
