"""Resolves punctuation that may be speech: a bare dash or slash, and likewise a filler like `er`.

Where the words around it cannot tell, it counts as speech, so that a difference is charged.
"""

from bisect import bisect_left

from medwer_engine.language.language import Language
from medwer_engine.tokens.digits import value_of
from medwer_engine.tokens.kinds import (
    CLAUSE,
    CUE,
    DIGITS,
    DOUBTFUL,
    EDGE,
    FILLER,
    FREE,
    HYPHEN,
    JOINED,
    LINK,
    NEGATION,
    NUMERALS,
    PUNCTUATION,
    QUERY,
    QUERY_KEY,
    RANGE_DASH,
    SENTENCE,
    SPACE,
    UNBROKEN,
    UNIT,
    WORD,
    YES,
    Token,
)
from medwer_engine.tokens.lexer import OPEN_DASH

_QUERIES = "?", "??"
_TALK_REACH = 20
_LABEL_WORDS = 2
_LARGEST_NEGATIVE = 50
"""Beyond this, only a few named measures go below zero."""


def resolve_punctuation(
    items: list[Token], text: str, language: Language
) -> tuple[list[Token], set[int]]:
    """The tokens without their bare punctuation, and where that stood."""
    kept: list[Token] = []
    dropped = set()
    shouts, has_plus = text.isupper(), "+" in text
    for n, token in enumerate(items):
        if token.kind == DOUBTFUL:
            before, after = kept[-1] if kept else EDGE, (*items[n + 1 : n + 2], EDGE)[0]
            if not _is_word(before, token, after, shouts, language):
                token = token._replace(key=token.word, kind=FILLER)
            kept.append(token._replace(kind=WORD) if token.kind == DOUBTFUL else token)
        elif token.kind != PUNCTUATION:
            kept.append(token)
        elif token.word.lstrip("(") in _QUERIES and _is_query(kept, items, n, language):
            kept.append(Token(QUERY, QUERY_KEY, WORD, SPACE, 0))
        elif kept and (said := _said(kept, token, items[n + 1 : n + 5], has_plus, language)):
            kept.append(said)
        else:
            dropped.add(n)
            is_dash = token.key == OPEN_DASH[0]
            if is_dash and kept and _is_suspended(kept[-1], items[n + 1 : n + 3], language):
                kept[-1] = kept[-1]._replace(after=SPACE)
                continue
            pause = CLAUSE if token.after == SPACE and is_dash else token.after
            if kept and pause != SPACE and kept[-1].after in UNBROKEN + CLAUSE:
                kept[-1] = kept[-1]._replace(after=pause)
    return kept, dropped


def _is_query(kept: list[Token], items: list[Token], at: int, language: Language) -> bool:
    """`Chest pain, ? PE`: the mark opens a clause. In talk, it ends a question that trails off."""
    if not language.code or at + 1 == len(items) or items[at + 1].kind in FREE + YES + PUNCTUATION:
        return False
    if not kept or kept[-1].after not in (CLAUSE, SENTENCE):
        return not kept
    around = items[max(0, at - _TALK_REACH) : at + _TALK_REACH]
    return language.cues["talk"].isdisjoint(token.key for token in around)


def _is_word(before: Token, token: Token, after: Token, shouts: bool, language: Language) -> bool:
    """`metformin er` and `AH` are words, but not `I take, er, metformin` or `UM I THINK SO`."""
    if token.word not in language.words["doubtful filler"]:
        return not shouts

    words = language.words
    if after.kind == PUNCTUATION and after.key != OPEN_DASH[0]:
        after = EDGE
    opens = before.after not in UNBROKEN or before.kind in FREE
    if not (opens or before.key in words["beside a filler"]):
        return True
    if token.after not in UNBROKEN or after is EDGE or after.kind in FREE + DOUBTFUL:
        return False
    goes_on = after.key in words["beside a filler"] or after.key in language.cues["function"]
    return not (goes_on or (before.kind in FREE and after.key not in words["result"]))


