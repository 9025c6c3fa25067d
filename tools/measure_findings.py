#!/usr/bin/env python3
"""Measure the findings and the risk on the evaluation data: measure_findings.py FOLDER.

FOLDER holds cases/ and corpora/primock57/. With --sample N, it prints N findings drawn from the
consultations instead, each in its context, to be read.
"""

import argparse
import random
from collections import Counter
from functools import cache
from operator import lt
from pathlib import Path

import numpy as np
from cases import OWN_CASES, auc, meets, read_cases, real_error_severity

from medwer_engine import PairAnalysis, analyze
from medwer_engine.findings import KINDS, SEVERITIES, Finding
from medwer_engine.findings.driver import risk_parts

RESAMPLES = 2_000
CUTS = (1, 4), (5, 19), (20, 60), (61, 400)
SAMPLED_SYSTEMS = ["deepgram", "gpt-4o", "whisper-large-v3"]


@cache
def corpus(folder: Path, system: str) -> dict[str, tuple[str, str, list[Finding]]]:
    """By id, a system's reference, hypothesis and findings."""
    refs = {row["id"]: row["text"] for row in read_cases(folder / "refs.jsonl")}
    pairs = [
        (row["id"], refs[row["id"]], row["text"]) for row in read_cases(folder / f"{system}.jsonl")
    ]
    return {name: (ref, hyp, analyze(ref, hyp).findings) for name, ref, hyp in pairs}


def print_pairs(name: str, cases: list[dict[str, str]]) -> None:
    """How many labelled pairs are met, and each that is not."""
    print(name)
    for expect in ("finding", "quiet", "same", "differs"):
        own = [case for case in cases if case["expect"] == expect]
        failed = [
            case
            for case in own
            if not meets(
                case, analyze(case["ref"], case["hyp"], {"language": case.get("language")})
            )
        ]
        print(f"  {expect:8}{len(own) - len(failed):4} of {len(own)}")
        for case in failed:
            print(f"    failed {case.get('kind', '')}: {case['ref']!r} -> {case['hyp']!r}")


def print_real_errors(path: Path, consultations: Path) -> None:
    """The severity at which each known error of a real system is found."""
    print(path.name)
    for case in read_cases(path):
        words = f"{case.get('ref', '')} -> {case.get('hyp', '')}".strip(" ->")
        findings = corpus(consultations, case["system"])[case["id"]][2]
        severity = real_error_severity(case, findings) or "NOT FOUND"
        print(f"  {severity:10}{case['kind']:10}{case['system']:12}{case['id']:21}{words}")


def print_rates(folder: Path) -> None:
    """Each system's findings a pair, and its counts by kind."""
    print(f"{folder.name}: findings a pair, then critical/major counts by kind")
    for path in sorted(folder.glob("*.jsonl")):
        if path.stem != "refs":
            pairs = corpus(folder, path.stem).values()
            findings = [finding for *_, own in pairs for finding in own]
            totals = Counter(finding.severity for finding in findings)
            counts = Counter((finding.kind, finding.severity) for finding in findings)
            rates = "  ".join(f"{name} {totals[name] / len(pairs):.3f}" for name in SEVERITIES)
            kinds = " ".join(f"{k} {counts[k, 'critical']}/{counts[k, 'major']}" for k in KINDS)
            print(f"  {path.stem:18}{rates}\n      {kinds}")


def risks(pair: PairAnalysis) -> dict[str, float]:
    """The risk, its two parts, and the plainest rival."""
    words = round(sum(risk_parts(pair.semantic, []).values()), 1)
    return {
        "risk": pair.risk,
        "lost and added words alone": words,
        "findings alone": round(pair.risk - words, 1),
        "count of semantic errors": pair.semantic.errors,
    }


def has_serious_finding(pair: PairAnalysis) -> bool:
    """Whether a pair has a critical or major finding."""
    return any(finding.is_serious for finding in pair.findings)


