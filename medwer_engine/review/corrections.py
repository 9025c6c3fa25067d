"""Reviewers' corrections to a reference."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from medwer_engine.evaluation.analysis import PairAnalysis
from medwer_engine.evaluation.consensus import heard_at
from medwer_engine.review.judgement import Anchor, Judgement
from medwer_engine.review.twins import digest
from medwer_engine.review.words import Error, Words, words_of
from medwer_engine.support.spans import Span

NO_WORDS = " "
"""The value of a correction that deletes words, since an empty one takes a correction away."""


class Correction(NamedTuple):
    span: Span
    words: str
    reviewer: str


def most_heard(pairs: Sequence[PairAnalysis], own: PairAnalysis, tokens: range) -> tuple[str, int]:
    """What most systems have for these reference tokens, and how many. A tie goes to `own`."""
    readings = [
        pair.hyp[slice(*heard_at(pair.semantic, tokens.start, tokens.stop))]
        for pair in (own, *pairs)
    ]
    keys = [tuple(words_of(text).items) for text in readings]
    votes = Counter(keys[1:])
    best = max(keys, key=votes.__getitem__)
    return readings[keys.index(best)], votes[best]


def correction_at(ref: Words, span: Span, words: str) -> tuple[Anchor, str]:
    """The anchor and the value to keep. A span within a word is widened to the whole word."""
    start, stop = ref.within(span)
    first, last = ref.span(start, stop)
    if start < stop:
        words = ref.text[first : span[0]] + words + ref.text[span[1] : last]
    anchor = Anchor(
        Error(start, stop - start, digest(ref.items[start:stop]), ""), ref.signs(start, stop)
    )
    return anchor, "" if words == ref.text[first:last] else words or NO_WORDS


def settle_corrections(
    ref: str, judgements: Iterable[Judgement]
) -> tuple[list[Correction], list[Judgement]]:
    """Those that apply, in the text's order, and those that have lost their place."""
    words = words_of(ref)
    kept: list[Correction] = []
    unmet = []
    for one in judgements:
        if one.anchor and (now := one.anchor.find(words, one.spot.ref)):
            span = words.span(now.at, now.at + now.size)
            if words.hash != one.spot.ref and _is_made(words, one):
                continue
            kept = [other for other in kept if not _clash(other.span, span)]
            kept += [Correction(span, one.value.strip(), one.reviewer)] * bool(one.value)
        elif one.value and not _is_made(words, one):
            unmet.append(one)
    return sorted(kept), unmet


def corrected(text: str, corrections: Sequence[Correction]) -> tuple[str, list[tuple[Span, int]]]:
    """The new text, and each span that was replaced with the length of what stands there."""
    edits = []
    for (start, end), words, _ in reversed(corrections):
        if start == end:
            words = " " * bool(text[:start][-1:].strip()) + words + " " * (start < len(text))
        elif not words and text[start - 1 : start] == " ":
            start -= 1
        elif not words and text[end : end + 1] == " ":
            end += 1
        text = text[:start] + words + text[end:]
        edits.append(((start, end), len(words)))
    return text, edits


def _is_made(ref: Words, correction: Judgement) -> bool:
    """Whether the reference has the right words at that place by now."""
    if correction.anchor is None or not correction.value:
        return False
    right, signs = words_of(correction.value).items, correction.anchor.signs
    twins = ref.twins(len(right), digest(right))
    if not right:
        # Every word has an empty place beside it, so both sides must agree.
        return len({twins.find(signs._replace(own=[sign])) for sign in signs.own} - {None}) == 1
    return twins.find(signs) is not None


def _clash(one: Span, other: Span) -> bool:
    return one == other or (one[0] < other[1] and other[0] < one[1])
