"""Plays the audio of the place under the cursor, with the same keys in every pane."""

from dataclasses import dataclass, field
from functools import cached_property, partial
from time import monotonic
from typing import NamedTuple
from weakref import WeakKeyDictionary

from textual.binding import BindingType
from textual.widget import Widget

from medwer_engine.errors import InputError
from medwer_engine.evaluation.evaluation import Evaluation
from medwer_engine.support.spans import Span
from medwer_tui.app.background import LatestWorker, in_thread, start
from medwer_tui.app.widgets.base import key, toast
from medwer_tui.audio.clips import Clip, check_within, clip_at
from medwer_tui.audio.player import Player, wait_for_failure
from medwer_tui.view.timeline import clock

_SLOW = 0.7
# In seconds.
_STEP = 3
_AFTER_A_STEP = 5

AUDIO_BINDINGS: list[BindingType] = [
    key("space", "listen(False)", "play the place at the cursor, or stop"),
    key("P", "listen(True)", "play the whole row, or stop"),
    key("R", "listen_again", "play the place again"),
    key("minus", "listen_slowly", "play slowly, or at full speed"),
    key("comma", f"listen_further({-_STEP})", f"play from {_STEP} seconds earlier"),
    key("full_stop", f"listen_further({_STEP})", f"play from {_STEP} seconds later"),
    key("L", "listen_along", "play each place as the cursor reaches it, or not"),
]


class Audible(NamedTuple):
    """A span of a row's reference, or without one the whole row."""

    evaluation: Evaluation
    row: int
    ref_span: Span | None
    system: int | None = None


@dataclass
class _Shared:
    """What all the panes of an app have in common."""

    player: Player = field(default_factory=Player)
    is_automatic: bool = False
    is_slow: bool = False


_SHARED: WeakKeyDictionary[object, _Shared] = WeakKeyDictionary()


class Playback:
    """Plays clips for a pane, and says there what plays or why nothing does."""

    def __init__(self, pane: Widget) -> None:
        self._pane, self._finding = pane, LatestWorker(pane)
        self._shared = _SHARED.setdefault(pane.app, _Shared())
        self._asked: Clip | None = None
        self._playing: Clip | None = None
        """Differs from the clip that was asked for after a step."""
        self._started_at = 0.0
        self._refusal = ""

    @property
    def is_automatic(self) -> bool:
        """Whether each place is played as the cursor reaches it, in any pane."""
        return self._shared.is_automatic

    @is_automatic.setter
    def is_automatic(self, value: bool) -> None:
        self._shared.is_automatic = value

    @property
    def _speed(self) -> float:
        return _SLOW if self._shared.is_slow else 1

    def play(
        self,
        evaluation: Evaluation,
        row: int,
        ref_span: Span | None,
        system: int | None = None,
        quiet: bool = False,
    ) -> None:
        """Plays a place. If `quiet`, it tells only of a guess, and of each fault once."""

        def find() -> Clip | InputError:
            try:
                return clip_at(evaluation, row, ref_span, system)
            except InputError as error:
                return error

        def found(clip: Clip | InputError) -> None:
            if isinstance(clip, InputError):
                self._refuse(clip, quiet)
            else:
                self._asked = clip
                self._start(clip, quiet)

        self.stop()
        self._asked = self._playing = None
        self._finding.request(find, found)

    def stop(self) -> bool:
        """Stops playing, and says whether something was."""
        self._finding.cancel()
        return self._shared.player.stop()

    def replay(self) -> None:
        """Plays the last place again."""
        if self._asked:
            self._start(self._asked)

    def toggle_slow(self) -> None:
        """Changes the speed, and plays the last place again."""
        self._shared.is_slow = not self._shared.is_slow
        toast(self._pane, f"Audio plays {'slowly' if self._shared.is_slow else 'at full speed'}.")
        self.replay()

    def step(self, seconds: float) -> None:
        """Moves while playing. After that, plays from before the clip, or what follows it."""
        if (clip := self._playing) is None:
            return
        end = clip.start + (clip.length or 0)
        if self._shared.player.is_playing:
            first = clip.start + (monotonic() - self._started_at) * self._speed + seconds
        else:
            first = clip.start + seconds if seconds < 0 else end
        first = max(0, first)
        length = clip.length and max(end - first, _AFTER_A_STEP)
        self._start(clip._replace(start=first, length=length))

    def _start(self, clip: Clip, quiet: bool = False) -> None:
        try:
            check_within(clip.path, clip.start)
            process = self._shared.player.play(clip, self._speed)
        except InputError as error:
            self._refuse(error, quiet)
            return
        self._playing, self._started_at, self._refusal = clip, monotonic(), ""
        slowly = " slowly" if self._shared.is_slow else ""
        playing = f"Playing {clip.path.name}{slowly} from {clock(clip.start)}"
        if clip.is_guess:
            toast(self._pane, f"{playing}. The time is a guess; , and . step from it.", True)
        elif not quiet:
            toast(self._pane, f"{playing}; space stops it.")

        async def watch() -> None:
            if (why := await in_thread(partial(wait_for_failure, process))) is not None:
                toast(self._pane, f"The player could not play {clip.path.name}. {why}", True)

        start(self._pane, watch)

    def _refuse(self, error: InputError, quiet: bool) -> None:
        if not quiet or str(error) != self._refusal:
            toast(self._pane, str(error), warning=True)
        self._refusal = str(error)


class Listening(Widget):
    """The actions of `AUDIO_BINDINGS`. A pane defines `audible`, and calls `cursor_arrived`."""

    _heard: object = None

    @cached_property
    def playback(self) -> Playback:
        return Playback(self)

    def audible(self) -> Audible | None:
        """The place under the cursor."""
        raise NotImplementedError

    def cursor_arrived(self) -> None:
        """Plays a new place, if each is to be played."""
        if self.playback.is_automatic and self.display and not self._is_heard():
            self._play(quiet=True)

    def on_unmount(self) -> None:
        self.playback.stop()

    def action_listen(self, whole: bool) -> None:
        if not self.playback.stop():
            self._play(whole)

    def action_listen_again(self) -> None:
        self._play()

    def action_listen_slowly(self) -> None:
        self.playback.toggle_slow()
        if not self._is_heard():
            self._play()

    def action_listen_further(self, seconds: int) -> None:
        if self._is_heard():
            self.playback.step(seconds)
        else:
            self._play()

    def action_listen_along(self) -> None:
        self.playback.is_automatic = not self.playback.is_automatic
        if self.playback.is_automatic:
            toast(self, "Each place plays as the cursor reaches it; L turns that off.")
            self._play(quiet=True)
        else:
            self.playback.stop()
            toast(self, "Places play only when you press space.")

    def _is_heard(self) -> bool:
        place = self.audible()
        return place is not None and place[1:] == self._heard

    def _play(self, whole: bool = False, quiet: bool = False) -> None:
        if place := self.audible():
            self._heard = place[1:]
            self.playback.play(*(place._replace(ref_span=None) if whole else place), quiet=quiet)
