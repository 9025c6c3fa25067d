"""`inspect` says what a run reads, and shows speech only when asked."""

import io
import json
import sys
from pathlib import Path

import pytest

from medwer_engine.readers import pair_inputs
from medwer_engine.recordings.corpora import protocol_pairs
from medwer_tui.cli.arguments import inputs_from, parse_arguments

CASES = sorted((Path(__file__).parents[1] / "readers" / "cases").iterdir())
VISIT = "[00:01] Doctor: Any chest pain?\n[00:04] Patient: No.\n[00:06] Doctor: Stop: 5 mg.\n"
FILES = {
    "visit.txt": VISIT,
    "heard.txt": "Any chest pain? No. Stop 5 mg.\n",
    "refs.csv": "Utt ID,Reference,ward\nu1,take two tablets,a\nu2,no chest pain,b\n",
    "hyps.csv": "id,pred_text\nu1,take ten tablets\nu2,chest pain\n",
    "short.csv": "id,text\nu1,take two\n",
    "pairs.csv": "id,ref,hyp\nu1,take two tablets,take ten\n",
    "text": "utt_01 take two tablets\nutt_02 no chest pain\n",
    "broken.jsonl": '{"id": "u1", "text": "take"}\n{"id": \n',
}


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    for name, content in FILES.items():
        (tmp_path / name).write_text(content)
    monkeypatch.chdir(tmp_path)


def flat(text):
    return " ".join(text.split())


@pytest.mark.parametrize("case", CASES, ids=[case.name for case in CASES])
def test_the_text_is_what_is_scored_and_is_shown_only_when_asked(run, case, monkeypatch):
    args = json.loads((case / "expect.json").read_text())["args"]
    monkeypatch.chdir(case)
    corpus = pair_inputs(*inputs_from(parse_arguments(args)[1]))
    sides = [corpus.refs, *(protocol_pairs(corpus, system)[1] for system in corpus.systems)]
    lines = run("inspect", *args, "--text").out.splitlines()
    shown = " ".join(line.split(" | ", 1)[1] for line in lines if " | " in line)
    assert shown.split() == [word for side in sides for text in side for word in text.split()]
    quiet = run("inspect", *args)
    assert quiet.status == 0
    assert not [text for side in sides for text in side if " " in text and text in quiet.out]


def test_it_counts_what_was_taken_off_and_leaves_an_order_in(run):
    out = flat(run("inspect", "visit.txt", "heard.txt", "--text").out)
    assert "format txt" in out
    assert "1 recording, 3 turns, 7 words, with times" in out
    assert "'Doctor' (2 turns), 'Patient' (1 turn) taken off 3 labels, 3 times visit" in out
    assert "0:06.0 Doctor | Stop: 5 mg." in out
    kept = flat(run("inspect", "visit.txt", "heard.txt", "--format", "txt", "--keep-markup").out)
    assert kept.count("taken off nothing") == 2


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("refs.csv", "id column 'Utt ID' text columns 'Reference' fields 'ward'"),
        ("hyps.csv", "text columns 'pred_text' (hypotheses)"),
        ("pairs.csv", "'ref' (references), 'hyp' (hypotheses)"),
        ("text", "ids 'utt_01', 'utt_02' text 2 utterances, 6 words"),
        ("heard.txt", "inspect them together"),
    ],
)
def test_one_file_alone(run, name, said):
    result = run("inspect", name)
    assert (result.status, result.err) == (0, "")
    assert said in flat(result.out)
    assert ("The sides pair" in result.out) == (name == "pairs.csv")


def test_inputs_that_do_not_pair_are_described_and_then_refused(run):
    result, scored = (run(command, "refs.csv", "short.csv") for command in ("inspect", "score"))
    assert "2 utterances, 6 words" in result.out
    assert "1 utterance, 2 words" in result.out
    refusal, hint = scored.err.splitlines()
    assert (result.status, result.err.splitlines()) == (2, [refusal])
    assert "medwer-tui inspect" in hint


@pytest.mark.parametrize("place", range(3))
def test_a_refused_file_hides_no_other(run, place):
    names = ["refs.csv", "hyps.csv"]
    names.insert(place, "broken.jsonl")
    result = run("inspect", *names)
    assert (result.status, result.err) == (2, run("report", *names).err)
    assert "inspect" not in result.err
    assert "not read broken.jsonl:2" in flat(result.out)
    assert result.out.count("2 utterances") == 2


@pytest.mark.parametrize(("others", "status"), [([], 0), (["refs.csv"], 2)])
def test_standard_input_is_read_once(run, monkeypatch, others, status):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(FILES["short.csv"].encode())))
    result = run("inspect", *others, "-")
    assert (result.status, "1 utterance, 2 words" in result.out) == (status, True)


def test_both_sides_on_standard_input_are_described_as_in_a_file(run, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(FILES["pairs.csv"].encode())))
    from_file = run("inspect", "pairs.csv").out
    assert run("inspect", "-").out == from_file.replace(".csv", "").replace("pairs", "stdin")


def test_outside_text_cannot_act_on_the_terminal(run):
    row = {"id": "u\x1b[2J", "ref": "a\x1b[31m\nb", "hyp": "a", "speaker": "\x9bA"}
    Path("x\x1b.jsonl").write_text(json.dumps(row))
    out = run("inspect", "x\x1b.jsonl", "--text").out
    assert "| a␛[31m b" in out
    assert not {"\x1b", "\x9b"} & set(out)


def test_alike_notices_are_one_line_which_inspect_unfolds(run):
    folders = {"refs": "", "a": "_alpha", "b": "_beta", "c": "_gamma"}
    for folder, suffix in folders.items():
        Path(folder).mkdir()
        for day in "12":
            Path(folder, f"day{day}{suffix}.txt").write_text("take two tablets")
    notice, _ = run("report", *folders, "-o", "r.md", "--jobs", "1").err.splitlines()
    assert "without '_alpha'. Likewise in 2 other places" in notice
    report = Path("r.md").read_text(encoding="utf-8")
    assert ("Likewise" in report, "notice to read" in report) == (True, False)
    assert run("inspect", *folders).out.count("ids are the file names without") == 3


def test_speech_that_was_taken_for_systems_is_not_shown(run):
    rows = (f"{n},e {n},e,{note}\n" for n in "3456" for note in ("chest pain", "no fever"))
    Path("stacked.csv").write_text("id,ref,hyp,note\n" + "".join(rows))
    out = run("inspect", "stacked.csv").out
    assert ("that of stacked.csv:2" in out, "chest pain" in out) == (True, False)


def test_a_label_that_holds_its_turn_is_still_one_label(run):
    Path("nora.txt").write_text("Doctor: Doctor\nPatient: Pat\nDoctor: Do\nPatient: No\n")
    assert "taken off 4 labels This" in flat(run("inspect", "nora.txt", "--format", "txt").out)
