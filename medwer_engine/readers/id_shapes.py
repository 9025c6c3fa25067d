"""What an id looks like, beside the words that speech starts and ends with."""

import re

_ID_MARK = re.compile(r"[\d_]|\.(?:wav|flac|mp3|m4a|ogg|opus)$", re.IGNORECASE)
# 500mg, 2.5, 120/80, 1-0-1, 3rd, 45-year-old; but not 007, nor 1272-128104-0000.
_QUANTITY = re.compile(
    r"[<>~+$£€₹-]?(?!0\d)\d{1,4}(?:[.,/:-]\d{1,3}){0,2}%?(?:[/-]?[^\W\d_]{1,12}+){0,3}"
)


def is_quantity(word: str) -> bool:
    return bool(_QUANTITY.fullmatch(word))


def looks_like_id(word: str) -> bool:
    """Marked like one, and neither a quantity nor a tag, a label or a clause's end."""
    is_punctuated = word[0] in "[<(" or word[-1] in ".,:;?!"
    return bool(_ID_MARK.search(word)) and not is_punctuated and not is_quantity(word)


def is_a_count(words: set[str]) -> bool:
    """1, 2, 3 or a, b, c, perhaps with a few gaps."""
    if all(word.isdecimal() and len(word) < 10 for word in words):
        places = list(map(int, words))
    elif all(len(word) == 1 for word in words):
        places = list(map(ord, words))
    else:
        return False
    return len(places) > 1 and max(places) - min(places) < 2 * len(places)
