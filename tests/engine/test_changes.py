import pytest

from medwer_engine import Review, analyze_corpus, evaluate, read_corpus, select, summarize
from medwer_engine.records import summary_record
from medwer_engine.stats import changes as tally
from medwer_engine.stats.changes import changes
from medwer_engine.stats.regressions import new_findings

TWO = "Take two tablets of paracetamol at night."
ADVICE = (
    "Right then. Please keep the leg raised on a pillow through the afternoon, walk gently around "
    "the garden, take two tablets after supper and ring the surgery about the dressing. Goodbye."
)
CUT = "Right then. Goodbye."


def rules(scored, before=0, after=1):
    events = scored.scores[after].findings
    return [events.label(n).rule for n in new_findings(scored, before, after).nonzero()[0]]


def both(ref, old, new):
    return analyze_corpus([ref], {"old": [old], "new": [new]})


@pytest.mark.parametrize(
    ("ref", "old", "new"),
    [
        (TWO, TWO.replace("two", "ten"), "take 10 tablets of paracetamol at night"),
        ("Take 5 mg now.", "Take fifty milligrams now.", "Take 50mg now."),
        (TWO, TWO.replace("paracetamol", "parrots eat a mole"), TWO.replace("paracetamol", "")),
        ("I cannot breathe.", "I can breathe.", "I kinda breathe."),
        ("I take it, um, at night.", "I take it aspirin at night.", "I take it at aspirin night."),
        (ADVICE, CUT, "Right then. Please keep the leg raised. Goodbye."),
        (
            ADVICE,
            "Right then. Please keep the leg. the dressing. Goodbye.",
            "Right then. Please keep the leg. dressing. Goodbye.",
        ),
    ],
)
def test_the_same_harm_is_not_new_however_it_is_written(ref, old, new):
    scored = both(ref, old, new)
    assert scored.scores[1].total("uncleared") > 0
    assert rules(scored) == []


@pytest.mark.parametrize(
    ("ref", "old", "new", "rule"),
    [
        (TWO, TWO, TWO.replace("two", "ten"), "number.value"),
        (TWO, TWO.replace("two", "three"), TWO.replace("two", "ten"), "number.value"),
        (TWO, TWO.replace("two", ""), TWO.replace("two", "ten"), "number.value"),
        (ADVICE, CUT, ADVICE.replace("two", "ten"), "number.value"),
        (ADVICE, "Right then. Please keep the leg raised. Goodbye.", CUT, "dropped.long"),
        ("Start metformin.", "Start met for men.", "Start melatonin.", "drug.swapped"),
        ("Start metformin.", "Start metoprolol.", "Start melatonin.", "drug.swapped"),
        ("Take 5 mg now.", "Take 5 g now.", "Take 5 ml now.", "unit.changed"),
        ("BP is 120/80.", "BP is 130/80.", "BP is 120/130.", "number.value"),
        (
            "I have pain, fever.",
            "I have no pain, fever.",
            "I have pain, no fever.",
            "negation.added",
        ),
        (
            f"{TWO} {TWO}",
            f"{TWO.replace('two', 'ten')} {TWO}",
            f"{TWO} {TWO.replace('two', 'ten')}",
            "number.value",
        ),
    ],
)
def test_another_harm_or_place_is_new(ref, old, new, rule):
    assert rules(both(ref, old, new)) == [rule]


def test_one_known_finding_answers_for_one():
    scored = both("Ice or rest.", "Ice, rash or rest.", "Ice, rash or rest, rash.")
    assert len(rules(scored)) == scored.scores[1].total("uncleared") - 1 > 0


def test_a_word_may_land_in_the_next_row_of_a_recording():
    refs = ["I started on metformin", "last week.", "I feel fine", "thank you."]
    old = ["I started on melatonin", "last week.", "I feel fine aspirin", "thank you."]
    new = ["I started on", "melatonin last week.", "I feel fine", "aspirin thank you."]
    joined = analyze_corpus(refs, {"old": old, "new": new}, [{"recording": "a"}] * 4)
    assert joined.scores[1].total("uncleared") == 2
    assert rules(joined) == rules(joined, 1, 0) == []
    assert len(rules(analyze_corpus(refs, {"old": old, "new": new}))) > 1


def test_each_system_may_choose_other_alternatives(tmp_path):
    texts = {
        "refs": "{ well as I was saying to you / @ } take two tablets",
        "old": "well as I was saying to you take ten tablets",
        "new": "take ten tablets",
    }
    for name, text in texts.items():
        (tmp_path / f"{name}.trn").write_text(f"{text} (a-1)\n")
    scored = evaluate(read_corpus([str(tmp_path / f"{name}.trn") for name in texts]))
    assert scored.scores[1].total("critical") == 1
    assert rules(scored) == rules(scored, 1, 0) == []


def test_a_cleared_finding_is_neither_new_nor_worse(tmp_path):
    scored = both(TWO, "Take two tablets of paracetamol in light.", TWO.replace("two", "ten"))
    review = Review(scored.corpus, tmp_path / "review.sqlite")
    review.judge(1, 0, "significant", finding=0)
    assert select(scored, "is:new", 1, review).mask.all()
    review.judge(1, 0, "reference_wrong", finding=0)
    assert not select(scored, "is:new or is:worse", 1, review).mask.any()
    assert summarize(scored, review=review).changes[0].new_findings == []


def test_findings_weigh_before_errors():
    scored = both(TWO, "Make two tablets off paracetamol at night then.", TWO.replace("two", "ten"))
    assert scored.scores[0].total("sem_errors") > scored.scores[1].total("sem_errors")
    assert select(scored, "is:worse", 1).mask.all()
    assert select(scored, "is:better", 0, baseline=1).mask.all()


def test_the_report_lists_them_and_says_where_it_stops(monkeypatch):
    refs = ["Start metformin.", "Start metformin.", *[TWO] * 6]
    old = ["Start melatonin.", *refs[1:]]
    new = [refs[0], "Start.", *[TWO.replace("two", "ten")] * 6]
    scored = analyze_corpus(refs, {"old": old, "new": new})
    (record,) = summary_record(summarize(scored))["changes"]
    assert [(one["id"], one["row"], one["hyp"]) for one in record["fixed_findings"]] == [
        ("1", 0, "melatonin")
    ]
    assert [one["row"] for one in record["new_findings"]] == [2, 3, 4, 5, 6, 7, 1]
    monkeypatch.setattr(tally, "_LISTED_IN_ALL", 1)
    short = changes(scored, 0, 1)
    assert (short.new_counts, short.most_listed) == ({"critical": 6, "major": 1}, 5)
    assert len(short.new_findings) == 5
    assert changes(scored, 0, 1, select(scored, "metformin").mask).new_counts["critical"] == 0
