"""Errors that span a passage (dropped, loop, invented), and how much a lost one counts."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from math import ceil
from zlib import crc32

from rapidfuzz.distance import Indel

from medwer_engine.findings.detectors import Detector
from medwer_engine.findings.detectors.answers import is_answer, is_plain_yes, is_reply, polarity
from medwer_engine.findings.finding import SEVERITIES, Finding
from medwer_engine.findings.pair import Edit, LostPassage, Pair, Side, overlapping
from medwer_engine.findings.rules import FINDING_RULES
from medwer_engine.language.transliteration import phonetic_key
from medwer_engine.support.spans import Range
from medwer_engine.tokens.kinds import FREE, NEGATION, NO_SOUND, TAG, YES, YES_SOUND

_SHORTEST_SENTENCE = 5
_SHORTEST_PASSAGE = 7
_LONG_PASSAGE = 20
_SHORTEST_LOOP = 6
_FAR_LOOP = 12
_SURE_LOOP = 40
_LONGEST_SECOND_COPY = 60
_RUNAWAY_WORD = 16
"""In characters."""
_LONGEST_GRUNT = 3
_FEWEST_CONTENT_WORDS = 3
_CHANCE_MATCH_COST = 1.5
"""In wrong words: what a correct word takes from the case that two errors are one passage."""
_LONGEST_CHANCE_MATCH = 5
_LOOK_AHEAD = 30
_MOVE_REACH = 30
_RUN = 3
_ALIKE = 0.6
"""Of two passages' consonants. Unrelated ones reach about a half."""
_WORDS_A_COUNT = 20
_LONGEST_ITEM = 8
"""In tokens, as shown."""


class Passages(Detector):
    """Reports loops, and runs of words that only one side has."""

    @staticmethod
    def concerns(pair: Pair) -> object:
        ref, hyp = pair.ref, pair.hyp
        return (
            max(len(ref.wrong_at), len(hyp.wrong_at)) >= _SHORTEST_SENTENCE
            or 2 * len(ref.wrong_at) > len(ref.stems) > 1
            or not (ref.kinds.strip(FREE) and hyp.kinds.strip(FREE))
            or max(map(len, hyp.wrong_stems), default=0) >= _RUNAWAY_WORD
        )

    def detect(self) -> None:
        _runaway_words(self.pair)
        if not self.ref.kinds.strip(FREE):
            _speech_in_silence(self.pair)
        elif not self.hyp.kinds.strip(FREE):
            _nothing_heard(self.pair)
        else:
            for start, stop, first, last in _passages(self.pair.edits):
                if max(stop - start, last - first) >= _SHORTEST_SENTENCE:
                    self._judge((start, stop), (first, last))
            if not self.pair.lost_passages and _is_unrelated(self.pair):
                _nothing_heard(self.pair)

    @cached_property
    def _repeats(self) -> "_Repeats":
        return _Repeats(self.ref.stems, self.hyp.stems)

    def _judge(self, said: Range, heard: Range) -> None:
        ref, hyp = self.ref, self.hyp
        lost, extra = _wrong(ref, *said), _wrong(hyp, *heard)
        if len(extra) >= _FAR_LOOP:
            is_loop = self._repeats.explain(hyp, extra)
        else:
            # A stock phrase recurs by chance, so a short loop must follow its first copy.
            near = ref.near(*said, _FAR_LOOP), hyp.near(*heard, _FAR_LOOP)
            is_loop = len(extra) >= _SHORTEST_LOOP and _Repeats(*near).explain(hyp, extra)
        if is_loop:
            _loop(self.pair, said, heard, lost, extra)
        elif _is_garbled(self.pair, said, heard):
            return
        elif _outweighs(ref, lost, hyp, extra) or min(len(lost), len(extra)) >= _LONG_PASSAGE:
            _lopsided(self.pair, ref, said, heard, lost)
        elif _outweighs(hyp, extra, ref, lost):
            _lopsided(self.pair, hyp, heard, said, extra)


