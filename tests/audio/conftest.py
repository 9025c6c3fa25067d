import json
import shutil
import wave

import numpy as np
import pytest

from medwer_engine import evaluate
from medwer_tui.job import Job

RATE = 8000


class Studio:
    """Makes files of tones, in which second n is 200 + 20 n Hz, and tells seconds from sound."""

    def __init__(self, root):
        self.root = root

    def record(self, name, seconds=100, first=0):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        pitch = 200 + 20 * (first + np.arange(seconds * RATE) // RATE)
        samples = 9000 * np.sin(2 * np.pi * pitch * np.arange(len(pitch)) / RATE)
        with wave.open(str(path), "wb") as sound:
            sound.setparams((1, 2, RATE, 0, "NONE", ""))
            sound.writeframes(samples.astype("<i2").tobytes())
        return path

    def seconds_in(self, samples, rate):
        """The seconds of the recording that fill some half second of these samples."""
        size, heard = rate // 4, []
        for at in range(0, len(samples) - size + 1, size):
            if np.abs(part := samples[at : at + size].astype(float)).mean() > 1000:
                heard.append(round((np.abs(np.fft.rfft(part)).argmax() * 4 - 200) / 20))
        return sorted({second for second in heard if heard.count(second) > 1})

    def evaluate(self, files, audio=None):
        """Writes texts, JSON and JSON Lines, and scores them, the references first."""
        for name, content in files.items():
            (path := self.root / name).parent.mkdir(parents=True, exist_ok=True)
            rows = content if isinstance(content, list) else [content]
            path.write_text(
                content if isinstance(content, str) else "\n".join(map(json.dumps, rows))
            )
        paths = dict.fromkeys(str(self.root / name.split("/")[0]) for name in files)
        return evaluate(Job(tuple(paths), audio=audio and str(self.root / audio)).read_all()[0])


@pytest.fixture
def studio(tmp_path, monkeypatch):
    if not all(map(shutil.which, ("ffmpeg", "ffprobe", "ffplay"))):
        pytest.skip("needs FFmpeg")
    monkeypatch.chdir(tmp_path)
    return Studio(tmp_path)
