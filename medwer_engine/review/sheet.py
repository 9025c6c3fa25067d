"""Takes in a sheet of findings or places that someone has filled in."""

import re
from collections import Counter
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
from medwer_engine.review.corrections import as_judgements, is_made, overlap
from medwer_engine.review.log import VERDICTS, Deed, Judgement
from medwer_engine.review.review import Review
from medwer_engine.review.sheet_corrections import (
    PARTED_FROM_KEY,
    Target,
    Typed,
    place_targets,
    read_corrections,
    typed_words,
)
from medwer_engine.review.state import Standing
from medwer_engine.support.notices import Notice
from medwer_engine.support.wording import counted, joined_by_and

KEY_SUFFIX = "-"
"""After an error's key, it sets off what makes the key unique among several systems."""

_Found = tuple[Standing, int, int, int]
"""A standing, and a system, row and finding in it."""

_MARKS = re.compile("[⟦⟧∅]")
_MARKED = re.compile("⟦(.*)⟧", re.DOTALL)
_OTHER_COLUMNS = ("notes", "verdicts", "ref_context", "said", "context")
_COLUMNS = ("key", "verdict", "note", "correction")
_TYPED = {bare_name(verdict): verdict for verdict in VERDICTS}
_TYPED |= dict.fromkeys(("refwrong", "wrongreference", "referenceiswrong"), "reference_wrong")
_TYPED |= dict.fromkeys(map(bare_name, ("can't tell", "can’t tell", "cannot tell")), "unsure")
_MOST_LISTED = 10
_UNKNOWN_KEY = "no {} has this key; give the files and lists that the sheet was exported with"


class _Row(NamedTuple):
    place: str
    key: str
    verdict: str
    note: str
    correction: str
    exported: str
    """The verdicts that the review had when a sheet that is not blind was written."""
    context: str

    @property
    def is_filled(self) -> bool:
        return bool(self.verdict or self.note or self.correction)

    @property
    def typed(self) -> Typed:
        shown = _MARKED.search(self.context)
        return Typed(self.place, self.key, self.correction, shown and shown[1].replace("∅", ""))


class FilledSheet(NamedTuple):
    """What importing a sheet would do."""

    entries: list[Judgement]
    """What is new in it."""
    unchanged: int
    replaced: int
    """How many earlier corrections it changes, and verdicts and notes of this reviewer."""
    notices: list[Notice]

    def sentence(self, reviewer: str) -> str:
        """What was imported."""
        counts = Counter(entry.deed for entry in self.entries if entry.value)
        is_of_places = counts["correction"] and not counts["verdict"] + counts["note"]
        deeds: list[Deed] = [] if is_of_places else ["verdict", "note"]
        deeds += ["correction"] if counts["correction"] else []
        taken = joined_by_and([counted(counts[deed], deed) for deed in deeds])
        asides = {"replaced an earlier one": self.replaced, "already there": self.unchanged}
        aside = "".join(f"; {count:,} {what}" for what, count in asides.items() if count)
        return f"Imported {taken} as {reviewer}{aside}."


def read_sheet(
    path: str | Path, review: Review, standing: Standing, encoding: str | None = None
) -> FilledSheet:
    """The verdicts, notes and corrections in a sheet, not yet saved. One wrong row refuses it."""
    notices: list[Notice] = []
    every = list(_rows(path, notices, encoding))
    filled = [row for row in every if row.is_filled]
    found, targets = _look_up(standing, {row.key for row in every})
    problems = _parted_from_keys(filled, found)
    if not filled:
        text = "nothing is typed in its columns 'verdict', 'note' and 'correction'."
        notices.append(Notice(text, file=str(path)))
    given: dict[tuple[str, Deed], list[_Row]] = {}
    for row in filled:
        verdict = _TYPED.get(bare_name(row.verdict))
        if row.verdict and not verdict:
            choices = ", ".join(VERDICTS.values())
            problems.append(f"{row.place}: the verdict is not one of {choices}")
        elif row.key not in targets:
            unknown = _UNKNOWN_KEY.format("place" if row.key.startswith("p") else "finding")
            problems.append(f"{row.place}: {unknown if row.key else 'the row has no key'}")
        elif row.key not in found and (row.verdict or row.note):
            problems.append(f"{row.place}: a place takes a correction, but no verdict or note")
        else:
            if verdict:
                (first,) = given.setdefault((row.key, "verdict"), [row._replace(verdict=verdict)])
                if first.verdict != verdict:
                    conflict = f"the same error has another verdict at {first.place}"
                    problems.append(f"{row.place}: {conflict}")
            if row.note:
                given.setdefault((row.key, "note"), []).append(row)
    typed = [row.typed for row in filled if row.correction and row.key in targets]
    corrections = read_corrections(typed, targets, problems)
    if problems:
        problems = list(dict.fromkeys(problems))
        if len(problems) > _MOST_LISTED:
            problems[_MOST_LISTED:] = [f"and {len(problems) - _MOST_LISTED:,} more"]
        raise InputError(problems[0], [*problems[1:], "Nothing was imported."])

    entries, replaced = [], 0
    for (key, deed), rows in given.items():
        own, system, row_number, finding = found[key][0]
        mark = own.mark(system, row_number).on(finding)
        if deed == "verdict":
            value, old = rows[0].verdict, mark.verdicts.get(review.reviewer)
            replaced += old not in (None, value)
        else:
            # A sheet that is not blind comes with the notes that the review already has.
            notes = dict.fromkeys(row.note for row in rows if row.note != mark.note)
            value, old = " | ".join(notes), mark.notes.get(review.reviewer)
            replaced += bool(value and old and old not in value)
        if value and value != old:
            with review.as_shown(own):
                entries.append(review.judgement(deed, value, system, row_number, finding))
    unchanged = len(given) - len(entries)
    for row_number, new in corrections:
        if is_made(standing, row_number, new):
            unchanged += 1
        else:
            entries += as_judgements(standing, row_number, new)
            earlier = (old.span for old in standing.corrections.get(row_number, ()))
            replaced += any(span == new.span or overlap(span, new.span) for span in earlier)
    return FilledSheet(entries, unchanged, replaced, notices)


