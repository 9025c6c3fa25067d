"""One pair under the protocol: its counts, its word alignment and what became of its terms."""

from bisect import bisect_left
from collections.abc import Callable
from functools import cached_property
from typing import Literal, NamedTuple

from rapidfuzz.distance import Levenshtein, Opcodes

from medwer_engine.protocol.normalizer import Located
from medwer_engine.protocol.terms import TermFinder
from medwer_engine.support.spans import Mention, Span, TermStatus

Treatment = Literal["protocol", "whole_words", "unfolded"]
"""How a pair was normalised: by the protocol, or in one of the two ways outside it."""

_LONGEST_HEARD = 6


class ProtocolCounts(NamedTuple):
    """One pair's edits and sizes, in words and (`med_`) in terms."""

    edits: int
    ref_words: int
    med_edits: int | None
    med_ref_words: int | None
    substitutions: int
    deletions: int
    insertions: int


class ProtocolText:
    """One side of a pair, normalised."""

    def __init__(
        self, text: str, coded: str, finder: TermFinder, locate: Callable[[str], list[Located]]
    ) -> None:
        self.text, self.coded, self.finder, self._locate = text, coded, finder, locate
        self.terms = finder.find(coded)

    @cached_property
    def keys(self) -> list[str]:
        return self.finder.codes.words(self.coded)

    @cached_property
    def spans(self) -> list[Span]:
        return [span for _, span in self._locate(self.text)]

    def span(self, start: int, stop: int) -> Span:
        """Where tokens `start` to `stop` stand in the original text."""
        if start < stop:
            return self.spans[start][0], self.spans[stop - 1][1]
        at = self.spans[start - 1][1] if start else 0
        return at, at

    def term_ranges(self) -> list[tuple[int, int]]:
        """The tokens of each of `terms`."""
        ranges, stop = [], 0
        for term in self.terms:
            coded = self.finder.codes.of(term.split())
            start = self.coded.index(coded, stop)
            stop = start + len(coded)
            ranges.append((start, stop))
        return ranges


class ProtocolAlignment:
    """The word edits that turn `ref` into `hyp`, and the counts and mentions that follow."""

    is_checked = True
    """If not, it has no counts of terms: the list is English, and French `pain` is bread."""

    def __init__(self, ref: ProtocolText, hyp: ProtocolText, treatment: Treatment) -> None:
        self.ref = ref
        self.hyp = hyp
        self.treatment = treatment
        self.edits = Levenshtein.editops(ref.coded, hyp.coded, score_hint=64)

    @property
    def counts(self) -> ProtocolCounts | None:
        """None for a pair that the protocol skips, its reference having no words."""
        counts = self._counts()
        if counts is None or self.is_checked:
            return counts
        return counts._replace(med_edits=None, med_ref_words=None)

    def _counts(self) -> ProtocolCounts | None:
        ref, hyp = self.ref, self.hyp
        if not ref.coded:
            return None
        tags = [edit[0] for edit in self.edits.as_list()]
        return ProtocolCounts(
            len(tags),
            len(ref.coded),
            Levenshtein.distance(ref.terms, hyp.terms),
            len(ref.terms),
            tags.count("replace"),
            tags.count("delete"),
            tags.count("insert"),
        )

    @property
    def opcodes(self) -> Opcodes:
        return self.edits.as_opcodes()

    def outcomes(self) -> list[tuple[str, str, TermStatus, str]]:
        """The mentions without their places, which most pairs then need not work out."""
        if self.ref.terms == self.hyp.terms:
            return [(term, "", "hit", "") for term in self.ref.terms]
        return [mention[:4] for mention in self.mentions()]

    def mentions(self) -> list[Mention]:
        """Hits come from the term alignment, and what was heard from the word alignment."""
        ref_ranges, hyp_ranges = self.ref.term_ranges(), self.hyp.term_ranges()
        hits = {
            block.a + offset: block.b + offset
            for block in Levenshtein.editops(self.ref.terms, self.hyp.terms).as_matching_blocks()
            for offset in range(block.size)
        }
        unclaimed = set(range(len(hyp_ranges))).difference(hits.values())
        mentions = []
        for index, (term, place) in enumerate(zip(self.ref.terms, ref_ranges, strict=True)):
            if index in hits:
                mentions.append(Mention(term, "", "hit", "", place, hyp_ranges[hits[index]]))
                continue
            start, stop = self._heard_at(*place)
            status: TermStatus = "missed"
            rival = bisect_left(hyp_ranges, (stop, 0)) - 1
            if start < stop and rival in unclaimed and hyp_ranges[rival][1] > start:
                unclaimed.remove(rival)
                status = "replaced"
                start, stop = min(start, hyp_ranges[rival][0]), max(stop, hyp_ranges[rival][1])
            coded = self.hyp.coded[start : min(stop, start + _LONGEST_HEARD)]
            heard = " ".join(self.hyp.finder.codes.words(coded))
            mentions.append(Mention(term, "", status, heard, place, (start, stop)))
        return mentions + [
            Mention(self.hyp.terms[index], "", "invented", "", None, hyp_ranges[index])
            for index in sorted(unclaimed)
        ]

    @cached_property
    def _hyp_ranges(self) -> list[tuple[int, int]]:
        """For each reference word, the hypothesis words in its place, with insertions beside it."""
        ranges: list[tuple[int, int]] = []
        inserted_from = None
        last_tag = ""
        for tag, ref_start, ref_stop, hyp_start, hyp_stop in self.opcodes.as_list():
            size = ref_stop - ref_start
            if tag == "insert" and last_tag == "replace":
                ranges[-1] = ranges[-1][0], hyp_stop
            elif tag == "delete":
                ranges += [(hyp_start, hyp_start)] * size
            elif tag != "insert":
                ranges += [(at, at + 1) for at in range(hyp_start, hyp_stop)]
                if tag == "replace" and inserted_from is not None:
                    ranges[-size] = inserted_from, hyp_start + 1
            inserted_from = hyp_start if tag == "insert" else None
            last_tag = tag
        return ranges

    def _heard_at(self, start: int, stop: int) -> tuple[int, int]:
        return self._hyp_ranges[start][0], self._hyp_ranges[stop - 1][1]
