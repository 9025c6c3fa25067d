"""A word that may be a dictation command is one where the other text has the mark that it names."""

from rapidfuzz.distance import OSA

from medwer_engine.semantic.steps import ERROR_KINDS, Alignment
from medwer_engine.tokens.commands import Commands, may_be_command, tag_key
from medwer_engine.tokens.kinds import FREE
from medwer_engine.tokens.text import Tokens

_WRITTEN = {".": ".।", "¶": "\n.", "—": "-–—", '"': "\"“”‘’'"}
"""The characters that a mark may be written with, where it has several."""


def obeyed_commands(alignment: Alignment) -> tuple[list[int], list[int]]:
    """The tokens of the reference, and of the hypothesis, that are such commands."""
    ref, hyp = alignment.ref, alignment.hyp
    said: list[int] = []
    heard: list[int] = []
    for kind, start, stop, first, last, *_ in alignment.steps:
        if kind in ERROR_KINDS:
            said += [at for at in range(start, stop) if _is_obeyed(ref, at, hyp, first, last)]
            heard += [at for at in range(first, last) if _is_obeyed(hyp, at, ref, start, stop)]
    return said, heard


def _is_obeyed(own: Tokens, at: int, other: Tokens, start: int, stop: int) -> bool:
    """Whether the token names a mark that the other text has among, or beside, these tokens."""
    token = own.items[at]
    return may_be_command(token) and _has_mark(other, token.readings[0], start, stop)


def is_misheard_command(own: Tokens, at: int, other: Tokens, start: int, stop: int) -> bool:
    """`coma`, where the other text has a comma and no word."""
    if other.kinds[start:stop].strip(FREE) or own.language.part(Commands).triggers.isdisjoint(
        own.keys
    ):
        return False
    return any(
        name != own.words[at]
        and OSA.distance(name, own.words[at]) == 1
        and _has_mark(other, mark, start, stop)
        for name, mark in own.language.part(Commands).marks.items()
    )


def _has_mark(other: Tokens, mark: str, start: int, stop: int) -> bool:
    if not other.kinds.strip(FREE):
        return False
    size = len(other)
    while start and other.kinds[start - 1] in FREE:
        start -= 1
    while stop < size and other.kinds[stop] in FREE:
        stop += 1
    if tag_key(mark) in other.keys[start:stop]:
        return True
    first = other.span(start - 1, start)[1] if start else 0
    last = other.span(stop, stop + 1)[0] if stop < size else len(other.text)
    return any(character in other.text[first:last] for character in _WRITTEN.get(mark, mark))
