"""Whole hypotheses against the turns of their references. The texts are model-written."""

import csv
import doctest
import inspect
import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from medwer_engine import Scorer, evaluate, read_corpus
from medwer_engine.recordings.resegment import Resegmenter
from medwer_engine.recordings.rows import RowMap
from medwer_engine.records.rows import pair_record
from medwer_tui.cli import main

VISIT = [
    ("doctor", 0, 2, "How much warfarin do you take?"),
    ("patient", 2.5, 3, "Five."),
    ("doctor", 3.5, 5, "Any chest pain?"),
    ("patient", 5.5, 12, "No. I have a cough at night. It keeps me awake for hours."),
    ("doctor", 8, 9, "Mm-hmm. I see."),
    ("doctor", 13, 16, "Take amoxicillin 500 mg for a week."),
]
TEXTS = [turn[-1] for turn in VISIT]
WHOLE = " ".join(TEXTS)
PROTOCOL = ("edits", "ref_words", "med_edits", "med_ref_words")
REUSING_FILES = settings(
    max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture]
)


@pytest.mark.parametrize("shown", [Resegmenter, RowMap])
def test_the_examples_in_the_source_run(shown):
    failed, attempted = doctest.testmod(inspect.getmodule(shown))
    assert (failed, attempted > 0) == (0, True)


def test_each_turn_gets_its_words(scored):
    evaluation = scored(VISIT, WHOLE.replace("Five.", "Um, fifty.").replace("a cough", "a coffee"))
    assert evaluation.corpus.systems[0].hyps[:4] == [
        TEXTS[0],
        "Um, fifty.",
        TEXTS[2],
        TEXTS[3].replace("cough", "coffee"),
    ]


def test_an_answer_is_judged_with_its_question(scored, findings):
    for heard in (WHOLE.replace("Five", "Fifty"), dict(enumerate(TEXTS)) | {1: "Fifty."}):
        ((row, finding),) = findings(scored(VISIT, heard))
        assert (row, finding.severity, finding.ref, finding.hyp) == (1, "critical", "Five", "Fifty")
        assert (finding.speaker, finding.start, finding.end) == ("patient", 2.5, 3)


def test_a_word_that_lands_in_the_next_row_is_neither_lost_nor_invented(scored, findings):
    cut = dict(enumerate(TEXTS)) | {2: "Any chest", 3: f"pain? {TEXTS[3]}"}
    evaluation = scored(VISIT, cut)
    assert (findings(evaluation), evaluation.scores[0].total("sem_errors")) == ([], 0)
    assert evaluation.scores[0].total("edits") == 2
    assert "moved" in [step.rule for step in evaluation.pair(0, 2).semantic.steps]
    assert evaluation.pair(0, 3).hyp == cut[3]


def test_rows_without_a_recording_are_judged_alone(write_jsonl):
    rows = [{"ref": "Any chest pain?", "hyp": "Any chest"}, {"ref": "No.", "hyp": "pain? No."}]
    evaluation = evaluate(read_corpus([write_jsonl("pairs.jsonl", rows)]))
    assert evaluation.scores[0].total("sem_errors") == 2
    assert evaluation.preceding(1) == ""


def test_the_previous_line_follows_the_times_and_not_the_file(scored):
    evaluation = scored(VISIT[::-1], WHOLE)
    assert evaluation.scores[0].total("edits") == 0
    assert [evaluation.preceding(row) for row in (4, 5)] == [TEXTS[0], ""]


def test_a_lost_passage_is_one_finding(scored, findings):
    found = findings(scored(VISIT, " ".join(TEXTS[:2])))
    assert [finding.kind for _, finding in found if finding.kind != "drug"] == ["dropped"]


def test_overlapping_speech_may_come_in_any_order(scored):
    heard = WHOLE.replace(" Mm-hmm. I see.", "").replace("at night.", "at night. Mm-hmm. I see.")
    for hypothesis in (
        heard,
        dict(enumerate(TEXTS)) | {3: heard[heard.index("No.") : heard.index(" Take")], 4: ""},
    ):
        scores = scored(VISIT, hypothesis).scores[0]
        assert (scores.total("sem_errors"), scores.total("edits") > 0) == (0, True)


def test_turns_that_do_not_overlap_keep_their_order(scored, findings):
    turns = [
        ("a", 0, 1, "Any rash?"),
        ("b", 2, 3, "No."),
        ("a", 4, 5, "Any fever?"),
        ("b", 6, 7, "Yes."),
    ]
    assert len(findings(scored(turns, "Any rash? Yes. Any fever? No."))) == 2


def test_a_block_for_each_speaker_is_aligned_speaker_by_speaker(scored):
    blocks = [
        (f"spk{n}", " ".join(t[-1] for t in VISIT if t[0] == who))
        for n, who in enumerate(("patient", "doctor"))
    ]
    evaluation = scored(VISIT, blocks)
    assert evaluation.corpus.systems[0].hyps == TEXTS
    assert [evaluation.scores[0].total(name) for name in ("sem_errors", "cp_errors")] == [0, 0]
    assert any("block for each speaker" in str(notice) for notice in evaluation.notices())


