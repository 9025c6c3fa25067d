"""Aligns the tokens between two equal stretches, by dynamic programming."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from operator import add

from numpy import float64
from rapidfuzz.distance.Levenshtein import normalized_distance
from rapidfuzz.process import cdist, extract

from medwer_engine.language.language import Language
from medwer_engine.semantic.matches import Matches, SpanMatcher
from medwer_engine.semantic.spellings import KnownTerms
from medwer_engine.semantic.steps import (
    BOTH_FREE,
    EQUAL,
    Move,
    Run,
    deleted,
    distance,
    inserted,
    paired,
    respelled,
    with_runs_joined,
)
from medwer_engine.tokens.kinds import (
    FREE,
    NEGATION,
    NO_SOUND,
    QUANTITY_KINDS,
    SENTENCE,
    TAG,
    WORD,
    YES,
    YES_SOUND,
    Token,
)

_WINDOW = 20
_SHORTEST_SPLIT = 5
_LONGEST_WORD = 256
"""Of a longer token, only the start guides the search."""
_UNLIKE_ANY = "\n" * 24
_ANSWERS = YES + YES_SOUND + NO_SOUND + NEGATION
_NEVER_CLOSE = QUANTITY_KINDS + _ANSWERS + FREE
# An error costs 1. The other costs are small, and only choose among the fewest errors.
_UNLIKENESS = 0.09
_PER_MATCH = 0.0001
_LEFT_FOR_LATER = 0.6
_BARRED = 3.0
_DIAGONAL, _DOWN, _ACROSS = "diagonal", "down", "across"

Spans = list[dict[int, list[tuple[float, Move]]]]
"""By where they start in each run: the moves that may take several tokens, with their costs."""


class GapAligner:
    """Pairs two runs of tokens with the fewest errors, given the matches between them."""

    def __init__(
        self,
        language: Language,
        matcher: SpanMatcher,
        cer_threshold: float,
        match_cer: float,
        terms: KnownTerms,
    ) -> None:
        self._language = language
        self._matches = matcher.find
        self._cer_threshold = cer_threshold
        self._match_cer = match_cer
        self._known_term = terms.known_term

    def align(self, ref: Run, hyp: Run) -> list[Move]:
        """The moves that cover both runs, in order."""
        if not ref or not hyp:
            moves = [*map(deleted, ref), *map(inserted, hyp)]
        elif len(ref) == len(hyp) == 1 and not self._matches(ref, hyp):
            return list(self._pair(ref[0], hyp[0]))
        elif len(ref) * len(hyp) <= 2 * _WINDOW**2:
            moves = self._search(ref, hyp, self._matches(ref, hyp))
        else:
            moves = list(self._in_windows(ref, hyp))
        return with_runs_joined(moves)

    def _in_windows(self, ref: Run, hyp: Run) -> Iterator[Move]:
        """A long gap is searched a window at a time, so its cost is linear."""
        i = j = 0
        while len(ref) - i > _WINDOW and len(hyp) - j > _WINDOW:
            left, right = ref[i : i + _WINDOW], hyp[j : j + _WINDOW]
            if matches := self._matches(left, right):
                moves = self._search(left, right, matches, _LEFT_FOR_LATER)
                # What follows the last match is searched again with the next window.
                ends = [n for n, move in enumerate(moves) if move.kind in ("equal", "match")]
                if ends and ends[-1] >= _WINDOW // 4:
                    moves = moves[: ends[-1] + 1]
            else:
                moves = [
                    move for a, b in zip(left, right, strict=True) for move in self._pair(a, b)
                ]
            yield from moves
            i += sum(move.ref_size for move in moves)
            j += sum(move.hyp_size for move in moves)
        yield from self._lopsided(ref[i:], hyp[j:])

    def _lopsided(self, ref: Run, hyp: Run) -> list[Move]:
        """A few tokens against a passage belong to its two ends."""
        in_ref, seam = len(ref) > len(hyp), 2 * _WINDOW
        long = ref if in_ref else hyp
        middle = long[seam:-seam]
        if not middle:
            return self._search(ref, hyp, self._matches(ref, hyp))
        # No span can take in this token, which stands for the middle.
        ends = (*long[:seam], Token("\n", "\n", TAG, SENTENCE, 0), *long[-seam:])
        ref, hyp = (ends, hyp) if in_ref else (ref, ends)
        moves = self._search(ref, hyp, self._matches(ref, hyp))
        at = taken = 0
        while taken <= seam:
            taken += moves[at].ref_size if in_ref else moves[at].hyp_size
            at += 1
        moves[at - 1 : at] = map(deleted if in_ref else inserted, middle)
        return moves

    def _search(self, ref: Run, hyp: Run, matches: Matches, trailing: float = 1.0) -> list[Move]:
        """The cheapest moves, where a token left over at the end costs `trailing`.

        The table is filled from the end, so that it reads forwards.
        """
        spans = self._spans(ref, hyp, matches)
        rows, columns = len(ref), len(hyp)
        insertions = [0.0 if token.kind in FREE else 1.0 for token in hyp]
        pairings = self._pairing_costs(ref, hyp)
        costs = [[0.0] * (columns + 1) for _ in range(rows + 1)]
        ways: list[list[Move | str]] = [[*[_DIAGONAL] * columns, _DOWN] for _ in range(rows)]
        ways.append([_ACROSS] * (columns + 1))
        backwards = range(columns - 1, -1, -1)
        for j in backwards:
            costs[rows][j] = costs[rows][j + 1] + trailing * insertions[j]
        for i in range(rows - 1, -1, -1):
            row, below, way = costs[i], costs[i + 1], ways[i]
            pairing, longer = pairings[i], spans[i]
            deletion = float(ref[i].kind not in FREE)
            diagonal = below[columns]
            row[columns] = lowest = diagonal + trailing * deletion
            for j in backwards:
                across, lowest = lowest + insertions[j], diagonal + pairing[j]
                diagonal = below[j]
                if diagonal + deletion < lowest - 1e-9:
                    lowest, way[j] = diagonal + deletion, _DOWN
                if across < lowest - 1e-9:
                    lowest, way[j] = across, _ACROSS
                if j in longer:
                    for cost, move in longer[j]:
                        cost += costs[i + move.ref_size][j + move.hyp_size]
                        if cost < lowest - 1e-9:
                            lowest, way[j] = cost, move
                row[j] = lowest
        moves: list[Move] = []
        i = j = 0
        while i < rows or j < columns:
            chosen = ways[i][j]
            if isinstance(chosen, Move):
                left, right = ref[i : i + chosen.ref_size], hyp[j : j + chosen.hyp_size]
                moves.append(paired(chosen.kind, left, right, chosen.rule))
            elif chosen == _DIAGONAL:
                moves += self._pair(ref[i], hyp[j])
            else:
                moves.append(deleted(ref[i]) if chosen == _DOWN else inserted(hyp[j]))
            i, j = i + moves[-1].ref_size, j + moves[-1].hyp_size
        return moves

    def _spans(self, ref: Run, hyp: Run, matches: Matches) -> Spans:
        spans: Spans = [{} for _ in ref]
        for (i, j), ends in matches.items():
            spans[i][j] = [_match(stop - i, last - j, rule) for (stop, last), rule in ends.items()]
        near = [(i, i + 1, j, last) for i, j, last in _split_words(ref, hyp)]
        near += [(i, stop, j, j + 1) for j, i, stop in _split_words(hyp, ref)]
        for i, stop, j, last in near:
            move = paired("near", ref[i:stop], hyp[j:last])
            if move.cer <= self._cer_threshold:
                spans[i].setdefault(j, []).append((stop - i + _UNLIKENESS * move.cer / 2, move))
        return spans

    def _pairing_costs(self, ref: Run, hyp: Run) -> list[list[float]]:
        """Of each token with each. Two different plain words, the usual case, need no call."""
        said = [token.word[:_LONGEST_WORD] for token in ref]
        words = [token.word[:_LONGEST_WORD] for token in hyp]
        apart = cdist(said, words, scorer=normalized_distance, dtype=float64)
        table: list[list[float]] = (1.0 + _UNLIKENESS * apart).tolist()
        heard = {*words, *[token.key for token in hyp]}
        free = [j for j, token in enumerate(hyp) if token.kind in FREE]
        for ours, row in zip(ref, table, strict=True):
            word, key, kind, _, _, _ = ours
            unusual: Sequence[int] = free
            if self._match_cer or kind in FREE:
                unusual = range(len(hyp))
            elif kind != WORD or word in heard or key in heard:
                unusual = [
                    j for j, b in enumerate(hyp) if b.kind != WORD or b.word == word or b.key == key
                ]
            for j in unusual:
                row[j] = self._pairing_cost(ours, hyp[j])
        return table

    def _pairing_cost(self, ref: Token, hyp: Token) -> float:
        left, ref_key, ref_kind, _, _, _ = ref
        right, hyp_key, hyp_kind, _, _, _ = hyp
        if left == right:
            return 0.0
        if ref_key == hyp_key:
            return _PER_MATCH
        if ref_kind in FREE or hyp_kind in FREE:
            return 1 - _PER_MATCH if self._flips_answer(ref, hyp) else _BARRED
        if ref_kind != WORD and (
            ref_kind == hyp_kind or (ref_kind in _ANSWERS and hyp_kind in _ANSWERS)
        ):
            return 1.0
        edits = distance(left, right)
        passes = self._match_cer and self._passes(ref, hyp, edits / len(left))
        return (0.0 if passes else 1.0) + _UNLIKENESS * edits / max(len(left), len(right))

    def _pair(self, ref: Token, hyp: Token) -> tuple[Move, ...]:
        if ref.word == hyp.word:
            return (EQUAL,)
        if ref.key == hyp.key:
            return (respelled(ref, hyp, self._language),)
        if (ref.kind in FREE or hyp.kind in FREE) and not self._flips_answer(ref, hyp):
            both = ref.kind in FREE and hyp.kind in FREE
            return (BOTH_FREE,) if both else (deleted(ref), inserted(hyp))
        edits = distance(ref.word, hyp.word)
        cer = edits / len(ref.word)
        if self._passes(ref, hyp, cer):
            return (Move("match", 1, 1, edits, cer, "cer"),)
        return (Move("near" if cer <= self._cer_threshold else "substitute", 1, 1, edits, cer),)

    def _passes(self, ref: Token, hyp: Token, cer: float) -> bool:
        """Whether closeness alone makes these a match."""
        if cer > self._match_cer or ref.kind in _NEVER_CLOSE or hyp.kind in _NEVER_CLOSE:
            return False
        if not self._roots(ref.key).isdisjoint(self._roots(hyp.key)):
            return False
        terms = self._known_term(ref.key), self._known_term(hyp.key)
        return None in terms or terms[0] == terms[1]

    def _flips_answer(self, ref: Token, hyp: Token) -> bool:
        """A yes-sound is free to drop, but a no in its place is shown as a substitution."""
        other = hyp if ref.kind == YES_SOUND else ref
        is_no = other.kind == NO_SOUND or other.key in self._language.words["no"]
        return is_no and YES_SOUND in (ref.kind, hyp.kind)

    def _roots(self, key: str) -> set[str]:
        return {key.removeprefix(prefix) for prefix in self._language.words["reversing"]} | {key}


@lru_cache(1024)
def _match(ref_size: int, hyp_size: int, rule: str) -> tuple[float, Move]:
    """Short matches cost less than a long one. The edits are counted once a move is chosen."""
    return _PER_MATCH * (ref_size + hyp_size) ** 2, Move("match", ref_size, hyp_size, rule=rule)


def _split_words(wholes: Run, parts: Run) -> Iterator[tuple[int, int, int]]:
    """Words that may have been heard as two or three (warfarin, warfare in), and those parts."""
    if len(parts) < 2:
        return
    sought = [
        (at, token.word)
        for at, token in enumerate(wholes)
        if _SHORTEST_SPLIT <= len(token.word) <= _LONGEST_WORD and token.kind not in _NEVER_CLOSE
    ]
    if not sought:
        return
    # A token that may not be a part stands as letters too many for any word to be close.
    words = [
        _UNLIKE_ANY if token.kind in _NEVER_CLOSE or len(token.word) > _LONGEST_WORD else token.word
        for token in parts
    ]
    pairs = list(map(add, words, words[1:]))
    texts = pairs + list(map(add, pairs, words[2:]))
    for at, word in sought:
        for text, _, n in extract(
            word, texts, scorer=normalized_distance, score_cutoff=0.5, limit=None
        ):
            start, stop = (n, n + 2) if n < len(pairs) else (n - len(pairs), n - len(pairs) + 3)
            edits = distance(word, text)
            # Each end must bring the parts closer to the word, or it is a word of its own.
            rests = words[start + 1 : stop], words[start : stop - 1]
            if _UNLIKE_ANY not in text and all(distance(word, "".join(r)) > edits for r in rests):
                yield at, start, stop
