"""Saves changes to the review, and keeps the explorer in step with it."""

import asyncio
from collections.abc import Callable

from textual.message import Message
from textual.widget import Widget

from medwer_engine.errors import InputError
from medwer_engine.evaluation.evaluation import Evaluation
from medwer_engine.review import Review, Standing, orphan_notices
from medwer_engine.support.notices import Bearing, Notice
from medwer_engine.support.wording import counted
from medwer_tui.app.background import LatestWorker, start
from medwer_tui.app.scene import Scene
from medwer_tui.app.widgets.base import toast


class ReviewChanged(Message):
    """The review was changed, here or by another reviewer."""


def save(widget: Widget, change: Callable[[], object]) -> bool:
    """Makes a change to the review now, or says why it could not be made."""
    try:
        change()
    except InputError as error:
        toast(widget, f"Not saved: {error}", warning=True)
        return False
    widget.post_message(ReviewChanged())
    return True


def save_slowly(widget: Widget, change: Callable[[], str]) -> None:
    """Makes a change that can take seconds, and shows what it says. Quitting waits for it."""

    async def run() -> None:
        try:
            toast(widget, await asyncio.to_thread(change))
        except InputError as error:
            toast(widget, f"Not saved: {error}", warning=True)
        widget.post_message(ReviewChanged())

    start(widget, run)


def is_whole(widget: Widget, scene: Scene) -> bool:
    """Whether every row is scored; if not, says so. A part may never pass for the whole."""
    if scene.is_partial:
        toast(widget, "That must wait until every row is scored.", True)
    return not scene.is_partial


class ReviewSync:
    """Follows what changes under a screen: others' judgements, equivalences and orphans."""

    def __init__(self, screen: Widget, review: Review, evaluation: Evaluation, jobs: int) -> None:
        self._screen, self._review, self._jobs = screen, review, jobs
        self._rescoring, self._polling = LatestWorker(screen), LatestWorker(screen)
        self._rules = evaluation.settings.accepted
        self._corrections = evaluation.corpus.corrections
        self.orphans = review.orphans()

    def is_rescoring(self, shown: Standing) -> bool:
        """Whether `shown` was scored with other equivalences or corrections than the latest."""
        is_ruled_otherwise = self._review.rules != shown.evaluation.settings.accepted
        return is_ruled_otherwise or not shown.is_scored_as_corrected

    def notices(self) -> list[Notice]:
        """What the header says of orphaned judgements and accepted equivalences."""
        rules = f"{counted(len(self._rules), 'accepted equivalence')}; A lists them."
        return [
            *orphan_notices(self.orphans, "O"),
            *([Notice(rules, Bearing.SCOPE)] if self._rules else []),
        ]

    def rescore(self, shown: Standing, present: Callable[[Standing], None]) -> bool:
        """Starts if the equivalences or corrections have changed, and says whether they have."""
        wanted = self._review.rules, dict(shown.corrections)
        if wanted == (self._rules, self._corrections) or shown.evaluation.scored is not None:
            return False
        self._rules, self._corrections = wanted

        def work() -> Standing:
            return self._review.apply(shown.original, self._jobs)

        def done(standing: Standing) -> None:
            self.recount_orphans()
            present(standing)

        self._rescoring.request(work, done)
        return True

    def recount_orphans(self) -> None:
        """Looks again for judgements that meet no row or finding."""
        self.orphans = self._review.orphans()

    def take_in_other_reviewers(self) -> None:
        """Reads the review in the background, and posts `ReviewChanged` if it changed."""

        def refresh() -> bool:
            try:
                return self._review.refresh()
            except InputError:
                return False  # The next save reports it.

        if not self._polling.is_busy:
            self._polling.request(
                refresh, lambda changed: changed and self._screen.post_message(ReviewChanged())
            )
