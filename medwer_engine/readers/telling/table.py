"""Records of any format, checked and sorted into ids, texts and other fields."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import chain, repeat
from typing import Any

from medwer_engine.errors import InputError
from medwer_engine.readers.column_names import (
    ID_NAMES,
    TIME_FIELDS,
    WELL_KNOWN_FIELDS,
    fold,
    is_path_name,
)
from medwer_engine.readers.formats import KNOWN
from medwer_engine.readers.formats.lhotse import flatten_cut
from medwer_engine.readers.formats.printed_lists import (
    are_rivals,
    as_spoken,
    may_hold_lists,
    printed_turns,
)
from medwer_engine.readers.formats.vendors.segments import keep_turns
from medwer_engine.readers.options import ReadOptions
from medwer_engine.readers.records import (
    BATCH_ROWS,
    MAX_NESTING,
    MAX_UTTERANCE_CHARS,
    Records,
    Spoken,
)
from medwer_engine.readers.source import split_name
from medwer_engine.readers.telling.columns import ColumnChooser, Columns, Role
from medwer_engine.readers.telling.sample import Sample
from medwer_engine.readers.wording import quoted, type_of
from medwer_engine.support.textfile import shown_path
from medwer_engine.transcript.corpus import NO_FIELDS, Fields
from medwer_engine.transcript.recording import Turn

FOLDER = "folder"
"""The format of a table whose rows are files."""

_LARGEST_EXACT_FLOAT = 2**53
_SECONDS = re.compile(r"\d{1,15}(?:[.,]\d+)?(?:[eE][+-]?\d\d?)?")


@dataclass(slots=True)
class Table:
    """All the rows of one input. The lists are parallel."""

    path: str
    name: str
    format: str
    chooser: ColumnChooser
    columns: Columns
    ids: list[str] = field(default_factory=list)
    """Empty if the input has none."""
    texts: dict[str, list[str | None]] = field(default_factory=dict)
    fields: list[Fields] = field(default_factory=list)
    has_nulls: bool = False
    lists_opened: int = 0
    """How many texts came inside a list."""
    own_reference: str | None = None
    """In a file of hypotheses, the field that holds a copy of the references."""
    is_segmented: bool = False
    """Whether the rows are turns, without ids of their own, of the recordings that they name."""
    is_unnamed: bool = False
    """Whether they are of one recording, which only the file's name names."""
    ignored: list[Fields] = field(default_factory=list)
    """The stretches that an STM file leaves out of scoring."""
    _starts: list[int] = field(default_factory=list)
    _places: list[tuple[str, Sequence[int]]] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.fields)

    @property
    def is_one_recording(self) -> bool:
        if self.is_segmented:
            return self.is_unnamed
        if self.format == "json":
            return len(self) == 1 and not self.ids
        return self.format != FOLDER and KNOWN[self.format].shape == "recording"

    @property
    def has_columns(self) -> bool:
        return has_columns(self.format)

    @property
    def is_keyed_by_path(self) -> bool:
        return is_path_name(self.columns.id)

    @property
    def is_named_freely(self) -> bool:
        """Whether its recordings are named after files, to which each tool adds something."""
        return self.format == FOLDER or self.is_segmented

    def field_names(self) -> list[str]:
        """Those of the first rows."""
        return list(dict.fromkeys(chain.from_iterable(self.fields[:BATCH_ROWS])))

    def take_hypotheses(self) -> None:
        """Read a file of references as one that holds both sides."""
        hyps = self.chooser.choose("pairs").hyps
        self.columns = self.columns._replace(hyps=hyps)
        rows = [dict(fields) for fields in self.fields]
        for start, (source, lines) in zip(self._starts, self._places, strict=True):
            records = Records(source, lines, rows[start : start + len(lines)])
            _respell(records, set(hyps))
            self._add_texts(records, list(hyps))
            self.fields[start : start + len(lines)] = records.rows

    def recordings(self) -> list[str]:
        rows = self.fields if self.is_segmented else ()
        return list(dict.fromkeys(fields["recording"] for fields in rows))

    def where(self, row: int) -> str:
        batch = bisect_right(self._starts, row) - 1
        source, lines = self._places[batch]
        return f"{source}:{lines[row - self._starts[batch]]}"

    def add(self, records: Records) -> None:
        self._starts.append(len(self))
        self._places.append((records.source, records.lines))
        id_column, ref, hyps = self.columns
        text_columns = [ref, *hyps] if ref else list(hyps)
        names = _respell(records, {id_column or "", *text_columns, *WELL_KNOWN_FIELDS})
        for name in names.intersection(TIME_FIELDS):
            _read_seconds(records, name)
        if id_column:
            self.ids += _take_ids(records, id_column)
        if len(text_columns) == 1 and not names.isdisjoint(("segments", "words")):
            for row in records.rows:
                keep_turns(row, text_columns[0])
        self._add_texts(records, text_columns)
        if any(records.rows):
            _check_nesting(records)
            self.fields += [dict(row.items()) if row else NO_FIELDS for row in records.rows]
        else:
            self.fields += [NO_FIELDS] * len(records.rows)

    def _add_texts(self, records: Records, columns: list[str]) -> None:
        for column in columns:
            texts, has_nulls, lists = _take_texts(records, column, self.chooser.options.keep_markup)
            self.texts.setdefault(column, []).extend(texts)
            self.has_nulls |= has_nulls
            self.lists_opened += lists