def check_not_filled_in(path: Path, standing: Standing) -> None:
    """Refuses to write over a sheet that holds someone's work, which the review lacks."""
    try:
        rows = _rows(path, [], None) if path.is_file() else ()
        filled = [row for row in rows if row.key and row.is_filled]
    except InputError:
        return  # It is no sheet.
    found, targets = _look_up(standing, {row.key for row in filled}) if filled else ({}, {})

    def is_kept(row: _Row) -> bool:
        own, system, row_number, finding = found.get(row.key, [(standing, 0, -1, 0)])[0]
        mark = own.mark(system, row_number).on(finding)
        verdict = _TYPED.get(bare_name(row.verdict))
        is_known = verdict in mark.verdicts.values() or f'"{verdict}"' in row.exported
        is_corrected = not row.correction or any(
            is_made(standing, target.row, target.corrected_to(typed_words(row.correction)))
            for target in targets.get(row.key, ())
        )
        return (is_known or not row.verdict) and row.note in mark.note and is_corrected

    if lost := [row for row in filled if not is_kept(row)]:
        raise InputError(
            f"{path}: import this sheet first, or name another file; the review lacks what is "
            f"filled in in {counted(len(lost), 'row')} of it, the first at {lost[0].place}"
        )


def _parted_from_keys(filled: list[_Row], found: dict[str, list[_Found]]) -> list[str]:
    """Sorting all columns but the key's would put every verdict on another error."""
    if not any(row.context for row in filled):
        return []
    around = {}
    for key, [(standing, system, row, finding), *_] in found.items():
        at = standing.findings(system, row)[finding].error.at
        words = standing.ref(system, row).items[max(0, at - 1) : at + 2]
        around[key] = f" {' '.join(words)} ".replace("  ", "")
    shown = (
        (row, f" {' '.join(PlainWords(_MARKS.sub('', row.context)).items)} ")
        for row in filled
        if row.context
    )
    strange = ((row, text) for row, text in shown if around.get(row.key, "") not in text)
    return [
        f"{row.place}: {PARTED_FROM_KEY}"
        for row, text in islice(strange, _MOST_LISTED)
        if any(words and words in text for words in around.values())
    ]


def _rows(path: str | Path, notices: list[Notice], encoding: str | None) -> Iterator[_Row]:
    columns: set[str] = set()
    for source, line, cells in table_rows(path, _COLUMNS, notices, encoding):
        columns.update(cells)
        key, verdict, note, correction, notes, exported, *contexts = (
            unguarded(field_text(cells.get(name))) for name in (*_COLUMNS, *_OTHER_COLUMNS)
        )
        key, context = key.lower().partition(KEY_SUFFIX)[0], next(filter(None, contexts), "")
        yield _Row(f"{source}:{line}", key, verdict, note or notes, correction, exported, context)
    if columns and ("key" not in columns or columns.isdisjoint(("verdict", "correction"))):
        missing = "'verdict' or 'correction'" if "key" in columns else "'key'"
        raise InputError(f"{path}: has no column {missing}; export --findings writes a sheet")


def _look_up(
    standing: Standing, keys: set[str]
) -> tuple[dict[str, list[_Found]], dict[str, list[Target]]]:
    """By key, the findings and the words to correct. A sheet may be older than the corrections."""
    as_read = standing.as_read or standing
    found = _findings(standing, keys)
    if as_read is not standing and not keys <= found.keys():
        found = _findings(as_read, keys) | found
    targets = {key: list(map(_target, own)) for key, own in found.items()}
    return found, targets | place_targets(as_read)


def _findings(standing: Standing, keys: set[str]) -> dict[str, list[_Found]]:
    starts = {key[:size] for key in keys for size in range(len(key))}
    found: dict[str, list[_Found]] = {}
    for system, scores in enumerate(standing.evaluation.scores):
        for row in np.unique(scores.findings.rows).tolist():
            if standing.row_key(row) in starts:
                for finding in range(len(standing.findings(system, row))):
                    own = found.setdefault(standing.key(system, row, finding), [])
                    own.append((standing, system, row, finding))
    return found


def _target(found: _Found) -> Target:
    standing, system, row, rank = found
    finding = standing.findings(system, row)[rank]
    span = standing.ref(system, row).span(*finding.ref)
    return Target(standing, row, span, finding.error == finding.in_row)
