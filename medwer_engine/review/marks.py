"""What stands on one pair, or on one of its findings."""

from collections.abc import Mapping
from typing import Any, NamedTuple

_NONE: Mapping[Any, Any] = {}


def joined(notes: Mapping[str, str]) -> str:
    """Several reviewers' notes as one text."""
    if len(notes) < 2:
        return "".join(notes.values())
    return " | ".join(f"{reviewer}: {note}" for reviewer, note in notes.items())


class Mark(NamedTuple):
    """What the judgements amount to, on a pair or on one of its findings."""

    flagged: bool = False
    """It is, or one of its findings."""
    verdict: str | None = None
    """The gravest."""
    notes: Mapping[str, str] = _NONE
    """By reviewer, without those on its findings."""
    stale: bool = False
    """It was given on other words."""
    verdicts: Mapping[str, str] = _NONE
    """A finding's, by reviewer. The fields after this one are a pair's."""
    owed: int = 0
    """The critical and major findings still to judge, once judging has begun."""
    findings: Mapping[int, "Mark"] = _NONE
    """By place among the pair's findings."""
    is_row_flagged: bool = False

    @property
    def note(self) -> str:
        """Its own notes, then those on its findings."""
        notes = [joined(self.notes), *(own.note for own in self.findings.values())]
        return " | ".join(dict.fromkeys(filter(None, notes)))

    @property
    def is_blank(self) -> bool:
        return not any(self)

    @property
    def is_reviewed(self) -> bool:
        return self.verdict is not None and not self.owed and not self.stale

    @property
    def is_disagreed(self) -> bool:
        return len(set(self.verdicts.values())) > 1

    @property
    def counted_verdict(self) -> str | None:
        return None if self.stale else self.verdict

    def on(self, finding: int) -> "Mark":
        """The mark on one of the pair's findings."""
        return self.findings.get(finding, UNMARKED)

    def flags(self, own: "Mark") -> bool:
        """Whether the finding with the mark `own` is flagged, by itself or with its row."""
        return own.flagged or self.is_row_flagged

    def is_stale_on(self, own: "Mark") -> bool:
        """Whether the pair is stale, and the finding with the mark `own` not judged since."""
        return self.stale and not own.verdicts

    def record(self) -> dict[str, object]:
        """A pair's mark as exports give it."""
        return {name: getattr(self, name) for name in ("flagged", "verdict", "note", "stale")}

    def finding_record(self) -> dict[str, object]:
        """A finding's mark as exports give it."""
        names = ("verdict", "note", "flagged", "stale")
        return {**{name: getattr(self, name) for name in names}, "verdicts": dict(self.verdicts)}


UNMARKED = Mark()
