"""What a reviewer can do to the pair under the cursor."""

from collections.abc import Awaitable, Callable
from functools import partial

from textual.widget import Widget

from medwer_engine.review import VERDICTS
from medwer_engine.review.corrections import most_heard
from medwer_engine.support.wording import counted
from medwer_tui.app.saving import ReviewChanged, is_whole, save, save_slowly
from medwer_tui.app.widgets.aligning import Subject
from medwer_tui.app.widgets.detail import Detail
from medwer_tui.app.widgets.dialogs import Menu, Prompt
from medwer_tui.app.widgets.lines import tell
from medwer_tui.view.blocks import plain
from medwer_tui.view.diff import Diff, Stop
from medwer_tui.view.remarks import finding_line, quoted, unchecked_lines
from medwer_tui.view.safe import safe


def _named(subject: Subject, finding: int | None, otherwise: str) -> str:
    if finding is None:
        return otherwise
    event = subject.scene.scores.findings.at(subject.row)[finding]
    return f"{quoted(event.ref)} → {quoted(event.hyp)}"


class Reviewer:
    def __init__(
        self,
        pane: Widget,
        detail: Detail,
        listed_rows: Callable[[], list[int]],
        advance: Callable[[Subject], None],
    ) -> None:
        self._pane = pane
        self._detail = detail
        self._listed_rows = listed_rows
        self._advance = advance

    def flag(self, subject: Subject) -> None:
        review, system = subject.scene.review, subject.scene.system
        mark, finding = subject.mark, self._finding(subject)
        if finding is None or (mark.is_row_flagged and not mark.on(finding).flagged):
            flagged, finding = mark.flagged, None
        else:
            flagged = mark.on(finding).flagged
        with review.as_shown(subject.scene.standing):
            save(self._pane, partial(review.flag, system, [subject.row], not flagged, finding))

    def flag_all(self, subject: Subject) -> Awaitable[None] | None:
        if not is_whole(self._pane, subject.scene):
            return None
        scene, rows = subject.scene, self._listed_rows()
        many = counted(len(rows), "row")

        def change(flagged: bool) -> str:
            scene.review.flag(scene.system, rows, flagged)
            return f"{'Flagged' if flagged else 'Unflagged'} {many}; u undoes it."

        def chosen(choice: int | None) -> None:
            if choice is not None:
                save_slowly(self._pane, partial(change, choice == 0))

        menu = Menu("Every row listed", [f"flag {many}", f"unflag {many}"])
        return self._pane.app.push_screen(menu, chosen)

    def judge(self, subject: Subject) -> Awaitable[None]:
        review, system = subject.scene.review, subject.scene.system
        finding = self._finding(subject)
        title = f"Verdict on {_named(subject, finding, f'the {subject.scene.evaluation.row_noun}')}"

        def record(verdict: str | None) -> None:
            with review.as_shown(subject.scene.standing):
                review.judge(system, subject.row, verdict, finding)

        def chosen(choice: int | None) -> None:
            if choice is not None:
                verdict = [*VERDICTS, None][choice]
                if save(self._pane, partial(record, verdict)) and verdict:
                    self._advance(subject)

        return self._pane.app.push_screen(Menu(title, [*VERDICTS.values(), "no verdict"]), chosen)

    def annotate(self, subject: Subject) -> Awaitable[None]:
        review, system = subject.scene.review, subject.scene.system
        row, finding = subject.row, self._finding(subject)
        with review.as_shown(subject.scene.standing):
            old = review.own_note(system, row, finding)

        def keep(note: str) -> None:
            if note != old:
                with review.as_shown(subject.scene.standing):
                    review.annotate(system, row, note, old, finding)

        name = _named(subject, finding, subject.scene.evaluation.corpus.ids[row])
        return self._ask(Prompt(f"Note on {name}", old, keep=keep))

    def correct(self, subject: Subject) -> Awaitable[None] | None:
        scene, place = subject.scene, self._error_at_cursor()
        if place is None:
            return None
        diff, stop = place
        reach = diff.reach(stop)
        span = diff.ref_tokens.span(reach.start, reach.stop)
        pairs = [one for one in subject.every_pair() if one.ref == diff.pair.ref]
        likeliest, count = most_heard(pairs, diff.pair, reach)
        about = (
            f"{count} of {counted(len(pairs), 'system')} heard {quoted(likeliest)}. "
            "Enter takes that, or type the right words."
        )
        keep = partial(scene.review.correct, scene.system, subject.row, span)
        title = f"In place of {quoted(diff.pair.ref[slice(*span)])}"
        return self._ask(Prompt(title, likeliest, about, replace=True, keep=keep))

    def _ask(self, prompt: Prompt) -> Awaitable[None]:
        def closed(_: str | None) -> None:
            self._pane.post_message(ReviewChanged())

        return self._pane.app.push_screen(prompt, closed)

    def _finding(self, subject: Subject) -> int | None:
        """In the Findings tab, the one under the cursor, which may have moved on in its pair."""
        place = self._detail.place
        if subject.finding is None or place is None or place[1].finding is None:
            return subject.finding
        return place[0].pair.findings.index(place[1].finding)

    def _error_at_cursor(self) -> tuple[Diff, Stop] | None:
        place = self._detail.place
        if place is None or not place[1].is_error or place[0].is_protocol:
            tell(self._pane, "Put the cursor on an error first, outside the protocol view.", True)
            return None
        return place

    def accept(self, subject: Subject) -> None:
        scene, place = subject.scene, self._error_at_cursor()
        if place is None:
            return
        rule = place[0].texts(place[1])
        accept = partial(scene.review.accept, rule, scene.system, subject.row, scene.evaluation)
        if save(self._pane, accept):
            tell(self._pane, f"Accepted {' = '.join(rule)} everywhere; u undoes it.")

    def copy(self, subject: Subject) -> None:
        scene, row = subject.scene, subject.row
        pair, mark = subject.pair, subject.mark
        findings = [
            *unchecked_lines(pair),
            *(finding_line(pair, one, mark) for one in pair.findings),
        ]
        lines = [
            scene.evaluation.corpus.ids[row],
            f"reference: {pair.ref}",
            f"{scene.name}: {pair.hyp}",
            *map(plain, findings),
        ]
        self._pane.app.copy_to_clipboard("\n".join(map(safe, lines)))
        tell(self._pane, "Copied, if the terminal allows it (OSC 52).")
