"""Measure matching across scripts, romanised Hindi and number words, on the evaluation data.

python tools/measure_script.py ../shared [--misses]

Rules are tuned on the odd rows, so the even rows are held out. --misses lists only odd ones.
"""

import argparse
import random
import time
from pathlib import Path

from indic_numtowords import num2words
from measure_languages import Pairs, records

from medwer_engine import Analyzer, Settings
from medwer_engine.evaluation.analysis import TextPair
from medwer_engine.language.langid import LANGUAGES, language_of
from medwer_engine.language.language import language_for
from medwer_engine.language.transliteration import LatinIndex
from medwer_engine.semantic import ERROR_KINDS

RANDOM_PAIRINGS = 100_000
NUMBERS = [*range(2101), *random.Random(0).sample(range(2101, 100_000_000), 1000)]


def random_pairings(pairs: Pairs, count: int) -> Pairs:
    """Each English word with the native spelling of another, grouped by the native word."""
    generator = random.Random(0)
    listed = set(pairs)
    drawn: Pairs = []
    while len(drawn) < count:
        pair = generator.choice(pairs)[0], generator.choice(pairs)[1]
        if pair not in listed:
            drawn.append(pair)
    return sorted(drawn, key=lambda pair: pair[1])


def print_matches(code: str, name: str, pairs: Pairs) -> None:
    same_word = language_for(code).transliterator.same_word
    matched = sum(same_word(*pair) for pair in pairs)
    print(f"{code} {name:<18}{matched:>6} of {len(pairs):>6} match  {matched / len(pairs):8.3%}")


def print_loanwords(code: str, pairs: Pairs, misses: bool) -> None:
    print_matches(code, "tuning half", pairs[1::2])
    print_matches(code, "held-out half", pairs[::2])
    print_matches(code, "random pairings", random_pairings(pairs, RANDOM_PAIRINGS))
    if misses:
        same_word = language_for(code).transliterator.same_word
        print("; ".join(" ".join(pair) for pair in pairs[1::2] if not same_word(*pair)))


def print_index_speed(pairs: Pairs) -> None:
    words = {latin for latin, _ in pairs}
    started = time.process_time()
    index = LatinIndex(language_for("hi").transliterator, words)
    built = time.process_time()
    for _, devanagari in pairs:
        index.spelt_by(devanagari)
    each = (time.process_time() - built) / len(pairs)
    print(
        f"index of {len(words)} words: built in {built - started:.3f} s, {each * 1e3:.2f} ms a find"
    )


def print_sem_wer(name: str, pairs: Pairs, misses: bool = False) -> None:
    """Each pair is read in the language that the product tells for it."""
    around = language_of(ref for ref, _ in pairs)
    analyses = Analyzer(Settings()).pairs([TextPair(ref, hyp, None, around) for ref, hyp in pairs])
    results = [analysis.semantic for analysis in analyses]
    errors = sum(result.errors for result in results)
    words = sum(result.ref_words for result in results)
    print(f"{name:<52} semWER {errors / words:7.2%}")
    for result in results if misses else ():
        for step in (step for step in result.steps if step.kind in ERROR_KINDS):
            said = result.ref.phrase(step.ref_start, step.ref_stop)
            print(f"{said}>{result.hyp.phrase(step.hyp_start, step.hyp_stop)}", end="; ")


def print_romanised(rows: list[dict[str, str]], misses: bool) -> None:
    for ref, hyp in (("devanagari", "latin"), ("latin", "devanagari")):
        pairs = [(row[ref], row[hyp]) for row in rows]
        print_sem_wer(f"{ref} reference, tuning half", pairs[1::2], misses and ref == "latin")
        print_sem_wer(f"{ref} reference, held-out half", pairs[::2])
        others = random.Random(0).sample([heard for _, heard in pairs], len(pairs))
        shuffled = [(said, heard) for (said, _), heard in zip(pairs, others, strict=True)]
        print_sem_wer(f"{ref} reference, sentences shuffled", shuffled)


def print_numbers(code: str, misses: bool) -> None:
    reader = Analyzer(Settings()).pipelines[code]

    def errors(number: int, words: str) -> int:
        return reader.align(reader.prepare(f"{number} mg"), reader.prepare(f"{words} mg")).errors

    spoken = [(n, words) for n in NUMBERS for words in num2words(n, lang=code, variations=True)]
    unread = [(n, words) for n, words in spoken if errors(n, words)]
    joined = sum(
        not errors(other, words)
        for n, words in spoken
        for other in {n + 1, n * 10, n // 10, n % 100} - {n}
    )
    print(f"{code} number words: {len(spoken) - len(unread)} of {len(spoken)} match their digits,")
    print(f"   {joined} match another number", *(unread[:30] if misses else ()))


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure matching across scripts.")
    parser.add_argument("shared", type=Path, help="the folder that holds cases/loanwords.tsv")
    parser.add_argument("--misses", action="store_true", help="list the tuning half's misses")
    parser.add_argument("--language", action="append", choices=LANGUAGES, help="only this one")
    args = parser.parse_args()
    cases = args.shared / "cases"
    if not (cases / "loanwords.tsv").is_file():
        parser.error(f"{args.shared}: holds no cases/loanwords.tsv")
    more = records(cases / "loanwords-more.tsv")
    for code in args.language or LANGUAGES:
        if code == "hi-Latn":
            print_romanised(records(cases / "romanised.tsv"), args.misses)
        elif code == "hi":
            rows = records(cases / "loanwords.tsv")
            same, different = (
                [(row["latin"], row["devanagari"]) for row in rows if row["same"] == label]
                for label in ("yes", "no")
            )
            print_loanwords(code, same, args.misses)
            print_matches(code, "different words", different)
            print_index_speed(same)
            print_numbers(code, args.misses)
        elif code != "en":
            pairs = [(row["latin"], row["native"]) for row in more if row["language"] == code]
            print_loanwords(code, pairs, args.misses)
            print_numbers(code, args.misses)


if __name__ == "__main__":
    main()
