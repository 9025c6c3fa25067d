"""Tables to sides: the references, and one list of hypotheses for each system."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from medwer_engine.corpus.corpus import NO_FIELDS, Fields
from medwer_engine.corpus.structure import TurnFields, recording_names
from medwer_engine.errors import InputError
from medwer_engine.readers.column_names import ANNOTATION_FIELDS, fold
from medwer_engine.readers.export_rows import as_one_list, is_export, restore_export
from medwer_engine.readers.pairing.long_format import (
    Stack,
    find_stack,
    stack_by,
    stack_by_size,
    utterance_keys,
)
from medwer_engine.readers.records import BATCH_ROWS
from medwer_engine.readers.sniff.table import Table
from medwer_engine.readers.wording import listed, quoted, quoted_id
from medwer_engine.support.notices import Notice
from medwer_engine.support.wording import counted


@dataclass(slots=True)
class Transcripts:
    """The lists are parallel, but `ids` is empty until a side without any is given some."""

    table: Table
    system: str
    ids: list[str]
    texts: list[str | None]
    fields: list[Fields]
    where: Callable[[int], str]
    own_refs: dict[str, str] = field(default_factory=dict)
    """By id, where an export gives this system another reading of the reference."""
    is_whole: bool = False
    """Whether the ids name the references' recordings, not their rows."""


def reference_side(table: Table) -> Transcripts:
    ids_as_recordings(table)
    _check_unique(table.ids, table.where)
    texts = table.texts[table.columns.ref or ""]
    return Transcripts(table, "", table.ids, texts, table.fields, table.where)


def hypothesis_sides(
    table: Table, file_name: str, ref: Transcripts, notices: list[Notice]
) -> list[Transcripts]:
    if is_export(table):
        restore_export(table)
    if any(table.fields):
        table.fields = list(map(without_annotations, table.fields))
    if table.ids == ref.ids:
        table.ids = ref.ids  # Known to be unique, and from here on compared at no cost.
    if table.is_segmented:
        return _column_sides(table, file_name, table.fields)
    if stack := stack_by_size(table, len(ref.texts), notices) or find_stack(table, [], notices):
        return _system_sides(table, stack)
    if table.ids is not ref.ids:
        ids_as_recordings(table)
        _check_unique(table.ids, table.where)
    return _column_sides(table, file_name, table.fields)


def paired_sides(
    table: Table, file_name: str, notices: list[Notice]
) -> tuple[Transcripts, list[Transcripts]]:
    """Both sides from one file."""
    refs = table.texts[table.columns.ref or ""]
    if is_export(table):
        restore_export(table)
        stack = stack_by(table, ["system"])
        ids = [[table.ids[row] for row in rows] for rows in stack.rows.values()]
        if len(ids) == 1 or all(len(own) >= len(set(table.ids)) for own in ids):
            return _stacked_sides(table, stack, exported=True)
        as_one_list(table, notices)
    elif found := find_stack(table, refs, notices):
        table.ids = utterance_keys(table, found, refs)
        return _stacked_sides(table, found, exported=False)
    if table.is_keyed_by_path and _has_repeats(table.ids):
        notices.append(
            Notice(
                f"{quoted(table.columns.id or '')} repeats, so rows are numbered.", file=table.name
            )
        )
        table.ids = []
    return reference_side(table), _column_sides(table, file_name, [NO_FIELDS] * len(table))


def ids_as_recordings(table: Table) -> None:
    """An id that keeps repeating, each time with another start, is a recording's."""
    names = table.field_names()
    described = TurnFields(names)
    if not table.ids or not described.start or 3 * len(set(table.ids)) > 2 * len(table.ids):
        return
    if any(fold(name) != table.columns.id for name in recording_names(names)):
        return
    rows = list(zip(table.ids, table.fields, strict=True))
    turns = {(key, described.turn("", fields)) for key, fields in rows}
    if len(turns) == len(rows) and all(turn.start is not None for _, turn in turns):
        table.fields = [{**fields, "recording": key} for key, fields in rows]
        table.ids, table.is_segmented = [], True


def _column_sides(table: Table, file_name: str, fields: list[Fields]) -> list[Transcripts]:
    return [
        Transcripts(table, system or file_name, table.ids, table.texts[column], fields, table.where)
        for column, system in table.columns.hyps.items()
    ]


def _system_sides(table: Table, stack: Stack) -> list[Transcripts]:
    hyps = table.columns.hyps
    return [
        _system_side(
            table, f"{system}/{name}" if name and len(hyps) > 1 else system, column, rows, stack
        )
        for system, rows in stack.rows.items()
        for column, name in hyps.items()
    ]


def _system_side(
    table: Table, system: str, column: str, rows: list[int], stack: Stack
) -> Transcripts:
    side = Transcripts(
        table,
        system,
        [table.ids[row] for row in rows] if table.ids else [],
        [table.texts[column][row] for row in rows],
        [without(table.fields[row], (*stack.columns, *ANNOTATION_FIELDS)) for row in rows],
        lambda index: table.where(rows[index]),
    )
    _check_unique(side.ids, side.where)
    return side


def _stacked_sides(
    table: Table, stack: Stack, exported: bool
) -> tuple[Transcripts, list[Transcripts]]:
    refs = table.texts[table.columns.ref or ""]
    first_row: dict[str, int] = {}
    shared: dict[str, Fields] = {}
    for row, key in enumerate(table.ids):
        fields = table.fields[row]
        if first_row.setdefault(key, row) == row:
            shared[key] = without(fields, stack.columns)
        else:
            shared[key] = {
                name: value
                for name, value in shared[key].items()
                if name in ANNOTATION_FIELDS or fields.get(name) == value
            }
    systems = _system_sides(table, stack)
    row_lists = (rows for rows in stack.rows.values() for _ in table.columns.hyps)
    for side, rows in zip(systems, row_lists, strict=True):
        for index, (key, row) in enumerate(zip(side.ids, rows, strict=True)):
            side.fields[index] = without(side.fields[index], list(shared[key]))
            if refs[row] == refs[first_row[key]]:
                continue
            if not exported or any(name in shared[key] for name in ANNOTATION_FIELDS):
                raise InputError(
                    f"{table.where(row)}: the reference of {quoted_id(key)} differs from "
                    f"the one at {table.where(first_row[key])}"
                )
            side.own_refs[key] = refs[row] or ""
    firsts = list(first_row.values())
    ref = Transcripts(
        table,
        "",
        list(first_row),
        [refs[row] for row in firsts],
        [fields or NO_FIELDS for fields in shared.values()],
        lambda index: table.where(firsts[index]),
    )
    return ref, systems


def without(fields: Fields, names: Sequence[str]) -> Fields:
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
        f"{where(row)}: duplicate id {quoted_id(ids[row])}, first at {where(first_row[ids[row]])}"
    )
    if others := list(dict.fromkeys(ids[other] for other in later if ids[other] != ids[row])):
        message += f"; {counted(len(others), 'other id')} too: {listed(others, quoted_id)}"
    raise InputError(message)
