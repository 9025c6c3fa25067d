"""Each rate: what it divides by what, and what that means."""

from collections.abc import Sequence
from math import nan
from typing import NamedTuple

import numpy as np

from medwer_engine.evaluation.columns import Column, Mask, SystemScores
from medwer_engine.findings import SERIOUS
from medwer_engine.lexicon import TERM_TYPES


class Rate(NamedTuple):
    """A numerator and its denominator."""

    part: int
    whole: int

    @property
    def value(self) -> float | None:
        """The quotient, or None if there is nothing to divide by."""
        return self.part / self.whole if self.whole else None

    def __float__(self) -> float:
        return self.part / self.whole if self.whole else nan


class Metric(NamedTuple):
    """A rate: its names, the two counts that it divides, and what it means."""

    key: str
    label: str
    numerator: str
    denominator: str
    unit: str
    explanation: str
    higher_is_better: bool = False
    needs_tables: bool = False
    """Unchecked pairs count in neither its numerator nor its denominator."""
    per: int = 100
    """It is shown as a percentage, or as so many in 1,000."""
    needs_speakers: bool = False
    needs_references: bool = True
    """A draft cannot measure it. Of the others, a draft gives a lower bound."""

    def is_measured(self, is_of_draft: bool) -> bool:
        """Whether there is such a figure. If not, it has nothing to divide by."""
        return not (is_of_draft and self.needs_references)

    def columns(
        self, scores: SystemScores, verdicts_of: Sequence[str] = SERIOUS
    ) -> tuple[Column, Column]:
        """Its numerator and its denominator in each row."""
        if not self.is_measured(scores.is_of_draft):
            nothing = np.zeros(len(scores.risk), np.intc)
            return nothing, nothing
        return scores.column(self.numerator, verdicts_of), scores.column(self.denominator)

    def rate(self, scores: SystemScores, mask: Mask | None = None) -> Rate:
        """Its value over the chosen rows, or over all."""
        if not self.is_measured(scores.is_of_draft):
            return Rate(0, 0)
        return Rate(scores.total(self.numerator, mask), scores.total(self.denominator, mask))

    def explained_under(self, title: str) -> str:
        """The explanation, led by the label unless the title is that already."""
        return self.explanation if title == self.label else f"{self.label}. {self.explanation}"

    def per_row(self, scores: SystemScores) -> Column:
        """Its value in each row, or NaN where a row has nothing to divide by."""
        part, whole = self.columns(scores)
        rates = np.full(len(whole), np.nan)
        np.divide(part, whole, out=rates, where=whole > 0)
        return rates


def _recall(term_type: str) -> Metric:
    name = term_type or "term"
    subject = f"{term_type} terms" if term_type else "lexicon terms"
    return Metric(
        f"{name.replace(' ', '_')}_recall",
        f"{name} recall",
        f"hit:{term_type}",
        f"said:{term_type}",
        "terms",
        f"The share of the reference's {subject} that the hypothesis got right.",
        higher_is_better=True,
        needs_tables=True,
    )


def _finding_rate(name: str, numerator: str, subject: str) -> Metric:
    return Metric(
        *(f"{name}_rate", f"{name} rate", numerator, "checked_words", "words"),
        f"{subject} findings per 1,000 reference words, without those that reviewers cleared. "
        "A lost passage counts once for each clinical item, and at least once for 20 words.",
        needs_tables=True,
        per=1000,
        needs_references=False,
    )


ERROR_RATES = (
    Metric(
        *("wer", "WER", "edits", "ref_words", "words"),
        "Word edits over reference words, after Whisper's normaliser. The figure to publish for "
        "English; it charges for form, such as ok against okay.",
    ),
    Metric(
        *("medical_wer", "medical-WER", "med_edits", "med_ref_words", "terms"),
        "Edits between the two sides' term-list entries, over the reference's entries. "
        "A phrase is one unit. Doses, sides and negations are not on the list.",
        needs_tables=True,
    ),
    Metric(
        *("sem_wer", "semWER", "sem_errors", "sem_words", "words"),
        "Errors over reference words as written, once number forms, units, spelling, script "
        "and fillers are forgiven. In scripts without spaces, a character is a word.",
    ),
    Metric(
        *("kw_wer", "kwWER", "keyword_errors", "keywords", "keywords"),
        "Wrong words inside keyword spans, over all words there. Keywords are the input's own "
        "annotations, or else lexicon terms and quantities.",
        needs_tables=True,
    ),
    Metric(
        *("weighted_cer", "weighted CER", "char_edits", "ref_chars", "characters"),
        "Character edits in the semantic errors, over reference characters. A near miss costs "
        "less than an unrelated word.",
    ),
)
SPEAKER_RATES = (
    Metric(
        *("cp_wer", "cpWER", "cp_errors", "cp_words", "words"),
        "WER with each speaker's words scored apart, under the best mapping of labels. A word "
        "given to the wrong person counts as lost and as added.",
        needs_speakers=True,
    ),
    Metric(
        *("wder", "WDER", "misattributed", "attributed", "aligned words"),
        "The share of aligned words that are given to the wrong speaker, under the best mapping.",
        needs_speakers=True,
    ),
)
RECALLS = {term_type: _recall(term_type) for term_type in ("", *TERM_TYPES)}
FINDING_RATES = (
    _finding_rate("serious", "weighted_serious", "Critical and major"),
    _finding_rate("critical", "weighted_critical", "Critical"),
)
LOST_RATE = Metric(
    *("lost_rate", "lost rate", "lost_words", "checked_words", "words"),
    "The share of the reference's words that are gone with a whole passage.",
    needs_tables=True,
    needs_references=False,
)
HEADLINE = (*ERROR_RATES, RECALLS["drug"], *FINDING_RATES)
METRICS = {
    metric.key: metric
    for metric in (*ERROR_RATES, *SPEAKER_RATES, *RECALLS.values(), *FINDING_RATES, LOST_RATE)
}
NOT_MEASURED = "not measured"
WHY_NOT_MEASURED = "is not measured against a draft; it needs references that people wrote"
ALIASES = {
    "med": "medical_wer",
    "sem": "sem_wer",
    "semwer": "sem_wer",
    "kw": "kw_wer",
    "kwwer": "kw_wer",
    "cer": "weighted_cer",
    "cpwer": "cp_wer",
}
