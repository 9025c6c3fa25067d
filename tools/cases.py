"""Labelled pairs, and what it takes to meet one. The tests and the measuring tools share this."""

import json
from pathlib import Path

from medwer_engine.evaluation.analysis import analyzer_for
from medwer_engine.language.language import language_for
from medwer_engine.settings import Settings

OWN_CASES = Path(__file__).resolve().parents[1] / "tests" / "findings" / "cases"


def read_cases(path):
    """The rows of a JSONL file."""
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def meets(case, pair):
    """Whether a pair's analysis is what the case expects.

    same      no semantic error and no finding
    differs   a semantic error
    quiet     no critical or major finding
    finding   an error, and a critical or major finding, of the `kind` if one is stated; the
              gravest of those has the `severity`, if one is stated

    If a `rule` is stated, it raised one of the findings.
    """
    if "rule" in case and case["rule"] not in {finding.rule for finding in pair.findings}:
        return False
    serious = [finding for finding in pair.findings if finding.is_serious]
    if case["expect"] == "finding":
        found = [f.severity for f in serious if case.get("kind", f.kind) == f.kind]
        return bool(pair.semantic.errors and found) and case.get("severity", found[0]) == found[0]
    if case["expect"] == "same":
        return not pair.semantic.errors and not pair.findings
    return not serious if case["expect"] == "quiet" else pair.semantic.errors > 0


def real_error_severity(case, findings):
    """The gravest among the findings that hold the words of a case of real-errors.jsonl."""
    for finding in findings:
        ref, hyp = finding.ref.lower().replace("’", "'"), finding.hyp.lower()
        holds_words = case.get("ref", "") in ref and case.get("hyp", "") in hyp
        if finding.kind == case["kind"] and holds_words:
            return finding.severity
    return None


def auc(scored):
    """The chance that a positive outranks a negative, ties counting half."""
    positives = [score for score, positive in scored if positive]
    negatives = [score for score, positive in scored if not positive]
    wins = sum((p > n) + (p == n) / 2 for p in positives for n in negatives)
    return wins / (len(positives) * len(negatives))


def aligned(ref, hyp, code=None, **settings):
    """The semantic reading of a pair in the given language, or else in English or Hindi."""
    code = code or ("hi" if language_for("hi").has_native(ref + hyp) else "en")
    reader = analyzer_for(Settings(**settings)).pipelines[code]
    return reader.align(reader.prepare(ref), reader.prepare(hyp))
