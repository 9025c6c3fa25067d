"""Praat's TextGrid: each interval of a tier of speech is a segment."""

import re
from collections import Counter
from typing import Any, NamedTuple

from praatio.utilities.errors import PraatioException
from praatio.utilities.textgrid_io import parseTextgridStr

from medwer_engine.corpus.segment import Segment, in_order
from medwer_engine.errors import InputError
from medwer_engine.readers.quoting import listed
from medwer_engine.readers.records import SegmentLine
from medwer_engine.readers.source import InputFile
from medwer_engine.support.notices import Notice
from medwer_engine.support.wording import counted

_KINDS = {
    "other": r"phon(?:e|eme|etic)?|syll(?:able)?|ipa|mau|kan|tone|pitch|pos|gloss|translation"
    r"|comment|note|noise|event|annotation|topic|gesture|emotion",
    "words": r"word|token|mot|ort",
    "speech": r"phrase|sentence|utterance|utt|turn|transcript(?:ion)?|text|speech|ortho(?:graphy)?"
    r"|silence|default|tier ?\d*",
}
_KIND = {
    kind: re.compile(rf"(?<![^\W_])(?:{names})s?(?![^\W_])", re.IGNORECASE)
    for kind, names in _KINDS.items()
}
# How many tiers, and intervals in each, the file says it has, in the long form or the short.
_TIERS = re.compile(r"<exists>\s+(?:size ?= ?)?(\d+)")
_INTERVALS = re.compile(r'"IntervalTier" *\n(?:.*\n){3}\s*(?:intervals: size ?= ?)?(\d+)')
_EXPONENT = re.compile(r"^((?:xmin|xmax|number|time) ?= ?)(-?\d\.?\d*e[-+]?\d\d?)$", re.I | re.M)


class _Tier(NamedTuple):
    name: str
    kind: str
    speaker: str
    turns: list[Segment]


def read_textgrid(source: InputFile) -> list[SegmentLine]:
    """The intervals of speech in order of time, each with its tier's speaker."""
    tiers = [tier for tier in map(_tier, _interval_tiers(source)) if tier.turns]
    phrased = {tier.speaker for tier in tiers if tier.kind == "speech"}
    # A tier of words repeats its speaker's phrases; without a speaker, anybody's.
    spoken = [
        tier
        for tier in tiers
        if tier.kind == "speech"
        or (tier.kind == "words" and tier.speaker not in phrased and (tier.speaker or not phrased))
    ]
    if others := [tier.name for tier in tiers if tier not in spoken]:
        if not spoken:
            raise InputError(f"{source.name}: no tier holds words; it has only {listed(others)}")
        source.notices.append(
            Notice(f"Passed over {counted(len(others), 'TextGrid tier')}: {listed(others)}.")
        )
    counts = Counter(tier.speaker for tier in spoken)
    turns = []
    for number, tier in enumerate(spoken, 1):
        speaker = tier.speaker if counts[tier.speaker] == 1 else f"{tier.name} {number}".strip()
        turns += [turn._replace(speaker=speaker or None) for turn in tier.turns]
    return [SegmentLine(1, turn) for turn in in_order(turns) or [Segment("")]]


def _interval_tiers(source: InputFile) -> list[dict[str, Any]]:
    # The library counts the header's lines, and loses a last line that has no end.
    lines = [line.strip() for line in source.lines() if line.strip()]
    text = "\n".join([*lines[:2], "", *lines[2:], ""])
    # Nor does it take a time such as 6.25e-05.
    text = _EXPONENT.sub(lambda time: f"{time[1]}{float(time[2]):.12f}", text)
    damaged = InputError(f"{source.name}:1: not a TextGrid, or a cut-off or damaged one")
    try:
        tiers = parseTextgridStr(text, includeEmptyIntervals=True)["tiers"]
        intervals = [tier for tier in tiers if tier["class"] == "IntervalTier"]
        for tier in intervals:
            tier["entries"] = [(float(a), float(b), label) for a, b, label in tier["entries"]]
    except (PraatioException, ValueError, LookupError, AttributeError, TypeError, RecursionError):
        raise damaged from None
    # It also stops in silence where a file is cut off.
    sizes = [len(tiers), *(len(tier["entries"]) for tier in intervals)]
    if list(map(str, sizes)) != _TIERS.findall(text)[:1] + _INTERVALS.findall(text):
        raise damaged
    return intervals


def _tier(tier: dict[str, Any]) -> _Tier:
    name = tier["name"].strip('" ')
    kind = next((kind for kind, names in _KIND.items() if names.search(name)), "speech")
    speaker = _KIND[kind].sub("", name).strip(" -_:@./")
    turns = [
        Segment(" ".join(label.split()), None, start, end)
        for start, end, label in tier["entries"]
        if label.strip()
    ]
    return _Tier(name, kind, "" if speaker.lower() == "speaker" else speaker, turns)
