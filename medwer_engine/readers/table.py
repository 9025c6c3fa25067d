"""One input as a table: its rows checked, and taken apart into ids, texts and fields."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import chain, repeat
from typing import Any

from medwer_engine.corpus.corpus import NO_FIELDS, Fields
from medwer_engine.corpus.fields import (
    ANNOTATION_FIELDS,
    AUDIO_FIELDS,
    USUAL_TIME_FIELDS,
    TurnFields,
    names_in,
    rows_by_recording,
)
from medwer_engine.corpus.segment import Segment, seconds
from medwer_engine.errors import InputError
from medwer_engine.readers.column_names import (
    ID_NAMES,
    fold,
    is_path_name,
)
from medwer_engine.readers.columns import ColumnChooser, Columns, InputRole, Sample
from medwer_engine.readers.formats import FORMATS
from medwer_engine.readers.formats.printed_lists import (
    are_n_best,
    joined_if_bare,
    may_hold_lists,
    printed_turns,
)
from medwer_engine.readers.formats.segment_lists import flatten_cut, row_transcript
from medwer_engine.readers.quoting import quoted, type_of
from medwer_engine.readers.records import (
    BATCH_ROWS,
    MAX_NESTING,
    MAX_UTTERANCE_CHARS,
    Records,
    Transcript,
)
from medwer_engine.readers.source import ReadOptions, split_name
from medwer_engine.support.damage import encoding_damage, may_be_damaged
from medwer_engine.support.notices import Bearing, Notice
from medwer_engine.support.textfile import shown_path

FOLDER = "folder"
"""The format of a table whose rows are files."""
_RESPELLED = (*ANNOTATION_FIELDS, *USUAL_TIME_FIELDS, *AUDIO_FIELDS, "system")


@dataclass(slots=True)
class InputTable:
    """All the rows of one input. The lists are parallel."""

    path: str
    name: str
    format: str
    chooser: ColumnChooser
    columns: Columns
    notices: list[Notice]
    """The list that all the inputs share."""
    files: list[str] = field(default_factory=list)
    """Those that were read for it."""
    ids: list[str] = field(default_factory=list)
    """Empty if the input has none."""
    texts: dict[str, list[str | None]] = field(default_factory=dict)
    transcripts: dict[str, dict[int, Transcript]] = field(default_factory=dict)
    """By column and row, where the segments of a text are known."""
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
        if self.format == "json" or (self.format == "jsonl" and self.transcripts.get("text")):
            return len(self) == 1 and not self.ids
        return shape_of(self.format) == "recording"

    @property
    def has_columns(self) -> bool:
        return shape_of(self.format) == "columns"

    @property
    def is_keyed_by_path(self) -> bool:
        return is_path_name(self.columns.id)

    @property
    def is_named_freely(self) -> bool:
        """Whether its recordings are named after files, to which each tool adds something."""
        return self.format == FOLDER or self.is_segmented

    def note(self, text: str, bearing: Bearing = Bearing.READING) -> None:
        """Tell the user something about this input."""
        self.notices.append(Notice(text, bearing, file=self.name))

    def field_names(self) -> list[str]:
        """The names of the first rows' fields."""
        return list(dict.fromkeys(chain.from_iterable(self.fields[:BATCH_ROWS])))

    def take_hypotheses(self) -> None:
        """Read a file of references as one that holds both sides."""
        hyps = self.chooser.choose("pairs").hyps
        self.columns = self.columns._replace(hyps=hyps)
        rows = [dict(fields) for fields in self.fields]
        for start, (source, lines) in zip(self._starts, self._places, strict=True):
            records = Records(source, lines, rows[start : start + len(lines)])
            _respell(records, set(hyps))
            self._add_texts(records, start, list(hyps))
            self.fields[start : start + len(lines)] = records.rows

    def recordings(self) -> list[str]:
        """The names of the recordings, if the rows are their segments."""
        rows = self.fields if self.is_segmented else ()
        return list(dict.fromkeys(fields["recording"] for fields in rows))

    def where(self, row: int) -> str:
        """A row's file and line, for a message."""
        batch = bisect_right(self._starts, row) - 1
        source, lines = self._places[batch]
        return f"{source}:{lines[row - self._starts[batch]]}"

    def add(self, records: Records, own: dict[int, Transcript], known_ids: list[str]) -> None:
        """Append a batch, with the transcripts of its `text`. `known_ids` are the references'."""
        start = len(self)
        self._starts.append(start)
        self.transcripts.setdefault("text", {}).update((start + row, own[row]) for row in own)
        self._places.append((records.source, records.lines))
        id_column, ref, hyps = self.columns
        text_columns = [ref, *hyps] if ref else list(hyps)
        names = _respell(records, {id_column or "", *text_columns, *_RESPELLED})
        for name in names.intersection(USUAL_TIME_FIELDS):
            _read_seconds(records, name)
        if id_column:
            ids = _take_ids(records, id_column)
            known = known_ids[start : start + len(ids)]
            self.ids += known if known == ids else ids  # Files in one order share their strings.
        if len(text_columns) == 1 and not names.isdisjoint(("segments", "words")):
            transcripts = self.transcripts.setdefault(text_columns[0], {})
            for at, row in enumerate(records.rows, start):
                if at not in transcripts and (found := row_transcript(row, text_columns[0])):
                    transcripts[at] = found
        self._add_texts(records, start, text_columns)
        if any(records.rows):
            _check_nesting(records)
            self.fields += [dict(row.items()) if row else NO_FIELDS for row in records.rows]
        else:
            self.fields += [NO_FIELDS] * len(records.rows)

    def _add_texts(self, records: Records, start: int, columns: list[str]) -> None:
        as_written = self.chooser.options.keep_markup
        for column in columns:
            transcripts = self.transcripts.setdefault(column, {})
            texts: list[Any] = list(map(dict.pop, records.rows, repeat(column), repeat(None)))
            if not _are_plain(texts):
                unread = {
                    row: text for row, text in enumerate(texts) if start + row not in transcripts
                }
                for row, transcript in _opened_lists(records, column, unread, as_written).items():
                    texts[row], transcripts[start + row] = transcript.text, transcript
                    self.lists_opened += 1
                _check_texts(records, column, texts, as_written)
                self.has_nulls |= None in texts
            self.texts.setdefault(column, []).extend(texts)


