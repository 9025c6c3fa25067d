"""Conditions on the review. Each can be asked of a row, and of one finding."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from medwer_engine.evaluation.columns import Mask, SystemScores
from medwer_engine.review import Mark


class MarkTest(NamedTuple):
    """A test of a row's mark, and one of a finding's, which is given the row's mark first."""

    row: Callable[[Mark], object]
    finding: Callable[[Mark, Mark], object]

    def rows(self, marks: dict[int, Mark], scores: SystemScores) -> Mask:
        """The rows that pass, given one system's marks and scores."""
        found = np.full(len(scores.risk), bool(self.row(Mark())))
        found[list(marks)] = [bool(self.row(mark)) for mark in marks.values()]
        return found

    def findings(self, marks: dict[int, Mark], scores: SystemScores) -> Mask:
        """The findings that pass, given one system's marks and scores."""
        events = scores.findings
        found = np.full(len(events.rows), bool(self.finding(Mark(), Mark())))
        marked = np.flatnonzero(np.isin(events.rows, list(marks)))
        places = zip(events.rows[marked].tolist(), events.ranks[marked].tolist(), strict=True)
        found[marked] = [bool(self.finding(marks[row], marks[row].on(n))) for row, n in places]
        return found


MARK_STATES = {
    "flagged": MarkTest(lambda mark: mark.flagged, Mark.flags),
    "reviewed": MarkTest(lambda mark: mark.is_reviewed, lambda _, own: own.verdicts),
    "unreviewed": MarkTest(lambda mark: not mark.is_reviewed, lambda _, own: not own.verdicts),
    "noted": MarkTest(lambda mark: mark.note, lambda mark, own: own.notes or mark.notes),
    "marked": MarkTest(
        lambda mark: not mark.is_blank,
        lambda mark, own: not own.is_blank or mark.notes or mark.flags(own),
    ),
    "stale": MarkTest(lambda mark: mark.stale, Mark.is_stale_on),
    "disagreed": MarkTest(
        lambda mark: any(own.is_disagreed for own in mark.findings.values()),
        lambda _, own: own.is_disagreed,
    ),
}


def verdict_test(verdicts: set[str]) -> MarkTest:
    """Passes what has one of these verdicts, and a row if one of its findings does."""
    return MarkTest(
        lambda mark: (
            mark.counted_verdict in verdicts
            or any(own.verdict in verdicts for own in mark.findings.values())
        ),
        lambda _, own: own.verdict in verdicts,
    )


def note_test(passes: Callable[[str], bool]) -> MarkTest:
    """Passes what has a note that `passes`. A row's note counts for its findings too."""
    return MarkTest(
        lambda mark: passes(mark.note),
        lambda mark, own: passes(own.note) or any(map(passes, mark.notes.values())),
    )
