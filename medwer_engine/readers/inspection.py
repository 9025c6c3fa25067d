"""What a run reads in each input, also where the run is refused. It takes the run's own steps."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from medwer_engine.corpus.corpus import Corpus, System
from medwer_engine.corpus.segment import Recording, Segment, text_of
from medwer_engine.errors import InputError
from medwer_engine.readers.column_names import names_systems
from medwer_engine.readers.columns import Columns
from medwer_engine.readers.load import load_tables
from medwer_engine.readers.pairing.sides import InputSide, without_annotations
from medwer_engine.readers.quoting import quoted
from medwer_engine.readers.read import check_request, pair_tables
from medwer_engine.readers.source import ReadOptions
from medwer_engine.readers.table import InputTable
from medwer_engine.readers.taken_off import TakenOff
from medwer_engine.support.notices import Notice
from medwer_engine.support.textfile import shown_path


class Texts(NamedTuple):
    """The references, a system's hypotheses, or a column that was not paired."""

    role: str
    name: str
    """What tells it from others of its role, if anything, fit for a message."""
    turns: dict[str, Recording]
    """By the id of a row or the name of a recording, as they are scored."""
    recordings: int
    taken_off: TakenOff


@dataclass
class Reading:
    """How one input was read. Without a `table`, `fault` says why it was not."""

    name: str
    table: InputTable | None = None
    texts: list[Texts] = field(default_factory=list)
    fault: str = ""


class Inspection(NamedTuple):
    """Each input's reading, and the refusal that a run would end in."""

    readings: list[Reading]
    notices: list[Notice]
    is_paired: bool
    refusal: InputError | None
    has_references: bool


def inspect_inputs(paths: Sequence[str], options: ReadOptions) -> Inspection:
    """Read the inputs as a run does. One that holds a single side may be given alone."""
    check_request(paths, options)
    notices: list[Notice] = []
    readings = [Reading(shown_path(path)) for path in paths]
    refusal, is_lone = None, len(paths) == 1 and options.has_references
    try:
        tables = (_load_lone if is_lone else load_tables)(paths, options, notices)
        for reading, table in zip(readings, tables, strict=True):
            reading.table = table
        if not is_lone or (tables[0].columns.ref and tables[0].columns.hyps):
            return Inspection(
                *_paired(tables, options, notices), True, None, options.has_references
            )
    except InputError as error:
        refusal = InputError(error.lines[0], error.lines[1:])  # Without its pointer to `inspect`.
        if readings[0].table is None:
            if len(paths) == 1:
                raise
            _load_each(paths, readings, options, notices)
    for reading in readings:
        if reading.table is not None:
            try:
                reading.texts = list(_unpaired(reading.table, options))
            except InputError as error:
                reading.fault = error.lines[0]
                refusal = refusal or error
    return Inspection(
        readings, list(dict.fromkeys(notices)), False, refusal, options.has_references
    )


def _can_be_read_again(path: str) -> bool:
    place = Path(path)
    return path != "-" and (place.is_file() or place.is_dir() or not place.exists())


def _load_lone(
    paths: Sequence[str], options: ReadOptions, notices: list[Notice]
) -> list[InputTable]:
    """The only input: with both sides, if it holds them."""
    if paths[0] != "-" and Path(paths[0]).is_file():
        with suppress(InputError):
            return load_tables(paths, options, notices)
    [table] = load_tables(paths, options, notices, alone=True)
    if table.columns.ref and table.chooser.has_hypotheses(table.columns.ref):
        table.take_hypotheses()
    return [table]


def _load_each(
    paths: Sequence[str], readings: list[Reading], options: ReadOptions, notices: list[Notice]
) -> None:
    """Where one is refused, each of the others is read beside the references, or else alone."""
    first = readings[0]
    for path, reading in zip(paths[1:], readings[1:], strict=True):
        if _can_be_read_again(paths[0]) and _can_be_read_again(path):
            with suppress(InputError):
                first.table, reading.table = load_tables([paths[0], path], options, notices)
    for path, reading in zip(paths, readings, strict=True):
        if reading.table is not None:
            continue
        if not _can_be_read_again(path):
            reading.fault = "a pipe can be read only once; inspect it alone"
            continue
        if reading is first and options.has_references:
            own = replace(options, hyp_format=None, hyp_columns=())
        else:
            own = replace(options, ref_format=None, ref_column=None)
        try:
            [reading.table] = load_tables([path], own, notices, alone=True)
        except InputError as error:
            reading.fault = error.lines[0]


