"""An alignment's steps: first as moves without a place, then placed and counted."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Literal, NamedTuple

from rapidfuzz.distance import Levenshtein

from medwer_engine.language.language import Language
from medwer_engine.tokens.kinds import (
    COMPARATOR,
    FORM,
    FREE,
    LINK,
    NUMBER,
    SCHEDULE,
    UNIT,
    Token,
)
from medwer_engine.tokens.tokenizer import Tokens
from medwer_engine.tokens.unspaced import has_unspaced

Run = Sequence[Token]
StepKind = Literal["equal", "match", "free", "near", "substitute", "delete", "insert"]

ERROR_KINDS = frozenset({"near", "substitute", "delete", "insert"})
RUN_KINDS = frozenset({"equal", "delete", "insert"})
"""Steps of these kinds take any number of tokens in a row."""

RULES = {
    "quantity": "same quantity",
    "unit": "same unit",
    "abbreviation": "abbreviation",
    "spelling": "spelling variant",
    "contraction": "contraction",
    "compound": "split or joined",
    "script": "same word in the other script",
    "glm": "your GLM",
    "filler": "filler or tag",
    "moved": "heard in another turn",
    "cer": "within --match-cer",
}
_LONGEST_EXACT = 20_000
_PIECE = 1_000
_NEVER = 1 << 60


class Step(NamedTuple):
    """Token ranges that were paired. The steps cover both texts in order.

    equal       the same words but for case and punctuation, token for token
    match       forgiven by `rule`
    free        fillers, tags or yes-sounds that differ, on either side or both; or, with
                the rule `moved`, words whose counterpart lies in another row
    near        a substitution within the CER threshold, perhaps over several tokens
    substitute  one token for another
    delete, insert  a run of tokens on one side

    A written word is charged once, so the second wrong part of `500mg` is a step of an error kind
    with no `errors`.
    """

    kind: StepKind
    ref_start: int
    ref_stop: int
    hyp_start: int
    hyp_stop: int
    errors: int
    cer: float
    """Character edits over reference characters, as written; 1 where a side is empty."""
    rule: str


@dataclass(slots=True)
class Alignment:
    """Two texts' steps, with the errors and sizes that semWER and its CER are made of."""

    ref: Tokens
    hyp: Tokens
    steps: list[Step]
    errors: int
    ref_words: int
    char_edits: int
    ref_chars: int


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


def _length(word: str) -> int:
    """With its space, if its script has any."""
    return len(word) if has_unspaced(word) else len(word) + 1


def deleted(token: Token) -> Move:
    """The move for a token that only the reference has."""
    if token.kind in FREE:
        return Move("free", 1, 0, rule="filler")
    return Move("delete", 1, 0, _length(token.word), 1.0)


def inserted(token: Token) -> Move:
    """The move for a token that only the hypothesis has."""
    if token.kind in FREE:
        return Move("free", 0, 1, rule="filler")
    return Move("insert", 0, 1, _length(token.word), 1.0)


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


# Skips the argument handling of Step(), which would be a tenth of all the time spent.
_step = partial(tuple.__new__, Step)


def place(
    ref: Tokens, hyp: Tokens, moves: list[Move], ref_silent: list[int], hyp_silent: list[int]
) -> Alignment:
    """`moves` cover the tokens of both texts but those at `ref_silent` and `hyp_silent`."""
    steps: list[Step] = []
    ref_skips, hyp_skips = iter(ref_silent), iter(hyp_silent)
    ref_skip, hyp_skip = next(ref_skips, _NEVER), next(hyp_skips, _NEVER)
    i = j = errors = char_edits = 0
    ref_charged = hyp_charged = 0
    for kind, ref_size, hyp_size, edits, cer, rule in moves:
        wrong = kind in ERROR_KINDS
        if wrong:
            char_edits += edits
        while ref_size or hyp_size:
            if i == ref_skip or j == hyp_skip:
                start, first = i, j
                while i == ref_skip:
                    i, ref_skip = i + 1, next(ref_skips, _NEVER)
                while j == hyp_skip:
                    j, hyp_skip = j + 1, next(hyp_skips, _NEVER)
                steps.append(_silent_step(ref, start, i, hyp, first, j))
            stop, last = i + ref_size, j + hyp_size
            if stop <= ref_skip and last <= hyp_skip:
                ref_size = hyp_size = 0
            elif kind in RUN_KINDS:  # A run is cut at a filler.
                size = min(
                    ref_skip - i if ref_size else _NEVER, hyp_skip - j if hyp_size else _NEVER
                )
                stop, last = i + (ref_size and size), j + (hyp_size and size)
                ref_size, hyp_size = ref_size - (stop - i), hyp_size - (last - j)
            else:  # Any other step takes it in.
                while ref_skip < stop:
                    stop, ref_skip = stop + 1, next(ref_skips, _NEVER)
                while hyp_skip < last:
                    last, hyp_skip = last + 1, next(hyp_skips, _NEVER)
                ref_size = hyp_size = 0
            cost = 0
            if wrong:
                if stop > i:
                    cost = _words(ref, i, stop, ref_charged, numbers_as_one=False)
                    ref_charged = stop
                else:
                    cost = _words(hyp, j, last, hyp_charged, numbers_as_one=True)
                if last > j:
                    hyp_charged = last
                errors += cost
            steps.append(_step((kind, i, stop, j, last, cost, cer, rule)))
            i, j = stop, last
    if i < len(ref.keys) or j < len(hyp.keys):
        steps.append(_silent_step(ref, i, len(ref.keys), hyp, j, len(hyp.keys)))
    ref_words, ref_chars = ref.size
    is_one_sided = char_edits and (not ref_chars or not hyp.kinds.strip(FREE))
    if is_one_sided and not all(map(has_unspaced, (ref if ref_chars else hyp).words)):
        char_edits -= 1  # Each word was charged with a space, and there is one space fewer.
    return Alignment(ref, hyp, steps, errors, ref_words, char_edits, ref_chars)


def _silent_step(ref: Tokens, start: int, stop: int, hyp: Tokens, first: int, last: int) -> Step:
    words = ref.words[start:stop]
    # Tags have no word, so two of them are never known to be equal.
    if words == hyp.words[first:last] and "" not in words:
        return _step(("equal", start, stop, first, last, 0, 0.0, ""))
    return _step(("free", start, stop, first, last, 0, 0.0, "filler"))


def _words(tokens: Tokens, start: int, stop: int, charged: int, numbers_as_one: bool) -> int:
    """The written words that tokens [start, stop) touch, but for one charged up to `charged`."""
    weights, kinds = tokens.weights, tokens.kinds
    if stop == start + 1 and weights[start] == 1:
        return 1
    count = 0
    for at in range(start, stop):
        if kinds[at] not in FREE:
            count += min(weights[at], 1) if numbers_as_one and kinds[at] == NUMBER else weights[at]
    if not weights[start] and (not charged or any(weights[charged:start])):
        count += 1
    return count
