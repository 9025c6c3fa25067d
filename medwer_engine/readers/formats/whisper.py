"""A recogniser's JSON for one recording, in any of the layouts of `vendors`."""

from collections.abc import Iterator

from medwer_engine.corpus.segment import in_order
from medwer_engine.readers.formats.strict_json import Scanner
from medwer_engine.readers.formats.vendors import UnknownLayoutError, response
from medwer_engine.readers.formats.vendors.segments import listed_turns
from medwer_engine.readers.records import Records, Spoken
from medwer_engine.readers.source import Source


def read(source: Source) -> Iterator[Records]:
    scanner = Scanner(source.name, source.text())
    document = scanner.value()
    if not scanner.at_end():
        raise UnknownLayoutError(source.name)
    text: str | None = response(source.name, document)
    if text is None:
        match document:
            case {"text": str(flat)} | {"transcript": str(flat)}:
                text = flat.strip()
            case {"text": None}:
                pass
            case []:
                text = ""
            case [{"speaker": _} | {"start": _} | {"role": _}, *_] if turns := listed_turns(
                document
            ):
                text = Spoken(in_order(turns))
            case _:
                raise UnknownLayoutError(source.name)
    yield Records(source.name, [1], [{"text": text}])
