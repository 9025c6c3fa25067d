"""Real responses and corpora, from beside the checkout."""

import json
from collections import Counter

import pytest

from medwer_engine.corpus.markup import markup_spans
from medwer_engine.corpus.segment import text_of
from medwer_engine.readers import ReadOptions, pair_inputs


@pytest.mark.parametrize("in_folder", [False, True])
def test_every_sample_is_exact(shared, files, in_folder):
    root = shared / "formats/recordings"
    for number, (name, expected) in enumerate(
        json.loads((root / "expected.json").read_text()).items()
    ):
        ref, hyp = f"r{number}/a.txt", f"h{number}/a{(root / name).suffix}"
        paths = [path.split("/")[0] if in_folder else path for path in (ref, hyp)]
        [system] = files.read({ref: "x", hyp: (root / name).read_bytes()}, paths).systems
        turns = system.turns[0]
        assert system.hyps == [text_of(turns)], name
        assert system.hyps[0].split() == expected["text"].split(), name
        words = Counter(t.speaker for t in turns if t.speaker for _ in t.text.split())
        assert words == {k: n for k, n in expected["words_by_speaker"].items() if k != "UU"}, name
        if expected["first_start_s"] is not None:
            assert turns[0].start == pytest.approx(expected["first_start_s"], abs=1e-3), name
        if expected["last_end_s"] is not None:
            last = max(turn.end for turn in turns)
            assert last == pytest.approx(expected["last_end_s"], abs=1e-3), name
        placed = [turn.text[slice(*word.span)] for turn in turns for word in turn.words]
        assert all(word and word == word.strip() for word in placed), name


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("mary", "mary rolled the barrel"),
        ("bobby_words_with_newlines_longfile_elan", "BOBBY RIPPED THE LEDGER"),
        ("mary_longfile", "mary rolled the barrel"),
    ],
)
def test_textgrids_give_their_words_once(shared, name, text):
    corpus = pair_inputs([shared / f"formats/recordings/textgrid/{name}.TextGrid"] * 2)
    assert " ".join(corpus.refs) == text


def test_stm_and_seglst_agree(shared):
    root = shared / "formats/recordings/meeteval"
    stm, seglst = pair_inputs(
        [root / "ref.stm", root / "hyp.stm", root / "hyp.seglst.json"]
    ).systems
    assert {name: text_of(turns) for name, turns in stm.whole.items()} == {
        name: text_of(turns) for name, turns in seglst.whole.items()
    }


def test_sclites_own_files(shared):
    root = shared / "formats/recordings/sctk"
    corpus = pair_inputs([root / "lvc_ref.stm", root / "lvc_hyp.ctm"])
    [system] = corpus.systems
    assert list(system.whole) == list(corpus.recordings) == ["2347", "3129"]
    assert system.refs[0] == "i've um a;s far as i'm concerned"
    assert {turn.speaker for turn in system.whole["2347"]} == {"A", "B"}


def test_turns_against_whole_consultations(shared):
    root = shared / "corpora/primock57"
    hyps = [root / "consultations/deepgram.jsonl", root / "utterances/deepgram.jsonl"]
    corpus = pair_inputs([root / "utterances/refs.jsonl", *hyps])
    whole, cut = corpus.systems
    assert (len(corpus), len(whole.whole), cut.whole, corpus.markup_pairs) == (6417, 55, {}, 0)


def test_textgrids_against_seglst(shared):
    root = shared / "corpora/primock57"
    corpus = pair_inputs([root / "textgrid", root / "multitalker"])
    names = json.loads((root / "cpwer.json").read_text())["recordings"]
    assert list(corpus.recordings) == list(corpus.systems[0].whole) == list(names)
    assert {turn.speaker for turns in corpus.turns.values() for turn in turns} == {
        "doctor",
        "patient",
    }


def test_labels_in_a_cell(shared):
    paths = [shared / f"corpora/aci-bench/valid_virtscribe_{x}.csv" for x in ("humantrans", "asr")]
    corpus = pair_inputs(paths, ReadOptions(ref_column="dialogue", hyp_columns=("dialogue",)))
    assert corpus.markup_pairs == len(corpus)
    assert "[" not in "".join(corpus.refs + corpus.systems[0].hyps)


def test_markup_spans_on_the_clinical_cases(shared):
    for line in (shared / "cases/clinical.jsonl").read_text().splitlines():
        case = json.loads(line)
        is_markup = case["topic"].startswith(("speaker-label", "timestamp", "decoder"))
        if is_markup and case["expect"] == "same":
            assert _speech(case["ref"]) == _speech(case["hyp"])
        elif is_markup or case["expect"] != "same":
            assert markup_spans(case["ref"]) == markup_spans(case["hyp"]) == []


def _speech(text):
    for start, end in reversed(markup_spans(text)):
        text = f"{text[:start]} {text[end:]}"
    return text.split()
