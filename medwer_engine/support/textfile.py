"""Bytes to text, for every file that a user supplies."""

import codecs
import io
import os
import re
import stat
import sys
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any

from medwer_engine.errors import InputError
from medwer_engine.support.notices import Notice

MAX_FILE_BYTES = 1 << 30
"""After decompression."""
MAX_LINE_BYTES = 1 << 28
MAX_LINES = 20_000_000

# Text is handled a block at a time, so that no call holds the interpreter for long.
_BLOCK_BYTES = 1 << 16
_UNICODE = ["utf-8", "utf-8-sig", "utf-16"]
_LEGACY = ["cp1252", "mac-roman"]
_USUAL_NAMES = {"utf-16": "UTF-16", "cp1252": "Windows-1252", "mac-roman": "Mac Roman"}
_RUN_BEYOND_ASCII = re.compile(rb"[\x80-\xff]{2,}")
# Latin, Greek, Indic, signs and emoji. Mac Roman's ’é is valid UTF-8 too, but Armenian.
_USUAL_CHARACTER = re.compile("[\xa0-\u017f\u0391-\u03c9\u0900-\u27bf\ufeff-\U0001ffff]")
ZIP_MAGIC = b"PK\x03\x04"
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
        blocks = text_blocks(
            stream, name, [] if notices is None else notices, None, "save it as UTF-8"
        )
        return "".join(map(unify_line_ends, blocks))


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


def text_blocks(
    stream: IO[bytes],
    name: str,
    notices: list[Notice],
    given: str | None = None,
    remedy: str = "set --encoding",
) -> Iterator[str]:
    """The text in pieces of whole lines, line ends as written, without a byte-order mark.

    `given` is the encoding of any file that is not evidently Unicode.
    """
    given = given and codec_name(given)
    encoding = None
    size = line_count = 0
    while block := stream.read(_BLOCK_BYTES):
        is_utf16 = not size and (
            block.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
            or bool(given and b"\0" in block)
        )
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
        if encoding is None and (is_utf16 or not block.isascii() or (given and b"\x1b" in block)):
            encoding = _encoding_of(block if is_utf16 else _beyond_ascii(block), given)
            if not encoding.startswith("utf-8"):
                doubt = f"; if that is wrong, {remedy}" * (not given and encoding in _LEGACY)
                notices.append(
                    Notice(f"read as {_USUAL_NAMES.get(encoding, encoding)}{doubt}.", file=name)
                )
        if encoding in (*_LEGACY, "iso8859-1", "iso8859-15"):
            _check_unmixed(block, name, line_count + 1)
        text = _decode(block, encoding or "utf-8", name, line_count + 1)
        line_count += text.count("\n") or text.count("\r")
        if line_count > MAX_LINES:
            raise InputError(f"{name}: over the limit of {MAX_LINES:,} lines for a file")
        if "\ufeff" in text:  # Files that were concatenated have a mark at the start of each.
            text = text.removeprefix("\ufeff").replace("\n\ufeff", "\n")
        yield text


def _beyond_ascii(block: bytes) -> bytes:
    """The lines that bear on the encoding. Thousands of others would drown them."""
    return b"".join(line for line in block.splitlines(keepends=True) if not line.isascii())


def _encoding_of(block: bytes, given: str | None) -> str:
    from chardet import detect

    found = detect(
        block,
        max_bytes=MAX_FILE_BYTES,
        include_encodings=_UNICODE if given else _UNICODE + _LEGACY,
        no_match_encoding=None,
        empty_input_encoding=None,
    )
    return codecs.lookup(found["encoding"] or given or "utf-8").name


def _check_unmixed(block: bytes, name: str, first_line: int) -> None:
    """Any bytes pass for Windows-1252, so UTF-8 among them would be garbled in silence."""
    for run in _RUN_BEYOND_ASCII.finditer(block):
        text = run[0].decode("utf-8", "ignore")
        if text.encode() == run[0] and (len(text) > 1 or _USUAL_CHARACTER.match(text)):
            line = first_line + block.count(b"\n", 0, run.start())
            raise InputError(
                f"{name}:{line}: save the whole file as UTF-8; it mixes encodings: "
                "this line holds UTF-8, and others Windows-1252 or the like"
            )


def _decode(block: bytes, encoding: str, name: str, first_line: int) -> str:
    try:
        text = block.decode(encoding)
    except UnicodeError as error:
        line = first_line + block.count(b"\n", 0, getattr(error, "start", 0))
        raise InputError(
            f"{name}:{line}: not a text file in one encoding: save it as UTF-8; this line is "
            f"not {_USUAL_NAMES.get(encoding, encoding.upper())}, so the file mixes encodings, "
            "is cut off or is binary"
        ) from None
    if "\0" in text:
        line = first_line + text.count("\n", 0, text.index("\0"))
        raise InputError(
            f"{name}:{line}: not a text file: save it as UTF-8; it holds NUL bytes, "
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
