"""Simulates how often equal systems get a winner, and how often an interval holds the truth.

    python tools/measure_statistics.py ../shared [TRIALS]

Each trial draws recordings from PriMock57, with the counts of its real systems.
"""

import sys
from pathlib import Path

import numpy as np

from medwer_engine import Evaluation, Settings, evaluate, read_corpus
from medwer_engine.corpus.corpus import Corpus, System
from medwer_engine.evaluation.columns import SystemScores
from medwer_engine.evaluation.metrics import HEADLINE, METRICS
from medwer_engine.stats.figures import COUNTED
from medwer_engine.stats.significance import Significance
from medwer_engine.stats.slices import slices

SIZES = (5, 6, 8, 12, 20, 55)
COLUMNS = {
    *(name for metric in METRICS.values() for name in (metric.numerator, metric.denominator)),
    *(*COUNTED, "unchecked", "empty"),
}


class Drawn(SystemScores):
    """For each row, the counts of one real system on one real recording."""

    def __init__(self, counts: dict[str, np.ndarray], systems: np.ndarray, rows: np.ndarray):
        super().__init__(len(rows))
        self._columns = {name: table[systems, rows] for name, table in counts.items()}

    def column(self, name: str, verdicts_of: object = ()) -> np.ndarray:
        return self._columns[name]

    __getitem__ = column

    def total(self, name: str, mask: np.ndarray | None = None) -> int:
        return int(self[name][slice(None) if mask is None else mask].sum())


class Simulation:
    def __init__(self, real: Evaluation, trials: int) -> None:
        self.counts = {name: np.array([own[name] for own in real.scores]) for name in COLUMNS}
        self.real, self.trials, self.random = real, trials, np.random.RandomState(0)

    def equal_systems(self, size: int, systems: int) -> tuple[float, float]:
        """In each recording, a few real systems' outputs are dealt out at random.

        The share of trials with any winner, and that of the gaps' intervals that hold zero.
        """
        winners, held = 0, []
        for _ in range(self.trials):
            chosen = self._systems(systems)
            dealt = np.array([self.random.permutation(chosen) for _ in range(size)]).T
            rows = self.random.choice(len(self.real), size, replace=False)
            gaps = Significance(self._drawn(dealt, rows)).comparisons()
            winners += any(gap.better for gap in gaps)
            held += [g.low <= 0 <= g.high for g in gaps if g.low and METRICS[g.metric] in HEADLINE]
        return winners / self.trials, np.mean(held)

    def coverage(self, size: int) -> tuple[np.ndarray, np.ndarray]:
        """By headline metric, for rates and for gaps. The truth is the whole corpus's figure."""
        held = np.full((2, len(HEADLINE), self.trials), np.nan)
        for trial in range(self.trials):
            chosen, rows = self._systems(2), self.random.choice(len(self.real), size)
            significance = Significance(self._drawn(chosen[:, None], rows))
            for at, metric in enumerate(HEADLINE):
                a, b = (float(metric.rate(self.real.scores[system])) for system in chosen)
                if ends := significance.interval(0, metric):
                    held[0, at, trial] = ends[0] <= a <= ends[1]
                if (gap := significance.compare(0, 1, metric)).low is not None:
                    held[1, at, trial] = gap.low <= a - b <= gap.high
        return tuple(np.nanmean(held, axis=2))

    def false_slices(self, size: int, groups: int) -> float:
        def has_odd_one() -> bool:
            rows = self.random.choice(len(self.real), size, replace=False)
            drawn = self._drawn(self._systems(1)[:, None], rows, groups)
            return any(part.systems[0].differs for part in slices(drawn, "group"))

        return np.mean([has_odd_one() for _ in range(self.trials)])

    def _systems(self, count: int) -> np.ndarray:
        return self.random.choice(len(self.real.names), count, replace=False)

    def _drawn(self, systems: np.ndarray, rows: np.ndarray, groups: int = 1) -> Evaluation:
        ids = list(map(str, range(len(rows))))
        fields = [{"group": n % groups, "speaker_id": f"s{n}"} for n in range(len(rows))]
        named = [System(str(n), ids, ids) for n in range(len(systems))]
        drawn = Evaluation(Corpus(ids, ids, fields, named), Settings())
        drawn.scores = [Drawn(self.counts, own, rows) for own in systems]
        return drawn


def main(shared: str, trials: str = "1000") -> None:
    folder = Path(shared) / "corpora/primock57/consultations"
    systems = sorted(path for path in folder.glob("*.jsonl") if path.stem != "refs")
    simulation = Simulation(evaluate(read_corpus([folder / "refs.jsonl", *systems])), int(trials))
    titles = (
        "False winner of 2 | Of 4 | False slice | Rates | Gaps, equal systems | Gaps, real ones"
    )
    print(f"| Recordings | {titles} |\n{'|---' * 7}|")
    for size in SIZES:
        (of_two, zero), (of_four, _) = (simulation.equal_systems(size, count) for count in (2, 4))
        false = of_two, of_four, simulation.false_slices(size, max(2, size // 10))
        rates, gaps = (f"{own.mean():.0%} ({own.min():.0%})" for own in simulation.coverage(size))
        cells = [str(size), *(f"{share:.1%}" for share in false), rates, f"{zero:.0%}", gaps]
        print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
