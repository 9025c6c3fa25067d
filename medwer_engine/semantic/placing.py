"""Turns moves into steps: gives each its place, puts the fillers back and counts the errors."""

from functools import partial

from medwer_engine.semantic.moves import Move
from medwer_engine.semantic.steps import ERROR_KINDS, RUN_KINDS, Alignment, Step
from medwer_engine.tokens.kinds import FILLER, FREE, NUMBER, TAG, YES_SOUND
from medwer_engine.tokens.text import Tokens

_NEVER = 1 << 60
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
    ref_words, ref_chars = _size(ref, ref_silent)
    if char_edits and (not ref_chars or not hyp.kinds.strip(FREE)):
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


def _size(ref: Tokens, silent: list[int]) -> tuple[int, int]:
    """The words and the characters of the reference, with a space between tokens."""
    kinds = ref.kinds
    if YES_SOUND in kinds or len(silent) != kinds.count(FILLER) + kinds.count(TAG):
        silent = [at for at, kind in enumerate(kinds) if kind in FREE]
    words, chars = sum(ref.weights), len("".join(ref.words)) + len(kinds)
    for at in silent:
        words -= ref.weights[at]
        chars -= len(ref.words[at]) + 1
    return words, max(chars - 1, 0)
