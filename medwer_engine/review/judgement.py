"""An entry in the review's log, and what ties it to a corpus, a row and some words."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from medwer_engine.review.twins import Signs
from medwer_engine.review.words import Error, Words

VERDICTS = {
    "no_impact": "no impact",
    "minor": "minor",
    "significant": "significant",
    "reference_wrong": "reference wrong",
}
CLEARING = ("no_impact", "reference_wrong")
_GRAVEST_FIRST = ("significant", "minor", "reference_wrong", "no_impact")

Deed = Literal["verdict", "flag", "note", "correction", "accept", "withdraw", "undo"]


def gravest(verdicts: Iterable[str | None]) -> str | None:
    return min(filter(None, verdicts), key=_GRAVEST_FIRST.index, default=None)


class Sampled(NamedTuple):
    """One text of a corpus, by checksums."""

    id: str
    checksum: int
    length: int
    sketch: Sequence[int]


@dataclass(frozen=True, eq=False)
class Source:
    """Enough of a system's output and its references to know both again."""

    system: str
    references: str = ""
    """A digest of all ids and references."""
    is_numbered: bool = False
    """The ids only count the rows, so an inserted row changes them."""
    refs: Sequence[Sampled] = ()
    hyps: Sequence[Sampled] = ()
    first_rows: Sequence[Sequence[int]] = ()
    """All that format 1 kept: checksums of the first references, and of the first hypotheses."""


class Spot(NamedTuple):
    """A row, by its id and by hashes of its texts and of its neighbours."""

    id: str
    ref: str
    hyp: str
    row: int = 0
    checksums: Sequence[int] = ()
    """Of the references before it, in it and after it."""
    sketch: Sequence[int] = ()
    signs: Signs = Signs()
    is_lone_pair: bool = False
    """No other row has both texts."""


class Anchor(NamedTuple):
    """An error, or words to correct, at a place in a reference."""

    error: Error
    signs: Signs
    shown: Sequence[int] = ()
    """The finding's two ends in the reference, counted from the error, then in the hypothesis."""
    severity: str = ""
    """As it was shown."""

    def find(self, ref: Words, judged_ref: str) -> Error | None:
        """The same error in a reference that may have been edited since."""
        if ref.hash == judged_ref:
            return self.error
        at = ref.twins(self.error.size, self.error.said).find(self.signs)
        return None if at is None else self.error._replace(at=at)


class Judgement(NamedTuple):
    deed: Deed
    value: str
    """Empty takes a verdict, flag, note or correction away."""
    source: Source
    spot: Spot
    anchor: Anchor | None = None
    """None if it is on the whole row."""
    covers: Sequence[Anchor] = ()
    """The findings that were shown when a whole row was given its verdict."""
    old_key: str = ""
    """What format 1 says of a verdict's findings; see `format1`."""
    replaces: int = 0
    """The judgement of format 1 that this one restates with anchors."""
    reviewer: str = ""
    time: str = ""
    number: int = 0

    @property
    def order(self) -> int:
        return self.replaces or self.number
