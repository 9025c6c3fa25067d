"""A verdict holds for the words that were judged, and for no others."""

import random
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from medwer_engine import Review, evaluate, read_corpus
from medwer_engine.evaluation.evaluation import Evaluation
from medwer_engine.review.anchors import PlainWords, digest

CALM = ["Good morning, what brings you in?", "I have had a cough for a week.", "See you soon."]
DOSES = "Take {} mg of codeine in the morning. Then rest a while, and take {} mg of it at night."


def test_an_overdose_is_not_covered_by_a_verdict_on_harmless_words(desk):
    refs = ["Take warfarin 5 mg, then.", *CALM]
    desk.write(refs, a=["Take warfarin 5 mg, them.", *CALM]).review().judge(0, 0, "no_impact")
    desk.write(refs, a=["Take warfarin 50 mg, then.", *CALM])
    for _ in ("before the flag", "after it"):
        (row,) = desk.export("--where", "is:stale")
        assert (row["review"]["verdict"], row["findings"][0]["verdict"]) == ("no_impact", None)
        assert desk.export("--where", "is:reviewed or verdict:no_impact") == []
        counts = desk.report()["systems"][0]["review"]
        assert (counts["no_impact"], counts["findings"]["unreviewed"]) == (0, 1)
        assert "  verdict: no impact" not in desk.run("report")
        desk.review().flag(0, [0])
    desk.review().judge(0, 0, "significant")
    assert (desk.verdicts(), desk.export("--where", "is:stale")) == (["significant"], [])


def test_a_finding_whose_words_change_is_stale(desk):
    refs = ["Take 15 mg daily.", *CALM]
    desk.write(refs, a=["Take 16 mg daily.", *CALM]).review().judge(0, 0, "minor", finding=0)
    (finding,) = desk.write(refs, a=["Take 150 mg daily.", *CALM]).export("--findings")
    assert (finding["verdict"], finding["stale"]) == (None, True)
    assert "1 judgement no longer meets" in desk.said


def test_a_lexicon_that_raises_a_finding_leaves_the_row_unreviewed(desk, tmp_path):
    refs = ["Start the zorvex today, 15 mg.", *CALM]
    desk.write(refs, a=["Start the blenny today, 50 mg.", *CALM]).review().judge(0, 0, "no_impact")
    (lexicon := tmp_path / "ours.txt").write_text("zorvex, drug\nblenny, drug\n")
    assert len(desk.export("--where", "is:reviewed")) == 1
    assert desk.export("--where", "is:reviewed", "--lexicon", lexicon) == []
    assert desk.verdicts("--lexicon", lexicon) == [None, "no_impact"]


@pytest.mark.parametrize("text", [DOSES, "Take {} mg. Take {} mg.", "{} mg, {} mg"])
@pytest.mark.parametrize("judged", [0, 1])
@pytest.mark.parametrize("mended", [0, 1])
def test_a_verdict_never_moves_to_a_twin(desk, text, judged, mended):
    hyps = [text.format(50, 50), *CALM]
    desk.write([text.format(15, 15), *CALM], a=hyps).review().judge(0, 0, "minor", finding=judged)
    desk.write([text.format(*[(50, 15), (15, 50)][mended]), *CALM], a=hyps)
    assert desk.verdicts() == [None if judged == mended else "minor"]
    assert len(desk.export("--orphaned")) == (judged == mended)


def test_cutting_out_a_judged_sentence_gives_its_twin_nothing(desk):
    def sides(*drugs):
        texts = ("Now then. " + " ".join(f"Take {n} mg of {d}." for d in drugs) for n in (15, 50))
        refs, hyps = ([text, *CALM] for text in texts)
        return desk.write(refs, a=hyps)

    sides("codeine", "morphine").review().judge(0, 0, "no_impact", finding=0)
    assert sides("morphine").verdicts() == [None]


@given(st.lists(st.sampled_from("abc"), min_size=1, max_size=30), st.data())
def test_a_mended_word_is_never_found_elsewhere(items, data):
    at = data.draw(st.integers(0, len(items) - 1))
    old = PlainWords(" ".join(items))
    new = PlainWords(" ".join([*items[:at], "z", *items[at + 1 :]]))

    assert old.occurrences(1, digest(items[at])).find(old.context(at, at + 1)) == at
    assert new.occurrences(1, digest(items[at])).find(old.context(at, at + 1)) is None


def test_one_verdict_settles_an_error_for_every_system_that_made_it(desk):
    refs = [DOSES.format(15, 15)]
    desk.write(refs, a=[DOSES.format(50, 15)]).review().judge(0, 0, "significant", finding=0)
    same = DOSES.format(50, 15).replace("rest", "test").replace(" mg", "mg").lower()
    desk.write(refs, b=[same], c=[DOSES.format(15, 50)], d=[DOSES.format(60, 15)])
    assert desk.verdicts("--where", "kind:number") == ["significant", None, None]


def test_with_one_recording_a_vendors_verdict_stays_its_own(desk):
    desk.write([DOSES.format(15, 15)], a=[DOSES.format(16, 15)]).review().judge(0, 0, "no_impact")
    (row,) = desk.write([DOSES.format(15, 15)], b=[DOSES.format(150, 15)]).export("--all")
    assert row["review"] == {"flagged": False, "verdict": None, "note": "", "stale": False}
    assert "1 on systems that are not open" in desk.said


