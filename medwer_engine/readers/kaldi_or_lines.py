"""Whether lines of text start with an id. Wrongly guessed, either way, every score is off."""

import re
from collections.abc import Sequence
from itertools import chain, islice

from medwer_engine.errors import InputError
from medwer_engine.readers.source import Source, split_lines

_SAMPLE_LINES = 20_000
_CHOOSE = "say which with --format kaldi or --format lines (or --ref-format, --hyp-format)"
_ID_MARK = re.compile(r"[\d_]")
# 500mg, 2.5, 120/80, 1-0-1, 3rd, 45-year-old; but not 007, nor 1272-128104-0000.
_QUANTITY = re.compile(
    r"[<>~+$£€₹-]?(?!0\d)\d{1,4}(?:[.,/:-]\d{1,3}){0,2}%?(?:[/-]?[^\W\d_]{1,12}){0,3}"
)
_CELL_ID = re.compile(r'"?[^\s,;|"]{0,100}\d[^\s,;|"]{0,100}"?[,;|](?!\d{3}\b)')


def first_words(source: Source) -> dict[int, str]:
    """By line, for a sample of the lines that are not blank."""
    lines = enumerate(chain.from_iterable(map(split_lines, source.preview())), 1)
    words = ((number, line.split(None, 1)[0]) for number, line in lines if line.strip())
    return dict(islice(words, _SAMPLE_LINES))


def is_kaldi(
    source: Source,
    words: dict[int, str],
    known_ids: Sequence[Sequence[str]],
    other_words: Sequence[Sequence[str]],
) -> bool:
    """Decide from a file's first words, the ids of other inputs and their first words."""
    distinct = set(words.values())
    if not distinct or 2 * len(distinct) < len(words):
        return False
    if any(_mostly_shared(distinct, ids) for ids in known_ids):
        return True
    where = f"{source.name}:{min(words)}"
    if len(words) > 1 and all(_CELL_ID.match(line) for _, line in source.head):
        raise InputError(
            f"{where}: this looks like a table without a header; give its columns by number "
            "(--id-column 1 --ref-column 2 --hyp-column 2), or use --format lines"
        )
    odd = [line for line, word in words.items() if not _looks_like_id(word)]
    if not odd:
        return True
    if 2 * len(odd) < len(words):
        if all(_QUANTITY.fullmatch(words[line]) or len(words[line]) == 1 for line in odd):
            return True
        line = next(line for line in odd if not _QUANTITY.fullmatch(words[line]))
        raise InputError(
            f"{source.name}:{line}: most lines start with an id, but not this one; {_CHOOSE}"
        )
    if len(distinct) == 1:
        return False
    sharing = [other for other in other_words if _mostly_shared(distinct, other)]
    if sharing and _is_a_count(distinct):
        source.notices.append(
            f"{source.name}: read as Kaldi text, the first word of each line being its id; "
            "use --format lines if it is speech."
        )
        return True
    reordered = len(distinct) == len(words) > 2 and any(
        sorted(other) == sorted(distinct) and list(other) != list(words.values())
        for other in sharing
    )
    numbered = all(map(str.isdecimal, distinct)) and bool(sharing)
    if reordered or numbered or (len(distinct) > 2 and _is_a_count(distinct)):
        raise InputError(f"{where}: each line's first word may be an id or speech; {_CHOOSE}")
    return False


def _mostly_shared(words: set[str], others: Sequence[str]) -> bool:
    shared = sum(map(words.__contains__, others))
    return 2 * shared > min(len(words), len(others))


def _looks_like_id(word: str) -> bool:
    """Digits or an underscore, but neither a quantity nor a tag, a label or a clause's end."""
    is_marked = word[0] in "[<(" or word[-1] in ".,:;?!"
    return bool(_ID_MARK.search(word)) and not is_marked and not _QUANTITY.fullmatch(word)


def _is_a_count(words: set[str]) -> bool:
    """1, 2, 3 or a, b, c, perhaps with a few gaps."""
    if all(word.isdecimal() and len(word) < 10 for word in words):
        places = list(map(int, words))
    elif all(len(word) == 1 for word in words):
        places = list(map(ord, words))
    else:
        return False
    return max(places) - min(places) < 2 * len(places)
