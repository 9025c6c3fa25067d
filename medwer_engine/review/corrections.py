"""Keeps a correction as a judgement, and finds its words again after the reference has changed."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from operator import attrgetter

from medwer_engine.corpus.corpus import Correction
from medwer_engine.review.anchors import (
    Anchor,
    Context,
    PlainWords,
    WordError,
    digest,
    text_hash,
    words_of,
)
from medwer_engine.review.log import Judgement
from medwer_engine.review.places import CANNOT_TELL, reading
from medwer_engine.review.state import Standing
from medwer_engine.semantic import Alignment
from medwer_engine.support.spans import Range, Span, touched
from medwer_engine.tokens.kinds import FREE

_WORDS_A_TAG = 5


def as_judgements(standing: Standing, row: int, new: Correction) -> Iterator[Judgement]:
    """What saves a correction of the reference as it was read."""
    index, (start, end) = standing.index, new.span
    ref, is_draft = words_of(index.corpus.refs[row]), index.corpus.draft is not None

    def judgement(anchor: Anchor, value: str) -> Judgement:
        spot = index.spot(0, row)._replace(ref=ref.hash)
        span = ref.span(anchor.error.at, anchor.error.at + anchor.error.size)
        covers = list(_in_hypotheses(standing, row, span)) if is_draft else []
        return Judgement("correction", value, index.fingerprint(0), spot, anchor, covers)

    for old in standing.corrections.get(row, ()):
        # Words that were put in at its edge are part of what was shown and replaced.
        if old.span[0] == old.span[1] in (start, end) and start < end:
            yield judgement(_anchored(ref, old.span, "")[0], "")
    anchor, value = _anchored(ref, new.span, _as_saved(standing, row, new))
    at, size, *_ = anchor.error
    is_withdrawn = value == ref.text[slice(*ref.span(at, at + size))] and not is_draft
    # A space deletes the words, since an empty value takes a correction away.
    yield judgement(anchor, "" if is_withdrawn else value or " ")


def is_made(standing: Standing, row: int, new: Correction) -> bool:
    """Whether saving this correction would change nothing."""
    ref = words_of(standing.index.corpus.refs[row])
    anchor, words = _anchored(ref, new.span, _as_saved(standing, row, new))
    span = ref.span(anchor.error.at, anchor.error.at + anchor.error.size)
    made = [old for old in standing.corrections.get(row, ()) if old.span == span]
    if made or standing.index.corpus.draft:
        return made == [Correction(span, words)]
    return words == ref.text[slice(*span)]


def _as_saved(standing: Standing, row: int, new: Correction) -> str:
    """One tag excuses only a few words, so a long stretch that is unclear gets several."""
    if new.words != CANNOT_TELL:
        return " ".join(new.words.split())
    pairs = standing.original.as_read.pairs(row)
    longest = max(len(reading(pair, new.span).split()) for pair in pairs)
    return " ".join([CANNOT_TELL] * (1 + longest // _WORDS_A_TAG))


def _anchored(ref: PlainWords, span: Span, words: str) -> tuple[Anchor, str]:
    """The anchor and the value to keep. A span within a word is widened to the whole word."""
    start, stop = ref.within(span)
    if start == stop < len(ref.spans) and ref.spans[start][0] < span[0]:
        stop += 1  # An insertion amid a run of characters.
    # A sign is no word, so the word beyond it is taken in: the dash of `A-`.
    first, last = ref.span(start, stop)
    start -= start > 0 and bool(ref.text[span[0] : min(first, span[1])].strip())
    is_signed = bool(ref.text[last if first < last else span[0] : span[1]].strip())
    stop += stop < len(ref.spans) and is_signed
    first, last = ref.span(start, stop)
    if start < stop:
        words = ref.text[first : span[0]] + words + ref.text[span[1] : last]
    error = WordError(start, stop - start, digest(ref.items[start:stop]), "")
    return Anchor(error, ref.context(start, stop)), words


def corrections_in(
    standing: Standing, row: int, judgements: Sequence[Judgement]
) -> tuple[list[Correction], list[Judgement]]:
    """Those that apply, in the text's order, and those that have lost their place."""
    kept: list[Correction] = []
    unmet = []
    for judgement in judgements:
        anchor, value = judgement.anchor, judgement.value
        if judgement.deed != "correction" or anchor is None:
            continue
        corpus = standing.index.corpus
        ref, found = words_of(corpus.refs[row]), None
        if ref.hash != judgement.spot.ref:
            found = _by_hypotheses(standing, row, judgement) if corpus.draft else None
            found = found or (_made_at(ref, anchor, value) if value else None)
            if found and not corpus.draft:
                continue
        if not found and (now := anchor.find(ref, judgement.spot.ref)):
            found = now.at, now.at + now.size
        if found:
            span = ref.span(*found)
            kept = [old for old in kept if old.span != span and not overlap(old.span, span)]
            if value:
                kept.append(Correction(span, value.strip()))
        elif value:
            unmet.append(judgement)
    return sorted(kept), unmet


