"""Plays a clip with ffplay or mpv."""

import re
import shutil
import subprocess
import textwrap

from medwer_engine.errors import InputError
from medwer_tui.audio.clips import INSTALL, LOCAL_ONLY, Clip

_FAILURE = re.compile("fail|invalid|could not|denied", re.IGNORECASE)


def player_command(clip: Clip, speed: float = 1) -> list[str]:
    """The arguments that make ffplay, or else mpv, play a clip."""
    path, start, length = str(clip.path), f"{clip.start:.3f}", f"{clip.length or 0:.3f}"
    if player := shutil.which("ffplay"):
        # A seek lands on the page or key frame before the time, which may be seconds early.
        filters = f"atrim=start={start}" + (f",atempo={speed}" if speed != 1 else "")
        options = ["-nodisp", "-autoexit", *LOCAL_ONLY, "-af", filters, "-ss", start]
        return [player, *options, *(["-t", length] if clip.length else []), path]
    if player := shutil.which("mpv"):
        options = ["--no-video", "--no-terminal", "--access-references=no", f"--start={start}"]
        options += [f"--speed={speed}", *([f"--length={length}"] if clip.length else [])]
        return [player, *options, path]
    raise InputError(f"To hear audio, install ffplay or mpv. {INSTALL}")


class Player:
    """Plays one clip at a time, in a process of its own."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None

    def play(self, clip: Clip, speed: float = 1) -> "subprocess.Popen[bytes]":
        """Stop what is playing, start this clip, and give the player's process."""
        self.stop()
        silent = subprocess.DEVNULL
        try:
            self._process = subprocess.Popen(
                player_command(clip, speed), stdin=silent, stdout=silent, stderr=subprocess.PIPE
            )
        except OSError as error:
            raise InputError(f"The audio player did not start: {error.strerror}.") from None
        return self._process

    @property
    def is_playing(self) -> bool:
        return self._process is not None and self._process.poll() is None

    def stop(self) -> bool:
        """Stop playing, and say whether something was."""
        if self._process is None or not self.is_playing:
            return False
        self._process.kill()
        self._process.wait()
        return True


def wait_for_failure(process: "subprocess.Popen[bytes]") -> str | None:
    """The player's last words, if it could not play. ffplay exits with 0 even then."""
    lines = process.communicate()[1].decode(errors="replace").strip().splitlines() or [""]
    if process.returncode > 0 or (process.returncode == 0 and _FAILURE.search(lines[-1])):
        if any("audio open failed" in line for line in lines):
            return "This computer has no sound output. In Places, L stops the playing."
        return textwrap.shorten(lines[-1], 160, placeholder=" …")
    return None
