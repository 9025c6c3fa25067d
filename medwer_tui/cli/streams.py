"""Standard output and standard error: messages, progress, and terminals without UTF-8."""

import codecs
import io
import os
import sys
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from medwer_engine.support.notices import Notice
from medwer_tui.view.safe import safe

_STAND_IN = "medwer-stand-in"
# Each stand-in is as wide as its mark, so that columns stay in line.
_MARKS = {
    mark: plain
    for plain, marks in {
        "#": "■█",
        "^": "▲▴↑",
        "%": "◇",
        "v": "▾▼↓",
        ">": "→▸▶▌❯🔎≥",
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
    """Prints messages on stderr, made safe."""
    for line in lines:
        print(safe(str(line)), file=sys.stderr)


@contextmanager
def progress(
    what: str, total: int | None = None, hidden: bool = False
) -> Iterator[Callable[[int], object]]:
    """Shows a bar if stderr is a terminal. Gives a function to call with how many are done."""
    if hidden or not sys.stderr.isatty():
        yield int
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        # It pulses until the first part is done, which for one long recording is the whole.
        task = bar.add_task(what, total=None)
        yield lambda done: bar.update(task, completed=done, total=total)


def is_shown(output: Path | None) -> bool:
    """Whether the output itself runs down a terminal, where a bar would be in its way."""
    return output is None and sys.stdout.isatty()


def emit(text: str, output: Path | None) -> None:
    """Writes a text to a file; without one, to stdout."""
    from medwer_engine.support.output_file import write_file

    if output is None:
        sys.stdout.write(text)
    else:
        write_file(output, text)


def _stand_ins(error: UnicodeError) -> tuple[str, int]:
    from medwer_tui.view.widths import cell_len

    if not isinstance(error, UnicodeEncodeError):
        raise error

    def stand_in(character: str) -> str:
        is_corner = unicodedata.name(character, "").startswith("BOX DRAWINGS")
        # Never the bare letter: año and ano must not look alike.
        return _MARKS.get(character, "+" if is_corner else "?") * cell_len(character)

    return "".join(map(stand_in, error.object[error.start : error.end])), error.end
