"""What harm a finding does, in terms that hold from one system to another."""

import re
from functools import lru_cache
from typing import NamedTuple
from zlib import crc32

from rapidfuzz.distance import Prefix

from medwer_engine.evaluation.events import FindingEvent
from medwer_engine.findings.rules import ADDITIONS, OF_A_RECORDING
from medwer_engine.language.language import Language, language_for
from medwer_engine.support.spans import Span
from medwer_engine.tokens.kinds import FREE, NUMBER, WORD
from medwer_engine.tokens.text import Tokens

_SAME_EFFECT = {
    **dict.fromkeys(("drug.garbled", "drug.in_passage"), "drug.lost"),
    "term.garbled": "term.lost",
    "number.slip": "number.lost",
}
_SCOPE = re.compile("_elsewhere$|_asked$")
_STRETCHES = ("dropped", "speaker")
# In characters. An added drug is the same harm a few words on; an added "no" or dose is not.
_PUNCTUATION, _FEW_WORDS = 3, 20


class Harm(NamedTuple):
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
def harm_of(finding: FindingEvent, language: str) -> Harm:
    is_named = finding.kind in ("drug", "term", "invented", "loop")
    is_added = finding.rule in ADDITIONS or finding.kind == "loop"
    is_of_recording = finding.rule in OF_A_RECORDING
    return Harm(
        crc32(repr(_effect(finding, language_for(language))).encode()) >> 1,
        finding.words or 0,
        (_FEW_WORDS if is_named else _PUNCTUATION) * is_added,
        finding.kind in _STRETCHES and not is_of_recording,
        is_of_recording,
    )


def core(text: str, span: Span, language: str) -> Span:
    """A span without the fillers and function words at its ends."""
    tokens = Tokens(text[slice(*span)], language_for(language))
    function = tokens.language.cues["function"]
    telling = [
        at
        for at, kind in enumerate(tokens.kinds)
        if kind not in FREE and (kind != WORD or tokens.stems[at] not in function)
    ]
    if not telling:
        return span
    start, end = tokens.span(telling[0], telling[-1] + 1)
    return span[0] + start, span[0] + end


def _effect(finding: FindingEvent, language: Language) -> tuple[object, ...]:
    """A loss is the same however it was garbled. A wrong statement is known by what it states."""
    kind, rule = finding.kind, _SCOPE.sub("", _SAME_EFFECT.get(finding.rule, finding.rule))
    if kind == "dropped":
        return (kind,)
    if kind == "answer":
        return rule, finding.particulars.said, finding.particulars.heard
    if kind in ("negation", "speaker") or rule.endswith("lost"):
        return (rule,)
    whole = finding.particulars.whole_hyp
    said, heard = Tokens(finding.ref, language), whole.words if whole else finding.hyp
    ref, hyp = _meanings(said), _meanings(Tokens(heard, language))
    if kind == "loop":
        return kind, sorted(set(hyp))
    for _ in ("start", "end"):
        shared = Prefix.similarity(ref, hyp)
        ref, hyp = ref[shared:][::-1], hyp[shared:][::-1]
    if not hyp:
        return rule, ref, finding.why
    # In 120/80 it matters which of the two became 130.
    numbers = {key for key, its in zip(said.keys, said.kinds, strict=True) if its == NUMBER}
    return kind, hyp, [] if rule in ADDITIONS else [key for key in ref if key in numbers]


def _meanings(tokens: Tokens) -> list[str]:
    stem = tokens.language.spelling.stem
    return [
        stem(part) if kind == WORD else part
        for key, kind in zip(tokens.keys, tokens.kinds, strict=True)
        if kind not in FREE
        for part in key.split()
    ]
