"""Protocol totals for a large corpus, on several cores."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from medwer_engine.protocol.scorer import ProtocolTotals, Scorer
from medwer_engine.protocol.terms import TermList
from medwer_engine.workers import batches, run_batches

# Fewer batches than this are scored sooner than a worker starts.
_BATCHES_PER_WORKER = 12


@dataclass
class _ScoreBatch:
    terms: str | None
    fold_numbers: bool

    @cached_property
    def _scorer(self) -> Scorer:
        return Scorer(TermList(self.terms), self.fold_numbers)

    def __call__(self, batch: tuple[Sequence[str], Sequence[str]]) -> ProtocolTotals:
        return self._scorer.totals(*batch)


def score_corpus(
    refs: Sequence[str], hyps: Sequence[str], terms: str | None, fold_numbers: bool, jobs: int
) -> ProtocolTotals:
    cuts = batches(map(len, refs))
    tasks = ((refs[cut], hyps[cut]) for cut in cuts)
    jobs = min(jobs, len(cuts) // _BATCHES_PER_WORKER)
    return sum(run_batches(_ScoreBatch(terms, fold_numbers), tasks, jobs), ProtocolTotals())
