"""Tables to sides: the references, and a named list of hypotheses for each system."""

import os
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import PurePath

from medwer_engine.corpus.corpus import NO_FIELDS, Fields
from medwer_engine.corpus.fields import ANNOTATION_FIELDS, TurnFields, recording_names
from medwer_engine.errors import InputError
from medwer_engine.readers.column_names import fold
from medwer_engine.readers.export_rows import as_one_list, is_export, restore_export
from medwer_engine.readers.pairing.long_format import (
    SystemRows,
    find_systems,
    find_systems_by_size,
    rows_by_system,
    utterance_keys,
)
from medwer_engine.readers.quoting import listed, quoted
from medwer_engine.readers.records import BATCH_ROWS, Transcript
from medwer_engine.readers.source import split_name
from medwer_engine.readers.table import InputTable
from medwer_engine.support.textfile import shown_path
from medwer_engine.support.wording import counted


@dataclass(slots=True)
class InputSide:
    """The references, or a system's hypotheses. The lists are parallel; `ids` may be empty."""

    table: InputTable
    system: str
    ids: list[str]
    texts: list[str | None]
    fields: list[Fields]
    where: Callable[[int], str]
    transcripts: dict[int, Transcript] = field(default_factory=dict)
    """By row, where the segments of a text are known."""
    own_refs: dict[str, str] = field(default_factory=dict)
    """By id, where an export gives this system another reading of the reference."""
    is_whole: bool = False
    """Whether the ids name the references' recordings, not their rows."""

    def transcripts_for(self, ids: Sequence[str]) -> dict[int, Transcript]:
        """The transcripts by their place among `ids`."""
        if not self.transcripts:
            return {}
        by_id = {key: self.transcripts.get(row) for row, key in enumerate(self.ids)}
        return {at: found for at, key in enumerate(ids) if (found := by_id.get(key))}


def reference_side(table: InputTable) -> InputSide:
    """The references of a table."""
    _ids_as_recordings(table)
    _check_unique(table.ids, table.where)
    return _side(table, "", table.columns.ref or "", table.fields)


def hypothesis_sides(table: InputTable, file_name: str, ref: InputSide) -> list[InputSide]:
    """A side for each system in a table. `file_name` names one that has no other name."""
    if is_export(table):
        restore_export(table)
    if any(table.fields):
        table.fields = list(map(without_annotations, table.fields))
    if table.ids == ref.ids:
        table.ids = ref.ids  # Known to be unique, and from here on compared at no cost.
    if table.is_segmented:
        return _column_sides(table, file_name, table.fields)
    if by_system := find_systems_by_size(table, ref.texts) or find_systems(table, []):
        return _system_sides(table, by_system)
    if table.ids is not ref.ids:
        _ids_as_recordings(table)
        _check_unique(table.ids, table.where)
    return _column_sides(table, file_name, table.fields)


def paired_sides(table: InputTable, file_name: str) -> tuple[InputSide, list[InputSide]]:
    """The references and the systems of a table that holds both."""
    refs = table.texts[table.columns.ref or ""]
    if is_export(table):
        restore_export(table)
        by_system = rows_by_system(table, ["system"])
        ids = [[table.ids[row] for row in rows] for rows in by_system.rows.values()]
        if len(ids) == 1 or all(len(own) >= len(set(table.ids)) for own in ids):
            return _long_format_sides(table, by_system, exported=True)
        as_one_list(table)
    elif found := find_systems(table, refs):
        table.ids = utterance_keys(table, found, refs)
        return _long_format_sides(table, found, exported=False)
    if table.is_keyed_by_path and _has_repeats(table.ids):
        table.note(f"{quoted(table.columns.id or '')} repeats, so rows are numbered.")
        table.ids = []
    return reference_side(table), _column_sides(table, file_name, [NO_FIELDS] * len(table))


def _ids_as_recordings(table: InputTable) -> None:
    """An id that keeps repeating, each time with another start, is a recording's."""
    names = table.field_names()
    described = TurnFields(names)
    if not table.ids or not described.start or 3 * len(set(table.ids)) > 2 * len(table.ids):
        return
    if any(fold(name) != table.columns.id for name in recording_names(names)):
        return
    rows = list(zip(table.ids, table.fields, strict=True))
    turns = [(key, described.turn("", fields)) for key, fields in rows]
    timed = [(key, turn) for key, turn in turns if turn.start is not None]
    if len(set(timed)) == len(timed) > len(rows) / 2:
        table.fields = [{**fields, "recording": key} for key, fields in rows]
        table.ids, table.is_segmented = [], True


def _side(table: InputTable, system: str, column: str, fields: list[Fields]) -> InputSide:
    texts, transcripts = table.texts[column], table.transcripts[column]
    return InputSide(table, system, table.ids, texts, fields, table.where, transcripts)


def _side_of_rows(
    table: InputTable, system: str, column: str, rows: list[int], fields: list[Fields]
) -> InputSide:
    ids = [table.ids[row] for row in rows] if table.ids else []
    texts, known = [table.texts[column][row] for row in rows], table.transcripts[column]
    transcripts = {at: known[row] for at, row in enumerate(rows) if row in known}
    return InputSide(
        table, system, ids, texts, fields, lambda at: table.where(rows[at]), transcripts
    )


