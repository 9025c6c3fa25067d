"""Bytes to text, for every file that a user supplies."""

import codecs
import io
import os
import stat
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import IO

from medwer_engine.errors import InputError
from medwer_engine.support.damage import encoding_damage
from medwer_engine.support.notices import Notice

MAX_FILE_BYTES = 1 << 30
"""After decompression."""
MAX_LINE_BYTES = 1 << 28
MAX_LINES = 20_000_000
ZIP_MAGIC = b"PK\x03\x04"

# Text is handled a block at a time, so that no call holds the interpreter for long.
_BLOCK_SIZE = 1 << 16
_UNICODE = ["ascii", "utf-8", "utf-8-sig", "utf-16"]
_USUAL_NAMES = {"utf-16": "UTF-16", "cp1252": "Windows-1252", "mac-roman": "Mac Roman"}
_GZIP_MAGIC = b"\x1f\x8b"
_MAGIC_BYTES = 8


def read_text(path: str | os.PathLike[str], notices: list[Notice] | None = None) -> str:
    """The text of a file, each line end as one LF. A workbook's cells are parted by tabs.

    An encoding other than UTF-8 is named in `notices`.
    """
    name = shown_path(path)
    with open_bytes(path) as (magic, stream):
        if magic.startswith(ZIP_MAGIC):
            from medwer_engine.support.workbook import read_list

            return read_list(stream, name)
        notices = [] if notices is None else notices
        blocks = text_blocks(stream, name, notices, remedy="save it as UTF-8")
        text = "".join(map(unify_line_ends, blocks))
    for number, line in enumerate(text.split("\n"), 1):
        if damage := encoding_damage(line):
            raise InputError(f"{name}:{number}: {damage}")
    return text


@contextmanager
def open_bytes(path: str | os.PathLike[str]) -> Iterator[tuple[bytes, IO[bytes]]]:
    """The first bytes, and a seekable stream, of a file, a pipe or `-`, with gzip undone."""
    name = shown_path(path)
    try:
        with nullcontext(_stdin()) if path == "-" else Path(path).open("rb") as file:
            stream = file if path != "-" and Path(path).is_file() else _in_memory(file, name)
            if _magic(stream).startswith(_GZIP_MAGIC):
                import gzip

                stream = _in_memory(gzip.GzipFile(fileobj=stream), name)
            yield _magic(stream), stream
    except (EOFError, zlib.error):
        raise InputError(f"{name}: the gzip data is cut off or damaged") from None
    except OSError as error:
        # Only gzip raises without an errno, and its message can quote the file.
        raise InputError(f"{name}: {error.strerror or 'the gzip data is damaged'}") from None


def text_blocks(
    stream: IO[bytes],
    name: str,
    notices: list[Notice],
    given: str | None = None,
    remedy: str = "set --encoding",
) -> Iterator[str]:
    """The text in pieces of whole lines, line ends as written, without a byte-order mark.

    `given` is the encoding of any file that is not Unicode; without it, that is Windows-1252.
    """
    _check_size(stream.seek(0, os.SEEK_END), name)
    stream.seek(0)
    encoding = _encoding_of(stream.read(), given)
    stream.seek(0)
    usual_name = _USUAL_NAMES.get(encoding, encoding)
    if not encoding.startswith(("ascii", "utf-8")):
        doubt = f"; if that is wrong, {remedy}" if encoding == "cp1252" and not given else ""
        notices.append(Notice(f"read as {usual_name}{doubt}.", file=name))
    file = io.TextIOWrapper(stream, encoding, newline="\n")
    line_count = 0
    try:
        while block := file.read(_BLOCK_SIZE):
            rest = file.readline(MAX_LINE_BYTES)
            if len(rest) == MAX_LINE_BYTES:
                raise InputError(
                    f"{name}: over the limit of {MAX_LINE_BYTES:,} characters for a line"
                )
            block += rest
            if "\0" in block:
                line = line_count + 1 + block.count("\n", 0, block.index("\0"))
                raise InputError(
                    f"{name}:{line}: not a text file: save it as UTF-8; it holds NUL bytes, "
                    "so it is binary, or UTF-16 without a byte-order mark"
                )
            line_count += block.count("\n") or block.count("\r")
            if line_count > MAX_LINES:
                raise InputError(f"{name}: over the limit of {MAX_LINES:,} lines for a file")
            # Files that were concatenated have a mark at the start of each.
            yield block.removeprefix("\ufeff").replace("\n\ufeff", "\n")
    except UnicodeError as error:
        at = stream.tell() - len(getattr(error, "object", b"")) + getattr(error, "start", 0)
        stream.seek(0)
        line = 1 + stream.read(at).count(b"\n")
        raise InputError(
            f"{name}:{line}: not a text file in one encoding: save it as UTF-8; this line is "
            f"not {_USUAL_NAMES.get(encoding, encoding.upper())}, so the file mixes encodings, "
            "is cut off or is binary"
        ) from None
    finally:
        if not stream.closed:
            file.detach()  # The stream is its opener's to close.


def codec_name(encoding: str) -> str:
    """Python's own name for an encoding that a user typed."""
    try:
        "a".encode(encoding)  # Refuses codecs that are not for text, such as base64.
        return codecs.lookup(encoding).name
    except (LookupError, ValueError):
        raise InputError(
            "give --encoding a name such as utf-8, cp1252, mac_roman or utf-16-le; "
            f"{encoding!r} is unknown"
        ) from None


def file_stamp(path: str) -> tuple[int, int] | None:
    """Its size and time, which differ once it has been edited. A pipe has none."""
    try:
        status = Path(path).stat()
    except OSError:
        return None
    return (status.st_size, status.st_mtime_ns) if stat.S_ISREG(status.st_mode) else None


def shown_path(path: str | os.PathLike[str]) -> str:
    """A path for messages and names, with any bytes that are not UTF-8 spelled out."""
    if path == "-":
        return "stdin"
    return os.fsencode(path).decode("utf-8", "backslashreplace")


def unify_line_ends(text: str) -> str:
    """The text with each line end as one LF."""
    if "\r" in text:
        # CR CR LF is what Windows makes of a CRLF that is written in text mode.
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    return text


def _encoding_of(content: bytes, given: str | None) -> str:
    if content.isascii() and not given:
        return "ascii"  # chardet takes a tenth of a second to load.
    from chardet import detect

    found = detect(
        content,
        max_bytes=MAX_FILE_BYTES,
        include_encodings=_UNICODE if given else [*_UNICODE, "cp1252"],
        no_match_encoding=None,
    )
    return codec_name(found["encoding"] or given or "utf-8")


def _magic(stream: IO[bytes]) -> bytes:
    first = stream.read(_MAGIC_BYTES)
    stream.seek(0)
    return first


def _in_memory(file: IO[bytes] | io.BufferedIOBase, name: str) -> IO[bytes]:
    content = io.BytesIO()
    while block := file.read(_BLOCK_SIZE):
        content.write(block)
        _check_size(content.tell(), name)
    content.seek(0)
    return content


def _check_size(size: int, name: str) -> None:
    if size > MAX_FILE_BYTES:
        raise InputError(f"{name}: over the limit of {MAX_FILE_BYTES:,} bytes for a file")


def _stdin() -> IO[bytes]:
    if sys.stdin is None or sys.stdin.isatty():
        raise InputError("stdin: nothing is piped in")
    return sys.stdin.buffer
