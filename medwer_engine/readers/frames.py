"""Tables in memory. pandas is never imported: whoever has a DataFrame has loaded it already."""

import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import orjson

from medwer_engine.errors import InputError
from medwer_engine.readers.column_names import fold
from medwer_engine.readers.quoting import quoted
from medwer_engine.readers.records import InputRow, Records, batched

_SAMPLES = ("array", "waveform")


def is_pandas(value: object, *kinds: str) -> bool:
    """Whether it is an instance of one of these classes of pandas."""
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(value, tuple(getattr(pandas, kind) for kind in kinds))


def plain_values(value: object, name: str) -> Any:
    """As if saved as JSON and read again, so NaN is None and numpy's numbers are Python's."""
    options = orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_NON_STR_KEYS
    try:
        return orjson.loads(orjson.dumps(value, default=_plain, option=options))
    except orjson.JSONEncodeError as error:
        raise InputError(f"{name}: a value cannot be read: {error}") from None


def _plain(value: Any) -> object:
    if isinstance(value, bytes) or type(value).__name__ in ("NAType", "NaTType"):
        return None
    if isinstance(value, Mapping):
        return dict(value)
    if hasattr(value, "tolist"):
        return value.tolist()
    return list(value) if isinstance(value, tuple | set | frozenset) else str(value)


def frame_rows(frame: Any, name: str) -> list[InputRow]:
    """A DataFrame's rows without their audio. A named index counts as a column."""
    columns: dict[str, list[Any]] = {}
    for label, column in frame.items():
        if str(label) in columns:
            raise InputError(f"{name}: duplicate column {quoted(str(label))}")
        columns[str(label)] = column.tolist()
    for level, label in enumerate(frame.index.names):
        if label is not None:
            columns.setdefault(str(label), frame.index.get_level_values(level).tolist())
    for label, cells in columns.items():
        if fold(label) in ("audio", *_SAMPLES):
            columns[label] = list(map(_without_samples, cells))
    rows = [{label: cells[row] for label, cells in columns.items()} for row in range(len(frame))]
    return list(plain_values(rows, name))


def _without_samples(cell: object) -> object:
    if isinstance(cell, Mapping):
        return cell.get("path")
    return cell if isinstance(cell, str | int | float) else None


def numbered(rows: list[InputRow], name: str) -> Iterator[Records]:
    """The rows in batches, numbered from 1 for messages."""
    return batched(name, enumerate(rows, 1))


def check_same_order(inputs: Iterable[object]) -> None:
    """Refuse to pair rows by position where their pandas indexes say otherwise."""
    given: list[Any] = [own for own in inputs if is_pandas(own, "DataFrame", "Series")]
    indexes = [own.index for own in given]
    for at, index in enumerate(indexes):
        for other in indexes[:at]:
            are_named = any(index.names) and any(other.names)
            if not index.equals(other) and (are_named or not set(index).isdisjoint(other)):
                raise InputError(
                    "rows without ids are paired by position, but the indexes differ; "
                    "give them one index, or give lists, or DataFrames with an id column"
                )


def joined_rows(refs: Any, hyps: Mapping[str, Any], fields: Any) -> list[InputRow]:
    """Parallel columns as one table, with the column `ref` and one for each key of `hyps`."""
    texts = {"ref": refs, **hyps}
    for name, column in texts.items():
        if isinstance(column, str | bytes | Mapping) or not hasattr(column, "__len__"):
            raise InputError(f"{name} must be a list of strings, not {type(column).__name__}")
    if any(len(own) != len(refs) for own in (*hyps.values(), refs if fields is None else fields)):
        raise InputError("references, hypotheses and fields must be equally long")
    check_same_order([*texts.values(), fields])
    series = [column for column in texts.values() if is_pandas(column, "Series")]
    parts: list[Sequence[InputRow]] = [frame_rows(own.to_frame()[[]], "index") for own in series]
    if is_pandas(fields, "DataFrame"):
        read = [own.name for own in series if own.name in fields.columns]
        parts.append(frame_rows(fields.drop(columns=read), "fields"))
    elif fields is not None:
        parts.append(plain_values(list(fields), "fields"))
    parts += [[{name: text} for text in plain_values(list(texts[name]), name)] for name in texts]
    return [
        {k: v for part in row if part for k, v in part.items()} for row in zip(*parts, strict=True)
    ]
