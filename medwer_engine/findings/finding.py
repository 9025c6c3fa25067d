"""What the findings reading gives back."""

from collections.abc import Sequence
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
    "other",
]
Severity = Literal["critical", "major", "unrated", "minor"]

KINDS: tuple[Kind, ...] = get_args(Kind)
SEVERITIES: tuple[Severity, ...] = get_args(Severity)
SERIOUS = SEVERITIES[:2]
CONTEXT = 110
"""Characters on each side of an excerpt's words."""


class Excerpt(NamedTuple):
    """Some words, and what stands around them."""

    before: str
    words: str
    after: str

    @classmethod
    def of(cls, text: str, span: Span) -> "Excerpt":
        """A span of a text, with the whole words near it."""
        start, end = span
        before, after = text[max(0, start - CONTEXT) : start], text[end : end + CONTEXT]
        if start > CONTEXT:
            before = "… " + before.partition(" ")[2]
        if end + CONTEXT < len(text):
            after = after.rpartition(" ")[0] + " …"
        return cls(before, text[start:end], after)


class Particulars(NamedTuple):
    """What a finding's reason tells, for code. No output has them."""

    said: str = ""
    heard: str = ""
    """Where the reason names them: two answers, or two speakers."""
    is_slight: bool = False
    """A value is nearly right."""
    passage: int = 0
    """A number that a lost passage shares with the findings that its weight includes."""
    items: tuple[str, ...] = ()
    """A lost passage's terms, quantities, negations and answers."""
    whole_ref: Excerpt | None = None
    whole_hyp: Excerpt | None = None
    """All of a side's words, if some lie in other rows of the recording."""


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
    """The reference is doubtful or has a gap here, or most systems heard what this one did."""
    speaker: str | None = None
    start: float | None = None
    end: float | None = None
    """In seconds from the start of the recording."""
    confidence: float | None = None
    """The recogniser's lowest, among the words that it heard here."""
    weight: int = 1
    """How often it counts in the rates: more for a lost passage, and 0 for what that includes."""
    words: int | None = None
    """The length of a passage."""
    particulars: Particulars = Particulars()

    @property
    def is_serious(self) -> bool:
        """Whether it is critical or major."""
        return self.severity in SERIOUS

    @property
    def whole_words(self) -> tuple[str, str]:
        """`ref` and `hyp`, with what lies in other rows."""
        said, heard = self.particulars.whole_ref, self.particulars.whole_hyp
        return said.words if said else self.ref, heard.words if heard else self.hyp

    def record(self) -> dict[str, Any]:
        """The fields that outputs have, by name."""
        return dict(zip(RECORDED, self, strict=False))


RECORDED = Finding._fields[:-1]


class Assessment(NamedTuple):
    """The terms, findings and risk of one pair."""

    mentions: list[Mention]
    findings: list[Finding]
    """The most severe first, then in the order of the reference."""
    risk: float
    risk_parts: dict[str, float]
    """The points that add up to `risk`, by what gave them."""
    lost: Sequence[int] = ()
    """The reference's tokens that are gone with a passage."""
