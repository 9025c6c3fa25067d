"""Measure how well languages are told and checked, and what a word costs in each.

python tools/measure_languages.py ../shared [--misses]
"""

import argparse
import csv
import json
import random
import re
import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from cases import OWN_CASES, meets

from medwer_engine import Analyzer, Settings
from medwer_engine.evaluation.analysis import TextPair
from medwer_engine.language.langid import LANGUAGES, language_of, reading_language, row_language

ROOT = Path(__file__).resolve().parent.parent
SENTENCES = ROOT / "tests" / "language" / "sentences.tsv"

Pairs = list[tuple[str, str]]
Wanted = tuple[str | None, ...]


def records(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        if path.suffix == ".jsonl":
            return [json.loads(line) for line in file]
        if path.suffix == ".tsv":
            return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
        return list(csv.DictReader(file))


def folder_pairs(folder: Path) -> Pairs:
    refs = {row["id"]: row["text"] for row in records(folder / "refs.jsonl")}
    systems = [path for path in sorted(folder.glob("*.jsonl")) if path.stem != "refs"]
    return [(refs[row["id"]], row["text"]) for path in systems for row in records(path)]


def case_pairs(*paths: Path) -> Pairs:
    return [(row["ref"], row["hyp"]) for path in paths for row in records(path)]


def alone(texts: list[str]) -> Pairs:
    return [(text, text) for text in texts]


def wanted_for(code: str) -> Wanted:
    return (code if code in LANGUAGES else None,)


def covered_sets(shared: Path) -> Iterator[tuple[str, Pairs, Wanted]]:
    for name in ("utterances", "consultations"):
        yield f"PriMock57 {name}", folder_pairs(shared / "corpora/primock57" / name), ("en",)
    paths = sorted((shared / "corpora/aci-bench").glob("*.csv"))
    visits = [row["dialogue"] for path in paths for row in records(path)]
    yield "ACI-Bench visits", alone(visits), ("en",)
    yield "ACI-Bench turns", alone("\n".join(visits).splitlines()), ("en",)
    lines = (ROOT / "tests/semantic/pairs.txt").read_text(encoding="utf-8").splitlines()
    sides = [re.split(" [=!]= ", line) for line in lines if not line.startswith("#")]
    pairs = [(side[0], side[1]) for side in sides if len(side) == 2]
    yield "semantic pairs, both ways", pairs + [(hyp, ref) for ref, hyp in pairs], LANGUAGES
    for code in LANGUAGES:
        yield f"findings cases, {code}", case_pairs(*(OWN_CASES / code).glob("*.jsonl")), (code,)
    yield "meaning.jsonl", case_pairs(ROOT / "tests/cases/meaning.jsonl"), LANGUAGES
    yield "clinical.jsonl", case_pairs(shared / "cases/clinical.jsonl"), LANGUAGES
    for demo in ("english", "hindi"):
        yield f"demo, {demo}", folder_pairs(ROOT / "data/demo" / demo), LANGUAGES


def other_sets(shared: Path) -> Iterator[tuple[str, Pairs, Wanted]]:
    rows = records(shared / "cases/romanised.tsv")
    for column, code in (("devanagari", "hi"), ("latin", "hi-Latn")):
        texts = [row[column] for row in rows]
        yield f"romanised.tsv, {column}", alone(texts), wanted_for(code)
        for count in (8, 4):
            cut = [" ".join(text.split()[-count:]) for text in texts if len(text.split()) >= count]
            yield f"  last {count} words", alone(cut), wanted_for(code)
    groups: dict[tuple[str, Wanted], list[str]] = defaultdict(list)
    for row in records(SENTENCES):
        wanted = wanted_for(row["language"])
        length = "short" if len(row["text"].split()) <= 5 else "long"
        groups[f"sentences, {wanted[0] or 'others'}, {length}", wanted].append(row["text"])
    for (name, wanted), texts in sorted(groups.items(), key=lambda group: group[0][0]):
        yield name, alone(texts), wanted


def tables(ref: str, hyp: str, around: str | None) -> str | None:
    """The language whose tables read the pair."""
    return reading_language(row_language(ref, None, around), ref, hyp, None, around)


def report(name: str, pairs: Pairs, wanted: Wanted, around: str | None, misses: bool) -> None:
    wrong = [pair for pair in pairs if tables(*pair, around) not in wanted]
    started = time.process_time()
    for ref, hyp in pairs:
        tables(ref, hyp, around)
    each = (time.process_time() - started) / len(pairs)
    right = len(pairs) - len(wrong)
    print(f"{name:<34}{right:>6} of {len(pairs):>6} {right / len(pairs):8.2%} {each * 1e6:7.1f} µs")
    for ref, hyp in wrong[:30] if misses else ():
        print(f"    {ref[:90]} | {hyp[:40] if hyp != ref else ''}")


def report_cases(rows: list[dict[str, str]]) -> None:
    """Each language is analysed as a corpus of its own."""
    analyzer = Analyzer(Settings())
    for code in dict.fromkeys(row["language"] for row in rows):
        own = [row for row in rows if row["language"] == code]
        around = language_of(row["ref"] for row in own)
        pairs = analyzer.pairs([TextPair(row["ref"], row["hyp"], None, around) for row in own])
        print(
            f"languages.jsonl, {code:<17}{sum(map(meets, own, pairs)):>6} of {len(own):>6} are met"
        )


def with_errors(texts: list[str]) -> Pairs:
    """Each text against itself with one word in ten replaced by another of the set."""
    generator, words = random.Random(0), " ".join(texts).split()

    def heard(word: str) -> str:
        return generator.choice(words) if generator.random() < 0.1 else word

    return [(text, " ".join(map(heard, text.split()))) for text in texts]


def report_cost(name: str, code: str, texts: list[str]) -> None:
    """The first pass meets each word for the first time, and later ones find it remembered."""
    analyzer = Analyzer(Settings())
    pairs = [TextPair(*pair, None, code) for pair in with_errors(texts)]
    analyzer.pairs(pairs[:50])
    words, costs = sum(len(text.split()) for text in texts), []
    for _ in range(4):
        started = time.process_time()
        analyzer.pairs(pairs)
        costs.append((time.process_time() - started) / words * 1e6)
    print(f"{name:<34}{costs[0]:6.1f} µs a word at first, then {min(costs):.1f}")


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure how well languages are told.")
    parser.add_argument("shared", type=Path, help="the folder that holds cases/ and corpora/")
    parser.add_argument("--misses", action="store_true", help="list the first misses of each set")
    args = parser.parse_args()
    if not (args.shared / "cases" / "languages.jsonl").is_file():
        parser.error(f"{args.shared}: holds no cases/languages.jsonl")
    print("Each pair alone, with English around it unless it is in a corpus")
    for name, pairs, wanted in (*covered_sets(args.shared), *other_sets(args.shared)):
        report(name, pairs, wanted, "en", args.misses)
    corpora: dict[str, Pairs] = defaultdict(list)
    for row in records(args.shared / "cases/languages.jsonl"):
        corpora[row["language"]].append((row["ref"], row["hyp"]))
    for code, pairs in corpora.items():
        around = language_of(ref for ref, _ in pairs)
        report(f"languages.jsonl, {code}", pairs, wanted_for(code), "en", args.misses)
        report("  as a corpus", pairs, wanted_for(code), around, args.misses)
    report_cases(records(args.shared / "cases/languages.jsonl"))
    english = records(args.shared / "corpora/primock57/utterances/refs.jsonl")
    report_cost("English, PriMock57", "en", [row["text"] for row in english[:1500]])
    sentences = records(args.shared / "cases/romanised.tsv")
    report_cost("Hindi, romanised.tsv", "hi", [row["devanagari"] for row in sentences])
    report_cost("Romanised Hindi, romanised.tsv", "hi-Latn", [row["latin"] for row in sentences])


if __name__ == "__main__":
    main()
