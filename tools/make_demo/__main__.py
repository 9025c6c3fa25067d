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
"""Make a demo: Piper speaks the references and Whisper transcribes them.

uv run tools/make_demo/__main__.py {english,dictation,visit} [--audio FOLDER]
uv run tools/make_demo/__main__.py halves --output FOLDER
"""

import argparse
from pathlib import Path

import torch
from utterances import DEMO, make_dictation, make_english, make_halves
from visits import make_visit

MAKERS = {
    "english": make_english,
    "dictation": make_dictation,
    "visit": make_visit,
    "halves": make_halves,
}


def main() -> None:
    parser = argparse.ArgumentParser(description="Speak and transcribe a demo.")
    parser.add_argument("demo", choices=MAKERS, help="halves is all the dictation, in two folders")
    parser.add_argument("--audio", type=Path, metavar="FOLDER", help="keep the speech as ID.wav")
    parser.add_argument("--output", type=Path, metavar="FOLDER", help="default: data/demo/DEMO")
    parser.add_argument("--threads", type=int, default=1)
    arguments = parser.parse_args()
    if arguments.demo == "halves" and not arguments.output:
        parser.error("halves needs --output")
    torch.set_num_threads(arguments.threads)
    MAKERS[arguments.demo](arguments.output or DEMO / arguments.demo, arguments.audio)


if __name__ == "__main__":
    main()
