"""Protocol totals for a large corpus, on several cores."""

from collections.abc import Callable, Sequence
from contextlib import closing
from functools import lru_cache, partial

from medwer_engine.protocol.scorer import ProtocolTotals, Scorer
from medwer_engine.protocol.terms import TermList
from medwer_engine.support.workers import batches, jobs_worth_starting, run_batches


@lru_cache(1)
def _scorer(terms: str | None, fold_numbers: bool) -> Scorer:
    return Scorer(TermList(terms), fold_numbers)


def prepare_worker() -> None:
    """Builds the default scorer, in a worker that is started while the input is still read."""
    _scorer(None, True)


def _score_batch(
    terms: str | None, fold_numbers: bool, batch: tuple[Sequence[str], Sequence[str]]
) -> ProtocolTotals:
    return _scorer(terms, fold_numbers).totals(*batch)


def score_corpus(
    refs: Sequence[str],
    hyps: Sequence[str],
    terms: str | None,
    fold_numbers: bool,
    jobs: int,
    on_progress: Callable[[int], object] = int,
) -> ProtocolTotals:
    """The totals of all pairs. `terms` is a list's text; `on_progress` gets the pairs done."""
    cuts = batches(map(len, refs), speed=6)
    tasks = ((refs[cut], hyps[cut]) for cut in cuts)
    work = partial(_score_batch, terms, fold_numbers)
    totals = ProtocolTotals()
    with closing(run_batches(work, tasks, jobs_worth_starting(jobs, cuts))) as results:
        for cut, result in zip(cuts, results, strict=True):
            totals += result
            on_progress(cut.stop)
    return totals
