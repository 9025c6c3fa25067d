"""Steps before they have a place in the texts."""

from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from medwer_engine.language.language import Language
from medwer_engine.semantic.steps import RUN_KINDS, Run, StepKind
from medwer_engine.tokens.kinds import COMPARATOR, FORM, FREE, LINK, NUMBER, SCHEDULE, UNIT, Token

_LONGEST_EXACT = 20_000
_PIECE = 1_000


class Move(NamedTuple):
    """A step before it has a place: how many tokens it takes from each text."""

    kind: StepKind
    ref_size: int
    hyp_size: int
    edits: int = 0
    cer: float = 0.0
    rule: str = ""


EQUAL = Move("equal", 1, 1)
BOTH_FREE = Move("free", 1, 1, rule="filler")


def distance(left: str, right: str) -> int:
    """Character edits. Exact, but for two huge tokens that differ much: then an upper bound."""
    if len(left) <= _LONGEST_EXACT >= len(right):
        return Levenshtein.distance(left, right)
    if (edits := Levenshtein.distance(left, right, score_cutoff=_PIECE)) <= _PIECE:
        return edits
    starts = range(0, max(len(left), len(right)), _PIECE)
    return sum(Levenshtein.distance(left[n : n + _PIECE], right[n : n + _PIECE]) for n in starts)


def paired(kind: StepKind, ref: Run, hyp: Run, rule: str = "") -> Move:
    """The move that pairs two runs, with their character edits."""
    left = " ".join([token.word for token in ref])
    edits = distance(left, " ".join([token.word for token in hyp]))
    return Move(kind, len(ref), len(hyp), edits, edits / (len(left) or 1), rule)


def respelled(ref: Token, hyp: Token, language: Language) -> Move:
    """Two tokens with one key and different words."""
    if ref.kind in FREE and hyp.kind in FREE:
        return BOTH_FREE
    return paired("match", (ref,), (hyp,), rule_between((ref, hyp), language))


def rule_between(tokens: Run, language: Language) -> str:
    """Why tokens with the same keys or readings match."""
    kinds = {token.kind for token in tokens}
    if any(token.kind == SCHEDULE and token.key.count(" ") > 2 for token in tokens):
        return "abbreviation"
    if not kinds.isdisjoint((NUMBER, SCHEDULE, LINK, COMPARATOR)):
        return "quantity"
    if UNIT in kinds or FORM in kinds:
        return "unit"
    if len({language.is_native(token.word) for token in tokens}) > 1:
        return "script"
    return "contraction" if len(tokens) > 2 else "spelling"


def deleted(token: Token) -> Move:
    """The move for a token that only the reference has."""
    if token.kind in FREE:
        return Move("free", 1, 0, rule="filler")
    return Move("delete", 1, 0, len(token.word) + 1, 1.0)


def inserted(token: Token) -> Move:
    """The move for a token that only the hypothesis has."""
    if token.kind in FREE:
        return Move("free", 0, 1, rule="filler")
    return Move("insert", 0, 1, len(token.word) + 1, 1.0)


def with_runs_joined(moves: list[Move]) -> list[Move]:
    """The moves, with neighbours that are all equal, deleted or inserted made one."""
    joined: list[Move] = []
    for move in moves:
        if joined and move.kind == joined[-1].kind and move.kind in RUN_KINDS:
            kind, ref_size, hyp_size, edits, cer, rule = joined.pop()
            sizes = ref_size + move.ref_size, hyp_size + move.hyp_size
            move = Move(kind, *sizes, edits + move.edits, cer, rule)
        joined.append(move)
    return joined
