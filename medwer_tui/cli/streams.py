"""Standard output and standard error, on terminals that may not know UTF-8."""

import codecs
import io
import os
import sys
import unicodedata

from medwer_engine.support.notices import Notice
from medwer_tui.view.safe import safe

_STAND_IN = "medwer-stand-in"
# Each stand-in is as wide as its mark, so that columns stay in line.
_MARKS = {
    mark: plain
    for plain, marks in {
        "#": "■█",
        "^": "▲▴↑",
        "v": "▾▼↓",
        ">": "→▸▶▌❯🔎",
        "<": "←",
        "[": "⟦",
        "]": "⟧",
        "(": "‹",
        ")": "›",
        "_": "∅▁▂▃",
        "*": "★●",
        ".": "·",
        "~": "…⋯",
        "F": "⚑",
        "N": "✎",
        "S": "↺",
        "+": "✓",
        "x": "×≠",
        "=": "━",
        "-": "─╸╺–—▔",
        "|": "│▏▎▍▊▋▉▕▄▅▆▇",
        "'": "‘’",
        '"': "“”",
        " ": "\xa0",
    }.items()
    for mark in marks
}


def prepare_streams() -> None:
    """Files and pipes get data in UTF-8. A terminal keeps its encoding, with stand-ins."""
    codecs.register_error(_STAND_IN, _stand_ins)
    if isinstance(sys.stdout, io.TextIOWrapper):
        encoding = sys.stdout.encoding if sys.stdout.isatty() else "utf-8"
        sys.stdout.reconfigure(encoding=encoding, errors=_STAND_IN)
    if sys.stderr is None:  # It was closed, and `print` would send messages to stdout.
        sys.stderr = os.fdopen(os.open(os.devnull, os.O_WRONLY), "w")
    if isinstance(sys.stderr, io.TextIOWrapper):
        sys.stderr.reconfigure(errors=_STAND_IN)


def say(*lines: str | Notice) -> None:
    for line in lines:
        print(safe(str(line)), file=sys.stderr)


def _stand_ins(error: UnicodeError) -> tuple[str, int]:
    from medwer_tui.view.cells import cell_len

    if not isinstance(error, UnicodeEncodeError):
        raise error

    def stand_in(character: str) -> str:
        is_corner = unicodedata.name(character, "").startswith("BOX DRAWINGS")
        # Never the bare letter: año and ano must not look alike.
        return _MARKS.get(character, "+" if is_corner else "?") * cell_len(character)

    return "".join(map(stand_in, error.object[error.start : error.end])), error.end