def _is_garbled(pair: Pair, said: Range, heard: Range) -> bool:
    """The passage is there, misspelt, run together or in another script."""
    return bool(pair.language.grammar.letters) and _likeness(pair, said, heard) >= _ALIKE


def _is_unrelated(pair: Pair) -> bool:
    """The hypothesis has nothing of the reference, so it must not score better than silence."""
    ref, hyp = pair.ref, pair.hyp
    if 2 * len(ref.wrong_at) <= len(ref.stems) or hyp.terms or hyp.tokens.quantities:
        return False
    if any(ref.is_content(at) and not ref.wrong[at] for at in range(len(ref.stems))):
        return False
    return _likeness(pair, (0, len(ref.stems)), (0, len(hyp.stems))) < _ALIKE


def _likeness(pair: Pair, said: Range, heard: Range) -> float:
    ref = phonetic_key("".join(pair.ref.tokens.words[slice(*said)]))
    hyp = phonetic_key("".join(pair.hyp.tokens.words[slice(*heard)]))
    return Indel.normalized_similarity(ref, hyp) if ref else 0


def _outweighs(side: Side, own: list[int], other: Side, theirs: list[int]) -> bool:
    """Whether `own` is a passage or a whole sentence, with little in its place."""
    if len(own) < max(_SHORTEST_SENTENCE, 2 * sum(other.tokens.weights[at] for at in theirs)):
        return False
    if len(own) >= _SHORTEST_PASSAGE:
        return True
    if not theirs and 4 * len(own) > 3 * len(side.stems):
        return True
    is_whole = own[-1] - own[0] < _SHORTEST_PASSAGE and side.clauses.ends_sentence(own[-1])
    return is_whole and not theirs and (own[0] == 0 or side.clauses.ends_sentence(own[0] - 1))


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
            pair.report("loop.word", None, (at, at + 1), characters=len(stem))


def _loop(pair: Pair, ref: Range, hyp: Range, lost: list[int], extra: list[int]) -> None:
    instead = ""
    if len(lost) >= _SHORTEST_PASSAGE:
        instead = f", in place of {pair.ref.word_count(lost):,} that were said"
    elif len(extra) < _LONGEST_SECOND_COPY and _is_second_copy(pair, hyp, extra):
        _second_copy(pair, hyp, extra)
        return
    has_content = any(map(pair.hyp.is_content, extra))
    is_long = len(extra) >= (_SHORTEST_PASSAGE + 1 if has_content else _LONG_PASSAGE)
    is_stutter = not has_content and len(extra) == _SHORTEST_LOOP
    rule = "loop.long" if is_long else "loop.stutter" if is_stutter else "loop.short"
    _report(pair, rule, ref, hyp, count=len(extra), instead=instead)


def _is_second_copy(pair: Pair, hyp: Range, extra: list[int]) -> bool:
    """The words are only written twice, as where a recogniser's windows overlap."""
    side = pair.hyp
    start, stop = max(0, hyp[0] - _LONGEST_SECOND_COPY), hyp[1] + _LONGEST_SECOND_COPY
    heard = Counter(_runs(side.stems[start:stop]))
    said = Counter(_runs(pair.ref.near(*side.facing(start, min(stop, len(side.stems))), _RUN)))
    surplus = [heard[run] - said[run] for run in _runs(side.stems[extra[0] : extra[-1] + 1])]
    return 2 * sum(copies > 1 for copies in surplus) <= len(surplus)


