"""Scripts that put no space between words. Each character, with its marks, counts as a word."""

import re
import unicodedata
from collections.abc import Callable
from functools import cache

from medwer_engine.language.spelling import as_written
from medwer_engine.support.spans import Span
from medwer_engine.tokens.kinds import SPACE, WORD, Token

CJK_PAUSES = "，、。；"

_Scanned = tuple[tuple[Token, ...], list[Span]]
# Thai, Lao, Tibetan and Myanmar, then Khmer.
_BLOCKS = "".join(map(chr, (*range(0x0E00, 0x10A0), *range(0x1780, 0x1800))))
# Four signs of Myanmar are words, though Unicode calls them punctuation.
_LETTERS = "".join(filter(str.isalpha, _BLOCKS)) + (
    "\u104c-\u104f\u3005-\u3007\u3041-\u3096\u309d-\u309f\u30a1-\u30fa\u30fc-\u30ff\u3105-\u312f"
    "\u31f0-\u31ff\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\uff66-\uff9d\U00020000-\U0003ffff"
)
# The Thai and Lao vowel am, and half-width voicing, are letters that decompose into marks.
_MARKS = "".join(c for c in _BLOCKS if unicodedata.category(c)[0] == "M") + (
    "\u0e33\u0eb3\u3099\u309a\uff9e\uff9f\U000e0100-\U000e01ef"
)
_AM_IN_PARTS = "\u0e4d\u0e32|\u0ecd\u0eb2"
_NUMERAL = "[〇零一二三四五六七八九十]"
_CHARACTER = f"[{_LETTERS}{_MARKS}]"
_PIECE = (
    rf"(?P<unit>{_CHARACTER}(?:{_AM_IN_PARTS}|[{_MARKS}])*"
    rf"|(?<={_NUMERAL})[-.．・·](?={_NUMERAL}))"
    rf"|[{CJK_PAUSES},]|[^{_LETTERS}{_MARKS}{CJK_PAUSES}]+"
)
_compiled = cache(re.compile)
"""These are slow to compile, and most runs need neither."""


def has_unspaced(text: str) -> bool:
    """Whether any character is Chinese, Japanese, Thai, Lao, Khmer, Myanmar or Tibetan."""
    return not text.isascii() and _compiled(_CHARACTER).search(text) is not None


def scan_by_character(scan: Callable[[str], _Scanned], chunk: str) -> _Scanned:
    """A token for each such character. What lies between them is a written word for `scan`."""
    if not has_unspaced(chunk):
        return scan(chunk)
    tokens: list[Token] = []
    spans: list[Span] = []
    for piece in _compiled(_PIECE).finditer(chunk):
        if piece["unit"]:
            word = as_written(piece[0])
            tokens.append(Token(word, word, WORD, SPACE, 1))
            spans.append(piece.span())
        else:
            own, places = scan(piece[0])
            tokens += own
            spans += [(piece.start() + start, piece.start() + end) for start, end in places]
    return tuple(tokens), spans
