"""The line in which the filter is typed. It is hidden while there is none."""

from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.widgets import Input, Static

from medwer_tui.view.safe import safe

_HINT = "words   wer>0.3   kind:drug   term:insulin   is:flagged   FIELD:value"


class FilterBar(Horizontal):
    def __init__(self, query: str) -> None:
        super().__init__(id="filter")
        self.display = bool(query)
        self._prompt = Static("/")
        self._input = Input(safe(query), _HINT, compact=True, select_on_focus=False)

    def compose(self) -> ComposeResult:
        yield self._prompt
        yield self._input

    def start_typing(self) -> None:
        self.display = True
        self.screen.set_focus(self._input)

    def show(self, query: str) -> None:
        """For a query that was not typed."""
        with self._input.prevent(Input.Changed):
            self._input.value = safe(query)
        self._input.action_end()
        self.display = bool(query)

    def show_busy(self, is_busy: bool) -> None:
        self._prompt.update("⋯" if is_busy else "/", layout=False)

    def on_input_submitted(self) -> None:
        self.display = bool(self._input.value)
