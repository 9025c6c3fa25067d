import csv
import json

import pytest

TWO, TEN = "Take two tablets at night.", "Take ten tablets at night."


@pytest.fixture
def files(write_jsonl):
    def write(**texts):
        return [
            write_jsonl(f"{name}.jsonl", [{"id": f"u{n}", "text": t} for n, t in enumerate(own)])
            for name, own in texts.items()
        ]

    return write


def gate(run, expression, *arguments):
    return run("report", *arguments, "--fail-if", expression)


def test_a_new_harm_fails_though_there_are_fewer_in_all(run, files):
    paths = files(refs=[TWO] * 3, old=[TEN, TEN, TWO], same=[TEN, TWO, TWO], new=[TWO, TWO, TEN])
    assert gate(run, "new_critical>0 or new_major>0", *paths[:3]).status == 0
    failed = gate(run, "new_critical>0", *paths)
    assert failed.status == 1
    assert "new against old: new_critical is 1 > 0, as in u2." in failed.err
    assert "tablets" not in failed.err
    assert gate(run, "new_critical>1", *paths).status == 0
    assert gate(run, "new_critical>0", *paths, "--where", "id:u0").status == 0
    found = run("export", *paths, "--findings", "--where", "is:new").rows
    assert [(row["system"], row["id"], row["recording"]) for row in found] == [("new", "u2", None)]


def test_a_reviewer_can_clear_it(run, files, tmp_path):
    paths, sheet = files(refs=[TWO], old=[TWO], new=[TEN]), tmp_path / "sheet.csv"
    key = run("export", *paths, "--findings").rows[0]["key"]
    sheet.write_text(f"key,verdict\n{key},no impact\n")
    assert gate(run, "new_critical>0", *paths).status == 1
    assert run("import", *paths, "--sheet", sheet).status == 0
    assert gate(run, "new_critical>0", *paths).status == 0


def test_a_gate_with_nothing_to_measure_fails(run, files, mixed):
    paths = files(refs=[TWO] * 8, old=[TWO] * 8, new=[TWO] * 8)
    for expression, arguments, cause in [
        ("new_critical>0", paths[:2], "needs two systems"),
        ("new_critical>0", [*paths, "--where", "nowhere"], "has no rows"),
        ("new_critical>0", mixed, "was not checked"),
        ("new_major>0", [*mixed, "--where", "is:new or ward:west"], "the filter was not checked"),
        ("wder>5%", paths, "no rows or speakers"),
        ("worse:cp_wer", paths, "no speakers"),
    ]:
        result = gate(run, expression, *arguments)
        assert (result.status, cause in result.err) == (1, True), (expression, cause)


def test_gates_and_filters_on_speakers_and_confidence(run):
    visit = "--demo", "visit"
    assert gate(run, "wder>50% or cp_wer>90%", *visit).status == 0
    assert "cp_wer is" in gate(run, "cp_wer>1%", *visit).err
    every = run("export", *visit, "--findings", "--all").rows
    unsure = [row for row in every if row["confidence"] is not None and row["confidence"] < 0.6]
    assert 0 < len(unsure) < len(every)
    rows = run("export", *visit, "--where", "confidence<0.6").rows
    assert {(r["system"], r["id"]) for r in rows} == {(r["system"], r["id"]) for r in unsure}
    assert {row["recording"] for row in rows} <= {"chest", "heart", "knee"}
    query = "confidence<60% severity:critical,major,unrated,minor"
    found = run("export", *visit, "--findings", "--where", query).rows
    assert [row | {"key": ""} for row in found] == [row | {"key": ""} for row in unsure]
    assert "write 60%" in run("export", *visit, "--where", "confidence<60").err
    assert "no hypothesis comes with" in run("export", "--demo", "--where", "confidence<.6").err


def test_a_field_called_confidence_still_filters_rows(run, write_jsonl):
    rows = [(TWO, 0.3), (TEN, 0.4), (TEN, 0.9)]
    path = write_jsonl("p.jsonl", [{"ref": TWO, "hyp": t, "confidence": c} for t, c in rows])
    where = "--where", "confidence<0.6"
    assert [row["hyp"] for row in run("export", path, *where).rows] == [TWO, TEN]
    assert len(run("export", path, "--findings", *where).rows) == 1


def test_speakers_within_a_whole_recording(run, files):
    said = "Doctor: Take two tablets.\nPatient: I take metformin.\nDoctor: Good.\nPatient: Thanks."
    paths = files(
        refs=[said, "Fine."], hyps=["Take ten tablets. I take melatonin. Good. Thanks.", "Fine."]
    )
    where = "--where", "speaker:patient"
    assert [row["ref"] for row in run("export", *paths, "--findings", *where).rows] == ["metformin"]
    assert [row["id"] for row in run("export", *paths, *where).rows] == ["u0"]
    assert run("export", *paths, "--where", "speaker:patient kind:number").rows == []
    assert "other speakers' words too" in " ".join(run("report", *paths, *where).out.split())


def test_keyterms(run, files, tmp_path):
    refs = ["Ann takes Dioralyte.", "Start metformin."]
    paths = files(refs=refs, a=["Ann takes it.", refs[1]], b=[refs[0], "Start melatonin."])
    pooled = run("export", *paths, "--keyterms")
    assert (pooled.out, "2 systems together" in pooled.err) == ("metformin\nDioralyte\n", True)
    assert run("export", *paths, "--keyterms", "--where", "system=a")[1:] == ("Dioralyte\n", "")
    run("export", *paths, "--keyterms", "-o", table := tmp_path / "terms.csv")
    assert next(csv.DictReader(table.read_text("utf-8-sig").splitlines()))["severity"] == "critical"
    assert run("export", *paths, "--keyterms", "--findings").status == 2
    assert run("export", *paths, "--keyterms", "-o", tmp_path / "terms.xlsx").status == 2


@pytest.mark.parametrize(("demo", "size"), [("visit", 3), ("dictation", 80)])
def test_each_demo_opens(run, demo, size):
    assert json.loads(run("--demo", demo, "score").out)["utts"] == size
    assert run("export", "--demo", demo, "--keyterms").out


def test_score_counts_the_systems_that_it_refuses(run, files):
    paths = files(refs=[TWO], **{f"s{n}": [TWO + " " * n] for n in range(9)})
    assert "but got 9, one from each input;" in run("score", *paths).err
