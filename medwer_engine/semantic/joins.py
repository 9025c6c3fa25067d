"""Matches by letters: compounds and spelled acronyms."""

from collections.abc import Iterator
from itertools import accumulate

from medwer_engine.language.language import Language
from medwer_engine.semantic.phrases import Run
from medwer_engine.support.spans import Range
from medwer_engine.tokens.kinds import (
    CLAUSE,
    HYPHEN,
    JOINED,
    LINK,
    NEGATION,
    NO_SOUND,
    NUMBER,
    QUESTION,
    SCHEDULE,
    UNBROKEN,
    Token,
)

_LONGEST_COMPOUND = 4
_SHORTEST_DIALLED = 7


def compounds(wholes: Run, parts: Run, language: Language) -> Iterator[tuple[Range, Range, str]]:
    """The words of one run that the other has in several parts."""
    if len(parts) < 2:
        return
    words, keys = [token.word for token in parts], [token.key for token in parts]
    for texts in (words, keys) if words != keys else (words,):
        letters = "".join(texts)
        edges = None
        for at, whole in enumerate(wholes):
            for text in (whole.word, whole.key) if whole.word != whole.key else (whole.key,):
                offset = letters.find(text) if len(text) > 1 else -1
                while offset >= 0:
                    edges = edges or {
                        end: n for n, end in enumerate(accumulate(map(len, texts), initial=0))
                    }
                    start, stop = edges.get(offset, len(parts)), edges.get(offset + len(text), 0)
                    if stop - start > 1 and (
                        rule := _compound_rule(whole, parts[start:stop], language)
                    ):
                        yield (at, at + 1), (start, stop), rule
                    offset = letters.find(text, offset + 1)


def _compound_rule(whole: Token, parts: Run, language: Language) -> str | None:
    if whole.kind == NUMBER:
        # A telephone number that is read out digit by digit is written in any groups.
        dialled = whole.readings and whole.word[0].isalpha() and whole.key.isdigit()
        return "quantity" if dialled and len(whole.key) >= _SHORTEST_DIALLED else None
    if whole.kind in (NO_SOUND, LINK) or not joins(parts, whole.kind, language):
        return None
    if whole.word in language.words["other-if-hyphenated"]:
        return None
    return "abbreviation" if is_spelled(parts, language) else "compound"


def is_spelled(parts: Run, language: Language) -> bool:
    return all(len(part.word) == 1 or part.key in language.words["letter"] for part in parts)


def joins(parts: Run, kind: str, language: Language) -> bool:
    """Whether writing `parts` as one word of that kind keeps their meaning."""
    if is_spelled(parts, language):
        # `vitamins B, D` are not taken twice a day.
        parting = QUESTION + CLAUSE if kind == SCHEDULE else QUESTION
        return kind != NEGATION and all(part.after not in parting for part in parts[:-1])
    if len(parts) > _LONGEST_COMPOUND or any(part.after not in UNBROKEN for part in parts[:-1]):
        return False
    if all(part.after in (HYPHEN, JOINED) for part in parts[:-1]):
        return True
    if len(parts) == 2 and _takes_ending(parts[0], parts[1], kind, language):
        return True
    if kind == NEGATION or any(part.kind == NEGATION and part.key != "non" for part in parts):
        return False
    apart = (
        language.words["apart"]
        if len(parts) == 2
        else language.words["reversing"] & language.words["apart"]
    )
    return parts[0].word not in apart and parts[-1].word not in language.words["apart-at-end"]


def _takes_ending(head: Token, ending: Token, kind: str, language: Language) -> bool:
    """मुझ से is मुझसे, and হয় নি is হয়নি."""
    if kind == NEGATION:
        return ending.kind == NEGATION != head.kind and language.is_native(ending.word)
    is_ending = ending.key in language.cues["function"] and ending.kind != NEGATION
    return is_ending and head.key in language.words["joins its ending"]


def recut(ref: Run, hyp: Run) -> Iterator[tuple[Range, Range]]:
    """The same words, which their context made one token on one side and several on the other."""
    for left, right in _merged(ref, hyp):
        yield left, right
    for right, left in _merged(hyp, ref):
        yield left, right


def _merged(wholes: Run, parts: Run) -> Iterator[tuple[Range, Range]]:
    words = [part.word for part in parts]
    for at, whole in enumerate(wholes):
        if " " in whole.word:
            own = whole.word.split()
            for start in range(len(parts) - len(own) + 1):
                stop = start + len(own)
                # `twenty, five` is not 25, and `this point. Five` is not 0.5.
                if words[start:stop] == own and (
                    all(part.after in UNBROKEN for part in parts[start : stop - 1])
                    or not whole.key.replace(".", "").isdigit()
                ):
                    yield (at, at + 1), (start, stop)
