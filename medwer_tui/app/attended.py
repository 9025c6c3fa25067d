"""An application that knows whether anyone has begun to use it."""

from textual import events
from textual.app import App


class AttendedApp(App[None]):
    is_in_use = False

    async def on_event(self, event: events.Event) -> None:
        self.is_in_use |= isinstance(event, events.Key | events.MouseDown)
        await super().on_event(event)
