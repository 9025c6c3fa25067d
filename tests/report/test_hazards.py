"""The start of a hazard log. Model-written."""

import csv

import pytest

from medwer_engine import Review, evaluate, read_corpus
from medwer_engine.errors import InputError
from medwer_engine.findings import KINDS
from medwer_engine.readers.table_rows import table_rows
from medwer_tui.report import hazards
from medwer_tui.report.outputs import summarize_where

PAIRS = [
    ("a", "Take metformin.", "Take melatonin."),
    ("a", "Start hydroxyzine.", "Start hydralazine."),
    ("b", "The trough is full.", "The traffic is full."),
    ("c", "It is the left knee.", "It is the right knee."),
]


@pytest.fixture
def log(write_jsonl):
    rows = [{"recording": name, "ref": ref, "hyp": hyp} for name, ref, hyp in PAIRS]
    evaluation = evaluate(read_corpus([write_jsonl("p.jsonl", rows)]))

    def write(path, verdicts=(), where=""):
        review = Review(evaluation.corpus)
        for row, verdict in verdicts:
            review.judge(0, row, verdict, 0)
        summary, _ = summarize_where(evaluation, review, where, None)
        assert hazards.write_hazards(path, evaluation, summary, review) == len(KINDS)
        return {row.cells["hazard"]: row.cells for row in table_rows(path, ["hazard"], [])}

    return write


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
def test_it_counts_by_recording_and_unreviewed_is_not_zero(log, tmp_path, suffix):
    path = tmp_path / f"log.{suffix}"
    rows = log(path)
    drug = rows["drug"]
    assert [int(drug[key]) for key in ("recordings", "raised", "recordings_raised")] == [3, 2, 1]
    assert (drug["confirmed"], rows["wrong speaker"]["raised"]) == ("not reviewed", "not checked")
    rows = log(path, [(0, "minor"), (1, "significant"), (2, "minor"), (3, "no_impact")])
    assert "⟦hydralazine⟧" in rows["drug"]["gravest_confirmed_example"]
    assert [int(rows["other words"][key]) for key in ("raised", "confirmed")] == [0, 1]
    assert int(rows["left or right"]["confirmed"]) == 0


def test_a_filter_narrows_it_and_is_named(log, tmp_path):
    drug = log(tmp_path / "log.csv", where="recording=c")["drug"]
    assert (drug["raised"], drug["recordings"]) == ("0", "1")
    assert "recording=c" in drug["limits"]


@pytest.mark.parametrize("column", ["owner", "an added column"])
def test_a_filled_in_log_is_kept(log, tmp_path, column):
    rows = list(log(path := tmp_path / "log.csv").values())
    rows[-1][column] = "Dr Rao"
    with path.open("w", newline="") as stream:
        writer = csv.DictWriter(stream, rows[-1])
        writer.writeheader()
        writer.writerows(rows)
    with pytest.raises(InputError, match="filled this in"):
        log(path)
    assert "Dr Rao" in path.read_text()


def test_a_filled_in_workbook_is_kept(log, tmp_path, monkeypatch):
    empty = hazards._hazards
    with monkeypatch.context() as patch:
        patch.setattr(hazards, "_hazards", lambda *of: (r | {"owner": "Rao"} for r in empty(*of)))
        log(tmp_path / "log.xlsx")
    with pytest.raises(InputError, match="filled this in"):
        log(tmp_path / "log.xlsx")


def test_it_needs_a_file(log):
    with pytest.raises(InputError, match="needs a file"):
        log(None)
