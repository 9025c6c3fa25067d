"""A folder with one file a recording, or with the parts of one Parquet data set."""

import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path

from medwer_engine.errors import InputError
from medwer_engine.readers.formats import KNOWN, read_records
from medwer_engine.readers.formats.whisper import NoTranscriptError
from medwer_engine.readers.options import ReadOptions
from medwer_engine.readers.records import Records
from medwer_engine.readers.source import open_source, split_name
from medwer_engine.readers.wording import listed
from medwer_engine.support.textfile import shown_path
from medwer_engine.support.wording import counted

_RECORDINGS = [name for name, known in KNOWN.items() if known.shape == "recording"]
_NEVER_SPEECH = ("readme", "license", "licence", "notice", "changelog", "requirements")
_DIGITS = re.compile(r"\d+")


class Folder:
    def __init__(self, path: str, format_name: str | None) -> None:
        self.name = shown_path(path)
        self.files_read: list[str] = []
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
        self.is_parquet = len(parts) >= len(recordings)
        self._by_stem = parts if self.is_parquet else recordings
        if not self._by_stem:
            raise InputError(f"{self.name}: the folder holds no .txt, .srt, .vtt or .json file")

    def read(self, options: ReadOptions, notices: list[str]) -> Iterator[Records]:
        for stem, files in self._by_stem.items():
            for file, format_name in files:
                try:
                    with open_source(str(file), options, notices) as source:
                        for records in read_records(source, format_name):
                            if not self.is_parquet:
                                records.rows[0]["id"] = stem
                            yield records
                except NoTranscriptError:
                    continue
                self.files_read.append(str(file))
                break
        read = set(self.files_read)
        if others := [shown_path(file.name) for file in self._entries if str(file) not in read]:
            notices.append(
                f"{self.name}: passed over {counted(len(others), 'other file')}: {listed(others)}."
            )

    def _files(self, format_names: list[str]) -> dict[str, list[tuple[Path, str]]]:
        """By stem, each recording's files with their formats, the preferred one first."""
        formats = {ext: name for name in format_names for ext in KNOWN[name].extensions}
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


def _natural_order(file: Path) -> tuple[str, str]:
    return _DIGITS.sub(lambda digits: digits[0].zfill(20), file.name), file.name
