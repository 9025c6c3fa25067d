"""cpWER, WDER and the findings on who said what. The texts are model-written."""

import json

import pytest

from medwer_engine import evaluate, read_corpus

VISIT = [
    ("doctor", 0, 2, "Hello there, what brings you in today?"),
    ("patient", 3, 6, "Well, I have been feeling a bit under the weather since the weekend."),
    ("doctor", 7, 8, "Chest pain?"),
    ("patient", 9, 10, "No."),
    ("doctor", 11, 14, "That is good to hear, so let us have a look."),
    ("patient", 15, 17, "Thank you so much for seeing me."),
]


def labelled(*labels):
    return [(label, turn[-1]) for label, turn in zip(labels, VISIT, strict=True)]


def totals(evaluation):
    return [evaluation.scores[0].total(name) for name in ("cp_errors", "misattributed")]


def test_anonymous_labels_are_mapped_to_fit(scored, findings):
    evaluation = scored(VISIT, labelled(*"BABABA"))
    assert (totals(evaluation), findings(evaluation)) == ([0, 0], [])
    assert evaluation.scores[0].total("attributed") == 41


def test_a_clinical_question_given_to_the_patient(scored, findings):
    evaluation = scored(VISIT, labelled(*"BAAABA"))
    ((row, finding),) = findings(evaluation)
    assert (row, finding.kind, finding.ref, finding.speaker) == (
        2,
        "speaker",
        "Chest pain",
        "doctor",
    )
    assert finding.why == "said by doctor, but given to patient (A)"
    assert totals(evaluation) == [4, 2]
    assert evaluation.scores[0].total("edits") == 0


def test_small_talk_given_to_the_wrong_person_is_only_counted(scored, findings):
    evaluation = scored(VISIT, labelled(*"BABABB"))
    assert (totals(evaluation)[1], findings(evaluation)) == (7, [])


@pytest.mark.parametrize(
    ("labels", "rule", "misattributed"),
    [("AAAAAA", "speaker.merged", 20), (["Patient", "Doctor"] * 3, "speaker.swapped", 0)],
)
def test_a_recording_that_is_wrong_throughout_gives_one_finding(
    scored, findings, labels, rule, misattributed
):
    evaluation = scored(VISIT, labelled(*labels))
    assert [finding.rule for _, finding in findings(evaluation)] == [rule]
    assert totals(evaluation)[1] == misattributed


def test_without_labels_there_is_no_figure(scored):
    scores = scored(VISIT, " ".join(turn[-1] for turn in VISIT)).scores[0]
    assert scores.total("cp_words") == scores.total("attributed") == 0


def test_cpwer_equals_meetevals_in_every_recording(shared):
    folder = shared / "corpora/primock57"
    evaluation = evaluate(read_corpus([folder / "textgrid", folder / "multitalker"]))
    scores = evaluation.scores[0]
    found = {
        name: [int(scores[count][rows].sum()) for count in ("cp_errors", "cp_words")]
        for name, rows in evaluation.corpus.recordings.items()
    }
    assert found == json.loads((folder / "cpwer.json").read_text())["recordings"]


def test_two_people_who_say_the_same_at_once_keep_their_own_words(scored, findings):
    turns = [
        ("doctor", 0, 3, "Can you feel any glands around your neck?"),
        ("doctor", 3.1, 5, "No. No."),
        ("patient", 3.2, 6, "No, I haven't had anything like that."),
    ]
    heard = [
        ("doctor", "Can you feel any glands around your neck? No."),
        ("patient", "No, I haven't had anything like that."),
        ("doctor", "No."),
    ]
    assert findings(scored(turns, heard)) == []


@pytest.mark.parametrize(("last", "is_noted"), [("Patient", True), ("doctor", False)])
def test_speakers_that_are_copied_from_the_reference_are_noted(write_jsonl, last, is_noted):
    rows = [
        {"id": n, "recording": "visit", "speaker": turn[0], "text": turn[-1]}
        for n, turn in enumerate(VISIT)
    ]
    heard = write_jsonl("heard.jsonl", [*rows[:-1], rows[-1] | {"speaker": last}])
    notices = read_corpus([write_jsonl("said.jsonl", rows), heard]).notices
    assert any("taken for a copy" in str(notice) for notice in notices) == is_noted
