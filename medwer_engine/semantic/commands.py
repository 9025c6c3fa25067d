"""A word that may be a dictation command is one where the other text has the mark that it names."""

from collections.abc import Iterator

from rapidfuzz.distance import OSA

from medwer_engine.semantic.steps import ERROR_KINDS, Alignment
from medwer_engine.support.spans import Range
from medwer_engine.tokens.commands import Commands, is_command, may_be_command, tag_key
from medwer_engine.tokens.kinds import FILLER, FREE, QUERY, QUERY_KEY, QUESTION, UNBROKEN
from medwer_engine.tokens.tokenizer import Tokens

_WRITTEN = {".": ".।", "¶": "\n.", "—": "-–—", '"': "\"“”‘’'"}
"""The characters that a mark may be written with, where it has several."""


def obeyed_commands(alignment: Alignment) -> tuple[list[int], list[int]]:
    """The tokens of the reference, and of the hypothesis, that are such commands."""
    ref, hyp = alignment.ref, alignment.hyp
    said: set[int] = set()
    heard: set[int] = set()
    triggers = ref.language.part(Commands).triggers | {QUERY_KEY}
    for kind, start, stop, first, last, _, _, _ in alignment.steps:
        if kind in ERROR_KINDS:
            if not triggers.isdisjoint(ref.keys[start : stop + 1]):
                said.update(_obeyed(ref, (start, stop), hyp, (first, last)))
            if not triggers.isdisjoint(hyp.keys[first : last + 1]):
                heard.update(_obeyed(hyp, (first, last), ref, (start, stop)))
    return list(said), list(heard)


def _obeyed(own: Tokens, wrong: Range, other: Tokens, facing: Range) -> Iterator[int]:
    """A command goes whole or not at all, so that the `stop` of `full stop` matches no order."""
    commands = own.language.part(Commands)
    for at in range(wrong[0], min(wrong[1] + 1, len(own))):
        if own.words[at] == QUERY and at < wrong[1] and _is_asked(other, *facing):
            yield at
        elif own.keys[at] in commands.triggers and own.kinds[at] not in FREE:
            for start, name in commands.ending_at(own.items, at + 1)[:1]:
                mark = commands.marks[name]
                is_marked = may_be_command(own.items[at]) and _has_mark(other, mark, *facing)
                # In `Findings: colon normal`, the written mark already answers the other's.
                if mark == ":" and is_marked and _has_mark(own, mark, start, start):
                    is_marked = False
                if start < wrong[1] and (is_marked or _has_command(other, name, *facing)):
                    yield from range(start, at + 1)


def _is_asked(other: Tokens, start: int, stop: int) -> bool:
    """Whether the other text has a question mark here, written or spoken."""
    return QUESTION in other.breaks[max(0, start - 1) : stop]


def _has_command(other: Tokens, name: str, start: int, stop: int) -> bool:
    """Whether the other text has the same words close by, where they were read as a command."""
    start, stop = _with_free(other, max(0, start - 1), stop + 1)
    keys = [token.key if token.kind == FILLER else "" for token in other.items[start:stop]]
    return f" {name} " in f" {' '.join(keys)} "


def is_misheard_command(own: Tokens, at: int, other: Tokens, start: int, stop: int) -> bool:
    """`coma` in a dictated text, where the other has a comma and no word. `in a coma` is none."""
    language, word = own.language, own.words[at]
    is_noun = at > 0 and own.keys[at - 1] in language.words["before a state"]
    if other.kinds[start:stop].strip(FREE) or (is_noun and own.breaks[at - 1] in UNBROKEN):
        return False
    return any(
        name[0] == word[:1]
        and OSA.distance(name, word, score_cutoff=1) == 1
        and _has_mark(other, mark, start, stop)
        for name, mark in language.part(Commands).marks.items()
    ) and _is_dictated(own, other)


def _is_dictated(own: Tokens, other: Tokens) -> bool:
    """A `stop` or a `line` that both texts have as a word is no sign of it."""
    triggers = own.language.part(Commands).triggers.intersection(own.keys)
    return bool(triggers.difference(other.keys)) or any(
        is_command(token, own.language) for token in own.items
    )


def _with_free(tokens: Tokens, start: int, stop: int) -> Range:
    """The range, with the fillers and tags on either side of it."""
    while start and tokens.kinds[start - 1] in FREE:
        start -= 1
    while stop < len(tokens) and tokens.kinds[stop] in FREE:
        stop += 1
    return start, stop


def _has_mark(other: Tokens, mark: str, start: int, stop: int) -> bool:
    if not other.kinds.strip(FREE):
        return False
    size = len(other)
    start, stop = _with_free(other, start, stop)
    if tag_key(mark) in other.keys[start:stop]:
        return True
    first = other.span(start - 1, start)[1] if start else 0
    last = other.span(stop, stop + 1)[0] if stop < size else len(other.text)
    return any(character in other.text[first:last] for character in _WRITTEN.get(mark, mark))
