"""Dangerous changes planted under each rule that reorders words. The texts are model-written."""

import pytest

DOSES = "The warfarin is 5 mg.", "The ramipril is 10 mg."
ORDERS = "Stop the aspirin.", "Start the warfarin."
HABITS = "You should take the aspirin.", "I do not take the warfarin."
PAIN = "So you have had chest pain since Monday.", "No."
QUESTIONS = "Any chest pain?", "No.", "Any fever?", "Yes."


def timed(texts, overlap):
    return [("ab"[n % 2], 4 * n, 4 * n + 4 + overlap, text) for n, text in enumerate(texts)]


@pytest.mark.parametrize("overlap", [0, 2])
@pytest.mark.parametrize("is_cut", [False, True])
@pytest.mark.parametrize(
    ("said", "heard", "kind"),
    [
        (DOSES, ("The warfarin is 10 mg.", "The ramipril is 5 mg."), "number"),
        (("Warfarin 5 mg.", "Ramipril 10 mg."), ("Warfarin 10 mg.", "Ramipril 5 mg."), "number"),
        (ORDERS, ("Start the aspirin.", "Stop the warfarin."), "term"),
        (HABITS, ("You should not take the aspirin.", "I do take the warfarin."), "negation"),
        (PAIN, ("So you have had no chest pain since Monday.", ""), "negation"),
        (QUESTIONS, ("Any chest pain?", "Yes.", "Any fever?", "No."), "answer"),
        (
            ("So the knee needs surgery.", "Right."),
            ("So the right knee needs surgery.", ""),
            "laterality",
        ),
        (("Take the tablet daily.", "Twice?"), ("Take the tablet twice daily.", ""), "frequency"),
        (
            ("I have two left.", "Eye drops help."),
            ("I have two.", "Left eye drops help."),
            "laterality",
        ),
        (
            ("Carry on, or stop?", "Warfarin 5 mg."),
            ("Carry on, or.", "Stop warfarin 5 mg."),
            "drug",
        ),
        (("Aspirin at night.", "Insulin too."), ("Aspirin.", "At night insulin too."), "drug"),
    ],
)
def test_words_exchanged_between_turns(scored, findings, said, heard, kind, is_cut, overlap):
    hypothesis = dict(enumerate(heard)) if is_cut else " ".join(heard)
    assert kind in [found.kind for _, found in findings(scored(timed(said, overlap), hypothesis))]


@pytest.mark.parametrize(
    ("said", "heard"),
    [
        (DOSES, "The ramipril is 10 mg. The warfarin is 5 mg."),
        (ORDERS, "Start the warfarin. Stop the aspirin."),
        (HABITS, "I do not take the warfarin. You should take the aspirin."),
        (PAIN, "So you have had chest pain. No. Since Monday."),
        (PAIN, "so you have had chest pain no since monday"),
    ],
)
def test_overlapping_turns_that_only_change_places(scored, findings, said, heard):
    evaluation = scored(timed(said, 2), heard)
    assert (findings(evaluation), evaluation.scores[0].total("sem_errors")) == ([], 0)


@pytest.mark.parametrize(
    ("rows", "rules"),
    [
        (("Any chest pain?", "", "Any fever? No."), ["answer.lost"]),
        (("Any chest pain?", "", "No. Any fever?"), []),
    ],
)
def test_an_answer_may_change_rows_but_not_questions(scored, findings, rows, rules):
    found = findings(scored(timed(QUESTIONS[:3], 0), dict(enumerate(rows))))
    assert [finding.rule for _, finding in found if finding.kind != "other"] == rules


@pytest.mark.parametrize(
    ("said", "heard", "kinds"),
    [
        ("I have chest pain.", "I have no chest pain.", ["negation"]),
        ("I feel quite well.", "I don't feel quite well.", ["negation"]),
        ("I am resting or eating.", "I am resting or not eating.", ["negation"]),
        ("I take it, busy or", "I take it, busy or not", []),
    ],
)
def test_a_negation_added_to_a_block_in_overlap(scored, findings, said, heard, kinds):
    turns = timed(["Tell me how you are.", said, "No. I see.", "That is all."], 2)
    blocks = [("x", "Tell me how you are. No. I see."), ("y", f"{heard} That is all.")]
    found = findings(scored(turns, blocks))
    assert [finding.kind for _, finding in found if finding.kind != "other"] == kinds


def test_a_negation_in_the_turn_before_does_not_soften_an_added_one(scored, findings):
    found = findings(scored(timed(["Not at all.", "Chest pain."], 0), "Not at all. No chest pain."))
    assert [finding.rule for _, finding in found] == ["negation.added"]


@pytest.mark.parametrize(
    ("other", "own", "kinds"),
    [("<UNIN/>", "Chest pain.", ["negation"]), ("Go on.", "<UNIN/> chest pain.", ["other"])],
)
def test_only_its_own_turn_excuses_an_added_negation(scored, findings, other, own, kinds):
    turns = timed(["Tell me how you are.", "Not well at all.", other, own], 2)
    heard = "Tell me how you are. " + other.replace("<UNIN/>", "")
    blocks = [("x", heard), ("y", "Not well at all. No chest pain.")]
    assert [finding.kind for _, finding in findings(scored(turns, blocks))] == kinds