def shape_of(format_name: str) -> str | None:
    """A format's `Format.shape`, or None for `FOLDER`."""
    return None if format_name == FOLDER else FORMATS[format_name].shape


def collect(
    path: str,
    format_name: str,
    batches: Iterable[Records],
    role: InputRole,
    options: ReadOptions,
    ref: InputTable | None,
    notices: list[Notice],
) -> InputTable:
    """The table of one input's batches. `ref` is the references, if they have been read."""
    name = shown_path(path)
    table = None
    ignored: list[Fields] = []
    is_segmented = shape_of(format_name) == "segments"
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
        transcripts = _take_transcripts(records)
        if table is None:
            where = f"{records.source}:{records.lines[0]}"
            chooser = ColumnChooser(where, Sample(records.rows), options)
            columns = chooser.choose(role, ref.columns.id if ref else None)
            table = InputTable(path, name, format_name, chooser, columns, notices, [path])
            if role == "hyp":
                table.own_reference = chooser.own_reference(table.columns.hyps)
        table.add(records, transcripts, ref.ids if ref else [])
    if table is None:
        if role == "pairs" or (role == "ref" and format_name != "lines"):
            raise InputError(f"{name}: empty: it holds no utterances")
        # It may be a silent recording, which only the other side can tell.
        silence = [Records(name, [1], [{"text": ""}])]
        return collect(path, "lines", silence, role, ReadOptions(), ref, notices)
    if role == "ref" and table.ids and "#" in table.ids[0]:  # As in an export of segments.
        is_segmented |= table.ids == segment_ids(table.fields)
    table.is_segmented, table.is_unnamed, table.ignored = is_segmented, is_unnamed, ignored
    return table


