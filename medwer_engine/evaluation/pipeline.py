"""A pair's semantic and findings readings, in one language and under the user's settings."""

from collections.abc import Sequence
from functools import lru_cache

from medwer_engine.findings import Assessment, Finding, assess
from medwer_engine.findings.driver import Aligned, assess_all, assessment
from medwer_engine.findings.equivalence import refuse_equivalence
from medwer_engine.language.language import language_for
from medwer_engine.lexicon.search import Lexicon, SearchedText
from medwer_engine.semantic import Aligner, Alignment, KeywordCounts, score_keywords
from medwer_engine.settings import Rule, Settings
from medwer_engine.support.spans import KeywordSpan, Mention
from medwer_engine.tokens.text import Tokens


class Reader:
    def __init__(self, settings: Settings, code: str | None) -> None:
        self._settings = settings
        self.language = language_for(code)
        self.lexicon = Lexicon(self.language, settings.lexicon)
        self._aligner_with = lru_cache(8)(self._build_aligner)
        self._aligner = self._aligner_with(settings.accepted)

    def prepare(self, text: str, marked: Sequence[KeywordSpan] = ()) -> SearchedText:
        return SearchedText(Tokens(text, self.language), self.lexicon, marked)

    def align(self, ref: SearchedText, hyp: SearchedText) -> Alignment:
        return self._aligner.align(ref.tokens, hyp.tokens)

    def read(
        self, refs: Sequence[SearchedText], hyps: Sequence[SearchedText]
    ) -> list[tuple[Alignment, Assessment]]:
        """Aligns and judges each pair."""
        alignments = self._aligner.align_all([r.tokens for r in refs], [h.tokens for h in hyps])
        return self.judge(list(map(Aligned, alignments, refs, hyps)))

    def judge(self, pairs: Sequence[Aligned]) -> list[tuple[Alignment, Assessment]]:
        """An alignment changes where an accepted equivalence would hide a critical finding."""
        if self.language.code is None:
            return [(one.alignment, Assessment([], [], 0.0, {})) for one in pairs]
        if accepted := self._settings.accepted:
            pairs = [
                one._replace(alignment=self._keeping_critical(accepted, one.ref, one.hyp)[1])
                if any(step.rule == "glm" for step in one.alignment.steps)
                else one
                for one in pairs
            ]
        found = assess_all(pairs, self.language)
        return list(zip([one.alignment for one in pairs], found, strict=True))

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
        if self.language.code is None:
            return KeywordCounts(0, 0, {})
        return score_keywords(alignment, spans, [(*one.ref, one.type) for one in terms if one.ref])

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
            lost = [one for one in critical if not _is_among(one, kept)]
            if not lost:
                return rules, alignment
            words = self._stems(*(text for one in lost for text in (one.ref, one.hyp)))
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
