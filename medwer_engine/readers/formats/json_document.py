"""JSON that is not laid out one row a line: an array, objects in a row, or an object of ids."""

from collections.abc import Iterator

from medwer_engine.readers.columns import fold, is_id_column, is_text_column
from medwer_engine.readers.formats.whisper import transcript
from medwer_engine.readers.options import ReadOptions
from medwer_engine.readers.records import InputRow, Records, batched
from medwer_engine.readers.source import Source
from medwer_engine.readers.strict_json import Scanner


def read(source: Source) -> Iterator[Records]:
    scanner = Scanner(source.name, source.text())
    return batched(source.name, _rows(scanner, source.options))


def _rows(scanner: Scanner, options: ReadOptions) -> Iterator[tuple[int, InputRow]]:
    first = True
    while not scanner.at_end():
        if scanner.take("["):
            yield from _array(scanner)
        else:
            line, row = scanner.line, scanner.row()
            alone = first and scanner.at_end()
            yield from ((line, row) for row in (_unpacked(row, options) if alone else [row]))
        first = False


def _array(scanner: Scanner) -> Iterator[tuple[int, InputRow]]:
    # InputRow by row, which gives each its line and never holds the interpreter for long.
    closed = scanner.take("]")
    while not closed:
        yield scanner.line, scanner.row()
        closed = scanner.take("]")
        if not closed and not scanner.take(","):
            cause = "it is cut off" if scanner.at_end() else "expecting ',' or ']'"
            raise scanner.fault(f"invalid JSON: {cause}")


def _unpacked(document: InputRow, options: ReadOptions) -> list[InputRow]:
    """The rows of a file that is a single object."""
    if "segments" in document and (text := transcript(document)) is not None:
        rest = {name: value for name, value in document.items() if name != "segments"}
        return [{**rest, "text": text}]
    names = list(map(fold, document))
    if any(is_text_column(name, options) or is_id_column(name, options) for name in names):
        return [document]
    if all(isinstance(value, str | None) for value in document.values()):
        return [{"id": key, "text": text} for key, text in document.items()]
    if all(isinstance(value, dict) for value in document.values()):
        return [{"id": key, **row} for key, row in document.items()]
    arrays = [value for value in document.values() if isinstance(value, list)]
    if len(arrays) == 1 and all(isinstance(row, dict) for row in arrays[0]):
        return arrays[0]
    return [document]
