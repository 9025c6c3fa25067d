"""Each path to a table, settling the formats that only the other inputs can tell."""

import os
from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack

from medwer_engine.corpus.segment import Segment
from medwer_engine.errors import InputError
from medwer_engine.readers.column_names import fold
from medwer_engine.readers.columns import InputRole
from medwer_engine.readers.formats import FORMATS, read_records
from medwer_engine.readers.quoting import as_typed
from medwer_engine.readers.records import Records
from medwer_engine.readers.sniff import check_speech, choose_format
from medwer_engine.readers.source import InputFile, ReadOptions, open_source
from medwer_engine.readers.table import FOLDER, InputTable, collect, read_milliseconds, shape_of
from medwer_engine.support.notices import Notice
from medwer_engine.support.textfile import shown_path


def load_tables(
    paths: Sequence[str],
    options: ReadOptions,
    notices: list[Notice],
    alone: bool = False,
    in_memory: Mapping[int, Iterable[Records]] | None = None,
) -> list[InputTable]:
    """A table for each path, the references first. `alone` reads each by itself, as one side.

    `in_memory` has the rows of the inputs that are no files, by place. Their paths are only names.
    """
    if alone and len(paths) > 1:
        return [load_tables([path], options, notices, alone)[0] for path in paths]
    loader = _Loader(paths, options, notices, alone)
    undecided = {}
    with ExitStack() as stack:
        for index, path in enumerate(paths):
            if in_memory and index in in_memory:
                loader.add_rows(index, in_memory[index])
                continue
            format_name = (
                options.ref_format if loader.holds_references(index) else options.hyp_format
            )
            if len(paths) == 1:
                format_name = format_name or options.hyp_format
            if format_name not in (None, *FORMATS):
                raise InputError(f"unknown format {format_name!r}; use one of {', '.join(FORMATS)}")
            if path != "-" and os.path.isdir(path):  # noqa: PTH112 (Path takes "" for ".")
                loader.add_folder(index, format_name)
                continue
            source = stack.enter_context(open_source(path, options, notices))
            if format_name := choose_format(source, format_name):
                loader.add_file(index, source, format_name)
            else:
                source.preview()
                undecided[index] = source
        if undecided:
            loader.add_text_files(undecided)
    tables = [loader.tables[index] for index in range(len(paths))]
    wanted = options.id_column
    if wanted and all(table.columns.id != fold(wanted) for table in tables):
        raise InputError(f"{tables[0].name}: no column {as_typed(wanted)} for --id-column")
    return tables


class _Loader:
    def __init__(
        self, paths: Sequence[str], options: ReadOptions, notices: list[Notice], alone: bool
    ) -> None:
        self.paths = paths
        self.alone = alone
        self.options = options
        self.notices = notices
        self.tables: dict[int, InputTable] = {}

    def holds_references(self, index: int) -> bool:
        return index == 0 and self.options.has_references

    def add_folder(self, index: int, format_name: str | None) -> None:
        from medwer_engine.readers.folder import Folder

        folder = Folder(self.paths[index], format_name)
        role: InputRole | None = "ref" if self.holds_references(index) else "hyp"
        role = None if self.alone else role
        batches = folder.read(role, self.options, self.notices)
        self._add(index, folder.format, batches)
        self.tables[index].files = folder.files_read
        if folder.has_tables:
            self.tables[index].format = FOLDER

    def add_rows(self, index: int, batches: Iterable[Records]) -> None:
        self._add(index, "jsonl", batches)
        self.tables[index].files = []

    def add_file(self, index: int, source: InputFile, format_name: str) -> None:
        check_speech(source, format_name)
        self._add(index, format_name, read_records(source, format_name))

    def add_text_files(self, sources: dict[int, InputFile]) -> None:
        from medwer_engine.readers.line_ids import (
            are_transcripts,
            first_words,
            is_kaldi,
            starts_with,
        )

        beside_recording = any(
            table.is_one_recording or (len(table) == 1 and "segments" in table.fields[0])
            for table in self.tables.values()
        )
        recordings = [table.recordings() for table in self.tables.values() if table.is_segmented]
        known_ids = [table.ids for table in self.tables.values() if table.ids] + recordings
        is_whole = bool(recordings) and all(len(names) == 1 for names in recordings)
        is_whole = is_whole or (not self.tables and are_transcripts(list(sources.values())))
        words = {index: first_words(source) for index, source in sources.items()}
        for index, source in sources.items():
            others = [list(words[other].values()) for other in words if other != index]
            if beside_recording or (is_whole and not starts_with(words[index], recordings)):
                self.add_file(index, source, "txt")
            elif (self.alone or len(self.paths) > 1) and is_kaldi(
                source, words[index], known_ids, others
            ):
                self.add_file(index, source, "kaldi")
            elif self.alone and _has_turns(source):
                self.add_file(index, source, "txt")
            else:
                self.add_file(index, source, "lines")

    def _add(self, index: int, format_name: str, batches: Iterable[Records]) -> None:
        path = self.paths[index]
        role: InputRole = "hyp"
        if self.holds_references(index):
            role = "pairs" if len(self.paths) == 1 else "ref"
        has_columns = shape_of(format_name) == "columns"
        if self.alone:
            from medwer_engine.readers.recording_file import own_role

            batches = [records for records in batches if records.rows]
            role = own_role(batches[0], self.options) if batches and has_columns else "ref"
        if role == "pairs" and not has_columns:
            raise InputError(
                f"{shown_path(path)}: one input must hold both sides, in columns such as ref and "
                "hyp; otherwise give the references and then the hypotheses"
            )
        options = self.options
        if not has_columns:
            options = ReadOptions(keep_markup=options.keep_markup)
        ref = self.tables.get(0)
        table = self.tables[index] = collect(
            path, format_name, batches, role, options, ref, self.notices
        )
        texts = next(iter(table.texts.values()))
        if table.has_columns and not table.ids and read_milliseconds(table.fields, texts):
            table.note("'start' and 'end' are read as milliseconds.")


def _has_turns(source: InputFile) -> bool:
    from medwer_engine.readers.formats.structure import spoken_turns

    return len(spoken_turns([Segment("\n".join(line for _, line in source.head))])) > 1
