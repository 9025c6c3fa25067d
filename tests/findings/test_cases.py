"""The model-written, model-labelled pairs in cases/, and the shared evaluation data."""

import pytest
from cases import OWN_CASES, auc, meets, read_cases, real_error_severity

from medwer_engine import analyze, evaluate, flat_findings, read_corpus
from medwer_engine.findings import FINDING_RULES
from medwer_engine.tokens.kinds import FREE

FILES = sorted(OWN_CASES.glob("*/*.jsonl"))
ROWS = OWN_CASES / "rows.jsonl"
"""Cases that need speakers or fields, or have no wrong word. Each has its rule as its id."""


def failures(cases, fields=None):
    return [case for case in cases if not meets(case, analyze(case["ref"], case["hyp"], fields))]


@pytest.mark.parametrize("path", FILES, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_own_cases(path):
    cases = read_cases(path)
    assert {case.get("kind", case["expect"]) for case in cases} == {path.stem}
    assert all({"severity", "rule"} <= case.keys() for case in cases if case["expect"] == "finding")
    assert failures(cases, {"language": path.parent.name}) == []


def test_cases_that_are_whole_rows():
    found = flat_findings(evaluate(read_corpus(ROWS)))
    assert [(row["id"], row["rule"]) for row in found] == [
        (case["id"], case["id"]) for case in read_cases(ROWS)
    ]


def test_every_rule_has_a_case():
    pinned = {case["rule"] for path in FILES for case in read_cases(path) if "rule" in case}
    assert pinned | {case["id"] for case in read_cases(ROWS)} == FINDING_RULES.keys()


def test_meaning_cases():
    assert failures(read_cases(OWN_CASES.parents[1] / "cases" / "meaning.jsonl")) == []


def test_indian_cases():
    for case in read_cases(OWN_CASES.parents[1] / "cases" / "indian.jsonl"):
        assert failures([case], {"language": case["language"]}) == []


def test_everyday_cases():
    """They stand for open classes, so an unrated finding meets one that no rule raises."""
    for case in failures(read_cases(OWN_CASES.parents[1] / "cases" / "everyday.jsonl")):
        findings = analyze(case["ref"], case["hyp"]).findings
        assert (case["expect"], findings[0].severity) == ("finding", "unrated"), case


def test_every_error_in_a_word_with_content_has_a_finding(shared):
    refs, hyps = texts(shared, "refs"), texts(shared, "parakeet")
    for name in sorted(refs)[::5]:
        pair = analyze(refs[name], hyps[name])
        ref, function = pair.semantic.ref, pair.semantic.ref.language.cues["function"]
        for step in pair.semantic.steps:
            for at in range(step.ref_start, step.ref_stop) if step.errors else ():
                if ref.stems[at] not in function and ref.kinds[at] not in FREE:
                    start, end = ref.spans[at]
                    assert any(f.ref_span[0] < end and start < f.ref_span[1] for f in pair.findings)


def texts(shared, system):
    path = shared / "corpora" / "primock57" / "consultations" / f"{system}.jsonl"
    return {row["id"]: row["text"] for row in read_cases(path)}


def test_real_errors_are_found(shared):
    refs = texts(shared, "refs")
    for case in read_cases(shared / "cases" / "real-errors.jsonl"):
        findings = analyze(refs[case["id"]], texts(shared, case["system"])[case["id"]]).findings
        is_grave = case["kind"] in ("dropped", "loop") or {"ref", "hyp"} <= case.keys()
        allowed = {"critical"} if is_grave else {"critical", "major"}
        assert real_error_severity(case, findings) in allowed, case


def test_critical_findings_do_not_flood(shared):
    refs, hyps = texts(shared, "refs"), texts(shared, "deepgram")
    severities = [f.severity for name in refs for f in analyze(refs[name], hyps[name]).findings]
    assert 0 < severities.count("critical") <= 2 * len(refs)


def test_risk_ranks_significant_errors_first(shared):
    cases = read_cases(shared / "cases" / "clinical-impact.jsonl")
    assert auc([(analyze(c["ref"], c["hyp"]).risk, c["label"] == 2) for c in cases]) >= 0.85
