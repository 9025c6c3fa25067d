"""A Textual app with nothing in it but a word to wait for."""

from textual.app import App, ComposeResult
from textual.widgets import Static


class Empty(App[None]):
    def compose(self) -> ComposeResult:
        yield Static("Reading")


Empty().run()
