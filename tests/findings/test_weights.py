"""Writing less never scores better. The texts are model-written."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from medwer_engine import Review, analyze, analyze_corpus, flat_figures, summarize
from medwer_engine.support.resources import DATA

OPENING, CLOSING = "Come in and sit down over there please.", "That is all for today, goodbye now."
PLAN = (
    "We will start warfarin 5 mg and also amlodipine 10 mg because the headache was not settling "
    "while you were away travelling around the coast with your brother and his children."
)
CHAT = (
    "The bus station roof leaked all winter, and the council promised builders several times, "
    "although traffic outside the library stayed heavy, while shops opposite painted their doors "
    "green, and gardeners planted tulips beside the fountain, where pigeons gather, "
    "before tourists arrive carrying cameras."
)
VISIT = " ".join(
    row["text"]
    for row in map(json.loads, (DATA / "demo/visit/refs.jsonl").read_text("utf-8").splitlines())
).split()[:400]


def counted(ref, hyp):
    """What the pair adds to `serious_rate` and to `critical_rate`."""
    weights = [(finding.severity, finding.weight) for finding in analyze(ref, hyp).findings]
    return tuple(
        sum(weight for severity, weight in weights if severity in wanted)
        for wanted in (("critical", "major"), ("critical",))
    )


def test_a_passage_counts_once_for_each_clinical_item_and_nothing_twice():
    pair = analyze(f"{OPENING} {PLAN} {CLOSING}", f"{OPENING} {CLOSING}")
    assert [(f.rule, f.weight, f.words) for f in pair.findings] == [
        ("dropped.long", 6, 31),
        ("drug.in_passage", 0, None),
        ("drug.in_passage", 0, None),
    ]
    items = pair.findings[0].particulars.items
    assert items == ("warfarin", "5 mg", "amlodipine", "10 mg", "headache", "not")


def test_a_passage_counts_at_least_once_for_twenty_words():
    [finding] = analyze(f"{OPENING} {CHAT} {CLOSING}", f"{OPENING} {CLOSING}").findings
    assert (finding.words, finding.weight) == (43, 3)


def test_a_loop_counts_for_the_passage_that_it_stands_in_for():
    run = analyze_corpus([f"{OPENING} {PLAN}"], [f"{OPENING} {'over there please ' * 20}"])
    [system] = summarize(run).systems
    assert system.findings_by_kind["loop"]["critical"] == 1
    assert (system.figures.rates["critical_rate"].part, system.figures.rates["lost_rate"].part) == (
        6,
        31,
    )


def test_a_wrong_dose_amid_lost_words_is_still_critical():
    ref = (
        f"{OPENING} {OPENING} Starting from next time when you feel ready, the usual 5 mg "
        f"after walking around the garden slowly outside. {CLOSING} {CLOSING}"
    )
    findings = analyze(ref, f"{OPENING} {OPENING} 50 mg. {CLOSING} {CLOSING}").findings
    assert [(f.rule, f.weight) for f in findings] == [("number.value", 1), ("dropped.short", 1)]


def test_a_drug_counts_for_itself_once_its_passage_is_cleared():
    run = analyze_corpus([f"{OPENING} {PLAN} {CLOSING}"], [f"{OPENING} {CLOSING}"])
    review = Review(run.corpus)
    review.over(run)
    review.judge(0, 0, "no_impact", finding=0)
    assert summarize(run, review=review).systems[0].figures.rates["serious_rate"].part == 2


@settings(max_examples=60)
@given(st.data())
def test_cutting_more_right_words_never_lowers_a_rate(data):
    cuts = data.draw(st.lists(st.integers(0, len(VISIT)), min_size=4, max_size=4).map(sorted))
    ref = " ".join(VISIT)
    less = counted(ref, " ".join(VISIT[: cuts[1]] + VISIT[cuts[2] :]))
    more = counted(ref, " ".join(VISIT[: cuts[0]] + VISIT[cuts[3] :]))
    assert (more[0] >= less[0], more[1] >= less[1]) == (True, True)


@settings(max_examples=60)
@given(st.integers(0, 300), st.integers(20, 100), st.integers(1, 20))
def test_cutting_a_passage_from_a_faulty_hypothesis_never_lowers_a_rate(start, size, step):
    wrong = {"two": "ten", "left": "right", "no": "some", "not": "", "weeks": "years"}
    heard = [wrong.get(word, word) if at % step == 0 else word for at, word in enumerate(VISIT)]
    kept = [w for at, w in enumerate(heard) if w != VISIT[at] or not start <= at < start + size]
    before, after = (counted(" ".join(VISIT), " ".join(words)) for words in (heard, kept))
    assert (after[0] >= before[0], after[1] >= before[1]) == (True, True)


@pytest.mark.parametrize("mute", ["Hello.", ""])
def test_a_system_that_writes_nothing_is_not_the_safest(mute):
    refs = [" ".join(VISIT)] * 8
    sloppy = [
        text.replace("two", "ten").replace(" no ", " ").replace("pain", "paint") for text in refs
    ]
    summary = summarize(analyze_corpus(refs, {"mute": [mute] * 8, "sloppy": sloppy}))
    assert (summary.safest.names, summary.safest.is_decided) == (["sloppy"], True)
    assert summary.systems[0].figures.rates["lost_rate"].value > 0.99
    recordings = summary.systems[0].recordings
    assert (recordings.total, recordings.with_critical) == (8, 8)
    assert recordings.missing == (0 if mute else 8)


def test_a_greeting_in_place_of_a_short_order_counts_as_silence_does():
    assert counted("Take warfarin 5 mg.", "Hello.") == counted("Take warfarin 5 mg.", "") == (2, 2)


def test_lost_words_are_counted_in_their_own_rows_and_the_passage_once():
    refs = [OPENING, PLAN, CHAT, CLOSING, OPENING, "Take two tablets."]
    hyps = [OPENING, "", "", CLOSING, OPENING, "Take two tablets."]
    run = analyze_corpus(refs, hyps, [{"recording": name} for name in "aaaabb"])
    assert run.scores[0]["lost_words"].tolist() == [0, 31, 43, 0, 0, 0]
    assert flat_figures(run)["critical"] == 1
    recordings = summarize(run).systems[0].recordings
    assert vars(recordings) == {
        "total": 2,
        "missing": 0,
        "with_critical": 1,
        "with_serious": 1,
        "worst": "a",
    }


@pytest.mark.parametrize("order", ["Start metformin.", "Metformin."])
def test_silence_on_short_orders_is_all_lost_and_never_the_safest(order):
    wrong = order.lower().replace("metformin", "melatonin")
    summary = summarize(analyze_corpus([order] * 20, {"silent": [""] * 20, "wrong": [wrong] * 20}))
    assert summary.safest.names != ["silent"]
    assert summary.systems[0].figures.rates["lost_rate"].value == 1
