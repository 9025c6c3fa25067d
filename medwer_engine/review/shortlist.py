"""An evaluation, seen as if only some of the systems had been given."""

from collections.abc import Callable, Generator, Sequence
from dataclasses import replace

from medwer_engine.evaluation.evaluation import Evaluation, Place, Result
from medwer_engine.evaluation.pair_analysis import PairAnalysis
from medwer_engine.support.notices import Bearing, Notice


class Shortlist(Evaluation):
    """Nothing is scored again, so a finding stays disputed by the votes of all the systems."""

    def __init__(self, whole: Evaluation, chosen: Sequence[int]) -> None:
        notice = Notice(
            f"These {len(chosen)} systems were shortlisted from {len(whole.names)} after their "
            "figures were seen. The tests allow only for the comparisons among them.",
            Bearing.ANSWER,
        )
        corpus = whole.corpus
        systems = [corpus.systems[system] for system in chosen]
        notices = [notice, *corpus.notices]
        super().__init__(replace(corpus, systems=systems, notices=notices), whole.settings)
        self.scores = [whole.scores[system] for system in chosen]
        self.scored = whole.scored
        self.whole, self.chosen = whole, chosen

    def pair(self, system: int | str, row: int) -> PairAnalysis:
        return self.whole.pair(self.chosen[self.system_number(system)], row)

    def pairs(self, row: int) -> list[PairAnalysis]:
        return [self.whole.pair(system, row) for system in self.chosen]

    def map_pairs(
        self, describe: Callable[[PairAnalysis], Result], places: Sequence[Place], jobs: int = 1
    ) -> Generator[Result, None, None]:
        own = [(self.chosen[system], row) for system, row in places]
        return self.whole.map_pairs(describe, own, jobs)
