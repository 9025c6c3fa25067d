"""Records of any format, checked and sorted into ids, texts and other fields."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import chain

from medwer_engine.corpus.corpus import NO_FIELDS, Fields
from medwer_engine.corpus.structure import TurnFields, names_in, rows_by_recording
from medwer_engine.errors import InputError
from medwer_engine.readers.column_names import (
    TIME_FIELDS,
    WELL_KNOWN_FIELDS,
    is_path_name,
)
from medwer_engine.readers.formats import KNOWN
from medwer_engine.readers.formats.lhotse import flatten_cut
from medwer_engine.readers.formats.vendors.segments import keep_turns
from medwer_engine.readers.options import ReadOptions
from medwer_engine.readers.records import (
    BATCH_ROWS,
    Records,
)
from medwer_engine.readers.sniff.columns import ColumnChooser, Columns, Role
from medwer_engine.readers.sniff.sample import Sample
from medwer_engine.readers.sniff.values import (
    check_nesting,
    read_seconds,
    respell,
    take_ids,
    take_texts,
)
from medwer_engine.readers.source import split_name
from medwer_engine.support.textfile import shown_path

FOLDER = "folder"
"""The format of a table whose rows are files."""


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
            respell(records, set(hyps))
            self._add_texts(records, list(hyps))
            self.fields[start : start + len(lines)] = records.rows

    def recordings(self) -> list[str]:
        rows = self.fields if self.is_segmented else ()
        return list(dict.fromkeys(fields["recording"] for fields in rows))

    def where(self, row: int) -> str:
        batch = bisect_right(self._starts, row) - 1
        source, lines = self._places[batch]
        return f"{source}:{lines[row - self._starts[batch]]}"

    def add(self, records: Records, known_ids: list[str]) -> None:
        self._starts.append(len(self))
        self._places.append((records.source, records.lines))
        id_column, ref, hyps = self.columns
        text_columns = [ref, *hyps] if ref else list(hyps)
        names = respell(records, {id_column or "", *text_columns, *WELL_KNOWN_FIELDS})
        for name in names.intersection(TIME_FIELDS):
            read_seconds(records, name)
        if id_column:
            ids = take_ids(records, id_column)
            known = known_ids[len(self) : len(self) + len(ids)]
            self.ids += known if known == ids else ids  # Files in one order share their strings.
        if len(text_columns) == 1 and not names.isdisjoint(("segments", "words")):
            for row in records.rows:
                keep_turns(row, text_columns[0])
        self._add_texts(records, text_columns)
        if any(records.rows):
            check_nesting(records)
            self.fields += [dict(row.items()) if row else NO_FIELDS for row in records.rows]
        else:
            self.fields += [NO_FIELDS] * len(records.rows)

    def _add_texts(self, records: Records, columns: list[str]) -> None:
        for column in columns:
            texts, has_nulls, lists = take_texts(records, column, self.chooser.options.keep_markup)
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
    ref: Table | None,
) -> Table:
    """`ref` is the references, if they have been read."""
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
            table = Table(
                path,
                name,
                format_name,
                chooser,
                chooser.choose(role, ref.columns.id if ref else None),
            )
            if role == "hyp":
                table.own_reference = chooser.own_reference(table.columns.hyps)
        table.add(records, ref.ids if ref else [])
    if table is None:
        raise InputError(f"{name}: empty: it holds no utterances")
    is_segmented = is_segmented or (role == "ref" and _has_segment_ids(table))
    table.is_segmented, table.is_unnamed, table.ignored = is_segmented, is_unnamed, ignored
    return table


def _has_segment_ids(table: Table) -> bool:
    """Whether the ids are those that segments get, as in an export of such references."""
    if not table.ids or "#" not in table.ids[0]:
        return False
    names = names_in(table.fields)
    recordings = rows_by_recording(table.fields, "recording", TurnFields(names))
    numbered = {
        row: f"{name}#{number}"
        for name, rows in recordings.items()
        for number, row in enumerate(rows, 1)
    }
    return numbered == dict(enumerate(table.ids))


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
