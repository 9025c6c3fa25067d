"""The paragraphs and tables of a .docx document, as they read with every change accepted."""

import io
import zipfile
from collections.abc import Iterator
from typing import IO, Any, NamedTuple

from medwer_engine.errors import InputError
from medwer_engine.support.workbook import MAX_WORKBOOK_BYTES, unpacked_size

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_MARKS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# A fallback repeats a text box for older programs, and `rt` is a word's pronunciation.
_UNSHOWN = ("del", "moveFrom", "Fallback", "rt", "pPr", "rPr", "sdtPr")
_HIDING = ("rPr/vanish", "trPr/del", "tcPr/cellDel", "sdtPr/showingPlcHdr")
# In the Symbol font, a microgram is stored as "mg".
_SYMBOL_FONT = dict(zip("abgm£³´®¯\xad°±", "αβγµ≤≥×→↓↑°±", strict=True))
_SUPERSCRIPTS = str.maketrans("0123456789-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻")


class WordCell(NamedTuple):
    text: str
    columns: range
    """More than one if it is merged."""


WordTable = list[list[WordCell]]


class _UnreadableError(Exception):
    pass


def read_blocks(stream: IO[bytes], name: str) -> list[str | WordTable]:
    """The body's paragraphs and tables in order, without page headers, footnotes or comments."""
    from docx import Document

    content = stream.read(MAX_WORKBOOK_BYTES + 1)
    try:
        if _is_too_large(content):
            raise _UnreadableError(
                f"save it as text; it is over the limit of {MAX_WORKBOOK_BYTES:,} bytes "
                "for an unpacked document"
            )
        # Not the library's `text`, which leaves out insertions, content controls and text boxes.
        return list(_blocks(Document(io.BytesIO(content)).element.body))
    except _UnreadableError as error:
        raise InputError(f"{name}: {error}") from None
    except MemoryError:
        raise
    except Exception:
        # The library passes on whatever its parsers raise, and their messages may quote the text.
        raise InputError(f"{name}: not a Word document, or a cut-off or damaged one") from None


def _is_too_large(content: bytes) -> bool:
    if len(content) > MAX_WORKBOOK_BYTES:
        return True
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return unpacked_size(archive) > MAX_WORKBOOK_BYTES


def _blocks(holder: Any) -> Iterator[str | WordTable]:
    text = ""
    for block in _find(holder, "p", "tbl"):
        if _tag(block) == "tbl":
            yield [_cells(row) for row in _find(block, "tr")]
            continue
        text += "".join(map(_run_text, _find(block, "r")))
        # A paragraph whose end was deleted runs on into the next.
        if not _is_set(block, "pPr/rPr/del") and not _is_set(block, "pPr/rPr/moveFrom"):
            yield text
            text = ""
        for box in _find(block, "txbxContent"):
            yield from _blocks(box)
    if text:
        yield text


def _cells(row: Any) -> list[WordCell]:
    cells = []
    column = int(_value(row, "trPr/gridBefore") or 0)
    for cell in _find(row, "tc"):
        texts = []
        for block in _blocks(cell):
            texts += [block] if isinstance(block, str) else [c.text for r in block for c in r]
        width = int(_value(cell, "tcPr/gridSpan") or 1)
        cells.append(WordCell(" ".join(" ".join(texts).split()), range(column, column + width)))
        column += width
    return cells


def _run_text(run: Any) -> str:
    text = ""
    for part in run:
        if _tag(part) == "t":
            text += part.text or ""
        elif _tag(part) == "ruby":
            text += "".join(map(_run_text, _find(part, "r")))
        elif _tag(part) == "sym":
            symbol = chr(int(part.get(_W + "char"), 16) % 256)
            if part.get(_W + "font") != "Symbol" or symbol not in _SYMBOL_FONT:
                raise _UnreadableError("type its inserted symbols as text; one is in a symbol font")
            text += _SYMBOL_FONT[symbol]
        else:
            text += _MARKS.get(_tag(part), "")
    if text.strip() and (_is_set(run, "rPr/strike") or _is_set(run, "rPr/dstrike")):
        raise _UnreadableError("delete or restore its struck-through text, which may be speech")
    if _value(run, "rPr/vertAlign") == "superscript" and text.lstrip("-−").isdigit():
        return text.translate(_SUPERSCRIPTS)  # Or 10⁵ would be 105.
    if _value(run, "rPr/rFonts", "ascii") == "Symbol":
        return "".join(_SYMBOL_FONT.get(chr(ord(letter) % 256), letter) for letter in text)
    return text


def _find(holder: Any, *tags: str) -> Iterator[Any]:
    """The outermost such elements that are shown, whatever wraps them."""
    for child in holder:
        if _tag(child) == "altChunk":
            raise _UnreadableError("open it in Word and save it again; it embeds another file")
        if _tag(child) in _UNSHOWN or any(_is_set(child, path) for path in _HIDING):
            continue
        if _tag(child) in tags:
            yield child
        else:
            yield from _find(child, *tags)


def _tag(element: Any) -> str:
    return str(element.tag).rpartition("}")[2]


def _is_set(element: Any, path: str) -> bool:
    return _value(element, path) not in (None, "0", "false", "off")


def _value(element: Any, path: str, attribute: str = "val") -> str | None:
    """A property's value: empty if it has none, and None if it is absent."""
    for tag in path.split("/"):
        if (element := next(element.iterchildren(_W + tag), None)) is None:
            return None
    return str(element.get(_W + attribute, ""))
