"""Which columns are read, which are ids, and which name systems."""

import json

import pytest

REFS = ["take 5 mg daily", "no chest pain"]
A = ["take 50 mg daily", "chest pain"]
B = ["take 5 g daily", "no chest rain"]
IDS = ["u1", "u2"]


def table(header, *columns):
    return (
        header
        + "\n"
        + "".join(",".join(map(str, row)) + "\n" for row in zip(*columns, strict=True))
    )


def systems(corpus):
    assert corpus.refs == REFS
    return {system.name: system.hyps for system in corpus.systems}


REF_FILE = {"r.csv": table("id,text", IDS, REFS)}


@pytest.mark.parametrize(
    "header",
    [
        "references,predictions",
        "raw_reference,raw_hypothesis",
        "text,asr_text",
        "Ground Truth,ASR Output",
        "groundTruth,predictedText",
        "target,prediction",
        "sentence,model_output",
        "text,output",
        "human_transcript,machine_transcript",
        "refs,hypotheses",
    ],
)
def test_names_match_by_their_parts(files, header):
    assert systems(files.read({"p.csv": table(header, REFS, A)})) == {"p": A}


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("hyp_wer", [0.5, 0.1]),
        ("wer_hyp", [0.5, 0.1]),
        ("asr_model", ["tiny", "tiny"]),
        ("asr_outcome", ["ok", "ok"]),
        ("reference_id", IDS),
        ("label", ["dose", "symptom"]),
        ("hyp_normalized", A),
        ("normalized_reference", REFS),
        ("raw_text", REFS),
    ],
)
def test_columns_about_the_text_are_fields(files, name, values):
    assert systems(files.read({"p.csv": table(f"text,hyp,{name}", REFS, A, values)})) == {"p": A}


@pytest.mark.parametrize("names", ["hyp_a,hyp_b", "a_pred,b_pred", "Prediction a,Prediction b"])
def test_systems_side_by_side_with_a_copy_of_the_references(files, names):
    corpus = files.read({**REF_FILE, "h.csv": table(f"id,text,{names}", IDS, REFS, A, B)})
    assert systems(corpus) == {"a": A, "b": B}


@pytest.mark.parametrize("other", [A, ["दवा लें", "दर्द"]])
@pytest.mark.parametrize("name", ["whisper", "large v3"])
def test_a_copy_of_the_references_is_no_hypothesis(files, name, other):
    inputs = {**REF_FILE, "h.csv": table(f"id,text,{name}", IDS, REFS, other)}
    assert repr(name) in files.refusal(inputs)
    assert systems(files.read(inputs, hyp_columns=(name,))) == {"h": other}


def test_a_perfect_system_is_still_read(files):
    hyps = table("id,text,speaker,lang,ms", IDS, REFS, ["Ann Lee", "Bo"], ["en"] * 2, [3, 4])
    assert systems(files.read({**REF_FILE, "h.csv": hyps})) == {"h": REFS}


def test_a_refusal_lists_text_columns_first(files):
    header = ",".join(f"c{n}" for n in range(12)) + ",text,whisper"
    assert "(found 'whisper', " in files.refusal({"p.csv": table(header, *[IDS] * 12, REFS, A)})


def test_a_text_column_that_is_not_scored_is_named(files):
    [notice] = map(str, files.read({"p.csv": table("ref,hyp,whisper", REFS, A, B)}).notices)
    assert notice == "p.csv: not scored, unless named with --hyp-column: 'whisper'."


@pytest.mark.parametrize("name", ["model", "Provider", "model_name", "setup"])
@pytest.mark.parametrize("key", ["id", "clip", "wav_filename", "other"])
def test_systems_one_under_another(files, name, key):
    names, keys = ["a", "a", "b", "b"], IDS + IDS[::-1]
    stacked = table(f"{name},{key},ref,hyp", names, keys, REFS + REFS[::-1], A + B[::-1])
    assert systems(files.read({"p.csv": stacked})) == {"a": A, "b": B}
    hyps = table(f"{name},{key},text", names, keys, A + B[::-1])
    assert systems(files.read({**REF_FILE, "h.csv": hyps})) == {"a": A, "b": B}


def test_stacked_systems_whose_ids_count_the_rows(files):
    stacked = table("id,model,ref,hyp", range(4), "aabb", REFS * 2, A + B)
    assert systems(files.read({"p.csv": stacked})) == {"a": A, "b": B}


def test_a_system_named_by_two_columns(files):
    stacked = table("provider,model,ref,hyp", "xxxxyy", "aabbaa", REFS * 3, A + B + A)
    assert systems(files.read({"p.csv": stacked})) == {"x/a": A, "x/b": B, "y/a": A}


def test_speakers_who_read_one_script_are_no_systems(files):
    corpus = files.read({"p.csv": table("speaker,ref,hyp", "aabb", REFS * 2, A + B)})
    assert ([system.hyps for system in corpus.systems], corpus.notices) == ([A + B], [])


def test_models_with_rows_of_their_own_are_pooled_aloud(files):
    [notice] = map(str, files.read({"p.csv": table("model,ref,hyp", "ab", REFS, A)}).notices)
    assert "'model' are scored together" in notice


def both(hyps, refs=REFS, wer=(0, 0)):
    return table("text,pred_text,wer", refs, hyps, wer)


def test_files_that_each_hold_both_sides(files):
    corpus = files.read({"a.csv": both(A, wer=(1, 2)), "b.csv": both(B, wer=(3, 4))})
    assert systems(corpus) == {"a": A, "b": B}
    assert [corpus.row_fields(system, 0)["wer"] for system in (0, 1)] == ["1", "3"]
    assert "in another order" in files.refusal({"a.csv": both(A), "b.csv": both(B, REFS[::-1])})
    assert "one by one" in files.refusal({"a.csv": both(A), "b.csv": both(B, ["x", "y"])})


