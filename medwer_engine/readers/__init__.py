"""Transcripts as people have them, read and joined into a corpus."""

from medwer_engine.readers.formats import KNOWN
from medwer_engine.readers.options import ReadOptions
from medwer_engine.readers.read import read_corpus
from medwer_engine.readers.table_rows import TableRow, table_rows

FORMATS: tuple[str, ...] = tuple(KNOWN)

__all__ = ["FORMATS", "ReadOptions", "TableRow", "read_corpus", "table_rows"]
