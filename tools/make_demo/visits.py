"""The demo `visit`: two voices on one track, and transcripts in whisperX's shape."""

import json
import random
import re
import subprocess
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
from piper import PiperVoice
from script import as_said, sections
from speech import PAUSE, SAMPLE_RATE, VOICES, keep_audio, load_voice, speak, timed_words
from utterances import write_rows

LINE = re.compile(r"([DP])(-[\d.]+)?(\*?) (.+)")
SPEAKERS = {"D": "doctor", "P": "patient"}
LABELS = ("SPEAKER_00", "SPEAKER_01")
SENTENCE_END = (".", "?", "!")
GAP = (0.25, 0.6)
WINDOW = 28.0
SLIP_CHANCE = 0.12


class Segment(NamedTuple):
    speaker: str
    text: str
    start: float
    end: float
    mislabelled_from: float
    """When the sentence that gets the wrong label starts, or `end` if there is none."""


def mix(
    name: str, lines: list[str], voices: dict[str, PiperVoice]
) -> tuple[list[Segment], np.ndarray]:
    rng, turns, end = random.Random(name), [], 0.0
    track = np.zeros(0, dtype=np.float32)
    for line in lines:
        who, lead, mislabelled, text = LINE.fullmatch(line).groups()
        pieces = text.rsplit(". ", 1) if mislabelled else [text]
        clips = [speak(voices[who], as_said(piece))[len(PAUSE) :] for piece in pieces]
        clip = np.concatenate(clips)[: -len(PAUSE)]
        start = end + (float(lead) if lead else rng.uniform(*GAP))
        first = round(start * SAMPLE_RATE)
        track = np.pad(track, (0, max(0, first + len(clip) - len(track))))
        track[first : first + len(clip)] += clip / 2
        stop = start + len(clip) / SAMPLE_RATE
        wrong = start + (len(clips[0]) - len(PAUSE) / 2) / SAMPLE_RATE if mislabelled else stop
        turns.append(Segment(SPEAKERS[who], text, start, stop, wrong))
        end = max(end, stop)
    return turns, np.concatenate([track, PAUSE])


def windows(turns: list[Segment], length: float) -> Iterator[tuple[float, float]]:
    """Stretches that fit Whisper, cut in silences between turns."""
    silences, end = [], turns[0].end
    for turn in turns[1:]:
        if turn.start > end:
            silences.append((end + turn.start) / 2)
        end = max(end, turn.end)
    start = 0.0
    for cut, following in pairwise([*silences, length]):
        if following - start > WINDOW:
            yield start, cut
            start = cut
    yield start, length


def label(words: list[dict], turns: list[Segment], rng: random.Random) -> None:
    """Simulate a diariser: the true speaker, but for slips at changes and the marked sentence."""
    labels = rng.sample(LABELS, 2)
    voices = []
    for word in words:
        # Whisper stretches a word back over the pause before it, so its end is the surer time.
        time = max(word["start"], word["end"] - 0.1)
        turn = min(turns, key=lambda one: max(one.start - time, time - one.end, 0))
        is_wrong = turn.mislabelled_from < min(time, turn.end)
        voices.append((turn.speaker == "patient") != is_wrong)
    for at, word in enumerate(words):
        slips = at > 0 and voices[at] != voices[at - 1] and rng.random() < SLIP_CHANCE
        word["speaker"] = labels[voices[at - slips]]


def segments(words: list[dict]) -> Iterator[dict]:
    """One for each sentence, under the label of most of its words."""
    ends = [at + 1 for at, word in enumerate(words[:-1]) if word["word"].endswith(SENTENCE_END)]
    for start, stop in pairwise([0, *ends, len(words)]):
        sentence = words[start:stop]
        yield {
            "start": sentence[0]["start"],
            "end": sentence[-1]["end"],
            "text": " ".join(word["word"] for word in sentence),
            "speaker": Counter(word["speaker"] for word in sentence).most_common(1)[0][0],
            "words": sentence,
        }


def write_transcript(path: Path, words: list[dict]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    lines = ",\n".join(json.dumps(segment, ensure_ascii=False) for segment in segments(words))
    path.write_text(f'{{"language": "en", "segments": [\n{lines}\n]}}\n', encoding="utf-8")


def write_opus(path: Path, track: np.ndarray) -> None:
    """At 16 kbit/s, so that all three recordings ship in under 1 MB."""
    path.parent.mkdir(parents=True, exist_ok=True)
    source = ["-f", "f32le", "-ar", str(SAMPLE_RATE), "-i", "-"]
    codec = ["-c:a", "libopus", "-b:a", "16k", "-application", "voip", "-bitexact"]
    tag = ["-metadata", "comment=Synthetic speech. No patient is real."]
    command = ["ffmpeg", "-y", "-loglevel", "error", *source, *codec, *tag, str(path)]
    subprocess.run(command, input=track.astype("<f4").tobytes(), check=True)


def make_visit(output: Path, audio: Path | None) -> None:
    voices = dict(zip(SPEAKERS, map(load_voice, VOICES), strict=True))
    rows = []
    for name, lines in sections("visits.txt"):
        turns, track = mix(name, lines, voices)
        keep_audio(audio, name, track)
        write_opus(output / f"{name}.opus", track)
        rows += [
            {
                "id": f"{name}_{number:02}",
                "text": turn.text,
                "recording": name,
                "speaker": turn.speaker,
                "start": round(turn.start, 2),
                "end": round(turn.end, 2),
            }
            for number, turn in enumerate(turns, 1)
        ]
        for size in ("tiny", "base"):
            words = []
            for start, end in windows(turns, len(track) / SAMPLE_RATE):
                clip = track[round(start * SAMPLE_RATE) : round(end * SAMPLE_RATE)]
                words += timed_words(size, clip, start)
            label(words, turns, random.Random(f"{name} {size}"))
            write_transcript(output / f"whisper-{size}" / f"{name}.json", words)
    write_rows(output / "refs.jsonl", rows)
