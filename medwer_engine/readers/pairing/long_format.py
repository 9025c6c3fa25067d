"""Telling that a table holds several systems, one under another."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

from medwer_engine.corpus.fields import ANNOTATION_FIELDS, TurnFields, recording_names
from medwer_engine.errors import InputError
from medwer_engine.readers.column_names import (
    is_id_like,
    names_a_measure,
    names_people,
    names_systems,
)
from medwer_engine.readers.quoting import listed, quoted
from medwer_engine.readers.table import InputTable
from medwer_engine.support.notices import Bearing

_SAMPLE_CHARS = 10_000


class SystemRows(NamedTuple):
    """The columns that name a table's systems, and each system's rows."""

    columns: list[str]
    rows: dict[str, list[int]]
    """By system."""


def find_systems(table: InputTable, refs: Sequence[Hashable]) -> SystemRows | None:
    """The column under which the same ids repeat or, failing that, the same `refs`."""
    if not any(table.fields):
        return None
    names = table.field_names()
    named = _system_columns(table, names)
    others = [
        [name]
        for name in names
        if not (names_systems(name) or names_people(name) or names_a_measure(name))
        if name not in ANNOTATION_FIELDS and name != table.columns.id
    ]
    ids_repeat = len(set(table.ids)) < len(table.ids)
    if named:
        by_system = rows_by_system(table, named)
        # A path repeats for each segment of a recording too.
        if ids_repeat and (not table.is_keyed_by_path or _covers(by_system, table.ids)):
            return _noted(table, by_system)
        if refs and _covers(by_system, refs):
            return _noted(table, by_system)
    keys = list(zip(table.ids, refs or table.ids, strict=True)) if ids_repeat else refs
    if 1 < len(set(keys)) <= len(keys) * 2 / 3:
        for by_system in _plausible(table, others, keys):
            if ids_repeat or not table.ids or by_system.columns == ["sheet"]:
                return _noted(table, by_system)
            # Rows with ids of their own may be one script, read again in each condition.
            named = named or by_system.columns
    if named:
        pooled = (
            f"rows with different values of {listed(named)} are scored together, as one system."
        )
        table.note(pooled, Bearing.MISLEADING)
    return None


def find_systems_by_size(table: InputTable, refs: Sequence[str | None]) -> SystemRows | None:
    """The systems of a table that has several times as many rows as the references."""
    size = len(refs)
    if len(table) >= 1.5 * size:
        names = table.field_names()
        if named := _system_columns(table, names):
            return _noted(table, rows_by_system(table, named))
        described = TurnFields(names)
        are_turns = described.start or (described.speaker and size == 1)
        for name in () if table.ids or are_turns else names:
            if recording_names([name]) or names_people(name):
                continue
            by_system = rows_by_system(table, [name])
            texts = table.texts[next(iter(table.columns.hyps))]
            groups = [[texts[row] for row in rows] for rows in by_system.rows.values()]
            if set(map(len, groups)) == {size} and repeat_references(groups, refs):
                return _noted(table, by_system)
    return None


def repeat_references(groups: Sequence[Sequence[str | None]], refs: Sequence[str | None]) -> bool:
    """Whether each group of texts says the references over again, and not a part of them."""
    said, *heard = (" ".join(filter(None, texts)).casefold() for texts in (refs, *groups))
    if not said or sum(map(len, heard)) < 1.5 * len(said):
        return False
    from rapidfuzz.distance.Levenshtein import normalized_similarity

    likeness = (normalized_similarity(said[:_SAMPLE_CHARS], own[:_SAMPLE_CHARS]) for own in heard)
    return sum(likeness) > len(heard) / 2


def utterance_keys(table: InputTable, by_system: SystemRows, refs: Sequence[Hashable]) -> list[str]:
    """Ids that the systems share: the table's own, another column's, or numbers."""
    if table.ids and len(set(table.ids)) < len(table.ids) and not table.is_keyed_by_path:
        return table.ids
    names = [
        name for name in table.field_names() if is_id_like(name) and name not in by_system.columns
    ]
    for keys in (table.ids, *(_values(table, name) for name in names)):
        if keys and all(keys) and _covers(by_system, keys) and _is_unique_in_each(by_system, keys):
            return keys
    # The same words may be said twice, so each saying is an utterance.
    numbers: dict[tuple[Hashable, int], int] = {}
    keys = [""] * len(table)
    for rows in by_system.rows.values():
        seen: Counter[Hashable] = Counter()
        for row in rows:
            seen[refs[row]] += 1
            keys[row] = str(numbers.setdefault((refs[row], seen[refs[row]]), len(numbers) + 1))
    return keys


def _system_columns(table: InputTable, names: list[str]) -> list[str]:
    """Those that are needed to tell the systems apart: `model`, or `provider` and `model`."""
    values = {name: _values(table, name) for name in names if names_systems(name)}
    varied = [name for name in values if len(set(values[name])) > 1]
    count = len(set(zip(*(values[name] for name in varied), strict=True)))
    return next(([name] for name in varied if len(set(values[name])) == count), varied)


def _plausible(
    table: InputTable, choices: list[list[str]], keys: Sequence[Hashable]
) -> Iterator[SystemRows]:
    distinct, most = len(set(keys)), max(Counter(keys).values())
    for columns in choices:
        values = _values(table, columns[0])
        count = len(set(values))
        if all(values) and 1 < count <= most:
            filled = len(set(zip(values, keys, strict=True)))
            if filled > 0.8 * count * distinct and 2 * filled > len(keys):
                yield rows_by_system(table, columns)


def _values(table: InputTable, name: str) -> list[str]:
    return [
        "" if (value := fields.get(name)) is None else str(value).strip() for fields in table.fields
    ]


def rows_by_system(table: InputTable, columns: list[str]) -> SystemRows:
    """The rows, grouped by their values in these columns."""
    rows: dict[str, list[int]] = {}
    for row, values in enumerate(zip(*(_values(table, name) for name in columns), strict=True)):
        rows.setdefault("/".join(filter(None, values)), []).append(row)
    return SystemRows(columns, rows)


def _covers(by_system: SystemRows, keys: Sequence[Hashable]) -> bool:
    """Whether most of some system's keys recur under another."""
    groups = [{keys[row] for row in rows} for rows in by_system.rows.values()]
    counts = Counter(key for group in groups for key in group)
    shares = [sum(counts[key] > 1 for key in group) / len(group) for group in groups]
    return max(shares) > 0.5


def _is_unique_in_each(by_system: SystemRows, keys: list[str]) -> bool:
    return all(len({keys[row] for row in rows}) == len(rows) for rows in by_system.rows.values())


def _noted(table: InputTable, by_system: SystemRows) -> SystemRows:
    if "" in by_system.rows:
        where = table.where(by_system.rows[""][0])
        raise InputError(f"{where}: the row names no system in {quoted(by_system.columns[0])}")
    if by_system.columns != ["system"]:
        table.note(f"each value of {listed(by_system.columns)} is a system.")
    return by_system
