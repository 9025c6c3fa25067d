"""What `export` writes can be opened again."""

import pytest

from medwer_tui.cli import main

REFS = [
    {"id": "=a", "text": "-5 mg of dolo", "keywords": ["dolo"], "note": "+n", "offset": 1.5},
    {"id": "b", "text": "'tis the left knee"},
]
INPUTS = {
    "r.jsonl": REFS,
    "x.jsonl": [{"id": "=a", "pred_text": " @ dolo", "text": "t"}, {"id": "b", "pred_text": ""}],
    "y.jsonl": [{"id": row["id"], "text": row["text"]} for row in REFS],
}


@pytest.fixture(params=["e.jsonl", "e.csv"])
def reopened(request, files):
    def reopened(inputs, *selection):
        files.write(inputs)
        assert main(["export", *inputs, *selection, "--review", "db", "-o", request.param]) == 0
        return files.read({}, [request.param])

    return reopened


def test_a_whole_export_gives_back_its_input(files, reopened):
    corpus, original = reopened(INPUTS, "--all"), files.read(INPUTS)
    assert (corpus.ids, corpus.refs, corpus.systems) == (
        original.ids,
        original.refs,
        original.systems,
    )
    assert list(map(set, corpus.fields)) == [{"keywords", "note", "offset"}, set()]
    assert (corpus.fields[0]["note"], corpus.fields[0]["offset"]) == ("+n", 1.5)


def test_a_selection_from_one_system_keeps_its_name(reopened):
    corpus = reopened(INPUTS, "--where", "wer>0")
    assert [system.name for system in corpus.systems] == ["x"]


def test_each_system_keeps_its_reading_of_a_trn_reference(reopened):
    corpus = reopened({"r.trn": "{ a / b } (u1)", "x": "u1 a", "y": "u1 b"}, "--all")
    assert [system.refs for system in corpus.systems] == [["a"], ["b"]]


def test_a_selection_with_other_rows_for_each_system_loses_none(files):
    rows = [
        {"id": key, "system": system, "ref": "r", "hyp": system, "risk": 1, "review": {"note": key}}
        for key, system in ("ax", "bx", "by")
    ]
    corpus = files.read({"e.jsonl": rows})
    assert (corpus.ids, corpus.systems[0].hyps) == (["a", "b (x)", "b (y)"], ["x", "x", "y"])
    assert corpus.fields[2] == {"review_note": "b", "system": "y"}
    assert "read as one list" in str(corpus.notices[0])
