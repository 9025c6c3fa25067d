"""A folder with one file a recording, or with the parts of one Parquet data set."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from pathlib import Path

from medwer_engine.corpus.fields import AUDIO_SUFFIXES
from medwer_engine.corpus.segment import Recording
from medwer_engine.corpus.speakers import VOICE, role_of
from medwer_engine.errors import InputError
from medwer_engine.readers.columns import InputRole
from medwer_engine.readers.formats import FORMATS, read_records
from medwer_engine.readers.formats.structure import spoken_turns
from medwer_engine.readers.quoting import listed, quoted
from medwer_engine.readers.recording_file import RecordingFile, natural_order, read_recording
from medwer_engine.readers.records import InputRow, Records, UnknownLayoutError
from medwer_engine.readers.sniff import SAVED_DATASET, choose_format
from medwer_engine.readers.source import ReadOptions, open_source, split_name
from medwer_engine.readers.table import FOLDER, name_recording
from medwer_engine.support.notices import Notice
from medwer_engine.support.textfile import shown_path
from medwer_engine.support.wording import counted

_TABLES = (".csv", ".tsv", ".xlsx", ".xlsm", ".jsonl", ".ndjson")
_RECORDINGS = [
    extension
    for known in FORMATS.values()
    if known.shape in ("recording", "segments")
    for extension in known.extensions
]
_REFUSED_BY_NAME = (".rttm", ".eaf", ".cha", ".rtf", ".doc", ".pdf", ".xml", ".html")
_NEVER_SPEECH = ("readme", "license", "licence", "notice", "changelog", "requirements")
_ABOUT_A_RUN = re.compile(
    r"meta(?:data)?(?![a-z])|config|manifest|summary|result|metric|score|setting|param|index|args"
    r"|(?<![a-z])(?:info|stat(?:e|us|istic)?|log|run)s?(?![a-z])"
)
_SPEAKER_ENDING = re.compile(rf"(.+?)[_. -]({VOICE}|[^\W\d_]+)")


class Folder:
    """The files of a folder that hold transcripts, and their reading as one input."""

    def __init__(self, path: str, format_name: str | None) -> None:
        self.name = shown_path(path)
        self.files_read: list[str] = []
        self.has_tables = False
        self._given = format_name
        try:
            self._entries = sorted(Path(path).iterdir(), key=lambda file: natural_order(file.name))
            recordings = self._files(self._extensions())
            parts = self._files([".parquet"]) if format_name in (None, "parquet") else {}
        except OSError as error:
            raise InputError(f"{self.name}: {error.strerror}") from None
        others = sum(_extension(files[0]) not in _TABLES for files in recordings.values())
        self.format = "parquet" if parts and len(parts) >= others else FOLDER
        self._by_stem = parts if self.format == "parquet" else recordings

    def read(
        self, role: InputRole | None, options: ReadOptions, notices: list[Notice]
    ) -> Iterable[Records]:
        """The rows of all the files. Where they hold segments, `format` becomes one of segments."""
        if self.format == "parquet":
            return self._parts(options, notices)
        names = {file.name for file in self._entries}
        if "dataset_dict.json" in names or any(name.endswith(".arrow") for name in names):
            raise InputError(f"{self.name}: not a folder of transcripts: it is {SAVED_DATASET}")
        files = self._recordings(role, options, notices)
        if not files:
            for others in self._files(_REFUSED_BY_NAME).values():
                with open_source(str(others[0]), options, notices) as source:
                    choose_format(source)
            raise InputError(
                f"{self.name}: the folder holds no .txt, .srt, .vtt or .json file, "
                "nor any other kind of transcript"
            )
        self.files_read = [file.path for file in files.values()]
        notices += [notice for file in files.values() for notice in file.notices]
        self._note_others(notices)
        if kinds := {file.format for file in files.values() if not file.is_whole}:
            own = {kind for kind in kinds if FORMATS[kind].shape == "segments"}
            self.format = "stm" if "stm" in own else min(own, default="seglst")
            self.has_tables = not own
            return _as_segments(self.name, files, notices)
        for stem, file in files.items():
            file.batches[0].rows[0]["id"] = stem
        return [file.batches[0] for file in files.values()]

    def _parts(self, options: ReadOptions, notices: list[Notice]) -> Iterator[Records]:
        for file, *_ in self._by_stem.values():
            with open_source(str(file), options, notices) as source:
                yield from read_records(source, "parquet")
            self.files_read.append(str(file))
        self._note_others(notices)

    def _recordings(
        self, role: InputRole | None, options: ReadOptions, notices: list[Notice]
    ) -> dict[str, RecordingFile]:
        """By stem, the file to score. Files such as config.json and speakers.csv are none."""
        about_run = self._about_a_run()
        firsts = (paths[0] for stem, paths in self._by_stem.items() if stem not in about_run)
        has_others = any(_extension(path) not in _TABLES for path in firsts)
        chosen, refusals, differing = {}, [], []
        for stem, paths in self._by_stem.items():
            is_about_run = stem in about_run
            is_stray = _extension(paths[0]) in _TABLES and (is_about_run or has_others)
            files: list[RecordingFile] = []
            faults = []
            for path in paths:
                try:
                    files.append(read_recording(str(path), self._given, role, options))
                except InputError as error:
                    if not (
                        files or is_stray or is_about_run or isinstance(error, UnknownLayoutError)
                    ):
                        raise
                    faults.append(error)
            if not files:
                if not (is_about_run or is_stray):
                    raise faults[0]
                refusals += faults
            elif not is_stray or _is_one_recording(files[0]):
                chosen[stem], differs = _richest(files, options)
                if differs:
                    differing.append(shown_path(Path(chosen[stem].path).name))
        if refusals and not chosen:
            raise refusals[0]
        if differing:
            text = f"read {listed(differing)}: a richer file of the same name says otherwise."
            notices.append(Notice(text, file=self.name))
        return chosen

    def _about_a_run(self) -> set[str]:
        """The stems such as `config`, unless most of the recordings are named so."""
        words = {stem: set(_ABOUT_A_RUN.findall(stem.lower())) for stem in self._by_stem}
        counts = Counter(word for own in words.values() for word in own)
        rare = {word for word, count in counts.items() if 2 * count <= len(words)}
        return {stem for stem, own in words.items() if own & rare}

    def _note_others(self, notices: list[Notice]) -> None:
        read = set(self.files_read)
        # A recording beside its transcript is expected. One without a transcript is worth a word.
        read.update(
            str(file)
            for file in self._entries
            if file.suffix.lower() in AUDIO_SUFFIXES and file.stem in self._by_stem
        )
        if others := [shown_path(file.name) for file in self._entries if str(file) not in read]:
            notices.append(
                Notice(
                    f"passed over {counted(len(others), 'other file')}: {listed(others)}.",
                    file=self.name,
                )
            )

    def _extensions(self) -> Sequence[str]:
        if self._given is None:
            return [*_RECORDINGS, *_TABLES]
        if self._given in ("kaldi", "icefall"):
            raise InputError(
                f"{self.name}: a folder cannot be read as {self._given}; to name the format "
                "of one side only, use --ref-format or --hyp-format"
            )
        also = {"seglst": [".json"], "lines": [".txt"], "trn": [".txt"]}.get(self._given, [])
        return [*FORMATS[self._given].extensions, *also]

    def _files(self, extensions: Sequence[str]) -> dict[str, list[Path]]:
        """By stem, each recording's files in the order of `extensions`."""
        by_stem: dict[str, list[Path]] = {}
        for file in self._entries:
            # macOS stores names decomposed.
            stem, extension = split_name(unicodedata.normalize("NFC", shown_path(file.name)))
            is_other = stem.startswith((".", "~$")) or stem.lower() in _NEVER_SPEECH
            if extension in extensions and not is_other and file.is_file():
                by_stem.setdefault(stem, []).append(file)
        for files in by_stem.values():
            files.sort(key=lambda file: extensions.index(_extension(file)))
        return by_stem


