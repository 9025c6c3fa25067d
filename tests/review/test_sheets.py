"""From findings to a second reviewer's sheet, and back into the figures."""

import csv
import json
import tempfile

import openpyxl
import pytest

REFS = [
    "Take 15 mg daily.",
    "=It is my left knee.",
    "I have no chest pain.",
    "Take aspirin.",
    "Bye.",
]
A = ["Take 50 mg daily.", "=It is my right knee.", "I have chest pain.", "Take warfarin.", "Bye."]
B = ["Take 50mg daily", *REFS[1:]]


@pytest.fixture(autouse=True)
def corpus(desk):
    desk.write(REFS, a=A, b=B)


def blind_by_id(desk):
    return sorted(desk.export("--findings", "--blind"), key=lambda row: row["id"])


def fill(desk, verdicts, *options, delimiter=",", status=0):
    keys = [row["key"] for row in blind_by_id(desk)]
    with (sheet := desk.folder / "sheet.csv").open("w", newline="") as stream:
        rows = [(verdict, key, "") for key, verdict in zip(keys, verdicts, strict=False)]
        table = [["My review"], ["Verdict", " Key", "Note"], [], *reversed(rows)]
        csv.writer(stream, delimiter=delimiter).writerows(table)
    desk.run("import", "--sheet", sheet, *options, status=status)


def test_findings_have_unique_keys_and_the_blind_sheet_gives_nothing_away(desk):
    desk.review().judge(0, 0, "minor", finding=0)
    findings, blind = desk.export("--findings"), blind_by_id(desk)
    assert [(row["system"], row["id"], row["verdict"]) for row in findings[:3]] == [
        ("a", "1", "minor"),
        ("b", "1", "minor"),
        ("a", "2", None),
    ]
    assert {"rule", "disputed", "speaker", "start", "end", "confidence"} < findings[0].keys()
    assert (len({row["key"] for row in findings}), len(blind)) == (5, 4)
    assert (blind[2]["ref_context"], blind[2]["verdict"]) == ("I have ⟦no⟧ chest pain.", "")
    assert not {"system", "severity", "why", "kind", "verdicts"} & blind[0].keys()


def test_minor_findings_are_exported_only_when_asked_for(desk):
    desk.write(["Take the Panadol.", "Take 15 mg."], a=["Take the paracetamol.", "Take 50 mg."])
    options = [], ["--where", "take"], ["--where", "severity:minor"], ["--all"]
    assert [len(desk.export("--findings", *given)) for given in options] == [1, 1, 1, 2]


def test_two_reviewers_keep_their_verdicts_and_the_gravest_stands(desk):
    fill(desk, ["No impact", "MINOR ", "significant", "Reference-wrong"], "--reviewer", "Ann")
    fill(desk, ["Significant", "minor", "significant", ""], "--reviewer", "Bob", delimiter=";")
    fill(desk, ["no_impact"], "--reviewer", "ann")
    assert "0 verdicts and 0 notes as Ann; 1 already there" in desk.said
    report = desk.report()
    assert report["agreement"] == [
        {"a": "Ann", "b": "Bob", "findings": 3, "agreed": 2, "kappa": 0.5}
    ]
    a, b = report["systems"]
    assert list(a["review"]["findings"].values()) == [0, 1, 2, 1, 0, 0]
    assert a["serious"] == {"raised": 4, "disputed": 0, "confirmed": 3, "cleared": 1}
    assert (a["serious_rate"], b["critical_rate"]) == (3 / 17, 1 / 17)
    assert desk.verdicts("--where", "is:disagreed") == ["significant"] * 2
    text = desk.run("report")
    assert "Ann and Bob" in text
    assert "a made 2 errors that could change care in 5 utterances" in text


def test_cleared_findings_leave_gates_intervals_and_comparisons(desk):
    desk.run("report", "--fail-if", "critical_rate>1/1000", status=1)
    desk.run("report", "--fail-if", "serious_rate>0.5", status=2)
    assert "0.5/1000" in desk.said
    fill(desk, ["no impact"] * 4)
    desk.run("report", "--fail-if", "serious_rate>0")
    report = desk.report()
    assert report["systems"][0]["intervals"]["serious_rate"][0] == 0
    assert [c["difference"] for c in report["comparisons"] if "_rate" in c["metric"]] == [0, 0, 0]


def test_unchecked_rows_have_no_rate_and_no_counts(desk):
    system = desk.report("--language", "es")["systems"][0]
    assert [system[key] for key in ("serious_rate", "critical_rate", "serious")] == [None] * 3
    assert system["review"]["findings"] is None
    desk.run("report", "--language", "es", "--fail-if", "serious_rate>0", status=1)


def test_a_bad_sheet_is_refused_whole(desk):
    fill(desk, ["minor", "Mrs Jones"], status=2)
    assert ("sheet.csv:4: the verdict is not" in desk.said, "Jones" in desk.said) == (True, False)
    first, twin, *_ = (row["key"] for row in desk.export("--findings"))
    for text, cause in {
        f"key,verdict\n{first},minor\nk00,minor": ":3: no finding has this key",
        f"key,verdict\n{first},minor\n,minor": ":3: the row has no key",
        f"key,verdict\n{first},minor\n{twin},significant": ":3: the same error has another",
        f"key,opinion\n{first},minor": "no column 'verdict'",
    }.items():
        (sheet := desk.folder / "bad.csv").write_text(text)
        desk.run("import", "--sheet", sheet, status=2)
        assert cause in desk.said
    assert desk.verdicts() == [None] * 5


