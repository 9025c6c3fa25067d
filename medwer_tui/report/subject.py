"""What a report is about."""

from dataclasses import dataclass
from functools import cached_property

from medwer_engine.evaluation.columns import Mask
from medwer_engine.evaluation.evaluation import Evaluation
from medwer_engine.review import Review, Standing
from medwer_engine.stats.summary import Summary, SystemSummary
from medwer_tui.report.files import File, input_files


@dataclass(frozen=True)
class Subject:
    standing: Standing
    summary: Summary
    review: Review
    mask: Mask | None

    @property
    def evaluation(self) -> Evaluation:
        return self.standing.evaluation

    @property
    def noun(self) -> str:
        return self.evaluation.row_noun

    @cached_property
    def order(self) -> list[int]:
        """Those that could be the safest first, then by their serious errors."""

        def standing(number: int) -> tuple[bool, bool, float]:
            system = self.summary.systems[number]
            rate = system.compared["serious_rate"].rate.value
            return system.name not in self.summary.safest.names, rate is None, rate or 0

        return sorted(range(len(self.summary.systems)), key=standing)

    @cached_property
    def ranked(self) -> list[SystemSummary]:
        return [self.summary.systems[number] for number in self.order]

    @cached_property
    def files(self) -> list[File]:
        return input_files(self.evaluation.corpus)