def _extension(file: Path) -> str:
    return split_name(file.name)[1]


def _is_one_recording(file: RecordingFile) -> bool:
    """Whether it has speakers or times, and names no utterances or recordings of its own."""
    is_turns = file.format == "whisper-tsv" or any(_detail(file.turns()))
    return is_turns and not file.has_ids and not _names_recordings(file)


def _names_recordings(file: RecordingFile) -> bool:
    stem = split_name(file.path)[0]
    rows = (row for records in file.batches for row in records.rows)
    return any(row.get("recording") not in (None, stem) for row in rows)


def _richest(files: list[RecordingFile], options: ReadOptions) -> tuple[RecordingFile, bool]:
    """The file that says most of the first one's words, and whether a richer one has others."""
    if len(files) == 1:
        return files[0], False
    files = [files[0], *(file for file in files[1:] if not _names_recordings(file))]
    turns = [file.turns() if options.keep_markup else spoken_turns(file.turns()) for file in files]
    # A speaker may have been corrected, like a word.
    is_labelled = any(turn.speaker for turn in turns[0])
    words = [
        [(word, is_labelled and turn.speaker) for turn in own for word in turn.text.split()]
        for own in turns
    ]
    ranked = sorted(range(len(files)), key=lambda at: _detail(turns[at]), reverse=True)
    best = next(at for at in ranked if words[at] == words[0])
    return files[best], best != ranked[0]


def _detail(turns: Recording) -> tuple[bool, bool, bool]:
    """Whether they have speakers, times, and times for words."""
    return (
        len({turn.speaker for turn in turns} - {None}) > 1,
        any(turn.start is not None for turn in turns),
        any(turn.words for turn in turns),
    )


def _as_segments(
    folder: str, files: dict[str, RecordingFile], notices: list[Notice]
) -> Iterator[Records]:
    speakers = _one_a_speaker(files)
    if speakers:
        names = sorted({speaker for _, speaker in speakers.values()})
        notices.append(
            Notice(f"files that end in {listed(names)} are a recording's speakers.", file=folder)
        )
    joined: dict[str, list[Records]] = {}
    holders: dict[tuple[str, object, object], str] = {}
    wholes = {stem: file.batches[0].source for stem, file in files.items() if file.is_whole}
    for stem, file in files.items():
        name, speaker = speakers.get(stem, (stem, None))
        for records in file.batches or [Records(stem, [1], [{"text": ""}])]:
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


def _one_a_speaker(files: dict[str, RecordingFile]) -> dict[str, tuple[str, str]]:
    """By stem, the recording and the speaker of TextGrids such as `visit_doctor`."""
    named = {}
    for stem, file in files.items():
        tiers = {row.get("speaker") or "" for records in file.batches for row in records.rows}
        parts = _SPEAKER_ENDING.fullmatch(stem)
        if parts and file.format == "textgrid" and len(tiers) <= 1:
            named[stem] = (parts[1], parts[2], "".join(tiers))
    endings = {ending for _, ending, _ in named.values()}
    speakers = {
        stem: (name, ending)
        for stem, (name, ending, tier) in named.items()
        if role_of(ending, endings) or re.fullmatch(VOICE, ending) or ending.lower() == tier.lower()
    }
    counts = Counter(name for name, _ in speakers.values())
    return speakers if max(counts.values(), default=0) > 1 else {}
