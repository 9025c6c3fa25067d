"""What a reviewer can do to the pair under the cursor."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial

from textual.message import Message
from textual.widget import Widget

from medwer_engine.errors import InputError
from medwer_engine.review import VERDICTS, finding_keys
from medwer_engine.support.wording import counted
from medwer_tui.app.background import in_thread
from medwer_tui.app.widgets.detail import Detail, Subject
from medwer_tui.app.widgets.dialogs import Menu, Prompt
from medwer_tui.app.widgets.lines import tell
from medwer_tui.audio import Player, find_clip, wait_for_failure
from medwer_tui.view.remarks import finding_line, quoted, unchecked_lines
from medwer_tui.view.safe import safe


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

    widget.run_worker(run())


class Reviewer:
    def __init__(
        self,
        pane: Widget,
        detail: Detail,
        listed_rows: Callable[[], list[int]],
        advance: Callable[[], None],
    ) -> None:
        self.player = Player()
        self._pane = pane
        self._detail = detail
        self._listed_rows = listed_rows
        self._advance = advance

    def flag(self, subject: Subject) -> None:
        review, system = subject.scene.review, subject.scene.system
        flagged = review.mark(system, subject.row).flagged
        save(self._pane, partial(review.flag, system, [subject.row], not flagged))

    def flag_all(self, subject: Subject) -> Awaitable[None]:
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
        row, title = subject.row, "Verdict on the utterance"
        record: Callable[[str | None], None] = partial(review.judge, system, row)
        if subject.finding:
            findings = subject.pair.findings
            keys, place = finding_keys(findings), self._detail.place
            # The cursor may have moved on to another finding of the same pair.
            finding = (place and place[1].finding) or findings[keys.index(subject.finding)]
            title = f"Verdict on {quoted(finding.ref)} → {quoted(finding.hyp)}"
            record = partial(
                review.judge_finding, system, row, findings=findings, index=findings.index(finding)
            )

        def chosen(choice: int | None) -> None:
            if choice is not None:
                verdict = [*VERDICTS, None][choice]
                if save(self._pane, partial(record, verdict)) and verdict:
                    self._advance()

        return self._pane.app.push_screen(Menu(title, [*VERDICTS.values(), "no verdict"]), chosen)

    def annotate(self, subject: Subject) -> Awaitable[None]:
        review, system = subject.scene.review, subject.scene.system
        old = review.mark(system, subject.row).note

        def typed(note: str | None) -> None:
            if note is not None and note != old:
                save(self._pane, partial(review.annotate, system, subject.row, note, old))

        name = subject.scene.evaluation.corpus.ids[subject.row]
        return self._pane.app.push_screen(Prompt(f"Note on {name}", old), typed)

    def accept(self, subject: Subject) -> None:
        scene, place = subject.scene, self._detail.place
        if place is None or not place[1].is_error or place[0].is_protocol:
            tell(self._pane, "Put the cursor on an error first, outside the protocol view.", True)
            return
        rule = place[0].texts(place[1])
        accept = partial(scene.review.accept, rule, scene.system, subject.row, scene.evaluation)
        if save(self._pane, accept):
            tell(self._pane, f"Accepted {' = '.join(rule)} everywhere; u undoes it.")

    def copy(self, subject: Subject) -> None:
        scene, row = subject.scene, subject.row
        pair, mark = subject.pair, scene.review.mark(scene.system, row)
        findings = [
            *unchecked_lines(pair),
            *(finding_line(pair, one, mark) for one in pair.findings),
        ]
        lines = [
            scene.evaluation.corpus.ids[row],
            f"reference: {pair.ref}",
            f"{scene.name}: {pair.hyp}",
            *("".join(text for text, _ in line) for line in findings),
        ]
        self._pane.app.copy_to_clipboard("\n".join(map(safe, lines)))
        tell(self._pane, "Copied, if the terminal allows it (OSC 52).")

    def listen(self, subject: Subject) -> None:
        if self.player.stop():
            return
        corpus = subject.scene.evaluation.corpus
        try:
            clip = find_clip(
                corpus.row_fields(subject.scene.system, subject.row), corpus.audio_root
            )
            process = self.player.play(clip)
        except InputError as error:
            tell(self._pane, str(error), warning=True)
            return
        tell(self._pane, f"Playing {clip.path.name}; space stops it.")

        async def watch() -> None:
            if (why := await in_thread(partial(wait_for_failure, process))) is not None:
                tell(self._pane, f"The player could not play {clip.path.name}. {why}", warning=True)

        self._pane.run_worker(watch())
