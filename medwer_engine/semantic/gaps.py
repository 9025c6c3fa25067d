"""Aligns the tokens between two equal stretches, by dynamic programming."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from medwer_engine.semantic.equivalence import Matches, Phrases, Run, find_matches
from medwer_engine.semantic.steps import StepKind
from medwer_engine.semantic.token import (
    FREE,
    NEGATION,
    NO_SOUND,
    NUMBER,
    QUANTITY_KINDS,
    WORD,
    YES,
    YES_SOUND,
    Token,
)
from medwer_engine.semantic.vocabulary import ROLES

_WINDOW = 20
_NEAR_SHAPES = ((1, 2), (2, 1), (1, 3), (3, 1))
_ANSWERS = (YES, YES_SOUND, NO_SOUND, NEGATION)
_NEVER_CLOSE = QUANTITY_KINDS + NEGATION + NO_SOUND + YES + FREE
# An error costs 1. Unlikeness adds less than a tenth, so it only chooses among the fewest errors.
_STEER = 0.09
_PER_MATCH = 0.001


class Move(NamedTuple):
    """A step before it has a place: how many tokens it takes from each side."""

    kind: StepKind
    ref_size: int
    hyp_size: int
    edits: int = 0
    cer: float = 0.0
    rule: str = ""


def _text(run: Run) -> str:
    return run[0].word if len(run) == 1 else " ".join([token.word for token in run])


def paired(kind: StepKind, ref: Run, hyp: Run, rule: str = "") -> Move:
    left = _text(ref)
    edits = Levenshtein.distance(left, _text(hyp))
    return Move(kind, len(ref), len(hyp), edits, edits / (len(left) or 1), rule)


class GapAligner:
    def __init__(
        self,
        tables: Sequence[Phrases],
        cer_threshold: float,
        match_cer: float,
        known_term: Callable[[str], str | None] | None,
    ) -> None:
        self._tables = tables
        self._cer_threshold = cer_threshold
        self._match_cer = match_cer
        self._known_term = known_term

    def align(self, ref: Run, hyp: Run) -> list[Move]:
        if not ref or not hyp:
            moves = [*map(_deleted, ref), *map(_inserted, hyp)]
        elif len(ref) * len(hyp) <= 2 * _WINDOW**2:
            moves = self._search(ref, hyp, find_matches(ref, hyp, self._tables))
        else:
            moves = list(self._in_windows(ref, hyp))
        return _with_runs_joined(moves)

    def _in_windows(self, ref: Run, hyp: Run) -> Iterator[Move]:
        """A long gap is searched a window at a time, so its cost is linear."""
        i = j = 0
        while len(ref) - i > _WINDOW and len(hyp) - j > _WINDOW:
            left, right = ref[i : i + _WINDOW], hyp[j : j + _WINDOW]
            matches = find_matches(left, right, self._tables)
            if matches:
                moves = self._search(left, right, matches)
                # What follows the last match is searched again with the next window.
                ends = [n for n, move in enumerate(moves) if move.kind in ("equal", "match")]
                if ends and ends[-1] >= len(moves) // 4:
                    moves = moves[: ends[-1] + 1]
            else:
                moves = [self._substituted(a, b) for a, b in zip(left, right, strict=True)]
            yield from moves
            i += sum(move.ref_size for move in moves)
            j += sum(move.hyp_size for move in moves)
        yield from self._lopsided(ref[i:], hyp[j:])

    def _lopsided(self, ref: Run, hyp: Run) -> list[Move]:
        """A few tokens against a passage belong to its two ends."""
        long = ref if len(ref) > len(hyp) else hyp
        middle = long[2 * _WINDOW : -2 * _WINDOW]
        if middle:
            ends = (*long[: 2 * _WINDOW], *long[-2 * _WINDOW :])
            ref, hyp = (ends, hyp) if long is ref else (ref, ends)
        in_ref = len(ref) > len(hyp)
        matches = find_matches(ref, hyp, self._tables)
        moves = self._search(ref, hyp, matches, (2 * _WINDOW, in_ref) if middle else None)
        at = taken = 0
        while middle and taken < 2 * _WINDOW:
            taken += moves[at].ref_size if in_ref else moves[at].hyp_size
            at += 1
        moves[at:at] = map(_deleted if in_ref else _inserted, middle)
        return moves

    def _search(
        self, ref: Run, hyp: Run, matches: Matches, seam: tuple[int, bool] | None = None
    ) -> list[Move]:
        """The cheapest moves. None crosses `seam`, a place in the reference or the hypothesis."""
        rows, columns = len(ref), len(hyp)
        deletions, insertions = list(map(_deleted, ref)), list(map(_inserted, hyp))
        costs = [[0.0] * (columns + 1) for _ in range(rows + 1)]
        best: dict[tuple[int, int], Move] = {}
        for i in range(rows, -1, -1):
            for j in range(columns, -1, -1):
                options: list[tuple[float, Move]] = []
                if i < rows and j < columns:
                    options += self._pairings(ref, hyp, i, j, matches)
                if i < rows:
                    options.append((deletions[i].kind != "free", deletions[i]))
                if j < columns:
                    options.append((insertions[j].kind != "free", insertions[j]))
                lowest = None
                for cost, move in options:
                    if seam:
                        at, size = (i, move.ref_size) if seam[1] else (j, move.hyp_size)
                        if at < seam[0] < at + size:
                            continue
                    cost += costs[i + move.ref_size][j + move.hyp_size]
                    if lowest is None or cost < lowest - 1e-9:
                        lowest = costs[i][j] = cost
                        best[i, j] = move
        moves, i, j = [], 0, 0
        while step := best.get((i, j)):
            moves.append(step)
            i, j = i + step.ref_size, j + step.hyp_size
        return moves

    def _pairings(
        self, ref: Run, hyp: Run, i: int, j: int, matches: Matches
    ) -> list[tuple[float, Move]]:
        a, b = ref[i], hyp[j]
        if a.word == b.word and (
            a.key == b.key or a.kind != NUMBER or b.kind != NUMBER or _same_value(a, b)
        ):
            options = [(0.0, Move("equal", 1, 1))]
        else:
            options = []
        for (stop, last), rule in matches.get((i, j), {}).items():
            size = stop - i + last - j
            options.append((_PER_MATCH * size**2, paired("match", ref[i:stop], hyp[j:last], rule)))
        if options and options[0][1].kind == "equal":
            return options
        if a.kind in FREE or b.kind in FREE:
            # A yes-sound is free to drop, but a no in its place is shown as what it is.
            if {a.kind, b.kind} in ({YES_SOUND, NEGATION}, {YES_SOUND, NO_SOUND}):
                if "no" in (a.key, b.key) or NO_SOUND in (a.kind, b.kind):
                    options.append((1 - _PER_MATCH, paired("substitute", (a,), (b,))))
            return options
        move = self._substituted(a, b)
        alike = a.kind == b.kind != WORD or (a.kind in _ANSWERS and b.kind in _ANSWERS)
        unlikeness = 0 if alike else move.edits / max(len(a.word), len(b.word))
        options.append(((move.kind != "match") + _STEER * unlikeness, move))
        if a.kind not in _NEVER_CLOSE and b.kind not in _NEVER_CLOSE:
            for ref_size, hyp_size in _NEAR_SHAPES:
                if i + ref_size <= len(ref) and j + hyp_size <= len(hyp):
                    if near := self._near(ref[i : i + ref_size], hyp[j : j + hyp_size]):
                        options.append((ref_size + _STEER * near.cer / 2, near))
        return options

    def _substituted(self, ref: Token, hyp: Token) -> Move:
        if ref.kind in FREE and hyp.kind in FREE:
            return Move("free", 1, 1, rule="filler")
        edits = Levenshtein.distance(ref.word, hyp.word)
        cer = edits / (len(ref.word) or 1)
        if cer <= self._match_cer and self._may_pass(ref, hyp):
            return Move("match", 1, 1, edits, cer, "cer")
        return Move("near" if cer <= self._cer_threshold else "substitute", 1, 1, edits, cer)

    def _near(self, ref: Run, hyp: Run) -> Move | None:
        """One word heard as several, or several as one: warfarin, warfare in."""
        left, right = _text(ref), _text(hyp)
        limit = int(self._cer_threshold * len(left) + 1e-9)
        edits = Levenshtein.distance(left, right, score_cutoff=limit)
        if edits > limit:
            return None
        whole, parts = (left, hyp) if len(ref) == 1 else (right, ref)
        if any(part.kind in _NEVER_CLOSE for part in parts):
            return None
        # Each end must bring the parts closer to the word, or it is a word of its own.
        words = [part.word for part in parts]
        joined = Levenshtein.distance(whole, "".join(words))
        for rest in (words[1:], words[:-1]):
            if Levenshtein.distance(whole, "".join(rest)) <= joined:
                return None
        return Move("near", len(ref), len(hyp), edits, edits / len(left))

    def _may_pass(self, ref: Token, hyp: Token) -> bool:
        """Whether closeness alone may make these a match."""
        if ref.kind in _NEVER_CLOSE or hyp.kind in _NEVER_CLOSE:
            return False
        if not _stems(ref.key).isdisjoint(_stems(hyp.key)):
            return False
        if self._known_term is None:
            return True
        terms = self._known_term(ref.key), self._known_term(hyp.key)
        return None in terms or terms[0] == terms[1]


def _same_value(a: Token, b: Token) -> bool:
    return not {a.key, *a.readings}.isdisjoint((b.key, *b.readings)) or not a.word[0].isdigit()


def _stems(key: str) -> set[str]:
    return {key.removeprefix(prefix) for prefix in ROLES["reversing"]} | {key}


def _deleted(token: Token) -> Move:
    if token.kind in FREE:
        return Move("free", 1, 0, rule="filler")
    return Move("delete", 1, 0, len(token.word) + 1, 1.0)


def _inserted(token: Token) -> Move:
    if token.kind in FREE:
        return Move("free", 0, 1, rule="filler")
    return Move("insert", 0, 1, len(token.word) + 1, 1.0)


def _with_runs_joined(moves: list[Move]) -> list[Move]:
    joined: list[Move] = []
    for move in moves:
        if joined and move.kind == joined[-1].kind and move.kind in ("equal", "delete", "insert"):
            kind, ref_size, hyp_size, edits, cer, rule = joined.pop()
            sizes = ref_size + move.ref_size, hyp_size + move.hyp_size
            move = Move(kind, *sizes, edits + move.edits, cer, rule)
        joined.append(move)
    return joined