def _said(
    kept: list[Token], mark: Token, ahead: list[Token], has_plus: bool, language: Language
) -> Token | None:
    """The token that a bare mark stands for, if any: 5 - 10, 5 / 10, T score - 2.8, HIV -."""
    before, after = kept[-1], ahead[0] if ahead else EDGE
    if language.code is None:
        # Unless it stands between two words, a dash may be a sign in any language.
        between_words = mark.after == SPACE and after.word[:1].isalpha()
        is_sign = mark.key == OPEN_DASH[0] and not between_words
        return mark._replace(kind=WORD) if is_sign else None
    measures, runs_on = language.vocabulary.measures, before.after in UNBROKEN
    if mark.key == "/" and runs_on:
        if before.kind in NUMERALS and after.kind in NUMERALS:
            return Token(mark.word, "/", LINK, SPACE, 0)
        measured = before.kind in NUMERALS or before.key in measures
        is_rate = measured and (after.key in measures or after.kind in NUMERALS)
        return Token(mark.word, "per", LINK, SPACE, 0) if is_rate else None
    if mark.key != OPEN_DASH[0] or _is_suspended(before, ahead, language):
        return None
    key, *readings = language.vocabulary.symbols["-"]
    sign = Token("-", key, LINK, mark.after, 0, tuple(readings))
    if before.kind == DIGITS and before.after == JOINED:
        return sign
    if mark.after == SPACE and after.kind in NUMERALS:
        if before.kind == after.kind == DIGITS and runs_on:
            return Token(RANGE_DASH, "to", LINK, SPACE, 0)
        is_minus = _is_minus(kept, ahead, language)
        if is_minus is None:
            return Token("-", "-", WORD, SPACE, 0, (key,))
        return sign if is_minus else None
    is_labelled = runs_on or (before.after == CLAUSE and mark.after != SPACE)
    return sign if is_labelled and _is_result(before, mark, after, has_plus, language) else None


def _is_suspended(before: Token, ahead: list[Token], language: Language) -> bool:
    """The first hyphen of `a 2- to 3-week course`."""
    if before.kind not in NUMERALS or before.after != JOINED or len(ahead) < 2:
        return False
    is_linked = ahead[0].key in language.words["roman-link"] and ahead[1].kind in NUMERALS
    return is_linked and ahead[1].after == HYPHEN


def _is_minus(kept: list[Token], ahead: list[Token], language: Language) -> bool | None:
    """Whether a dash before a number is its sign. None where that cannot be told."""
    words, before = language.words, kept[-1]
    label = [token.key for token in kept[-_LABEL_WORDS:]]
    if before.after not in UNBROKEN + CLAUSE or before.kind not in WORD + CUE:
        return False
    if any(key in words["never negative"] for key in label):
        return False
    measure = language.vocabulary.measures.get(ahead[1].key) if len(ahead) > 1 else None
    if measure and (measure.is_form or measure.key in words["never negative unit"]):
        return False
    if measure and measure.key in language.vocabulary.periods:
        return False
    if before.key in words["may be negative"]:
        return True
    value = value_of(ahead[0].key) if ahead[0].kind == DIGITS else None
    is_label = before.after in UNBROKEN and before.key not in language.cues["function"]
    is_ratio = len(ahead) > 1 and ahead[1].kind == LINK
    return None if is_label and value and value <= _LARGEST_NEGATIVE and not is_ratio else False


def _is_result(
    before: Token, dash: Token, after: Token, has_plus: bool, language: Language
) -> bool:
    """Whether a dash after a word is the result of a test, and not a pause or a word broken off."""
    words, key = language.words, before.key.lower()
    is_joined, closes = before.after == JOINED, dash.after != SPACE or after is EDGE
    if not closes and (after.word.startswith(before.word) or after.key in words["result"]):
        return False
    if key in words["signed"]:
        return True
    if before.kind in FREE + NEGATION + UNIT or "'" in key or not (is_joined or closes):
        return False
    if key in words["signed finding"] or before.kind == DIGITS or key in ("a", "b"):
        return True
    if key in language.cues["function"] or (not closes and after.key in words["roman-link"]):
        return False  # pre- and postoperative
    if before.word in language.everyday:
        return has_plus or dash.after == CLAUSE
    restarts = not closes and (after.kind in FREE or after.key in words["beside a filler"])
    return has_plus or not (restarts or _is_broken_off(before.word, language))


def _is_broken_off(word: str, language: Language) -> bool:
    """Whether some everyday word starts so."""
    everyday = language.part(_sorted_everyday)
    at = bisect_left(everyday, word)
    return at < len(everyday) and everyday[at].startswith(word)


def _sorted_everyday(language: Language) -> list[str]:
    return sorted(language.everyday)
