"""One input, opened once and read once, and the user's options for reading it."""

import re
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from pathlib import PurePath
from typing import IO, Literal

from medwer_engine.errors import InputError
from medwer_engine.support.notices import Bearing, Notice
from medwer_engine.support.textfile import open_bytes, shown_path, text_blocks, unify_line_ends


@dataclass(frozen=True)
class ReadOptions:
    """What a user can say about the input where it cannot be told from the files."""

    missing: Literal["error", "skip", "empty"] = "error"
    ref_format: str | None = None
    hyp_format: str | None = None
    id_column: str | None = None
    ref_column: str | None = None
    hyp_columns: tuple[str, ...] = ()
    encoding: str | None = None
    keep_markup: bool = False
    on_read: Callable[[int], object] = int
    """Hears the length of each piece of text as it is parsed."""
    has_references: bool = True
    """Otherwise every input is a system's."""

    @property
    def named_columns(self) -> list[str]:
        return [name for name in (self.id_column, self.ref_column, *self.hyp_columns) if name]


_HEAD_LINES = 100
_PATH_AND_OFFSET = re.compile(r"(.*?)(@[\d.]+)?", re.DOTALL)


class InputFile:
    """A file, a pipe or standard input, decoded as it is read."""

    def __init__(
        self,
        path: str,
        magic: bytes,
        stream: IO[bytes],
        options: ReadOptions,
        notices: list[Notice],
    ) -> None:
        self.path = path
        self.name = shown_path(path)
        self.extension = split_name(self.name)[1]
        self.magic = magic
        self.stream = stream
        self.options = options
        self.notices = notices
        self._unread = text_blocks(stream, self.name, notices, options.encoding)
        self._ahead: deque[str] = deque()

    @cached_property
    def head(self) -> list[tuple[int, str]]:
        """The first lines that are not blank, with their numbers. They are still to be read."""
        head: list[tuple[int, str]] = []
        first = 1
        for block in self._unread:
            self._ahead.append(block)
            lines = split_lines(block)
            if not block.isspace():
                head += [(number, line) for number, line in enumerate(lines, first) if line.strip()]
            if len(head) > 1:
                break
            first += len(lines)
        return head[:_HEAD_LINES]

    def preview(self) -> Iterator[str]:
        """All the text, which is then held in memory until it is read."""
        self._ahead.extend(self._unread)
        return iter(self._ahead)

    def blocks(self) -> Iterator[str]:
        """The text in pieces of whole lines, line ends as written."""
        ahead = (self._ahead.popleft() for _ in range(len(self._ahead)))
        for block in chain(ahead, self._unread):
            self.options.on_read(len(block))
            yield block

    def lines(self) -> Iterator[str]:
        """Every line, without its end."""
        for block in self.blocks():
            yield from split_lines(block)

    def text(self) -> str:
        """All the text, with `\\n` for every line end."""
        return "".join(map(unify_line_ends, self.blocks()))

    def filled_lines(self) -> Iterator[tuple[int, str]]:
        """The lines that are not blank, with their numbers."""
        return ((number, line) for number, line in enumerate(self.lines(), 1) if line.strip())

    def error(self, line: int, cause: str) -> InputError:
        """The error to raise for a fault on this line."""
        return InputError(f"{self.name}:{line}: {cause}")

    def note(self, text: str, bearing: Bearing = Bearing.READING) -> None:
        """Tell the user something about this file."""
        self.notices.append(Notice(text, bearing, self.name))


@contextmanager
def open_source(path: str, options: ReadOptions, notices: list[Notice]) -> Iterator[InputFile]:
    """Open a path, or `-`. What is worth saying about the file joins `notices`."""
    with open_bytes(path) as (magic, stream):
        yield InputFile(path, magic, stream, options, notices)


def split_lines(block: str) -> list[str]:
    """The lines of a block of text, without their ends."""
    # Not str.splitlines, which also breaks at U+2028, a form feed and others that are text here.
    lines = unify_line_ends(block).split("\n")
    if not lines[-1]:
        lines.pop()
    return lines


def split_name(path: str) -> tuple[str, str]:
    """A file's stem and its extension in lower case, both ignoring `.gz`."""
    file = PurePath(path)
    if file.suffix.lower() == ".gz":
        file = PurePath(file.stem)
    return file.stem, file.suffix.lower()


def path_stem(key: str) -> str:
    """An id that is a path, without its folders and extension but with any `@offset`."""
    parts = _PATH_AND_OFFSET.fullmatch(key)
    assert parts is not None
    return split_name(parts[1].replace("\\", "/"))[0] + (parts[2] or "")
