"""One aligned pair as the detectors see it: two sides, each with its wrong tokens and its terms."""

from bisect import bisect_left, bisect_right
from itertools import compress
from operator import attrgetter, itemgetter

from medwer_engine.findings.finding import Finding, Kind, Range, Severity
from medwer_engine.language import cues
from medwer_engine.lexicon.search import Lexicon, Term, stems_of
from medwer_engine.semantic import ERROR_KINDS, Alignment, Quantity, Step, Tokens
from medwer_engine.tokens.kinds import FREE, UNBROKEN

_MEDICATION = cues.words("medication")
ECHO_REACH = 8
"""How many tokens apart a word and its repeat may be."""
_LONGEST_QUOTE = 5
_start, _stop = itemgetter(0), itemgetter(1)
_REF, _HYP = 0, 1
_STOPS = attrgetter("ref_stop"), attrgetter("hyp_stop")

Edit = tuple[int, int, int, int]
"""A run of errors: its reference tokens, then its hypothesis tokens."""


class Side:
    """The reference or the hypothesis. Most checks read the same from either."""

    __slots__ = (
        "_lexicon",
        "_own",
        "_steps",
        "_terms",
        "breaks",
        "explained",
        "kinds",
        "stems",
        "tokens",
        "wrong",
        "wrong_at",
        "wrong_kinds",
        "wrong_stems",
    )

    def __init__(
        self, tokens: Tokens, lexicon: Lexicon, steps: list[Step], own: int, wrong_at: list[int]
    ) -> None:
        self.tokens = tokens
        self.kinds = kinds = tokens.kinds
        self.breaks = tokens.breaks
        self.stems = stems = stems_of(tokens)
        self._lexicon = lexicon
        self._terms: list[Term] | None = None
        self.wrong_at = wrong_at
        self.wrong = wrong = bytearray(len(stems))
        self.wrong_stems: set[str] = set()
        self.wrong_kinds = ""
        for at in wrong_at:
            wrong[at] = 1
        if wrong_at:
            self.wrong_stems.update(compress(stems, wrong))
            self.wrong_kinds = "".join(compress(kinds, wrong))
        self.explained = bytearray(len(stems))
        """The tokens that a finding already accounts for."""
        self._steps = steps
        self._own = own

    @property
    def terms(self) -> list[Term]:
        if self._terms is None:
            self._terms = self._lexicon.find(self.tokens, self.stems)
        return self._terms

    def is_wrong(self, start: int, stop: int) -> bool:
        return 1 in self.wrong[start:stop]

    def is_open(self, start: int, stop: int) -> bool:
        """Whether no finding covers any of these tokens yet."""
        return 1 not in self.explained[start:stop]

    def is_content(self, at: int) -> bool:
        return self.stems[at] not in cues.FUNCTION_WORDS and self.kinds[at] not in FREE

    def facing(self, start: int, stop: int) -> Range:
        """The other side's tokens that the alignment puts against these."""
        first = self._across(start)
        return first if stop <= start + 1 else (first[0], self._across(stop - 1)[1])

    def _across(self, at: int) -> Range:
        steps = self._steps
        step = steps[min(bisect_right(steps, at, key=_STOPS[self._own]), len(steps) - 1)]
        if self._own == _REF:
            _, start, stop, first, last, _, _, _ = step
        else:
            _, first, last, start, stop, _, _, _ = step
        if stop - start == last - first:
            return first + at - start, first + at - start + 1
        return first, last

    def terms_in(self, start: int, stop: int) -> list[Term]:
        first = bisect_right(self.terms, start, key=_stop)
        return self.terms[first : bisect_left(self.terms, stop, first, key=_start)]

    def quantities_in(self, start: int, stop: int) -> list[Quantity]:
        quantities = self.tokens.quantities
        first = bisect_right(quantities, start, key=_stop)
        return quantities[first : bisect_left(quantities, stop, first, key=_start)]

    def near(self, start: int, stop: int, reach: int) -> list[str]:
        """The stems of a range and of `reach` tokens on each side of it."""
        return self.stems[max(0, start - reach) : stop + reach]

    def is_about_medicine(self, start: int, stop: int, reach: int) -> bool:
        return not _MEDICATION.isdisjoint(self.near(start, stop, reach)) or any(
            term.entry.type == "drug" for term in self.terms_in(start - reach, stop + reach)
        )

    def names_several(self, kind: str, start: int, stop: int) -> bool:
        """With two drugs or body parts close by, the same dose or side twice is no stutter."""
        terms = self.terms_in(start - ECHO_REACH, stop + ECHO_REACH)
        return len({term.entry.meaning for term in terms if term.entry.type == kind}) > 1

    def runs_on(self, at: int) -> bool:
        """Whether another token follows this one with no punctuation between."""
        return 0 <= at < len(self.stems) - 1 and self.breaks[at] in UNBROKEN

    def spoken(self, start: int, stop: int) -> list[int]:
        """The tokens of a range, without fillers and tags."""
        kinds = self.kinds
        return [at for at in range(max(0, start), min(stop, len(kinds))) if kinds[at] not in FREE]

    def quote(self, start: int, stop: int, most: int = _LONGEST_QUOTE) -> str:
        """The words as written, in lower case and cut to a few."""
        shown = min(stop, start + most)
        first, last = self.tokens.span(start, shown)
        text = " ".join(self.tokens.text[first:last].lower().split())
        return text[:60] + "…" if shown < stop or len(text) > 60 else text


