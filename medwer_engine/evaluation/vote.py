"""Votes one text out of several systems' transcripts of the same speech."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from medwer_engine.corpus.corpus import Correction
from medwer_engine.corpus.corrections import CorrectedText
from medwer_engine.corpus.segment import Recording, Segment
from medwer_engine.evaluation.pipeline import Pipeline
from medwer_engine.lexicon.search import SearchedText
from medwer_engine.recordings.resegment import Resegmenter
from medwer_engine.semantic import ERROR_KINDS, Alignment
from medwer_engine.tokens.kinds import FREE, UNBROKEN
from medwer_engine.tokens.tokenizer import Tokens

_SILENCE = 0.6
"""What a vote for no word counts. Recognisers drop words more often than they invent them."""
_STOP = re.compile(r"[.?।]")


class _Vote(NamedTuple):
    """What one system has in place of a token of the pivot, or in the gap before it."""

    keys: tuple[str, ...]
    tokens: Tokens
    start: int
    stop: int
    covers: int = 1
    """How many tokens of the pivot it stands for."""


def vote(pipeline: Pipeline, texts: Sequence[str], turns: Sequence[Recording]) -> Recording:
    """The draft, as turns. The order of the systems makes no difference.

    The most central text is the pivot. It keeps its form wherever it is not outvoted.
    """
    prepared = [pipeline.prepare(text) for text in texts]
    first, *others = _by_centrality(prepared)
    pivot = prepared[first]
    aligned = pipeline.align_all([pivot] * len(others), [prepared[n] for n in others])
    changes = _changes(pivot.tokens, [pair.alignment for pair in aligned])
    draft = CorrectedText(texts[first], changes)
    richest = max([first, *others], key=lambda n: _richness(turns[n]))
    if richest == first:
        return draft.turns(turns[first] or [Segment(texts[first])])
    return _in_turns(draft.text, turns[richest])


def _by_centrality(texts: Sequence[SearchedText]) -> list[int]:
    """The closest to all the others first, but a text with punctuation before one without."""
    keys = [_spoken(text.tokens, 0, len(text.tokens)) for text in texts]
    apart = [0] * len(texts)
    for a, b in combinations(range(len(texts)), 2):
        distance = Levenshtein.distance(keys[a], keys[b], score_hint=len(keys[a]) // 8)
        apart[a] += distance
        apart[b] += distance
    order = sorted(range(len(texts)), key=lambda n: (apart[n], -len(keys[n]), texts[n].tokens.text))
    # The farthest may be a failed run, which no vote would mend.
    sound = order[: max(2, len(order) - 1)]
    readable = [n for n in sound if _STOP.search(texts[n].tokens.text)] or order
    return [readable[0], *(n for n in order if n != readable[0])]


def _spoken(tokens: Tokens, start: int, stop: int) -> tuple[str, ...]:
    pairs = zip(tokens.keys[start:stop], tokens.kinds[start:stop], strict=True)
    return tuple([key for key, kind in pairs if kind not in FREE])


def _changes(pivot: Tokens, others: Sequence[Alignment]) -> Iterator[Correction]:
    """A slot is a gap (even) or a token (odd) of the pivot. Only dissent is listed."""
    slots: dict[int, list[_Vote]] = {}
    for alignment in others:
        for slot, dissent in _dissent(alignment):
            slots.setdefault(slot, []).append(dissent)
    won: list[tuple[int, int, _Vote]] = []
    for slot, votes in sorted(slots.items()):
        at, is_token = divmod(slot, 2)
        if won and at < won[-1][1]:
            continue
        agreeing = len(others) + 1 - len(votes)
        winner = _at_token(votes, agreeing) if is_token else _in_gap(votes, agreeing)
        if winner and won and won[-1][1] == at and not winner.keys and not won[-1][2].keys:
            won[-1] = won[-1][0], at + 1, winner
        elif winner:
            won.append((at, at + winner.covers, winner))
    for (start, stop, winner), following in zip(won, [*won[1:], None], strict=bool(won)):
        is_next_free = stop < len(pivot) and not (following and following[0] <= stop)
        yield _correction(pivot, start, stop, winner, is_next_free)


def _dissent(alignment: Alignment) -> Iterator[tuple[int, _Vote]]:
    hyp = alignment.hyp
    for kind, start, stop, first, last, *_ in alignment.steps:
        if kind == "delete":
            yield from ((2 * at + 1, _Vote((), hyp, first, last)) for at in range(start, stop))
        elif kind in ERROR_KINDS:
            heard = _Vote(_spoken(hyp, first, last), hyp, first, last, stop - start)
            yield 2 * start + (start < stop), heard


def _at_token(votes: list[_Vote], agreeing: int) -> _Vote | None:
    """A tie goes to the pivot, and then to the more central system."""
    counts = Counter(vote.keys for vote in votes)
    score, best = max(
        ((counts[vote.keys] * (1 if vote.keys else _SILENCE), vote) for vote in votes),
        key=lambda scored: scored[0],
    )
    return best if score > agreeing else None


def _in_gap(votes: list[_Vote], silent: int) -> _Vote | None:
    """The words of the likeliest insertion, from the first to the last that outvote silence."""
    counts = Counter(key for vote in votes for key in set(vote.keys))
    best = max(votes, key=lambda vote: sum(counts[key] - 1 for key in set(vote.keys)))
    tokens = best.tokens

    def is_voted(key: str) -> bool:
        lacking = sum(len(vote.keys) < len(best.keys) for vote in votes if key not in vote.keys)
        return counts[key] > _SILENCE * (silent + lacking)

    kept = [at for at in range(best.start, best.stop) if is_voted(tokens.keys[at])]
    return best._replace(start=kept[0], stop=kept[-1] + 1) if kept else None


def _correction(
    pivot: Tokens, start: int, stop: int, winner: _Vote, is_next_free: bool
) -> Correction:
    """A sentence's capital stays at its start, if the next word is free to take or give it up."""
    tokens, span = winner.tokens, pivot.span(start, stop)
    words = tokens.text[slice(*tokens.span(winner.start, winner.stop))] if winner.keys else ""
    opens_sentence = start == 0 or _STOP.search(pivot.text, pivot.spans[start - 1][1], span[0])
    goes_on = winner.start > 0 and tokens.breaks[winner.start - 1] in UNBROKEN
    if start == stop > 0 and goes_on and tokens.breaks[winner.stop - 1] not in UNBROKEN:
        # They end a phrase, so they stand before the pivot's punctuation.
        return Correction((pivot.spans[start - 1][1],) * 2, words)
    if not opens_sentence or not pivot.text[span[0] : span[0] + 1].isupper():
        return Correction(span, words)
    if is_next_free and (start == stop or not words):
        following = pivot.text[slice(*pivot.spans[stop])]
        if words and tokens.keys[winner.stop : winner.stop + 1] == pivot.keys[stop : stop + 1]:
            following = tokens.text[slice(*tokens.spans[winner.stop])]
        span, words = pivot.span(start, stop + 1), f"{words} {following}".lstrip()
    return Correction(span, words[:1].upper() + words[1:] if words[:2].islower() else words)


def _richness(turns: Recording) -> tuple[bool, bool]:
    return len({turn.speaker for turn in turns}) > 1, any(turn.start is not None for turn in turns)


def _in_turns(text: str, donor: Recording) -> Recording:
    """The text, with the speakers and times of another system's turns."""
    pieces, _ = Resegmenter(donor).resegment([Segment(text)])
    return [
        Segment(" ".join(text[start:end] for _, start, end in own), *turn[1:4])
        for turn, own in zip(donor, pieces, strict=True)
        if own
    ]
