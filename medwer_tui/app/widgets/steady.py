"""A screen whose layout comes to rest after a resize."""

from textual import events
from textual.screen import Screen, ScreenResultType


class SteadyScreen(Screen[ScreenResultType]):
    def on_resize(self, event: events.Resize) -> None:
        # Each layout at a new size sends the screen another Resize, so two different sizes
        # in its queue would bring each other back for ever.
        if event.size != self.app.size:
            event.stop().prevent_default()