class Pair:
    __slots__ = ("edits", "findings", "hyp", "kinds_near", "lexicon", "ref", "steps", "wrong_stems")

    def __init__(self, alignment: Alignment, lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        self.findings: list[Finding] = []
        self.steps = [step for step in alignment.steps if step[0] in ERROR_KINDS]
        """The steps that are errors."""
        self.edits: list[Edit] = []
        edits, said, heard = self.edits, alignment.ref.kinds, alignment.hyp.kinds
        ref_at: list[int] = []
        hyp_at: list[int] = []
        near = []
        for _, start, stop, first, last, _, _, _ in self.steps:
            ref_at += range(start, stop)
            hyp_at += range(first, last)
            near.append(said[start - 2 if start > 2 else 0 : stop + 3])
            near.append(heard[first - 2 if first > 2 else 0 : last + 3])
            if edits and not said[edits[-1][1] : start].strip(FREE):
                start, _, first, _ = edits.pop()
            edits.append((start, stop, first, last))
        self.kinds_near = "".join(near)
        """The kinds of the tokens in and around the errors, for a detector to rule a pair out."""
        self.ref = Side(alignment.ref, lexicon, alignment.steps, _REF, ref_at)
        self.hyp = Side(alignment.hyp, lexicon, alignment.steps, _HYP, hyp_at)
        self.wrong_stems = self.ref.wrong_stems | self.hyp.wrong_stems

    def other(self, side: Side) -> Side:
        return self.hyp if side is self.ref else self.ref

    def touches(self, stems: frozenset[str]) -> bool:
        """Whether any of these stems is in an error."""
        return not stems.isdisjoint(self.wrong_stems)

    def report(
        self, kind: Kind, severity: Severity, ref: Range | None, hyp: Range | None, why: str
    ) -> None:
        """Adds a finding. A side left out is what faces the other."""
        for side, own in ((self.ref, ref), (self.hyp, hyp)):
            if own:
                side.explained[own[0] : own[1]] = b"\1" * (own[1] - own[0])
        if ref is None:
            assert hyp is not None
            ref = self.hyp.facing(*hyp)
        if hyp is None:
            hyp = self.ref.facing(*ref)
        left, right = self.ref.tokens, self.hyp.tokens
        ref_span, hyp_span = left.span(*ref), right.span(*hyp)
        said, heard = left.text[slice(*ref_span)], right.text[slice(*hyp_span)]
        self.findings.append(Finding(kind, severity, said, heard, ref_span, hyp_span, why, kind))

    def report_on(self, side: Side, kind: Kind, severity: Severity, at: Range, why: str) -> None:
        ref, hyp = (at, None) if side is self.ref else (None, at)
        self.report(kind, severity, ref, hyp, why)
