"""What the findings reading gives back."""

from typing import Any, Literal, NamedTuple, get_args

from medwer_engine.support.spans import Mention, Span

Kind = Literal[
    "drug",
    "number",
    "unit",
    "frequency",
    "negation",
    "laterality",
    "answer",
    "term",
    "history",
    "certainty",
    "dropped",
    "loop",
    "invented",
    "speaker",
]
Severity = Literal["critical", "major", "minor"]

KINDS: tuple[Kind, ...] = get_args(Kind)
SEVERITIES: tuple[Severity, ...] = get_args(Severity)


class Particulars(NamedTuple):
    """What a finding's reason tells, for code. No output has them."""

    length: int = 0
    """Of a passage."""
    said: str = ""
    heard: str = ""
    """Where the reason names them: two answers, or two speakers."""
    is_slight: bool = False
    """A value is nearly right."""
    elsewhere: str = ""
    """The words heard, if they landed in another row."""


class Finding(NamedTuple):
    """An error that could change care. A side that has nothing is an empty span at its place."""

    kind: Kind
    severity: Severity
    ref: str
    hyp: str
    ref_span: Span
    hyp_span: Span
    why: str
    rule: str
    """A stable name for what raised it: `number.value`."""
    disputed: bool = False
    """The reference doubts these words, or most systems heard what this one did."""
    speaker: str | None = None
    start: float | None = None
    end: float | None = None
    """In seconds from the start of the recording."""
    confidence: float | None = None
    """The recogniser's lowest, among the words that it heard here."""
    particulars: Particulars = Particulars()

    def record(self) -> dict[str, Any]:
        return dict(zip(RECORDED, self, strict=False))


RECORDED = Finding._fields[:-1]


class Assessment(NamedTuple):
    mentions: list[Mention]
    findings: list[Finding]
    """The most severe first, then in the order of the reference."""
    risk: float
    risk_parts: dict[str, float]
    """The points that add up to `risk`, by what gave them."""
