"""One pair's analysis: what it takes, what it gives, and the steps between in one language."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from medwer_engine.corpus.corpus import Fields
from medwer_engine.corpus.segment import Recording
from medwer_engine.evaluation.pair_html import pair_html
from medwer_engine.findings import Assessment, Finding, assess
from medwer_engine.findings.driver import AlignedPair, assess_all, assessment
from medwer_engine.findings.equivalence import refuse_equivalence
from medwer_engine.language.language import language_for
from medwer_engine.language.tables import BASE
from medwer_engine.lexicon.search import Lexicon, SearchedText
from medwer_engine.protocol import ProtocolAlignment
from medwer_engine.protocol.alignment import ProtocolText
from medwer_engine.semantic import Aligner, Alignment, KeywordCounts, score_keywords
from medwer_engine.settings import Rule, Settings
from medwer_engine.support.spans import KeywordSpan, Mention, TermSpan
from medwer_engine.support.wording import NOT_CHECKED, counted
from medwer_engine.tokens.tokenizer import Tokens


class TextPair(NamedTuple):
    """A pair to analyse."""

    ref: str
    hyp: str
    fields: Fields | None = None
    """They may hold the reference's `language`, and its `medical_entities` or `keywords`."""
    default_language: str | None = BASE
    """The language of its recording or corpus, for a pair too short to tell."""
    ref_turns: Recording = ()
    hyp_turns: Recording = ()
    """Where speakers or times are known."""


class RecordingPairs(NamedTuple):
    """One system's rows of one recording, in order, which are judged together."""

    number: int
    """The same for every system's rows of one recording."""
    rows: Sequence[TextPair]
    whole: Recording | None
    """The hypothesis as it came, if it was resegmented into these rows."""


class SpeakerCounts(NamedTuple):
    """The two sides of cpWER and of WDER. All are zero unless both sides name speakers."""

    cp_errors: int = 0
    cp_words: int = 0
    misattributed: int = 0
    attributed: int = 0


_NO_SPEAKERS = SpeakerCounts()


@dataclass(slots=True)
class PairAnalysis:
    """A pair under the protocol, its semantic alignment, and its terms, findings and risk."""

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

    def __post_init__(self) -> None:
        if self.language is None:
            self.protocol.is_checked = False

    def __repr__(self) -> str:
        found = counted(len(self.findings), "finding") if self.language else NOT_CHECKED
        return f"<PairAnalysis: {counted(self.semantic.ref_words, 'word')}, {found}>"

    def _repr_html_(self) -> str:
        findings = self.findings if self.language else None
        return pair_html(self.ref, self.hyp, self.semantic, findings)

    @property
    def lost_words(self) -> int:
        """How many written words `lost` stands for."""
        return sum(map(self.semantic.ref.weights.__getitem__, self.lost)) if self.lost else 0

    @property
    def terms(self) -> list[TermSpan]:
        """Lexicon terms, placed on the semantic alignment."""
        return _placed(self.mentions, self.semantic.ref, self.semantic.hyp)

    @property
    def protocol_mentions(self) -> list[Mention]:
        return self.protocol.mentions() if self.language else []

    @property
    def protocol_terms(self) -> list[TermSpan]:
        """The term-list entries behind medical-WER."""
        return _placed(self.protocol_mentions, self.protocol.ref, self.protocol.hyp)


def _placed(
    mentions: Sequence[Mention], ref: Tokens | ProtocolText, hyp: Tokens | ProtocolText
) -> list[TermSpan]:
    return [
        TermSpan(
            *mention[:4],
            ref.span(*mention.ref) if mention.ref else None,
            hyp.span(*mention.hyp) if mention.hyp else None,
        )
        for mention in mentions
    ]