def has_columns(format_name: str) -> bool:
    return format_name != FOLDER and KNOWN[format_name].shape == "columns"


def collect(
    path: str,
    format_name: str,
    batches: Iterable[Records],
    role: Role,
    options: ReadOptions,
    other_id: str | None,
) -> Table:
    name = shown_path(path)
    table = None
    ignored: list[Fields] = []
    is_segmented = format_name != FOLDER and KNOWN[format_name].shape == "segments"
    is_unnamed = False
    for records in batches:
        if is_segmented:
            records = _scored(records, ignored)
            is_unnamed |= name_recording(records, split_name(name)[0])
        if not records.rows:
            continue
        if "supervisions" in records.rows[0]:
            for row in records.rows:
                flatten_cut(row)
        if table is None:
            where = f"{records.source}:{records.lines[0]}"
            chooser = ColumnChooser(where, Sample(records.rows), options)
            table = Table(path, name, format_name, chooser, chooser.choose(role, other_id))
            if role == "hyp":
                table.own_reference = chooser.own_reference(table.columns.hyps)
        table.add(records)
    if table is None:
        raise InputError(f"{name}: empty: it holds no utterances")
    table.is_segmented, table.is_unnamed, table.ignored = is_segmented, is_unnamed, ignored
    return table


def name_recording(records: Records, name: str) -> bool:
    """Name the segments that name no recording, and say whether there were any."""
    unnamed = [row for row in records.rows if row["recording"] is None]
    for row in unnamed:
        row["recording"] = name
    return bool(unnamed)


def _scored(records: Records, ignored: list[Fields]) -> Records:
    ignored += (row for row in records.rows if "ignored" in row)
    kept = [index for index, row in enumerate(records.rows) if "ignored" not in row]
    return Records(
        records.source, [records.lines[i] for i in kept], [records.rows[i] for i in kept]
    )


def _fault(records: Records, row: int, cause: str) -> InputError:
    return InputError(f"{records.source}:{records.lines[row]}: {cause}")


def _respell(records: Records, known: set[str]) -> set[str]:
    """Give known columns their usual names and take stray spaces off the rest; return all."""
    written: set[str] = set().union(*records.rows)
    usual = {name: fold(name) if fold(name) in known else name.strip() for name in written}
    if any(name != usual[name] for name in written):
        for index, row in enumerate(records.rows):
            records.rows[index] = {usual[name]: value for name, value in row.items()}
            if len(records.rows[index]) < len(row):
                [(twice, _)] = Counter(usual[name] for name in row).most_common(1)
                raise _fault(records, index, f"duplicate column {quoted(twice)}")
    return set(usual.values())


