"""Everything that decides what the explorer shows. Each change makes a new scene."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain
from typing import Any, TypeVar, cast

import numpy as np

from medwer_engine.evaluation.columns import Column, Coverage, Mask, SystemScores, coverage
from medwer_engine.evaluation.evaluation import Evaluation, Shortlist
from medwer_engine.query import Selection, select
from medwer_engine.query.select import compares_systems
from medwer_engine.review import Review, Standing
from medwer_engine.stats.safest import safest
from medwer_engine.stats.significance import Significance
from medwer_tui.view.widths import short_names

Kept = TypeVar("Kept")

FEW_SYSTEMS = 5
"""Up to this many, a key steps to the next and tables show them all."""

_EVERYTHING = Selection(None, None)


@dataclass(frozen=True, eq=False)
class Scene:
    """An evaluation under review, with the user's choice of system, baseline and filter."""

    standing: Standing
    review: Review
    group_by: str | None
    system: int = 0
    baseline: int = 0
    query: str = ""
    selection: Selection = _EVERYTHING
    shortlist: tuple[int, ...] = ()
    """The systems that are compared, if not all. The one in view is among them."""
    kept: dict[object, Any] = field(default_factory=dict)
    """Tallies that hold whichever system is in view, shared by scenes that differ only in that."""
    whole: "Scene | None" = None
    """The scene that this one is `compared` for."""

    def selected(self, earlier: "Scene | None" = None) -> "Scene":
        """With the query applied. This can be slow, and raises on a bad query."""
        chosen = select(self.evaluation, self.query, self.system, self.review, self.before)
        if (scored := self.evaluation.scored) is not None:
            chosen = chosen._replace(mask=scored if chosen.mask is None else scored & chosen.mask)
        self.evaluation.warm_up(self.system)
        scene = replace(self, selection=chosen, kept={})
        if (
            earlier
            and (earlier.evaluation, earlier.shortlist) == (self.evaluation, self.shortlist)
            and np.array_equal(earlier.rows, scene.rows)
        ):
            return replace(scene, kept=earlier.kept)
        return scene

    def first_with_matches(self) -> "Scene":
        """An empty table for the first system would pass for an all-clear of the others."""
        systems = list(self.running)
        if compares_systems(self.query):  # The first is the baseline, so it is not the subject.
            systems = systems[1:] or systems
        scenes = (replace(self, system=system).selected() for system in systems)
        first = next(scenes)
        return next((scene for scene in chain([first], scenes) if len(scene.rows)), first)

    @property
    def compared(self) -> "Scene":
        """For statistics and exports: the shortlist's systems alone, numbered afresh."""
        if not (chosen := self.shortlist):
            return self
        among = self.keep("among", lambda: self.standing.among(Shortlist(self.evaluation, chosen)))
        return replace(
            self,
            standing=among,
            system=chosen.index(self.system),
            baseline=chosen.index(self.before),
            shortlist=(),
            whole=self,
        )

    @property
    def choices(self) -> tuple[object, ...]:
        """What the user asked to see, which more scoring does not change."""
        return self.system, self.baseline, self.query, self.shortlist

    @property
    def evaluation(self) -> Evaluation:
        return self.standing.evaluation

    @property
    def is_partial(self) -> bool:
        return self.evaluation.scored is not None

    @property
    def is_draft(self) -> bool:
        return self.evaluation.corpus.draft is not None

    @property
    def running(self) -> Sequence[int]:
        """The systems that are compared."""
        return self.shortlist or range(len(self.evaluation.names))

    @property
    def scores(self) -> SystemScores:
        return self.evaluation.scores[self.system]

    @property
    def name(self) -> str:
        return self.evaluation.names[self.system]

    def short_name(self, system: int, width: int) -> str:
        """A system's name, cut to a width so that it still differs from the others."""
        return short_names(self.evaluation.names, width)[system]

    @property
    def before(self) -> int:
        """The system that changes are measured from: never the one in view, given another."""
        others = [system for system in self.running if system != self.system] or [self.system]
        return self.baseline if self.baseline in others else others[0]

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

    @property
    def significance(self) -> Significance:
        """Over the shortlist."""
        standing = self.compared.standing
        return self.keep(
            "significance",
            lambda: Significance(
                standing.evaluation, self.mask, self.group_by, None if self.is_partial else standing
            ),
        )

    def warm_up(self) -> None:
        """Begins what would make the first flag, or comparing many systems, take seconds."""
        self.review.warm_up()
        if len(self.running) > FEW_SYSTEMS and self.mask is None:
            self.keep("warmed", lambda: safest(self.significance))

    def keep(self, name: object, make: Callable[[], Kept]) -> Kept:
        """Makes a tally once, and again after a verdict, which moves the rates of findings."""
        verdicts = (self.whole or self).standing.verdict_changes
        if self.kept.get(name, (None,))[0] != verdicts:
            self.kept[name] = verdicts, make()
        return cast(Kept, self.kept[name][1])
