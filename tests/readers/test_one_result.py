"""One corpus saved in every format gives one result."""

import csv
import gzip
import io
import json
import tempfile
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from medwer_engine.readers import pair_inputs


def as_json_lines(rows):
    return "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)


def as_table(rows, delimiter):
    out = io.StringIO()
    writer = csv.DictWriter(out, list(rows[0]), delimiter=delimiter, lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    return out.getvalue()


def escaped(text):
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


WITH_COLUMNS = {
    "a.jsonl": as_json_lines,
    "jsonl": as_json_lines,
    "nemo.json": as_json_lines,
    "array.json": json.dumps,
    "indented": lambda rows: json.dumps(rows, indent=2),
    "jq": lambda rows: "\n".join(json.dumps(row, indent=2) for row in rows),
    "a.csv": lambda rows: as_table(rows, ","),
    "semicolons": lambda rows: as_table(rows, ";"),
    "a.tsv": lambda rows: as_table(rows, "\t"),
    "tabs.txt": lambda rows: as_table(rows, "\t"),
}
ONE_FILE = {
    **WITH_COLUMNS,
    "map.json": lambda rows: json.dumps({row["id"]: row["text"] for row in rows}),
    "text": lambda rows: "".join(f"{row['id']} {row['text']}\n" for row in rows),
    "a.trn": lambda rows: "".join(f"{row['text']} ({row['id']})\n" for row in rows),
    "trn": lambda rows: "".join(f"{row['text']} ({row['id']})\n" for row in rows),
    "lines.txt": lambda rows: "".join(f"{row['text']}\n" for row in rows),
}
RECORDINGS = {
    ".txt": lambda text: text + "\n",
    "_asr.json": lambda text: json.dumps({"text": " " + text, "segments": []}),
    ".en.vtt": lambda text: f"WEBVTT\n\n00:01.000 --> 00:02.000\n{escaped(text)}\n",
    ".srt": lambda text: f"1\n00:00:01,000 --> 00:00:02,000\n{text}\n",
}
FORMS = [*ONE_FILE, *RECORDINGS, "parquet"]
SAVES = [
    str.encode,
    lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    lambda text: gzip.compress(text.encode()),
]


def save(root, form, rows, encode=str.encode):
    root.mkdir()
    if form in RECORDINGS:
        for row in rows:
            (root / (row["id"] + form)).write_bytes(encode(RECORDINGS[form](row["text"])))
        return str(root)
    if form == "parquet":
        pq.write_table(pa.Table.from_pylist(rows), root / form)
    else:
        (root / form).write_bytes(encode(ONE_FILE[form](rows)))
    return str(root / form)


def keyed(texts):
    return [{"id": f"utt{number}", "text": text} for number, text in enumerate(texts)]


WORDS = [
    "None",
    "NA",
    "mg,",
    '"stop"',
    'a"b',
    "it's",
    "x;y",
    "दिल",
    "<",
    ">",
    "&",
    "[unk]",
    "a\u2028b",
]
utterances = st.lists(st.sampled_from(WORDS), max_size=6).map(" ".join)
corpora = st.lists(st.tuples(utterances, utterances), max_size=5).map(
    lambda pairs: [*pairs, ("take 5 mg at 10:30", "fake 007 mg")]
)


@pytest.mark.parametrize("ref_form", FORMS)
@settings(max_examples=20)
@given(pairs=corpora, hyp_form=st.sampled_from(FORMS), encode=st.sampled_from(SAVES))
def test_two_sides_in_any_mix(ref_form, pairs, hyp_form, encode):
    refs, hyps = map(list, zip(*pairs, strict=True))
    with tempfile.TemporaryDirectory() as root:
        paths = [
            save(Path(root, "r"), ref_form, keyed(refs), encode),
            save(Path(root, "h"), hyp_form, keyed(hyps), encode),
        ]
        corpus = pair_inputs(paths)
    assert (corpus.refs, corpus.systems[0].hyps) == (refs, hyps)


# Text that a wrong encoding has spoilt is refused, and all such text has one of these letters.
_UNKEPT = "\0\r\ufeff" + "âàÂÃÄÅÎïÕÓŽ"
any_text = st.text(st.characters(codec="utf-8", exclude_characters=_UNKEPT), max_size=12)
awkward_text = st.text('a "\t\n,;:{}\\', max_size=8)


@pytest.mark.parametrize("form", [*WITH_COLUMNS, "parquet"])
@settings(max_examples=25)
@given(pairs=st.lists(st.tuples(any_text | awkward_text, awkward_text), min_size=1, max_size=4))
def test_a_file_of_pairs_keeps_any_text_exactly(form, pairs):
    rows = [
        {"id": f"00{number}", "ref": ref, "hyp": hyp, "speaker": "NA", "start": 1.5}
        for number, (ref, hyp) in enumerate(pairs)
    ]
    with tempfile.TemporaryDirectory() as root:
        corpus = pair_inputs([save(Path(root, "p"), form, rows)])
    assert list(zip(corpus.refs, corpus.systems[0].hyps, strict=True)) == pairs
    assert corpus.ids == [row["id"] for row in rows]
    assert corpus.fields == [{"speaker": "NA", "start": 1.5}] * len(rows)


@pytest.mark.parametrize("form", [*ONE_FILE, "parquet"])
def test_a_corpus_of_many_blocks(tmp_path, form):
    texts = [f"line {number} of a longer file, é" for number in range(6000)]
    paths = [save(tmp_path / side, form, keyed(texts)) for side in "rh"]
    corpus = pair_inputs(paths)
    assert corpus.refs == corpus.systems[0].hyps == texts


def test_published_samples(shared):
    def read(root, *names):
        return pair_inputs([str(shared / root / name) for name in names])

    assert read("formats", "kaldi_text_ref", "kaldi_text_hyp").ids == list("abcdef")
    assert "THE INDUSTRY SLIDE" in read("formats", "csrnab1.ref", "csrnab1.hyp").systems[0].refs[0]
    subtitles = read("formats", "sample.srt", "sample.vtt")
    assert subtitles.systems[0].hyps[0].startswith(subtitles.refs[0])
    assert "<" not in read("formats", "comments.vtt", "cue_tags.vtt").systems[0].hyps[0]
    folders = read("corpora/primock57/folders", "refs", "deepgram")
    assert folders.ids == [f"day1_consultation0{number}" for number in (1, 2, 3)]
