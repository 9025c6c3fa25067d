"""Errors that span a passage: dropped, loop and invented."""

from collections import Counter
from collections.abc import Iterator, Sequence

from medwer_engine.findings.finding import Range, Severity
from medwer_engine.findings.pair import Edit, Pair, Side
from medwer_engine.language import cues
from medwer_engine.tokens.kinds import (
    FREE,
    NEGATION,
    NO_SOUND,
    QUESTION,
    SENTENCE,
    TAG,
    YES_SOUND,
)

_COURTESIES = cues.words("courtesy")
_ENDS = SENTENCE + QUESTION
_SHORTEST_SENTENCE = 5
_SHORTEST_PASSAGE = 7
_LONG_PASSAGE = 20
_SHORTEST_LOOP = 6
_FAR_LOOP = 12
_SURE_LOOP = 40
_RUNAWAY_WORD = 16
"""In characters."""
_FEWEST_CONTENT_WORDS = 3
_CHANCE_MATCH_COST = 1.5
"""In wrong words: what a correct word takes from the case that two errors are one passage."""
_LONGEST_CHANCE_MATCH = 5
_LOOK_AHEAD = 30
_MOVE_REACH = 30
_RUN = 3


def detect(pair: Pair) -> None:
    ref, hyp = pair.ref, pair.hyp
    if hyp.wrong_stems and max(map(len, hyp.wrong_stems)) >= _RUNAWAY_WORD:
        _runaway_words(pair)
    if not ref.kinds.strip(FREE):
        _speech_in_silence(pair)
    elif not hyp.kinds.strip(FREE):
        _nothing_heard(pair)
    elif max(len(ref.wrong_at), len(hyp.wrong_at)) >= _SHORTEST_SENTENCE:
        anywhere = None
        for start, stop, first, last in _passages(pair.edits):
            if max(stop - start, last - first) < _SHORTEST_SENTENCE:
                continue
            lost, extra = _wrong(ref, start, stop), _wrong(hyp, first, last)
            if len(extra) >= _FAR_LOOP:
                anywhere = anywhere or _Repeats(ref.stems, hyp.stems)
                is_loop = anywhere.explain(hyp, extra)
            else:
                # A stock phrase recurs by chance, so a short loop must follow its first copy.
                near = ref.near(start, stop, _FAR_LOOP), hyp.near(first, last, _FAR_LOOP)
                is_loop = len(extra) >= _SHORTEST_LOOP and _Repeats(*near).explain(hyp, extra)
            if is_loop:
                _loop(pair, (start, stop), (first, last), lost, extra)
            elif _outweighs(ref, lost, hyp, extra) or min(len(lost), len(extra)) >= _LONG_PASSAGE:
                _one_sided(pair, ref, (start, stop), (first, last), lost)
            elif _outweighs(hyp, extra, ref, lost):
                _one_sided(pair, hyp, (first, last), (start, stop), extra)


def _outweighs(side: Side, own: list[int], other: Side, theirs: list[int]) -> bool:
    """Whether `own` is a passage or a whole sentence, with little in its place."""
    if len(own) < max(_SHORTEST_SENTENCE, 2 * sum(other.tokens.weights[at] for at in theirs)):
        return False
    if len(own) >= _SHORTEST_PASSAGE:
        return True
    if not theirs and 4 * len(own) > 3 * len(side.stems):
        return True
    is_whole = own[-1] - own[0] < _SHORTEST_PASSAGE and side.breaks[own[-1]] in _ENDS
    return is_whole and not theirs and (own[0] == 0 or side.breaks[own[0] - 1] in _ENDS)


def _wrong(side: Side, start: int, stop: int) -> list[int]:
    return [at for at in side.spoken(start, stop) if side.wrong[at] and not side.explained[at]]


def _passages(edits: list[Edit]) -> Iterator[Edit]:
    """Runs of errors, joined across chance matches for as long as the errors outweigh them."""
    at = 0
    while at < len(edits):
        best, peak, score = at, 0.0, 0.0
        for n in range(at, len(edits)):
            start, stop, first, last = edits[n]
            matched = min(start - edits[n - 1][1], first - edits[n - 1][3]) if n > at else 0
            score -= _CHANCE_MATCH_COST * matched
            if n > at and (score <= 0 or matched > _LONGEST_CHANCE_MATCH or n > best + _LOOK_AHEAD):
                break
            score += max(stop - start, last - first)
            if score > peak:
                best, peak = n, score
        yield edits[at][0], edits[best][1], edits[at][2], edits[best][3]
        at = best + 1


class _Repeats:
    """Which hypothesis tokens lie in a run of words that it says more often than the reference."""

    def __init__(self, said: list[str], heard: list[str]) -> None:
        self._said, self._heard = Counter(_runs(said)), Counter(_runs(heard))

    def explain(self, hyp: Side, extra: list[int]) -> bool:
        covered: set[int] = set()
        start = max(0, extra[0] - _RUN + 1)
        for at, run in enumerate(_runs(hyp.stems[start : extra[-1] + _RUN]), start):
            if self._heard[run] > max(1, self._said[run]):
                covered.update(range(at, at + _RUN))
        repeated = len(covered.intersection(extra))
        share = 0.5 if repeated >= _SURE_LOOP else 0.8
        return repeated >= max(_SHORTEST_LOOP, share * len(extra))


