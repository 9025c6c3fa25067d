"""What the log amounts to, for one pair and for each of its findings."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from medwer_engine.review.judgement import gravest

_NONE: Mapping[Any, Any] = {}


def joined(notes: Mapping[str, str]) -> str:
    """Several reviewers' notes as one text."""
    if len(notes) < 2:
        return "".join(notes.values())
    return " | ".join(f"{reviewer}: {note}" for reviewer, note in notes.items())


class FindingMark(NamedTuple):
    verdicts: Mapping[str, str] = _NONE
    notes: Mapping[str, str] = _NONE
    """Both by reviewer."""
    flagged: bool = False
    stale: bool = False
    """The only verdict here was on other words."""

    @property
    def verdict(self) -> str | None:
        return gravest(self.verdicts.values())

    @property
    def note(self) -> str:
        return joined(self.notes)

    @property
    def is_disagreed(self) -> bool:
        return len(set(self.verdicts.values())) > 1

    @property
    def is_blank(self) -> bool:
        return not any(self)

    def record(self) -> dict[str, object]:
        names = ("verdict", "note", "flagged", "stale")
        return {**{name: getattr(self, name) for name in names}, "verdicts": dict(self.verdicts)}


class Mark(NamedTuple):
    flagged: bool = False
    """The row is, or one of its findings."""
    verdict: str | None = None
    notes: Mapping[str, str] = _NONE
    """On the row itself, by reviewer."""
    stale: bool = False
    """A text has been edited since."""
    owed: int = 0
    """The critical and major findings still to judge, once judging has begun."""
    findings: Mapping[int, FindingMark] = _NONE
    """By place among the pair's findings."""
    is_row_flagged: bool = False

    @property
    def note(self) -> str:
        """The row's notes, then those on its findings."""
        notes = [joined(self.notes), *(one.note for one in self.findings.values())]
        return " | ".join(dict.fromkeys(filter(None, notes)))

    @property
    def is_blank(self) -> bool:
        return not any(self)

    @property
    def is_reviewed(self) -> bool:
        return self.verdict is not None and not self.owed and not self.stale

    @property
    def counted_verdict(self) -> str | None:
        return None if self.stale else self.verdict

    def on(self, finding: int) -> FindingMark:
        return self.findings.get(finding, _UNMARKED_FINDING)

    def flags(self, own: FindingMark) -> bool:
        """A flag on the row is on all its findings."""
        return own.flagged or self.is_row_flagged

    def is_stale_on(self, own: FindingMark) -> bool:
        return self.stale and not own.verdicts

    def record(self) -> dict[str, object]:
        return {name: getattr(self, name) for name in ("flagged", "verdict", "note", "stale")}


_UNMARKED_FINDING = FindingMark()
UNMARKED = Mark()
