"""A file's format, from its name and its first lines."""

import re

from medwer_engine.errors import InputError
from medwer_engine.readers.formats import FORMATS
from medwer_engine.readers.formats.nist import COMMENT, split_id
from medwer_engine.readers.source import InputFile
from medwer_engine.support.textfile import ZIP_MAGIC

_PARQUET_MAGIC = b"PAR1\x15"
SAVED_DATASET = "a saved Hugging Face data set; load it, and write it out with to_parquet()"
_UNREAD_KINDS = {
    b"\xd0\xcf\x11\xe0": "an old or encrypted Excel or Word file; save it as .xlsx, CSV or text",
    b"\xfd7zXZ": "compressed with xz; pass it as <(xzcat FILE)",
    b"\x28\xb5\x2f\xfd": "compressed with zstd; pass it as <(zstdcat FILE)",
    b"BZh91AY": "compressed with bzip2; pass it as <(bzcat FILE)",
    b"%PDF-": "a PDF; save it as text",
    b"{\\rtf": "rich text; save it as .docx or plain text",
    b"\xff\xff\xff\xff": SAVED_DATASET,
    b"ARROW1\0": SAVED_DATASET,
}
_UNREAD_TEXTS = {
    r"(?s)(?:<\?xml.*)?<ANNOTATION_DOCUMENT": "ELAN's; export its tiers of speech as a TextGrid",
    r"(?i)<(?:\?xml|!doctype|html|head|body|tt\s)": "XML or HTML; save its words as plain text",
    r"@(?:UTF8|Begin)\b": "CHAT; save the speakers' words, without tiers or codes, as plain text",
}
_START_CHARS = 1_000
# Not every bracket: a line may start with [noise] or with trn's { a / b }.
_JSON_START = re.compile(r'\s*+(?:\{\s*+(?:"|$)|\[\s*+(?:[{"]|\]?\s*+$|\[\s*+\[))')
_JSON_STRING = re.compile(r'"(?:[^"\\]++|\\.)*+"?')
_SUBTITLE_TIMES = re.compile(r"\s*+\d++:\d\d[\d:.,]*+\s*+-->")
_SPEECH_AFTER_TIMES = re.compile(r"-->\s*+[\d:.,]++\]?\s++[^\s:]++(?:\s|$)")
# Only with a channel and decimal times: "u1 2 3 4 times" is Kaldi text.
_NIST_START = r"\S++\s++(?:[A-Ba-b]|\d)\s++"
_ROWS = {
    "ctm": re.compile(_NIST_START + r"(?:\d+\.\d+\s+\d+\.\d+|\*\s+\*)\s+\S+(?:\s+[-\d.e]+)?\s*$"),
    "stm": re.compile(_NIST_START + r"\S++\s++\d+\.\d+\s+\d+\.\d+(?:\s|$)"),
}
_RTTM = re.compile(r"(?:SPEAKER|SPKR-INFO) \S+ \S+ .*<NA>")
_SEGLST_WORDS = re.compile(r'"words"\s*:\s*"')
_SEGLST_KEY = re.compile(r'"(?:session_id|speaker|start_time)"\s*:')
_MILLISECONDS = re.compile(r"(\d{1,12})\t(\d{1,12})(?:\t|$)")
_SHORTEST_MS = 200
_LONGEST_COLUMN_NAME_WORDS = 3


def choose_format(source: InputFile, given: str | None = None) -> str | None:
    """The format that was given, or else the file's own. Raises for a kind that is never read.

    None is lines of text, which only other inputs can tell from Kaldi's.
    """
    if source.magic.startswith(_PARQUET_MAGIC):
        return given or "parquet"
    if source.magic.startswith(ZIP_MAGIC):
        return "docx" if _is_word(source) else given or "xlsx"
    for magic, kind in _UNREAD_KINDS.items():
        if source.magic.startswith(magic):
            raise InputError(f"{source.name}: not a text file: it is {kind}")
    if given in ("parquet", "xlsx", "docx") or (source.extension == ".parquet" and not given):
        return given or "parquet"
    start = "\n".join(line[:_START_CHARS] for _, line in source.head[:3]).lstrip()
    if source.extension == ".rttm" or _RTTM.match(start):
        raise InputError(
            f"{source.name}: give a transcript, such as STM or SegLST; "
            "an RTTM file says who spoke when, and holds no words"
        )
    for pattern, kind in _UNREAD_TEXTS.items():
        if re.match(pattern, start):
            raise InputError(f"{source.name}: not a plain transcript: it is {kind}")
    return given or _text_format(source)


def check_speech(source: InputFile, format_name: str) -> None:
    """Raise if a format that takes whole lines for speech would score structure."""
    if format_name not in ("txt", "lines", "kaldi", "trn"):
        return
    from medwer_engine.readers.formats.structure import refuse_structure

    lines = [line for _, line in source.head]
    own = format_by_content(source) or ("icefall" if _is_icefall(lines) else None)
    if own or (len(lines) > 2 and _has_header(source)):
        raise InputError(f"{source.name}: leave out its --format; it is {own or 'a table'}")
    refuse_structure(source.name, lines, has_ids=format_name == "kaldi")


