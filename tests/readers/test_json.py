import json

import orjson
import pytest

from medwer_engine.readers.records import MAX_UTTERANCE_CHARS

GOOD = '{"id": "a", "ref": "secret", "hyp": "secret"}\n'


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"id": "b", "ref": "secret wor', "invalid JSON: it is cut off"),
        ('{"id": "b", "ref": secret}', "invalid JSON at column 20: expecting value"),
        (GOOD.strip() * 2, "something follows the row"),
        ("42", "the row is a number, not an object"),
        ('"secret"', "the row is a string"),
        ("null", "the row is null"),
        (GOOD, "duplicate id 'a', first at p.jsonl:1"),
        ('{"id": "b", "ref": "x", "hyp": "x", "hyp": "y"}', "duplicate key 'hyp'"),
        ('{"id": "b", "ref": "x", "hyp" : "x: y", "h\\u0079p"\t: "y"}', "duplicate key 'hyp'"),
        ('{"id": "b", "ref": "x", "hyp": "x", "HYP": "y"}', "duplicate column 'hyp'"),
        ('{"ref": "x", "hyp": "x"}', "the row has no id"),
        ('{"id": true, "ref": "x", "hyp": "x"}', "the id is true or false"),
        ('{"id": 1e30, "ref": "x", "hyp": "x"}', "the id is a number too long"),
        ('{"id": "b", "ref": "x", "hyp": 2.50}', "'hyp' is a number, not a string"),
        ('{"id": "b", "ref": ["secret", 1], "hyp": "x"}', "'ref' is a list"),
        ('{"id": "b", "ref": "x", "hyp": "secret \\ud83d"}', "lone surrogate"),
        ('{"id": "b", "ref": "x", "hyp": "x", "n": [{"\\udc00": 1}]}', "lone surrogate"),
        ('{"id": "b", "ref": "x", "hyp": "x", "n": ' + "[" * 300 + "]" * 300 + "}", "nested"),
        ("[" * 200_000, "nested deeper than the limit of 64"),
    ],
    ids=lambda value: value[:30],
)
def test_a_broken_line_is_named_and_not_quoted(files, line, cause):
    message = files.refusal({"p.jsonl": GOOD + "\n" + line})
    assert message.startswith("p.jsonl:3: ")
    assert cause in message
    assert "secret" not in message


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (f"[\n{GOOD},\n7\n]", "p:4: the row is a number"),
        (f"[\n{GOOD}", "p:2: invalid JSON: it is cut off"),
        (f"[\n{GOOD}{GOOD}]", "p:3: invalid JSON: expecting ',' or ']'"),
        (f"[\n{GOOD},\n{GOOD}]", "p:4: duplicate id 'a', first at p:2"),
        ('{"id": "b", "ref": "cut\n' + GOOD, "p:1: invalid JSON: it is cut off"),
        ("42\n" + GOOD, "p:1: the row is a number"),
        ("[" * 200_000, "p:1: nested deeper"),
        ('{"a":' * 200_000, "p:1: nested deeper"),
        ("[]", "p: empty"),
    ],
    ids=range(9),
)
def test_broken_documents(files, content, message):
    assert files.refusal({"p": content}).startswith(message)


def test_text_is_kept_exactly(files):
    text = " a\u2028b\x85c\0\x1b[1m\r\n😀 "
    row = {"id": "a", "ref": text, "hyp": text}
    for ascii_only in (True, False):
        content = GOOD.replace('"a"', '"z"') + json.dumps(row, ensure_ascii=ascii_only)
        assert files.rows({"p.jsonl": content})[1] == ("a", text, text)


def test_fields_are_values_that_can_be_written_again(files):
    extra = (
        f'"a": NaN, "b": 1e999, "c": {"9" * 5000}, "d": {{"e": [1]}}, " Duration ": "2", " X ": 1'
    )
    corpus = files.read({"p.jsonl": GOOD.replace("}", f", {extra}}}")})
    expected = {"a": None, "b": None, "c": "9" * 5000, "d": {"e": [1]}, "duration": 2, "X": 1}
    assert orjson.loads(orjson.dumps(corpus.fields)) == [expected]


def test_files_with_byte_order_marks_may_be_concatenated(files):
    content = "\ufeff" + GOOD + "\ufeff" + GOOD.replace('"a"', '"b"')
    assert files.read({"p.jsonl": content}).ids == ["a", "b"]


@pytest.mark.parametrize(
    "document",
    [
        {"u1": "one", "u2": "two"},
        {"u1": {"text": "one"}, "u2": {"text": "two"}},
        {"model": "m", "results": [{"id": "u1", "text": "one"}, {"id": "u2", "text": "two"}]},
    ],
)
def test_rows_inside_one_object(files, document):
    rows = files.rows({"r": "u1 a\nu2 b\n", "h.json": json.dumps(document)})
    assert rows == [("u1", "a", "one"), ("u2", "b", "two")]


def test_a_lone_row_with_unknown_columns_is_no_object_of_ids(files):
    assert "--ref-column" in files.refusal({"r.jsonl": [{"a": "b", "c": "d"}]}, ["r.jsonl"] * 2)


def test_the_limit_on_an_utterance(files):
    longest = "a" * MAX_UTTERANCE_CHARS
    assert files.read({"p.jsonl": [{"ref": longest, "hyp": longest}]}).refs == [longest]
    assert files.refusal({"p.jsonl": [{"ref": "a", "hyp": longest + "a"}]}) == (
        "p.jsonl:1: the utterance has 2,000,001 characters, over the limit of 2,000,000"
    )


def test_nemo_manifest(files):
    rows = [
        {"audio_filepath": "a.wav", "offset": offset, "text": "r"}
        | {"pred_text_Big-v2": "b", "pred_text_small": "s"}
        for offset in (0.0, 2.5, 4.0)
    ]
    corpus = files.read({"data/m.json": rows})
    assert corpus.ids == ["a.wav", "a.wav@2.5", "a.wav@4"]
    assert [(s.name, s.hyps[0]) for s in corpus.systems] == [("Big-v2", "b"), ("small", "s")]
    assert corpus.fields[1] == {"audio_filepath": "a.wav", "offset": 2.5}
    assert corpus.audio_root == str(files.root / "data")


@pytest.mark.parametrize("path", [None, "same.wav"])
def test_rows_are_numbered_when_audio_paths_do_not_tell_them_apart(files, path):
    rows = [{"audio_filepath": path, "text": "r", "pred_text": "h"}] * 2
    assert files.rows({"m.jsonl": rows}) == [("1", "r", "h"), ("2", "r", "h")]


def test_a_manifest_given_as_hypotheses_supplies_its_predictions(files):
    refs = [{"id": "a", "text": "r"}]
    hyps = [{"audio_filepath": "wav/a.wav", "text": "r", "pred_text": "h"}]
    assert files.rows({"r.jsonl": refs, "h.json": hyps}) == [("a", "r", "h")]
