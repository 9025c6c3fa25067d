"""Plays the audio of the place under the cursor."""

from functools import partial
from math import inf

from textual.widget import Widget

from medwer_engine.errors import InputError
from medwer_engine.recordings.timing import Moment
from medwer_tui.app.background import in_thread
from medwer_tui.app.widgets.aligning import Subject
from medwer_tui.app.widgets.lines import tell
from medwer_tui.audio import Clip, Player, find_clip, wait_for_failure
from medwer_tui.view.diff import Diff, Stop
from medwer_tui.view.timeline import moment_of
from medwer_tui.view.turns import clock

# In seconds.
_LEAD_IN, _LEAD_OUT = 2, 1
_DRIFT = 5


class Listener:
    def __init__(self, pane: Widget) -> None:
        self._pane = pane
        self._player = Player()

    def stop(self) -> bool:
        return self._player.stop()

    def toggle(self, subject: Subject, place: tuple[Diff, Stop] | None) -> None:
        """Without a place, the whole row is played."""
        if self.stop():
            return
        evaluation, system, row = subject.scene.evaluation, subject.scene.system, subject.row
        try:
            corpus = evaluation.corpus
            clip = find_clip(corpus.row_fields(system, row), corpus.audio_root)
            if place:
                diff, stop = place
                moment = moment_of(evaluation, system, row, *diff.spans(stop))
                if stop.finding or moment.start != clip.start:
                    clip = around(moment, clip)
            process = self._player.play(clip)
        except InputError as error:
            tell(self._pane, str(error), warning=True)
            return
        tell(self._pane, f"Playing {clip.path.name} from {clock(clip.start)}; space stops it.")

        async def watch() -> None:
            if (why := await in_thread(partial(wait_for_failure, process))) is not None:
                tell(self._pane, f"The player could not play {clip.path.name}. {why}", warning=True)

        self._pane.run_worker(watch())


def around(moment: Moment, row: Clip) -> Clip:
    """A time far outside its row is on another clock than the file's, so the row is played."""
    if (
        moment.start is None
        or not -_DRIFT <= moment.start - row.start <= (row.length or inf) + _DRIFT
    ):
        return row
    start = max(0, moment.start - _LEAD_IN)
    end = moment.end if moment.end is not None else row.length and row.start + row.length
    return Clip(row.path, start, max(end, moment.start) + _LEAD_OUT - start if end else None)