def _is_word(source: InputFile) -> bool:
    import zipfile

    try:
        with zipfile.ZipFile(source.stream) as archive:
            return any(part.startswith("word/") for part in archive.namelist())
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        return source.extension == ".docx"
    finally:
        source.stream.seek(0)


def _text_format(source: InputFile) -> str | None:
    named = next((name for name in FORMATS if source.extension in FORMATS[name].extensions), None)
    if named == "xlsx":
        return "csv"  # Not a zip archive, so it is only named as a workbook.
    if named not in (None, "txt", "json", "jsonl", "tsv", "docx"):
        return named
    lines = [line for _, line in source.head]
    if is_whisper_tsv(lines):
        return "whisper-tsv"
    if named == "tsv":
        return named
    if told := format_by_content(source):
        return told
    if named in ("json", "jsonl") or any(map(_starts_json, lines[:2])):
        return "jsonl" if _is_one_row_a_line(lines, named) else "json"
    if _is_icefall(lines):
        return "icefall"
    if _is_table(source):
        return "csv"
    return "trn" if _is_trn(source) else None


def format_by_content(source: InputFile) -> str | None:
    """A format of recordings that the first lines show, whatever the file is called."""
    lines = [line for _, line in source.head]
    rows = [line for line in lines if not line.startswith(COMMENT)]
    if not rows:
        return None
    if rows[0].lstrip().startswith("[") and _is_seglst("\n".join(lines)):
        return "seglst"
    for name, known in FORMATS.items():
        if known.first_line and re.match(known.first_line, rows[0]):
            return name
    if any(map(_SUBTITLE_TIMES.match, lines[:2])) and not _SPEECH_AFTER_TIMES.search(lines[0]):
        return "srt"
    return next((name for name, row in _ROWS.items() if all(map(row.match, rows))), None)


def is_whisper_tsv(lines: list[str]) -> bool:
    """Whether these lines start Whisper's TSV. A table with the same header has seconds."""
    if not lines or lines[0].lower().split() != ["start", "end", "text"] or "\t" not in lines[0]:
        return False
    rows = [row for row in map(_MILLISECONDS.match, lines[1:]) if row]
    lengths = [int(row[2]) - int(row[1]) for row in rows]
    return 2 * len(rows) >= len(lines) - 1 and max(lengths, default=_SHORTEST_MS) >= _SHORTEST_MS


def _starts_json(line: str) -> bool:
    """Not `["don't"]`, which is a text that Python printed in its list."""
    return bool(_JSON_START.match(line)) and not re.fullmatch(r'\s*+\["[^"]*+"\]\s*+', line)


def _is_seglst(start: str) -> bool:
    return bool(_SEGLST_WORDS.search(start) and _SEGLST_KEY.search(start)) and '"text"' not in start


def _is_one_row_a_line(lines: list[str], named: str | None) -> bool:
    if not lines or lines[0].lstrip().startswith("["):
        return False
    if len(lines) == 1:
        return named == "jsonl"
    outside = _JSON_STRING.sub("", lines[0])
    if outside.count("[") > outside.count("]") and named != "jsonl":
        return False  # One document, whose list goes on below.
    return lines[0].rstrip().endswith("}") or lines[1].startswith("{")


def _is_icefall(lines: list[str]) -> bool:
    from medwer_engine.readers.formats.text_lines import ICEFALL_LINE

    return bool(lines and ICEFALL_LINE.match(lines[0]))


def _is_table(source: InputFile) -> bool:
    from medwer_engine.readers.formats.delimited import numbered_header

    return _has_header(source) or bool(source.head and numbered_header(source))


def _has_header(source: InputFile) -> bool:
    from medwer_engine.readers.formats.delimited import find_header, split_cells

    header = find_header(source)
    if header is None or header.known > 1:
        return bool(header)
    below = [text for line, text in source.head if line > header.line][:1]
    return (
        len(header.cells) > 1
        and all(len(cell.split()) <= _LONGEST_COLUMN_NAME_WORDS for cell in header.cells)
        and [len(split_cells(text, header.delimiter)) for text in below] == [len(header.cells)]
    )


def _is_trn(source: InputFile) -> bool:
    from medwer_engine.readers.line_ids import is_a_count, looks_like_id

    lines = [line for _, line in source.head if not line.startswith(COMMENT)]
    endings = [parts[1] for parts in map(split_id, lines) if parts]
    ids = endings
    if source.extension not in (".ref", ".hyp") and not is_a_count(set(endings)):
        # Plain lines may end with (laughs) or (75mg).
        ids = list(filter(looks_like_id, endings))
    # Not all of them, so that a cut-off line or a duplicate id is reported as one.
    if 2 * len(ids) > len(lines) and 2 * len(set(ids)) >= len(ids):
        return True
    if len(set(endings)) == len(lines) > 2:
        raise InputError(
            f"{source.name}:{source.head[0][0]}: the bracketed word that ends each line may be an "
            "id or speech; say which with --format trn or --format lines"
        )
    return False
