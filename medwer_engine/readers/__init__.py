"""Transcripts as people have them, read and joined into a corpus."""

from collections.abc import Sequence
from pathlib import Path

import orjson

from medwer_engine.corpus import Corpus, System
from medwer_engine.readers.options import FORMATS, ReadOptions
from medwer_engine.textfile import read_text

__all__ = ["FORMATS", "ReadOptions", "read_corpus"]
_DEFAULTS = ReadOptions()


def read_corpus(paths: Sequence[str], options: ReadOptions = _DEFAULTS) -> Corpus:
    rows, *sides = (
        [orjson.loads(line) for line in read_text(path).split("\n") if line.strip()]
        for path in paths
    )
    ids = [str(row.pop("id")) for row in rows]
    if not sides:
        refs = [row.pop("ref") for row in rows]
        system = System(Path(paths[0]).stem, [row.pop("hyp") for row in rows], refs)
        return Corpus(ids, refs, rows, [system], list(paths))
    refs = [row.pop("text") for row in rows]
    systems = []
    for path, side in zip(paths[1:], sides, strict=True):
        texts = {str(row["id"]): row["text"] for row in side}
        systems.append(System(Path(path).stem, [texts[key] for key in ids], refs))
    return Corpus(ids, refs, rows, systems, list(paths), str(Path(paths[0]).parent))
