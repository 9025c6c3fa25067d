"""Text widths as terminals count them."""

import unicodedata
from functools import lru_cache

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
