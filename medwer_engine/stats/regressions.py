"""Which of one system's findings another system does not have."""

from functools import lru_cache
from typing import NamedTuple
from weakref import WeakKeyDictionary
from zlib import crc32

import numpy as np
from rapidfuzz.distance import Levenshtein, Prefix

from medwer_engine.corpus.corpus import Corpus
from medwer_engine.evaluation.batch import FindingEvent, LanguageEvent
from medwer_engine.evaluation.columns import Column, FindingEvents, Mask
from medwer_engine.evaluation.evaluation import Evaluation
from medwer_engine.findings.rules import FINDING_RULES
from medwer_engine.language.language import Language, language_for
from medwer_engine.stats.queue import at_least
from medwer_engine.support.spans import Span
from medwer_engine.tokens.kinds import FREE, NUMBER, WORD
from medwer_engine.tokens.tokenizer import Tokens

_STRETCHES = ("dropped", "speaker")
# In characters. An added drug is the same harm a few words on; an added "no" or dose is not.
_PUNCTUATION, _FEW_WORDS = 3, 20


class _Identity(NamedTuple):
    """What makes two systems' findings the same finding."""

    effect: int
    """A hash of what a reader would wrongly learn, or fail to learn."""
    length: int
    """Of a passage, or else 0."""
    slack: int
    """How far from its place in the reference another system's may lie."""
    is_stretch: bool
    """It harms every word of its span, so a wider span is more harm."""
    is_of_recording: bool


@lru_cache(100_000)
def _identity(finding: FindingEvent, language: str) -> _Identity:
    is_named = finding.kind in ("drug", "term", "invented", "loop")
    rule = FINDING_RULES[finding.rule]
    slack = _FEW_WORDS if is_named else _PUNCTUATION
    return _Identity(
        crc32(repr(_effect(finding, language_for(language))).encode()) >> 1,
        finding.words or 0,
        slack if rule.is_addition or finding.kind == "loop" else 0,
        finding.kind in _STRETCHES and not rule.is_of_recording,
        rule.is_of_recording,
    )


def _core(text: str, span: Span, language: str) -> Span:
    """A span without the fillers and function words at its ends."""
    tokens = Tokens(text[slice(*span)], language_for(language))
    function = tokens.language.cues["function"]
    content = [
        at
        for at, kind in enumerate(tokens.kinds)
        if kind not in FREE and (kind != WORD or tokens.stems[at] not in function)
    ]
    if not content:
        return span
    start, end = tokens.span(content[0], content[-1] + 1)
    return span[0] + start, span[0] + end


def _effect(finding: FindingEvent, language: Language) -> tuple[object, ...]:
    """A loss is the same however it was garbled. A wrong statement is known by what it states."""
    kind, own = finding.kind, FINDING_RULES[finding.rule]
    rule = FINDING_RULES[own.same_effect_as or own.name]
    if kind == "dropped":
        return (kind,)
    if kind == "answer":
        return rule.name, finding.particulars.said, finding.particulars.heard
    if kind in ("negation", "speaker") or rule.is_loss:
        return (rule.name,)
    whole = finding.particulars.whole_hyp
    said, heard = Tokens(finding.ref, language), whole.words if whole else finding.hyp
    ref, hyp = _meanings(said), _meanings(Tokens(heard, language))
    if kind == "loop":
        return kind, sorted(set(hyp))
    for _ in ("start", "end"):
        shared = Prefix.similarity(ref, hyp)
        ref, hyp = ref[shared:][::-1], hyp[shared:][::-1]
    if not hyp:
        return rule.name, ref, finding.why
    # In 120/80 it matters which of the two became 130.
    numbers = {key for key, its in zip(said.keys, said.kinds, strict=True) if its == NUMBER}
    return kind, hyp, [] if rule.is_addition else [key for key in ref if key in numbers]


def _meanings(tokens: Tokens) -> list[str]:
    stem = tokens.language.spelling.stem
    return [
        stem(part) if kind == WORD else part
        for key, kind in zip(tokens.keys, tokens.kinds, strict=True)
        if kind not in FREE
        for part in key.split()
    ]


_BETWEEN_RECORDINGS = 64
_LENGTH_SLACK = 3
_PLACE_BITS = 32


