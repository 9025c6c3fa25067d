"""Corpus figures under the protocol."""

import os
from collections.abc import Sequence
from dataclasses import astuple, dataclass
from functools import cached_property, lru_cache
from itertools import starmap

from rapidfuzz.distance import Levenshtein

from medwer_engine.errors import InputError, check_text, checked_texts
from medwer_engine.protocol.alignment import ProtocolAlignment, ProtocolText, Treatment
from medwer_engine.protocol.indic import WholeWords, has_indic_script, is_across_scripts
from medwer_engine.protocol.normalizer import Normalizer
from medwer_engine.protocol.terms import TermList, read_term_list
from medwer_engine.support.notices import Bearing
from medwer_engine.support.wording import counted


@dataclass(frozen=True, slots=True)
class ProtocolTotals:
    utts: int = 0
    edits: int = 0
    ref_words: int = 0
    med_edits: int = 0
    med_ref_words: int = 0
    whole_words: int = 0
    unfolded: int = 0
    across_scripts: int = 0

    def __add__(self, other: "ProtocolTotals") -> "ProtocolTotals":
        return ProtocolTotals(*map(sum, zip(astuple(self), astuple(other), strict=True)))

    def figures(self) -> dict[str, int | float | None]:
        return {
            "utts": self.utts,
            "ref_words": self.ref_words,
            "med_ref_words": self.med_ref_words,
            "wer": self.edits / self.ref_words if self.ref_words else None,
            "medical_wer": self.med_edits / self.med_ref_words if self.med_ref_words else None,
        }


def outside_protocol_notices(whole_words: int, unfolded: int, across_scripts: int) -> list[str]:
    causes = (
        (whole_words, "with Indic script, scored on whole words"),
        (unfolded, "that the normaliser cannot read, scored without number folding"),
    )
    return [
        Bearing.SCOPE.notice(f"Outside the protocol: {counted(count, 'pair')} {cause}.")
        for count, cause in causes
        if count
    ] + [
        Bearing.MISLEADING.notice(
            f"WER and medical-WER mean little for {counted(across_scripts, 'pair')} with Latin "
            "letters on one side and an Indic script on the other, since every word differs; "
            "read semWER."
        )
    ] * bool(across_scripts)


class Scorer:
    """Holds the normaliser and the term list, and scores any number of pairs with them."""

    def __init__(
        self, terms_path: str | os.PathLike[str] | TermList | None = None, fold_numbers: bool = True
    ) -> None:
        self.norm = Normalizer(fold_numbers)
        if isinstance(terms_path, str | os.PathLike):
            terms_path = TermList(read_term_list(terms_path, fold_numbers))
        self.terms = TermList() if terms_path is None else terms_path
        # Each system's pair for one reference follows the last.
        self._reference_words = lru_cache(1)(self.norm.words)

    def corpus(self, refs: Sequence[str], hyps: Sequence[str]) -> dict[str, int | float | None]:
        """`utts`, `ref_words`, `med_ref_words`, `wer` and `medical_wer`."""
        return self.totals(refs, hyps).figures()

    def totals(self, refs: Sequence[str], hyps: Sequence[str]) -> ProtocolTotals:
        refs, hyps = checked_texts(refs, "refs"), checked_texts(hyps, "hyps")
        if len(refs) != len(hyps):
            raise InputError(f"{len(refs)} references but {len(hyps)} hypotheses")
        find, distance = self.terms.find, Levenshtein.distance
        utts = edits = ref_words = med_edits = med_ref_words = across_scripts = 0
        treatments = {"protocol": 0, "whole_words": 0, "unfolded": 0}
        for pair in zip(refs, hyps, strict=True):
            ref, hyp, treatment = self._normalise(*pair)
            if not ref:
                continue
            terms = find(ref)[0]
            utts += 1
            ref_words += len(ref)
            med_ref_words += len(terms)
            treatments[treatment] += 1
            if ref != hyp:
                edits += distance(ref, hyp, score_hint=64)
                med_edits += distance(terms, find(hyp)[0])
                across_scripts += is_across_scripts(*pair)
        outside = treatments["whole_words"], treatments["unfolded"], across_scripts
        return ProtocolTotals(utts, edits, ref_words, med_edits, med_ref_words, *outside)

    def align(self, ref: str, hyp: str) -> ProtocolAlignment:
        check_text(ref, "ref")
        check_text(hyp, "hyp")
        return self.align_all([(ref, hyp)])[0]

    def align_all(self, pairs: Sequence[tuple[str, str]]) -> list[ProtocolAlignment]:
        """Takes all through one stage before the next, which keeps each in the CPU's caches."""
        normalised = list(starmap(self._normalise, pairs))
        references: dict[tuple[str, Treatment], ProtocolText] = {}
        sides = []
        for (ref, hyp), (said, heard, how) in zip(pairs, normalised, strict=True):
            if (ref, how) not in references:
                references[ref, how] = self._text(ref, said, how)
            sides.append((references[ref, how], self._text(hyp, heard, how), how))
        return list(starmap(ProtocolAlignment, sides))

    def words(self, text: str, treatment: Treatment) -> list[str]:
        """Part of a text, normalised as the whole was."""
        try:
            return self._normaliser_for(treatment).words(text)
        except (AssertionError, ValueError):
            return self._unfolded.words(text)

    def _text(self, text: str, words: list[str], treatment: Treatment) -> ProtocolText:
        return ProtocolText(text, words, self.terms, self._normaliser_for(treatment).locate)

    @cached_property
    def _unfolded(self) -> Normalizer:
        return Normalizer(fold_numbers=False)

    def _normaliser_for(self, treatment: Treatment) -> Normalizer | WholeWords:
        if treatment == "protocol":
            return self.norm
        return WholeWords() if treatment == "whole_words" else self._unfolded

    def _normalise(self, ref: str, hyp: str) -> tuple[list[str], list[str], Treatment]:
        treatment: Treatment = "whole_words"
        if not has_indic_script(ref):
            said = None
            try:
                said = self._reference_words(ref)
                return said, self.norm.words(hyp), "protocol"
            except (AssertionError, ValueError):
                treatment = "unfolded"
            if said == []:
                # The protocol skips the pair before it reads the hypothesis.
                return [], self._unfolded.words(hyp), treatment
        words = self._normaliser_for(treatment).words
        return words(ref), words(hyp), treatment