def _read_seconds(records: Records, name: str) -> None:
    for row in records.rows:
        value = row.get(name)
        if isinstance(value, str) and _SECONDS.fullmatch(value := value.strip()):
            row[name] = int(value) if value.isdigit() else float(value.replace(",", "."))


def _take_ids(records: Records, column: str) -> list[str]:
    # A column that only stands in for an id remains a field as well.
    take = dict.pop if column in ID_NAMES else dict.get
    values: list[Any] = list(map(take, records.rows, repeat(column), repeat(None)))
    try:
        ids = list(map(str.strip, values))
    except TypeError:
        ids = [_id_text(records, row, value).strip() for row, value in enumerate(values)]
    if not all(ids):
        raise _fault(records, ids.index(""), f"the row has no id in {quoted(column)}")
    if is_path_name(column):
        offsets = (row.get("offset") for row in records.rows)
        ids = [
            f"{path}@{number_text(offset)}" if offset else path
            for path, offset in zip(ids, offsets, strict=True)
        ]
    return ids


def _id_text(records: Records, row: int, value: object) -> str:
    if isinstance(value, bool | list | dict):
        raise _fault(records, row, f"the id is {type_of(value)}, not a string or a number")
    if isinstance(value, float) and abs(value) >= _LARGEST_EXACT_FLOAT:
        raise _fault(records, row, "the id is a number too long to keep exactly; quote it")
    return "" if value is None else number_text(value)


def number_text(value: object) -> str:
    # pandas writes 1.0 for 1 as soon as a column has a gap.
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def _take_texts(
    records: Records, column: str, as_written: bool
) -> tuple[list[str | None], bool, int]:
    """The texts, whether any is null or absent, and how many were lists."""
    texts: list[Any] = list(map(dict.pop, records.rows, repeat(column), repeat(None)))
    with suppress(TypeError):  # One call shows that all are strings, and that none is too long.
        joined = "\0" + "\0".join(texts)
        if len(joined) <= MAX_UTTERANCE_CHARS and not may_hold_lists(joined):
            return texts, False, 0
    lists = {
        row: turns
        for row, text in enumerate(texts)
        if not (isinstance(text, Spoken) or (as_written and isinstance(text, str)))
        if (turns := printed_turns(text)) is not None
    }
    guesses = [[t.text for t in turns if t == Turn(t.text)] for turns in lists.values()]
    if lists and are_rivals(guesses):
        cause = f"keep only the best guess in {quoted(column)}; it holds n-best lists"
        raise _fault(records, next(iter(lists)), cause)
    for row, turns in lists.items():
        texts[row] = Spoken(as_spoken(turns), had_markup=isinstance(texts[row], str))
    for row, text in enumerate(texts):
        if not isinstance(text, str | None):
            raise _fault(records, row, f"{quoted(column)} is {type_of(text)}, not a string")
        if text and len(text) > MAX_UTTERANCE_CHARS:
            size = f"{len(text):,} characters, over the limit of {MAX_UTTERANCE_CHARS:,}"
            raise _fault(records, row, f"the utterance has {size}")
    return texts, None in texts, len(lists)


def _check_nesting(records: Records) -> None:
    if {list, dict}.isdisjoint(map(type, chain.from_iterable(map(dict.values, records.rows)))):
        return
    for index, row in enumerate(records.rows):
        level: list[Any] = [row]
        for _ in range(MAX_NESTING):
            level = [
                value
                for holder in level
                for value in (holder.values() if isinstance(holder, dict) else holder)
                if isinstance(value, list | dict)
            ]
            if not level:
                break
        else:
            raise _fault(records, index, f"nested deeper than the limit of {MAX_NESTING} levels")
