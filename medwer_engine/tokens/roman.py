"""Roman numerals: stage IV, leads II and III, factor Xa."""

import re

from medwer_engine.tokens.cursor import Cursor
from medwer_engine.tokens.kinds import HYPHEN, NUMBER

_ROMAN = re.compile(r"(x?(?:ix|iv|v?i{0,3}))([abc]?)")
_ROMAN_DIGITS = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")


def read_roman(cursor: Cursor, at: int) -> None:
    source = cursor.source
    while (match := _ROMAN.fullmatch(source[at].key)) and match[1]:
        if match[0] == "via" or (match[0] == "i" and cursor.follows(at - 1, "determiner")):
            return  # at this stage I would wait
        tens = match[1].startswith("x")
        value = 10 * tens + _ROMAN_DIGITS.index(match[1][tens:])
        key = f"{value} {match[2]}".strip()
        dashed = source[at].after == HYPHEN
        cursor.emit(at, at + 1, key, NUMBER, (match[0], f"{key} to") if dashed else (match[0],))
        # stage II or III, stage II-III
        if not (dashed or cursor.has(at + 1, "roman-link")):
            return
        at += 1 if dashed else 2
        if source[at].key == "i" or (source[at].key == "iv" and not _counts_on(cursor, at, value)):
            return


def _counts_on(cursor: Cursor, at: int, first: int) -> bool:
    """`III or IV`, but not `VIII and IV fluids`."""
    return first < _ROMAN_DIGITS.index(cursor.source[at].key)
