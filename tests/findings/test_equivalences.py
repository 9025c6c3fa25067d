"""What a reviewer may accept as equivalent, and that no equivalence hides a critical finding."""

import pytest
from cases import OWN_CASES, read_cases

from medwer_engine import Analyzer, Settings, analyze

ANALYZER = Analyzer(Settings())


def refusal(rule, ref=None, hyp=None):
    return ANALYZER.refuse_equivalence(rule, ANALYZER.pair(ref or rule[0], hyp or rule[1]))


def found(ref, hyp, *rules):
    pair = analyze(ref, hyp, settings=Settings(accepted=rules))
    return [(finding.severity, finding.ref) for finding in pair.findings]


@pytest.mark.parametrize(
    ("ref", "hyp", "cause"),
    [
        ("15", "fifty", "quantity"),
        ("mg", "mcg", "quantity"),
        ("days", "weeks", "quantity"),
        ("hrs", "days", "quantity"),
        ("weekly", "daily", "quantity"),
        ("can", "can't", "negation"),
        ("no", "know", "negation"),
        ("yes", "", "yes or no"),
        ("Clenil", "Tylenol", "drugs"),
        ("left", "right", "sides"),
        ("morning", "night", "times of day"),
        ("hypertension", "hypotension", "opposites"),
        ("stop", "start", "opposites"),
        ("before", "after", "opposites"),
        ("am", "pm", "opposites"),
        ("IV", "IM", "critical"),
        ("knee", "hip", "critical"),
    ],
)
def test_refused_equivalences(ref, hyp, cause):
    assert cause in refusal((ref, hyp))


@pytest.mark.parametrize(
    "rule",
    [("Nurofen", "ibuprofen"), ("tummy", "stomach"), ("Clenil", "clennel"), ("nope", "no")],
)
def test_allowed_equivalences(rule):
    assert refusal(rule) is None


def test_nothing_is_accepted_in_a_language_that_is_not_checked():
    assert "not checked" in refusal(("വേദന", "വേതന"))


@pytest.mark.parametrize(
    ("ref", "hyp"),
    [
        ("take Zorblex 20 mg daily", "take zorblax 20 mg daily"),
        ("allergic to Zorblex", "allergic to sore blacks"),
        ("it's called Dioralyte and it helps", "it's called dire light. So and it helps"),
    ],
)
def test_a_rule_made_of_a_lesser_findings_words_removes_it(ref, hyp):
    finding = analyze(ref, hyp).findings[0]
    assert finding.severity != "critical"
    assert (finding.severity, finding.ref) not in found(ref, hyp, (finding.ref, finding.hyp))


def test_a_stored_rule_holds_only_where_it_hides_nothing_critical():
    rules = ("stop", "start"), ("surgery", "clinic")
    assert found("stop the warfarin", "start the warfarin", *rules) == [("critical", "stop")]
    settings = Settings(accepted=rules)
    assert (
        analyze("the bus will stop", "the bus will start", settings=settings).semantic.errors == 0
    )
    both = analyze(
        "Ring the surgery. Stop the warfarin.",
        "Ring the clinic. Start the warfarin.",
        None,
        settings,
    )
    assert both.semantic.errors == 1


def test_no_rule_made_of_a_critical_findings_words_removes_it():
    cases = [case for path in sorted(OWN_CASES.glob("*/*.jsonl")) for case in read_cases(path)]
    pairs = [analyze(case["ref"], case["hyp"]) for case in cases if "severity" in case]
    critical = [
        (pair, finding)
        for pair in pairs
        for finding in pair.findings
        if finding.severity == "critical"
    ]
    rules = tuple(
        (finding.ref, finding.hyp) for _, finding in critical if finding.ref and finding.hyp
    )[::9]
    assert len(rules) > 30
    for pair, finding in critical:
        assert ("critical", finding.ref) in found(pair.ref, pair.hyp, *rules)