def test_a_long_recording_edited_elsewhere_meets_a_new_vendor(desk):
    words = random.Random(0).choices(" ".join(CALM).lower().split(), k=400)
    text = " ".join([*words[:200], DOSES, *words[200:]])
    desk.write([text.format(15, 15)], a=[text.format(15, 50)])
    desk.review().judge(0, 0, "significant", finding=0)
    text = f"Hello there. {text} Goodbye."
    assert desk.write([text.format(15, 15)], b=[text.format(50, 50)]).verdicts() == [
        None,
        "significant",
    ]


@pytest.mark.parametrize("shared", ["No.", "Ring the surgery tomorrow if you have no appetite."])
@pytest.mark.parametrize("size", [1, 3])
def test_nothing_crosses_to_another_corpus(desk, other_desk, shared, size):
    heard = "" if shared == "No." else shared.replace("surgery", "clinic")
    first, *rest = CALM[:size]
    review = desk.write([first, shared, *rest], a=[first, heard, *rest]).review()
    review.annotate(0, 1, "Mrs Jones")
    review.judge(0, 1, "minor")
    review.accept(("surgery", "clinic"), 0, 1, review.standing.evaluation)
    first, *rest = ["Do you smoke?", "Any pets at home?", "The surgery is shut."][:size]
    other_desk.write([first, shared, *rest], a=[first, heard, *rest])
    assert other_desk.export("--where", "is:marked") == other_desk.export("--orphaned") == []
    assert (other_desk.review().rules, desk.review().rules) == ((), (("surgery", "clinic"),))


@pytest.mark.parametrize(
    "order",
    [
        [6, 0, 1, 2, 3, 4, 5],
        [4, 5, 2, 3, 0, 1],
        [0, 1, 6, 6, 2, 3, 4, 5],
        [2, 3, 4, 5],
        [0, 2, 3, 4, 5],
    ],
)
def test_marks_follow_plain_lines_that_move(desk, order):
    refs = ["Any bleeding?", "No.", "Any fever?", "No.", "It is my left knee.", "Thanks.", "Hello."]
    hyps = [text.replace("No", "Yes").replace("left", "right") for text in refs]
    review = desk.write(refs[:6], a=hyps[:6]).review()
    for row in (1, 3, 4):
        review.annotate(0, row, str(row))
        review.judge(0, row, "minor", finding=0)
    desk.write([refs[at] for at in order], a=[hyps[at] for at in order])
    notes = [row["review"]["note"] for row in desk.export("--all")]
    assert notes == [str(at) if at in (1, 3, 4) else "" for at in order]
    assert set(desk.verdicts()) == {"minor"}
    assert len(desk.export("--orphaned")) == 2 * (1 not in order)


def test_a_row_that_moves_and_is_edited_keeps_its_flag(desk):
    desk.write([*CALM, "It is my left knee."], a=[*CALM, "It is my knee."]).review().flag(0, [3])
    desk.write(["Hi.", *CALM, "It's the left knee."], a=["Hi.", *CALM, "It is my knee."])
    assert [(row["id"], row["review"]["stale"]) for row in desk.export()] == [("5", True)]


def test_a_few_rows_of_a_large_corpus_keep_their_marks(write_jsonl):

    text = "Patient number {} was seen in the clinic this morning."
    rows = [{"id": f"u{n}", "ref": text.format(n), "hyp": text.format(n)} for n in range(2000)]
    Review(read_corpus([write_jsonl("all.jsonl", rows)])).flag(0, [700])
    assert list(Review(read_corpus([write_jsonl("few.jsonl", rows[699:702])])).marks[0]) == [1]


@pytest.mark.parametrize(
    ("before", "after", "verdicts"),
    [
        ([("15 mg", "fifty milligrams")], [("15", "fifty")], ["minor"]),
        ([("15", "fifty"), ("15 mg of", "fifty milligrams")], [("15", "fifty")], ["minor"]),
        ([("15", "fifty")], [("Take 15 mg", "Take fifty milligrams")], ["minor"]),
        ([("15", "fifty")], [("15 mg of codeine", "fifty milligrams of cocaine")], [None]),
        (
            [("15", "fifty"), ("codeine", "cocaine")],
            [("15 mg of codeine", "fifty milligrams of cocaine")],
            ["minor"],
        ),
        (
            [("15 mg of codeine", "fifty milligrams of cocaine")],
            [("15", "fifty"), ("codeine", "cocaine")],
            ["minor", "minor"],
        ),
    ],
)
def test_a_verdict_holds_when_detectors_draw_a_finding_otherwise(
    desk, monkeypatch, before, after, verdicts
):

    ref, hyp = "Take 15 mg of codeine now.", "Take fifty milligrams of cocaine now."
    corpus = read_corpus(list(map(str, desk.write([ref], a=[hyp]).files)))
    pair = evaluate(corpus).pair(0, 0)

    def detecting(kind, words):
        findings = [
            pair.findings[0]._replace(
                kind=kind,
                ref_span=(ref.find(said), ref.find(said) + len(said)),
                hyp_span=(hyp.find(heard), hyp.find(heard) + len(heard)),
            )
            for said, heard in words
        ]
        monkeypatch.setattr(Evaluation, "pair", lambda *_: replace(pair, findings=findings))
        return Review(corpus)

    review = detecting("number", before)
    for finding, verdict in zip(range(len(before)), ("minor", "no_impact"), strict=False):
        review.judge(0, 0, verdict, finding)
    mark = detecting("term", after).mark(0, 0)
    assert [mark.on(finding).verdict for finding in range(len(after))] == verdicts
