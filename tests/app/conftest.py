from contextlib import asynccontextmanager

import pytest
from textual import events

from medwer_tui.app.explorer import Explorer
from medwer_tui.job import Job


class User:
    """Presses keys and reads the screen."""

    def __init__(self, pilot):
        self.pilot = pilot
        self.app = pilot.app

    async def press(self, *keys):
        for key in keys:
            await self.pilot.press(key)
            await self.wait()

    async def type(self, text):
        await self.pilot.press(*text)
        await self.wait()

    async def burst(self, keys):
        """As a terminal delivers them: all queued before the first is handled."""
        for key in keys:
            self.app.post_message(events.Key(key, key if len(key) == 1 else None))
        await self.pilot.pause(0)

    async def wait(self):
        """Until nothing runs in the background, but for a dialog that awaits an answer."""
        quiet = 0
        while quiet < 3:
            await self.pilot.pause()
            waiting = self.app.screen.is_modal
            busy = any(
                worker.is_running and not (waiting and worker.name in ("export", "import"))
                for worker in self.app.workers
            )
            quiet = 0 if busy else quiet + 1

    @property
    def screen(self):
        return "".join(
            strip.text.rstrip() + "\n" for strip in self.app.screen._compositor.render_strips()
        )

    @property
    def cursor_line(self):
        return next(line for line in self.screen.splitlines() if "▌" in line[:2])

    @property
    def told(self):
        return " ".join(notification.message for notification in self.app._notifications)


@pytest.fixture
def explore(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    @asynccontextmanager
    async def explore(paths, size=(120, 36), toasts=False, **options):
        explorer = Explorer(Job(tuple(paths), **options))
        async with explorer.run_test(size=size, notifications=toasts) as pilot:
            user = User(pilot)
            await user.wait()
            yield user

    return explore
