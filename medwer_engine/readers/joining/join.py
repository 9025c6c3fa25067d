"""Sides to a corpus: rows meet by id, and `--missing` decides about those that do not."""

import re
from collections.abc import Sequence
from typing import NamedTuple, TypeVar, cast

from medwer_engine.errors import InputError
from medwer_engine.readers.joining.recorded import Recorded
from medwer_engine.readers.joining.sides import Transcripts
from medwer_engine.readers.options import ReadOptions
from medwer_engine.readers.wording import listed, quoted, quoted_id
from medwer_engine.support.notices import Bearing
from medwer_engine.support.wording import counted
from medwer_engine.transcript.corpus import NO_FIELDS, Corpus, System

_Value = TypeVar("_Value")
_LISTED_GAPS = 3
_SPELLING_OF_ID = re.compile(r"(?<!\d)0+(?=\d)|\.0$|\.[a-z]\w{1,3}$")


class _Gap(NamedTuple):
    ids: list[str]
    description: str


def join(
    ref: Transcripts,
    hyps: list[Transcripts],
    recorded: Recorded | None,
    options: ReadOptions,
    notices: list[str],
) -> Corpus:
    """`recorded` is the references by recording, if any hypotheses come whole."""
    gaps = _null_gaps(ref, "reference")
    whole_gaps = []
    for side in hyps:
        label = f" for {quoted(side.system)}" if _shares_file(side, hyps) else ""
        if side.is_whole and recorded:
            whole_gaps += _id_gaps(recorded.side, side, label) + _null_gaps(
                side, "hypothesis" + label
            )
        else:
            gaps += _id_gaps(ref, side, label) + _null_gaps(side, "hypothesis" + label)
    touched = dict.fromkeys(key for gap in gaps for key in gap.ids)
    absent = dict.fromkeys(key for gap in whole_gaps for key in gap.ids)
    ids = ref.ids
    if gaps := gaps + whole_gaps:
        found = "; ".join(gap.description for gap in gaps[:_LISTED_GAPS])
        if len(gaps) > _LISTED_GAPS:
            found += f"; and {len(gaps) - _LISTED_GAPS:,} more like these"
        remedy = _remedy([(recorded.side if recorded and s.is_whole else ref, s) for s in hyps])
        if options.missing == "error":
            raise InputError(f"{remedy} {found}")
        if options.missing == "skip":
            dropped = set(touched)
            if recorded:
                dropped |= recorded.skip(ref, touched, absent)
            ids = [key for key in ids if key not in dropped]
            done = "skipped for every system" if len(hyps) > 1 else "skipped"
        else:
            if recorded:
                recorded.add_empty(ref, absent)
            ids = list(dict.fromkeys([*ref.ids, *touched]))
            done = "scored with an empty side"
        if not ids:
            raise InputError(f"{remedy} As it is, no pair is left to score: {found}")
        counts = [
            counted(len(keys), noun)
            for keys, noun in ((touched, "pair"), (absent, "recording"))
            if keys
        ]
        notices.append(
            Bearing.SCOPE.notice(
                f"--missing {options.missing}: {' and '.join(counts)} {done}. {found}."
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
    corpus.missing_pairs = len(touched) + len(absent)
    corpus.recording_field = recorded.field if recorded else None
    return corpus


def _system(side: Transcripts, ids: list[str], refs: list[str]) -> System:
    rows = _rows(side, ids)
    if side.own_refs:
        refs = [side.own_refs.get(key, text) for key, text in zip(ids, refs, strict=True)]
    system = System(side.system, _texts(side, rows), refs)
    if any(side.fields):
        fields = _arranged(side.fields, rows, NO_FIELDS)
        system.fields = {row: own for row, own in enumerate(fields) if own}
    return system


def _rows(side: Transcripts, ids: list[str]) -> list[int | None] | None:
    """The side's row for each id, or None if they are in that order already."""
    if side.ids is ids or side.ids == ids:
        return None
    row_of = {key: row for row, key in enumerate(side.ids)}
    return [row_of.get(key) for key in ids]


def _arranged(values: list[_Value], rows: list[int | None] | None, absent: _Value) -> list[_Value]:
    return values if rows is None else [absent if row is None else values[row] for row in rows]


def _texts(side: Transcripts, rows: list[int | None] | None) -> list[str]:
    texts = _arranged(side.texts, rows, "")
    return [text or "" for text in texts] if side.table.has_nulls else cast("list[str]", texts)


def _shares_file(side: Transcripts, hyps: list[Transcripts]) -> bool:
    return any(other.table is side.table and other is not side for other in hyps)


def _null_gaps(side: Transcripts, what: str) -> list[_Gap]:
    if not side.table.has_nulls:
        return []
    rows = [row for row, text in enumerate(side.texts) if text is None]
    return _gap(side, rows, f"a null or absent {what}")


def _id_gaps(ref: Transcripts, side: Transcripts, label: str) -> list[_Gap]:
    if side.ids is ref.ids or side.ids == ref.ids:
        return []
    return [
        *_gap(ref, _rows_not_in(ref, side), f"no hypothesis{label} in {side.table.name}"),
        *_gap(side, _rows_not_in(side, ref), f"no reference in {ref.table.name}"),
    ]


def _rows_not_in(side: Transcripts, other: Transcripts) -> list[int]:
    known = {key for key in other.ids}  # noqa: C416 (set() would hold the interpreter throughout)
    return [row for row, key in enumerate(side.ids) if key not in known]


def _gap(side: Transcripts, rows: Sequence[int], what: str) -> list[_Gap]:
    if not rows:
        return []
    ids = [side.ids[row] for row in rows]
    found = f"{counted(len(ids), 'id')} with {what}: {listed(ids, quoted_id)}"
    return [_Gap(ids, f"{side.where(rows[0])}: {found}")]


def _remedy(pairs: list[tuple[Transcripts, Transcripts]]) -> str:
    """Where ids differ only in how they are written, `--missing` would give a wrong figure."""
    for ref, side in pairs:
        lone = {_loosely(ref.ids[row]): ref.ids[row] for row in _rows_not_in(ref, side)}
        strays = [side.ids[row] for row in _rows_not_in(side, ref)]
        for key in strays:
            if twin := lone.get(_loosely(key)):
                return (
                    f"Write the ids alike on both sides: {quoted_id(twin)} is not {quoted_id(key)}."
                )
        if len(strays) == len(side.ids):
            ours, theirs = ref.table.columns.id, side.table.columns.id
            if all(key.startswith(tuple(strays)) for key in ref.ids[:_LISTED_GAPS]):
                return (
                    "Name each reference's recording in a field `recording`, as the hypotheses do."
                )
            if ours and theirs and ours != theirs:
                return f"Choose the ids with --id-column: they are from {ours!r} and {theirs!r}."
            return f"Give both sides the same ids: none of those in {side.table.name} meets one."
    return "To go on, use --missing skip or --missing empty."


def _loosely(key: str) -> str:
    return _SPELLING_OF_ID.sub("", key.casefold())
