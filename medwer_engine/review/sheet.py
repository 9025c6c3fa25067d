"""Takes in a sheet of findings that someone has filled in."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from medwer_engine.errors import InputError
from medwer_engine.readers.export_rows import unguarded
from medwer_engine.readers.table_rows import table_rows
from medwer_engine.review.judgement import VERDICTS, Deed
from medwer_engine.review.review import Entry, Review
from medwer_engine.review.standing import Standing
from medwer_engine.support.wording import counted
from medwer_engine.transcript.fields import bare_name, field_text

KEY_SUFFIX = "-"
"""After an error's key, it sets off what makes the key unique among several systems."""

_COLUMNS = ("key", "verdict", "note")
_TYPED = {bare_name(verdict): verdict for verdict in VERDICTS}
_TYPED |= dict.fromkeys(("refwrong", "wrongreference", "referenceiswrong"), "reference_wrong")
_MOST_LISTED = 10


class _Filled(NamedTuple):
    place: str
    key: str
    verdict: str
    note: str
    exported: str
    """The verdicts that the review had when a sheet that is not blind was written."""


class Sheet(NamedTuple):
    entries: list[Entry]
    """What is new in it."""
    unchanged: int
    replaced: int
    """How many of the reviewer's earlier verdicts it changes."""
    notices: list[str]


def read_sheet(
    path: str | Path, review: Review, standing: Standing, encoding: str | None = None
) -> Sheet:
    """Refuses the whole sheet if any row is wrong."""
    notices: list[str] = []
    filled = list(_filled_rows(path, notices, encoding))
    places = _places(standing, {one.key for one in filled})
    problems = []
    given: dict[tuple[str, Deed], list[_Filled]] = {}
    for one in filled:
        if one.verdict and bare_name(one.verdict) not in _TYPED:
            problems.append(
                f"{one.place}: the verdict is not one of {', '.join(VERDICTS.values())}"
            )
        elif one.key not in places:
            problems.append(f"{one.place}: {_unknown(one.key)}")
        else:
            if one.verdict:
                row = one._replace(verdict=_TYPED[bare_name(one.verdict)])
                (first,) = given.setdefault((one.key, "verdict"), [row])
                if first.verdict != row.verdict:
                    problems.append(
                        f"{one.place}: the same error has another verdict at {first.place}"
                    )
            if one.note:
                given.setdefault((one.key, "note"), []).append(one)
    if problems:
        more = [f"and {len(problems) - _MOST_LISTED:,} more"] * (len(problems) > _MOST_LISTED)
        raise InputError(problems[0], [*problems[1:_MOST_LISTED], *more, "Nothing was imported."])

    entries, replaced = [], 0
    for (key, deed), rows in given.items():
        system, row_number, finding = places[key]
        mark = standing.mark(system, row_number).on(finding)
        if deed == "verdict":
            value, old = rows[0].verdict, mark.verdicts.get(review.reviewer)
            replaced += old not in (None, value)
        else:
            # A sheet that is not blind comes with the notes that the review already has.
            notes = dict.fromkeys(one.note for one in rows if one.note != mark.note)
            value, old = " | ".join(notes), mark.notes.get(review.reviewer)
        if value and value != old:
            entries.append(Entry(deed, value, *places[key]))
    return Sheet(entries, len(given) - len(entries), replaced, notices)


def check_not_filled_in(path: Path, standing: Standing) -> None:
    """Refuses to write over a sheet that holds someone's work, which the review lacks."""
    try:
        filled = [one for one in _filled_rows(path, [], None) if one.key] if path.is_file() else []
    except InputError:
        return  # It is no sheet.
    places = _places(standing, {one.key for one in filled}) if filled else {}

    def is_kept(one: _Filled) -> bool:
        system, row, finding = places.get(one.key, (0, -1, 0))
        mark, verdict = standing.mark(system, row).on(finding), _TYPED.get(bare_name(one.verdict))
        is_known = verdict in mark.verdicts.values() or f'"{verdict}"' in one.exported
        return (is_known or not one.verdict) and one.note in mark.note

    if lost := [one for one in filled if not is_kept(one)]:
        raise InputError(
            f"{path}: import this sheet first, or name another file; the review lacks the verdict "
            f"or note in {counted(len(lost), 'row')} of it, the first at {lost[0].place}"
        )


def _filled_rows(path: str | Path, notices: list[str], encoding: str | None) -> Iterator[_Filled]:
    columns: set[str] = set()
    for source, line, cells in table_rows(path, _COLUMNS, notices, encoding):
        columns.update(cells)
        key, verdict, note = (unguarded(field_text(cells.get(name))) for name in _COLUMNS)
        note = note or unguarded(field_text(cells.get("notes")))
        if verdict or note:
            key, exported = key.lower().partition(KEY_SUFFIX)[0], field_text(cells.get("verdicts"))
            yield _Filled(f"{source}:{line}", key, verdict, note, exported)
    if missing := [name for name in _COLUMNS[:2] if columns and name not in columns]:
        raise InputError(f"{path}: has no column '{missing[0]}'; export --findings writes a sheet")


def _places(standing: Standing, keys: set[str]) -> dict[str, tuple[int, int, int]]:
    """A system, row and finding for each key that names an error here."""
    starts = {key[:size] for key in keys for size in range(len(key))}
    return {
        standing.key(system, row, finding): (system, row, finding)
        for system, scores in enumerate(standing.evaluation.scores)
        for row in np.unique(scores.findings.rows).tolist()
        if standing.row_key(row) in starts
        for finding in range(len(standing.findings.at(system, row)))
    }


def _unknown(key: str) -> str:
    if not key:
        return "the row has no key"
    return "no finding has this key; give the files and lists that the sheet was exported with"
