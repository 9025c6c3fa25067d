import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from medwer_engine import (
    InputError,
    ReadOptions,
    analyze,
    analyze_corpus,
    evaluate,
    flat_figures,
    flat_rows,
    flat_slices,
    read_corpus,
    read_draft,
)

REFS = ["Take two tablets.", "Start metformin.", "No pain."]
HYPS = ["Take ten tablets.", "Start melatonin.", "No pain."]


@pytest.fixture
def frame():
    columns = {"reference": REFS, "prediction": HYPS, "age": pd.array([70, None, 8], "Int64")}
    return pd.DataFrame(columns, index=pd.Index(["a", "b", "c"], name="utt_id"))


def test_a_frame_is_read_as_its_file(frame, tmp_path):
    frame.reset_index().to_json(path := tmp_path / "table.jsonl", orient="records", lines=True)
    expected = flat_rows(evaluate(read_corpus(path)))
    assert flat_rows(analyze_corpus(frame)) == flat_rows(evaluate(read_corpus(frame))) == expected
    assert (
        flat_rows(analyze_corpus(frame.reference, {"table": frame.prediction}, frame)) == expected
    )
    assert [(row["id"], row["age"]) for row in expected] == [("a", 70), ("b", None), ("c", 8)]


def test_frames_are_joined_by_id_and_named_by_key(frame):
    refs, hyps = frame[["reference"]], frame[["prediction"]][::-1]
    run = analyze_corpus(refs, {"org/step-1.5": hyps, "b": hyps})
    assert (run.names, run.corpus.systems[0].hyps) == (["org/step-1.5", "b"], HYPS)
    assert read_corpus({"refs": refs, "new": hyps}).systems[0].name == "new"
    assert [own.name for own in read_corpus([refs, hyps, hyps]).systems] == ["hyps1", "hyps2"]


@pytest.mark.parametrize("gap", [np.nan, None, pd.NA])
def test_a_gap_is_a_missing_text(gap):
    frame = pd.DataFrame({"ref": REFS, "hyp": pd.Series([gap, *HYPS[1:]], dtype=object)})
    for arguments in ([frame], [frame.ref, frame.hyp]):
        with pytest.raises(InputError, match="null or absent"):
            analyze_corpus(*arguments)
        run = analyze_corpus(*arguments, options=ReadOptions(missing="empty"))
        assert run.corpus.systems[0].hyps == ["", *HYPS[1:]]


def test_reordered_rows_without_ids_are_refused():
    frame = pd.DataFrame({"ref": REFS, "hyp": HYPS})
    for refs, hyps in ((frame.ref, frame.hyp), (frame[["ref"]], frame[["hyp"]])):
        assert analyze_corpus(refs, hyps).corpus.systems[0].hyps == HYPS
        with pytest.raises(InputError, match="indexes differ"):
            analyze_corpus(refs, hyps[::-1])


def test_slices_of_numpy_fields():
    run = analyze_corpus(REFS, HYPS, [{"ward": np.int64(n)} for n in (1, 1, 2)])
    found = {row["value"]: row for row in flat_slices(run, field="Ward")}
    assert (found["1"]["wer"], found["1"]["critical"], found["1"]["worse"]) == (0.4, 2, None)
    assert found["2"]["wer"] == flat_figures(run, "ward:2")["wer"] == 0
    with pytest.raises(InputError, match="no field"):
        flat_slices(run, field="age")


def test_unchecked_is_never_zero(malayalam):
    run = evaluate(read_corpus(malayalam))
    assert {(row["critical"], row["serious_rate"]) for row in flat_slices(run)} == {(None, None)}
    assert "<td>0</td>" not in run._repr_html_()
    for shown in (run._repr_html_(), run.pair(0, 0)._repr_html_(), repr(run.pair(0, 0))):
        assert "not checked" in shown


def test_a_draft_is_not_shown_as_measured(clinic):
    shown = evaluate(read_draft(clinic[1:]))._repr_html_()
    assert "<td>not measured</td>" in shown
    assert "<td>at least " in shown
    assert "%</td>" not in shown


def test_notebooks_escape_text():
    pair = analyze("Take two tablets <img src=x>", "Take ten tablets <script>")
    run = analyze_corpus(REFS, {"<script>": HYPS})
    assert "<mark>ten</mark>" in pair._repr_html_()
    for shown in (pair._repr_html_(), run._repr_html_()):
        assert "<script" not in shown
        assert "<img" not in shown
    assert repr(run) == "<Evaluation: 3 rows, 1 system>"


def test_pandas_is_not_imported():
    code = "import sys, medwer_engine as m; m.analyze_corpus(['a'], ['b']); print(*sys.modules)"
    assert "pandas" not in subprocess.check_output([sys.executable, "-c", code], text=True).split()
