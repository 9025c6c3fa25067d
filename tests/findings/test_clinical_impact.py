"""What the detectors add on errors that clinicians labelled. Risk ranks them well without any."""

from cases import auc, read_cases
from measure_findings import has_serious_finding, risks

from medwer_engine import analyze


def test_findings_alone_tell_significant_errors_from_harmless_ones(shared):
    cases = read_cases(shared / "cases" / "clinical-impact.jsonl")
    pairs = [(analyze(case["ref"], case["hyp"]), case["label"]) for case in cases]

    def share_raised(wanted):
        raised = [has_serious_finding(pair) for pair, label in pairs if label == wanted]
        return sum(raised) / len(raised)

    assert share_raised(2) >= 0.75
    assert share_raised(0) <= 0.15
    assert auc([(risks(pair)["findings alone"], label == 2) for pair, label in pairs]) >= 0.8


def test_the_baseline_leaves_out_the_findings_and_nothing_else():
    scores = risks(analyze("Start metformin.", "Start melatonin."))
    assert (scores["findings alone"], scores["lost and added words alone"]) == (10, 2.5)