class Pipeline:
    """Tokenises, aligns and judges pairs in one language, under the user's settings."""

    def __init__(self, settings: Settings, code: str | None) -> None:
        self._settings = settings
        self.language = language_for(code)
        self.lexicon = Lexicon(self.language, settings.lexicon)
        self._aligner_with = lru_cache(8)(self._build_aligner)
        self._aligner = self._aligner_with(settings.accepted)

    def prepare(self, text: str, marked: Sequence[KeywordSpan] = ()) -> SearchedText:
        """A text's tokens and lexicon terms, with any keywords that the input marks."""
        return SearchedText(Tokens(text, self.language), self.lexicon, marked)

    def align(self, ref: SearchedText, hyp: SearchedText) -> Alignment:
        """The semantic alignment of two prepared texts."""
        return self._aligner.align(ref.tokens, hyp.tokens)

    def align_all(
        self, refs: Sequence[SearchedText], hyps: Sequence[SearchedText]
    ) -> list[AlignedPair]:
        """Many pairs aligned, ready for `judge`."""
        alignments = self._aligner.align_all([r.tokens for r in refs], [h.tokens for h in hyps])
        return list(map(AlignedPair, alignments, refs, hyps))

    def judge(self, pairs: Sequence[AlignedPair]) -> list[tuple[Alignment, Assessment]]:
        """Each pair's alignment and findings. No accepted equivalence hides a critical pair."""
        if self.language.code is None:
            return [(pair.alignment, Assessment([], [], 0.0, {})) for pair in pairs]
        if accepted := self._settings.accepted:
            pairs = [
                pair._replace(alignment=self._keeping_critical(accepted, pair.ref, pair.hyp)[1])
                if any(step.rule == "glm" for step in pair.alignment.steps)
                else pair
                for pair in pairs
            ]
        found = assess_all(pairs, self.language)
        return list(zip([pair.alignment for pair in pairs], found, strict=True))

    def weigh(
        self, alignment: Alignment, terms: list[Mention], findings: list[Finding], lost: list[int]
    ) -> Assessment:
        """The risk of a row that was judged with its recording."""
        if self.language.code and (alignment.errors or findings):
            return assessment(alignment, terms, findings, lost)
        return Assessment(terms, [], 0.0, {})

    def keywords(
        self, alignment: Alignment, spans: Sequence[KeywordSpan] | None, terms: list[Mention]
    ) -> KeywordCounts:
        """The counts of kwWER: over the input's own spans, or else over terms and quantities."""
        if self.language.code is None:
            return KeywordCounts(0, 0, {})
        ranges = [(*term.ref, term.type) for term in terms if term.ref]
        return score_keywords(alignment, spans, ranges)

    def refusal(self, rule: Rule, ref: str, hyp: str) -> str | None:
        """Why an equivalence that was seen in this pair may not be accepted, or None."""
        if self.language.code is None:
            return "this pair's language is not checked, so the difference could be a critical one"
        phrases = self.prepare(rule[0]), self.prepare(rule[1])
        if reason := refuse_equivalence(*phrases):
            return reason
        for both in (phrases, (self.prepare(ref), self.prepare(hyp))):
            if not self._keeping_critical((rule,), *both)[0]:
                return "it would remove a critical finding"
        return None

    def _keeping_critical(
        self, rules: tuple[Rule, ...], ref: SearchedText, hyp: SearchedText
    ) -> tuple[tuple[Rule, ...], Alignment]:
        """The pair under those accepted equivalences that leave it all its critical findings."""
        plain = assess(self._aligner_with(()).align(ref.tokens, hyp.tokens), ref, hyp).findings
        critical = [finding for finding in plain if finding.severity == "critical"]
        while True:
            alignment = self._aligner_with(rules).align(ref.tokens, hyp.tokens)
            kept = assess(alignment, ref, hyp).findings
            lost = [finding for finding in critical if not _is_among(finding, kept)]
            if not lost:
                return rules, alignment
            words = self._stems(*(text for finding in lost for text in (finding.ref, finding.hyp)))
            innocent = tuple(rule for rule in rules if words.isdisjoint(self._stems(*rule)))
            rules = innocent if innocent != rules else ()

    def _stems(self, *texts: str) -> set[str]:
        return {stem for text in texts for stem in self.prepare(text).tokens.stems}

    def _build_aligner(self, accepted: tuple[Rule, ...]) -> Aligner:
        settings = self._settings
        rules = settings.glm + accepted
        return Aligner(
            self.language, rules, settings.cer_threshold, settings.match_cer, self.lexicon
        )


def _is_among(finding: Finding, others: Sequence[Finding]) -> bool:
    start, end = finding.ref_span
    return any(
        other.rule == finding.rule and other.ref_span[0] <= end and start <= other.ref_span[1]
        for other in others
    )
