"""kwWER: the share of the reference words inside keyword spans that the alignment got wrong."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate
from operator import attrgetter
from typing import NamedTuple

from medwer_engine.semantic.steps import ERROR_KINDS, Alignment
from medwer_engine.support.spans import KeywordSpan
from medwer_engine.tokens.kinds import FORM, FREE
from medwer_engine.tokens.quantities import Amount
from medwer_engine.tokens.tokenizer import Tokens

Keyword = tuple[int, int, str]
"""A range of reference tokens and its category."""


class KeywordCounts(NamedTuple):
    """One pair's wrong keywords, and all its keywords."""

    errors: int
    keywords: int
    by_category: dict[str, tuple[int, int]]
    """Errors and keywords. A word in two categories is in both, and once in the totals."""


def score_keywords(
    alignment: Alignment, spans: Sequence[KeywordSpan] | None, terms: Sequence[Keyword]
) -> KeywordCounts:
    """Without `spans`, the keywords are `terms` and the quantities."""
    ref = alignment.ref
    if spans is None:
        ranges = [*terms, *[(q.start, q.stop, "quantity") for q in ref.quantities if not q.vague]]
    else:
        ranges = list(_token_ranges(ref, spans))
    if not ranges:
        return KeywordCounts(0, 0, {})
    owners = _owners(ref)
    wrong = set()
    if alignment.errors:
        for step in alignment.steps:
            if step.kind in ERROR_KINDS:
                wrong.update(owners[step.ref_start : step.ref_stop])
        wrong.update(_split_quantities(alignment, owners))
    units: dict[str, set[int]] = defaultdict(set)
    for start, stop, category in ranges:
        units[category].update(
            [owners[at] for at in range(start, stop) if ref.kinds[at] not in FREE]
        )
    every = set().union(*units.values())
    by_category = {name: (len(own & wrong), len(own)) for name, own in units.items() if own}
    return KeywordCounts(len(every & wrong), len(every), by_category)


def _token_ranges(ref: Tokens, spans: Sequence[KeywordSpan]) -> Iterator[Keyword]:
    """A span that cuts a word takes the whole word."""
    starts, ends = [span[0] for span in ref.spans], [span[1] for span in ref.spans]
    for start, end, category in spans:
        if start < end:
            yield bisect_right(ends, start), bisect_left(starts, end), category


def _owners(ref: Tokens) -> list[int]:
    """For each token, a number that it shares with the rest of its written word or quantity."""
    weights = list(ref.weights)
    for quantity in ref.quantities:
        weights[quantity.start + 1 : quantity.stop] = [0] * (quantity.stop - quantity.start - 1)
    return list(accumulate(weights))


def _split_quantities(alignment: Alignment, owners: list[int]) -> Iterator[int]:
    """The words and quantities that an insertion changes: 5 mg heard as 5 to 10 mg, or as -5 mg."""
    hyp = alignment.hyp
    for step in alignment.steps:
        if step.kind == "insert" and hyp.kinds[step.hyp_start] != FORM:
            at = step.ref_start
            first = bisect_right(hyp.quantities, step.hyp_start, key=attrgetter("stop"))
            for quantity in hyp.quantities[first : first + 2]:
                if not isinstance(quantity, Amount) or quantity.start >= step.hyp_stop:
                    continue
                if quantity.start < step.hyp_start and at:
                    yield owners[at - 1]
                elif quantity.stop > step.hyp_stop and at < len(owners):
                    yield owners[at]
