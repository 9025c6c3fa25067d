"""JSON Lines, read quickly, and the careful JSON parser for what the quick one cannot judge."""

import json
import math
import re
from collections import Counter
from collections.abc import Iterator
from itertools import repeat
from typing import Any

import orjson

from medwer_engine.errors import InputError
from medwer_engine.readers.quoting import quoted, type_of
from medwer_engine.readers.records import MAX_NESTING, InputRow, Records, batched
from medwer_engine.readers.source import InputFile, split_lines

_SPACE = re.compile(r"\s*")
_SURROGATE_ESCAPE = re.compile(r"\\u[dD][89a-fA-F]")
_WRITABLE_INTEGERS = range(-(2**63), 2**64)
_LONGEST_INTEGER = len(str(2**64))


class _DuplicateKeyError(Exception):
    pass


def _object(pairs: list[tuple[str, Any]]) -> InputRow:
    row = dict(pairs)
    if len(row) < len(pairs):
        raise _DuplicateKeyError(Counter(key for key, _ in pairs).most_common(1)[0][0])
    return row


def _integer(digits: str) -> int | str:
    fits = len(digits) <= _LONGEST_INTEGER and int(digits) in _WRITABLE_INTEGERS
    return int(digits) if fits else digits


def _finite(digits: str) -> float | None:
    number = float(digits)
    return number if math.isfinite(number) else None


_DECODER = json.JSONDecoder(
    object_pairs_hook=_object, parse_int=_integer, parse_float=_finite, parse_constant=_finite
)


class JsonScanner:
    """Takes values and punctuation from a text in turn, and knows the line it is on.

    It takes NaN for null, as Python and pandas write it, and refuses a key given twice and a
    string that is not Unicode.
    """

    def __init__(self, source: str, text: str, line: int = 1) -> None:
        self.source = source
        self.line = line
        self._text = text
        self._at = 0
        self._advance(0)

    def at_end(self) -> bool:
        """Whether nothing but white space is left."""
        return self._at == len(self._text)

    def take(self, mark: str) -> bool:
        """Step over this punctuation if it comes next, and say whether it did."""
        found = self._text.startswith(mark, self._at)
        if found:
            self._advance(self._at + len(mark))
        return found

    def fault(self, cause: str) -> InputError:
        """The error to raise for a fault on the present line."""
        return InputError(f"{self.source}:{self.line}: {cause}")

    def value(self) -> Any:
        """The next value, of any type."""
        try:
            value, end = _DECODER.raw_decode(self._text, self._at)
            if _SURROGATE_ESCAPE.search(self._text, self._at, end):
                json.dumps(value, ensure_ascii=False).encode()
        except json.JSONDecodeError as error:
            raise self._syntax_fault(error) from None
        except RecursionError:
            raise self.fault(f"nested deeper than the limit of {MAX_NESTING} levels") from None
        except _DuplicateKeyError as error:
            raise self.fault(f"duplicate key {quoted(error.args[0])}") from None
        except UnicodeEncodeError:
            raise self.fault(
                "a string holds a lone surrogate escape (\\ud800 to \\udfff), half of a character"
            ) from None
        self._advance(end)
        return value

    def row(self) -> InputRow:
        """The next value, which must be an object."""
        line = self.line
        value = self.value()
        if not isinstance(value, dict):
            raise InputError(f"{self.source}:{line}: the row is {type_of(value)}, not an object")
        return value

    def _advance(self, to: int) -> None:
        space = _SPACE.match(self._text, to)
        assert space is not None
        # The end of the text is on its last line, not after it.
        stop = to if space.end() == len(self._text) else space.end()
        self.line += self._text.count("\n", self._at, stop)
        self._at = space.end()

    def _syntax_fault(self, error: json.JSONDecodeError) -> InputError:
        end = len(self._text.rstrip())
        self.line += self._text.count("\n", self._at, min(error.pos, end))
        if error.pos >= end or error.msg.startswith("Unterminated"):
            return self.fault("invalid JSON: it is cut off")
        cause = error.msg.removesuffix(" at")
        return self.fault(f"invalid JSON at column {error.colno}: {cause[0].lower()}{cause[1:]}")


_COLON_AFTER_KEY = re.compile(r':(?<=["\s]:)')


_STREAM = re.compile(
    r'"(?:(?:(?:is_?)?(?:final|partial|interim)|end_of_turn|turn_index|RecognitionStatus)"\s*:'
    r'|result"\s*:\s*\[\s*\{'
    r'|(?:type|message_type|message|event)"\s*:\s*"[\w.]*(?:transcript|partial|final))',
    re.IGNORECASE,
)
_STREAM_CHARS = 20_000


def may_be_stream(text: str) -> bool:
    """A quick look at the start of a file for the keys of a live recogniser's messages."""
    return bool(_STREAM.search(text, 0, _STREAM_CHARS))


def read_jsonl(source: InputFile) -> Iterator[Records]:
    """JSON Lines, NeMo manifests included: one object a line."""
    if not may_be_stream("\n".join(line[:_STREAM_CHARS] for _, line in source.head)):
        return _batches(source)
    from medwer_engine.readers.formats.json_rows import table_or_recording

    rows = [row for batch in _batches(source) for row in zip(batch.lines, batch.rows, strict=True)]
    return batched(source.name, table_or_recording(source, rows, is_stream=True))


def _batches(source: InputFile) -> Iterator[Records]:
    first = 1
    for block in source.blocks():
        lines = split_lines(block)
        numbers: range | list[int] = range(first, first + len(lines))
        first += len(lines)
        rows = _quick_rows(lines)
        if not all(rows):
            numbers = [number for number, line in zip(numbers, lines, strict=True) if line.strip()]
            lines = list(filter(str.strip, lines))
            rows = _quick_rows(lines)
        # orjson keeps the last of two equal keys. Each key has a colon, so a line with no more
        # colons than its row has keys holds no such pair.
        if not all(rows) or block.count(":") != sum(map(len, rows)):
            for index, colons in enumerate(map(str.count, lines, repeat(":"))):
                line, keys = lines[index], len(rows[index])
                if not keys or (colons != keys and len(_COLON_AFTER_KEY.findall(line)) != keys):
                    rows[index] = _careful_row(JsonScanner(source.name, line, numbers[index]))
        yield Records(source.name, numbers, rows)


def _quick_rows(lines: list[str]) -> list[InputRow]:
    """The rows, or empty ones if any line needs a closer look."""
    try:
        rows = list(map(orjson.loads, lines))
    except orjson.JSONDecodeError:
        rows = []
    return rows if set(map(type, rows)) == {dict} else [{}] * len(lines)


def _careful_row(scanner: JsonScanner) -> InputRow:
    row = scanner.row()
    if not scanner.at_end():
        raise scanner.fault("invalid JSON: something follows the row on its line")
    return row
