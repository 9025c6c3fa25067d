"""Keeps the explorer in step with the review: others' judgements, equivalences and undo."""

from collections.abc import Callable
from functools import partial

from textual.widget import Widget

from medwer_engine.errors import InputError
from medwer_engine.evaluation.evaluation import Evaluation
from medwer_engine.evaluation.rescoring import rescore
from medwer_engine.review import Review, Standing, orphan_notices
from medwer_engine.support.notices import Bearing, Notice
from medwer_engine.support.wording import counted
from medwer_tui.app.background import Latest
from medwer_tui.app.saving import ReviewChanged, save, save_slowly
from medwer_tui.app.widgets.dialogs import Menu, Page
from medwer_tui.app.widgets.lines import tell
from medwer_tui.view.review_tables import orphan_list


class Follower:
    def __init__(self, screen: Widget, review: Review, evaluation: Evaluation, jobs: int) -> None:
        self._screen, self._review, self._jobs = screen, review, jobs
        self._rescoring, self._polling = Latest(screen), Latest(screen)
        self._rules = evaluation.settings.accepted
        self._orphans = review.orphans()

    def is_rescoring(self, shown: Evaluation) -> bool:
        return self._rules != shown.settings.accepted

    def notices(self) -> list[Notice]:
        rules = f"{counted(len(self._rules), 'accepted equivalence')}; A lists them."
        return [
            *orphan_notices(self._orphans, "O"),
            *([Notice(rules, Bearing.SCOPE)] if self._rules else []),
        ]

    def rescore(self, shown: Evaluation, present: Callable[[Standing], None]) -> bool:
        """Starts if the accepted equivalences have changed, and says whether they have."""
        if self._review.rules == self._rules or shown.scored is not None:
            return False
        self._rules = rules = self._review.rules

        def work() -> Standing:
            return self._review.over(rescore(shown, rules, self._jobs))

        def done(standing: Standing) -> None:
            self.recount_orphans()
            present(standing)

        self._rescoring.request(work, done)
        return True

    def recount_orphans(self) -> None:
        self._orphans = self._review.orphans()

    def take_in_other_reviewers(self) -> None:
        def refresh() -> bool:
            try:
                return self._review.refresh()
            except InputError:
                return False  # The next save reports it.

        if not self._polling.is_busy:
            self._polling.request(
                refresh, lambda changed: changed and self._screen.post_message(ReviewChanged())
            )

    def list_orphans(self) -> None:
        self.recount_orphans()
        if self._orphans:
            page = Page("Judgements that meet nothing", orphan_list(self._orphans))
            self._screen.app.push_screen(page)
        else:
            tell(self._screen, "Every judgement meets its row or finding.")

    def list_rules(self) -> None:
        if not (rules := self._review.rules):
            hint = "No equivalence is accepted yet. Press a on an error to accept one."
            tell(self._screen, hint)
            return

        def chosen(choice: int | None) -> None:
            if choice is not None:
                save(self._screen, partial(self._review.withdraw, rules[choice]))

        menu = Menu("Withdraw an accepted equivalence", [" = ".join(rule) for rule in rules])
        self._screen.app.push_screen(menu, chosen)

    def undo(self) -> None:
        def undo() -> str:
            undone = self._review.undo()
            return f"Undid the last {undone}." if undone else "Nothing to undo."

        save_slowly(self._screen, undo)