def overlap(a: Span, b: Span) -> bool:
    """Whether each of two spans starts before the other ends."""
    return a[0] < b[1] and b[0] < a[1]


def is_on_corrected_words(judgement: Judgement, ref: str, made: Sequence[Correction]) -> bool:
    """Such a judgement has served its turn, and is no loss."""
    if not made or judgement.anchor is None:
        return False
    words = words_of(ref)
    if not (now := judgement.anchor.find(words, judgement.spot.ref)):
        return False
    start, end = words.span(now.at, now.at + now.size)
    return any(old.span[0] <= end + 1 and start <= old.span[1] + 1 for old in made)


def _made_at(ref: PlainWords, anchor: Anchor, correction: str) -> Range | None:
    """Where the reference has the right words by now, if it has them at that place."""
    right, context = words_of(correction).items, anchor.context
    places = ref.occurrences(len(right), digest(right))
    at = places.find(context)
    if not right:
        # Every word has an empty place beside it, so both sides must agree.
        found = {places.find(context._replace(signs=[sign])) for sign in context.signs}
        found.discard(None)
        at = found.pop() if len(found) == 1 else None
    return None if at is None else (at, at + len(right))


def _in_hypotheses(standing: Standing, row: int, span: Span) -> Iterator[Anchor]:
    """The same place in each system's text, which stays as it is when a draft is voted anew.

    Such an anchor counts characters, and has the hash of the whole text.
    """
    for pair in standing.original.as_read.pairs(row):
        if heard := _across(pair.semantic, span, is_from_ref=True):
            place = WordError(heard[0], heard[1] - heard[0], text_hash(pair.hyp), "")
            yield Anchor(place, Context())


def _by_hypotheses(standing: Standing, row: int, judgement: Judgement) -> Range | None:
    evaluation = standing.original.as_read
    systems = {hyp: system for system, (_, hyp) in enumerate(standing.index.hashes(row))}
    for at, size, hyp, _ in (anchor.error for anchor in judgement.covers):
        if hyp in systems:
            pair = evaluation.pair(systems[hyp], row)
            if span := _across(pair.semantic, (at, at + size), is_from_ref=False):
                return words_of(pair.ref).within(span)
    return None


def _across(alignment: Alignment, span: Span, is_from_ref: bool) -> Span | None:
    """A span on the other side, if at each end the two agree in the word outside it or within."""
    steps = alignment.steps
    ours, theirs = (alignment.ref, alignment.hyp)[:: 1 if is_from_ref else -1]
    own, other = (attrgetter(f"{side}_start", f"{side}_stop") for side in ("ref", "hyp"))
    own, other = (own, other) if is_from_ref else (other, own)

    def same_token(token: int, edge: int) -> int | None:
        step = steps[bisect_right(steps, token, key=lambda step: own(step)[1])]
        if step.kind == "equal":
            return int(token - own(step)[0] + other(step)[0])
        is_at_edge = step.kind == "match" and token == own(step)[edge] - edge
        return int(other(step)[edge] - edge) if is_at_edge else None

    start, stop = touched(ours.spans, span)
    before = len(ours.kinds[:start].rstrip(FREE)) - 1
    after = len(ours) - len(ours.kinds[stop:].lstrip(FREE))
    first = same_token(before, 1) if before >= 0 else -1
    last = same_token(after, 0) if after < len(ours) else len(theirs)
    if first is None and start < stop and (inner := same_token(start, 0)) is not None:
        first = inner - 1
    if last is None and start < stop and (inner := same_token(stop - 1, 1)) is not None:
        last = inner + 1
    if first is None or last is None:
        return None
    between = theirs.kinds[first + 1 : last]
    first = last - len(between.lstrip(FREE))
    return theirs.span(first, first + len(between.strip(FREE)))
