"""Text widths as terminals count them, and text, names and ids cut to fit."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import takewhile
from operator import eq

import rich.cells
from rich.cells import cell_len as cell_len
from rich.cells import set_cell_size

from medwer_tui.view.safe import safe

_rich_cell_size = rich.cells.get_character_cell_size


@lru_cache(maxsize=4096)
def _terminal_cell_size(character: str, unicode_version: str = "auto") -> int:
    if unicodedata.category(character) == "Mc":
        return 1
    return _rich_cell_size(character, unicode_version)


# Rich gives spacing vowel signs (ा, ि, ी) no cell and terminals give them one, so Hindi columns
# drift. Rich and Textual crop and pad every line by this function, and offer no hook for it.
rich.cells.get_character_cell_size = _terminal_cell_size
rich.cells.cached_cell_len.cache_clear()


def clip(text: str, width: int) -> str:
    """`text` made safe, and cut with an ellipsis if it is wider than `width`."""
    text = safe(text[: 4 * width + 8])
    if cell_len(text) <= width:
        return text
    return set_cell_size(text, width - 1) + "…" if width > 0 else ""


def clip_start(text: str, width: int) -> str:
    """Like `clip`, but keeps the end."""
    return clip(safe(text[-4 * width - 8 :])[::-1], width)[::-1]


def clip_middle(text: str, width: int) -> str:
    """Like `clip`, but keeps both ends."""
    if cell_len(safe(text[: 4 * width + 8])) <= width:
        return clip(text, width)
    head = clip(text, width // 2 - 1)[:-1]
    return head + clip_start(text[len(head) :], width - cell_len(head))


def pad(text: str, width: int, right: bool = False) -> str:
    """`text` clipped or padded to exactly `width`; with `right`, aligned to the right."""
    text = clip(text, width)
    spaces = " " * (width - cell_len(text))
    return spaces + text if right else text + spaces


_CUT = "…"
_LONGEST_ID = 200
_NEARLY_ALL, _MANY = 0.95, 0.1
"""Shares of the ids that have a word."""
_SEPARATORS = "-_ /:."
_WORD = re.compile(r"[-_ /:.]*(?:\d[\d.]*[a-z]?(?![a-z])|\d+|[A-Z]*[^-_ /:.\dA-Z]*)")


def short_names(names: Sequence[str], width: int) -> list[str]:
    """Each in `width` cells, keeping the words in which it parts from its like: `google…2.5-pro`.

    Where no words would do, a name ends in its number in the list.
    """
    distinct = tuple(dict.fromkeys(names))
    short = dict(zip(distinct, _distinct(distinct, width), strict=True))
    return [short[name] for name in names]


class ShortIds:
    """Cuts what most ids share, and keeps what they differ in: `day1…04_019`."""

    def __init__(self, sample: Sequence[str]) -> None:
        uses = Counter(place for name in sample for place in enumerate(_words(name[:_LONGEST_ID])))
        self._shares = {place: count / len(sample) for place, count in uses.items()}

    def __call__(self, name: str, width: int) -> str:
        if len(name) > _LONGEST_ID:
            return clip_middle(name, width)
        words = _words(name)
        kept, shares = list(words), [self._shares.get(place, 0) for place in enumerate(words)]
        for at in sorted(range(len(words)), key=lambda at: (-shares[at], -len(words[at]))):
            word, is_shared = words[at], shares[at] >= _NEARLY_ALL
            if any(map(str.isdigit, word)):  # Half a number reads as another number.
                sizes: Iterable[int] = [0] if is_shared and len(word) > 1 else []
            elif shares[at] >= _MANY:
                sizes = reversed(range(0 if is_shared else 2, len(word) - 1))
            else:
                continue
            for size in sizes:
                if cell_len(_joined(words, kept)) > width:
                    kept[at] = word[:size] if word[:size].strip(_SEPARATORS) else ""
        return clip_middle(_joined(words, kept), width)


def _words(name: str) -> list[str]:
    return list(filter(None, _WORD.findall(safe(name))))


@lru_cache(maxsize=64)
def _distinct(names: tuple[str, ...], width: int) -> list[str]:
    split = list(map(_words, names))
    short = [_shortened(words, split, width) for words in split]
    while True:
        uses = Counter(short)
        numbered = [
            _numbered(names, at, width) if uses[name] > 1 or not name else name
            for at, name in enumerate(short)
        ]
        if numbered == short:
            return short
        short = numbered


def _numbered(names: Sequence[str], at: int, width: int) -> str:
    number = f"#{at + 1}" if width > len(str(len(names))) else str(at + 1)
    return clip(names[at], max(0, width - len(number))) + number


def _shortened(words: list[str], every: list[list[str]], width: int) -> str:
    """Words that tell nothing go first, then the ends of the others. Empty if that is too long."""
    least = [int(at == 0) for at in range(len(words))]
    for other in every:
        for at, (word, rival) in enumerate(zip(words, [*other, ""], strict=False)):
            if word != rival:
                shared = max(sum(takewhile(bool, map(eq, word, rival))), word[0] in _SEPARATORS)
                is_number = word[-1].isdigit()  # Half a number reads as another number.
                least[at] = max(least[at], len(word) if is_number else min(shared + 1, len(word)))
                break
    kept = list(words)
    while cell_len(name := _joined(words, kept)) > width:
        slack = [len(word) - size for word, size in zip(kept, least, strict=True)]
        idle = [at for at, word in enumerate(kept) if word and not least[at]]
        if idle:
            kept[idle[-1]] = ""
        elif max(slack, default=0) > 0:
            at = slack.index(max(slack))
            kept[at] = kept[at][:-1]
        else:
            return ""
    return name


def _joined(words: list[str], kept: list[str]) -> str:
    name, is_cut = "", False
    for word, part in zip(words, kept, strict=True):
        if part:
            name += _CUT + part.lstrip(_SEPARATORS) if is_cut else part
        is_cut = part != word
    return name + _CUT if is_cut else name
