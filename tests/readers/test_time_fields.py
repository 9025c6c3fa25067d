"""Every name for a time means the same to the reader, the player and the slices."""

import pytest

from medwer_engine import evaluate
from medwer_engine.stats.slices import slice_fields
from medwer_tui.audio import Clip, clip_at

TIMES = [
    {"start": 2.5, "end": 4},
    {"offset": 2.5, "duration": 1.5},
    {"start_time": 2.5, "end_time": 4},
    {"Start Time": "00:02.5", "End Time": "00:04"},
    {"start_ms": 2500, "end_ms": 4000},
    {"begin": 2.5, "stop": 4},
    {"start_time": 2.5, "duration": 1.5},
]


@pytest.mark.parametrize("times", TIMES, ids="-".join)
def test_the_rows_own_stretch_is_played(files, times):
    files.write({"a.wav": ""})
    corpus = files.read({"p.jsonl": [{"ref": "a", "hyp": "b", "audio": "a.wav", **times}]})
    [turn] = corpus.turns[0]
    assert (turn.start, turn.end) == (2.5, 4)
    clip = clip_at(evaluate(corpus), 0, None)
    assert clip == Clip(files.root / "a.wav", 2.5, 1.5)


def test_an_offset_into_the_file_wins_over_a_start(files):
    files.write({"a.wav": ""})
    fields = {"audio": "a.wav", "offset": 0, "start_time": 600, "duration": 3}
    corpus = files.read({"p.jsonl": [{"ref": "a", "hyp": "b", **fields}]})
    assert clip_at(evaluate(corpus), 0, None)[1:3] == (0, 3)


@pytest.mark.parametrize("times", TIMES, ids="-".join)
def test_times_are_not_offered_as_slices(files, times):
    rows = [
        {"ref": "a", "hyp": "b", "accent": "irish", **dict.fromkeys(times, 1)},
        {"ref": "c", "hyp": "d", "accent": "welsh", **times},
    ]
    assert slice_fields(evaluate(files.read({"p.jsonl": rows}))) == ["accent"]


def test_a_field_that_is_only_named_like_a_time_is_a_slice(files):
    rows = [{"ref": "a", "hyp": "b", "stop": "length"}, {"ref": "c", "hyp": "d", "stop": "eos"}]
    assert slice_fields(evaluate(files.read({"p.jsonl": rows}))) == ["stop"]
