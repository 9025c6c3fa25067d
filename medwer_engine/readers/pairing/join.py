"""Sides to a corpus: rows meet by id, and `--missing` decides about those that do not."""

import re
from collections.abc import Callable, Sequence
from operator import attrgetter
from typing import NamedTuple, TypeVar, cast

from medwer_engine.corpus.corpus import NO_FIELDS, Corpus, System
from medwer_engine.errors import InputError
from medwer_engine.readers.column_names import names_systems
from medwer_engine.readers.pairing.by_recording import RefRecordings
from medwer_engine.readers.pairing.sides import InputSide
from medwer_engine.readers.quoting import as_typed, listed, quoted
from medwer_engine.readers.source import ReadOptions, split_name
from medwer_engine.support.notices import Bearing, Notice, file_name
from medwer_engine.support.wording import counted

_Value = TypeVar("_Value")
_LISTED_GAPS = 3
_SPELLING_OF_ID = re.compile(r"(?<!\d)0+(?=\d)|\.0$|\.[a-z]\w{1,3}$")


class _Gap(NamedTuple):
    ids: list[str]
    description: Notice


def join(
    ref: InputSide,
    hyps: list[InputSide],
    recorded: RefRecordings | None,
    options: ReadOptions,
    notices: list[Notice],
) -> Corpus:
    """The corpus of these sides. `recorded` is the references by recording, if any come whole."""
    noun = "reference" if options.has_references else "hypothesis"
    gaps = _null_gaps(ref, noun) if options.has_references else []
    whole_gaps = []
    for side in hyps:
        label = _label(side, hyps)
        nulls = _null_gaps(side, "hypothesis" + label)
        if side.is_whole and recorded:
            whole_gaps += _id_gaps(recorded.side, side, label, noun) + nulls
        else:
            gaps += _id_gaps(ref, side, label, noun) + nulls
    touched = dict.fromkeys(key for gap in gaps for key in gap.ids)
    absent = dict.fromkeys(key for gap in whole_gaps for key in gap.ids)
    ids, lacking = ref.ids, 0
    if gaps := gaps + whole_gaps:
        found = _described(gaps, str)
        remedy = _remedy([(recorded.side if recorded and s.is_whole else ref, s) for s in hyps])
        if options.missing == "error":
            raise InputError(f"{remedy} {found}")
        # The ids without a reference, before `--missing empty` gives them one.
        lone_rows = touched.keys() - set(ref.ids)
        lone_wholes = absent.keys() - set(recorded.side.ids if recorded else ())
        if options.missing == "skip":
            dropped = set(touched)
            if recorded:
                dropped |= recorded.skip(ref, touched, absent)
            ids = [key for key in ids if key not in dropped]
            done = "skipped for every system" if len(hyps) > 1 else "skipped"
            done_to_lone = "left out"
        else:
            if recorded:
                recorded.add_empty(ref, absent)
            ids = list(dict.fromkeys([*ref.ids, *touched]))
            done, done_to_lone = "scored with an empty side", "scored against an empty one"
        if not ids:
            raise InputError(f"{remedy} As it is, no pair is left to score: {found}")
        pairs, recordings = len(touched.keys() - lone_rows), len(absent.keys() - lone_wholes)
        lone = len(lone_rows | lone_wholes)
        # A hypothesis that is left out takes nothing from the references that are scored.
        lacking = pairs + recordings + (lone if options.missing == "empty" else 0)
        counts = [counted(n, noun) for n, noun in ((pairs, "pair"), (recordings, "recording")) if n]
        outcomes = [f"{' and '.join(counts)} {done}"] if counts else []
        if lone:
            outcomes.append(f"{counted(lone, 'id')} without a {noun} {done_to_lone}")
        brief = _described(gaps, attrgetter("without_folder"))
        notices.append(
            Notice(
                f"--missing {options.missing}: {', and '.join(outcomes)}. {brief}.", Bearing.SCOPE
            )
        )

    rows = _rows(ref, ids)
    refs = _texts(ref, rows)
    fields = _arranged(ref.fields, rows, NO_FIELDS)
    systems = [
        recorded.system(side, refs) if recorded and side.is_whole else _system(side, ids, refs)
        for side in hyps
    ]
    corpus = Corpus(ids, refs, fields, systems, notices=notices)
    corpus.missing_pairs = lacking
    corpus.recording_field = recorded.field if recorded else None
    return corpus