def print_clinical_impact(path: Path) -> None:
    """How well each score ranks the errors that clinicians called significant."""
    cases = [(analyze(case["ref"], case["hyp"]), case["label"]) for case in read_cases(path)]
    scored = [(risks(pair), label == 2) for pair, label in cases]
    draw = random.Random(0)
    # Every score meets the same resamples, so that their differences are paired.
    samples = [scored, *(draw.choices(scored, k=len(scored)) for _ in range(RESAMPLES))]
    aucs = {
        name: np.array([auc([(own[name], is_2) for own, is_2 in sample]) for sample in samples])
        for name in scored[0][0]
    }
    aucs["risk minus words alone"] = aucs["risk"] - aucs["lost and added words alone"]
    print(f"{path.name}: AUC of label 2 against the rest, {len(cases)} pairs, 95% bootstrap")
    for name, values in aucs.items():
        low, high = np.quantile(values[1:], [0.025, 0.975])
        print(f"  {name:28}{values[0]:.3f} ({low:.3f} to {high:.3f})")
    for wanted in (2, 1, 0):
        raised = [has_serious_finding(pair) for pair, label in cases if label == wanted]
        print(f"  label {wanted}: {sum(raised)} of {len(raised)} have a critical or major finding")


def weights(pair: PairAnalysis) -> tuple[int, int]:
    """What a pair adds to `serious_rate` and to `critical_rate`."""
    serious = [finding for finding in pair.findings if finding.is_serious]
    return sum(f.weight for f in serious), sum(
        f.weight for f in serious if f.severity == "critical"
    )


def print_cuts(folder: Path) -> None:
    """Cuts a run of right words from each real hypothesis, and counts the rates that fall."""
    draw, tried, fell = random.Random(0), 0, 0
    for system in [*SAMPLED_SYSTEMS, "medasr"]:
        for ref, hyp, _ in corpus(folder, system).values():
            pair = analyze(ref, hyp)
            equal = (step for step in pair.semantic.steps if step.kind == "equal")
            right = [at for step in equal for at in range(step.hyp_start, step.hyp_stop)]
            for least, most in CUTS:
                size, cut = draw.randint(least, most), hyp
                first = draw.randrange(max(1, len(right) - size))
                for start, end in (
                    pair.semantic.hyp.spans[at] for at in right[first:][:size][::-1]
                ):
                    cut = cut[:start] + cut[end:]
                tried += 1
                fell += any(map(lt, weights(analyze(ref, cut)), weights(pair)))
    print(f"Cuts of 1 to {CUTS[-1][1]} right words that lower a rate: {fell} of {tried}")


def print_sample(folder: Path, size: int, seed: int, severity: str) -> None:
    """Findings of one severity, drawn at random, each in its context."""
    pool = [
        (system, name, ref, hyp, finding)
        for system in SAMPLED_SYSTEMS
        for name, (ref, hyp, findings) in corpus(folder, system).items()
        for finding in findings
        if finding.severity == severity
    ]
    sample = random.Random(seed).sample(pool, min(size, len(pool)))
    for number, (system, name, ref, hyp, finding) in enumerate(sample, 1):
        print(f"{number}. {system} {name} {finding.kind}: {finding.why}")
        for text, (start, end) in ((ref, finding.ref_span), (hyp, finding.hyp_span)):
            shown = text[start:end] if end - start < 200 else text[start : start + 200] + "…"
            print(f"    {text[max(0, start - 60) : start]}⟦{shown}⟧{text[end : end + 50]}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--sample", type=int, metavar="N")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--severity", choices=SEVERITIES, default="critical")
    arguments = parser.parse_args()
    cases, primock = arguments.folder / "cases", arguments.folder / "corpora" / "primock57"
    if arguments.sample:
        print_sample(
            primock / "consultations", arguments.sample, arguments.seed, arguments.severity
        )
        return
    for name in ("meaning.jsonl", "clinical.jsonl", "everyday.jsonl"):
        print_pairs(name, read_cases(cases / name))
    paths = OWN_CASES.glob("*/*.jsonl")
    own = [case | {"language": path.parent.name} for path in paths for case in read_cases(path)]
    print_pairs("own cases", own)
    print_real_errors(cases / "real-errors.jsonl", primock / "consultations")
    print_clinical_impact(cases / "clinical-impact.jsonl")
    print_cuts(primock / "consultations")
    print_rates(primock / "consultations")
    print_rates(primock / "utterances")


if __name__ == "__main__":
    main()
