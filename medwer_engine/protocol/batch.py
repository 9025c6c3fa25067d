"""Protocol totals for a large corpus, on several cores."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from medwer_engine.protocol.scorer import ProtocolTotals, Scorer
from medwer_engine.protocol.terms import TermList
from medwer_engine.support.workers import batches, jobs_worth_starting, run_batches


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
    cuts = batches(map(len, refs), speed=6)
    tasks = ((refs[cut], hyps[cut]) for cut in cuts)
    jobs = jobs_worth_starting(jobs, cuts)
    return sum(run_batches(_ScoreBatch(terms, fold_numbers), tasks, jobs), ProtocolTotals())
