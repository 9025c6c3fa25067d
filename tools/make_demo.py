# /// script
# requires-python = ">=3.11"
# dependencies = [
#     "huggingface-hub==2.8.0",
#     "numpy==2.4.6",
#     "onnxruntime==1.32.0",
#     "piper-tts==1.8.0",
#     "scipy==1.17.1",
#     "torch==2.13.0",
#     "transformers==5.27.1",
# ]
# ///
"""Make the English demo's hypotheses: Piper speaks each reference and Whisper transcribes it.

    uv run tools/make_demo.py [--audio FOLDER]

Whisper's text is stored exactly as decoded, leading space included.
"""

import argparse
import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import onnxruntime
import torch
from huggingface_hub import hf_hub_download
from piper import PiperConfig, PiperVoice
from scipy.io import wavfile
from scipy.signal import resample_poly
from transformers import WhisperForConditionalGeneration, WhisperProcessor

DEMO = Path(__file__).resolve().parents[1] / "data" / "demo" / "english"
VOICE = "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx"
SIZES = ["tiny", "small"]
SAMPLE_RATE = 16_000
PAUSE = np.zeros(SAMPLE_RATE // 4, dtype=np.float32)

# Piper would spell out "mg" and say "slash", which no clinician does.
SAID_AS = {
    r"\b1 g\b": "1 gram",
    r"(?<=\d) g\b": " grams",
    r"\bmg\b": "milligrams",
    r"\bml\b": "millilitres",
    r"\bmm\b": "millimetre",
    r"\bkg\b": "kilograms",
    r"(?<=\d)/(?=\d)": " over ",
    r"\bHbA1c\b": "H-B-A-1-C",
    r"\beGFR\b": "E-G-F-R",
    r"\bECG\b": "E-C-G",
    r"\bINR\b": "I-N-R",
}


def as_said(text: str) -> str:
    for written, said in SAID_AS.items():
        text = re.sub(written, said, text)
    return text


def load_voice(threads: int) -> PiperVoice:
    """The voice, seeded, on a session of our own: PiperVoice.load takes every core."""
    model, config = (hf_hub_download("rhasspy/piper-voices", VOICE + end) for end in ("", ".json"))
    onnxruntime.set_seed(0)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    return PiperVoice(
        session=onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"]),
        config=PiperConfig.from_dict(json.loads(Path(config).read_text(encoding="utf-8"))),
    )


def speak(voice: PiperVoice, text: str) -> np.ndarray:
    parts = [PAUSE]
    for sentence in voice.synthesize(as_said(text)):
        parts += resample_poly(sentence.audio_float_array, SAMPLE_RATE, sentence.sample_rate), PAUSE
    return np.concatenate(parts).clip(-1, 1)


def transcribe(size: str, recordings: list[np.ndarray]) -> Iterator[str]:
    name = f"openai/whisper-{size}"
    processor = WhisperProcessor.from_pretrained(name)
    model = WhisperForConditionalGeneration.from_pretrained(name)
    for done, audio in enumerate(recordings, 1):
        features = processor(
            audio, sampling_rate=SAMPLE_RATE, return_tensors="pt", return_attention_mask=True
        )
        tokens = model.generate(**features, language="en", task="transcribe")
        print(f"{name}: {done}/{len(recordings)}", file=sys.stderr)
        yield processor.batch_decode(tokens, skip_special_tokens=True)[0]


def main() -> None:
    parser = argparse.ArgumentParser(description="Speak and transcribe the English demo.")
    parser.add_argument("--sizes", nargs="+", default=SIZES, help="Whisper sizes (%(default)s)")
    parser.add_argument("--audio", type=Path, metavar="FOLDER", help="keep the speech as ID.wav")
    parser.add_argument("--output", type=Path, default=DEMO, metavar="FOLDER")
    parser.add_argument("--threads", type=int, default=1)
    arguments = parser.parse_args()
    torch.set_num_threads(arguments.threads)

    with (DEMO / "refs.jsonl").open(encoding="utf-8") as file:
        references = [json.loads(line) for line in file]
    voice = load_voice(arguments.threads)
    recordings = [speak(voice, row["text"]) for row in references]
    if arguments.audio:
        arguments.audio.mkdir(parents=True, exist_ok=True)
        for row, audio in zip(references, recordings, strict=True):
            samples = (audio * np.iinfo(np.int16).max).astype(np.int16)
            wavfile.write(arguments.audio / f"{row['id']}.wav", SAMPLE_RATE, samples)

    arguments.output.mkdir(parents=True, exist_ok=True)
    for size in arguments.sizes:
        lines = [
            json.dumps(row | {"text": text}, ensure_ascii=False) + "\n"
            for row, text in zip(references, transcribe(size, recordings), strict=True)
        ]
        (arguments.output / f"whisper-{size}.jsonl").write_text("".join(lines), encoding="utf-8")


if __name__ == "__main__":
    main()
