"""An evaluation and its review, seen as if only some of the systems had been given."""

from collections.abc import Callable, Generator, Sequence
from copy import copy
from dataclasses import replace

from medwer_engine.evaluation.evaluation import Evaluation, Place, Result
from medwer_engine.evaluation.pair_analysis import PairAnalysis
from medwer_engine.review.orphans import Orphan
from medwer_engine.review.raised import Findings
from medwer_engine.review.review import Review
from medwer_engine.support.notices import Bearing


class ShortEvaluation(Evaluation):
    """Nothing is scored again, so a finding stays disputed by the votes of all the systems."""

    def __init__(self, whole: Evaluation, chosen: Sequence[int]) -> None:
        notice = Bearing.ANSWER.notice(
            f"These {len(chosen)} systems were shortlisted from {len(whole.names)} after their "
            "figures were seen. The tests allow only for the comparisons among them."
        )
        corpus = whole.corpus
        systems = [corpus.systems[system] for system in chosen]
        notices = [notice, *corpus.notices]
        super().__init__(replace(corpus, systems=systems, notices=notices), whole.settings)
        self.scores = [whole.scores[system] for system in chosen]
        self.scored = whole.scored
        self._whole, self._chosen = whole, chosen

    def pair(self, system: int | str, row: int) -> PairAnalysis:
        return self._whole.pair(self._chosen[self.system_number(system)], row)

    def pairs(self, row: int) -> list[PairAnalysis]:
        return [self._whole.pair(system, row) for system in self._chosen]

    def map_pairs(
        self, describe: Callable[[PairAnalysis], Result], places: Sequence[Place], jobs: int = 1
    ) -> Generator[Result, None, None]:
        own = [(self._chosen[system], row) for system, row in places]
        return self._whole.map_pairs(describe, own, jobs)


class ShortReview(Review):
    """For reading only. It shares the whole review's marks, so it is never out of date."""

    def __init__(self, whole: Review, evaluation: Evaluation, chosen: Sequence[int]) -> None:
        vars(self).update(vars(whole))
        standing, short = copy(whole.over(evaluation)), ShortEvaluation(evaluation, chosen)
        standing.original = standing.evaluation = short
        standing.findings = Findings(short, is_scored=True)
        standing.marks = [standing.marks[system] for system in chosen]
        self.corpus, self._standings, self._whole = short.corpus, [standing], whole

    def orphans(self) -> list[Orphan]:
        return self._whole.orphans()