SAID = "no yes I take five four mg um warfarin chest pain, it. Okay? [noise] -"
WORDS = st.sampled_from(SAID.split())
SPEECH = st.lists(WORDS, max_size=8).map(" ".join)
TURNS = st.lists(
    st.tuples(st.sampled_from("ab"), st.integers(0, 3), st.integers(0, 6), SPEECH),
    min_size=2,
    max_size=7,
)


@REUSING_FILES
@given(
    TURNS, st.lists(st.tuples(st.sampled_from("xy"), SPEECH), min_size=1, max_size=5), st.booleans()
)
def test_every_word_lands_in_one_row_and_the_rows_add_up(scored, drawn, segments, is_cut):
    turns, start = [], 0
    for who, pause, length, text in drawn:
        turns.append((who, start := start + pause, start + length, text))
    cut = {n: segments[n % len(segments)][1] for n in range(len(turns))}
    evaluation = scored(turns, cut if is_cut else segments)
    refs, hyps = evaluation.corpus.refs, evaluation.corpus.systems[0].hyps
    whole = " ".join(cut.values() if is_cut else (text for _, text in segments))
    assert sorted(" ".join(hyps).split()) == sorted(whole.split())
    totals = Scorer().totals(*((refs, hyps) if is_cut else ([" ".join(refs)], [whole])))
    assert [evaluation.scores[0].total(n) for n in PROTOCOL] == [
        getattr(totals, n) for n in PROTOCOL
    ]
    for row in range(len(turns)):
        pair = evaluation.pair(0, row)
        json.dumps(pair_record(pair))
        at = (0, 0)
        for step in pair.semantic.steps:
            assert (step.ref_start, step.hyp_start) == at
            at = step.ref_stop, step.hyp_stop
        assert at == (len(pair.semantic.ref), len(pair.semantic.hyp))
        for finding in pair.findings:
            assert (finding.ref, finding.hyp) == (
                pair.ref[slice(*finding.ref_span)],
                pair.hyp[slice(*finding.hyp_span)],
            )


LONG_TURN = [
    "It started last week.",
    "I take warfarin 5 mg at night.",
    "I have no chest pain.",
    "I am eating well.",
]
ASIDES = [
    "Right.",
    "No.",
    "Okay, 5 mg.",
    "Warfarin, yes.",
    "No chest pain?",
    "And heparin?",
    "Is it 50?",
]
PLANTED = [
    ("warfarin", "heparin", "drug"),
    ("take warfarin", "take", "drug"),
    ("5 mg at", "50 mg at", "number"),
    ("have no", "have", "negation"),
    ("am eating", "am not eating", "negation"),
    ("I take", "I don't take", "negation"),
]


@settings(REUSING_FILES, max_examples=150)
@given(
    st.lists(st.tuples(st.integers(0, 4), st.sampled_from(ASIDES), st.booleans()), max_size=3),
    st.sampled_from(PLANTED),
)
def test_interleaving_forgives_no_planted_error(scored, findings, asides, planted):
    asides, (said, heard, kind) = sorted(asides, key=lambda aside: aside[0]), planted
    turns = [("patient", 0, 20, " ".join(LONG_TURN))]
    turns += [("doctor", 1 + 4 * n, 2 + 4 * n, text) for n, (_, text, _) in enumerate(asides)]
    sentences = [sentence.replace(said, heard) for sentence in LONG_TURN]
    for at, text, is_heard in reversed(asides):
        sentences[at:at] = [text] * is_heard
    found = findings(scored(turns, " ".join(sentences)))
    assert kind in [finding.kind for row, finding in found if row == 0]


@pytest.mark.parametrize("system", ["deepgram", "medasr"])
def test_real_turns_add_up_to_the_protocols_figures(shared, system):
    folder = shared / "corpora/primock57"
    corpus = read_corpus(
        [folder / "utterances/refs.jsonl", folder / f"consultations/{system}.jsonl"]
    )
    edits, words, med_edits, terms = map(evaluate(corpus).scores[0].total, PROTOCOL)
    expected = json.loads((folder / "expected.json").read_text())[f"consultations/{system}.jsonl"]
    assert (edits / words, med_edits / terms) == (expected["wer"], expected["medical_wer"])


def test_a_csv_export_names_the_recording_once(clinic, write_jsonl, tmp_path):
    named = write_jsonl("p.jsonl", [{"ref": "a", "hyp": "b", "recording": "c1"}] * 2)
    path = tmp_path / "rows.csv"
    for files in (clinic[:2], [named]):
        assert main(["export", *files, "--all", "-o", str(path)]) == 0
        header, *rows = csv.reader(path.read_text(encoding="utf-8-sig").splitlines())
        assert header.count("recording") == 1
        assert "c1" in [row[header.index("recording")] for row in rows]


def test_a_turn_may_get_a_piece_of_a_row_that_has_no_token_of_its_own(scored):
    turns = [("doctor", 0, 2.5, "twenty two um"), ("patient", 1, 3.5, "five")]
    evaluation = scored(turns, {0: "", 1: "five hundred"})
    assert [evaluation.pair(0, row).hyp for row in (0, 1)] == ["", "five hundred"]