def _paired(
    loaded: list[InputTable], options: ReadOptions, notices: list[Notice]
) -> tuple[list[Reading], list[Notice]]:
    tables = _copies(loaded, notices)
    corpus, sides = pair_tables(tables, options, notices)
    written = corpus
    if corpus.markup_pairs and not options.keep_markup:
        written = _as_written(loaded, options)
    tables = tables[-len(loaded) :]  # Without a stand-in for the references.
    readings = [Reading(table.name, table) for table in tables]
    if options.has_references:
        role = "draft" if corpus.draft else "references"
        readings[0].texts.append(_references(role, "", corpus, written, tables[0]))
    for system, before, side in zip(corpus.systems, written.systems, sides, strict=True):
        turns = _heard(corpus, system)
        recordings = len(system.whole) or _recordings(corpus, side.table)
        taken_off = _taken_off(_heard(written, before), turns)
        reading = next(reading for reading in readings if reading.table is side.table)
        reading.texts.append(Texts("system", _name(side, sides), turns, recordings, taken_off))
    for table, reading in zip(tables, readings, strict=True):
        if table.columns.id:  # As they met, which may be by another column or without a suffix.
            table.ids = list(reading.texts[0].turns)
    return readings, corpus.notices


def _name(side: InputSide, sides: list[InputSide]) -> str:
    """A column that was only guessed to hold systems may hold speech."""
    table = side.table
    is_guessed = sum(other.table is table for other in sides) > len(table.columns.hyps)
    if is_guessed and not any(map(names_systems, table.chooser.spelled)):
        return f"that of {side.where(0)}"
    return quoted(side.system)


def _unpaired(table: InputTable, options: ReadOptions) -> Iterator[Texts]:
    """Each column of text, taken as references that have no system."""
    options = replace(options, missing="empty", has_references=True)
    for column in table.texts:
        own = replace(table, columns=Columns(table.columns.id, column, {}))
        own.fields = list(map(without_annotations, table.fields))
        if len(set(own.ids)) < len(own.ids):
            own.ids = []
        corpus, _ = pair_tables(_copies([own], []), options, [])
        name = table.chooser.listed([column]) if len(table.texts) > 1 else ""
        yield _references("text", name, corpus, _as_written([own], options), table)


def _copies(tables: list[InputTable], notices: list[Notice]) -> list[InputTable]:
    """Pairing changes its tables."""
    return [
        replace(
            table,
            notices=notices,
            ids=list(table.ids),
            texts={column: list(texts) for column, texts in table.texts.items()},
            transcripts={column: dict(known) for column, known in table.transcripts.items()},
            fields=list(table.fields),
            ignored=list(table.ignored),
        )
        for table in tables
    ]


def _as_written(tables: list[InputTable], options: ReadOptions) -> Corpus:
    return pair_tables(_copies(tables, []), replace(options, keep_markup=True), [])[0]


def _references(role: str, name: str, corpus: Corpus, written: Corpus, table: InputTable) -> Texts:
    turns = _said(corpus)
    return Texts(role, name, turns, _recordings(corpus, table), _taken_off(_said(written), turns))


def _recordings(corpus: Corpus, table: InputTable) -> int:
    is_one_a_row = table.is_one_recording or table.is_named_freely
    return len(corpus.recordings) or (len(corpus) if is_one_a_row else 0)


def _rows(corpus: Corpus) -> list[int]:
    """Each recording's in order of time, and then the others."""
    recorded = (row for rows in corpus.recordings.values() for row in rows)
    return list(dict.fromkeys([*recorded, *range(len(corpus))]))


def _said(corpus: Corpus) -> dict[str, Recording]:
    return {
        corpus.ids[row]: corpus.turns.get(row) or [Segment(corpus.refs[row])]
        for row in _rows(corpus)
    }


def _heard(corpus: Corpus, system: System) -> dict[str, Recording]:
    within = {row for name in system.whole for row in corpus.recordings[name]}
    return system.whole | {
        corpus.ids[row]: system.turns.get(row) or [Segment(system.hyps[row])]
        for row in _rows(corpus)
        if row not in within
    }


def _taken_off(written: dict[str, Recording], scored: dict[str, Recording]) -> TakenOff:
    taken_off = TakenOff()
    for key, turns in scored.items():
        if (text := text_of(written.get(key, turns))) != text_of(turns):
            taken_off.add(text, turns)
    return taken_off
