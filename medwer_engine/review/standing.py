"""The state of a review over one evaluation, kept up to date a row at a time."""

from collections.abc import Iterable, Mapping
from copy import copy

from medwer_engine.evaluation.evaluation import Evaluation
from medwer_engine.review.corrections import Correction, settle_corrections
from medwer_engine.review.judgement import Judgement
from medwer_engine.review.marks import UNMARKED, FindingMark, Mark
from medwer_engine.review.meeting import Meeting
from medwer_engine.review.raised import Findings
from medwer_engine.review.rows import Rows
from medwer_engine.review.settling import Settlement, in_force
from medwer_engine.review.shortlist import Shortlist
from medwer_engine.review.words import Error


class Standing:
    def __init__(self, evaluation: Evaluation, rows: Rows, is_scored: bool) -> None:
        self.original = evaluation
        self.evaluation = copy(evaluation)
        """The same, but its scores know the verdicts."""
        self.evaluation.scores = [scores.unjudged_copy() for scores in evaluation.scores]
        self.findings = Findings(evaluation, is_scored)
        self.marks: list[dict[int, Mark]] = [{} for _ in evaluation.names]
        """For each system, by row."""
        self.errors: dict[int, Mapping[Error, FindingMark]] = {}
        self.corrections: dict[int, list[Correction]] = {}
        self.unmet: dict[int, list[Judgement]] = {}
        self.verdict_changes = 0
        """Rises whenever figures may have moved."""
        self._rows = rows

    def among(self, short: Shortlist) -> "Standing":
        """For reading only. It shares these marks, so it is never out of date."""
        if short.whole is not self.evaluation:
            short = Shortlist(self.evaluation, short.chosen)
        view = copy(self)
        view.original = view.evaluation = short
        view.findings = Findings(short, is_scored=True)
        view.marks = [self.marks[system] for system in short.chosen]
        return view

    def mark(self, system: int, row: int) -> Mark:
        return self.marks[system].get(row, UNMARKED)

    def key(self, system: int, row: int, finding: int) -> str:
        """Names an error in exports and sheets, alike for every system that made it."""
        ref = self.findings.words(system, row)[0]
        return self.row_key(row) + self.findings.at(system, row)[finding].error.name(ref)

    def row_key(self, row: int) -> str:
        """How its findings' keys start. The letter keeps a spreadsheet from seeing a number."""
        return f"k{self._rows.name(row)}"

    def covers(self, row: int) -> bool:
        """A row that is still to be scored has no findings yet for a judgement to meet."""
        return self.evaluation.scored is None or bool(self.evaluation.scored[row])

    def settle(self, row: int, judgements: Iterable[Judgement]) -> None:
        if not self.covers(row):
            return
        current = in_force(judgements)
        corrections = [one for one in current if one.deed == "correction"]
        meeting = Meeting(self.findings, self._rows.sources, row)
        settlement = Settlement(meeting, [one for one in current if one.deed != "correction"])
        for system, marks in enumerate(self.marks):
            old, new = self.mark(system, row), settlement.mark(system)
            if new.is_blank:
                marks.pop(row, None)
            else:
                marks[row] = new
            if self.findings.is_scored and _verdicts(old) != _verdicts(new):
                verdicts = {rank: one.verdict for rank, one in new.findings.items()}
                self.evaluation.scores[system].judge(row, verdicts)
                self.verdict_changes += 1
        unmet: list[Judgement] = []
        if corrections or row in self.corrections:
            ref = self.evaluation.corpus.refs[row]
            self.corrections[row], unmet = settle_corrections(ref, corrections)
        if settlement.errors or row in self.errors:
            self.errors[row] = settlement.errors
        if unmet := unmet + settlement.unmet:
            self.unmet[row] = unmet
        else:
            self.unmet.pop(row, None)


def _verdicts(mark: Mark) -> dict[int, Mapping[str, str]]:
    return {rank: one.verdicts for rank, one in mark.findings.items() if one.verdicts}
