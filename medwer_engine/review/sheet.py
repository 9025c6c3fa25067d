"""Takes in a sheet of findings that someone has filled in."""

import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np

from medwer_engine.corpus.fields import bare_name, field_text
from medwer_engine.errors import InputError
from medwer_engine.readers.export_rows import unguarded
from medwer_engine.readers.table_rows import table_rows
from medwer_engine.review.anchors import PlainWords
from medwer_engine.review.log import VERDICTS, Deed, Judgement
from medwer_engine.review.review import Review
from medwer_engine.review.state import Standing
from medwer_engine.support.notices import Notice
from medwer_engine.support.wording import counted

KEY_SUFFIX = "-"
"""After an error's key, it sets off what makes the key unique among several systems."""

Places = dict[str, tuple[int, int, int]]
"""A system, row and finding for each key that names an error here."""

_MARKS = re.compile("[⟦⟧∅]")
_OTHER_COLUMNS = ("notes", "verdicts", "ref_context", "said")
_COLUMNS = ("key", "verdict", "note")
_TYPED = {bare_name(verdict): verdict for verdict in VERDICTS}
_TYPED |= dict.fromkeys(("refwrong", "wrongreference", "referenceiswrong"), "reference_wrong")
_MOST_LISTED = 10
_UNKNOWN_KEY = "no finding has this key; give the files and lists that the sheet was exported with"


class _Row(NamedTuple):
    place: str
    key: str
    verdict: str
    note: str
    exported: str
    """The verdicts that the review had when a sheet that is not blind was written."""
    context: str


class FilledSheet(NamedTuple):
    """What importing a sheet would do."""

    entries: list[Judgement]
    """What is new in it."""
    unchanged: int
    replaced: int
    """How many of the reviewer's earlier verdicts and notes it changes."""
    notices: list[Notice]


def read_sheet(
    path: str | Path, review: Review, standing: Standing, encoding: str | None = None
) -> FilledSheet:
    """The verdicts and notes in a sheet, not yet saved. It is refused if any row is wrong."""
    notices: list[Notice] = []
    every = list(_rows(path, notices, encoding))
    filled = [row for row in every if row.verdict or row.note]
    places = _places(standing, {row.key for row in every})
    problems = _parted_from_keys(filled, places, standing)
    if not filled:
        notices.append(
            Notice("nothing is typed in its columns 'verdict' and 'note'.", file=str(path))
        )
    given: dict[tuple[str, Deed], list[_Row]] = {}
    for row in filled:
        verdict = _TYPED.get(bare_name(row.verdict))
        if row.verdict and not verdict:
            choices = ", ".join(VERDICTS.values())
            problems.append(f"{row.place}: the verdict is not one of {choices}")
        elif row.key not in places:
            problems.append(f"{row.place}: {_UNKNOWN_KEY if row.key else 'the row has no key'}")
        else:
            if verdict:
                (first,) = given.setdefault((row.key, "verdict"), [row._replace(verdict=verdict)])
                if first.verdict != verdict:
                    conflict = f"the same error has another verdict at {first.place}"
                    problems.append(f"{row.place}: {conflict}")
            if row.note:
                given.setdefault((row.key, "note"), []).append(row)
    if problems:
        if len(problems) > _MOST_LISTED:
            problems[_MOST_LISTED:] = [f"and {len(problems) - _MOST_LISTED:,} more"]
        raise InputError(problems[0], [*problems[1:], "Nothing was imported."])

    entries, replaced = [], 0
    for (key, deed), rows in given.items():
        system, row_number, finding = places[key]
        mark = standing.mark(system, row_number).on(finding)
        if deed == "verdict":
            value, old = rows[0].verdict, mark.verdicts.get(review.reviewer)
            replaced += old not in (None, value)
        else:
            # A sheet that is not blind comes with the notes that the review already has.
            notes = dict.fromkeys(row.note for row in rows if row.note != mark.note)
            value, old = " | ".join(notes), mark.notes.get(review.reviewer)
            replaced += bool(value and old and old not in value)
        if value and value != old:
            entries.append(review.judgement(deed, value, *places[key]))
    return FilledSheet(entries, len(given) - len(entries), replaced, notices)


def check_not_filled_in(path: Path, standing: Standing) -> None:
    """Refuses to write over a sheet that holds someone's work, which the review lacks."""
    try:
        rows = _rows(path, [], None) if path.is_file() else ()
        filled = [row for row in rows if row.key and (row.verdict or row.note)]
    except InputError:
        return  # It is no sheet.
    places = _places(standing, {row.key for row in filled}) if filled else {}

    def is_kept(row: _Row) -> bool:
        system, row_number, finding = places.get(row.key, (0, -1, 0))
        mark = standing.mark(system, row_number).on(finding)
        verdict = _TYPED.get(bare_name(row.verdict))
        is_known = verdict in mark.verdicts.values() or f'"{verdict}"' in row.exported
        return (is_known or not row.verdict) and row.note in mark.note

    if lost := [row for row in filled if not is_kept(row)]:
        raise InputError(
            f"{path}: import this sheet first, or name another file; the review lacks the verdict "
            f"or note in {counted(len(lost), 'row')} of it, the first at {lost[0].place}"
        )


def _parted_from_keys(filled: list[_Row], places: Places, standing: Standing) -> list[str]:
    """Sorting all columns but the key's would put every verdict on another error."""
    if not any(row.context for row in filled):
        return []
    around = {}
    for key, (system, row, finding) in places.items():
        at = standing.findings(system, row)[finding].error.at
        words = standing.ref(system, row).items[max(0, at - 1) : at + 2]
        around[key] = f" {' '.join(words)} ".replace("  ", "")
    shown = ((row, f" {' '.join(PlainWords(row.context).items)} ") for row in filled if row.context)
    strange = ((row, text) for row, text in shown if around.get(row.key, "") not in text)
    return [
        f"{row.place}: the key is another row's; sort whole rows, with the key's column"
        for row, text in islice(strange, _MOST_LISTED)
        if any(words and words in text for words in around.values())
    ]


def _rows(path: str | Path, notices: list[Notice], encoding: str | None) -> Iterator[_Row]:
    columns: set[str] = set()
    for source, line, cells in table_rows(path, _COLUMNS, notices, encoding):
        columns.update(cells)
        key, verdict, note, notes, exported, context, said = (
            unguarded(field_text(cells.get(name))) for name in (*_COLUMNS, *_OTHER_COLUMNS)
        )
        key, context = key.lower().partition(KEY_SUFFIX)[0], _MARKS.sub("", context or said)
        yield _Row(f"{source}:{line}", key, verdict, note or notes, exported, context)
    if missing := [name for name in _COLUMNS[:2] if columns and name not in columns]:
        raise InputError(f"{path}: has no column '{missing[0]}'; export --findings writes a sheet")


def _places(standing: Standing, keys: set[str]) -> Places:
    starts = {key[:size] for key in keys for size in range(len(key))}
    return {
        standing.key(system, row, finding): (system, row, finding)
        for system, scores in enumerate(standing.evaluation.scores)
        for row in np.unique(scores.findings.rows).tolist()
        if standing.row_key(row) in starts
        for finding in range(len(standing.findings(system, row)))
    }
