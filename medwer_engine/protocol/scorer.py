"""Corpus figures under the protocol."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import astuple, dataclass
from functools import cached_property
from itertools import starmap
from operator import add, itemgetter

from rapidfuzz.distance import Levenshtein

from medwer_engine.errors import InputError, check_text, checked_texts
from medwer_engine.protocol.alignment import ProtocolAlignment, ProtocolText, Treatment
from medwer_engine.protocol.indic import WholeWords, has_indic_script, is_across_scripts
from medwer_engine.protocol.normalizer import Coder, Normalizer
from medwer_engine.protocol.terms import TermFinder, TermList, read_term_list
from medwer_engine.support.notices import Bearing, Notice
from medwer_engine.support.wording import counted
from medwer_engine.support.workers import batches


@dataclass(frozen=True, slots=True)
class ProtocolTotals:
    """Counts that add up over pairs. The last three count the pairs outside the protocol."""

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
        """The sizes and the two rates, as `score` prints them."""
        return {
            "utts": self.utts,
            "ref_words": self.ref_words,
            "med_ref_words": self.med_ref_words,
            "wer": self.edits / self.ref_words if self.ref_words else None,
            "medical_wer": self.med_edits / self.med_ref_words if self.med_ref_words else None,
        }


def outside_protocol_notices(whole_words: int, unfolded: int, across_scripts: int) -> list[Notice]:
    """A notice for each of these counts of pairs that is not zero."""
    causes = (
        (whole_words, "with Indic script, scored on whole words"),
        (unfolded, "that the normaliser cannot read, scored without number folding"),
    )
    notices = [
        Notice(f"Outside the protocol: {counted(count, 'pair')} {cause}.", Bearing.SCOPE)
        for count, cause in causes
        if count
    ]
    if across_scripts:
        text = (
            f"WER and medical-WER mean little for {counted(across_scripts, 'pair')} with Latin "
            "letters on one side and an Indic script on the other, since every word differs; "
            "read semWER."
        )
        notices.append(Notice(text, Bearing.MISLEADING))
    return notices


class Scorer:
    """Holds the normaliser and the term list, and scores any number of pairs with them."""

    def __init__(
        self, terms_path: str | os.PathLike[str] | TermList | None = None, fold_numbers: bool = True
    ) -> None:
        if isinstance(terms_path, str | os.PathLike):
            terms_path = TermList(read_term_list(terms_path, fold_numbers))
        self.terms = TermList() if terms_path is None else terms_path
        self.norm = Normalizer(fold_numbers, sought=self.terms.matcher.words)
        self._finder = TermFinder(self.terms.matcher, self.norm.coder().codes)

    def corpus(self, refs: Sequence[str], hyps: Sequence[str]) -> dict[str, int | float | None]:
        """`utts`, `ref_words`, `med_ref_words`, `wer` and `medical_wer`."""
        return self.totals(refs, hyps).figures()

    def totals(self, refs: Sequence[str], hyps: Sequence[str]) -> ProtocolTotals:
        """The counts of each reference against the hypothesis in its place, added up."""
        refs, hyps = checked_texts(refs, "refs"), checked_texts(hyps, "hyps")
        if len(refs) != len(hyps):
            raise InputError(f"{len(refs)} references but {len(hyps)} hypotheses")
        cuts = batches(map(add, map(len, refs), map(len, hyps)))
        return sum((self._totals(refs[cut], hyps[cut]) for cut in cuts), ProtocolTotals())

    def align(self, ref: str, hyp: str) -> ProtocolAlignment:
        """One pair's word alignment, counts and terms."""
        check_text(ref, "ref")
        check_text(hyp, "hyp")
        return self.align_all([(ref, hyp)])[0]

    def align_all(self, pairs: Sequence[tuple[str, str]]) -> list[ProtocolAlignment]:
        """Takes all through one stage before the next, which keeps each in the CPU's caches."""
        coder, finder = self._coding()
        normalised = list(self._normalise(coder, pairs))
        references: dict[tuple[str, Treatment], ProtocolText] = {}
        sides = []
        for (ref, hyp), (said, heard, how) in zip(pairs, normalised, strict=True):
            locate = coder.locate if how == "protocol" else self._normaliser_for(how).locate
            if (own := references.get((ref, how))) is None:
                own = references[ref, how] = ProtocolText(ref, said, finder, locate)
            sides.append((own, ProtocolText(hyp, heard, finder, locate), how))
        return list(starmap(ProtocolAlignment, sides))

    def words(self, text: str, treatment: Treatment) -> list[str]:
        """Part of a text, normalised as the whole was."""
        try:
            return self._normaliser_for(treatment).words(text)
        except (AssertionError, ValueError):
            return self._unfolded.words(text)

    def _coding(self) -> tuple[Coder, TermFinder]:
        coder, finder = self.norm.coder(), self._finder
        if finder.codes is not coder.codes:
            finder = self._finder = TermFinder(self.terms.matcher, coder.codes)
        return coder, finder

    def _totals(self, refs: list[str], hyps: list[str]) -> ProtocolTotals:
        coder, finder = self._coding()
        find, distance = finder.find, Levenshtein.distance
        utts = edits = ref_words = med_edits = med_ref_words = 0
        treatments = {"protocol": 0, "whole_words": 0, "unfolded": 0}
        normalised = list(self._normalise(coder, zip(refs, hyps, strict=True)))
        for ref, hyp, treatment in filter(itemgetter(0), normalised):
            terms = find(ref)
            utts += 1
            ref_words += len(ref)
            med_ref_words += len(terms)
            treatments[treatment] += 1
            if ref != hyp:
                edits += distance(ref, hyp, score_hint=64)
                if (heard := find(hyp)) != terms:
                    med_edits += distance(terms, heard)
        across_scripts = sum(map(is_across_scripts, refs, hyps))
        outside = treatments["whole_words"], treatments["unfolded"], across_scripts
        return ProtocolTotals(utts, edits, ref_words, med_edits, med_ref_words, *outside)

    @cached_property
    def _unfolded(self) -> Normalizer:
        return Normalizer(fold_numbers=False)

    def _normaliser_for(self, treatment: Treatment) -> Normalizer | WholeWords:
        if treatment == "protocol":
            return self.norm
        return WholeWords() if treatment == "whole_words" else self._unfolded

    def _normalise(
        self, coder: Coder, pairs: Iterable[tuple[str, str]]
    ) -> Iterator[tuple[str, str, Treatment]]:
        """Each pair's two sides in codes, and how they were normalised."""
        coded, encode = coder.coded, coder.codes.of
        last = said = None
        for ref, hyp in pairs:
            treatment: Treatment = "whole_words"
            if ref.isascii() or not has_indic_script(ref):
                try:
                    if ref is not last:  # Each system's pair for one reference follows the last.
                        said = last = None
                        said, last = coded(ref), ref
                    yield said or "", coded(hyp), "protocol"
                    continue
                except (AssertionError, ValueError):
                    treatment = "unfolded"
            words = self._normaliser_for(treatment).words
            # The protocol skips a pair without reference words before it reads the hypothesis.
            is_skipped = treatment == "unfolded" and said == ""
            yield "" if is_skipped else encode(words(ref)), encode(words(hyp)), treatment
