"""What a reviewer can do to the pair under the cursor."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial
from typing import TYPE_CHECKING

from textual.message import Message
from textual.widget import Widget

from medwer_engine.errors import InputError
from medwer_engine.review import VERDICTS, finding_keys
from medwer_tui.app.background import in_thread
from medwer_tui.app.detail import Subject
from medwer_tui.app.dialogs import Menu, Prompt
from medwer_tui.app.lines import tell
from medwer_tui.audio import Player, find_clip
from medwer_tui.view.blocks import counted
from medwer_tui.view.remarks import finding_line, quoted
from medwer_tui.view.safe import safe

if TYPE_CHECKING:
    from medwer_tui.app.pair_panes import PairPane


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
    def __init__(self, pane: "PairPane") -> None:
        self.player = Player()
        self._pane = pane

    def flag(self, subject: Subject) -> None:
        review, system = subject.scene.review, subject.scene.system
        flagged = review.mark(system, subject.row).flagged
        save(self._pane, partial(review.flag, system, [subject.row], not flagged))

    def flag_all(self, subject: Subject) -> Awaitable[None]:
        scene, rows = subject.scene, self._pane.listed_rows()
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
        judged, title = None, "Verdict on the utterance"
        if subject.finding:
            judged, title = subject.finding, "Verdict on the finding"
            if (place := self._pane.detail.place) and (finding := place[1].finding):
                findings = place[0].pair.findings
                judged = finding_keys(findings)[findings.index(finding)]
                title = f"Verdict on {quoted(finding.ref)} → {quoted(finding.hyp)}"

        def chosen(choice: int | None) -> None:
            if choice is not None:
                verdict = [*VERDICTS, None][choice]
                saved = save(
                    self._pane, partial(review.judge, system, subject.row, verdict, judged)
                )
                if saved and verdict:
                    self._pane.advance()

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
        scene, place = subject.scene, self._pane.detail.place
        if place is None or not place[1].is_error or place[0].is_protocol:
            tell(self._pane, "Put the cursor on an error first, outside the protocol view.", True)
            return
        rule, lexicon = place[0].texts(place[1]), scene.evaluation.analyzer.lexicon
        if save(self._pane, partial(scene.review.accept, rule, scene.system, subject.row, lexicon)):
            tell(self._pane, f"Accepted {' = '.join(rule)} everywhere; u undoes it.")

    def copy(self, subject: Subject) -> None:
        scene, row = subject.scene, subject.row
        pair, mark = scene.evaluation.pair(scene.system, row), scene.review.mark(scene.system, row)
        findings = (finding_line(pair, finding, mark) for finding in pair.findings)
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
            if await in_thread(process.wait) > 0:
                tell(self._pane, f"The player could not play {clip.path.name}.", warning=True)

        self._pane.run_worker(watch())
