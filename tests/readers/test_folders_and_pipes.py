import gzip
import io
import os
import sys

import pytest


def folders(refs, hyps):
    return {f"r/{name}": "ref" for name in refs} | {f"h/{name}": "hyp" for name in hyps}


@pytest.mark.parametrize(
    ("refs", "hyps", "ids"),
    [
        (["v10.txt", "v2.txt"], ["v2.TXT", "v10.txt"], ["v2", "v10"]),
        (["v1_gold_text.txt"], ["v1_asr_text.txt"], ["v1"]),
        (["a_1_ref.txt", "b_1_ref.txt"], ["a_1.wav.txt", "b_1.wav.txt"], ["a_1", "b_1"]),
        (["ref_a.txt", "ref_b.txt"], ["hyp_a.txt", "hyp_b.txt"], ["a", "b"]),
        (["caf\u00e9.txt"], ["cafe\u0301.txt"], ["caf\u00e9"]),
    ],
)
def test_file_names_meet(files, refs, hyps, ids):
    assert files.rows(folders(refs, hyps), ["r", "h"]) == [(key, "ref", "hyp") for key in ids]


def test_names_that_differ_in_a_number_do_not_meet(files):
    assert "no hypothesis" in files.refusal(folders(["visit_1.txt"], ["visit_2.txt"]), ["r", "h"])


def test_other_files_are_passed_over_and_reported(files):
    others = {"h/.DS_Store": b"\0", "h/README.txt": "x", "h/a_out.wav": b"\0", "h/old/b.txt": "x"}
    others |= {"h/metrics.json": '{"wer": 1}', "h/a_out.srt": "x"}
    corpus = files.read(folders(["a.txt"], ["a_out.txt"]) | others, ["r", "h"])
    assert corpus.systems[0].hyps == ["hyp"]
    assert str(corpus.notices[0]).startswith("h: passed over 6 other files")
    assert corpus.sources == ["r/a.txt", "h/a_out.txt"]


def test_a_stray_transcript_is_the_only_one_unmatched(files):
    inputs = folders(["a_ref.txt", "b_ref.txt", "notes.txt"], ["a_asr.txt", "b_asr.txt"])
    message = files.refusal(inputs, ["r", "h"])
    assert message.endswith(". r/notes.txt:1: 1 id with no hypothesis in h: 'notes'")


def test_a_cut_off_file_in_a_folder_is_no_other_file(files):
    message = files.refusal({"r/a.txt": "x", "h/a.json": '{"text": "cu'}, ["r", "h"])
    assert message == "h/a.json:1: invalid JSON: it is cut off"


def test_a_file_name_that_is_not_utf8(files):
    name = os.fsdecode(b"caf\xe9.txt")
    assert files.read(folders([name], [name]), ["r", "h"]).ids == ["caf\\xe9"]


@pytest.mark.parametrize(
    ("paths", "names"),
    [
        (["x/big.v2.jsonl.gz", "small.csv"], ["big.v2", "small"]),
        (["x/a/hyp.jsonl", "x/b/hyp.jsonl", "x/c/other.jsonl"], ["a/hyp", "b/hyp", "other"]),
        (["a/dev/text", "b/dev/text"], ["a/dev/text", "b/dev/text"]),
        (["hyp.json", "hyp.jsonl"], ["hyp.json", "hyp.jsonl"]),
        (["hyp.json", "hyp.json"], ["hyp", "hyp (2)"]),
    ],
)
def test_system_names(files, paths, names):
    inputs = {path: [{"id": 1, "text": "a"}] for path in ["r.jsonl", *paths]}
    corpus = files.read(inputs, ["r.jsonl", *paths], hyp_format="jsonl")
    assert [system.name for system in corpus.systems] == names


def test_standard_input_and_a_pipe(files, monkeypatch):
    piped = io.BytesIO(gzip.compress(b"u1 heard\n"))
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(piped))
    reading, writing = os.pipe()
    os.write(writing, b"id,text\nu1,other\n")
    os.close(writing)
    corpus = files.read({"r": "said (u1)\n"}, ["r", "-", f"/dev/fd/{reading}"])
    os.close(reading)
    assert [(s.name, s.hyps) for s in corpus.systems] == [("stdin", ["heard"]), ("pipe", ["other"])]
    assert "only once" in files.refusal({}, ["-", "-"])
