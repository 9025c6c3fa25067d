"""Scores a large corpus so that there is something to look at meanwhile."""

import time
from collections.abc import Callable, Generator, Sequence
from contextlib import closing

import numpy as np

from medwer_engine.corpus.corpus import Corpus
from medwer_engine.evaluation.evaluation import Evaluation
from medwer_engine.evaluation.scoring import score_units
from medwer_engine.settings import Settings

WORTH_STAGES = 600_000
"""Characters, over all systems. Less is done in about a second."""
_FIRST_CHARACTERS = 15_000
_SHORTEST_PAUSE = 1.0
_PAUSE_BY_COST = 10


def in_stages(
    corpus: Corpus, settings: Settings, jobs: int, on_progress: Callable[[int], object] = int
) -> Generator[Evaluation, None, None]:
    """Ever larger parts to look at meanwhile, each with its `scored` rows, and last the whole."""
    evaluation = Evaluation(corpus, settings)
    units, scored = evaluation.units.every(), np.zeros(len(corpus), bool)
    is_large = sum(map(len, corpus.refs)) * len(corpus.systems) > WORTH_STAGES
    # The first few are done here, sooner than a worker starts.
    first = _first_stage(evaluation, units) if is_large else 0
    done, due = 0, 0.0
    for chosen, workers in (units[:first], 1), (units[first:], jobs):
        with closing(score_units(evaluation, chosen, workers)) as results:
            for rows in results:
                scored[rows] = True
                on_progress(done := done + len(rows))
                if is_large and done < len(corpus) and (start := time.monotonic()) >= due:
                    part = evaluation.within(scored, settings)
                    part.scored = scored.copy()
                    yield part
                    # Scoring waits while a part is shown, so a costly one comes less often.
                    now = time.monotonic()
                    cost = now - start if due else 0
                    due = now + max(_SHORTEST_PAUSE, cost * _PAUSE_BY_COST)
    yield evaluation


def _first_stage(evaluation: Evaluation, units: Sequence[int]) -> int:
    size = 0
    for count, unit in enumerate(units, 1):
        size += (evaluation.units.size(unit, 0) + 1) * len(evaluation.names)
        if size > _FIRST_CHARACTERS:
            return count
    return len(units)
