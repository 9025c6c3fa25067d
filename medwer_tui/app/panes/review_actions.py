"""What a reviewer can do to the pair under the cursor."""

from collections.abc import Awaitable, Callable
from functools import partial

from textual.widget import Widget

from medwer_engine.review import VERDICTS
from medwer_engine.review.review import most_heard
from medwer_engine.review.sheet_corrections import typed_words
from medwer_engine.support.wording import counted
from medwer_tui.app.review_sync import ReviewChanged, is_whole, save, save_slowly
from medwer_tui.app.widgets.base import toast
from medwer_tui.app.widgets.detail import SelectedPair
from medwer_tui.app.widgets.dialogs import Menu, Prompt, Refusal
from medwer_tui.view.blocks import plain
from medwer_tui.view.diff import Diff, Stop
from medwer_tui.view.explanations import finding_line, quoted, unchecked_lines
from medwer_tui.view.safe import safe


class ReviewActions:
    """Acts on a pane's selected pair. An action that opens a dialog gives that to await."""

    def __init__(
        self,
        pane: Widget,
        selected: SelectedPair,
        place: tuple[Diff, Stop] | None,
        listed_rows: Callable[[], list[int]],
        advance: Callable[[SelectedPair], bool],
    ) -> None:
        self._pane, self._selected, self._place = pane, selected, place
        self._scene, self._row = selected.scene, selected.row
        self._listed_rows, self._advance = listed_rows, advance

    def flag(self) -> None:
        """Flags or unflags the finding, or else the row, and says which."""
        scene, mark, finding = self._scene, self._selected.mark, self._finding()
        if finding is None or (mark.is_row_flagged and not mark.on(finding).flagged):
            flagged, finding = mark.flagged, None
        else:
            flagged = mark.on(finding).flagged
        change = partial(scene.review.flag, scene.system, [self._row], not flagged, finding)
        with scene.review.as_shown(scene.standing):
            if save(self._pane, change):
                done = "Unflagged" if flagged else "Flagged"
                toast(self._pane, f"{done} {self._named(finding)}; u undoes it.")

    def flag_all(self) -> Awaitable[None] | None:
        """Asks whether to flag or unflag every row listed."""
        if not is_whole(self._pane, self._scene):
            return None
        rows = self._listed_rows()
        many = counted(len(rows), "row")

        def change(flagged: bool) -> str:
            self._scene.review.flag(self._scene.system, rows, flagged)
            return f"{'Flagged' if flagged else 'Unflagged'} {many}; u undoes it."

        def chosen(choice: int | None) -> None:
            if choice is not None:
                save_slowly(self._pane, partial(change, choice == 0))

        menu = Menu("Every row listed", [f"flag {many}", f"unflag {many}"])
        return self._pane.app.push_screen(menu, chosen)

    def judge(self) -> Awaitable[None]:
        """Asks for a verdict. Once it is saved, moves on and says so."""
        scene, finding = self._scene, self._finding()
        name = self._named(finding)

        def record(verdict: str | None) -> None:
            with scene.review.as_shown(scene.standing):
                scene.review.judge(scene.system, self._row, verdict, finding)

        def chosen(choice: int | None) -> None:
            if choice is not None:
                verdict = [*VERDICTS, None][choice]
                if save(self._pane, partial(record, verdict)) and verdict:
                    moved = " Moved to the next." if self._advance(self._selected) else ""
                    toast(self._pane, f"Judged {name}: {VERDICTS[verdict]}.{moved}")

        menu = Menu(f"Verdict on {name}", [*VERDICTS.values(), "no verdict"])
        return self._pane.app.push_screen(menu, chosen)

    def annotate(self) -> Awaitable[None]:
        """Opens the reviewer's own note for editing."""
        scene, row, finding = self._scene, self._row, self._finding()
        with scene.review.as_shown(scene.standing):
            old = scene.review.own_note(scene.system, row, finding)

        def keep(note: str) -> None:
            if note != old:
                with scene.review.as_shown(scene.standing):
                    scene.review.annotate(scene.system, row, note, old, finding)

        return self._ask(Prompt(f"Note on {self._named(finding)}", old, keep=keep))

    def correct(self) -> Awaitable[None] | None:
        """Asks for the reference's right words at the cursor, offering what most systems heard."""
        if self._place is None or self._place[0].is_protocol:
            why = "Put the cursor on a word first, with > and <, outside the protocol view."
            return self._pane.app.push_screen(Refusal(why))
        diff, stop = self._place
        reach = diff.reach(stop)
        span = diff.ref_tokens.span(reach.start, reach.stop)
        pairs = [pair for pair in self._selected.every_pair() if pair.ref == diff.pair.ref]
        likeliest, count = most_heard(pairs, diff.pair, reach)
        about = (
            f"{count} of {counted(len(pairs), 'system')} heard {quoted(likeliest)}. "
            "Enter takes that, or type the right words."
        )

        def keep(words: str) -> None:
            scene = self._scene
            with scene.review.as_shown(scene.standing):
                scene.review.correct(scene.system, self._row, span, typed_words(words))

        title = f"In place of {quoted(diff.pair.ref[slice(*span)])}"
        return self._ask(Prompt(title, likeliest, about, replace=True, keep=keep))

    def accept(self) -> None:
        """Accepts the error at the cursor as an equivalence, everywhere."""
        if place := self._error_at_cursor():
            scene, rule = self._scene, place[0].texts(place[1])
            accept = partial(scene.review.accept, rule, scene.system, self._row, scene.evaluation)
            if save(self._pane, accept):
                toast(self._pane, f"Accepted {' = '.join(rule)} everywhere; u undoes it.")

    def copy(self) -> None:
        """Copies the pair and its findings to the clipboard."""
        pair, mark = self._selected.pair, self._selected.mark
        lines = [
            self._scene.evaluation.corpus.ids[self._row],
            f"reference: {pair.ref}",
            f"{self._scene.name}: {pair.hyp}",
            *map(plain, unchecked_lines(pair)),
            *(plain(finding_line(pair, finding, mark)) for finding in pair.findings),
        ]
        self._pane.app.copy_to_clipboard("\n".join(map(safe, lines)))
        toast(self._pane, "Copied, if the terminal allows it (OSC 52).")

    def _ask(self, prompt: Prompt) -> Awaitable[None]:
        def closed(_: str | None) -> None:
            self._pane.post_message(ReviewChanged())

        return self._pane.app.push_screen(prompt, closed)

    def _finding(self) -> int | None:
        """In the Findings tab, the one under the cursor, which may have moved on in its pair."""
        place = self._place
        if self._selected.finding is None or place is None or place[1].finding is None:
            return self._selected.finding
        return place[0].pair.findings.index(place[1].finding)

    def _named(self, finding: int | None) -> str:
        if finding is None:
            evaluation = self._scene.evaluation
            return f"{evaluation.row_noun} {evaluation.corpus.ids[self._row]}"
        event = self._scene.scores.findings.at(self._row)[finding]
        return f"{quoted(event.ref)} → {quoted(event.hyp)}"

    def _error_at_cursor(self) -> tuple[Diff, Stop] | None:
        place = self._place
        if place is None or not place[1].is_error or place[0].is_protocol:
            toast(self._pane, "Put the cursor on an error first, outside the protocol view.", True)
            return None
        return place
