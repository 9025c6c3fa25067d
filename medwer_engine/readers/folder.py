"""A folder with one file a recording, or with the parts of one Parquet data set."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from medwer_engine.corpus.speakers import VOICE, role_of
from medwer_engine.errors import InputError
from medwer_engine.readers.formats import FORMATS, read_records
from medwer_engine.readers.quoting import listed, quoted
from medwer_engine.readers.records import InputRow, Records, UnknownLayoutError
from medwer_engine.readers.sniff import format_by_content, is_whisper_tsv, refuse_wordless
from medwer_engine.readers.source import ReadOptions, open_source, split_name
from medwer_engine.readers.table import FOLDER, name_recording
from medwer_engine.support.notices import Notice
from medwer_engine.support.textfile import shown_path
from medwer_engine.support.wording import counted

_RECORDINGS = [name for name, known in FORMATS.items() if known.shape in ("recording", "segments")]
_NEVER_SPEECH = ("readme", "license", "licence", "notice", "changelog", "requirements")
_ABOUT_A_RUN = re.compile(
    r"meta|config|manifest|summary|info|result|metric|score|setting|param|stat|index|args|log|run"
)
_DIGITS = re.compile(r"\d+")
_SPEAKER_ENDING = re.compile(rf"(.+?)[_. -]({VOICE}|[^\W\d_]+)")


class _File(NamedTuple):
    stem: str
    format: str
    batches: list[Records]


class Folder:
    """The files of a folder that hold transcripts, and their reading as one input."""

    def __init__(self, path: str, format_name: str | None) -> None:
        self.name = shown_path(path)
        self.files_read: list[str] = []
        self._given = format_name
        if format_name not in (None, "parquet", *_RECORDINGS):
            raise InputError(
                f"{self.name}: a folder cannot be read as {format_name}; to name the format "
                "of one side only, use --ref-format or --hyp-format"
            )
        try:
            self._entries = sorted(Path(path).iterdir(), key=_natural_order)
            recordings = self._files([format_name] if format_name else _RECORDINGS)
            parts = self._files(["parquet"]) if format_name in (None, "parquet") else {}
        except OSError as error:
            raise InputError(f"{self.name}: {error.strerror}") from None
        self.format = "parquet" if len(parts) >= len(recordings) else FOLDER
        self._by_stem = parts if self.format == "parquet" else recordings

    def read(self, options: ReadOptions, notices: list[Notice]) -> Iterable[Records]:
        """The rows of all the files. Where they hold segments, `format` becomes theirs."""
        if not self._by_stem:
            for file in self._entries:
                if file.suffix.lower() == ".rttm":
                    with open_source(str(file), options, notices) as source:
                        refuse_wordless(source)
            raise InputError(
                f"{self.name}: the folder holds no .txt, .srt, .vtt or .json file, "
                "nor any other kind of transcript"
            )
        if self.format == "parquet":
            return self._parts(options, notices)
        files = list(self._recordings(options, notices))
        self._note_others(notices)
        kinds = {file.format for file in files if FORMATS[file.format].shape == "segments"}
        if kinds:
            self.format = "stm" if "stm" in kinds else min(kinds)
            return _as_segments(self.name, files, notices)
        for stem, _, [records] in files:
            records.rows[0]["id"] = stem
        return [file.batches[0] for file in files]

    def _parts(self, options: ReadOptions, notices: list[Notice]) -> Iterator[Records]:
        for (file, _), *_ in self._by_stem.values():
            with open_source(str(file), options, notices) as source:
                yield from read_records(source, "parquet")
            self.files_read.append(str(file))
        self._note_others(notices)

    def _recordings(self, options: ReadOptions, notices: list[Notice]) -> Iterator[_File]:
        unknown: dict[str, InputError] = {}
        for stem, files in self._by_stem.items():
            for file, format_name in files:
                with open_source(str(file), options, notices) as source:
                    refuse_wordless(source)
                    head = [line for _, line in source.head]
                    if format_name == "whisper-tsv" and not is_whisper_tsv(head):
                        continue
                    if not self._given and format_name in ("txt", "whisper"):
                        format_name = format_by_content(source) or format_name
                    try:
                        batches = list(read_records(source, format_name))
                    except UnknownLayoutError as error:
                        unknown[stem] = error
                        continue
                unknown.pop(stem, None)
                self.files_read.append(str(file))
                yield _File(stem, format_name, batches)
                break
        # A file such as config.json is no recording, unless the recordings are named like it.
        read = " ".join(Path(file).name for file in self.files_read).lower()
        for stem, refusal in unknown.items():
            if not read or all(word in read for word in _ABOUT_A_RUN.findall(stem.lower())):
                raise refusal

    def _note_others(self, notices: list[Notice]) -> None:
        read = set(self.files_read)
        if others := [shown_path(file.name) for file in self._entries if str(file) not in read]:
            notices.append(
                Notice(
                    f"passed over {counted(len(others), 'other file')}: {listed(others)}.",
                    file=self.name,
                )
            )

    def _files(self, format_names: list[str]) -> dict[str, list[tuple[Path, str]]]:
        """By stem, each recording's files with their formats, the preferred one first."""
        formats = {ext: name for name in format_names for ext in FORMATS[name].extensions}
        if format_names == ["seglst"]:
            formats[".json"] = "seglst"
        by_stem: dict[str, list[tuple[Path, str]]] = {}
        for file in self._entries:
            # macOS stores names decomposed.
            stem, extension = split_name(unicodedata.normalize("NFC", shown_path(file.name)))
            is_other = stem.startswith((".", "~$")) or stem.lower() in _NEVER_SPEECH
            if extension in formats and not is_other and file.is_file():
                by_stem.setdefault(stem, []).append((file, formats[extension]))
        for files in by_stem.values():
            files.sort(key=lambda entry: format_names.index(entry[1]))
        return by_stem


