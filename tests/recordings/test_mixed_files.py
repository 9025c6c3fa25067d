"""However the two sides are cut, named and filled, the result is a refusal or adds up."""

import json
import random

from medwer_engine import InputError, ReadOptions, Scorer, evaluate, read_corpus, readers
from medwer_engine.recordings.corpora import protocol_pairs

SCORER = Scorer()
TEXTS = ("", "No.", "um", "Take five mg.", "[inaudible] warfarin", "Doctor: Any pain?", "four")
CHOICES = {
    "recording": ("a", "a", "a", "b", "B", "c", ""),
    "speaker": ("doctor", "patient", "A", ""),
    "start": (0, 1, 2.5, 4, 4, None),
    "end": (1, 2.5, 4, 6, None),
    "text": (*TEXTS, *TEXTS, None),
}


def written(path, draw, shape):
    rows = [
        {name: draw.choice(values) for name, values in CHOICES.items()}
        for _ in range(draw.randint(1, 6))
    ]
    if shape == "rows":
        rows = [{"id": f"t{n}", **row} for n, row in enumerate(rows)]
    elif shape == "whole":
        texts = {row["recording"] or "d": row["text"] for row in rows}
        rows = [{"id": name, "text": text} for name, text in texts.items()]
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def adds_up(folder, seed):
    draw = random.Random(seed)
    shapes = ["rows", *draw.choices(("rows", "whole", "segments"), k=draw.randint(1, 3))]
    files = [written(folder / f"s{n}.jsonl", draw, shape) for n, shape in enumerate(shapes)]
    options = ReadOptions(missing=draw.choice(("skip", "empty")))
    try:
        whole = readers.pair_inputs(files, options)
    except InputError:
        return False
    for system, own in zip(
        whole.systems, evaluate(read_corpus(files, options)).scores, strict=True
    ):
        totals = SCORER.totals(*protocol_pairs(whole, system))
        assert (own.total("edits"), own.total("ref_words")) == (totals.edits, totals.ref_words), (
            seed
        )
    return True


def test_the_rows_add_up_to_the_score(tmp_path):
    assert sum(adds_up(tmp_path, seed) for seed in range(200)) > 80