def test_a_sheet_without_a_name_never_replaces_your_verdicts(desk):
    desk.review().judge(0, 0, "significant", finding=0)
    fill(desk, ["no impact"], status=2)
    assert ("--reviewer" in desk.said, desk.verdicts()[0]) == (True, "significant")


def test_the_workbook_is_text_and_comes_back_after_the_files_changed(desk, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(desk.folder / "no such folder"))
    desk.run("export", "--findings", "--blind", "-o", path := desk.folder / "sheet.xlsx")
    sheet = (book := openpyxl.load_workbook(path)).active
    knee = next(cell for cell in sheet["D"] if "knee" in (cell.value or ""))
    assert (sheet.freeze_panes, sheet["F3"].value, knee.data_type) == ("A4", "verdict", "s")
    assert knee.value == "=It is my ⟦left⟧ knee."
    assert "reference wrong" in sheet.data_validations.dataValidation[0].formula1
    sheet[f"F{knee.row}"], sheet[f"G{knee.row}"] = "significant", "-5 degrees of flexion"
    tempfile.tempdir = None
    book.save(path)
    desk.write(["Hello.", *REFS], a=["Hello.", *A]).run("import", "--sheet", path)
    (found,) = desk.export("--findings", "--where", "is:reviewed")
    assert (found["id"], found["note"]) == ("3", "-5 degrees of flexion")


@pytest.mark.parametrize("name", ["f.csv", "f.xlsx", "f.jsonl"])
def test_an_untouched_export_imports_as_nothing_new(desk, name):
    review = desk.review()
    review.judge(0, 0, "no_impact", finding=0)
    review.annotate(0, 0, "=see chart", finding=0)
    desk.run("export", "--findings", "-o", desk.folder / name)
    desk.run("import", "--sheet", desk.folder / name)
    assert "0 verdicts and 0 notes" in desk.said


def test_corrected_references_open_in_place_of_the_old(desk, write_jsonl):
    text = "Take 15 mg of the aspirin, as I have pain in my left knee."
    entities = [["aspirin", "drug", [[18, 25]]]]
    refs = [{"id": "u1", "text": text, "ward": "north", "medical_entities": entities}]
    heard = "Take 150 mg of aspirin, as I have no pain in my right knee."
    desk.files = [
        write_jsonl("refs.jsonl", refs),
        write_jsonl("a.jsonl", [{"id": "u1", "text": heard}]),
    ]
    review = desk.review()
    review.judge(0, 0, "significant", finding=2)
    for span, words in {(5, 10): "150 mg", (14, 17): "", (37, 37): "no"}.items():
        review.correct(0, 0, span, words)
    assert desk.verdicts() == ["significant"]
    desk.run("export", "--references", "-o", new := desk.folder / "new.jsonl")
    assert json.loads(new.read_text()) == {
        **refs[0],
        "text": heard.replace("right", "left"),
        "medical_entities": [["aspirin", "drug", [[15, 22]]]],
    }
    desk.files[0] = new
    assert desk.verdicts() == ["significant"]
    assert desk.export("--references") == [json.loads(new.read_text())]
    assert desk.export("--orphaned") == []


@pytest.mark.parametrize("blind", [["--blind"], []])
def test_an_export_never_replaces_verdicts_that_are_still_to_be_imported(desk, blind):
    export = "export", "--findings", *blind, "-o", (sheet := desk.folder / "s.csv")
    desk.review("Ann").judge(0, 0, "minor", finding=0)
    desk.run(*export)
    desk.review("Ann").judge(0, 0, "significant", finding=0)
    desk.run(*export)
    rows = list(csv.DictReader(sheet.read_text(encoding="utf-8-sig").splitlines()))
    with sheet.open("w", newline="", encoding="utf-8") as stream:
        writer = csv.DictWriter(stream, rows[0])
        writer.writeheader()
        writer.writerows([*rows[:-1], rows[-1] | {"verdict": "No impact"}])
    desk.run(*export, status=2)
    assert "import this sheet first" in desk.said
    desk.run("import", "--sheet", sheet, "--reviewer", "Bob")
    desk.run(*export)
    assert "no_impact" in desk.verdicts()


def test_a_review_file_that_is_not_there_is_named(desk):
    desk.report("--review", desk.folder / "mistyped.sqlite")
    assert "mistyped.sqlite yet, so no verdict is counted" in desk.said


@pytest.mark.parametrize(("shift", "status"), [(0, 0), (1, 2)])
def test_a_sheet_that_was_sorted_without_its_keys_is_refused(desk, shift, status):
    rows = desk.export("--findings", "--blind")
    keys = [row["key"] for row in rows]
    rows[0]["ref_context"] = "Take ⟦16 mg⟧ daily."  # A reviewer may mend the words as they go.
    (sheet := desk.folder / "s.jsonl").write_text(
        "".join(
            json.dumps(row | {"key": key, "verdict": "minor"}) + "\n"
            for row, key in zip(rows, keys[shift:] + keys[:shift], strict=True)
        )
    )
    desk.run("import", "--sheet", sheet, status=status)
    assert ("the key is another row's" in desk.said) == bool(status)


def test_a_sheet_with_nothing_in_its_own_columns_says_so(desk):
    fill(desk, [""])
    assert "nothing is typed in its columns 'verdict', 'note' and 'correction'" in desk.said
