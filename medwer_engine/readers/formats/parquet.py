"""Parquet, without its audio: columns of bytes or samples are never read."""

from collections.abc import Iterator
from typing import Any

import orjson

from medwer_engine.errors import InputError
from medwer_engine.readers.column_names import fold
from medwer_engine.readers.quoting import quoted
from medwer_engine.readers.records import InputRow, Records
from medwer_engine.readers.source import InputFile
from medwer_engine.support.textfile import MAX_FILE_BYTES, MAX_LINES

_BATCH_ROWS = 256


def read_parquet(source: InputFile) -> Iterator[Records]:
    """The rows of a Parquet file, numbered from 1."""
    try:
        import pyarrow
    except ImportError:
        raise InputError(
            f"{source.name}: reading Parquet needs the optional extra; "
            'run pip install ".[parquet]" in the medwer-tui checkout'
        ) from None
    try:
        yield from _batches(source.name, source.stream)
    except InputError:
        raise
    except (pyarrow.ArrowException, OSError, ValueError, OverflowError, TypeError):
        raise InputError(
            f"{source.name}: not a Parquet file, or a cut-off or damaged one"
        ) from None


def _batches(name: str, file: Any) -> Iterator[Records]:
    from pyarrow.parquet import ParquetFile

    # Reading ahead would fetch the audio that lies between the wanted columns.
    parquet = ParquetFile(file, pre_buffer=False)
    if parquet.metadata.num_rows > MAX_LINES:
        raise InputError(f"{name}: over the limit of {MAX_LINES:,} rows for a file")
    names = parquet.schema_arrow.names
    if len(set(names)) < len(names):
        raise InputError(f"{name}: duplicate column {quoted(max(names, key=names.count))}")
    wanted = [path for column in parquet.schema_arrow for path in _wanted_paths(column)]
    first, size = 1, 0
    for batch in parquet.iter_batches(_BATCH_ROWS, columns=wanted, use_threads=False):
        size += batch.nbytes
        if size > MAX_FILE_BYTES:
            raise InputError(f"{name}: over the limit of {MAX_FILE_BYTES:,} bytes for a file")
        # The round trip turns dates, decimals, tuples and NaN into plain JSON values.
        rows: list[InputRow] = orjson.loads(orjson.dumps(batch.to_pylist(), default=str))
        for audio in filter(_is_audio, batch.schema.names):
            for row in rows:
                if isinstance(row[audio], dict):
                    row[audio] = row[audio].get("path")
        yield Records(name, range(first, first + len(rows)), rows)
        first += len(rows)


def _is_audio(name: str) -> bool:
    return fold(name) == "audio"


def _wanted_paths(column: Any) -> list[str]:
    from pyarrow import types

    if types.is_struct(column.type):
        members = [m for m in column.type if m.name == "path" or not _is_audio(column.name)]
        return [f"{column.name}.{path}" for member in members for path in _wanted_paths(member)]
    is_samples = column.type.num_fields and fold(column.name) in ("audio", "array", "waveform")
    return [] if is_samples or _holds_bytes(column.type) else [column.name]


def _holds_bytes(kind: Any) -> bool:
    from pyarrow import types

    if types.is_dictionary(kind):
        return _holds_bytes(kind.value_type)
    members = (kind.field(index).type for index in range(kind.num_fields))
    is_bytes = str(kind).startswith(("binary", "large_binary", "fixed_size_binary"))
    return is_bytes or any(map(_holds_bytes, members))
