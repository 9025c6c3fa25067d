"""A pair to analyse, and what its three readings give."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from medwer_engine.corpus.corpus import Fields
from medwer_engine.corpus.segment import Recording
from medwer_engine.findings import Finding
from medwer_engine.language.tables import BASE
from medwer_engine.protocol import ProtocolAlignment
from medwer_engine.protocol.alignment import ProtocolText
from medwer_engine.semantic import Alignment, KeywordCounts
from medwer_engine.support.spans import Mention, TermSpan
from medwer_engine.tokens.text import Tokens


class Texts(NamedTuple):
    """A pair to analyse."""

    ref: str
    hyp: str
    fields: Fields | None = None
    """They may hold the reference's `language`, and its `medical_entities` or `keywords`."""
    around: str | None = BASE
    """The language of its recording or corpus, for a pair too short to tell."""
    ref_turns: Recording = ()
    hyp_turns: Recording = ()
    """Where speakers or times are known."""


class Talk(NamedTuple):
    """One system's rows of one recording, in order, which are judged together."""

    number: int
    """The same for every system's talk of one recording."""
    rows: Sequence[Texts]
    whole: Recording | None
    """The hypothesis as it came, if it was shared out among these rows."""


class SpeakerCounts(NamedTuple):
    """The two sides of cpWER and of WDER. All are zero unless both sides name speakers."""

    cp_errors: int = 0
    cp_words: int = 0
    misattributed: int = 0
    attributed: int = 0


_NO_SPEAKERS = SpeakerCounts()


@dataclass(slots=True)
class PairAnalysis:
    ref: str
    hyp: str
    language: str | None
    """None for a language without tables, whose pairs are not checked."""
    protocol: ProtocolAlignment
    semantic: Alignment
    keywords: KeywordCounts
    mentions: list[Mention]
    findings: list[Finding]
    """The gravest first."""
    risk: float
    risk_parts: dict[str, float]
    lost: Sequence[int]
    """The reference's tokens that are gone with a passage."""
    speakers: SpeakerCounts = _NO_SPEAKERS

    @property
    def lost_words(self) -> int:
        return sum(map(self.semantic.ref.weights.__getitem__, self.lost)) if self.lost else 0

    @property
    def terms(self) -> list[TermSpan]:
        """Lexicon terms, placed on the semantic alignment."""
        return _placed(self.mentions, self.semantic.ref, self.semantic.hyp)

    @property
    def protocol_terms(self) -> list[TermSpan]:
        """The term-list entries behind medical-WER."""
        return _placed(self.protocol.mentions(), self.protocol.ref, self.protocol.hyp)


def _placed(
    mentions: Sequence[Mention], ref: Tokens | ProtocolText, hyp: Tokens | ProtocolText
) -> list[TermSpan]:
    return [
        TermSpan(
            mention.term,
            mention.type,
            mention.status,
            mention.heard,
            ref.span(*mention.ref) if mention.ref else None,
            hyp.span(*mention.hyp) if mention.hyp else None,
        )
        for mention in mentions
    ]
