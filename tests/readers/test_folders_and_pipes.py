import gzip
import io
import json
import os
import sys

import pytest

from medwer_engine.readers import ReadOptions
from medwer_engine.readers.load import load_tables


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
    assert str(corpus.notices[0]).startswith("h: passed over 5 other files")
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


TURNS = [
    {"Speaker": "Doctor", "start_ms": 0, "text": "Take 15 mg."},
    {"Speaker": "Patient", "start_ms": 2500, "text": "No."},
]
TURNS_CSV = "Speaker,start_ms,text\nPatient,2500,No.\nDoctor,0,Take 15 mg.\n"
SRT = "1\n00:00:01,000 --> 00:00:02,000\nTake 25 mg.\n"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("v.csv", TURNS_CSV),
        ("v.tsv", TURNS_CSV.replace(",", "\t")),
        ("v.txt", TURNS_CSV),
        ("v.jsonl", TURNS),
        ("v.txt", TURNS),
        ("v.json", json.dumps(TURNS)),
        ("v.txt", json.dumps(TURNS, indent=1)),
    ],
)
def test_a_table_in_a_folder_is_a_recordings_turns(files, name, content):
    corpus = files.read({"r/v.txt": "Take 50 mg. No.", f"h/{name}": content}, ["r", "h"])
    assert corpus.systems[0].hyps == ["Take 15 mg. No."]
    turns = corpus.systems[0].turns[0]
    assert [(turn.speaker, turn.start) for turn in turns] == [("Doctor", 0), ("Patient", 2.5)]


def test_tables_of_references_keep_their_rows_and_fields(files):
    table = "id,speaker,text,keywords,ignored\n1,A,Left knee.,knee,no\n2,B,No.,,no\n"
    inputs = {"r/cardiology.csv": table, "r/v.csv": table, "r/metadata.csv": "file,age\nv,3\n"}
    corpus = files.read(inputs | folders([], ["cardiology.txt", "v.txt"]), ["r", "h"])
    assert corpus.recordings == {"cardiology": [0, 1], "v": [2, 3]}
    assert (corpus.refs[:2], corpus.fields[0]["keywords"]) == (["Left knee.", "No."], "knee")


@pytest.mark.parametrize("name", ["v.json", "v.jsonl"])
def test_a_file_with_both_sides_gives_the_one_that_is_wanted(files, name):
    inputs = {f"d/{name}": [{"text": "left arm", "pred_text": "right arm"}]}
    assert files.rows(inputs, ["d", "d"]) == [("v", "left arm", "right arm")]


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("id,text\nb,one\na,two\n", "join such files"),
        ("file,text\na.wav,one\nb.wav,two\n", "join such files"),
        ("model,start,text\nx,0,a\nx,1,b\ny,0,a\ny,1,b\n", "join such files"),
        ("hyp_x,hyp_y\na b,a c\n", "choose one system"),
        ("0.5,1.5,one\n1.5,2.5,two\n", "no header row"),
    ],
)
def test_a_table_that_is_no_recording_is_refused(files, table, cause):
    assert cause in files.refusal({"r/v.txt": "x", "h/v.csv": table}, ["r", "h"])


def test_tables_beside_transcripts_are_passed_over_unless_they_hold_turns(files):
    others = {"h/all.csv": "id,speaker,text\na,A,x\nb,B,y\n", "h/wer.csv": "id,wer\na,1\n"}
    inputs = folders(["a.txt", "b.txt"], ["a.txt"]) | others | {"h/b.csv": TURNS_CSV}
    assert files.read(inputs, ["r", "h"]).systems[0].hyps == ["hyp", "Take 15 mg. No."]


@pytest.mark.parametrize(
    ("text", "read"),
    [("Take 25\nmg.", "h/a.srt"), ("Take 2.5 mg.", "h/a.txt"), ("Doctor: Take 25 mg.", "h/a.txt")],
)
def test_the_richest_file_is_read_unless_the_text_was_edited(files, text, read):
    corpus = files.read({"r/a.txt": "x", "h/a.txt": text, "h/a.srt": SRT}, ["r", "h"])
    assert corpus.sources == ["r/a.txt", read]
    assert any("says otherwise" in str(n) for n in corpus.notices) == read.endswith("txt")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.cha", "@UTF8\n@Begin\n*PAR:\tsecret .\n", "CHAT"),
        ("a.eaf", '<?xml version="1.0"?>\n<ANNOTATION_DOCUMENT>secret', "ELAN"),
        ("dataset_dict.json", '{"splits": ["test"]}', "Hugging Face"),
        ("a.json", '{"status": "secret"}', "unknown JSON layout"),
    ],
)
def test_a_folder_of_what_is_not_read_names_it(files, name, content, cause):
    message = files.refusal({"r/a.txt": "x", f"h/{name}": content}, ["r", "h"])
    assert cause in message
    assert "secret" not in message


def test_each_path_can_be_read_alone(files):
    inputs = {
        "a.srt": SRT,
        "b.txt": "Doctor: Any pain?\nPatient: No.\n",
        "c": "utt_1 one\nutt_2 two\n",
        "d": "one\ntwo\nsix\n",
        "e.csv": "id,prediction\n1,one\n",
        "f/v.jsonl": [{"hyp": "one"}, {"hyp": "two"}],
    }
    files.write(inputs)
    tables = load_tables([name.split("/")[0] for name in inputs], ReadOptions(), [], alone=True)
    assert [table.format for table in tables] == ["srt", "txt", "kaldi", "lines", "csv", "folder"]
    assert list(map(len, tables)) == [1, 1, 2, 3, 1, 2]
