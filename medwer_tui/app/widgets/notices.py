"""One line for all that a user should know about the input and the review."""

from collections.abc import Sequence

from medwer_tui.app.scene import Scene
from medwer_tui.app.widgets.dialogs import Page
from medwer_tui.app.widgets.lines import Lines
from medwer_tui.view.blocks import Line, width_of
from medwer_tui.view.cells import cell_len, clip


class Notices(Lines):
    _notices: Sequence[str] = ()

    def tell(self, scene: Scene, is_rescoring: bool, notices: Sequence[str], width: int) -> None:
        """What the figures cover stays in view. Notices come gravest first."""
        self._notices, evaluation = notices, scene.evaluation
        state = ["Rescoring…"] * is_rescoring
        if (scored := evaluation.scored) is not None:
            done = int(scored.sum())
            state.insert(0, f"Partial figures: {done:,} of {len(scored):,} scored so far…")
        if scene.shortlist:
            state.append(f"Comparing {len(scene.shortlist)} of {len(evaluation.names)} systems (l)")
        line: Line = [(f"{phrase}  ", "title") for phrase in state]
        room = width - width_of(line)
        if cell_len(whole := "  ".join(notices)) > max(room, 0):
            more = f"  ! all {len(notices)} notices" if notices[1:] else "  ! the rest"
            line += [(clip(notices[0], room - len(more)), "notice"), (more, "accent")]
        elif notices:
            line.append((whole, "notice"))
        self.show([line])

    def page(self) -> Page:
        entries = [(f"{number}.", notice) for number, notice in enumerate(self._notices, 1)]
        return Page("Notices", [("", entries or [("", "There are none.")])])

    def on_click(self) -> None:
        self.app.push_screen(self.page())
