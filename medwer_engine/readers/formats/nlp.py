"""Rev's NLP: one token a line, under `token|speaker|ts|endTs|punctuation|...`."""

from collections.abc import Iterator

from medwer_engine.errors import InputError
from medwer_engine.readers.formats.words import said, turns_of
from medwer_engine.readers.records import Records, Spoken
from medwer_engine.readers.source import Source


def read(source: Source) -> Iterator[Records]:
    names: list[str] = []
    words = []
    for number, line in enumerate(source.lines(), 1):
        if not line.strip("| \t"):
            continue
        cells = [cell.strip() for cell in line.split("|")]
        if not names and "token" in (header := [cell.lower() for cell in cells]):
            names = header
        elif len(cells) != len(names):
            raise InputError(
                f"{source.name}:{number}: not Rev's nlp: expected a cell for each name "
                "in a header such as token|speaker|ts|endTs|punctuation"
            )
        elif [cell.lower() for cell in cells] != names:
            row = dict(zip(names, cells, strict=True))
            text = row.get("prepunctuation", "") + row["token"] + row.get("punctuation", "")
            times = row.get("ts"), row.get("endts")
            words.append(said(text, *times, row.get("confidence"), row.get("speaker")))
    yield Records(source.name, [1], [{"text": Spoken(turns_of(words))}])