def _second_copy(pair: Pair, hyp: Range, extra: list[int]) -> None:
    """It is harmless, unless it holds a dose or differs from the first in anything clinical."""
    side = pair.hyp
    around = side.spoken(hyp[0] - _LONGEST_SECOND_COPY, hyp[1] + _LONGEST_SECOND_COPY)
    first = [side.stems[at] for at in around if not side.wrong[at]]
    new = [at for at in extra if side.stems[at] not in first]
    denied = {
        (side.stems[at - 1], side.stems[at + 1])
        for at in around[1:-1]
        if side.kinds[at] == NEGATION and side.runs_on(at - 1) and side.runs_on(at)
    }
    is_affirmed = any(
        (side.stems[at], side.stems[after]) in denied and NEGATION not in side.kinds[at:after]
        for at in extra
        for after in range(at + 1, min(at + 3, hyp[1]))
    )
    matters = (
        is_affirmed
        or any(clinical_items(side, at, at + 1) for at in new)
        or any(a.form or a.unit in side.cues["dose unit"] for a in side.amounts_in(*hyp))
    )
    pair.report("loop.short" if matters else "loop.twice", None, hyp, count=len(extra), instead="")
    for at in new:
        side.explained[at] = False


def _report(pair: Pair, rule: str, ref: Range, hyp: Range, **words: object) -> None:
    """Reports a passage, which must not cover up the few words that face it."""
    lost, extra = _wrong(pair.ref, *ref), _wrong(pair.hyp, *hyp)
    before = pair.ref.explained[slice(*ref)], pair.hyp.explained[slice(*hyp)]
    pair.report(rule, ref, hyp, **words)
    is_dropped = FINDING_RULES[rule].kind == "dropped"
    if lost and (is_dropped or len(lost) >= _SHORTEST_PASSAGE):
        pair.lost_passages.append(LostPassage(len(pair.findings) - 1, lost))
    elif lost:
        pair.ref.explained[slice(*ref)] = before[0]
        for first, last in (pair.ref.facing(at, at + 1) for at in lost):
            pair.hyp.explained[first:last] = bytes(last - first)
    if is_dropped and len(extra) < _LONG_PASSAGE:
        pair.hyp.explained[slice(*hyp)] = before[1]
    if not is_dropped:
        pair.added_passages.append(hyp)


def _lopsided(pair: Pair, side: Side, own: Range, facing: Range, wrong: list[int]) -> None:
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
    is_long = (is_most and not content <= pair.cues["courtesy"]) or len(wrong) >= _LONG_PASSAGE
    if side is pair.ref:
        rule = "dropped.long" if is_long else "dropped.short"
        _report(pair, rule, own, facing, count=side.word_count(wrong), naming=_naming(terms))
    else:
        # In place of other speech, a short passage is garble, which no one believes.
        is_long = is_long and (len(wrong) >= _LONG_PASSAGE or not other.is_wrong(*facing))
        rule = "invented.long" if is_long and terms else "invented.short"
        if not (is_long or terms or side.amounts_in(*own)) and other.is_talk(facing[0]):
            rule = "other.added"  # Typists leave out what is said under another speaker.
        _report(pair, rule, facing, own, count=len(wrong), naming=_naming(terms))


def _naming(terms: list[str]) -> str:
    names = list(dict.fromkeys(terms))
    more = f" and {len(names) - 3} more" if len(names) > 3 else ""
    return f", including {', '.join(names[:3])}{more}" if names else ""


def _is_clinical(side: Side) -> bool:
    return bool(side.terms or side.schedules) or any(a.unit or a.form for a in side.amounts)


