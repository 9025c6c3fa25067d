"""Bytes to text, for every file that a user supplies."""

import codecs
import io
import math
import os
import sys
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any

from medwer_engine.errors import InputError

MAX_FILE_BYTES = 1 << 30
"""After decompression."""
MAX_LINE_BYTES = 1 << 28
MAX_LINES = 20_000_000

# Text is handled a block at a time, so that no call holds the interpreter for long.
_BLOCK_BYTES = 1 << 16
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_GZIP_MAGIC = b"\x1f\x8b"
_MAGIC_BYTES = 8


def read_text(path: str | os.PathLike[str]) -> str:
    """The text of a file saved as UTF-8, UTF-16 or Windows-1252, each line end as one LF."""
    name = shown_path(path)
    with open_bytes(path) as (_, stream):
        return "".join(map(unify_line_ends, text_blocks(stream, name)))


def shown_path(path: str | os.PathLike[str]) -> str:
    """A path for messages and names, with any bytes that are not UTF-8 spelled out."""
    if path == "-":
        return "stdin"
    return os.fsencode(path).decode("utf-8", "backslashreplace")


def unify_line_ends(text: str) -> str:
    if "\r" in text:
        # CR CR LF is what Windows makes of a CRLF that is written in text mode.
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    return text


@contextmanager
def open_bytes(path: str | os.PathLike[str]) -> Iterator[tuple[bytes, IO[bytes]]]:
    """The first bytes and the whole content of a file, a pipe or `-`, with gzip undone."""
    name = shown_path(path)
    try:
        with ExitStack() as stack:
            file = _stdin() if path == "-" else stack.enter_context(Path(path).open("rb"))
            magic, stream = _peek(file)
            if magic.startswith(_GZIP_MAGIC):
                import gzip

                magic, stream = _peek(stack.enter_context(gzip.GzipFile(fileobj=stream)))
            yield magic, stream
    except (EOFError, zlib.error):
        raise InputError(f"{name}: the gzip data is cut off or damaged") from None
    except OSError as error:
        # Only gzip raises without an errno, and its message can quote the file.
        raise InputError(f"{name}: {error.strerror or 'the gzip data is damaged'}") from None


def text_blocks(stream: IO[bytes], name: str) -> Iterator[str]:
    """The text in pieces of whole lines, line ends as written, without a byte-order mark."""
    encoding = None
    size = line_count = 0
    while block := stream.read(_BLOCK_BYTES):
        is_utf16 = not size and block.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        # In UTF-16 the byte of a line feed also occurs inside other characters.
        rest = stream.read(MAX_LINE_BYTES) if is_utf16 else stream.readline(MAX_LINE_BYTES)
        if len(rest) == MAX_LINE_BYTES:
            what = "a UTF-16 file" if is_utf16 else "a line"
            raise InputError(f"{name}: over the limit of {MAX_LINE_BYTES:,} bytes for {what}")
        block += rest
        size += len(block)
        if size > MAX_FILE_BYTES:
            raise InputError(f"{name}: over the limit of {MAX_FILE_BYTES:,} bytes for a file")
        # ASCII reads the same either way, so the first block with anything else decides.
        if encoding is None and not block.isascii():
            encoding = _encoding_of(block)
        text = _decode(block, encoding or "utf_8", name, line_count + 1)
        line_count += text.count("\n") or text.count("\r")
        if line_count > MAX_LINES:
            raise InputError(f"{name}: over the limit of {MAX_LINES:,} lines for a file")
        if "\ufeff" in text:  # Files that were concatenated have a mark at the start of each.
            text = text.removeprefix("\ufeff").replace("\n\ufeff", "\n")
        yield text


def _encoding_of(block: bytes) -> str:
    from charset_normalizer import from_bytes

    # The library ranks by how tidy the text looks, which turns valid UTF-8 full of symbols or
    # escape codes into Windows-1252. So nothing is rejected for its looks, and the order is ours.
    matches = from_bytes(
        block, steps=1, cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False
    )
    possible = [encoding for match in matches for encoding in match.could_be_from_charset]
    return min(possible, key=_ENCODINGS.index, default="utf_8")


def _decode(block: bytes, encoding: str, name: str, first_line: int) -> str:
    try:
        text = block.decode(encoding)
    except UnicodeDecodeError as error:
        line = first_line + block.count(b"\n", 0, error.start)
        raise InputError(
            f"{name}:{line}: not a text file: it is binary, cut off, "
            "or not UTF-8, UTF-16 or Windows-1252"
        ) from None
    if "\0" in text:
        line = first_line + text.count("\n", 0, text.index("\0"))
        raise InputError(
            f"{name}:{line}: not a text file: it holds NUL bytes, "
            "so it is binary, or UTF-16 without a byte-order mark"
        )
    return text


def _stdin() -> IO[bytes]:
    if sys.stdin is None or sys.stdin.isatty():
        raise InputError("stdin: nothing is piped in")
    return sys.stdin.buffer


def _peek(stream: IO[bytes] | io.BufferedIOBase) -> tuple[bytes, IO[bytes]]:
    # A pipe cannot rewind, and its own peek may return a single byte.
    magic = stream.read(_MAGIC_BYTES)
    return magic, io.BufferedReader(_Rejoined(magic, stream), _BLOCK_BYTES)


class _Rejoined(io.RawIOBase):
    """Bytes that were already taken from a stream, followed by the rest of it."""

    def __init__(self, taken: bytes, rest: IO[bytes] | io.BufferedIOBase) -> None:
        self._taken = io.BytesIO(taken)
        self._rest = rest

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._taken.read(len(buffer)) or self._rest.read(len(buffer))
        buffer[: len(data)] = data
        return len(data)
