"""What the lists of pairs share: rows that the detail pane can show, and their columns."""

from abc import abstractmethod
from copy import copy
from typing import Self

from medwer_engine.review import Mark
from medwer_tui.app.scene import Scene
from medwer_tui.app.sources.source import Order, Source
from medwer_tui.view.blocks import Cell, Column
from medwer_tui.view.cells import cell_len
from medwer_tui.view.names import ShortIds
from medwer_tui.view.remarks import FLAG
from medwer_tui.view.timeline import margin_for
from medwer_tui.view.turns import Caption, Margin, clock, speaker_name

MARKS = Column(
    FLAG,
    f"{FLAG} flagged. Verdicts: ✓ no impact, ~ minor, ! significant, R reference wrong. "
    "≠ reviewers disagree. … findings still to judge. ✎ a note. ↺ stale. "
    "? most systems agree against the reference at a finding.",
    width=3,
)
RISK = Column("risk", "Points for findings and lost content; a triage aid.", True, width=4)
TIME = Column("time", "From the start of the recording.", optional=1)
SPEAKER = Column("speaker", "As the reference has it.", optional=1)
_VERDICT_MARKS = {
    "no_impact": "✓",
    "minor": "~",
    "significant": "!",
    "reference_wrong": "R",
    "owed": "…",
    "disagreed": "≠",
}
_SAMPLED_IDS = 1_000
_SAMPLED_TURNS = 60


class PairSource(Source):
    """Rows that each stand for a pair, which the detail pane can show."""

    scene: Scene

    def sorted(self, order: Order) -> Self:
        other = copy(self)
        other._sort(order)
        return other

    @abstractmethod
    def _sort(self, order: Order) -> None: ...

    @abstractmethod
    def pair_at(self, index: int) -> tuple[int, int | None]:
        """The corpus row, and the place in it of the finding that is meant, if one is."""

    @abstractmethod
    def index_of(self, row: int, finding: int | None = None) -> int:
        """Where a pair is listed, at that finding if it can be; or else 0."""

    @abstractmethod
    def corpus_rows(self) -> list[int]: ...


def corpus_margin(scene: Scene) -> Margin:
    size = len(scene.evaluation)
    return margin_for(scene.evaluation, scene.system, range(0, size, size // _SAMPLED_TURNS + 1))


def caption_columns(margin: Margin) -> list[Column]:
    columns = zip((TIME, SPEAKER), margin, strict=True)
    # A sample of times may miss the longest.
    return [one._replace(width=max(width, len("00:00"))) for one, width in columns if width]


def caption_cells(caption: Caption, margin: Margin) -> list[Cell]:
    time = Cell(f"{clock(caption.start):>5}", "muted", caption.start)
    speaker = Cell(speaker_name(caption.speaker), "muted")
    return [cell for cell, width in zip((time, speaker), margin, strict=True) if width]


def id_column(ids: list[str], optional: int = 0) -> Column:
    sample = ids[:: len(ids) // _SAMPLED_IDS + 1] + ids[-1:]
    width = min(40, max(map(cell_len, sample), default=0))
    return Column("id", stretch=1, width=width, optional=optional, shorten=ShortIds(sample))


def risk_cell(risk: float) -> Cell:
    return Cell(f"{risk:.{1 if risk < 99.95 else 0}f}", "" if risk else "muted", risk)


def marks_cell(mark: Mark, verdict: str | None, disputed: bool) -> Cell:
    aside = "↺" if mark.stale else "✎" if mark.note else " "
    judged = _VERDICT_MARKS.get(verdict or "", "?" if disputed else " ")
    return Cell(
        (FLAG if mark.flagged else " ") + judged + aside, "muted" if mark.is_blank else "title"
    )