def _runs(stems: Sequence[str]) -> Iterator[tuple[str, ...]]:
    return zip(*(stems[shift:] for shift in range(_RUN)), strict=False)


def _runaway_words(pair: Pair) -> None:
    """A loop within one token: thousands of digits, or `five five five` read as one number."""
    for at in pair.hyp.wrong_at:
        stem = pair.hyp.stems[at]
        if len(stem) >= _RUNAWAY_WORD and 3 * len(set(_runs(stem))) <= len(stem):
            why = f"the recogniser repeats itself for {len(stem):,} characters"
            pair.report("loop", "critical", None, (at, at + 1), why)


def _loop(pair: Pair, ref: Range, hyp: Range, lost: list[int], extra: list[int]) -> None:
    why = f"the recogniser repeats itself for {len(extra):,} words"
    if len(lost) >= _SHORTEST_PASSAGE:
        why += f", in place of {len(lost):,} that were said"
    has_content = any(map(pair.hyp.is_content, extra))
    is_long = len(extra) >= (_SHORTEST_PASSAGE + 1 if has_content else _LONG_PASSAGE)
    is_stutter = not has_content and len(extra) == _SHORTEST_LOOP
    severity: Severity = "critical" if is_long else "minor" if is_stutter else "major"
    pair.report("loop", severity, ref, hyp, why)


def _one_sided(pair: Pair, side: Side, own: Range, facing: Range, wrong: list[int]) -> None:
    """A passage that only `side` has, unless the other side has its content close by."""
    other = pair.other(side)
    around = _wrong(other, facing[0] - _MOVE_REACH, facing[1] + _MOVE_REACH)
    elsewhere = {other.stems[at] for at in around}.union(other.near(*facing, _RUN))
    content = {side.stems[at] for at in wrong if side.is_content(at)}
    missing = content - elsewhere
    terms = [term.entry.term for term in side.terms_in(*own) if side.stems[term.start] in missing]
    is_most = 2 * len(wrong) > len(side.stems)
    enough = 1 if len(wrong) >= 2 * _LONG_PASSAGE else _FEWEST_CONTENT_WORDS - is_most
    if 2 * len(missing) <= len(content) or len(missing) + len(terms) < enough:
        return
    is_long = (is_most and not content <= _COURTESIES) or len(wrong) >= _LONG_PASSAGE
    severity: Severity = "critical" if is_long else "major"
    if side is pair.ref:
        why = f"{len(wrong):,} words are missing{_naming(terms)}"
        pair.report("dropped", severity, own, facing, why)
    else:
        why = f"{len(wrong):,} words that were not said{_naming(terms)}"
        pair.report("invented", severity if terms else "major", facing, own, why)


def _naming(terms: list[str]) -> str:
    names = list(dict.fromkeys(terms))
    more = f" and {len(names) - 3} more" if len(names) > 3 else ""
    return f", including {', '.join(names[:3])}{more}" if names else ""


def _is_clinical(side: Side) -> bool:
    return bool(side.terms) or any(q.unit or q.form or q.schedule for q in side.tokens.quantities)


def _nothing_heard(pair: Pair) -> None:
    """A word or two are left to the detectors that can name what was lost."""
    ref = pair.ref
    words = ref.spoken(0, len(ref.stems))
    content = {ref.stems[at] for at in words if ref.is_content(at) and ref.kinds[at] != NEGATION}
    is_clinical = _is_clinical(ref)
    if len(words) > 2 and len(content) >= (1 if is_clinical else 2):
        is_long = len(words) >= _SHORTEST_PASSAGE and len(content) >= _FEWEST_CONTENT_WORDS
        is_long = is_long and not content <= _COURTESIES
        why = f"all {len(words):,} words are missing{_naming([t.entry.term for t in ref.terms])}"
        severity: Severity = "critical" if is_long or is_clinical else "major"
        pair.report("dropped", severity, (words[0], words[-1] + 1), (0, 0), why)


def _speech_in_silence(pair: Pair) -> None:
    hyp = pair.hyp
    words = _wrong(hyp, 0, len(hyp.stems))
    is_answered = YES_SOUND in pair.ref.kinds and len(words) <= 2
    if not words or (is_answered and (NEGATION in hyp.kinds or NO_SOUND in hyp.kinds)):
        return  # A yes-sound that becomes a no is a flipped answer.
    own = words[0], words[-1] + 1
    if len(words) >= _SHORTEST_LOOP and _Repeats([], hyp.stems).explain(hyp, words):
        _loop(pair, (0, 0), own, [], words)
        return
    severity: Severity = "minor"
    if _is_clinical(hyp):
        severity = "critical"
    elif len(words) > 2 or any(map(hyp.is_content, words)) or not pair.ref.kinds.strip(TAG):
        # In place of an `um`, a short `and` or `okay` is a mishearing, not an invention.
        severity = "major"
    why = f"speech where the reference has none{_naming([t.entry.term for t in hyp.terms])}"
    pair.report("invented", severity, (0, 0), own, why)
