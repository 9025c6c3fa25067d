import pytest

from medwer_engine.corpus.annotations import keyword_spans

GAPS = {
    "r.jsonl": [{"id": key, "text": key.upper(), "ward": key} for key in "abc"],
    "x.jsonl": [{"id": "c", "text": "x"}, {"id": "a", "text": "x"}, {"id": "z", "text": "x"}],
    "y.jsonl": [{"id": "a", "text": "y"}, {"id": "b", "text": "y"}, {"id": "c", "text": None}],
}


def test_gaps_stop_the_run_and_are_named(files):
    assert files.refusal(GAPS) == (
        "To go on, use --missing skip or --missing empty. "
        "r.jsonl:2: 1 id with no hypothesis in x.jsonl: 'b'; "
        "x.jsonl:3: 1 id with no reference in r.jsonl: 'z'; "
        "y.jsonl:3: 1 id with a null or absent hypothesis: 'c'"
    )


def test_skip_drops_a_row_for_every_system(files):
    assert files.rows(GAPS, missing="skip") == [("a", "A", "x", "y")]
    corpus = files.read(GAPS, missing="skip")
    assert (corpus.missing_pairs, corpus.fields) == (2, [{"ward": "a"}])
    assert str(corpus.notices[0]).startswith(
        "--missing skip: 2 pairs skipped for every system, and 1 id without a reference left out."
    )


def test_empty_fills_either_side(files):
    assert files.rows(GAPS, missing="empty") == [
        ("a", "A", "x", "y"),
        ("b", "B", "", "y"),
        ("c", "C", "x", ""),
        ("z", "", "x", ""),
    ]
    corpus = files.read(GAPS, missing="empty")
    assert (corpus.missing_pairs, corpus.fields[3]) == (3, {})


def test_skipping_everything_is_refused(files):
    assert "no pair is left" in files.refusal({"r": "u1 a\n", "h": "u2 a\n"}, missing="skip")


def test_ids_join_by_their_text(files):
    refs = {"r.csv": "id,text\n1,a\n2,b\n 3 ,c\n"}
    hyps = [{"id": key, "text": "h"} for key in (1, 2.0, "3")]
    assert files.read({**refs, "h.jsonl": hyps}).ids == ["1", "2", "3"]
    assert "duplicate id '1'" in files.refusal({**refs, "h.jsonl": [*hyps, {"id": "1"}]})
    message = files.refusal({"r.csv": "id,text\n007,a\n", "h.jsonl": [{"id": 7, "text": "h"}]})
    assert "'007' is not '7'" in message


def test_a_hypothesis_keeps_its_fields_but_not_its_annotations(files):
    hyps = [{"id": "b", "text": "x", "score": 1, "keywords": 5}, {"id": "a", "text": "x"}]
    corpus = files.read({"r.csv": "id,text\na,x\nb,x\n", "h.jsonl": hyps})
    assert corpus.systems[0].fields == {1: {"score": 1}}


STACKED = "id,system,ref,hyp,ward,ms\na,x,A,ax,1,5\na,y,A,ay,1,6\nb,y,B,by,2,7\n"


def test_one_row_for_each_id_and_system(files):
    corpus = files.read({"p.csv": STACKED + "b,x,B,bx,2,8\n"})
    assert [(s.name, s.hyps) for s in corpus.systems] == [("x", ["ax", "bx"]), ("y", ["ay", "by"])]
    assert corpus.fields == [{"ward": "1"}, {"ward": "2"}]
    assert corpus.row_fields(1, 0) == {"ward": "1", "ms": "6"}


@pytest.mark.parametrize(
    ("last_row", "message"),
    [
        ("", "p.csv:4: 1 id with no hypothesis for 'x'"),
        ("b,x,other,bx,2,8\n", "p.csv:5: the reference of 'b' differs from the one at p.csv:4"),
        ("b,y,B,by,2,8\n", "p.csv:5: duplicate id 'b', first at p.csv:4"),
    ],
)
def test_faults_in_stacked_rows(files, last_row, message):
    assert message in files.refusal({"p.csv": STACKED + last_row})


def test_system_is_an_ordinary_field_where_ids_do_not_repeat(files):
    corpus = files.read({"p.csv": "id,system,ref,hyp\na,cardiac,A,a\nb,renal,B,b\n"})
    assert ([s.name for s in corpus.systems], corpus.fields[1]) == (["p"], {"system": "renal"})


TEXT = "Dolo or dolomite, दिल दिली  1,000 mg"


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({}, None),
        ({"medical_entities": None, "keywords": " "}, None),
        ({"medical_entities": "[]", "keywords": ["dolo"]}, []),
        ({"medical_entities": "", "keywords": ["dolo"]}, ["Dolo"]),
        ({"medical_entities": [["x", "drugs", [[8, 12], [0, 4], [0, 4]]]]}, ["Dolo", "dolo"]),
        ({"medical_entities": '[["x", "drugs", [[0, 2]]]]'}, ["Do"]),
        ({"keywords": "['दिल', 'mite', 'lomi']"}, ["mite", "दिल"]),
        ({"keywords": "दिली 1,000 mg; or,DOLO"}, ["Dolo", "or", "दिली  1,000 mg"]),
    ],
)
def test_keyword_spans(fields, expected):
    spans = keyword_spans(TEXT, fields)
    assert (spans and [TEXT[span.start : span.end] for span in spans]) == expected


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"medical_entities": [["secret", "drugs", [[0, 7]]]]}, "[0, 7] of entry 1 lies outside"),
        ({"Medical Entities": [["secret", "drugs", [[-1, 2]]]]}, "lies outside its text"),
        ({"medical_entities": [["secret", "drugs", [[3, 2]]]]}, "lies outside its text"),
        ({"medical_entities": [["secret", "drugs", [[0, "2"]]]]}, "entry 1 is not [text,"),
        ({"medical_entities": '[["secret", "dr'}, "not a valid JSON list"),
        ({"medical_entities": "[" * 100_000}, "not a valid JSON list"),
        ({"medical_entities": 3}, "not a list"),
        ({"keywords": ["secret", 3]}, "list of strings"),
    ],
    ids=range(8),
)
def test_annotations_are_checked_on_reading(files, fields, cause):
    row = {"ref": "secret", "hyp": "a"}
    message = files.refusal({"p.jsonl": [row, row | fields]})
    assert message.startswith("p.jsonl:2: ")
    assert cause in message
    assert "secret" not in message


def test_a_keyword_that_its_reference_lacks_is_reported(files):
    rows = [{"ref": "a b", "hyp": "a", "keywords": words} for words in (["a"], ["b", "c"], ["b"])]
    assert list(map(str, files.read({"p.jsonl": rows}).notices)) == [
        "p.jsonl: 1 keyword not found in the reference and left out of kwWER, "
        "the first at p.jsonl:2."
    ]
