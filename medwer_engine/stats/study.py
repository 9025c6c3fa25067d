"""What a report says of the study that it belongs to, and of its gates."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Study:
    """What a study file says about itself. Whatever it leaves out is None."""

    title: str | None = None
    organisation: str | None = None
    date: str | None = None
    intended_use: str | None = None
    references_made: str | None = None
    systems: dict[str, dict[str, str | float]] = field(default_factory=dict)
    """By name, whichever are given of `version`, `latency`, `rtf` and `cost`. Never a path."""


@dataclass(frozen=True)
class GateResult:
    """One `--fail-if` expression. A gate that could not be checked has not passed."""

    expr: str
    passed: bool
    reason: str
    """Whole sentences, with no transcript text."""
    failed_systems: list[str]
    """All of them, where the gate could be checked for none."""
