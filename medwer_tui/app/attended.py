"""An application that knows when it was last used."""

from textual import events
from textual.app import App
from textual.message import Message


def now() -> float:
    """The time by the clock that Textual stamps keys with."""
    return Message().time


class AttendedApp(App[None]):
    pressed_at = 0.0
    """When the key or click that is being handled arrived. It may have waited since."""

    @property
    def is_in_use(self) -> bool:
        return bool(self.pressed_at)

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key | events.MouseDown):
            self.pressed_at = max(self.pressed_at, event.time)
        await super().on_event(event)