def _nothing_heard(pair: Pair) -> None:
    """A word, or two that are not clinical, are left to the detectors that can name the loss."""
    ref = pair.ref
    words = [at for at in ref.spoken(0, len(ref.stems)) if not ref.explained[at]]
    content = {ref.stems[at] for at in words if ref.is_content(at) and ref.kinds[at] != NEGATION}
    is_clinical = _is_clinical(ref)
    if len(words) > (1 if is_clinical else 2) and len(content) >= (1 if is_clinical else 2):
        is_long = len(words) >= _SHORTEST_PASSAGE and len(content) >= _FEWEST_CONTENT_WORDS
        is_long = is_long and not content <= pair.cues["courtesy"]
        rule = "dropped.all" if is_long or is_clinical else "dropped.small_talk"
        naming = _naming([term.entry.term for term in ref.terms])
        said = words[0], words[-1] + 1
        heard, loss = (0, 0), f"all {ref.word_count(words):,} words are missing"
        if pair.hyp.kinds.strip(FREE):
            heard, loss = (0, len(pair.hyp.stems)), "unrelated words replace what was said"
        _report(pair, rule, said, heard, loss=loss, naming=naming)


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
    # In place of an `um`, a short `and` or `okay` is a mishearing, not an invention.
    has_content = any(hyp.is_content(at) and len(hyp.stems[at]) > _LONGEST_GRUNT for at in words)
    is_speech = len(words) > 2 or has_content or not pair.ref.kinds.strip(TAG)
    rule = "invented.speech" if is_speech else "other.added"
    if _is_clinical(hyp):
        rule = "invented.clinical"
    naming = _naming([term.entry.term for term in hyp.terms])
    pair.report(rule, (0, 0), own, count=len(words), naming=naming)


def clinical_items(side: Side, start: int, stop: int) -> list[Range]:
    """The terms, quantities, negations and answers in a range, in order and without overlap."""
    found = [(term.start, term.stop) for term in side.terms_in(start, stop)]
    found += [q[:2] for q in overlapping(side.tokens.quantities, start, stop) if not q.vague]
    found += [(at, at + 1) for at in range(start, stop) if _denies_or_answers(side, at)]
    items: list[Range] = []
    for item in sorted(found, key=lambda item: (item[0], -item[1])):
        if not items or items[-1][1] <= item[0]:
            items.append(item)
    return items


def weigh_passages(pair: Pair) -> None:
    """Gives each lost passage its weight, so that writing less does not score better.

    The findings that this weight includes lose their own.
    """
    findings, passages = pair.findings, pair.lost_passages
    starts = [findings[passage.finding].ref_span[0] for passage in passages]
    inside: list[list[int]] = [[] for _ in passages]
    for index, finding in enumerate(findings):
        at = bisect_right(starts, finding.ref_span[0]) - 1
        if at >= 0 and _is_within(finding, findings[passages[at].finding]):
            inside[at].append(index)

    ref = pair.ref
    for passage, inner in zip(passages, inside, strict=True):
        whole, lost = findings[passage.finding], passage.tokens
        items = [at for at in clinical_items(ref, lost[0], lost[-1] + 1) if ref.is_wrong(*at)]
        name = crc32(whole.ref.encode()) | 1
        # A graver finding counts for itself, or it would leave the rate of critical ones.
        counted = [index for index in inner if not _is_graver(findings[index], whole)]
        weight = max(len(items), len(inner), ceil(ref.word_count(lost) / _WORDS_A_COUNT))
        for index in counted:
            particulars = findings[index].particulars._replace(passage=name)
            findings[index] = findings[index]._replace(weight=0, particulars=particulars)
        shown = tuple(ref.quote(*item, most=_LONGEST_ITEM) for item in items)
        findings[passage.finding] = whole._replace(
            weight=max(1, weight - len(inner) + len(counted)),
            particulars=whole.particulars._replace(passage=name, items=shown),
        )


def _denies_or_answers(side: Side, at: int) -> bool:
    """A negation, or an answer that is more than a sign of listening."""
    if not is_answer(side, at):
        return side.kinds[at] == NEGATION
    is_plain = polarity(side, at) == "no" or (side.kinds[at] == YES and is_plain_yes(side, at))
    return is_plain and is_reply(side, at)


def _is_within(finding: Finding, passage: Finding) -> bool:
    """Whether this is a serious finding on some of the passage's own words."""
    is_serious = finding.is_serious and not FINDING_RULES[finding.rule].is_addition
    return is_serious and finding is not passage and finding.ref_span[0] < passage.ref_span[1]


def _is_graver(finding: Finding, other: Finding) -> bool:
    return SEVERITIES.index(finding.severity) < SEVERITIES.index(other.severity)
