"""Everything that decides what the explorer shows. Each change makes a new scene."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from medwer_engine.evaluation.columns import Column, Coverage, Mask, SystemScores, coverage
from medwer_engine.evaluation.evaluation import Evaluation
from medwer_engine.query import Selection, select
from medwer_engine.review import Review, Standing
from medwer_engine.tally.bootstrap import Bootstrap
from medwer_engine.tally.summary import SystemSummary, summarize_system

_EVERYTHING = Selection(None, None)


@dataclass(frozen=True, eq=False)
class Scene:
    evaluation: Evaluation
    review: Review
    group_by: str | None
    system: int = 0
    baseline: int = 0
    query: str = ""
    selection: Selection = _EVERYTHING

    def selected(self) -> "Scene":
        """With the query applied. This can be slow, and raises on a bad query."""
        chosen = select(self.evaluation, self.query, self.system, self.review, self.before)
        self.evaluation.warm_up(self.system)
        return replace(self, selection=chosen)

    @cached_property
    def standing(self) -> Standing:
        return self.review.over(self.evaluation)

    @property
    def scores(self) -> SystemScores:
        return self.evaluation.scores[self.system]

    @property
    def name(self) -> str:
        return self.evaluation.names[self.system]

    @property
    def before(self) -> int:
        """The system that changes are measured from: never the one in view, given another."""
        if self.baseline != self.system:
            return self.baseline
        return int(self.system == 0 and len(self.evaluation.names) > 1)

    @property
    def mask(self) -> Mask | None:
        return self.selection.mask

    @property
    def rows(self) -> Column:
        return np.arange(len(self.evaluation)) if self.mask is None else np.flatnonzero(self.mask)

    @cached_property
    def coverages(self) -> list[Coverage]:
        """By system."""
        return [coverage([scores], self.mask) for scores in self.evaluation.scores]

    @cached_property
    def bootstrap(self) -> Bootstrap:
        return Bootstrap(self.evaluation, self.mask, self.group_by)

    def forget_tallies(self) -> None:
        """After a verdict, which moves the rates of findings."""
        vars(self).pop("bootstrap", None)

    def summary(self, system: int) -> SystemSummary:
        return summarize_system(self.evaluation, system, self.mask, self.bootstrap, self.review)
