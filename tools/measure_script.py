"""Measure cross-script matching on cases/loanwords.tsv of the evaluation data.

python tools/measure_script.py ../shared
"""

import argparse
import csv
import random
import time
from pathlib import Path

from medwer_engine.language.language import language_for
from medwer_engine.language.scripts.matching import LatinIndex

HINDI = language_for("hi").script
same_word = HINDI.same_word
RANDOM_PAIRINGS = 200_000

Pairs = list[tuple[str, str]]


def read_pairs(path: Path, label: str) -> Pairs:
    with path.open(encoding="utf-8", newline="") as file:
        rows = csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
        return [(row["latin"], row["devanagari"]) for row in rows if row["same"] == label]


def random_pairings(pairs: Pairs, count: int) -> Pairs:
    """Each English word with the Devanagari of another, grouped by the Devanagari word."""
    generator = random.Random(0)
    listed = set(pairs)
    drawn: Pairs = []
    while len(drawn) < count:
        pair = generator.choice(pairs)[0], generator.choice(pairs)[1]
        if pair not in listed:
            drawn.append(pair)
    return sorted(drawn, key=lambda pair: pair[1])


def print_matches(name: str, pairs: Pairs) -> None:
    matched = sum(same_word(*pair) for pair in pairs)
    print(f"{name:<22}{matched:>6} of {len(pairs):>6} match  {matched / len(pairs):8.3%}")


def print_index_speed(pairs: Pairs) -> None:
    words = {latin for latin, _ in pairs}
    started = time.process_time()
    index = LatinIndex(HINDI, words)
    built = time.process_time()
    for _, devanagari in pairs:
        index.find(devanagari)
    each = (time.process_time() - built) / len(pairs)
    print(
        f"index of {len(words)} words: built in {built - started:.3f} s, {each * 1e3:.2f} ms a find"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure cross-script matching.")
    parser.add_argument("shared", type=Path, help="the folder that holds cases/loanwords.tsv")
    path = parser.parse_args().shared / "cases" / "loanwords.tsv"
    if not path.is_file():
        parser.error(f"{path}: no such file")
    same = read_pairs(path, "yes")
    print_matches("yes", same)
    print_matches("yes, tuning half", same[1::2])
    print_matches("yes, held-out half", same[::2])
    print_matches("no", read_pairs(path, "no"))
    print_matches("random pairings", random_pairings(same, RANDOM_PAIRINGS))
    print_index_speed(same)


if __name__ == "__main__":
    main()
