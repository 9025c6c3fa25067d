"""Plays the audio of the place under the cursor."""

from functools import partial
from math import inf

from textual.widget import Widget

from medwer_engine.errors import InputError
from medwer_engine.recordings.timing import Moment
from medwer_tui.app.background import in_thread
from medwer_tui.app.widgets.base import toast
from medwer_tui.app.widgets.detail import SelectedPair
from medwer_tui.audio import Clip, Player, find_clip, wait_for_failure
from medwer_tui.view.diff import Diff, Stop
from medwer_tui.view.timeline import clock, moment_of

# In seconds.
_LEAD_IN, _LEAD_OUT = 2, 1
_DRIFT = 5


class Playback:
    """Plays clips for a pane, and says there what plays or why nothing does."""

    def __init__(self, pane: Widget) -> None:
        self._pane = pane
        self.player = Player()

    def toggle(self, selected: SelectedPair, place: tuple[Diff, Stop] | None) -> None:
        """Stops what is playing, or else plays a place, or without one the whole row."""
        if self.player.stop():
            return
        evaluation, system, row = selected.scene.evaluation, selected.scene.system, selected.row
        try:
            corpus = evaluation.corpus
            clip = find_clip(corpus.row_fields(system, row), corpus.audio_root)
            if place:
                diff, stop = place
                moment = moment_of(evaluation, system, row, *diff.spans(stop))
                if stop.finding or moment.start != clip.start:
                    clip = around(moment, clip)
            process = self.player.play(clip)
        except InputError as error:
            toast(self._pane, str(error), warning=True)
            return
        toast(self._pane, f"Playing {clip.path.name} from {clock(clip.start)}; space stops it.")

        async def watch() -> None:
            if (why := await in_thread(partial(wait_for_failure, process))) is not None:
                toast(self._pane, f"The player could not play {clip.path.name}. {why}", True)

        self._pane.run_worker(watch())


def around(moment: Moment, row: Clip) -> Clip:
    """The clip around a moment. A time far outside its row is on another clock: gives the row."""
    if (
        moment.start is None
        or not -_DRIFT <= moment.start - row.start <= (row.length or inf) + _DRIFT
    ):
        return row
    start = max(0, moment.start - _LEAD_IN)
    end = moment.end if moment.end is not None else row.length and row.start + row.length
    return Clip(row.path, start, max(end, moment.start) + _LEAD_OUT - start if end else None)
