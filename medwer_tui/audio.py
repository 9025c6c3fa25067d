"""Plays the stretch of a local audio file that a row names."""

import re
import shutil
import subprocess
from pathlib import Path
from typing import NamedTuple

from medwer_engine.corpus.corpus import Fields
from medwer_engine.corpus.fields import AUDIO_FIELDS, USUAL_TIME_FIELDS, TurnFields
from medwer_engine.corpus.segment import seconds
from medwer_engine.errors import InputError

_FAILURE = re.compile("fail|invalid|could not|denied", re.IGNORECASE)


class Clip(NamedTuple):
    """A stretch of an audio file, in seconds. Without a length it runs to the end."""

    path: Path
    start: float
    length: float | None


def find_clip(fields: Fields, root: str) -> Clip:
    """The stretch that a row's fields name. A relative path starts from `root`."""
    named = next(filter(None, map(fields.get, AUDIO_FIELDS)), None)
    if isinstance(named, dict):
        named = named.get("path")
    if not isinstance(named, str) or not named:
        raise InputError(f"This row names no audio file in {' or '.join(AUDIO_FIELDS)}.")
    # An absolute path cannot be taken for an option or a URL.
    path = Path(root, named).absolute()
    try:
        is_local = not named.startswith(("//", "\\\\")) and path.is_file()
    except OSError:
        is_local = False
    if not is_local:
        raise InputError(f"There is no local audio file at {path}.")
    filled = [name for name, value in fields.items() if value not in (None, "")]
    for name in USUAL_TIME_FIELDS:
        if name in filled and seconds(fields[name]) is None:
            raise InputError(f"This row's {name} is not a time in seconds.")
    names = TurnFields(filled)
    # An offset is into this file, where a start beside it may be on the recording's clock.
    offset, end = seconds(fields.get("offset")), names.end_of(fields)
    start = offset if offset is not None else names.start_of(fields) or 0
    length = end - start if end is not None and end > start else seconds(fields.get("duration"))
    return Clip(path, start, length or None)


def player_command(clip: Clip) -> list[str]:
    """The arguments that make ffplay, or else mpv, play a clip."""
    path, start, length = str(clip.path), f"{clip.start:.3f}", f"{clip.length or 0:.3f}"
    if player := shutil.which("ffplay"):
        # A playlist saved as a .wav must not send the player to the network.
        quiet = ["-nodisp", "-autoexit", "-loglevel", "error", "-protocol_whitelist", "file"]
        return [player, *quiet, "-ss", start, *(["-t", length] if clip.length else []), path]
    if player := shutil.which("mpv"):
        quiet = ["--no-video", "--no-terminal", "--access-references=no", f"--start={start}"]
        return [player, *quiet, *([f"--length={length}"] if clip.length else []), path]
    raise InputError("To hear audio, install ffplay (it comes with FFmpeg) or mpv.")


class Player:
    """Plays one clip at a time, in a process of its own."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None

    def play(self, clip: Clip) -> "subprocess.Popen[bytes]":
        """Stop what is playing, start this clip, and give the player's process."""
        self.stop()
        silent = subprocess.DEVNULL
        try:
            self._process = subprocess.Popen(
                player_command(clip), stdin=silent, stdout=silent, stderr=subprocess.PIPE
            )
        except OSError as error:
            raise InputError(f"The audio player did not start: {error.strerror}.") from None
        return self._process

    def stop(self) -> bool:
        """Stop playing, and say whether something was."""
        if self._process is None or self._process.poll() is not None:
            return False
        self._process.kill()
        self._process.wait()
        return True


def wait_for_failure(process: "subprocess.Popen[bytes]") -> str | None:
    """The player's last words, if it could not play. ffplay exits with 0 even then."""
    lines = process.communicate()[1].decode(errors="replace").strip().splitlines() or [""]
    if process.returncode > 0 or (process.returncode == 0 and _FAILURE.search(lines[-1])):
        return lines[-1][-120:]
    return None