def _as_segments(folder: str, files: list[_File], notices: list[Notice]) -> Iterator[Records]:
    speakers = _one_a_speaker(files)
    if speakers:
        names = sorted({speaker for _, speaker in speakers.values()})
        notices.append(
            Notice(f"files that end in {listed(names)} are a recording's speakers.", file=folder)
        )
    joined: dict[str, list[Records]] = {}
    holders: dict[tuple[str, object, object], str] = {}
    wholes = {f.stem: f.batches[0].source for f in files if FORMATS[f.format].shape == "recording"}
    for file in files:
        name, speaker = speakers.get(file.stem, (file.stem, None))
        for records in file.batches or [Records(file.stem, [1], [{"text": ""}])]:
            for line, row in zip(records.lines, records.rows, strict=True):
                row.setdefault("recording", None)
                if speaker:
                    row["speaker"] = speaker
                elif row["recording"]:
                    _check_held_once(holders, wholes, row, records.source)
                joined.setdefault(name, []).append(Records(records.source, [line], [row]))
            name_recording(records, name)
    for name in {name for name, _ in speakers.values()}:
        joined[name].sort(key=lambda records: records.rows[0].get("start", 0))
    for rows in joined.values():
        for source, run in groupby(rows, lambda records: records.source):
            own = list(run)
            yield Records(source, [part.lines[0] for part in own], [part.rows[0] for part in own])


def _check_held_once(
    holders: dict[tuple[str, object, object], str], wholes: dict[str, str], row: InputRow, file: str
) -> None:
    """Two systems' files in one folder would be read as one that says everything twice."""
    first = holders.setdefault((row["recording"], row.get("channel"), row.get("speaker")), file)
    if (first := wholes.get(row["recording"], first)) != file:
        raise InputError(
            f"{file}: give each system a folder or file of its own, or name one --format; "
            f"{quoted(row['recording'])} is in {first} too"
        )


def _one_a_speaker(files: list[_File]) -> dict[str, tuple[str, str]]:
    """By stem, the recording and the speaker of TextGrids such as `visit_doctor`."""
    named = {}
    for file in files:
        tiers = {row.get("speaker") or "" for records in file.batches for row in records.rows}
        parts = _SPEAKER_ENDING.fullmatch(file.stem)
        if parts and file.format == "textgrid" and len(tiers) <= 1:
            named[file.stem] = (parts[1], parts[2], "".join(tiers))
    endings = {ending for _, ending, _ in named.values()}
    speakers = {
        stem: (name, ending)
        for stem, (name, ending, tier) in named.items()
        if role_of(ending, endings) or re.fullmatch(VOICE, ending) or ending.lower() == tier.lower()
    }
    counts = Counter(name for name, _ in speakers.values())
    return speakers if max(counts.values(), default=0) > 1 else {}


def _natural_order(file: Path) -> tuple[str, str]:
    return _DIGITS.sub(lambda digits: digits[0].zfill(20), file.name), file.name
