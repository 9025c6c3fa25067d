"""Cuts a text into the smallest pieces that the normaliser's word rules treat alone."""

import re
from collections.abc import Sequence

from medwer_engine.support.spans import Span

# Each pattern with the characters that can close it, in the pinned normaliser's order.
_BRACKETS = ((re.compile(r"[<\[][^>\]]*[>\]]"), ">]"), (re.compile(r"\([^)]+\)"), ")"))
# The rules for `it's been` and its like read across one space.
_CHUNK = re.compile(r"\S+(?:(?<='[sd]) (?=been|gone|done|got)\S+)*")
# An apostrophe after a space, or after a filler: each of those ends in m or h.
_MAY_REACH_BACK = re.compile(r"'(?<=[\smh]')")
_MAY_JOIN = re.compile(r"'(?:(?<=[\smh]')|[sd] (?:been|gone|done|got))")


def _has_closer(text: str) -> bool:
    return "]" in text or ")" in text or ">" in text


def _outside(pattern: re.Pattern[str], closers: str, text: str) -> list[slice]:
    # No match ends after the last closer; searching there would take quadratic time.
    end = max(map(text.rfind, closers)) + 1
    kept, start = [], 0
    for match in pattern.finditer(text, 0, end):
        kept.append(slice(start, match.start()))
        start = match.end()
    return [*kept, slice(start, None)]


def drop_brackets_with_origins(text: str, origins: Sequence[int]) -> tuple[str, Sequence[int]]:
    """The text without what stands in brackets, carrying along one number for each character."""
    for pattern, closers in _BRACKETS if _has_closer(text) else ():
        parts = _outside(pattern, closers, text)
        if len(parts) > 1:
            text = "".join(text[part] for part in parts)
            origins = [origin for part in parts for origin in origins[part]]
    return text, origins


def chunk_spans(text: str, filler: re.Pattern[str]) -> list[Span]:
    """Words, joined where a rule reads across a space: `he 's`, `it's been`."""
    if "'" not in text or not _MAY_REACH_BACK.search(text):
        return list(map(re.Match.span, _CHUNK.finditer(text)))
    spans: list[Span] = []
    for match in _CHUNK.finditer(text):
        start, end = match.span()
        lead, apostrophe, _ = match[0].partition("'")
        if apostrophe and (not lead or filler.fullmatch(lead)):
            # Fillers vanish first, so the apostrophe reaches back past them.
            while spans:
                start, previous_end = spans.pop()
                if not filler.fullmatch(text, start, previous_end):
                    break
        spans.append((start, end))
    return spans


def chunks(text: str, filler: re.Pattern[str]) -> list[str]:
    """The same as text, and without what stands in brackets."""
    if _has_closer(text):
        for pattern, closers in _BRACKETS:
            text = "".join(text[part] for part in _outside(pattern, closers, text))
    if "'" in text and _MAY_JOIN.search(text):
        if _MAY_REACH_BACK.search(text):
            return [text[start:end] for start, end in chunk_spans(text, filler)]
        return _CHUNK.findall(text)
    return text.split()
