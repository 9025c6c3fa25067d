"""Cuts clips into a private folder, for a sheet to link to."""

import hashlib
import os
import shutil
import subprocess
import wave
from collections.abc import Sequence
from pathlib import Path

from medwer_engine.errors import InputError
from medwer_engine.evaluation.evaluation import Evaluation
from medwer_engine.records import Record
from medwer_engine.support.output_file import replace_file
from medwer_engine.support.spans import Span
from medwer_tui.audio.clips import INSTALL, LOCAL_ONLY, Clip, clip_at

CLIP_KEYS = ("clip", "clip_note")
_RATE = 16_000


def clip_cells(
    evaluation: Evaluation,
    places: Sequence[tuple[int, Span, int | None]],
    folder: Path,
    output: Path | None,
    blind: bool = False,
) -> list[Record]:
    """Cuts a clip for each row, span and system, and gives its `CLIP_KEYS` for the file `output`.

    A place without a clip has the reason as its note. If none has a clip, that reason is raised.
    """
    home = (output.parent if output else Path()).resolve()
    cells, faults, names = [], [], dict[Clip, str]()
    for place in places:
        try:
            clip = clip_at(evaluation, *place)
            names[clip] = names.get(clip) or cut_clip(clip, folder)
        except InputError as error:
            faults.append(error)
            # A path could give a system away.
            cells.append({"clip": "", "clip_note": "no clip" if blind else str(error)})
            continue
        link = Path(os.path.relpath(folder.resolve() / names[clip], home)).as_posix()
        cells.append({"clip": link, "clip_note": "the time is a guess" if clip.is_guess else ""})
    if faults and len(faults) == len(places):
        raise faults[0]
    return cells


def cut_clip(clip: Clip, folder: Path) -> str:
    """Writes a clip as a WAV file that only its owner can read, and gives its name.

    A name is a hash of the sound: it tells nothing, and a later export cannot reuse it for another.
    """
    if not (program := shutil.which("ffmpeg")):
        raise InputError(f"To cut clips, install ffmpeg. {INSTALL}")
    stretch = ["-ss", f"{clip.start:.3f}", *(["-t", f"{clip.length:.3f}"] if clip.length else [])]
    # Bare samples, so that no tag of the recording comes along.
    samples = ["-vn", "-ac", "1", "-ar", str(_RATE), "-f", "s16le", "-"]
    command = [program, *LOCAL_ONLY, *stretch, "-i", str(clip.path), *samples]
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True)
    if done.returncode or not done.stdout:
        raise InputError(f"ffmpeg found no sound in {clip.path.name} at {clip.start:.0f} s.")
    try:
        folder.mkdir(mode=0o700, exist_ok=True)
    except OSError as error:
        raise InputError(f"{folder}: cannot be made: {error.strerror}") from None
    name = f"{hashlib.sha256(done.stdout).hexdigest()[:16]}.wav"
    with replace_file(folder / name) as stream, wave.open(stream.buffer, "wb") as sound:
        sound.setparams((1, 2, _RATE, 0, "NONE", ""))
        sound.writeframes(done.stdout)
    return name