def _described(gaps: list[_Gap], show: Callable[[Notice], str]) -> str:
    found = [show(gap.description) for gap in gaps[:_LISTED_GAPS]]
    if len(gaps) > _LISTED_GAPS:
        found.append(f"and {len(gaps) - _LISTED_GAPS:,} more like these")
    return "; ".join(found)


def _system(side: InputSide, ids: list[str], refs: list[str]) -> System:
    rows = _rows(side, ids)
    if side.own_refs:
        refs = [side.own_refs.get(key, text) for key, text in zip(ids, refs, strict=True)]
    system = System(side.system, _texts(side, rows), refs)
    if any(side.fields):
        fields = _arranged(side.fields, rows, NO_FIELDS)
        system.fields = {row: own for row, own in enumerate(fields) if own}
    return system


def _rows(side: InputSide, ids: list[str]) -> list[int | None] | None:
    """The side's row for each id, or None if they are in that order already."""
    if side.ids is ids or side.ids == ids:
        return None
    row_of = {key: row for row, key in enumerate(side.ids)}
    return [row_of.get(key) for key in ids]


def _arranged(values: list[_Value], rows: list[int | None] | None, absent: _Value) -> list[_Value]:
    return values if rows is None else [absent if row is None else values[row] for row in rows]


def _texts(side: InputSide, rows: list[int | None] | None) -> list[str]:
    texts = _arranged(side.texts, rows, "")
    return [text or "" for text in texts] if side.table.has_nulls else cast("list[str]", texts)


def _label(side: InputSide, hyps: list[InputSide]) -> str:
    """Names the system, unless it is the only one or its file's name does."""
    table = side.table
    if not any(other.table is table and other is not side for other in hyps):
        is_plain = len(hyps) == 1 or side.system == split_name(table.name)[0]
        return "" if is_plain else f" for {as_typed(side.system)}"
    if side.system in table.columns.hyps.values() or any(map(names_systems, table.field_names())):
        return f" for {quoted(side.system)}"
    # A column that was only guessed to hold systems may hold speech.
    return f" for the system of {side.where(0)}"


def _null_gaps(side: InputSide, what: str) -> list[_Gap]:
    if not side.table.has_nulls:
        return []
    rows = [row for row, text in enumerate(side.texts) if text is None]
    return _gap(side, rows, f"a null or absent {what}")


def _id_gaps(ref: InputSide, side: InputSide, label: str, noun: str) -> list[_Gap]:
    if side.ids is ref.ids or side.ids == ref.ids:
        return []
    return [
        *_gap(
            ref, _rows_not_in(ref, side), f"no hypothesis{label} in {file_name(side.table.name)}"
        ),
        *_gap(side, _rows_not_in(side, ref), f"no {noun} in {file_name(ref.table.name)}", label),
    ]


def _rows_not_in(side: InputSide, other: InputSide) -> list[int]:
    known = {key for key in other.ids}  # noqa: C416 (set() would hold the interpreter throughout)
    return [row for row, key in enumerate(side.ids) if key not in known]


def _gap(side: InputSide, rows: Sequence[int], what: str, label: str = "") -> list[_Gap]:
    if not rows:
        return []
    ids = [side.ids[row] for row in rows]
    found = f"{counted(len(ids), 'id')}{label} with {what}: {listed(ids)}"
    return [_Gap(ids, Notice(found, file=side.where(rows[0])))]


def _remedy(pairs: list[tuple[InputSide, InputSide]]) -> str:
    """Where ids differ only in how they are written, `--missing` would give a wrong figure."""
    for ref, side in pairs:
        lone = {_loosely(ref.ids[row]): ref.ids[row] for row in _rows_not_in(ref, side)}
        strays = [side.ids[row] for row in _rows_not_in(side, ref)]
        for key in strays:
            if twin := lone.get(_loosely(key)):
                return f"Write the ids alike on both sides: {quoted(twin)} is not {quoted(key)}."
        if len(strays) == len(side.ids):
            ours, theirs = ref.table.columns.id, side.table.columns.id
            if all(key.startswith(tuple(strays)) for key in ref.ids[:_LISTED_GAPS]):
                return (
                    "Name each reference's recording in a field `recording`, as the hypotheses do."
                )
            if ours and theirs and ours != theirs:
                columns = f"{quoted(ours)} and {quoted(theirs)}"
                return f"Choose the ids with --id-column: they are from {columns}."
            return f"Give both sides the same ids: none of those in {side.table.name} meets one."
    return "To go on, use --missing skip or --missing empty."


def _loosely(key: str) -> str:
    return _SPELLING_OF_ID.sub("", key.casefold())