class _Placed:
    """One system's critical and major findings, on one line where equal effects lie together."""

    def __init__(self, evaluation: Evaluation, system: int) -> None:
        corpus, scores = evaluation.corpus, evaluation.scores[system]
        events, languages = scores.findings, scores.events(LanguageEvent)
        chosen = np.flatnonzero(at_least("major", scores))
        refs, (row_starts, recording_starts) = corpus.systems[system].refs, _starts(corpus)
        identities, places = [], []
        for occurrence, row in zip(chosen.tolist(), events.rows[chosen].tolist(), strict=True):
            language, span = languages.at(row)[0].code, events.site(occurrence)[1:3]
            identities.append(identity := _identity(events.label(occurrence), language))
            inner = _core(refs[row], span, language) if identity.is_stretch else span
            offsets = _in_common(refs[row], corpus.refs[row], span, inner)
            if identity.is_of_recording:
                places.append([recording_starts[row]] * len(offsets))
            else:
                places.append([row_starts[row] + at for at in offsets])
        effect, length, slack, is_stretch, _ = (
            np.array(identities, np.int64).reshape(-1, len(_Identity._fields)).T
        )
        start, end, core_start, core_end = np.array(places, np.int64).reshape(-1, 4).T + (
            effect << _PLACE_BITS
        )
        start, end = start - slack, np.maximum(end, start + 1) + slack
        order = np.argsort(start, kind="stable")
        self.occurrences, self.severities = chosen[order], events.severities[chosen][order]
        self.lengths, self.is_stretch = length[order], is_stretch[order] > 0
        self.starts, self.ends = start[order], end[order]
        """With the slack."""
        self.core_starts = core_start[order]
        self.core_ends = np.maximum(core_end, core_start + 1)[order]
        self.farthest = np.maximum.accumulate(self.ends)


_PLACED: WeakKeyDictionary[FindingEvents, _Placed] = WeakKeyDictionary()


def new_findings(evaluation: Evaluation, before: int, after: int) -> Mask:
    """A mask over `after`'s findings. With the systems swapped, it gives the fixed ones.

    A critical or major finding that nobody cleared is new, unless `before` has the same harm at
    the same place of the reference, at least as grave. Rows unchecked for `before` have none.
    """
    old, new = evaluation.scores[before], evaluation.scores[after]
    known, found = _placed(evaluation, before), _placed(evaluation, after)
    own, theirs = _touching(found, known)
    is_inside = (known.starts[theirs] <= found.core_starts[own]) & (
        found.core_ends[own] <= known.ends[theirs]
    )
    is_same = (
        (known.severities[theirs] <= found.severities[own])
        & (found.lengths[own] <= known.lengths[theirs] + _LENGTH_SLACK)
        & (is_inside | ~found.is_stretch[own])
        # Reviewers who cleared one and confirmed the other have told them apart.
        & ~(
            old.judged("cleared")[known.occurrences[theirs]]
            & new.judged("confirmed")[found.occurrences[own]]
        )
    )
    is_new = new.judged("uncleared") & old.checked[new.findings.rows]
    is_new[found.occurrences[_matched(found, known, own[is_same], theirs[is_same])]] = False
    return is_new


def _placed(evaluation: Evaluation, system: int) -> _Placed:
    events = evaluation.scores[system].findings
    if events not in _PLACED:
        _PLACED[events] = _Placed(evaluation, system)
    return _PLACED[events]


def _touching(found: _Placed, known: _Placed) -> tuple[Column, Column]:
    """Every pair with one effect whose places overlap."""
    firsts = known.farthest.searchsorted(found.core_starts, "right")
    sizes = np.maximum(known.starts.searchsorted(found.core_ends) - firsts, 0)
    own = np.repeat(np.arange(len(sizes)), sizes)
    theirs = np.arange(len(own)) + (firsts - np.cumsum(sizes) + sizes)[own]
    overlaps = known.ends[theirs] > found.core_starts[own]
    return own[overlaps], theirs[overlaps]


def _matched(found: _Placed, known: _Placed, own: Column, theirs: Column) -> Column:
    """One known finding answers for one only, unless it is a stretch that holds several."""
    is_contested = (np.bincount(theirs)[theirs] > 1) & ~found.is_stretch[own]
    matched = np.zeros(len(found.starts), bool)
    matched[own[~is_contested]] = True
    own, theirs = own[is_contested], theirs[is_contested]
    distances = np.abs(found.starts[own] - known.starts[theirs])
    order = np.lexsort((distances, known.severities[theirs] != found.severities[own]))
    taken = set()
    for finding, other in zip(own[order].tolist(), theirs[order].tolist(), strict=True):
        if not matched[finding] and other not in taken:
            matched[finding] = True
            taken.add(other)
    return matched


def _starts(corpus: Corpus) -> tuple[list[int], list[int]]:
    """Where each row, and its recording, start when the references are laid end to end."""
    rows, recordings, at = [0] * len(corpus), [0] * len(corpus), _BETWEEN_RECORDINGS
    for group in (*corpus.recordings.values(), *([row] for row in range(len(corpus)))):
        if not rows[group[0]]:
            first = at
            for row in group:
                rows[row], recordings[row] = at, first
                at += len(corpus.refs[row]) + 1
            at += _BETWEEN_RECORDINGS
    return rows, recordings


def _in_common(own: str, common: str, span: Span, inner: Span) -> list[int]:
    """Offsets into a system's own choice among the reference's alternatives, in the corpus's."""
    offsets = [*span, *inner]
    if own == common:
        return offsets
    blocks = Levenshtein.opcodes(own, common)
    edges = [0, *(block.src_end for block in blocks)], [0, *(block.dest_end for block in blocks)]
    return [int(at) for at in np.interp(offsets, *edges)]
