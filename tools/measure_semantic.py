"""Print the semantic reading's accuracy: measure_semantic.py SHARED_FOLDER [--verbose]."""

import argparse
from pathlib import Path

from cases import aligned, read_cases

from medwer_engine.semantic import score_keywords
from medwer_engine.support.spans import KeywordSpan

OWN_CASES = Path(__file__).resolve().parents[1] / "tests/semantic/pairs.txt"


def errors_both_ways(a, b):
    return aligned(a, b).errors, aligned(b, a).errors


def report(label, pairs, same, verbose):
    """A pair passes only if it passes both ways round."""
    failed = [
        pair
        for pair in pairs
        if (any(errors_both_ways(*pair)) if same else not all(errors_both_ways(*pair)))
    ]
    passed = len(pairs) - len(failed)
    outcome = "accepted" if same else "kept apart"
    print(f"{label}: {passed}/{len(pairs)} {outcome} ({passed / len(pairs):.1%})")
    if verbose:
        for a, b in failed:
            print(f"    {a} | {b}")


def measure_meaning(shared, verbose):
    rows = read_cases(shared / "cases/meaning.jsonl")
    for kinds in (["same"], ["differs", "finding"]):
        pairs = [(row["ref"], row["hyp"]) for row in rows if row["expect"] in kinds]
        report(f"meaning.jsonl, {' and '.join(kinds)}", pairs, kinds == ["same"], verbose)


def measure_own_pairs(verbose):
    lines = OWN_CASES.read_text(encoding="utf-8").splitlines()
    for label, sign in (("same", " == "), ("differs", " != ")):
        pairs = [line.split(sign) for line in lines if sign in line and line[0] != "#"]
        report(f"{OWN_CASES.name}, {label}", pairs, label == "same", verbose)


def measure_numbers(shared, verbose):
    rows = read_cases(shared / "cases/numbers.jsonl")
    for language in sorted({row["language"] for row in rows}):
        pairs = [(row["written"], row["spoken"]) for row in rows if row["language"] == language]
        report(f"numbers.jsonl, {language}", pairs, True, verbose)
        changed = [(f"{digit}{a}", b) for a, b in pairs for digit in range(10)]
        report(f"numbers.jsonl, {language}, a digit put first", changed, False, verbose)


def measure_worked_example():
    ref = "स्टारक्लेव 625mg 10 टैबलेट्स की स्ट्रिप"
    alignment = aligned(ref, "स्टारक्लाव छह सौ पच्चीस एमजी टेन टैबलेट्स की स्ट्रिप")
    spans = [
        KeywordSpan(ref.index(keyword), ref.index(keyword) + len(keyword), "keyword")
        for keyword in ("स्टारक्लेव 625mg", "10 टैबलेट्स")
    ]
    counts = score_keywords(alignment, spans, ())
    print(
        f"worked example: semWER {alignment.errors}/{alignment.ref_words}, "
        f"kwWER {counts.errors}/{counts.keywords}"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path, help="the folder that holds cases/")
    parser.add_argument("--verbose", action="store_true", help="list the pairs that fail")
    args = parser.parse_args()
    measure_meaning(args.shared, args.verbose)
    measure_numbers(args.shared, args.verbose)
    measure_worked_example()
    measure_own_pairs(args.verbose)


if __name__ == "__main__":
    main()
