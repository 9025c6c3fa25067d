"""One pair, read three ways."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from medwer_engine.findings import Finding, Lexicon, assess
from medwer_engine.language.detection import pair_language
from medwer_engine.protocol import ProtocolAlignment, Scorer
from medwer_engine.protocol.alignment import ProtocolText
from medwer_engine.protocol.terms import TermList
from medwer_engine.semantic import Alignment, KeywordCounts, SemanticScorer, Tokens, score_keywords
from medwer_engine.settings import Settings
from medwer_engine.support.spans import Mention, TermSpan
from medwer_engine.transcript.annotations import keyword_spans
from medwer_engine.transcript.corpus import Fields


@dataclass(frozen=True, slots=True)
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

    @property
    def terms(self) -> list[TermSpan]:
        """Lexicon terms, placed on the semantic alignment."""
        return _placed(self.mentions, self.semantic.ref, self.semantic.hyp)

    @property
    def protocol_terms(self) -> list[TermSpan]:
        """The term-list entries behind medical-WER."""
        return _placed(self.protocol.mentions(), self.protocol.ref, self.protocol.hyp)


class Texts(NamedTuple):
    """A pair to analyse."""

    ref: str
    hyp: str
    fields: Fields | None = None
    """They may hold the reference's `language`, and its `medical_entities` or `keywords`."""
    around: str | None = "en"
    """The language of its recording or corpus, for a pair too short to tell."""


class Analyzer:
    """Loads the lists once, then analyses any number of pairs."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.protocol = Scorer(TermList(settings.terms), settings.fold_numbers)
        self.lexicon = Lexicon(settings.lexicon)
        self.semantic = SemanticScorer(
            settings.glm + settings.accepted,
            settings.cer_threshold,
            settings.match_cer,
            self.lexicon.known_term,
        )

    def pair(self, ref: str, hyp: str, fields: Fields | None = None) -> PairAnalysis:
        return self.pairs([Texts(ref, hyp, fields)])[0]

    def pairs(self, texts: Sequence[Texts]) -> list[PairAnalysis]:
        """Takes all through one stage before the next, which keeps each in the CPU's caches."""
        protocols = [self.protocol.align(ref, hyp) for ref, hyp, *_ in texts]
        semantics = [self.semantic.align(ref, hyp) for ref, hyp, *_ in texts]
        assessments = [assess(semantic, self.lexicon) for semantic in semantics]
        analyses = []
        for (ref, hyp, fields, around), protocol, semantic, assessment in zip(
            texts, protocols, semantics, assessments, strict=True
        ):
            keywords = score_keywords(
                semantic,
                keyword_spans(ref, fields) if fields else None,
                [(*mention.ref, mention.type) for mention in assessment.mentions if mention.ref],
            )
            declared = (fields or {}).get("language") or self.settings.language
            language = pair_language(ref, hyp, declared, around)
            analyses.append(
                PairAnalysis(ref, hyp, language, protocol, semantic, keywords, *assessment)
            )
        return analyses


@lru_cache(maxsize=2)
def analyzer_for(settings: Settings) -> Analyzer:
    return Analyzer(settings)


def analyze(
    ref: str, hyp: str, fields: Fields | None = None, settings: Settings | None = None
) -> PairAnalysis:
    """The full analysis of one pair. Only the first call pays for loading the lists."""
    return analyzer_for(settings or Settings()).pair(ref, hyp, fields)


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