def segment_ids(rows: list[Fields]) -> list[str]:
    """For each row, its recording's name and its number in it, as in `visit#3`."""
    ids = [""] * len(rows)
    for name, own in rows_by_recording(rows, "recording", TurnFields(names_in(rows))).items():
        for number, row in enumerate(own, 1):
            ids[row] = f"{name}#{number}"
    return ids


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


_MILLISECONDS_A_WORD = range(60, 2_000)
_LARGEST_EXACT_FLOAT = 2**53
_SECONDS = re.compile(r"\d{1,15}(?:[.,]\d+)?(?:[eE][+-]?\d\d?)?")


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


def read_milliseconds(rows: list[Fields], texts: list[str | None]) -> bool:
    """Turn `start` and `end` into seconds if nobody speaks so slowly, and say whether it did.

    Such a table is Whisper's TSV, saved again by a spreadsheet.
    """
    paces = []
    for row, text in zip(rows[:BATCH_ROWS], texts, strict=False):
        match row:
            case {"start": int(start) | float(start), "end": int(end) | float(end)} if text:
                paces.append((end - start) / max(len(text.split()), 1))
    if not paces or int(sorted(paces)[len(paces) // 2]) not in _MILLISECONDS_A_WORD:
        return False
    for index, row in enumerate(rows):
        rows[index] = {**row, **{n: seconds(row[n], 1000) for n in ("start", "end") if n in row}}
    return True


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
    """An id as text. pandas writes 1.0 for 1 as soon as a column has a gap."""
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def _take_transcripts(records: Records) -> dict[int, Transcript]:
    """By row, those that the format gave. Their plain text is left in their place."""
    found: dict[int, Transcript] = {}
    if Transcript not in set(map(type, map(dict.get, records.rows, repeat("text")))):
        return found
    for at, row in enumerate(records.rows):
        if type(transcript := row.get("text")) is Transcript:
            found[at], row["text"] = transcript, transcript.text
    return found


def _are_plain(texts: list[Any]) -> bool:
    """One call shows that all are strings, that none is too long, and that none needs a look."""
    try:
        joined = "\0" + "\0".join(texts)
    except TypeError:
        return False
    return len(joined) <= MAX_UTTERANCE_CHARS and not (
        may_be_damaged(joined) or may_hold_lists(joined)
    )


def _opened_lists(
    records: Records, column: str, cells: dict[int, object], as_written: bool
) -> dict[int, Transcript]:
    """By row, what the cells say that hold their text in a list."""
    lists = {
        row: turns
        for row, cell in cells.items()
        if not (as_written and isinstance(cell, str))
        if (turns := printed_turns(cell)) is not None
    }
    guesses = [[t.text for t in turns if t == Segment(t.text)] for turns in lists.values()]
    if lists and are_n_best(guesses):
        cause = f"keep only the best guess in {quoted(column)}; it holds n-best lists"
        raise _fault(records, next(iter(lists)), cause)
    return {
        row: Transcript(joined_if_bare(turns), had_markup=isinstance(cells[row], str))
        for row, turns in lists.items()
    }


def _check_texts(records: Records, column: str, texts: list[Any], as_written: bool) -> None:
    for row, text in enumerate(texts):
        if not isinstance(text, str | None):
            raise _fault(records, row, f"{quoted(column)} is {type_of(text)}, not a string")
        if text and not as_written and (damage := encoding_damage(text)):
            raise _fault(records, row, damage)
        if text and len(text) > MAX_UTTERANCE_CHARS:
            size = f"{len(text):,} characters, over the limit of {MAX_UTTERANCE_CHARS:,}"
            raise _fault(records, row, f"the utterance has {size}")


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
