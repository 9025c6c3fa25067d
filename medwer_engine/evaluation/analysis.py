"""One pair, read three ways."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import NamedTuple

from medwer_engine.errors import check_text
from medwer_engine.evaluation.reading import Reader
from medwer_engine.findings import Finding
from medwer_engine.language.detection import pair_language
from medwer_engine.language.tables import BASE
from medwer_engine.lexicon.search import SearchedText
from medwer_engine.protocol import ProtocolAlignment, Scorer
from medwer_engine.protocol.alignment import ProtocolText
from medwer_engine.protocol.terms import TermList
from medwer_engine.semantic import Alignment, KeywordCounts
from medwer_engine.settings import Rule, Settings
from medwer_engine.support.memo import Memo
from medwer_engine.support.spans import Mention, TermSpan
from medwer_engine.tokens.text import Tokens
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
    around: str | None = BASE
    """The language of its recording or corpus, for a pair too short to tell."""


class Analyzer:
    """Loads the lists once, then analyses any number of pairs."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.protocol = Scorer(TermList(settings.terms), settings.fold_numbers)
        self.readers = Memo[str | None, Reader](partial(Reader, settings))
        """By language. Each is made when its language first occurs."""

    def pair(self, ref: str, hyp: str, fields: Fields | None = None) -> PairAnalysis:
        check_text(ref, "ref")
        check_text(hyp, "hyp")
        return self.pairs([Texts(ref, hyp, fields)])[0]

    def pairs(self, texts: Sequence[Texts]) -> list[PairAnalysis]:
        """Each distinct pair is analysed once, and each distinct text prepared once."""
        keys = [(one.ref, one.hyp, id(one.fields), one.around) for one in texts]
        distinct = dict(zip(keys, texts, strict=True))
        analyses = dict(zip(distinct, self._analyse([*distinct.values()]), strict=True))
        return [analyses[key] for key in keys]

    def language_of(self, texts: Texts) -> str | None:
        declared = (texts.fields and texts.fields.get("language")) or self.settings.language
        return pair_language(texts.ref, texts.hyp, declared, texts.around)

    def known_term(self, word: str) -> str | None:
        """The name that a term is counted under, from any of its forms."""
        return self.readers[self.language_of(Texts(word, word)) or BASE].lexicon.known_term(word)

    def refuse_equivalence(self, rule: Rule, seen_in: PairAnalysis) -> str | None:
        """Why a reviewer may not accept this difference, or None."""
        return self.readers[seen_in.language].refusal(rule, seen_in.ref, seen_in.hyp)

    def _analyse(self, texts: Sequence[Texts]) -> Iterator[PairAnalysis]:
        """Takes all through one stage before the next, which keeps each in the CPU's caches."""
        protocols = [self.protocol.align(one.ref, one.hyp) for one in texts]
        prepared: dict[tuple[Reader, str], SearchedText] = {}
        aligned = []
        for one in texts:
            reader = self.readers[self.language_of(one)]
            for text in (one.ref, one.hyp):
                if (reader, text) not in prepared:
                    prepared[reader, text] = reader.prepare(text)
            ref, hyp = prepared[reader, one.ref], prepared[reader, one.hyp]
            aligned.append((reader, reader.align(ref, hyp), ref, hyp))
        for one, protocol, (reader, alignment, ref, hyp) in zip(
            texts, protocols, aligned, strict=True
        ):
            semantic, keywords, assessment = reader.judge(alignment, ref, hyp, one.fields)
            code = reader.language.code
            yield PairAnalysis(one.ref, one.hyp, code, protocol, semantic, keywords, *assessment)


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
