"""Measures the draft and its places with the references hidden, and a listener who knows them.

python tools/measure_draft.py ../shared [FILE...]

Further files are measured as a set of systems, in place of the usual sets.
"""

import sys
import tempfile
from itertools import combinations
from pathlib import Path

from medwer_engine import Review, analyze_corpus, evaluate, read_corpus, read_draft
from medwer_engine.evaluation.consensus import heard_at
from medwer_engine.evaluation.evaluation import Evaluation
from medwer_engine.evaluation.metrics import FINDING_RATES
from medwer_engine.review.places import Places, reading
from medwer_engine.stats.significance import Significance

SETS = [
    ("deepgram", "assemblyai", "scribe-v2"),
    ("gpt-4o", "parakeet", "gemini-3-flash"),
    ("deepgram", "assemblyai", "medasr"),
    ("whisper-large-v3", "scribe-v2"),
    ("deepgram", "assemblyai", "scribe-v2", "parakeet", "gemini-3-flash"),
]
RATE = FINDING_RATES[0]


def sem_wer(evaluation: Evaluation, system: int) -> float:
    pairs = [evaluation.pair(system, row).semantic for row in range(len(evaluation))]
    return sum(pair.errors for pair in pairs) / sum(pair.ref_words for pair in pairs)


def share_at_places(true: Evaluation, draft: Evaluation, severities: set[str]) -> str:
    """Of the findings against the true references that not every system has."""
    from_truth = analyze_corpus(true.corpus.refs, draft.corpus.refs)
    met = total = 0
    for row in range(len(true)):
        spans = [place.span for place in draft.places if place.row == row]
        pairs, to_draft = true.pairs(row), from_truth.pair(0, row).semantic
        serious = [[own.ref_span for own in pair.findings if own.is_serious] for pair in pairs]
        for finding in (finding for pair in pairs for finding in pair.findings):
            span = finding.ref_span
            if finding.severity in severities and not all(touches(span, own) for own in serious):
                tokens = [n for n, own in enumerate(to_draft.ref.spans) if touches(span, [own])]
                tokens = tokens or [len(to_draft.ref.spans) - 1]
                met += touches(heard_at(to_draft, tokens[0], tokens[-1] + 1), spans)
                total += 1
    return f"{met} of {total} ({met / total:.0%})"


def touches(span: tuple[int, int], others: list[tuple[int, int]]) -> bool:
    return any(start <= span[1] + 2 and span[0] <= end + 2 for start, end in others)


def settle(true: Evaluation, draft: Evaluation, review: Review) -> None:
    """The listener types what the true reference has at each place."""
    to_truth = analyze_corpus(draft.corpus.refs, true.corpus.refs)
    for place in Places(review.over(draft)).all:
        review.settle(place.row, place.span, reading(to_truth.pair(0, place.row), place.span))


def gaps(true: Evaluation, settled: Evaluation) -> str:
    real, seen = Significance(true, None, None), Significance(settled, None, None)
    errors, decided, reversed_, wrong = [], 0, 0, 0
    for a, b in combinations(range(len(true.names)), 2):
        truth, estimate = real.compare(a, b, RATE), seen.compare(a, b, RATE)
        errors.append(abs(truth.difference - estimate.difference))
        is_opposite = truth.difference * estimate.difference < 0
        decided += (is_real := real.winner(a, b, RATE) is not None)
        reversed_ += is_real and is_opposite
        wrong += is_opposite and seen.winner(a, b, RATE) is not None
    return (
        f"error of a gap {1000 * sum(errors) / len(errors):.2f} per 1,000 (worst "
        f"{1000 * max(errors):.2f}); real gaps reversed {reversed_} of {decided}; "
        f"wrong winners {wrong} of {len(errors)}"
    )


def measure(refs: Path, files: list[Path], extra: Path, scratch: Path) -> None:
    true, draft = evaluate(read_corpus([refs, *files])), evaluate(read_draft(files))
    assert true.corpus.ids == draft.corpus.ids
    best = min(sem_wer(true, system) for system in range(len(files)))
    voted = sem_wer(analyze_corpus(true.corpus.refs, draft.corpus.refs), 0)
    print(", ".join(true.names))
    print(f"  semWER {voted:.2%}, against {best:.2%} for the best system: {voted / best - 1:+.0%}")
    print(f"  {len(draft.places) / len(draft):.1f} places a recording")
    serious = share_at_places(true, draft, {"critical", "major"})
    print(f"  at a place: serious {serious}, critical {share_at_places(true, draft, {'critical'})}")
    review = Review(draft.corpus, scratch)
    settle(true, draft, review)
    standing = review.apply(draft)
    assert not Places(standing).progress().left
    print(f"  settled: {gaps(true, standing.evaluation)}")
    review.close()
    review = Review(corpus := read_draft([*files, extra]), scratch)
    review.over(evaluate(corpus))
    lost = len(review.orphans())
    print(f"  with {extra.stem} added, {lost} of {len(draft.places)} settlements lose their place")
    review.close()


def main(shared: str, *others: str) -> None:
    folder = Path(shared, "corpora", "primock57", "consultations")
    sets = [[folder / f"{name}.jsonl" for name in names] for names in SETS]
    for files in [list(map(Path, others))] if others else sets:
        extra = next(
            path
            for name in ("gpt-4o", "deepgram")
            if (path := folder / f"{name}.jsonl") not in files
        )
        with tempfile.TemporaryDirectory() as scratch:
            measure(folder / "refs.jsonl", files, extra, Path(scratch, "review.sqlite"))


if __name__ == "__main__":
    main(*sys.argv[1:])
