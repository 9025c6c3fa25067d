"""Changes the review, and tells the screen or the user what came of it."""

import asyncio
from collections.abc import Callable

from textual.message import Message
from textual.widget import Widget

from medwer_engine.errors import InputError
from medwer_tui.app.background import start
from medwer_tui.app.scene import Scene
from medwer_tui.app.widgets.lines import tell


class ReviewChanged(Message):
    pass


def save(widget: Widget, change: Callable[[], object]) -> bool:
    """Makes a change to the review now, or says why it could not be made."""
    try:
        change()
    except InputError as error:
        tell(widget, f"Not saved: {error}", warning=True)
        return False
    widget.post_message(ReviewChanged())
    return True


def save_slowly(widget: Widget, change: Callable[[], str]) -> None:
    """For changes that can take seconds. Quitting waits for them."""

    async def run() -> None:
        try:
            tell(widget, await asyncio.to_thread(change))
        except InputError as error:
            tell(widget, f"Not saved: {error}", warning=True)
        widget.post_message(ReviewChanged())

    start(widget, run)


def is_whole(widget: Widget, scene: Scene) -> bool:
    """Nothing may pass a part of the corpus off as all of it."""
    if scene.is_partial:
        tell(widget, "That must wait until every row is scored.", True)
    return not scene.is_partial
