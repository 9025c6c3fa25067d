"""Piper's voices and Whisper's transcripts."""

import json
import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import numpy as np
import onnxruntime
import torch
from huggingface_hub import hf_hub_download
from piper import PiperConfig, PiperVoice
from scipy.io import wavfile
from scipy.signal import resample_poly
from transformers import WhisperForConditionalGeneration, WhisperProcessor

VOICES = ("ljspeech", "john")
SAMPLE_RATE = 16_000
PAUSE = np.zeros(SAMPLE_RATE // 4, dtype=np.float32)


def load_voice(name: str) -> PiperVoice:
    """The voice, seeded, on a session of our own: PiperVoice.load takes every core."""
    path = f"en/en_US/{name}/medium/en_US-{name}-medium.onnx"
    model, config = (hf_hub_download("rhasspy/piper-voices", path + end) for end in ("", ".json"))
    onnxruntime.set_seed(0)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = torch.get_num_threads()
    return PiperVoice(
        session=onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"]),
        config=PiperConfig.from_dict(json.loads(Path(config).read_text(encoding="utf-8"))),
    )


def speak(voice: PiperVoice, text: str) -> np.ndarray:
    parts = [PAUSE]
    for sentence in voice.synthesize(text):
        parts += resample_poly(sentence.audio_float_array, SAMPLE_RATE, sentence.sample_rate), PAUSE
    return np.concatenate(parts).clip(-1, 1)


def keep_audio(folder: Path | None, name: str, audio: np.ndarray) -> None:
    if folder:
        folder.mkdir(parents=True, exist_ok=True)
        samples = (audio * np.iinfo(np.int16).max).astype(np.int16)
        wavfile.write(folder / f"{name}.wav", SAMPLE_RATE, samples)


@cache
def load_whisper(size: str) -> tuple[WhisperProcessor, WhisperForConditionalGeneration]:
    name = f"openai/whisper-{size}"
    return (
        WhisperProcessor.from_pretrained(name),
        WhisperForConditionalGeneration.from_pretrained(name),
    )


def transcribe(size: str, clips: list[np.ndarray], batch: int = 1, **limits: int) -> Iterator[str]:
    """Each clip's text exactly as decoded, leading space included. A clip is under 30 seconds."""
    processor, model = load_whisper(size)
    for start in range(0, len(clips), batch):
        features = processor(
            clips[start : start + batch],
            sampling_rate=SAMPLE_RATE,
            return_tensors="pt",
            return_attention_mask=True,
        )
        tokens = model.generate(**features, language="en", task="transcribe", **limits)
        print(f"whisper-{size}: {start + len(tokens)}/{len(clips)}", file=sys.stderr)
        yield from processor.batch_decode(tokens, skip_special_tokens=True)


def timed_words(size: str, clip: np.ndarray, offset: float) -> list[dict]:
    """Words with the times of Whisper's attention, and the mean probability of their tokens."""
    processor, model = load_whisper(size)
    tokenizer = processor.tokenizer
    features = processor(
        clip, sampling_rate=SAMPLE_RATE, return_tensors="pt", return_attention_mask=True
    )
    decoded = model.generate(
        **features,
        language="en",
        task="transcribe",
        return_token_timestamps=True,
        force_unique_generate_call=True,
    )
    tokens, ends = decoded["sequences"][0], decoded["token_timestamps"][0].tolist()
    with torch.no_grad():
        logits = model(features.input_features, decoder_input_ids=tokens[None, :-1]).logits[0]
    chances = logits[:, : tokenizer.eos_token_id].softmax(-1)
    groups: list[list[int]] = []
    for at, token in enumerate(tokens.tolist()):
        if token < tokenizer.eos_token_id:
            if not groups or tokenizer.decode([token]).startswith(" "):
                groups.append([])
            groups[-1].append(at)

    def last_spoken(group: list[int]) -> int:
        """A closing mark takes up the pause after its word."""
        spoken = (at for at in group if any(map(str.isalnum, tokenizer.decode(tokens[at]))))
        return max(spoken, default=group[0])

    return [
        {
            "word": tokenizer.decode(tokens[group]).strip(),
            "start": round(offset + ends[group[0] - 1], 2),
            "end": round(offset + ends[last_spoken(group)], 2),
            "score": round(float(np.mean([chances[at - 1, tokens[at]] for at in group])), 3),
        }
        for group in groups
    ]
