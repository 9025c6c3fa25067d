"""The model-written, model-labelled pairs in cases/, and the shared evaluation data."""

import json
from pathlib import Path

import pytest


def read(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def meets(case, findings):
    serious = {finding.kind for finding in findings if finding.severity != "minor"}
    if case["expect"] == "finding":
        return case["kind"] in serious
    return {"quiet": not serious, "same": not findings, "differs": True}[case["expect"]]


def failures(path, judge):
    return [
        case for case in read(path) if not meets(case, judge(case["ref"], case["hyp"]).findings)
    ]


@pytest.mark.parametrize("name", ["first", "second", "third", "fourth", "further"])
def test_own_cases(name, judge):
    assert failures(Path(__file__).parent / "cases" / f"{name}.jsonl", judge) == []


def test_meaning_cases(shared, judge):
    assert failures(shared / "cases" / "meaning.jsonl", judge) == []


def texts(shared, system):
    path = shared / "corpora" / "primock57" / "consultations" / f"{system}.jsonl"
    return {row["id"]: row["text"] for row in read(path)}


def test_real_errors_are_found(shared, judge):
    refs = texts(shared, "refs")
    for case in read(shared / "cases" / "real-errors.jsonl"):
        findings = judge(refs[case["id"]], texts(shared, case["system"])[case["id"]]).findings
        severities = {
            finding.severity
            for finding in findings
            if finding.kind == case["kind"]
            and case.get("ref", "") in finding.ref.lower()
            and case.get("hyp", "") in finding.hyp.lower()
        }
        is_grave = case["kind"] in ("dropped", "loop") or {"ref", "hyp"} <= case.keys()
        assert severities & ({"critical"} if is_grave else {"critical", "major"}), case


def test_critical_findings_do_not_flood(shared, judge):
    refs, hyps = texts(shared, "refs"), texts(shared, "deepgram")
    severities = [f.severity for name in refs for f in judge(refs[name], hyps[name]).findings]
    assert 0 < severities.count("critical") <= 2 * len(refs)


def test_risk_ranks_significant_errors_first(shared, judge):
    cases = read(shared / "cases" / "clinical-impact.jsonl")
    high = [judge(case["ref"], case["hyp"]).risk for case in cases if case["label"] == 2]
    low = [judge(case["ref"], case["hyp"]).risk for case in cases if case["label"] != 2]
    wins = sum((a > b) + (a == b) / 2 for a in high for b in low)
    assert wins / (len(high) * len(low)) >= 0.85
