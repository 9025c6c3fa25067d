"""Dangerous changes planted under each rule that strips text. The texts are model-written."""

import pytest

from medwer_engine import analyze, evaluate, read_corpus
from medwer_engine.corpus.markup import markup_spans
from medwer_engine.corpus.speakers import names_a_speaker

ADVICE = "{0}: your warfarin, okay?\n{1}: do you have aspirin 75 mg? Yes.\n{0}: my old ramipril."
LAYOUTS = {
    "cell": lambda ref, hyp: {"p.jsonl": [{"ref": ref, "hyp": hyp}]},
    "rows": lambda ref, hyp: {
        "p.jsonl": [
            {"ref": a, "hyp": b} for a, b in zip(ref.split("\n"), hyp.split("\n"), strict=True)
        ]
    },
    "text": lambda ref, hyp: {"r.txt": ref, "h.txt": hyp},
    "folder": lambda ref, hyp: {"r/a.txt": ref, "h/a.txt": hyp},
}


def judged(files, inputs):
    """The number of semantic errors, and whether any finding is critical or major."""
    files.write(inputs)
    evaluation = evaluate(read_corpus(list(dict.fromkeys(name.split("/")[0] for name in inputs))))
    pairs = [evaluation.pair(0, row) for row in range(len(evaluation))]
    severities = {finding.severity for pair in pairs for finding in pair.findings}
    return sum(pair.semantic.errors for pair in pairs), bool(severities & {"critical", "major"})


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(
    ("first", "second"),
    [("Stop", "Start"), ("[Stop]", "[Start]"), ("AM", "PM"), ("R", "L"), ("Morning", "Night")],
)
def test_exchanged_words_of_care_are_found(files, layout, first, second):
    ref, hyp = ADVICE.format(first, second), ADVICE.format(second, first)
    errors, is_serious = judged(files, LAYOUTS[layout](ref, hyp))
    assert errors == analyze(ref, hyp).semantic.errors == 3
    assert is_serious


LONG_TALK = "{0}: Do you still have the cough?\n{1}: Yes, I do, and my chest hurts.\n" * 4


@pytest.mark.parametrize("names", ["I R", "MD PT", "JS MS", "Physio Carer", "Doctor Child"])
def test_words_that_keep_taking_turns_in_talk_are_speakers(files, names):
    plain = LONG_TALK.replace("{0}: ", "").replace("{1}: ", "")
    assert judged(files, LAYOUTS["cell"](LONG_TALK.format(*names.split()), plain)) == (0, False)


@pytest.mark.parametrize("names", ["Stop Start", "R L", "AM PM", "OD BD", "Warfarin Aspirin"])
def test_words_of_care_are_speech_however_long_they_take_turns(files, names):
    ref, hyp = LONG_TALK.format(*names.split()), LONG_TALK.format(*names.split()[::-1])
    assert judged(files, LAYOUTS["cell"](ref, hyp))[1]


@pytest.mark.parametrize("layout", ["cell", "rows", "folder"])
@pytest.mark.parametrize(
    "names", [("Mark", "Rose"), ("Priya", "Owen Pike"), ("A", "B"), ("Interviewer", "Dr Long")]
)
def test_names_in_the_same_place_are_not_scored(files, layout, names):
    inputs = LAYOUTS[layout](
        ADVICE.format(*names), ADVICE.replace("{0}: ", "").replace("{1}: ", "")
    )
    assert judged(files, inputs) == (0, False)


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        ("Chew, Swallow, Breakfast, Today, Never, Day 1, Option A, Follow-up, सुबह", False),
        ("BD, OD, PRN, IV, INR, K, Na, T1, L4, Warfarin, Ventolin, Asthma, MS Contin", False),
        ("Ann, John Smith, Sarah Long, SARAH, Ravi, Mrs Day, Practice Nurse, S1, Q, राहुल", True),
    ],
)
def test_which_labels_can_name_a_speaker(labels, expected):
    assert [name for name in labels.split(", ") if names_a_speaker(name) != expected] == []


@pytest.mark.parametrize(
    ("text", "markup"),
    [
        ("Give insulin at [08:00]. ANA titre [1:80].", []),
        ("Give it at [08:00] and [10:00] daily. [20:00] is too late.", []),
        ("Fast [08:00-10:00] as creatinine went [1.2 -> 2.4] today.", []),
        ("Give it to the [nurse] now.", []),
        ("[00:01] Hello.\n[00:05] The titre was [1:40] then.", ["[00:01]", "[00:05]"]),
        ("[00:00] Give it [00:30] at [08:00] and [01:00] rest.", ["[00:00]", "[00:30]", "[01:00]"]),
        ("It hurts [00:30] at night. [01:00] And by day.", ["[00:30]", "[01:00]"]),
        ("It hurts [00:12:30] at night.", ["[00:12:30]"]),
        ("Doctor: [12:30] Sit down.", ["Doctor:", "[12:30]"]),
        ("[doctor] any pain [patient] no", ["[doctor]", "[patient]"]),
    ],
)
def test_brackets_in_a_sentence_are_speech(text, markup):
    assert [text[start:end] for start, end in markup_spans(text)] == markup


ROLLING = [(0, "Good day"), (1, "Good day\nto you."), (2, "to you.\nSit down.")]
HIGHLIGHTED = [(0, "<u>5</u> mg"), (1, "5 <u>mg</u>")]


@pytest.mark.parametrize(
    ("cues", "text"),
    [
        ([*ROLLING, (3, "5 mg."), (4, "5 mg.")], "Good day to you. Sit down. 5 mg. 5 mg."),
        ([*ROLLING, (3, "Sit down.\nNo."), (9, "No.")], "Good day to you. Sit down. No. No."),
        ([*ROLLING, (3, "Sit down.\nNo."), (4, "No.")], "Good day to you. Sit down. No."),
        ([*HIGHLIGHTED, (9, "5 mg")], "5 mg 5 mg"),
        ([*HIGHLIGHTED, (2, "5 mg")], "5 mg"),
        ([(0, "<i.loud>5 mg</i> <i.v.>")], "5 mg <i.v.>"),
    ],
)
def test_captions_keep_what_was_said_again(files, cues, text):
    blocks = [f"00:{start:02}.000 --> 00:{start + 1:02}.000\n{cue}\n" for start, cue in cues]
    assert files.read({"r.vtt": "WEBVTT\n\n" + "\n".join(blocks), "h.txt": "x"}).refs == [text]


@pytest.mark.parametrize(
    ("after", "errors"),
    [("", False), (" {'text': 'not now'}", True), (" {'text': 'not now', 'chunks': []}", True)],
)
def test_nothing_after_a_printed_result_is_dropped(files, after, errors):
    hyp = "{'text': 'take 5 mg', 'chunks': [{'text': 'take 5 mg'}]}" + after
    assert bool(judged(files, LAYOUTS["cell"]("take 5 mg", hyp))[0]) == errors


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_changed_time_or_titre_in_brackets_is_found(files, layout):
    ref = "Give insulin at [08:00]. ANA titre [1:80]."
    hyp = "Give insulin at [20:00]. ANA titre [1:40]."
    assert judged(files, LAYOUTS[layout](ref, hyp)) == (2, True)


def test_a_hypothesis_cannot_hedge_with_alternatives(tmp_path):
    (ref := tmp_path / "ref.trn").write_text("has fever so take 5 mg (u1)\n")
    (hyp := tmp_path / "hyp.trn").write_text("has (no) fever so take { 50 / 5 } mg (u1)\n")
    assert read_corpus([ref, hyp]).systems[0].hyps == ["has no fever so take 50 mg"]
