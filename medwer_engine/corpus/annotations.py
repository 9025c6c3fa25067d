"""Keyword spans from a reference row's `medical_entities` or `keywords`."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from typing import Any

import orjson

from medwer_engine.corpus.corpus import Fields
from medwer_engine.errors import InputError
from medwer_engine.support.spans import KeywordSpan, Span

KEYWORD_CATEGORY = "keyword"
"""The category of spans that come from `keywords`, which names none."""

_ENTITY_SHAPE = "[text, category, [[start, end], ...]]"
# A comma between digits belongs to a number, as in 1,000.
_KEYWORD_SEPARATOR = re.compile(r"[;|\n]|,(?!\d)|(?<!\d),")
_SPACE = re.compile(r"\s+")
_LONGEST_PYTHON_LIST = 200_000


def keyword_spans(text: str, fields: Fields) -> list[KeywordSpan] | None:
    """The annotated spans of a reference, in order, or None when it is not annotated."""
    entities = _entities(fields)
    if entities is not None:
        return sorted(set(_entity_spans(text, entities)))
    keywords = _keywords(fields)
    if keywords is None:
        return None
    return sorted({span for keyword in keywords for span in _occurrences(text, keyword)})


def check_annotations(text: str, fields: Fields) -> int:
    """Raise InputError for a malformed annotation; else count the keywords not in the text."""
    entities = _entities(fields)
    if entities is not None:
        _entity_spans(text, entities)
        return 0
    return sum(not _occurrences(text, keyword) for keyword in _keywords(fields) or ())


def with_moved_spans(fields: Fields, moved: Callable[[list[Span]], list[Span]]) -> Fields:
    """The fields of a reference whose text has changed."""
    entities = _entities(fields)
    if not entities:
        return fields
    entities = [[text, kind, list(map(list, moved(places)))] for text, kind, places in entities]
    return {**fields, "medical_entities": entities}


def _entities(fields: Fields) -> list[Any] | None:
    return _as_list(fields.get("medical_entities"), "medical_entities")


def _keywords(fields: Fields) -> list[str] | None:
    value = fields.get("keywords")
    if isinstance(value, str) and value.strip() and not value.lstrip().startswith("["):
        value = _KEYWORD_SEPARATOR.split(value)
    keywords = _as_list(value, "keywords")
    if keywords is None:
        return None
    if not all(isinstance(keyword, str) for keyword in keywords):
        raise InputError("keywords must be a list of strings")
    return [keyword for keyword in keywords if keyword.strip()]


def _as_list(value: object, name: str) -> list[Any] | None:
    if isinstance(value, str):
        value = _parse_list(value.strip(), name) if value.strip() else None
    if value is not None and not isinstance(value, list):
        raise InputError(f"{name} is not a list")
    return value


def _parse_list(cell: str, name: str) -> object:
    try:
        return orjson.loads(cell)
    except orjson.JSONDecodeError:
        problem = InputError(f"{name} is not a valid JSON list")
    if len(cell) > _LONGEST_PYTHON_LIST:
        raise problem
    import ast

    try:  # pandas writes a list into a cell as Python shows it
        return ast.literal_eval(cell)
    except (ValueError, TypeError, SyntaxError, MemoryError, RecursionError):
        raise problem from None


def _entity_spans(text: str, entities: list[Any]) -> list[KeywordSpan]:
    spans = []
    for number, entity in enumerate(entities, 1):
        match entity:
            case [str(), str(category), [*places]] if all(map(_is_place, places)):
                for start, end in places:
                    if not 0 <= start <= end <= len(text):
                        raise InputError(
                            f"medical_entities: the keyword span [{start}, {end}] of entry "
                            f"{number} lies outside its text of {len(text):,} characters"
                        )
                    spans.append(KeywordSpan(start, end, category))
            case _:
                raise InputError(f"medical_entities: entry {number} is not {_ENTITY_SHAPE}")
    return spans


def _is_place(place: object) -> bool:
    return isinstance(place, list | tuple) and [type(offset) for offset in place] == [int, int]


def _occurrences(text: str, keyword: str) -> list[KeywordSpan]:
    """Where a keyword stands as whole words; failing that, where it starts or ends a word."""
    forms = (keyword, unicodedata.normalize("NFC", keyword), unicodedata.normalize("NFD", keyword))
    by_edges: dict[int, list[KeywordSpan]] = {0: [], 1: [], 2: []}
    for form in dict.fromkeys(forms):
        for start, end in _matches(_lower(text), _lower(form).split()):
            edges = _is_edge(text, start) + _is_edge(text, end)
            by_edges[edges].append(KeywordSpan(start, end, KEYWORD_CATEGORY))
    return by_edges[2] or by_edges[1]


def _lower(text: str) -> str:
    # İ is the one letter whose lower case is longer, which would shift the offsets.
    return text.replace("İ", "i").lower()


def _matches(text: str, words: list[str]) -> Iterator[Span]:
    """Where the words follow each other, with any white space between them."""
    start = text.find(words[0])
    while start >= 0:
        end = start + len(words[0])
        for word in words[1:]:
            space = _SPACE.match(text, end)
            if not space or not text.startswith(word, space.end()):
                break
            end = space.end() + len(word)
        else:
            yield start, end
        start = text.find(words[0], start + len(words[0]))


def _is_edge(text: str, at: int) -> bool:
    # Not \b, which takes a Devanagari vowel sign for the end of a word.
    if at in (0, len(text)):
        return True
    return any(unicodedata.category(char)[0] not in "LMN" for char in text[at - 1 : at + 1])
