"""Takes a filled-in sheet into the review, from the explorer."""

import asyncio
import os
from contextlib import closing

from textual.widget import Widget

from medwer_engine.errors import InputError
from medwer_engine.review import Review
from medwer_engine.review.sheet import read_sheet
from medwer_tui.app.review_sync import ReviewChanged
from medwer_tui.app.scene import Scene
from medwer_tui.app.widgets.base import toast
from medwer_tui.app.widgets.dialogs import Prompt


async def import_sheet(widget: Widget, scene: Scene) -> None:
    """Asks for the file and whose it is, until it is taken in or the user cancels."""
    ask, path = widget.app.push_screen_wait, ""
    about = "A sheet of findings or places that someone has filled in."
    while typed := await ask(Prompt("Import from", path, about)):
        path = typed
        if not (name := await ask(Prompt("Who filled it in?", ""))):
            return
        try:
            said = await asyncio.to_thread(_take_in, scene, path, name)
        except InputError as error:
            about = str(error)
        else:
            toast(widget, said)
            widget.post_message(ReviewChanged())
            return


def _take_in(scene: Scene, path: str, name: str) -> str:
    with closing(Review(scene.review.corpus, scene.review.path, name)) as theirs:
        typed = os.path.expanduser(path)  # noqa: PTH111  Path's raises on ~nobody.
        sheet = read_sheet(typed, theirs, theirs.over(scene.standing.original))
        if sheet.entries:
            theirs.record("import", sheet.entries)
        scene.review.refresh()
        return sheet.sentence(theirs.reviewer)
