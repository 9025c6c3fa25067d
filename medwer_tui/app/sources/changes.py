"""The rows in which the system in view does better or worse than the baseline."""

from functools import partial

import numpy as np

from medwer_engine.evaluation.columns import Column as Figures
from medwer_engine.evaluation.columns import Mask
from medwer_engine.stats.changes import outcomes
from medwer_tui.app.scene import Scene
from medwer_tui.app.sources.source import Order
from medwer_tui.app.sources.utterances import Spec, UtteranceSource, if_checked
from medwer_tui.view.blocks import Cell, Column


class ChangeSource(UtteranceSource):
    def __init__(self, scene: Scene, order: Order | None) -> None:
        self._before = scene.evaluation.scores[scene.before]
        self._outcomes = outcomes(self._before, scene.scores)
        super().__init__(scene, order)
        self.empty = f"No {scene.evaluation.row_noun} differs in its errors."

    def _choose_rows(self) -> Figures:
        rows = self.scene.rows
        return rows.compress(np.logical_or.reduce(list(self._outcomes.values()))[rows])

    def _choose_columns(self) -> list[Spec]:
        marks, ids, *others = super()._choose_columns()
        missed, *rest = others[[spec.column.title for spec in others].index("missed") :]
        before, after = self._before["sem_errors"], self.scene.scores["sem_errors"]
        shift = self.scene.scores.risk - self._before.risk
        risk = Spec(
            Column("risk", "The change in risk. It sorts by size, up or down.", True, width=6),
            lambda row: Cell(f"{shift[row]:+.1f}", "" if shift[row] else "muted"),
            lambda: np.abs(shift),
        )

        return [
            marks,
            ids,
            if_checked(risk, self._before["unchecked"] | self.scene.scores["unchecked"]),
            Spec(
                Column("outcome", "Judged by findings, then by semantic errors."),
                partial(_outcome, self._outcomes),
            ),
            Spec(
                Column("errors", "Semantic errors, before and after.", True, width=9),
                lambda row: Cell(f"{before[row]} → {after[row]}"),
                lambda: after - before,
            ),
            missed._replace(column=missed.column._replace(optional=2)),
            *rest,
        ]


def _outcome(outcomes: dict[str, Mask], row: int) -> Cell:
    name = next(name for name, rows in outcomes.items() if rows[row])
    return Cell(name, "good" if name in ("fixed", "better") else "critical")
