"""Text that a script left inside a list: `['take 5 mg']` in a cell, or a list in JSON."""

import re
import warnings
from typing import Any

import orjson

from medwer_engine.corpus.segment import Segment, in_order
from medwer_engine.readers.formats.segment_lists import listed_turns
from medwer_engine.readers.records import MAX_UTTERANCE_CHARS

_STRING = r"""(?:'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+")"""
_STRINGS = re.compile(_STRING, re.DOTALL)
# numpy prints no commas. One string in round brackets is a tuple only with its comma.
_LIST = re.compile(
    rf"\[*\[\s*+(?:{_STRING}\s*+,?\s*+)*+\]\]*|\((?:{_STRING},\s*+)++{_STRING}?\)", re.DOTALL
)
# What a Hugging Face pipeline and a NeMo model return.
_RESULT = re.compile(
    rf"""\[?(?:\{{['"]text['"]:\s*|Hypothesis\([^'"]*?\btext=)({_STRING})"""
    r"(?:(?:,\s*['\"]chunks['\"]:(?!.*['\"]chunks['\"]:).*\]\s*)?\}|,(?!.*Hypothesis\().*\))\]?",
    re.DOTALL,
)
_OPENING = re.compile(r"""\0\s*+(?:(?:[\[({]\s*+){1,3}['"]|\[?Hypothesis\()""")
_OBJECTS = re.compile(r"""\s*+\[\s*+\{\s*+['"]""")
_BETWEEN_OBJECTS = re.compile(r"(?<=\})\n (?=\{)")
_ALIKE_PERCENT = 70
_COMPARED_CHARS = 500


def may_hold_lists(texts: str) -> bool:
    """A quick look at many texts, each after a NUL."""
    return bool(_OPENING.search(texts))


def printed_strings(value: Any) -> list[str] | None:
    """The strings of a list, or None if the value is no such thing."""
    if isinstance(value, list):
        return value if all(isinstance(item, str) for item in value) else None
    if not isinstance(value, str):
        return None
    cell = value.strip()
    try:
        if _LIST.fullmatch(cell):
            return list(map(_unescaped, _STRINGS.findall(cell)))
        result = _RESULT.fullmatch(cell)
        return [_unescaped(result[1])] if result else None
    except (SyntaxError, ValueError):
        return None


def printed_turns(value: Any) -> list[Segment] | None:
    """The turns of a list of strings or of objects, or None if the value is no such thing."""
    if isinstance(value, str) and _OBJECTS.match(value) and len(value) <= MAX_UTTERANCE_CHARS:
        turns = listed_turns(_parsed(value.strip()))
    else:
        turns = listed_turns(value)
    if turns is None and (strings := printed_strings(value)) is not None:
        return [Segment(text.strip()) for text in strings]
    return turns


def joined_if_bare(turns: list[Segment]) -> list[Segment]:
    """The turns in order. Bare strings may be words, so they make one turn."""
    if all(turn == Segment(turn.text) for turn in turns):
        return [Segment(" ".join(turn.text for turn in turns if turn.text))]
    return in_order(turns)


def _parsed(cell: str) -> object:
    import ast

    try:
        return orjson.loads(cell)
    except orjson.JSONDecodeError:
        pass
    try:
        with warnings.catch_warnings(action="ignore"):
            value = ast.literal_eval(_BETWEEN_OBJECTS.sub(",", cell))
        return orjson.loads(orjson.dumps(value))  # Only what JSON could hold.
    except (ValueError, TypeError, SyntaxError, MemoryError, RecursionError):
        return None


def are_n_best(lists: list[list[str]]) -> bool:
    """Whether the lists are n-best guesses at one utterance, and not its words or its parts."""
    from rapidfuzz.fuzz import ratio

    pairs = [[text[:_COMPARED_CHARS] for text in texts[:2]] for texts in lists if len(texts) > 1]
    alike = sum(
        " " in best.strip() and ratio(best, other) >= _ALIKE_PERCENT for best, other in pairs
    )
    return 2 * alike > len(pairs) and 4 * alike >= len(lists)


def _unescaped(literal: str) -> str:
    if "\\" not in literal:
        return literal[1:-1]
    import ast

    with warnings.catch_warnings(action="ignore"):  # Of JSON's \/, which Python lacks.
        text: str = ast.literal_eval(literal.replace("\\/", "/"))
    # JSON writes a rare character as two surrogates.
    return text.encode("utf-16", "surrogatepass").decode("utf-16")
