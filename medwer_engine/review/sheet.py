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
from medwer_engine.review.judgement import VERDICTS, Deed
from medwer_engine.review.review import Entry, Review
from medwer_engine.review.standing import Standing
from medwer_engine.review.words import Words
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


class _Row(NamedTuple):
    place: str
    key: str
    verdict: str
    note: str
    exported: str
    """The verdicts that the review had when a sheet that is not blind was written."""
    context: str


class Sheet(NamedTuple):
    entries: list[Entry]
    """What is new in it."""
    unchanged: int
    replaced: int
    """How many of the reviewer's earlier verdicts and notes it changes."""
    notices: list[Notice]


def read_sheet(
    path: str | Path, review: Review, standing: Standing, encoding: str | None = None
) -> Sheet:
    """Refuses the whole sheet if any row is wrong."""
    notices: list[Notice] = []
    every = list(_rows(path, notices, encoding))
    filled = [one for one in every if one.verdict or one.note]
    places = _places(standing, {one.key for one in every})
    problems = _parted_from_keys(filled, places, standing)
    if not filled:
        notices.append(
            Notice("nothing is typed in its columns 'verdict' and 'note'.", file=str(path))
        )
    given: dict[tuple[str, Deed], list[_Row]] = {}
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
            replaced += bool(value and old and old not in value)
        if value and value != old:
            entries.append(Entry(deed, value, *places[key]))
    return Sheet(entries, len(given) - len(entries), replaced, notices)


def check_not_filled_in(path: Path, standing: Standing) -> None:
    """Refuses to write over a sheet that holds someone's work, which the review lacks."""
    try:
        rows = _rows(path, [], None) if path.is_file() else ()
        filled = [one for one in rows if one.key and (one.verdict or one.note)]
    except InputError:
        return  # It is no sheet.
    places = _places(standing, {one.key for one in filled}) if filled else {}

    def is_kept(one: _Row) -> bool:
        system, row, finding = places.get(one.key, (0, -1, 0))
        mark, verdict = standing.mark(system, row).on(finding), _TYPED.get(bare_name(one.verdict))
        is_known = verdict in mark.verdicts.values() or f'"{verdict}"' in one.exported
        return (is_known or not one.verdict) and one.note in mark.note

    if lost := [one for one in filled if not is_kept(one)]:
        raise InputError(
            f"{path}: import this sheet first, or name another file; the review lacks the verdict "
            f"or note in {counted(len(lost), 'row')} of it, the first at {lost[0].place}"
        )


def _parted_from_keys(filled: list[_Row], places: Places, standing: Standing) -> list[str]:
    """Sorting all columns but the key's would put every verdict on another error."""
    if not any(one.context for one in filled):
        return []
    around = {}
    for key, (system, row, finding) in places.items():
        at = standing.findings.at(system, row)[finding].error.at
        words = standing.findings.words(system, row)[0].items[max(0, at - 1) : at + 2]
        around[key] = f" {' '.join(words)} ".replace("  ", "")
    shown = ((one, f" {' '.join(Words(one.context).items)} ") for one in filled if one.context)
    strange = ((one, text) for one, text in shown if around.get(one.key, "") not in text)
    return [
        f"{one.place}: the key is another row's; sort whole rows, with the key's column"
        for one, text in islice(strange, _MOST_LISTED)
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
        for finding in range(len(standing.findings.at(system, row)))
    }


def _unknown(key: str) -> str:
    if not key:
        return "the row has no key"
    return "no finding has this key; give the files and lists that the sheet was exported with"
