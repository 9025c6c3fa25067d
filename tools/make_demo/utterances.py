"""The demos that have one clip a row: `english` and `dictation`."""

import json
from pathlib import Path

from script import STOPS, as_said, sections, spoken_form, written_form
from speech import VOICES, keep_audio, load_voice, speak, transcribe

DEMO = Path(__file__).resolve().parents[2] / "data" / "demo"
SHIPPED = 80
BATCH = 6
# Over twice the longest line: it only cuts short a decoder that loops.
MOST_TOKENS = 96


def write_rows(path: Path, rows: list[dict]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    lines = [json.dumps(row, ensure_ascii=False) + "\n" for row in rows]
    path.write_text("".join(lines), encoding="utf-8")


def make_english(output: Path, audio: Path | None) -> None:
    with (DEMO / "english" / "refs.jsonl").open(encoding="utf-8") as file:
        rows = [json.loads(line) for line in file]
    voice = load_voice(VOICES[0])
    clips = [speak(voice, as_said(row["text"])) for row in rows]
    for row, clip in zip(rows, clips, strict=True):
        keep_audio(audio, row["id"], clip)
    for size in ("tiny", "small"):
        heard = zip(rows, transcribe(size, clips), strict=True)
        own = [{"id": row["id"], "text": text} for row, text in heard]
        write_rows(output / f"whisper-{size}.jsonl", own)


def dictated_rows(half: int) -> list[dict]:
    """Every other pair of lines, since lines with and without commands tend to alternate."""
    return [
        {
            "id": f"{document}_{number + 1:02}",
            "text": written_form(line),
            "spoken": spoken_form(line, STOPS[number // 8 % 2]),
            "document": document,
            "commands": "spoken" if line.startswith("!") else "none",
            "voice": VOICES[number // 4 % 2],
        }
        for document, lines in sections("dictation.txt")
        for number, line in enumerate(lines)
        if number // 2 % 2 == half
    ]


def dictate(half: int, audio: Path | None) -> dict[str, list[dict]]:
    """The rows of each file, by its name."""
    rows = dictated_rows(half)
    voices = {name: load_voice(name) for name in VOICES}
    clips = [speak(voices[row["voice"]], row["spoken"]) for row in rows]
    for row, clip in zip(rows, clips, strict=True):
        keep_audio(audio, row["id"], clip)
    files = {"refs": rows}
    for size in ("tiny", "base"):
        heard = zip(rows, transcribe(size, clips, BATCH, max_new_tokens=MOST_TOKENS), strict=True)
        files[f"whisper-{size}"] = [{"id": row["id"], "text": text} for row, text in heard]
    return files


def write_sample(output: Path, files: dict[str, list[dict]]) -> None:
    """Rows at even steps, chosen without a look at their errors."""
    for name, rows in files.items():
        sample = [rows[step * len(rows) // SHIPPED] for step in range(SHIPPED)]
        sample = [{key: row[key] for key in row if key != "spoken"} for row in sample]
        write_rows(output / f"{name}.jsonl", sample)


def make_dictation(output: Path, audio: Path | None) -> None:
    write_sample(output, dictate(0, audio))


def make_halves(output: Path, audio: Path | None) -> None:
    """All the dictation: one half to tune detectors on, and one to check them on."""
    for half, folder in enumerate(("tune", "fresh")):
        for name, rows in dictate(half, audio).items():
            write_rows(output / folder / f"{name}.jsonl", rows)
