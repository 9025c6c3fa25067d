"""Measures how far results depend on the way a recording is cut, ordered and labelled.

python tools/measure_recordings.py ../shared
"""

import json
import random
import re
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

from medwer_engine import Evaluation, analyze, evaluate, flat_findings, read_corpus

OTHER = {"doctor": "patient", "patient": "doctor"}


def scored(*paths: Path) -> Evaluation:
    return evaluate(read_corpus(paths))


def serious(evaluation: Evaluation) -> str:
    return " / ".join(str(evaluation.scores[0].total(name)) for name in ("critical", "major"))


def sentences(turns: list[dict]) -> list[dict]:
    """As segments in order of time. Each has its share of its turn's time, by length."""
    segments = []
    for turn in turns:
        own = re.split(r"(?<=[.?!])\s+", turn["text"])
        at, pace = turn["start"], (turn["end"] - turn["start"]) / max(1, sum(map(len, own)))
        for text in own:
            times = {"start_time": at, "end_time": (at := at + pace * len(text))}
            segments.append(
                {"session_id": turn["consultation"], "speaker": turn["speaker"], "words": text}
                | times
            )
    return sorted(segments, key=lambda segment: segment["start_time"])


def misattribute(segments: list[dict]) -> int:
    """Gives one sentence with a clinical term, in each recording, to the other speaker."""
    clinical, draw = defaultdict(list), random.Random(0)
    for segment in segments:
        if analyze(segment["words"], segment["words"]).terms:
            clinical[segment["session_id"]].append(segment)
    for segment in map(draw.choice, clinical.values()):
        segment["speaker"] = OTHER[segment["speaker"]]
    return len(clinical)


def main(shared: str) -> None:
    folder = Path(shared) / "corpora/primock57"
    turns, whole = folder / "utterances/refs.jsonl", folder / "consultations/refs.jsonl"
    print("Critical / major: whole, cut into rows, turns against whole")
    for path in sorted(set(whole.parent.glob("*.jsonl")) - {whole}):
        runs = scored(whole, path), scored(turns, turns.with_name(path.name)), scored(turns, path)
        print(f"  {path.stem}:", ", ".join(map(serious, runs)), flush=True)
    marked = scored(folder / "textgrid", whole.with_name("deepgram.jsonl"))
    print("Deepgram, with the TextGrids' marks of doubt:", serious(marked))
    segments = sentences(list(map(json.loads, turns.read_text().splitlines())))
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "sentences.json")
        path.write_text(json.dumps(segments))
        ordered = scored(turns, path)
        errors, words = map(ordered.scores[0].total, ("sem_errors", "sem_words"))
        print(f"The reference's sentences by time: semWER {errors / words:.2%},", serious(ordered))
        planted = misattribute(segments)
        path.write_text(json.dumps(segments))
        found = flat_findings(scored(turns, path), "severity:critical,major")
    raised = {finding["recording"] for finding in found if finding["kind"] == "speaker"}
    print(f"Misattributed: {len(raised)} of {planted} raised, {len(found) - len(raised)} others")


if __name__ == "__main__":
    main(*sys.argv[1:])
