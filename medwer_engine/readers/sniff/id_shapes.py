"""What an id looks like, beside the words that speech starts and ends with."""

import re

_ID_MARK = re.compile(r"[\d_]|\.(?:wav|flac|mp3|m4a|ogg|opus)$", re.IGNORECASE)
# 500mg, 2.5, 120/80, 1-0-1, 3rd, 45-year-old; but not 007, nor 1272-128104-0000.
_QUANTITY = re.compile(
    r"[<>~+$£€₹-]?(?!0\d)\d{1,4}(?:[.,/:×–-]\d{1,3}){0,2}%?(?:[/-]?[^\W\d_]{1,12}+){0,3}"
)
# B12, HbA1c, COVID-19, CYP2D6, L4-L5; and, alas, u1 and utt12.
_TERM = re.compile(r"([^\W\d_]{1,6})-?([1-9]\d{0,2}|0)(?:[-/]?[^\W\d_]{1,4}\d{0,2}){0,3}[+-]?")
_SURELY_A_TERM = re.compile(
    r"(?:hb)?a1c|s[pa]o2|p?a?co2|[fp][ia]?o2|covid-?19|h\dn\d|cyp\d[a-z]\d+|brca[12]|her2|fev1"
    r"|ca-?125|glp-?1|sglt-?2|[ctl]\d+[-/][ctls]\d",
    re.IGNORECASE,
)
_ID_STEMS = ("u", "utt", "id", "seg", "rec", "spk", "clip", "file", "audio", "sample", "line")
# Vitamins, vertebrae, hormones, heart sounds and leads.
_CLINICAL_LETTERS = frozenset("bcdklstv")
_LONGEST_SERIES = 12
_MOST_TERMS = 100


def could_be_terms(words: set[str]) -> bool:
    """Whether words that look like ids are, as a set, as likely to be `B12`, `HbA1c` and `T4`."""
    terms = [term for term in map(_TERM.fullmatch, words) if term]
    if 2 * len(terms) <= len(words) or len(words) > _MOST_TERMS:
        return False
    stems = {term[1] for term in terms}
    if len(terms) > _LONGEST_SERIES * len(stems) or all(s.lower() in _ID_STEMS for s in stems):
        return False
    numbers = sorted(int(term[2]) for term in terms)
    counts = len(stems) == 1 and len(terms) > 1 and numbers[0] <= 1
    if not counts or not is_a_count(set(map(str, numbers))):
        return True
    [stem] = stems
    return (
        numbers[0] == 1 and stem.isupper() and (len(stem) > 1 or stem.lower() in _CLINICAL_LETTERS)
    )


def are_terms(words: set[str]) -> bool:
    """Ids follow one pattern; `B12`, `HbA1c` and `T4` follow none, and one is a term by name."""
    stems = {term[1].casefold() for term in map(_TERM.fullmatch, words) if term}
    return len(stems) > 1 and any(map(_SURELY_A_TERM.fullmatch, words))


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