def test_hypotheses_beside_the_references_are_not_left_out_silently(files):
    corpus = files.read({"a.csv": both(A), "b.txt": "\n".join(B)})
    assert "name it twice" in str(corpus.notices[0])
    assert systems(files.read({}, ["a.csv", "a.csv", "b.txt"])) == {"a": A, "b": B}


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [("wav_filename",) * 2, ("Clip", "clip"), ("take", "name"), ("id", "take"), ("take", "id")],
)
def test_a_shared_column_is_the_id_and_pandas_index_is_not(files, ours, theirs):
    inputs = {
        "r.csv": table(f",{ours},text", [0, 1], IDS, REFS),
        "h.csv": table(f",{theirs},text", [0, 1], IDS[::-1], A[::-1]),
    }
    assert files.rows(inputs) == list(zip(IDS, REFS, A, strict=True))


def test_a_shared_column_with_a_gap_is_still_the_id(files):
    inputs = {"r.csv": "take,text\nx,a\ny,b\nz,c\n", "h.csv": "take,text\ny,b\nz,c\nw,d\n"}
    assert "1 id with no hypothesis in h.csv: 'x'" in files.refusal(inputs)


def test_ids_that_count_rows_and_disagree_with_a_shared_column(files):
    inputs = {
        "r.csv": table("id,clip,text", [0, 1], IDS, REFS),
        "h.csv": table("id,clip,text", [0, 1], IDS[::-1], A[::-1]),
    }
    assert "'clip' and 'id' are in both files" in files.refusal(inputs)
    assert systems(files.read(inputs, id_column="clip")) == {"h": A}


def test_tables_paired_in_order_say_so(files):
    [notice] = map(
        str, files.read({"r.csv": table("text", REFS), "h.csv": table("text", A)}).notices
    )
    assert "paired in order" in notice


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        ("[' take it']", "take it"),
        ('["don\'t", "stop"]', "don't stop"),
        ("['no' 'pain']", "no pain"),
        ("[['a\\'b']]", "a'b"),
        ('["\\u00b5g \\ud83d\\ude00"]', "µg 😀"),
        ("('no pain',)", "no pain"),
        ("{'text': ' no pain'}", "no pain"),
        ("[Hypothesis(score=0.0, y_sequence=tensor([1]), text='no pain', words=[])]", "no pain"),
        (["no", "pain"], "no pain"),
        ([], ""),
        ("[noise] 'no' pain", "[noise] 'no' pain"),
        ("('tis so')", "('tis so')"),
    ],
)
def test_a_list_in_a_cell(files, cell, text):
    assert files.rows({"p.jsonl": [{"ref": "a", "hyp": cell}]}) == [("1", "a", text)]


def test_n_best_lists_are_refused(files):
    rows = [{"ref": ref, "hyp": [a, b]} for ref, a, b in zip(REFS, A, B, strict=True)]
    assert "n-best" in files.refusal({"p.jsonl": rows})


@pytest.mark.parametrize(
    "document",
    [
        {"ref": REFS, "hyp": A},
        {"ref": dict(enumerate(REFS)), "hyp": dict(enumerate(A))},
        {"columns": ["ref", "hyp"], "index": [0, 1], "data": list(zip(REFS, A, strict=True))},
    ],
)
def test_json_saved_by_column(files, document):
    assert systems(files.read({"p.json": json.dumps(document)})) == {"p": A}


def test_a_cut_with_several_supervisions(files):
    parts = [
        {"start": 2, "text": "pain", "speaker": "p"},
        {"start": 0, "text": "no", "speaker": "p"},
    ]
    corpus = files.read({"cuts.jsonl": [{"id": "u1", "supervisions": parts}], "h": "u1 pain"})
    assert (corpus.refs, corpus.fields) == (["no pain"], [{"speaker": "p"}])


def test_many_gaps_make_a_short_message_with_the_remedy_first(files):
    inputs = {"r": "u1 a\nu2 b\n", **{f"h{n}": "u1 a\nu3 b\n" for n in range(42)}}
    message = files.refusal(inputs)
    assert message.startswith("To go on, use --missing")
    assert len(message) < 400


@pytest.mark.parametrize("hyps", ["U1 a\nu2 b\n", "utt7 a\nutt8 b\n", "one\n"])
def test_missing_is_not_advised_where_it_would_mislead(files, hyps):
    assert "--missing" not in files.refusal({**REF_FILE, "h": hyps})


@pytest.mark.parametrize("names", ["Reference,Transcription", "ground_truth,text", "text,hyp"])
def test_an_ambiguous_name_is_the_other_side(files, names):
    ref, hyp = names.split(",")
    inputs = {"a.csv": table(f"{hyp},{ref}", A, REFS), "b.csv": table(names, REFS, B)}
    assert systems(files.read(inputs, ["a.csv"])) == {"a": A}
    assert systems(files.read(inputs)) == {"a": A, "b": B}


def test_a_reference_that_is_a_code_makes_no_hypothesis_of_the_text(files):
    assert "--ref-column" in files.refusal({"p.csv": table("reference,text", IDS, REFS)})


def test_a_flawless_file_with_other_fields_opens(files):
    hyps = table("id,text,job,state", IDS, REFS, ["q-19", "q-20"], ["run 2 of 2", "run 1 of 2"])
    corpus = files.read({**REF_FILE, "h.csv": hyps})
    assert (systems(corpus), corpus.notices) == ({"h": REFS}, [])


def test_the_references_named_twice_say_so(files):
    [notice] = files.read(REF_FILE, ["r.csv", "./r.csv"]).notices
    assert ("references' own text" in notice.text, notice.bearing.name) == (True, "ANSWER")
