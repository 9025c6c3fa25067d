"""A file's format, from its name and its first lines."""

import re

from medwer_engine.errors import InputError
from medwer_engine.readers.formats import KNOWN
from medwer_engine.readers.source import Source
from medwer_engine.support.textfile import ZIP_MAGIC

_PARQUET_MAGIC = b"PAR1\x15"
_UNREAD_KINDS = {
    b"\xd0\xcf\x11\xe0": "an old or encrypted Excel or Word file; save it as .xlsx, CSV or text",
    b"\xfd7zXZ": "compressed with xz; pass it as <(xzcat FILE)",
    b"\x28\xb5\x2f\xfd": "compressed with zstd; pass it as <(zstdcat FILE)",
    b"BZh91AY": "compressed with bzip2; pass it as <(bzcat FILE)",
    b"%PDF-": "a PDF; save it as text",
    b"{\\rtf": "rich text; save it as plain text",
}
# Not every bracket: a line may start with [noise] or with trn's { a / b }.
_JSON_START = re.compile(r'\s*+(?:\{\s*+(?:"|$)|\[\s*+(?:[{"]|\]?\s*+$|\[\s*+\[))')
_SUBTITLE_TIMES = re.compile(r"\s*+\d++:\d\d[\d:.,]*+\s*+-->")
_LONGEST_COLUMN_NAME_WORDS = 3


def detect_format(source: Source) -> str | None:
    """None for lines of text, which only the other side can tell from Kaldi text."""
    if source.magic.startswith(_PARQUET_MAGIC):
        return "parquet"
    if source.magic.startswith(ZIP_MAGIC):
        return "xlsx"
    for magic, kind in _UNREAD_KINDS.items():
        if source.magic.startswith(magic):
            raise InputError(f"{source.name}: not a text file: it is {kind}")
    named = next((name for name in KNOWN if source.extension in KNOWN[name].extensions), None)
    if named == "xlsx":
        return "csv"  # Not a zip archive, so it is only named as a workbook.
    if named not in (None, "txt", "json", "jsonl"):
        return named
    lines = [line for _, line in source.head]
    if named in ("json", "jsonl") or any(map(_JSON_START.match, lines[:2])):
        return "jsonl" if _is_one_row_a_line(lines, named) else "json"
    if lines and lines[0].startswith("WEBVTT"):
        return "vtt"
    if any(map(_SUBTITLE_TIMES.match, lines[:2])):
        return "srt"
    if _is_icefall(lines):
        return "icefall"
    if _is_table(source):
        return "csv"
    return "trn" if _is_trn(source) else None


def _is_one_row_a_line(lines: list[str], named: str | None) -> bool:
    if not lines or lines[0].lstrip().startswith("["):
        return False
    if len(lines) == 1:
        return named == "jsonl"
    return lines[0].rstrip().endswith("}") or lines[1].startswith("{")


def _is_icefall(lines: list[str]) -> bool:
    from medwer_engine.readers.formats.icefall import LINE

    return bool(lines and LINE.match(lines[0]))


def _is_table(source: Source) -> bool:
    from medwer_engine.readers.formats.header import find_header, numbered_header, split_cells

    header = find_header(source)
    if header is None or header.known > 1:
        return bool(header or (source.head and numbered_header(source)))
    below = [text for line, text in source.head if line > header.line][:1]
    return (
        len(header.cells) > 1
        and all(len(cell.split()) <= _LONGEST_COLUMN_NAME_WORDS for cell in header.cells)
        and [len(split_cells(text, header.delimiter)) for text in below] == [len(header.cells)]
    )


def _is_trn(source: Source) -> bool:
    from medwer_engine.readers.formats.trn import COMMENT, split_id
    from medwer_engine.readers.telling.id_shapes import is_a_count, looks_like_id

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
