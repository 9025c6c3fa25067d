"""The numbers that are kept for every pair, each under the name that metrics and filters use."""

from collections.abc import Callable
from operator import attrgetter
from typing import NamedTuple

from medwer_engine.evaluation.pair_analysis import PairAnalysis, SpeakerCounts
from medwer_engine.protocol import ProtocolCounts
from medwer_engine.protocol.indic import is_across_scripts

_SKIPPED = ProtocolCounts._make(0 for _ in ProtocolCounts._fields)


class ScoredPair(NamedTuple):
    """A pair's analysis, and what the other systems make of it."""

    pair: PairAnalysis
    protocol: ProtocolCounts
    """All zero if the protocol skips the pair."""
    treatment: str
    """The protocol's, or `skipped`."""
    suspect: int
    """At how many places most systems agree against the reference."""
    disputed: list[bool]
    """For each finding, whether it is at such a place."""

    @classmethod
    def of(cls, pair: PairAnalysis, suspect: int, disputed: list[bool]) -> "ScoredPair":
        counts = pair.protocol.counts
        treatment = pair.protocol.treatment if counts else "skipped"
        return cls(pair, counts or _SKIPPED, treatment, suspect, disputed)


COUNTS: dict[str, Callable[[ScoredPair], int]] = {
    **{name: attrgetter(f"protocol.{name}") for name in ProtocolCounts._fields},
    "skipped": lambda scored: scored.treatment == "skipped",
    "whole_words": lambda scored: scored.treatment == "whole_words",
    "unfolded": lambda scored: scored.treatment == "unfolded",
    "across_scripts": lambda scored: is_across_scripts(scored.pair.ref, scored.pair.hyp),
    "sem_errors": attrgetter("pair.semantic.errors"),
    "sem_words": attrgetter("pair.semantic.ref_words"),
    "lost_words": attrgetter("pair.lost_words"),
    "char_edits": attrgetter("pair.semantic.char_edits"),
    "ref_chars": attrgetter("pair.semantic.ref_chars"),
    "keyword_errors": attrgetter("pair.keywords.errors"),
    "keywords": attrgetter("pair.keywords.keywords"),
    **{name: attrgetter(f"pair.speakers.{name}") for name in SpeakerCounts._fields},
    "empty": lambda scored: not scored.pair.hyp.strip() and scored.pair.semantic.errors > 0,
    "has_output": lambda scored: bool(scored.pair.hyp.strip()),
    "suspect": attrgetter("suspect"),
    "unchecked": lambda scored: scored.pair.language is None,
}
