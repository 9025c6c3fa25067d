"""Which input is the reference, and an export of it that scores the same."""

import json
from pathlib import Path

import pytest

from medwer_engine import Review, read_corpus

STM = """\
v1 A doctor 0 4 take { 5 / five } mg of (uh) warfarin
v1 A gap 4 6 IGNORE_TIME_SEGMENT_IN_SCORING
v1 A patient 6 9 I have no { pain / ache } today
v2 A gap 0 9 IGNORE_TIME_SEGMENT_IN_SCORING
"""
WORDS = "take five mg of warfarin not scored I have ache today"
CTM = "".join(f"v1 A {n * 0.8:.1f} 0.7 {word}\n" for n, word in enumerate(WORDS.split()))
TALK = "Doctor: Do you take warfarin?\nPatient: Yes, 5 mg.\nDoctor: Any bleeding?\nPatient: No.\n"
SWAPPED = "Doctor: Do you take warfarin? Yes, 50 mg.\nDoctor: Any bleeding?\nPatient: No.\n"
CASES = {
    "stm and ctm": {"ref.stm": STM, "hyp.ctm": CTM + "v2 A 1 1 noise\n"},
    "stm and text": {"ref.stm": STM, "hyp.txt": "take five mg of warfarin I have\nno ache today\n"},
    "trn": {"ref.trn": "take { 5 / five } { mg / @ } (u1)\n", "hyp.trn": "take five (u1)\n"},
    "labelled files": {"ref.txt": TALK, "hyp.txt": SWAPPED},
    "labelled folders": {"ref/v1.txt": TALK, "hyp/v1.txt": SWAPPED},
}


@pytest.fixture
def inputs(tmp_path):
    def write(files):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_text(text)
        return [tmp_path / Path(name).parts[0] for name in files]

    return write


def systems(run, folder, *files):
    assert run("report", *files, "-o", folder / "r.json").status == 0
    return json.loads((folder / "r.json").read_text(encoding="utf-8"))["systems"]


@pytest.mark.parametrize("case", CASES)
def test_an_export_without_corrections_gives_the_same_figures(run, inputs, tmp_path, case):
    ref, hyp = inputs(CASES[case])
    run("export", ref, hyp, "--references", "-o", tmp_path / "again.jsonl")
    assert systems(run, tmp_path, tmp_path / "again.jsonl", hyp) == systems(run, tmp_path, ref, hyp)


def corrected(run, ref, hyp, wrong, right):
    corpus = read_corpus([ref, hyp])
    at = corpus.refs[0].index(wrong)
    Review(corpus).correct(0, 0, (at, at + len(wrong)), right)
    return run("export", ref, hyp, "--references").rows[0]


def test_a_correction_stays_in_its_turn(run, inputs):
    row = corrected(run, *inputs(CASES["labelled files"]), "5", "fifty")
    assert [(turn["speaker"], turn["text"]) for turn in row["segments"][:3]] == [
        ("Doctor", "Do you take warfarin?"),
        ("Patient", "Yes, fifty mg."),
        ("Doctor", "Any bleeding?"),
    ]


def test_a_correction_keeps_the_other_alternatives(run, inputs, write_jsonl):
    ref, hyp = inputs({"ref.trn": "{ 5 / five } { mg / @ } (u1)\n", "hyp.trn": "5 mg (u1)\n"})
    row = corrected(run, ref, hyp, "5", "50")
    assert (row["text"], row["text_with_alternatives"]) == ("50 mg", "50 { mg / @ }")
    edited = run("report", write_jsonl("edited.jsonl", [row | {"text": "15 mg"}]), hyp)
    assert (edited.status, "edit both alike" in edited.err) == (2, True)


def test_no_system_is_taken_for_the_reference(run, clinic):
    for options in (("--hyps", clinic[1], "--hyps", clinic[2]), ("--hyps", *clinic[1:])):
        assert all(row["draft"] for row in run("export", "--references", *options).rows)


def test_systems_keep_the_order_in_which_they_were_given(run, clinic, tmp_path):
    given = systems(run, tmp_path, "--refs", clinic[0], "--hyps", *clinic[1:])
    assert [system["name"] for system in given] == ["alpha", "beta", "gamma"]


def test_the_first_page_names_the_reference(run, inputs, write_jsonl):
    page = " ".join(run("report", *inputs(CASES["labelled folders"])).out.split())
    assert "Reference 1 file in ref/" in page
    pairs = write_jsonl("pairs.jsonl", [{"Ground Truth": "no pain", "prediction": "pain"}])
    assert "Reference The column “Ground Truth” of pairs.jsonl" in " ".join(
        run("report", pairs).out.split()
    )


@pytest.mark.parametrize("recording", [{"recording": "v"}, {}])
def test_copied_speakers_pass_no_gate(run, write_jsonl, recording):
    rows = [
        {"id": n, "speaker": who, "text": "Take the tablets with water.", **recording}
        for n, who in enumerate(["doctor", "patient"] * 2)
    ]
    files = write_jsonl("refs.jsonl", rows), write_jsonl("hyps.jsonl", rows[:-1])
    for gate in ("wder>2%", "cp_wer>90%"):
        result = run("report", *files, "--missing", "empty", "--fail-if", gate)
        assert (result.status, "no rows or speakers" in result.err) == (1, True)


def test_a_gate_names_the_rows_that_were_not_checked(run, mixed):
    assert "without tables: u1, u2, u3 and more" in run("report", *mixed, "--fail-if", "worse").err


def test_a_few_empty_files_are_worse_without_a_test(run, write_jsonl):
    text = "Take two tablets of metformin with water every morning."
    refs, old, new = (
        write_jsonl(
            f"{name}.jsonl", [{"id": n, "text": text if n < kept else ""} for n in range(10)]
        )
        for name, kept in (("refs", 10), ("old", 10), ("new", 7))
    )
    result = run("report", refs, old, new, "--fail-if", "worse")
    assert (result.status, "new gave no text for 3 recordings" in result.err) == (1, True)
    assert "new gave no text for 3 of 10 recordings" in " ".join(result.out.split())