def _column_sides(table: InputTable, file_name: str, fields: list[Fields]) -> list[InputSide]:
    hyps = table.columns.hyps
    return [_side(table, system or file_name, column, fields) for column, system in hyps.items()]


def _system_sides(table: InputTable, by_system: SystemRows) -> list[InputSide]:
    hyps, sides = table.columns.hyps, []
    for system, rows in by_system.rows.items():
        for column, name in hyps.items():
            label = f"{system}/{name}" if name and len(hyps) > 1 else system
            dropped = (*by_system.columns, *ANNOTATION_FIELDS)
            fields = [without(table.fields[row], dropped) for row in rows]
            sides.append(side := _side_of_rows(table, label, column, rows, fields))
            _check_unique(side.ids, side.where)
    return sides


def _long_format_sides(
    table: InputTable, by_system: SystemRows, exported: bool
) -> tuple[InputSide, list[InputSide]]:
    refs = table.texts[table.columns.ref or ""]
    first_row: dict[str, int] = {}
    shared: dict[str, Fields] = {}
    for row, key in enumerate(table.ids):
        fields = table.fields[row]
        if first_row.setdefault(key, row) == row:
            shared[key] = without(fields, by_system.columns)
        else:
            shared[key] = {
                name: value
                for name, value in shared[key].items()
                if name in ANNOTATION_FIELDS or fields.get(name) == value
            }
    systems = _system_sides(table, by_system)
    row_lists = (rows for rows in by_system.rows.values() for _ in table.columns.hyps)
    for side, rows in zip(systems, row_lists, strict=True):
        for index, (key, row) in enumerate(zip(side.ids, rows, strict=True)):
            side.fields[index] = without(side.fields[index], list(shared[key]))
            if refs[row] == refs[first_row[key]]:
                continue
            if not exported or any(name in shared[key] for name in ANNOTATION_FIELDS):
                raise InputError(
                    f"{table.where(row)}: the reference of {quoted(key)} differs from "
                    f"the one at {table.where(first_row[key])}"
                )
            side.own_refs[key] = refs[row] or ""
    ref_fields = [fields or NO_FIELDS for fields in shared.values()]
    firsts = list(first_row.values())
    return _side_of_rows(table, "", table.columns.ref or "", firsts, ref_fields), systems


def without(fields: Fields, names: Sequence[str]) -> Fields:
    """A copy of the fields without these names."""
    return {name: value for name, value in fields.items() if name not in names} or NO_FIELDS


def without_annotations(fields: Fields) -> Fields:
    """Only a reference is annotated: the offsets mean nothing in any other text."""
    if fields.keys().isdisjoint(ANNOTATION_FIELDS):
        return fields
    return without(fields, ANNOTATION_FIELDS)


def _has_repeats(ids: list[str]) -> bool:
    seen: set[str] = set()
    for start in range(0, len(ids), BATCH_ROWS):
        seen.update(ids[start : start + BATCH_ROWS])
    return len(seen) < len(ids)


def _check_unique(ids: list[str], where: Callable[[int], str]) -> None:
    if not _has_repeats(ids):
        return
    first_row: dict[str, int] = {}
    row, *later = (row for row, key in enumerate(ids) if first_row.setdefault(key, row) != row)
    message = (
        f"{where(row)}: duplicate id {quoted(ids[row])}, first at {where(first_row[ids[row]])}"
    )
    if others := list(dict.fromkeys(ids[other] for other in later if ids[other] != ids[row])):
        message += f"; {counted(len(others), 'other id')} too: {listed(others)}"
    raise InputError(message)


_PIPE_FOLDERS = ("/dev/fd/", "/proc/self/fd/")


def file_names(paths: Sequence[str]) -> list[str]:
    """Each file's stem, or the shortest path that tells it from the other files."""
    choices = [list(_names(path)) for path in paths]
    return [
        next(
            (name for name in own if not any(name in other for other in choices if other != own)),
            own[0],
        )
        for own in choices
    ]


def distinct(names: Sequence[str]) -> list[str]:
    """Number the names that are still the same."""
    taken = set(names)
    seen: Counter[str] = Counter()
    result = []
    for name in names:
        seen[name] += 1
        unique = name
        while seen[name] > 1 and (unique := f"{name} ({seen[name]})") in taken:
            seen[name] += 1
        taken.add(unique)
        result.append(unique)
    return result


def _names(path: str) -> Iterator[str]:
    """From the shortest to the longest."""
    if path in ("-", "/dev/stdin"):
        yield "stdin"
    elif path.startswith(_PIPE_FOLDERS):
        yield "pipe"
    else:
        # Not resolved: a link is known by its own name.
        *folders, file = PurePath(shown_path(os.path.abspath(path))).parts  # noqa: PTH100
        stem = file if os.path.isdir(path) else split_name(file)[0]  # noqa: PTH112
        for last in (stem, file):
            for depth in range(len(folders)):
                yield "/".join([*folders[len(folders) - depth :], last])
